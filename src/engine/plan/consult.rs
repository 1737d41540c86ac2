//! Answers with the help of an index, fresh or stale.

use super::{Outcome, Target, Trip};
use crate::engine::budget::Stop;
use crate::engine::index::{Hubs, Index, Kind};
use crate::engine::query::{Method, Reason};
use crate::engine::search::Scratch;
use crate::engine::search::estimate::Octile;
use crate::engine::search::expand::jump::Jumps;

/// What a lookup costs before it reads any label.
const LOOKUP_WORK: u64 = 32;

impl Trip<'_, '_> {
    /// `None` if the index cannot settle this query.
    pub(super) fn consult(
        &mut self,
        index: &Index,
        fresh: bool,
        target: Target,
        scratch: &mut Scratch,
    ) -> Result<Option<Outcome>, Stop> {
        let (scene, rects) = (self.scene, &target.goal.rects);
        match &index.kind {
            Kind::Hubs(hubs) if target.sight.is_none() && (!target.first_of_equals || rects.hull.cells() == 1) => {
                let untouched = fresh && !scene.has_obstacles() && !scene.has_penalties();
                self.look_up(hubs, Some(index.price).filter(|_| !untouched), target, scratch)
            }
            Kind::Landmarks(landmarks) if scene.irregularity().is_some() => {
                let octile = Octile::new(scene, rects, scene.tariff().cheapest);
                let Some(estimate) = landmarks.toward(rects, scene, octile) else { return Ok(None) };
                self.stats.algorithm = Method::Index;
                Ok(self.step(target, estimate, None, scratch)?.ok())
            }
            _ => Ok(None),
        }
    }

    /// `former_price` is what the ground cost when it was indexed, if anything has changed since.
    fn look_up(
        &mut self,
        hubs: &Hubs,
        former_price: Option<f64>,
        target: Target,
        scratch: &mut Scratch,
    ) -> Result<Option<Outcome>, Stop> {
        let scene = self.scene;
        let found = hubs.route(self.start, &target.goal.rects, scene.ground(), &mut scratch.sweeps);
        let Some(found) = found.filter(|found| found.expanded <= self.expansions_left()) else { return Ok(None) };
        self.budget.spend(LOOKUP_WORK + 2 * found.expanded)?;
        let path = match former_price {
            Some(price) => scene.repaired(found.path, price),
            None => Some(found.path),
        };
        let Some(path) = path else { return self.jump_with(hubs, target, scratch) };
        self.stats.algorithm = Method::Index;
        self.stats.expanded += found.expanded;
        self.stats.generated += found.expanded;
        let within = self.limit == u64::MAX || scene.cost_of(&path) <= self.limit;
        Ok(Some(if within { Ok(path) } else { Err(Reason::OverMaxCost) }))
    }

    /// Something on the index's path cannot be dodged. Its distances still lead a search along the rest.
    fn jump_with(&mut self, hubs: &Hubs, target: Target, scratch: &mut Scratch) -> Result<Option<Outcome>, Stop> {
        let (scene, rule) = (self.scene, self.scene.view.rules.diagonal);
        let steps = scene.tariff().cheapest.untied(rule);
        let Some(guide) = hubs
            .guide(steps, Octile::new(scene, &target.goal.rects, steps), &mut scratch.sweeps)
            .filter(|_| scene.irregularity().is_none())
        else {
            return Ok(None);
        };
        let jumps = Jumps::new(&scene.ground().free, rule, steps, self.start, target.goal, &mut scratch.jumps);
        let space = scratch.space.sparse(self.map(), self.limit, steps.straight / 8);
        self.stats.algorithm = Method::Index;
        Ok(self.drive(space, jumps, guide, Some(target), None)?.ok())
    }
}
