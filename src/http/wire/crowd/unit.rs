//! The fields of one unit of a crowd.

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer};

use crate::engine::{Area, Fault, GoalRange, Goals, Memo, Point, RangeShape, StatedRules};
use crate::http::json::{FieldError, Token, on_token};
use crate::http::wire::movement::with_movement;
use crate::http::wire::query::either_goals;
use crate::http::wire::sources::Stated;

const MAX_TEAM_CHARS: usize = 64;

with_movement! {
    /// One unit of a crowd. It and the defaults together need `at`.
    #[derive(Default)]
    pub struct UnitFields {
        /// The cell that it holds: the last one of its `path` in the last answer.
        pub(super) at: Option<Point>,
        /// Without this or `goals` the unit stays, but steps aside for its team.
        goal: Option<Area>,
        /// It heads for whichever is cheapest to reach.
        goals: Option<Vec<Area>>,
        /// It has arrived within this many cells of a goal.
        range: Option<u32>,
        /// It must also be at least this far from every goal. Without `range`, it flees.
        min_range: Option<u32>,
        range_shape: Option<RangeShape>,
        /// With `range`: only where it has a line of sight to the goal.
        pub(super) in_sight: Option<bool>,
        /// If it cannot reach its goal, or cannot flee far enough, it gets as near to that as it can.
        pub(super) closest: Option<bool>,
        /// The cost that it covers in a tick: at 0.25, a straight step onto ground of cost 1 lasts 4 ticks. No step is
        /// shorter than a tick. Without a speed, every step lasts one.
        #[schema(exclusive_minimum = 0, example = 0.25)]
        pub(super) speed: Option<f64>,
        /// `false` makes a step last its length divided by `speed`, so that terrain only chooses the route.
        pub(super) terrain_slows: Option<bool>,
        /// It makes way only for its own team. Units without one are a team together.
        #[schema(value_type = Option<String>, max_length = 64)]
        pub(super) team: Option<Team>,
        /// `false` has it walk its own way, and make way for nobody.
        pub(super) yields: Option<bool>,
        /// `false` lets it pass through other units, and them through it.
        pub(super) solid: Option<bool>,
        /// It begins no step in this call. Others queue behind it, and go round it if it goes on holding.
        pub(super) hold: Option<bool>,
        /// Its `memo` from the last answer. One that is missing, stale or made up is no error.
        #[schema(value_type = Option<String>)]
        pub(super) memo: Option<MemoText>,
        /// One of the map's profiles. The unit's own movement fields win over it.
        profile: Option<String>,
    }
}

/// The field `memo`. It holds `None` if the value is not a memo, which is no error.
#[derive(Clone, Copy)]
pub struct MemoText(pub Option<Memo>);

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

#[derive(PartialEq, Eq, Hash)]
pub struct Team(Box<str>);

impl<'de> Deserialize<'de> for Team {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let read = on_token(|token| match token {
            Token::Str(name) if name.chars().nth(MAX_TEAM_CHARS).is_none() => Ok(Self(name.into())),
            Token::Str(_) => Err(FieldError::new(format!("is longer than {MAX_TEAM_CHARS} characters"))),
            _ => Err(FieldError::expected("a string", token)),
        });
        read.deserialize(input)
    }
}

impl UnitFields {
    pub(super) fn take_goals(&mut self) -> Result<Option<Goals>, Fault> {
        either_goals(self.goal, self.goals.take())
    }

    pub(super) fn take_rules(&mut self) -> StatedRules {
        StatedRules { profile: self.profile.take(), movement: self.take_movement() }
    }

    pub(super) fn goal_range(&self) -> GoalRange {
        GoalRange { max: self.range, min: self.min_range, shape: self.range_shape }
    }

    /// Lists the fields that the engine may refuse, each with whether it is stated here.
    pub(super) fn stated(&self) -> impl Stated + use<> {
        [
            ("at", self.at.is_some()),
            ("goal", self.goal.is_some()),
            ("goals", self.goals.is_some()),
            ("speed", self.speed.is_some()),
            ("min_range", self.min_range.is_some()),
            ("range_shape", self.range_shape.is_some()),
            ("in_sight", self.in_sight.is_some()),
            ("profile", self.profile.is_some()),
        ]
        .into_iter()
        .chain(self.stated_movement())
    }
}
