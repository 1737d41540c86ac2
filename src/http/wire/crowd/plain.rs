//! The plain spelling of a crowd: an object for each unit, and one for each move.

use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use super::CrowdBody;
use super::merge::{MergedCrowd, Merger};
use super::unit::UnitFields;
use crate::engine::{self, Area, Fault, Memo, MovePath, MoveStatus, MoveTimes, Point};
use crate::http::json::{PerUnit, serialize_points};
use crate::http::wire::context::{PenaltyBody, overlay_of};
use crate::http::wire::form::ResultForm;

/// Asks for the next steps of many units, which will not collide.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "defaults": {"goal": [3, 0]},
    "units": [{"at": [0, 0], "speed": 0.4}, {"at": [0, 1]}, {"at": [3, 2], "hold": true}]
})))]
pub struct MovesRequest {
    /// Fills in what a unit leaves out. A unit's `costs` lie over these.
    defaults: Option<UnitFields>,
    #[schema(value_type = Vec<UnitFields>)]
    units: PerUnit<UnitFields>,
    /// How many ticks to plan; 1 by default. The answer equals that of so many calls.
    #[schema(minimum = 1, maximum = 64)]
    steps: Option<u32>,
    /// Things that stay, and that routes avoid. Other units are no obstacles: list them in `units`.
    obstacles: Option<Vec<Area>>,
    penalties: Option<Vec<PenaltyBody>>,
    /// Counted from the request's arrival. The server's own timeout caps it.
    #[schema(example = 40)]
    timeout_ms: Option<u64>,
    /// Answers from this version of the map or a later one, such as that of a write to another replica.
    min_version: Option<u64>,
}

impl CrowdBody for MovesRequest {
    const FORM: ResultForm = ResultForm::Plain;

    fn merge(self) -> Result<MergedCrowd, Fault> {
        let mut merger = Merger::new(self.defaults, self.steps, self.units.0.len())?;
        for fields in self.units.0 {
            let unit = merger.merge(fields)?;
            merger.add(unit)?;
        }
        Ok(merger.finish(overlay_of(self.obstacles, self.penalties), self.timeout_ms, self.min_version))
    }
}

/// A move for each unit, in the same order.
#[derive(Serialize, ToSchema)]
pub struct MovesResult {
    map_version: u64,
    moves: Vec<Move>,
}

#[derive(Serialize, ToSchema)]
struct Move {
    /// The cell that the unit holds now, and after each tick. It holds the cell on which a step ends from the tick in
    /// which that step begins.
    #[serde(serialize_with = "serialize_points")]
    #[schema(value_type = Vec<Point>)]
    path: MovePath,
    /// Only for a unit with a `speed`: `[start, end]` for each step that begins in this call, in ticks from the call's
    /// start. Draw the unit moving evenly from cell to cell between the two.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "serialize_times")]
    #[schema(value_type = Option<Vec<Vec<f64>>>, nullable = false)]
    times: Option<MoveTimes>,
    status: MoveStatus,
    /// Only if it is `blocked`: the index of the unit before which it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    blocked_by: Option<usize>,
    /// To be sent back with the unit in the next call.
    #[serde(serialize_with = "serialize_memo")]
    #[schema(value_type = String, max_length = 64)]
    memo: Memo,
}

fn serialize_times<S: Serializer>(times: &Option<MoveTimes>, output: S) -> Result<S::Ok, S::Error> {
    output.collect_seq(times.iter().flatten())
}

fn serialize_memo<S: Serializer>(memo: &Memo, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_str(memo.text().as_str())
}

impl MovesResult {
    pub fn new(moves: Vec<engine::Move>, map_version: u64) -> Self {
        let convert =
            |engine::Move { path, times, status, blocked_by, memo }| Move { path, times, status, blocked_by, memo };
        Self { map_version, moves: moves.into_iter().map(convert).collect() }
    }
}
