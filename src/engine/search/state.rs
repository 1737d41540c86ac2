//! What a search moves between.

use std::fmt::Debug;

use crate::engine::geometry::Pos;

/// A position, and whatever else decides where a unit can go next and at what cost.
pub(crate) trait State: Copy + Eq + Default {
    /// The state in as few bytes as will hold it.
    type Key: Copy + Ord + Default + Debug + Into<u64>;
    /// How many states share a position.
    const PER_POSITION: usize;

    fn key(self) -> Self::Key;
    fn from_key(key: Self::Key) -> Self;
    /// The state with this position and [`Self::variant`].
    fn at(pos: Pos, variant: usize) -> Self;
    fn position(self) -> Pos;
    /// Tells it from the other states at its position: a number below [`Self::PER_POSITION`].
    fn variant(self) -> usize;
}

/// Under most rules the position is all that matters.
impl State for Pos {
    type Key = u32;
    const PER_POSITION: usize = 1;

    #[inline(always)]
    fn key(self) -> u32 {
        Self::key(self)
    }

    #[inline(always)]
    fn from_key(key: u32) -> Self {
        Self::from_key(key)
    }

    #[inline(always)]
    fn at(pos: Pos, _: usize) -> Self {
        pos
    }

    #[inline(always)]
    fn position(self) -> Pos {
        self
    }

    #[inline(always)]
    fn variant(self) -> usize {
        0
    }
}
