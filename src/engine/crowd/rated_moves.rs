//! The steps that a unit can take, and how good each is on the way to its goal.

use smallvec::SmallVec;

use super::route::Exit;
use super::tuning::{DEAREST_GROUND, PARTS};
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, GoalDistances, LOOK_BEYOND, Purpose};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::goal::Bound;
use crate::engine::topology::{Dir, Topology};
use crate::engine::view::scene::Scene;

/// Steps that lose more than this many straight steps are all as bad. On even ground no step loses as much.
const MOST_REGRET: u64 = LOOK_BEYOND;

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub to: Pos,
    pub exit: Exit,
    pub cost: u64,
    /// How much dearer the way by this step is than the cheapest.
    pub regret: u64,
    /// Whether it leads nearer to the goal, and loses no more than waiting a turn would.
    pub advances: bool,
    /// Whether a unit may take it to make way or to rest: see [`is_safe`].
    pub is_safe: bool,
    /// Whether it is on the way that the unit has chosen, so that the unit may take it even if it is not safe.
    pub is_chosen: bool,
}

impl Step {
    /// The step from `from` in a direction that the scene allows, not yet rated.
    #[inline]
    pub fn toward(scene: &Scene, from: Pos, dir: Dir) -> Self {
        let to = scene.topology().step(from, dir);
        Self::new(to, Exit::toward(dir), scene.step_cost(from, dir))
    }

    #[inline]
    fn new(to: Pos, exit: Exit, cost: u64) -> Self {
        Self { to, exit, cost, regret: 0, advances: false, is_safe: false, is_chosen: false }
    }

    #[inline]
    pub fn is_allowed(&self) -> bool {
        self.is_safe || self.is_chosen
    }

    /// Whether it is the first step of a cheapest path.
    #[inline]
    pub fn is_best(&self) -> bool {
        self.advances && self.regret == 0
    }

    /// Whether it leads nearer to the goal at all.
    pub fn leads_nearer(&self) -> bool {
        self.regret < self.cost
    }
}

/// Whether a unit can undo the step from `from` to `to`, and the step neither enters ground nor crosses an edge that
/// is far dearer than where it stands.
#[inline]
pub(super) fn is_safe(scene: &Scene, from: Pos, to: Pos) -> bool {
    let topology = scene.topology();
    let can_step_back =
        || topology.steps_between(to, from) == 1 && scene.move_rules().allows(to, topology.direction(to, from));
    let is_cheap = |cost: u64| cost / DEAREST_GROUND <= scene.straight_step_at(from);
    let has_dear_edge = || {
        let dir = topology.direction(from, to);
        topology.step(from, dir) == to
            && scene.move_rules().allows(from, dir)
            && !is_cheap(scene.costs_across(from, dir).straight)
    };
    scene.passability().is_free(from)
        && (scene.is_even() || is_cheap(scene.straight_step_at(to)))
        && !(scene.has(Features::EDGE_COSTS) && has_dear_edge())
        && (!scene.view.may_have_one_way_steps()
            || can_step_back()
            || scene.links_from(to).any(|link| link.there == from))
}

#[derive(Clone, Debug)]
pub(super) struct RatedMoves {
    /// To the goal, if there is a path.
    pub distance: Option<u64>,
    pub steps: SmallVec<[Step; 8]>,
    /// The sum of the directions of its best steps, along x and y.
    pub aim: (i32, i32),
    topology: Topology,
    from: Pos,
    /// What a straight step costs hereabouts.
    wait: u64,
}

impl RatedMoves {
    /// Lists the steps from `from`, with no goal in mind.
    pub fn aimless(scene: &Scene, from: Pos, budget: &mut Budget) -> Result<Self, Stop> {
        let scene = scene.leaving(from, budget)?;
        let mut steps: SmallVec<[Step; 8]> =
            scene.move_rules().steps_from(from).map(|dir| Step::toward(&scene, from, dir)).collect();
        for (number, link) in scene.view.links_from(from).iter().enumerate() {
            budget.spend(1 + scene.view.links_from(link.there).len() as u64 / 8)?;
            if scene.passability().is_free(link.there) {
                let cost = scene.scale().units(link.cost).max(Purpose::Steps.free_link());
                steps.push(Step::new(link.there, Exit::by_link(number), cost));
            }
        }
        steps.iter_mut().for_each(|step| step.is_safe = is_safe(&scene, from, step.to));
        budget.spend(1 + scene.take_work())?;
        let (topology, wait) = (scene.topology(), scene.straight_step_at(from));
        Ok(Self { distance: None, steps, aim: (0, 0), topology, from, wait })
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
            step.is_chosen = step.regret == 0;
            step.advances = step.leads_nearer() && step.regret <= self.wait && step.is_allowed();
        }
        self.take_aim();
        true
    }

    fn take_aim(&mut self) {
        let toward = |(across, down): (i32, i32), to: Pos| {
            let (dx, dy) = self.topology.offset(self.from, to);
            ((across + dx.signum()).clamp(-3, 3), (down + dy.signum()).clamp(-3, 3))
        };
        self.aim = self.best().fold((0, 0), toward);
    }

    /// Takes over the ratings of `other`, which is from the same position but may lack some of the steps. A step that
    /// is not safe stays open only if both ways choose it.
    pub fn rate_as(&mut self, mut other: Self) {
        other.steps.sort_unstable_by_key(|step| (step.to, step.regret));
        for step in &mut self.steps {
            let same = other.steps.get(other.steps.partition_point(|rated| rated.to < step.to));
            let same = same.filter(|rated| rated.to == step.to);
            step.regret = same.map_or((MOST_REGRET + 1) * self.wait, |rated| rated.regret);
            step.is_chosen &= step.regret == 0;
            step.advances = same.is_some_and(|rated| rated.advances) && step.is_allowed();
        }
        self.distance = other.distance;
        self.take_aim();
    }

    /// Rules out the steps that are not safe.
    pub fn keep_safe(&mut self) {
        for step in &mut self.steps {
            (step.is_chosen, step.advances) = (false, step.advances && step.is_safe);
        }
    }

    /// Makes the step by `exit` the only one that advances.
    pub fn insist_on(&mut self, exit: Exit) {
        for step in &mut self.steps {
            step.advances = step.exit == exit;
            step.is_chosen |= step.advances;
            step.regret = if step.advances { 0 } else { step.regret + self.wait };
        }
        self.take_aim();
    }

    /// The regret of a step in parts of a straight one, rounded up.
    #[inline]
    pub fn parts_lost(&self, step: &Step) -> u64 {
        (step.regret as i64 as f64 * PARTS as f64 / self.wait as i64 as f64).ceil() as u64
    }

    /// Where the first steps of its cheapest paths lead.
    pub fn best(&self) -> impl Iterator<Item = Pos> {
        self.steps.iter().filter(|step| step.is_best()).map(|step| step.to)
    }
}
