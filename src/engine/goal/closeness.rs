//! Ranks the positions at which a path may end if it cannot reach its goal.
//!
//! A position is ranked only by the goals on its own floor.

use super::{PositionSet, Rects};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::Topology;
use crate::engine::view::scene::Scene;

pub(crate) struct Closeness {
    /// Each floor that has a goal, with the positions there that cover a cell of one.
    by_floor: Vec<(Rect, Rects)>,
    /// Whether it is better to be far from the goals.
    pub flees: bool,
    /// Where the path may not end.
    barred: PositionSet,
    work: u64,
}

impl Closeness {
    /// The goals have these `cells`.
    pub fn new(cells: &Rects, flees: bool, barred: Rects, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        let mut by_floor = Vec::new();
        for (floor, _) in scene.view.map.by_floor(cells.hull) {
            budget.spend(cells.all().len() as u64 / 16)?;
            let parts = cells.all().iter().map(|cells| cells.clip(floor)).filter(|part| !part.is_empty());
            let covering = parts.map(|part| scene.passability().covering(part).clip(floor));
            by_floor.extend(Rects::several(covering.collect()).map(|covering| (floor, covering)));
        }
        let work = (cells.all().len() + by_floor.len()) as u64 / 16;
        Ok(Self { by_floor, flees, barred: PositionSet::new(barred, budget)?, work })
    }

    /// Reads off the component labels which positions are nearest, of those that are joined to `start`. It leaves out
    /// those that have a bit in `shut(y, column)`.
    pub fn nearest_joined(
        &self,
        scene: &Scene,
        start: Pos,
        shut: impl Fn(i32, i32) -> u64,
        budget: &mut Budget,
    ) -> Result<Vec<Rect>, Stop> {
        let (components, topology) = (scene.components(budget)?, scene.topology());
        let labels = scene.labels_from(start, components, budget)?;
        let joined = |y, column| components.word(y, column, &labels) & !self.barred.word(y, column) & !shut(y, column);
        let mut nearest = Vec::new();
        for (floor, covering) in &self.by_floor {
            let known = (floor.contains(start) && !self.barred.contains(start)).then_some(start);
            let runs = covering.nearest_marked(topology, *floor, known, budget, joined)?;
            nearest.extend(
                runs.first().map(|run| covering.squared_distance(topology, run.min)).map(|apart| (apart, runs)),
            );
        }
        let least = nearest.iter().map(|(apart, _)| *apart).min();
        Ok(nearest.into_iter().filter(|(apart, _)| Some(*apart) == least).flat_map(|(_, runs)| runs).collect())
    }

    /// Lower is better. Returns `None` for a position that is barred, or on a floor without a goal.
    #[inline]
    pub fn rank(&self, topology: Topology, pos: Pos) -> Option<u64> {
        let (_, covering) = self.by_floor.iter().find(|(floor, _)| floor.contains(pos))?;
        let distance = (!self.barred.contains(pos)).then(|| covering.squared_distance(topology, pos))?;
        Some(if self.flees { u64::MAX - distance } else { distance })
    }

    /// What ranking a position adds to the work of an expansion.
    pub fn work(&self) -> u64 {
        self.work
    }
}
