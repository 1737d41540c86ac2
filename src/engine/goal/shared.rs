//! A query's goals in the forms that its search needs. The queries of a batch that share a list make them once.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::{Arrivals, GoalRange, Goals, PositionSet, Rects};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Area;
use crate::engine::view::scene::Scene;

#[derive(Clone, Debug)]
pub(crate) struct Located {
    /// The cells that the query names as its goals.
    pub cells: Rects,
    /// See [`Arrivals::ends`].
    pub goal: PositionSet,
    /// See [`Arrivals::too_near`].
    pub too_near: Rects,
}

/// Keeps the first list of goals that several queries hold, for one map and one kind of unit.
#[derive(Debug, Default)]
pub(crate) struct SharedGoals(OnceLock<Kept>);

#[derive(Debug)]
struct Kept {
    areas: Arc<[Area]>,
    range: GoalRange,
    located: Located,
}

impl SharedGoals {
    /// Finds `goals` on the map, and the positions within `range` of them.
    #[inline]
    pub fn locate(
        &self,
        goals: &Goals,
        range: GoalRange,
        scene: &Scene,
        budget: &mut Budget,
    ) -> Result<Cow<'_, Located>, Stop> {
        let shared = match goals {
            Goals::Several(areas) if Arc::strong_count(areas) > 1 => Some(areas),
            _ => None,
        };
        let known = || {
            let kept = self.0.get()?;
            (Arc::ptr_eq(&kept.areas, shared?) && kept.range == range).then_some(Cow::Borrowed(&kept.located))
        };
        if let Some(known) = known() {
            // This pays for the few passes over the list that any query makes.
            budget.spend(goals.areas().len() as u64 / 8)?;
            return Ok(known);
        }
        let cells = Rects::of_goals(goals, scene.frame(), budget)?;
        let Arrivals { ends, too_near } = range.arrivals(&cells, 1, scene, budget)?;
        let located = Located { goal: PositionSet::new(ends, budget)?, cells, too_near };
        if let Some(areas) = shared {
            self.0.get_or_init(|| {
                let located = Located { goal: located.goal.clone().sorted(), ..located.clone() };
                Kept { areas: Arc::clone(areas), range, located }
            });
        }
        Ok(known().unwrap_or(Cow::Owned(located)))
    }
}
