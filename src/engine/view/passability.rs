//! Where a unit can stand.

use super::bit_grid::BitGrid;
use super::bitmap::{Bitmap, span_mask};
use super::footprint::covering_chunks;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::{CHUNK_SHIFT, Cells};

/// The work of turning one chunk of terrain into bits.
const CHUNK_WORK: u64 = 64;

/// The same cells as `rects`, in rectangles that do not overlap: slabs between the rows where one
/// begins or ends. Many large obstacles then cost about what the map does, not their sum.
fn disjoint(rects: Vec<Rect>, map: Rect, budget: &mut Budget) -> Result<Vec<Rect>, Stop> {
    let mut edges: Vec<(i32, i32, &Rect)> =
        rects.iter().flat_map(|rect| [(rect.min.y, 1, rect), (rect.max.y + 1, -1, rect)]).collect();
    edges.sort_unstable_by_key(|edge| edge.0);
    // How many more of the slab's rectangles cover each column than cover the one before.
    let mut rises = vec![0; map.width() as usize + 1];
    let mut slabs = Vec::new();
    for pair in edges.windows(2) {
        let ((top, sign, rect), bottom) = (pair[0], pair[1].0 - 1);
        rises[rect.min.x as usize] += sign;
        rises[rect.max.x as usize + 1] -= sign;
        if bottom < top {
            continue;
        }
        budget.spend(1 + map.width() as u64 / 64)?;
        let (mut depth, mut left) = (0, 0);
        for (x, rise) in (0..).zip(&rises).filter(|(_, rise)| **rise != 0) {
            left = if depth == 0 { x } else { left };
            depth += rise;
            slabs.extend((depth == 0).then(|| Rect::new(Pos::new(left, top), Pos::new(x - 1, bottom))));
        }
        // Thin rectangles side by side are cut into more pieces than they save.
        if slabs.len() > 8 * rects.len() {
            return Ok(rects);
        }
    }
    Ok(slabs)
}

/// The free positions of a unit of some size. Copies are cheap.
#[derive(Clone, Debug)]
pub(crate) struct Passability {
    pub size: i32,
    pub free: BitGrid,
    /// The free cells, where those differ from the free positions.
    cells: Option<Bitmap>,
}

impl Passability {
    /// All blocked, until [`Self::refresh`] reads the terrain.
    pub fn new(bounds: Rect, size: i32) -> Self {
        let free = BitGrid::filled(bounds, false);
        Self { size, cells: (size > 1).then(|| free.rows.clone()), free }
    }

    /// All free, for a unit of one cell. It is wrong about the cells around those at the map's edge.
    pub fn open(bounds: Rect) -> Self {
        Self { size: 1, cells: None, free: BitGrid::filled(bounds, true) }
    }

    pub fn bounds(&self) -> Rect {
        self.free.rows.bounds()
    }

    pub fn cells(&self) -> &Bitmap {
        self.cells.as_ref().unwrap_or(&self.free.rows)
    }

    #[inline]
    pub fn is_free(&self, pos: Pos) -> bool {
        self.free.rows.get(pos)
    }

    /// The cells of the map that a unit at `pos` covers.
    pub fn footprint(&self, pos: Pos) -> Rect {
        Rect::square(pos, self.size).clip(self.bounds())
    }

    /// The positions at which a unit covers a cell of `cells`.
    pub fn covering(&self, cells: Rect) -> Rect {
        cells.grown(self.size - 1, 0).clip(self.bounds())
    }

    /// Reads these `chunks` of `terrain` again. `passable` is by terrain id.
    pub fn refresh(
        &mut self,
        terrain: &Cells,
        passable: &[bool],
        chunks: impl Iterator<Item = Pos>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let mut changed = Vec::new();
        for at in chunks {
            budget.spend(CHUNK_WORK)?;
            let lines = terrain.chunk(at).bits(passable);
            match &mut self.cells {
                None => self.free.set_block(at, lines),
                Some(cells) => changed.extend(cells.set_block(at, lines).then_some(at)),
            }
        }
        let stale = covering_chunks(changed.into_iter(), self.bounds().blocks(CHUNK_SHIFT));
        stale.into_iter().try_for_each(|at| budget.spend(CHUNK_WORK / 2).map(|()| self.erode(at)))
    }

    /// Works out a block of positions from the cells that they cover.
    fn erode(&mut self, at: Pos) {
        let (cells, size) = (self.cells(), self.size as usize);
        let mut across = [0; 80];
        for (line, y) in across[..63 + size].iter_mut().zip(at.y * 64..) {
            let pair = u128::from(cells.word(y, at.x)) | u128::from(cells.word(y, at.x + 1)) << 64;
            *line = (0..size).fold(u64::MAX, |fits, shift| fits & (pair >> shift) as u64);
        }
        let lines = std::array::from_fn(|y| across[y..y + size].iter().fold(u64::MAX, |fits, line| fits & line));
        self.free.set_block(at, lines);
    }

    /// Blocks each rectangle of cells.
    pub fn block(&mut self, mut rects: Vec<Rect>, budget: &mut Budget) -> Result<(), Stop> {
        let map = self.bounds();
        budget.spend(BitGrid::copy_work(map, rects.len()))?;
        if rects.iter().map(|rect| BitGrid::work(*rect)).sum::<u64>() > rects.len() as u64 + 4 * BitGrid::work(map) {
            budget.spend(rects.len() as u64 * 4)?;
            rects = disjoint(rects, map, budget)?;
        }
        for cells in rects {
            budget.spend(BitGrid::work(cells))?;
            if let Some(own) = &mut self.cells {
                own.clear(cells);
            }
            self.free.clear(self.covering(cells));
        }
        Ok(())
    }

    /// Whether any of `cells` is free in `base` and blocked here.
    pub fn blocks_more(&self, base: &Self, cells: Rect) -> bool {
        cells.positions().any(|cell| !self.cells().get(cell) && base.cells().get(cell))
    }

    /// Makes `cells` as they are in `base`, in which nothing more is blocked than here.
    pub fn restore(&mut self, base: &Self, cells: Rect) {
        for at in cells.blocks(CHUNK_SHIFT).positions() {
            let mut lines = self.cells().block(at);
            for y in cells.min.y.max(at.y * 64)..=cells.max.y.min(at.y * 64 + 63) {
                lines[y as usize % 64] |= base.cells().word(y, at.x) & span_mask(at.x, cells.min.x, cells.max.x);
            }
            match &mut self.cells {
                None => self.free.set_block(at, lines),
                Some(own) => drop(own.set_block(at, lines)),
            }
        }
        if self.cells.is_some() {
            self.covering(cells).blocks(CHUNK_SHIFT).positions().for_each(|at| self.erode(at));
        }
    }
}
