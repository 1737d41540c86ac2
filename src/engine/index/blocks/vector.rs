//! Eight costs at a time: with AVX2 where the processor has it, and in plain arrays anywhere else.

use std::ops::{Deref, DerefMut};

/// The cost of what cannot be reached, or is too dear to count. Two costs add up without overflow.
pub(super) const INFINITE: u32 = i32::MAX as u32;
/// The lanes of a vector.
pub(super) const WIDTH: usize = 8;
/// The lanes of a cache line.
pub(super) const LINE: usize = 16;

/// Evaluates an expression with the type `$vector` as the best [`Vector`] that the processor has. All that the
/// expression calls on that type must be inlined.
macro_rules! vectorised {
    ($vector:ident => $work:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if $crate::engine::cpu::has_avx2() => {
                type $vector = $crate::engine::index::blocks::vector::Avx2;
                // SAFETY: the processor has each of the features that `as_avx2` is compiled for.
                unsafe {
                    $crate::engine::cpu::as_avx2(
                        #[inline(always)]
                        || $work,
                    )
                }
            }
            () => {
                type $vector = $crate::engine::index::blocks::vector::Portable;
                $work
            }
        }
    };
}
pub(super) use vectorised;

/// Each operation works lane by lane, and wraps around.
pub(super) trait Vector: Copy {
    fn splat(value: u32) -> Self;
    /// Reads the vector number `index` of `lanes`.
    fn load(lanes: &[u32], index: usize) -> Self;
    fn store(self, lanes: &mut [u32], index: usize);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// Compares as signed numbers. Returns a bit for each lane that is less than `other`'s.
    fn less(self, other: Self) -> u64;
    /// Sets to `u32::MAX` the lanes without a bit in `bits`, which is a row of which this is the vector `index`.
    fn only(self, bits: u64, index: usize) -> Self;
    /// Gives each lane the value of the one before it. The first gets the last of `before`.
    fn shifted_up(self, before: Self) -> Self;
    /// Gives each lane the value of the one after it. The last gets the first of `after`.
    fn shifted_down(self, after: Self) -> Self;
    /// Reads the lanes that the low three bits of `indexes` name.
    fn pick(self, indexes: Self) -> Self;

    #[inline(always)]
    fn least(self) -> u32 {
        let mut lanes = [0; WIDTH];
        self.store(&mut lanes, 0);
        lanes.into_iter().fold(u32::MAX, u32::min)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable([u32; WIDTH]);

impl Portable {
    #[inline(always)]
    fn of(lane: impl Fn(usize) -> u32) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }
}

impl Vector for Portable {
    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    fn load(lanes: &[u32], index: usize) -> Self {
        Self(lanes.as_chunks().0[index])
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u32], index: usize) {
        lanes.as_chunks_mut().0[index] = self.0;
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::of(|lane| self.0[lane].wrapping_add(other.0[lane]))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::of(|lane| self.0[lane].wrapping_sub(other.0[lane]))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::of(|lane| self.0[lane].min(other.0[lane]))
    }

    #[inline(always)]
    fn less(self, other: Self) -> u64 {
        let bits = Self::of(|lane| u32::from((self.0[lane] as i32) < other.0[lane] as i32) << lane);
        bits.0.into_iter().fold(0, |all, bit| all | bit).into()
    }

    #[inline(always)]
    fn only(self, bits: u64, index: usize) -> Self {
        let bits = (bits >> (index * WIDTH)) as u32;
        Self::of(|lane| if bits & 1 << lane == 0 { u32::MAX } else { self.0[lane] })
    }

    #[inline(always)]
    fn shifted_up(self, before: Self) -> Self {
        Self::of(|lane| if lane == 0 { before.0[WIDTH - 1] } else { self.0[lane - 1] })
    }

    #[inline(always)]
    fn shifted_down(self, after: Self) -> Self {
        Self::of(|lane| if lane == WIDTH - 1 { after.0[0] } else { self.0[lane + 1] })
    }

    #[inline(always)]
    fn pick(self, indexes: Self) -> Self {
        Self::of(|lane| self.0[indexes.0[lane] as usize % WIDTH])
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Vector, WIDTH};

