//! Where the steps of two versions of a view differ.

use super::View;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::Changes;
use crate::engine::map::cells::Cells;

/// The work of comparing one chunk.
const CHUNK_WORK: u64 = 32;

impl View {
    /// Returns areas that hold both ends of every step that differs in `other`, a view of another version under the
    /// same rules. Returns `None` if more than `most_chunks` chunks differ, or if a change may bear on a way that does
    /// not come near it: one to costs or links, or any on a map with links.
    pub fn steps_unlike(
        &self,
        other: &Self,
        most_chunks: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Rect>>, Stop> {
        let (ours, theirs) = (&*self.map, &*other.map);
        let changes = Changes::between(theirs, ours);
        budget.spend(4 + self.terrain_costs.len() as u64 / 4)?;
        let is_repriced =
            ours.layout.shared_ids(&theirs.layout).any(|id| self.terrain_costs[id] != other.terrain_costs[id]);
        if is_repriced || changes.links || changes.terrain.len() + changes.fences.len() > most_chunks {
            return Ok(None);
        }
        budget.spend(CHUNK_WORK * (changes.terrain.len() + changes.fences.len()) as u64)?;
        let mut areas = Vec::new();
        let mut compare = |grids: [&Cells; 2], chunks: &[Pos], differ: &dyn Fn(u16, u16) -> bool| {
            for at in chunks {
                let mut hull: Option<Rect> = None;
                grids[0].for_each_pair(grids[1], *at, false, |cell, ours, theirs| {
                    if differ(ours, theirs) {
                        hull = Some(hull.map_or(cell.into(), |hull| hull.hull(cell.into())));
                    }
                });
                let beside = hull.map(|cells| self.passability.covering(cells).grown(1, 1));
                areas.extend(beside.into_iter().flat_map(|area| self.frame().split(area)));
            }
        };
        let cost = |view: &Self, id: u16| view.terrain_costs[usize::from(id)];
        compare([&ours.layout.cells, &theirs.layout.cells], &changes.terrain, &|a, b| cost(self, a) != cost(other, b));
        compare([&ours.fences.marks, &theirs.fences.marks], &changes.fences, &|a, b| a != b);
        Ok((areas.is_empty() || self.links().is_empty()).then_some(areas))
    }
}
