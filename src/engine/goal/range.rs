//! How near to its goals a unit must end, and how far from them.

use super::Rects;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::Rect;
use crate::engine::topology::{Radius, RangeShape};
use crate::engine::view::scene::Scene;

/// The fields `range`, `min_range` and `range_shape`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GoalRange {
    /// The unit ends at most this far from one of the goals. With neither limit, it ends in one.
    pub max: Option<u32>,
    /// It ends at least this far from all of them.
    pub min: Option<u32>,
    pub shape: Option<RangeShape>,
}

impl From<Option<u32>> for GoalRange {
    fn from(max: Option<u32>) -> Self {
        Self { max, ..Self::default() }
    }
}

impl GoalRange {
    /// Fills in what this leaves out from `defaults`.
    pub fn or(self, defaults: Self) -> Self {
        Self { max: self.max.or(defaults.max), min: self.min.or(defaults.min), shape: self.shape.or(defaults.shape) }
    }

    /// Whether all that is asked is to get away from the goals.
    pub fn flees(self) -> bool {
        self.max.is_none() && self.min.is_some()
    }

    /// Whether the unit must end in a goal, which then cannot be blocked.
    pub(crate) fn is_entering(self) -> bool {
        self.max.is_none() && self.min.is_none()
    }

    /// How far off a goal may be at the end.
    pub(crate) fn radius(self) -> Option<Radius> {
        self.max.map(|range| Radius::up_to(range, self.shape.unwrap_or_default()))
    }

    fn validate(self, scene: &Scene) -> Result<(), Fault> {
        RangeShape::check_on(self.shape, scene.frame().shape)?;
        match self.min.zip(self.max) {
            Some((min, max)) if min > max => {
                Err(Fault::field("/min_range", format!("min_range ({min}) must be at most range ({max})")))
            }
            _ => Ok(()),
        }
    }

    /// Works out where a unit arrives, if the goals have these `cells`. One that flees is led up to `depth` positions
    /// beyond where it would be safe.
    #[inline]
    pub(crate) fn arrivals(
        self,
        cells: &Rects,
        depth: i32,
        scene: &Scene,
        budget: &mut Budget,
    ) -> Result<Arrivals, Stop> {
        self.validate(scene)?;
        let too_near = match self.min.and_then(|range| Radius::below(range, self.shape.unwrap_or_default())) {
            Some(radius) => cells.within(radius, scene, budget)?,
            None => Rects::none(),
        };
        let ends = match (self.radius(), self.min) {
            (None, None) => cells.clone(),
            (None, Some(_)) => ways_out(&too_near, depth, scene, budget)?,
            (Some(radius), None) => cells.within(radius, scene, budget)?,
            (Some(radius), Some(_)) => cells.within(radius, scene, budget)?.without(too_near.all(), budget)?,
        };
        Ok(Arrivals { ends, too_near })
    }
}

pub(crate) struct Arrivals {
    /// The positions to search for. A unit that flees has also arrived anywhere else that is not `too_near`.
    pub ends: Rects,
    /// The positions within `min_range` of a goal.
    pub too_near: Rects,
}

/// Where a unit can first get out of `zone`: the positions up to `depth` columns and rows outside it, and the far ends
/// of the links that lead out of it. A search for these costs the same on any size of map.
pub(crate) fn ways_out(zone: &Rects, depth: i32, scene: &Scene, budget: &mut Budget) -> Result<Rects, Stop> {
    let mut near: Vec<Rect> = zone
        .all()
        .iter()
        .filter(|rect| !rect.is_empty())
        .flat_map(|rect| scene.frame().split(rect.grown(depth, depth)))
        .collect();
    for link in scene.view.links() {
        budget.spend(1 + zone.all().len() as u64 / 32)?;
        near.extend(zone.contains(link.here).then_some(Rect::from(link.there)));
    }
    Rects::several(near).unwrap_or_else(Rects::none).without(zone.all(), budget)
}
