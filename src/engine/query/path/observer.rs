//! What a path query wants to know from its search: an arrival, the closest position, a trace.

use super::answer::{TraceNode, TraceStep};
use super::target::Target;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::closeness::Closeness;
use crate::engine::path::Path;
use crate::engine::search::best_first::Observer;
use crate::engine::search::nodes::Nodes;
use crate::engine::search::state::State;
use crate::engine::view::scene::Scene;

/// What only some queries ask to have recorded on the way.
pub(super) struct Recorder<'a> {
    scene: &'a Scene,
    /// With `closest`.
    closeness: Option<&'a Closeness>,
    /// The best state of the current search: its rank, its cost, its position and its variant.
    best: Option<(u64, u64, Pos, usize)>,
    /// The way to that of the last search which has missed.
    pub closest: Option<Path>,
    unpaid_work: u64,
    trace: Option<Vec<TraceStep>>,
    traced_nodes: u64,
}

impl<'a> Recorder<'a> {
    /// A recorder for the closest position, and for a `trace`. `None` if neither is asked for.
    #[inline]
    pub fn wanted(scene: &'a Scene, closeness: Option<&'a Closeness>, trace: bool) -> Option<Self> {
        (closeness.is_some() || trace).then(|| Self {
            scene,
            closeness,
            best: None,
            closest: None,
            unpaid_work: 0,
            trace: trace.then(Vec::new),
            traced_nodes: 0,
        })
    }

    pub fn into_trace(self) -> Vec<TraceStep> {
        self.trace.unwrap_or_default()
    }

    /// Takes the `nodes` of a search that has ended. If it `has_missed`, notes the way to its best state.
    pub fn finish<S: State>(&mut self, nodes: &Nodes<S>, has_missed: bool) {
        let best = self.best.take().filter(|_| has_missed);
        self.closest =
            best.map(|(.., pos, variant)| Path::traced_back(self.scene.topology(), nodes, S::at(pos, variant)));
    }

    fn node(scene: &Scene, pos: Pos, g: u64, f: u64) -> TraceNode {
        let [g, h, f] = [g, f - g, f].map(|units| scene.scale().reported(units));
        TraceNode { at: scene.frame().point(pos), g, h, f }
    }

    pub fn trace_expansion(&mut self, pos: Pos, g: u64, f: u64) {
        if let Some(trace) = &mut self.trace {
            trace.push(TraceStep { node: Self::node(self.scene, pos, g, f), opened: Vec::new(), improved: Vec::new() });
            self.traced_nodes += 1;
        }
    }

    #[inline(never)]
    fn expanding(&mut self, pos: Pos, g: u64, f: u64, budget: &mut Budget) -> Result<(), Stop> {
        self.trace_expansion(pos, g, f);
        budget.fit_answer(self.traced_nodes)?;
        budget.spend(std::mem::take(&mut self.unpaid_work))
    }

    #[inline(never)]
    fn reached(&mut self, (pos, variant): (Pos, usize), g: u64, f: u64, first: bool, is_start: bool) {
        if let Some(closeness) = self.closeness {
            let seen = closeness.rank(self.scene.topology(), pos).map(|rank| (rank, g, pos, variant));
            self.best = self.best.into_iter().chain(seen).min();
            self.unpaid_work += closeness.work();
        }
        if let Some(step) = self.trace.as_mut().and_then(|trace| trace.last_mut()).filter(|_| !is_start) {
            let list = if first { &mut step.opened } else { &mut step.improved };
            list.push(Self::node(self.scene, pos, g, f));
            self.traced_nodes += 1;
            self.unpaid_work += 2;
        }
    }
}

pub(super) struct PathObserver<'a, 'b, S> {
    pub scene: &'a Scene,
    pub start: Pos,
    /// `None` for a flood.
    pub target: Option<Target<'a>>,
    pub recorder: Option<&'a mut Recorder<'b>>,
    /// The states at the goal that were expanded.
    pub ends: Vec<S>,
}

impl<S: State> Observer<S> for PathObserver<'_, '_, S> {
    #[inline(always)]
    fn expanding(&mut self, state: S, g: u64, f: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        let pos = state.position();
        if let Some(recorder) = &mut self.recorder {
            recorder.expanding(pos, g, f, budget)?;
        }
        match self.target {
            Some(target) if target.is_reached(self.scene, pos, budget)? => {
                self.ends.push(state);
                // The margin covers what `StepCosts::break_ties` adds to a cost.
                Ok(Some(if target.first_of_equals { g + (g >> 24) + 1 } else { g }))
            }
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn reached(&mut self, state: S, g: u64, f: u64, first: bool) {
        if let Some(recorder) = &mut self.recorder {
            recorder.reached((state.position(), state.variant()), g, f, first, state.position() == self.start);
        }
    }
}
