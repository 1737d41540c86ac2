//! Answers a path query: checks it, settles what needs no search, and picks the quickest exact way.

mod closest;
mod consult;
mod pocket;
mod seek;
mod watcher;

use std::time::Instant;

use watcher::{Notes, Sight};

use super::budget::{Budget, Stop};
use super::fault::{Fault, FaultKind};
use super::geometry::{Pos, Rect};
use super::map::cells::CHUNK_SHIFT;
use super::path::Path;
use super::query::{Algorithm, Goals, Method, PathAnswer, PathQuery, Reason, Stats, Status};
use super::scene::Scene;
use super::search::Scratch;
use super::search::goal::{Goal, Rects, cells_of_range};
use super::view::components::Components;

/// On a map of at most this many chunks, patching the labels costs less than a search that fails.
const FEW_CHUNKS: u64 = 64;

/// A cheapest path, or why there is none.
type Outcome = Result<Path, Reason>;

/// What a search looks for.
#[derive(Clone, Copy)]
struct Target<'a> {
    goal: &'a Goal,
    /// A position of the goal counts only if it has this in sight.
    sight: Option<Sight<'a>>,
    /// Whether the first in reading order must win among ends of equal cost.
    first_of_equals: bool,
}

/// One query being answered.
struct Trip<'a, 'b> {
    scene: &'a Scene,
    query: &'a PathQuery,
    start: Pos,
    /// `max_cost` in units.
    limit: u64,
    stats: Stats,
    notes: Option<Notes<'a>>,
    budget: &'a mut Budget<'b>,
}

impl Scene {
    /// Running out of time is an answer here: `gave_up`.
    pub fn path(&self, query: &PathQuery, scratch: &mut Scratch, budget: &mut Budget) -> Result<PathAnswer, Stop> {
        let began = Instant::now();
        let start = self.frame().pos(query.start).map_err(|fault| fault.at("/start"))?;
        let cells = Rects::of_goals(&query.goals, self.frame())?;
        let algorithm = self.check_options(query)?;
        let scene = if query.in_sight { self.cleared_at(start) } else { self.leaving(start) };
        let mut trip = Trip {
            scene: &scene,
            query,
            start,
            limit: scene.tariff().limit(query.max_cost),
            stats: Stats { algorithm, expanded: 0, generated: 0, search_us: 0.0 },
            notes: Notes::wanted(query, &scene, &cells, budget.max_answer_cells),
            budget,
        };
        let mut answer = match trip.budget.check(began).and_then(|()| trip.answer(&cells, scratch)) {
            Err(Stop::Timeout) => PathAnswer::timed_out(query),
            answer => answer?,
        };
        answer.trace = trip.notes.map(Notes::into_trace).unwrap_or_default();
        if query.trace {
            Fault::unless_answer_fits(answer.cells() as u64, trip.budget.max_answer_cells)?;
        }
        answer.stats = Stats { search_us: began.elapsed().as_nanos() as f64 / 1e3, ..trip.stats };
        Ok(answer)
    }

    /// Returns the search that runs unless the index answers.
    fn check_options(&self, query: &PathQuery) -> Result<Method, Fault> {
        Fault::unless_cost_limit(query.max_cost)?;
        if let Some(weight) = query.weight {
            Fault::unless_within("weight", weight, 1.0, 10.0)?;
        }
        if query.in_sight && query.range.is_none() {
            return Err(Fault::field("/in_sight", "in_sight needs a range to look within"));
        }
        match (query.algorithm, self.irregularity()) {
            (Algorithm::Astar, _) | (Algorithm::Auto, Some(_)) => Ok(Method::Astar),
            (Algorithm::Dijkstra, _) => Ok(Method::Dijkstra),
            (Algorithm::Auto | Algorithm::Jps, None) => Ok(Method::Jps),
            (Algorithm::Jps, Some(cause)) => {
                let detail = format!("jps cannot be exact here, because {cause}; use auto");
                Err(Fault::new(FaultKind::UnsupportedAlgorithm, detail).at("/algorithm"))
            }
        }
    }
}

