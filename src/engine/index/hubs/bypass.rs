//! Keeps the labels in use after some cells have been freed.
//!
//! Freed cells add steps, and a few of those make *shortcuts*: ways between two cells that were free before, cheaper
//! than any that the labels know. A cheapest path is then a chain of looked-up paths and shortcuts, which Dijkstra's
//! algorithm finds among the shortcuts' ends, the *portals*.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::Hubs;
use super::query::{HubScratch, LOOKUP_WORK};
use super::side::Side;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::memory::MemoryCharge;
use crate::engine::path::Path;
use crate::engine::topology::{Dir, Dirs};
use crate::engine::view::View;
use crate::engine::view::bitmap::{Bitmap, set_bits};

/// Beyond these, the bypass of each version would cost more than it saves.
const MAX_FREED: usize = 512;
const MAX_PORTALS: usize = 96;
const FAR: u64 = u64::MAX / 4;

#[derive(Debug)]
struct Shortcut {
    /// The number of a portal.
    to: usize,
    cost: u64,
    /// Each position that it enters.
    steps: Vec<Pos>,
}

#[derive(Debug)]
struct Portal {
    pos: Pos,
    side: Side,
    shortcuts: Vec<Shortcut>,
    /// What the labels say it costs to each portal.
    distances: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct Bypass {
    freed: Vec<Pos>,
    portals: Vec<Portal>,
    _charge: MemoryCharge,
}

/// The best way to a portal that a query knows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    cost: u64,
    /// The portal before, and which of its shortcuts leads here. Without one, the way is looked up.
    from: Option<(usize, Option<usize>)>,
    is_open: bool,
}

impl Bypass {
    /// Whether the ends of a query are joined to the same ground as they were when it was indexed.
    pub(super) fn serves(&self, hubs: &Hubs, start: Pos, goal: &Rects) -> bool {
        let first_steps = Rect::from(start).grown(1, 1);
        let is_end = |pos: Pos| goal.hull.contains(pos) && goal.all().iter().any(|rect| rect.contains(pos));
        let steps_off = !hubs.free.rows.get(start);
        !self.freed.iter().any(|pos| is_end(*pos) || (steps_off && first_steps.contains(*pos)))
    }
}

impl Hubs {
    /// Finds the shortcuts that `view` has. Returns `None` if they are too many, or if some ground got cheaper.
    pub fn bypass(&self, view: &View, budget: &mut Budget) -> Result<Option<Bypass>, Stop> {
        budget.spend(view.terrain_costs.len() as u64 / 16)?;
        let now = &view.passability.free.rows;
        if view.terrain_costs.iter().any(|cost| *cost < self.terrain_cost) || !view.links().is_empty() {
            return Ok(None);
        }
        let Some(freed) = self.freed_in(now, budget)? else { return Ok(None) };
        let near = freed.iter().flat_map(|pos| Rect::from(*pos).grown(1, 1).clip(now.bounds()).positions());
        let near: BTreeSet<Pos> = near.filter(|pos| self.free.rows.get(*pos)).collect();
        let (mut scratch, mut portals) = (HubScratch::default(), BTreeMap::<Pos, Vec<(u64, Vec<Pos>)>>::new());
        for from in near {
            let mut ways = self.new_ways(from, now, budget)?;
            if !ways.is_empty() && self.depart(from, &mut scratch).is_none() {
                return Ok(None);
            }
            while let Some((cost, steps)) = ways.pop() {
                scratch.to.only(steps[steps.len() - 1]);
                let Some(()) = self.join(&mut scratch.to, &mut scratch.climb) else { return Ok(None) };
                scratch.pay(LOOKUP_WORK, budget)?;
                if cost < self.distance(&scratch, &scratch.to) {
                    portals.entry(from).or_default().push((cost, steps));
                }
            }
            if portals.len() > MAX_PORTALS {
                return Ok(None);
            }
        }
        let Some(portals) = self.connect(portals, &mut scratch, budget)? else { return Ok(None) };
        let bytes = |portal: &Portal| {
            let shortcuts = portal.shortcuts.iter().map(|it| size_of::<Shortcut>() + size_of_val(&*it.steps));
            size_of::<Portal>()
                + 32 * portal.side.visits.len()
                + size_of_val(&*portal.distances)
                + shortcuts.sum::<usize>()
        };
        let charge = MemoryCharge::new(size_of_val(&*freed) + portals.iter().map(bytes).sum::<usize>());
        Ok(Some(Bypass { freed, portals, _charge: charge }))
    }

