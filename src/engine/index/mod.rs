//! What is prepared in the background to make long queries quick.
//!
//! Each kind of index is built from a view, and declares the `ABILITIES` under which the planner may use it.
//! Later versions of the map keep it. Blocks are patched for each; the other kinds are built whole, and learn from a
//! version's `Changes` how far they still hold.

mod block_slot;
pub(super) mod blocks;
pub(super) mod hubs;
pub(super) mod landmarks;
mod slot;
mod staleness;
mod version;

use std::sync::Arc;
use std::time::Duration;

use hubs::Hubs;
use landmarks::Landmarks;
pub(super) use slot::IndexSlot;
pub(super) use staleness::Staleness;
pub(super) use version::VersionIndex;

use super::budget::{Budget, Stop};
use super::map::MapData;
use super::view::scene::Scene;

/// What building may use.
#[derive(Clone, Copy, Debug)]
pub struct IndexCaps {
    /// While building, and after.
    pub bytes: usize,
    /// Of the processor, for each set of rules. It is counted as work, so that a build does not fail
    /// just because queries keep the machine busy.
    pub time: Duration,
}

impl IndexCaps {
    /// With the time that a server allows.
    pub fn of_bytes(bytes: usize) -> Self {
        Self { bytes, time: Duration::from_secs(10) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexState {
    Ready,
    /// Or waiting for its turn.
    Building,
    None,
}

/// How soon an index is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// The one at hand is stale but still helps, so a new one can wait until edits pause.
    OncePaused,
    /// Queries have none. The versions that edits make meanwhile will get it too.
    Now,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexKind {
    Hubs,
    /// Hub labels whose lookups take longer than a block search.
    SlowHubs,
    Landmarks,
}

#[derive(Debug)]
pub(crate) enum IndexData {
    /// For plain ground: gives whole paths.
    Hubs(Box<Hubs>),
    /// For ground whose costs do not fit the blocks' lanes: gives A* better estimates.
    Landmarks(Landmarks),
}

/// An index that is built whole.
#[derive(Debug)]
pub(crate) struct Index {
    pub data: IndexData,
    /// The version that it was built from, and the cost of each terrain id there.
    map: Arc<MapData>,
    terrain_costs: Arc<[f64]>,
}

/// A build ended without an index: it ran out of time or memory, or was cancelled.
#[derive(Debug)]
struct BuildAborted;

impl From<Stop> for BuildAborted {
    fn from(_: Stop) -> Self {
        Self
    }
}

impl Index {
    fn build(scene: &Scene, max_bytes: usize, budget: &mut Budget) -> Result<Self, BuildAborted> {
        let view = &scene.view;
        let data = if scene.is_plain() {
            IndexData::Hubs(Box::new(Hubs::build(view, max_bytes, budget)?))
        } else {
            IndexData::Landmarks(Landmarks::build(scene, max_bytes, budget)?)
        };
        Ok(Self { data, map: Arc::clone(&view.map), terrain_costs: Arc::clone(&view.terrain_costs) })
    }

    pub fn kind(&self) -> IndexKind {
        match &self.data {
            IndexData::Hubs(hubs) if hubs.is_slow => IndexKind::SlowHubs,
            IndexData::Hubs(_) => IndexKind::Hubs,
            IndexData::Landmarks(_) => IndexKind::Landmarks,
        }
    }

    fn bytes(&self) -> usize {
        match &self.data {
            IndexData::Hubs(hubs) => hubs.bytes(),
            IndexData::Landmarks(landmarks) => landmarks.bytes(),
        }
    }
}
