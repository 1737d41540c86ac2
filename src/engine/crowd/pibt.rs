//! Plans one step for all agents by priority inheritance with backtracking (Okumura, Machida, Défago and Tamura,
//! "Priority Inheritance with Backtracking for Iterative Multi-agent Path Finding", 2022).
//!
//! An agent claims the cells of its best step, and whoever stands there is pushed: it must choose next, and may not
//! stay. If it has nowhere to go it stays all the same, and its pusher tries its next step.
//!
//! An agent that holds for a moment is planned like any other, and its step is called off afterwards, along with all
//! that depend on it. So the front of a queue makes way even when the queue cannot move as a whole.

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::agent::Agent;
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
    candidates: Candidates,
    tried: usize,
    has_failed: bool,
}

pub(super) struct Pibt<'a> {
    agents: &'a [Agent],
    occupancy: &'a Occupancy,
    /// Where each agent goes, once it has begun to choose.
    next: Vec<Option<Pos>>,
    /// Who enters a cell that it does not cover now.
    claims: HashMap<Pos, u32>,
    /// The cells that a large agent could not enter yet, and keeps others out of.
    reserved: HashMap<Pos, u32>,
    chain_length: usize,
    /// Whether each agent is in the chain of pushes that is being decided.
    is_in_chain: Vec<bool>,
    slow_in_chain: usize,
    /// The agents whose first candidate failed because they could not push another aside.
    pub thwarted: Vec<bool>,
}

impl<'a> Pibt<'a> {
    pub fn new(agents: &'a [Agent], occupancy: &'a Occupancy) -> Self {
        let next = agents.iter().map(|agent| agent.is_fixed().then_some(agent.at)).collect();
        Self {
            agents,
            occupancy,
            next,
            claims: HashMap::with_capacity(2 * agents.len()),
            reserved: HashMap::new(),
            chain_length: 0,
            is_in_chain: vec![false; agents.len()],
            slow_in_chain: 0,
            thwarted: vec![false; agents.len()],
        }
    }

