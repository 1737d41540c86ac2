//! Finds room for agents that cannot all stand in their goal.
//!
//! Spots are handed out nearest to the goal first, until there is one for each agent that has come. An agent that
//! stands on one is settled. The other spots are vacancies, and the remaining agents head for those, pushing the
//! settled ones ahead of them. Each such push fills a vacancy and leaves none behind, so the crowd comes to rest.
//!
//! The agents of a group that need a spot are its *seekers*.

mod spots;

use spots::{Spots, Tenant, hand_out_spots};

use super::intent::{Intent, Role};
use super::situation::{Diversion, Situation};
use super::tuning::{MOST_SETBACKS, NEARBY};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// Settles the agents that have found room, and diverts those that look for it.
pub(super) fn gather(situation: &mut Situation, budget: &mut Budget) -> Result<(), Stop> {
    let is_held_up = |(_, intent): &(usize, &Intent)| intent.role == Role::Walking && intent.moves.is_some();
    let held_up = situation.intents.iter().enumerate().filter(is_held_up);
    let mut groups: Vec<usize> = held_up.filter_map(|(agent, _)| situation.agents[agent].group).collect();
    groups.sort_unstable();
    groups.dedup();
    groups.into_iter().try_for_each(|group| gather_group(situation, group, budget))
}

fn gather_group(situation: &mut Situation, group: usize, budget: &mut Budget) -> Result<(), Stop> {
    let seekers = find_seekers(situation, group, budget)?;
    let Some(&first) = seekers.first() else { return Ok(()) };
    let tenant = |situation: &Situation, other: usize, pos: Pos| {
        let (it, role) = (&situation.agents[other], situation.intents[other].role);
        match seekers.binary_search(&other) {
            Ok(_) if it.at == pos => Tenant::Seeker(other),
            Ok(_) => Tenant::None,
            _ if role == Role::Arrived || situation.is_barrier(other, first) => Tenant::Owner,
            _ if role == Role::Settled || it.memo.is_settled => Tenant::Lodger,
            _ => Tenant::None,
        }
    };
    let spots = spots_for(situation, first, seekers.len(), tenant, budget)?;
    for &agent in &spots.settled {
        let intent = &mut situation.intents[agent];
        if intent.role == Role::Walking {
            intent.role = Role::Settled;
        }
    }
    if let Some(ends) = Rects::several(spots.vacancies) {
        let (starts, is_bold) = (seekers.iter().map(|it| situation.agents[*it].at).collect(), spots.goal_has_vacancy);
        let diversion = Diversion { agent: first, ends, starts, avoids_resting: true, is_bold };
        let number = situation.add_diversion(diversion, budget)?;
        for &agent in &seekers {
            situation.intents[agent].diversion = Some(number as u32);
            if situation.intents[agent].role == Role::Walking {
                situation.complete_moves(agent, budget)?;
            }
        }
    }
    let is_filling_goal = spots.goal_has_vacancy && seekers.iter().any(|agent| situation.intents[*agent].is_diverted);
    for agent in seekers {
        let intent = &mut situation.intents[agent];
        // With no room that it can get to, it stays where it is.
        if intent.role == Role::Walking && !intent.is_diverted {
            intent.role = Role::Settled;
        }
        intent.awaits_others = is_filling_goal;
    }
    Ok(())
}

/// The goal of `agent`, or the positions nearest to it if barriers cover it all.
pub(super) fn nearest_uncovered(situation: &mut Situation, agent: usize, budget: &mut Budget) -> Result<Rects, Stop> {
    let goal = &situation.groups[situation.agents[agent].group.expect("a walker has a goal")].goal;
    let (scene, traffic) = (situation.traffic.scene_of(agent), situation.traffic);
    for pos in goal.all().iter().flat_map(|rect| rect.positions()) {
        budget.spend(situation.agents[agent].footprint().cells())?;
        if scene.passability().is_free(pos) && !traffic.others_at(agent, pos).any(|it| situation.is_barrier(it, agent))
        {
            budget.spend(goal.all().len() as u64 / 4)?;
            return Ok(goal.clone());
        }
    }
    let tenant = |situation: &Situation, other: usize, _| match other != agent && situation.is_barrier(other, agent) {
        true => Tenant::Owner,
        false => Tenant::None,
    };
    Ok(Rects::several(spots_for(situation, agent, 1, tenant, budget)?.vacancies).unwrap_or_else(Rects::none))
}

