//! The order in which an agent would like its steps.
//!
//! Steps that advance come first, then waiting, then the rest. Among those that are about as good for the agent itself,
//! it takes the one that hinders others least (Okumura and Nagai, "Lightweight and Effective Preference Construction in
//! PIBT for Large-Scale Multi-Agent Pathfinding", 2025). It shies away from those that come its way and keeps to the
//! right, so that opposite streams form lanes.

use smallvec::SmallVec;

use super::goal_group::mix;
use super::intent::Role;
use super::make_way::{pushers_next_cells, step_aside};
use super::pibt::{Candidates, Cause, Pibt, Positions, Preferences};
use super::rated_moves::Step;
use super::situation::Situation;
use super::swap::swap_partner;
use super::traffic::dot;
use super::tuning::{HARD_PUSH, PARTS, SETBACKS_TO_DOUBT, TURNS_IN_DOUBT};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};

/// How good a step is. Lower is better, and an earlier field counts for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The cells on which it would still overlap others.
    overlap: usize,
    /// A chain that cannot move as a whole should end at once.
    lengthens_slow_chain: bool,
    /// The step does not advance.
    falls_back: bool,
    /// In parts of a step: its regret, and what it loses to the others.
    loss: u64,
    hinders_pusher: bool,
    tie_breakers: Option<TieBreakers>,
    chance: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TieBreakers {
    turns_back: bool,
    pushes: bool,
    traffic: u64,
    /// It is 1 for a step to the left of the agent's aim, and -1 for a step to the right.
    leftward: i32,
}

/// An agent that has to choose.
#[derive(Clone, Copy)]
struct Chooser<'a> {
    agent: usize,
    cause: Cause,
    plan: &'a Pibt<'a>,
}

impl Preferences for Situation<'_, '_> {
    fn candidates(&mut self, agent: usize, cause: Cause, plan: &Pibt, budget: &mut Budget) -> Result<Candidates, Stop> {
        let (me, chooser) = (&self.agents[agent], Chooser { agent, cause, plan });
        let only = |positions: Positions| Ok(Candidates { positions, pulls: None });
        if cause == Cause::Priority && self.intents[agent].role == Role::Settled {
            // It pushes nobody, but takes a step nearer to its goal if one is free.
            let is_free = |step: &&Step| self.traffic.others_at(agent, step.to).next().is_none();
            let nearer = self.steps_of(agent).iter().filter(|step| step.advances && step.is_safe);
            return only(nearer.filter(is_free).filter(|it| chooser.may_take(self, it)).map(|step| step.to).collect());
        }
        self.complete_moves(agent, budget)?;
        if !me.is_solid {
            return only(self.intents[agent].moves.iter().flat_map(|moves| moves.best()).collect());
        }
        // One that is not pushed can always stay, and so has no use for the steps that fall back.
        let (mut positions, advancing) = chooser.ranked(self, cause != Cause::Priority, budget)?;
        let is_in_doubt = chooser.is_in_doubt(self);
        if let Cause::PushedBy(pusher) = cause
            && me.size.max(self.agents[pusher].size) > 1
            && !is_in_doubt
            && let Some(aside) = step_aside(self, agent, pusher, plan, budget)?
            && chooser.may_take(self, self.step_to(agent, aside))
            && !positions[..advancing].contains(&aside)
        {
            positions.retain(|to| *to != aside);
            positions.insert(advancing, aside);
        }
        if cause == Cause::Overlap || advancing == 0 || is_in_doubt {
            return only(positions);
        }
        let Some(partner) = swap_partner(self, agent, positions[0], plan, budget)? else { return only(positions) };
        // It backs away if it can.
        let (mut positions, advancing) = chooser.ranked(self, true, budget)?;
        // The steps that fall back now come first, and the step onto the partner last.
        positions.rotate_left(advancing);
        positions.sort_by_key(|to| *to == self.agents[partner].at);
        let backs_away = positions.len() > advancing;
        Ok(Candidates { positions, pulls: backs_away.then_some(partner) })
    }
}

