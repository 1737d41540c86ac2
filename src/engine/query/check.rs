//! Whether the paths that units hold can still be walked.

use super::pathfinder::Pathfinder;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Point, Pos};
use crate::engine::view::scene::Scene;

/// What joins a point of a held path to the next, unless a link does. Only a single step crosses a seam.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CheckFormat {
    /// One step.
    #[default]
    Cells,
    /// Any number of steps in one direction.
    Waypoints,
    /// A straight line at any angle.
    Smooth,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckQuery {
    pub paths: Vec<Vec<Point>>,
    pub format: CheckFormat,
}

impl CheckQuery {
    /// Returns for each path the index of the first point that cannot be reached from the one before.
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
                    Some(to) if from == to || self.format.joins(&scene, from, to, budget)? => from = to,
                    _ => return Ok(Some(index)),
                }
            }
            Ok(None)
        };
        self.paths.iter().enumerate().map(broken_at).collect()
    }
}

impl CheckFormat {
    /// Whether a unit at `from` can get to `to`, the next point of a path in this format.
    fn joins(self, scene: &Scene, from: Pos, to: Pos, budget: &mut Budget) -> Result<bool, Stop> {
        if scene.next_to(from, budget)?.any(|next| next == to) {
            return Ok(true);
        }
        let (topology, rules) = (scene.topology().unrolled(), scene.move_rules());
        let (dir, steps) = (topology.direction(from, to), topology.steps_between(from, to));
        Ok(match self {
            Self::Cells => false,
            _ if rules.topology.meet_at_seam(from, to) => false,
            Self::Waypoints => {
                budget.spend(steps as u64 / 4)?;
                topology.run(from, dir, steps) == to
                    && (0..steps).all(|taken| rules.steps_from(topology.run(from, dir, taken)).has(dir))
            }
            Self::Smooth => {
                budget.spend(steps as u64 / 2)?;
                scene.passability().is_free(to) && scene.line_stop(from, to).is_none()
            }
        })
    }
}
