//! Keeps a crowd's lookups exact while a few cells differ from what was indexed, as when doors open and shut.
//!
//! Distances are right if each is the least, over its position's steps, of the step's cost plus the distance from where
//! it leads. Only positions beside a changed cell have other steps than they had, and their distances are worked out
//! anew. That seldom leaves a position on the ring around them *inconsistent*, as most have several best steps. The labels
//! hold for every position whose way to the goal cannot lead through an inconsistent one.

use super::Hubs;
use super::distances::{HubDistances, NO_PATH};
use super::query::HubScratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::index::Staleness;
use crate::engine::view::View;
use crate::engine::view::move_rules::MoveRules;

/// With more lookups than this for each goal, a search is quicker. A door of one cell takes about 25.
const MAX_LOOKUPS: u64 = 400;

/// Changed cells that lie together.
struct Doorway {
    /// The cells, and every position beside them.
    area: Rect,
    /// Whether the lists below are those for the goal that is aimed at.
    is_examined: bool,
    /// The distance from each position of [`Doorway::surroundings`], in reading order.
    distances: Vec<u64>,
    /// Each with what the rest of a way through it may cost. A way that costs no more than a distance puts that in doubt.
    inconsistent: Vec<(Pos, u64)>,
}

impl Doorway {
    /// Its area and the ring around that.
    fn surroundings(&self) -> Rect {
        self.area.grown(1, 1)
    }

    fn place(&self, pos: Pos) -> usize {
        let within = self.surroundings();
        ((pos.y - within.min.y) * within.width() + pos.x - within.min.x) as usize
    }

    /// Replaces the distances from `positions`, which lie in its area, by those that their steps lead to.
    fn work_out<I: Iterator<Item = (Pos, u64)>>(
        &mut self,
        positions: &[Pos],
        steps: impl Fn(Pos) -> I,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        for &pos in positions {
            let place = self.place(pos);
            self.distances[place] = NO_PATH;
        }
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            budget.spend(positions.len() as u64)?;
            for &pos in positions {
                let ways = steps(pos).map(|(next, cost)| self.distances[self.place(next)].saturating_add(cost));
                let (place, least) = (self.place(pos), ways.min().unwrap_or(NO_PATH));
                has_fallen |= std::mem::replace(&mut self.distances[place], least) != least;
            }
        }
        Ok(())
    }
}

/// The distances on a version of the map that may differ a little from the indexed one.
pub(crate) struct CurrentDistances<'a> {
    hubs: &'a Hubs,
    indexed: HubDistances<'a>,
    rules: MoveRules<'a>,
    doorways: Vec<Doorway>,
}

