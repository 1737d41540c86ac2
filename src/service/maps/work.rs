//! Estimates of the work of loading or editing a map, and the threads that do it.
//!
//! Work is counted in cells: decoding one cell is one unit.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::engine::{Edit, Paint, PreparedMap};
use crate::service::Error;

/// The work that any edit takes.
const EDIT_WORK: u64 = 4096;
/// The work that each area, run of a block, link, fence and cost adds to an edit.
pub const ITEM_WORK: u64 = 512;
/// Less work than this, some 0.3 ms, is not worth handing to another thread.
const INLINE_WORK: u64 = 1 << 16;
/// From this much work, some 20 ms, a job counts as large.
const LARGE_WORK: u64 = 1 << 22;

/// Estimates the work of decoding, encoding or preparing a whole map.
pub fn map_work(map: &PreparedMap) -> u64 {
    u64::from(map.layout().width()) * u64::from(map.layout().height()) + 64 * map.links().len() as u64
}

/// Estimates the work of applying `edit`, which need not be valid, to `map`.
pub fn edit_work(edit: &Edit, map: &PreparedMap) -> u64 {
    let links = edit.add_links.len() + edit.remove_links.len();
    let profile_items = edit.profiles.iter().flatten().map(|(_, profile)| 1 + profile.costs.table.len());
    let fills: usize = edit.set.iter().map(Paint::fill_count).sum();
    let items = fills + links + edit.add_fences.len() + edit.remove_fences.len() + edit.costs.table.len();
    let parts = [
        EDIT_WORK + 16 * map.layout().terrains().len() as u64,
        ITEM_WORK * (items + profile_items.sum::<usize>()) as u64,
        if links > 0 { 64 * map.links().len() as u64 } else { 0 },
        if edit.costs.is_empty() { 0 } else { map_work(map) / 8 },
    ];
    let side = |length: i32| u64::from(length.unsigned_abs());
    let areas = edit.set.iter().map(Paint::area).map(|area| side(area.width) * side(area.height));
    areas.chain(parts).fold(0, u64::saturating_add)
}

/// Runs jobs on threads apart from the pool, where they would wait behind uploads and searches. Small and large
/// jobs have a queue each.
pub struct Workers {
    small: Semaphore,
    large: Semaphore,
}

impl Workers {
    /// Runs up to `threads` jobs of each size at once.
    pub fn new(threads: usize) -> Self {
        Self { small: Semaphore::new(threads), large: Semaphore::new(threads) }
    }

    /// Starts every job at once. The caller must bound their number.
    pub fn without_queue() -> Self {
        Self::new(Semaphore::MAX_PERMITS)
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: u64,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        if work < INLINE_WORK { Ok(job()) } else { self.run_apart(work, job).await }
    }

    /// Runs a job on another thread, however little its `work` seems.
    pub async fn run_apart<T: Send + 'static>(
        &self,
        work: u64,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let _permit = if work < LARGE_WORK { &self.small } else { &self.large }.acquire().await;
        let result = tokio::task::spawn_blocking(job).await;
        result.map_err(|_| Error::Internal("preparing a map panicked; the server's log has the cause".into()))
    }

    /// Builds the view for the map's own rules if it is missing, so that no query has to.
    pub async fn prepare(&self, map: &Arc<PreparedMap>) -> Result<(), Error> {
        if map.is_prepared() {
            return Ok(());
        }
        let map = Arc::clone(map);
        self.run(map_work(&map), move || map.prepare()).await
    }
}
