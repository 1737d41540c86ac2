//! Keeps lookups exact while a few cells differ from what was indexed, as when doors open and shut, or a request has a
//! few obstacles or penalties.
//!
//! Distances are right if each is the least, over its position's steps, of the step's cost plus the distance from where
//! it leads. Only positions beside a changed cell have other steps than they had, and their distances are worked out
//! anew. That seldom leaves a position on the ring around them *inconsistent*, as most have several best steps. The
//! labels hold for every position whose way to the goal cannot lead through an inconsistent one.

use super::Hubs;
use super::distances::{HubDistances, NO_PATH};
use super::query::HubScratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::{Bound, Rects};
use crate::engine::switches::Speedup;
use crate::engine::view::scene::Scene;

/// With more lookups than this for each goal, a search is quicker. A door of one cell takes about 25.
const MAX_LOOKUPS: u64 = 400;
/// Each lookup asks of each doorway whether it may matter, so with more of them a search is quicker.
const MAX_DOORWAYS: usize = 32;
/// More changed cells, obstacles and penalties than this are not even sorted into doorways.
const MAX_CHANGES: usize = 200;

/// Changed cells that lie together.
struct Doorway {
    /// The cells, and every position beside them.
    area: Rect,
    /// Whether the lists below are those for the goal that is aimed at.
    is_examined: bool,
    /// The distance from each position of [`Doorway::surroundings`], in reading order.
    distances: Vec<u64>,
    /// The inconsistent positions, each with a cost from there to the goal. A distance is in doubt if the way by one of
    /// them could cost as little.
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

/// The distances in a scene that may differ a little from the indexed ground. They are in the scene's units.
pub(crate) struct CurrentDistances<'a> {
    hubs: &'a Hubs,
    indexed: HubDistances<'a>,
    scene: &'a Scene,
    /// The scene's units in one of the labels'.
    quantum: u64,
    doorways: Vec<Doorway>,
    /// The lookups that doorways may still take for the goal that is aimed at.
    lookups_left: u64,
}

impl<'a> CurrentDistances<'a> {
    /// Returns `None` if `scene` differs too much.
    pub fn new(
        hubs: &'a Hubs,
        scene: &'a Scene,
        is_view_as_indexed: bool,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        let (costs, steps) = (scene.scale().cheapest, hubs.steps);
        let quantum = costs.straight / steps.straight;
        let is_multiple = (steps.straight * quantum, steps.diagonal * quantum) == (costs.straight, costs.diagonal);
        if scene.view.features != Features::NONE || !is_multiple {
            return Ok(None);
        }
        let edited = match is_view_as_indexed {
            true => Some(Vec::new()),
            false => {
                hubs.differences(&scene.view.passability.free.rows, |then, now| then ^ now, MAX_CHANGES, budget)?
            }
        };
        let Some(edited) = edited else { return Ok(None) };
        let changed: Vec<Rect> =
            edited.into_iter().map(Rect::from).chain(scene.overlaid()).take(MAX_CHANGES + 1).collect();
        let doorway = |area| Doorway { area, is_examined: false, distances: Vec::new(), inconsistent: Vec::new() };
        let doorways: Vec<Doorway> = areas_around(&changed, scene.bounds()).into_iter().map(doorway).collect();
        budget.spend((changed.len() * doorways.len()) as u64 / 16)?;
        let is_worth_it = changed.len() <= MAX_CHANGES
            && doorways.len() <= if hubs.is_slow || !Speedup::Doorways.is_on() { 0 } else { MAX_DOORWAYS };
        let current = || Self { hubs, indexed: HubDistances::new(hubs), scene, quantum, doorways, lookups_left: 0 };
        Ok(is_worth_it.then(current))
    }

    /// Whether nothing differs, so that no lookup has to be checked.
    pub fn is_fresh(&self) -> bool {
        self.doorways.is_empty()
    }

    /// As [`HubDistances::aim_at`].
    pub fn aim_at(&mut self, goal: &Rects, scratch: &mut HubScratch, budget: &mut Budget) -> Result<bool, Stop> {
        self.doorways.iter_mut().for_each(|doorway| doorway.is_examined = false);
        self.lookups_left = MAX_LOOKUPS;
        self.indexed.aim_at(goal, scratch, budget)
    }

