//! What positions cost under a request's penalties. That is worked out a tile at a time, and only where a
//! search goes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::View;
use super::cost_scale::{Added, CostScale, FRACTIONS, common_divisor};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::memory::MemoryCharge;

const TILE_SHIFT: u32 = 5;
const TILE_SIDE: usize = 1 << TILE_SHIFT;
/// The work of a tile for a unit of one cell.
const TILE_WORK: u64 = 128;
/// Up to this many penalties on a tile are added up for each step.
const FEW: usize = 4;

#[derive(Debug)]
pub(super) struct CellCosts {
    pub penalties: Vec<(Rect, f64)>,
    /// The view's scale, made coarser if the penalties need the room.
    pub scale: CostScale,
    /// The greatest number of units that divides all that a penalty adds to a step.
    pub divisor: u64,
    /// Penalties are summed as integers of this many to 1, so that they cancel exactly.
    parts: f64,
    rows: Vec<OnceLock<TileRow>>,
    /// Work that tiles have taken, and that no budget has paid for yet.
    unpaid: AtomicU64,
}

#[derive(Debug)]
struct TileRow {
    /// The penalties that bear on this row of tiles.
    penalties: Vec<(Rect, f64)>,
    /// `None` for a tile on which no penalty bears.
    tiles: Vec<OnceLock<Option<Box<Tile>>>>,
}

#[derive(Debug)]
struct Tile {
    /// A bit for each position on which a penalty bears, a word a row.
    penalised: [u32; TILE_SIDE],
    /// The penalties that bear on it, if they are so few that a unit of one cell adds them up at each step.
    few: Option<Vec<(Rect, f64)>>,
    /// Without `few`, the cost of each position. It is worked out when a search first meets a penalised one.
    costs: OnceLock<(Box<[f64]>, MemoryCharge)>,
    _charge: MemoryCharge,
}

impl CellCosts {
    /// A penalty with an empty rectangle adds to no cost, but the scale leaves room to pay it at every step.
    pub fn new(view: &View, penalties: Vec<(Rect, f64)>) -> Self {
        let positions = |cells: Rect| if cells.is_empty() { view.bounds() } else { view.passability.covering(cells) };
        let most: f64 = penalties.iter().map(|(_, cost)| cost).sum();
        let to_all = penalties.iter().map(|(cells, cost)| positions(*cells).cells() as f64 * cost).sum();
        let added = Added { to_one: most, to_all };
        let scale = CostScale::new(&view.map, &view.rules, &view.terrain_costs, view.scale.extremes, added);
        let different = penalties.chunk_by(|a, b| a.1 == b.1).filter(|same| same.iter().any(|it| !it.0.is_empty()));
        let steps = different.map(|same| scale.on_cost(same[0].1)).flat_map(|it| [it.straight, it.diagonal]);
        Self {
            divisor: steps.fold(0, common_divisor),
            penalties,
            scale,
            parts: FRACTIONS * 10_f64.powi(16 - most.max(1.0).log10().ceil() as i32),
            rows: (0..view.bounds().blocks(TILE_SHIFT).height()).map(|_| OnceLock::new()).collect(),
            unpaid: AtomicU64::new(0),
        }
    }

    /// The cost of the dearest cell under a free position; `None` where terrain alone decides that.
    #[inline]
    pub fn at(&self, view: &View, pos: Pos) -> Option<f64> {
        let corner = Pos::new(pos.x >> TILE_SHIFT << TILE_SHIFT, pos.y >> TILE_SHIFT << TILE_SHIFT);
        let cells = || Rect::square(corner, TILE_SIDE as i32 + view.passability.size - 1);
        let row = self.rows[(pos.y >> TILE_SHIFT) as usize].get_or_init(|| self.row(view, cells()));
        let tile = row.tiles[(pos.x >> TILE_SHIFT) as usize].get_or_init(|| self.tile(view, cells(), &row.penalties));
        let (x, y) = ((pos.x - corner.x) as usize, (pos.y - corner.y) as usize);
        let tile = tile.as_ref().filter(|tile| tile.penalised[y] >> x & 1 != 0)?;
        if let Some(few) = &tile.few {
            let added = few.iter().filter(|(rect, _)| rect.contains(pos)).map(|(_, cost)| amount(*cost, self.parts));
            return Some(self.cell_cost(view, pos, added.sum()));
        }
        Some(tile.costs.get_or_init(|| self.costs(view, cells(), &row.penalties)).0[y * TILE_SIDE + x])
    }

    /// Whether a penalty bears on any position of a line, which is cheaper to ask than [`Self::at`] for each.
    /// It may say so of a diagonal line that only passes near one.
    pub fn may_bear_on(&self, view: &View, from: Pos, to: Pos) -> bool {
        let mut any = false;
        self.for_each_penalised(view, Rect::from(from).hull(to.into()), |_| any = true);
        any
    }

    /// Calls `each` with the parts of `positions` on which a penalty bears. They may overlap.
    pub fn for_each_penalised(&self, view: &View, positions: Rect, mut each: impl FnMut(Rect)) {
        let rows = positions.clip(view.bounds()).blocks(TILE_SHIFT);
        for y in rows.min.y..=rows.max.y {
            let cells = Rect::square(Pos::new(0, y << TILE_SHIFT), TILE_SIDE as i32 + view.passability.size - 1);
            let penalties = &self.rows[y as usize].get_or_init(|| self.row(view, cells)).penalties;
            let parts = penalties.iter().map(|(rect, _)| rect.grown(view.passability.size - 1, 0).clip(positions));
            parts.filter(|part| !part.is_empty()).for_each(&mut each);
            if penalties.len() >= 16 {
                self.unpaid.fetch_add(penalties.len() as u64 / 8, Ordering::Relaxed);
            }
        }
    }

