//! Two agents cannot pass in a corridor. If pushing would only drive the other into a dead end, or on past the
//! pusher's own goal, the pusher backs out to the last junction and pulls the other after it (Okumura, "Improving LaCAM
//! for Scalable Eventually Optimal Multi-Agent Pathfinding", 2023). It also does so for one that has nowhere to go,
//! and so would never walk back, if the junction behind is far nearer than the one ahead.

use super::intent::Role;
use super::pibt::Pibt;
use super::rated_moves::is_safe;
use super::situation::Situation;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;

/// More steps than any corridor has.
const FOR_GOOD: u32 = u32::MAX;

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
    let may_swap = |other: &usize| agents[*other].size == 1 && agents[*other].group != agents[agent].group;
    let occupancy = situation.traffic.occupancy;
    // The partner, and how far the one in front would be driven without a swap.
    let mut swap = None;
    if let Some(ahead) = occupancy.at(first).filter(may_swap).filter(|ahead| plan.next(*ahead).is_none())
        && agents[ahead].makes_way_for(&agents[agent])
        && !situation.is_at_rest(agent)
    {
        let is_idle = matches!(situation.intents[ahead].role, Role::Idle | Role::Stranded);
        let driven = driven_by(situation, agent, at, ahead, first, budget)?;
        swap = (driven == FOR_GOOD || (is_idle && driven > 2)).then_some((ahead, driven));
    }
    // It should not enter the corridor ahead of one that would then have to swap with it.
    let scene = situation.traffic.scene_of(agent);
    for dir in scene.move_rules().steps_from(at) {
        let behind = occupancy.at(scene.topology().step(at, dir)).filter(may_swap);
        if let Some(behind) = behind.filter(|behind| swap.is_none() && agents[*behind].at != first)
            && agents[agent].makes_way_for(&agents[behind])
            && !situation.is_at_rest(behind)
            && situation.complete_moves(behind, budget).map(|()| true)?
            && situation.steps_of(behind).iter().any(|step| step.to == at && step.advances)
            && situation.moves_from(behind, at, budget)?.best().any(|to| to == first)
            && driven_by(situation, behind, at, agent, first, budget)? == FOR_GOOD
        {
            swap = Some((behind, FOR_GOOD));
        }
    }
    let Some((partner, driven)) = swap else { return Ok(None) };
    // It may have other rules, or the step may go one way only.
    situation.complete_moves(partner, budget)?;
    let can_follow = situation.steps_of(partner).iter().any(|step| step.to == at && step.is_allowed());
    let back = if can_follow { steps_to_junction(situation, agent, first, at, budget)? } else { None };
    Ok(back.filter(|back| 2 * back + 2 < driven).map(|_| partner))
}

/// Follows the corridor as `pusher` would drive `pushed` along it. Returns after how many steps that ends. It is
/// [`FOR_GOOD`] if it ends before a junction, with `pushed` in the way or wanting to go back.
fn driven_by(
    situation: &mut Situation,
    pusher: usize,
    mut behind: Pos,
    pushed: usize,
    mut ahead: Pos,
    budget: &mut Budget,
) -> Result<u32, Stop> {
    let (agents, groups) = (situation.agents, situation.groups);
    let is_goal_of = |agent: usize, pos: Pos| agents[agent].group.is_some_and(|group| groups[group].is_done_at(pos));
    let (entrance, first) = (behind, ahead);
    let (mut has_passed_its_goal, mut ring) = (false, RingWatch::default());
    while !is_goal_of(pusher, behind) {
        budget.spend(2)?;
        match onward(situation, pusher, behind, ahead) {
            Onward::Junction => return Ok(ring.steps),
            Onward::DeadEnd => return Ok(FOR_GOOD),
            Onward::To(next) if next == entrance || ring.repeats(ahead, next) => return Ok(0),
            Onward::To(next) => {
                has_passed_its_goal |= is_goal_of(pushed, ahead);
                (behind, ahead) = (ahead, next);
            }
        }
    }
    if is_goal_of(pushed, ahead) {
        return Ok(0);
    }
    let wants_back =
        has_passed_its_goal || situation.moves_from(pushed, first, budget)?.best().any(|to| to == entrance);
    Ok(if wants_back { FOR_GOOD } else { ring.steps })
}

/// How many steps `agent` must back away from `from`, beginning at `at`, until it is at a junction.
fn steps_to_junction(
    situation: &Situation,
    agent: usize,
    mut from: Pos,
    mut at: Pos,
    budget: &mut Budget,
) -> Result<Option<u32>, Stop> {
    let (origin, mut ring) = (from, RingWatch::default());
    while at != origin && !ring.repeats(from, at) {
        budget.spend(2)?;
        match onward(situation, agent, from, at) {
            Onward::To(next) => (from, at) = (at, next),
            end => return Ok(matches!(end, Onward::Junction).then(|| ring.steps - 1)),
        }
    }
    Ok(None)
}

/// Where `agent` can go on from `at`, having come there from `from`. Only safe steps count. A cell with a barrier on it
/// does not, nor a nook in which an agent has arrived.
fn onward(situation: &Situation, agent: usize, from: Pos, at: Pos) -> Onward {
    let scene = situation.traffic.scene_of(agent);
    let rules = scene.move_rules();
    if scene.links_from(at).take(8).any(|link| link.there != from && is_safe(scene, at, link.there)) {
        return Onward::Junction;
    }
    let is_taken = |pos: Pos| {
        situation.traffic.others_at(agent, pos).any(|other| {
            let is_in_nook = situation.intents[other].role == Role::Arrived && rules.steps_from(pos).count() == 1;
            is_in_nook || situation.is_barrier(other, agent)
        })
    };
    let is_open = |pos: &Pos| *pos != from && !is_taken(*pos) && is_safe(scene, at, *pos);
    let mut exits = rules.steps_from(at).map(|dir| scene.topology().step(at, dir)).filter(is_open);
    match (exits.next(), exits.next()) {
        (None, _) => Onward::DeadEnd,
        (Some(only), None) => Onward::To(only),
        _ => Onward::Junction,
    }
}