    #[inline]
    pub fn next(&self, agent: usize) -> Option<Pos> {
        self.next[agent]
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
        if self.next[first].is_some() {
            return Ok(());
        }
        let mut pushers = Vec::new();
        let mut choice = self.begin_choice(first, cause, preferences, budget)?;
        loop {
            if let Some(pushed) = self.pursue(&mut choice, budget)? {
                let next_choice = self.begin_choice(pushed, Cause::PushedBy(choice.agent), preferences, budget)?;
                pushers.push(std::mem::replace(&mut choice, next_choice));
                continue;
            }
            self.is_in_chain[choice.agent] = false;
            self.chain_length -= 1;
            self.slow_in_chain -= usize::from(holds_up(&self.agents[choice.agent]));
            if let Some(pulled) =
                choice.candidates.pulls.filter(|pulled| choice.tried == 1 && self.next[*pulled].is_none())
            {
                self.claim(pulled, self.agents[choice.agent].at);
            }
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
        self.is_in_chain[agent] = true;
        self.chain_length += 1;
        self.slow_in_chain += usize::from(holds_up(&self.agents[agent]));
        Ok(Choice {
            agent,
            candidates: preferences.candidates(agent, cause, self, budget)?,
            tried: 0,
            has_failed: false,
        })
    }

    /// The agents in the chain of pushes that is being decided, the one that is choosing included.
    pub fn chain_length(&self) -> usize {
        self.chain_length
    }

    /// Whether an agent in the chain of pushes is slow or large, so that the chain may not move as a whole.
    pub fn is_held_up(&self) -> bool {
        self.slow_in_chain > 0
    }

    /// Goes on through an agent's candidates until one works out or none is left. Returns an agent that must be pushed
    /// first.
    fn pursue(&mut self, choice: &mut Choice, budget: &mut Budget) -> Result<Option<usize>, Stop> {
        let agent = choice.agent;
        loop {
            budget.spend(self.agents[agent].footprint().cells())?;
            if let Some(to) = self.next[agent] {
                // A large agent clears what it can of its first choice even if it cannot go there yet.
                let is_refused = self.entered(agent, to).any(|cell| self.stays_covered(cell));
                let clears = self.agents[agent].size > 1 && !choice.has_failed;
                let mut occupants = self.entered(agent, to).filter_map(|cell| self.occupancy.at(cell));
                let in_the_way = occupants.find(|occupant| self.next[*occupant].is_none());
                if !is_refused || (clears && in_the_way.is_some()) {
                    return Ok(in_the_way);
                }
                if clears {
                    self.reserved.extend(self.entered(agent, to).map(|cell| (cell, agent as u32)));
                }
                self.thwarted[agent] |= choice.tried == 1;
                choice.has_failed = true;
                self.release(agent);
            }
            let Some(&to) = choice.candidates.positions.get(choice.tried) else {
                self.next[agent] = Some(self.agents[agent].at);
                choice.candidates.pulls = None;
                return Ok(None);
            };
            choice.tried += 1;
            self.claim(agent, to);
        }
    }

    /// The cells that `agent` would cover at `to`, and does not now.
    #[inline]
    fn entered(&self, agent: usize, to: Pos) -> impl Iterator<Item = Pos> + use<> {
        let (now, then) = (self.agents[agent].footprint(), self.agents[agent].footprint_at(to));
        then.positions().filter(move |cell| !now.contains(*cell))
    }

    /// Whether the occupant of `cell` has chosen a position that covers it still.
    #[inline]
    fn stays_covered(&self, cell: Pos) -> bool {
        let covers = |occupant: usize| Some(self.agents[occupant].footprint_at(self.next[occupant]?).contains(cell));
        self.occupancy.at(cell).and_then(covers).unwrap_or(false)
    }

    fn claimants(&self, cells: Rect) -> impl Iterator<Item = usize> {
        cells.positions().filter_map(|cell| self.claims.get(&cell)).map(|agent| *agent as usize)
    }

    /// Sends `agent` to `to`, unless that clashes with a step that has been chosen.
    fn claim(&mut self, agent: usize, to: Pos) {
        // A chain that closes into a ring can only move as a whole.
        let closes_ring = |cell: Pos| self.occupancy.at(cell).is_some_and(|occupant| self.is_in_chain[occupant]);
        let is_taken = |cell: Pos| {
            self.reserved.get(&cell).is_some_and(|owner| *owner as usize != agent)
                || self.stays_covered(cell)
                || self.occupancy.stacked_on(cell) > 0
                || (self.is_held_up() && closes_ring(cell))
        };
        if self.claimants(self.agents[agent].footprint_at(to)).next().is_none()
            && !self.entered(agent, to).any(is_taken)
            && !self.passes_through_another(agent, to)
        {
            self.claims.extend(self.entered(agent, to).map(|cell| (cell, agent as u32)));
            self.next[agent] = Some(to);
        }
    }

    fn release(&mut self, agent: usize) {
        for cell in self.next[agent].take().map(|to| self.entered(agent, to)).into_iter().flatten() {
            self.claims.remove(&cell);
        }
    }

    /// Whether the step to `to` would swap places with another agent, or cross its diagonal.
    fn passes_through_another(&self, agent: usize, to: Pos) -> bool {
        let me = &self.agents[agent];
        let (now, then) = (me.footprint(), me.footprint_at(to));
        let my_corners = corners_passed(me, to);
        let swept = my_corners.map_or(now, |corners| corners.grown(0, 1)).positions();
        swept.filter_map(|cell| self.claims.get(&me.topology.seams().fold(cell))).any(|other| {
            let other = *other as usize;
            let (other, its_to) = (&self.agents[other], self.next[other].unwrap_or(to));
            let crosses = my_corners.zip(corners_passed(other, its_to)).is_some_and(|(mine, its)| mine.overlaps(its));
            crosses || (then.overlaps(other.footprint()) && now.overlaps(other.footprint_at(its_to)))
        })
    }

    /// Calls off the steps of those that hold, and each step into a cell that is not vacated after all. Returns where
    /// each agent ends up.
    pub fn finish(&self) -> Vec<Pos> {
        let end = |(agent, next): (&Agent, &Option<Pos>)| next.filter(|_| !agent.holds).unwrap_or(agent.at);
        let mut ends: Vec<Pos> = self.agents.iter().zip(&self.next).map(end).collect();
        let stays = |agent: &usize| self.next[*agent].is_some() && ends[*agent] == self.agents[*agent].at;
        let mut staying: Vec<usize> = (0..ends.len()).filter(stays).collect();
        while let Some(agent) = staying.pop() {
            for follower in self.claimants(self.agents[agent].footprint()) {
                let at = self.agents[follower].at;
                staying.extend((std::mem::replace(&mut ends[follower], at) != at).then_some(follower));
            }
        }
        ends
    }
}

/// The corners that an agent's cells go through on a diagonal step to `to`, each named by the cell up and left of it.
#[inline]
fn corners_passed(agent: &Agent, to: Pos) -> Option<Rect> {
    agent.topology.corner_between(agent.at, to).map(|corner| agent.footprint_at(corner))
}

/// Whether a chain of pushes through this agent may well fail to move as a whole.
fn holds_up(agent: &Agent) -> bool {
    agent.is_slow() || agent.size > 1
}
