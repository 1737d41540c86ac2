//! What can be asked of the index: a path, or lower bounds for a search.

use super::Hubs;
use super::bypass::{Arrival, Bypass};
use super::meeting::Marked;
use super::repair::repaired;
use super::side::{Climb, Side};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;
use crate::engine::goal::heuristic::OpenGround;
use crate::engine::path::Path;
use crate::engine::search::best_first::Heuristic;
use crate::engine::topology::StepCosts;
use crate::engine::view::scene::Scene;

/// What a lookup costs before it reads any label.
pub(super) const LOOKUP_WORK: u64 = 32;

/// The scratch memory of queries on the index.
#[derive(Debug, Default)]
pub(crate) struct HubScratch {
    /// The start of a path. For a guide and for distances, it is the goal.
    pub(super) from: Marked,
    /// The other side of the lookup.
    pub(super) to: Side,
    pub(super) climb: Climb,
    /// For a bypass, which looks up distances to the goal too.
    pub(super) goal: Marked,
    pub(super) arrivals: Vec<Arrival>,
    /// Where the last path that was looked up could not be fitted to its scene.
    pub suspects: Vec<Pos>,
}

impl HubScratch {
    pub fn bytes(&self) -> usize {
        self.from.bytes() + self.goal.bytes() + self.climb.bytes()
    }

    /// Pays for the joining since the last call, and for `more` work.
    pub(super) fn pay(&mut self, more: u64, budget: &mut Budget) -> Result<(), Stop> {
        budget.spend(std::mem::take(&mut self.climb.unpaid_work) + more)
    }
}

impl Hubs {
    /// Joins `start` to the graph, and marks its hubs.
    pub(super) fn mark_start(&self, start: Pos, scratch: &mut HubScratch) -> Option<()> {
        scratch.from.side.set_end(start);
        self.join(&mut scratch.from.side, &mut scratch.climb)?;
        self.mark(&mut scratch.from);
        Some(())
    }

    pub(super) fn path(&self, from: &Marked, to: &Side) -> Option<Path> {
        Some(self.unpack(self.meet(from, to)?.1, &from.side, to))
    }

    /// Looks up a cheapest path from `start` to `goal`, and returns it with the number of nodes that were read.
    /// Unless `scene` is `as_indexed`, the path is fitted to it. Returns `None` if that fails, if there is no
    /// path, or if a search will do better. If cells have been freed since the build, it needs their `bypass`.
    pub fn route(
        &self,
        (start, goal): (Pos, &Rects),
        (scene, as_indexed): (&Scene, bool),
        bypass: Option<&Bypass>,
        scratch: &mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<(Path, u64)>, Stop> {
        scratch.suspects.clear();
        if bypass.is_some_and(|bypass| !bypass.serves(self, start, goal)) {
            return Ok(None);
        }
        let outlined = scratch.to.outline(goal.all(), |pos| scene.passability().is_free(pos));
        let joined = outlined.and_then(|()| self.join(&mut scratch.to, &mut scratch.climb));
        let path = joined.and_then(|()| self.mark_start(start, scratch)).and_then(|()| match bypass {
            Some(bypass) => self.path_with(bypass, goal.hull, scratch),
            None => self.path(&scratch.from, &scratch.to),
        });
        let apart = self.topology().steps_between(start, goal.hull.min) as u64;
        scratch.pay(LOOKUP_WORK + scratch.to.ends.len() as u64 * (1 + apart / 16), budget)?;
        let path = match path {
            Some(path) if !as_indexed => repaired(scene, path, self.terrain_cost, &mut scratch.suspects, budget)?,
            path => path,
        };
        Ok(path.map(|path| (path, (scratch.from.side.visits.len() + scratch.to.visits.len()).max(1) as u64)))
    }

    /// Returns the distances to `goal`, as the heuristic of a search whose steps cost `costs`; `None` if they would
    /// take longer to look up than they save.
    pub fn guide<'a>(
        &'a self,
        goal: &Rects,
        scene: &Scene,
        costs: StepCosts,
        scratch: &'a mut HubScratch,
        budget: &mut Budget,
    ) -> Result<Option<Guide<'a>>, Stop> {
        let side = &mut scratch.from.side;
        if !self.is_fully_labelled()
            || side.outline(goal.all(), |pos| scene.passability().is_free(pos)).is_none()
            || self.join(side, &mut scratch.climb).is_none()
        {
            return Ok(None);
        }
        self.mark(&mut scratch.from);
        scratch.pay(LOOKUP_WORK, budget)?;
        let per_unit = (costs.straight / self.steps.straight).min(costs.diagonal / self.steps.diagonal);
        let open_ground = OpenGround::new(scene, goal, costs, budget)?;
        Ok(Some(Guide { hubs: self, goal: &scratch.from, per_unit, open_ground }))
    }
}

/// The distance to a goal on the indexed ground, which is a lower bound once more is blocked.
pub(crate) struct Guide<'a> {
    hubs: &'a Hubs,
    goal: &'a Marked,
    open_ground: OpenGround,
    /// The search's units to one of the index's, rounded down.
    per_unit: u64,
}

impl Heuristic<Pos> for Guide<'_> {
    const HAS_GAPS: bool = true;

    /// Only subgoals have labels, and joining any other position would cost more than expanding it.
    fn estimate(&self, pos: Pos) -> u64 {
        let distance = self.hubs.ids.get(pos).and_then(|node| self.hubs.distance_to_subgoal(self.goal, node, pos));
        self.open_ground.estimate(pos).max(distance.map_or(0, |distance| distance * self.per_unit))
    }

    fn work(&self) -> u64 {
        4 * self.goal.side.ends.len() as u64
    }
}
