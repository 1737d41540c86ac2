//! Moves many units a tick at a time, so that none collide and none jam.
//!
//! A tick goes through these stages:
//!
//! 1. `look_ahead`: each agent works out where it wants to go, from its distances to its goal. Before that, `closest`
//!    gives a goal that they can reach to those that asked for one.
//! 2. `gather` finds room for those whose goal is full, and `detour` a way for those that others hold up.
//! 3. `pibt` has them choose their steps in order of priority. `preference` puts an agent's steps in order, with
//!    `swap` for corridors and `make_way` for those that are pushed.
//! 4. `schedule` says which of those steps begin now, and how long they take.
//! 5. `outcome` gives each agent a status and a new `memo`, which is all that the next tick knows of this one.
//!
//! The stages after the first share a `situation`, which holds the `intent` of each agent. `tuning` has the numbers
//! that shape their choices.

mod agent;
mod cell_map;
mod cheapest;
mod closest;
mod detour;
mod gather;
mod goal_group;
mod intent;
mod local_search;
mod look_ahead;
mod make_way;
mod memo;
mod occupancy;
mod outcome;
mod pibt;
mod preference;
mod rated_moves;
mod route;
mod schedule;
mod situation;
mod swap;
mod time;
mod traffic;
mod tuning;

use std::cmp::Reverse;

pub use agent::MoveStatus;
pub(super) use agent::{Agent, Outcome};
pub(super) use closest::Fallback;
pub(super) use goal_group::GoalGroup;
use intent::Role;
pub(super) use look_ahead::Help;
pub use memo::Memo;
use occupancy::Occupancy;
use pibt::{Cause, Pibt};
use situation::{Situation, Starts};
pub use time::Speed;
pub(super) use time::TICK;
use traffic::Traffic;

use super::budget::{Budget, Stop};
use super::distance::{DistanceOracle, GoalDistances};

pub(crate) struct Crowd<'a> {
    pub agents: Vec<Agent>,
    groups: Vec<GoalGroup>,
    fallbacks: Vec<Fallback>,
    /// By kind.
    oracles: Vec<DistanceOracle<'a>>,
}

impl<'a> Crowd<'a> {
    pub fn new(
        mut agents: Vec<Agent>,
        groups: Vec<GoalGroup>,
        fallbacks: Vec<Fallback>,
        oracles: Vec<DistanceOracle<'a>>,
    ) -> Self {
        for group in &groups {
            let mark = group.mark();
            group.agents.iter().for_each(|agent| agents[*agent].memo = agents[*agent].memo.for_goal(mark));
        }
        Self { agents, groups, fallbacks, oracles }
    }

    /// Plans one tick, and tells `note` what it has come to for each agent, in their order. The agents stay as they are.
    pub fn tick(
        &mut self,
        distances: &mut GoalDistances<'a>,
        help: Option<Help>,
        mut note: impl FnMut(usize, Outcome),
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let Self { agents, groups, fallbacks, oracles } = self;
        groups.truncate(groups.partition_point(|group| !group.is_stand_in));
        for fallback in fallbacks {
            let oracle = &oracles[groups[fallback.group].kind];
            fallback.regroup(agents, groups, oracle, distances, budget)?;
        }
        distances.forget();

        let (occupancy, starts) = (Occupancy::of(agents, budget)?, Starts::of(agents, groups));
        let traffic = Traffic { agents, occupancy: &occupancy, oracles };
        let intents = look_ahead::look_ahead(traffic, groups, &starts, distances, help, budget)?;
        let mut situation = Situation::new(traffic, groups, &starts, intents, distances);
        gather::gather(&mut situation, budget)?;
        let order = by_priority(&situation);
        for &agent in &order {
            let intent = &situation.intents[agent];
            if intent.role == Role::Walking && intent.cruise.is_none() && agents[agent].is_solid {
                detour::steer(&mut situation, agent, budget)?;
            }
        }
        let plan = choose(&mut situation, &order, budget)?;
        let strides = schedule::schedule(&situation, &plan, budget)?;
        for (agent, decision) in plan.decisions.into_iter().enumerate() {
            note(agent, outcome::outcome(&situation, agent, decision, &strides));
        }
        Ok(())
    }
}

/// Returns the walking and settled agents that are not alone, in the order in which they choose. Walkers come first,
/// and of those the ones that have been on their way for longest.
fn by_priority(situation: &Situation) -> Vec<usize> {
    let priority = |agent: usize| {
        let (memo, intent) = (&situation.agents[agent].memo, &situation.intents[agent]);
        let journey = if memo.age == 0 { intent.steps_left } else { memo.journey };
        // Ties must be broken the same way at each tick, or two agents in a door take turns for ever.
        (Reverse(u64::from(intent.role == Role::Walking) << 32 | u64::from(memo.age) << 16 | u64::from(journey)), agent)
    };
    let is_active = |agent: &usize| {
        let intent = &situation.intents[*agent];
        matches!(intent.role, Role::Walking | Role::Settled) && !intent.is_alone
    };
    let mut order: Vec<_> = (0..situation.agents.len()).filter(is_active).map(priority).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, agent)| agent).collect()
}

/// Has the agents choose: first those that are alone and those that overlap, and then the rest in this `order`.
fn choose<'a>(situation: &mut Situation<'a, '_>, order: &[usize], budget: &mut Budget) -> Result<Pibt<'a>, Stop> {
    let (agents, occupancy) = (situation.agents, situation.traffic.occupancy);
    let mut plan = Pibt::new(agents, occupancy, order.len());
    for (agent, intent) in situation.intents.iter().enumerate().filter(|(_, intent)| intent.is_alone) {
        intent.cruise.into_iter().for_each(|step| plan.send_alone(agent, step.to));
    }
    for &stacked in &occupancy.stacked {
        plan.decide(stacked, Cause::Overlap, situation, budget)?;
        if plan.next(stacked) == Some(agents[stacked].at) && !agents[stacked].holds {
            let occupants = occupancy.within(agents[stacked].footprint());
            for occupant in occupants.filter(|occupant| agents[*occupant].makes_way_for(&agents[stacked])) {
                plan.decide(occupant, Cause::Overlap, situation, budget)?;
            }
        }
    }
    for &agent in order {
        let (role, cruise) = (situation.intents[agent].role, situation.intents[agent].cruise);
        if !matches!(role, Role::Blocked(_)) && !cruise.is_some_and(|step| plan.try_send(agent, step.to)) {
            plan.decide(agent, Cause::Priority, situation, budget)?;
        }
    }
    Ok(plan)
}
