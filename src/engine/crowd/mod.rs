//! Moves many units a step at a time, so that none collide and none jam.
//!
//! A step goes through four stages. `intent` works out where each agent is heading, with the help of `distance` and
//! `gather`. `pibt` has them choose in order of priority, from steps that `preference` and `swap` put in order. They
//! move, and each gets a new `memo`, which is all that the next step knows of this one.

mod agent;
mod distance;
mod errand;
mod gather;
mod intent;
mod memo;
mod occupancy;
mod pibt;
mod preference;
mod swap;

use std::cmp::Reverse;

pub(super) use agent::Agent;
use agent::LONG_HOLD;
pub use agent::Progress;
pub(super) use distance::{Distances, FieldCache, Ground};
pub(super) use errand::Errand;
use intent::{Role, Situation};
pub use memo::Memo;
use occupancy::Occupancy;
use pibt::{Cause, Plan};
use preference::Ranking;

use super::budget::{Budget, Stop};
use super::geometry::Pos;

/// After pushing in vain for so many ticks an agent loses its priority, as the others may have to get out past it.
const PATIENCE: u8 = 12;

pub(crate) struct Crowd<'a> {
    pub agents: Vec<Agent>,
    errands: Vec<Errand>,
    /// By kind.
    grounds: Vec<Ground<'a>>,
}

impl<'a> Crowd<'a> {
    pub fn new(mut agents: Vec<Agent>, errands: Vec<Errand>, grounds: Vec<Ground<'a>>) -> Self {
        let hashes: Vec<u16> = errands.iter().map(Errand::goal_hash).collect();
        for agent in &mut agents {
            agent.memo = agent.memo.for_goal(agent.errand.map_or(0, |errand| hashes[errand]));
        }
        Self { agents, errands, grounds }
    }

    /// Moves each agent by a step, or has it wait.
    pub fn step(&mut self, distances: &mut Distances, budget: &mut Budget) -> Result<(), Stop> {
        let occupancy = Occupancy::of(&self.agents, budget)?;
        let mut situation =
            Situation::new((&self.agents, &self.errands, &self.grounds), &occupancy, distances, budget)?;
        let plan = plan(&mut situation, budget)?;
        let after = |(agent, end): (usize, Pos)| after_step(&situation, agent, end, plan.thwarted[agent]);
        let moved = plan.finish().into_iter().enumerate().map(after).collect();
        self.agents = moved;
        Ok(())
    }
}

/// Has the agents choose: first those that overlap, then those that have been on their way for longest.
fn plan<'a>(situation: &mut Situation<'a, '_>, budget: &mut Budget) -> Result<Plan<'a>, Stop> {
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

    let (mut plan, mut ranking) = (Plan::new(agents, occupancy), Ranking::new(situation));
    for &stacked in &occupancy.stacked {
        plan.decide((stacked, Cause::Overlap), &mut ranking, budget)?;
        if plan.next(stacked) == Some(agents[stacked].at) {
            for occupant in occupancy.within(agents[stacked].footprint()) {
                plan.decide((occupant, Cause::Overlap), &mut ranking, budget)?;
            }
        }
    }
    for (.., agent) in order {
        plan.decide((agent, Cause::Priority), &mut ranking, budget)?;
    }
    Ok(plan)
}

/// The agent once it has stepped to `end`, with its new memo.
fn after_step(situation: &Situation, number: usize, end: Pos, was_thwarted: bool) -> Agent {
    let (agent, intent) = (&situation.agents[number], &situation.intents[number]);
    let (old, is_walking) = (agent.memo, intent.role == Role::Walking);
    let has_arrived = agent.errand.is_none_or(|errand| situation.errands[errand].goal.contains(end));
    let has_advanced = situation.steps_of(number).iter().any(|step| step.to == end && step.advances);
    let is_settled = intent.role == Role::Settled && end == agent.at;
    let held = if agent.holds { LONG_HOLD.min(old.held + 1) } else { 0 };
    let mut memo = Memo { goal: old.goal, held, is_settled, setbacks: old.setbacks, ..Memo::default() };
    if !has_arrived && !matches!(intent.role, Role::Idle | Role::Stranded) {
        let is_set_back = !has_advanced && (end != agent.at || (was_thwarted && is_walking));
        memo.setbacks = if is_set_back { old.setbacks.checked_add(1).unwrap_or(128) } else { old.setbacks };
        memo.is_gathering = intent.is_gathering;
        if is_walking {
            let stalled = if was_thwarted && !has_advanced { old.stalled + 1 } else { 0 };
            let yields = stalled >= PATIENCE;
            memo.stalled = stalled % PATIENCE;
            memo.age = if yields { 1 } else { old.age.saturating_add(1) };
            memo.journey = if old.age == 0 { intent.steps_left } else { old.journey };
            let topology = situation.grounds[agent.kind].scene.topology();
            memo.heading = if end == agent.at { old.heading } else { Some(topology.direction(agent.at, end)) };
            let queues = |other: usize| situation.agents[other].holds || situation.agents[other].memo.queued > 0;
            if !has_advanced && situation.blockers(number).any(queues) {
                memo.queued = LONG_HOLD.min(old.queued + 1);
            }
            if situation.is_on_detour(number) {
                memo.detour_until = old.detour_until;
            } else if !has_advanced && situation.has_queued_enough(number) {
                memo.detour_until = intent.steps_left.saturating_sub(1).max(1);
            }
        }
    }
    let progress = match intent.role {
        _ if agent.holds || has_arrived => Progress::Arrived,
        Role::Stranded => Progress::NoPath,
        _ if is_settled && !intent.awaits_others => Progress::Near,
        _ => Progress::Moving,
    };
    Agent { at: end, is_known: true, memo, progress, ..*agent }
}
