//! The one search loop. A*, Dijkstra's algorithm, jump point search and floods differ only in its parts.
//!
//! It takes the open node of lowest F = G + H, where G is the cost so far and H an estimate of the rest,
//! and offers each successor the way through it (Hart, Nilsson and Raphael, "A Formal Basis for the
//! Heuristic Determination of Minimum Cost Paths", 1968).

use super::nodes::Nodes;
use super::open::OpenList;
use super::state::State;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::{Fault, FaultKind, Limit};
use crate::engine::geometry::{Pos, Rect};

/// No path may cost more than this, which leaves room for sums and for flags beside them.
pub(crate) const MAX_COST: u64 = 1 << 61;

/// Where the successors of the node being expanded are handed in.
pub(crate) trait Frontier<S> {
    /// Offers `successor` the way through that node, whose last step or link costs `cost`.
    fn reach(&mut self, successor: S, cost: u64, by_link: bool);

    /// Like `reach`, but keeps the successor off the open list, for the caller to expand at once.
    /// Returns false if the caller should not.
    fn pass(&mut self, successor: S, cost: u64) -> bool {
        self.reach(successor, cost, false);
        false
    }

    /// Hints that `state` may be reached before long.
    fn expect(&self, _state: S) {}

    /// The G of the node being expanded.
    fn cost_so_far(&self) -> u64;
}

pub(crate) trait Successors<S> {
    /// Hands the successors of `state` to the frontier, and returns the work done. `parent` is `state`
    /// itself where no step led here.
    fn expand(&mut self, state: S, parent: S, frontier: &mut impl Frontier<S>) -> u64;
}

/// A lower bound on the cost from a state to the goal.
pub(crate) trait Heuristic<S> {
    /// Whether it is far too low at some states. Those then take the F of their parent.
    const HAS_GAPS: bool = false;

    fn estimate(&self, state: S) -> u64;

    /// The estimate for a state that was reached at the cost `g`, where that makes a difference.
    #[inline(always)]
    fn estimate_after(&self, state: S, _g: u64) -> u64 {
        self.estimate(state)
    }

    /// What orders the open list in place of the estimate `h`.
    #[inline]
    fn inflate(&self, h: u64) -> u64 {
        h
    }

    /// What its estimates add to the work of an expansion.
    #[inline]
    fn work(&self) -> u64 {
        0
    }
}

/// No estimate: Dijkstra's algorithm.
impl<S> Heuristic<S> for () {
    #[inline]
    fn estimate(&self, _: S) -> u64 {
        0
    }
}

/// Sees what a search does, and says when it has what it came for.
pub(crate) trait Observer<S> {
    /// Is told that a node is being expanded. Returns `Some(bound)` once only nodes whose F is below that matter.
    fn expanding(&mut self, state: S, g: u64, f: u64, budget: &mut Budget) -> Result<Option<u64>, Stop>;

    /// Is told that a node was opened for the `first` time, or got a cheaper way.
    #[inline]
    fn reached(&mut self, _state: S, _g: u64, _f: u64, _first: bool) {}
}

/// No goal: a flood of all that is within the limit.
impl<S> Observer<S> for () {
    #[inline]
    fn expanding(&mut self, _: S, _: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        Ok(None)
    }
}

/// Why [`BestFirst::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// Nothing that matters is left open.
    Done,
    /// It has made as many expansions as it was allowed, and can go on.
    Paused,
}

/// The emptied nodes and open list that one search works in, with its limits.
pub(crate) struct Workspace<'a, S: State, O> {
    pub(super) nodes: &'a mut Nodes<S>,
    pub(super) open: &'a mut O,
    /// No node is opened whose F is higher.
    pub(super) max_cost: u64,
    /// What the whole query may take, and how much of that these nodes may.
    pub(super) max_bytes: usize,
    pub(super) max_node_bytes: usize,
}

impl<S: State, O> Workspace<'_, S, O> {
    /// Leaves the nodes so many `parts` of the `whole` of the query's memory.
    pub fn with_share(self, parts: usize, whole: usize) -> Self {
        Self { max_node_bytes: self.max_bytes / whole * parts, ..self }
    }
}

pub(crate) struct BestFirst<'a, S: State, O, X, H, W> {
    tree: SearchTree<'a, S, O, H, W>,
    successors: X,
    /// Only nodes whose F is below this matter.
    bound: u64,
    /// The node that was next when the search paused, with its F.
    paused_at: Option<(S, u64)>,
    pub expanded: u64,
}

/// All of a search but its successors, which write to this while they run.
struct SearchTree<'a, S: State, O, H, W> {
    space: Workspace<'a, S, O>,
    heuristic: H,
    observer: W,
    /// Whether the limit on cost has kept a node from being opened.
    cut: bool,
    current: Expanding<S>,
}

/// The node being expanded.
#[derive(Clone, Copy, Default)]
struct Expanding<S> {
    state: S,
    g: u64,
    f: u64,
}

