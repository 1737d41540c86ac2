//! Plans one step for all agents by priority inheritance with backtracking (Okumura, Machida, Défago and Tamura,
//! "Priority Inheritance with Backtracking for Iterative Multi-agent Path Finding", 2022).
//!
//! An agent claims the cells of its best step, and whoever stands there is pushed: it must choose next, and may not
//! stay. If it has nowhere to go it stays all the same, and its pusher tries its next step. One that does not make way
//! for the claimant also chooses next, but as it pleases.
//!
//! An agent that is not ready is planned like any other, and `schedule` calls its step off afterwards, along with all
//! that depend on it. So the front of a queue makes way even when the queue cannot move as a whole.

use smallvec::SmallVec;

use super::agent::Agent;
use super::cell_map::CellMap;
use super::occupancy::Occupancy;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};

/// Why an agent has to choose its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// Its turn has come.
    Priority,
    PushedBy(usize),
    /// It overlaps another.
    Overlap,
}

/// A position for each step, and one for staying. Only links make them more.
pub(super) type Positions = SmallVec<[Pos; 9]>;

/// What an agent would like to do.
#[derive(Default)]
pub(super) struct Candidates {
    /// Where it may go, best first. Its own position stands for staying.
    pub positions: Positions,
    /// An agent that is to follow into its place, if it gets its first candidate.
    pub pulls: Option<usize>,
}

pub(super) trait Preferences {
    fn candidates(&mut self, agent: usize, cause: Cause, plan: &Pibt, budget: &mut Budget) -> Result<Candidates, Stop>;
}

/// An agent that is choosing.
struct Choice {
    agent: usize,
    cause: Cause,
    candidates: Candidates,
    tried: usize,
    has_failed: bool,
}

/// What has been decided for one agent.
#[derive(Clone, Copy, Default)]
pub(super) struct Decision {
    /// Where it goes, once it has begun to choose.
    pub next: Option<Pos>,
    /// The agent that follows into its place.
    pub pulls: Option<u32>,
    /// Its first candidate failed because it could not push another aside.
    pub is_thwarted: bool,
    /// One that holds has pushed it, directly or by way of others.
    pub is_pushed_for_holder: bool,
    /// It is in the chain of pushes that is being decided.
    is_in_chain: bool,
}

pub(super) struct Pibt<'a> {
    agents: &'a [Agent],
    occupancy: &'a Occupancy,
    pub decisions: Vec<Decision>,
    /// The agents that have decided, each after those whose cells it enters. Only in a ring is that not so.
    pub decided: Vec<u32>,
    /// Who enters a cell that it does not cover now.
    pub claims: CellMap,
    /// The cells that an agent could not enter yet, and keeps others out of.
    reserved: CellMap,
    chain_length: usize,
    slow_in_chain: usize,
}

impl<'a> Pibt<'a> {
    /// About so many `walkers` are going to choose.
    pub fn new(agents: &'a [Agent], occupancy: &'a Occupancy, walkers: usize) -> Self {
        let decision = |agent: &Agent| Decision { next: agent.is_fixed().then_some(agent.at), ..Decision::default() };
        Self {
            agents,
            occupancy,
            decisions: agents.iter().map(decision).collect(),
            decided: Vec::with_capacity(walkers),
            claims: CellMap::with_capacity(walkers),
            reserved: CellMap::with_capacity(0),
            chain_length: 0,
            slow_in_chain: 0,
        }
    }

    #[inline]
    pub fn next(&self, agent: usize) -> Option<Pos> {
        self.decisions[agent].next
    }

    /// Sends `agent` to `to`, which no other agent can reach or is leaving. It needs no claim.
    #[inline]
    pub fn send_alone(&mut self, agent: usize, to: Pos) {
        self.decisions[agent].next = Some(to);
        self.decided.push(agent as u32);
    }

    /// Sends `agent` to the unoccupied position `to`, unless it has decided or that clashes with a step that has been
    /// chosen. Returns whether the agent has a decision, new or old.
    #[inline]
    pub fn try_send(&mut self, agent: usize, to: Pos) -> bool {
        if self.next(agent).is_none() && self.claim(agent, to) {
            self.decided.push(agent as u32);
        }
        self.next(agent).is_some()
    }

