//! The first stage of a tick: each agent works out where it wants to go, without regard to what the others choose.
//!
//! Most agents have nothing in their way. Such an agent *cruises*: it takes the step of a cheapest path that turns
//! least, which costs a lookup or two. Only the others have all their steps rated. No agent depends on another here, so a
//! large crowd shares this stage out among threads.

use super::cheapest::cheapest_onward;
use super::goal_group::{GoalGroup, mix};
use super::intent::{Intent, Role};
use super::rated_moves::{RatedMoves, Step};
use super::situation::Starts;
use super::traffic::{Traffic, sides_passed};
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, DistanceOracle, DistanceScratch, GoalDistances};
use crate::engine::helpers::{Helpers, Share};

/// A helper is worth starting for about this many agents that need distances.
const AGENTS_A_HELPER: usize = 400;

/// Makes an oracle for each kind, which one thread has to itself.
type OracleMaker<'a, 'b> = &'a (dyn Fn(&mut Budget) -> Result<Vec<DistanceOracle<'b>>, Stop> + Sync);

/// What other threads need in order to help.
#[derive(Clone, Copy)]
pub(crate) struct Help<'a, 'b> {
    pub helpers: &'a Helpers<DistanceScratch>,
    pub oracles: OracleMaker<'a, 'b>,
}

/// Returns the intent of each agent.
pub(super) fn look_ahead(
    traffic: Traffic,
    groups: &[GoalGroup],
    starts: &Starts,
    distances: &mut GoalDistances,
    help: Option<Help>,
    budget: &mut Budget,
) -> Result<Vec<Intent>, Stop> {
    let Traffic { agents, occupancy, .. } = traffic;
    // The walkers are listed with their groups, as distances are quickest to find for one goal after another.
    let (mut intents, mut walkers) = (vec![Intent::default(); agents.len()], Vec::new());
    for (id, group) in groups.iter().enumerate() {
        budget.spend((group.agents.len() * group.goal.all().len()) as u64 / 16)?;
        for (agent, me) in group.agents.iter().map(|agent| (*agent, &agents[*agent])).filter(|(_, me)| !me.is_fixed()) {
            if group.is_done_at(me.at) {
                intents[agent].role = Role::Arrived;
            } else if me.is_in_mid_step() && me.memo.is_cruising {
                intents[agent].role = Role::Coasting;
            } else {
                walkers.push((agent, id));
            }
        }
    }
    // A goal goes to the same thread at each tick, which remembers its distances.
    let of_share = |share: Share, traffic: Traffic, distances: &mut GoalDistances, budget: &mut Budget| {
        let own = walkers.iter().filter(|(_, id)| share.has(mix(groups[*id].goal.hull.min.key().into()) as usize));
        let destination = |id: usize| starts.destination(id, groups, traffic.oracles);
        own.map(|&(agent, id)| Ok((agent, intent_of_walker(traffic, agent, destination(id), distances, budget)?)))
            .collect::<Result<Vec<_>, Stop>>()
    };
    let shares = match help.filter(|_| walkers.len() >= 2 * AGENTS_A_HELPER && groups.len() > 1) {
        None => vec![(of_share(Share::ALL, traffic, distances, budget), 0)],
        Some(Help { helpers, oracles }) => {
            let (left, max_bytes) = (budget.fork(), distances.memory.max_bytes);
            let helping = |share: Share, scratch: &mut DistanceScratch| {
                let mut budget = left.fork();
                let found = oracles(&mut budget).and_then(|oracles| {
                    let traffic = Traffic { agents, occupancy, oracles: &oracles };
                    scratch.lend(max_bytes, |distances| of_share(share, traffic, distances, &mut budget))
                });
                (found, budget.spent())
            };
            let own = |share: Share| (of_share(share, traffic, distances, budget), 0);
            helpers.spread(walkers.len() / AGENTS_A_HELPER - 1, own, helping)
        }
    };
    for (found, unpaid_work) in shares {
        found?.into_iter().for_each(|(agent, intent)| intents[agent] = intent);
        budget.spend(unpaid_work)?;
    }
    Ok(intents)
}

fn intent_of_walker(
    traffic: Traffic,
    agent: usize,
    destination: Destination,
    distances: &mut GoalDistances,
    budget: &mut Budget,
) -> Result<Intent, Stop> {
    let me = &traffic.agents[agent];
    let in_steps = |distance: u64| {
        u16::try_from(distance / destination.oracle.scene.scale().cheapest.straight).unwrap_or(u16::MAX)
    };
    let (route, detour_until, is_shut_out) = (me.memo.route, me.memo.detour_until, me.memo.is_shut_out);
    let has_other_plans = route.next().is_some() || detour_until > 0 || is_shut_out || me.memo.is_gathering;
    if me.size == 1 && !has_other_plans {
        let neighbours = traffic.neighbours(agent, |other| {
            let (dx, dy) = traffic.agents[other].memo.aim;
            (dx.into(), dy.into())
        });
        // In a corridor, two agents that touch may have to swap.
        let is_cramped = |step: &Step| traffic.scene_of(agent).move_rules().steps_from(step.to).count() <= 2;
        let is_beside_another = |step: &Step| {
            let sides = sides_passed(me.topology, me.at, step.to).into_iter().flatten();
            sides.flat_map(|side| traffic.others_at(agent, side)).any(|other| !traffic.agents[other].makes_way_for(me))
        };
        let is_lonely = neighbours.are_none() && traffic.occupancy.is_quiet_around(me);
        let is_clear = |step: &Step| {
            is_lonely
                || (traffic.others_at(agent, step.to).next().is_none()
                    && neighbours.ahead_of(me, step.to, me.topology.offset(me.at, step.to)) == 0
                    && traffic.lateness(agent, step) == 0
                    && !(neighbours.touch(me) && (is_cramped(step) || is_beside_another(step))))
        };
        if let Some(leg) = cheapest_onward(destination, me.at, me.heading(), is_clear, distances, budget)? {
            let (cruise, steps_left) = (Some(leg.step), in_steps(leg.distance));
            let is_alone = is_lonely && !traffic.may_be_linked_to(agent, leg.step.to);
            return Ok(Intent { role: Role::Walking, cruise, is_alone, steps_left, ..Intent::default() });
        }
    }
    let moves = Box::new(RatedMoves::toward(destination, me.at, distances, budget)?);
    Ok(match moves.distance.map(in_steps) {
        Some(steps_left) => {
            let detour_until = if steps_left >= detour_until || route.next().is_some() { detour_until } else { 0 };
            let intent = Intent { steps_left, route, detour_until, is_shut_out, ..Intent::default() };
            Intent { role: Role::Walking, moves: Some(moves), ..intent }
        }
        None => Intent { role: Role::Stranded, moves: Some(moves), ..Intent::default() },
    })
}
