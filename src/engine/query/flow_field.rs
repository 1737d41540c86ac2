//! Each position's first step toward a goal.

use super::flood::{FloodStart, flood};
use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Area, Pos};
use crate::engine::goal::{Arrivals, GoalRange, Goals, Rects};
use crate::engine::map::Ends;
use crate::engine::moves::steps::Neighbours;
use crate::engine::moves::straight_first::{StraightFirst, surcharged};

#[derive(Clone, Debug, PartialEq)]
pub struct FlowQuery {
    pub goals: Goals,
    pub range: GoalRange,
    /// The part of the map that the answer covers.
    pub area: Option<Area>,
    pub max_cost: Option<f64>,
    pub with_costs: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlowField {
    /// A row of characters each: a direction's digit, `0` arrived, `L` a link, `.` no path.
    pub directions: Vec<String>,
    /// The link that each `L` stands for, in reading order.
    pub links: Vec<Ends>,
    pub costs: Option<Vec<Vec<Option<f64>>>>,
}

impl FlowQuery {
    /// Floods backward from the goals, and reads each position's step off its parent.
    pub fn answer(&self, on: &Pathfinder, scratch: &mut Scratch, budget: &mut Budget) -> Result<FlowField, Stop> {
        let scene = &on.scene;
        let (frame, scale, seams) = (scene.frame(), scene.scale(), scene.topology().seams());
        let Arrivals { ends, too_near } =
            self.range.arrivals(&Rects::of_goals(&self.goals, frame, budget)?, 1, scene, budget)?;
        let goals = if self.range.flees() { Rects::one(scene.bounds()).without(too_near.all(), budget)? } else { ends };
        let area =
            self.area.map_or(Ok(frame.bounds()), |area| frame.unrolled(area)).map_err(|fault| fault.at("/area"))?;
        Fault::unless_cost_limit(self.max_cost)?;
        budget.fit_answer(area.cells())?;
        let steps =
            |straight_first| StraightFirst::new(Neighbours::<true>::running(scene, None), scene, straight_first);
        let max_cost = scale.limit(self.max_cost);
        let row = |y: i32| (area.min.x..=area.max.x).map(move |x| seams.fold(Pos::new(x, y)));
        let mut nodes = flood(scene, steps(true), FloodStart::Region(goals.all()), max_cost, (), scratch, budget)?;
        let mut field = FlowField { directions: Vec::new(), links: Vec::new(), costs: self.with_costs.then(Vec::new) };
        for y in area.min.y..=area.max.y {
            budget.spend(1 + area.width() as u64 / 8)?;
            let direction = |pos: Pos| match nodes.get(pos) {
                None => '.',
                Some(node) if node.by_link() => {
                    field.links.push(Ends { from: frame.point(pos), to: frame.point(node.parent()) });
                    'L'
                }
                Some(node) => char::from(scene.topology().direction(pos, node.parent()).digit()),
            };
            field.directions.push(row(y).map(direction).collect());
        }
        let Some(costs) = &mut field.costs else { return Ok(field) };
        if surcharged(scene).is_some() {
            // The surcharge would show in the last digits.
            nodes = flood(scene, steps(false), FloodStart::Region(goals.all()), max_cost, (), scratch, budget)?;
        }
        for y in area.min.y..=area.max.y {
            budget.spend(1 + area.width() as u64 / 8)?;
            costs.push(row(y).map(|pos| nodes.get(pos).map(|node| scale.reported(node.g()))).collect());
        }
        Ok(field)
    }
}
