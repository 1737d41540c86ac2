//! What a path query asks, and what it is told.

use std::sync::Arc;

use super::geometry::{Area, Point};
use super::map::Movement;

/// The movement rules that a request asks for: its own fields, over a profile, over the map's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    pub profile: Option<String>,
    pub movement: Movement,
}

/// Adds `cost` to that of each cell in `area`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Penalty {
    pub area: Area,
    pub cost: f64,
}

/// What one request lays over the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub obstacles: Vec<Area>,
    pub penalties: Vec<Penalty>,
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.obstacles.is_empty() && self.penalties.is_empty()
    }
}

/// The field `goal`, or the field `goals`, which the queries of a batch may share.
#[derive(Clone, Debug, PartialEq)]
pub enum Goals {
    One(Area),
    Several(Arc<[Area]>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    #[default]
    Auto,
    Astar,
    Dijkstra,
    Jps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Cells,
    Waypoints,
    Smooth,
    Directions,
    None,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathQuery {
    pub start: Point,
    pub goals: Goals,
    pub range: Option<u32>,
    pub in_sight: bool,
    pub closest: bool,
    pub max_cost: Option<f64>,
    pub max_expanded: Option<u64>,
    pub algorithm: Algorithm,
    pub weight: Option<f64>,
    pub format: Format,
    pub max_steps: Option<u64>,
    /// Records each expansion in the answer's `trace`.
    pub trace: bool,
    /// The most points, steps and trace nodes that the answer may hold; more is `TooLarge`.
    pub max_answer_cells: usize,
}

impl PathQuery {
    pub fn new(start: Point, goals: Goals) -> Self {
        Self {
            start,
            goals,
            range: None,
            in_sight: false,
            closest: false,
            max_cost: None,
            max_expanded: None,
            algorithm: Algorithm::Auto,
            weight: None,
            format: Format::Cells,
            max_steps: None,
            trace: false,
            max_answer_cells: usize::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Found,
    NoPath,
    Closest,
    GaveUp,
}

/// Why the goal was not reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    GoalBlocked,
    StartBlocked,
    Unreachable,
    OverMaxCost,
    MaxExpanded,
    Timeout,
}

/// The search that really ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Astar,
    Dijkstra,
    Jps,
    Index,
}

/// A path in the format that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Points(Vec<Point>),
    Directions(String),
    Omitted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    pub algorithm: Method,
    pub expanded: u64,
    pub generated: u64,
    pub search_us: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceNode {
    pub at: Point,
    pub g: f64,
    pub h: f64,
    pub f: f64,
}

/// One expansion: the node taken, and those that it opened or found a cheaper way to.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceStep {
    pub node: TraceNode,
    pub opened: Vec<TraceNode>,
    pub improved: Vec<TraceNode>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathAnswer {
    pub status: Status,
    pub reason: Option<Reason>,
    pub route: Route,
    pub cost: Option<f64>,
    pub steps: Option<u64>,
    /// Which of [`Goals::Several`] was reached.
    pub goal_index: Option<usize>,
    pub stats: Stats,
    pub trace: Vec<TraceStep>,
}

impl PathAnswer {
    /// An answer without a path, for which nothing was searched.
    pub(super) fn pathless(query: &PathQuery, algorithm: Method, status: Status, reason: Reason) -> Self {
        Self {
            status,
            reason: Some(reason),
            route: match query.format {
                Format::Directions => Route::Directions(String::new()),
                Format::None => Route::Omitted,
                _ => Route::Points(Vec::new()),
            },
            cost: None,
            steps: None,
            goal_index: None,
            stats: Stats { algorithm, expanded: 0, generated: 0, search_us: 0.0 },
            trace: Vec::new(),
        }
    }

    /// The answer to a query whose time ran out before its search could begin.
    pub fn timed_out(query: &PathQuery) -> Self {
        let algorithm = match query.algorithm {
            Algorithm::Auto | Algorithm::Astar => Method::Astar,
            Algorithm::Dijkstra => Method::Dijkstra,
            Algorithm::Jps => Method::Jps,
        };
        let mut answer = Self::pathless(query, algorithm, Status::GaveUp, Reason::Timeout);
        if query.closest {
            // The start is the closest position that was seen.
            (answer.cost, answer.steps) = (Some(0.0), Some(0));
            if let Route::Points(points) = &mut answer.route {
                points.push(query.start);
            }
        }
        answer
    }

    /// What counts against `max_answer_cells`.
    pub fn cells(&self) -> usize {
        let route = match &self.route {
            Route::Points(points) => points.len(),
            Route::Directions(digits) => digits.len(),
            Route::Omitted => 0,
        };
        route + self.trace.iter().map(|step| 1 + step.opened.len() + step.improved.len()).sum::<usize>()
    }
}
