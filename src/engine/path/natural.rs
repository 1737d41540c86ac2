//! Of the paths that cost the same, picks one that looks natural: it has few turns, and no needless diagonals.

use super::{Leg, Path};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::topology::square::SquareGrid;
use crate::engine::topology::{Dir, StepCosts};
use crate::engine::view::scene::Scene;

impl Path {
    /// Returns a natural path with the same ends, cost and number of steps.
    #[inline]
    pub fn into_natural(mut self, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        if self.topology != self.topology.unrolled() {
            return self.natural_between_seams(scene, budget);
        }
        let costs = scene.scale().cheapest;
        if scene.has_free_diagonals() {
            self = self.flattened(scene, budget)?;
        }
        if self.corners.len() < 4 {
            Ok(self)
        } else if scene.is_plain() {
            self.straighten_on(costs, scene, budget).map(|()| self)
        } else {
            self.straightened_in_stretches(scene, budget)
        }
    }

    /// The same on a map that wraps. Its steps over a seam stay where they are, as links do.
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
            let is_same = costs == scene.scale().cheapest && scene.is_even_between(leg.from, leg.to);
            let mut before = leg.from;
            for pos in leg.entered().take_while(|_| !is_same) {
                if scene.costs_onto(pos) != costs {
                    stretch.go(before);
                    whole.take_stretch(&mut stretch, costs, scene, budget)?;
                    costs = scene.costs_onto(pos);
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

    /// Where a diagonal step costs what a straight one does, a path may leave its line and come back for nothing.
    /// Returns it with each such hump as low as the ground allows.
    fn flattened(&self, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        let mut flat = self.start_over();
        for leg in self.legs() {
            if leg.by_link {
                flat.take_link(leg.to);
                continue;
            }
            flat.go(leg.to);
            while flat.lower_last_hump(scene, budget)? {}
        }
        Ok(flat)
    }

    /// If the path ends with a diagonal leg out, perhaps a straight one, and a diagonal leg back, makes straight steps of
    /// as many of the diagonal ones as it can at the same cost. Returns whether it did.
    fn lower_last_hump(&mut self, scene: &Scene, budget: &mut Budget) -> Result<bool, Stop> {
        let topology = self.topology;
        let on_foot = &self.corners[self.links.last().copied().unwrap_or(0)..];
        let leg = |from, to| Leg { topology, from, to, by_link: false };
        let (out, back, kept) = match *on_foot {
            [.., a, b, c] if leg(a, b).dir().is_diagonal() => (leg(a, b), leg(b, c), self.corners.len() - 2),
            [.., a, b, c, d] => (leg(a, b), leg(c, d), self.corners.len() - 3),
            _ => return Ok(false),
        };
        let (dx, dy) = (out.dir().dx() + back.dir().dx(), out.dir().dy() + back.dir().dy());
        let ahead = Dir::new(dx / 2, dy / 2);
        let is_hump = out.dir().is_diagonal() && back.dir().is_diagonal() && dx.abs() + dy.abs() == 2;
        if !is_hump || (out.to != back.from && leg(out.to, back.from).dir() != ahead) {
            return Ok(false);
        }
        let through = |corners: &[Pos]| {
            let mut path = Self::at(topology, corners[0]);
            corners.iter().for_each(|corner| path.go(*corner));
            path
        };
        for depth in [out.steps().min(back.steps()), 1] {
            let (from, to) =
                (topology.run(out.to, out.dir().opposite(), depth), topology.run(back.from, back.dir(), depth));
            budget.spend(1 + topology.steps_between(from, to) as u64 / 16)?;
            if scene.is_line_open(from, to)
                && through(&[from, to]).cost(scene, budget)?
                    <= through(&[from, out.to, back.from, to]).cost(scene, budget)?
            {
                self.corners.truncate(kept);
                [from, to, back.to].into_iter().for_each(|corner| self.go(corner));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The path of no steps from this one's start.
    fn start_over(&self) -> Self {
        Self::at(self.topology, self.corners[0])
    }
}
