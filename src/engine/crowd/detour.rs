//! Finds an agent a way round the others, where its cheapest path will not do.
//!
//! An agent looks for one when it comes up against another that it cannot simply push aside, and whenever it has lost
//! some turns. A short search then takes it round a guard, past a slow cart or to a second door. If barriers defeat
//! that search, the agent asks the whole map for a way round them. With none it is *shut out*, and walks up to them.
//! The way that it finds is a [`Route`] in its memo.

use super::cheapest::{Leg, trace};
use super::gather::nearest_uncovered;
use super::intent::Role;
use super::local_search::LocalSearch;
use super::rated_moves::Step;
use super::route::{Exit, Route};
use super::situation::{Diversion, Situation};
use super::traffic::{dot, sides_passed};
use super::tuning::{LOOK_AHEAD, LOSS_TO_LOOK, SETBACKS_TO_DOUBT, TURNS_TO_GIVE_UP};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;

/// Gives a walking agent whose steps are rated a new route if it needs one, and has it follow the route that it has.
pub(super) fn steer(situation: &mut Situation, agent: usize, budget: &mut Budget) -> Result<(), Stop> {
    let (me, intent) = (&situation.agents[agent], &situation.intents[agent]);
    let next = intent.route.next().and_then(|exit| situation.steps_of(agent).iter().find(|step| step.exit == exit));
    let has_route = !intent.is_gathering && next.is_some_and(|step| barrier_to(situation, agent, step).is_none());
    if !has_route {
        situation.intents[agent].route = Route::default();
    }
    let intent = &situation.intents[agent];
    if intent.is_gathering {
        (situation.intents[agent].is_shut_out, situation.intents[agent].detour_until) = (false, 0);
    } else if me.is_ready() && (intent.is_shut_out || (intent.detour_until > 0 && !has_route)) {
        go_round_barriers(situation, agent, budget)?;
    } else if me.is_ready() && (has_lost_enough(situation, agent) || (!has_route && should_go_round(situation, agent)))
    {
        situation.intents[agent].has_looked = true;
        go_round_nearby(situation, agent, budget)?;
    }
    if situation.intents[agent].is_shut_out && !me.is_in_mid_step() {
        join_the_front(situation, agent, budget)?;
    }
    let intent = &mut situation.intents[agent];
    if let (Some(exit), Some(moves)) = (intent.route.next(), &mut intent.moves) {
        moves.insist_on(exit);
    }
    Ok(())
}

/// Whether `agent` has lost enough time to look for another way. It never looks for a way round the crowd at its own
/// goal.
fn has_lost_enough(situation: &Situation, agent: usize) -> bool {
    let me = &situation.agents[agent];
    let is_at_own_crowd = || {
        usize::from(situation.intents[agent].steps_left) <= LOOK_AHEAD
            && situation.blockers(agent).any(|other| situation.agents[other].group == me.group)
    };
    me.memo.lost >= LOSS_TO_LOOK && !is_at_own_crowd()
}

/// A barrier that keeps `agent` from taking `step`.
fn barrier_to(situation: &Situation, agent: usize, step: &Step) -> Option<usize> {
    let (me, traffic) = (&situation.agents[agent], situation.traffic);
    let is_squeezed = situation.is_squeezed(agent, me.at, step.to, |cell| situation.is_held_against(agent, cell));
    let sides = sides_passed(me.topology, me.at, step.to).filter(|_| is_squeezed).into_iter().flatten();
    let mut others = [step.to].into_iter().chain(sides).flat_map(|pos| traffic.others_at(agent, pos));
    others.find(|other| situation.is_barrier(*other, agent))
}

