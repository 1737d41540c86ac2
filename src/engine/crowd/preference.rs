//! The order in which an agent would like its steps.
//!
//! Steps that advance come first, then waiting, then the rest. Among those that are about as good for the agent itself,
//! it takes the one that hinders others least (Okumura and Nagai, "Lightweight and Effective Preference Construction in
//! PIBT for Large-Scale Multi-Agent Pathfinding", 2025). It shies away from those that come its way and keeps to the
//! right, so that opposite streams form lanes.

use smallvec::SmallVec;

use super::goal_group::mix;
use super::intent::Role;
use super::pibt::{Candidates, Cause, Pibt, Positions, Preferences};
use super::rated_moves::{RatedMoves, Step};
use super::situation::Situation;
use super::swap::swap_partner;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};

/// Traffic counts within this many straight steps of where a step leads.
const TRAFFIC_REACH: i32 = 2;
/// What an oncoming or a standing agent costs at the edge of that reach, in twentieths of a step. A nearer one costs
/// more.
const ONCOMING: u64 = 4;
const STANDING: u64 = 2;
/// After this many setbacks, an agent sometimes ignores its tie-breakers, to escape a livelock.
const SETBACKS_TO_DOUBT: u8 = 24;
/// While an agent ignores them, steps that fall back by no more than this many twentieths of a step are all as good.
const SMALL_LOSS: u64 = 60;
/// The ticks for which chance stays the same where a plan takes several ticks to carry out.
const RESEED_TICKS: u16 = 16;

pub(super) struct Ranking<'a, 'b, 'c> {
    situation: &'a mut Situation<'b, 'c>,
    /// Seeds for breaking ties at random. While anyone walks, the first changes at each tick, and the second after
    /// every [`RESEED_TICKS`].
    tick_seed: u64,
    lasting_seed: u64,
}

/// How good a step is. Lower is better, and an earlier field counts for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The cells on which it would still overlap others.
    overlap: u32,
    /// A chain that cannot move as a whole should end at once.
    lengthens_slow_chain: bool,
    falls_back: bool,
    meets_slow_agent: bool,
    /// Its regret and, if it advances, its traffic.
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
    leftward: i32,
}

/// An agent near the one that is choosing.
struct Neighbour {
    cell: Pos,
    /// [`ONCOMING`] or [`STANDING`].
    weight: u64,
}

impl Preferences for Ranking<'_, '_, '_> {
    fn candidates(&mut self, agent: usize, cause: Cause, plan: &Pibt, budget: &mut Budget) -> Result<Candidates, Stop> {
        let at = self.situation.agents[agent].at;
        if cause == Cause::Priority && self.situation.intents[agent].role == Role::Settled {
            return Ok(Candidates { positions: self.empty_and_nearer(agent).chain([at]).collect(), pulls: None });
        }
        self.situation.complete_moves(agent, budget)?;
        // One that is not pushed can always stay, and so has no use for the steps that fall back.
        let mut positions = self.ranked(agent, cause, cause != Cause::Priority, plan, budget)?;
        if cause == Cause::Overlap {
            return Ok(Candidates { positions, pulls: None });
        }
        let advancing = self.situation.steps_of(agent).iter().filter(|step| step.advances).count();
        let may_swap = advancing > 0 && !self.is_in_doubt(agent);
        let pulls = if may_swap { swap_partner(self.situation, agent, positions[0], plan, budget)? } else { None };
        match pulls {
            None => positions.insert(advancing, at),
            Some(partner) => {
                // It backs away if it can.
                positions = self.ranked(agent, cause, true, plan, budget)?;
                positions.rotate_left(advancing);
                positions.push(at);
                positions.sort_by_key(|to| *to == at || *to == self.situation.agents[partner].at);
            }
        }
        Ok(Candidates { positions, pulls })
    }
}

impl<'a, 'b, 'c> Ranking<'a, 'b, 'c> {
    pub fn new(situation: &'a mut Situation<'b, 'c>) -> Self {
        let ages = situation.agents.iter().map(|agent| agent.memo.age);
        let tick_seed = mix(ages.clone().map(u64::from).sum::<u64>());
        Self { tick_seed, lasting_seed: mix(u64::from(ages.max().unwrap_or(0) / RESEED_TICKS)), situation }
    }

    fn is_in_doubt(&self, agent: usize) -> bool {
        self.situation.agents[agent].memo.setbacks >= SETBACKS_TO_DOUBT
            && mix(self.lasting_seed ^ agent as u64).is_multiple_of(4)
    }

    /// The steps that take a settled agent nearer to its goal without pushing anyone.
    fn empty_and_nearer(&self, agent: usize) -> impl Iterator<Item = Pos> {
        let advancing = self.situation.steps_of(agent).iter().filter(|step| step.advances).map(|step| step.to);
        advancing.filter(move |to| self.situation.others_at(agent, *to).next().is_none())
    }

