//! The costs to a goal from every position that a good path may pass, as the heuristic of a search with more rules.

use super::Blocks;
use super::estimate::Estimate;
use super::scratch::BlockScratch;
use super::search::{BlockQuery, Interruption, Search, with_search};
use super::vector::INFINITE;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::search::best_first::Heuristic;

/// Lanes are rounded, and a lower bound must stay one.
const ALLOW_FOR_ROUNDING: f64 = 1.0 - 1e-6;

pub(crate) struct GoalCosts<'a> {
    blocks: &'a Blocks,
    memory: &'a BlockScratch,
    from_start: Estimate,
    /// A cost is exact if it and the estimate from the start add up to less than this.
    bound: u32,
    units_per_lane: f64,
}

impl Blocks {
    /// Sweeps all the blocks on ways that cost at most `slack(cheapest)` more than the cheapest. Returns `None` if there
    /// is no way, or if the blocks cannot tell.
    pub fn goal_costs<'a>(
        &'a self,
        query: BlockQuery,
        slack: impl FnOnce(f64) -> f64,
        memory: &'a mut BlockScratch,
        budget: &mut Budget,
    ) -> Result<Option<GoalCosts<'a>>, Stop> {
        if !query.scene.passability().is_free(query.start) {
            return Ok(None);
        }
        let found = with_search!((self, query, memory, budget), search => search.sweep_ways(slack))?;
        let units_per_lane = ALLOW_FOR_ROUNDING / (query.scene.scale().cost(1) * self.scale.per_cost);
        Ok(found.map(|(from_start, bound)| GoalCosts { blocks: self, memory, from_start, bound, units_per_lane }))
    }
}

impl<const N: usize> Search<'_, '_, N> {
    /// Returns its estimate, and the bound up to which it has searched.
    fn sweep_ways(mut self, slack: impl FnOnce(f64) -> f64) -> Result<(Estimate, u32), Interruption> {
        let scale = &self.index.scale;
        (self.memory.scene, self.uses_tables) = (None, false);
        self.begin()?;
        let limit = self.query.max_cost.map_or(INFINITE, |cost| scale.above(cost));
        let (cost, _) = self.run(limit)?.ok_or(Interruption::Declined)?;
        let bound = cost.saturating_add(scale.above(slack(f64::from(cost) / scale.per_cost))).min(limit);
        self.memory.departures.clear();
        self.run(bound)?;
        Ok((self.estimate, bound))
    }
}

impl Heuristic<Pos> for GoalCosts<'_> {
    #[inline(always)]
    fn estimate(&self, pos: Pos) -> u64 {
        let found = self.memory.swept_cost(self.blocks.tiling, pos).unwrap_or(INFINITE);
        let lanes = found.min(self.bound.saturating_sub(self.from_start.to(pos.into())));
        (f64::from(lanes) * self.units_per_lane) as u64
    }
}
