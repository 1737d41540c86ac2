//! What is prepared in the background to make long queries quick.
//!
//! There are two kinds of index. Each is built from a view, and declares the `ABILITIES` under which the planner may
//! use it. `blocks` serve any ground, and are patched for each version of the map. `hubs` serve plain ground and are
//! built whole; a later version finds out in `staleness` how far they still hold. `slot` keeps both for one view, and
//! `schedule` says which to build next.

mod block_slot;
pub(super) mod blocks;
pub(super) mod hubs;
mod schedule;
mod slot;
mod staleness;
mod version;

use std::time::Duration;

pub use schedule::{IndexState, Urgency};
pub(super) use slot::IndexSlot;
pub(super) use staleness::Staleness;
pub(super) use version::VersionHubs;

use super::budget::Stop;

/// What building may use.
#[derive(Clone, Copy, Debug)]
pub struct IndexCaps {
    /// The memory that the indexes may take, during the build and after it.
    pub bytes: usize,
    /// The processor time of one build. It is counted as work, so that a build does not fail just because queries keep
    /// the machine busy.
    pub time: Duration,
}

impl IndexCaps {
    /// With the time that a server allows.
    pub fn of_bytes(bytes: usize) -> Self {
        Self { bytes, time: Duration::from_secs(10) }
    }
}

/// The hub labels that a view has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexKind {
    Hubs,
    /// Hub labels whose lookups take longer than a block search.
    SlowHubs,
}

/// A build ended without an index: it ran out of time or memory, or was cancelled.
#[derive(Debug)]
struct BuildAborted;

impl From<Stop> for BuildAborted {
    fn from(_: Stop) -> Self {
        Self
    }
}
