//! The distances from many positions to one goal, which is all that a crowd asks of the index.
//!
//! A position's distance is the least of those by way of the subgoals that its scan finds.

use super::Hubs;
use super::query::{HubScratch, LOOKUP_WORK};
use super::remembered::{NODE_PERIOD, Reached, Remembered};
use super::side::{JOINED, Visit};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// The distance of a position that has no path to the goal.
pub(crate) const NO_PATH: u64 = u64::MAX;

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
