//! Vectors in plain arrays, for any processor.

use super::{LANES, Lane, Vector};

#[derive(Clone, Copy)]
pub(in crate::engine::index::blocks) struct Portable<L>([L; LANES]);

impl<L> Portable<L> {
    #[inline(always)]
    fn of(lane: impl Fn(usize) -> L) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }
}

impl<L: Lane> Vector for Portable<L> {
    type Lane = L;

    #[inline(always)]
    fn splat(value: L) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(lanes: &[L], index: usize) -> Self {
        Self(lanes.as_chunks().0[index])
    }

    #[inline(always)]
    fn store(self, lanes: &mut [L], index: usize) {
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
        let bits = Portable::of(|lane| u32::from(self.0[lane].is_less(other.0[lane])) << lane);
        bits.0.into_iter().fold(0, |all, bit| all | bit).into()
    }

    #[inline(always)]
    fn only(self, bits: u64, index: usize) -> Self {
        let bits = (bits >> (index * LANES)) as u32;
        Self::of(|lane| if bits & 1 << lane == 0 { L::ABOVE_ALL } else { self.0[lane] })
    }

    #[inline(always)]
    fn shifted_up(self, before: Self) -> Self {
        Self::of(|lane| if lane == 0 { before.0[LANES - 1] } else { self.0[lane - 1] })
    }

    #[inline(always)]
    fn shifted_down(self, after: Self) -> Self {
        Self::of(|lane| if lane == LANES - 1 { after.0[0] } else { self.0[lane + 1] })
    }
}
