//! Ranks the positions at which a path may end if it cannot reach its goal.

use super::tactics::PlacedTactics;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::goal::shared::Located;
use crate::engine::goal::{Rects, Region};
use crate::engine::topology::Topology;
use crate::engine::view::scene::Scene;

pub(super) struct Closeness {
    /// The positions that cover a cell of a goal.
    pub covering: Rects,
    /// Whether it is better to be far from those.
    pub flees: bool,
    /// Where the path may not end.
    pub barred: Region,
}

impl Closeness {
    pub fn new(
        located: &Located,
        flees: bool,
        tactics: &PlacedTactics,
        scene: &Scene,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let barred = if flees { tactics.barred(&Rects::none()) } else { tactics.barred(&located.too_near) };
        Ok(Self { covering: located.cells.covering(scene), flees, barred: Region::new(barred, budget)? })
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
