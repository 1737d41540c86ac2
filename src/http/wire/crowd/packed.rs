//! The packed spelling of a crowd: a flat list for each field, which is far cheaper to write and to read.

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::CrowdBody;
use super::merge::{MergedCrowd, MergedUnit, Merger, with_crowd_context};
use super::unit::UnitFields;
use crate::engine::{Area, Fault, Goals, Memo, Move, MoveStatus, Point, Speed};
use crate::http::json::{FieldError, PerUnit, Token, on_token};
use crate::http::wire::context::overlay_of;
use crate::http::wire::form::ResultForm;
use crate::http::wire::geometry::Integer;

with_crowd_context! {
    /// The same query as a `MovesRequest`, with a list for each field. Units are numbered in the order of `at`. An
    /// error about a unit has the pointer that the plain form would give it, such as `/units/3/goal`.
    #[schema(examples(json!({
        "at": [0, 0, 0, 1, 3, 2], "goals": [[3, 0]], "goal": [0, 0, 0], "speed": [0.4, 0, 0], "hold": [2]
    })))]
    pub struct PackedMovesRequest {
        /// Two numbers for each unit: the x and the y of the cell that it holds.
        #[schema(value_type = Vec<i32>)]
        at: PerUnit<Integer, 2>,
        /// The different goals of the units.
        #[schema(value_type = Option<Vec<Area>>)]
        goals: Option<PerUnit<Area>>,
        /// For each unit, the index of its `goal` in `goals`, or -1 to leave that to its kind.
        #[schema(value_type = Option<Vec<i32>>)]
        goal: Option<PerUnit<Integer>>,
        /// For each unit, its `speed`, or 0 to leave that to its kind.
        #[schema(value_type = Option<Vec<f64>>)]
        speed: Option<PerUnit<f64>>,
        /// The numbers of the units that have `hold`.
        #[schema(value_type = Option<Vec<i32>>)]
        hold: Option<PerUnit<Integer>>,
        /// The different sets of other fields that the units have.
        #[schema(value_type = Option<Vec<UnitFields>>)]
        kinds: Option<PerUnit<UnitFields>>,
        /// For each unit, the index of its fields in `kinds`, or -1 if it has no others.
        #[schema(value_type = Option<Vec<i32>>)]
        kind: Option<PerUnit<Integer>>,
        /// The units' memos with commas between them, as the last answer had them. Those of new units are empty, and
        /// may be left off the end.
        #[schema(value_type = Option<String>)]
        memos: Option<Memos>,
        /// Fills in what a unit and its kind leave out.
        defaults: Option<UnitFields>,
    }
}

/// The field `memos`. A `String` would be held to the length of a name.
struct Memos(String);

impl<'de> Deserialize<'de> for Memos {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let read = on_token(|token| match token {
            Token::Str(text) => Ok(Self(text.into())),
            _ => Err(FieldError::expected("a string", token)),
        });
        read.deserialize(input)
    }
}

/// Returns the items of the list of this `name`, which must have one for each of so many `units` if it is given.
fn column<T>(name: &str, list: Option<PerUnit<T>>, units: usize) -> Result<Vec<T>, Fault> {
    match list {
        Some(PerUnit(items)) if items.len() != units => {
            let detail = format!("`{name}` has {} items, but `at` has {units} units", items.len());
            Err(Fault::field(format!("/{name}"), detail))
        }
        list => Ok(list.map_or_else(Vec::new, |list| list.0)),
    }
}

/// Reads the item at `place` of the list of this `name` as an index below `count`. Returns `None` for -1.
#[inline]
fn index(name: &str, list: &[Integer], place: usize, count: usize) -> Result<Option<usize>, Fault> {
    match list.get(place).map_or(-1, |item| item.0) {
        -1 => Ok(None),
        index => checked_index(name, place, index, count).map(Some),
    }
}

fn checked_index(name: &str, place: usize, index: i32, count: usize) -> Result<usize, Fault> {
    let refusal = || Fault::field(format!("/{name}/{place}"), format!("{index} is not an index of a list of {count}"));
    usize::try_from(index).ok().filter(|index| *index < count).ok_or_else(refusal)
}

impl CrowdBody for PackedMovesRequest {
    const FORM: ResultForm = ResultForm::Packed;

