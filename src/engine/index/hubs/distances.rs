//! The distances from many positions to one goal, which is all that a crowd asks of the index.
//!
//! A position's distance is the least of those by way of the subgoals that its scan finds.

use std::ops::Range;

use super::Hubs;
use super::query::{HubScratch, LOOKUP_WORK};
use super::remembered::{NODE_PERIOD, Reached, Remembered};
use super::runs::Run;
use super::side::{Climb, JOINED, Visit};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;
use crate::engine::topology::Dir;
use crate::engine::topology::square::SquareGrid;
use crate::lock::locked;

/// The distance of a position that has no path to the goal.
pub(super) const NO_PATH: u64 = u64::MAX;

/// A goal keeps runs only if it has at most this many units. More units follow each other, so their lookups are cheap.
const MOST_RUNS: usize = 16;

/// The lookups of one crowd or matrix. It takes a [`Remembered`] from the index, and hands that back when it is
/// dropped.
pub(crate) struct HubDistances<'a> {
    hubs: &'a Hubs,
    remembered: Remembered,
    /// The place of the goal that is aimed at, and whether its hubs have been marked yet.
    goal: usize,
    is_marked: bool,
    /// How many goals have been aimed at.
    aims: usize,
}

impl Drop for HubDistances<'_> {
    fn drop(&mut self) {
        self.remembered.recount();
        locked(&self.hubs.remembered).push(std::mem::take(&mut self.remembered));
    }
}

impl<'a> HubDistances<'a> {
    pub fn new(hubs: &'a Hubs) -> Self {
        let latest = locked(&hubs.remembered).pop();
        Self {
            hubs,
            remembered: latest.unwrap_or_else(|| Remembered::new(hubs.free.rows.bounds())),
            goal: 0,
            is_marked: false,
            aims: 0,
        }
    }

    /// Takes `goal` as that of the lookups that follow. Returns false if a search will do better.
    pub fn aim_at(&mut self, goal: &Rects, scratch: &mut HubScratch, budget: &mut Budget) -> Result<bool, Stop> {
        let hubs = self.hubs;
        let mut is_usable =
            scratch.from.side.border_of(goal, hubs.most_shared_ends, |pos| hubs.free.rows.get(pos), budget)?;
        if is_usable && hubs.is_fully_labelled() {
            self.aims = (self.aims + 1).min(1 << 16);
            self.remembered.expect_goals(self.aims);
            (self.goal, self.is_marked) = (self.remembered.place_of(goal), false);
        } else if is_usable {
            is_usable = hubs.join(&mut scratch.from.side, &mut scratch.climb).is_some();
            is_usable.then(|| hubs.mark(&mut scratch.from));
        }
        scratch.pay(LOOKUP_WORK / 4, budget)?;
        Ok(is_usable)
    }

