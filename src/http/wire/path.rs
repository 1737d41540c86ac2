//! The answer to a path query, with or without its trace.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use crate::engine::{self, Method, PathAnswer, Point, Reason, Route, Status, TraceNode, TraceStep};
use crate::http::json::{schema, serialize_points};

impl Serialize for Route {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Points(points) | Self::Lines(points, _) => serialize_points(points, output),
            Self::Directions(digits) | Self::Digits(digits) => digits.serialize(output),
            Self::Omitted => output.serialize_none(),
        }
    }
}

schema!(Route as "Path": {
    "description": "Positions from the start to the end, both included.",
    "type": "array", "items": {"$ref": "#/components/schemas/Point"}
});

/// The work that a search took.
#[derive(Serialize, ToSchema)]
pub struct Stats {
    algorithm: Method,
    /// Nodes taken from the open list.
    expanded: u64,
    /// Different nodes put on it.
    generated: u64,
    /// The search alone, in microseconds.
    search_us: f64,
}

/// A path, or why there is none.
#[derive(Serialize, ToSchema)]
pub struct PathResult {
    status: Status,
    /// Left out if `status` is `found`.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    /// Empty if there is no path, and left out with the formats `digits` and `none`.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Route>,
    /// With `format: digits`: a digit a step (`1` is up, then clockwise to `8`), and `(x,y)` for the far end of a link.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    digits: Option<String>,
    /// Null if there is no path.
    #[schema(required)]
    cost: Option<f64>,
    /// Null if there is no path.
    #[schema(required)]
    steps: Option<u64>,
    /// With `format: smooth`: the summed length of the lines of `path` in cells, or null if there is no path.
    #[schema(value_type = Option<f64>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<Option<f64>>,
    /// Which of `goals` the path leads to.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    goal_index: Option<usize>,
    /// With `movement_points`: where the unit stands at the end of each turn, up to the one in which it arrives.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    turn_ends: Option<Vec<Point>>,
    /// The version of the map that was searched.
    map_version: u64,
    /// Left out with `stats: false`.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
}

impl PathResult {
    pub fn new(answer: PathAnswer, map_version: u64) -> Self {
        let engine::Stats { algorithm, expanded, generated, search_us } = answer.stats;
        let length = if let Route::Lines(_, length) = answer.route { Some(length) } else { None };
        let (path, digits) = match answer.route {
            Route::Omitted => (None, None),
            Route::Digits(digits) => (None, Some(digits)),
            route => (Some(route), None),
        };
        Self {
            status: answer.status,
            reason: answer.reason,
            path,
            digits,
            length,
            cost: answer.cost,
            steps: answer.steps,
            goal_index: answer.goal_index,
            turn_ends: answer.turn_ends,
            map_version,
            stats: answer.with_stats.then_some(Stats { algorithm, expanded, generated, search_us }),
        }
    }
}

/// A node as the search saw it.
#[derive(Serialize, ToSchema)]
#[schema(as = TraceNode)]
pub struct Node {
    at: Point,
    /// The cost from the start.
    g: f64,
    /// The estimate of what is left.
    h: f64,
    /// What the open list is sorted by.
    f: f64,
}

impl From<&TraceNode> for Node {
    fn from(&TraceNode { at, g, h, f }: &TraceNode) -> Self {
        Self { at, g, h, f }
    }
}

/// One node taken from the open list. It becomes the parent of those in `opened` and `improved`.
#[derive(Serialize, ToSchema)]
pub struct Expansion {
    at: Point,
    g: f64,
    h: f64,
    f: f64,
    /// Nodes seen for the first time.
    opened: Vec<Node>,
    /// Open nodes to which this is a cheaper way.
    improved: Vec<Node>,
}

impl From<&TraceStep> for Expansion {
    fn from(step: &TraceStep) -> Self {
        let (TraceNode { at, g, h, f }, nodes) =
            (step.node, |nodes: &[TraceNode]| nodes.iter().map(Node::from).collect());
        Self { at, g, h, f, opened: nodes(&step.opened), improved: nodes(&step.improved) }
    }
}

/// A path, and each expansion of the search that found it.
#[derive(Serialize, ToSchema)]
pub struct TraceResult {
    #[serde(flatten)]
    result: PathResult,
    trace: Vec<Expansion>,
}

impl TraceResult {
    pub fn new(answer: PathAnswer, map_version: u64) -> Self {
        Self { trace: answer.trace.iter().map(Expansion::from).collect(), result: PathResult::new(answer, map_version) }
    }
}
