//! The next steps of many units, which do not collide.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use smallvec::{SmallVec, smallvec};

use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::crowd::{Agent, Crowd, Fallback, GoalGroup, Help, Memo, MoveStatus, Outcome, Speed, TICK};
use crate::engine::distance::{GoalDistances, Purpose};
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::{Area, Point};
use crate::engine::goal::closeness::Closeness;
use crate::engine::goal::sight::in_sight_of;
use crate::engine::goal::{Arrivals, GoalRange, Goals, Rects, ways_out};
use crate::engine::map::StatedRules;
use crate::engine::view::scene::Scene;
use crate::engine::view::sight::Sight;

pub const MAX_STEPS: u32 = 64;
/// The areas of all the different goals in one query.
const MAX_GOAL_AREAS: usize = 1 << 20;
/// How many kinds are looked through for one that a unit can share.
const SHARED_KINDS: usize = 32;
/// Units that flee together are led up to this many positions beyond where they would be safe.
const DEEPEST_FLIGHT: usize = 32;
/// About what one unit's tick takes, besides its distances.
const STEP_WORK: u64 = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct CrowdQuery {
    pub steps: u32,
    /// The different movement rules of the units.
    pub kinds: Vec<Arc<StatedRules>>,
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
    /// If it cannot reach its goal, it gets as near as it can.
    pub closest: bool,
    /// Without one, each of its steps takes a tick.
    pub speed: Option<Speed>,
    /// It makes way only for units of the same number.
    pub team: u32,
    /// Whether it makes way at all.
    pub yields: bool,
    /// Whether it takes up room.
    pub solid: bool,
    pub hold: bool,
    pub memo: Option<Memo>,
}

impl CrowdUnit {
    /// A unit of the first kind and team, with no goal.
    pub fn at(at: Point) -> Self {
        Self {
            at,
            kind: 0,
            goals: None,
            range: GoalRange::default(),
            in_sight: false,
            closest: false,
            speed: None,
            team: 0,
            yields: true,
            solid: true,
            hold: false,
            memo: None,
        }
    }
}

pub type MovePath = SmallVec<[Point; 2]>;
pub type MoveTimes = SmallVec<[[f64; 2]; 1]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// The position that the unit holds before the first tick, and after each.
    pub path: MovePath,
    /// If it has a speed: when each of its steps starts and ends, in ticks from the call's start.
    pub times: Option<MoveTimes>,
    pub status: MoveStatus,
    /// The number of the unit before which it is [`MoveStatus::Blocked`].
    pub blocked_by: Option<usize>,
    pub memo: Memo,
}

impl CrowdQuery {
    /// Returns the place of `rules` among the kinds. They are added, unless they are one of the first few.
    pub fn kind_of(&mut self, rules: Arc<StatedRules>) -> usize {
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
        let (mut kinds, helpers) = (Vec::new(), scratch.helpers.as_deref());
        let (agents, groups) = self.build_agents(on, &mut kinds, budget)?;
        let oracles = |budget: &mut Budget| kinds.iter().map(|kind| kind.oracle(Purpose::Steps, budget)).collect();
        let mut crowd = Crowd::new(agents, groups.list, groups.fallbacks, oracles(budget)?);
        let help = helpers.map(|helpers| Help { helpers, oracles: &oracles });
        let mut distances = GoalDistances::new(&mut scratch.search, &mut scratch.hubs, &mut scratch.blocks);
        let (frame, mut moves) = (on.first().map(|kind| kind.scene.frame()), Vec::with_capacity(self.units.len()));
        for tick in 0..steps {
            let note = |number: usize, Outcome { at, stride, status, blocked_by, memo }: Outcome| {
                let (unit, at) = (&self.units[number], frame.expect("a unit has a kind").point(at));
                if tick == 0 {
                    let times = unit.speed.map(|_| SmallVec::new());
                    moves.push(Move { path: smallvec![unit.at], times, status, blocked_by, memo });
                }
                let moved = &mut moves[number];
                moved.path.push(at);
                if let (Some(times), Some(stride)) = (&mut moved.times, stride) {
                    times.push([stride.start, stride.end].map(|time| (tick * TICK + time) as f64 / TICK as f64));
                }
                (moved.status, moved.blocked_by, moved.memo) = (status, blocked_by, memo.left_at(at));
            };
            crowd.tick(&mut distances, help, note, budget)?;
            if tick + 1 < steps {
                for (agent, moved) in crowd.agents.iter_mut().zip(&moves) {
                    let at = frame.and_then(|frame| frame.find(*moved.path.last()?)).expect("a cell of the map");
                    (agent.at, agent.memo, agent.has_memo) = (at, moved.memo, true);
                }
            }
        }
        Ok(moves)
    }

