//! Following what other processes write to the store.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::loader::Loader;
use crate::service::Error;
use crate::store::Feed;

/// Together with `GRACE`, this is well within the second in which every replica shows a write.
const POLL: Duration = Duration::from_millis(200);
/// For this long, queries still get the old version of a map that is catching up. Then they wait for the new one.
const GRACE: Duration = Duration::from_millis(400);

/// Reads the feed of the writes that follow `stamp`, for ever. It polls, because notifications can get lost.
pub async fn follow_replicas(loader: Arc<Loader>, mut stamp: u64) {
    loop {
        sleep(POLL).await;
        let written: HashMap<String, u64> = match loader.store.feed(stamp).await {
            Ok(Feed::Listed(writes)) => {
                stamp = writes.last().map_or(stamp, |(last, _)| *last);
                writes.into_iter().map(|(stamp, id)| (id, stamp)).collect()
            }
            Ok(Feed::Lost(current)) => {
                tracing::warn!("the store has been restored, or has run far ahead; the cache starts afresh");
                stamp = current;
                let under_way = loader.locks.locked_keys();
                loader.revisions.clear();
                loader.cache.clear();
                under_way.into_iter().map(|id| (id, u64::MAX)).collect()
            }
            Err(_) => continue,
        };
        for (id, stamp) in written {
            // A load that is under way may have read the version before. It publishes before it unlocks, so
            // looking at the lock first cannot miss it.
            if loader.locks.is_locked(&id) || loader.cache.older_than(&id, stamp).is_some() {
                tokio::spawn(follow(Arc::clone(&loader), id, stamp));
            }
        }
    }
}

/// Brings a cached map up to the write `stamp`, and marks it as outdated if that is slow or fails.
async fn follow(loader: Arc<Loader>, id: String, stamp: u64) {
    let mut catching_up = pin!(catch_up(&loader, &id, stamp));
    let mut done = false;
    while !done {
        done = timeout(GRACE, &mut catching_up).await.is_ok();
        if let Some(entry) = loader.cache.older_than(&id, stamp) {
            entry.mark_outdated();
        }
    }
}

async fn catch_up(loader: &Arc<Loader>, id: &str, stamp: u64) {
    let lock = loader.locks.lock(id.to_owned()).await;
    let Some(last_used) = loader.cache.older_than(id, stamp).map(|entry| entry.last_used()) else { return };
    match loader.reload(lock, id, Some(last_used)).await {
        Ok(_) | Err(Error::MapNotFound(_) | Error::ShuttingDown) => {}
        Err(error) => tracing::warn!(%error, "a cached map could not catch up; its next query tries again"),
    }
}
