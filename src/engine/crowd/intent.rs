//! What each agent is about in this step: walking to its goal, looking for room near it, going round those that hold,
//! or resting.

use super::agent::{Agent, LONG_HOLD};
use super::distance::{Destination, Distances, Ground, Outlook, Step};
use super::errand::Errand;
use super::gather::{Tenant, find_room};
use super::occupancy::Occupancy;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::Rects;

/// An agent that has had this many setbacks while looking for room makes do with where it is.
const MOST_SETBACKS: u8 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It has no goal, or holds for good.
    Idle,
    /// It has a goal, but no path.
    Stranded,
    Arrived,
    /// It stands as near to its goal as there is room.
    Settled,
    Walking,
}

#[derive(Clone, Debug)]
pub(super) struct Intent {
    pub role: Role,
    /// Toward its goal. That of an agent that has arrived is left until it is pushed.
    pub outlook: Option<Outlook>,
    /// The number of the [`Diversion`] that it follows if it moves.
    pub diversion: Option<usize>,
    /// Whether `outlook` has been rated for that.
    pub is_diverted: bool,
    /// To its goal, in whole steps.
    pub steps_left: u16,
    pub is_gathering: bool,
    /// Whether it is settled although its goal has room.
    pub awaits_others: bool,
}

/// The way to the vacancies of one errand, round those that hold for good.
pub(super) struct Diversion {
    kind: usize,
    vacancies: Rects,
    starts: Vec<Pos>,
}

/// The crowd as it stands before a step.
pub(super) struct Situation<'a, 'b> {
    pub agents: &'a [Agent],
    pub errands: &'a [Errand],
    /// By kind.
    pub grounds: &'a [Ground<'a>],
    pub occupancy: &'a Occupancy,
    pub intents: Vec<Intent>,
    distances: &'a mut Distances<'b>,
    /// By errand, the positions of its agents.
    starts: Vec<Vec<Pos>>,
    diversions: Vec<Diversion>,
    /// By kind, once it is needed: its ground with the fixed agents as obstacles.
    obstructed: Vec<Option<Ground<'a>>>,
    pub has_fixed_agents: bool,
}

