//! Finds room for agents that cannot all stand in their goal.
//!
//! Spots are handed out nearest to the goal first, until there is one for each agent that has come. An agent that
//! stands on one is settled. The other spots are vacancies, and the remaining agents head for those, pushing the
//! settled ones ahead of them. Each such push fills a vacancy and leaves none behind, so the crowd comes to rest.
//!
//! An agent on a detour heads for the vacancies too, as those that it goes round may stand on its goal.

mod spots;

use spots::{Tenant, hand_out_spots};

use super::intent::Role;
use super::situation::Situation;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// An agent that has had this many setbacks while looking for room makes do with where it is.
const MOST_SETBACKS: u8 = 40;
/// Farther from its goal than this many steps, an agent takes those that rest in its way for strangers.
const NEARBY: u16 = 32;

/// Settles those of a group's agents that have found room, and diverts those that look for it.
pub(super) fn gather(situation: &mut Situation, group: usize, budget: &mut Budget) -> Result<(), Stop> {
    let seekers = find_seekers(situation, group, budget)?;
    let Some(&first) = seekers.first() else { return Ok(()) };
    let Situation { agents, groups, oracles, occupancy, intents, distances, .. } = situation;
    let tenant = |other: usize, pos: Pos| match (seekers.binary_search(&other), intents[other].role) {
        (Ok(_), _) if agents[other].at == pos => Tenant::Seeker(other),
        (Ok(_), _) => Tenant::None,
        (_, role) if role == Role::Arrived || agents[other].is_fixed() => Tenant::Owner,
        (_, role) if role == Role::Settled || agents[other].memo.is_settled => Tenant::Lodger,
        _ => Tenant::None,
    };
    let tenant_at = |pos: Pos| {
        let tenants = occupancy.within(agents[first].footprint_at(pos)).map(|other| tenant(other, pos));
        tenants.max().unwrap_or(Tenant::None)
    };
    let (goal, oracle) = (&groups[group].goal, &oracles[groups[group].kind]);
    let spots = hand_out_spots(goal, oracle, seekers.len(), tenant_at, distances.memory, budget)?;

    for &agent in &spots.settled {
        if intents[agent].role == Role::Walking {
            (intents[agent].role, intents[agent].is_gathering) = (Role::Settled, true);
        }
    }
    if let Some(vacancies) = Rects::several(spots.vacancies) {
        situation.divert(&seekers, vacancies, budget)?;
    }
    let is_filling_goal = spots.goal_has_vacancy && seekers.iter().any(|agent| situation.intents[*agent].is_diverted);
    for agent in seekers {
        let intent = &mut situation.intents[agent];
        // With no room that it can get to, it stays where it is.
        if intent.role == Role::Walking && intent.is_gathering && !intent.is_diverted {
            intent.role = Role::Settled;
        }
        intent.awaits_others = is_filling_goal;
    }
    Ok(())
}

/// Returns the agents of a group that need a spot, in order: none, unless some of them still have to walk to one.
fn find_seekers(situation: &mut Situation, group: usize, budget: &mut Budget) -> Result<Vec<usize>, Stop> {
    let members = &situation.groups[group].agents;
    let has_role = |situation: &Situation, agent: usize, role: Role| situation.intents[agent].role == role;
    let meets = |agent: &usize| has_role(situation, *agent, Role::Walking) && meets_crowd(situation, *agent, group);
    let gathering: Vec<usize> = members.iter().copied().filter(meets).collect();
    if !gathering.is_empty() && is_contested(situation, group, budget)? {
        for agent in gathering {
            let (memo, intent) = (situation.agents[agent].memo, &mut situation.intents[agent]);
            intent.is_gathering = true;
            if memo.is_gathering && memo.setbacks >= MOST_SETBACKS {
                intent.role = Role::Settled;
            }
        }
    }
    let seeks = |agent: usize| {
        has_role(situation, agent, Role::Walking)
            && (situation.intents[agent].is_gathering || situation.is_on_detour(agent))
    };
    if !members.iter().any(|agent| seeks(*agent)) {
        return Ok(Vec::new());
    }
    Ok(members.iter().copied().filter(|agent| seeks(*agent) || has_role(situation, *agent, Role::Arrived)).collect())
}

/// Whether `agent` has come up against those that fill its goal or stand around it.
fn meets_crowd(situation: &Situation, agent: usize, group: usize) -> bool {
    let is_of_crowd = |number: usize| {
        let other = &situation.agents[number];
        if other.is_fixed() {
            let (dx, dy) = other.topology.seams().gap(situation.groups[group].goal.hull, other.footprint());
            dx.max(dy) <= 1
        } else if other.group == Some(group) {
            other.memo.is_gathering || situation.is_resting(number)
        } else {
            situation.intents[agent].steps_left <= NEARBY && situation.is_resting(number)
        }
    };
    situation.agents[agent].memo.is_gathering || situation.blockers(agent).any(is_of_crowd)
}

/// Whether any agent stays on a position of the group's goal.
fn is_contested(situation: &Situation, group: usize, budget: &mut Budget) -> Result<bool, Stop> {
    let group = &situation.groups[group];
    let passability = situation.oracles[group.kind].scene.passability();
    let stays = |agent: usize| situation.intents[agent].role == Role::Arrived || situation.agents[agent].is_fixed();
    for pos in group.goal.all().iter().flat_map(|rect| rect.positions()) {
        budget.spend(passability.size.pow(2) as u64)?;
        if passability.is_free(pos) && situation.occupancy.within(passability.footprint(pos)).any(stays) {
            return Ok(true);
        }
    }
    Ok(false)
}
