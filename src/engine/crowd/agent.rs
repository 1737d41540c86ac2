//! One unit of a crowd.

use super::memo::Memo;
use super::time::{Speed, Stride, TICK};
use super::tuning::LONG_HOLD;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::{Dir, Topology};

/// How a unit is doing after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveStatus {
    /// It is at its goal, or has none.
    Arrived,
    /// Other units fill the goal, so this one has stopped on the nearest free cell.
    Near,
    /// It is on its way, or in the middle of a step.
    Moving,
    /// It holds short of its goal.
    Held,
    /// Units that will not make way shut every way to its goal, and it stands before one of them.
    Blocked,
    /// It cannot reach its goal, and stands as near to it as it can get.
    Closest,
    NoPath,
}

#[derive(Clone, Debug)]
pub(crate) struct Agent {
    /// Where its current step ends.
    pub at: Pos,
    pub size: i32,
    pub topology: Topology,
    /// The number of its set of movement rules.
    pub kind: usize,
    /// The number of its group, if it has a goal.
    pub group: Option<usize>,
    pub team: u32,
    /// Without one, each of its steps takes a tick.
    pub speed: Option<Speed>,
    /// Whether its team may push it.
    pub yields: bool,
    /// An agent that is not solid passes through the others.
    pub is_solid: bool,
    /// Whether the game has told it to stay where it is in this tick.
    pub holds: bool,
    /// Whether it came with a memo. Without one, nobody knows how long it has held.
    pub has_memo: bool,
    pub memo: Memo,
}

/// What a tick has come to for an agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    /// The position that it holds now.
    pub at: Pos,
    pub stride: Option<Stride>,
    pub status: MoveStatus,
    pub blocked_by: Option<usize>,
    pub memo: Memo,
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

    /// The cells that it would cover at `to`, and does not now.
    #[inline]
    pub fn entered(&self, to: Pos) -> impl Iterator<Item = Pos> + Clone + use<> {
        let now = self.footprint();
        self.footprint_at(to).positions().filter(move |cell| !now.contains(*cell))
    }

    /// Where its last step began. That is where it stands if no step is remembered.
    #[inline]
    pub fn came_from(&self) -> Pos {
        Pos::new(self.at.x - self.memo.last_step.0, self.at.y - self.memo.last_step.1)
    }

    /// The direction of its last step, or [`Dir::STAY`].
    #[inline]
    pub fn heading(&self) -> Dir {
        self.topology.direction(self.came_from(), self.at)
    }

    /// Whether its current step lasts for all of this tick. An agent without a speed steps only as a tick begins.
    #[inline]
    pub fn is_in_mid_step(&self) -> bool {
        self.memo.time_left >= if self.speed.is_some() { TICK } else { 1 }
    }

    /// Whether it may begin a step in this tick.
    #[inline]
    pub fn is_ready(&self) -> bool {
        !self.holds && !self.is_in_mid_step()
    }

    /// Whether it may need more than a tick for a step. The answer stays the same between its steps, so that others do
    /// not plan differently for it from one tick to the next.
    #[inline]
    pub fn is_slow(&self) -> bool {
        self.speed.is_some() || !self.is_ready() || self.memo.held > 0 || self.memo.pause > 0
    }

    /// Whether it holds, and there is no sign that it will walk on.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.holds && (self.memo.held >= LONG_HOLD + self.memo.pause || self.group.is_none() || !self.has_memo)
    }

    /// Whether it steps aside when `other` pushes it.
    #[inline]
    pub fn makes_way_for(&self, other: &Self) -> bool {
        self.yields && self.team == other.team && !self.is_fixed()
    }
}