/// Whether it is the turn of `agent`, and each of its best steps meets one that it had better go round than push.
fn should_go_round(situation: &Situation, agent: usize) -> bool {
    let (me, aim) = (&situation.agents[agent], situation.aim_of(agent));
    let may_soon_leave = |number: usize| {
        let other = &situation.agents[number];
        // Of two that meet, only one goes round, or they would meet again. And at the first tick, nobody can tell a
        // slow unit from one that holds for good.
        situation.intents[number].route.next().is_some() || (other.holds && other.group.is_some() && !me.has_memo)
    };
    let is_in_the_way = |number: &usize| {
        let other = &situation.agents[*number];
        let is_hard_to_push = !other.makes_way_for(me) || me.size.max(other.size) > 1;
        let is_not_leaving = situation.is_at_rest(*number) || dot(situation.aim_of(*number), aim) < 0;
        (is_hard_to_push && is_not_leaving) || situation.intents[*number].is_shut_out
    };
    let is_shut = |step: &Step| {
        let others = situation.traffic.others_at(agent, step.to).filter(is_in_the_way);
        others.chain(barrier_to(situation, agent, step)).any(|other| !may_soon_leave(other))
    };
    situation.traffic.has_turn(agent) && situation.steps_of(agent).iter().filter(|step| step.is_best()).all(is_shut)
}

/// Looks for a way that joins the cheapest path of `agent` again a little farther on.
fn go_round_nearby(situation: &mut Situation, agent: usize, budget: &mut Budget) -> Result<(), Stop> {
    let (me, traffic) = (&situation.agents[agent], situation.traffic);
    let Some(destination) = situation.destination(agent, me.at) else { return Ok(()) };
    let legs = trace(destination, me.at, me.heading(), LOOK_AHEAD, situation.distances, budget)?;
    let is_covered = |pos: Pos| traffic.others_at(agent, pos).any(|other| situation.is_barrier(other, agent));
    let mut best = situation.steps_of(agent).iter().filter(|step| step.is_best());
    let is_walled_off = best.all(|step| barrier_to(situation, agent, step).is_some());
    let meets_barrier = is_walled_off || legs.iter().any(|leg| is_covered(leg.step.to));

    let on_foot = legs.iter().take_while(|leg| leg.step.exit.dir().is_ok()).map(|leg| leg.step.to);
    let mut own_path: Vec<Pos> = [me.at].into_iter().chain(on_foot).collect();
    own_path.truncate(1 + own_path.iter().rposition(|pos| !is_covered(*pos)).unwrap_or(0));
    let is_crowded = is_walled_off || own_path.iter().any(|pos| traffic.others_at(agent, *pos).next().is_some());

    let mut way = None;
    if let (true, [_, .., end]) = (is_crowded, &own_path[..]) {
        let is_end = |_: &Situation, pos: Pos| pos == *end || destination.goal.contains(pos);
        let has_given_up = traffic.has_stood(agent, TURNS_TO_GIVE_UP);
        let avoided: Vec<usize> = situation.blockers(agent).filter(|_| has_given_up).collect();
        let search =
            LocalSearch { agent, is_end: &is_end, avoids: &|_, it| avoided.contains(&it), own_path: &own_path };
        way = search.run(situation, budget)?;
    }
    match way {
        Some(way) => {
            let route = worth_keeping(situation, agent, &way, &legs, budget)?;
            let intent = &mut situation.intents[agent];
            intent.route = route;
            if meets_barrier {
                intent.begin_detour();
            }
        }
        None if meets_barrier => go_round_barriers(situation, agent, budget)?,
        None => {}
    }
    Ok(())
}

/// Returns the part of `way` that `agent` must remember as its route. That is nothing if `way` is the cheapest path
/// `legs`. Otherwise the route ends once the agent is nearer to its goal than the first free position behind the
/// others, and each later step brings it nearer still.
fn worth_keeping(
    situation: &mut Situation,
    agent: usize,
    way: &[Pos],
    legs: &[Leg],
    budget: &mut Budget,
) -> Result<Route, Stop> {
    let (at, mut length) = (situation.agents[agent].at, way.len());
    let Some(destination) = situation.destination(agent, at) else { return Ok(Route::default()) };
    if way.iter().zip(legs).all(|(pos, leg)| *pos == leg.step.to) {
        return Ok(Route::default());
    }
    let is_taken = |leg: &&Leg| situation.traffic.others_at(agent, leg.step.to).next().is_some();
    let past_them =
        legs.iter().skip_while(|leg| !is_taken(leg)).find(|leg| !is_taken(leg)).unwrap_or(&legs[0]).distance;
    let mut after = situation.distances.distance(destination, way[length - 1], budget)?;
    while length > 1 {
        let before = situation.distances.distance(destination, way[length - 2], budget)?;
        if before <= after || before >= Some(past_them) {
            break;
        }
        (length, after) = (length - 1, before);
    }
    Ok(route_along(situation, agent, &way[..length]))
}

