//! Successors one step or link away.

use super::canonical::{ALL_FREE, onward};
use crate::engine::geometry::{Dir, Dirs, Pos};
use crate::engine::map::cells::Around;
use crate::engine::scene::Scene;
use crate::engine::search::best_first::{Expand, Reach};
use crate::engine::search::goal::Goal;
use crate::engine::view::floor::{Floor, openings};
use crate::engine::view::tariff::Steps;

/// For each direction of arrival: the position that was left, and those a straight step from it.
const BEHIND: [u16; 9] = [0x1a0, 0x1c0, 0x0c8, 0x124, 0, 0x049, 0x026, 0x007, 0x00b];

/// The most steps of a straight run: a longer one would mostly write over ground that a search for a
/// goal has no need of, or that a flood will reach more cheaply.
const RUN_TO_GOAL: u32 = 8;
const RUN_IN_FLOOD: u32 = 32;

/// Walks the scene forward, or `BACKWARD` from a goal: then each successor is a position from which
/// a step leads here, and pays for entering this one.
pub(crate) struct Neighbours<'a, const BACKWARD: bool> {
    scene: &'a Scene,
    floor: Floor<'a>,
    /// Whether to leave out steps that some other way makes needless.
    prune: bool,
    /// Whether canonical steps are enough beside walls too, as in jump point search.
    plain: bool,
    /// Whether a position's cost is its terrain's, and terrains differ.
    by_terrain: bool,
    has_links: bool,
    /// Of one expansion.
    work: u64,
    longest_run: u32,
    /// Where runs must stop.
    goal: Option<&'a Goal>,
}

impl<'a, const BACKWARD: bool> Neighbours<'a, BACKWARD> {
    /// Every neighbour, in reading order.
    pub fn all(scene: &'a Scene) -> Self {
        let (floor, view, steps) = (scene.floor(), &scene.view, scene.tariff().cheapest);
        Self {
            scene,
            floor,
            prune: false,
            plain: scene.irregularity().is_none() && !scene.has_obstacles() && steps.untied(floor.diagonal) == steps,
            by_terrain: !view.uniform && floor.size == 1 && !scene.has_penalties(),
            has_links: !view.links().is_empty(),
            work: if view.board.fences.is_empty() { 1 } else { 1 + (floor.size * floor.size) as u64 },
            longest_run: 0,
            goal: None,
        }
    }

    /// Enough neighbours for every position to get its least cost.
    pub fn pruned(scene: &'a Scene) -> Self {
        Self { prune: true, ..Self::all(scene) }
    }

    /// Also passes straight on across even ground, short of `goal`, without the open list. The search's
    /// watcher does not see the positions that it passes, and their parent is where the run began.
    pub fn running(scene: &'a Scene, goal: Option<&'a Goal>) -> Self {
        let pruned = Self::pruned(scene);
        let longest_run = if goal.is_some() { RUN_TO_GOAL } else { RUN_IN_FLOOD };
        Self { longest_run: if pruned.has_links { 0 } else { longest_run }, goal, ..pruned }
    }

    #[inline(always)]
    fn terrain(&self, pos: Pos) -> Option<Around> {
        if self.by_terrain { self.scene.view.board.layout.cells.around(pos) } else { None }
    }

    /// Where the ground is even: the canonical steps on from `pos`, and what they cost.
    #[inline(always)]
    fn canonical(&self, pos: Pos, arrival: Dir, around: u16, terrain: Option<Around>) -> Option<(Dirs, Steps)> {
        let view = &*self.scene.view;
        if self.plain {
            return Some((onward(self.floor.diagonal, arrival, around), view.tariff.cheapest));
        }
        if around != ALL_FREE || self.floor.fenced_at(pos) {
            return None;
        }
        let steps = match terrain {
            Some(terrain) => view.tariff.terrain(terrain.same()?),
            None => self.scene.steps_around(pos)?,
        };
        Some((onward(self.floor.diagonal, arrival, ALL_FREE), steps))
    }

    /// Goes on in `dir` for as long as that is the only canonical step.
    #[inline(always)]
    fn run(&self, from: Pos, dir: Dir, steps: Steps, to: &mut impl Reach) {
        let (mut pos, mut cost) = (from.step(dir), steps.toward(dir));
        for _ in 0..if dir.is_diagonal() { 0 } else { self.longest_run } {
            let terrain = self.terrain(pos);
            // Most runs on mixed terrain end here, before any look at the walls.
            if self.by_terrain && terrain.and_then(Around::same).is_none() {
                break;
            }
            let onward = self.canonical(pos, dir, self.floor.free.around(pos), terrain);
            if onward.is_none_or(|(dirs, _)| dirs.0 != dir.bit()) || self.goal.is_some_and(|goal| goal.contains(pos)) {
                break;
            }
            if !to.pass(pos, cost) {
                return;
            }
            (pos, cost) = (pos.step(dir), cost + steps.straight);
        }
        to.reach(pos, cost, false);
    }

    /// The directions to take where the ground is not even.
    #[inline(always)]
    fn uneven(&self, pos: Pos, arrival: Dir, around: u16) -> Dirs {
        let floor = &self.floor;
        match BACKWARD {
            // A position under an obstacle is given its step off, but leads nowhere.
            true if around & Dir::STAY.bit() == 0 => Dirs(0),
            true => floor.steps_into(pos, self.scene.view.ground.free.rows.around(pos)),
            false if self.prune && !floor.fenced_at(pos) => {
                Dirs(openings(floor.diagonal, around) & around & !BEHIND[usize::from(arrival.0)])
            }
            false => floor.steps_from(pos),
        }
    }

    #[inline(never)]
    fn follow_links(&self, pos: Pos, to: &mut impl Reach) -> u64 {
        let (scene, view) = (self.scene, &self.scene.view);
        let (hops, ground) =
            if BACKWARD { (view.links_to(pos), &view.ground) } else { (view.links_from(pos), scene.ground()) };
        for hop in hops.iter().filter(|hop| ground.is_free(hop.there) && (!BACKWARD || self.floor.free.get(pos))) {
            to.reach(hop.there, scene.tariff().units(hop.cost), true);
        }
        hops.len() as u64
    }
}

impl<const BACKWARD: bool> Expand for Neighbours<'_, BACKWARD> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, to: &mut impl Reach) -> u64 {
        let (arrival, around, terrain) = (parent.toward(pos), self.floor.free.around(pos), self.terrain(pos));
        if self.prune
            && let Some((dirs, steps)) = self.canonical(pos, arrival, around, terrain)
        {
            for dir in dirs {
                self.run(pos, dir, steps, to);
            }
        } else {
            for dir in self.uneven(pos, arrival, around) {
                let entered = if BACKWARD { Dir::STAY } else { dir };
                let steps = match terrain {
                    Some(terrain) => self.scene.view.tariff.terrain(terrain.get(entered)),
                    None => self.scene.steps_onto(pos.step(entered)),
                };
                to.reach(pos.step(dir), steps.toward(dir), false);
            }
        }
        self.work + u64::from(self.longest_run / 8) + if self.has_links { self.follow_links(pos, to) } else { 0 }
    }
}