    /// Lists the positions that are free `now` and were not when the index was built, unless they are too many.
    fn freed_in(&self, now: &Bitmap, budget: &mut Budget) -> Result<Option<Vec<Pos>>, Stop> {
        let (map, mut freed) = (now.bounds(), Vec::new());
        for y in (0..=map.max.y).filter(|y| !now.shares_band(&self.free.rows, y / 64)) {
            budget.spend(1 + map.width() as u64 / 2048)?;
            for column in 0..=map.max.x / 64 {
                let bits = now.word(y, column) & !self.free.rows.word(y, column);
                freed.extend(set_bits(bits).map(|x| Pos::new(64 * column + x, y)));
            }
            if freed.len() > MAX_FREED {
                return Ok(None);
            }
        }
        Ok(Some(freed))
    }

    /// Finds the cheapest ways by new steps from `from` to the next positions that were free before. Returns the cost
    /// and the steps of each. Whatever has been blocked since counts as free, as it does in the labels.
    fn new_ways(&self, from: Pos, now: &Bitmap, budget: &mut Budget) -> Result<Vec<(u64, Vec<Pos>)>, Stop> {
        let (topology, then) = (self.topology(), &self.free.rows);
        let steps = |around: u16| if Dirs(around).has(Dir::STAY) { topology.openings(around).0 & around } else { 0 };
        let (mut parents, mut ways) = (BTreeMap::new(), Vec::new());
        let mut open = BinaryHeap::from([Reverse((0, from, from))]);
        while let Some(Reverse((cost, pos, parent))) = open.pop() {
            budget.spend(2)?;
            if parents.contains_key(&pos) {
                continue;
            }
            parents.insert(pos, parent);
            if pos != from && then.get(pos) {
                let back = std::iter::successors(Some(pos), |pos| Some(parents[pos]).filter(|parent| *parent != from));
                let mut steps: Vec<Pos> = back.collect();
                steps.reverse();
                ways.push((cost, steps));
                continue;
            }
            let new_steps = Dirs(steps(then.around(pos) | now.around(pos)) & !steps(then.around(pos)));
            open.extend(
                new_steps
                    .map(|dir| Reverse((cost + topology.step_cost(self.steps, dir), topology.step(pos, dir), pos))),
            );
        }
        Ok(ways)
    }