    /// Returns the work that tiles have taken since the last call.
    #[inline]
    pub fn take_work(&self) -> u64 {
        if self.unpaid.load(Ordering::Relaxed) == 0 { 0 } else { self.unpaid.swap(0, Ordering::Relaxed) }
    }

    fn row(&self, view: &View, cells: Rect) -> TileRow {
        let tiles = view.bounds().blocks(TILE_SHIFT).width();
        self.unpaid.fetch_add((self.penalties.len() as u64 + tiles as u64) / 16, Ordering::Relaxed);
        let penalties =
            self.penalties.iter().filter(|(rect, _)| rect.min.y <= cells.max.y && cells.min.y <= rect.max.y);
        TileRow { penalties: penalties.copied().collect(), tiles: (0..tiles).map(|_| OnceLock::new()).collect() }
    }

    /// Marks the penalised ones among the positions whose footprints make up the square `cells`.
    fn tile(&self, view: &View, cells: Rect, penalties: &[(Rect, f64)]) -> Option<Box<Tile>> {
        let (positions, mut penalised) = (Rect::square(cells.min, TILE_SIDE as i32), [0; TILE_SIDE]);
        let parts = penalties.iter().map(|(rect, _)| rect.grown(view.passability.size - 1, 0).clip(positions));
        for part in parts.filter(|part| !part.is_empty()) {
            let bits = u32::MAX >> (32 - part.width()) << (part.min.x - cells.min.x);
            let rows = &mut penalised[(part.min.y - cells.min.y) as usize..][..part.height() as usize];
            rows.iter_mut().for_each(|row| *row |= bits);
        }
        self.unpaid.fetch_add(penalties.len() as u64 / 8, Ordering::Relaxed);
        (penalised != [0; TILE_SIDE]).then(|| {
            let own = penalties.iter().filter(|(rect, _)| !rect.clip(cells).is_empty());
            let few: Option<Vec<_>> =
                (view.passability.size == 1 && own.clone().nth(FEW).is_none()).then(|| own.copied().collect());
            let listed = few.as_ref().map_or(0, Vec::capacity) * size_of::<(Rect, f64)>();
            Box::new(Tile {
                penalised,
                few,
                costs: OnceLock::new(),
                _charge: MemoryCharge::new(size_of::<Tile>() + listed),
            })
        })
    }

    /// The costs of the positions whose footprints make up the square `cells`.
    fn costs(&self, view: &View, cells: Rect, penalties: &[(Rect, f64)]) -> (Box<[f64]>, MemoryCharge) {
        let (side, size) = (cells.width() as usize, view.passability.size as usize);
        self.unpaid.fetch_add(penalties.len() as u64 / 8 + TILE_WORK * (1 + size as u64 / 2), Ordering::Relaxed);
        let added = summed(cells, penalties, self.parts);
        let mut costs = vec![0.0; side * side];
        for cell in cells.clip(view.bounds()).positions() {
            let (x, y) = ((cell.x - cells.min.x) as usize, (cell.y - cells.min.y) as usize);
            costs[y * side + x] = self.cell_cost(view, cell, added[y * (side + 1) + x]);
        }
        // Each pass widens the window of the maximum by one cell, first along rows, then down columns.
        for offset in [1, side].into_iter().flat_map(|offset| std::iter::repeat_n(offset, size - 1)) {
            for index in 0..costs.len() - offset {
                costs[index] = costs[index].max(costs[index + offset]);
            }
        }
        let costs: Box<[f64]> = costs.chunks(side).take(TILE_SIDE).flat_map(|row| &row[..TILE_SIDE]).copied().collect();
        let charge = MemoryCharge::new(size_of_val(&*costs));
        (costs, charge)
    }

    /// What `cell` costs with an [`amount`] added.
    #[inline]
    fn cell_cost(&self, view: &View, cell: Pos, added: i64) -> f64 {
        view.terrain_costs[usize::from(view.map.layout.cells.get(cell))] + added as f64 / self.parts
    }
}

/// A penalty as a whole number of `parts`.
fn amount(penalty: f64, parts: f64) -> i64 {
    (penalty * parts + 0.5) as i64
}

/// The sum of the penalties on each cell, in rows one longer than `cells` is wide. Marking the
/// corners and summing takes the same time however large the areas are.
fn summed(cells: Rect, penalties: &[(Rect, f64)], parts: f64) -> Vec<i64> {
    let stride = cells.width() as usize + 1;
    let mut sums = vec![0_i64; stride * stride];
    for (rect, cost) in
        penalties.iter().map(|(rect, cost)| (rect.clip(cells), cost)).filter(|(rect, _)| !rect.is_empty())
    {
        let amount = amount(*cost, parts);
        for (y, down) in [(rect.min.y, 1), (rect.max.y + 1, -1)] {
            for (x, across) in [(rect.min.x, 1), (rect.max.x + 1, -1)] {
                let sum = &mut sums[(y - cells.min.y) as usize * stride + (x - cells.min.x) as usize];
                *sum = sum.wrapping_add(amount * down * across);
            }
        }
    }
    for offset in [1, stride] {
        for index in offset..sums.len() {
            sums[index] = sums[index].wrapping_add(sums[index - offset]);
        }
    }
    sums
}
