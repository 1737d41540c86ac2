//! The next steps of many units, which do not collide.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::crowd::{Agent, Crowd, GoalGroup, Memo, MoveStatus};
use crate::engine::distance::{GoalDistances, Purpose};
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::{Area, Point};
use crate::engine::goal::sight::in_sight_of;
use crate::engine::goal::{Arrivals, GoalRange, Goals, Rects, ways_out};
use crate::engine::map::Unit;
use crate::engine::view::scene::Scene;
use crate::engine::view::sight::Sight;

pub const MAX_STEPS: u32 = 64;
/// The areas of all the different goals in one query.
const MAX_GOAL_AREAS: usize = 1 << 20;
/// How many kinds are looked through for one that a unit can share.
const SHARED_KINDS: usize = 32;
/// Units that flee together are led up to this many positions beyond where they would be safe.
const DEEPEST_FLIGHT: usize = 32;
/// About what one unit's step takes.
const STEP_WORK: u64 = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct CrowdQuery {
    pub steps: u32,
    /// The different movement rules of the units.
    pub kinds: Vec<Arc<Unit>>,
    pub units: Vec<CrowdUnit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CrowdUnit {
    pub at: Point,
    /// Its place in [`CrowdQuery::kinds`].
    pub kind: usize,
    pub goals: Option<Goals>,
    pub range: GoalRange,
    pub in_sight: bool,
    pub hold: bool,
    pub memo: Option<Memo>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// Where the unit stands before the first step, and after each.
    pub path: Vec<Point>,
    pub status: MoveStatus,
    pub memo: Memo,
}

impl CrowdQuery {
    /// Returns the place of `rules` among the kinds. They are added, unless they are one of the first few.
    pub fn kind_of(&mut self, rules: Arc<Unit>) -> usize {
        self.kinds.iter().take(SHARED_KINDS).position(|known| Arc::ptr_eq(known, &rules)).unwrap_or_else(|| {
            self.kinds.push(rules);
            self.kinds.len() - 1
        })
    }

    /// Returns each unit's move. `on` has a pathfinder for each of its kinds.
    pub fn answer(&self, on: &[Pathfinder], scratch: &mut Scratch, budget: &mut Budget) -> Result<Vec<Move>, Stop> {
        Fault::unless_within("steps", self.steps.into(), 1.0, MAX_STEPS.into())?;
        let (units, steps) = (self.units.len() as u64, u64::from(self.steps));
        budget.fit_answer(units * (steps + 1))?;
        // Paying first sends a large crowd straight to a lane that has time for it.
        budget.spend(units * steps * STEP_WORK)?;
        let mut crowd = self.build_agents(on, budget)?;
        let mut paths: Vec<Vec<Point>> = self.units.iter().map(|unit| vec![unit.at; steps as usize + 1]).collect();
        let mut distances = GoalDistances::new(&mut scratch.search, &mut scratch.hubs, &mut scratch.blocks);
        for step in 1..=steps as usize {
            crowd.step(&mut distances, budget)?;
            for (path, agent) in paths.iter_mut().zip(&crowd.agents) {
                path[step] = on[0].scene.frame().point(agent.at);
            }
        }
        Ok(paths
            .into_iter()
            .zip(crowd.agents)
            .map(|(path, Agent { status, memo, .. })| Move { path, status, memo })
            .collect())
    }

    /// Checks each unit, and makes an agent of it.
    fn build_agents<'a>(&self, on: &'a [Pathfinder], budget: &mut Budget) -> Result<Crowd<'a>, Stop> {
        // Kinds that are stated differently may come to the same rules.
        let mut distinct: Vec<&Pathfinder> = Vec::new();
        let mut place_of = |kind: &'a Pathfinder| {
            distinct.iter().position(|known| Arc::ptr_eq(&known.scene.view, &kind.scene.view)).unwrap_or_else(|| {
                distinct.push(kind);
                distinct.len() - 1
            })
        };
        let (mut agents, mut groups) = (Vec::with_capacity(self.units.len()), GoalGroups::for_units(self.units.len()));
        for (number, unit) in self.units.iter().enumerate() {
            let (kind, scene) = (place_of(&on[unit.kind]), &on[unit.kind].scene);
            let located = |stop: Stop| match stop {
                Stop::Refused(fault) => fault.at(format!("/units/{number}")).into(),
                stop => stop,
            };
            agents.push(Agent {
                at: scene.frame().pos(unit.at).map_err(|fault| located(fault.at("/at").into()))?,
                size: scene.passability().size,
                topology: scene.topology(),
                kind,
                group: groups.assign(number, unit, kind, scene, budget).map_err(located)?,
                holds: unit.hold,
                is_known: unit.memo.is_some(),
                memo: unit.memo.unwrap_or_default(),
                status: MoveStatus::Moving,
            });
        }
        groups.make_room_to_flee(&distinct, budget)?;
        let oracles =
            distinct.iter().map(|pathfinder| pathfinder.oracle(Purpose::Steps, budget)).collect::<Result<_, _>>()?;
        Ok(Crowd::new(agents, groups.list, oracles))
    }
}

