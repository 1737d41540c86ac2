//! The costs from many starts to many goals.

use super::flood::{FloodStart, flood};
use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, DistanceOracle, GoalDistances, Purpose};
use crate::engine::fault::for_each;
use crate::engine::geometry::{Area, Point, Pos};
use crate::engine::goal::{GoalRange, Rects, Region};
use crate::engine::moves::jumps::{self, Jumps};
use crate::engine::moves::steps::Neighbours;
use crate::engine::search::best_first::{BestFirst, Observer};
use crate::engine::search::nodes::Spread;
use crate::engine::view::scene::Scene;

#[derive(Clone, Debug, PartialEq)]
pub struct MatrixQuery {
    pub starts: Vec<Point>,
    pub goals: Vec<Area>,
    pub range: GoalRange,
}

/// A row of the matrix, in the scene's units.
type Line = Vec<Option<u64>>;

impl MatrixQuery {
    /// Returns a row for each start, with the cost to each goal. It asks for the distances to one goal after
    /// another, or floods from each start if the planner expects that to be quicker.
    pub fn answer(
        &self,
        on: &Pathfinder,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Option<f64>>>, Stop> {
        let scene = &on.scene;
        let (frame, mut starts) = (scene.frame(), Vec::new());
        budget.spend(self.starts.len() as u64)?;
        for_each("starts", &self.starts, |start| frame.pos(*start).map(|pos| starts.push(pos)))?;
        if self.goals.is_empty() {
            return Ok(vec![Vec::new(); starts.len()]);
        }
        let cells = Rects::of_areas(&self.goals, frame, budget)?;
        budget.fit_answer(starts.len() as u64 * self.goals.len() as u64)?;
        // Each column is a query of its own, so `min_range` counts from its goal alone.
        let arrivals = (0..self.goals.len()).map(|goal| self.range.arrivals(&cells.only(goal), 1, scene, budget));
        let (ends, too_near): (Vec<_>, Vec<_>) =
            arrivals.map(|found| found.map(|it| (it.ends, it.too_near))).collect::<Result<_, _>>()?;
        let goals = Region::new(Rects::joined(&ends)?, budget)?;
        let oracle = on.oracle(Purpose::Costs, budget)?;
        let can_jump = jumps::ABILITIES.include(scene.features());
        let favours_goals = oracle.facts(goals.rects.hull, &starts).favours_goals(ends.len() as u64, can_jump);
        let mut rows = match favours_goals {
            true => by_goals(&oracle, &starts, &ends, &goals, scratch, budget)?,
            false => {
                starts.iter().map(|start| row(scene, *start, &goals, scratch, budget)).collect::<Result<_, _>>()?
            }
        };
        for (row, start) in rows.iter_mut().zip(&starts).filter(|_| self.range.flees()) {
            for (cost, too_near) in row.iter_mut().zip(&too_near) {
                budget.spend(1 + too_near.all().len() as u64 / 32)?;
                *cost = if too_near.contains(*start) { *cost } else { Some(0) };
            }
        }
        let cost = |units: Option<u64>| units.map(|units| scene.scale().reported(units));
        Ok(rows.into_iter().map(|row| row.into_iter().map(cost).collect()).collect())
    }
}

/// Notes the least cost to each of some goals, and ends a search that has met them all.
struct Collect<'a> {
    ends: &'a Region,
    /// Which of them may be reachable at all.
    hoped_for: Vec<bool>,
    costs: &'a mut Line,
    missing: usize,
}

impl<'a> Collect<'a> {
    fn new(ends: &'a Region, hoped_for: Vec<bool>, costs: &'a mut Line) -> Self {
        Self { ends, missing: hoped_for.iter().filter(|hoped| **hoped).count(), hoped_for, costs }
    }
}

impl Observer<Pos> for Collect<'_> {
    #[inline]
    fn expanding(&mut self, pos: Pos, g: u64, _: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        if !self.ends.contains(pos) {
            return Ok(None);
        }
        let rects = &self.ends.rects;
        budget.spend(1 + rects.all().len() as u64 / 32)?;
        for (part, _) in rects.all().iter().enumerate().filter(|(_, rect)| rect.contains(pos)) {
            let index = rects.owner(part);
            self.missing -= usize::from(self.costs[index].is_none() && self.hoped_for[index]);
            self.costs[index] = Some(self.costs[index].map_or(g, |known| known.min(g)));
        }
        Ok(if self.missing == 0 { self.costs.iter().copied().max().flatten() } else { None })
    }
}

/// Asks for the distances to each of `ends`, which together are the `goals`.
fn by_goals(
    oracle: &DistanceOracle,
    starts: &[Pos],
    ends: &[Rects],
    goals: &Region,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<Vec<Line>, Stop> {
    let scene = &oracle.scene;
    let ground = scene.shared_starts();
    let (mut rows, mut met) = (Vec::with_capacity(starts.len()), Vec::new());
    for &start in starts {
        met.extend(ground.is_free(start).then_some(start));
        rows.push(if ground.is_free(start) { Line::new() } else { row(scene, start, goals, scratch, budget)? });
    }
    let mut distances = GoalDistances::new(&mut scratch.search, &mut scratch.hubs, &mut scratch.blocks);
    for (id, goal) in ends.iter().enumerate() {
        for (row, start) in rows.iter_mut().zip(starts).filter(|(_, start)| ground.is_free(**start)) {
            budget.spend(1)?;
            row.push(distances.distance(Destination { id, oracle, goal, starts: &met }, *start, budget)?);
        }
    }
    Ok(rows)
}

/// Searches from one start until it has met every goal.
fn row(scene: &Scene, start: Pos, goals: &Region, scratch: &mut Scratch, budget: &mut Budget) -> Result<Line, Stop> {
    let scene = &*scene.leaving(start, budget)?;
    let hoped_for =
        (0..goals.rects.goal_count()).map(|goal| goals.rects.only(goal).may_be_reached(scene, start, budget));
    let mut costs = vec![None; goals.rects.goal_count()];
    let collect = Collect::new(goals, hoped_for.collect::<Result<_, _>>()?, &mut costs);
    if collect.missing == 0 {
        return Ok(costs);
    }
    // Jumps break ties by changing a step's cost, which would show in the matrix.
    if jumps::ABILITIES.include(scene.features()) && scene.topology().is_canonical_by_walls(scene.scale().cheapest) {
        let jumps = Jumps::new(scene, start, goals, &mut scratch.jumps);
        let space = scratch.search.bucketed(
            scene.bounds(),
            u64::MAX,
            scene.scale().bucket_width(jumps.costs.straight),
            Spread::Sparse,
        );
        let mut search = BestFirst::new(space, jumps, (), collect);
        search.seed(start);
        search.run(u64::MAX, budget)?;
    } else {
        flood(scene, Neighbours::<false>::pruned(scene), FloodStart::Start(start), u64::MAX, collect, scratch, budget)?;
    }
    Ok(costs)
}
