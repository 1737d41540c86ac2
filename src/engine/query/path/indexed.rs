//! The attempts in which an index gives the whole path.

use super::answer::Reason;
use super::search::{Attempted, Outcome, PathSearch};
use super::target::Target;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::index::blocks::{BlockQuery, Routed, Verdict};
use crate::engine::index::hubs::HubScratch;
use crate::engine::index::{IndexData, Staleness};
use crate::engine::path::Path;
use crate::engine::query::scratch::Scratch;

impl<'a> PathSearch<'a, '_> {
    pub fn by_hub_labels(&mut self, target: Target, scratch: &mut HubScratch) -> Attempted {
        let (hubs, is_fresh, bypass) = match self.pathfinder.usable_index(self.budget)? {
            Some((IndexData::Hubs(hubs), staleness)) => (&**hubs, staleness == Staleness::Fresh, None),
            _ => match self.pathfinder.bypassed_hubs(self.budget)? {
                Some((hubs, bypass)) => (hubs, false, Some(bypass)),
                None => return Ok(None),
            },
        };
        let scene = (self.scene, is_fresh && self.scene.features() == Features::NONE);
        let found = hubs.route((self.start, &target.goal.rects), scene, bypass, scratch, self.budget)?;
        self.suspects = std::mem::take(&mut scratch.faults);
        let Some((path, read)) = found.filter(|(_, read)| *read <= self.expansions_left()) else { return Ok(None) };
        let outcome = self.within_max_cost(path)?;
        Ok(Some(self.count(outcome, read, read)))
    }

    pub fn by_blocks(&mut self, target: Target, scratch: &mut Scratch) -> Attempted {
        let Some(blocks) = self.pathfinder.blocks(self.budget)? else { return Ok(None) };
        let scene = self.scene;
        let sees_goal = |pos: Pos, budget: &mut Budget| target.is_reached(scene, pos, budget);
        let is_end = target.sight.map(|_| &sees_goal as _);
        let query = BlockQuery { is_end, suspects: &self.suspects, ..self.block_query(target, scratch) };
        let Some(Routed { verdict, expanded, reached }) = blocks.route(query, &mut scratch.blocks, self.budget)? else {
            return Ok(None);
        };
        let outcome = match verdict {
            Verdict::Found(path) => self.within_max_cost(path)?,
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
        BlockQuery {
            scene: self.scene,
            start: self.start,
            goals: target.goal.rects.all(),
            is_end: None,
            suspects: &[],
            max_cost: self.query.max_cost,
            max_expanded: self.expansions_left(),
            max_bytes: scratch.search.max_bytes.unwrap_or(usize::MAX),
        }
    }

    /// The outcome of a query whose cheapest path is `path`.
    fn within_max_cost(&mut self, path: Path) -> Result<Outcome, Stop> {
        let within = self.max_cost == u64::MAX || path.cost(self.scene, self.budget)? <= self.max_cost;
        Ok(if within { Outcome::Found(path) } else { Outcome::Missed(Reason::OverMaxCost) })
    }
}
