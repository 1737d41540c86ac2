//! Where a diagonal step costs what a straight one does, makes it dearer by the least unit. Of the cheapest paths, a
//! search then finds one with the fewest diagonals.

use crate::engine::geometry::Pos;
use crate::engine::search::best_first::{Frontier, Successors};
use crate::engine::topology::{StepCosts, Topology};
use crate::engine::view::scene::Scene;

pub(crate) struct StraightFirst<X> {
    steps: X,
    /// `None` if there are no such ties.
    topology: Option<Topology>,
}

/// In coarser units than these, the surcharge could push a path over its `max_cost`.
const FINE_UNITS: u64 = 1 << 30;

/// What the steps on the cheapest terrain cost with the surcharge, if `scene` gets one.
pub(crate) fn surcharged(scene: &Scene) -> Option<StepCosts> {
    let costs = scene.scale().cheapest;
    (scene.has_free_diagonals() && costs.straight >= FINE_UNITS)
        .then_some(StepCosts { diagonal: costs.diagonal + 1, ..costs })
}

impl<X> StraightFirst<X> {
    /// It changes no cost unless it is `wanted`.
    pub fn new(steps: X, scene: &Scene, wanted: bool) -> Self {
        Self { steps, topology: surcharged(scene).filter(|_| wanted).map(|_| scene.topology()) }
    }
}

impl<X: Successors<Pos>> Successors<Pos> for StraightFirst<X> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        self.steps.expand(pos, parent, &mut Surcharge { frontier, from: pos, topology: self.topology })
    }
}

struct Surcharge<'a, F> {
    frontier: &'a mut F,
    from: Pos,
    topology: Option<Topology>,
}

impl<F: Frontier<Pos>> Frontier<Pos> for Surcharge<'_, F> {
    #[inline(always)]
    fn reach(&mut self, to: Pos, cost: u64, by_link: bool) {
        let is_diagonal = self.topology.is_some_and(|topology| topology.corner_between(self.from, to).is_some());
        self.frontier.reach(to, cost + u64::from(is_diagonal && !by_link), by_link);
    }

    /// Only straight runs pass.
    #[inline(always)]
    fn pass(&mut self, to: Pos, cost: u64) -> bool {
        self.frontier.pass(to, cost)
    }

    #[inline(always)]
    fn cost_so_far(&self) -> u64 {
        self.frontier.cost_so_far()
    }
}
