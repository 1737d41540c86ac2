//! How a map has changed since an index was built.

use std::sync::Arc;

use super::hubs::Hubs;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::map::{Changes, MapData};
use crate::engine::view::View;

/// The work of comparing one chunk.
const CHUNK_WORK: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Staleness {
    /// Every step costs what it did.
    Fresh,
    /// No step got cheaper: the index's distances are lower bounds.
    Raised,
    /// Some step may have got cheaper: the index is of use only with a bypass.
    Lowered,
}

impl Staleness {
    fn of(then: f64, now: f64) -> Self {
        match now.total_cmp(&then) {
            std::cmp::Ordering::Equal => Self::Fresh,
            std::cmp::Ordering::Greater => Self::Raised,
            std::cmp::Ordering::Less => Self::Lowered,
        }
    }
}

/// Hub labels, with the version that they were built from and the cost of each terrain id there.
#[derive(Debug)]
pub(super) struct IndexedMap {
    pub hubs: Hubs,
    map: Arc<MapData>,
    terrain_costs: Arc<[f64]>,
}

impl IndexedMap {
    pub fn new(hubs: Hubs, view: &View) -> Self {
        Self { hubs, map: Arc::clone(&view.map), terrain_costs: Arc::clone(&view.terrain_costs) }
    }

    /// Compares `view` with the indexed version, in the chunks that have changed.
    pub fn staleness(&self, view: &View, budget: &mut Budget) -> Result<Staleness, Stop> {
        let (then, now) = (&*self.map, &*view.map);
        let changes = Changes::between(then, now);
        budget.spend(self.terrain_costs.len() as u64 / 4)?;
        let in_both = then.layout.shared_ids(&now.layout);
        let mut staleness = in_both
            .map(|id| Staleness::of(self.terrain_costs[id], view.terrain_costs[id]))
            .max()
            .unwrap_or(Staleness::Fresh);
        // The indexed ground had no links, fences or edge costs.
        if view.features.include(Features::LINKS) || view.features.include(Features::EDGE_COSTS) {
            return Ok(Staleness::Lowered);
        }
        staleness =
            staleness.max(if view.features.include(Features::FENCES) { Staleness::Raised } else { Staleness::Fresh });
        for at in changes.terrain {
            budget.spend(CHUNK_WORK)?;
            for (old, new) in then.layout.cells.differences(&now.layout.cells, at) {
                staleness = staleness
                    .max(Staleness::of(self.terrain_costs[usize::from(old)], view.terrain_costs[usize::from(new)]));
            }
            if staleness == Staleness::Lowered {
                return Ok(staleness);
            }
        }
        Ok(staleness)
    }
}
