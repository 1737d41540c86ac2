//! Answers a query with as few searches as its scene allows.
//!
//! Obstacles, penalties and stops only make steps dearer, so tables that know nothing of them give lower bounds. If the
//! path that they lead to can be walked at that cost, it is a cheapest one. If not, the search is made again and
//! sweeps the blocks that let it down; the third sweeps every block that the overlay touches.

use super::Blocks;
use super::scratch::BlockScratch;
use super::search::{BlockQuery, Interruption, Search, with_search};
use super::vector::Lane;
use crate::engine::budget::Budget;
use crate::engine::path::Path;

/// Even the first search sweeps a block in which obstacles, penalties or stops bear on this many positions.
const MANY_OVERLAID: u32 = 24;

pub(crate) enum Verdict {
    /// A cheapest path.
    Found(Path),
    /// There is none within `max_cost`.
    TooDear,
    Unreachable,
}

/// What a query came to, and the blocks that were expanded and reached for it.
pub(crate) struct Routed {
    pub verdict: Verdict,
    pub expanded: u64,
    pub reached: u64,
}

impl Blocks {
    /// Searches for a cheapest path. It declines if that takes more than the query allows.
    pub fn route(
        &self,
        query: BlockQuery,
        memory: &mut BlockScratch,
        budget: &mut Budget,
    ) -> Result<Routed, Interruption> {
        with_search!((self, query, memory, budget), search => search.route())
    }
}

impl<L: Lane, const N: usize> Search<'_, '_, L, N> {
    fn route(mut self) -> Result<Routed, Interruption> {
        let BlockQuery { scene, goals, is_end, stops, .. } = self.query;
        self.budget.spend(goals.len() as u64 / 64)?;
        let suits_any_start = is_end.is_none() && stops.is_none();
        let is_same = self.memory.scene.take() == Some(scene.id) && self.memory.goals == goals;
        let can_resume = suits_any_start && is_same && self.memory.width == L::WIDTH;
        let mut verdict = None;
        if can_resume {
            self.resume()?;
            verdict = self.attempt()?;
        } else {
            let suspects = self.query.suspects.iter().flat_map(|pos| self.index.tiling.holding((*pos).into()));
            self.memory.to_sweep.blocks.clear();
            self.memory.to_sweep.blocks.extend(suspects);
            goals.clone_into(&mut self.memory.goals);
        }
        // Each try gives `BlocksToSweep::overlaid`. If a resumed search fails, only the last try is made, as that one
        // holds for all later starts too.
        let mut tries = [MANY_OVERLAID, MANY_OVERLAID, 1].into_iter().skip(if can_resume { 2 } else { 0 });
        let verdict = loop {
            if let Some(verdict) = verdict {
                break verdict;
            }
            self.memory.to_sweep.overlaid = tries.next().ok_or(Interruption::Declined)?;
            self.begin()?;
            verdict = self.attempt()?;
        };
        self.memory.scene = suits_any_start.then_some(scene.id);
        Ok(Routed { verdict, expanded: self.expanded, reached: self.memory.visits.len() as u64 })
    }

    /// Runs the search to its end. Returns `None` if it trusted a table that it should not have.
    fn attempt(&mut self) -> Result<Option<Verdict>, Interruption> {
        let limit = self.scale.above(self.query.max_cost);
        match self.run(limit)? {
            Some(best) => Ok(self.trace(best)?.map(Verdict::Found)),
            None if self.has_seen_all()? => Ok(Some(Verdict::Unreachable)),
            None if limit < self.scale.most() => Ok(Some(Verdict::TooDear)),
            None => Err(Interruption::TooNarrow),
        }
    }
}
