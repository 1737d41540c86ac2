//! The requests of the questions other than a path.

use super::context::with_context;
use super::query::{either_goals, no_goal};
use super::turns::MovementPointsBody;
use crate::engine::{
    Area, CheckFormat, CheckQuery, Fault, FlowQuery, GoalRange, MatrixQuery, NearestQuery, Point, Question, RangeShape,
    ReachableQuery, RegionsQuery, Sampling, SightQuery, VisibleQuery,
};

with_context! {
    /// Asks where a unit can go for at most `max_cost`.
    #[schema(examples(json!({"start": [0, 0], "max_cost": 3})))]
    pub struct ReachableRequest {
        start: Point,
        #[schema(minimum = 0)]
        max_cost: f64,
        /// Adds to each cell the index of the one before it on a cheapest path.
        with_parents: Option<bool>,
        /// Areas that may be entered but not left, such as zones of control. The start is exempt. With
        /// `movement_points`, entering one spends the rest of the turn, and the unit may go on in the next.
        stop_at: Option<Vec<Area>>,
        movement_points: Option<MovementPointsBody>,
    }
}

impl ReachableRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        let Self { start, max_cost, .. } = self;
        let (with_parents, stop_at) = (self.with_parents.unwrap_or(false), self.stop_at.unwrap_or_default());
        let movement_points = self.movement_points.map(Into::into);
        Ok(Question::Reachable(ReachableQuery { start, max_cost, with_parents, stop_at, movement_points }))
    }
}

with_context! {
    /// Asks for the first step toward a goal from every position.
    #[schema(examples(json!({"goal": [3, 0]})))]
    pub struct FlowFieldRequest {
        /// Give this or `goals`.
        goal: Option<Area>,
        /// Each position heads for whichever is cheapest from there.
        goals: Option<Vec<Area>>,
        /// A position this many cells from a goal has arrived.
        range: Option<u32>,
        /// It must also be at least this far from every goal. Without `range`, the field leads away.
        min_range: Option<u32>,
        range_shape: Option<RangeShape>,
        /// The part of the map to answer for. Paths may still leave it.
        area: Option<Area>,
        /// Positions dearer than this get no direction.
        #[schema(minimum = 0)]
        max_cost: Option<f64>,
        /// Adds `costs` to the answer.
        with_costs: Option<bool>,
        /// Adds `goal_indexes` to the answer.
        with_goal_index: Option<bool>,
    }
}

impl FlowFieldRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        let Self { area, max_cost, .. } = self;
        let range = GoalRange { max: self.range, min: self.min_range, shape: self.range_shape };
        let goals = either_goals(self.goal, self.goals)?.ok_or_else(no_goal)?;
        Ok(Question::FlowField(FlowQuery {
            goals,
            range,
            area,
            max_cost,
            with_costs: self.with_costs.unwrap_or(false),
            with_goal_index: self.with_goal_index.unwrap_or(false),
        }))
    }
}

with_context! {
    /// Asks for the least cost from each start to each goal.
    #[schema(examples(json!({"starts": [[0, 0], [0, 2]], "goals": [[3, 0], [3, 2]]})))]
    pub struct MatrixRequest {
        starts: Vec<Point>,
        goals: Vec<Area>,
        /// A path may end this many cells from its goal.
        range: Option<u32>,
        /// It ends at least this far from its goal.
        min_range: Option<u32>,
        range_shape: Option<RangeShape>,
        /// Dearer pairs count as having no path.
        #[schema(minimum = 0)]
        max_cost: Option<f64>,
        /// Answers with `nearest` in place of `costs`: up to this many goals for each start.
        limit: Option<u64>,
        movement_points: Option<MovementPointsBody>,
    }
}

impl MatrixRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        let range = GoalRange { max: self.range, min: self.min_range, shape: self.range_shape };
        let Self { starts, goals, max_cost, limit, .. } = self;
        let movement_points = self.movement_points.map(Into::into);
        Ok(Question::Matrix(MatrixQuery { starts, goals, range, max_cost, limit, movement_points }))
    }
}

with_context! {
    /// Asks which cells can be seen from one.
    #[schema(examples(json!({"from": [0, 0], "to": [[3, 0], [0, 2]]})))]
    pub struct SightRequest {
        from: Point,
        to: Vec<Point>,
    }
}

impl SightRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        Ok(Question::LineOfSight(SightQuery { from: self.from, to: self.to }))
    }
}

with_context! {
    /// Asks for all the cells that can be seen from each of some points.
    #[schema(examples(json!({"from": [[0, 0]], "radius": 2})))]
    pub struct VisibleRequest {
        from: Vec<Point>,
        /// How far they see, counted as a `range` is.
        radius: u32,
        range_shape: Option<RangeShape>,
    }
}

impl VisibleRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        Ok(Question::Visible(VisibleQuery { from: self.from, radius: self.radius, shape: self.range_shape }))
    }
}

with_context! {
    /// Asks for the free position nearest to a point.
    #[schema(examples(json!({"point": [2, 0]})))]
    pub struct NearestRequest {
        point: Point,
        /// Counts only positions that a unit can walk to from here.
        reachable_from: Option<Point>,
    }
}

impl NearestRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        Ok(Question::Nearest(NearestQuery { point: self.point, reachable_from: self.reachable_from }))
    }
}

with_context! {
    /// Asks whether paths that units hold can still be walked.
    #[schema(examples(json!({"paths": [[[0, 0], [1, 0], [2, 0]]]})))]
    pub struct CheckRequest {
        paths: Vec<Vec<Point>>,
        /// The `format` that the paths were asked for in.
        format: Option<CheckFormat>,
    }
}

impl CheckRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        Ok(Question::Check(CheckQuery { paths: self.paths, format: self.format.unwrap_or_default() }))
    }
}

with_context! {
    /// Asks for the sets of free positions that steps and links join, in either direction.
    #[schema(examples(json!({"points": [[0, 0], [2, 0]]})))]
    pub struct RegionsRequest {
        /// Answers with only the regions of these, and adds `region_of`.
        points: Option<Vec<Point>>,
        /// Adds `labels` to the answer.
        with_labels: Option<bool>,
        /// The part of the map that `labels` covers.
        area: Option<Area>,
        /// Adds to each region this many different positions of it, drawn at random, or all if it has fewer.
        sample: Option<u64>,
        /// The same seed on the same version gives the same samples. Without one, they differ each time.
        seed: Option<u64>,
    }
}

impl RegionsRequest {
    pub fn into_question(self) -> Result<Question, Fault> {
        let Self { points, area, seed, .. } = self;
        let sampling = self.sample.map(|count| Sampling { count, seed: seed.unwrap_or_else(|| fastrand::u64(..)) });
        Ok(Question::Regions(RegionsQuery { points, with_labels: self.with_labels.unwrap_or(false), area, sampling }))
    }
}
