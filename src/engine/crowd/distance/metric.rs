//! The units in which a crowd compares costs.

use crate::engine::geometry::Pos;
use crate::engine::index::hubs::small_steps;
use crate::engine::search::best_first::{Frontier, Successors};
use crate::engine::topology::StepCosts;
use crate::engine::view::scene::Scene;

/// The crowd's units to one of the index's, so that a fraction of a step can be told.
pub(super) const PER_INDEX_UNIT: u64 = 1024;

/// On plain ground these are the index's units, so that a search ranks a unit's steps exactly as the index would.
/// Elsewhere they are the scene's own, but for a free link: it costs one, so that every step of a cheapest path
/// gets nearer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    index_units_per_unit: Option<f64>,
    /// On the cheapest terrain.
    pub cheapest: StepCosts,
}

impl Metric {
    pub fn of(scene: &Scene) -> Self {
        let cheapest = scene.scale().cheapest;
        let per_unit = scene.is_plain().then(|| small_steps(cheapest).straight as f64 / cheapest.straight as f64);
        let mut metric = Self { index_units_per_unit: per_unit, cheapest };
        metric.cheapest =
            StepCosts { straight: metric.convert(cheapest.straight), diagonal: metric.convert(cheapest.diagonal) };
        metric
    }

    /// Converts the cost of a step, a link or a straight run from the scene's units.
    #[inline(always)]
    pub fn convert(self, cost: u64) -> u64 {
        match self.index_units_per_unit {
            Some(per_unit) => (cost as i64 as f64 * per_unit + 0.5) as i64 as u64 * PER_INDEX_UNIT,
            None => cost.max(1),
        }
    }

    /// A distance in whole steps on the cheapest terrain, as a memo holds it.
    pub fn whole_steps(self, distance: u64) -> u16 {
        u16::try_from(distance / self.cheapest.straight).unwrap_or(u16::MAX)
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
    fn reach(&mut self, successor: Pos, cost: u64, by_link: bool) {
        self.0.reach(successor, self.1.convert(cost), by_link);
    }

    #[inline(always)]
    fn pass(&mut self, successor: Pos, cost: u64) -> bool {
        self.0.pass(successor, self.1.convert(cost))
    }
}
