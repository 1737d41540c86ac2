//! A map's place among the stored revisions, and which of those are in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use super::locked;
use crate::engine::PreparedMap;
use crate::store::LogEntry;

#[derive(Clone)]
pub struct DecodedRevision {
    pub number: u64,
    pub map: Arc<PreparedMap>,
    /// The work of replaying the log from the base to here.
    pub log_work: u64,
}

/// A map's newest revision, and the older ones that it shares with other maps.
#[derive(Clone)]
pub struct Lineage {
    pub head: DecodedRevision,
    /// The newest revision that other maps descend from too. It is kept in memory so that they, once
    /// loaded, share its cells and views.
    pub fork: Option<DecodedRevision>,
    /// The oldest such revision, kept for the maps that branched off before `fork`.
    pub root: Option<DecodedRevision>,
}

impl Lineage {
    /// Starts the lineage of a map that is stored whole.
    pub fn base(number: u64, map: Arc<PreparedMap>) -> Self {
        Self { head: DecodedRevision { number, map, log_work: 0 }, fork: None, root: None }
    }

    /// Moves the head to the result of an edit that took `work`.
    pub fn advance(&mut self, number: u64, map: Arc<PreparedMap>, work: u64) {
        self.head = DecodedRevision { number, map, log_work: self.head.log_work.saturating_add(work) };
    }

    /// Notes that another map shares the head.
    pub fn branch(&mut self) {
        self.fork = Some(self.head.clone());
        self.root.get_or_insert_with(|| self.head.clone());
    }
}

/// The revisions that are in memory, by number. It keeps none of them alive.
#[derive(Default)]
pub struct LiveRevisions(Mutex<HashMap<u64, (Weak<PreparedMap>, u64)>>);

impl LiveRevisions {
    /// Returns the lineage of the newest revision of `log` that is in memory.
    pub fn newest_in(&self, log: &[LogEntry]) -> Option<Lineage> {
        let head = log.iter().rev().find_map(|entry| self.get(entry.number))?;
        let shared = log.iter().filter(|entry| entry.shared && entry.number < head.number);
        let mut shared = shared.filter_map(|entry| self.get(entry.number));
        let root = shared.next();
        Some(Lineage { fork: shared.next_back().or_else(|| root.clone()), root, head })
    }

    fn get(&self, number: u64) -> Option<DecodedRevision> {
        let revisions = locked(&self.0);
        let (map, log_work) = revisions.get(&number)?;
        Some(DecodedRevision { number, map: map.upgrade()?, log_work: *log_work })
    }

    /// Adds the revisions of `lineage`. They must be committed, as the number of a failed write is used again.
    pub fn add(&self, lineage: &Lineage) {
        let mut revisions = locked(&self.0);
        if revisions.len() + 3 > revisions.capacity() {
            revisions.retain(|_, (map, _)| map.strong_count() > 0);
            let alive = revisions.len();
            revisions.reserve(alive + 16);
        }
        for revision in lineage.root.iter().chain(&lineage.fork).chain([&lineage.head]) {
            revisions.insert(revision.number, (Arc::downgrade(&revision.map), revision.log_work));
        }
    }

    pub fn clear(&self) {
        locked(&self.0).clear();
    }
}
