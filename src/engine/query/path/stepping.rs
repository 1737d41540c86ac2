//! The attempts that go a step at a time. They serve every rule.

use super::answer::Reason;
use super::search::{Attempted, Outcome, PathSearch};
use super::target::{SearchTask, Target};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::heuristic::{Higher, Weighted};
use crate::engine::index::blocks::{BlockQuery, Blocks, GoalCosts, SweptWays};
use crate::engine::moves::points::{InPoints, LastStep, ScaledPoints, Spending};
use crate::engine::moves::steps::Neighbours;
use crate::engine::moves::stops::{StopZones, Stopping};
use crate::engine::moves::straight_first::StraightFirst;
use crate::engine::moves::turns::{AnyHeading, Pose, Turning};
use crate::engine::plan::{Algorithm, Method, Order};
use crate::engine::query::scratch::Scratch;
use crate::engine::search::SearchMemory;
use crate::engine::search::best_first::Heuristic;
use crate::engine::search::nodes::Spread;
use crate::engine::topology::Diagonal;

/// A guess at a path's changes of direction. If it has more, its search is slower but no less exact.
const LEAST_TURNS: f64 = 4.0;
const STEPS_A_TURN: f64 = 12.0;
/// A search with a turn cost divides its memory into so many parts. One is for the blocks that guide it, one for
/// its open list and its costs by position, and the others for its poses.
const MEMORY_PARTS: usize = 6;

impl PathSearch<'_, '_> {
    /// Runs A*, which with the heuristic `()` is Dijkstra's algorithm.
    pub fn astar(
        &mut self,
        order: Order,
        heuristic: impl Heuristic<Pos>,
        target: Target,
        patience: Option<u64>,
        scratch: &mut Scratch,
    ) -> Attempted {
        if self.tactics.turn_cost > 0 {
            return self.astar_among_poses(heuristic, target, patience, scratch);
        }
        if let Some(points) = self.tactics.points {
            return self.astar_with_points(points, heuristic, target, patience, scratch);
        }
        let (scene, stops) = (self.scene, self.tactics.stops());
        if order == Order::Textbook {
            // The closest position is a matter of exact costs, whatever the weight.
            let weight = self.query.weight.filter(|_| !target.first_of_equals).unwrap_or(1.0);
            let mut search = |weight: f64| {
                let space = scratch.search.ordered(scene.bounds(), self.max_cost);
                let steps = Stopping(Neighbours::<false>::all(scene), stops);
                let heuristic = Weighted { heuristic: &heuristic, weight };
                self.search(space, self.start, steps, heuristic, SearchTask { target: Some(target), patience })
            };
            return match search(weight)? {
                // A greedy search closes positions at more than their least cost, and so can miss a path that fits.
                Some(Outcome::Missed(Reason::OverMaxCost)) if weight > 1.0 => search(1.0),
                outcome => Ok(outcome),
            };
        }
        let space = scratch.search.bucketed(scene.bounds(), self.max_cost, scene.scale().astar_width(), Spread::Dense);
        let neighbours = match stops {
            Some(_) => Neighbours::<false>::all(scene),
            // A trace must show every position that the search passes.
            None if self.query.trace => Neighbours::pruned(scene),
            None => Neighbours::running(scene, Some(target.goal)),
        };
        let steps = Stopping(StraightFirst::new(neighbours, scene, self.query.is_natural()), stops);
        self.search(space, self.start, steps, heuristic, SearchTask { target: Some(target), patience })
    }

    /// Reaches all that it can within the limits, for the recorder to see. Returns why it ended.
    pub fn flood(&mut self, scratch: &mut Scratch) -> Result<Reason, Stop> {
        let (scene, stops) = (self.scene, self.tactics.stops());
        if self.query.algorithm == Algorithm::Auto {
            self.stats.algorithm = Method::Dijkstra;
        }
        let flooded = if self.tactics.turn_cost > 0 {
            self.search_poses((), SearchTask::FLOOD, &mut scratch.poses, &mut scratch.search)?
        } else if let Some(points) = self.tactics.points {
            self.search_with_points(points, (), SearchTask::FLOOD, &mut scratch.search)?
        } else {
            let space =
                scratch.search.bucketed(scene.bounds(), self.max_cost, scene.scale().flood_width(), Spread::Dense);
            let neighbours = if stops.is_some() { Neighbours::<false>::all(scene) } else { Neighbours::pruned(scene) };
            self.search(space, self.start, Stopping(neighbours, stops), (), SearchTask::FLOOD)?
        };
        Ok(if let Some(Outcome::Missed(reason)) = flooded { reason } else { Reason::Unreachable })
    }

