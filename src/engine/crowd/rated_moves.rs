//! The steps that a unit can take, and how good each is on the way to its goal.

use smallvec::SmallVec;

use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, GoalDistances, LOOK_BEYOND, Purpose};
use crate::engine::geometry::Pos;
use crate::engine::goal::Bound;
use crate::engine::topology::Topology;
use crate::engine::view::scene::Scene;

/// Steps that lose more than this many straight steps are all as bad. On even ground no step loses as much.
const MOST_REGRET: u64 = LOOK_BEYOND;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub to: Pos,
    cost: u64,
    /// How much dearer the way by this step is than the cheapest.
    pub regret: u64,
    /// Whether it leads nearer to the goal, and loses no more than waiting a tick would.
    pub advances: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RatedMoves {
    /// To the goal, if there is a path.
    pub distance: Option<u64>,
    pub steps: Vec<Step>,
    /// The sum of the directions of its best steps, along x and y.
    pub heading: (i32, i32),
    pub topology: Topology,
    from: Pos,
    /// What a straight step costs hereabouts.
    wait: u64,
}

impl RatedMoves {
    /// Lists the steps from `from`, with no goal in mind.
    pub fn aimless(scene: &Scene, from: Pos, budget: &mut Budget) -> Result<Self, Stop> {
        let scene = scene.leaving(from, budget)?;
        let (topology, mut steps) = (scene.topology(), Vec::with_capacity(8));
        let step = |to: Pos, cost: u64| Step { to, cost, regret: 0, advances: false };
        for dir in scene.move_rules().steps_from(from) {
            let to = topology.step(from, dir);
            steps.push(step(to, topology.step_cost(scene.costs_onto(to), dir)));
        }
        let link_cost = |cost: f64| scene.scale().units(cost).max(Purpose::Steps.free_link());
        steps.extend(scene.links_from(from).map(|link| step(link.there, link_cost(link.cost))));
        budget.spend(1 + scene.view.links_from(from).len() as u64 + scene.take_work())?;
        Ok(Self { distance: None, steps, heading: (0, 0), topology, from, wait: scene.straight_step_at(from) })
    }

    /// Lists the steps from `from`, and rates them for the way to a destination.
    pub fn toward(
        to: Destination,
        from: Pos,
        distances: &mut GoalDistances,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut rated = Self::aimless(&to.oracle.scene, from, budget)?;
        let ends: SmallVec<[Pos; 8]> = rated.steps.iter().map(|step| step.to).collect();
        distances.ask(to, from, &ends, |known| rated.rate(to.goal.contains(from), known), budget)?;
        Ok(rated)
    }

    /// Rates each step by what is `known` of the distance from where it leads. Returns false, and rates none, if that
    /// is too little.
    fn rate(&mut self, is_at_goal: bool, known: &[Bound]) -> bool {
        const NO_PATH: u64 = u64::MAX;
        let through = |step: &Step, rest: Bound| rest.least().map_or(NO_PATH, |rest| rest + step.cost);
        let ways = || self.steps.iter().zip(known);
        let least =
            if is_at_goal { 0 } else { ways().map(|(step, rest)| through(step, *rest)).min().unwrap_or(NO_PATH) };
        let most_regret = MOST_REGRET * self.wait;
        let could_matter = |(step, rest): (&Step, &Bound)| {
            !rest.is_exact() && through(step, *rest) < least.saturating_add(most_regret)
        };
        if ways().any(could_matter) {
            return false;
        }
        self.distance = Some(least).filter(|least| *least != NO_PATH);
        for (step, rest) in self.steps.iter_mut().zip(known).filter(|_| least != NO_PATH) {
            step.regret = (through(step, *rest) - least).min(most_regret);
            step.advances = step.regret < step.cost && step.regret <= self.wait;
        }
        let toward = |(across, down): (i32, i32), to: Pos| {
            let (dx, dy) = self.topology.offset(self.from, to);
            (across + dx.signum(), down + dy.signum())
        };
        self.heading = self.best().fold((0, 0), toward);
        true
    }

    /// Takes over the ratings of `other`, which is from the same position but may lack some of the steps.
    pub fn rate_as(&mut self, mut other: Self) {
        other.steps.sort_unstable_by_key(|step| (step.to, step.regret));
        (self.distance, self.heading) = (other.distance, other.heading);
        for step in &mut self.steps {
            let same = other.steps.get(other.steps.partition_point(|rated| rated.to < step.to));
            let worst = Step { regret: (MOST_REGRET + 1) * self.wait, advances: false, ..*step };
            *step = same.copied().filter(|rated| rated.to == step.to).unwrap_or(worst);
        }
    }

    /// The regret of a step in twentieths of a straight one, rounded up.
    #[inline]
    pub fn twentieths_lost(&self, step: &Step) -> u64 {
        (step.regret as i64 as f64 * 20.0 / self.wait as i64 as f64).ceil() as u64
    }

    /// Where the first steps of its cheapest paths lead.
    pub fn best(&self) -> impl Iterator<Item = Pos> {
        self.steps.iter().filter(|step| step.advances && step.regret == 0).map(|step| step.to)
    }
}
