//! Where the steps of two versions of a view differ.

use std::sync::Arc;

use super::View;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::Changes;
use crate::engine::map::cells::{CHUNK_SHIFT, Cells};

/// The work of comparing one chunk.
const CHUNK_WORK: u64 = 32;

/// Two views of different versions of a map, under the same rules.
pub(crate) struct Comparison<'a> {
    views: [&'a View; 2],
    changes: Changes,
    /// Says whether a terrain id of the first view costs another amount than one of the second.
    costs_differ: &'a dyn Fn(usize, usize) -> bool,
    /// Whether a terrain that both have differs, so that cells which no edit has touched may differ too.
    is_terrain_repriced: bool,
    /// The same for a kind of fence.
    are_fences_repriced: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(views @ [old, new]: [&'a View; 2], costs_differ: &'a dyn Fn(usize, usize) -> bool) -> Self {
        let changes = Changes::between(&old.map, &new.map);
        let mut kinds = old.fencing.costs.iter().zip(&new.fencing.costs).enumerate();
        let is_in_both = |kind: usize| views.iter().all(|view| view.map.fences.has_kind(kind));
        let are_fences_repriced = kinds.any(|(kind, (old, new))| old != new && is_in_both(kind));
        let comparison = Self { views, changes, costs_differ, is_terrain_repriced: false, are_fences_repriced };
        let is_terrain_repriced = old.map.layout.shared_ids(&new.map.layout).any(|id| comparison.differ(id, id));
        Self { is_terrain_repriced, ..comparison }
    }

    /// Whether steps may differ where the first view has the terrain id `old`, and the second has `new`.
    fn differ(&self, old: usize, new: usize) -> bool {
        // Where only one view has a table, no row matches a step of the other.
        let matches = |view: &View, id: usize| view.transitions.as_ref().map(|it| it.matches[id]).unwrap_or_default();
        (self.costs_differ)(old, new) || matches(self.views[0], old) != matches(self.views[1], new)
    }

    /// Calls `each` with the chunk and the place of each cell whose terrain or fences differ in effect. A cell may come
    /// more than once, but those of one chunk come together.
    pub fn for_each_cell(&self, budget: &mut Budget, mut each: impl FnMut(Pos, Pos)) -> Result<(), Stop> {
        let [old, new] = self.views;
        let all = || old.bounds().blocks(CHUNK_SHIFT).positions().collect();
        let mut compare = |grids: [&Cells; 2], chunks: &[Pos], every: bool, differ: &dyn Fn(usize, usize) -> bool| {
            for at in if every { all() } else { chunks.to_vec() } {
                budget.spend(if every { 8 * CHUNK_WORK } else { CHUNK_WORK })?;
                let note = |cell, old: u16, new: u16| {
                    if differ(old.into(), new.into()) {
                        each(at, cell)
                    }
                };
                grids[0].for_each_pair(grids[1], at, every, note);
            }
            Ok::<_, Stop>(())
        };
        let (terrain, fenced) = (self.views.map(|view| &view.map.layout.cells), &self.changes.fences);
        compare(terrain, &self.changes.terrain, self.is_terrain_repriced, &|old, new| self.differ(old, new))?;
        let walls = self.views.map(|view| &view.fencing.cell_walls);
        compare(walls, fenced, self.are_fences_repriced, &|old, new| old != new)?;
        if self.views.iter().all(|view| view.fencing.tolls.is_none()) {
            return Ok(());
        }
        let none = Cells::filled(old.bounds(), 0);
        for side in 0..old.topology.sides().count() {
            let kinds = self.views.map(|view| view.map.fences.kinds_by_side.get(side).unwrap_or(&none));
            let differ = |a: usize, b: usize| old.fencing.costs[a] != new.fencing.costs[b];
            compare(kinds, fenced, self.are_fences_repriced, &differ)?;
        }
        Ok(())
    }
}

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
        budget.spend(4 + self.terrain_costs.len() as u64 / 4)?;
        let costs_differ = |old: usize, new: usize| other.terrain_costs[old] != self.terrain_costs[new];
        let comparison = Comparison::new([other, self], &costs_differ);
        let chunks = comparison.changes.terrain.len() + comparison.changes.fences.len();
        let is_repriced = comparison.is_terrain_repriced || comparison.are_fences_repriced;
        if is_repriced || !Arc::ptr_eq(&self.links, &other.links) || chunks > most_chunks {
            return Ok(None);
        }
        let mut hulls = Vec::<(Pos, Rect)>::new();
        comparison.for_each_cell(budget, |at, cell| match hulls.last_mut() {
            Some((chunk, hull)) if *chunk == at => *hull = hull.hull(cell.into()),
            _ => hulls.push((at, cell.into())),
        })?;
        let beside = hulls.into_iter().map(|(_, cells)| self.passability.covering(cells).grown(1, 1));
        let areas: Vec<Rect> = beside.flat_map(|area| self.frame().split(area)).collect();
        Ok((areas.is_empty() || self.links().is_empty()).then_some(areas))
    }
}
