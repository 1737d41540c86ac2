//! What an agent is about in this tick.

use super::rated_moves::{RatedMoves, Step};
use super::route::Route;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// It has no goal, or holds for good.
    #[default]
    Idle,
    /// It has a goal, but no path.
    Stranded,
    Arrived,
    /// It stands as near to its goal as there is room.
    Settled,
    /// It stands before the agent of this number, which will not make way, and it has no way round.
    Blocked(u32),
    /// It is in the middle of a step that had nothing in its way, and chooses nothing unless it is pushed.
    Coasting,
    /// It is on its way, and chooses a step in this tick.
    Walking,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Intent {
    pub role: Role,
    /// A step of a cheapest path that has nothing in its way.
    pub cruise: Option<Step>,
    /// Whether it cruises so far from all others that none can have a part in its step.
    pub is_alone: bool,
    /// Its steps, rated for the way to its goal. An agent that cruises has them rated only when they are needed.
    pub moves: Option<Box<RatedMoves>>,
    /// The distance to its goal, counted in straight steps on the cheapest ground.
    pub steps_left: u16,
    /// The number of the diversion that it is to follow if it moves, until its moves are rated for that.
    pub diversion: Option<u32>,
    /// Whether its moves lead to a vacancy in place of the goal.
    pub is_diverted: bool,
    /// Whether it looks for room among those that fill its goal.
    pub is_gathering: bool,
    /// Whether others are on their way to a vacancy in its goal, so that they may yet push it there.
    pub awaits_others: bool,
    /// Whether it has looked for a way round the others in this tick.
    pub has_looked: bool,
    /// These three are as in its memo, for after this tick.
    pub is_shut_out: bool,
    pub detour_until: u16,
    pub route: Route,
}

impl Intent {
    /// Has the agent go round barriers until it is nearer to its goal than now, unless it is on a detour already.
    #[inline(always)]
    pub fn begin_detour(&mut self) {
        if self.detour_until == 0 {
            self.detour_until = self.steps_left.max(1);
        }
    }
}
