//! A path query as it is sent, alone or in a batch.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::context::with_context;
use super::sources::Stated;
use super::turns::MovementPointsBody;
use crate::engine::{
    Algorithm, Area, Fault, Format, GoalRange, Goals, PathQuery, Point, Question, RangeShape, Tactics,
};

/// The expansions that a trace stops at, unless it says.
const TRACE_EXPANSIONS: u64 = 10_000;

with_context! {
    /// The fields of a path query. In a batch, a query and the defaults together need `start`, and `goal` or `goals`.
    #[derive(Default)]
    pub struct QueryFields {
        /// Where the unit stands.
        start: Option<Point>,
        /// The path ends anywhere in it. Give this or `goals`.
        goal: Option<Area>,
        /// The path ends in whichever is cheapest to reach, and `goal_index` says which. To an empty list there is no path.
        goals: Option<Vec<Area>>,
        /// Stops within this many cells of a goal. The goal may then be blocked.
        range: Option<u32>,
        /// Ends at least this far from every goal. Without `range`, the unit flees.
        min_range: Option<u32>,
        range_shape: Option<RangeShape>,
        /// With `range`: stops only where there is a line of sight to the goal.
        in_sight: Option<bool>,
        /// If no goal can be reached, goes as near to one as possible.
        closest: Option<bool>,
        /// Areas that may be crossed, but where the path does not end, such as allies. The start is exempt.
        #[schema(value_type = Option<Vec<Area>>)]
        pass_only: Option<SharedAreas>,
        /// Areas that may be entered but not left, such as zones of control. The start is exempt. With
        /// `movement_points`, entering one spends the rest of the turn, and the path may go on in the next.
        #[schema(value_type = Option<Vec<Area>>)]
        stop_at: Option<SharedAreas>,
        /// Added to `cost` at each change of direction. `jps` and a trace refuse it.
        #[schema(minimum = 0, maximum = 10_000)]
        turn_cost: Option<f64>,
        /// Where the unit faces at its start: 1 is up, then clockwise. Without it, the first step is no turn.
        #[schema(minimum = 1, maximum = 8)]
        heading: Option<u64>,
        movement_points: Option<MovementPointsBody>,
        /// Finds no path dearer than this.
        #[schema(minimum = 0)]
        max_cost: Option<f64>,
        /// Gives up after expanding this many nodes.
        max_expanded: Option<u64>,
        algorithm: Option<Algorithm>,
        /// Accepts a path up to this many times the least cost, to search less.
        #[schema(minimum = 1, maximum = 10)]
        weight: Option<f64>,
        format: Option<Format>,
        /// Cuts `path` after this many steps. `cost` and `steps` still describe all of it.
        max_steps: Option<u64>,
        /// `false` leaves `stats` out of the answer.
        stats: Option<bool>,
        /// Only for a trace: searches until the open list is empty, even if the goal is known to be out of reach.
        exhaustive: Option<bool>,
    }
}

/// A list that each query of a batch may take from the defaults, without a copy.
#[derive(Deserialize)]
#[serde(from = "Vec<Area>")]
pub struct SharedAreas(Arc<[Area]>);

impl From<Vec<Area>> for SharedAreas {
    fn from(areas: Vec<Area>) -> Self {
        Self(areas.into())
    }
}

/// Returns the field `goal` or the field `goals`, if there is one.
pub fn either_goals(goal: Option<Area>, goals: Option<Vec<Area>>) -> Result<Option<Goals>, Fault> {
    match (goal, goals) {
        (Some(_), Some(_)) => Err(Fault::field("/goals", "`goal` and `goals` are both given; give one of them")),
        (Some(goal), None) => Ok(Some(Goals::One(goal))),
        (None, goals) => Ok(goals.map(|goals| Goals::Several(goals.into()))),
    }
}

pub fn no_goal() -> Fault {
    Fault::field("/goal", "`goal` is missing; give an area, such as [x, y], or a list of them as `goals`")
}

impl QueryFields {
    pub fn into_question(mut self) -> Result<Question, Fault> {
        self.take_path_query(&Self::default(), None).map(Question::Path)
    }

