//! What is known of the distance from a position to a goal.

/// A distance in a scene's units, and whether it is exact or only a lower bound. Of two that are true of one position,
/// the greater says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bound(u64);

impl Bound {
    pub const UNKNOWN: Self = Self(0);
    pub const NO_PATH: Self = Self(u64::MAX);

    /// Any `distance` too great for a search stands for no path.
    #[inline]
    pub fn exactly(distance: u64) -> Self {
        Self(distance.saturating_mul(2) | 1)
    }

    #[inline]
    pub fn at_least(distance: u64) -> Self {
        Self(distance.saturating_mul(2) & !1)
    }

    /// What a search knows that has `found` a way of some cost, or none. It has found every way that costs less than
    /// `exact_below`, or without that limit every way there is.
    #[inline]
    pub fn found(found: Option<u64>, exact_below: Option<u64>) -> Self {
        let known = found.map_or(Self::NO_PATH, Self::exactly);
        exact_below.map_or(known, |limit| known.if_below(limit))
    }

    /// What is left of this if nothing is known of the ways that cost `limit` or more.
    #[inline]
    pub fn if_below(self, limit: u64) -> Self {
        self.min(Self::at_least(limit))
    }

    #[inline]
    pub fn is_exact(self) -> bool {
        self.0 & 1 == 1
    }

    /// The least that the distance can be. Returns `None` if there is no path.
    #[inline]
    pub fn least(self) -> Option<u64> {
        (self != Self::NO_PATH).then_some(self.0 >> 1)
    }
}
