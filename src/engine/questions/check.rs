//! Whether the paths that units hold can still be walked.

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Point, Pos};
use crate::engine::scene::Scene;

/// What clearing a unit's own cells of obstacles may cost.
const CLEARING_WORK: u64 = 64;

impl Scene {
    /// For each path, the index of the first point that cannot be stepped to from the one before.
    /// A repeated point is a wait.
    pub fn check(&self, paths: &[Vec<Point>], budget: &mut Budget) -> Result<Vec<Option<usize>>, Stop> {
        let broken_at = |(index, path): (usize, &Vec<Point>)| {
            let Some(first) = path.first() else { return Ok(None) };
            let mut from = self.frame().pos(*first).map_err(|fault| fault.at(format!("/paths/{index}/0")))?;
            budget.spend(if self.has_obstacles() { CLEARING_WORK } else { 1 })?;
            let scene = self.cleared_at(from);
            for (index, point) in path.iter().enumerate().skip(1) {
                match self.frame().find(*point) {
                    Some(to) if scene.leads(from, to, budget)? => from = to,
                    _ => return Ok(Some(index)),
                }
            }
            Ok(None)
        };
        paths.iter().enumerate().map(broken_at).collect()
    }

    fn leads(&self, from: Pos, to: Pos, budget: &mut Budget) -> Result<bool, Stop> {
        budget.spend(1 + self.view.links_from(from).len() as u64 / 16)?;
        Ok(from == to || self.next_to(from).any(|next| next == to))
    }
}
