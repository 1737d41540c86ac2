//! The units in which a crowd compares costs.

use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::index::blocks::Blocks;
use crate::engine::search::best_first::{Frontier, Successors};
use crate::engine::topology::StepCosts;
use crate::engine::view::scene::Scene;

/// The crowd's units to one of an index's, so that a fraction of a step can be told.
pub(super) const PER_INDEX_UNIT: u64 = 1024;
/// A search's straight runs have at most this many steps.
const LONGEST_RUN: u64 = 9;

/// Where an index could be had, costs are rounded as it would round them, so that a search ranks a unit's steps exactly
/// as the index does. Elsewhere they are the scene's own. A free link costs one, so that every step of a cheapest path
/// gets nearer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    index_units_per_unit: Option<f64>,
    /// On the cheapest terrain.
    pub cheapest: StepCosts,
}

impl Metric {
    pub fn of(scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        let scale = scene.scale();
        let rounded = Self::rounding(
            scale.cheapest,
            match () {
                () if scene.is_plain() => {
                    Some(scale.cheapest.smallest().straight as f64 / scale.cheapest.straight as f64)
                }
                () if scene.has(Features::PENALTIES) => None,
                () => Blocks::lanes_per_cost(&scene.view, budget)?.map(|per_cost| per_cost * scale.cost(1)),
            },
        );
        // A run is converted whole, and must come to the same as its steps.
        let adds_up =
            |straight: u64| rounded.convert(LONGEST_RUN * straight) == LONGEST_RUN * rounded.convert(straight);
        let mut terrains = (0..=u16::MAX).take(scene.view.terrain_costs.len());
        Ok(if terrains.all(|id| adds_up(scale.on_terrain(id).straight)) {
            rounded
        } else {
            Self::rounding(scale.cheapest, None)
        })
    }

    fn rounding(cheapest: StepCosts, index_units_per_unit: Option<f64>) -> Self {
        let mut metric = Self { index_units_per_unit, cheapest };
        metric.cheapest =
            StepCosts { straight: metric.convert(cheapest.straight), diagonal: metric.convert(cheapest.diagonal) };
        metric
    }

    /// Converts the cost of a step, a link or a straight run from the scene's units.
    #[inline(always)]
    pub fn convert(self, cost: u64) -> u64 {
        let rounded = |per_unit: f64| (cost as i64 as f64 * per_unit + 0.5) as i64 as u64 * PER_INDEX_UNIT;
        self.index_units_per_unit.map_or(cost, rounded).max(1)
    }

    /// Returns the rate between this metric and the lanes of `blocks`, if there is one that holds for every cost.
    pub(super) fn rate_of(self, blocks: &Blocks) -> Option<Rate> {
        let rate = Rate { units: self.cheapest.straight.into(), lanes: blocks.costs().next()?.1.into() };
        let agrees =
            |(cost, lanes): (u64, u32)| u128::from(self.convert(cost)) * rate.lanes == u128::from(lanes) * rate.units;
        blocks.costs().all(agrees).then_some(rate)
    }

    /// A distance in whole steps on the cheapest terrain, as a memo holds it.
    pub fn whole_steps(self, distance: u64) -> u16 {
        u16::try_from(distance / self.cheapest.straight).unwrap_or(u16::MAX)
    }
}

/// So many units of a metric are so many lanes of the blocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rate {
    units: u128,
    lanes: u128,
}

impl Rate {
    #[inline]
    pub fn to_units(self, lanes: u32) -> u64 {
        (u128::from(lanes) * self.units / self.lanes) as u64
    }

    /// Rounds up.
    pub fn to_lanes(self, units: u64) -> u32 {
        u32::try_from((u128::from(units) * self.lanes).div_ceil(self.units)).unwrap_or(u32::MAX)
    }
}

/// Wraps successors, or the frontier that they are handed to, so that their costs come in a metric.
pub(crate) struct Converted<T>(pub T, pub Metric);

impl<X: Successors<Pos>> Successors<Pos> for Converted<X> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        self.0.expand(pos, parent, &mut Converted(frontier, self.1))
    }
}

impl<F: Frontier<Pos>> Frontier<Pos> for Converted<&mut F> {
    #[inline(always)]
    fn cost_so_far(&self) -> u64 {
        self.0.cost_so_far()
    }

    #[inline(always)]
    fn reach(&mut self, successor: Pos, cost: u64, by_link: bool) {
        self.0.reach(successor, self.1.convert(cost), by_link);
    }

    #[inline(always)]
    fn pass(&mut self, successor: Pos, cost: u64) -> bool {
        self.0.pass(successor, self.1.convert(cost))
    }
}
