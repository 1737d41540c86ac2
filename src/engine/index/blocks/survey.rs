//! The costs to a goal from all the positions around a start, which is what a crowd asks of the blocks.

use super::Blocks;
use super::scale::LaneScale;
use super::scratch::BlockScratch;
use super::search::{BlockQuery, Interruption, Search, with_search};
use super::vector::INFINITE;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::view::View;

/// What a search has found around its start, in lanes.
pub(crate) struct Surroundings {
    /// A cost is exact if it and the estimate from the start add up to less than this.
    pub bound: u32,
    /// For each of the areas that were asked for, in reading order. `None` where the search did not get.
    pub costs: Vec<Option<u32>>,
}

impl Blocks {
    /// The lanes that blocks made afresh for `view` would have to a cost of 1, if its costs fit them.
    pub fn lanes_per_cost(view: &View, budget: &mut Budget) -> Result<Option<f64>, Stop> {
        Ok(LaneScale::find(view, None, budget)?.map(|scale| scale.per_cost))
    }

    /// What each step and link costs, in the view's units and in lanes. The cheapest straight step comes first.
    pub fn costs(&self) -> impl Iterator<Item = (u64, u32)> {
        let (units, lanes) = (&self.view.scale, &self.scale);
        let steps = lanes.by_terrain.iter().zip(0..=u16::MAX).flat_map(|([straight, diagonal], id)| {
            [(units.on_terrain(id).straight, *straight), (units.on_terrain(id).diagonal, *diagonal)]
        });
        let links = self.view.links().iter().map(|link| (units.units(link.cost), lanes.link(link.cost)));
        [(units.cheapest.straight, lanes.cheapest[0])].into_iter().chain(steps).chain(links)
    }

    /// Searches on until it is `beyond` the cost of the query, and reads the costs from the positions of `areas`.
    /// Returns `None` if there is no path, or if another kind of search must answer.
    pub fn surroundings(
        &self,
        query: BlockQuery,
        (areas, beyond): (&[Rect], u32),
        memory: &mut BlockScratch,
        budget: &mut Budget,
    ) -> Result<Option<Surroundings>, Stop> {
        with_search!((self, query, memory, budget), search => search.survey(areas, beyond))
    }
}

impl<const N: usize> Search<'_, '_, N> {
    fn survey(mut self, areas: &[Rect], beyond: u32) -> Result<Surroundings, Interruption> {
        let tiling = self.index.tiling;
        // No path is traced that would show up a table, so every block that the overlay touches is swept.
        (self.memory.scene, self.memory.distrust.overlaid) = (None, 1);
        self.memory.distrust.blocks.clear();
        self.begin()?;
        for area in areas {
            self.budget.spend(area.cells() / 16)?;
            for block in Rect::new(tiling.home(area.min), tiling.home(area.max)).positions() {
                let visit = self.visit(block);
                self.memory.visits[visit].holds_departure = true;
            }
        }
        let (cost, _) = self.run(INFINITE)?.ok_or(Interruption::Declined)?;
        let bound = cost.checked_add(beyond).filter(|bound| *bound < INFINITE).ok_or(Interruption::Declined)?;
        self.memory.departures.clear();
        self.run(bound)?;
        let cost_from = |pos: Pos| self.memory.swept_cost(tiling, pos);
        Ok(Surroundings { bound, costs: areas.iter().flat_map(|area| area.positions()).map(cost_from).collect() })
    }
}
