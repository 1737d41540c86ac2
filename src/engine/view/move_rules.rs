//! Which steps a unit may take: onto free positions, past corners, through no fence, and by no transition that is
//! blocked.

use std::sync::Arc;

use super::bitmap::Bitmap;
use super::line::line_stop;
use super::transitions::TransitionTable;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::Cells;
use crate::engine::topology::{Dir, Dirs, Topology};

#[derive(Clone, Copy)]
pub(crate) struct MoveRules<'a> {
    /// The positions at which the unit can stand.
    pub free: &'a Bitmap,
    /// The fence marks of each position, if any fence is a wall.
    pub fences: Option<&'a Cells>,
    /// `None` unless a transition forbids its steps.
    pub transitions: Option<&'a Arc<TransitionTable>>,
    pub topology: Topology,
}

/// Whether `pos` or one of its neighbours may have fence `marks`.
#[inline]
pub(super) fn has_marks_around(marks: &Cells, topology: Topology, pos: Pos) -> bool {
    let near = Rect::from(pos).grown(1, 1);
    topology.seams().cut(near) || marks.around(pos).map_or_else(|| !marks.is_zero_near(near), |it| it.same() != Some(0))
}

impl MoveRules<'_> {
    /// Whether the free positions alone decide which steps there are.
    #[inline(always)]
    pub fn are_plain(&self) -> bool {
        self.fences.is_none() && self.transitions.is_none()
    }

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

    #[inline(never)]
    fn has_marks_around(&self, fences: &Cells, pos: Pos) -> bool {
        has_marks_around(fences, self.topology, pos)
    }

    /// The steps that lead from `pos`, itself free or not, to a free position.
    #[inline]
    pub fn steps_from(&self, pos: Pos) -> Dirs {
        let around = self.around(pos);
        self.allowed(Dirs(self.topology.openings(around).0 & around), pos, |dir| (pos, dir))
    }

    /// Those of the neighbours `among` from which a step leads to `pos`.
    #[inline]
    pub fn steps_into(&self, pos: Pos, among: u16) -> Dirs {
        let dirs = Dirs(self.topology.openings(self.around(pos)).0 & among);
        self.allowed(dirs, pos, |dir| (self.topology.step(pos, dir), dir.opposite()))
    }

    /// Whether corners, fences and transitions allow a step between two positions of the map.
    #[inline(always)]
    pub fn allows(&self, from: Pos, dir: Dir) -> bool {
        let dirs = Dirs(self.topology.openings(self.around(from)).0 & dir.bit());
        self.allowed(dirs, from, |dir| (from, dir)).0 != 0
    }

    /// Follows the line between two centres, whose cells between the ends must be free and `usable`. Returns the one
    /// in which it is stopped. `to` is unrolled, so the line to a position of the map crosses no seam. Each step of the
    /// line between cells of the map must also be `wanted`.
    #[inline]
    pub fn line_stop(
        &self,
        (from, to): (Pos, Pos),
        usable: impl Fn(Pos) -> bool,
        wanted: impl Fn(Pos, Dir) -> bool,
    ) -> Option<Pos> {
        let may_leave = |pos: Pos, dir: Dir| {
            let next = self.topology.step(pos, dir);
            (pos == from || (self.free.get(pos) && usable(pos)))
                && (!self.free.bounds().contains(next)
                    || (!self.transitions.is_some_and(|table| table.forbids(pos, next)) && wanted(pos, dir)))
        };
        line_stop(self.topology, (from, to), |pos| self.free.get(pos), |pos, side| self.is_open(pos, side), may_leave)
    }

    /// Whether no fence is a wall on a `side` of `pos`.
    #[inline(always)]
    fn is_open(&self, pos: Pos, side: Dir) -> bool {
        self.fences.is_none_or(|marks| !Dirs(marks.get(pos)).has(side))
    }

    /// Keeps those of `dirs` whose `step`, which starts or ends at `near`, no fence or transition forbids.
    #[inline]
    fn allowed(&self, mut dirs: Dirs, near: Pos, step: impl Fn(Dir) -> (Pos, Dir)) -> Dirs {
        if self.may_be_fenced_at(near) {
            let is_open = |pos: Pos, side: Dir| self.is_open(pos, side);
            dirs = dirs.retain(|dir| self.topology.passes_fences(step(dir), |pos| self.free.get(pos), is_open));
        }
        self.transitions.map_or(dirs, |table| self.unforbidden(table, dirs, &step))
    }

    #[inline(never)]
    fn unforbidden(&self, table: &TransitionTable, dirs: Dirs, step: &impl Fn(Dir) -> (Pos, Dir)) -> Dirs {
        dirs.retain(|dir| {
            let (from, dir) = step(dir);
            !table.forbids(from, self.topology.step(from, dir))
        })
    }
}
