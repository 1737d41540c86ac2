//! Each position's first step toward a goal.

use super::flood::flood;
use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Area, Pos};
use crate::engine::goal::{Goals, Rects};
use crate::engine::map::Ends;
use crate::engine::moves::steps::Neighbours;

#[derive(Clone, Debug, PartialEq)]
pub struct FlowQuery {
    pub goals: Goals,
    pub range: Option<u32>,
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
        let goals = Rects::of_goals(&self.goals, frame, budget)?.arrivals(scene, self.range, budget)?;
        let area =
            self.area.map_or(Ok(frame.bounds()), |area| frame.unrolled(area)).map_err(|fault| fault.at("/area"))?;
        Fault::unless_cost_limit(self.max_cost)?;
        budget.fit_answer(area.cells())?;
        let neighbours = Neighbours::<true>::running(scene, None);
        let nodes = flood(neighbours, (goals.all(), scale.limit(self.max_cost)), (), scratch, budget)?;
        let mut field = FlowField { directions: Vec::new(), links: Vec::new(), costs: self.with_costs.then(Vec::new) };
        for y in area.min.y..=area.max.y {
            budget.spend(1 + area.width() as u64 / 8)?;
            let row = (area.min.x..=area.max.x).map(|x| seams.fold(Pos::new(x, y)));
            let direction = |pos: Pos| match nodes.get(pos) {
                None => '.',
                Some(node) if node.by_link() => {
                    field.links.push(Ends { from: frame.point(pos), to: frame.point(node.parent()) });
                    'L'
                }
                Some(node) => char::from(scene.topology().direction(pos, node.parent()).digit()),
            };
            field.directions.push(row.clone().map(direction).collect());
            if let Some(costs) = &mut field.costs {
                costs.push(row.map(|pos| nodes.get(pos).map(|node| scale.cost(node.g()))).collect());
            }
        }
        Ok(field)
    }
}
