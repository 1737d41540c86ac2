//! Ranks the positions at which a path may end if it cannot reach its goal.

use super::{Rects, Region};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::Topology;
use crate::engine::view::scene::Scene;

pub(crate) struct Closeness {
    /// The positions that cover a cell of a goal.
    pub covering: Rects,
    /// Whether it is better to be far from those.
    pub flees: bool,
    /// Where the path may not end.
    pub barred: Region,
}

impl Closeness {
    /// The goals have these `cells`.
    pub fn new(cells: &Rects, flees: bool, barred: Rects, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        Ok(Self { covering: cells.covering(scene), flees, barred: Region::new(barred, budget)? })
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
        let components = scene.components(budget)?;
        let labels = scene.labels_from(start, components, budget)?;
        let joined = |y, column| components.word(y, column, &labels) & !self.barred.word(y, column) & !shut(y, column);
        let known = (!self.barred.contains(start)).then_some(start);
        self.covering.nearest_marked(scene.topology(), scene.bounds(), known, budget, joined)
    }

    /// Lower is better. Returns `None` for a position that is barred.
    #[inline]
    pub fn rank(&self, topology: Topology, pos: Pos) -> Option<u64> {
        let distance = (!self.barred.contains(pos)).then(|| self.covering.squared_distance(topology, pos))?;
        Some(if self.flees { u64::MAX - distance } else { distance })
    }

    /// What ranking a position adds to the work of an expansion.
    pub fn work(&self) -> u64 {
        self.covering.all().len() as u64 / 16
    }
}
