//! A crowd's units as they are sent, and their moves.

use std::sync::Arc;

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::context::PenaltyBody;
use super::geometry::converted;
use super::movement::with_movement;
use super::query::either_goals;
use super::sources::{FieldSources, Stated};
use super::units::{UnitDefaults, check_copied_costs};
use crate::engine::{
    self, Area, CrowdQuery, CrowdUnit, Fault, GoalRange, Goals, Memo, MoveStatus, Overlay, Point, Query, Question,
    RangeShape, Unit,
};
use crate::http::json::{FieldError, Token, on_token, serialize_points};
use crate::http::problem::Problem;

/// Asks for the next steps of many units, which will not collide.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "defaults": {"goal": [3, 0]},
    "units": [{"at": [0, 0]}, {"at": [0, 1]}, {"at": [3, 2], "hold": true}]
})))]
pub struct MovesRequest {
    /// Fills in what a unit leaves out. A unit's `costs` lie over these.
    defaults: Option<UnitFields>,
    units: Vec<UnitFields>,
    /// How many steps to plan; 1 by default. The answer equals that of so many calls.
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

with_movement! {
    /// One unit of a crowd. It and the defaults together need `at`.
    #[derive(Default)]
    pub struct UnitFields {
        /// Where it stands.
        at: Option<Point>,
        /// Without this or `goals` the unit stays, but steps aside for others.
        goal: Option<Area>,
        /// It heads for whichever is cheapest to reach.
        goals: Option<Vec<Area>>,
        /// It has arrived within this many cells of a goal.
        range: Option<u32>,
        /// It must also be at least this far from every goal. Without `range`, it flees.
        min_range: Option<u32>,
        range_shape: Option<RangeShape>,
        /// With `range`: only where it has a line of sight to the goal.
        in_sight: Option<bool>,
        /// It does not move in this call. Others queue behind it, and go round it if it goes on holding.
        hold: Option<bool>,
        /// Its `memo` from the last answer. One that is missing, stale or made up is no error.
        #[schema(value_type = Option<String>)]
        memo: Option<MemoText>,
        /// One of the map's profiles. The unit's own movement fields win over it.
        profile: Option<String>,
    }
}

/// `None` for what no answer gave.
#[derive(Clone, Copy)]
pub struct MemoText(Option<Memo>);

impl<'de> Deserialize<'de> for MemoText {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let read = on_token(|token| match token {
            Token::Str(text) => Ok(Self(Memo::parse(text))),
            Token::Seq | Token::Map => Err(FieldError::expected("a string", token)),
            _ => Ok(Self(None)),
        });
        read.deserialize(input)
    }
}

impl Serialize for Memo {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

/// A crowd whose units have the defaults filled in.
pub struct MergedCrowd {
    pub query: Query,
    pub min_version: Option<u64>,
    pub sources: FieldSources,
    /// See [`UnitDefaults::copied_costs`].
    pub copied_costs: usize,
}

impl MovesRequest {
    pub fn merge(self) -> Result<MergedCrowd, Fault> {
        let mut defaults = self.defaults.unwrap_or_default();
        let mut sources = FieldSources::new(defaults.stated());
        let goals = defaults.take_goals().map_err(|fault| fault.at("/defaults"))?;
        let mut rules = UnitDefaults::new(defaults.take_rules());
        let mut crowd = CrowdQuery {
            steps: self.steps.unwrap_or(1),
            kinds: Vec::new(),
            units: Vec::with_capacity(self.units.len()),
        };
        for (index, mut fields) in self.units.into_iter().enumerate() {
            sources.add(Some(fields.stated()));
            let merged = rules.merge(fields.take_rules());
            check_copied_costs(rules.copied_costs()).map_err(|fault| fault.at("/units"))?;
            let kind = crowd.kind_of(merged);
            let unit = fields.into_unit(kind, &defaults, goals.as_ref());
            crowd.units.push(unit.map_err(|fault| fault.at(format!("/units/{index}")))?);
        }
        let overlay = Overlay { obstacles: self.obstacles.unwrap_or_default(), penalties: converted(self.penalties) };
        let query =
            Query { unit: Arc::default(), overlay, timeout_ms: self.timeout_ms, question: Question::Crowd(crowd) };
        Ok(MergedCrowd { query, min_version: self.min_version, sources, copied_costs: rules.copied_costs() })
    }
}

impl UnitFields {
    fn take_goals(&mut self) -> Result<Option<Goals>, Fault> {
        either_goals(self.goal, self.goals.take())
    }

    fn take_rules(&mut self) -> Unit {
        Unit { profile: self.profile.take(), movement: self.take_movement() }
    }

    /// Makes the engine's unit, and takes what this one leaves out from `defaults` and `default_goals`.
    fn into_unit(mut self, kind: usize, defaults: &Self, default_goals: Option<&Goals>) -> Result<CrowdUnit, Fault> {
        let no_position = || Fault::field("/at", "`at` is missing; it must be a point, [x, y]");
        Ok(CrowdUnit {
            at: self.at.or(defaults.at).ok_or_else(no_position)?,
            kind,
            goals: self.take_goals()?.or_else(|| default_goals.cloned()),
            range: self.goal_range().or(defaults.goal_range()),
            in_sight: self.in_sight.or(defaults.in_sight).unwrap_or(false),
            hold: self.hold.or(defaults.hold).unwrap_or(false),
            memo: self.memo.or(defaults.memo).and_then(|text| text.0),
        })
    }

    fn goal_range(&self) -> GoalRange {
        GoalRange { max: self.range, min: self.min_range, shape: self.range_shape }
    }

    /// Lists the fields that the engine may refuse, each with whether it is stated here.
    fn stated(&self) -> impl Stated + use<> {
        [
            ("at", self.at.is_some()),
            ("goal", self.goal.is_some()),
            ("goals", self.goals.is_some()),
            ("min_range", self.min_range.is_some()),
            ("range_shape", self.range_shape.is_some()),
            ("in_sight", self.in_sight.is_some()),
            ("profile", self.profile.is_some()),
        ]
        .into_iter()
        .chain(self.stated_movement())
    }
}

/// Points a refusal of the crowd at what the client wrote.
pub fn locate(problem: Problem, sources: &FieldSources) -> Problem {
    // The limit on sets of rules speaks of a batch's list.
    if problem.field() == Some("queries") {
        Problem { pointer: Some("/units".into()), ..problem }
    } else {
        sources.locate(problem)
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
    /// Where the unit stands now, and after each step. A wait repeats a position.
    #[serde(serialize_with = "serialize_points")]
    path: Vec<Point>,
    status: MoveStatus,
    /// To be sent back with the unit in the next call.
    #[schema(value_type = String, max_length = 64)]
    memo: Memo,
}

impl MovesResult {
    pub fn new(moves: Vec<engine::Move>, map_version: u64) -> Self {
        let convert = |engine::Move { path, status, memo }| Move { path, status, memo };
        Self { map_version, moves: moves.into_iter().map(convert).collect() }
    }
}
