//! The crowd as it stands when a tick begins, with what each agent is about.

use foldhash::HashMap;

use super::agent::Agent;
use super::goal_group::GoalGroup;
use super::intent::{Intent, Role};
use super::rated_moves::{RatedMoves, Step};
use super::traffic::{Traffic, sides_passed};
use super::tuning::TURNS_TO_STAND;
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, DistanceOracle, GoalDistances};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;
use crate::engine::search::SearchMemory;
use crate::engine::topology::Diagonal;

/// A way to some positions round the agents that will not make way.
pub(super) struct Diversion {
    /// One of the agents that take it.
    pub agent: usize,
    pub ends: Rects,
    pub starts: Vec<Pos>,
    /// Whether it also goes round resting agents, where either of the two is large.
    pub avoids_resting: bool,
    /// Whether it may take steps that are not safe, where they lie on an agent's cheapest path.
    pub is_bold: bool,
}

/// A kind, a team, and whether resting agents are avoided.
type ObstacleKey = (usize, u32, bool);

pub(super) struct Situation<'a, 'b> {
    pub traffic: Traffic<'a, 'b>,
    pub agents: &'a [Agent],
    pub groups: &'a [GoalGroup],
    pub intents: Vec<Intent>,
    pub distances: &'a mut GoalDistances<'b>,
    /// By group, the positions of its agents.
    starts: &'a Starts,
    diversions: Vec<Diversion>,
    /// The oracles in which agents are obstacles. Each is made when it is first needed.
    obstructed: HashMap<ObstacleKey, DistanceOracle<'b>>,
}

/// The positions of all agents that have a goal, group by group.
pub(super) struct Starts {
    positions: Vec<Pos>,
    /// By group, the place in `positions` at which the group's agents end.
    ends: Vec<u32>,
}

impl Starts {
    pub fn of(agents: &[Agent], groups: &[GoalGroup]) -> Self {
        let (mut positions, mut ends) = (Vec::with_capacity(agents.len()), Vec::with_capacity(groups.len()));
        for group in groups {
            positions.extend(group.agents.iter().map(|agent| agents[*agent].at));
            ends.push(positions.len() as u32);
        }
        Self { positions, ends }
    }

    /// The goal of the group with this `id`, with the starts that a search for it should serve.
    #[inline]
    pub fn destination<'a, 'b>(
        &'a self,
        id: usize,
        groups: &'a [GoalGroup],
        oracles: &'a [DistanceOracle<'b>],
    ) -> Destination<'a, 'b> {
        let (group, end) = (&groups[id], self.ends[id] as usize);
        let starts = &self.positions[end - group.agents.len()..end];
        Destination { id, oracle: &oracles[group.kind], goal: &group.goal, starts }
    }
}

impl<'a, 'b> Situation<'a, 'b> {
    pub fn new(
        traffic: Traffic<'a, 'b>,
        groups: &'a [GoalGroup],
        starts: &'a Starts,
        intents: Vec<Intent>,
        distances: &'a mut GoalDistances<'b>,
    ) -> Self {
        let (diversions, obstructed) = Default::default();
        Self { traffic, agents: traffic.agents, groups, intents, distances, starts, diversions, obstructed }
    }

    /// The goal of `agent` if it stands at `from`. One that has fled far enough has none.
    pub fn destination(&self, agent: usize, from: Pos) -> Option<Destination<'a, 'b>> {
        let has_fled =
            |group: &GoalGroup| group.flees_from.is_some() && group.is_done_at(from) && !group.goal.contains(from);
        let id = self.agents[agent].group.filter(|id| !has_fled(&self.groups[*id]))?;
        Some(self.starts.destination(id, self.groups, self.traffic.oracles))
    }

    /// Rates the steps that `agent` would have at `from`, for the way to its goal.
    pub fn moves_from(&mut self, agent: usize, from: Pos, budget: &mut Budget) -> Result<RatedMoves, Stop> {
        match self.destination(agent, from) {
            Some(destination) => RatedMoves::toward(destination, from, self.distances, budget),
            None => RatedMoves::aimless(self.traffic.scene_of(agent), from, budget),
        }
    }

    /// Makes sure that `agent` has rated moves, and that they are rated for the agent's diversion if it has one.
    pub fn complete_moves(&mut self, agent: usize, budget: &mut Budget) -> Result<(), Stop> {
        let at = self.agents[agent].at;
        let mut moves = match self.intents[agent].moves.take() {
            Some(moves) => moves,
            None => Box::new(self.moves_from(agent, at, budget)?),
        };
        if let Some(number) = self.intents[agent].diversion.take() {
            let (destination, distances) = self.diverted_to(number as usize);
            let (diverted, mut rerated) = (RatedMoves::toward(destination, at, distances, budget)?, moves.clone());
            let (is_open, is_there) = (diverted.distance.is_some(), diverted.distance == Some(0));
            rerated.rate_as(diverted);
            if !self.diversions[number as usize].is_bold {
                rerated.keep_safe();
            }
            if is_there || (is_open && rerated.steps.iter().any(|step| step.advances)) {
                (moves, self.intents[agent].is_diverted) = (rerated, true);
            }
        }
        if self.intents[agent].role == Role::Settled && !self.intents[agent].is_diverted {
            moves.keep_safe();
        }
        self.intents[agent].moves = Some(moves);
        Ok(())
    }