    /// Looks up the distance from a free position outside the goal, which is known to be `at_least` so much. Returns
    /// `None` if the index cannot tell.
    #[inline]
    pub fn look_up(
        &mut self,
        pos: Pos,
        at_least: u64,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<u64>, Stop> {
        scratch.pay(1 + scratch.from.side.ends.len() as u64, budget)?;
        if !self.hubs.is_fully_labelled() {
            scratch.to.set_end(pos);
            let joined = self.hubs.join(&mut scratch.to, &mut scratch.climb);
            return Ok(
                joined.map(|()| self.hubs.meet(&scratch.from, &scratch.to).map_or(NO_PATH, |(distance, _)| distance))
            );
        }
        if let Some(distance) = self.remembered.runs[self.goal].iter().find_map(|run| run.distance_from(pos)) {
            return Ok(Some(distance.into()));
        }
        let slot = (pos.y % 4 * 4 + pos.x % 4) as usize;
        let mut known = self.remembered.to_goals[self.goal].from_positions[slot];
        if known.0 != pos.key() {
            let Some(distance) = self.by_scan(pos, at_least, scratch) else { return Ok(None) };
            known = (pos.key(), distance);
            self.remembered.to_goals[self.goal].from_positions[slot] = known;
        }
        Ok(Some(if known.1 == u32::MAX { NO_PATH } else { known.1.into() }))
    }

    /// Prepares for the lookups of one of so many `units` that goes straight on from `from` in direction `dir`.
    #[inline]
    pub fn look_along(
        &mut self,
        (from, dir): (Pos, Dir),
        units: usize,
        goal: &Rects,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let hubs = self.hubs;
        if !hubs.is_fully_labelled() || units > MOST_RUNS || goal.all().len() > 1 || !hubs.free.rows.get(from) {
            return Ok(());
        }
        let runs = &self.remembered.runs[self.goal];
        if runs.iter().any(|run| run.leads_on(from, dir)) {
            return Ok(());
        }
        let own = runs.iter().position(|run| run.steps_to(from).is_some() || run.end().steps_to(from) == 1);
        let before = own.map(|place| runs[place]).filter(|run| run.dir == dir && run.end() == from);
        let Some(distance) = self.look_up(from, 0, scratch, budget)?.filter(|it| *it != NO_PATH) else { return Ok(()) };
        let (distance, step_cost) = (distance as u32, hubs.topology().step_cost(hubs.steps, dir) as u32);
        let run = Run { start: from, dir, steps: 0, strays_after: None, distance, step_cost }.extended(
            before,
            |end, rest| {
                let is_clear = hubs.free.rows.bounds().contains(end) && hubs.is_clear(from, end);
                Ok(is_clear
                    && if goal.contains(end) {
                        rest == 0
                    } else {
                        self.look_up(end, rest, scratch, budget)? == Some(rest)
                    })
            },
        )?;
        self.remembered.keep_run(self.goal, run, own, units);
        Ok(())
    }

    /// Returns the place among the remembered scans of the subgoals that `pos` sees.
    #[inline]
    fn scan(&mut self, pos: Pos, climb: &mut Climb) -> Range<usize> {
        let hubs = self.hubs;
        let reached = |subgoal: &Pos| Some((hubs.ids.get(*subgoal)?, hubs.steps.octile(pos, *subgoal) as u32));
        self.remembered.scan(pos, |found| found.extend(hubs.subgoals_seen_from(pos, climb).iter().filter_map(reached)))
    }

    /// Works out the distance from `pos` by way of the subgoals that it sees, or of none.
    #[inline(never)]
    fn by_scan(&mut self, pos: Pos, at_least: u64, scratch: &mut HubScratch) -> Option<u32> {
        self.remembered.make_room();
        let mut least = u32::MAX;
        for place in self.scan(pos, &mut scratch.climb) {
            let (node, to_node) = self.remembered.found[place];
            let [newer, older] = self.remembered.to_goals[self.goal].from_subgoals[node as usize % NODE_PERIOD];
            let known = std::hint::select_unpredictable(newer.0 == node, newer, older);
            let onward = if known.0 == node { known.1 } else { self.look_up_subgoal(node, scratch)? };
            least = least.min(onward.saturating_add(to_node));
        }
        for &end in &scratch.from.side.ends {
            let direct = self.hubs.steps.octile(pos, end);
            if (at_least..least.into()).contains(&direct) && self.hubs.is_clear(pos, end) {
                least = direct as u32;
            }
        }
        Some(least)
    }

    /// Reads a subgoal's distance to the goal off the labels, and remembers it.
    #[inline(never)]
    fn look_up_subgoal(&mut self, node: u32, scratch: &mut HubScratch) -> Option<u32> {
        let (hubs, HubScratch { from, climb, .. }) = (self.hubs, scratch);
        if !self.is_marked {
            from.side.visits.clear();
            for &end in &from.side.ends {
                let found = self.scan(end, climb);
                let visit = |&(node, distance): &Reached| Visit { node, distance, from: end.key(), edge: JOINED };
                from.side.visits.extend(self.remembered.found[found].iter().map(visit));
            }
            from.side.make_all_tops()?;
            hubs.mark(from);
            self.is_marked = true;
            climb.unpaid_work += from.side.visits.len() as u64 / 2;
        }
        climb.unpaid_work += 1 + from.side.ends.len() as u64 / 4;
        let distance = hubs.distance_to_subgoal(from, node, hubs.hierarchy.positions[node as usize]);
        let distance = distance.map_or(u32::MAX, |distance| distance as u32);
        let slots = &mut self.remembered.to_goals[self.goal].from_subgoals[node as usize % NODE_PERIOD];
        *slots = [(node, distance), slots[0]];
        Some(distance)
    }
}
