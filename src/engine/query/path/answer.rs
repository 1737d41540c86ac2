//! What a path query is told.

use super::PathQuery;
use crate::engine::geometry::Point;
use crate::engine::path::{Format, Route};
use crate::engine::plan::Method;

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

impl Reason {
    /// Whether a limit ended the search before it knew.
    pub(super) fn is_giving_up(self) -> bool {
        matches!(self, Self::MaxExpanded | Self::Timeout)
    }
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
    /// Which of several goals was reached.
    pub goal_index: Option<usize>,
    /// With movement points: where the unit stands at the end of each turn.
    pub turn_ends: Option<Vec<Point>>,
    pub stats: Stats,
    /// Whether the client wants to see `stats`. The metrics count them either way.
    pub with_stats: bool,
    pub trace: Vec<TraceStep>,
}

impl PathAnswer {
    /// An answer without a path, for which nothing was searched.
    pub(super) fn pathless(query: &PathQuery, algorithm: Method, reason: Reason) -> Self {
        Self {
            status: if reason.is_giving_up() { Status::GaveUp } else { Status::NoPath },
            reason: Some(reason),
            route: match query.format {
                Format::Directions => Route::Directions(String::new()),
                Format::Digits => Route::Digits(String::new()),
                Format::None => Route::Omitted,
                Format::Smooth => Route::Lines(Vec::new(), None),
                Format::Cells | Format::Waypoints => Route::Points(Vec::new()),
            },
            cost: None,
            steps: None,
            goal_index: None,
            turn_ends: query.tactics.movement_points.map(|_| Vec::new()),
            stats: Stats { algorithm, expanded: 0, generated: 0, search_us: 0.0 },
            with_stats: query.with_stats,
            trace: Vec::new(),
        }
    }

    /// The points, steps and trace nodes that it holds.
    pub fn cells(&self) -> usize {
        let route = match &self.route {
            Route::Points(points) | Route::Lines(points, _) => points.len(),
            Route::Directions(digits) | Route::Digits(digits) => digits.len(),
            Route::Omitted => 0,
        };
        route
            + self.turn_ends.as_ref().map_or(0, Vec::len)
            + self.trace.iter().map(|step| 1 + step.opened.len() + step.improved.len()).sum::<usize>()
    }
}