    /// Checks each unit, and makes an agent of it. Fills `distinct` with one pathfinder for each view. An agent's kind
    /// is its place in that list, and so may differ from its unit's.
    fn build_agents<'a>(
        &self,
        on: &'a [Pathfinder],
        distinct: &mut Vec<&'a Pathfinder>,
        budget: &mut Budget,
    ) -> Result<(Vec<Agent>, GoalGroups<'_>), Stop> {
        // Kinds that are stated differently may come to the same rules.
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
            let at = scene.frame().pos(unit.at).map_err(|fault| located(fault.at("/at").into()))?;
            if unit.speed.is_some_and(|speed| !(speed.per_tick > 0.0 && speed.per_tick.is_finite())) {
                return Err(located(Fault::field("/speed", "speed must be above 0; to stop a unit, use hold").into()));
            }
            agents.push(Agent {
                at,
                size: scene.passability().size,
                topology: scene.topology(),
                kind,
                group: groups.assign(number, unit, kind, scene, budget).map_err(located)?,
                team: unit.team,
                speed: unit.speed,
                yields: unit.yields,
                is_solid: unit.solid,
                holds: unit.hold,
                has_memo: unit.memo.is_some(),
                memo: unit.memo.map_or_else(Memo::default, |memo| memo.found_at(unit.at, scene.frame())),
            });
        }
        groups.make_room_to_flee(distinct, budget)?;
        groups.fallbacks.iter_mut().for_each(|fallback| fallback.members = groups.list[fallback.group].agents.clone());
        Ok((agents, groups))
    }
}

/// What the units of one group have in common.
#[derive(Clone, Copy)]
struct GroupKey<'a> {
    unit: &'a CrowdUnit,
    kind: u32,
    /// The rules of sight by their number, if the goal must be in sight.
    sight: Option<u16>,
}

impl GroupKey<'_> {
    #[inline]
    fn fields(&self) -> (&[Area], impl Eq + Hash + use<>) {
        let CrowdUnit { goals, range, closest, team, solid, .. } = self.unit;
        (goals.as_ref().map_or(&[], Goals::areas), (*range, *closest, *team, *solid, self.kind, self.sight))
    }
}

impl PartialEq for GroupKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.fields() == other.fields()
    }
}

impl Eq for GroupKey<'_> {}

impl Hash for GroupKey<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Whole words are several times quicker to hash than the fields one by one.
        let pair = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let GoalRange { max, min, .. } = self.unit.range;
        state.write_u64(pair(self.kind, self.unit.team));
        state.write_u64(pair(max.unwrap_or(0), min.unwrap_or(0)));
        for area in self.fields().0 {
            state.write_u64(pair(area.x as u32, area.y as u32));
            state.write_u64(pair(area.width as u32, area.height as u32));
        }
    }
}

/// Sorts units into goal groups: one for each [`GroupKey`].
struct GoalGroups<'a> {
    list: Vec<GoalGroup>,
    fallbacks: Vec<Fallback>,
    numbers: HashMap<GroupKey<'a>, u32>,
    sights: Vec<Option<Arc<Sight>>>,
    /// The rectangles of all the goals so far, which [`MAX_GOAL_AREAS`] limits.
    areas: usize,
}

impl<'a> GoalGroups<'a> {
    fn for_units(count: usize) -> Self {
        let (list, numbers) = (Vec::with_capacity(count), HashMap::with_capacity(count));
        Self { list, fallbacks: Vec::new(), numbers, sights: Vec::new(), areas: 0 }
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
        let (range, sight) = (unit.range, unit.in_sight.then(|| self.sight_number(scene) as u16));
        let key = GroupKey { unit, kind: kind as u32, sight };
        let group = *self.numbers.entry(key).or_insert(self.list.len() as u32) as usize;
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
            if unit.closest {
                let barred = if range.flees() { Rects::none() } else { too_near.clone() };
                let closeness = Closeness::new(&cells, range.flees(), barred, scene, budget)?;
                self.fallbacks.push(Fallback { group, closeness, members: SmallVec::new() });
            }
            self.list.push(GoalGroup {
                kind,
                goal,
                flees_from: range.flees().then(|| Box::new(too_near)),
                agents: SmallVec::new(),
                is_stand_in: false,
            });
        }
        self.list[group].agents.push(number);
        Ok(Some(group))
    }

    /// Widens the goal of those that flee together, so that the first do not stop in the way of the rest.
    fn make_room_to_flee(&mut self, kinds: &[&Pathfinder], budget: &mut Budget) -> Result<(), Stop> {
        for GoalGroup { kind, goal, flees_from, agents, .. } in &mut self.list {
            if let Some(too_near) = flees_from.as_ref().filter(|_| agents.len() > 1) {
                *goal = ways_out(too_near, agents.len().min(DEEPEST_FLIGHT) as i32, &kinds[*kind].scene, budget)?;
            }
        }
        Ok(())
    }
}
