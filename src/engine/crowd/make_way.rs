//! Where the way of a pusher leads, and how to get out of it.

use super::cheapest::trace;
use super::intent::Role;
use super::local_search::LocalSearch;
use super::pibt::Pibt;
use super::situation::Situation;
use super::tuning::LOOK_AHEAD;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};

/// Whether `agent` walks a cheapest path to its own goal.
fn heads_for_goal(situation: &Situation, agent: usize) -> bool {
    let intent = &situation.intents[agent];
    !situation.is_at_rest(agent) && !intent.is_diverted && intent.route.next().is_none()
}

/// The positions of the route of `agent`, as far as that takes no link.
fn along_route(situation: &Situation, agent: usize) -> impl Iterator<Item = Pos> + use<> {
    let (me, route) = (&situation.agents[agent], situation.intents[agent].route);
    let dirs = std::iter::successors(Some(route), |route| Some(route.rest())).map_while(|it| it.next()?.dir().ok());
    let topology = me.topology;
    dirs.scan(me.at, move |pos, dir| {
        *pos = topology.step(*pos, dir);
        Some(*pos)
    })
}

/// The cells that `pusher` would like to cover after the step that it has chosen.
pub(super) fn pushers_next_cells(
    situation: &mut Situation,
    pusher: usize,
    plan: &Pibt,
    budget: &mut Budget,
) -> Result<Vec<Rect>, Stop> {
    let cells_at = |pos: Pos| situation.agents[pusher].footprint_at(pos);
    match plan.next(pusher).filter(|_| heads_for_goal(situation, pusher)) {
        Some(next) => Ok(situation.moves_from(pusher, next, budget)?.best().map(cells_at).collect()),
        None => Ok(along_route(situation, pusher).skip(1).take(1).map(cells_at).collect()),
    }
}

/// Returns the first step of the shortest way on which `agent` gets clear of the whole way of `pusher`. Where either
/// is large, that may take several steps, none of which looks better than backing away.
pub(super) fn step_aside(
    situation: &mut Situation,
    agent: usize,
    pusher: usize,
    plan: &Pibt,
    budget: &mut Budget,
) -> Result<Option<Pos>, Stop> {
    let (me, other) = (&situation.agents[agent], &situation.agents[pusher]);
    let Some(next) = plan.next(pusher) else { return Ok(None) };
    let mut way: Vec<Pos> = [next].into_iter().chain(along_route(situation, pusher)).collect();
    let is_own_way = situation.intents[pusher].role == Role::Walking && situation.step_to(pusher, next).advances;
    if let Some(goal) = situation.destination(pusher, next).filter(|_| is_own_way && heads_for_goal(situation, pusher))
    {
        let heading = other.topology.direction(other.at, next);
        way.extend(trace(goal, next, heading, LOOK_AHEAD, situation.distances, budget)?.iter().map(|leg| leg.step.to));
    }
    let is_clear =
        |_: &Situation, pos: Pos| !way.iter().any(|on| other.footprint_at(*on).overlaps(me.footprint_at(pos)));
    let stays = |situation: &Situation, it: usize| it == pusher || plan.next(it) == Some(situation.agents[it].at);
    let search = LocalSearch { agent, is_end: &is_clear, avoids: &stays, own_path: &[] };
    Ok(search.run(situation, budget)?.and_then(|way| way.first().copied()))
}
