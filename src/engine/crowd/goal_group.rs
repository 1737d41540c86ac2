//! Where a unit is sent.

use smallvec::SmallVec;

use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// A goal, with all the agents of one kind and one team that head there. They are all solid, or none is.
#[derive(Debug)]
pub(crate) struct GoalGroup {
    pub kind: usize,
    /// The positions that they head for.
    pub goal: Rects,
    /// If they flee: the positions that are too near. They have then arrived anywhere else.
    pub flees_from: Option<Box<Rects>>,
    pub agents: SmallVec<[usize; 2]>,
    /// Whether the goal is only the nearest that they can get to the one that they were sent to.
    pub is_stand_in: bool,
}

/// What a memo knows a goal by: a byte each of its column, its row and a hash. It is the same on every replica.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct GoalMark(pub u32);

impl GoalMark {
    /// Whether the two goals lie a step or two apart.
    pub fn is_near(self, other: Self) -> bool {
        [0, 8].into_iter().all(|shift| ((self.0 >> shift).wrapping_sub(other.0 >> shift) as i8).unsigned_abs() <= 2)
    }
}

impl GoalGroup {
    /// Whether an agent at `pos` has arrived.
    #[inline]
    pub(super) fn is_done_at(&self, pos: Pos) -> bool {
        self.flees_from.as_ref().map_or_else(|| self.goal.contains(pos), |too_near| !too_near.contains(pos))
    }

    pub(super) fn mark(&self) -> GoalMark {
        let rects = self.flees_from.as_deref().unwrap_or(&self.goal);
        let corners = rects.all().iter().flat_map(|rect| [rect.min, rect.max]);
        let hash = corners.fold(1, |hash, corner| mix(hash ^ u64::from(corner.key()))) >> 56;
        GoalMark(u32::from_le_bytes([rects.hull.min.x as u8, rects.hull.min.y as u8, hash as u8, 0]))
    }
}

/// Scrambles the bits of a number.
#[inline]
pub(super) fn mix(number: u64) -> u64 {
    let product = (number ^ number >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let product = (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    product ^ product >> 32
}
