//! What can be seen from a cell.

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Point;
use crate::engine::scene::Scene;

impl Scene {
    /// For each point of `to`, whether the line to it is clear.
    pub fn line_of_sight(&self, from: Point, to: &[Point], budget: &mut Budget) -> Result<Vec<bool>, Stop> {
        let from = self.frame().pos(from).map_err(|fault| fault.at("/from"))?;
        let scene = self.leaving(from);
        let clear = |(index, point): (usize, &Point)| {
            let to = self.frame().pos(*point).map_err(|fault| fault.at(format!("/to/{index}")))?;
            budget.spend(1 + from.steps_to(to) as u64 / 8)?;
            Ok(scene.sees(from, to))
        };
        to.iter().enumerate().map(clear).collect()
    }
}
