//! What a step comes to for an agent: its status, and what its memo keeps of it.

use super::agent::{Agent, LONG_HOLD, MoveStatus};
use super::intent::Role;
use super::memo::Memo;
use super::situation::Situation;
use crate::engine::geometry::Pos;

/// After pushing in vain for so many ticks an agent loses its priority, as the others may have to get out past it.
const PATIENCE: u8 = 12;

/// Returns the agent of this `number` once it has stepped to `end`. It `was_thwarted` if it has pushed in vain.
pub(super) fn after_step(situation: &Situation, number: usize, end: Pos, was_thwarted: bool) -> Agent {
    let (agent, intent) = (&situation.agents[number], &situation.intents[number]);
    let has_arrived = agent.group.is_none_or(|group| situation.groups[group].is_done_at(end));
    let has_advanced = situation.steps_of(number).iter().any(|step| step.to == end && step.advances);
    let (old, is_walking) = (agent.memo, intent.role == Role::Walking);
    let is_set_back = !has_arrived && !has_advanced && (end != agent.at || (was_thwarted && is_walking));
    // Those on the way are no reason to give up the search for room.
    let setbacks = if intent.is_gathering && !old.is_gathering { 0 } else { old.setbacks };
    let memo = Memo {
        goal: old.goal,
        held: if agent.holds { LONG_HOLD.min(old.held + 1) } else { 0 },
        setbacks: setbacks.saturating_add(is_set_back.into()),
        is_gathering: intent.is_gathering || (old.is_gathering && intent.role == Role::Arrived),
        is_settled: intent.role == Role::Settled && end == agent.at,
        ..if is_walking && !has_arrived {
            of_walk(situation, number, end, has_advanced, was_thwarted)
        } else {
            Memo::default()
        }
    };
    let status = match intent.role {
        _ if agent.holds || has_arrived => MoveStatus::Arrived,
        Role::Stranded => MoveStatus::NoPath,
        _ if memo.is_settled && !intent.awaits_others => MoveStatus::Near,
        _ => MoveStatus::Moving,
    };
    Agent { at: end, is_known: true, memo, status, ..*agent }
}

/// The fields of the memo that count only while an agent is on its way.
fn of_walk(situation: &Situation, number: usize, end: Pos, has_advanced: bool, was_thwarted: bool) -> Memo {
    let (agents, steps_left) = (situation.agents, situation.intents[number].steps_left);
    let (Agent { at, topology, memo: old, .. }, waits_for) = (&agents[number], |test: fn(&Agent) -> bool| {
        !has_advanced && situation.blockers(number).any(|other| test(&agents[other]))
    });
    let stalled = if was_thwarted && !has_advanced { old.stalled + 1 } else { 0 };
    let has_queued_enough =
        (!has_advanced && old.queued >= LONG_HOLD) || waits_for(|other| other.holds && other.memo.held >= LONG_HOLD);
    Memo {
        age: if stalled >= PATIENCE { 1 } else { old.age.saturating_add(1) },
        journey: if old.age == 0 { steps_left } else { old.journey },
        heading: if end == *at { old.heading } else { Some(topology.direction(*at, end)) },
        queued: if waits_for(|other| other.holds || other.memo.queued > 0) { LONG_HOLD.min(old.queued + 1) } else { 0 },
        stalled: stalled % PATIENCE,
        detour_until: match situation.is_on_detour(number) {
            true => old.detour_until,
            false if has_queued_enough && situation.has_fixed_agents => steps_left.saturating_sub(1).max(1),
            false => 0,
        },
        ..Memo::default()
    }
}
