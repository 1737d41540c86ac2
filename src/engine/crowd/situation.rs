//! The crowd as it stands before a step, with what each agent is about.

use smallvec::SmallVec;

use super::agent::Agent;
use super::goal_group::GoalGroup;
use super::intent::{Intent, Role};
use super::occupancy::Occupancy;
use super::rated_moves::{RatedMoves, Step};
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, DistanceOracle, GoalDistances};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// The way to the vacancies of one group, round those that hold for good.
struct Diversion {
    kind: usize,
    vacancies: Rects,
    starts: Vec<Pos>,
}

pub(super) struct Situation<'a, 'b> {
    pub agents: &'a [Agent],
    pub groups: &'a [GoalGroup],
    /// By kind.
    pub oracles: &'a [DistanceOracle<'b>],
    pub occupancy: &'a Occupancy,
    pub intents: Vec<Intent>,
    pub distances: &'a mut GoalDistances<'b>,
    /// By group, the positions of its agents.
    starts: Vec<SmallVec<[Pos; 2]>>,
    diversions: Vec<Diversion>,
    /// By kind, once it is needed: its oracle with those that a diversion avoids as obstacles.
    obstructed: Vec<Option<DistanceOracle<'b>>>,
    pub has_fixed_agents: bool,
}

impl<'a, 'b> Situation<'a, 'b> {
    /// Has each agent head for its goal.
    pub fn new(
        agents: &'a [Agent],
        groups: &'a [GoalGroup],
        oracles: &'a [DistanceOracle<'b>],
        occupancy: &'a Occupancy,
        distances: &'a mut GoalDistances<'b>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        distances.forget();
        let intent = |agent: &Agent| {
            let role = match agent.group.filter(|_| !agent.is_fixed()) {
                None => Role::Idle,
                Some(group) if groups[group].is_done_at(agent.at) => Role::Arrived,
                Some(_) => Role::Walking,
            };
            Intent { role, ..Intent::default() }
        };
        let mut situation = Self {
            agents,
            groups,
            oracles,
            occupancy,
            intents: agents.iter().map(intent).collect(),
            distances,
            starts: groups.iter().map(|group| group.agents.iter().map(|agent| agents[*agent].at).collect()).collect(),
            diversions: Vec::new(),
            obstructed: oracles.iter().map(|_| None).collect(),
            has_fixed_agents: agents.iter().any(Agent::is_fixed),
        };
        for group in 0..groups.len() {
            situation.look_ahead(group, budget)?;
        }
        Ok(situation)
    }

    /// Rates the steps of a group's agents that have not arrived.
    fn look_ahead(&mut self, group: usize, budget: &mut Budget) -> Result<(), Stop> {
        let GoalGroup { kind, agents, goal, .. } = &self.groups[group];
        let step = self.oracles[*kind].scene.scale().cheapest.straight;
        budget.spend((agents.len() * goal.all().len()) as u64 / 16)?;
        for &agent in agents {
            if self.intents[agent].role == Role::Walking {
                let moves = self.moves_from(agent, self.agents[agent].at, budget)?;
                let intent = &mut self.intents[agent];
                match moves.distance {
                    Some(distance) => intent.steps_left = u16::try_from(distance / step).unwrap_or(u16::MAX),
                    None => intent.role = Role::Stranded,
                }
                intent.moves = Some(moves);
            }
        }
        Ok(())
    }

    /// Rates the steps that `agent` would have at `from`, for the way to its goal.
    pub fn moves_from(&mut self, agent: usize, from: Pos, budget: &mut Budget) -> Result<RatedMoves, Stop> {
        let oracle = &self.oracles[self.agents[agent].kind];
        // One that has fled far enough has nowhere to go.
        let is_safe =
            |group: &GoalGroup| group.flees_from.is_some() && group.is_done_at(from) && !group.goal.contains(from);
        let Some(id) = self.agents[agent].group.filter(|id| !is_safe(&self.groups[*id])) else {
            return RatedMoves::aimless(&oracle.scene, from, budget);
        };
        let destination = Destination { id, oracle, goal: &self.groups[id].goal, starts: &self.starts[id] };
        RatedMoves::toward(destination, from, self.distances, budget)
    }

    /// Makes sure that `agent` has rated moves, and that they are rated for the agent's diversion if it has one.
    pub fn complete_moves(&mut self, agent: usize, budget: &mut Budget) -> Result<(), Stop> {
        let at = self.agents[agent].at;
        let mut moves = match self.intents[agent].moves.take() {
            Some(moves) => moves,
            None => self.moves_from(agent, at, budget)?,
        };
        if let Some(number) = self.intents[agent].diversion.take() {
            let Diversion { kind, vacancies, starts } = &self.diversions[number];
            let oracle = self.obstructed[*kind].as_ref().unwrap_or(&self.oracles[*kind]);
            let destination = Destination { id: self.groups.len() + number, oracle, goal: vacancies, starts };
            let diverted = RatedMoves::toward(destination, at, self.distances, budget)?;
            // With no way round, it queues.
            if diverted.distance.is_some() {
                moves.rate_as(diverted);
                self.intents[agent].is_diverted = true;
            }
        }
        self.intents[agent].moves = Some(moves);
        Ok(())
    }

    /// The steps of `agent`, if they have been rated.
    pub fn steps_of(&self, agent: usize) -> &[Step] {
        self.intents[agent].moves.as_ref().map_or(&[], |moves| &moves.steps)
    }

    /// Whether an agent stays where it is unless it is pushed, as far as is known before room is found.
    pub fn is_resting(&self, agent: usize) -> bool {
        self.intents[agent].role == Role::Arrived || self.agents[agent].memo.is_settled
    }

    /// The others that stand where the cheapest paths of `agent` lead.
    pub fn blockers(&self, agent: usize) -> impl Iterator<Item = usize> {
        let best = self.intents[agent].moves.iter().flat_map(RatedMoves::best);
        best.flat_map(move |to| self.others_at(agent, to))
    }

    /// The others that stand on a cell that `agent` would cover at `pos`.
    #[inline]
    pub fn others_at(&self, agent: usize, pos: Pos) -> impl Iterator<Item = usize> {
        self.occupancy.within(self.agents[agent].footprint_at(pos)).filter(move |other| *other != agent)
    }

    /// Whether `agent` is on its way round some that hold.
    pub fn is_on_detour(&self, agent: usize) -> bool {
        let until = self.agents[agent].memo.detour_until;
        self.has_fixed_agents && until > 0 && self.intents[agent].steps_left >= until - 1
    }

    /// Sends some agents of one group to `vacancies` in place of their goal.
    pub fn divert(&mut self, agents: &[usize], vacancies: Rects, budget: &mut Budget) -> Result<(), Stop> {
        let kind = self.agents[agents[0]].kind;
        if self.obstructed[kind].is_none() {
            budget.spend(self.agents.len() as u64 / 4)?;
            // A push through a resting crowd fills one vacancy and opens none only if all are of one cell.
            let is_large = self.oracles[kind].scene.passability().size > 1;
            let is_obstacle = |(number, agent): &(usize, &Agent)| {
                agent.is_fixed() || ((is_large || agent.size > 1) && self.is_resting(*number))
            };
            let cells = self.agents.iter().enumerate().filter(is_obstacle).map(|(_, agent)| agent.footprint());
            self.obstructed[kind] = Some(self.oracles[kind].obstructed(cells.collect(), budget)?);
        }
        let starts = agents.iter().map(|agent| self.agents[*agent].at).collect();
        self.diversions.push(Diversion { kind, vacancies, starts });
        for &agent in agents {
            self.intents[agent].diversion = Some(self.diversions.len() - 1);
            if self.intents[agent].role == Role::Walking {
                self.complete_moves(agent, budget)?;
            }
        }
        Ok(())
    }
}
