//! Best-first search over any state, with its nodes and open lists. It knows nothing of maps.

pub(super) mod best_first;
pub(super) mod nodes;
pub(super) mod open;
pub(super) mod state;

use best_first::Workspace;
use nodes::{Nodes, Spread};
use open::{Buckets, Heap};
use state::State;

use super::geometry::Rect;

/// The nodes and open lists that one search after another reuses.
///
/// Each method empties them for a search among the positions `bounds`, within the cost `max_cost`.
#[derive(Debug, Default)]
pub(crate) struct SearchMemory<S: State> {
    /// What the last search found.
    pub nodes: Nodes<S>,
    heap: Heap<S>,
    buckets: Buckets<S>,
    /// A search whose nodes need more is refused.
    pub max_bytes: Option<usize>,
}

impl<S: State> SearchMemory<S> {
    /// For a search that takes its nodes in the textbook order.
    pub fn ordered(&mut self, bounds: Rect, max_cost: u64) -> Workspace<'_, S, Heap<S>> {
        self.nodes.reset(bounds, Spread::Dense);
        self.heap.reset();
        let max_bytes = self.max_bytes.unwrap_or(usize::MAX);
        Workspace { nodes: &mut self.nodes, open: &mut self.heap, max_cost, max_bytes, max_node_bytes: max_bytes }
    }

    /// For a search that may take nodes whose F differs by less than `width` in any order.
    pub fn bucketed(
        &mut self,
        bounds: Rect,
        max_cost: u64,
        width: u64,
        spread: Spread,
    ) -> Workspace<'_, S, Buckets<S>> {
        self.nodes.reset(bounds, spread);
        self.buckets.reset(width);
        let max_bytes = self.max_bytes.unwrap_or(usize::MAX);
        Workspace { nodes: &mut self.nodes, open: &mut self.buckets, max_cost, max_bytes, max_node_bytes: max_bytes }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.heap.bytes() + self.buckets.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::best_first::{BestFirst, Frontier, Successors};
    use super::*;
    use crate::engine::budget::Budget;
    use crate::engine::geometry::Pos;

    /// A place in a corridor, and whether the walker has picked up the key at its left end.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    struct Walker(i32, bool);

    impl State for Walker {
        type Key = u64;
        const PER_POSITION: usize = 2;

        fn key(self) -> u64 {
            (self.0 as u64) << 32 | u64::from(self.1)
        }

        fn from_key(key: u64) -> Self {
            Self((key >> 32) as i32, key & 1 == 1)
        }

        fn at(pos: Pos, variant: usize) -> Self {
            Self(pos.x, variant == 1)
        }

        fn position(self) -> Pos {
            Pos::new(self.0, 0)
        }

        fn variant(self) -> usize {
            self.1.into()
        }
    }

    /// A corridor of 40 cells, with a locked door at 30.
    struct Corridor;

    impl Successors<Walker> for Corridor {
        fn expand(&mut self, Walker(x, has_key): Walker, _: Walker, frontier: &mut impl Frontier<Walker>) -> u64 {
            for next in [x - 1, x + 1].into_iter().filter(|next| (0..40).contains(next) && (has_key || *next != 30)) {
                frontier.reach(Walker(next, has_key || next == 0), 1, false);
            }
            1
        }
    }

    #[test]
    fn states_at_one_position_have_costs_of_their_own() {
        let (mut memory, bounds) = (SearchMemory::default(), Rect::new(Pos::new(0, 0), Pos::new(39, 0)));
        for spread in [Spread::Dense, Spread::Sparse] {
            let mut search = BestFirst::new(memory.bucketed(bounds, u64::MAX, 1, spread), Corridor, (), ());
            search.seed(Walker(20, false));
            search.run(u64::MAX, &mut Budget::unlimited()).unwrap();
            let cost = |x, has_key| search.nodes().get(Walker(x, has_key)).map(|node| node.g());
            assert_eq!(
                [cost(29, false), cost(29, true), cost(39, false), cost(39, true)],
                [Some(9), Some(49), None, Some(59)]
            );
        }
    }
}
