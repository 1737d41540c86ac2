//! A path query as it is sent, alone or in a batch.

use serde::de::MapAccess;
use serde_json::json;
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::engine::{Algorithm, Area, Fault, Format, Goals, PathQuery, Penalty, Point};
use crate::http::json::{FromJson, Object, request};

/// The expansions that a trace stops at, unless it says.
const TRACE_EXPANSIONS: u64 = 10_000;

request! {
    /// Makes an area dearer for this request alone. Overlaps add up.
    #[schema(as = Penalty)]
    pub struct PenaltyBody {
        area: Area,
        /// Added to the cost of each cell.
        #[schema(minimum = 0, maximum = 10_000)]
        cost: f64,
    }
}

impl From<PenaltyBody> for Penalty {
    fn from(PenaltyBody { area, cost }: PenaltyBody) -> Self {
        Self { area, cost }
    }
}

/// What every request to the engine may say besides its question.
pub struct Context {
    pub unit: crate::engine::Unit,
    pub overlay: crate::engine::Overlay,
    pub timeout_ms: Option<u64>,
}

impl Context {
    pub fn asking(self, question: crate::engine::Question) -> crate::engine::Query {
        crate::engine::Query { unit: self.unit.into(), overlay: self.overlay, timeout_ms: self.timeout_ms, question }
    }
}

/// What all requests to the engine have in common.
pub trait Question: FromJson + Send + 'static {
    fn min_version(&self) -> Option<u64>;
    fn take_ask(&mut self) -> Context;
}

/// Declares a [`Question`], which has the common fields after its own.
macro_rules! question {
    ($(#[$attribute:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $crate::http::wire::movement::with_movement! {
            $(#[$attribute])*
            pub struct $name {
                $($fields)*
                /// Blocked for this request alone, such as by other units. The cells under a start are exempt.
                obstacles: Option<Vec<$crate::engine::Area>>,
                penalties: Option<Vec<$crate::http::wire::query::PenaltyBody>>,
                /// Counted from the request's arrival, so 0 has run out at once. The server's own timeout caps it.
                #[schema(example = 40)]
                timeout_ms: Option<u64>,
                /// Answers from this version of the map or a later one, such as that of a write to another replica.
                min_version: Option<u64>,
                /// One of the map's profiles. The request's own movement fields win over it.
                #[schema(value_type = Option<String>)]
                profile: Option<$crate::http::json::Name>,
            }
        }

        impl $crate::http::wire::query::Question for $name {
            fn min_version(&self) -> Option<u64> {
                self.min_version
            }

            #[inline]
            fn take_ask(&mut self) -> $crate::http::wire::query::Context {
                let (profile, movement) = (self.profile.take().map(|name| name.0), self.take_movement());
                let obstacles = self.obstacles.take().unwrap_or_default();
                let penalties = $crate::http::wire::geometry::converted(self.penalties.take());
                $crate::http::wire::query::Context {
                    unit: $crate::engine::Unit { profile, movement },
                    overlay: $crate::engine::Overlay { obstacles, penalties },
                    timeout_ms: self.timeout_ms,
                }
            }
        }
    };
}

pub(super) use question;

question! {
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
    }
}

/// The field `goal` or the field `goals`, if there is one.
#[inline]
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
    pub fn take_goals(&mut self) -> Result<Option<Goals>, Fault> {
        either_goals(self.goal, self.goals.take())
    }

    #[inline]
    pub fn to_query(&self, goals: Option<Goals>) -> Result<PathQuery, Fault> {
        let no_start = || Fault::field("/start", "`start` is missing; it must be a point, [x, y]");
        Ok(PathQuery {
            start: self.start.ok_or_else(no_start)?,
            goals: goals.ok_or_else(no_goal)?,
            range: self.range,
            in_sight: self.in_sight.unwrap_or(false),
            closest: self.closest.unwrap_or(false),
            max_cost: self.max_cost,
            max_expanded: self.max_expanded,
            algorithm: self.algorithm.unwrap_or_default(),
            weight: self.weight,
            format: self.format.unwrap_or_default(),
            max_steps: self.max_steps,
            trace: false,
        })
    }
}

/// A query that stands alone.
pub struct PathRequest(QueryFields);

impl PathRequest {
    pub fn into_query(mut self) -> Result<PathQuery, Fault> {
        let goals = self.0.take_goals()?;
        self.0.to_query(goals)
    }

    pub fn into_trace_query(mut self) -> Result<PathQuery, Fault> {
        self.0.algorithm.get_or_insert(Algorithm::Astar);
        self.0.max_expanded.get_or_insert(TRACE_EXPANSIONS);
        Ok(PathQuery { trace: true, ..self.into_query()? })
    }
}

impl FromJson for PathRequest {
    const EXPECTED: &str = QueryFields::EXPECTED;

    fn object<'de, A: MapAccess<'de>>(object: Object<'_, A>) -> Result<Self, A::Error> {
        QueryFields::object(object).map(Self)
    }
}

impl Question for PathRequest {
    fn min_version(&self) -> Option<u64> {
        self.0.min_version
    }

    fn take_ask(&mut self) -> Context {
        self.0.take_ask()
    }
}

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
