//! All that is remembered of a unit between two calls. The game carries it, so it may be stale or made up: it
//! bears on which steps a unit prefers, and never on which it may take.

use std::fmt;

use crate::engine::topology::Dir;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memo {
    /// A hash of the unit's goal, which tells when it has been given another.
    pub(super) goal: u16,
    /// The ticks since it was last at rest.
    pub(super) age: u16,
    /// How many steps from its goal it was then.
    pub(super) journey: u16,
    /// The direction of its last step, if it is on its way.
    pub(super) heading: Option<Dir>,
    /// The ticks for which it has held.
    pub(super) held: u8,
    /// The ticks for which it has queued behind a unit that holds.
    pub(super) queued: u8,
    /// The ticks for which it has stood and pushed in vain.
    pub(super) stalled: u8,
    /// How often it has been pushed back, or has pushed in vain, on its way to this goal.
    pub(super) setbacks: u8,
    /// It goes round units that hold until it is fewer than this many steps from its goal.
    pub(super) detour_until: u16,
    /// It has met others that fill its goal, and looks for room among them.
    pub(super) is_gathering: bool,
    /// It has found that room.
    pub(super) is_settled: bool,
}

/// A byte that few made-up memos have right.
fn checksum(fields: u128) -> u8 {
    (fields.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835) >> 120) as u8
}

impl Memo {
    /// Reads what `Display` wrote. Returns `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let number = text
            .bytes()
            .take(32)
            .try_fold(0, |number: u128, digit| Some(number << 4 | u128::from(char::from(digit).to_digit(16)?)))?;
        let mut fields = Some(number >> 8).filter(|fields| checksum(*fields) == number as u8)?;
        let mut take = |bits: u32| {
            let field = fields & ((1 << bits) - 1);
            fields >>= bits;
            field as u16
        };
        Some(Self {
            goal: take(16),
            age: take(16),
            journey: take(16),
            heading: Some(Dir(take(4) as u8)).filter(|dir| dir.0 < 9),
            is_gathering: take(1) == 1,
            is_settled: take(1) == 1,
            held: take(3) as u8,
            queued: take(3) as u8,
            stalled: take(4) as u8,
            setbacks: take(8) as u8,
            detour_until: take(16),
        })
    }

    /// The memo of the same unit once it has the goal with this hash. A chaser's goal changes with each tick, so it
    /// keeps its priority and its detour.
    pub(super) fn for_goal(self, goal: u16) -> Self {
        if self.goal == goal {
            self
        } else {
            Self { goal, setbacks: 0, is_gathering: false, is_settled: false, ..self }
        }
    }
}

impl fmt::Display for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The fields that are mostly 0 come last, where they take no digits.
        let fields = [
            (self.goal, 16),
            (self.age, 16),
            (self.journey, 16),
            (self.heading.map_or(9, |dir| dir.0.into()), 4),
            (self.is_gathering.into(), 1),
            (self.is_settled.into(), 1),
            (self.held.into(), 3),
            (self.queued.into(), 3),
            (self.stalled.into(), 4),
            (self.setbacks.into(), 8),
            (self.detour_until, 16),
        ];
        let fields = fields.iter().rfold(0, |packed: u128, (field, bits)| packed << bits | u128::from(*field));
        write!(f, "{:x}", fields << 8 | u128::from(checksum(fields)))
    }
}