    /// Joins each portal to the graph, and looks up the distances between them.
    fn connect(
        &self,
        found: BTreeMap<Pos, Vec<(u64, Vec<Pos>)>>,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Portal>>, Stop> {
        let positions: Vec<Pos> = found.keys().copied().collect();
        let mut portals: Vec<Portal> = Vec::new();
        for (pos, ways) in found {
            if self.depart(pos, scratch).is_none() {
                return Ok(None);
            }
            // Steps cost the same both ways, so the far end of a shortcut is a portal too.
            let shortcut = |(cost, steps): (u64, Vec<Pos>)| Shortcut {
                to: positions.partition_point(|pos| Some(pos) < steps.last()),
                cost,
                steps,
            };
            let mut distances: Vec<u64> = portals.iter().map(|other| self.distance(scratch, &other.side)).collect();
            portals.iter_mut().zip(&distances).for_each(|(other, distance)| other.distances.push(*distance));
            distances.push(0);
            scratch.pay(LOOKUP_WORK + 8 * portals.len() as u64, budget)?;
            let (side, shortcuts) = (scratch.from.side.clone(), ways.into_iter().map(shortcut).collect());
            portals.push(Portal { pos, side, shortcuts, distances });
        }
        Ok(Some(portals))
    }

    /// The distance from the marked side to `to`, or [`FAR`].
    fn distance(&self, scratch: &HubScratch, to: &Side) -> u64 {
        self.meet(&scratch.from, to).map_or(FAR, |(distance, _)| distance)
    }

    /// Returns a cheapest path from the marked start to the joined goal, with the shortcuts of `bypass`.
    pub(super) fn path_with(&self, bypass: &Bypass, goal: Rect, scratch: &mut HubScratch) -> Option<Path> {
        let (start, direct) = (scratch.from.side.ends[0], self.meet(&scratch.from, &scratch.to));
        let mut best = direct.map_or(FAR, |(distance, _)| distance);
        let least_left = |portal: &Portal| self.topology().distance(self.steps, portal.pos, goal);
        let mut arrivals = std::mem::take(&mut scratch.arrivals);
        arrivals.clear();
        for portal in &bypass.portals {
            // A portal that cannot be on a cheaper path is never opened.
            let is_open = self.steps.octile(start, portal.pos) + least_left(portal) < best;
            let cost = if is_open { self.distance(scratch, &portal.side) } else { 0 };
            scratch.climb.unpaid_work += 1 + 8 * u64::from(is_open);
            arrivals.push(Arrival { cost, from: None, is_open });
        }
        let (mut last, mut is_goal_marked) = (None, false);
        loop {
            let open = arrivals.iter().zip(&bypass.portals).enumerate().filter(|(_, (arrival, _))| arrival.is_open);
            let totals = open.map(|(number, (arrival, portal))| (arrival.cost + least_left(portal), number));
            let Some((_, number)) = totals.min().filter(|(total, _)| *total < best) else { break };
            let (portal, Arrival { cost, from, .. }) = (&bypass.portals[number], arrivals[number]);
            arrivals[number].is_open = false;
            scratch.climb.unpaid_work += 1 + arrivals.len() as u64 / 16;
            let mut offer = |to: usize, step: u64, shortcut: Option<usize>| {
                if cost + step < arrivals[to].cost {
                    arrivals[to] = Arrival { cost: cost + step, from: Some((number, shortcut)), is_open: true };
                }
            };
            portal.shortcuts.iter().enumerate().for_each(|(index, it)| offer(it.to, it.cost, Some(index)));
            // Two looked-up ways in a row are no better than one.
            if matches!(from, Some((_, Some(_)))) {
                portal.distances.iter().enumerate().for_each(|(to, distance)| offer(to, *distance, None));
                if !std::mem::replace(&mut is_goal_marked, true) {
                    scratch.goal.side.clone_from(&scratch.to);
                    self.mark(&mut scratch.goal);
                }
                let left = self.meet(&scratch.goal, &portal.side).map_or(FAR, |(distance, _)| distance);
                if cost + left < best {
                    (best, last) = (cost + left, Some(number));
                }
            }
        }
        let path = match last {
            Some(last) => self.unpack_chain(bypass, &arrivals, last, scratch),
            None => direct.map(|(_, meeting)| self.unpack(meeting, &scratch.from.side, &scratch.to)),
        };
        scratch.arrivals = arrivals;
        path
    }

    /// Puts together the path to the portal `last`, and from there to the goal.
    fn unpack_chain(
        &self,
        bypass: &Bypass,
        arrivals: &[Arrival],
        last: usize,
        scratch: &mut HubScratch,
    ) -> Option<Path> {
        let mut chain: Vec<usize> = std::iter::successors(Some(last), |at| Some(arrivals[*at].from?.0)).collect();
        let mut path = self.path(&scratch.from, &bypass.portals[chain.pop()?].side)?;
        let look_up = |from: usize, to: Option<usize>, scratch: &mut HubScratch| {
            scratch.from.side.clone_from(&bypass.portals[from].side);
            self.mark(&mut scratch.from);
            scratch.climb.unpaid_work += LOOKUP_WORK;
            self.path(&scratch.from, to.map_or(&scratch.to, |to| &bypass.portals[to].side))
        };
        for &number in chain.iter().rev() {
            match arrivals[number].from? {
                (from, Some(index)) => bypass.portals[from].shortcuts[index].steps.iter().for_each(|pos| path.go(*pos)),
                (from, None) => path.follow(look_up(from, Some(number), scratch)?.corners.into_iter().skip(1)),
            }
        }
        path.follow(look_up(last, None, scratch)?.corners.into_iter().skip(1));
        Some(path)
    }
}
