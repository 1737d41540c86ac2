//! Makes the blocks of a view, from those of another version of the map where it can.

use std::sync::Arc;

use super::scale::LaneScale;
use super::tiling::Tiling;
use super::vector::Width;
use super::{Blocks, IncomingLinks, Slot, SlotRow};
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::memory::MemoryCharge;
use crate::engine::view::View;
use crate::engine::view::edits::Comparison;

/// An edit of this many blocks is patched, however small the map.
const FEW_BLOCKS: u64 = 64;

impl Blocks {
    /// Makes the blocks of `view`. They share the tables that still hold with `relative`, which is of the same rules
    /// on another version, and have no others yet. Returns `None` if the view's costs do not fit lanes of this `width`.
    pub(in crate::engine::index) fn new(
        view: &Arc<View>,
        width: Width,
        relative: Option<&Self>,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        let Some(scale) = LaneScale::find(view, width, relative.map(|blocks| &blocks.scale), budget)? else {
            return Ok(None);
        };
        // `changed_blocks` compares the quanta of terrains but not of edge costs, so those need the same scale.
        let tolerance = if view.features.include(Features::EDGE_COSTS) { 0.0 } else { 1e-9 };
        let counts_alike = |relative: &&Self| (relative.scale.per_cost / scale.per_cost - 1.0).abs() <= tolerance;
        let (tiling, relative) = (Tiling::new(view.frame()), relative.filter(counts_alike));
        let changed = relative.map_or(Ok(Vec::new()), |relative| relative.changed_blocks(view, &scale, budget))?;
        // If most tables are gone, the background builds them sooner than searches would.
        let relative = relative.filter(|_| changed.len() as u64 <= FEW_BLOCKS.max(tiling.blocks.cells() / 2));
        let slot_rows = match relative {
            Some(relative) => relative.slot_rows_without(changed, budget)?,
            None => {
                budget.spend(tiling.blocks.cells())?;
                let slot_row = |_| SlotRow::of((0..tiling.blocks.width()).map(|_| Slot::empty()).collect());
                (0..tiling.blocks.height()).map(slot_row).collect()
            }
        };
        let incoming_links = match relative.filter(|relative| Arc::ptr_eq(&relative.view.links, &view.links)) {
            Some(relative) => Arc::clone(&relative.incoming_links),
            None => {
                budget.spend(2 * view.links().len() as u64)?;
                let mut links: Box<[_]> = view.links().into();
                links.sort_by_cached_key(|link| tiling.home(link.there));
                Arc::new(IncomingLinks {
                    _charge: MemoryCharge::shared(size_of::<IncomingLinks>() + size_of_val(&*links)),
                    has_free_link: links.iter().any(|link| link.cost == 0.0),
                    dearest: links.iter().map(|link| link.cost).fold(0.0, f64::max),
                    links,
                })
            }
        };
        let inherited = relative.map(|relative| &relative.table_budget).filter(|it| !it.is_worth_asking_again());
        let table_budget = inherited.cloned().unwrap_or_default();
        let charge =
            MemoryCharge::shared(size_of::<Self>() + size_of_val(&*slot_rows) + size_of_val(&*scale.by_terrain));
        Ok(Some(Self {
            view: Arc::clone(view),
            tiling,
            scale,
            slot_rows,
            incoming_links,
            table_budget,
            _charge: charge,
        }))
    }

    /// Returns the blocks in which a step differs between this version and `view`, in reading order.
    fn changed_blocks(&self, view: &View, scale: &LaneScale, budget: &mut Budget) -> Result<Vec<Pos>, Stop> {
        let steps = |view: &View, scale: &LaneScale, id: usize| {
            view.terrain_costs[id].is_finite().then(|| scale.by_terrain[id])
        };
        let differ = |old: usize, new: usize| steps(&self.view, &self.scale, old) != steps(view, scale, new);
        let (mut blocks, mut chunk) = (Vec::new(), (None, 0));
        Comparison::new([&self.view, view], &differ).for_each_cell(budget, |at, cell| {
            if chunk.0 != Some(at) {
                chunk = (Some(at), blocks.len());
            }
            for block in self.tiling.holding(view.passability.covering(cell.into())) {
                if !blocks[chunk.1..].contains(&block) {
                    blocks.push(block);
                }
            }
        })?;
        blocks.sort_unstable();
        blocks.dedup();
        Ok(blocks)
    }

    /// Returns the rows of slots, with empty slots for the blocks `changed`, which are in reading order.
    fn slot_rows_without(&self, changed: Vec<Pos>, budget: &mut Budget) -> Result<Vec<Arc<SlotRow>>, Stop> {
        let mut slot_rows = self.slot_rows.clone();
        for row in changed.chunk_by(|a, b| a.y == b.y) {
            let slot_row = &mut slot_rows[row[0].y as usize];
            budget.spend((row.len() + slot_row.slots.len() / 4) as u64)?;
            let mut slots = slot_row.slots.clone();
            row.iter().for_each(|block| slots[block.x as usize] = Slot::empty());
            *slot_row = SlotRow::of(slots);
        }
        Ok(slot_rows)
    }
}
