//! The fields of turn-based movement: movement points and transitions.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use crate::engine::{Cost, LastStep, MAX_TRANSITIONS, MovementPoints, TerrainSet, Transition, Transitions};
use crate::http::json::schema;

/// The unit moves in turns. `cost` is then the points that have gone by on arrival, with those lost at the ends of turns.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = MovementPoints, examples(json!({"per_turn": 5, "left": 2})))]
pub struct MovementPointsBody {
    /// The points that it has in each turn. A step spends its cost, with penalties.
    #[schema(exclusive_minimum = 0)]
    per_turn: f64,
    /// The points that it has in this turn; `per_turn` by default.
    #[schema(minimum = 0)]
    left: Option<f64>,
    last_step: Option<LastStep>,
}

impl From<MovementPointsBody> for MovementPoints {
    fn from(MovementPointsBody { per_turn, left, last_step }: MovementPointsBody) -> Self {
        Self { per_turn, left, last_step: last_step.unwrap_or_default() }
    }
}

/// Replaces the cost of the terrain that a step enters, for steps from some terrains onto others.
#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Transition)]
struct TransitionBody {
    /// The terrains that the step leaves; any, if this is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<TerrainSet>,
    /// The terrains that it enters; any, if this is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<TerrainSet>,
    // Left to itself, serde would take a cost that is missing for null, and so for blocked.
    #[serde(deserialize_with = "Cost::deserialize")]
    cost: Cost,
}

impl<'de> Deserialize<'de> for Transitions {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let rows = Vec::<TransitionBody>::deserialize(input)?.into_iter();
        Ok(rows.map(|TransitionBody { from, to, cost }| Transition { from, to, cost }).collect())
    }
}

impl Serialize for Transitions {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let rows = self.as_slice().iter().cloned();
        output.collect_seq(rows.map(|Transition { from, to, cost }| TransitionBody { from, to, cost }))
    }
}

schema!(Transitions as "Transitions" using TransitionBody, Cost: {
    "description": "For each step, the first of these that matches counts. They free no blocked cell, do not apply to \
        links, and are refused with a `size` above 1. A request's list replaces its profile's, which replaces the map's.",
    "type": "array", "items": {"$ref": "#/components/schemas/Transition"}, "maxItems": MAX_TRANSITIONS,
    "examples": [[{"from": ["road"], "to": ["road"], "cost": 0.5}]]
});
