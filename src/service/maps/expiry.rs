//! Deleting the maps that have expired. Requests treat them as gone at once, so this only frees their space.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;

use super::writer::Writer;
use crate::store::Store;

const INTERVAL: Duration = Duration::from_millis(500);
const AT_ONCE: usize = 32;

/// Runs for ever.
pub async fn delete_expired(store: Arc<Store>, writer: Arc<Writer>) {
    loop {
        if !(store.takes_writes() && delete_some(&store, &writer).await) {
            sleep(INTERVAL).await;
        }
    }
}

/// Deletes some expired maps. Returns whether to go on without a pause.
async fn delete_some(store: &Store, writer: &Writer) -> bool {
    let Ok(ids) = store.read().await.expired(AT_ONCE).await else { return false };
    // A map may have been created again since.
    let deletions = ids.iter().map(|id| writer.delete_if(id, |_, lookup| Ok(lookup.live().is_none())));
    join_all(deletions).await.iter().all(Result::is_ok) && ids.len() == AT_ONCE
}