impl Trip<'_, '_> {
    fn answer(&mut self, cells: &Rects, scratch: &mut Scratch) -> Result<PathAnswer, Stop> {
        let (query, ground) = (self.query, self.scene.ground());
        let goal = Goal::new(cells.arrivals(ground, query.range), ground.bounds(), self.budget)?;
        let sight = query.range.filter(|_| query.in_sight).map(|range| Sight { cells, range: cells_of_range(range) });
        let target = Target { goal: &goal, sight, first_of_equals: false };
        let (status, reason, path) = match self.reach(target, scratch)? {
            Ok(path) => (Status::Found, None, path),
            Err(reason) if query.closest => {
                let (status, reason, path) = self.closest(cells, reason, scratch)?;
                (status, Some(reason), path)
            }
            Err(reason) => {
                let status = if gave_up(reason) { Status::GaveUp } else { Status::NoPath };
                return Ok(PathAnswer::pathless(query, self.stats.algorithm, status, reason));
            }
        };
        let goal_index = match query.goals {
            Goals::Several(_) if status == Status::Found => self.goal_reached(target, path.end())?,
            _ => None,
        };
        let (cost, steps) = (self.scene.tariff().cost(self.scene.cost_of(&path)), path.steps());
        let route = path.into_route(steps, query, self.scene, self.budget)?;
        let (cost, steps) = (Some(cost), Some(steps));
        Ok(PathAnswer { status, reason, route, cost, steps, goal_index, stats: self.stats, trace: Vec::new() })
    }

    fn reach(&mut self, target: Target, scratch: &mut Scratch) -> Result<Outcome, Stop> {
        let (scene, start) = (self.scene, self.start);
        if target.is_reached(scene, start, self.budget)? {
            (self.stats.expanded, self.stats.generated) = (1, 1);
            self.notes.iter_mut().for_each(|notes| notes.trace_expansion(start, 0, 0));
            return Ok(Ok(Path::at(start)));
        }
        let free = &scene.ground().free.rows;
        if !target.goal.rects.any(self.budget, |y, column| free.word(y, column))? {
            let blocked = self.query.range.is_none();
            return Ok(Err(if blocked { Reason::GoalBlocked } else { self.why_cut_off() }));
        }
        if !free.get(start) && scene.next_to(start).next().is_none() {
            return Ok(Err(self.why_cut_off()));
        }
        if scene.ground().bounds().blocks(CHUNK_SHIFT).cells() <= FEW_CHUNKS {
            scene.view.components(self.budget)?;
        }
        if let Some(components) = scene.known_components()
            && self.is_apart(target.goal, components)?
        {
            return Ok(Err(Reason::Unreachable));
        }
        let outcome = self.seek(target, scratch)?;
        // Whether the labels were at hand must not decide the answer.
        if matches!(outcome, Err(Reason::OverMaxCost | Reason::MaxExpanded)) {
            let components = scene.view.components(self.budget)?;
            if self.is_apart(target.goal, components)? {
                return Ok(Err(Reason::Unreachable));
            }
        }
        Ok(outcome)
    }

    /// The reason for a goal that is known to be out of reach.
    fn why_cut_off(&self) -> Reason {
        let stuck = !self.scene.view.ground.is_free(self.start) && self.scene.next_to(self.start).next().is_none();
        if stuck { Reason::StartBlocked } else { Reason::Unreachable }
    }

    /// Whether the labels prove that no free position of the goal can be reached.
    fn is_apart(&mut self, goal: &Goal, components: &Components) -> Result<bool, Stop> {
        let (labels, free) = (self.scene.labels_from(self.start, components), &self.scene.ground().free.rows);
        let joined = |y, column| components.word(y, column, labels.as_slice()) & free.word(y, column);
        Ok(!goal.rects.any(self.budget, joined)?)
    }

    /// The first of the query's goals that a path to `end` reaches.
    fn goal_reached(&mut self, target: Target, end: Pos) -> Result<Option<usize>, Stop> {
        for (index, arrivals) in target.goal.rects.all().iter().enumerate() {
            let seen =
                |sight: Sight, budget: &mut Budget| sight.sees(self.scene, end, sight.cells.all()[index], budget);
            if arrivals.contains(end) && target.sight.map_or(Ok(true), |sight| seen(sight, self.budget))? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn map(&self) -> Rect {
        self.scene.frame().bounds()
    }
}

fn gave_up(reason: Reason) -> bool {
    matches!(reason, Reason::MaxExpanded | Reason::Timeout)
}
