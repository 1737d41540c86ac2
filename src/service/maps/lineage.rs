//! A map's place among the stored revisions, and which of those are in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use crate::engine::PreparedMap;
use crate::lock::locked;
use crate::store::LogEntry;

#[derive(Clone)]
pub struct DecodedRevision {
    pub number: u64,
    pub map: Arc<PreparedMap>,
    /// How long replaying the log from the base to here would take.
    pub replay_time: Duration,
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
        Self { head: DecodedRevision { number, map, replay_time: Duration::ZERO }, fork: None, root: None }
    }

    /// Moves the head to the result of an edit that is estimated to take `time`.
    pub fn advance(&mut self, number: u64, map: Arc<PreparedMap>, time: Duration) {
        self.head = DecodedRevision { number, map, replay_time: self.head.replay_time.saturating_add(time) };
    }

    /// Notes that another map shares the head.
    pub fn branch(&mut self) {
        self.fork = Some(self.head.clone());
        self.root.get_or_insert_with(|| self.head.clone());
    }
}

/// The revisions that are in memory, by number. It keeps none of them alive.
#[derive(Default)]
pub struct LiveRevisions(Mutex<HashMap<u64, (Weak<PreparedMap>, Duration)>>);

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
        let (map, replay_time) = revisions.get(&number)?;
        Some(DecodedRevision { number, map: map.upgrade()?, replay_time: *replay_time })
    }

    /// Adds the revisions of `lineage`. They must be committed, as the number of a failed write may be used again.
    pub fn add(&self, lineage: &Lineage) {
        let mut revisions = locked(&self.0);
        if revisions.len() + 3 > revisions.capacity() {
            revisions.retain(|_, (map, _)| map.strong_count() > 0);
            let alive = revisions.len();
            revisions.reserve(alive + 16);
        }
        for revision in lineage.root.iter().chain(&lineage.fork).chain([&lineage.head]) {
            revisions.insert(revision.number, (Arc::downgrade(&revision.map), revision.replay_time));
        }
    }

    pub fn clear(&self) {
        locked(&self.0).clear();
    }
}
