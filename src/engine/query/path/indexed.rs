//! The attempts in which an index gives the whole path.

use super::answer::Reason;
use super::search::{Attempted, Outcome, PathSearch};
use super::target::Target;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::index::Staleness;
use crate::engine::index::blocks::{BlockQuery, Routed, Verdict};
use crate::engine::index::hubs::HubScratch;
use crate::engine::path::Path;
use crate::engine::query::scratch::Scratch;

impl<'a> PathSearch<'a, '_> {
    pub fn by_hub_labels(&mut self, target: Target, scratch: &mut HubScratch) -> Attempted {
        let (hubs, is_fresh, bypass) = match self.pathfinder.usable_hubs(self.budget)? {
            Some((hubs, staleness)) => (hubs, staleness == Staleness::Fresh, None),
            None => match self.pathfinder.bypassed_hubs(self.budget)? {
                Some((hubs, bypass)) => (hubs, false, Some(bypass)),
                None => return Ok(None),
            },
        };
        let scene = (self.scene, is_fresh && self.scene.features() == Features::NONE);
        let found = hubs.route((self.start, &target.goal.rects), scene, bypass, scratch, self.budget)?;
        self.suspects = std::mem::take(&mut scratch.suspects);
        let is_usable =
            |(path, read): &(Path, u64)| *read <= self.expansions_left() && self.tactics.lets_pass(path, self.scene);
        let Some((path, read)) = found.filter(is_usable) else { return Ok(None) };
        let outcome = self.within_max_cost(path)?;
        Ok(Some(self.count(outcome, read, read)))
    }

    pub fn by_blocks(&mut self, target: Target, scratch: &mut Scratch) -> Attempted {
        let scene = self.scene;
        let sees_goal = |pos: Pos, budget: &mut Budget| target.is_reached(scene, pos, budget);
        let is_end = target.sight.map(|_| &sees_goal as _);
        let query = BlockQuery { is_end, suspects: &self.suspects, ..self.block_query(target, scratch) };
        let routed = self
            .pathfinder
            .search_blocks(self.budget, |blocks, budget| blocks.route(query, &mut scratch.blocks, budget));
        let Some(Routed { verdict, expanded, reached }) = routed? else { return Ok(None) };
        let outcome = match verdict {
            Verdict::Found(path) => Outcome::Found(path),
            Verdict::TooDear => Outcome::Missed(Reason::OverMaxCost),
            Verdict::Unreachable => Outcome::Missed(Reason::Unreachable),
        };
        Ok(Some(self.count(outcome, expanded, reached)))
    }

    /// The query as the blocks take it, for a path to any free position of the target.
    pub fn block_query<'t>(&self, target: Target<'t>, scratch: &Scratch) -> BlockQuery<'t>
    where
        'a: 't,
    {
        let max_bytes = scratch.search.max_bytes.unwrap_or(usize::MAX);
        let query = BlockQuery::new(self.scene, self.start, target.goal.rects.all(), max_bytes);
        BlockQuery {
            stops: self.tactics.stops(),
            max_cost: self.max_cost,
            max_expanded: self.expansions_left(),
            ..query
        }
    }

    /// The outcome of a query whose cheapest path is `path`.
    fn within_max_cost(&mut self, path: Path) -> Result<Outcome, Stop> {
        let within = self.max_cost == u64::MAX || path.cost(self.scene, self.budget)? <= self.max_cost;
        Ok(if within { Outcome::Found(path) } else { Outcome::Missed(Reason::OverMaxCost) })
    }
}
