//! The requests and answers of the questions other than a path.

use super::geometry::Position;
use super::query::{either_goals, no_goal, question};
use crate::engine::{self, Area, Ends, Fault, FlowQuery, Point, Reached};
use crate::http::json::{IfAny, ToJson, answer, schema, write_list, write_member};

question! {
    /// Asks where a unit can go for at most `max_cost`.
    #[schema(examples(json!({"start": [0, 0], "max_cost": 3})))]
    pub struct ReachableRequest {
        start: Point,
        #[schema(minimum = 0)]
        max_cost: f64,
        /// Adds to each cell the index of the one before it on a cheapest path.
        with_parents: Option<bool>,
    }
}

pub struct ReachedCells<'a> {
    pub cells: &'a [Reached],
    pub with_parents: bool,
}

struct ReachedCell<'a>(&'a Reached, bool);

impl ToJson for ReachedCell<'_> {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        let Self(cell, with_parent) = *self;
        cell.at.write(out);
        out.pop();
        write_member(out, ",", &cell.cost);
        write_member(out, ",", &IfAny(with_parent.then_some(cell.parent)));
        out.push(b']');
    }
}

impl ToJson for ReachedCells<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        write_list(out, self.cells.iter().map(|cell| ReachedCell(cell, self.with_parents)));
    }
}

schema!(ReachedCell<'_> as "ReachedCell": {
    "description": "`[x, y, cost]`. `with_parents` adds the index in `cells` of the position before it, or null for \
        the start.",
    "oneOf": [
        {
            "type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3,
            "prefixItems": [{"type": "integer"}, {"type": "integer"}, {"type": "number"}]
        },
        {
            "type": "array", "items": {"type": ["number", "null"]}, "minItems": 4, "maxItems": 4,
            "prefixItems": [{"type": "integer"}, {"type": "integer"}, {"type": "number"}, {"type": ["integer", "null"]}]
        }
    ]
});

answer! {
    pub struct ReachableResult<'a> {
        map_version: u64,
        /// Cheapest first, then in reading order. The start is one of them.
        #[schema(value_type = Vec<ReachedCell>)]
        cells: ReachedCells<'a>,
    }
}

question! {
    /// Asks for the first step toward a goal from every position.
    #[schema(examples(json!({"goal": [3, 0]})))]
    pub struct FlowFieldRequest {
        /// Give this or `goals`.
        goal: Option<Area>,
        /// Each position heads for whichever is cheapest from there.
        goals: Option<Vec<Area>>,
        /// A position this many cells from a goal has arrived.
        range: Option<u32>,
        /// The part of the map to answer for. Paths may still leave it.
        area: Option<Area>,
        /// Positions dearer than this get no direction.
        #[schema(minimum = 0)]
        max_cost: Option<f64>,
        /// Adds `costs` to the answer.
        with_costs: Option<bool>,
    }
}

impl FlowFieldRequest {
    pub fn into_query(self) -> Result<FlowQuery, Fault> {
        Ok(FlowQuery {
            goals: either_goals(self.goal, self.goals)?.ok_or_else(no_goal)?,
            range: self.range,
            area: self.area,
            max_cost: self.max_cost,
            with_costs: self.with_costs.unwrap_or(false),
        })
    }
}

answer! {
    /// The link to take from a position marked `L`.
    pub struct LinkStep {
        #[schema(value_type = Position)]
        from: Point,
        #[schema(value_type = Position)]
        to: Point,
    }
}

answer! {
    pub struct FlowFieldResult {
        map_version: u64,
        /// A string a row and a character a position: `1` for up, then clockwise to `8`; `0` for arrived; `L` for a
        /// link; `.` for blocked or no path.
        directions: Vec<String>,
        links: Vec<LinkStep>,
        /// With `with_costs`: by row, the cost from each position to the goal, or null where there is no path.
        #[schema(value_type = Option<Vec<Vec<Option<f64>>>>, nullable = false)]
        costs: IfAny<Vec<Vec<Option<f64>>>>,
    }
}

impl FlowFieldResult {
    pub fn new(field: engine::FlowField, map_version: u64) -> Self {
        let links = field.links.into_iter().map(|Ends { from, to }| LinkStep { from, to }).collect();
        Self { map_version, directions: field.directions, links, costs: IfAny(field.costs) }
    }
}

question! {
    /// Asks for the least cost from each start to each goal.
    #[schema(examples(json!({"starts": [[0, 0], [0, 2]], "goals": [[3, 0], [3, 2]]})))]
    pub struct MatrixRequest {
        starts: Vec<Point>,
        goals: Vec<Area>,
        /// A path may end this many cells from its goal.
        range: Option<u32>,
    }
}

answer! {
    pub struct MatrixResult {
        map_version: u64,
        /// A row for each start and a column for each goal; null where there is no path.
        costs: Vec<Vec<Option<f64>>>,
    }
}

question! {
    /// Asks which cells can be seen from one.
    #[schema(examples(json!({"from": [0, 0], "to": [[3, 0], [0, 2]]})))]
    pub struct SightRequest {
        from: Point,
        to: Vec<Point>,
    }
}

answer! {
    pub struct SightResult {
        map_version: u64,
        /// For each of `to`, whether no blocked cell and no fence lies on the line to it.
        clear: Vec<bool>,
    }
}

question! {
    /// Asks for the free position nearest to a point.
    #[schema(examples(json!({"point": [2, 0]})))]
    pub struct NearestRequest {
        point: Point,
        /// Counts only positions that a unit can walk to from here.
        reachable_from: Option<Point>,
    }
}

answer! {
    pub struct NearestResult {
        map_version: u64,
        /// Null if no position is free.
        #[schema(value_type = Option<Position>, required)]
        at: Option<Point>,
    }
}

question! {
    /// Asks whether paths that units hold can still be walked.
    #[schema(examples(json!({"paths": [[[0, 0], [1, 0], [2, 0]]]})))]
    pub struct CheckRequest {
        paths: Vec<Vec<Point>>,
    }
}

answer! {
    pub struct CheckResult {
        map_version: u64,
        /// For each path, the index of the first point that cannot be stepped to; null if all can.
        broken_at: Vec<Option<usize>>,
    }
}