    pub fn into_traced_question(mut self) -> Result<Question, Fault> {
        let defaults =
            Self { algorithm: Some(Algorithm::Astar), max_expanded: Some(TRACE_EXPANSIONS), ..Self::default() };
        Ok(Question::Path(PathQuery { trace: true, ..self.take_path_query(&defaults, None)? }))
    }

    pub(super) fn take_goals(&mut self) -> Result<Option<Goals>, Fault> {
        either_goals(self.goal, self.goals.take())
    }

    /// Makes the engine's query, and takes what this one leaves out from `defaults` and `default_goals`.
    pub(super) fn take_path_query(
        &mut self,
        defaults: &Self,
        default_goals: Option<&Goals>,
    ) -> Result<PathQuery, Fault> {
        let goals = self.take_goals()?.or_else(|| default_goals.cloned());
        let no_start = || Fault::field("/start", "`start` is missing; it must be a point, [x, y]");
        let shared = |areas: Option<&SharedAreas>| areas.map(|areas| Arc::clone(&areas.0));
        Ok(PathQuery {
            start: self.start.or(defaults.start).ok_or_else(no_start)?,
            goals: goals.ok_or_else(no_goal)?,
            range: self.goal_range().or(defaults.goal_range()),
            in_sight: self.in_sight.or(defaults.in_sight).unwrap_or(false),
            closest: self.closest.or(defaults.closest).unwrap_or(false),
            tactics: Tactics {
                pass_only: shared(self.pass_only.as_ref().or(defaults.pass_only.as_ref())),
                stop_at: shared(self.stop_at.as_ref().or(defaults.stop_at.as_ref())),
                turn_cost: self.turn_cost.or(defaults.turn_cost).unwrap_or(0.0),
                heading: self.heading.or(defaults.heading),
                movement_points: self.movement_points.or(defaults.movement_points).map(Into::into),
            },
            max_cost: self.max_cost.or(defaults.max_cost),
            max_expanded: self.max_expanded.or(defaults.max_expanded),
            algorithm: self.algorithm.or(defaults.algorithm).unwrap_or_default(),
            weight: self.weight.or(defaults.weight),
            format: self.format.or(defaults.format).unwrap_or_default(),
            max_steps: self.max_steps.or(defaults.max_steps),
            trace: false,
            exhaustive: self.exhaustive.or(defaults.exhaustive).unwrap_or(false),
            tidy: true,
            with_stats: self.stats.or(defaults.stats).unwrap_or(true),
        })
    }

    fn goal_range(&self) -> GoalRange {
        GoalRange { max: self.range, min: self.min_range, shape: self.range_shape }
    }

    /// Lists the fields that the engine may refuse, each with whether it is stated here.
    pub(super) fn stated(&self) -> impl Stated + use<> {
        [
            ("start", self.start.is_some()),
            ("goal", self.goal.is_some()),
            ("goals", self.goals.is_some()),
            ("min_range", self.min_range.is_some()),
            ("range_shape", self.range_shape.is_some()),
            ("pass_only", self.pass_only.is_some()),
            ("stop_at", self.stop_at.is_some()),
            ("turn_cost", self.turn_cost.is_some()),
            ("heading", self.heading.is_some()),
            ("movement_points", self.movement_points.is_some()),
            ("in_sight", self.in_sight.is_some()),
            ("max_cost", self.max_cost.is_some()),
            ("algorithm", self.algorithm.is_some()),
            ("exhaustive", self.exhaustive.is_some()),
            ("weight", self.weight.is_some()),
            ("profile", self.profile.is_some()),
        ]
        .into_iter()
        .chain(self.stated_movement())
    }
}

/// The schema of [`QueryFields`] outside a batch, where `start` is required.
pub struct PathRequest;

impl PartialSchema for PathRequest {
    fn schema() -> RefOr<Schema> {
        let mut schema = QueryFields::schema();
        if let RefOr::T(Schema::Object(object)) = &mut schema {
            object.description = Some("Asks for a cheapest path from `start` to `goal`, or to one of `goals`.".into());
            object.properties.insert("start".into(), utoipa::openapi::Ref::from_schema_name(Point::name()).into());
            object.required.push("start".into());
            object.examples.push(json!({"start": [0, 0], "goal": [3, 0]}));
        }
        schema
    }
}

impl ToSchema for PathRequest {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        QueryFields::schemas(schemas);
    }
}
