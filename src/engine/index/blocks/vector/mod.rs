//! Eight costs at a time: with AVX2 where the processor has it, and in plain arrays anywhere else. A *lane* is one of
//! the eight numbers of a vector.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::fmt::Debug;
use std::ops::{Add, Sub};

pub(super) use portable::Portable;

use crate::engine::search::best_first::MAX_COST;

/// The two kinds of [`Lane`]. Both count exactly, so they give the same answers wherever narrow lanes give any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Width {
    /// 31 bits: nearly twice as quick, for costs that have a large common divisor.
    #[default]
    Narrow,
    /// The scene's own units, for any costs.
    Wide,
}

impl Width {
    pub const BOTH: [Self; 2] = [Self::Narrow, Self::Wide];

    #[inline]
    pub(super) fn infinite(self) -> u64 {
        if self == Self::Narrow { u32::INFINITE.into() } else { u64::INFINITE }
    }
}

/// Only `u32` and `u64` implement this, on which `CostVec` relies.
pub(super) trait Lane:
    Copy + Ord + Debug + Add<Output = Self> + Sub<Output = Self> + From<u32> + 'static
{
    const WIDTH: Width;
    const ZERO: Self;
    /// The cost of what cannot be reached, or is too dear to count. Two costs add up without overflow.
    const INFINITE: Self;
    /// At least the sum of any two costs.
    const ABOVE_ALL: Self;
    /// The least of all numbers, when they are read as signed.
    const MOST_NEGATIVE: Self;
    /// Eight bytes of infinite lanes.
    const INFINITE_WORD: u64;
    #[cfg(target_arch = "x86_64")]
    type Avx2: Vector<Lane = Self>;

    /// Keeps the low bits of `value`.
    fn of(value: u64) -> Self;
    fn get(self) -> u64;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn wrapping_mul(self, other: Self) -> Self;
    /// Compares as signed numbers.
    fn is_less(self, other: Self) -> bool;
}

macro_rules! lane {
    ($lane:ty, $signed:ty, $width:ident, $avx2:ident, infinite: $infinite:expr, above_all: $above_all:expr) => {
        impl Lane for $lane {
            const WIDTH: Width = Width::$width;
            const ZERO: Self = 0;
            const INFINITE: Self = $infinite;
            const ABOVE_ALL: Self = $above_all;
            const MOST_NEGATIVE: Self = <$signed>::MIN as Self;
            const INFINITE_WORD: u64 = (u64::MAX / Self::MAX as u64) * Self::INFINITE as u64;
            #[cfg(target_arch = "x86_64")]
            type Avx2 = avx2::$avx2;

            #[inline(always)]
            fn of(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn get(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn is_less(self, other: Self) -> bool {
                (self as $signed) < other as $signed
            }
        }
    };
}

lane!(u32, i32, Narrow, NarrowVector, infinite: i32::MAX as u32, above_all: u32::MAX);
lane!(u64, i64, Wide, WideVector, infinite: MAX_COST, above_all: 3 * MAX_COST);

/// The lanes of a vector.
pub(super) const LANES: usize = 8;

/// Evaluates an expression with the type `$vector<L>` as the best [`Vector`] that the processor has. All that the
/// expression calls on that type must be inlined.
macro_rules! vectorised {
    ($vector:ident => $work:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if $crate::engine::cpu::has_avx2() => {
                type $vector<L> = <L as $crate::engine::index::blocks::vector::Lane>::Avx2;
                // SAFETY: the processor has each of the features that `as_avx2` is compiled for.
                unsafe {
                    $crate::engine::cpu::as_avx2(
                        #[inline(always)]
                        || $work,
                    )
                }
            }
            () => {
                type $vector<L> = $crate::engine::index::blocks::vector::Portable<L>;
                $work
            }
        }
    };
}
pub(super) use vectorised;

/// Each operation works lane by lane, and wraps around.
pub(super) trait Vector: Copy {
    type Lane: Lane;

    fn splat(value: Self::Lane) -> Self;
    /// Reads the vector number `index` of `lanes`.
    fn load(lanes: &[Self::Lane], index: usize) -> Self;
    fn store(self, lanes: &mut [Self::Lane], index: usize);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// No lane of either vector may be above [`Lane::ABOVE_ALL`].
    fn min(self, other: Self) -> Self;
    /// Compares as signed numbers. Returns a bit for each lane that is less than `other`'s.
    fn less(self, other: Self) -> u64;
    /// Sets to [`Lane::ABOVE_ALL`] the lanes without a bit in `bits`, which is a row of which this is the vector
    /// `index`.
    fn only(self, bits: u64, index: usize) -> Self;
    /// Gives each lane the value of the one before it. The first gets the last of `before`.
    fn shifted_up(self, before: Self) -> Self;
    /// Gives each lane the value of the one after it. The last gets the first of `after`.
    fn shifted_down(self, after: Self) -> Self;

    /// Reads the entries of `palette` that the low three bits of the vector number `index` of `indexes` name.
    #[inline(always)]
    fn pick(palette: &[Self::Lane; LANES], indexes: &[u32], index: usize) -> Self {
        let indexes = &indexes.as_chunks::<LANES>().0[index];
        let mut lanes = *palette;
        lanes.iter_mut().zip(indexes).for_each(|(lane, index)| *lane = palette[*index as usize % LANES]);
        Self::load(&lanes, 0)
    }

    #[inline(always)]
    fn least(self) -> Self::Lane {
        let mut lanes = [Self::Lane::ZERO; LANES];
        self.store(&mut lanes, 0);
        lanes.into_iter().fold(Self::Lane::ABOVE_ALL, Ord::min)
    }
}
