//! The stretches of each diagonal on which a sweep finds nothing, so that it can pass them a word at a time. A sweep
//! here is a diagonal run of jump point search.

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::canonical::{forces_a_turn, onward};
use crate::engine::topology::square::SquareGrid;
use crate::engine::topology::{Diagonal, Dir};
use crate::engine::view::bit_grid::BitGrid;
use crate::engine::view::bitmap::{Bitmap, set_bits};

const DIAGONALS: [Dir; 4] = [Dir::new(-1, -1), Dir::new(1, -1), Dir::new(-1, 1), Dir::new(1, 1)];

#[derive(Debug)]
pub(super) struct DiagonalSkips {
    /// For each direction, a line for each diagonal of the map. A bit is clear where a sweep finds a
    /// jump point or must end.
    diagonals: [Bitmap; 4],
    map: Rect,
}

impl DiagonalSkips {
    pub fn bytes(map: Rect) -> usize {
        (map.width() + map.height()) as usize * (map.width().min(map.height()) as usize / 8 + 24) * 4
    }

    pub fn find(free: &BitGrid, subgoals: &[Pos], rule: Diagonal, budget: &mut Budget) -> Result<Self, Stop> {
        let map = free.rows.bounds();
        let lines = Bitmap::filled(map.width().min(map.height()), map.width() + map.height(), true);
        let mut skips = Self { diagonals: DIAGONALS.map(|_| lines.clone()), map };
        for dir in DIAGONALS.into_iter().filter(|_| rule != Diagonal::Never) {
            let barren = barren(free, subgoals, rule, dir, budget)?;
            for y in 0..map.height() {
                budget.spend(1 + map.width() as u64 / 8)?;
                for column in 0..=map.max.x >> 6 {
                    let by_walls = free.rows.beside_blocked(y, column);
                    let leading = free.rows.word(y, column) & !barren.word(y, column);
                    for x in set_bits(by_walls | leading) {
                        let pos = Pos::new(column * 64 + x, y);
                        let ends = |around| !onward(rule, dir, around).has(dir) || forces_a_turn(rule, dir, around);
                        if leading >> x & 1 != 0 || ends(free.rows.around(pos)) {
                            let (index, place, _) = skips.place(pos, dir);
                            skips.diagonals[index].clear(place.into());
                        }
                    }
                }
            }
        }
        Ok(skips)
    }

    /// Returns the number of the bitmap for `dir`, where `pos` is in it, and whether `dir` leads forward there.
    #[inline(always)]
    fn place(&self, pos: Pos, dir: Dir) -> (usize, Pos, bool) {
        let line = if dir.dx() == dir.dy() { pos.x - pos.y + self.map.max.y } else { pos.x + pos.y };
        let (along, sign) = if self.map.max.x <= self.map.max.y { (pos.x, dir.dx()) } else { (pos.y, dir.dy()) };
        (usize::from(dir.dx() > 0) + 2 * usize::from(dir.dy() > 0), Pos::new(along, line), sign > 0)
    }

    /// How many positions after `pos` a sweep in `dir` passes without finding anything. The first must be free.
    #[inline(always)]
    pub fn after(&self, pos: Pos, dir: Dir) -> i32 {
        match self.place(pos, dir) {
            (index, place, true) => self.diagonals[index].run::<true>(place, i32::MAX),
            (index, place, false) => self.diagonals[index].run::<false>(place, i32::MAX),
        }
    }
}

/// The positions from which neither straight scan of a sweep in `dir` finds a jump point.
fn barren(free: &BitGrid, subgoals: &[Pos], rule: Diagonal, dir: Dir, budget: &mut Budget) -> Result<Bitmap, Stop> {
    let map = free.rows.bounds();
    let mut barren = Bitmap::filled(map.width(), map.height(), true);
    for (&pos, side) in subgoals.iter().flat_map(|pos| dir.sides().map(|side| (pos, side))) {
        let behind = free.run(pos, side.opposite(), i32::MAX);
        if behind > 0 && forces_a_turn(rule, side, free.rows.around(pos)) {
            budget.spend(1 + behind as u64 / 16)?;
            barren.clear(Rect::from(pos.step(side.opposite())).hull(pos.run(side.opposite(), behind).into()));
        }
    }
    Ok(barren)
}
