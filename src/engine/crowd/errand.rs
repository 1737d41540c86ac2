//! Where a unit is sent.

use smallvec::SmallVec;

use crate::engine::goal::Rects;

/// A goal, with all the agents of one kind that head there.
#[derive(Debug)]
pub(crate) struct Errand {
    pub kind: usize,
    /// The positions that count as arriving.
    pub goal: Rects,
    pub agents: SmallVec<[usize; 2]>,
}

impl Errand {
    /// What a memo knows the goal by. It must be the same on every replica.
    pub(super) fn goal_hash(&self) -> u16 {
        let corners = self.goal.all().iter().flat_map(|rect| [rect.min, rect.max]);
        (corners.fold(1, |hash, corner| mix(hash ^ u64::from(corner.key()))) >> 48) as u16
    }
}

/// Scrambles the bits of a number.
#[inline]
pub(super) fn mix(number: u64) -> u64 {
    let product = (number ^ number >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}
