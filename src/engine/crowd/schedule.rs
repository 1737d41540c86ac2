//! Says which of the planned steps begin in this tick, and when each begins and ends.
//!
//! An agent that enters a cell *follows* the one that leaves it. It starts no sooner than that leader and ends no
//! sooner, so it slows down behind a slow one. If the leader's way leads back toward it, it waits until the leader has
//! arrived, and so it does before it crosses a diagonal. Two agents of one cell then stay 0.7 cells apart.

use super::pibt::Pibt;
use super::situation::Situation;
use super::time::{Stride, TICK};
use super::traffic::{dot, sides_passed};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;

/// Returns each agent's step, if it begins one in this tick.
pub(super) fn schedule(situation: &Situation, plan: &Pibt, budget: &mut Budget) -> Result<Vec<Option<Stride>>, Stop> {
    let agents = situation.agents;
    let (mut strides, mut called_off) = (vec![None; agents.len()], Vec::new());
    for agent in plan.decided.iter().map(|agent| *agent as usize) {
        let Some(to) = plan.next(agent).filter(|to| *to != agents[agent].at) else { continue };
        budget.spend(agents[agent].footprint().cells())?;
        strides[agent] = stride(situation, plan, &strides, agent, to);
        called_off.extend(strides[agent].is_none().then_some(agent));
    }
    for agent in plan.decided.iter().rev().map(|agent| *agent as usize).filter(|it| !situation.intents[*it].is_alone) {
        if strides[agent].is_some_and(|stride| is_squeezed(situation, plan, &strides, agent, stride.to)) {
            strides[agent] = None;
            called_off.push(agent);
        }
    }
    // A step into a cell that is not vacated after all is called off too.
    while let Some(agent) = called_off.pop() {
        for follower in plan.claimants(agents[agent].footprint()).filter(|_| agents[agent].is_solid) {
            called_off.extend(strides[follower].take().map(|_| follower));
        }
    }
    Ok(strides)
}

/// Times the step of `agent` to `to`, given the `strides` of those that have decided before it.
fn stride(situation: &Situation, plan: &Pibt, strides: &[Option<Stride>], agent: usize, to: Pos) -> Option<Stride> {
    let (agents, occupancy, me) = (situation.agents, situation.traffic.occupancy, &situation.agents[agent]);
    // One that backs out of a corridor waits until the one that it pulls can follow.
    let waits_to_pull = plan.decisions[agent].pulls.is_some_and(|pulled| agents[pulled as usize].is_in_mid_step());
    if !me.is_ready() || waits_to_pull {
        return None;
    }
    if me.speed.is_none() {
        return Some(Stride { to, start: 0, end: TICK });
    }
    let (way, mut start, mut end) = (me.topology.offset(me.at, to), me.memo.time_left, 0);
    let meets_others = me.is_solid && !situation.intents[agent].is_alone;
    for cell in me.entered(to).filter(|_| meets_others) {
        let leaving = situation
            .traffic
            .leaver(agent, cell)
            .map(|it| (it.came_from(), Stride { to: it.at, start: 0, end: it.memo.time_left }));
        let about_to_leave = occupancy.at(cell).and_then(|owner| Some((agents[owner].at, strides[owner]?)));
        for (from, leader) in leaving.into_iter().chain(about_to_leave) {
            let comes_back = dot(way, me.topology.offset(from, leader.to)) < 0;
            (start, end) = (start.max(if comes_back { leader.end } else { leader.start }), end.max(leader.end));
        }
    }
    if let Some([one, other]) = sides_passed(me.topology, me.at, to).filter(|_| meets_others) {
        for (from, to) in [(one, other), (other, one)] {
            let crossing = situation.traffic.leaver(agent, from).filter(|leaver| leaver.at == to);
            start = start.max(crossing.map_or(0, |leaver| leaver.memo.time_left));
        }
    }
    let duration = situation.traffic.duration(agent, situation.step_to(agent, to));
    (start < TICK).then(|| Stride { to, start, end: end.max(start + duration) })
}

/// Whether those that will not make way for `agent` shut both sides of its diagonal step, before or after their own
/// `strides`.
fn is_squeezed(situation: &Situation, plan: &Pibt, strides: &[Option<Stride>], agent: usize, to: Pos) -> bool {
    let me = &situation.agents[agent];
    situation.is_squeezed(agent, me.at, to, |cell| {
        let comer = plan.claims.get(cell).filter(|other| *other != agent && strides[*other].is_some());
        situation.is_held_against(agent, cell) || comer.is_some_and(|other| !situation.agents[other].makes_way_for(me))
    })
}
