//! What one version of a map makes of an index that was built whole.

use std::sync::{Arc, OnceLock};

use super::hubs::Bypass;
use super::staleness::Staleness;
use super::{Index, IndexData};
use crate::engine::budget::{Budget, Stop};
use crate::engine::view::View;

/// An index as one version of a map has it: built for that version, or for another.
#[derive(Debug)]
pub(crate) struct VersionIndex {
    pub index: Arc<Index>,
    staleness: OnceLock<Staleness>,
    bypass: OnceLock<Option<Bypass>>,
}

impl VersionIndex {
    /// `staleness` is empty unless it is known already.
    pub(super) fn of(index: &Arc<Index>, staleness: OnceLock<Staleness>) -> Arc<Self> {
        Arc::new(Self { index: Arc::clone(index), staleness, bypass: OnceLock::new() })
    }

    /// Compares `view`, which is of this version, with what was indexed, the first time. Returns how they differ.
    #[inline]
    pub fn staleness(&self, view: &View, budget: &mut Budget) -> Result<Staleness, Stop> {
        match self.staleness.get() {
            Some(known) => Ok(*known),
            None => self.index.staleness(view, budget).map(|found| *self.staleness.get_or_init(|| found)),
        }
    }

    /// Finds the ways through the cells that `view` has freed, the first time. Returns `None` unless these are hub
    /// labels, and hold with those ways added.
    pub fn bypass(&self, view: &View, budget: &mut Budget) -> Result<Option<&Bypass>, Stop> {
        if let Some(known) = self.bypass.get() {
            return Ok(known.as_ref());
        }
        let found = match &self.index.data {
            IndexData::Hubs(hubs) => hubs.bypass(view, budget)?,
            IndexData::Landmarks(_) => None,
        };
        Ok(self.bypass.get_or_init(|| found).as_ref())
    }

    /// Whether it is known to hold for this version as it is.
    pub(super) fn is_fresh(&self) -> bool {
        self.staleness.get() == Some(&Staleness::Fresh)
    }

    /// Whether it is of no use to this version, if a query has found that out.
    pub(super) fn is_useless(&self) -> Option<bool> {
        let has_no_bypass = matches!(self.index.data, IndexData::Landmarks(_));
        Some(*self.staleness.get()? == Staleness::Lowered && (has_no_bypass || self.bypass.get()?.is_none()))
    }
}
