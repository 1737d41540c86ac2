//! A short list of steps that an agent has planned, small enough for its memo.

use crate::engine::topology::Dir;

/// One way to leave a position: a direction, or one of the links there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exit(u32);

impl Exit {
    const FIRST_LINK: u32 = 9;

    pub fn toward(dir: Dir) -> Self {
        Self(dir.0.into())
    }

    pub fn by_link(number: usize) -> Self {
        Self(Self::FIRST_LINK + number as u32)
    }

    /// Returns its direction, or else the number of its link among those of the position.
    #[inline]
    pub fn dir(self) -> Result<Dir, usize> {
        self.0.checked_sub(Self::FIRST_LINK).map_or(Ok(Dir(self.0 as u8)), |link| Err(link as usize))
    }
}

/// A route has four bits for each exit, the next one lowest. They hold the number of the exit plus one, so only the
/// first six links of a position fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Route(pub [u32; 3]);

impl Route {
    pub const MOST_STEPS: usize = 24;

    /// Takes as many of `exits` as fit.
    pub fn of(exits: impl Iterator<Item = Exit>) -> Self {
        let fitting = exits.take(Self::MOST_STEPS).take_while(|exit| exit.0 < 15).enumerate();
        Self::from_bits(fitting.fold(0, |bits, (place, exit)| bits | u128::from(exit.0 + 1) << (4 * place)))
    }

    fn from_bits(bits: u128) -> Self {
        Self([0, 32, 64].map(|shift| (bits >> shift) as u32))
    }

    #[inline]
    pub fn next(self) -> Option<Exit> {
        (self.0[0] & 15).checked_sub(1).map(Exit)
    }

    /// The route after its next step.
    pub fn rest(self) -> Self {
        Self::from_bits(self.0.iter().rfold(0, |bits, word| bits << 32 | u128::from(*word)) >> 4)
    }
}
