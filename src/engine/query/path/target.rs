//! What a search for a path looks for.

use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::goal::sight::has_in_sight;
use crate::engine::goal::{PositionSet, Rects};
use crate::engine::topology::Radius;
use crate::engine::view::scene::Scene;

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub goal: &'a PositionSet,
    /// A position of the goal counts only if it has this in sight.
    pub sight: Option<GoalInSight<'a>>,
    /// Whether the first in reading order must win among ends of equal cost.
    pub first_of_equals: bool,
}

/// What one search is to do.
#[derive(Clone, Copy)]
pub(super) struct SearchTask<'a> {
    /// `None` for a flood.
    pub target: Option<Target<'a>>,
    /// The expansions after which it leaves the query to the next attempt.
    pub patience: Option<u64>,
}

impl SearchTask<'_> {
    pub const FLOOD: Self = Self { target: None, patience: None };
}

/// Goal cells, one of which must be within `range` and in sight.
#[derive(Clone, Copy)]
pub(super) struct GoalInSight<'a> {
    pub cells: &'a Rects,
    pub range: Radius,
}

impl Target<'_> {
    pub fn features(self, scene: &Scene) -> Features {
        let costs = scene.scale().cheapest;
        Features::SIGHT.when(self.sight.is_some())
            | Features::ORDERED_ENDS.when(self.first_of_equals && self.goal.rects.hull.cells() > 1)
            | Features::LEVEL_ENDS.when(self.first_of_equals && costs.diagonal == costs.straight)
    }

    #[inline(always)]
    pub fn is_reached(self, scene: &Scene, pos: Pos, budget: &mut Budget) -> Result<bool, Stop> {
        Ok(self.goal.contains(pos) && (self.sight.is_none() || self.index_at(scene, pos, budget)?.is_some()))
    }

    /// The number of the first goal that a unit at `pos` has reached.
    pub fn index_at(self, scene: &Scene, pos: Pos, budget: &mut Budget) -> Result<Option<usize>, Stop> {
        budget.spend(self.goal.rects.all().len() as u64 / 16)?;
        for (index, _) in self.goal.rects.all().iter().enumerate().filter(|(_, arrivals)| arrivals.contains(pos)) {
            let goal = self.goal.rects.owner(index);
            let Some(sight) = self.sight else { return Ok(Some(goal)) };
            for cells in sight.cells.parts(goal) {
                if has_in_sight(scene, pos, *cells, sight.range, budget)? {
                    return Ok(Some(goal));
                }
            }
        }
        Ok(None)
    }
}
