//! The maps that are in memory, by id.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use super::MapVersion;
use super::lineage::Lineage;
use crate::engine::resident_bytes;
use crate::store::{Found, Record};

const SHARDS: usize = 64;
/// An entry, its snapshot, and the copies of its id and record in the tables that find it.
const ENTRY_BYTES: usize = 1536;

pub struct Entry {
    pub snapshot: Arc<MapVersion>,
    pub lineage: Lineage,
    /// The entry reflects every write to the store up to this one.
    pub stamp: u64,
    /// When its map may have expired.
    deadline: Option<Instant>,
    /// When its map was made by an edit, if it was.
    pub edited: Option<Instant>,
    /// Set when another replica has written the map, and catching up is slow or has failed.
    pub outdated: AtomicBool,
    /// By the cache's clock.
    used: AtomicU64,
}

impl Entry {
    /// For a `record` that was `found`, or that replaces what was.
    pub fn new(found: &Found, record: &Record, lineage: Lineage) -> Self {
        let snapshot = MapVersion {
            id: record.id.clone(),
            version: record.version,
            expires_at: record.expiry(),
            ttl_seconds: record.ttl_seconds,
            map: Arc::clone(&lineage.head.map),
        };
        Self {
            snapshot: Arc::new(snapshot),
            lineage,
            stamp: found.stamp.max(record.version),
            deadline: found.deadline(record),
            edited: None,
            outdated: AtomicBool::new(false),
            used: AtomicU64::new(0),
        }
    }

    /// Whether it is at least at that version, and has not expired.
    pub fn serves(&self, min_version: u64) -> bool {
        self.snapshot.version >= min_version && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    pub fn last_used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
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
    /// Microseconds since the start, as of the last [`Cache::tick`]. A hit reads this, not the time.
    clock: AtomicU64,
    pub misses: AtomicU64,
    pub evictions: AtomicU64,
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

    /// The snapshot for a query, if there is one that needs no word from the store.
    pub fn hit(&self, id: &str, min_version: u64) -> Option<Arc<MapVersion>> {
        let shard = self.shard(id);
        let entries = shard.read();
        let entry = entries.get(id).filter(|entry| entry.serves(min_version))?;
        if entry.outdated.load(Ordering::Relaxed) {
            return None;
        }
        let now = self.clock.load(Ordering::Relaxed);
        if entry.last_used() != now {
            entry.used.store(now, Ordering::Relaxed);
        }
        shard.hits.fetch_add(1, Ordering::Relaxed);
        Some(Arc::clone(&entry.snapshot))
    }

    /// The entry, whatever its state. This is no use of it.
    pub fn peek(&self, id: &str) -> Option<Arc<Entry>> {
        self.shard(id).read().get(id).cloned()
    }

    /// The entry counts as used at `used`, or else now.
    pub fn insert(&self, entry: Arc<Entry>, used: Option<u64>) {
        entry.used.store(used.unwrap_or_else(|| self.tick()), Ordering::Relaxed);
        let id = entry.snapshot.id.clone();
        let mut entries = self.shard(&id).write();
        let replaced = entries.insert(id, entry);
        if replaced.is_none() {
            self.len.fetch_add(1, Ordering::Relaxed);
        }
        // Freeing a map takes time, for which queries should not be locked out.
        drop(entries);
    }

    /// Whether there was such an entry.
    pub fn remove(&self, id: &str) -> bool {
        let removed = self.shard(id).write().remove(id);
        if removed.is_some() {
            self.len.fetch_sub(1, Ordering::Relaxed);
        }
        removed.is_some()
    }

    /// The ids of the entries that are `wanted`, each with its last use, the least recently used first.
    pub fn ids(&self, mut wanted: impl FnMut(&Entry) -> bool) -> Vec<(u64, String)> {
        let mut ids = Vec::new();
        for shard in &self.shards {
            let entries = shard.read();
            let chosen = entries.iter().filter(|(_, entry)| wanted(entry));
            ids.extend(chosen.map(|(id, entry)| (entry.last_used(), id.clone())));
        }
        ids.sort_unstable();
        ids
    }

    /// Moves the clock on, and gives its time. Later hits count as more recent than that time.
    pub fn tick(&self) -> u64 {
        let now = self.time_before(Duration::ZERO);
        self.clock.fetch_max(now + 1, Ordering::Relaxed);
        now
    }

    /// What the clock would have read that long ago.
    pub fn time_before(&self, ago: Duration) -> u64 {
        self.started.elapsed().saturating_sub(ago).as_micros() as u64
    }

    pub fn len(&self) -> usize {
        self.len.load(Ordering::Relaxed)
    }

    /// All maps, views and indexes in the process, those that only a request still holds included.
    pub fn bytes(&self) -> usize {
        resident_bytes() + self.len() * ENTRY_BYTES
    }

    pub fn hits(&self) -> u64 {
        self.shards.iter().map(|shard| shard.hits.load(Ordering::Relaxed)).sum()
    }
}
