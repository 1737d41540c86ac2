//! Following what other processes write to the store, and deleting what expires in it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::Inner;
use crate::service::Error;
use crate::store::{Changes, Found, StoreError};

/// With `CATCH_UP`, well within the second in which every replica shows a write.
const POLL: Duration = Duration::from_millis(200);
/// For this long, queries still get the old version of a map that is catching up. Then they wait for the new one.
const CATCH_UP: Duration = Duration::from_millis(400);
/// An expired map is gone for every request at once. This only frees its room.
const SWEEP: Duration = Duration::from_millis(500);
const SWEPT_AT_ONCE: usize = 32;

impl Inner {
    /// Reads the feed of writes that follow `stamp`, for ever. It polls, as notices can get lost.
    pub(super) async fn keep_in_step(self: Arc<Self>, mut stamp: u64) {
        loop {
            sleep(POLL).await;
            let changes = self.store.read().await.changes(stamp).await;
            self.note_health(changes.as_ref().err());
            let written: HashMap<String, u64> = match changes {
                Ok(Changes::Listed(changes)) => {
                    stamp = changes.last().map_or(stamp, |(last, _)| *last);
                    changes.into_iter().map(|(stamp, id)| (id, stamp)).collect()
                }
                Ok(Changes::Lost(now_at)) => {
                    tracing::warn!("the store has been restored, or has run far ahead; the cache starts afresh");
                    stamp = now_at;
                    let under_way = self.turns.taken();
                    self.forget_everything();
                    under_way.into_iter().map(|id| (id, u64::MAX)).collect()
                }
                Err(_) => continue,
            };
            for (id, stamp) in written {
                // A load that is under way may have read the version before. It publishes before it
                // gives up its turn, hence this order.
                if self.turns.is_taken(&id) || self.cache.peek(&id).is_some_and(|entry| entry.stamp < stamp) {
                    tokio::spawn(Arc::clone(&self).follow(id, stamp));
                }
            }
        }
    }

    fn note_health(&self, failure: Option<&StoreError>) {
        match (self.store_up.swap(failure.is_none(), Ordering::Relaxed), failure) {
            (true, Some(error)) => tracing::error!(%error, "the store is down; cached maps are still served"),
            (false, None) => tracing::info!("the store is back"),
            _ => {}
        }
    }

    fn forget_everything(&self) {
        self.revisions.clear();
        for (_, id) in self.cache.ids(|_| true) {
            self.cache.remove(&id);
        }
    }

    /// Brings a cached map up to the write `stamp`.
    async fn follow(self: Arc<Self>, id: String, stamp: u64) {
        let mark_outdated = || {
            if let Some(entry) = self.cache.peek(&id).filter(|entry| entry.stamp < stamp) {
                entry.outdated.store(true, Ordering::Relaxed);
            }
        };
        let mut catching_up = Box::pin(self.catch_up(&id, stamp));
        while timeout(CATCH_UP, &mut catching_up).await.is_err() {
            mark_outdated();
        }
        mark_outdated();
    }

    async fn catch_up(self: &Arc<Self>, id: &str, stamp: u64) {
        let turn = self.turns.take(id.to_owned()).await;
        let Some(used) = self.cache.peek(id).filter(|entry| entry.stamp < stamp).map(|entry| entry.last_used()) else {
            return;
        };
        let (inner, id) = (Arc::clone(self), id.to_owned());
        match self.detached(turn, async move { Ok(inner.publish(inner.fetch(&id).await?, Some(used))) }).await {
            Ok(_) | Err(Error::MapNotFound(_) | Error::ShuttingDown) => {}
            Err(error) => tracing::warn!(%error, "a cached map could not catch up; its next query tries again"),
        }
    }

    pub(super) async fn keep_expiring(self: Arc<Self>) {
        loop {
            if !(self.store_up.load(Ordering::Relaxed) && self.sweep().await) {
                sleep(SWEEP).await;
            }
        }
    }

    /// Deletes some expired maps, and says whether to go on at once.
    async fn sweep(self: &Arc<Self>) -> bool {
        let Ok(ids) = self.store.read().await.expired(SWEPT_AT_ONCE).await else { return false };
        // It may have been created again meanwhile.
        let still_expired = |_: &str, found: &Found| Ok(found.live().is_none());
        let deletions = join_all(ids.iter().map(|id| self.delete_if(id, still_expired))).await;
        ids.len() == SWEPT_AT_ONCE && deletions.iter().all(Result::is_ok)
    }
}
