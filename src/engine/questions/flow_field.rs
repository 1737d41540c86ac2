//! Each position's first step toward a goal.

use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Area, Pos};
use crate::engine::map::Ends;
use crate::engine::query::Goals;
use crate::engine::scene::Scene;
use crate::engine::search::Scratch;
use crate::engine::search::expand::grid::Neighbours;
use crate::engine::search::goal::Rects;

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

impl Scene {
    pub fn flow_field(&self, query: &FlowQuery, scratch: &mut Scratch, budget: &mut Budget) -> Result<FlowField, Stop> {
        let (frame, tariff) = (self.frame(), self.tariff());
        let goals = Rects::of_goals(&query.goals, frame)?.arrivals(self.ground(), query.range);
        let area = query.area.map_or(Ok(frame.bounds()), |area| frame.rect(area)).map_err(|fault| fault.at("/area"))?;
        Fault::unless_cost_limit(query.max_cost)?;
        Fault::unless_answer_fits(area.cells(), budget.max_answer_cells)?;
        self.flood(
            Neighbours::<true>::running(self, None),
            goals.all(),
            tariff.limit(query.max_cost),
            (),
            scratch,
            budget,
        )?;
        let nodes = &scratch.space.nodes;
        let mut field = FlowField { directions: Vec::new(), links: Vec::new(), costs: query.with_costs.then(Vec::new) };
        for y in area.min.y..=area.max.y {
            budget.spend(1 + area.width() as u64 / 8)?;
            let row = (area.min.x..=area.max.x).map(|x| Pos::new(x, y));
            let direction = |pos: Pos| match nodes.get(pos) {
                None => '.',
                Some(node) if node.by_link() => {
                    field.links.push(Ends { from: frame.point(pos), to: frame.point(node.parent()) });
                    'L'
                }
                Some(node) => char::from(pos.toward(node.parent()).digit()),
            };
            field.directions.push(row.clone().map(direction).collect());
            if let Some(costs) = &mut field.costs {
                costs.push(row.map(|pos| nodes.get(pos).map(|node| tariff.cost(node.g()))).collect());
            }
        }
        Ok(field)
    }
}
