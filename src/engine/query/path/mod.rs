//! A cheapest path from a start to a goal.

mod answer;
mod closest;
mod indexed;
mod observer;
mod search;
mod stepping;
mod tactics;
mod target;

use std::borrow::Cow;
use std::time::{Duration, Instant};

pub use answer::{PathAnswer, Reason, Stats, Status, TraceNode, TraceStep};
use closest::closest;
use observer::Recorder;
use search::{Outcome, PathSearch};
pub use tactics::Tactics;
use target::{GoalInSight, Target};

use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::features::Features;
use crate::engine::geometry::Point;
use crate::engine::goal::Rects;
use crate::engine::goal::closeness::Closeness;
use crate::engine::goal::{GoalRange, Goals};
use crate::engine::path::{Format, Path, Route};
use crate::engine::plan::{Algorithm, Method, last_resort};

/// The time that a search which has timed out still gets, to write out the closest path that it saw.
const GRACE: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, PartialEq)]
pub struct PathQuery {
    pub start: Point,
    pub goals: Goals,
    pub range: GoalRange,
    pub in_sight: bool,
    pub closest: bool,
    pub tactics: Tactics,
    pub max_cost: Option<f64>,
    pub max_expanded: Option<u64>,
    pub algorithm: Algorithm,
    pub weight: Option<f64>,
    pub format: Format,
    pub max_steps: Option<u64>,
    /// Lets `auto` pick a natural path. Only the benchmark turns it off, to see what it costs.
    pub tidy: bool,
    /// Records each expansion in the answer's `trace`.
    pub trace: bool,
    /// Lets a trace run out of nodes, where labels would tell at once that the goal cannot be reached.
    pub exhaustive: bool,
    /// Is handed on to the answer.
    pub with_stats: bool,
}

impl PathQuery {
    pub fn new(start: Point, goals: Goals) -> Self {
        Self {
            start,
            goals,
            range: GoalRange::default(),
            in_sight: false,
            closest: false,
            tactics: Tactics::default(),
            max_cost: None,
            max_expanded: None,
            algorithm: Algorithm::Auto,
            weight: None,
            format: Format::Cells,
            max_steps: None,
            tidy: true,
            trace: false,
            exhaustive: false,
            with_stats: true,
        }
    }

    /// Finds the path, or why there is none. Running out of time is an answer here: `gave_up`.
    pub fn answer(&self, on: &Pathfinder, scratch: &mut Scratch, budget: &mut Budget) -> Result<PathAnswer, Stop> {
        let began = Instant::now();
        let mut answer = match self.answer_in_time(on, began, scratch, budget) {
            Err(Stop::Timeout) => self.timed_out(),
            answer => answer?,
        };
        answer.stats.search_us = began.elapsed().as_nanos() as f64 / 1e3;
        Ok(answer)
    }

    /// The answer if time runs out before a search has anything to show.
    pub fn timed_out(&self) -> PathAnswer {
        let method = match self.algorithm {
            Algorithm::Auto | Algorithm::Astar => Method::Astar,
            Algorithm::Dijkstra => Method::Dijkstra,
            Algorithm::Jps => Method::Jps,
        };
        let mut answer = PathAnswer::pathless(self, method, Reason::Timeout);
        if self.closest {
            // The start is the closest position that was seen.
            (answer.cost, answer.steps) = (Some(0.0), Some(0));
            match &mut answer.route {
                Route::Points(points) => points.push(self.start),
                route @ Route::Lines(..) => *route = Route::Lines(vec![self.start], Some(0.0)),
                Route::Directions(_) | Route::Digits(_) | Route::Omitted => {}
            }
        }
        answer
    }

    fn is_greedy(&self) -> bool {
        self.weight.is_some_and(|weight| weight > 1.0)
    }

    /// Whether it is free to pick a natural one of the cheapest paths. With a turn cost, the search does that.
    fn is_natural(&self) -> bool {
        self.tidy && self.algorithm == Algorithm::Auto && !self.trace && self.tactics.turn_cost == 0.0
    }

    fn validate(&self) -> Result<(), Fault> {
        Fault::unless_cost_limit(self.max_cost)?;
        if let Some(weight) = self.weight {
            Fault::unless_within("weight", weight, 1.0, 10.0)?;
        }
        self.tactics.validate(self.trace, self.algorithm == Algorithm::Jps)?;
        if self.exhaustive && !self.trace {
            return Err(Fault::field("/exhaustive", "exhaustive changes only a trace; send the query to /trace"));
        }
        Fault::unless_sight_has_range(self.in_sight, self.range.max)
    }

