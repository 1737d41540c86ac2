//! The distances from many positions to one goal, which is all that a crowd asks of the index.
//!
//! A position's distance is the least of those by way of the subgoals that its scan finds. Units follow each other over
//! the same positions, and each sees mostly the same subgoals from one tick to the next. So a thread remembers its
//! latest scans, and for each goal the latest distances.

use std::ops::Range;

use foldhash::HashMap;

use super::Hubs;
use super::query::{HubScratch, LOOKUP_WORK};
use super::side::{Climb, JOINED, Visit};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;

/// The distance of a position that has no path to the goal.
pub(crate) const NO_PATH: u64 = u64::MAX;
/// Positions this far apart along both axes share a slot for their scans.
const SCAN_PERIOD: usize = 256;
/// All scans are forgotten once they have found this many subgoals together, and all goals once they are so many.
const MOST_FOUND: usize = 1 << 19;
const MOST_GOALS: usize = 4096;
/// Nodes whose numbers differ by a multiple of this share a pair of slots for their distances to a goal.
const NODE_PERIOD: usize = 64;

/// A node, and a distance to or from it.
type Reached = (u32, u32);
const UNKNOWN: Reached = (u32::MAX, 0);

#[derive(Clone, Debug, Default)]
struct Scan {
    /// The index's serial number, and the key of the position that was scanned from.
    of: (u32, u32),
    found: Range<u32>,
}

/// The latest distances to one goal. [`u32::MAX`] stands for no path.
#[derive(Debug)]
struct ToGoal {
    /// By a position's key. Those of any 4 × 4 square have slots of their own.
    from_positions: [(u32, u32); 16],
    /// By node, the newer of a pair first.
    from_subgoals: [[Reached; 2]; NODE_PERIOD],
}

/// What one thread remembers of its lookups.
#[derive(Debug, Default)]
pub(super) struct Remembered {
    scans: Vec<Scan>,
    found: Vec<Reached>,
    /// By an index's serial number and a goal of one rectangle, its place in `to_goals`.
    goals: HashMap<(u32, Rect), usize>,
    to_goals: Vec<ToGoal>,
    /// The place of the goal that is aimed at, and whether its hubs have been marked yet.
    aim: (usize, bool),
}

impl Remembered {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.scans) + size_of_val(&*self.found) + size_of_val(&*self.to_goals)
    }

    /// Scans from `pos`, unless it has. Returns the place of the result in `found`.
    #[inline]
    fn scan(&mut self, hubs: &Hubs, pos: Pos, climb: &mut Climb) -> Range<usize> {
        let slot = pos.y as usize % SCAN_PERIOD * SCAN_PERIOD + pos.x as usize % SCAN_PERIOD;
        if self.scans[slot].of != (hubs.serial, pos.key()) {
            let first = self.found.len() as u32;
            let found = |subgoal: &Pos| Some((hubs.ids.get(*subgoal)?, hubs.steps.octile(pos, *subgoal) as u32));
            self.found.extend(hubs.subgoals_seen_from(pos, climb).iter().filter_map(found));
            self.scans[slot] = Scan { of: (hubs.serial, pos.key()), found: first..self.found.len() as u32 };
        }
        self.scans[slot].found.start as usize..self.scans[slot].found.end as usize
    }

    /// Makes room for more scans, if there is none.
    #[inline]
    fn make_room(&mut self) {
        if self.scans.is_empty() || self.found.len() > MOST_FOUND {
            self.scans = vec![Scan::default(); SCAN_PERIOD * SCAN_PERIOD];
            self.found.clear();
            self.found.reserve(2 * MOST_FOUND);
        }
    }

    /// Finds or makes the place of a goal's distances.
    fn aim_at(&mut self, serial: u32, goal: &Rects) {
        if self.to_goals.len() == MOST_GOALS {
            self.goals.clear();
            self.to_goals.clear();
        }
        let new = self.to_goals.len();
        self.aim =
            (if goal.all().len() == 1 { *self.goals.entry((serial, goal.hull)).or_insert(new) } else { new }, false);
        if self.aim.0 == new {
            self.to_goals.push(ToGoal { from_positions: [UNKNOWN; 16], from_subgoals: [[UNKNOWN; 2]; NODE_PERIOD] });
        }
    }
}

