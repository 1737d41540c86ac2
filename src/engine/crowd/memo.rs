//! All that is remembered of a unit between two calls. The game carries it, so it may be stale or made up: it
//! bears on which steps a unit prefers and on when it is ready, and never on which steps it may take.

use super::goal_group::{GoalMark, mix};
use super::route::Route;
use super::time::{LONGEST_STEP, Time};
use crate::engine::geometry::{Frame, Point};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memo {
    /// A hash of where the unit stood, which tells when the game has moved it.
    pub(super) place: u32,
    pub(super) goal: GoalMark,

    /// The columns and rows that its last step went, if that is under way or the unit is on its way.
    pub(super) last_step: (i32, i32),
    /// The time until that step ends.
    pub(super) time_left: Time,
    /// The way that it wants to go, along x and y. It is zero at rest.
    pub(super) aim: (i8, i8),
    /// It had nothing in its way when it began its last step.
    pub(super) is_cruising: bool,

    /// The ticks since it was last at rest.
    pub(super) age: u16,
    /// How many steps from its goal it was then.
    pub(super) journey: u16,
    /// Counts its turns, and seeds its chance.
    pub(super) turns: u8,

    /// The ticks for which it has stood short of its goal.
    pub(super) stood: u16,
    /// The parts of a turn that it has lost since it last looked for a way round the others.
    pub(super) lost: u8,
    /// The turns for which it has pushed in vain.
    pub(super) stalled: u8,
    /// How often it has been pushed back, or has pushed in vain, on its way to this goal.
    pub(super) setbacks: u8,

    /// The ticks for which it has held.
    pub(super) held: u8,
    /// How long it held the last time. A game may slow a unit by having it hold between its steps.
    pub(super) pause: u8,
    /// While it held, one that did not hold has asked it to make way.
    pub(super) is_asked: bool,

    /// It has met others that fill its goal, and looks for room among them.
    pub(super) is_gathering: bool,
    /// It has found that room.
    pub(super) is_settled: bool,
    /// Units that will not make way shut every way to its goal.
    pub(super) is_shut_out: bool,
    /// It goes round such units until it is fewer than this many steps from its goal.
    pub(super) detour_until: u16,
    /// The steps that it means to take in place of its cheapest path.
    pub(super) route: Route,
}

/// The digits of a memo's text, each worth six bits. None needs an escape in JSON or in a URL.
const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
/// The value of each byte as a digit, or 64.
const VALUES: [u8; 256] = {
    let (mut values, mut value) = ([64; 256], 0);
    while value < 64 {
        values[DIGITS[value] as usize] = value as u8;
        value += 1;
    }
    values
};
const MOST_DIGITS: usize = 64;

/// A memo as the game carries it.
pub struct MemoText {
    bytes: [u8; MOST_DIGITS],
    length: usize,
}

impl MemoText {
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).expect("digits are ASCII")
    }
}

/// Reads or writes the fields of a memo, so that one list of them serves both.
trait Fields {
    /// Takes a field of so many `bits`, up to 57, and returns its value from now on.
    fn field(&mut self, value: u64, bits: u32) -> u64;

    #[inline]
    fn flag(&mut self, value: bool) -> bool {
        self.field(value.into(), 1) == 1
    }

    #[inline]
    fn signed(&mut self, value: i32, bits: u32) -> i32 {
        (self.field(value as u64 & ((1 << bits) - 1), bits) as i32) << (32 - bits) >> (32 - bits)
    }
}

/// Bits on their way into digits or out of them, with a checksum of the fields so far.
struct Packing<T> {
    digits: T,
    bits: u64,
    count: u32,
    checksum: u64,
}

impl<T> Packing<T> {
    fn new(digits: T) -> Self {
        Self { digits, bits: 0, count: 0, checksum: 1 }
    }

    #[inline]
    fn summed(&mut self, value: u64) -> u64 {
        self.checksum = self.checksum.rotate_left(7) ^ value;
        value
    }
}

impl Fields for Packing<MemoText> {
    #[inline]
    fn field(&mut self, value: u64, bits: u32) -> u64 {
        (self.bits, self.count) = (self.bits | value << self.count, self.count + bits);
        while self.count >= 6 {
            self.digits.bytes[self.digits.length % MOST_DIGITS] = DIGITS[self.bits as usize % 64];
            self.digits.length += 1;
            (self.bits, self.count) = (self.bits >> 6, self.count - 6);
        }
        self.summed(value)
    }
}

impl Fields for Packing<std::slice::Iter<'_, u8>> {
    #[inline]
    fn field(&mut self, _: u64, bits: u32) -> u64 {
        while self.count < bits {
            let digit = self.digits.next().map_or(0, |digit| VALUES[usize::from(*digit)] % 64);
            (self.bits, self.count) = (self.bits | u64::from(digit) << self.count, self.count + 6);
        }
        let value = self.bits & ((1 << bits) - 1);
        (self.bits, self.count) = (self.bits >> bits, self.count - bits);
        self.summed(value)
    }
}

