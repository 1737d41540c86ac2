//! The answers to the questions other than a path, and the choice among all answers.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::crowd::{MovesResult, PackedMovesResult};
use super::form::ResultForm;
use super::geometry::converted;
use super::path::{PathResult, TraceResult};
use crate::engine::{self, Answer, Area, Ends, FieldOfView, FlowField, Matrix, MoveRange, Point, Regions};
use crate::http::json::schema;

/// The body that answers one query.
#[derive(Serialize)]
#[serde(untagged)]
pub enum QueryResult {
    Path(PathResult),
    Trace(TraceResult),
    Moves(MovesResult),
    PackedMoves(PackedMovesResult),
    Reachable(ReachableResult),
    FlowField(FlowFieldResult),
    Matrix(MatrixResult),
    LineOfSight(SightResult),
    Visible(VisibleResult),
    Nearest(NearestResult),
    Check(CheckResult),
    Regions(RegionsResult),
}

impl QueryResult {
    pub fn new(answer: Answer, map_version: u64, form: ResultForm) -> Self {
        match answer {
            Answer::Path(path) if form == ResultForm::Traced => Self::Trace(TraceResult::new(path, map_version)),
            Answer::Path(path) => Self::Path(PathResult::new(path, map_version)),
            Answer::Crowd(moves) if form == ResultForm::Packed => {
                Self::PackedMoves(PackedMovesResult::new(&moves, map_version))
            }
            Answer::Crowd(moves) => Self::Moves(MovesResult::new(moves, map_version)),
            Answer::Reachable(cells) => Self::Reachable(ReachableResult { map_version, cells }),
            Answer::FlowField(FlowField { directions, links, costs, goal_indexes }) => {
                let links = links.into_iter().map(|Ends { from, to }| LinkStep { from, to }).collect();
                Self::FlowField(FlowFieldResult { map_version, directions, links, costs, goal_indexes })
            }
            Answer::Matrix(Matrix::Costs(costs)) => {
                Self::Matrix(MatrixResult { map_version, costs: Some(costs), nearest: None })
            }
            Answer::Matrix(Matrix::Nearest(rows)) => {
                let nearest = Some(rows.into_iter().map(|row| converted(Some(row))).collect());
                Self::Matrix(MatrixResult { map_version, costs: None, nearest })
            }
            Answer::LineOfSight(clear) => Self::LineOfSight(SightResult { map_version, clear }),
            Answer::Visible(fields) => {
                Self::Visible(VisibleResult { map_version, views: fields.into_iter().map(View::from).collect() })
            }
            Answer::Nearest(at) => Self::Nearest(NearestResult { map_version, at }),
            Answer::Check(broken_at) => Self::Check(CheckResult { map_version, broken_at }),
            Answer::Regions(Regions { regions, region_of, labels }) => {
                Self::Regions(RegionsResult { map_version, regions: converted(Some(regions)), region_of, labels })
            }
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
    /// With `with_goal_index`: by row, the goal that each position's directions lead to, or null.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    goal_indexes: Option<Vec<Vec<Option<u32>>>>,
}

#[derive(Serialize, ToSchema)]
pub struct MatrixResult {
    map_version: u64,
    /// A row for each start and a column for each goal; null where there is no path. Left out with `limit`.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    costs: Option<Vec<Vec<Option<f64>>>>,
    /// With `limit`: for each start its nearest goals, by cost and then by index.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    nearest: Option<Vec<Vec<NearGoal>>>,
}

#[derive(Serialize, ToSchema)]
pub struct NearGoal {
    goal_index: usize,
    cost: f64,
}

impl From<engine::NearGoal> for NearGoal {
    fn from(engine::NearGoal { goal_index, cost }: engine::NearGoal) -> Self {
        Self { goal_index, cost }
    }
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
    area: Area,
    /// A string a row and a character a cell: `1` if it is within the radius and in sight, else `0`.
    #[schema(value_type = Vec<String>)]
    #[serde(serialize_with = "write_rows")]
    rows: FieldOfView,
}

impl From<FieldOfView> for View {
    fn from(field: FieldOfView) -> Self {
        Self { area: field.area, rows: field }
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

/// Free positions that steps and links join.
#[derive(Serialize, ToSchema)]
pub struct Region {
    /// How many positions it has.
    cells: u64,
    /// `[x, y, width, height]` of the smallest rectangle that holds them.
    #[schema(value_type = Vec<i32>, min_items = 4, max_items = 4)]
    bounds: Area,
    /// Whether it touches the edge of the map, or of a floor. A seam is no edge.
    touches_edge: bool,
    /// With `sample`: positions of it, in random order.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<Vec<Point>>,
}

impl From<engine::Region> for Region {
    fn from(engine::Region { cells, bounds, touches_edge, sample }: engine::Region) -> Self {
        Self { cells, bounds, touches_edge, sample }
    }
}

#[derive(Serialize, ToSchema)]
pub struct RegionsResult {
    map_version: u64,
    /// In the reading order of their first positions.
    regions: Vec<Region>,
    /// With `points`: for each an index into `regions`, or null if it is blocked.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    region_of: Option<Vec<Option<u32>>>,
    /// With `with_labels`: by row, each position's index into `regions`, or null if it is in none of them.
    #[schema(nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Vec<Vec<Option<u32>>>>,
}
