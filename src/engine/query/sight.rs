//! What can be seen from a cell.

use super::pathfinder::Pathfinder;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Point;

#[derive(Clone, Debug, PartialEq)]
pub struct SightQuery {
    pub from: Point,
    pub to: Vec<Point>,
}

impl SightQuery {
    /// Returns for each point of `to` whether the line to it is clear.
    pub fn answer(&self, on: &Pathfinder, budget: &mut Budget) -> Result<Vec<bool>, Stop> {
        let frame = on.scene.frame();
        let from = frame.pos(self.from).map_err(|fault| fault.at("/from"))?;
        let scene = on.scene.leaving(from, budget)?;
        let lines = scene.sightlines(budget)?;
        let clear = |(index, point): (usize, &Point)| {
            lines.sees(from, frame.pos(*point).map_err(|fault| fault.at(format!("/to/{index}")))?, budget)
        };
        self.to.iter().enumerate().map(clear).collect()
    }
}
