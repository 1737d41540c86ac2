//! What each position costs where terrain alone does not say: under penalties, or for a large unit.

use std::sync::OnceLock;

use crate::engine::geometry::{Pos, Rect};
use crate::engine::view::View;

const TILE_SHIFT: u32 = 5;
const TILE_SIDE: usize = 1 << TILE_SHIFT;
/// Penalties are summed as integers of this many to 1, so that they cancel exactly.
const PENALTY_SCALE: f64 = 1e9;

type Tile = Box<[f64]>;

/// Worked out a tile at a time, and only where a search goes.
#[derive(Debug)]
pub(super) struct Prices {
    pub penalties: Vec<(Rect, f64)>,
    rows: Vec<OnceLock<TileRow>>,
}

#[derive(Debug)]
struct TileRow {
    /// Those that bear on this row.
    penalties: Vec<(Rect, f64)>,
    tiles: Vec<OnceLock<Tile>>,
}

impl Prices {
    pub fn new(bounds: Rect, penalties: Vec<(Rect, f64)>) -> Self {
        Self { penalties, rows: (0..bounds.blocks(TILE_SHIFT).height()).map(|_| OnceLock::new()).collect() }
    }

    /// The cost of the dearest cell under a free position.
    #[inline]
    pub fn at(&self, view: &View, pos: Pos) -> f64 {
        let corner = Pos::new(pos.x >> TILE_SHIFT << TILE_SHIFT, pos.y >> TILE_SHIFT << TILE_SHIFT);
        let cells = || Rect::square(corner, TILE_SIDE as i32 + view.ground.size - 1);
        let row = self.rows[(pos.y >> TILE_SHIFT) as usize].get_or_init(|| {
            let (cells, bounds) = (cells(), view.ground.bounds());
            let penalties =
                self.penalties.iter().filter(|(rect, _)| rect.min.y <= cells.max.y && cells.min.y <= rect.max.y);
            let tiles = (0..bounds.blocks(TILE_SHIFT).width()).map(|_| OnceLock::new());
            TileRow { penalties: penalties.copied().collect(), tiles: tiles.collect() }
        });
        let tile = row.tiles[(pos.x >> TILE_SHIFT) as usize].get_or_init(|| tile(view, cells(), &row.penalties));
        tile[(pos.y - corner.y) as usize * TILE_SIDE + (pos.x - corner.x) as usize]
    }
}

/// The prices of the positions whose footprints make up the square `cells`.
fn tile(view: &View, cells: Rect, penalties: &[(Rect, f64)]) -> Tile {
    let (side, size) = (cells.width() as usize, view.ground.size as usize);
    let added = summed(cells, penalties);
    let mut prices = vec![0.0; side * side];
    for cell in cells.clip(view.ground.bounds()).positions() {
        let (x, y) = ((cell.x - cells.min.x) as usize, (cell.y - cells.min.y) as usize);
        let terrain = view.prices[usize::from(view.board.layout.cells.get(cell))];
        prices[y * side + x] = terrain + added[y * (side + 1) + x] as f64 / PENALTY_SCALE;
    }
    // Each pass widens the window of the maximum by one cell, first along rows, then down columns.
    for offset in [1, side].into_iter().flat_map(|offset| std::iter::repeat_n(offset, size - 1)) {
        for index in 0..prices.len() - offset {
            prices[index] = prices[index].max(prices[index + offset]);
        }
    }
    prices.chunks(side).take(TILE_SIDE).flat_map(|row| &row[..TILE_SIDE]).copied().collect()
}

/// The sum of the penalties on each cell, in rows one longer than `cells` is wide. Marking the
/// corners and summing takes the same time however large the areas are.
fn summed(cells: Rect, penalties: &[(Rect, f64)]) -> Vec<i64> {
    let stride = cells.width() as usize + 1;
    let mut sums = vec![0_i64; stride * stride];
    for (rect, cost) in
        penalties.iter().map(|(rect, cost)| (rect.clip(cells), cost)).filter(|(rect, _)| !rect.is_empty())
    {
        let amount = (cost * PENALTY_SCALE).round() as i64;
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
