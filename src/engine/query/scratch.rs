//! The memory that queries work in.

use std::sync::Arc;

use crate::engine::distance::DistanceScratch;
use crate::engine::geometry::Pos;
use crate::engine::helpers::Helpers;
use crate::engine::index::blocks::BlockScratch;
use crate::engine::index::hubs::HubScratch;
use crate::engine::moves::turns::Pose;
use crate::engine::search::SearchMemory;

/// The threads that help large crowds to find their distances.
pub type QueryHelpers = Helpers<DistanceScratch>;

/// Keep one for each thread, so that a query allocates next to nothing.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(super) search: SearchMemory<Pos>,
    /// For a search in which turns have a cost.
    pub(super) poses: SearchMemory<Pose>,
    /// The jump points of one expansion.
    pub(super) jumps: Vec<Pos>,
    pub(super) hubs: HubScratch,
    pub(super) blocks: BlockScratch,
    /// Without any, a query uses its own thread alone. Its answer is the same.
    pub helpers: Option<Arc<QueryHelpers>>,
}

impl Scratch {
    /// Refuses searches whose nodes need more than `max_bytes`: 16 for each cell near their way.
    pub fn limit(&mut self, max_bytes: usize) {
        self.search.max_bytes = Some(max_bytes);
        self.poses.max_bytes = Some(max_bytes);
    }

    pub fn bytes(&self) -> usize {
        self.search.bytes() + self.poses.bytes() + self.hubs.bytes() + self.blocks.bytes()
    }
}
