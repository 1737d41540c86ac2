//! Successors one step or link away.

use super::canonical::{ALL_FREE, onward};
use crate::engine::geometry::{Dir, Dirs, Pos, Rect};
use crate::engine::map::Diagonal;
use crate::engine::map::cells::Around;
use crate::engine::scene::Scene;
use crate::engine::search::best_first::{Expand, Reach};
use crate::engine::search::goal::Goal;
use crate::engine::view::floor::{Floor, openings};
use crate::engine::view::tariff::Steps;

/// For each direction of arrival: the position that was left, and those a straight step from it.
const BEHIND: [u16; 9] = [0x1a0, 0x1c0, 0x0c8, 0x124, 0, 0x049, 0x026, 0x007, 0x00b];

/// A longer run would mostly write over ground that the search has no need of.
const LONGEST_RUN: u32 = 8;

/// Walks the scene forward, or `BACKWARD` from a goal: then each successor is a position from which
/// a step leads here, and pays for entering this one.
pub(crate) struct Neighbours<'a, const BACKWARD: bool> {
    scene: &'a Scene,
    floor: Floor<'a>,
    /// Whether to leave out steps that some other way makes needless.
    prune: bool,
    /// Whether a position's cost is its terrain's, and terrains differ.
    by_terrain: bool,
    has_links: bool,
    /// The positions that are not at the map's edge.
    inside: Rect,
    /// Of one expansion.
    work: u64,
    /// Where straight runs must stop, if they are taken.
    runs_toward: Option<&'a Goal>,
}

impl<'a, const BACKWARD: bool> Neighbours<'a, BACKWARD> {
    /// Every neighbour, in reading order.
    pub fn all(scene: &'a Scene) -> Self {
        let (floor, view) = (scene.floor(), &scene.view);
        let by_terrain = !view.uniform && floor.size == 1 && !scene.has_penalties();
        let work = if view.board.fences.is_empty() { 1 } else { 1 + (floor.size * floor.size) as u64 };
        Self {
            scene,
            floor,
            inside: view.frame().bounds().grown(-1, -1),
            runs_toward: None,
            prune: false,
            by_terrain,
            has_links: !view.links().is_empty(),
            work,
        }
    }

    /// Enough neighbours for every position to get its least cost.
    pub fn pruned(scene: &'a Scene) -> Self {
        Self { prune: true, ..Self::all(scene) }
    }

    /// Also passes straight on across even terrain, short of `goal`, without the open list. The search's
    /// watcher does not see the positions that it passes.
    pub fn running(scene: &'a Scene, goal: &'a Goal) -> Self {
        let pruned = Self::pruned(scene);
        Self { runs_toward: (!pruned.has_links && pruned.floor.fences.is_empty()).then_some(goal), ..pruned }
    }

    /// A straight step onto even terrain has only the next such step as its successor.
    #[inline(always)]
    fn run(&self, from: Pos, dir: Dir, (id, steps): (u16, Steps), goal: &Goal, to: &mut impl Reach) {
        let (cells, obstructed) = (&self.scene.view.board.layout.cells, self.scene.has_obstacles());
        let (mut pos, mut cost) = (from.step(dir), steps.toward(dir));
        let branches = dir.is_diagonal() || (self.floor.diagonal == Diagonal::Never && dir.dx() == 0);
        for _ in 0..if branches { 0 } else { LONGEST_RUN } {
            let is_even = cells.around(pos).and_then(Around::same) == Some(id);
            let at_edge = !self.inside.contains(pos);
            if !is_even || at_edge || goal.contains(pos) || (obstructed && self.floor.free.around(pos) != ALL_FREE) {
                break;
            }
            if !to.pass(pos, cost) {
                return;
            }
            (pos, cost) = (pos.step(dir), cost + steps.straight);
        }
        to.reach(pos, cost, false);
    }

    /// The directions to take, and what they cost if that is the same for all.
    #[inline(always)]
    fn steps(&self, pos: Pos, arrival: Dir, terrain: Option<Around>) -> (Dirs, Option<Steps>) {
        let (scene, floor) = (self.scene, &self.floor);
        let (around, fenced) = (floor.free.around(pos), floor.fenced_at(pos));
        let prune = self.prune && !fenced;
        if prune && around == ALL_FREE {
            let even = match terrain {
                Some(terrain) => terrain.same().map(|id| scene.view.tariff.terrain(id)),
                None => scene.steps_around(pos),
            };
            if even.is_some() {
                return (onward(floor.diagonal, arrival, ALL_FREE), even);
            }
        }
        let behind = if prune { BEHIND[usize::from(arrival.0)] } else { 0 };
        match (BACKWARD, fenced) {
            (false, false) => (Dirs(openings(floor.diagonal, around) & around & !behind), None),
            (false, true) => (floor.steps_from(pos), None),
            // A position under an obstacle is given its step off, but leads nowhere.
            (true, _) if around & Dir::STAY.bit() == 0 => (Dirs(0), None),
            (true, _) => (floor.steps_into(pos, scene.view.ground.free.rows.around(pos)), Some(scene.steps_onto(pos))),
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
        let view = &*self.scene.view;
        let terrain = if self.by_terrain { view.board.layout.cells.around(pos) } else { None };
        let (dirs, even) = self.steps(pos, parent.toward(pos), terrain);
        if let (Some(goal), Some(steps), Some(id)) = (self.runs_toward, even, terrain.and_then(Around::same)) {
            for dir in dirs {
                self.run(pos, dir, (id, steps), goal, to);
            }
            return 2;
        }
        for dir in dirs {
            let steps = match (even, terrain) {
                (Some(steps), _) => steps,
                (None, Some(terrain)) => view.tariff.terrain(terrain.get(dir)),
                (None, None) => self.scene.steps_onto(pos.step(dir)),
            };
            to.reach(pos.step(dir), steps.toward(dir), false);
        }
        self.work + if self.has_links { self.follow_links(pos, to) } else { 0 }
    }
}
