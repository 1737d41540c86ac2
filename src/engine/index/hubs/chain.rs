//! Chains looked-up paths and the shortcuts of a bypass into a cheapest path.

use super::Hubs;
use super::bypass::{Arrival, Bypass, FAR, Portal};
use super::query::{HubScratch, LOOKUP_WORK};
use super::side::Side;
use crate::engine::geometry::Rect;
use crate::engine::path::Path;

impl Hubs {
    /// The distance from the marked side to `to`, or [`FAR`].
    pub(super) fn distance_from_marked(&self, scratch: &HubScratch, to: &Side) -> u64 {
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
            let cost = if is_open { self.distance_from_marked(scratch, &portal.side) } else { 0 };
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
