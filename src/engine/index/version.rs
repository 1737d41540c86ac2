//! What one version of a map makes of hub labels that may have been built for another.

use std::sync::{Arc, OnceLock};

use super::IndexKind;
use super::hubs::{Bypass, Hubs};
use super::schedule::HubStatus;
use super::staleness::{IndexedMap, Staleness};
use crate::engine::budget::{Budget, Stop};
use crate::engine::switches::Speedup;
use crate::engine::view::View;

#[derive(Debug)]
pub(crate) struct VersionHubs {
    indexed: Arc<IndexedMap>,
    staleness: OnceLock<Staleness>,
    bypass: OnceLock<Option<Bypass>>,
    /// Whether the labels were of no use to the last version that tried them.
    were_useless: bool,
}

impl VersionHubs {
    /// `staleness` is empty unless it is known already.
    pub(super) fn of(indexed: Arc<IndexedMap>, staleness: OnceLock<Staleness>) -> Arc<Self> {
        Arc::new(Self { indexed, staleness, bypass: OnceLock::new(), were_useless: false })
    }

    /// The same labels for the version that an edit makes of this one.
    pub(super) fn after_edit(&self) -> Arc<Self> {
        let (indexed, were_useless) = (Arc::clone(&self.indexed), self.status() == HubStatus::Lacking);
        Arc::new(Self { indexed, staleness: OnceLock::new(), bypass: OnceLock::new(), were_useless })
    }

    #[inline]
    pub fn hubs(&self) -> &Hubs {
        &self.indexed.hubs
    }

    pub fn kind(&self) -> IndexKind {
        if self.hubs().is_slow { IndexKind::SlowHubs } else { IndexKind::Hubs }
    }

    /// Compares `view`, which is of this version, with what was indexed, the first time. Returns how they differ.
    #[inline]
    pub fn staleness(&self, view: &View, budget: &mut Budget) -> Result<Staleness, Stop> {
        match self.staleness.get() {
            Some(known) => Ok(*known),
            None => self.indexed.staleness(view, budget).map(|found| *self.staleness.get_or_init(|| found)),
        }
    }

    /// Finds the ways through the cells that `view` has freed, the first time. Returns `None` unless the labels hold
    /// with those ways added.
    pub fn bypass(&self, view: &View, budget: &mut Budget) -> Result<Option<&Bypass>, Stop> {
        if let Some(known) = self.bypass.get() {
            return Ok(known.as_ref());
        }
        let found = if Speedup::Bypass.is_on() { self.hubs().bypass(view, budget)? } else { None };
        Ok(self.bypass.get_or_init(|| found).as_ref())
    }

    /// How well the labels serve this version, as far as queries have found that out.
    pub(super) fn status(&self) -> HubStatus {
        match (self.staleness.get(), self.bypass.get()) {
            (Some(Staleness::Fresh), _) if self.hubs().is_slow => HubStatus::Slow,
            (Some(Staleness::Fresh), _) => HubStatus::Fresh,
            (Some(Staleness::Raised), _) | (Some(Staleness::Lowered), Some(Some(_))) => HubStatus::Stale,
            (Some(Staleness::Lowered), Some(None)) => HubStatus::Lacking,
            _ if self.were_useless => HubStatus::Lacking,
            _ => HubStatus::Stale,
        }
    }
}
