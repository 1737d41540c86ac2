//! Best-first search, and the parts that it is put together from.

pub(super) mod best_first;
pub(super) mod estimate;
pub(super) mod expand;
pub(super) mod goal;
mod nearest;
pub(super) mod nodes;
pub(super) mod open;

use best_first::Bounds;
use nodes::{Nodes, Spread};
use open::{Buckets, Heap};

use super::geometry::{Pos, Rect};
use super::index::Sweeps;

/// The memory that searches work in. Keep one for each thread.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(crate) space: Space,
    pub(crate) jumps: Vec<Pos>,
    pub(crate) sweeps: Sweeps,
}

/// The nodes and open lists of best-first search.
#[derive(Debug, Default)]
pub(crate) struct Space {
    pub nodes: Nodes,
    heap: Heap,
    buckets: Buckets,
    most_bytes: Option<usize>,
}

impl Space {
    fn begin(&mut self, map: Rect, spread: Spread, cost: u64) -> Bounds {
        self.nodes.reset(map, spread);
        Bounds { cost, bytes: self.most_bytes.unwrap_or(usize::MAX) }
    }

    /// For a search within the cost `limit` that takes its nodes in the textbook order.
    pub fn ordered(&mut self, map: Rect, limit: u64) -> (&mut Nodes, &mut Heap, Bounds) {
        let bounds = self.begin(map, Spread::Dense, limit);
        self.heap.reset();
        (&mut self.nodes, &mut self.heap, bounds)
    }

    /// For a search within the cost `limit` that may take nodes whose F differs by `width` in any order.
    pub fn bucketed(&mut self, map: Rect, limit: u64, width: u64) -> (&mut Nodes, &mut Buckets, Bounds) {
        let bounds = self.begin(map, Spread::Dense, limit);
        self.buckets.reset(width);
        (&mut self.nodes, &mut self.buckets, bounds)
    }

    /// The same for a search by jumps, whose nodes lie far apart.
    pub fn sparse(&mut self, map: Rect, limit: u64, width: u64) -> (&mut Nodes, &mut Buckets, Bounds) {
        let bounds = self.begin(map, Spread::Sparse, limit);
        self.buckets.reset(width);
        (&mut self.nodes, &mut self.buckets, bounds)
    }
}

impl Scratch {
    /// Refuses searches whose nodes need more than `max_bytes`: 16 for each cell near their way.
    pub fn limit(&mut self, max_bytes: usize) {
        self.space.most_bytes = Some(max_bytes);
    }

    pub fn bytes(&self) -> usize {
        self.space.nodes.bytes() + self.space.heap.bytes() + self.space.buckets.bytes() + self.sweeps.bytes()
    }

    /// Gives its memory back if it has grown past `keep_bytes`.
    pub fn trim(&mut self, keep_bytes: usize) {
        if self.bytes() > keep_bytes {
            *self = Self { space: Space { most_bytes: self.space.most_bytes, ..Space::default() }, ..Self::default() };
        }
    }
}
