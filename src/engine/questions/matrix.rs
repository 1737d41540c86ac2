//! The costs from many starts to many goals.

use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Area, Point, Pos, Rect};
use crate::engine::index::Kind;
use crate::engine::map::for_each;
use crate::engine::scene::Scene;
use crate::engine::search::Scratch;
use crate::engine::search::best_first::{BestFirst, Watch};
use crate::engine::search::expand::grid::Neighbours;
use crate::engine::search::expand::jump::Jumps;
use crate::engine::search::goal::{Goal, Rects};
use crate::engine::view::components::Components;

/// A search by jumps is about this many times quicker than one by steps.
const JUMP_GAIN: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct MatrixQuery {
    pub starts: Vec<Point>,
    pub goals: Vec<Area>,
    pub range: Option<u32>,
}

type Costs = Vec<Option<u64>>;

/// Notes the least cost to each of some rectangles, and ends a search that has met them all.
struct Collect<'a> {
    ends: &'a Goal,
    /// Which of the rectangles may be reachable at all.
    hoped_for: &'a [bool],
    costs: &'a mut Costs,
    missing: usize,
}

impl<'a> Collect<'a> {
    fn new(ends: &'a Goal, hoped_for: &'a [bool], costs: &'a mut Costs) -> Self {
        Self { ends, hoped_for, costs, missing: hoped_for.iter().filter(|hoped| **hoped).count() }
    }
}

impl Watch for Collect<'_> {
    #[inline]
    fn taken(&mut self, pos: Pos, g: u64, _: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        if !self.ends.contains(pos) {
            return Ok(None);
        }
        budget.spend(1 + self.costs.len() as u64 / 32)?;
        for (index, _) in self.ends.rects.all().iter().enumerate().filter(|(_, rect)| rect.contains(pos)) {
            self.missing -= usize::from(self.costs[index].is_none() && self.hoped_for[index]);
            self.costs[index] = Some(self.costs[index].map_or(g, |known| known.min(g)));
        }
        Ok(if self.missing == 0 { self.costs.iter().copied().max().flatten() } else { None })
    }
}

impl Scene {
    /// A row for each start, with the cost to each goal. It takes one search for each start or for
    /// each goal, or none if the index is ready.
    pub fn matrix(
        &self,
        query: &MatrixQuery,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<Option<f64>>>, Stop> {
        let (frame, mut starts, mut cells) = (self.frame(), Vec::new(), Vec::new());
        for_each("starts", &query.starts, |start| frame.pos(*start).map(|pos| starts.push(pos)))?;
        for_each("goals", &query.goals, |goal| frame.rect(*goal).map(|rect| cells.push(rect)))?;
        Fault::unless_answer_fits(starts.len() as u64 * cells.len() as u64, budget.max_answer_cells)?;
        let Some(cells) = Rects::several(cells) else { return Ok(vec![Vec::new(); starts.len()]) };
        let goals = Goal::new(cells.arrivals(self.ground(), query.range), frame.bounds(), budget)?;
        let gain = if self.irregularity().is_none() { JUMP_GAIN } else { 1 };
        let rows = match self.matrix_by_index(&starts, &goals, scratch, budget)? {
            Some(rows) => rows,
            None if starts.len() > gain * goals.rects.all().len() && self.can_search_back_to(&starts) => {
                self.matrix_by_columns(&starts, &goals, scratch, budget)?
            }
            None => starts
                .iter()
                .map(|start| self.leaving(*start).row(*start, &goals, scratch, budget))
                .collect::<Result<_, _>>()?,
        };
        let cost = |units: Option<u64>| units.map(|units| self.tariff().cost(units));
        Ok(rows.into_iter().map(|row| row.into_iter().map(cost).collect()).collect())
    }

    fn matrix_by_index(
        &self,
        starts: &[Pos],
        goals: &Goal,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Costs>>, Stop> {
        self.index.want();
        if self.has_obstacles() || self.has_penalties() {
            return Ok(None);
        }
        let Some((index, true)) = self.index.usable(&self.view, budget)? else { return Ok(None) };
        let Kind::Hubs(hubs) = &index.kind else { return Ok(None) };
        hubs.matrix(starts, goals.rects.all(), self.tariff().cheapest, &mut scratch.sweeps, budget)
    }

    /// A backward search meets only starts that are free on the map, and exempts none from obstacles.
    fn can_search_back_to(&self, starts: &[Pos]) -> bool {
        (self.ground().size == 1 || !self.has_obstacles())
            && starts.iter().all(|start| self.view.ground.is_free(*start))
    }

    /// Whether the labels leave a path from `start` to `goal` possible.
    fn may_reach(&self, start: Pos, goal: Rect, components: &Components, budget: &mut Budget) -> Result<bool, Stop> {
        let labels = self.labels_from(start, components);
        budget.spend(1)?;
        Ok(goal.contains(start)
            || Rects::one(goal).any(budget, |y, column| components.word(y, column, labels.as_slice()))?)
    }

    fn row(&self, start: Pos, goals: &Goal, scratch: &mut Scratch, budget: &mut Budget) -> Result<Costs, Stop> {
        let components = self.components(budget)?;
        let hoped_for = goals.rects.all().iter().map(|goal| self.may_reach(start, *goal, components, budget));
        let hoped_for: Vec<bool> = hoped_for.collect::<Result<_, _>>()?;
        let mut costs = vec![None; hoped_for.len()];
        let collect = Collect::new(goals, &hoped_for, &mut costs);
        let (rule, steps) = (self.view.rules.diagonal, self.tariff().cheapest);
        if collect.missing == 0 {
            return Ok(costs);
        }
        // Jumps would give the costs of `Steps::untied`, which must then be the true ones.
        if self.irregularity().is_some() || steps.untied(rule) != steps {
            self.flood(Neighbours::<false>::pruned(self), &[start.into()], u64::MAX, collect, scratch, budget)?;
            return Ok(costs);
        }
        let jumps = Jumps::new(&self.ground().free, rule, steps, start, goals, &mut scratch.jumps);
        let mut search =
            BestFirst::new(scratch.space.sparse(self.frame().bounds(), u64::MAX, steps.straight), jumps, (), collect);
        search.seed(start);
        search.run(u64::MAX, budget)?;
        Ok(costs)
    }

    fn matrix_by_columns(
        &self,
        starts: &[Pos],
        goals: &Goal,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Vec<Costs>, Stop> {
        let mut rows = vec![Vec::new(); starts.len()];
        let Some(ends) = Rects::several(starts.iter().map(|start| Rect::from(*start)).collect()) else {
            return Ok(rows);
        };
        let (ends, components) = (Goal::new(ends, self.frame().bounds(), budget)?, self.components(budget)?);
        for goal in goals.rects.all() {
            let hoped_for = starts.iter().map(|start| self.may_reach(*start, *goal, components, budget));
            let hoped_for: Vec<bool> = hoped_for.collect::<Result<_, _>>()?;
            let mut costs = vec![None; starts.len()];
            if hoped_for.contains(&true) {
                self.flood(
                    Neighbours::<true>::pruned(self),
                    &[*goal],
                    u64::MAX,
                    Collect::new(&ends, &hoped_for, &mut costs),
                    scratch,
                    budget,
                )?;
            }
            rows.iter_mut().zip(costs).for_each(|(row, cost)| row.push(cost));
        }
        Ok(rows)
    }
}