/// A kind, a range, the rules of sight by their number if the goal must be in sight, and the goal's areas.
type GroupKey<'a> = (usize, GoalRange, Option<usize>, &'a [Area]);

/// Sorts units into groups of one kind and one goal.
struct GoalGroups<'a> {
    list: Vec<GoalGroup>,
    numbers: HashMap<GroupKey<'a>, usize>,
    sights: Vec<Option<Arc<Sight>>>,
    areas: usize,
}

impl<'a> GoalGroups<'a> {
    fn for_units(count: usize) -> Self {
        Self { list: Vec::with_capacity(count), numbers: HashMap::with_capacity(count), sights: Vec::new(), areas: 0 }
    }

    /// Numbers the rules of sight of `scene`. Units of one kind may differ in them.
    fn sight_number(&mut self, scene: &Scene) -> usize {
        self.sights.iter().position(|known| *known == scene.sight).unwrap_or_else(|| {
            self.sights.push(scene.sight.clone());
            self.sights.len() - 1
        })
    }

    /// Adds the unit of this `number` to its group, and returns the group's number.
    fn assign(
        &mut self,
        number: usize,
        unit: &'a CrowdUnit,
        kind: usize,
        scene: &Scene,
        budget: &mut Budget,
    ) -> Result<Option<usize>, Stop> {
        let Some(goals) = &unit.goals else { return Ok(None) };
        budget.spend(goals.areas().len() as u64 / 4)?;
        let sight = unit.in_sight.then(|| self.sight_number(scene));
        let group = *self.numbers.entry((kind, unit.range, sight, goals.areas())).or_insert(self.list.len());
        if group == self.list.len() {
            let cells = Rects::of_goals(goals, scene.frame(), budget)?;
            Fault::unless_sight_has_range(unit.in_sight, unit.range.max)?;
            let Arrivals { ends, too_near } = unit.range.arrivals(&cells, 1, scene, budget)?;
            let goal = match unit.range.radius().filter(|_| unit.in_sight) {
                Some(range) => in_sight_of(&cells, range, scene, budget)?.without(too_near.all(), budget)?,
                None => ends,
            };
            self.areas += goal.all().len() + too_near.all().len() - 1;
            if self.areas > MAX_GOAL_AREAS {
                let detail = format!(
                    "the units' different goals have over {MAX_GOAL_AREAS} areas in all; no flag raises that limit"
                );
                return Err(Fault::new(FaultKind::TooLarge, detail).into());
            }
            self.list.push(GoalGroup {
                kind,
                goal,
                flees_from: unit.range.flees().then_some(too_near),
                agents: Default::default(),
            });
        }
        self.list[group].agents.push(number);
        Ok(Some(group))
    }

    /// Widens the goal of those that flee together, so that the first do not stop in the way of the rest.
    fn make_room_to_flee(&mut self, kinds: &[&Pathfinder], budget: &mut Budget) -> Result<(), Stop> {
        for GoalGroup { kind, goal, flees_from, agents } in &mut self.list {
            if let Some(too_near) = flees_from.as_ref().filter(|_| agents.len() > 1) {
                *goal = ways_out(too_near, agents.len().min(DEEPEST_FLIGHT) as i32, &kinds[*kind].scene, budget)?;
            }
        }
        Ok(())
    }
}
