//! Makes the engine's crowd of the units that a request states, and of its defaults.

use std::collections::HashMap;
use std::sync::Arc;

use super::unit::{Team, UnitFields};
use crate::engine::{CrowdQuery, CrowdUnit, Fault, Goals, Overlay, Query, Question, Speed};
use crate::http::wire::rule_defaults::{RuleDefaults, check_copied_costs};
use crate::http::wire::sources::{FieldSources, LeftOut};

/// Declares the body of a crowd's request, with the fields that both spellings share after its own.
macro_rules! with_crowd_context {
    ($(#[$attribute:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        #[derive(serde::Deserialize, utoipa::ToSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$attribute])*
        pub struct $name {
            $($fields)*
            /// How many ticks to plan; 1 by default. The answer equals that of so many calls.
            #[schema(minimum = 1, maximum = 64)]
            steps: Option<u32>,
            /// Things that stay, and that routes avoid. Other units are no obstacles: list them with the units.
            obstacles: Option<Vec<$crate::engine::Area>>,
            penalties: Option<Vec<$crate::http::wire::context::PenaltyBody>>,
            /// Counted from the request's arrival. The server's own timeout caps it.
            #[schema(example = 40)]
            timeout_ms: Option<u64>,
            /// Answers from this version of the map or a later one, such as that of a write to another replica.
            min_version: Option<u64>,
        }
    };
}

pub(super) use with_crowd_context;

/// A crowd whose units have the defaults filled in.
pub struct MergedCrowd {
    pub query: Query,
    pub min_version: Option<u64>,
    pub sources: FieldSources,
    /// See [`RuleDefaults::copied_costs`].
    pub copied_costs: usize,
}

/// What a unit's fields and the defaults come to.
#[derive(Clone)]
pub(super) struct MergedUnit {
    /// The unit is at [0, 0] unless `has_position`.
    pub unit: CrowdUnit,
    pub has_position: bool,
    /// Kept apart from the speed, which the packed spelling may give later.
    pub terrain_slows: bool,
    pub left_out: LeftOut,
}

pub(super) struct Merger {
    defaults: UnitFields,
    default_goals: Option<Goals>,
    default_team: u32,
    rules: RuleDefaults,
    /// Teams are numbered from 1. Units without one have the number 0.
    teams: HashMap<Team, u32>,
    pub sources: FieldSources,
    crowd: CrowdQuery,
}

impl Merger {
    /// Begins a crowd of so many `units`.
    pub fn new(defaults: Option<UnitFields>, steps: Option<u32>, units: usize) -> Result<Self, Fault> {
        let mut defaults = defaults.unwrap_or_default();
        let sources = FieldSources::new(defaults.stated());
        let teams: HashMap<Team, u32> = defaults.team.take().map(|team| (team, 1)).into_iter().collect();
        Ok(Self {
            default_goals: defaults.take_goals().map_err(|fault| fault.at("/defaults"))?,
            default_team: teams.len() as u32,
            rules: RuleDefaults::new(defaults.take_rules()),
            defaults,
            teams,
            sources,
            crowd: CrowdQuery { steps: steps.unwrap_or(1), kinds: Vec::new(), units: Vec::with_capacity(units) },
        })
    }

    /// Takes what `fields` leave out from the defaults. A fault is that of the unit which is added next.
    pub fn merge(&mut self, mut fields: UnitFields) -> Result<MergedUnit, Fault> {
        let (left_out, rules) = (LeftOut::of(fields.stated()), self.rules.merge(fields.take_rules()));
        check_copied_costs(self.rules.copied_costs()).map_err(|fault| fault.at("/units"))?;
        let goals = fields.take_goals().map_err(|fault| fault.at(format!("/units/{}", self.crowd.units.len())))?;
        let (defaults, next_team) = (&self.defaults, self.teams.len() as u32 + 1);
        let (at, terrain_slows) = (fields.at.or(defaults.at), fields.terrain_slows.or(defaults.terrain_slows));
        let terrain_slows = terrain_slows.unwrap_or(true);
        let unit = CrowdUnit {
            at: at.unwrap_or_default(),
            kind: self.crowd.kind_of(rules),
            goals: goals.or_else(|| self.default_goals.clone()),
            range: fields.goal_range().or(defaults.goal_range()),
            in_sight: fields.in_sight.or(defaults.in_sight).unwrap_or(false),
            closest: fields.closest.or(defaults.closest).unwrap_or(false),
            speed: fields.speed.or(defaults.speed).map(|per_tick| Speed { per_tick, terrain_slows }),
            team: fields.team.map_or(self.default_team, |team| *self.teams.entry(team).or_insert(next_team)),
            yields: fields.yields.or(defaults.yields).unwrap_or(true),
            solid: fields.solid.or(defaults.solid).unwrap_or(true),
            hold: fields.hold.or(defaults.hold).unwrap_or(false),
            memo: fields.memo.or(defaults.memo).and_then(|text| text.0),
        };
        Ok(MergedUnit { unit, has_position: at.is_some(), terrain_slows, left_out })
    }

    #[inline]
    pub fn add(&mut self, merged: MergedUnit) -> Result<(), Fault> {
        if !merged.has_position {
            let pointer = format!("/units/{}/at", self.crowd.units.len());
            return Err(Fault::field(pointer, "`at` is missing; it must be a point, [x, y]"));
        }
        self.sources.add(merged.left_out);
        self.crowd.units.push(merged.unit);
        Ok(())
    }

    pub fn finish(self, overlay: Overlay, timeout_ms: Option<u64>, min_version: Option<u64>) -> MergedCrowd {
        let query = Query { rules: Arc::default(), overlay, timeout_ms, question: Question::Crowd(self.crowd) };
        MergedCrowd { query, min_version, sources: self.sources, copied_costs: self.rules.copied_costs() }
    }
}
