//! Vectors in AVX2 registers. Only `vectorised!` uses these types, once it has found that the processor has AVX2.

use std::arch::x86_64::*;

use super::{LANES, Lane, Vector};

#[derive(Clone, Copy)]
pub(in crate::engine::index::blocks) struct NarrowVector(__m256i);

/// The first four lanes, and the last four.
#[derive(Clone, Copy)]
pub(in crate::engine::index::blocks) struct WideVector(__m256i, __m256i);

// SAFETY: each block below needs AVX2, without which these types are not used. A load or a store is of an array of
// a vector's size, and needs no alignment.
impl Vector for NarrowVector {
    type Lane = u32;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(lanes: &[u32], index: usize) -> Self {
        Self(unsafe { _mm256_loadu_si256(lanes.as_chunks::<LANES>().0[index].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u32], index: usize) {
        unsafe { _mm256_storeu_si256(lanes.as_chunks_mut::<LANES>().0[index].as_mut_ptr().cast(), self.0) }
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
        let (half, first) = (Self::splat((bits >> (index / 4 * 32)) as u32), 1_i32 << (index % 4 * LANES));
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
    fn pick(palette: &[u32; LANES], indexes: &[u32], index: usize) -> Self {
        Self(unsafe { _mm256_permutevar8x32_epi32(Self::load(palette, 0).0, Self::load(indexes, index).0) })
    }
}

// SAFETY: as above.
impl Vector for WideVector {
    type Lane = u64;

    #[inline(always)]
    fn splat(value: u64) -> Self {
        let half = unsafe { _mm256_set1_epi64x(value as i64) };
        Self(half, half)
    }

    #[inline(always)]
    fn load(lanes: &[u64], index: usize) -> Self {
        let first: *const __m256i = lanes.as_chunks::<LANES>().0[index].as_ptr().cast();
        unsafe { Self(_mm256_loadu_si256(first), _mm256_loadu_si256(first.add(1))) }
    }

    #[inline(always)]
    fn store(self, lanes: &mut [u64], index: usize) {
        let first: *mut __m256i = lanes.as_chunks_mut::<LANES>().0[index].as_mut_ptr().cast();
        unsafe {
            _mm256_storeu_si256(first, self.0);
            _mm256_storeu_si256(first.add(1), self.1);
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        unsafe { Self(_mm256_add_epi64(self.0, other.0), _mm256_add_epi64(self.1, other.1)) }
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        unsafe { Self(_mm256_sub_epi64(self.0, other.0), _mm256_sub_epi64(self.1, other.1)) }
    }

    /// AVX2 has no least of 64-bit integers. The bits of floats that are not negative sort as integers do, and no sum
    /// of two costs has the bits of a NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        #[inline(always)]
        fn least(a: __m256i, b: __m256i) -> __m256i {
            unsafe { _mm256_castpd_si256(_mm256_min_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b))) }
        }
        Self(least(self.0, other.0), least(self.1, other.1))
    }

    #[inline(always)]
    fn less(self, other: Self) -> u64 {
        #[inline(always)]
        fn bits(a: __m256i, b: __m256i) -> u64 {
            u64::from(unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64(b, a))) } as u32)
        }
        bits(self.0, other.0) | bits(self.1, other.1) << 4
    }

    #[inline(always)]
    fn only(self, bits: u64, index: usize) -> Self {
        #[inline(always)]
        fn kept(half: __m256i, bits: __m256i, first: usize) -> __m256i {
            // A blend looks at the top bit of each lane.
            let shift = 63 - first as i64;
            unsafe {
                let own = _mm256_sllv_epi64(bits, _mm256_setr_epi64x(shift, shift - 1, shift - 2, shift - 3));
                let above = _mm256_castsi256_pd(WideVector::splat(u64::ABOVE_ALL).0);
                _mm256_castpd_si256(_mm256_blendv_pd(above, _mm256_castsi256_pd(half), _mm256_castsi256_pd(own)))
            }
        }
        let bits = Self::splat(bits).0;
        Self(kept(self.0, bits, index * LANES), kept(self.1, bits, index * LANES + 4))
    }

    #[inline(always)]
    fn shifted_up(self, before: Self) -> Self {
        #[inline(always)]
        fn shifted(before: __m256i, half: __m256i) -> __m256i {
            unsafe { _mm256_alignr_epi8::<8>(half, _mm256_permute2x128_si256::<0x21>(before, half)) }
        }
        Self(shifted(before.1, self.0), shifted(self.0, self.1))
    }

    #[inline(always)]
    fn shifted_down(self, after: Self) -> Self {
        #[inline(always)]
        fn shifted(half: __m256i, after: __m256i) -> __m256i {
            unsafe { _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(half, after), half) }
        }
        Self(shifted(self.0, self.1), shifted(self.1, after.0))
    }
}