    /// Returns where the steps of `agent` lead, best first. It leaves out those that fall back unless `all` are wanted.
    fn ranked(
        &mut self,
        agent: usize,
        cause: Cause,
        all: bool,
        plan: &Pibt,
        budget: &mut Budget,
    ) -> Result<Positions, Stop> {
        let pushers_way = self.pushers_way(cause, plan, budget)?;
        let Situation { agents, occupancy, intents, .. } = &*self.situation;
        let (me, Some(moves)) = (&agents[agent], &intents[agent].moves) else { return Ok(Positions::new()) };
        budget.spend(moves.steps.len() as u64 * me.footprint().cells() / 2)?;
        let mut steps = moves.steps.iter().filter(|step| all || step.advances);
        if let (Some(only), None, Cause::Priority) = (steps.next(), steps.next(), cause) {
            return Ok([only.to].into_iter().collect());
        }
        let (neighbours, (across, down)) = (self.neighbours(agent), moves.heading);
        let seed = if plan.is_held_up() { self.lasting_seed } else { self.tick_seed } ^ agent as u64;
        let breaks_ties = !self.is_in_doubt(agent);
        let rank = |step: &Step| {
            let (cells, others) = (me.footprint_at(step.to), || self.situation.others_at(agent, step.to));
            let ((dx, dy), traffic) = (me.topology.offset(me.at, step.to), traffic(moves, step.to, &neighbours));
            let shared = |cell: Pos| occupancy.stacked_on(cell) + u32::from(occupancy.at(cell).is_some()) - 1;
            let occupant = others().next();
            Rank {
                overlap: if cause == Cause::Overlap {
                    cells.clip(me.footprint()).positions().map(shared).sum()
                } else {
                    0
                },
                lengthens_slow_chain: occupant.is_some() && plan.is_held_up() && plan.chain_length() > 2,
                falls_back: !step.advances,
                meets_slow_agent: occupant.is_some() && step.advances && others().any(|other| agents[other].is_slow()),
                loss: match moves.twentieths_lost(step) {
                    lost if step.advances => lost + traffic,
                    lost if breaks_ties => lost,
                    lost => lost.max(SMALL_LOSS),
                },
                hinders_pusher: pushers_way.iter().any(|way| way.overlaps(cells)),
                tie_breakers: breaks_ties.then(|| TieBreakers {
                    turns_back: me.memo.heading.is_some_and(|dir| (dir.dx(), dir.dy()) == (-dx, -dy)),
                    pushes: occupant.is_some() && others().any(|other| plan.next(other).is_none()),
                    traffic,
                    leftward: (down * dx - across * dy).signum(),
                }),
                chance: mix(seed ^ u64::from(step.to.key()) << 32),
            }
        };
        // One that it overlaps is not pushed: it leaves by itself if this one cannot.
        let is_possible = |step: &&Step| {
            let mut entered = me.footprint_at(step.to).positions().filter(|cell| !me.footprint().contains(*cell));
            let overlaps = |other: usize| agents[other].footprint().overlaps(me.footprint());
            cause != Cause::Overlap || !entered.any(|cell| occupancy.at(cell).is_some_and(overlaps))
        };
        let mut ranked: SmallVec<[(Rank, Pos); 8]> = moves
            .steps
            .iter()
            .filter(|step| all || step.advances)
            .filter(is_possible)
            .map(|step| (rank(step), step.to))
            .collect();
        ranked.sort_unstable();
        Ok(ranked.into_iter().map(|(_, to)| to).collect())
    }

    /// The cells that the pusher would like to cover after the step that it has chosen.
    fn pushers_way(&mut self, cause: Cause, plan: &Pibt, budget: &mut Budget) -> Result<Vec<Rect>, Stop> {
        let Cause::PushedBy(pusher) = cause else { return Ok(Vec::new()) };
        let intent = &self.situation.intents[pusher];
        let Some(next) = plan.next(pusher).filter(|_| intent.role == Role::Walking && !intent.is_diverted) else {
            return Ok(Vec::new());
        };
        let ahead = self.situation.moves_from(pusher, next, budget)?;
        Ok(ahead.best().map(|to| self.situation.agents[pusher].footprint_at(to)).collect())
    }

    /// The cells near `agent` on which others stand, or come its way.
    fn neighbours(&self, agent: usize) -> SmallVec<[Neighbour; 16]> {
        let Situation { agents, occupancy, intents, oracles, .. } = &*self.situation;
        let heading = |agent: usize| intents[agent].moves.as_ref().map_or((0, 0), |moves| moves.heading);
        let (across, down) = heading(agent);
        let neighbour = |(cell, other): (Pos, usize)| match heading(other) {
            _ if other == agent => None,
            (0, 0) => Some(Neighbour { cell, weight: STANDING }),
            (dx, dy) => (dx * across + dy * down < 0).then_some(Neighbour { cell, weight: ONCOMING }),
        };
        let reach = TRAFFIC_REACH + 1;
        let (me, mut neighbours) = (&agents[agent], SmallVec::new());
        let near = Rect::from(me.at).grown(reach, reach);
        for part in me.topology.seams().split(near, oracles[me.kind].scene.bounds()) {
            neighbours.extend(occupancy.scan(part).filter_map(neighbour));
        }
        neighbours
    }
}

/// How much is in the way just ahead of `to`.
fn traffic(moves: &RatedMoves, to: Pos, neighbours: &[Neighbour]) -> u64 {
    let (across, down) = moves.heading;
    let weight = |neighbour: &Neighbour| {
        let (dx, dy) = moves.topology.offset(to, neighbour.cell);
        let nearness = (TRAFFIC_REACH + 1 - dx.abs() - dy.abs()).max(0);
        if dx * across + dy * down < 0 { 0 } else { neighbour.weight * nearness as u64 }
    };
    neighbours.iter().map(weight).sum()
}