    /// Only `vectorised!` names this type, once it has found that the processor has AVX2.
    #[derive(Clone, Copy)]
    pub(in crate::engine::index::blocks) struct Avx2(__m256i);

    // SAFETY: each block below needs AVX2, without which this type is not used. A load or a store is of an array of
    // a vector's size, and needs no alignment.
    impl Vector for Avx2 {
        #[inline(always)]
        fn splat(value: u32) -> Self {
            Self(unsafe { _mm256_set1_epi32(value as i32) })
        }

        #[inline(always)]
        fn load(lanes: &[u32], index: usize) -> Self {
            Self(unsafe { _mm256_loadu_si256(lanes.as_chunks::<WIDTH>().0[index].as_ptr().cast()) })
        }

        #[inline(always)]
        fn store(self, lanes: &mut [u32], index: usize) {
            unsafe { _mm256_storeu_si256(lanes.as_chunks_mut::<WIDTH>().0[index].as_mut_ptr().cast(), self.0) }
        }

        #[inline(always)]
        fn add(self, other: Self) -> Self {
            Self(unsafe { _mm256_add_epi32(self.0, other.0) })
        }

        #[inline(always)]
        fn sub(self, other: Self) -> Self {
            Self(unsafe { _mm256_sub_epi32(self.0, other.0) })
        }

        #[inline(always)]
        fn min(self, other: Self) -> Self {
            Self(unsafe { _mm256_min_epu32(self.0, other.0) })
        }

        #[inline(always)]
        fn less(self, other: Self) -> u64 {
            u64::from(unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(other.0, self.0))) } as u32)
        }

        #[inline(always)]
        fn only(self, bits: u64, index: usize) -> Self {
            // Four vectors share a half of `bits`, which is then broadcast once.
            let (half, first) = (Self::splat((bits >> (index / 4 * 32)) as u32), 1_i32 << (index % 4 * WIDTH));
            Self(unsafe {
                let own = _mm256_sllv_epi32(_mm256_set1_epi32(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
                _mm256_or_si256(self.0, _mm256_cmpeq_epi32(_mm256_and_si256(half.0, own), _mm256_setzero_si256()))
            })
        }

        #[inline(always)]
        fn shifted_up(self, before: Self) -> Self {
            Self(unsafe { _mm256_alignr_epi8::<12>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0)) })
        }

        #[inline(always)]
        fn shifted_down(self, after: Self) -> Self {
            Self(unsafe { _mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x21>(self.0, after.0), self.0) })
        }

        #[inline(always)]
        fn pick(self, indexes: Self) -> Self {
            Self(unsafe { _mm256_permutevar8x32_epi32(self.0, indexes.0) })
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct CacheLine([u32; LINE]);

/// A growable list of lanes that starts on a cache line. Its length is always a whole number of lines.
#[derive(Debug, Default)]
pub(super) struct Lanes(Vec<CacheLine>);

impl Lanes {
    pub fn infinite(length: usize) -> Self {
        Self(vec![CacheLine([INFINITE; LINE]); length.div_ceil(LINE)])
    }

    /// Cuts the list to `length`, or fills it up with [`INFINITE`].
    #[inline]
    pub fn resize(&mut self, length: usize) {
        self.0.resize(length.div_ceil(LINE), CacheLine([INFINITE; LINE]));
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<CacheLine>()
    }

    /// Returns item number `index`, where each item is `ROWS` rows of `N` lanes.
    #[inline(always)]
    pub fn rows<const N: usize, const ROWS: usize>(&self, index: usize) -> &[[u32; N]; ROWS] {
        &self.as_chunks().0.as_chunks().0[index]
    }

    #[inline(always)]
    pub fn rows_mut<const N: usize, const ROWS: usize>(&mut self, index: usize) -> &mut [[u32; N]; ROWS] {
        &mut self.as_chunks_mut().0.as_chunks_mut().0[index]
    }
}

impl Deref for Lanes {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        // SAFETY: a line is `LINE` lanes and no padding.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() * LINE) }
    }
}

impl DerefMut for Lanes {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        // SAFETY: as in `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len() * LINE) }
    }
}
