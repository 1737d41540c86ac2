//! The plain spelling of a crowd: an object for each unit, and one for each move.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::CrowdBody;
use super::merge::{MergedCrowd, Merger, with_crowd_context};
use super::unit::UnitFields;
use crate::engine::{self, Fault, Memo, MovePath, MoveStatus, MoveTimes, Point};
use crate::http::json::{PerUnit, serialize_points};
use crate::http::wire::context::overlay_of;
use crate::http::wire::form::ResultForm;

with_crowd_context! {
    /// Asks for the next steps of many units, which will not collide.
    #[schema(examples(json!({
        "defaults": {"goal": [3, 0]},
        "units": [{"at": [0, 0], "speed": 0.4}, {"at": [0, 1]}, {"at": [3, 2], "hold": true}]
    })))]
    pub struct MovesRequest {
        /// Fills in what a unit leaves out. A unit's `costs` lie over these.
        defaults: Option<UnitFields>,
        #[schema(value_type = Vec<UnitFields>)]
        units: PerUnit<UnitFields>,
    }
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