    /// Runs A* with movement points. Where every step is paid in full, a long search is guided by what the rest of the
    /// way would cost if no points were lost.
    fn astar_with_points(
        &mut self,
        points: ScaledPoints,
        heuristic: impl Heuristic<Pos>,
        target: Target,
        patience: Option<u64>,
        scratch: &mut Scratch,
    ) -> Attempted {
        let task = SearchTask { target: Some(target), patience };
        let steps = self.scene.topology().steps_between(self.start, target.goal.rects.hull.min).max(1) as u64;
        // This guesses that each turn loses the points of an average step.
        let may_lose = |cost: u64| cost.min((cost / points.per_turn + 1).saturating_mul(cost / steps));
        if points.last_step == LastStep::Paid
            && let Some(ways) = self.sweep_ways(task, None, &may_lose, scratch)?
        {
            let heuristic = Higher(GoalCosts(&ways, &scratch.blocks), heuristic);
            return self.search_with_points(points, heuristic, task, &mut scratch.search);
        }
        self.search_with_points(points, heuristic, task, &mut scratch.search)
    }

    /// Finds the costs to the goal along the ways that are at most `slack` dearer than the cheapest, if the search is a
    /// long one of `auto`.
    fn sweep_ways(
        &mut self,
        task: SearchTask,
        stops: Option<&StopZones>,
        slack: &dyn Fn(u64) -> u64,
        scratch: &mut Scratch,
    ) -> Result<Option<SweptWays>, Stop> {
        let is_long = task.patience.is_none() && self.query.algorithm == Algorithm::Auto;
        let Some(target) = task.target.filter(|_| is_long) else { return Ok(None) };
        let query = self.block_query(target, scratch);
        let query = BlockQuery { stops, max_bytes: query.max_bytes / MEMORY_PARTS, ..query };
        let sweep = |blocks: &Blocks, budget: &mut Budget| blocks.sweep_ways(query, slack, &mut scratch.blocks, budget);
        self.pathfinder.search_blocks(self.budget, sweep)
    }

    /// Searches for the fewest movement points. It is exact whatever the `weight`. Unless every step is paid in full,
    /// `costs` must count no step as dearer than one on the cheapest terrain.
    fn search_with_points(
        &mut self,
        points: ScaledPoints,
        costs: impl Heuristic<Pos>,
        task: SearchTask,
        memory: &mut SearchMemory<Pos>,
    ) -> Attempted {
        let (scene, scale) = (self.scene, self.scene.scale());
        let space = memory.bucketed(scene.bounds(), self.max_cost, scale.astar_width(), Spread::Dense);
        let steps = Spending { steps: Neighbours::<false>::onward(scene), points, stops: self.tactics.stops() };
        let step =
            if scene.topology().rule() == Diagonal::Never { scale.cheapest.straight } else { scale.cheapest.diagonal };
        let longest_step = step.max(scale.units(scene.view.links.costs.most));
        self.search(space, self.start, steps, InPoints { costs, points, longest_step }, task)
    }

    /// Runs A* among poses. A long search is guided by what the rest of the way would cost if turns were free.
    fn astar_among_poses(
        &mut self,
        heuristic: impl Heuristic<Pos>,
        target: Target,
        patience: Option<u64>,
        scratch: &mut Scratch,
    ) -> Attempted {
        let (scene, task) = (self.scene, SearchTask { target: Some(target), patience });
        let (turn, step) = (self.tactics.turn_cost as f64, scene.scale().cheapest.straight as f64);
        let turns_may_cost = |cost: u64| cost.min((turn * (LEAST_TURNS + cost as f64 / step / STEPS_A_TURN)) as u64);
        if let Some(ways) = self.sweep_ways(task, self.tactics.stops(), &turns_may_cost, scratch)? {
            let heuristic = Higher(GoalCosts(&ways, &scratch.blocks), heuristic);
            return self.search_poses(heuristic, task, &mut scratch.poses, &mut scratch.search);
        }
        self.search_poses(heuristic, task, &mut scratch.poses, &mut scratch.search)
    }

    /// Searches among poses. It is exact whatever the `weight`, as a greedy order would spoil its pruning.
    fn search_poses(
        &mut self,
        heuristic: impl Heuristic<Pos>,
        task: SearchTask,
        poses: &mut SearchMemory<Pose>,
        positions: &mut SearchMemory<Pos>,
    ) -> Attempted {
        let (scene, tactics) = (self.scene, self.tactics);
        let space = poses.bucketed(scene.bounds(), self.max_cost, scene.scale().astar_width(), Spread::Dense);
        let space = space.with_share(MEMORY_PARTS - 2, MEMORY_PARTS);
        positions.nodes.reset(scene.bounds(), Spread::Dense);
        let steps = Stopping(Turning::new(scene, tactics.turn_cost, &mut positions.nodes), tactics.stops());
        self.search(space, Pose { pos: self.start, heading: tactics.heading }, steps, AnyHeading(heuristic), task)
    }
}
