//! What a tick comes to for an agent: its status, and what its memo keeps of it.

use super::agent::{MoveStatus, Outcome};
use super::intent::Role;
use super::memo::Memo;
use super::pibt::Decision;
use super::route::Route;
use super::situation::Situation;
use super::time::{Stride, TICK};
use super::tuning::{LONG_HOLD, LONGEST_PAUSE, PARTS, PATIENCE, TURNS_TO_GIVE_UP};

/// `stood` has twelve bits in a memo. From this value it goes back to half of it, so that the agent still has turns.
const LONGEST_STAND: u16 = 4095;

/// Returns the outcome for the agent of this `number`, given all the `strides`.
#[inline]
pub(super) fn outcome(situation: &Situation, number: usize, decision: Decision, strides: &[Option<Stride>]) -> Outcome {
    let (me, intent, stride) = (&situation.agents[number], &situation.intents[number], strides[number]);
    let (old, group) = (me.memo, me.group.map(|group| &situation.groups[group]));
    let at = stride.map_or(me.at, |stride| stride.to);
    let has_arrived = group.is_none_or(|group| group.is_done_at(at));
    let is_on_its_way = !has_arrived && (stride.is_some() || !situation.is_at_rest(number));

    let mut memo = match intent.role {
        Role::Coasting => Memo { age: old.age.saturating_add(1), ..old },
        Role::Walking if !has_arrived => memo_of_walker(situation, number, decision, strides),
        _ => Memo {
            goal: old.goal,
            turns: old.turns.wrapping_add(stride.is_some().into()),
            setbacks: old.setbacks.saturating_add((stride.is_some() && !has_arrived).into()),
            is_shut_out: intent.is_shut_out && !has_arrived,
            ..Memo::default()
        },
    };
    // Setbacks on the way are no reason to give up the search for room.
    if intent.is_gathering && !old.is_gathering {
        memo.setbacks = 0;
    }
    memo.is_gathering = intent.is_gathering || (old.is_gathering && intent.role == Role::Arrived);
    memo.is_settled = intent.role == Role::Settled && decision.next.is_none_or(|next| next == me.at);
    memo.time_left = stride.map_or(old.time_left, |stride| stride.end).saturating_sub(TICK);
    memo.last_step = match stride {
        _ if !is_on_its_way && memo.time_left == 0 => (0, 0),
        Some(stride) => (stride.to.x - me.at.x, stride.to.y - me.at.y),
        None => old.last_step,
    };
    // When a hold ends, its length becomes the pause. Two steps in a row without a hold clear the pause.
    (memo.held, memo.pause) = match old.held {
        held if me.holds => ((held + 1).min(LONG_HOLD + LONGEST_PAUSE), old.pause),
        0 if stride.is_some() && old.stood == 0 => (0, 0),
        0 => (0, old.pause),
        held => (0, if held <= LONGEST_PAUSE { held } else { 0 }),
    };
    let is_pushed = decision.next.is_some_and(|next| next != me.at) && !decision.is_pushed_for_holder;
    memo.is_asked = me.holds && (old.is_asked || is_pushed);

    let is_stand_in = group.is_some_and(|group| group.is_stand_in);
    let status = match intent.role {
        _ if memo.time_left > 0 => MoveStatus::Moving,
        _ if has_arrived && !is_stand_in => MoveStatus::Arrived,
        _ if me.holds => MoveStatus::Held,
        _ if has_arrived => MoveStatus::Closest,
        Role::Stranded => MoveStatus::NoPath,
        Role::Blocked(_) if stride.is_none() => MoveStatus::Blocked,
        _ if !memo.is_settled || intent.awaits_others => MoveStatus::Moving,
        _ if is_stand_in => MoveStatus::Closest,
        _ => MoveStatus::Near,
    };
    let blocked_by = match intent.role {
        Role::Blocked(barrier) if status == MoveStatus::Blocked => Some(barrier as usize),
        _ => None,
    };
    Outcome { at, stride, status, blocked_by, memo }
}

/// The memo of an agent that is still on its way, but for what every memo has.
fn memo_of_walker(situation: &Situation, number: usize, decision: Decision, strides: &[Option<Stride>]) -> Memo {
    let (me, intent, traffic) = (&situation.agents[number], &situation.intents[number], situation.traffic);
    let (mut memo, aim) = (me.memo, situation.aim_of(number));
    memo.journey = if memo.age == 0 { intent.steps_left } else { memo.journey };
    (memo.age, memo.aim) = (memo.age.saturating_add(1), (aim.0 as i8, aim.1 as i8));
    (memo.is_shut_out, memo.detour_until, memo.route) = (intent.is_shut_out, intent.detour_until, intent.route);
    if intent.has_looked {
        memo.lost = 0;
        // One that keeps finding new routes may be going round in a circle.
        memo.setbacks = memo.setbacks.saturating_add((intent.route != me.memo.route).into());
    }
    let mut lost = 0;
    if let Some(stride) = strides[number] {
        let step = situation.step_to(number, stride.to);
        memo.is_cruising = intent.cruise.is_some_and(|cruise| cruise.to == stride.to);
        memo.route = if memo.route.next() == Some(step.exit) { memo.route.rest() } else { Route::default() };
        (memo.stood, memo.turns) = (0, memo.turns.wrapping_add(1));
        if memo.is_cruising {
            (memo.lost, memo.stalled) = (0, 0);
        } else if step.advances {
            let slowed_by = (stride.end - me.memo.time_left).saturating_sub(traffic.duration(number, step));
            (lost, memo.stalled) = (slowed_by / (traffic.turn(number) / PARTS), 0);
        } else {
            (lost, memo.setbacks) = (PARTS, memo.setbacks.saturating_add(1));
        }
        // If the one that it backs out for could not follow, that one must be the first to choose from now on.
        if decision.pulls.is_some_and(|pulled| strides[pulled as usize].is_none()) {
            memo.age = 1;
        }
    } else if !me.is_in_mid_step() {
        memo.is_cruising = false;
        memo.stood = if memo.stood < LONGEST_STAND { memo.stood + 1 } else { LONGEST_STAND / 2 };
        if traffic.has_turn(number) {
            lost = PARTS;
            // It may also wait in vain, for a chain of steps that is always called off.
            let is_in_vain = match decision.next == Some(me.at) {
                true => decision.is_thwarted,
                false => traffic.has_stood(number, TURNS_TO_GIVE_UP),
            };
            if is_in_vain {
                (memo.turns, memo.setbacks) = (memo.turns.wrapping_add(1), memo.setbacks.saturating_add(1));
                memo.stalled += 1;
            }
        }
    }
    if memo.stalled >= PATIENCE {
        (memo.age, memo.stalled) = (1, 0);
    }
    memo.lost = memo.lost.saturating_add(lost.min(255) as u8);
    memo
}
