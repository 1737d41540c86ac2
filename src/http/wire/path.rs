//! The answer to a path query, with or without its trace.

use super::geometry::Position;
use crate::engine::{Method, PathAnswer, Point, Reason, Route, Status, TraceNode, TraceStep};
use crate::http::json::{IfAny, ToJson, answer, schema, write_list};

/// What a result takes besides its points, and what a point of a map up to 1,000 cells a side takes.
const RESULT_BYTES: usize = 240;
const POINT_BYTES: usize = 10;

impl ToJson for Route {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Points(points) => points.write(out),
            Self::Directions(digits) => digits.write(out),
            Self::Omitted => {}
        }
    }

    fn is_left_out(&self) -> bool {
        matches!(self, Self::Omitted)
    }
}

schema!(Route as "Path" using Position: {
    "description": "Positions from the start to the end, both included. With `format: directions`, a string with a \
        digit a step (`1` is up, then clockwise to `8`) and `(x,y)` for the far end of a link.",
    "oneOf": [{"type": "array", "items": {"$ref": "#/components/schemas/Position"}}, {"type": "string"}]
});

answer! {
    /// The work that a search took.
    pub struct Stats {
        algorithm: Method,
        /// Nodes taken from the open list.
        expanded: u64,
        /// Different nodes put on it.
        generated: u64,
        /// The search alone, in microseconds.
        search_us: f64,
    }
}

answer! {
    /// A path, or why there is none.
    pub struct PathResult<'a> {
        status: Status,
        /// Left out if `status` is `found`.
        #[schema(value_type = Option<Reason>, nullable = false)]
        reason: IfAny<Reason>,
        /// Empty if there is no path, and left out with `format: none`.
        #[schema(value_type = Option<Route>, nullable = false)]
        path: &'a Route,
        /// Null if there is no path.
        #[schema(required)]
        cost: Option<f64>,
        /// Null if there is no path.
        #[schema(required)]
        steps: Option<u64>,
        /// Which of `goals` the path leads to.
        #[schema(value_type = Option<usize>, nullable = false)]
        goal_index: IfAny<usize>,
        /// The version of the map that was searched.
        map_version: u64,
        stats: Stats,
    }
}

impl<'a> PathResult<'a> {
    #[inline]
    pub fn new(answer: &'a PathAnswer, map_version: u64) -> Self {
        let crate::engine::Stats { algorithm, expanded, generated, search_us } = answer.stats;
        Self {
            status: answer.status,
            reason: IfAny(answer.reason),
            path: &answer.route,
            cost: answer.cost,
            steps: answer.steps,
            goal_index: IfAny(answer.goal_index),
            map_version,
            stats: Stats { algorithm, expanded, generated, search_us },
        }
    }
}

pub fn path_json(answer: &PathAnswer, map_version: u64) -> Vec<u8> {
    let mut out = Vec::with_capacity(RESULT_BYTES + answer.cells() * POINT_BYTES);
    PathResult::new(answer, map_version).write(&mut out);
    out
}

answer! {
    /// A node as the search saw it.
    #[schema(as = TraceNode)]
    pub struct Node {
        #[schema(value_type = Position)]
        at: Point,
        /// The cost from the start.
        g: f64,
        /// The estimate of what is left.
        h: f64,
        /// What the open list is sorted by.
        f: f64,
    }
}

impl From<&TraceNode> for Node {
    fn from(&TraceNode { at, g, h, f }: &TraceNode) -> Self {
        Self { at, g, h, f }
    }
}

answer! {
    /// One node taken from the open list. It becomes the parent of those in `opened` and `improved`.
    pub struct Expansion {
        #[schema(value_type = Position)]
        at: Point,
        g: f64,
        h: f64,
        f: f64,
        /// Nodes seen for the first time.
        opened: Vec<Node>,
        /// Open nodes to which this is a cheaper way.
        improved: Vec<Node>,
    }
}

impl From<&TraceStep> for Expansion {
    fn from(step: &TraceStep) -> Self {
        let (TraceNode { at, g, h, f }, nodes) =
            (step.node, |nodes: &[TraceNode]| nodes.iter().map(Node::from).collect());
        Self { at, g, h, f, opened: nodes(&step.opened), improved: nodes(&step.improved) }
    }
}

/// A [`PathResult`] with one more field.
pub struct TraceResult;

schema!(TraceResult as "TraceResult" using PathResult, Expansion: {
    "description": "A path, and each expansion of the search that found it.",
    "allOf": [
        {"$ref": "#/components/schemas/PathResult"},
        {
            "type": "object", "required": ["trace"],
            "properties": {"trace": {"type": "array", "items": {"$ref": "#/components/schemas/Expansion"}}}
        }
    ]
});

pub fn trace_json(answer: &PathAnswer, map_version: u64) -> Vec<u8> {
    let mut out = path_json(answer, map_version);
    out.pop();
    out.extend_from_slice(b",\"trace\":");
    write_list(&mut out, answer.trace.iter().map(Expansion::from));
    out.push(b'}');
    out
}
