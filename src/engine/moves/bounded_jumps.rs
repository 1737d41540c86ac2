//! Jump point search on squares that wrap, where a line may never end.
//!
//! A jump goes on cell by cell, and ends at a jump point or after a bounded number of steps (Sturtevant and Rabin,
//! "Canonical Orderings on Grids", 2016). The bound also keeps each jump the shorter way between its ends.

use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::goal::PositionSet;
use crate::engine::search::best_first::{Frontier, Successors};
use crate::engine::topology::canonical::forces_a_turn;
use crate::engine::topology::{Dir, Dirs, StepCosts};
use crate::engine::view::move_rules::MoveRules;
use crate::engine::view::scene::Scene;

pub(crate) const ABILITIES: Features = Features::OBSTACLES.and(Features::OF_QUERY).and(Features::WRAP);

const LONGEST_JUMP: u32 = 64;

pub(crate) struct BoundedJumps<'a> {
    rules: MoveRules<'a>,
    goal: &'a PositionSet,
    longest: u32,
    /// What steps cost in this search.
    pub costs: StepCosts,
    /// The cells that the current expansion has looked at.
    scanned: u64,
}

impl<'a> BoundedJumps<'a> {
    pub fn new(scene: &'a Scene, goal: &'a PositionSet) -> Self {
        let topology = scene.topology();
        let costs = scene.scale().cheapest.break_ties(topology.rule());
        Self { rules: scene.move_rules(), goal, longest: LONGEST_JUMP.min(topology.longest_run()), costs, scanned: 0 }
    }

    /// Jumps from `pos`, whose step in `dir` must be allowed. Returns where it lands and the steps to there, or `None`
    /// if it runs into a wall with nothing found.
    fn jump(&mut self, mut pos: Pos, dir: Dir) -> Option<(Pos, u32)> {
        let topology = self.rules.topology;
        for steps in 1.. {
            self.scanned += 1;
            pos = topology.step(pos, dir);
            let around = self.rules.around(pos);
            let onward = topology.canonical_steps(dir, around);
            if steps == self.longest
                || self.goal.contains(pos)
                || forces_a_turn(topology.rule(), dir, around)
                || Dirs(onward.0 & !dir.bit()).any(|branch| self.jump(pos, branch).is_some())
            {
                return Some((pos, steps));
            }
            if !onward.has(dir) {
                break;
            }
        }
        None
    }
}

impl Successors<Pos> for BoundedJumps<'_> {
    fn expand(&mut self, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        let topology = self.rules.topology;
        for dir in topology.canonical_steps(topology.direction(parent, pos), self.rules.around(pos)) {
            if let Some((end, steps)) = self.jump(pos, dir) {
                frontier.reach(end, u64::from(steps) * topology.step_cost(self.costs, dir), false);
            }
        }
        1 + std::mem::take(&mut self.scanned) / 4
    }
}
