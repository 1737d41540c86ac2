//! Keeping memory within `--cache-mb`.
//!
//! Maps share their chunks, so none has a size of its own. Room is made by dropping one thing
//! after another, least recently used first, until the total has fallen far enough.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::cache::{Cache, Entry};
use crate::engine::PreparedMap;
use crate::service::{Error, MEGABYTE};

/// Queries add views without a write, so the total is also checked this often.
const CHECK: Duration = Duration::from_millis(200);
/// A view or an index gives way to another map, and a map to another's index, only if it has not been used for this long.
const UNUSED: Duration = Duration::from_secs(30);
/// One map's indexes may take one part in this many of the budget.
const INDEX_SHARE: usize = 2;
/// Indexes leave one part in this many of the budget free, for views and for the distances of crowds.
const SPARE: usize = 16;
/// Room is made for an index of this many bytes for each cell of its map. Few indexes need more.
const INDEX_BYTES_A_CELL: usize = 128;
/// Freed memory goes back to the system once there is this much of it.
const WORTH_RETURNING: usize = 4 * MEGABYTE;

/// What happens once the maps fill the budget.
#[derive(PartialEq)]
pub enum WhenFull {
    Evict,
    RefuseWrites,
}

pub struct Evictor {
    cache: Arc<Cache>,
    budget: usize,
    when_full: WhenFull,
}

impl Evictor {
    pub fn new(cache: &Arc<Cache>, budget: usize, when_full: WhenFull) -> Self {
        Self { cache: Arc::clone(cache), budget, when_full }
    }

    /// Drops views and indexes that are not in use, and then whole maps, until the total is within the budget.
    pub fn evict_to_budget(&self) {
        if !self.shed(|map| map.shed_views(UNUSED), self.budget) && !self.shed_idle_indexes(self.budget) {
            // A little further than needed, so that the entries are not sorted for each new one.
            self.evict(self.budget - self.budget / 32, u64::MAX);
        }
    }

    /// Makes room for the indexes of `map`, and returns the bytes that they may take. If no query has needed an
    /// index of the map yet, nothing gives way, and the result is `None` unless there is room to spare.
    pub fn make_room_for_index(&self, map: &PreparedMap) -> Option<usize> {
        let (share, layout) = (self.budget / INDEX_SHARE, map.layout());
        let needed = share.min(INDEX_BYTES_A_CELL * layout.width() as usize * layout.height() as usize);
        let is_queried = map.is_queried();
        if is_queried && !self.shed_idle_indexes(self.budget - needed) {
            self.evict(self.budget - needed.min(self.budget / 4), self.cache.time_before(UNUSED));
        }
        // A cache that is filled to the brim would soon shed the new index, and build it again.
        let free = self.budget.saturating_sub(self.cache.bytes());
        let room = free.saturating_sub(self.budget / SPARE).min(share.saturating_sub(map.index_bytes()));
        (is_queried || free >= needed).then_some(room)
    }

    /// Drops the indexes that no query has needed, or none lately, until the total is `down_to` that many bytes.
    /// Returns whether it is.
    fn shed_idle_indexes(&self, down_to: usize) -> bool {
        let used_before = self.cache.time_before(UNUSED);
        let is_idle = |entry: &Entry| entry.last_used() < used_before || !entry.map().is_queried();
        self.shed_among(is_idle, PreparedMap::shed_indexes, down_to)
    }

    /// Evicts maps last used before that time. The most recent one stays, even if it is larger than the budget.
    fn evict(&self, down_to: usize, used_before: u64) {
        if self.when_full != WhenFull::Evict || self.cache.bytes() <= down_to {
            return;
        }
        let mut ids = self.cache.ids(|entry| entry.last_used() < used_before);
        ids.truncate(self.cache.len().saturating_sub(1));
        ids.iter().take_while(|_| self.cache.bytes() > down_to).for_each(|id| self.cache.evict(id));
    }

    /// Calls `shed` on one map after another, until the total is `down_to` that many bytes. Returns whether it is.
    fn shed(&self, shed: impl Fn(&PreparedMap), down_to: usize) -> bool {
        self.shed_among(|_| true, shed, down_to)
    }

    fn shed_among(&self, chosen: impl Fn(&Entry) -> bool, shed: impl Fn(&PreparedMap), down_to: usize) -> bool {
        let fits = || self.cache.bytes() <= down_to;
        if !fits() {
            let ids = self.cache.ids(chosen);
            let entries = ids.iter().take_while(|_| !fits()).filter_map(|id| self.cache.peek(id));
            entries.for_each(|entry| shed(entry.map()));
        }
        fits()
    }

    /// Drops ever more recently used views, until the total is `down_to` that many bytes. Returns whether it is.
    fn shed_views(&self, down_to: usize) -> bool {
        [UNUSED, 5 * CHECK, CHECK / 4, Duration::ZERO]
            .into_iter()
            .any(|age| self.shed(|map| map.shed_views(age), down_to))
    }

    /// Refuses a write whose map, which is in memory already, does not fit where nothing can be evicted. The write
    /// will free `freed_bytes`. Before it refuses, it drops views, awaits `stop_indexing`, and drops indexes.
    pub async fn admit(&self, freed_bytes: usize, stop_indexing: impl Future<Output = ()>) -> Result<(), Error> {
        let budget = self.budget.saturating_add(freed_bytes);
        if self.when_full != WhenFull::RefuseWrites || self.shed_views(budget) {
            return Ok(());
        }
        stop_indexing.await;
        if self.shed(PreparedMap::shed_indexes, budget) {
            return Ok(());
        }
        Err(Error::StoreFull(format!(
            "with --store memory all maps must fit in --cache-mb ({}); delete some, raise it, or use a store on disk",
            self.budget / MEGABYTE
        )))
    }

    /// Checks the total for ever, and returns freed memory to the system.
    pub async fn run(self: Arc<Self>) {
        let (mut bytes, mut peak, mut evictions) = (0, 0, 0);
        loop {
            sleep(CHECK).await;
            self.cache.tick();
            if self.cache.bytes() != bytes {
                self.evict_to_budget();
                // Searches add tables to an index, which can outgrow the room that was free at its build.
                if !self.shed_views(self.budget) {
                    self.shed(PreparedMap::shed_indexes, self.budget);
                }
            }
            bytes = self.cache.bytes();
            peak = bytes.max(peak);
            let evicted = self.cache.evictions();
            if peak - bytes >= WORTH_RETURNING || evicted != evictions {
                (peak, evictions) = (bytes, evicted);
                let _ = tokio::task::spawn_blocking(return_freed_memory).await;
            }
        }
    }
}

/// Makes glibc return freed memory to the system. Unasked, it keeps allocations as small as a map's chunks.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and may be called from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}