impl<S: State, O: OpenList<S>, H: Heuristic<S>, W: Observer<S>> Frontier<S> for SearchTree<'_, S, O, H, W> {
    #[inline(always)]
    fn reach(&mut self, state: S, cost: u64, by_link: bool) {
        let Expanding { state: parent, g: parent_g, f: parent_f } = self.current;
        let g = parent_g + cost;
        let relaxed = self.space.nodes.offer(
            state,
            g,
            parent,
            by_link,
            !O::ORDERED,
            #[inline(always)]
            || {
                let h = self.heuristic.estimate_after(state, g).max(if H::HAS_GAPS {
                    parent_f.saturating_sub(g)
                } else {
                    0
                });
                let within = g + h <= self.space.max_cost.min(MAX_COST);
                self.cut |= !within;
                within.then_some(h)
            },
        );
        if let Some(relaxed) = relaxed {
            let h = self.heuristic.inflate(relaxed.accepted);
            self.space.open.push(state, g + h, h, relaxed.order);
            self.observer.reached(state, g, g + h, relaxed.first);
        }
    }

    #[inline(always)]
    fn pass(&mut self, state: S, cost: u64) -> bool {
        let (parent, g) = (self.current.state, self.current.g + cost);
        let within = g <= self.space.max_cost.min(MAX_COST);
        self.cut |= !within;
        within && self.space.nodes.pass(state, g, parent)
    }

    #[inline(always)]
    fn expect(&self, state: S) {
        self.space.nodes.prefetch(state);
    }

    #[inline(always)]
    fn cost_so_far(&self) -> u64 {
        self.current.g
    }
}

impl<'a, S: State, O: OpenList<S>, X: Successors<S>, H: Heuristic<S>, W: Observer<S>> BestFirst<'a, S, O, X, H, W> {
    pub fn new(space: Workspace<'a, S, O>, successors: X, heuristic: H, observer: W) -> Self {
        let tree = SearchTree { space, heuristic, observer, cut: false, current: Default::default() };
        Self { tree, successors, bound: u64::MAX, paused_at: None, expanded: 0 }
    }

    /// Adds a state where the search begins.
    pub fn seed(&mut self, state: S) {
        self.tree.current = Expanding { state, g: 0, f: 0 };
        self.tree.reach(state, 0, false);
    }

    /// Fails if the nodes have outgrown their memory.
    #[inline]
    fn check_memory(&self) -> Result<(), Stop> {
        let most = self.tree.space.max_bytes;
        if self.tree.space.nodes.bytes_in_use() <= self.tree.space.max_node_bytes {
            return Ok(());
        }
        let detail = format!("the search needs more than {} MB, unless max_cost bounds it", most >> 20);
        Err(Fault::over(Limit::SearchMemory, detail).into())
    }

    /// Searches until it is done, or has made `max_expanded` expansions in all.
    pub fn run(&mut self, max_expanded: u64, budget: &mut Budget) -> Result<Halt, Stop> {
        let overhead = O::WORK + self.tree.heuristic.work();
        let mut next = self.paused_at.take().or_else(|| self.tree.space.open.pop(self.bound));
        while let Some((state, f)) = next {
            let node = self.tree.space.nodes.slot(state);
            // A node that got a cheaper way is in the list twice, and counts the first time only.
            if !node.is_closed() {
                if self.expanded >= max_expanded {
                    self.paused_at = next;
                    return Ok(Halt::Paused);
                }
                node.close();
                let (g, parent) = (node.g(), if node.by_link() { state } else { node.parent() });
                self.expanded += 1;
                if let Some(bound) = self.tree.observer.expanding(state, g, f, budget)? {
                    self.bound = self.bound.min(bound);
                }
                if g < self.bound {
                    self.tree.current = Expanding { state, g, f };
                    budget.spend(overhead + self.successors.expand(state, parent, &mut self.tree))?;
                    self.check_memory()?;
                }
            }
            next = self.tree.space.open.pop(self.bound);
        }
        Ok(Halt::Done)
    }

    /// Whether the limit on cost kept a node from being opened. Fails if that was [`MAX_COST`].
    pub fn was_cut(&self) -> Result<bool, Fault> {
        if self.tree.cut && self.tree.space.max_cost > MAX_COST {
            let detail = "the path would cost over 10¹¹ times the cheapest step or link, which cannot be summed exactly; \
                          bring the dearest links and penalties nearer to the cheapest";
            return Err(Fault::new(FaultKind::TooLarge, detail));
        }
        Ok(self.tree.cut)
    }

    pub fn nodes(&self) -> &Nodes<S> {
        self.tree.space.nodes
    }

    /// Ends the search, and returns what it has found.
    pub fn into_nodes(self) -> &'a Nodes<S> {
        self.tree.space.nodes
    }

    pub fn observer(&self) -> &W {
        &self.tree.observer
    }
}

impl<O: OpenList<Pos>, X: Successors<Pos>, H: Heuristic<Pos>, W: Observer<Pos>> BestFirst<'_, Pos, O, X, H, W> {
    /// Has the search begin at each position of `rects` that is `wanted`.
    pub fn seed_all(&mut self, rects: &[Rect], wanted: impl Fn(Pos) -> bool, budget: &mut Budget) -> Result<(), Stop> {
        for rect in rects {
            for y in rect.min.y..=rect.max.y {
                let row = (rect.min.x..=rect.max.x).map(|x| Pos::new(x, y));
                row.filter(|pos| wanted(*pos)).for_each(|pos| self.seed(pos));
                budget.spend(1 + rect.width() as u64 / 4)?;
                self.check_memory()?;
            }
        }
        Ok(())
    }
}