    /// Makes a diversion ready for use, and returns its number.
    pub fn add_diversion(&mut self, diversion: Diversion, budget: &mut Budget) -> Result<usize, Stop> {
        let (me, key) = (&self.agents[diversion.agent], self.obstacle_key(&diversion));
        if !self.obstructed.contains_key(&key) {
            budget.spend(self.agents.len() as u64 / 4)?;
            let is_obstacle = |(number, other): &(usize, &Agent)| {
                // A push through a resting crowd fills one vacancy and opens none only if all are of one cell.
                let is_bulky = diversion.avoids_resting && me.size.max(other.size) > 1;
                other.is_solid && (self.is_barrier(*number, diversion.agent) || (is_bulky && self.has_come(*number)))
            };
            let cells = self.agents.iter().enumerate().filter(is_obstacle).map(|(_, other)| other.footprint());
            let oracle = self.traffic.oracles[me.kind].obstructed(cells.collect(), budget)?;
            self.obstructed.insert(key, oracle);
        }
        self.diversions.push(diversion);
        Ok(self.diversions.len() - 1)
    }

    fn obstacle_key(&self, diversion: &Diversion) -> ObstacleKey {
        (self.agents[diversion.agent].kind, self.agents[diversion.agent].team, diversion.avoids_resting)
    }

    /// Returns the destination of the diversion with this `number`, and what finds the distances to it.
    pub fn diverted_to(&mut self, number: usize) -> (Destination<'_, 'b>, &mut GoalDistances<'b>) {
        let (diversion, id) = (&self.diversions[number], self.groups.len() + number);
        let oracle = &self.obstructed[&self.obstacle_key(diversion)];
        (Destination { id, oracle, goal: &diversion.ends, starts: &diversion.starts }, self.distances)
    }

    /// Lends the memory for searches to `search`, which may read the situation meanwhile.
    pub fn with_memory<T>(&mut self, search: impl FnOnce(&Self, &mut SearchMemory<Pos>) -> T) -> T {
        let mut memory = std::mem::take(self.distances.memory);
        let found = search(self, &mut memory);
        *self.distances.memory = memory;
        found
    }

    /// The steps of `agent`, if they have been rated.
    #[inline]
    pub fn steps_of(&self, agent: usize) -> &[Step] {
        self.intents[agent].moves.as_ref().map_or(&[], |moves| &moves.steps)
    }

    /// The cheapest step of `agent` that leads to `to`. It must have one.
    #[inline]
    pub fn step_to(&self, agent: usize, to: Pos) -> &Step {
        let steps = self.steps_of(agent).iter().chain(&self.intents[agent].cruise);
        steps.filter(|step| step.to == to).min_by_key(|step| step.cost).expect("agents plan only steps that they have")
    }

    /// The way that `agent` wants to go, along x and y.
    #[inline]
    pub fn aim_of(&self, agent: usize) -> (i32, i32) {
        let (me, intent) = (&self.agents[agent], &self.intents[agent]);
        match (intent.role, &intent.moves, intent.cruise) {
            (Role::Walking, Some(moves), _) => moves.aim,
            (Role::Walking, None, Some(step)) => me.topology.offset(me.at, step.to),
            (Role::Coasting, ..) => (me.memo.aim.0.into(), me.memo.aim.1.into()),
            _ => (0, 0),
        }
    }

    /// Whether `agent` has arrived or has found room, as far as is known before room is handed out.
    pub fn has_come(&self, agent: usize) -> bool {
        self.intents[agent].role == Role::Arrived || self.agents[agent].memo.is_settled
    }

    /// Whether `agent` stays where it is unless it is pushed.
    #[inline]
    pub fn is_at_rest(&self, agent: usize) -> bool {
        !matches!(self.intents[agent].role, Role::Walking | Role::Coasting)
    }

    /// Whether `other` is a *barrier* to `agent`: it will not make way, and there is no sign that it will walk on.
    #[inline]
    pub fn is_barrier(&self, other: usize, agent: usize) -> bool {
        let has_stood = || {
            let memo = &self.agents[other].memo;
            memo.is_settled || (memo.is_shut_out && memo.age == 0) || self.traffic.has_stood(other, TURNS_TO_STAND)
        };
        !self.agents[other].makes_way_for(&self.agents[agent])
            && (matches!(self.intents[other].role, Role::Idle | Role::Stranded | Role::Arrived) || has_stood())
    }

    /// Whether a diagonal step of `agent` from `from` to `to` has a wall on each side, or another agent that `shuts`
    /// that side.
    #[inline]
    pub fn is_squeezed(&self, agent: usize, from: Pos, to: Pos, shuts: impl Fn(Pos) -> bool) -> bool {
        let me = &self.agents[agent];
        let is_shut = |side: Pos| {
            !self.traffic.scene_of(agent).passability().is_free(side) || me.footprint_at(side).positions().any(&shuts)
        };
        me.topology.rule() != Diagonal::Always
            && me.is_solid
            && sides_passed(me.topology, from, to).is_some_and(|sides| {
                // A link may pass between two walls.
                sides.iter().all(|side| is_shut(*side))
                    && sides.iter().any(|side| self.traffic.scene_of(agent).passability().is_free(*side))
            })
    }

    /// Whether the occupant of `cell` will not make way for `agent`, or agents are stacked there.
    #[inline]
    pub fn is_held_against(&self, agent: usize, cell: Pos) -> bool {
        let occupant = self.traffic.occupancy.at(cell).filter(|other| *other != agent);
        occupant.is_some_and(|other| !self.agents[other].makes_way_for(&self.agents[agent]))
            || (self.traffic.occupancy.stacked_on(cell) > 0 && !self.agents[agent].footprint().contains(cell))
    }

    /// The others that stand where the cheapest paths of `agent` lead.
    pub fn blockers(&self, agent: usize) -> impl Iterator<Item = usize> {
        let best = self.intents[agent].moves.iter().flat_map(|moves| moves.best());
        best.flat_map(move |to| self.traffic.others_at(agent, to))
    }
}
