//! The costs from many starts to many goals, or to the nearest few of those.

mod rows;

use rows::{Row, RowSearch};

use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, DistanceOracle, GoalDistances, Purpose};
use crate::engine::fault::{Fault, for_each};
use crate::engine::geometry::{Area, Point, Pos};
use crate::engine::goal::{GoalRange, Rects};
use crate::engine::moves::points::{MovementPoints, ScaledPoints};
use crate::engine::view::cost_scale::CostScale;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatrixQuery {
    pub starts: Vec<Point>,
    pub goals: Vec<Area>,
    pub range: GoalRange,
    pub max_cost: Option<f64>,
    /// Asks for only so many goals of each start: its nearest.
    pub limit: Option<u64>,
    pub movement_points: Option<MovementPoints>,
}

/// Either form has a row for each start.
#[derive(Clone, Debug, PartialEq)]
pub enum Matrix {
    /// A cost for each goal.
    Costs(Vec<Vec<Option<f64>>>),
    /// By cost, and then by index.
    Nearest(Vec<Vec<NearGoal>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NearGoal {
    pub goal_index: usize,
    pub cost: f64,
}

impl Matrix {
    pub(super) fn cells(&self) -> usize {
        match self {
            Self::Costs(rows) => rows.iter().map(Vec::len).sum(),
            Self::Nearest(rows) => rows.iter().map(Vec::len).sum(),
        }
    }
}

impl MatrixQuery {
    /// It asks for the distances to one goal after another, or searches from each start if the planner expects that to
    /// be quicker.
    pub fn answer(&self, on: &Pathfinder, scratch: &mut Scratch, budget: &mut Budget) -> Result<Matrix, Stop> {
        let (scene, scale, goals) = (&on.scene, on.scene.scale(), self.goals.len() as u64);
        let (frame, mut starts) = (scene.frame(), Vec::new());
        budget.spend(self.starts.len() as u64)?;
        for_each("starts", &self.starts, |start| frame.pos(*start).map(|pos| starts.push(pos)))?;
        Fault::unless_cost_limit(self.max_cost)?;
        let points = self.movement_points.map(|points| ScaledPoints::new(points, scale)).transpose()?;
        let mut matrix = if self.limit.is_some() { Matrix::Nearest(Vec::new()) } else { Matrix::Costs(Vec::new()) };
        if self.goals.is_empty() {
            starts.iter().for_each(|_| self.add_row(&mut matrix, Row::new(), scale));
            return Ok(matrix);
        }
        let (cells, wanted) = (Rects::of_areas(&self.goals, frame, budget)?, goals.min(self.limit.unwrap_or(goals)));
        budget.fit_answer(starts.len() as u64 * wanted)?;
        // Each column is a query of its own, so `min_range` counts from its goal alone.
        let arrivals = (0..self.goals.len()).map(|goal| self.range.arrivals(&cells.only(goal), 1, scene, budget));
        let (ends, too_near): (Vec<_>, Vec<_>) =
            arrivals.map(|found| found.map(|it| (it.ends, it.too_near))).collect::<Result<_, _>>()?;
        let max_cost = scale.limit(self.max_cost);
        let mut search = RowSearch::new(on, &ends, wanted as usize, max_cost, points, budget)?;

        let mut known = Vec::new();
        // Movement points are spent from the start onward, so neither an index nor a search from a goal can count them.
        if points.is_none() {
            let oracle = on.oracle(Purpose::Costs, budget)?;
            let all_costs_fit = budget.fit_answer(starts.len() as u64 * goals).is_ok();
            if all_costs_fit && oracle.facts(search.hull(), &starts).favours_goals(search.facts()) {
                known = by_goals(&oracle, &starts, &ends, scratch, budget)?;
            }
        }
        for (number, &start) in starts.iter().enumerate() {
            let mut row = match known.get_mut(number).and_then(Option::take) {
                Some(row) => row,
                None => search.row(start, scratch, budget)?,
            };
            row.retain(|(_, cost)| *cost <= max_cost);
            if self.range.flees() {
                budget.spend(too_near.iter().map(|zone| 1 + zone.all().len() as u64 / 32).sum())?;
                row.retain(|(goal, _)| too_near[*goal].contains(start));
                row.extend((0..too_near.len()).filter(|goal| !too_near[*goal].contains(start)).map(|goal| (goal, 0)));
            }
            budget.spend(row.len() as u64)?;
            self.add_row(&mut matrix, row, scale);
        }
        Ok(matrix)
    }

    fn add_row(&self, matrix: &mut Matrix, row: Row, scale: &CostScale) {
        let row = row.into_iter().map(|(goal_index, units)| NearGoal { goal_index, cost: scale.reported(units) });
        match matrix {
            Matrix::Costs(rows) => {
                let mut costs = vec![None; self.goals.len()];
                row.for_each(|goal| costs[goal.goal_index] = Some(goal.cost));
                rows.push(costs);
            }
            Matrix::Nearest(rows) => {
                let mut row: Vec<NearGoal> = row.collect();
                row.sort_unstable_by_key(|goal| (goal.cost.to_bits(), goal.goal_index));
                // A copy frees the room of the goals that are left out.
                rows.push(row[..self.limit.unwrap_or(u64::MAX).min(row.len() as u64) as usize].to_vec());
            }
        }
    }
}

/// Asks for the distances to each of `ends`. A start that no search from a goal can serve gets no row.
fn by_goals(
    oracle: &DistanceOracle,
    starts: &[Pos],
    ends: &[Rects],
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<Vec<Option<Row>>, Stop> {
    let is_shared = |start: &Pos| oracle.scene.shared_starts().is_free(*start);
    let met: Vec<Pos> = starts.iter().copied().filter(is_shared).collect();
    let mut rows: Vec<Option<Row>> = starts.iter().map(|start| is_shared(start).then(Row::new)).collect();
    let mut distances = GoalDistances::new(&mut scratch.search, &mut scratch.hubs, &mut scratch.blocks);
    for (id, goal) in ends.iter().enumerate() {
        for (row, start) in rows.iter_mut().flatten().zip(&met) {
            budget.spend(1)?;
            let distance = distances.distance(Destination { id, oracle, goal, starts: &met }, *start, budget)?;
            row.extend(distance.map(|distance| (id, distance)));
        }
    }
    Ok(rows)
}
