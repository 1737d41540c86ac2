//! The distances from many positions to one goal, which is all that a crowd asks of the index.
//!
//! A position's distance is the least of those by way of the subgoals that its scan finds. Positions near each other
//! find mostly the same subgoals, and units follow each other over the same positions, so both are remembered.

use std::ops::Range;

use super::Hubs;
use super::query::{HubScratch, LOOKUP_WORK};
use super::side::{Climb, JOINED, Visit};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// The distance of a position that has no path to the goal.
pub(crate) const NO_PATH: u64 = u64::MAX;
/// Positions this far apart along both axes share a slot for their scans.
const SCAN_PERIOD: usize = 256;
/// All scans are forgotten once they have found this many subgoals together.
const MOST_FOUND: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
struct Scan {
    /// The index's serial number, and the key of the position that was scanned from.
    of: (u32, u32),
    found: Range<u32>,
}

/// What one thread remembers of its lookups.
#[derive(Debug, Default)]
pub(super) struct Remembered {
    scans: Vec<Scan>,
    /// The nodes that the scans found.
    found: Vec<u32>,
    /// By node: the number of the goal that it was last looked up for, and its distance from that.
    distances: Vec<(u64, u64)>,
    goal: u64,
}

impl Remembered {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.scans) + size_of_val(&*self.found) + size_of_val(&*self.distances)
    }

    /// Scans from `pos`, unless it has. Returns the place of the result in `found`.
    #[inline]
    fn scan(&mut self, hubs: &Hubs, pos: Pos, climb: &mut Climb) -> Range<usize> {
        let slot = pos.y as usize % SCAN_PERIOD * SCAN_PERIOD + pos.x as usize % SCAN_PERIOD;
        if self.scans.get(slot).is_none_or(|scan| scan.of != (hubs.serial, pos.key())) {
            if self.scans.is_empty() || self.found.len() > MOST_FOUND {
                self.scans = vec![Scan::default(); SCAN_PERIOD * SCAN_PERIOD];
                self.found.clear();
            }
            let first = self.found.len() as u32;
            self.found.extend(hubs.subgoals_seen_from(pos, climb).iter().filter_map(|subgoal| hubs.ids.get(*subgoal)));
            self.scans[slot] = Scan { of: (hubs.serial, pos.key()), found: first..self.found.len() as u32 };
        }
        self.scans[slot].found.start as usize..self.scans[slot].found.end as usize
    }
}

impl Hubs {
    /// Marks the hubs of `goal` for the lookups that follow. Returns false if a search will do better.
    pub fn aim_at(&self, goal: &Rects, scratch: &mut HubScratch, budget: &mut Budget) -> Result<bool, Stop> {
        let HubScratch { from, climb, remembered, .. } = scratch;
        let side = &mut from.side;
        let mut joined = side.outline(goal.all(), |pos| self.free.rows.get(pos));
        if self.is_fully_labelled() && joined.is_some() {
            side.visits.clear();
            for &end in &side.ends {
                let found = remembered.scan(self, end, climb);
                let distance = |node: u32| self.steps.octile(end, self.hierarchy.positions[node as usize]) as u32;
                let visit = |&node: &u32| Visit { node, distance: distance(node), from: end.key(), edge: JOINED };
                side.visits.extend(remembered.found[found].iter().map(visit));
            }
            joined = side.top_with_all();
            remembered.goal += 1;
            remembered.distances.resize(self.hierarchy.len().max(remembered.distances.len()), (0, 0));
        } else {
            joined = joined.and_then(|()| self.join(side, climb));
        }
        if joined.is_some() {
            self.mark(from);
        }
        scratch.pay(LOOKUP_WORK / 4 + scratch.from.side.visits.len() as u64 / 2, budget)?;
        Ok(joined.is_some())
    }

    /// Looks up the distance from a free position outside the goal, which is known to be `at_least` so much. Returns
    /// `None` if the index cannot tell.
    #[inline]
    pub fn distance_from(
        &self,
        (pos, at_least): (Pos, u64),
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<u64>, Stop> {
        scratch.pay(1 + scratch.from.side.ends.len() as u64, budget)?;
        let HubScratch { from: goal, to, climb, remembered } = scratch;
        if !self.is_fully_labelled() {
            to.only(pos);
            return Ok(self.join(to, climb).map(|()| self.meet(goal, to).map_or(NO_PATH, |(distance, _)| distance)));
        }
        let (found, mut least) = (remembered.scan(self, pos, climb), NO_PATH);
        for &node in &remembered.found[found] {
            let (subgoal, known) = (self.hierarchy.positions[node as usize], &mut remembered.distances[node as usize]);
            if known.0 != remembered.goal {
                *known = (remembered.goal, self.distance_to_subgoal(goal, node, subgoal).unwrap_or(NO_PATH));
            }
            least = least.min(known.1.saturating_add(self.steps.octile(pos, subgoal)));
        }
        for &end in &goal.side.ends {
            if (at_least..least).contains(&self.steps.octile(pos, end)) && self.is_clear(pos, end) {
                least = self.steps.octile(pos, end);
            }
        }
        Ok(Some(least))
    }
}
