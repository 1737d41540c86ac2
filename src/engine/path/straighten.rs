//! Reorders the steps of a path so that it makes few turns.
//!
//! On ground of one cost, steps cost the same in whatever order they come. So each leg, from the first to the last,
//! takes over as many of the later steps in its direction as the ground allows. Stairs along a slanted wall become two
//! straight lines.

use super::Path;
use crate::engine::geometry::Pos;
use crate::engine::topology::Topology;

/// Where two straightened paths are joined, this many corners before the joint are worth a second look.
const NEAR_JOINT: u32 = 4;

impl Path {
    /// Reorders the steps of a path that has no links or seams. `is_clear` says whether a unit can walk a line of steps
    /// in one direction, on ground that costs what the path's does.
    #[inline]
    pub fn straighten(&mut self, mut is_clear: impl FnMut(Pos, Pos) -> bool) {
        let (mut read, mut written, last) = (0, 1, self.corners.len() as u32 - 1);
        for skipped in std::mem::take(&mut self.straightened).into_iter().chain(std::iter::once(last..last)) {
            while read < skipped.start as usize {
                let next = read
                    + self.topology.specialised(
                        #[inline(always)]
                        |topology| take_over(&mut self.corners[read..], topology, &mut is_clear),
                    );
                self.corners[written] = self.corners[next];
                (read, written) = (next, written + 1);
            }
            if let Some(count) = (skipped.end as usize).checked_sub(read) {
                self.corners.copy_within(read + 1..=read + count, written);
                (read, written) = (read + count, written + count);
            }
        }
        self.corners.truncate(written);
    }

    /// Goes on through the `corners` of a path that has been straightened.
    #[inline]
    pub fn follow_straightened(&mut self, corners: impl Iterator<Item = Pos>) {
        let first = self.corners.len() as u32 + 1;
        self.follow(corners);
        if self.corners.len() as u32 > first + NEAR_JOINT + 1 {
            self.straightened.push(first..self.corners.len() as u32 - NEAR_JOINT);
        }
    }
}

/// Lengthens the first leg of `corners` by later steps in its direction. Returns the index of the corner at which it
/// then ends. The corners between that and the first are no longer on the path.
#[inline(always)]
fn take_over(corners: &mut [Pos], topology: Topology, is_clear: &mut impl FnMut(Pos, Pos) -> bool) -> usize {
    let &mut [start, mut turn, second, _, ..] = corners else { return 1 };
    let (along, across) = (topology.direction(start, turn), topology.direction(turn, second));
    let steps = |corners: &[Pos], leg: usize| topology.steps_between(corners[leg], corners[leg + 1]);

    // Go on beside the stairs as far as possible. `last` is the last of their legs that has been passed.
    let mut last = 0;
    while let [_, from, corner, to, ..] = corners[last..]
        && (topology.direction(from, corner) == across) & (topology.direction(corner, to) == along)
        && let farther = topology.run(turn, along, steps(corners, last + 2))
        && is_clear(turn, farther)
    {
        (turn, last) = (farther, last + 2);
    }

    // Turn at the farthest place from which one leg leads back to the stairs.
    while last > 0 {
        let back = corners[last + 1];
        if is_clear(turn, back) {
            let goes_on = corners.get(last + 2).is_some_and(|next| topology.direction(back, *next) == across);
            corners[last + usize::from(goes_on)] = turn;
            return last + usize::from(goes_on);
        }
        (turn, last) = (topology.run(turn, along.opposite(), steps(corners, last)), last - 2);
    }
    1
}
