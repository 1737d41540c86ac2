//! What a question is asked of.

use std::sync::Arc;

use crate::engine::budget::{Budget, Stop};
use crate::engine::crowd::{DistanceOracle, FieldCache};
use crate::engine::features::Features;
use crate::engine::goal::shared::SharedGoals;
use crate::engine::index::blocks::Blocks;
use crate::engine::index::hubs::{Bypass, CurrentDistances, Hubs};
use crate::engine::index::{IndexData, IndexKind, IndexSlot, Staleness, VersionIndex};
use crate::engine::view::Overlay;
use crate::engine::view::scene::Scene;

/// One version of a map for one kind of unit, with a request's overlay and the index that there was when the
/// request came. Copies are cheap.
#[derive(Clone, Debug)]
pub struct Pathfinder {
    pub(super) scene: Scene,
    pub(super) goals: Arc<SharedGoals>,
    index: Option<Arc<VersionIndex>>,
    /// Whether any of the blocks had a table.
    has_tables: bool,
    slot: Arc<IndexSlot>,
    fields: Arc<FieldCache>,
}

impl Pathfinder {
    pub(in crate::engine) fn new(scene: Scene, slot: Arc<IndexSlot>, fields: Arc<FieldCache>) -> Self {
        Self { scene, goals: Arc::default(), index: slot.current(), has_tables: slot.has_tables(), slot, fields }
    }

    /// This one with more obstacles and penalties.
    pub fn with(&self, overlay: &Overlay, budget: &mut Budget) -> Result<Self, Stop> {
        Ok(Self { scene: self.scene.with(overlay, budget)?, ..self.clone() })
    }

    pub(super) fn index_kind(&self) -> Option<IndexKind> {
        self.index.as_ref().map(|current| current.index.kind())
    }

    /// The index and how stale it is, if its distances are at least lower bounds on this version.
    #[inline]
    pub(super) fn usable_index(&self, budget: &mut Budget) -> Result<Option<(&IndexData, Staleness)>, Stop> {
        let Some(current) = &self.index else { return Ok(None) };
        let staleness = current.staleness(&self.scene.view, budget)?;
        Ok((staleness != Staleness::Lowered).then_some((&current.index.data, staleness)))
    }

    /// The hub labels, if their distances are exactly those of the scene. Notes that they are wanted.
    pub(super) fn exact_hubs(&self, budget: &mut Budget) -> Result<Option<&Hubs>, Stop> {
        self.want_index();
        if self.scene.features() != Features::NONE {
            return Ok(None);
        }
        Ok(match self.usable_index(budget)? {
            Some((IndexData::Hubs(hubs), Staleness::Fresh)) => Some(hubs),
            _ => None,
        })
    }

    /// Hub labels that are stale by freed cells, with the bypass that keeps them in use.
    pub(super) fn bypassed_hubs(&self, budget: &mut Budget) -> Result<Option<(&Hubs, &Bypass)>, Stop> {
        let Some(current) = &self.index else { return Ok(None) };
        Ok(match (&current.index.data, current.bypass(&self.scene.view, budget)?) {
            (IndexData::Hubs(hubs), Some(bypass)) => Some((hubs, bypass)),
            _ => None,
        })
    }

    /// The view's blocks, whose tables are wanted from now on. Returns `None` if its costs do not fit their lanes.
    pub(super) fn blocks(&self, budget: &mut Budget) -> Result<Option<Arc<Blocks>>, Stop> {
        self.slot.blocks(&self.scene.view, budget)
    }

    pub(super) fn has_tables(&self) -> bool {
        self.has_tables
    }

    /// What knows the distances for a crowd's units of this kind.
    pub(super) fn oracle(&self, budget: &mut Budget) -> Result<DistanceOracle<'_>, Stop> {
        self.want_index();
        let mut hubs = None;
        if self.scene.features() == Features::NONE
            && let Some(current) = &self.index
            && let IndexData::Hubs(labels) = &current.index.data
        {
            let view = &*self.scene.view;
            hubs = CurrentDistances::new(labels, (view, current.staleness(view, budget)?), budget)?;
        }
        let blocks = if hubs.as_ref().is_some_and(CurrentDistances::is_fresh) { None } else { self.blocks(budget)? };
        DistanceOracle::new(self.scene.clone(), (hubs, blocks), &self.fields, budget)
    }

    /// Notes that a query has come which an index would speed up.
    #[inline]
    pub(super) fn want_index(&self) {
        self.slot.want();
    }
}
