//! A path query as it is sent, alone or in a batch.

use serde_json::json;
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::context::with_context;
use crate::engine::{Algorithm, Area, Fault, Format, Goals, PathQuery, Point, Question};

/// The expansions that a trace stops at, unless it says.
const TRACE_EXPANSIONS: u64 = 10_000;

with_context! {
    /// The fields of a path query. In a batch, a query and the defaults together need `start`, and `goal` or `goals`.
    #[derive(Default)]
    pub struct QueryFields {
        start: Option<Point>,
        /// The path ends anywhere in it. Give this or `goals`.
        goal: Option<Area>,
        /// The path ends in whichever is cheapest to reach, and `goal_index` says which.
        goals: Option<Vec<Area>>,
        /// Stops within this many cells of a goal, a diagonal counting as one. The goal may then be blocked.
        range: Option<u32>,
        /// With `range`: stops only where there is a line of sight to the goal.
        in_sight: Option<bool>,
        /// If no goal can be reached, goes as near to one as possible.
        closest: Option<bool>,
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
        Ok(PathQuery {
            start: self.start.or(defaults.start).ok_or_else(no_start)?,
            goals: goals.ok_or_else(no_goal)?,
            range: self.range.or(defaults.range),
            in_sight: self.in_sight.or(defaults.in_sight).unwrap_or(false),
            closest: self.closest.or(defaults.closest).unwrap_or(false),
            max_cost: self.max_cost.or(defaults.max_cost),
            max_expanded: self.max_expanded.or(defaults.max_expanded),
            algorithm: self.algorithm.or(defaults.algorithm).unwrap_or_default(),
            weight: self.weight.or(defaults.weight),
            format: self.format.or(defaults.format).unwrap_or_default(),
            max_steps: self.max_steps.or(defaults.max_steps),
            trace: false,
            with_stats: self.stats.or(defaults.stats).unwrap_or(true),
        })
    }

    /// Lists the fields that the engine may refuse, each with whether it is stated here.
    pub(super) fn stated(&self) -> [(&'static str, bool); 12] {
        [
            ("start", self.start.is_some()),
            ("goal", self.goal.is_some()),
            ("goals", self.goals.is_some()),
            ("in_sight", self.in_sight.is_some()),
            ("max_cost", self.max_cost.is_some()),
            ("algorithm", self.algorithm.is_some()),
            ("weight", self.weight.is_some()),
            ("profile", self.profile.is_some()),
            ("straight_cost", self.straight_cost.is_some()),
            ("diagonal_cost", self.diagonal_cost.is_some()),
            ("costs", self.costs.is_some()),
            ("size", self.size.is_some()),
        ]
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
