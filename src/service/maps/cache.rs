//! The maps that are in memory, by id.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant, SystemTime};

use super::lineage::Lineage;
use crate::engine::{PreparedMap, resident_bytes};
use crate::store::{Lookup, Record};

const SHARDS: usize = 64;
/// The memory of an entry apart from its map: itself, its [`MapVersion`], and the copies of its id and record.
const ENTRY_BYTES: usize = 1536;

/// One version of a map.
#[derive(Debug)]
pub struct MapVersion {
    pub id: String,
    pub version: u64,
    pub expires_at: Option<SystemTime>,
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
    /// From then on, only the store can say whether the map has expired.
    earliest_expiry: Option<Instant>,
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
            ttl_seconds: record.ttl_seconds,
            map: Arc::clone(&lineage.head.map),
        };
        Self {
            version: Arc::new(version),
            lineage,
            edited,
            stamp: lookup.stamp.max(record.version),
            earliest_expiry: lookup.earliest_expiry(record),
            outdated: AtomicBool::new(false),
            last_used: AtomicU64::new(0),
        }
    }

    pub fn map(&self) -> &Arc<PreparedMap> {
        &self.version.map
    }

    /// Whether it has reached `min_version`, and cannot have expired.
    pub fn serves(&self, min_version: u64) -> bool {
        self.version.version >= min_version && self.earliest_expiry.is_none_or(|expiry| Instant::now() < expiry)
    }

    /// Makes queries miss this entry, because another replica has written a newer version.
    pub fn mark_outdated(&self) {
        self.outdated.store(true, Ordering::Relaxed);
    }

    pub fn last_used(&self) -> u64 {
        self.last_used.load(Ordering::Relaxed)
    }
}

/// On cache lines of its own, so that queries on different maps do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct Shard {
    entries: RwLock<HashMap<String, Arc<Entry>>>,
    hits: AtomicU64,
}

impl Shard {
    fn read(&self) -> RwLockReadGuard<'_, HashMap<String, Arc<Entry>>> {
        self.entries.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, HashMap<String, Arc<Entry>>> {
        self.entries.write().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Cache {
    shards: Vec<Shard>,
    len: AtomicUsize,
    started: Instant,
    /// Microseconds since the start, as of the last [`Cache::tick`]. Hits read this, which is cheaper than the time.
    clock: AtomicU64,
    misses: AtomicU64,
    evictions: AtomicU64,
}

impl Cache {
    pub fn new() -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Shard::default()).collect(),
            len: AtomicUsize::new(0),
            started: Instant::now(),
            clock: AtomicU64::new(0),
            misses: AtomicU64::new(0),
            evictions: AtomicU64::new(0),
        }
    }

    fn shard(&self, id: &str) -> &Shard {
        let hash = id.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        &self.shards[hash % SHARDS]
    }

    /// Returns the version for a query, and counts the map as used. Returns `None` if the store must be asked.
    pub fn hit(&self, id: &str, min_version: u64) -> Option<Arc<MapVersion>> {
        let shard = self.shard(id);
        let entries = shard.read();
        let entry = entries.get(id).filter(|entry| entry.serves(min_version))?;
        if entry.outdated.load(Ordering::Relaxed) {
            return None;
        }
        let now = self.clock.load(Ordering::Relaxed);
        if entry.last_used() != now {
            entry.last_used.store(now, Ordering::Relaxed);
        }
        shard.hits.fetch_add(1, Ordering::Relaxed);
        Some(Arc::clone(&entry.version))
    }

    /// Returns the entry, even an outdated or expired one, without counting it as used.
    pub fn peek(&self, id: &str) -> Option<Arc<Entry>> {
        self.shard(id).read().get(id).cloned()
    }

    /// Returns the entry if it does not reflect the write `stamp` yet.
    pub fn older_than(&self, id: &str, stamp: u64) -> Option<Arc<Entry>> {
        self.peek(id).filter(|entry| entry.stamp < stamp)
    }

    /// Adds or replaces an entry. It counts as used now, unless `last_used` gives an earlier time.
    pub fn insert(&self, entry: Arc<Entry>, last_used: Option<u64>) {
        entry.last_used.store(last_used.unwrap_or_else(|| self.tick()), Ordering::Relaxed);
        let id = entry.version.id.clone();
        let mut entries = self.shard(&id).write();
        let replaced = entries.insert(id, entry);
        if replaced.is_none() {
            self.len.fetch_add(1, Ordering::Relaxed);
        }
        // Unlock before the replaced map is freed, which takes time.
        drop(entries);
    }

    /// Removes an entry. Returns whether there was one.
    pub fn remove(&self, id: &str) -> bool {
        let removed = self.shard(id).write().remove(id);
        if removed.is_some() {
            self.len.fetch_sub(1, Ordering::Relaxed);
        }
        removed.is_some()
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
        let mut ids = Vec::new();
        for shard in &self.shards {
            let entries = shard.read();
            let chosen = entries.iter().filter(|(_, entry)| wanted(entry));
            ids.extend(chosen.map(|(id, entry)| (entry.last_used(), id.clone())));
        }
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
        self.len.load(Ordering::Relaxed)
    }

    /// Returns the memory of all maps, views and indexes in the process, even those that only a request holds.
    pub fn bytes(&self) -> usize {
        resident_bytes() + self.len() * ENTRY_BYTES
    }

    pub fn hits(&self) -> u64 {
        self.shards.iter().map(|shard| shard.hits.load(Ordering::Relaxed)).sum()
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
