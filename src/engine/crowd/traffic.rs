//! What an agent sees of the others around it, from their memos alone.

use smallvec::SmallVec;

use super::agent::Agent;
use super::occupancy::Occupancy;
use super::rated_moves::Step;
use super::time::{TICK, Time};
use super::tuning::{ONCOMING, PARTS, STANDING, TRAFFIC_REACH};
use crate::engine::distance::DistanceOracle;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::{Dir, Topology};
use crate::engine::view::edge_costs::EdgeCost;
use crate::engine::view::scene::Scene;

/// The agents where they stand as a tick begins.
#[derive(Clone, Copy)]
pub(super) struct Traffic<'a, 'b> {
    pub agents: &'a [Agent],
    pub occupancy: &'a Occupancy,
    /// By kind.
    pub oracles: &'a [DistanceOracle<'b>],
}

/// The cells near one agent on which others stand, each with the aim of that other.
pub(super) struct NearbyAgents(SmallVec<[(Pos, (i32, i32)); 16]>);

#[inline]
pub(super) fn dot(a: (i32, i32), b: (i32, i32)) -> i64 {
    i64::from(a.0) * i64::from(b.0) + i64::from(a.1) * i64::from(b.1)
}

impl NearbyAgents {
    /// How much is in the way of `me` just ahead of `to`, if it goes on along `aim`. It counts in parts of a step.
    #[inline]
    pub fn ahead_of(&self, me: &Agent, to: Pos, aim: (i32, i32)) -> u64 {
        let weight = |&(cell, its_aim): &(Pos, (i32, i32))| {
            let (dx, dy) = me.topology.offset(to, cell);
            let nearness = (TRAFFIC_REACH + 1 - dx.abs() - dy.abs()).max(0) as u64;
            match its_aim {
                _ if dot((dx, dy), aim) < 0 => 0,
                (0, 0) => STANDING * nearness,
                _ if dot(its_aim, aim) < 0 => ONCOMING * nearness,
                _ => 0,
            }
        };
        self.0.iter().map(weight).sum()
    }

