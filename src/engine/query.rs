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

/// One question about a map, with the unit that it is asked for.
#[derive(Clone, Debug)]
pub struct Query {
    /// Queries of a batch that share this `Arc` have their rules resolved once.
    pub unit: Arc<Unit>,
    pub overlay: Overlay,
    /// Counted from the request's arrival.
    pub timeout_ms: Option<u64>,
    pub question: Question,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Path(PathQuery),
    Reachable(super::ReachableQuery),
    FlowField(super::FlowQuery),
    Matrix(super::MatrixQuery),
    LineOfSight(SightQuery),
    Nearest(NearestQuery),
    Check(CheckQuery),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SightQuery {
    pub from: Point,
    pub to: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NearestQuery {
    pub point: Point,
    pub reachable_from: Option<Point>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckQuery {
    pub paths: Vec<Vec<Point>>,
}

/// The answer to the [`Question`] of the same name.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Path(PathAnswer),
    Reachable(super::MoveRange),
    FlowField(super::FlowField),
    Matrix(Vec<Vec<Option<f64>>>),
    LineOfSight(Vec<bool>),
    Nearest(Option<Point>),
    Check(Vec<Option<usize>>),
}

impl Answer {
    /// The points, cells and trace nodes that it holds.
    pub fn cells(&self) -> usize {
        match self {
            Self::Path(path) => path.cells(),
            Self::Reachable(range) => range.cells.len(),
            Self::FlowField(field) => field.directions.iter().map(String::len).sum(),
            Self::Matrix(rows) => rows.iter().map(Vec::len).sum(),
            Self::LineOfSight(clear) => clear.len(),
            Self::Nearest(_) => 1,
            Self::Check(broken_at) => broken_at.len(),
        }
    }
}

impl Question {
    pub fn answer(
        &self,
        scene: &super::Scene,
        scratch: &mut super::Scratch,
        budget: &mut super::Budget,
    ) -> Result<Answer, super::Stop> {
        Ok(match self {
            Self::Path(query) => Answer::Path(scene.path(query, scratch, budget)?),
            Self::Reachable(query) => Answer::Reachable(super::MoveRange {
                cells: scene.reachable(query, scratch, budget)?,
                with_parents: query.with_parents,
            }),
            Self::FlowField(query) => Answer::FlowField(scene.flow_field(query, scratch, budget)?),
            Self::Matrix(query) => Answer::Matrix(scene.matrix(query, scratch, budget)?),
            Self::LineOfSight(query) => Answer::LineOfSight(scene.line_of_sight(query.from, &query.to, budget)?),
            Self::Nearest(query) => {
                Answer::Nearest(scene.nearest(query.point, query.reachable_from, scratch, budget)?)
            }
            Self::Check(query) => Answer::Check(scene.check(&query.paths, budget)?),
        })
    }
}
