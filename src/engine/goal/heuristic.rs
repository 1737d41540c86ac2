//! Lower bounds on the cost to the goal that need no index.

use super::Rects;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::search::best_first::{Heuristic, MAX_COST};
use crate::engine::topology::{StepCosts, Topology};
use crate::engine::view::scene::Scene;

/// The cost to the nearest goal over open ground of the cheapest terrain; or, if that is less, the
/// cost to the nearest link that saves anything, plus the least that any such link leaves to pay.
#[derive(Clone, Debug)]
pub(crate) struct OpenGround {
    topology: Topology,
    costs: StepCosts,
    first: Rect,
    /// The other boxes, each with what is left to pay from there.
    more: Vec<(Rect, u64)>,
}

impl OpenGround {
    pub fn new(scene: &Scene, goals: &Rects, costs: StepCosts, budget: &mut Budget) -> Result<Self, Stop> {
        let topology = scene.topology();
        let boxes = goals.boxes(budget)?;
        let (first, mut more) = (boxes[0], boxes[1..].iter().map(|rect| (*rect, 0)).collect::<Vec<_>>());
        if let Some(teleports) = scene.view.teleports(budget)? {
            let left = |&(exits, cost): &(Rect, f64)| {
                let goals = more.iter().map(|(rect, _)| *rect).chain([first]);
                let on_foot = goals.map(|goal| topology.distance_between(costs, exits, goal)).min();
                scene.scale().units(cost) + on_foot.unwrap_or(0)
            };
            let least_left = teleports.exits.iter().map(left).min().unwrap_or(0);
            more.extend(teleports.entrances.iter().map(|rect| (*rect, least_left)));
        }
        Ok(Self { topology, costs, first, more })
    }

    /// The estimate for a search that runs backward, until it has met the units that stand within `starts`.
    pub fn back_to(scene: &Scene, starts: Rect, budget: &mut Budget) -> Result<Self, Stop> {
        let (topology, costs, mut more) = (scene.topology(), scene.scale().cheapest, Vec::new());
        if let Some(teleports) = scene.view.teleports(budget)? {
            let on_foot = |entrances: &Rect| topology.distance_between(costs, starts, *entrances);
            let to_entrance = teleports.entrances.iter().map(on_foot).min().unwrap_or(0);
            more.extend(teleports.exits.iter().map(|(rect, cost)| (*rect, to_entrance + scene.scale().units(*cost))));
        }
        Ok(Self { topology, costs, first: starts, more })
    }
}

impl Heuristic<Pos> for OpenGround {
    #[inline(always)]
    fn estimate(&self, pos: Pos) -> u64 {
        self.topology.specialised(
            #[inline(always)]
            move |topology| {
                let distance = |rect: Rect| topology.distance(self.costs, pos, rect);
                self.more.iter().fold(distance(self.first), |least, (rect, left)| least.min(distance(*rect) + left))
            },
        )
    }

    fn work(&self) -> u64 {
        self.more.len() as u64 / 8
    }
}

/// An estimate that counts `weight` times: the search is greedier, and its path at most that
/// many times the cheapest (Pohl's weighted A*).
pub(crate) struct Weighted<'a, H> {
    pub heuristic: &'a H,
    pub weight: f64,
}

impl<S, H: Heuristic<S>> Heuristic<S> for Weighted<'_, H> {
    #[inline]
    fn estimate(&self, state: S) -> u64 {
        self.heuristic.estimate(state)
    }

    #[inline]
    fn inflate(&self, h: u64) -> u64 {
        h.saturating_add((h as f64 * (self.weight - 1.0)) as u64).min(4 * MAX_COST)
    }

    fn work(&self) -> u64 {
        self.heuristic.work()
    }
}

/// The higher of two lower bounds.
pub(crate) struct Higher<A, B>(pub A, pub B);

impl<A: Heuristic<Pos>, B: Heuristic<Pos>> Heuristic<Pos> for Higher<A, B> {
    #[inline(always)]
    fn estimate(&self, pos: Pos) -> u64 {
        self.0.estimate(pos).max(self.1.estimate(pos))
    }

    fn work(&self) -> u64 {
        self.0.work() + self.1.work()
    }
}