    /// Decides the step of `first`, unless it has one, and of all that it pushes. A chain of pushes may be as long as
    /// the crowd, so it is kept on a stack of its own.
    pub fn decide(
        &mut self,
        first: usize,
        cause: Cause,
        preferences: &mut impl Preferences,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        if self.next(first).is_some() {
            return Ok(());
        }
        let mut pushers = Vec::new();
        let mut choice = self.begin_choice(first, cause, preferences, budget)?;
        loop {
            if let Some(occupant) = self.pursue(&mut choice, budget)? {
                let makes_way = self.agents[occupant].makes_way_for(&self.agents[choice.agent]);
                let cause = if makes_way { Cause::PushedBy(choice.agent) } else { Cause::Priority };
                let next_choice = self.begin_choice(occupant, cause, preferences, budget)?;
                pushers.push(std::mem::replace(&mut choice, next_choice));
                continue;
            }
            self.end_choice(&choice);
            let Some(pusher) = pushers.pop() else { return Ok(()) };
            choice = pusher;
        }
    }

    fn begin_choice(
        &mut self,
        agent: usize,
        cause: Cause,
        preferences: &mut impl Preferences,
        budget: &mut Budget,
    ) -> Result<Choice, Stop> {
        self.decisions[agent].is_pushed_for_holder = matches!(cause, Cause::PushedBy(it) if self.acts_for_holder(it));
        self.decisions[agent].is_in_chain = true;
        self.chain_length += 1;
        self.slow_in_chain += usize::from(is_slow_or_large(&self.agents[agent]));
        let candidates = preferences.candidates(agent, cause, self, budget)?;
        Ok(Choice { agent, cause, candidates, tried: 0, has_failed: false })
    }

    fn end_choice(&mut self, choice: &Choice) {
        let (agent, at) = (choice.agent, self.agents[choice.agent].at);
        self.decisions[agent].is_in_chain = false;
        self.chain_length -= 1;
        self.slow_in_chain -= usize::from(is_slow_or_large(&self.agents[agent]));
        self.decided.push(agent as u32);
        let has_first_choice = choice.tried == 1 && self.next(agent) != Some(at);
        if let Some(pulled) = choice.candidates.pulls.filter(|it| has_first_choice && self.next(*it).is_none())
            && self.try_send(pulled, at)
        {
            self.decisions[agent].pulls = Some(pulled as u32);
        }
    }

    /// Whether `agent` holds, or is pushed for one that does.
    pub fn acts_for_holder(&self, agent: usize) -> bool {
        self.agents[agent].holds || self.decisions[agent].is_pushed_for_holder
    }

    /// The agents in the chain of pushes that is being decided, the one that is choosing included.
    pub fn chain_length(&self) -> usize {
        self.chain_length
    }

    /// Whether an agent in the chain of pushes is slow or large, so that the chain may not move as a whole.
    pub fn is_chain_slow(&self) -> bool {
        self.slow_in_chain > 0
    }

    /// Goes on through an agent's candidates until one works out or none is left. Returns an agent that must choose
    /// first.
    fn pursue(&mut self, choice: &mut Choice, budget: &mut Budget) -> Result<Option<usize>, Stop> {
        let (agent, me) = (choice.agent, &self.agents[choice.agent]);
        loop {
            budget.spend(me.footprint().cells())?;
            if let Some(to) = self.next(agent) {
                let occupants = self.entered(agent, to).filter_map(|cell| self.occupancy.at(cell));
                let undecided = occupants.clone().find(|occupant| self.next(*occupant).is_none());
                let mut stayers = self.entered(agent, to).filter_map(|cell| self.stays_on(cell)).peekable();
                // A large agent clears what it can of its first choice even if it cannot go there yet.
                let clears = me.size > 1 && !choice.has_failed;
                if stayers.peek().is_none() || (clears && undecided.is_some()) {
                    return Ok(undecided);
                }
                // A large one may need several steps to get out of the way, and is given the time.
                let waits = !choice.has_failed && stayers.all(|it| self.next(it) != Some(self.agents[it].at));
                if clears || waits {
                    self.entered(agent, to).for_each(|cell| self.reserved.insert(cell, agent));
                }
                self.decisions[agent].is_thwarted |= choice.tried == 1;
                choice.has_failed = true;
                if waits {
                    choice.tried = choice.candidates.positions.len();
                }
                self.release(agent);
            }
            let Some(&to) = choice.candidates.positions.get(choice.tried) else {
                self.decisions[agent].next = Some(me.at);
                return Ok(None);
            };
            choice.tried += 1;
            // The only way out of a large pusher's way may lead through it. The pusher then waits.
            if let Cause::PushedBy(pusher) = choice.cause
                && self.entered(agent, to).any(|cell| self.claims.get(cell) == Some(pusher))
            {
                self.release(pusher);
                (self.decisions[pusher].next, self.decisions[pusher].is_thwarted) =
                    (Some(self.agents[pusher].at), true);
            }
            self.claim(agent, to);
        }
    }

