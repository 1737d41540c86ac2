//! The part of a problem that tells a program why a map file was refused.

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::Cost;
use crate::import::{Cause, CauseKind, FoundTerrain};

/// Why a map file was refused, for a program that words its own questions.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ImportCause {
    /// `empty_file`, `broken_file`, `not_a_map`, `missing_file`, `ambiguous_file`, `project_needed`, `option_needed`,
    /// `unmatched_option` or `costs_needed`. More may be added.
    #[schema(example = "missing_file")]
    kind: &'static str,
    /// What is wrong, for a person to read. Unlike `detail`, it names no parameter and gives no advice about requests.
    finding: String,
    /// The file beside the map that is at fault, as the map names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    file: Option<String>,
    /// The query parameters of which one would settle it, or the one that matched nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<&'static str>,
    /// With `costs_needed`: all the terrains of the map, up to 1,000.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    terrains: Vec<ImportTerrain>,
}

/// A terrain that a map file holds.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ImportTerrain {
    /// Its key in `costs`.
    terrain: String,
    /// What the editor calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    label: Option<String>,
    /// A number as text, or `blocked`: the cost that the request gives it by name, or else its usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    cost: Option<String>,
}

impl From<Cause> for ImportCause {
    fn from(Cause { kind, finding, file, options, terrains }: Cause) -> Self {
        let kind = match kind {
            CauseKind::EmptyFile => "empty_file",
            CauseKind::BrokenFile => "broken_file",
            CauseKind::NotAMap => "not_a_map",
            CauseKind::MissingFile => "missing_file",
            CauseKind::AmbiguousFile => "ambiguous_file",
            CauseKind::ProjectNeeded => "project_needed",
            CauseKind::OptionNeeded => "option_needed",
            CauseKind::UnmatchedOption => "unmatched_option",
            CauseKind::CostsNeeded => "costs_needed",
        };
        Self { kind, finding, file, options, terrains: terrains.into_iter().map(Into::into).collect() }
    }
}

impl From<FoundTerrain> for ImportTerrain {
    fn from(FoundTerrain { terrain, label, cost }: FoundTerrain) -> Self {
        let cost = cost.map(|cost| match cost {
            Cost::Blocked => "blocked".to_owned(),
            Cost::Enter(cost) => cost.to_string(),
        });
        Self { terrain: terrain.to_string(), label, cost }
    }
}
