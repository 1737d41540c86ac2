//! From a meeting back to the turns of its path.

use smallvec::SmallVec;

use super::Hubs;
use super::labels::AT_HUB;
use super::meeting::Meeting;
use super::side::{JOINED, Side};
use crate::engine::geometry::Pos;
use crate::engine::path::Path;
use crate::engine::topology::canonical::bend;

type Edges = SmallVec<[u32; 16]>;

impl Hubs {
    /// `from` has one end.
    pub(super) fn unpack(&self, meeting: Meeting, from: &Side, to: &Side) -> Path {
        let start = from.ends[0];
        let mut path = Path::at(self.topology(), start);
        match meeting {
            Meeting::Direct(end) => [bend(self.rule, start, end), end].into_iter().for_each(|corner| path.go(corner)),
            Meeting::Passed(at, end) => {
                self.walk_up(from, at, &mut path);
                self.walk_to_end(end, &mut path);
            }
            Meeting::Hub(hub, [at, top]) => {
                let mut visit = to.visits[top as usize];
                let [up, down] = self.edges_to_hub([from.visits[at as usize].node, visit.node], hub);
                up.iter().chain(&down).for_each(|edge| self.hierarchy.prefetch_turns(*edge));
                self.walk_up(from, at, &mut path);
                up.iter().for_each(|edge| self.hierarchy.walk(*edge, true, &mut path));
                down.iter().rev().for_each(|edge| self.hierarchy.walk(*edge, false, &mut path));
                while visit.edge != JOINED {
                    self.hierarchy.walk(visit.edge, false, &mut path);
                    visit = to.visits[visit.from as usize];
                }
                self.walk_to_end(Pos::from_key(visit.from), &mut path);
            }
        }
        path
    }

    /// The edges from each of two nodes up to a hub of their labels. Each hop misses the cache, so both ways are
    /// followed at once.
    fn edges_to_hub(&self, [first, second]: [u32; 2], hub: u32) -> [Edges; 2] {
        let (mut entries, mut ways) = ([self.entry(first, hub), self.entry(second, hub)], [Edges::new(), Edges::new()]);
        while entries != [None; 2] {
            for (entry, edges) in entries.iter_mut().zip(&mut ways) {
                let hop = entry.map(|entry| self.labels.next_hops[entry]).filter(|hop| hop.edge != AT_HUB);
                *entry = hop.map(|hop| hop.next as usize);
                if let Some(hop) = hop {
                    self.hierarchy.prefetch_course(hop.edge);
                    edges.push(hop.edge);
                }
            }
        }
        ways
    }

    /// The entry of `node` for a hub of its label; `None` if the node is that hub.
    fn entry(&self, node: u32, hub: u32) -> Option<usize> {
        let label = (node != hub).then(|| self.labels.of(node))?;
        Some(label.start + self.labels.entries[label].partition_point(|entry| entry.hub < hub))
    }

    /// From the start to the node of one of its visits.
    fn walk_up(&self, side: &Side, at: u32, path: &mut Path) {
        let visit = side.visits[at as usize];
        if visit.edge == JOINED {
            let pos = self.hierarchy.positions[visit.node as usize];
            path.go(bend(self.rule, path.end(), pos));
            path.go(pos);
        } else {
            self.walk_up(side, visit.from, path);
            self.hierarchy.walk(visit.edge, true, path);
        }
    }

    /// Backward along the canonical way from `end`.
    fn walk_to_end(&self, end: Pos, path: &mut Path) {
        path.go(bend(self.rule, end, path.end()));
        path.go(end);
    }
}
