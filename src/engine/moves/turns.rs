//! Successors for a unit that pays for each change of direction. Its state is a position and a heading.
//!
//! Every turn costs the same. So of all the states at a position only the cheapest need turn, and one that costs a
//! turn more than that is of no use at all. That leaves two or three states a position in place of eight.

use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::search::best_first::{Frontier, Heuristic, Successors};
use crate::engine::search::nodes::Nodes;
use crate::engine::search::state::State;
use crate::engine::topology::{Dir, Dirs, StepCosts, Topology};
use crate::engine::view::move_rules::MoveRules;
use crate::engine::view::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pose {
    pub pos: Pos,
    /// [`Dir::STAY`] where the next step is no turn, whichever way it goes.
    pub heading: Dir,
}

impl Default for Pose {
    fn default() -> Self {
        Self { pos: Pos::default(), heading: Dir::STAY }
    }
}

impl State for Pose {
    type Key = u64;
    const PER_POSITION: usize = 9;

    #[inline(always)]
    fn key(self) -> u64 {
        u64::from(self.pos.key()) << 4 | u64::from(self.heading.0)
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        Self { pos: Pos::from_key((key >> 4) as u32), heading: Dir(key as u8 & 15) }
    }

    #[inline(always)]
    fn at(pos: Pos, variant: usize) -> Self {
        Self { pos, heading: Dir(variant as u8) }
    }

    #[inline(always)]
    fn position(self) -> Pos {
        self.pos
    }

    #[inline(always)]
    fn variant(self) -> usize {
        self.heading.0.into()
    }
}

/// Wraps a heuristic of positions, which is as much a lower bound whichever way a unit faces.
pub(crate) struct AnyHeading<H>(pub H);

impl<H: Heuristic<Pos>> Heuristic<Pose> for AnyHeading<H> {
    #[inline(always)]
    fn estimate(&self, pose: Pose) -> u64 {
        self.0.estimate(pose.pos)
    }

    fn work(&self) -> u64 {
        self.0.work()
    }
}

pub(crate) struct Turning<'a> {
    scene: &'a Scene,
    rules: MoveRules<'a>,
    /// What steps cost, if that is the same everywhere.
    even_costs: Option<StepCosts>,
    /// In the scene's units.
    turn_cost: u64,
    /// For each position, the least cost of being there and free to go any way. It is closed once that has been used.
    turned: &'a mut Nodes<Pos>,
}

impl<'a> Turning<'a> {
    /// `turned` is scratch, and must be empty.
    pub fn new(scene: &'a Scene, turn_cost: u64, turned: &'a mut Nodes<Pos>) -> Self {
        Self {
            scene,
            rules: scene.move_rules(),
            even_costs: scene.is_even().then_some(scene.scale().cheapest),
            turn_cost,
            turned,
        }
    }

    /// Notes that `pose` can be reached for `g`.
    #[inline(always)]
    fn note(&mut self, pose: Pose, g: u64) {
        let turned = g + if pose.heading == Dir::STAY { 0 } else { self.turn_cost };
        self.turned.offer(pose.pos, turned, pose.pos, false, true, || Some(()));
    }

    #[inline(always)]
    fn steps(&mut self, topology: Topology, Pose { pos, heading }: Pose, frontier: &mut impl Frontier<Pose>) {
        let (g, turn) = (frontier.cost_so_far(), if heading == Dir::STAY { 0 } else { self.turn_cost });
        let best = self.turned.slot(pos);
        let dirs = if g + turn == best.g() && !best.is_closed() {
            best.close();
            Dirs::ALL
        } else if g < best.g() {
            Dirs(heading.bit())
        } else {
            return;
        };
        // Most steps are of no use, and it is quicker to find all those without a branch.
        let (mut useful, mut costs) = (Dirs(0), [0; 9]);
        for dir in Dirs(dirs.0 & MoveRules { topology, ..self.rules }.steps_from(pos).0) {
            let next = topology.step(pos, dir);
            let onto = self.even_costs.unwrap_or_else(|| self.scene.costs_across(pos, dir));
            let cost = topology.step_cost(onto, dir) + if dir == heading { 0 } else { turn };
            useful.0 |= u16::from(g + cost < self.turned.least(next)) << dir.0;
            costs[usize::from(dir.0)] = cost;
        }
        for dir in useful {
            let (next, cost) = (Pose { pos: topology.step(pos, dir), heading: dir }, costs[usize::from(dir.0)]);
            self.note(next, g + cost);
            frontier.reach(next, cost, false);
            // There are too many poses for the caches, and most are reached by going straight on.
            frontier.expect(Pose { pos: topology.step(next.pos, dir), heading: dir });
        }
    }
}

impl Successors<Pose> for Turning<'_> {
    #[inline(always)]
    fn expand(&mut self, pose: Pose, parent: Pose, frontier: &mut impl Frontier<Pose>) -> u64 {
        let (scene, g) = (self.scene, frontier.cost_so_far());
        if pose == parent {
            // No step has noted the start.
            self.note(pose, g);
        }
        scene.topology().specialised(
            #[inline(always)]
            |topology| self.steps(topology, pose, frontier),
        );
        if !scene.has(Features::LINKS) {
            return 1 + scene.take_work();
        }
        for link in scene.links_from(pose.pos) {
            let (next, cost) = (Pose { pos: link.there, heading: Dir::STAY }, scene.scale().units(link.cost));
            self.note(next, g + cost);
            frontier.reach(next, cost, true);
        }
        1 + scene.view.links_from(pose.pos).len() as u64 + scene.take_work()
    }
}
