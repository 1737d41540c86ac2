//! The integers in which blocks count costs, and lists of them. A lane is one of the eight numbers of a vector.

use std::fmt::Debug;
use std::ops::{Add, Sub};

use super::vector::Vector;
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

/// Only `u32` and `u64` implement this, on which [`CostVec`] relies.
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
            type Avx2 = super::avx2::$avx2;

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

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// A growable list of lanes that starts on a cache line, and is a whole number of lines long. Each method is told the
/// kind of lane, so that one list serves searches of both widths in turn.
#[derive(Debug, Default)]
pub(super) struct CostVec(Vec<CacheLine>);

impl CostVec {
    pub fn infinite<L: Lane>(length: usize) -> Self {
        let mut list = Self(Vec::with_capacity(Self::lines::<L>(length)));
        list.resize::<L>(length);
        list
    }

    #[inline(always)]
    fn lines<L>(length: usize) -> usize {
        (length * size_of::<L>()).div_ceil(size_of::<CacheLine>())
    }

    /// Cuts the list to `length`, or fills it up with infinite lanes.
    #[inline]
    pub fn resize<L: Lane>(&mut self, length: usize) {
        self.0.resize(Self::lines::<L>(length), CacheLine([L::INFINITE_WORD; 8]));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// What it has allocated.
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<CacheLine>()
    }

    #[inline(always)]
    pub fn bytes_in_use(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline(always)]
    pub fn lanes<L: Lane>(&self) -> &[L] {
        // SAFETY: a lane is an integer, and a line is a whole number of them with no padding.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.bytes_in_use() / size_of::<L>()) }
    }

    #[inline(always)]
    pub fn lanes_mut<L: Lane>(&mut self) -> &mut [L] {
        // SAFETY: as in `lanes`.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.bytes_in_use() / size_of::<L>()) }
    }

    /// Returns item number `index`, where each item is `ROWS` rows of `N` lanes.
    #[inline(always)]
    pub fn rows<L: Lane, const N: usize, const ROWS: usize>(&self, index: usize) -> &[[L; N]; ROWS] {
        &self.lanes().as_chunks().0.as_chunks().0[index]
    }

    #[inline(always)]
    pub fn rows_mut<L: Lane, const N: usize, const ROWS: usize>(&mut self, index: usize) -> &mut [[L; N]; ROWS] {
        &mut self.lanes_mut().as_chunks_mut().0.as_chunks_mut().0[index]
    }
}
