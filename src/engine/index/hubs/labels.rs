//! Hub labels: for each node, its distances to a few nodes above it, such that the labels of any
//! two nodes share a hub on a shortest path between them.

use std::ops::Range;

use super::hierarchy::Hierarchy;
use super::{MAX_DISTANCE, MemoryLimit};
use crate::engine::budget::Budget;
use crate::engine::cpu::prefetch;
use crate::engine::index::BuildAborted;

/// The work that labelling may take, which is about half a second's. Queries climb through the nodes that get no label.
const MAX_WORK: u64 = 1 << 22;
const ENTRY_BYTES: usize = size_of::<Entry>() + size_of::<NextHop>();

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub hub: u32,
    pub distance: u32,
}

/// How the way to an entry's hub begins.
#[derive(Clone, Copy, Debug)]
pub(super) struct NextHop {
    /// [`AT_HUB`] in a node's entry for itself.
    pub edge: u32,
    /// The entry for the same hub at that edge's upper end.
    pub next: u32,
}

pub(super) const AT_HUB: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct HubLabels {
    /// Where each node's entries start. Only the top nodes may have labels.
    starts: Vec<u32>,
    pub entries: Vec<Entry>,
    /// Apart from the entries, as a query reads many of those and few of these.
    pub next_hops: Vec<NextHop>,
}

impl HubLabels {
    /// Labels the nodes from the top down, while they fit beside the bytes `held` already.
    pub fn read_off(
        hierarchy: &Hierarchy,
        held: usize,
        memory: &mut MemoryLimit,
        budget: &mut Budget,
    ) -> Result<Self, BuildAborted> {
        let mut labels = Self { starts: vec![0], entries: Vec::new(), next_hops: Vec::new() };
        let mut distances = vec![u32::MAX; hierarchy.len()];
        let mut next_hops = vec![NextHop { edge: AT_HUB, next: 0 }; hierarchy.len()];
        let held = held + size_of_val(&*distances) + size_of_val(&*next_hops);
        let (mut hubs, mut work) = (Vec::new(), 0);
        for node in 0..hierarchy.len() as u32 {
            let mut read = 0;
            for edge in hierarchy.edges_of(node) {
                let up = hierarchy.ups[edge];
                read += labels.of(up.to).len();
                for (next, entry) in labels.of(up.to).zip(&labels.entries[labels.of(up.to)]) {
                    let (distance, known) = (up.length + entry.distance, &mut distances[entry.hub as usize]);
                    if distance < *known {
                        hubs.extend((*known == u32::MAX).then_some(entry.hub));
                        *known = distance;
                        next_hops[entry.hub as usize] = NextHop { edge: edge as u32, next: next as u32 };
                    }
                }
            }
            if work > MAX_WORK || memory.hold(held + labels.bytes() + (hubs.len() + 1) * ENTRY_BYTES + 4).is_err() {
                break;
            }
            hubs.sort_unstable();
            read += labels.add(node, &hubs, &distances, &next_hops)?;
            hubs.drain(..).for_each(|hub| distances[hub as usize] = u32::MAX);
            work += 4 + read as u64 / 32;
            budget.spend(4 + read as u64 / 32)?;
        }
        labels.starts.shrink_to_fit();
        labels.entries.shrink_to_fit();
        labels.next_hops.shrink_to_fit();
        Ok(labels)
    }

    /// Labels `node` with those of `hubs` that no higher hub reaches as cheaply. Returns the entries read.
    fn add(
        &mut self,
        node: u32,
        hubs: &[u32],
        distances: &[u32],
        next_hops: &[NextHop],
    ) -> Result<usize, BuildAborted> {
        let mut read = 0;
        for &hub in hubs {
            let (distance, label) = (distances[hub as usize], &self.entries[self.of(hub)]);
            // The label's last entry is the hub's own, and those before it are the nearest to it.
            let higher = &label[..label.len() - 1];
            let covers = |entry: &Entry| distances[entry.hub as usize].saturating_add(entry.distance) <= distance;
            let cover = higher.iter().rev().position(covers);
            read += cover.unwrap_or(higher.len());
            if cover.is_none() {
                if distance > MAX_DISTANCE {
                    return Err(BuildAborted);
                }
                self.entries.push(Entry { hub, distance });
                self.next_hops.push(next_hops[hub as usize]);
            }
        }
        self.entries.push(Entry { hub: node, distance: 0 });
        self.next_hops.push(NextHop { edge: AT_HUB, next: 0 });
        self.starts.push(self.entries.len() as u32);
        Ok(read)
    }

    /// How many nodes have labels. They are the top nodes, whose numbers are less than this.
    #[inline]
    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// A node's entries, sorted by hub.
    #[inline]
    pub fn of(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// Starts to load a label, which is seldom in the cache.
    #[inline]
    pub fn prefetch(&self, node: u32) {
        self.entries[self.of(node)].iter().step_by(8).take(8).for_each(|entry| prefetch(entry));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + self.entries.len() * ENTRY_BYTES
    }
}
