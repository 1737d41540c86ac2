//! One unit of a crowd.

use super::memo::Memo;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::Topology;

/// A unit that has held for this many ticks is expected to go on holding.
pub(super) const LONG_HOLD: u8 = 6;

/// How a unit is doing after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveStatus {
    /// It is at its goal, or it holds or has no goal.
    Arrived,
    /// Other units fill the goal, so this one has stopped on the nearest free cell.
    Near,
    Moving,
    NoPath,
}

#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub at: Pos,
    pub size: i32,
    pub topology: Topology,
    /// The number of its set of movement rules.
    pub kind: usize,
    /// The number of its group, if it has a goal.
    pub group: Option<usize>,
    pub holds: bool,
    /// Whether it came with a memo. Without one, nobody knows how long it has held.
    pub is_known: bool,
    pub memo: Memo,
    pub status: MoveStatus,
}

impl Agent {
    /// The cells that it would cover at `pos`.
    #[inline]
    pub fn footprint_at(&self, pos: Pos) -> Rect {
        Rect::square(pos, self.size)
    }

    #[inline]
    pub fn footprint(&self) -> Rect {
        self.footprint_at(self.at)
    }

    /// Whether it holds now, or did at the last tick. Of a unit that holds on alternate ticks this is always true, so
    /// that others do not plan differently for it from one tick to the next.
    #[inline]
    pub fn is_slow(&self) -> bool {
        self.holds || self.memo.held > 0
    }

    /// Whether it holds, and there is no sign that it will walk on. No way is made for it, and detours avoid it.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.holds && (self.memo.held >= LONG_HOLD || self.group.is_none() || !self.is_known)
    }
}
