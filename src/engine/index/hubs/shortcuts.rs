//! Finds the shortcuts that freed cells make, for the bypass of one version.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::ABILITIES;
use super::Hubs;
use super::bypass::{Bypass, Portal, Shortcut};
use super::query::{HubScratch, LOOKUP_WORK};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::{Dir, Dirs};
use crate::engine::view::View;
use crate::engine::view::bitmap::Bitmap;

/// Beyond these, the bypass of each version would cost more than it saves.
const MAX_FREED: usize = 512;
const MAX_PORTALS: usize = 96;

impl Hubs {
    /// Finds the shortcuts that `view` has. Returns `None` if they are too many, or if some ground got cheaper.
    pub fn bypass(&self, view: &View, budget: &mut Budget) -> Result<Option<Bypass>, Stop> {
        budget.spend(view.terrain_costs.len() as u64 / 16)?;
        let now = &view.passability.free.rows;
        if view.terrain_costs.iter().any(|cost| *cost < self.terrain_cost) || !ABILITIES.include(view.features) {
            return Ok(None);
        }
        let Some(freed) = self.differences(now, |then, now| now & !then, MAX_FREED, budget)? else { return Ok(None) };
        let near = freed.iter().flat_map(|pos| Rect::from(*pos).grown(1, 1).clip(now.bounds()).positions());
        let near: BTreeSet<Pos> = near.filter(|pos| self.free.rows.get(*pos)).collect();
        let (mut scratch, mut portals) = (HubScratch::default(), BTreeMap::<Pos, Vec<(u64, Vec<Pos>)>>::new());
        for from in near {
            let mut ways = self.new_ways(from, now, budget)?;
            if !ways.is_empty() && self.mark_start(from, &mut scratch).is_none() {
                return Ok(None);
            }
            while let Some((cost, steps)) = ways.pop() {
                scratch.to.set_end(steps[steps.len() - 1]);
                let Some(()) = self.join(&mut scratch.to, &mut scratch.climb) else { return Ok(None) };
                scratch.pay(LOOKUP_WORK, budget)?;
                if cost < self.distance_from_marked(&scratch, &scratch.to) {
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
            if self.mark_start(pos, scratch).is_none() {
                return Ok(None);
            }
            // Steps cost the same both ways, so the far end of a shortcut is a portal too.
            let shortcut = |(cost, steps): (u64, Vec<Pos>)| Shortcut {
                to: positions.partition_point(|pos| Some(pos) < steps.last()),
                cost,
                steps,
            };
            let mut distances: Vec<u64> =
                portals.iter().map(|other| self.distance_from_marked(scratch, &other.side)).collect();
            portals.iter_mut().zip(&distances).for_each(|(other, distance)| other.distances.push(*distance));
            distances.push(0);
            scratch.pay(LOOKUP_WORK + 8 * portals.len() as u64, budget)?;
            let (side, shortcuts) = (scratch.from.side.clone(), ways.into_iter().map(shortcut).collect());
            portals.push(Portal { pos, side, shortcuts, distances });
        }
        Ok(Some(portals))
    }
}
