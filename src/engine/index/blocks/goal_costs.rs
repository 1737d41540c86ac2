//! The costs to a goal from every position that a good path may pass, as the heuristic of a search with more rules.

use super::Blocks;
use super::estimate::Estimate;
use super::scratch::BlockScratch;
use super::search::{BlockQuery, Interruption, Search, with_search};
use super::tiling::Tiling;
use super::vector::Lane;
use crate::engine::budget::Budget;
use crate::engine::geometry::Pos;
use crate::engine::search::best_first::Heuristic;

/// How far a search has swept. The costs that it found are in its scratch memory.
pub(crate) struct SweptWays {
    tiling: Tiling,
    from_start: Estimate,
    /// A cost is exact if it and the estimate from the start add up to less than this.
    bound: u64,
    quantum: u64,
}

/// The costs of a search, with the scratch memory as that search has left it.
pub(crate) struct GoalCosts<'a>(pub &'a SweptWays, pub &'a BlockScratch);

impl Blocks {
    /// Sweeps all the blocks on ways that cost at most `slack(cheapest)` more than the cheapest, in the scene's units.
    /// It declines if there is no way.
    pub fn sweep_ways(
        &self,
        query: BlockQuery,
        slack: &dyn Fn(u64) -> u64,
        memory: &mut BlockScratch,
        budget: &mut Budget,
    ) -> Result<SweptWays, Interruption> {
        if !query.scene.passability().is_free(query.start) {
            return Err(Interruption::Declined);
        }
        with_search!((self, query, memory, budget), search => search.sweep_ways(slack))
    }
}

impl<L: Lane, const N: usize> Search<'_, '_, L, N> {
    fn sweep_ways(mut self, slack: &dyn Fn(u64) -> u64) -> Result<SweptWays, Interruption> {
        (self.memory.scene, self.uses_tables) = (None, false);
        self.begin()?;
        let (limit, quantum) = (self.scale.above(self.query.max_cost), self.scale.quantum);
        let Some((cost, _)) = self.run(limit)? else {
            let is_certain = limit < self.scale.most() || self.has_seen_all()?;
            return Err(if is_certain { Interruption::Declined } else { Interruption::TooNarrow });
        };
        let bound = (cost + self.scale.above(slack(cost * quantum))).min(limit);
        self.memory.departures.clear();
        self.run(bound)?;
        Ok(SweptWays { tiling: self.index.tiling, from_start: self.estimate, bound, quantum })
    }
}

impl Heuristic<Pos> for GoalCosts<'_> {
    #[inline(always)]
    fn estimate(&self, pos: Pos) -> u64 {
        let Self(SweptWays { tiling, from_start, bound, quantum }, memory) = self;
        let found = memory.swept_cost(*tiling, pos).unwrap_or(u64::MAX);
        found.min(bound.saturating_sub(from_start.at(pos))) * quantum
    }
}