    /// The cells that `agent` would have to claim to go to `to`.
    #[inline]
    fn entered(&self, agent: usize, to: Pos) -> impl Iterator<Item = Pos> + Clone + use<> {
        let me = &self.agents[agent];
        me.entered(if me.is_solid { to } else { me.at })
    }

    /// The occupant of `cell`, if it has chosen a position that covers the cell still.
    #[inline]
    fn stays_on(&self, cell: Pos) -> Option<usize> {
        let covers = |occupant: usize| Some(self.agents[occupant].footprint_at(self.next(occupant)?).contains(cell));
        self.occupancy.at(cell).filter(|occupant| covers(*occupant) == Some(true))
    }

    /// The agent that enters each of `cells`, where there is one.
    pub fn claimants(&self, cells: Rect) -> impl Iterator<Item = usize> {
        cells.positions().filter_map(|cell| self.claims.get(cell))
    }

    /// Sends `agent` to `to`, unless that clashes with a step that has been chosen. Returns whether it did.
    #[inline]
    fn claim(&mut self, agent: usize, to: Pos) -> bool {
        // A chain that closes into a ring can only move as a whole.
        let closes_ring = |cell: Pos| self.occupancy.at(cell).is_some_and(|it| self.decisions[it].is_in_chain);
        let is_taken = |cell: Pos| {
            self.claims.get(cell).is_some()
                || self.reserved.get(cell).is_some_and(|owner| owner != agent)
                || self.stays_on(cell).is_some()
                || self.occupancy.stacked_on(cell) > 0
                || (self.is_chain_slow() && closes_ring(cell))
        };
        let is_free = !self.entered(agent, to).any(is_taken) && !self.passes_through_another(agent, to);
        if is_free {
            self.entered(agent, to).for_each(|cell| self.claims.insert(cell, agent));
            self.decisions[agent].next = Some(to);
        }
        is_free
    }

    fn release(&mut self, agent: usize) {
        if let Some(to) = self.decisions[agent].next.take() {
            self.entered(agent, to).for_each(|cell| self.claims.remove(cell));
        }
    }

    /// Whether the step to `to` would swap places with another agent, or cross its diagonal.
    #[inline]
    fn passes_through_another(&self, agent: usize, to: Pos) -> bool {
        let me = &self.agents[agent];
        let (now, then) = (me.footprint(), me.footprint_at(to));
        let my_corners = corners_passed(me, to);
        let swept = my_corners.map_or(now, |corners| corners.grown(0, 1)).positions();
        let mut claimants = swept.filter_map(|cell| self.claims.get(me.topology.seams().fold(cell)));
        me.is_solid
            && to != me.at
            && claimants.any(|other| {
                let (other, its_to) = (&self.agents[other], self.next(other).unwrap_or(to));
                let its_corners = corners_passed(other, its_to);
                my_corners.zip(its_corners).is_some_and(|(mine, its)| mine.overlaps(its))
                    || (then.overlaps(other.footprint()) && now.overlaps(other.footprint_at(its_to)))
            })
    }
}

/// The corners that an agent's cells go through on a diagonal step to `to`, each named by the cell up and left of it.
#[inline]
fn corners_passed(agent: &Agent, to: Pos) -> Option<Rect> {
    agent.topology.corner_between(agent.at, to).map(|corner| agent.footprint_at(corner))
}

/// Whether a chain of pushes through this agent may well fail to move as a whole.
fn is_slow_or_large(agent: &Agent) -> bool {
    agent.is_slow() || agent.size > 1
}
