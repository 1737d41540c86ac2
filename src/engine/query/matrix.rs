//! The costs from many starts to many goals.

use super::flood::{FloodStart, flood};
use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::for_each;
use crate::engine::features::Features;
use crate::engine::geometry::{Area, Point, Pos, Rect};
use crate::engine::goal::{GoalRange, Rects, Region};
use crate::engine::moves::jumps::{self, Jumps};
use crate::engine::moves::steps::Neighbours;
use crate::engine::search::best_first::{BestFirst, Observer};
use crate::engine::search::nodes::Spread;
use crate::engine::view::scene::Scene;

/// A search by jumps is about this many times quicker than one by steps.
const JUMP_GAIN: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct MatrixQuery {
    pub starts: Vec<Point>,
    pub goals: Vec<Area>,
    pub range: GoalRange,
}

/// A row or a column of the matrix, in the scene's units.
type Line = Vec<Option<u64>>;

impl MatrixQuery {
    /// Returns a row for each start, with the cost to each goal. It takes one search for each start or for
    /// each goal, or none if the index is ready.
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
        let gain = if jumps::ABILITIES.include(scene.features()) { JUMP_GAIN } else { 1 };
        let mut rows = match by_index(on, &starts, &goals, scratch, budget)? {
            Some(rows) => rows,
            None if starts.len() > gain * self.goals.len() && can_search_back_to(scene, &starts) => {
                by_columns(scene, &starts, &goals, scratch, budget)?
            }
            None => starts.iter().map(|start| row(scene, *start, &goals, scratch, budget)).collect::<Result<_, _>>()?,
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

fn by_index(
    on: &Pathfinder,
    starts: &[Pos],
    goals: &Region,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<Option<Vec<Line>>, Stop> {
    let has_one_part_each = goals.rects.all().len() == goals.rects.goal_count();
    let Some(hubs) = on.exact_hubs(budget)?.filter(|_| has_one_part_each) else { return Ok(None) };
    hubs.matrix(starts, goals.rects.all(), on.scene.scale().cheapest, &mut scratch.hubs, budget)
}

/// A backward search meets only starts that are free on the map, and exempts none from obstacles.
fn can_search_back_to(scene: &Scene, starts: &[Pos]) -> bool {
    (scene.passability().size == 1 || !scene.has(Features::OBSTACLES))
        && starts.iter().all(|start| scene.view.passability.is_free(*start))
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
        let space = scratch.search.bucketed(scene.bounds(), u64::MAX, jumps.costs.straight, Spread::Sparse);
        let mut search = BestFirst::new(space, jumps, (), collect);
        search.seed(start);
        search.run(u64::MAX, budget)?;
    } else {
        flood(
            (scene, Neighbours::<false>::pruned(scene)),
            (FloodStart::Start(start), u64::MAX),
            collect,
            scratch,
            budget,
        )?;
    }
    Ok(costs)
}

/// Searches backward from each goal until it has met every start.
fn by_columns(
    scene: &Scene,
    starts: &[Pos],
    goals: &Region,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<Vec<Line>, Stop> {
    let mut rows = vec![Vec::new(); starts.len()];
    let Some(ends) = Rects::several(starts.iter().map(|start| Rect::from(*start)).collect()) else { return Ok(rows) };
    let ends = Region::new(ends, budget)?;
    for goal in (0..goals.rects.goal_count()).map(|goal| goals.rects.only(goal)) {
        let hoped_for = starts.iter().map(|start| goal.may_be_reached(scene, *start, budget));
        let mut costs = vec![None; starts.len()];
        let collect = Collect::new(&ends, hoped_for.collect::<Result<_, _>>()?, &mut costs);
        if collect.missing > 0 {
            flood(
                (scene, Neighbours::<true>::pruned(scene)),
                (FloodStart::Region(goal.all()), u64::MAX),
                collect,
                scratch,
                budget,
            )?;
        }
        rows.iter_mut().zip(costs).for_each(|(row, cost)| row.push(cost));
    }
    Ok(rows)
}
