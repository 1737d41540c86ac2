//! Where a unit can stand.

use super::bit_grid::BitGrid;
use super::bitmap::{Bitmap, span_mask};
use super::footprint::covering_chunks;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::{CHUNK_SHIFT, Cells, chunk_rect};
use crate::engine::topology::Dirs;
use crate::engine::topology::square::SquareGrid;

/// The work of turning one chunk of terrain into bits.
const CHUNK_WORK: u64 = 64;
/// The work of looking through one chunk for fences.
const FENCE_WORK: u64 = 256;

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
    /// The positions at which a fence runs between two of the unit's cells, once there has been such a position.
    straddling: Option<Bitmap>,
}

impl Passability {
    /// All blocked, until [`Self::refresh`] reads the terrain.
    pub fn new(bounds: Rect, size: i32) -> Self {
        let free = BitGrid::filled(bounds, false);
        Self { size, cells: (size > 1).then(|| free.rows.clone()), straddling: None, free }
    }

    /// All free, for a unit of one cell. It is wrong about the cells around those at the map's edge.
    pub fn open(bounds: Rect) -> Self {
        Self { size: 1, cells: None, straddling: None, free: BitGrid::filled(bounds, true) }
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

    /// Reads these `chunks` again. `free_cells` gives a word for each row of one.
    pub fn refresh(
        &mut self,
        chunks: &[Pos],
        free_cells: impl Fn(Pos) -> [u64; 64],
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let mut changed = Vec::new();
        for &at in chunks {
            budget.spend(CHUNK_WORK)?;
            let lines = free_cells(at);
            match &mut self.cells {
                None => self.free.set_block(at, lines),
                Some(cells) => changed.extend(cells.set_block(at, lines).then_some(at)),
            }
        }
        let stale = covering_chunks(changed.into_iter(), self.bounds().blocks(CHUNK_SHIFT));
        stale.into_iter().try_for_each(|at| budget.spend(CHUNK_WORK / 2).map(|()| self.erode(at)))
    }

    /// Reads these `chunks` of fence `marks` again. A unit does not fit where a fence, even a one-way fence, runs
    /// between two of its cells.
    pub fn refresh_fences(&mut self, marks: &Cells, chunks: &[Pos], budget: &mut Budget) -> Result<(), Stop> {
        if self.size == 1 {
            return Ok(());
        }
        let map = self.bounds();
        for at in covering_chunks(chunks.iter().copied(), map.blocks(CHUNK_SHIFT)) {
            let lines = self.straddling_in(marks, at, budget)?;
            if self.straddling.is_none() && lines != [0; 64] {
                self.straddling = Some(Bitmap::filled(map.width(), map.height(), false));
            }
            if self.straddling.as_mut().is_some_and(|straddling| straddling.set_block(at, lines)) {
                self.erode(at);
            }
        }
        Ok(())
    }

    /// Finds the positions of the chunk `at` that cover the cells on both sides of a fence.
    fn straddling_in(&self, marks: &Cells, at: Pos, budget: &mut Budget) -> Result<[u64; 64], Stop> {
        let (positions, mut lines) = (chunk_rect(at), [0; 64]);
        let cells = positions.grown(0, self.size - 1).clip(self.bounds());
        if marks.is_zero_near(cells) {
            return budget.spend(1).map(|()| lines);
        }
        budget.spend(FENCE_WORK)?;
        for cell in cells.positions() {
            for dir in Dirs(marks.get(cell) & Dirs::STRAIGHT.0) {
                budget.spend(1)?;
                let both = self.covering(cell.into()).clip(self.covering(cell.step(dir).into())).clip(positions);
                for y in (both.min.y..=both.max.y).filter(|_| !both.is_empty()) {
                    lines[y as usize % 64] |= span_mask(at.x, both.min.x, both.max.x);
                }
            }
        }
        Ok(lines)
    }

    /// Works out a block of positions from the cells that they cover, and the fences between those.
    fn erode(&mut self, at: Pos) {
        let (cells, size) = (self.cells(), self.size as usize);
        let mut across = [0; 80];
        for (line, y) in across[..63 + size].iter_mut().zip(at.y * 64..) {
            let pair = u128::from(cells.word(y, at.x)) | u128::from(cells.word(y, at.x + 1)) << 64;
            *line = (0..size).fold(u64::MAX, |fits, shift| fits & (pair >> shift) as u64);
        }
        let straddling = self.straddling.as_ref().map_or([0; 64], |straddling| straddling.block(at));
        let lines = std::array::from_fn(|y| across[y..y + size].iter().fold(!straddling[y], |fits, line| fits & line));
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