impl Hubs {
    /// Takes `goal` as that of the lookups that follow. Returns false if a search will do better.
    pub fn aim_at(&self, goal: &Rects, scratch: &mut HubScratch, budget: &mut Budget) -> Result<bool, Stop> {
        let mut is_usable = scratch.from.side.outline(goal.all(), |pos| self.free.rows.get(pos)).is_some();
        if self.is_fully_labelled() {
            scratch.remembered.aim_at(self.serial, goal);
        } else if is_usable {
            is_usable = self.join(&mut scratch.from.side, &mut scratch.climb).is_some();
            is_usable.then(|| self.mark(&mut scratch.from));
        }
        scratch.pay(LOOKUP_WORK / 4, budget)?;
        Ok(is_usable)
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
        if !self.is_fully_labelled() {
            scratch.to.only(pos);
            let joined = self.join(&mut scratch.to, &mut scratch.climb);
            return Ok(joined.map(|()| self.meet(&scratch.from, &scratch.to).map_or(NO_PATH, |(distance, _)| distance)));
        }
        let (aim, slot) = (scratch.remembered.aim.0, (pos.y % 4 * 4 + pos.x % 4) as usize);
        let mut known = scratch.remembered.to_goals[aim].from_positions[slot];
        if known.0 != pos.key() {
            let Some(distance) = self.by_scan((pos, at_least), scratch) else { return Ok(None) };
            known = (pos.key(), distance);
            scratch.remembered.to_goals[aim].from_positions[slot] = known;
        }
        Ok(Some(if known.1 == u32::MAX { NO_PATH } else { known.1.into() }))
    }

    /// Works out the distance from `pos` by way of the subgoals that it sees, or of none.
    #[inline(never)]
    fn by_scan(&self, (pos, at_least): (Pos, u64), scratch: &mut HubScratch) -> Option<u32> {
        scratch.remembered.make_room();
        let mut least = u32::MAX;
        for place in scratch.remembered.scan(self, pos, &mut scratch.climb) {
            let Remembered { found, to_goals, aim, .. } = &scratch.remembered;
            let (node, to_node) = found[place];
            let [newer, older] = to_goals[aim.0].from_subgoals[node as usize % NODE_PERIOD];
            let known = std::hint::select_unpredictable(newer.0 == node, newer, older);
            let onward = if known.0 == node { known.1 } else { self.look_up_subgoal(node, scratch)? };
            least = least.min(onward.saturating_add(to_node));
        }
        for &end in &scratch.from.side.ends {
            if (at_least..least.into()).contains(&self.steps.octile(pos, end)) && self.is_clear(pos, end) {
                least = self.steps.octile(pos, end) as u32;
            }
        }
        Some(least)
    }

    /// Reads a subgoal's distance to the goal off the labels, and remembers it.
    #[inline(never)]
    fn look_up_subgoal(&self, node: u32, scratch: &mut HubScratch) -> Option<u32> {
        let HubScratch { from, climb, remembered, .. } = scratch;
        if !remembered.aim.1 {
            from.side.visits.clear();
            for &end in &from.side.ends {
                let found = remembered.scan(self, end, climb);
                let visit = |&(node, distance): &Reached| Visit { node, distance, from: end.key(), edge: JOINED };
                from.side.visits.extend(remembered.found[found].iter().map(visit));
            }
            from.side.top_with_all()?;
            self.mark(from);
            remembered.aim.1 = true;
            climb.unpaid_work += from.side.visits.len() as u64 / 2;
        }
        climb.unpaid_work += 1 + from.side.ends.len() as u64 / 4;
        let distance = self.distance_to_subgoal(from, node, self.hierarchy.positions[node as usize]);
        let distance = distance.map_or(u32::MAX, |distance| distance as u32);
        let slots = &mut remembered.to_goals[remembered.aim.0].from_subgoals[node as usize % NODE_PERIOD];
        *slots = [(node, distance), slots[0]];
        Some(distance)
    }
}