    /// What knows the distances on the indexed ground.
    pub fn indexed(&mut self) -> &mut HubDistances<'a> {
        &mut self.indexed
    }

    /// Adds to `known` the distance to the `goal` that is aimed at from each of `positions`, which are `from` or a step
    /// from it. Returns false if the labels cannot tell, or if a change may matter.
    #[inline]
    pub fn look_up(
        &mut self,
        from: Pos,
        positions: &[Pos],
        goal: &Rects,
        known: &mut Vec<Bound>,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        let doorway_at =
            |doorways: &[Doorway], pos: Pos| doorways.iter().position(|doorway| doorway.area.contains(pos));
        // On the indexed ground, the ends of two steps from a free position are at most two diagonal steps apart.
        let is_as_indexed = self.hubs.free.rows.get(from) && doorway_at(&self.doorways, from).is_none();
        let (apart, mut at_least) = (if is_as_indexed { 2 * self.hubs.steps.diagonal } else { NO_PATH }, 0);
        for &pos in positions {
            if goal.contains(pos) {
                known.push(Bound::exactly(0));
                continue;
            }
            let distance = match doorway_at(&self.doorways, pos) {
                _ if pos == from && !self.scene.passability().is_free(pos) => None,
                Some(number) => self.examined(number, goal, scratch, budget)?.map(|it| it.distances[it.place(pos)]),
                None => self.indexed.look_up(pos, at_least, scratch, budget)?.map(|distance| {
                    at_least = at_least.max(distance.saturating_sub(apart));
                    distance.saturating_mul(self.quantum)
                }),
            };
            match distance {
                Some(distance) if self.is_fresh() || self.holds(pos, distance, goal, scratch, budget)? => {
                    known.push(Bound::exactly(distance));
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Whether no doorway can change the `distance` from `pos`.
    fn holds(
        &mut self,
        pos: Pos,
        distance: u64,
        goal: &Rects,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        let (topology, steps) = (self.hubs.topology(), self.scene.scale().cheapest);
        for number in 0..self.doorways.len() {
            let area = self.doorways[number].surroundings();
            if topology.distance(steps, pos, area) + topology.distance_between(steps, area, goal.hull) > distance {
                continue;
            }
            let Some(doorway) = self.examined(number, goal, scratch, budget)? else { return Ok(false) };
            if doorway.inconsistent.iter().any(|&(by, onward)| steps.octile(pos, by).saturating_add(onward) <= distance)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fills in a doorway's lists, the first time for each goal. Returns `None` if the index cannot tell, or would take
    /// too long.
    fn examined(
        &mut self,
        number: usize,
        goal: &Rects,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<&Doorway>, Stop> {
        let (hubs, scene, quantum, doorway) = (self.hubs, self.scene, self.quantum, &mut self.doorways[number]);
        if doorway.is_examined {
            return Ok(Some(doorway));
        }
        let Some(left) = self.lookups_left.checked_sub(doorway.surroundings().cells()) else { return Ok(None) };
        self.lookups_left = left;
        let (rules, topology) = (scene.move_rules(), scene.topology());
        let is_free = |pos: Pos| rules.free.bounds().contains(pos) && rules.free.get(pos);
        let steps_from = |pos: Pos| {
            let step = move |dir| {
                (topology.step(pos, dir), topology.step_cost(scene.costs_onto(topology.step(pos, dir)), dir))
            };
            rules.steps_from(pos).map(step)
        };
        let mut indexed = |pos: Pos, budget: &mut Budget| match is_free(pos) {
            true if goal.contains(pos) => Ok(Some(0)),
            true if hubs.free.rows.get(pos) => {
                Ok(self.indexed.look_up(pos, 0, scratch, budget)?.map(|distance| distance.saturating_mul(quantum)))
            }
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
            // A way that is lost puts in doubt each distance that it equalled, so it counts at its old cost. A new way
            // puts in doubt only the distances that it beats, so it counts at one more than its cost.
            let was = old[doorway.place(pos)];
            doorway.inconsistent.extend((least != was).then(|| (pos, was.min(least.saturating_add(1)))));
        }
        doorway.is_examined = true;
        Ok(Some(doorway))
    }
}

/// Covers the `changed` positions and those beside them with rectangles whose rings do not overlap.
fn areas_around(changed: &[Rect], map: Rect) -> Vec<Rect> {
    let mut areas: Vec<Rect> = Vec::new();
    for positions in changed {
        let mut area = positions.grown(1, 1).clip(map);
        while let Some(place) = areas.iter().position(|other| other.grown(2, 2).overlaps(area)) {
            area = area.hull(areas.swap_remove(place));
        }
        areas.push(area);
    }
    areas
}
