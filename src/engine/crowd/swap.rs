//! Two agents cannot pass in a corridor. If pushing would only drive the other into a dead end, or on past the
//! pusher's own goal, the pusher backs out to the last junction and pulls the other after it (Okumura, "Improving LaCAM
//! for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023).

use super::intent::Role;
use super::pibt::Pibt;
use super::situation::Situation;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;

/// Where a corridor leads on from a position.
enum Onward {
    DeadEnd,
    To(Pos),
    Junction,
}

/// Notices that a walk along a corridor goes round a ring. Behind one-way fences, that need not lead back to where the
/// walk began (Brent, "An Improved Monte Carlo Factorization Algorithm", 1980).
#[derive(Default)]
struct RingWatch {
    steps: u32,
    /// The last step whose number was a power of two.
    marked: Option<(Pos, Pos)>,
}

impl RingWatch {
    /// Notes the next step of the walk. Returns whether it has come round.
    fn repeats(&mut self, from: Pos, to: Pos) -> bool {
        let is_repeated = self.marked == Some((from, to));
        self.steps += 1;
        if self.steps.is_power_of_two() {
            self.marked = Some((from, to));
        }
        is_repeated
    }
}

/// Returns the agent for which `agent` should back away, instead of stepping to `first`.
pub(super) fn swap_partner(
    situation: &mut Situation,
    agent: usize,
    first: Pos,
    plan: &Pibt,
    budget: &mut Budget,
) -> Result<Option<usize>, Stop> {
    let (agents, at) = (situation.agents, situation.agents[agent].at);
    if agents[agent].size > 1 || matches!(onward(situation, agent, at, first), Onward::Junction) {
        return Ok(None);
    }
    // Agents with one goal need not pass each other.
    let may_swap = |other: &usize| {
        agents[*other].size == 1 && !agents[*other].is_fixed() && agents[*other].group != agents[agent].group
    };
    let mut partner = None;
    if let Some(ahead) = situation.occupancy.at(first).filter(may_swap).filter(|ahead| plan.next(*ahead).is_none())
        && situation.intents[agent].role == Role::Walking
        && must_swap(situation, agent, at, ahead, first, budget)?
    {
        partner = Some(ahead);
    }
    // It should not enter the corridor ahead of one that would then have to swap with it.
    let topology = situation.oracles[agents[agent].kind].scene.topology();
    for dir in situation.oracles[agents[agent].kind].scene.move_rules().steps_from(at) {
        let behind = situation.occupancy.at(topology.step(at, dir)).filter(may_swap);
        if let Some(behind) = behind.filter(|behind| partner.is_none() && agents[*behind].at != first)
            && situation.intents[behind].role == Role::Walking
            && situation.steps_of(behind).iter().any(|step| step.to == at && step.advances)
            && situation.moves_from(behind, at, budget)?.best().any(|to| to == first)
            && must_swap(situation, behind, at, agent, first, budget)?
        {
            partner = Some(behind);
        }
    }
    let Some(partner) = partner else { return Ok(None) };
    // It may have other rules, or the step may go one way only.
    situation.complete_moves(partner, budget)?;
    let can_follow = situation.steps_of(partner).iter().any(|step| step.to == at);
    Ok((can_follow && leads_to_junction(situation, agent, first, at, budget)?).then_some(partner))
}

/// Follows the corridor as `pusher` would drive `pushed` along it. Returns whether that ends before a junction, with
/// `pushed` in the way or wanting to go back.
fn must_swap(
    situation: &mut Situation,
    pusher: usize,
    mut behind: Pos,
    pushed: usize,
    mut ahead: Pos,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let (agents, groups) = (situation.agents, situation.groups);
    let is_goal_of = |agent: usize, pos: Pos| agents[agent].group.is_some_and(|group| groups[group].is_done_at(pos));
    let (entrance, first) = (behind, ahead);
    let (mut has_passed_its_goal, mut ring) = (false, RingWatch::default());
    while !is_goal_of(pusher, behind) {
        budget.spend(2)?;
        match onward(situation, pusher, behind, ahead) {
            Onward::Junction => return Ok(false),
            Onward::DeadEnd => return Ok(true),
            Onward::To(next) if next == entrance || ring.repeats(ahead, next) => return Ok(false),
            Onward::To(next) => {
                has_passed_its_goal |= is_goal_of(pushed, ahead);
                (behind, ahead) = (ahead, next);
            }
        }
    }
    if is_goal_of(pushed, ahead) {
        return Ok(false);
    }
    Ok(has_passed_its_goal || situation.moves_from(pushed, first, budget)?.best().any(|to| to == entrance))
}

fn leads_to_junction(
    situation: &Situation,
    agent: usize,
    mut from: Pos,
    mut at: Pos,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let (origin, mut ring) = (from, RingWatch::default());
    while at != origin && !ring.repeats(from, at) {
        budget.spend(2)?;
        match onward(situation, agent, from, at) {
            Onward::To(next) => (from, at) = (at, next),
            end => return Ok(matches!(end, Onward::Junction)),
        }
    }
    Ok(false)
}

/// Where `agent` can go on from `at`, having come there from `from`. A cell that is held does not count, nor a nook in
/// which an agent has arrived.
fn onward(situation: &Situation, agent: usize, from: Pos, at: Pos) -> Onward {
    let scene = &situation.oracles[situation.agents[agent].kind].scene;
    let rules = scene.move_rules();
    if scene.links_from(at).next().is_some() {
        return Onward::Junction;
    }
    let is_taken = |pos: &Pos| {
        situation.occupancy.at(*pos).is_some_and(|other| {
            let is_in_nook = situation.intents[other].role == Role::Arrived && rules.steps_from(*pos).count() == 1;
            is_in_nook || situation.agents[other].is_fixed()
        })
    };
    let mut exits =
        rules.steps_from(at).map(|dir| scene.topology().step(at, dir)).filter(|pos| *pos != from && !is_taken(pos));
    match (exits.next(), exits.next()) {
        (None, _) => Onward::DeadEnd,
        (Some(only), None) => Onward::To(only),
        _ => Onward::Junction,
    }
}
