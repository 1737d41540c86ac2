//! The successors of a search's node: the positions one step away, or the jump points that it leads to.
//!
//! `points`, `stops` and `straight_first` wrap other successors, to change what steps cost or to take steps away.

pub(super) mod bounded_jumps;
pub(super) mod jumps;
pub(super) mod points;
pub(super) mod scanner;
pub(super) mod steps;
pub(super) mod stops;
pub(super) mod straight_first;
pub(super) mod turns;
