//! What a path query wants to know from its search: an arrival, the closest position, a trace.

use super::answer::{TraceNode, TraceStep};
use super::target::Target;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;
use crate::engine::search::best_first::Observer;
use crate::engine::view::scene::Scene;

/// What only some queries ask to have recorded on the way.
pub(super) struct Recorder<'a> {
    scene: &'a Scene,
    /// With `closest`: the positions that cover a cell of a goal.
    covering: Option<Rects>,
    /// The best position of the current search: its squared distance to those, its cost, and itself.
    pub nearest: Option<(u64, u64, Pos)>,
    unpaid_work: u64,
    trace: Option<Vec<TraceStep>>,
    traced_nodes: u64,
}

impl<'a> Recorder<'a> {
    /// A recorder for the position that is `closest_to` some cells, and for a `trace`. `None` if neither is asked for.
    #[inline]
    pub fn wanted(scene: &'a Scene, closest_to: Option<&Rects>, trace: bool) -> Option<Self> {
        (closest_to.is_some() || trace).then(|| Self {
            scene,
            covering: closest_to.map(|cells| cells.covering(scene)),
            nearest: None,
            unpaid_work: 0,
            trace: trace.then(Vec::new),
            traced_nodes: 0,
        })
    }

    pub fn into_trace(self) -> Vec<TraceStep> {
        self.trace.unwrap_or_default()
    }

    /// Forgets the nearest position, as a new search is about to replace the nodes that lead to it.
    pub fn begin(&mut self) {
        self.nearest = None;
    }

    fn node(scene: &Scene, pos: Pos, g: u64, f: u64) -> TraceNode {
        let [g, h, f] = [g, f - g, f].map(|units| scene.scale().cost(units));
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
    fn reached(&mut self, pos: Pos, g: u64, f: u64, first: bool, is_start: bool) {
        if let Some(covering) = &self.covering {
            let seen = (covering.squared_distance(self.scene.topology(), pos), g, pos);
            self.nearest = Some(self.nearest.map_or(seen, |nearest| nearest.min(seen)));
            self.unpaid_work += covering.all().len() as u64 / 16;
        }
        if let Some(step) = self.trace.as_mut().and_then(|trace| trace.last_mut()).filter(|_| !is_start) {
            let list = if first { &mut step.opened } else { &mut step.improved };
            list.push(Self::node(self.scene, pos, g, f));
            self.traced_nodes += 1;
            self.unpaid_work += 2;
        }
    }
}

pub(super) struct PathObserver<'a, 'b> {
    pub scene: &'a Scene,
    pub start: Pos,
    /// `None` for a flood.
    pub target: Option<Target<'a>>,
    pub recorder: Option<&'a mut Recorder<'b>>,
    /// The positions of the goal that were expanded.
    pub ends: Vec<Pos>,
}

impl Observer<Pos> for PathObserver<'_, '_> {
    #[inline(always)]
    fn expanding(&mut self, pos: Pos, g: u64, f: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        if let Some(recorder) = &mut self.recorder {
            recorder.expanding(pos, g, f, budget)?;
        }
        match self.target {
            Some(target) if target.is_reached(self.scene, pos, budget)? => {
                self.ends.push(pos);
                // The margin covers what `StepCosts::break_ties` adds to a cost.
                Ok(Some(if target.first_of_equals { g + (g >> 24) + 1 } else { g }))
            }
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn reached(&mut self, pos: Pos, g: u64, f: u64, first: bool) {
        if let Some(recorder) = &mut self.recorder {
            recorder.reached(pos, g, f, first, pos == self.start);
        }
    }
}