/// Hands out spots to so many `seekers` of the group of `agent`. `tenant` says what an agent that covers a position
/// means for it.
fn spots_for(
    situation: &mut Situation,
    agent: usize,
    seekers: usize,
    tenant: impl Fn(&Situation, usize, Pos) -> Tenant,
    budget: &mut Budget,
) -> Result<Spots, Stop> {
    let (me, traffic) = (&situation.agents[agent], situation.traffic);
    let goal = &situation.groups[me.group.expect("a seeker has a goal")].goal;
    situation.with_memory(|situation, memory| {
        let tenant_at = |pos: Pos| {
            let tenants = traffic.occupancy.within(me.footprint_at(pos)).map(|other| tenant(situation, other, pos));
            tenants.max().unwrap_or(Tenant::None)
        };
        hand_out_spots(goal, traffic.scene_of(agent), seekers, tenant_at, memory, budget)
    })
}

/// Returns the agents of a group that need a spot, in order: none, unless some of them still have to walk to one.
fn find_seekers(situation: &mut Situation, group: usize, budget: &mut Budget) -> Result<Vec<usize>, Stop> {
    let members = &situation.groups[group].agents;
    let has_role = |situation: &Situation, agent: usize, role: Role| situation.intents[agent].role == role;
    let meets = |agent: &usize| has_role(situation, *agent, Role::Walking) && meets_crowd(situation, *agent, group);
    let gathering: Vec<usize> = members.iter().copied().filter(meets).collect();
    if gathering.is_empty() || !is_contested(situation, gathering[0], group, budget)? {
        return Ok(Vec::new());
    }
    for agent in gathering {
        let (memo, intent) = (situation.agents[agent].memo, &mut situation.intents[agent]);
        intent.is_gathering = true;
        if memo.is_gathering && memo.setbacks >= MOST_SETBACKS {
            intent.role = Role::Settled;
        }
    }
    let seeks = |agent: usize| has_role(situation, agent, Role::Walking) && situation.intents[agent].is_gathering;
    if !members.iter().any(|agent| seeks(*agent)) {
        return Ok(Vec::new());
    }
    Ok(members.iter().copied().filter(|agent| seeks(*agent) || has_role(situation, *agent, Role::Arrived)).collect())
}

/// Whether `agent` has come up against those that fill its goal or stand around it.
fn meets_crowd(situation: &Situation, agent: usize, group: usize) -> bool {
    let is_of_crowd = |number: usize| {
        let other = &situation.agents[number];
        if other.group == Some(group) && !other.is_fixed() {
            other.memo.is_gathering || situation.has_come(number)
        } else if situation.is_barrier(number, agent) {
            let (dx, dy) = other.topology.seams().gap(situation.groups[group].goal.hull, other.footprint());
            dx.max(dy) <= 1
        } else {
            situation.intents[agent].steps_left <= NEARBY && situation.has_come(number)
        }
    };
    let me = &situation.agents[agent];
    me.is_solid && (me.memo.is_gathering || situation.blockers(agent).any(is_of_crowd))
}

/// Whether another agent has arrived, or is a barrier, on a position of the goal of `agent`, which is of this `group`.
fn is_contested(situation: &Situation, agent: usize, group: usize, budget: &mut Budget) -> Result<bool, Stop> {
    let group = &situation.groups[group];
    let passability = situation.traffic.scene_of(agent).passability();
    let stays = |other: usize| situation.intents[other].role == Role::Arrived || situation.is_barrier(other, agent);
    for pos in group.goal.all().iter().flat_map(|rect| rect.positions()) {
        budget.spend(passability.size.pow(2) as u64)?;
        if passability.is_free(pos) && situation.traffic.others_at(agent, pos).any(stays) {
            return Ok(true);
        }
    }
    Ok(false)
}
