//! The numbers that shape how a crowd behaves. The benchmark's parts `delay`, `queues` and `jams` show what a change does.
//!
//! A *turn* is the time that one of an agent's own steps takes, so that slow and quick agents behave alike.

/// Losses are weighed in so many parts of a straight step.
pub(super) const PARTS: u64 = 20;

/// Traffic counts within this many straight steps of where a step leads.
pub(super) const TRAFFIC_REACH: i32 = 2;
/// What an oncoming or a standing agent costs at the edge of that reach, in parts. A nearer one costs more.
pub(super) const ONCOMING: u64 = 4;
pub(super) const STANDING: u64 = 2;
/// What a push costs, in parts, if the other holds, if either of the two is large, or if both are at rest.
pub(super) const HARD_PUSH: u64 = 2 * PARTS;

/// To make way or to rest, an agent enters no ground that is more than this many times as dear as its own.
pub(super) const DEAREST_GROUND: u64 = 20;

/// An agent that has held for this many ticks longer than it did the last time is expected to go on holding.
pub(super) const LONG_HOLD: u8 = 6;
/// A longer hold than this says nothing about an agent's speed.
pub(super) const LONGEST_PAUSE: u8 = 63;
/// An agent that has stood for this many turns is expected to go on standing.
pub(super) const TURNS_TO_STAND: u64 = 2;

/// After pushing in vain for this many turns an agent loses its priority, as the others may have to get out past it.
pub(super) const PATIENCE: u8 = 12;
/// After this many setbacks, an agent sometimes ignores its tie-breakers, to escape a livelock.
pub(super) const SETBACKS_TO_DOUBT: u8 = 24;
/// It does so for this many turns at a time.
pub(super) const TURNS_IN_DOUBT: u8 = 8;
/// An agent that has had this many setbacks while looking for room makes do with where it is.
pub(super) const MOST_SETBACKS: u8 = 40;
/// Within this many steps of its goal, an agent begins to look for room even if those that rest in its way have other
/// goals.
pub(super) const NEARBY: u16 = 32;

/// An agent looks for a way round the others each time that it has lost this many parts of a turn.
pub(super) const LOSS_TO_LOOK: u8 = 4 * PARTS as u8;
/// An agent that has stood for this many turns gives up on getting past those that are next to it.
pub(super) const TURNS_TO_GIVE_UP: u64 = 8;
/// A way round the others joins the cheapest path again this many steps ahead. A pushed agent clears as many steps of
/// its pusher's way.
pub(super) const LOOK_AHEAD: usize = 10;
/// A local search counts a position on which another agent stands as this many steps more.
pub(super) const COVERED_STEPS: u64 = 8;
/// A local search gives up after this many positions.
pub(super) const MOST_EXPANSIONS: u64 = 600;
