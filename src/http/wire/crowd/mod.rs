//! A crowd's units as they are sent, and their moves. `plain` and `packed` are two spellings of the same query.

mod merge;
mod packed;
mod plain;
mod unit;

pub use merge::MergedCrowd;
pub use packed::{PackedMovesRequest, PackedMovesResult};
pub use plain::{MovesRequest, MovesResult};
use serde::de::DeserializeOwned;

use super::form::ResultForm;
use super::sources::FieldSources;
use crate::engine::Fault;
use crate::http::problem::Problem;

/// The body of a request for a crowd's moves.
pub trait CrowdBody: DeserializeOwned {
    const FORM: ResultForm;

    /// Fills in each unit's defaults.
    fn merge(self) -> Result<MergedCrowd, Fault>;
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