    fn answer_in_time(
        &self,
        on: &Pathfinder,
        began: Instant,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<PathAnswer, Stop> {
        let start = on.scene.frame().pos(self.start).map_err(|fault| fault.at("/start"))?;
        let has_goals = !self.goals.areas().is_empty();
        let located = has_goals.then(|| on.goals.locate(&self.goals, self.range, &on.scene, budget)).transpose()?;
        self.validate()?;
        let method = last_resort(self.algorithm, self.is_greedy(), on.scene.features())?.method();
        budget.check(began)?;

        let scene =
            if self.in_sight { on.scene.cleared_at(start, budget)? } else { on.scene.leaving(start, budget)? };
        let scene = scene.with_room_for(self.tactics.turn_cost).map_or(scene, Cow::Owned);
        let tactics = self.tactics.place(&scene, start, budget)?;
        let Some(located) = located else { return Ok(PathAnswer::pathless(self, method, Reason::Unreachable)) };
        let goal = tactics.ends(&located, self.range, &scene, start, budget)?;
        let sight =
            self.range.radius().filter(|_| self.in_sight).map(|range| GoalInSight { cells: &located.cells, range });
        let target = Target { goal: &goal, sight, first_of_equals: false };
        let closeness = self.closest.then(|| {
            let barred =
                if self.range.flees() { tactics.barred(&Rects::none()) } else { tactics.barred(&located.too_near) };
            Closeness::new(&located.cells, self.range.flees(), barred, &scene, budget)
        });
        let closeness = closeness.transpose()?;
        let recorder = Recorder::wanted(&scene, closeness.as_ref(), self.trace);
        let mut search = PathSearch::new(self, (on, &scene), (start, &tactics), method, recorder, budget);

        let mut answer = match search.find(target, scratch)? {
            Outcome::Found(path) => {
                let is_one_of_several = matches!(self.goals, Goals::Several(_)) && !self.range.flees();
                let goal_index =
                    if is_one_of_several { target.index_at(&scene, path.end(), search.budget)? } else { None };
                PathAnswer { goal_index, ..self.describe(path, None, &mut search)? }
            }
            Outcome::Missed(reason) if let Some(closeness) = &closeness => {
                let (path, reason) = closest(&mut search, closeness, reason, scratch)?;
                self.describe(path, Some(reason), &mut search)?
            }
            Outcome::Missed(reason) => PathAnswer { stats: search.stats, ..PathAnswer::pathless(self, method, reason) },
        };
        answer.trace = search.recorder.map(Recorder::into_trace).unwrap_or_default();
        if self.trace {
            budget.fit_answer(answer.cells() as u64)?;
        }
        Ok(answer)
    }

    /// The answer with `path`, which falls short of the goal if there is a `reason`.
    fn describe(&self, path: Path, reason: Option<Reason>, search: &mut PathSearch) -> Result<PathAnswer, Stop> {
        let (scene, budget) = (search.scene, &mut *search.budget);
        if reason == Some(Reason::Timeout) {
            budget.deadline = Some(Instant::now() + GRACE);
        }
        let reshaped_in = search.tactics.for_reshaping(scene, budget)?;
        let (tactics, mut path) = (search.tactics, path);
        if self.is_natural() {
            // Another order of the same steps may lose more points, or pass a stop at the price of a toll.
            let order_matters = tactics.points.is_some() || scene.has(Features::EDGE_COSTS);
            let found = order_matters.then(|| path.clone());
            path = path.into_natural(&reshaped_in, budget)?;
            if let Some(found) = found
                && tactics.cost(&path, scene, budget)? > tactics.cost(&found, scene, budget)?
            {
                path = found;
            }
        }
        let (cost, steps) = (scene.scale().reported(tactics.cost(&path, scene, budget)?), path.steps());
        Ok(PathAnswer {
            status: match reason {
                None => Status::Found,
                Some(reason) if reason.is_giving_up() => Status::GaveUp,
                Some(_) => Status::Closest,
            },
            reason,
            turn_ends: tactics.turn_ends(&path, scene, budget)?,
            route: path.into_route(steps, self.format, self.max_steps, scene, &reshaped_in, budget)?,
            cost: Some(cost),
            steps: Some(steps),
            goal_index: None,
            stats: search.stats,
            with_stats: self.with_stats,
            trace: Vec::new(),
        })
    }
}
