//! Which steps are allowed: the diagonal rules and fences.

use super::bitmap::Bitmap;
use crate::engine::geometry::{Dir, Dirs, Pos, Rect};
use crate::engine::map::cells::Around;
use crate::engine::map::{Diagonal, Fences};

/// The two straight directions that add up to a diagonal one.
pub(crate) const fn sides(diagonal: Dir) -> [Dir; 2] {
    [Dir::new(diagonal.dx(), 0), Dir::new(0, diagonal.dy())]
}

/// The steps that `rule` allows from the middle of the 3 × 3 cells `around`, whether or not the
/// cell that a step enters is free.
#[inline(always)]
pub(crate) const fn openings(rule: Diagonal, around: u16) -> u16 {
    // Each diagonal's bit, set if the cell beside it in its row, or in its column, is free.
    let in_row = (around & 0b101_000) << 3 | (around & 0b101_000) >> 3;
    let in_column = (around & 0b010_000_010) << 1 | (around & 0b010_000_010) >> 1;
    Dirs::STRAIGHT.0
        | match rule {
            Diagonal::OnlyWhenNoObstacles => in_row & in_column,
            Diagonal::IfAtMostOneObstacle => in_row | in_column,
            Diagonal::Always => Dirs::ALL.0,
            Diagonal::Never => 0,
        }
}

/// Free positions, with the rules for stepping between them.
#[derive(Clone, Copy)]
pub(crate) struct Floor<'a> {
    pub free: &'a Bitmap,
    pub fences: &'a Fences,
    pub size: i32,
    pub diagonal: Diagonal,
}

impl Floor<'_> {
    /// Whether a fence may bear on a step to or from one of `positions`.
    #[inline]
    pub fn fenced(&self, positions: Rect) -> bool {
        !self.fences.is_empty() && self.fences.may_touch(positions.grown(1, self.size).clip(self.free.bounds()))
    }

    /// The same for one position, and more often false.
    #[inline(always)]
    pub fn fenced_at(&self, pos: Pos) -> bool {
        !self.fences.is_empty() && self.has_fence_beside(pos)
    }

    fn has_fence_beside(&self, pos: Pos) -> bool {
        (self.size > 1 || self.fences.marks.around(pos).and_then(Around::same) != Some(0)) && self.fenced(pos.into())
    }

    /// The steps that lead from `pos`, itself free or not, to a free position.
    #[inline]
    pub fn steps_from(&self, pos: Pos) -> Dirs {
        let around = self.free.around(pos);
        self.unfenced(Dirs(openings(self.diagonal, around) & around), pos, |dir| (pos, dir))
    }

    /// Those of the neighbours `among` from which a step leads to `pos`.
    #[inline]
    pub fn steps_into(&self, pos: Pos, among: u16) -> Dirs {
        let dirs = Dirs(openings(self.diagonal, self.free.around(pos)) & among);
        self.unfenced(dirs, pos, |dir| (pos.step(dir), dir.opposite()))
    }

    /// Whether corners and fences allow a step between two positions of the map.
    pub fn allows(&self, from: Pos, dir: Dir) -> bool {
        let dirs = Dirs(openings(self.diagonal, self.free.around(from)) & dir.bit());
        self.unfenced(dirs, from, |dir| (from, dir)).0 != 0
    }

    #[inline]
    fn unfenced(&self, dirs: Dirs, near: Pos, step: impl Fn(Dir) -> (Pos, Dir)) -> Dirs {
        if !self.fenced_at(near) {
            return dirs;
        }
        Dirs(dirs.filter(|dir| self.passes_fences(step(*dir))).fold(0, |kept, dir| kept | dir.bit()))
    }

    fn passes_fences(&self, (from, dir): (Pos, Dir)) -> bool {
        let open = |from: Pos, dir: Dir| {
            !self.fences.forbidden(Rect::square(from, self.size).clip(self.free.bounds())).has(dir)
        };
        if !dir.is_diagonal() {
            return open(from, dir);
        }
        let way = |first: Dir, second: Dir| {
            let corner = from.step(first);
            (self.diagonal == Diagonal::Always || self.free.get(corner)) && open(from, first) && open(corner, second)
        };
        let [across, along] = sides(dir);
        if self.diagonal == Diagonal::OnlyWhenNoObstacles {
            way(across, along) && way(along, across)
        } else {
            way(across, along) || way(along, across)
        }
    }
}
