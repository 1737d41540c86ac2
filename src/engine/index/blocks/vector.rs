//! Eight costs at a time: with AVX2 where the processor has it, and in plain arrays anywhere else.

use super::lane::Lane;

/// The lanes of a vector.
pub(super) const WIDTH: usize = 8;

/// Evaluates an expression with the type `$vector<L>` as the best [`Vector`] that the processor has. All that the
/// expression calls on that type must be inlined.
macro_rules! vectorised {
    ($vector:ident => $work:expr) => {
        match () {
            #[cfg(target_arch = "x86_64")]
            () if $crate::engine::cpu::has_avx2() => {
                type $vector<L> = <L as $crate::engine::index::blocks::lane::Lane>::Avx2;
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
    /// Sets to [`Lane::ABOVE_ALL`] the lanes without a bit in `bits`, which is a row of which this is the vector `index`.
    fn only(self, bits: u64, index: usize) -> Self;
    /// Gives each lane the value of the one before it. The first gets the last of `before`.
    fn shifted_up(self, before: Self) -> Self;
    /// Gives each lane the value of the one after it. The last gets the first of `after`.
    fn shifted_down(self, after: Self) -> Self;

    /// Reads the entries of `palette` that the low three bits of the vector number `index` of `indexes` name.
    #[inline(always)]
    fn pick(palette: &[Self::Lane; WIDTH], indexes: &[u32], index: usize) -> Self {
        let indexes = &indexes.as_chunks::<WIDTH>().0[index];
        Self::load(&Portable::of(|lane| palette[indexes[lane] as usize % WIDTH]).0, 0)
    }

    #[inline(always)]
    fn least(self) -> Self::Lane {
        let mut lanes = [Self::Lane::ZERO; WIDTH];
        self.store(&mut lanes, 0);
        lanes.into_iter().fold(Self::Lane::ABOVE_ALL, Ord::min)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Portable<L>([L; WIDTH]);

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
        Self([value; WIDTH])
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
        let bits = (bits >> (index * WIDTH)) as u32;
        Self::of(|lane| if bits & 1 << lane == 0 { L::ABOVE_ALL } else { self.0[lane] })
    }

    #[inline(always)]
    fn shifted_up(self, before: Self) -> Self {
        Self::of(|lane| if lane == 0 { before.0[WIDTH - 1] } else { self.0[lane - 1] })
    }

    #[inline(always)]
    fn shifted_down(self, after: Self) -> Self {
        Self::of(|lane| if lane == WIDTH - 1 { after.0[0] } else { self.0[lane + 1] })
    }
}
