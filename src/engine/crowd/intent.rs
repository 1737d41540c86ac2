//! What an agent is about in this step.

use super::rated_moves::RatedMoves;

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
    Walking,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Intent {
    pub role: Role,
    /// Toward its goal. That of an agent that has arrived is left until it is pushed.
    pub moves: Option<RatedMoves>,
    /// To its goal, in whole steps.
    pub steps_left: u16,
    /// The number of the diversion that it is to follow if it moves, until its moves are rated for that.
    pub diversion: Option<usize>,
    /// Whether its moves lead to a vacancy in place of the goal.
    pub is_diverted: bool,
    /// Whether it looks for room among those that fill its goal.
    pub is_gathering: bool,
    /// Whether others are on their way to a vacancy in its goal, so that they may yet push it there.
    pub awaits_others: bool,
}