fn route_along(situation: &Situation, agent: usize, way: &[Pos]) -> Route {
    let me = &situation.agents[agent];
    let steps = [me.at].into_iter().chain(way.iter().copied()).zip(way);
    Route::of(steps.map(|(from, to)| Exit::toward(me.topology.direction(from, *to))))
}

/// Looks on the whole map for a way on which `agent` meets no barrier.
fn go_round_barriers(situation: &mut Situation, agent: usize, budget: &mut Budget) -> Result<(), Stop> {
    let me = &situation.agents[agent];
    let ends = nearest_uncovered(situation, agent, budget)?;
    let diversion = Diversion { agent, ends, starts: Vec::new(), avoids_resting: false, is_bold: true };
    let number = situation.add_diversion(diversion, budget)?;
    let (destination, distances) = situation.diverted_to(number);
    let legs = trace(destination, me.at, me.heading(), Route::MOST_STEPS, distances, budget)?;
    let intent = &mut situation.intents[agent];
    intent.is_shut_out = legs.is_empty();
    let Some(first) = legs.first() else {
        intent.detour_until = 0;
        return Ok(());
    };
    intent.route = Route::of(legs.iter().map(|leg| leg.step.exit));
    intent.begin_detour();
    // A link that no route can hold is taken without one. The agent then looks for the rest of its way afresh.
    if let (None, Some(moves)) = (intent.route.next(), &mut intent.moves) {
        moves.insist_on(first.step.exit);
    }
    Ok(())
}

/// Has an agent that is shut out stand before a barrier. Behind others that are shut out, it looks for a free place
/// beside them.
fn join_the_front(situation: &mut Situation, agent: usize, budget: &mut Budget) -> Result<(), Stop> {
    let (me, aim) = (&situation.agents[agent], situation.aim_of(agent));
    let nearer = situation.steps_of(agent).iter().filter(|step| step.leads_nearer());
    let barriers = nearer.filter_map(|step| Some((step.regret, barrier_to(situation, agent, step)?)));
    if let Some((_, barrier)) = barriers.min() {
        let intent = &mut situation.intents[agent];
        (intent.role, intent.route) = (Role::Blocked(barrier as u32), Route::default());
    } else if me.is_ready() && me.memo.lost >= LOSS_TO_LOOK && me.memo.setbacks < SETBACKS_TO_DOUBT {
        let is_at_front = |situation: &Situation, pos: Pos| {
            let (scene, others_at) = (situation.traffic.scene_of(agent), |pos| situation.traffic.others_at(agent, pos));
            let ahead = scene.move_rules().steps_from(pos).filter(|dir| dot((dir.dx(), dir.dy()), aim) > 0);
            let mut others_ahead = ahead.flat_map(|dir| others_at(me.topology.step(pos, dir)));
            pos != me.at && others_at(pos).next().is_none() && others_ahead.any(|it| situation.is_barrier(it, agent))
        };
        let avoids = |situation: &Situation, other: usize| situation.intents[other].is_shut_out;
        let search = LocalSearch { agent, is_end: &is_at_front, avoids: &avoids, own_path: &[] };
        let way = search.run(situation, budget)?.unwrap_or_default();
        (situation.intents[agent].route, situation.intents[agent].has_looked) =
            (route_along(situation, agent, &way), true);
    }
    Ok(())
}
