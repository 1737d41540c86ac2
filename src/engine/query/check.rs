//! Whether the paths that units hold can still be walked.

use super::pathfinder::Pathfinder;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Point;

#[derive(Clone, Debug, PartialEq)]
pub struct CheckQuery {
    pub paths: Vec<Vec<Point>>,
}

impl CheckQuery {
    /// Returns for each path the index of the first point that cannot be stepped to from the one before.
    /// A repeated point is a wait.
    pub fn answer(&self, on: &Pathfinder, budget: &mut Budget) -> Result<Vec<Option<usize>>, Stop> {
        let frame = on.scene.frame();
        let broken_at = |(index, path): (usize, &Vec<Point>)| {
            budget.spend(1 + path.len() as u64 / 8)?;
            let Some(first) = path.first() else { return Ok(None) };
            let mut from = frame.pos(*first).map_err(|fault| fault.at(format!("/paths/{index}/0")))?;
            let scene = on.scene.cleared_at(from, budget)?;
            for (index, point) in path.iter().enumerate().skip(1) {
                match frame.find(*point) {
                    Some(to) if from == to || scene.next_to(from, budget)?.any(|next| next == to) => from = to,
                    _ => return Ok(Some(index)),
                }
            }
            Ok(None)
        };
        self.paths.iter().enumerate().map(broken_at).collect()
    }
}