impl<'a> CurrentDistances<'a> {
    /// `view` must be plain ground. Returns `None` if it differs too much.
    pub fn new(
        hubs: &'a Hubs,
        (view, staleness): (&'a View, Staleness),
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        let rules = view.move_rules(&view.passability);
        let changed = match staleness {
            Staleness::Fresh => Some(Vec::new()),
            _ => hubs.differences(rules.free, |then, now| then ^ now, MAX_LOOKUPS as usize / 2, budget)?,
        };
        let Some(changed) = changed.filter(|_| view.scale.cheapest.smallest() == hubs.steps) else { return Ok(None) };
        let doorway = |area| Doorway { area, is_examined: false, distances: Vec::new(), inconsistent: Vec::new() };
        let doorways: Vec<Doorway> = areas_around(&changed, view.bounds()).into_iter().map(doorway).collect();
        let lookups: u64 = doorways.iter().map(|doorway| doorway.surroundings().cells()).sum();
        budget.spend((changed.len() * doorways.len()) as u64 / 16)?;
        let is_worth_it = lookups <= if hubs.is_slow { 0 } else { MAX_LOOKUPS };
        Ok(is_worth_it.then(|| Self { hubs, indexed: HubDistances::new(hubs), rules, doorways }))
    }

    /// Whether nothing differs, so that no lookup has to be checked.
    pub fn is_fresh(&self) -> bool {
        self.doorways.is_empty()
    }

    /// As [`HubDistances::aim_at`].
    pub fn aim_at(&mut self, goal: &Rects, scratch: &mut HubScratch, budget: &mut Budget) -> Result<bool, Stop> {
        self.doorways.iter_mut().for_each(|doorway| doorway.is_examined = false);
        self.indexed.aim_at(goal, scratch, budget)
    }

    /// As [`HubDistances::look_up`], for the `goal` that is aimed at. Also returns `None` if a change may matter.
    #[inline]
    pub fn look_up(
        &mut self,
        (pos, at_least): (Pos, u64),
        goal: &Rects,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<u64>, Stop> {
        if self.is_fresh() {
            return self.indexed.look_up((pos, at_least), scratch, budget);
        }
        let distance = match self.doorways.iter().position(|doorway| doorway.area.contains(pos)) {
            Some(number) => {
                self.examined(number, goal, scratch, budget)?.map(|found| found.distances[found.place(pos)])
            }
            None => self.indexed.look_up((pos, 0), scratch, budget)?,
        };
        let Some(distance) = distance else { return Ok(None) };
        let (topology, steps) = (self.hubs.topology(), self.hubs.steps);
        for number in 0..self.doorways.len() {
            let area = self.doorways[number].surroundings();
            if topology.distance(steps, pos, area) + topology.distance_between(steps, area, goal.hull) > distance {
                continue;
            }
            let Some(doorway) = self.examined(number, goal, scratch, budget)? else { return Ok(None) };
            if doorway.inconsistent.iter().any(|&(by, onward)| steps.octile(pos, by) + onward <= distance) {
                return Ok(None);
            }
        }
        Ok(Some(distance))
    }

    /// Fills in a doorway's lists, the first time for each goal. Returns `None` if the index cannot tell.
    fn examined(
        &mut self,
        number: usize,
        goal: &Rects,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<&Doorway>, Stop> {
        let (hubs, rules, doorway) = (self.hubs, self.rules, &mut self.doorways[number]);
        if doorway.is_examined {
            return Ok(Some(doorway));
        }
        let is_free = |pos: Pos| rules.free.bounds().contains(pos) && rules.free.get(pos);
        let steps_from = |pos: Pos| {
            rules
                .steps_from(pos)
                .map(move |dir| (rules.topology.step(pos, dir), rules.topology.step_cost(hubs.steps, dir)))
        };
        let mut indexed = |pos: Pos, budget: &mut Budget| match is_free(pos) {
            true if goal.contains(pos) => Ok(Some(0)),
            true if hubs.free.rows.get(pos) => self.indexed.look_up((pos, 0), scratch, budget),
            _ => Ok(Some(NO_PATH)),
        };
        let old = doorway.surroundings().positions().map(|pos| indexed(pos, budget));
        let Some(old) = old.collect::<Result<Option<Vec<u64>>, Stop>>()? else { return Ok(None) };

        let outside_goal = doorway.surroundings().positions().filter(|pos| is_free(*pos) && !goal.contains(*pos));
        let (inner, ring): (Vec<Pos>, Vec<Pos>) = outside_goal.partition(|pos| doorway.area.contains(*pos));
        doorway.distances.clone_from(&old);
        doorway.work_out(&inner, steps_from, budget)?;

        doorway.inconsistent.clear();
        let (within, new) = (doorway.surroundings(), &doorway.distances);
        for pos in ring {
            let has_changed =
                |(next, _): (Pos, u64)| within.contains(next) && old[doorway.place(next)] != new[doorway.place(next)];
            if !steps_from(pos).any(has_changed) {
                continue;
            }
            let mut least = NO_PATH;
            for (next, cost) in steps_from(pos) {
                let onward =
                    if within.contains(next) { Some(new[doorway.place(next)]) } else { indexed(next, budget)? };
                let Some(onward) = onward else { return Ok(None) };
                least = least.min(onward.saturating_add(cost));
            }
            // A new way matters only to those for whom it is cheaper, and a lost one to all who might have taken it.
            let was = old[doorway.place(pos)];
            doorway.inconsistent.extend((least != was).then(|| (pos, was.min(least.saturating_add(1)))));
        }
        doorway.is_examined = true;
        Ok(Some(doorway))
    }
}

/// Covers `cells` and the positions beside them with rectangles whose rings do not overlap.
fn areas_around(cells: &[Pos], map: Rect) -> Vec<Rect> {
    let mut areas: Vec<Rect> = Vec::new();
    for &cell in cells {
        let mut area = Rect::from(cell).grown(1, 1).clip(map);
        while let Some(place) = areas.iter().position(|other| other.grown(2, 2).overlaps(area)) {
            area = area.hull(areas.swap_remove(place));
        }
        areas.push(area);
    }
    areas
}
