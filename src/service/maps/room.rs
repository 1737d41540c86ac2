//! Keeping memory within `--cache-mb`.
//!
//! Maps share their blocks, so none has a size of its own. Room is made by letting go of one thing
//! after another, least recently used first, until the total has fallen far enough.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::sleep;

use super::Inner;
use crate::engine::PreparedMap;
use crate::service::{Error, MEGABYTE};

/// Queries add views without a write, so the total is also looked at this often.
const CHECK: Duration = Duration::from_millis(200);
/// A map gives way to another's index only if it has not been used for this long.
const UNUSED: Duration = Duration::from_secs(30);
const WORTH_RETURNING: usize = 4 * MEGABYTE;

impl Inner {
    pub(super) fn evict_to_budget(&self) {
        let budget = self.limits.cache_bytes;
        if self.store.is_durable() && self.cache.bytes() > budget {
            // A little further than need be, so that the entries are not sorted for each new one.
            self.evict(budget - budget / 32, u64::MAX);
        }
    }

    /// The bytes that an index may take, up to `wanted`.
    pub(super) fn room_for_index(&self, wanted: usize) -> usize {
        let budget = self.limits.cache_bytes;
        if self.store.is_durable() {
            self.evict(budget - wanted.min(budget / 4), self.cache.time_before(UNUSED));
        }
        budget.saturating_sub(self.cache.bytes()).min(wanted)
    }

    /// Evicts maps last used before that time. The most recent one stays, even if it is larger than the budget.
    fn evict(&self, down_to: usize, used_before: u64) {
        if self.cache.bytes() <= down_to {
            return;
        }
        let mut ids = self.cache.ids(|entry| entry.last_used() < used_before);
        ids.truncate(self.cache.len().saturating_sub(1));
        for (_, id) in ids.iter().take_while(|_| self.cache.bytes() > down_to) {
            self.cache.evictions.fetch_add(self.cache.remove(id).into(), Ordering::Relaxed);
        }
    }

    /// Has one map after another `shed` something, and says whether that got the total `down_to` its mark.
    fn shed(&self, shed: fn(&PreparedMap), down_to: usize) -> bool {
        let fits = || self.cache.bytes() <= down_to;
        if !fits() {
            let ids = self.cache.ids(|_| true);
            let entries = ids.iter().take_while(|_| !fits()).filter_map(|(_, id)| self.cache.peek(id));
            entries.for_each(|entry| shed(&entry.snapshot.map));
        }
        fits()
    }

    /// Refuses a write whose map, which is in memory already, does not fit in a store that cannot evict.
    /// The write will free about `replaced` bytes.
    pub(super) async fn admit(&self, replaced: usize) -> Result<(), Error> {
        let budget = self.limits.cache_bytes.saturating_add(replaced);
        if self.store.is_durable() || self.shed(PreparedMap::shed_views, budget) {
            return Ok(());
        }
        self.indexer.interrupt().await;
        if self.shed(PreparedMap::shed_indexes, budget) {
            return Ok(());
        }
        Err(Error::StoreFull(format!(
            "with --store memory all maps must fit in --cache-mb ({}); delete some, raise it, or use a store on disk",
            self.limits.cache_bytes / MEGABYTE
        )))
    }

    pub(super) async fn keep_within_budget(self: Arc<Self>) {
        let (mut bytes, mut peak, mut evictions) = (0, 0, 0);
        loop {
            sleep(CHECK).await;
            self.cache.tick();
            if self.cache.bytes() != bytes {
                self.evict_to_budget();
                self.shed(PreparedMap::shed_views, self.limits.cache_bytes);
            }
            bytes = self.cache.bytes();
            peak = bytes.max(peak);
            let evicted = self.cache.evictions.load(Ordering::Relaxed);
            if peak - bytes >= WORTH_RETURNING || evicted != evictions {
                (peak, evictions) = (bytes, evicted);
                let _ = tokio::task::spawn_blocking(return_freed_memory).await;
            }
        }
    }
}

/// A map's blocks are small, and glibc keeps such blocks for itself when they are freed.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and may be called from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}
