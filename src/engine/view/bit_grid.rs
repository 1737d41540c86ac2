//! One bit a cell, readable a word at a time along both axes.

use super::bitmap::{Bitmap, Crosshair};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::square::{SquareGrid, openings};
use crate::engine::topology::{Diagonal, Dir};

/// A bitmap and its transpose.
#[derive(Clone, Debug)]
pub(crate) struct BitGrid {
    pub rows: Bitmap,
    pub columns: Bitmap,
}

impl BitGrid {
    pub fn filled(bounds: Rect, set: bool) -> Self {
        let (width, height) = (bounds.width(), bounds.height());
        Self { rows: Bitmap::filled(width, height, set), columns: Bitmap::filled(height, width, set) }
    }

    pub fn clear(&mut self, rect: Rect) {
        self.rows.clear(rect);
        self.columns.clear(rect.transposed());
    }

    /// The work of copying the shared bands that so many `writes` may touch, in a grid that covers `bounds`.
    pub fn copy_work(bounds: Rect, writes: usize) -> u64 {
        let bands = (bounds.width().max(bounds.height()) as usize).div_ceil(64);
        (bounds.width() + bounds.height()) as u64 / 64 * writes.min(bands) as u64
    }

    /// The work of [`Self::clear`], apart from copying.
    pub fn work(rect: Rect) -> u64 {
        1 + (rect.cells() / 32 + (rect.width() + rect.height()) as u64) / 32
    }

    pub(super) fn set_block(&mut self, at: Pos, lines: [u64; 64]) {
        if self.rows.set_block(at, lines) {
            self.columns.set_block(Pos::new(at.y, at.x), transposed(lines));
        }
    }

    /// How many set cells follow `pos` in a straight direction, counted to `enough` or beyond.
    #[inline]
    pub fn run(&self, pos: Pos, dir: Dir, enough: i32) -> i32 {
        match dir {
            Dir::RIGHT => self.rows.run::<true>(pos, enough),
            Dir::LEFT => self.rows.run::<false>(pos, enough),
            Dir::DOWN => self.columns.run::<true>(Pos::new(pos.y, pos.x), enough),
            _ => self.columns.run::<false>(Pos::new(pos.y, pos.x), enough),
        }
    }

    /// Whether a unit can walk on set cells of a square grid from `from` to `to`, which lies in one of the
    /// eight directions. Fences do not count.
    #[inline]
    pub fn is_walkable(&self, rule: Diagonal, from: Pos, to: Pos) -> bool {
        let (dir, steps) = (from.toward(to), from.steps_to(to));
        if !dir.is_diagonal() {
            return self.run(from, dir, steps) >= steps;
        }
        if !self.rows.bounds().contains(to) {
            return false;
        }
        // The cells around every second position decide the step onto it, and the step off it.
        let mut here = self.crosshair(from);
        for taken in (0..steps).step_by(2) {
            here = here.moved_to(from.run(dir, taken + 1));
            let around = here.row().around();
            let (onto, off) = (dir.opposite().bit(), if taken + 1 < steps { dir.bit() } else { 0 });
            let entered = Dir::STAY.bit() | off;
            if openings(rule, around) & (onto | off) != onto | off || around & entered != entered {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    pub fn crosshair(&self, pos: Pos) -> Crosshair<'_> {
        Crosshair::new([&self.rows, &self.columns], pos)
    }
}

/// Swaps ever smaller off-diagonal blocks (Warren, "Hacker's Delight", 7-3).
fn transposed(mut lines: [u64; 64]) -> [u64; 64] {
    let mut low = u64::MAX;
    for half in [32, 16, 8, 4, 2, 1] {
        low ^= low << half;
        for upper in (0..64).filter(|line| line & half == 0) {
            let differ = (lines[upper] >> half ^ lines[upper + half]) & low;
            lines[upper] ^= differ << half;
            lines[upper + half] ^= differ;
        }
    }
    lines
}