    fn merge(self) -> Result<MergedCrowd, Fault> {
        let (points, []) = self.at.0.as_chunks::<2>() else {
            return Err(Fault::field("/at", "`at` must have two numbers for each unit, its x and its y"));
        };
        let (count, goals) = (points.len(), self.goals.map_or_else(Vec::new, |goals| goals.0));
        let (goal, kind) = (column("goal", self.goal, count)?, column("kind", self.kind, count)?);
        let (speeds, mut holds) = (column("speed", self.speed, count)?, vec![false; count]);
        let holders = self.hold.map_or_else(Vec::new, |holders| holders.0);
        for (place, holder) in holders.iter().enumerate() {
            holds[checked_index("hold", place, holder.0, count)?] = true;
        }
        let mut memos = self.memos.as_ref().map_or("", |memos| &memos.0).split(',');

        let mut merger = Merger::new(self.defaults, self.steps, count)?;
        let [at_bit, goal_bit, speed_bit] = ["at", "goal", "speed"].map(|name| merger.sources.bit_of(name));
        // A kind here is any set of a unit's fields, and not only its movement rules as in the engine. Each kind is
        // merged when a unit first has it. The last one is for the units that have none.
        let mut kinds = self.kinds.map_or_else(Vec::new, |kinds| kinds.0);
        let stated_kinds = kinds.len();
        kinds.push(UnitFields::default());
        let mut merged_kinds: Vec<Option<MergedUnit>> = vec![None; kinds.len()];
        for (number, [x, y]) in points.iter().enumerate() {
            let kind = index("kind", &kind, number, stated_kinds)?.unwrap_or(stated_kinds);
            let mut merged = match &mut merged_kinds[kind] {
                Some(merged) => merged.clone(),
                unmerged => unmerged.insert(merger.merge(std::mem::take(&mut kinds[kind]))?).clone(),
            };
            (merged.unit.at, merged.has_position) = (Point::new(x.0, y.0), true);
            merged.left_out.remove(at_bit);
            if let Some(goal) = index("goal", &goal, number, goals.len())? {
                merged.unit.goals = Some(Goals::One(goals[goal]));
                merged.left_out.remove(goal_bit);
            }
            if let Some(&per_tick) = speeds.get(number).filter(|speed| **speed != 0.0) {
                merged.unit.speed = Some(Speed { per_tick, terrain_slows: merged.terrain_slows });
                merged.left_out.remove(speed_bit);
            }
            merged.unit.hold |= holds[number];
            merged.unit.memo = memos.next().and_then(Memo::parse).or(merged.unit.memo);
            merger.add(merged)?;
        }
        Ok(merger.finish(overlay_of(self.obstacles, self.penalties), self.timeout_ms, self.min_version))
    }
}

/// The steps that begin in this call, unit by unit and in order, and the state of every unit after them.
#[derive(Default, Serialize, ToSchema)]
pub struct PackedMovesResult {
    map_version: u64,
    /// For each step, the number of the unit that takes it.
    unit: Vec<u32>,
    /// Two numbers for each step: the x and the y of the cell on which it ends.
    to: Vec<i32>,
    /// Two numbers for each step: when it starts and ends, in ticks from the call's start. The step of a unit without
    /// a speed lasts one whole tick.
    times: Vec<f64>,
    /// A letter for each unit: `a` for arrived, `n` for near, `m` for moving, `h` for held, `b` for blocked, `c` for
    /// closest, and `x` for no_path.
    status: String,
    /// For each unit that is blocked, in order, the number of the unit before which it stands.
    blocked_by: Vec<u32>,
    /// The units' memos, with commas between them. Send them back in the next call.
    memos: String,
}

impl PackedMovesResult {
    pub fn new(moves: &[Move], map_version: u64) -> Self {
        let mut result = Self { map_version, memos: String::with_capacity(32 * moves.len()), ..Self::default() };
        for (number, moved) in moves.iter().enumerate() {
            let mut times = moved.times.iter().flatten().copied();
            for (tick, cells) in moved.path.windows(2).enumerate().filter(|(_, cells)| cells[0] != cells[1]) {
                result.unit.push(number as u32);
                result.to.extend([cells[1].x, cells[1].y]);
                result.times.extend(times.next().unwrap_or([tick as f64, tick as f64 + 1.0]));
            }
            result.status.push(letter(moved.status));
            result.blocked_by.extend(moved.blocked_by.map(|other| other as u32));
            result.memos.push_str(moved.memo.text().as_str());
            result.memos.push(',');
        }
        result.memos.pop();
        result
    }
}

fn letter(status: MoveStatus) -> char {
    match status {
        MoveStatus::Arrived => 'a',
        MoveStatus::Near => 'n',
        MoveStatus::Moving => 'm',
        MoveStatus::Held => 'h',
        MoveStatus::Blocked => 'b',
        MoveStatus::Closest => 'c',
        MoveStatus::NoPath => 'x',
    }
}
