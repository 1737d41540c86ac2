//! Moves many units a step at a time, so that none collide and none jam.
//!
//! A step goes through three stages:
//!
//! 1. `situation` works out where each agent is heading, and `rated_moves` how good each of its steps is.
//!    `gather` finds room for those whose goal is full.
//! 2. `pibt` has them choose in order of priority, from steps that `preference` and `swap` put in order.
//! 3. They move, and `outcome` gives each a new `memo`, which is all that the next step knows of this one.

mod agent;
mod gather;
mod goal_group;
mod intent;
mod memo;
mod occupancy;
mod outcome;
mod pibt;
mod preference;
mod rated_moves;
mod situation;
mod swap;

use std::cmp::Reverse;

pub(super) use agent::Agent;
pub use agent::MoveStatus;
use gather::gather;
pub(super) use goal_group::GoalGroup;
use intent::Role;
pub use memo::Memo;
use occupancy::Occupancy;
use outcome::after_step;
use pibt::{Cause, Pibt};
use preference::Ranking;
use situation::Situation;

use super::budget::{Budget, Stop};
use super::distance::{DistanceOracle, GoalDistances};
use super::geometry::Pos;

pub(crate) struct Crowd<'a> {
    pub agents: Vec<Agent>,
    groups: Vec<GoalGroup>,
    /// By kind.
    oracles: Vec<DistanceOracle<'a>>,
}

impl<'a> Crowd<'a> {
    pub fn new(mut agents: Vec<Agent>, groups: Vec<GoalGroup>, oracles: Vec<DistanceOracle<'a>>) -> Self {
        let hashes: Vec<u16> = groups.iter().map(GoalGroup::goal_hash).collect();
        for agent in &mut agents {
            agent.memo = agent.memo.for_goal(agent.group.map_or(0, |group| hashes[group]));
        }
        Self { agents, groups, oracles }
    }

    /// Moves each agent by a step, or has it wait.
    pub fn step(&mut self, distances: &mut GoalDistances<'a>, budget: &mut Budget) -> Result<(), Stop> {
        let occupancy = Occupancy::of(&self.agents, budget)?;
        let mut situation = Situation::new(&self.agents, &self.groups, &self.oracles, &occupancy, distances, budget)?;
        (0..self.groups.len()).try_for_each(|group| gather(&mut situation, group, budget))?;
        let plan = plan(&mut situation, budget)?;
        let after = |(agent, end): (usize, Pos)| after_step(&situation, agent, end, plan.thwarted[agent]);
        let moved = plan.finish().into_iter().enumerate().map(after).collect();
        self.agents = moved;
        Ok(())
    }
}

/// Has the agents choose: first those that overlap, then those that have been on their way for longest.
fn plan<'a>(situation: &mut Situation<'a, '_>, budget: &mut Budget) -> Result<Pibt<'a>, Stop> {
    let (agents, occupancy) = (situation.agents, situation.occupancy);
    let priority = |agent: usize| {
        let (memo, intent) = (&agents[agent].memo, &situation.intents[agent]);
        let journey = if memo.age == 0 { intent.steps_left } else { memo.journey };
        // Ties must be broken the same way at each tick, or two agents in a door take turns for ever.
        (intent.role != Role::Walking, Reverse(memo.age), Reverse(journey), agent)
    };
    let is_active = |agent: &usize| matches!(situation.intents[*agent].role, Role::Walking | Role::Settled);
    let mut order: Vec<_> = (0..agents.len()).filter(is_active).map(priority).collect();
    order.sort_unstable();

    let (mut plan, mut ranking) = (Pibt::new(agents, occupancy), Ranking::new(situation));
    for &stacked in &occupancy.stacked {
        plan.decide(stacked, Cause::Overlap, &mut ranking, budget)?;
        if plan.next(stacked) == Some(agents[stacked].at) {
            for occupant in occupancy.within(agents[stacked].footprint()) {
                plan.decide(occupant, Cause::Overlap, &mut ranking, budget)?;
            }
        }
    }
    for (.., agent) in order {
        plan.decide(agent, Cause::Priority, &mut ranking, budget)?;
    }
    Ok(plan)
}
