//! Of the paths that cost the same, picks one that looks natural: it has few turns, and no needless diagonals.

use super::{Leg, Path};
use crate::engine::budget::{Budget, Stop};
use crate::engine::topology::StepCosts;
use crate::engine::topology::square::SquareGrid;
use crate::engine::view::scene::Scene;

impl Path {
    /// Returns a natural path with the same ends, cost and number of steps.
    #[inline]
    pub fn into_natural(mut self, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        if self.topology != self.topology.unrolled() {
            return self.natural_between_seams(scene, budget);
        }
        self = self.with_few_turns(scene, budget)?;
        // Each round takes out diagonals, and a new order of steps may show another hump.
        while scene.has_free_diagonals() && self.flatten(scene, budget)? {
            self = self.with_few_turns(scene, budget)?;
        }
        Ok(self)
    }

    #[inline]
    fn with_few_turns(mut self, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        if self.corners.len() < 4 {
            Ok(self)
        } else if scene.is_plain() {
            self.straighten_on(scene.scale().cheapest, scene, budget).map(|()| self)
        } else {
            self.straightened_in_stretches(scene, budget)
        }
    }

    /// [`Self::into_natural`] on a map that wraps. Steps over a seam stay where they are, as links do.
    #[inline(never)]
    fn natural_between_seams(&self, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        let mut unrolled = Self::at(self.topology.unrolled(), self.corners[0]);
        self.legs().for_each(|leg| if leg.is_leap() { unrolled.take_link(leg.to) } else { unrolled.go(leg.to) });
        let (mut natural, mut leaps) = (self.start_over(), self.legs().filter(|leg| leg.is_leap()));
        for leg in unrolled.into_natural(scene, budget)?.legs() {
            match leg.by_link.then(|| leaps.next()).flatten().unwrap_or(leg) {
                Leg { by_link: true, to, .. } => natural.take_link(to),
                leg => natural.go_along(leg.dir(), leg.steps()),
            }
        }
        Ok(natural)
    }

    /// Straightens a path without links, each of whose steps costs `costs`.
    #[inline]
    fn straighten_on(&mut self, costs: StepCosts, scene: &Scene, budget: &mut Budget) -> Result<(), Stop> {
        let mut spent = Ok(());
        self.straighten(|from, to| {
            if spent.is_ok() {
                spent = budget.spend(from.steps_to(to) as u64 / 16 + scene.take_work());
            }
            spent.is_ok() && scene.is_line_at(costs, from, to)
        });
        spent
    }

    /// Cuts the path at its links and wherever the cost of the ground changes, and straightens each stretch.
    fn straightened_in_stretches(&self, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        let (mut whole, mut stretch) = (self.start_over(), self.start_over());
        let mut costs = scene.scale().cheapest;
        for leg in self.legs() {
            budget.spend(1 + leg.steps() as u64 / 8 + scene.take_work())?;
            if leg.by_link {
                whole.take_stretch(&mut stretch, costs, scene, budget)?;
                whole.take_link(leg.to);
                stretch.corners[0] = leg.to;
                continue;
            }
            if costs == scene.scale().cheapest && scene.is_even_between(leg.from, leg.to) {
                stretch.go(leg.to);
                continue;
            }
            let (mut before, dir) = (leg.from, leg.dir());
            for pos in leg.entered() {
                let step = scene.costs_across(before, dir);
                if step != costs {
                    stretch.go(before);
                    whole.take_stretch(&mut stretch, costs, scene, budget)?;
                    costs = step;
                }
                before = pos;
            }
            stretch.go(leg.to);
        }
        whole.take_stretch(&mut stretch, costs, scene, budget).map(|()| whole)
    }

    /// Straightens `stretch`, goes along it, and leaves it with only its end.
    fn take_stretch(
        &mut self,
        stretch: &mut Self,
        costs: StepCosts,
        scene: &Scene,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        stretch.straighten_on(costs, scene, budget)?;
        self.follow(stretch.corners.drain(1..));
        stretch.corners[0] = self.end();
        Ok(())
    }

    /// The path of no steps from this one's start.
    pub(super) fn start_over(&self) -> Self {
        Self::at(self.topology, self.corners[0])
    }
}
