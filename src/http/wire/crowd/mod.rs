//! A crowd's units as they are sent, and their moves. `plain` and `packed` are two spellings of the same query.

mod merge;
mod packed;
mod plain;
mod unit;

pub use merge::MergedCrowd;
pub use packed::{PackedMovesRequest, PackedMovesResult};
pub use plain::{MovesRequest, MovesResult};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sources::FieldSources;
use crate::engine::{Fault, Move};
use crate::http::problem::Problem;

/// The body of a request for a crowd's moves.
pub trait CrowdBody: DeserializeOwned {
    const SPELLING: Spelling;

    /// Fills in each unit's defaults.
    fn merge(self) -> Result<MergedCrowd, Fault>;
}

#[derive(Clone, Copy, Default)]
pub enum Spelling {
    #[default]
    Plain,
    Packed,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum CrowdResult {
    Plain(MovesResult),
    Packed(PackedMovesResult),
}

impl CrowdResult {
    pub fn new(moves: Vec<Move>, map_version: u64, spelling: Spelling) -> Self {
        match spelling {
            Spelling::Plain => Self::Plain(MovesResult::new(moves, map_version)),
            Spelling::Packed => Self::Packed(PackedMovesResult::new(&moves, map_version)),
        }
    }
}

/// Points a refusal of the crowd at what the client wrote.
pub fn locate(problem: Problem, sources: &FieldSources) -> Problem {
    // The executor points its limit on sets of rules at `/queries`, which only a batch has.
    if problem.field() == Some("queries") {
        Problem { pointer: Some("/units".into()), ..problem }
    } else {
        sources.locate(problem)
    }
}
