//! How one version of a map differs from another: what views and indexes are brought up to date from.

use std::sync::Arc;

use super::data::MapData;
use crate::engine::geometry::Pos;

/// What may differ. All that is not listed is known to be the same.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// The chunks whose terrain was written.
    pub terrain: Vec<Pos>,
    /// The chunks whose fences were written.
    pub fences: Vec<Pos>,
    pub links: bool,
    /// The map's table of costs.
    pub costs: bool,
}

impl Changes {
    /// `new` is any number of edits after `old`. Versions share what they have in common, so no cell is read.
    pub fn between(old: &MapData, new: &MapData) -> Self {
        Self {
            terrain: new.layout.cells.changed_chunks(&old.layout.cells).collect(),
            fences: new.fences.changed_chunks(&old.fences),
            links: !Arc::ptr_eq(&old.links, &new.links),
            costs: !Arc::ptr_eq(&old.tables, &new.tables) && old.tables.costs != new.tables.costs,
        }
    }

    /// Whether every path is as it was, under any rules.
    pub fn is_empty(&self) -> bool {
        self.terrain.is_empty() && self.fences.is_empty() && !self.links && !self.costs
    }
}
