//! Successors one step or link away.

use super::canonical::{ALL_FREE, onward};
use crate::engine::geometry::{Dirs, Pos};
use crate::engine::map::Hop;
use crate::engine::scene::Scene;
use crate::engine::search::best_first::Expand;
use crate::engine::view::floor::Floor;
use crate::engine::view::tariff::Steps;

/// Walks the scene forward, or `BACKWARD` from a goal: then each successor is a position from which
/// a step leads here, and pays for entering this one.
pub(crate) struct Neighbours<'a, const BACKWARD: bool> {
    scene: &'a Scene,
    floor: Floor<'a>,
    /// Whether to take only canonical steps where the ground is even.
    prune: bool,
}

impl<'a, const BACKWARD: bool> Neighbours<'a, BACKWARD> {
    /// Every neighbour, in reading order.
    pub fn all(scene: &'a Scene) -> Self {
        Self { scene, floor: scene.floor(), prune: false }
    }

    /// Enough neighbours for every position to get its least cost.
    pub fn pruned(scene: &'a Scene) -> Self {
        Self { prune: true, ..Self::all(scene) }
    }

    #[inline(always)]
    fn canonical(&self, pos: Pos, parent: Pos) -> Option<(Dirs, Steps)> {
        if !self.prune || self.floor.free.around(pos) != ALL_FREE || self.floor.fenced_at(pos) {
            return None;
        }
        Some((onward(self.floor.diagonal, parent.toward(pos), ALL_FREE), self.scene.steps_around(pos)?))
    }
}

impl<const BACKWARD: bool> Expand for Neighbours<'_, BACKWARD> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, mut reach: impl FnMut(Pos, u64, bool)) -> u64 {
        let (scene, view) = (self.scene, &self.scene.view);
        // Going backward, a position under an obstacle is given its step off, but leads nowhere.
        let (dirs, even) = match self.canonical(pos, parent) {
            Some((dirs, steps)) => (dirs, Some(steps)),
            None if !BACKWARD => (self.floor.steps_from(pos), None),
            None if !self.floor.free.get(pos) => return 1,
            None => (self.floor.steps_into(pos, view.ground.free.rows.around(pos)), Some(scene.steps_onto(pos))),
        };
        for dir in dirs {
            let next = pos.step(dir);
            reach(next, even.unwrap_or_else(|| scene.steps_onto(next)).toward(dir), false);
        }
        let (hops, ground) =
            if BACKWARD { (view.links_to(pos), &view.ground) } else { (view.links_from(pos), scene.ground()) };
        if !hops.is_empty() {
            follow_links(hops.iter().filter(|hop| ground.is_free(hop.there)), scene, &mut reach);
        }
        let fence_work = if view.board.fences.is_empty() { 0 } else { self.floor.size * self.floor.size };
        1 + hops.len() as u64 + fence_work as u64
    }
}

#[cold]
fn follow_links<'a>(hops: impl Iterator<Item = &'a Hop>, scene: &Scene, reach: &mut impl FnMut(Pos, u64, bool)) {
    hops.for_each(|hop| reach(hop.there, scene.tariff().units(hop.cost), true));
}
