//! Why a file is refused, as data from which a program can ask its user the right question.

use crate::engine::{Cost, Terrain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CauseKind {
    EmptyFile,
    BrokenFile,
    NotAMap,
    MissingFile,
    AmbiguousFile,
    ProjectNeeded,
    OptionNeeded,
    UnmatchedOption,
    CostsNeeded,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub kind: CauseKind,
    /// What is wrong, in words that name no parameter and give no advice about requests.
    pub finding: String,
    /// The file beside the map that is at fault, as the map names it.
    pub file: Option<String>,
    /// The query parameters that bear on it.
    pub options: Vec<&'static str>,
    pub terrains: Vec<FoundTerrain>,
}

impl Cause {
    pub fn new(kind: CauseKind, finding: impl Into<String>) -> Self {
        Self { kind, finding: finding.into(), file: None, options: Vec::new(), terrains: Vec::new() }
    }

    /// A cause that one of the `options` would settle.
    pub(super) fn needing(options: &[&'static str], finding: impl Into<String>) -> Self {
        Self { options: options.to_vec(), ..Self::new(CauseKind::OptionNeeded, finding) }
    }

    /// The cause of an `option` whose `value`, which is given in quotes, selects nothing.
    pub(super) fn unmatched(option: &'static str, value: &str) -> Self {
        Self { options: vec![option], ..Self::new(CauseKind::UnmatchedOption, format!("nothing matches {value}")) }
    }
}

/// A terrain that a file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct FoundTerrain {
    pub terrain: Terrain,
    /// What the editor calls it.
    pub label: Option<String>,
    /// The cost that the request gives it by name, or else the one that it has when a request gives no costs.
    pub cost: Option<Cost>,
}