impl Memo {
    /// Passes each field through `fields`. Those that are mostly zero come in groups, each behind a flag.
    #[inline]
    fn pass(mut self, fields: &mut impl Fields) -> Self {
        self.place = fields.field(self.place.into(), 24) as u32;
        self.goal = GoalMark(fields.field(self.goal.0.into(), 24) as u32);
        [self.is_cruising, self.is_gathering, self.is_settled, self.is_shut_out] =
            [self.is_cruising, self.is_gathering, self.is_settled, self.is_shut_out].map(|flag| fields.flag(flag));
        let (dx, dy) = self.last_step;
        let bits = if fields.flag(dx.abs().max(dy.abs()) > 1) { 17 } else { 2 };
        self.last_step = (fields.signed(dx, bits), fields.signed(dy, bits));
        if fields.flag(self.time_left > 0) {
            let high_bits = if fields.flag(self.time_left >> 35 > 0) { 28 } else { 3 };
            let low = fields.field(self.time_left & u64::from(u32::MAX), 32);
            self.time_left = (fields.field(self.time_left >> 32, high_bits) << 32 | low).min(LONGEST_STEP);
        }
        if fields.flag(self.age > 0) {
            self.aim = (fields.signed(self.aim.0.into(), 3) as i8, fields.signed(self.aim.1.into(), 3) as i8);
            self.age = fields.field(self.age.into(), 16) as u16;
            self.journey = fields.field(self.journey.into(), 16) as u16;
        }
        self.turns = fields.field(self.turns.into(), 8) as u8;
        if fields.flag(self.stood > 0 || self.lost | self.stalled | self.setbacks > 0) {
            self.stood = fields.field(self.stood.into(), 12) as u16;
            self.lost = fields.field(self.lost.into(), 8) as u8;
            self.stalled = fields.field(self.stalled.into(), 4) as u8;
            self.setbacks = fields.field(self.setbacks.into(), 8) as u8;
        }
        if fields.flag(self.held | self.pause > 0) {
            self.held = fields.field(self.held.into(), 7) as u8;
            self.pause = fields.field(self.pause.into(), 6) as u8;
            self.is_asked = fields.flag(self.is_asked);
        }
        if fields.flag(self.detour_until > 0 || self.route != Route::default()) {
            self.detour_until = fields.field(self.detour_until.into(), 16) as u16;
            self.route = Route(self.route.0.map(|word| fields.field(word.into(), 32) as u32));
        }
        self
    }

    /// Its fields, and then a checksum.
    pub fn text(&self) -> MemoText {
        let mut packing = Packing::new(MemoText { bytes: [0; MOST_DIGITS], length: 0 });
        self.pass(&mut packing);
        packing.field(mix(packing.checksum) >> 56, 8);
        packing.field(0, 5);
        packing.digits
    }

    /// Reads what [`Self::text`] wrote. Returns `None` for nearly any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let mut packing = Packing::new(Some(text.as_bytes()).filter(|text| text.len() <= MOST_DIGITS)?.iter());
        let memo = Self::default().pass(&mut packing);
        (mix(packing.checksum) >> 56 == packing.field(0, 8) && packing.digits.len() == 0).then_some(memo)
    }

    /// This memo for a unit that is at `point`. One that the game has moved stands there, and is ready.
    pub(in crate::engine) fn found_at(self, point: Point, frame: &Frame) -> Self {
        let came_from = Point::new(point.x.wrapping_sub(self.last_step.0), point.y.wrapping_sub(self.last_step.1));
        match self.left_at(point).place == self.place && frame.find(came_from).is_some() {
            true => self,
            false => Self { last_step: (0, 0), time_left: 0, is_cruising: false, route: Route::default(), ..self },
        }
    }

    /// This memo for a unit that ends a call at `point`.
    pub(in crate::engine) fn left_at(self, point: Point) -> Self {
        Self { place: (mix(u64::from(point.x as u32) << 32 | u64::from(point.y as u32)) >> 40) as u32, ..self }
    }

    /// The memo of the same unit once it has this `goal`. A chaser's goal shifts with each tick, so the unit keeps its
    /// priority, and its detour unless the goal has leapt.
    pub(super) fn for_goal(self, goal: GoalMark) -> Self {
        if self.goal == goal {
            return self;
        }
        let shifted = Self { goal, setbacks: 0, is_gathering: false, is_settled: false, ..self };
        match self.goal.is_near(goal) {
            true => shifted,
            false => Self { is_shut_out: false, detour_until: 0, route: Route::default(), ..shifted },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fullest_memo_fits_and_is_read_back() {
        let fullest = Memo {
            last_step: (-65_535, 65_535),
            time_left: LONGEST_STEP,
            aim: (-3, 3),
            age: u16::MAX,
            stood: 4095,
            held: 127,
            is_shut_out: true,
            route: Route([u32::MAX; 3]),
            ..Memo::default()
        };
        for memo in [fullest.left_at(Point::new(-7, 9)), Memo::default()] {
            assert_eq!(Memo::parse(memo.text().as_str()), Some(memo));
        }
        assert_eq!(Memo::parse(""), None);
    }
}
