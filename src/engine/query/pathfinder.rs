//! What a question is asked of.

use std::sync::Arc;

use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{DistanceOracle, FieldCache, Purpose};
use crate::engine::goal::shared::SharedGoals;
use crate::engine::index::blocks::{Blocks, Interruption};
use crate::engine::index::hubs::{Bypass, Hubs};
use crate::engine::index::{IndexKind, IndexSlot, Staleness, VersionHubs};
use crate::engine::view::Overlay;
use crate::engine::view::scene::Scene;

/// One version of a map for one kind of unit, with a request's overlay and the index that there was when the
/// request came. Copies are cheap.
#[derive(Clone, Debug)]
pub struct Pathfinder {
    pub(super) scene: Scene,
    pub(super) goals: Arc<SharedGoals>,
    hubs: Option<Arc<VersionHubs>>,
    /// Whether any of the blocks had a table.
    has_tables: bool,
    slot: Arc<IndexSlot>,
    fields: Arc<FieldCache>,
}

impl Pathfinder {
    pub(in crate::engine) fn new(scene: Scene, slot: Arc<IndexSlot>, fields: Arc<FieldCache>) -> Self {
        Self { scene, goals: Arc::default(), hubs: slot.hubs(), has_tables: slot.has_tables(), slot, fields }
    }

    /// This one with more obstacles and penalties.
    pub fn with(&self, overlay: &Overlay, budget: &mut Budget) -> Result<Self, Stop> {
        Ok(Self { scene: self.scene.with(overlay, budget)?, ..self.clone() })
    }

    pub(super) fn index_kind(&self) -> Option<IndexKind> {
        self.hubs.as_ref().map(|current| current.kind())
    }

    /// The hub labels and how stale they are, if their distances are at least lower bounds on this version.
    #[inline]
    pub(super) fn usable_hubs(&self, budget: &mut Budget) -> Result<Option<(&Hubs, Staleness)>, Stop> {
        let Some(current) = &self.hubs else { return Ok(None) };
        let staleness = current.staleness(&self.scene.view, budget)?;
        Ok((staleness != Staleness::Lowered).then_some((current.hubs(), staleness)))
    }

    /// Hub labels that are stale by freed cells, with the bypass that keeps them in use.
    pub(super) fn bypassed_hubs(&self, budget: &mut Budget) -> Result<Option<(&Hubs, &Bypass)>, Stop> {
        let Some(current) = &self.hubs else { return Ok(None) };
        Ok(current.bypass(&self.scene.view, budget)?.map(|bypass| (current.hubs(), bypass)))
    }

    /// As [`IndexSlot::search_blocks`].
    pub(super) fn search_blocks<T>(
        &self,
        budget: &mut Budget,
        search: impl FnMut(&Blocks, &mut Budget) -> Result<T, Interruption>,
    ) -> Result<Option<T>, Stop> {
        self.slot.search_blocks(&self.scene.view, budget, search)
    }

    pub(super) fn has_tables(&self) -> bool {
        self.has_tables
    }

    /// What knows the distances in its scene. An index is wanted from now on.
    pub(super) fn oracle(&self, purpose: Purpose, budget: &mut Budget) -> Result<DistanceOracle<'_>, Stop> {
        self.want_index();
        DistanceOracle::new(&self.scene, purpose, self.hubs.as_deref(), &self.slot, &self.fields, budget)
    }

    /// Notes that a query has come which an index would speed up.
    #[inline]
    pub(super) fn want_index(&self) {
        self.slot.want();
    }
}