    #[inline]
    pub fn are_none(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of them touches `me`.
    #[inline]
    pub fn touch(&self, me: &Agent) -> bool {
        self.0.iter().any(|(cell, _)| me.topology.steps_between(me.at, *cell) == 1)
    }
}

impl<'a> Traffic<'a, '_> {
    #[inline]
    pub fn scene_of(&self, agent: usize) -> &'a Scene {
        &self.oracles[self.agents[agent].kind].scene
    }

    /// The others that stand on a cell that `agent` would cover at `pos`.
    #[inline]
    pub fn others_at(&self, agent: usize, pos: Pos) -> impl Iterator<Item = usize> + use<'a> {
        let (me, occupancy) = (&self.agents[agent], self.occupancy);
        let cells = if me.is_solid { me.footprint_at(pos) } else { Rect::EMPTY };
        occupancy.within(cells).filter(move |other| *other != agent)
    }

    /// Whether a link may take another agent onto `cell`, or beside it.
    #[inline]
    pub fn may_be_linked_to(&self, agent: usize, cell: Pos) -> bool {
        let (scene, reach) = (self.scene_of(agent), self.occupancy.largest_size + 1);
        let links = &scene.view.map.links.unpriced;
        let mut near = std::iter::once_with(|| scene.frame().split(Rect::from(cell).grown(reach, 2))).flatten();
        !links.outgoing.is_empty()
            && (reach > 3 || near.any(|part| part.positions().any(|pos| !links.to(pos).is_empty())))
    }

    /// The agent whose step that is under way began on `cell`. Of several, it is the last to get clear.
    #[inline]
    pub fn leaver(&self, agent: usize, cell: Pos) -> Option<&'a Agent> {
        let (agents, mut last) = (self.agents, self.occupancy.far_leavers.get(cell).map(|other| &self.agents[other]));
        if self.occupancy.has_leavers {
            for part in self.scene_of(agent).frame().split(Rect::from(cell).grown(1, 1)) {
                self.occupancy.occupants.scan(part, |_, other| {
                    let (other, longest) = (&agents[other], last.map_or(0, |last| last.memo.time_left));
                    if other.memo.time_left > longest && other.size == 1 && other.came_from() == cell {
                        last = Some(other);
                    }
                });
            }
        }
        last
    }

    /// Looks round `agent`. `aim_of` gives the aim of another.
    #[inline]
    pub fn neighbours(&self, agent: usize, aim_of: impl Fn(usize) -> (i32, i32)) -> NearbyAgents {
        let (me, mut neighbours) = (&self.agents[agent], SmallVec::new());
        let near = Rect::from(me.at).grown(TRAFFIC_REACH + 1, TRAFFIC_REACH + 1);
        for part in self.scene_of(agent).frame().split(if me.is_solid { near } else { Rect::EMPTY }) {
            self.occupancy.occupants.scan(part, |cell, other| {
                if other != agent {
                    neighbours.push((cell, aim_of(other)));
                }
            });
        }
        NearbyAgents(neighbours)
    }

    /// The length of a turn of `agent`: the time from one straight step to its next, on the ground where it stands.
    #[inline]
    pub fn turn(&self, agent: usize) -> Time {
        let me = &self.agents[agent];
        let step = me
            .speed
            .map_or(TICK, |speed| speed.time_for_step(&self.scene_of(agent).view, Dir::UP, me.at, EdgeCost::default()));
        step.max(TICK * (1 + Time::from(me.memo.pause)))
    }

    /// Whether `agent` has a turn in this tick. One that stands has them as far apart as its steps would be.
    #[inline]
    pub fn has_turn(&self, agent: usize) -> bool {
        let me = &self.agents[agent];
        me.is_ready()
            && (me.memo.stood == 0
                || me.memo.held > 0
                || Time::from(me.memo.stood).is_multiple_of(self.turn(agent) / TICK))
    }

    /// Whether `agent` has stood short of its goal for so many `turns`.
    #[inline]
    pub fn has_stood(&self, agent: usize, turns: u64) -> bool {
        let stood = Time::from(self.agents[agent].memo.stood);
        stood >= turns && stood >= turns * (self.turn(agent) / TICK)
    }

    /// How long `step` takes `agent` if nothing holds it up.
    #[inline]
    pub fn duration(&self, agent: usize, step: &Step) -> Time {
        let (me, scene) = (&self.agents[agent], self.scene_of(agent));
        me.speed.map_or(TICK, |speed| match step.exit.dir() {
            Ok(dir) => speed.time_for_step(&scene.view, dir, step.to, scene.edge_cost(me.at, dir)),
            Err(link) => speed.time_for(scene.view.links_from(me.at)[link].cost),
        })
    }

    /// About how much later than on an empty map `step` would end, in parts of a turn of `agent`.
    pub fn lateness(&self, agent: usize, step: &Step) -> u64 {
        let me = &self.agents[agent];
        let busy_for = |other: &Agent| {
            let held_on = if other.holds { other.memo.pause.saturating_sub(other.memo.held).max(1) } else { 0 };
            other.memo.time_left.max(TICK * Time::from(held_on))
        };
        let late_by = |cell: Pos| {
            let own_time = || self.duration(agent, step).max(TICK * (1 + Time::from(me.memo.pause)));
            let leaver = || me.speed.and_then(|_| self.leaver(agent, cell)).filter(|leaver| leaver.at != me.at);
            let wait = match self.occupancy.at(cell) {
                Some(owner) => busy_for(&self.agents[owner]) + self.turn(owner).saturating_sub(own_time()),
                None if let Some(other) = leaver() => {
                    let ways = (me.topology.offset(me.at, step.to), me.topology.offset(other.came_from(), other.at));
                    other.memo.time_left.saturating_sub(if dot(ways.0, ways.1) < 0 { 0 } else { own_time() })
                }
                None => 0,
            };
            wait.saturating_sub(busy_for(me))
        };
        match me.entered(step.to).filter(|_| me.is_solid).map(late_by).max() {
            None | Some(0) => 0,
            Some(late) => late / (self.turn(agent) / PARTS),
        }
    }
}

/// The two positions that a step passes between, if it is diagonal.
#[inline]
pub(super) fn sides_passed(topology: Topology, from: Pos, to: Pos) -> Option<[Pos; 2]> {
    topology.corner_between(from, to).map(|_| [Pos::new(to.x, from.y), Pos::new(from.x, to.y)])
}
