//! Jump point search (Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011): the
//! successors of a node are the positions where a canonical way from it may have to turn.
//!
//! Runs that lead far from the goal are cut short at an ordinary node, which is rarely expanded, so the work depends
//! on the query and not on the size of the map.

use super::scanner::{ScanLimits, Scanner};
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::PositionSet;
use crate::engine::search::best_first::{Frontier, Successors};
use crate::engine::topology::canonical::arrival;
use crate::engine::topology::square::SquareGrid;
use crate::engine::topology::{Dir, StepCosts};
use crate::engine::view::bitmap::STRIDE_CELLS;
use crate::engine::view::scene::Scene;

pub(crate) const ABILITIES: Features = Features::OBSTACLES.and(Features::OF_QUERY);

/// The most steps that a sweep goes on after it has stopped leading straight toward the goal.
const OVERSHOOT: i32 = 48;

/// Stops at a goal, and not far beyond it.
struct Toward<'a> {
    goal: &'a PositionSet,
    longest_run: i32,
    overshoot: i32,
}

impl ScanLimits for Toward<'_> {
    #[inline(always)]
    fn longest_run(&self) -> i32 {
        self.longest_run
    }

    #[inline(always)]
    fn longest_sweep(&self, pos: Pos, dir: Dir) -> i32 {
        let hull = self.goal.rects.hull;
        let left = |sign: i32, from: i32, min: i32, max: i32| match sign {
            0 => i32::MAX,
            1 => max - from,
            _ => from - min,
        };
        let toward = left(dir.dx(), pos.x, hull.min.x, hull.max.x).min(left(dir.dy(), pos.y, hull.min.y, hull.max.y));
        toward.max(0) + self.overshoot
    }

    #[inline(always)]
    fn at(&self, pos: Pos) -> bool {
        self.goal.contains(pos)
    }

    #[inline(always)]
    fn along(&self, pos: Pos, dir: Dir, reach: i32) -> Option<i32> {
        let Rect { min, max } = self.goal.rects.hull;
        let in_line = if dir.dy() == 0 { min.y <= pos.y && pos.y <= max.y } else { min.x <= pos.x && pos.x <= max.x };
        if in_line { self.goal.steps_into(pos, dir, reach) } else { None }
    }
}

pub(crate) struct Jumps<'a> {
    scanner: Scanner<'a, Toward<'a>>,
    /// What it charges for steps: the scene's costs, with their ties broken.
    pub costs: StepCosts,
}

impl<'a> Jumps<'a> {
    /// For a search from `start`. `buffer` is scratch.
    pub fn new(scene: &'a Scene, start: Pos, goal: &'a PositionSet, buffer: &'a mut Vec<Pos>) -> Self {
        let rule = scene.topology().rule();
        let distance = start.steps_to(goal.rects.hull.min).max(start.steps_to(goal.rects.hull.max));
        let stops =
            Toward { goal, longest_run: 2 * STRIDE_CELLS + 4 * distance, overshoot: (2 + distance / 2).min(OVERSHOOT) };
        let scanner = Scanner::new(&scene.passability().free, rule, stops, buffer);
        Self { scanner, costs: scene.scale().cheapest.break_ties(rule) }
    }
}

impl Successors<Pos> for Jumps<'_> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        let work = self.scanner.scan(pos, arrival(self.scanner.rule, parent, pos));
        for next in self.scanner.found.iter() {
            frontier.reach(*next, self.costs.octile(pos, *next), false);
        }
        work + self.scanner.found.len() as u64 / 4
    }
}