impl<'a, 'b> Situation<'a, 'b> {
    /// Works out each agent's intent.
    pub fn new(
        (agents, errands, grounds): (&'a [Agent], &'a [Errand], &'a [Ground<'a>]),
        occupancy: &'a Occupancy,
        distances: &'a mut Distances<'b>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        distances.forget();
        let intent = |agent: &Agent| {
            let role = match agent.errand.filter(|_| !agent.is_fixed()) {
                None => Role::Idle,
                Some(errand) if errands[errand].goal.contains(agent.at) => Role::Arrived,
                Some(_) => Role::Walking,
            };
            Intent {
                role,
                outlook: None,
                diversion: None,
                is_diverted: false,
                steps_left: 0,
                is_gathering: false,
                awaits_others: false,
            }
        };
        let mut situation = Self {
            agents,
            errands,
            grounds,
            occupancy,
            intents: agents.iter().map(intent).collect(),
            distances,
            starts: errands
                .iter()
                .map(|errand| errand.agents.iter().map(|agent| agents[*agent].at).collect())
                .collect(),
            diversions: Vec::new(),
            obstructed: grounds.iter().map(|_| None).collect(),
            has_fixed_agents: agents.iter().any(Agent::is_fixed),
        };
        for errand in 0..errands.len() {
            situation.look_ahead(errand, budget)?;
            situation.gather(errand, budget)?;
        }
        Ok(situation)
    }

    /// Rates the steps of an errand's agents that have not arrived.
    fn look_ahead(&mut self, errand: usize, budget: &mut Budget) -> Result<(), Stop> {
        let Errand { kind, agents, goal } = &self.errands[errand];
        budget.spend((agents.len() * goal.all().len()) as u64 / 16)?;
        for &agent in agents {
            if self.intents[agent].role == Role::Walking {
                let outlook = self.outlook_from(agent, self.agents[agent].at, budget)?;
                let intent = &mut self.intents[agent];
                match outlook.distance {
                    Some(distance) => intent.steps_left = self.grounds[*kind].metric.whole_steps(distance),
                    None => intent.role = Role::Stranded,
                }
                intent.outlook = Some(outlook);
            }
        }
        Ok(())
    }

    /// Rates the steps that `agent` would have at `from`, for the way to its goal.
    pub fn outlook_from(&mut self, agent: usize, from: Pos, budget: &mut Budget) -> Result<Outlook, Stop> {
        let ground = &self.grounds[self.agents[agent].kind];
        let Some(id) = self.agents[agent].errand else { return ground.steps_from(from, budget) };
        let destination = Destination { id, ground, goal: &self.errands[id].goal, starts: &self.starts[id] };
        self.distances.outlook(destination, from, budget)
    }

    /// Makes sure that `agent` has an outlook, and that it is rated for the agent's diversion if it has one.
    pub fn complete_outlook(&mut self, agent: usize, budget: &mut Budget) -> Result<(), Stop> {
        let at = self.agents[agent].at;
        let mut outlook = match self.intents[agent].outlook.take() {
            Some(outlook) => outlook,
            None => self.outlook_from(agent, at, budget)?,
        };
        if let Some(number) = self.intents[agent].diversion.take() {
            let Diversion { kind, vacancies, starts } = &self.diversions[number];
            let ground = self.obstructed[*kind].as_ref().unwrap_or(&self.grounds[*kind]);
            let destination = Destination { id: self.errands.len() + number, ground, goal: vacancies, starts };
            let diverted = self.distances.outlook(destination, at, budget)?;
            // With no way round, it queues.
            if diverted.distance.is_some() {
                outlook.rate_as(diverted);
                self.intents[agent].is_diverted = true;
            }
        }
        self.intents[agent].outlook = Some(outlook);
        Ok(())
    }

    /// The steps of `agent`, if it has an outlook.
    pub fn steps_of(&self, agent: usize) -> &[Step] {
        self.intents[agent].outlook.as_ref().map_or(&[], |outlook| &outlook.steps)
    }

    /// Whether an agent stays where it is unless it is pushed, as far as is known before room is found.
    pub fn is_resting(&self, agent: usize) -> bool {
        self.intents[agent].role == Role::Arrived || self.agents[agent].memo.is_settled
    }

    /// The others that stand where the cheapest paths of `agent` lead.
    pub fn blockers(&self, agent: usize) -> impl Iterator<Item = usize> {
        let best = self.intents[agent].outlook.iter().flat_map(Outlook::best);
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

    /// Whether `agent` has come up against those that fill its goal or stand around it.
    fn meets_crowd(&self, agent: usize, errand: usize) -> bool {
        let is_of_crowd = |other: usize| {
            let Agent { memo, errand: its_errand, at, .. } = &self.agents[other];
            self.is_resting(other)
                || (memo.is_gathering && *its_errand == Some(errand))
                || (self.agents[other].is_fixed() && self.errands[errand].goal.hull.grown(1, 1).contains(*at))
        };
        self.agents[agent].memo.is_gathering || self.blockers(agent).any(is_of_crowd)
    }

    /// Whether any agent stays on a position of the errand's goal.
    fn is_contested(&self, errand: usize, budget: &mut Budget) -> Result<bool, Stop> {
        let Errand { kind, goal, .. } = &self.errands[errand];
        let (passability, stays) = (self.grounds[*kind].scene.passability(), |agent: usize| {
            self.intents[agent].role == Role::Arrived || self.agents[agent].is_fixed()
        });
        for pos in goal.all().iter().flat_map(|rect| rect.positions()) {
            budget.spend(passability.size.pow(2) as u64)?;
            if passability.is_free(pos) && self.occupancy.within(passability.footprint(pos)).any(stays) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Settles those of an errand's agents that have found room, and diverts those that look for it or are on a detour.
    fn gather(&mut self, errand: usize, budget: &mut Budget) -> Result<(), Stop> {
        let Errand { kind, agents: members, .. } = &self.errands[errand];
        let walking = members.iter().copied().filter(|agent| self.intents[*agent].role == Role::Walking);
        let mut seekers: Vec<usize> = walking.clone().filter(|agent| self.meets_crowd(*agent, errand)).collect();
        if !seekers.is_empty() && !self.is_contested(errand, budget)? {
            seekers.clear();
        }
        let on_detour: Vec<usize> = walking.filter(|agent| self.is_on_detour(*agent)).collect();
        for &agent in &seekers {
            self.intents[agent].is_gathering = true;
            if self.agents[agent].memo.setbacks >= MOST_SETBACKS {
                self.intents[agent].role = Role::Settled;
            }
        }
        seekers.extend(on_detour);
        seekers.retain(|agent| self.intents[*agent].role == Role::Walking);
        if seekers.is_empty() {
            return Ok(());
        }
        seekers.extend(members.iter().filter(|agent| self.intents[**agent].role == Role::Arrived));
        seekers.sort_unstable();
        seekers.dedup();

        let (agents, intents, occupancy) = (self.agents, &self.intents, self.occupancy);
        let tenant_at = |pos: Pos| {
            let tenant = |other: usize| match intents[other].role {
                _ if seekers.binary_search(&other).is_ok() => {
                    if agents[other].at == pos {
                        Tenant::Seeker(other)
                    } else {
                        Tenant::None
                    }
                }
                _ if agents[other].is_fixed() => Tenant::Owner,
                Role::Arrived => Tenant::Owner,
                _ if agents[other].memo.is_settled || intents[other].role == Role::Settled => Tenant::Lodger,
                _ => Tenant::None,
            };
            occupancy.within(agents[members[0]].footprint_at(pos)).map(tenant).max().unwrap_or(Tenant::None)
        };
        let on = (&self.errands[errand], &self.grounds[*kind]);
        let room = find_room(on, seekers.len(), tenant_at, self.distances.memory, budget)?;
        for &agent in &room.settled {
            let intent = &mut self.intents[agent];
            if intent.role == Role::Walking {
                (intent.role, intent.is_gathering) = (Role::Settled, true);
            }
        }
        if let Some(vacancies) = Rects::several(room.vacancies) {
            self.divert(&seekers, *kind, vacancies, budget)?;
        }
        let is_filling_goal = room.is_in_goal && seekers.iter().any(|agent| self.intents[*agent].is_diverted);
        for agent in seekers {
            let intent = &mut self.intents[agent];
            // With no room that it can get to, it stays where it is.
            if intent.role == Role::Walking && intent.is_gathering && !intent.is_diverted {
                intent.role = Role::Settled;
            }
            intent.awaits_others = is_filling_goal;
        }
        Ok(())
    }

    fn divert(&mut self, agents: &[usize], kind: usize, vacancies: Rects, budget: &mut Budget) -> Result<(), Stop> {
        if self.obstructed[kind].is_none() {
            budget.spend(self.agents.len() as u64 / 4)?;
            // A push through a resting crowd fills one vacancy and opens none only if all are of one cell.
            let is_large = self.grounds[kind].scene.passability().size > 1;
            let is_obstacle = |(number, agent): &(usize, &Agent)| {
                agent.is_fixed() || ((is_large || agent.size > 1) && self.is_resting(*number))
            };
            let cells = self.agents.iter().enumerate().filter(is_obstacle).map(|(_, agent)| agent.footprint());
            self.obstructed[kind] = Some(self.grounds[kind].obstructed(cells.collect(), budget)?);
        }
        let starts = agents.iter().map(|agent| self.agents[*agent].at).collect();
        self.diversions.push(Diversion { kind, vacancies, starts });
        for &agent in agents {
            self.intents[agent].diversion = Some(self.diversions.len() - 1);
            if self.intents[agent].role == Role::Walking {
                self.complete_outlook(agent, budget)?;
            }
        }
        Ok(())
    }

    /// Whether `agent` has waited behind one that holds for long enough to look for a way round.
    pub fn has_queued_enough(&self, agent: usize) -> bool {
        let holds_long = |other: usize| self.agents[other].holds && self.agents[other].memo.held >= LONG_HOLD;
        self.has_fixed_agents && (self.agents[agent].memo.queued >= LONG_HOLD || self.blockers(agent).any(holds_long))
    }
}
