//! The maps that are in memory, by id.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

use dashmap::DashMap;

use super::lineage::Lineage;
use crate::engine::{PreparedMap, resident_bytes};
use crate::store::{Lookup, Record};

/// The memory of an entry apart from its map: itself, its [`MapVersion`], and the copies of its id and record.
const ENTRY_BYTES: usize = 1536;

/// One version of a map.
#[derive(Clone, Debug)]
pub struct MapVersion {
    pub id: String,
    pub version: u64,
    pub expires_at: Option<SystemTime>,
    /// From then on, only the store can say whether the map has expired.
    pub(super) earliest_expiry: Option<Instant>,
    pub ttl_seconds: u64,
    pub map: Arc<PreparedMap>,
}

pub struct Entry {
    pub version: Arc<MapVersion>,
    pub lineage: Lineage,
    /// When an edit made this map. `None` if it came from an upload or a first load.
    pub edited: Option<Instant>,
    /// The entry reflects every write to the store up to this one.
    stamp: u64,
    outdated: AtomicBool,
    /// By the cache's clock.
    last_used: AtomicU64,
}

impl Entry {
    /// Makes the entry for the `record` that `lookup` found, or that is written in its place.
    pub fn new(lookup: &Lookup, record: &Record, lineage: Lineage, edited: Option<Instant>) -> Self {
        let version = MapVersion {
            id: record.id.clone(),
            version: record.version,
            expires_at: record.expiry(),
            earliest_expiry: lookup.earliest_expiry(record),
            ttl_seconds: record.ttl_seconds,
            map: Arc::clone(&lineage.head.map),
        };
        Self {
            version: Arc::new(version),
            lineage,
            edited,
            stamp: lookup.stamp.max(record.version),
            outdated: AtomicBool::new(false),
            last_used: AtomicU64::new(0),
        }
    }

    pub fn map(&self) -> &Arc<PreparedMap> {
        &self.version.map
    }

    /// Whether it has reached `min_version`, and cannot have expired.
    pub fn serves(&self, min_version: u64) -> bool {
        self.version.version >= min_version && self.version.earliest_expiry.is_none_or(|expiry| Instant::now() < expiry)
    }

    /// Makes queries miss this entry, because another replica has written a newer version.
    pub fn mark_outdated(&self) {
        self.outdated.store(true, Ordering::Relaxed);
    }

    pub fn last_used(&self) -> u64 {
        self.last_used.load(Ordering::Relaxed)
    }
}

pub struct Cache {
    entries: DashMap<String, Arc<Entry>>,
    started: Instant,
    /// Microseconds since the start, as of the last [`Cache::tick`]. Hits read this, which is cheaper than the time.
    clock: AtomicU64,
    hits: AtomicU64,
    misses: AtomicU64,
    evictions: AtomicU64,
}

impl Cache {
    pub fn new() -> Self {
        Self {
            entries: DashMap::new(),
            started: Instant::now(),
            clock: AtomicU64::new(0),
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
            evictions: AtomicU64::new(0),
        }
    }

    /// Returns the version for a query, and counts the map as used. Returns `None` if the store must be asked.
    pub fn hit(&self, id: &str, min_version: u64) -> Option<Arc<MapVersion>> {
        let entry = self.entries.get(id).filter(|entry| entry.serves(min_version))?;
        if entry.outdated.load(Ordering::Relaxed) {
            return None;
        }
        let now = self.clock.load(Ordering::Relaxed);
        if entry.last_used() != now {
            entry.last_used.store(now, Ordering::Relaxed);
        }
        self.hits.fetch_add(1, Ordering::Relaxed);
        Some(Arc::clone(&entry.version))
    }

    /// Returns the entry, even an outdated or expired one, without counting it as used.
    pub fn peek(&self, id: &str) -> Option<Arc<Entry>> {
        self.entries.get(id).as_deref().cloned()
    }

    /// Returns the entry if it does not reflect the write `stamp` yet.
    pub fn older_than(&self, id: &str, stamp: u64) -> Option<Arc<Entry>> {
        self.peek(id).filter(|entry| entry.stamp < stamp)
    }

    /// Adds or replaces an entry. It counts as used now, unless `last_used` gives an earlier time.
    pub fn insert(&self, entry: Arc<Entry>, last_used: Option<u64>) {
        entry.last_used.store(last_used.unwrap_or_else(|| self.tick()), Ordering::Relaxed);
        self.entries.insert(entry.version.id.clone(), entry);
    }

    /// Removes an entry. Returns whether there was one.
    pub fn remove(&self, id: &str) -> bool {
        self.entries.remove(id).is_some()
    }

    /// Removes an entry to make room.
    pub fn evict(&self, id: &str) {
        self.evictions.fetch_add(self.remove(id).into(), Ordering::Relaxed);
    }

    pub fn clear(&self) {
        for id in self.ids(|_| true) {
            self.remove(&id);
        }
    }

    /// Returns the ids of the `wanted` entries, the least recently used first.
    pub fn ids(&self, mut wanted: impl FnMut(&Entry) -> bool) -> Vec<String> {
        let chosen = self.entries.iter().filter(|entry| wanted(entry));
        let mut ids: Vec<_> = chosen.map(|entry| (entry.last_used(), entry.key().clone())).collect();
        ids.sort_unstable();
        ids.into_iter().map(|(_, id)| id).collect()
    }

    /// Sets the clock to the present. Returns a time that is earlier than all hits to come.
    pub fn tick(&self) -> u64 {
        let now = self.time_before(Duration::ZERO);
        self.clock.fetch_max(now + 1, Ordering::Relaxed);
        now
    }

    /// Returns what the clock would have read that long ago.
    pub fn time_before(&self, ago: Duration) -> u64 {
        self.started.elapsed().saturating_sub(ago).as_micros() as u64
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns the memory of all maps, views and indexes in the process, even those that only a request holds.
    pub fn bytes(&self) -> usize {
        resident_bytes() + self.len() * ENTRY_BYTES
    }

    pub fn hits(&self) -> u64 {
        self.hits.load(Ordering::Relaxed)
    }

    pub fn count_miss(&self) {
        self.misses.fetch_add(1, Ordering::Relaxed);
    }

    pub fn misses(&self) -> u64 {
        self.misses.load(Ordering::Relaxed)
    }

    pub fn evictions(&self) -> u64 {
        self.evictions.load(Ordering::Relaxed)
    }
}
