//! The answers to the questions other than a path, and the choice among all answers.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::crowd::{CrowdResult, Spelling};
use super::path::{PathResult, TraceResult};
use crate::engine::{Answer, Ends, FieldOfView, FlowField, MoveRange, Point};
use crate::http::json::schema;

/// The body that answers one query.
#[derive(Serialize)]
#[serde(untagged)]
pub enum QueryResult {
    Path(PathResult),
    Trace(TraceResult),
    Crowd(CrowdResult),
    Reachable(ReachableResult),
    FlowField(FlowFieldResult),
    Matrix(MatrixResult),
    LineOfSight(SightResult),
    Visible(VisibleResult),
    Nearest(NearestResult),
    Check(CheckResult),
}

/// How the request has asked for its answer to be written.
#[derive(Clone, Copy, Default)]
pub struct ResultForm {
    /// Whether a path's trace was asked for.
    pub is_traced: bool,
    /// How a crowd's moves are spelt.
    pub spelling: Spelling,
}

impl QueryResult {
    pub fn new(answer: Answer, map_version: u64, form: ResultForm) -> Self {
        match answer {
            Answer::Path(path) if form.is_traced => Self::Trace(TraceResult::new(path, map_version)),
            Answer::Path(path) => Self::Path(PathResult::new(path, map_version)),
            Answer::Crowd(moves) => Self::Crowd(CrowdResult::new(moves, map_version, form.spelling)),
            Answer::Reachable(cells) => Self::Reachable(ReachableResult { map_version, cells }),
            Answer::FlowField(FlowField { directions, links, costs }) => {
                let links = links.into_iter().map(|Ends { from, to }| LinkStep { from, to }).collect();
                Self::FlowField(FlowFieldResult { map_version, directions, links, costs })
            }
            Answer::Matrix(costs) => Self::Matrix(MatrixResult { map_version, costs }),
            Answer::LineOfSight(clear) => Self::LineOfSight(SightResult { map_version, clear }),
            Answer::Visible(fields) => {
                Self::Visible(VisibleResult { map_version, views: fields.into_iter().map(View::from).collect() })
            }
            Answer::Nearest(at) => Self::Nearest(NearestResult { map_version, at }),
            Answer::Check(broken_at) => Self::Check(CheckResult { map_version, broken_at }),
        }
    }
}

struct ReachedCell;

schema!(ReachedCell as "ReachedCell": {
    "description": "`[x, y, cost]`. `with_parents` adds the index in `cells` of the position before it, or null for \
        the start.",
    "type": "array", "items": {"type": ["number", "null"], "format": "double"}, "minItems": 3, "maxItems": 4
});

fn write_cells<S: Serializer>(range: &MoveRange, output: S) -> Result<S::Ok, S::Error> {
    if range.with_parents {
        output.collect_seq(range.cells.iter().map(|cell| (cell.at.x, cell.at.y, cell.cost, cell.parent)))
    } else {
        output.collect_seq(range.cells.iter().map(|cell| (cell.at.x, cell.at.y, cell.cost)))
    }
}

#[derive(Serialize, ToSchema)]
pub struct ReachableResult {
    map_version: u64,
    /// Cheapest first, then in reading order. The start is one of them.
    #[schema(value_type = Vec<ReachedCell>)]
    #[serde(serialize_with = "write_cells")]
    cells: MoveRange,
}

/// The link to take from a position marked `L`.
#[derive(Serialize, ToSchema)]
pub struct LinkStep {
    from: Point,
    to: Point,
}

#[derive(Serialize, ToSchema)]
pub struct FlowFieldResult {
    map_version: u64,
    /// A string a row and a character a position: `1` for up, then clockwise to `8`; `0` for arrived; `L` for a
    /// link; `.` for blocked or no path.
    directions: Vec<String>,
    links: Vec<LinkStep>,
    /// With `with_costs`: by row, the cost from each position to the goal, or null where there is no path.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Vec<Vec<Option<f64>>>>,
}

#[derive(Serialize, ToSchema)]
pub struct MatrixResult {
    map_version: u64,
    /// A row for each start and a column for each goal; null where there is no path.
    costs: Vec<Vec<Option<f64>>>,
}

#[derive(Serialize, ToSchema)]
pub struct SightResult {
    map_version: u64,
    /// For each of `to`, whether no fence and no cell that stops sight lies on the line to it.
    clear: Vec<bool>,
}

/// What is seen from one point.
#[derive(Serialize, ToSchema)]
pub struct View {
    /// `[x, y, width, height]` of the square around the point, clipped to the map. It may run over a seam.
    #[schema(value_type = Vec<i32>, min_items = 4, max_items = 4)]
    area: [i32; 4],
    /// A string a row and a character a cell: `1` if it is within the radius and in sight, else `0`.
    #[schema(value_type = Vec<String>)]
    #[serde(serialize_with = "write_rows")]
    rows: FieldOfView,
}

impl From<FieldOfView> for View {
    fn from(field: FieldOfView) -> Self {
        Self { area: [field.area.x, field.area.y, field.area.width, field.area.height], rows: field }
    }
}

fn write_rows<S: Serializer>(field: &FieldOfView, output: S) -> Result<S::Ok, S::Error> {
    output.collect_seq(field.rows())
}

#[derive(Serialize, ToSchema)]
pub struct VisibleResult {
    map_version: u64,
    /// One for each point of `from`.
    views: Vec<View>,
}

#[derive(Serialize, ToSchema)]
pub struct NearestResult {
    map_version: u64,
    /// Null if no position is free.
    #[schema(required)]
    at: Option<Point>,
}

#[derive(Serialize, ToSchema)]
pub struct CheckResult {
    map_version: u64,
    /// For each path, the index of the first point that cannot be reached from the one before; null if all can.
    broken_at: Vec<Option<usize>>,
}