impl Chooser<'_> {
    /// Whether the agent ignores its tie-breakers and delays, to escape a livelock. After many setbacks it does so for
    /// about a quarter of its turns.
    fn is_in_doubt(self, situation: &Situation) -> bool {
        let memo = &situation.agents[self.agent].memo;
        memo.setbacks >= SETBACKS_TO_DOUBT
            && mix((self.agent as u64) << 8 | u64::from(memo.turns / TURNS_IN_DOUBT)).is_multiple_of(4)
    }

    /// Whether the rules of a crowd let the agent try `step`.
    fn may_take(self, situation: &Situation, step: &Step) -> bool {
        let (agent, me) = (self.agent, &situation.agents[self.agent]);
        let entered = me.entered(step.to).filter(|_| me.is_solid);
        let mut occupants = entered.filter_map(|cell| situation.traffic.occupancy.at(cell));
        step.is_allowed()
            && occupants.all(|other| self.may_follow(situation, other))
            && !situation.is_squeezed(agent, me.at, step.to, |cell| situation.is_held_against(agent, cell))
    }

    /// Whether the agent may try to enter a cell of the agent of this `number`, which would then have to leave it.
    #[inline]
    fn may_follow(self, situation: &Situation, number: usize) -> bool {
        let (Self { agent, cause, plan }, me) = (self, &situation.agents[self.agent]);
        let (other, its_intent) = (&situation.agents[number], &situation.intents[number]);
        if cause == Cause::Overlap && other.footprint().overlaps(me.footprint()) {
            // An agent does not push one that it overlaps. The other leaves by itself if this one cannot.
            return false;
        }
        if plan.next(number).is_some() {
            // The other has chosen already, so the plan knows whether it leaves.
            return true;
        }
        if !other.makes_way_for(me) {
            return its_intent.role == Role::Walking;
        }
        let are_both_shut_out = its_intent.is_shut_out && situation.intents[agent].is_shut_out;
        // No agent that rests is pushed for one that holds, unless it remembers having been asked: two that hold by
        // turns are never ready together.
        let rests = situation.is_at_rest(number) && !(other.memo.is_asked && me.memo.pause > 0);
        !(are_both_shut_out || (rests && plan.acts_for_holder(agent)))
    }

    /// Returns where the agent's steps lead, best first, and how many of them advance. It leaves out those that fall
    /// back unless `all` are wanted.
    fn ranked(self, situation: &mut Situation, all: bool, budget: &mut Budget) -> Result<(Positions, usize), Stop> {
        let Self { agent, cause, plan } = self;
        let pushers_way = match cause {
            Cause::PushedBy(pusher) => pushers_next_cells(situation, pusher, plan, budget)?,
            _ => Vec::new(),
        };
        let (situation, me) = (&*situation, &situation.agents[agent]);
        budget.spend(situation.steps_of(agent).len() as u64 * me.footprint().cells() / 2)?;
        let vacates = |step: &Step| {
            !matches!(cause, Cause::PushedBy(_)) || plan.claimants(me.footprint_at(step.to)).next().is_none()
        };
        let is_wanted = |step: &&Step| (all || step.advances) && vacates(step) && self.may_take(situation, step);
        let steps: SmallVec<[&Step; 8]> = situation.steps_of(agent).iter().filter(is_wanted).collect();
        let advancing = steps.iter().filter(|step| step.advances).count();
        if steps.len() < 2 {
            return Ok((steps.iter().map(|step| step.to).collect(), advancing));
        }
        let neighbours = situation.traffic.neighbours(agent, |other| situation.aim_of(other));
        let rank = |step: &&Step| {
            let traffic = neighbours.ahead_of(me, step.to, self.aim(situation));
            (self.rank(situation, step, traffic, &pushers_way), step.to)
        };
        let mut ranked: SmallVec<[(Rank, Pos); 8]> = steps.iter().map(rank).collect();
        ranked.sort_unstable();
        Ok((ranked.into_iter().map(|(_, to)| to).collect(), advancing))
    }

    fn aim(self, situation: &Situation) -> (i32, i32) {
        situation.intents[self.agent].moves.as_ref().map_or((0, 0), |moves| moves.aim)
    }

    fn rank(self, situation: &Situation, step: &Step, traffic: u64, pushers_way: &[Rect]) -> Rank {
        let (Self { agent, cause, plan }, me) = (self, &situation.agents[self.agent]);
        let (occupancy, cells) = (situation.traffic.occupancy, me.footprint_at(step.to));
        let others = || situation.traffic.others_at(agent, step.to);
        let (way, (across, down)) = (me.topology.offset(me.at, step.to), self.aim(situation));
        let regret = situation.intents[agent].moves.as_ref().map_or(0, |moves| moves.parts_lost(step));
        // A pusher with a speed has to wait for all of a step that leads back toward it.
        let delays_pusher = matches!(cause, Cause::PushedBy(pusher) if situation.agents[pusher].speed.is_some()
            && dot(way, me.topology.offset(situation.agents[pusher].at, me.at)) < 0);
        let is_hard_to_push = |other: usize| {
            let it = &situation.agents[other];
            let is_disturbed = situation.is_at_rest(other) && situation.is_at_rest(agent) && !step.advances;
            (me.size.max(it.size) > 1 || it.holds || is_disturbed) && plan.next(other).is_none()
        };
        let delay = PARTS * u64::from(delays_pusher) + HARD_PUSH * u64::from(others().any(is_hard_to_push));
        let is_in_doubt = self.is_in_doubt(situation);
        let sharers = |cell: Pos| occupancy.stacked_on(cell) + usize::from(occupancy.at(cell).is_some()) - 1;
        Rank {
            overlap: if cause == Cause::Overlap {
                cells.clip(me.footprint()).positions().map(sharers).sum()
            } else {
                0
            },
            lengthens_slow_chain: plan.is_chain_slow() && plan.chain_length() > 2 && others().next().is_some(),
            falls_back: !step.advances,
            loss: match (step.advances, is_in_doubt) {
                (true, false) => regret + traffic + delay + situation.traffic.lateness(agent, step),
                (true, true) => regret + traffic,
                (false, false) => regret + delay,
                (false, true) => 0,
            },
            hinders_pusher: pushers_way.iter().any(|way| way.overlaps(cells)),
            tie_breakers: (!is_in_doubt).then(|| TieBreakers {
                turns_back: step.to == me.came_from(),
                pushes: others().any(|other| plan.next(other).is_none()),
                traffic,
                leftward: (down * way.0 - across * way.1).signum(),
            }),
            chance: mix(((agent as u64) << 8 | u64::from(me.memo.turns)) << 32 | u64::from(step.to.key())),
        }
    }
}
