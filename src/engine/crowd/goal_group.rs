//! Where a unit is sent.

use smallvec::SmallVec;

use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// A goal, with all the agents of one kind that head there.
#[derive(Debug)]
pub(crate) struct GoalGroup {
    pub kind: usize,
    /// The positions that they head for.
    pub goal: Rects,
    /// If they flee: the positions that are too near. They have then arrived anywhere else.
    pub flees_from: Option<Rects>,
    pub agents: SmallVec<[usize; 2]>,
}

impl GoalGroup {
    /// Whether an agent at `pos` has arrived.
    #[inline]
    pub(super) fn is_done_at(&self, pos: Pos) -> bool {
        self.flees_from.as_ref().map_or_else(|| self.goal.contains(pos), |too_near| !too_near.contains(pos))
    }

    /// What a memo knows the goal by. It must be the same on every replica.
    pub(super) fn goal_hash(&self) -> u16 {
        let corners = self.flees_from.as_ref().unwrap_or(&self.goal).all().iter().flat_map(|rect| [rect.min, rect.max]);
        (corners.fold(1, |hash, corner| mix(hash ^ u64::from(corner.key()))) >> 48) as u16
    }
}

/// Scrambles the bits of a number.
#[inline]
pub(super) fn mix(number: u64) -> u64 {
    let product = (number ^ number >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}
