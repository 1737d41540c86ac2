//! What a path query wants to know from its search: an arrival, the closest position, a trace.

use super::Target;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::query::{PathQuery, TraceNode, TraceStep};
use crate::engine::scene::Scene;
use crate::engine::search::best_first::Watch;
use crate::engine::search::goal::Rects;

/// Goal cells, one of which must be within `range` and in sight.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub cells: &'a Rects,
    pub range: i32,
}

impl Sight<'_> {
    /// Whether a unit at `pos` has a cell of `goal` in range and in sight.
    pub fn sees(self, scene: &Scene, pos: Pos, goal: Rect, budget: &mut Budget) -> Result<bool, Stop> {
        for eye in scene.ground().footprint(pos).positions() {
            let in_range = Rect::from(eye).grown(self.range, self.range).clip(goal);
            budget.spend(1)?;
            for cell in in_range.positions().take(in_range.cells() as usize) {
                budget.spend(1 + eye.steps_to(cell) as u64 / 8)?;
                if scene.sees(eye, cell) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Target<'_> {
    #[inline(always)]
    pub fn is_reached(self, scene: &Scene, pos: Pos, budget: &mut Budget) -> Result<bool, Stop> {
        if !self.goal.contains(pos) {
            return Ok(false);
        }
        let Some(sight) = self.sight else { return Ok(true) };
        for goal in sight.cells.all() {
            if sight.sees(scene, pos, *goal, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// What only some queries ask to have noted on the way.
pub(super) struct Notes<'a> {
    scene: &'a Scene,
    /// With `closest`: the positions that cover a cell of a goal.
    covering: Option<Rects>,
    /// Of the current search: the least squared distance to those, cost and position.
    pub nearest: Option<(u64, u64, Pos)>,
    unpaid_work: u64,
    trace: Option<Vec<TraceStep>>,
    traced_nodes: u64,
    most_nodes: usize,
}

impl<'a> Notes<'a> {
    #[inline]
    pub fn wanted(query: &PathQuery, scene: &'a Scene, cells: &Rects, most_nodes: usize) -> Option<Self> {
        (query.closest || query.trace).then(|| Self {
            scene,
            covering: query.closest.then(|| cells.arrivals(scene.ground(), Some(0))),
            nearest: None,
            unpaid_work: 0,
            trace: query.trace.then(Vec::new),
            traced_nodes: 0,
            most_nodes,
        })
    }

    pub fn into_trace(self) -> Vec<TraceStep> {
        self.trace.unwrap_or_default()
    }

    /// A new search begins, whose nodes replace those that the nearest position was reached by.
    pub fn begin(&mut self) {
        self.nearest = None;
    }

    fn node(scene: &Scene, pos: Pos, g: u64, f: u64) -> TraceNode {
        let [g, h, f] = [g, f - g, f].map(|units| scene.tariff().cost(units));
        TraceNode { at: scene.frame().point(pos), g, h, f }
    }

    pub fn trace_expansion(&mut self, pos: Pos, g: u64, f: u64) {
        if let Some(trace) = &mut self.trace {
            trace.push(TraceStep { node: Self::node(self.scene, pos, g, f), opened: Vec::new(), improved: Vec::new() });
            self.traced_nodes += 1;
        }
    }

    #[inline(never)]
    fn taken(&mut self, pos: Pos, g: u64, f: u64, budget: &mut Budget) -> Result<(), Stop> {
        self.trace_expansion(pos, g, f);
        Fault::unless_answer_fits(self.traced_nodes, self.most_nodes)?;
        budget.spend(std::mem::take(&mut self.unpaid_work))
    }

    #[inline(never)]
    fn reached(&mut self, pos: Pos, g: u64, f: u64, first: bool, is_start: bool) {
        if let Some(covering) = &self.covering {
            let seen = (covering.squared_distance(pos), g, pos);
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

pub(super) struct Watcher<'a, 'b> {
    pub scene: &'a Scene,
    pub start: Pos,
    /// `None` for a flood.
    pub target: Option<Target<'a>>,
    pub notes: Option<&'a mut Notes<'b>>,
    /// The positions of the goal that were taken.
    pub ends: Vec<Pos>,
}

impl Watch for Watcher<'_, '_> {
    #[inline(always)]
    fn taken(&mut self, pos: Pos, g: u64, f: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        if let Some(notes) = &mut self.notes {
            notes.taken(pos, g, f, budget)?;
        }
        match self.target {
            Some(target) if target.is_reached(self.scene, pos, budget)? => {
                self.ends.push(pos);
                // The margin covers what `Steps::untied` adds to a cost.
                Ok(Some(if target.first_of_equals { g + (g >> 24) + 1 } else { g }))
            }
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn reached(&mut self, pos: Pos, g: u64, f: u64, first: bool) {
        if let Some(notes) = &mut self.notes {
            notes.reached(pos, g, f, first, pos == self.start);
        }
    }
}
