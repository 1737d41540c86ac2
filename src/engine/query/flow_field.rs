//! Each position's first step toward a goal.

use foldhash::HashMap;

use super::flood::{FloodStart, flood};
use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Area, Pos, Rect};
use crate::engine::goal::{Arrivals, GoalRange, Goals, PositionSet, Rects};
use crate::engine::map::Ends;
use crate::engine::moves::steps::Neighbours;
use crate::engine::moves::straight_first::{StraightFirst, surcharged};
use crate::engine::search::nodes::Nodes;
use crate::engine::topology::Topology;

#[derive(Clone, Debug, PartialEq)]
pub struct FlowQuery {
    pub goals: Goals,
    pub range: GoalRange,
    /// The part of the map that the answer covers.
    pub area: Option<Area>,
    pub max_cost: Option<f64>,
    pub with_costs: bool,
    pub with_goal_index: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlowField {
    /// A row of characters each: a direction's digit, `0` arrived, `L` a link, `.` no path.
    pub directions: Vec<String>,
    /// The link that each `L` stands for, in reading order.
    pub links: Vec<Ends>,
    pub costs: Option<Vec<Vec<Option<f64>>>>,
    /// By row, the goal that each position's directions lead to. A field that leads away from its goals leads to none.
    pub goal_indexes: Option<Vec<Vec<Option<u32>>>>,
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
        let mut nodes = flood(scene, steps(true), FloodStart::Rects(goals.all()), max_cost, (), scratch, budget)?;
        let mut field = FlowField {
            directions: Vec::new(),
            links: Vec::new(),
            costs: self.with_costs.then(Vec::new),
            goal_indexes: None,
        };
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
        if self.with_goal_index {
            let goals =
                PositionSet::new(if self.range.flees() { Rects::none() } else { goals.clone() }, budget)?.sorted();
            field.goal_indexes = Some(goal_indexes(nodes, scene.topology(), &goals, area, budget)?);
        }
        let Some(costs) = &mut field.costs else { return Ok(field) };
        if surcharged(scene).is_some() {
            // The surcharge would show in the last digits.
            nodes = flood(scene, steps(false), FloodStart::Rects(goals.all()), max_cost, (), scratch, budget)?;
        }
        for y in area.min.y..=area.max.y {
            budget.spend(1 + area.width() as u64 / 8)?;
            costs.push(row(y).map(|pos| nodes.get(pos).map(|node| scale.reported(node.g()))).collect());
        }
        Ok(field)
    }
}

/// Follows the directions from each position of the unrolled `area`. Returns by row the first of the `goals` that holds
/// the position where they end.
fn goal_indexes(
    nodes: &Nodes<Pos>,
    topology: Topology,
    goals: &PositionSet,
    area: Rect,
    budget: &mut Budget,
) -> Result<Vec<Vec<Option<u32>>>, Stop> {
    // What is known of the area's positions is in `inside`, and that of the others in `outside`.
    let (mut inside, mut outside) = (vec![None; area.cells() as usize], HashMap::<Pos, Option<u32>>::default());
    let place = |pos: Pos| {
        let Pos { x, y } = topology.seams().fold(Pos::new(pos.x - area.min.x, pos.y - area.min.y));
        ((0..area.width()).contains(&x) && (0..area.height()).contains(&y))
            .then(|| y as usize * area.width() as usize + x as usize)
    };
    let mut passed = Vec::new();
    for start in area.positions() {
        let mut pos = topology.seams().fold(start);
        let goal = loop {
            if let Some(known) = place(pos).map_or_else(|| outside.get(&pos).copied(), |place| inside[place]) {
                break known;
            }
            passed.push(pos);
            pos = match nodes.get(pos) {
                None => break None,
                Some(node) if node.parent() == pos => break goals.goals_at(pos, budget)?.min().map(|goal| goal as u32),
                Some(node) if node.by_link() => node.parent(),
                Some(node) => topology.step(pos, topology.direction(pos, node.parent())),
            };
        };
        budget.spend(passed.len() as u64)?;
        for pos in passed.drain(..) {
            match place(pos) {
                Some(place) => inside[place] = Some(goal),
                None => drop(outside.insert(pos, goal)),
            }
        }
    }
    Ok(inside.chunks(area.width() as usize).map(|row| row.iter().map(|known| known.flatten()).collect()).collect())
}
