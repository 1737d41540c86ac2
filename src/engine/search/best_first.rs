//! The one search loop. A*, Dijkstra, jump point search and floods differ only in its parts.

use super::nodes::Nodes;
use super::open::Open;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::Pos;
use crate::engine::view::tariff::MOST_UNITS;

/// Takes the successors of one node.
pub(crate) trait Reach {
    fn reach(&mut self, successor: Pos, cost: u64, by_link: bool);

    /// Like `reach`, but the caller will expand the successor itself, at once. False if it need not,
    /// as it has a way as cheap already.
    fn pass(&mut self, successor: Pos, cost: u64) -> bool {
        self.reach(successor, cost, false);
        false
    }
}

/// Gives the successors of a node.
pub(crate) trait Expand {
    /// `parent` is `pos` itself where no step led here. Returns the work done.
    fn expand(&mut self, pos: Pos, parent: Pos, to: &mut impl Reach) -> u64;
}

/// A lower bound on the cost from a position to the goal.
pub(crate) trait Estimate {
    /// What its estimates add to the work of an expansion.
    const WORK: u64 = 0;
    /// Whether it is far too low at some positions. Those then take the F of their parent.
    const HAS_GAPS: bool = false;

    fn estimate(&self, pos: Pos) -> u64;

    /// What orders the open list in place of the estimate `h`.
    #[inline]
    fn inflate(&self, h: u64) -> u64 {
        h
    }
}

/// No estimate: Dijkstra's algorithm.
impl Estimate for () {
    #[inline]
    fn estimate(&self, _: Pos) -> u64 {
        0
    }
}

/// Sees what a search does, and says when it has what it came for.
pub(crate) trait Watch {
    /// A node is being expanded. `Some(bound)` says that only nodes whose F is below that still matter.
    fn taken(&mut self, pos: Pos, g: u64, f: u64, budget: &mut Budget) -> Result<Option<u64>, Stop>;

    /// A node was opened for the `first` time, or got a cheaper way.
    #[inline]
    fn reached(&mut self, _pos: Pos, _g: u64, _f: u64, _first: bool) {}
}

/// No goal: a flood of all that is within the limit.
impl Watch for () {
    #[inline]
    fn taken(&mut self, _: Pos, _: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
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

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// No node is opened whose cost and estimate add up to more.
    pub cost: u64,
    pub bytes: usize,
}

pub(crate) struct BestFirst<'a, O, X, E, W> {
    frontier: Frontier<'a, O, E, W>,
    expander: X,
    /// Only nodes whose F is below this matter.
    bound: u64,
    /// The node that was next when the search paused.
    held: Option<(Pos, u64)>,
    pub expanded: u64,
}

struct Frontier<'a, O, E, W> {
    nodes: &'a mut Nodes,
    open: &'a mut O,
    estimate: E,
    watch: W,
    bounds: Bounds,
    cut: bool,
    /// The node being expanded, with its G and F.
    from: (Pos, u64, u64),
}

impl<O: Open, E: Estimate, W: Watch> Reach for Frontier<'_, O, E, W> {
    #[inline(always)]
    fn reach(&mut self, pos: Pos, cost: u64, by_link: bool) {
        let (parent, g) = (self.from.0, self.from.1 + cost);
        let taken = self.nodes.offer(
            pos,
            (g, parent, by_link),
            !O::ORDERED,
            #[inline(always)]
            || {
                let h = self.estimate.estimate(pos).max(if E::HAS_GAPS { self.from.2.saturating_sub(g) } else { 0 });
                let within = g + h <= self.bounds.cost.min(MOST_UNITS);
                self.cut |= !within;
                within.then_some(h)
            },
        );
        if let Some(taken) = taken {
            let h = self.estimate.inflate(taken.accepted);
            self.open.push(pos, g + h, h, taken.order);
            self.watch.reached(pos, g, g + h, taken.first);
        }
    }

    #[inline(always)]
    fn pass(&mut self, pos: Pos, cost: u64) -> bool {
        let (parent, g) = (self.from.0, self.from.1 + cost);
        let within = g <= self.bounds.cost.min(MOST_UNITS);
        self.cut |= !within;
        within && self.nodes.pass(pos, g, parent)
    }
}

impl<'a, O: Open, X: Expand, E: Estimate, W: Watch> BestFirst<'a, O, X, E, W> {
    /// `nodes` and `open` must be freshly reset.
    pub fn new((nodes, open, bounds): (&'a mut Nodes, &'a mut O, Bounds), expander: X, estimate: E, watch: W) -> Self {
        let frontier = Frontier { nodes, open, estimate, watch, bounds, cut: false, from: Default::default() };
        Self { frontier, expander, bound: u64::MAX, held: None, expanded: 0 }
    }

    /// Adds a position where the search begins.
    pub fn seed(&mut self, pos: Pos) {
        self.frontier.from = (pos, 0, 0);
        self.frontier.reach(pos, 0, false);
    }

    /// Fails if the nodes have outgrown their memory.
    #[inline]
    pub fn check_memory(&self) -> Result<(), Stop> {
        let most = self.frontier.bounds.bytes;
        if self.frontier.nodes.bytes_in_use() <= most {
            return Ok(());
        }
        let detail = format!("the search needs more than the {} MB of --search-mb; bound it with max_cost", most >> 20);
        Err(Fault::new(FaultKind::TooLarge, detail).into())
    }

    /// Searches until it is done, or has made `most_expanded` expansions in all.
    pub fn run(&mut self, most_expanded: u64, budget: &mut Budget) -> Result<Halt, Stop> {
        let mut next = self.held.take().or_else(|| self.frontier.open.pop(self.bound));
        while let Some((pos, f)) = next {
            let slot = self.frontier.nodes.slot(pos);
            // A node that got a cheaper way is in the list twice, and counts the first time only.
            if !slot.is_closed() {
                if self.expanded >= most_expanded {
                    self.held = next;
                    return Ok(Halt::Paused);
                }
                slot.close();
                let (g, parent) = (slot.g(), if slot.by_link() { pos } else { slot.parent() });
                self.expanded += 1;
                if let Some(bound) = self.frontier.watch.taken(pos, g, f, budget)? {
                    self.bound = self.bound.min(bound);
                }
                if g < self.bound {
                    self.frontier.from = (pos, g, f);
                    budget.spend(E::WORK + self.expander.expand(pos, parent, &mut self.frontier))?;
                    self.check_memory()?;
                }
            }
            next = self.frontier.open.pop(self.bound);
        }
        Ok(Halt::Done)
    }

    /// Whether the limit on cost kept a node from being opened.
    pub fn was_cut(&self) -> Result<bool, Fault> {
        if self.frontier.cut && self.frontier.bounds.cost > MOST_UNITS {
            let detail = "the path would cost over 10¹¹ times the cheapest step or link, which cannot be summed exactly; \
                          bring the dearest links and penalties nearer to the cheapest";
            return Err(Fault::new(FaultKind::TooLarge, detail));
        }
        Ok(self.frontier.cut)
    }

    pub fn nodes(&self) -> &Nodes {
        self.frontier.nodes
    }

    pub fn watch(&mut self) -> &mut W {
        &mut self.frontier.watch
    }
}
