//! Which steps a unit may take: onto free positions, past corners, and through no fence.

use super::bitmap::Bitmap;
use super::line::line_stop;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::{Around, Cells};
use crate::engine::topology::{Dir, Dirs, Topology};

#[derive(Clone, Copy)]
pub(crate) struct MoveRules<'a> {
    /// The positions at which the unit can stand.
    pub free: &'a Bitmap,
    /// The fence marks of each position, if the map has fences.
    pub fences: Option<&'a Cells>,
    pub topology: Topology,
}

impl MoveRules<'_> {
    /// The free positions around `pos`, a bit for each [`Dir`].
    #[inline(always)]
    pub fn around(&self, pos: Pos) -> u16 {
        self.topology.around(pos, self.free.around(pos), |pos| self.free.get(pos))
    }

    /// Whether a fence may bear on a step to or from one of `positions`. It looks at whole chunks only.
    #[inline]
    pub fn may_be_fenced(&self, positions: Rect) -> bool {
        let near = positions.grown(1, 1);
        self.fences.is_some_and(|fences| self.topology.seams().cut(near) || !fences.is_zero_near(near))
    }

    /// The same for one position, at which it takes a closer look.
    #[inline(always)]
    pub fn may_be_fenced_at(&self, pos: Pos) -> bool {
        self.fences.is_some_and(|fences| self.has_marks_around(fences, pos))
    }

    fn has_marks_around(&self, fences: &Cells, pos: Pos) -> bool {
        self.topology.seams().cut(Rect::from(pos).grown(1, 1))
            || (fences.around(pos).and_then(Around::same) != Some(0) && self.may_be_fenced(pos.into()))
    }

    /// The steps that lead from `pos`, itself free or not, to a free position.
    #[inline]
    pub fn steps_from(&self, pos: Pos) -> Dirs {
        let around = self.around(pos);
        self.unfenced(Dirs(self.topology.openings(around).0 & around), pos, |dir| (pos, dir))
    }

    /// Those of the neighbours `among` from which a step leads to `pos`.
    #[inline]
    pub fn steps_into(&self, pos: Pos, among: u16) -> Dirs {
        let dirs = Dirs(self.topology.openings(self.around(pos)).0 & among);
        self.unfenced(dirs, pos, |dir| (self.topology.step(pos, dir), dir.opposite()))
    }

    /// Whether corners and fences allow a step between two positions of the map.
    #[inline(always)]
    pub fn allows(&self, from: Pos, dir: Dir) -> bool {
        let dirs = Dirs(self.topology.openings(self.around(from)).0 & dir.bit());
        self.unfenced(dirs, from, |dir| (from, dir)).0 != 0
    }

    /// Follows the line between two centres, whose cells between the ends must be free and `usable`. Returns the one
    /// in which it is stopped. `to` is unrolled, so the line to a position of the map crosses no seam.
    #[inline]
    pub fn line_stop(&self, from: Pos, to: Pos, usable: impl Fn(Pos) -> bool) -> Option<Pos> {
        line_stop(self.topology, self.fences, from, to, |pos| self.free.get(pos), usable)
    }

    /// Keeps those of `dirs` whose `step`, which starts or ends at `near`, no fence forbids.
    #[inline]
    fn unfenced(&self, dirs: Dirs, near: Pos, step: impl Fn(Dir) -> (Pos, Dir)) -> Dirs {
        let Some(fences) = self.fences.filter(|fences| self.has_marks_around(fences, near)) else { return dirs };
        let is_open = |from: Pos, dir: Dir| !Dirs(fences.get(from)).has(dir);
        dirs.retain(|dir| self.topology.passes_fences(step(dir), |pos| self.free.get(pos), is_open))
    }
}
