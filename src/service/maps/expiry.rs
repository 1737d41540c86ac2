//! Keeping the maps that are in use, and deleting those that have expired.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::cache::Entry;
use super::loader::Loader;
use super::tasks::Tasks;
use super::uses::{delay, slack};
use super::writer::Writer;
use crate::service::Error;
use crate::store::{Lookup, Record, Store};

/// How often uses that are due are looked for, and one that could not be recorded is tried again.
const RENEWAL_INTERVAL: Duration = Duration::from_millis(100);
/// How long an expired map keeps its rows. After an outage, this lets the replicas record their uses of it.
const GRACE: Duration = Duration::from_secs(1);
/// The maps that are deleted after one such wait.
const MOST_EXPIRED: usize = 8192;
/// So many renewals or deletions share a commit.
const AT_ONCE: usize = 32;

/// Records in the store the uses that `uses.rs` has noted.
pub struct Renewer {
    pub loader: Arc<Loader>,
    pub tasks: Tasks,
}

impl Renewer {
    /// Runs for ever.
    pub async fn run(self: Arc<Self>) {
        loop {
            let _ = timeout(RENEWAL_INTERVAL, self.loader.uses.urgent.notified()).await;
            self.record_uses(Some(Instant::now())).await;
        }
    }

    /// Records the uses that are due by that time, or all of them. One that fails stays due.
    pub async fn record_uses(&self, due_by: Option<Instant>) {
        let lock_and_renew = async |(id, used): &(String, Instant)| {
            let (lock, loader, id, used) = (self.loader.lock(id).await?, Arc::clone(&self.loader), id.clone(), *used);
            self.tasks.run(lock, async move { renew(&loader, &id, used, due_by.is_some()).await }).await
        };
        for group in self.loader.uses.due(due_by).chunks(AT_ONCE).take_while(|_| self.loader.store.takes_writes()) {
            join_all(group.iter().map(lock_and_renew).collect::<Vec<_>>()).await;
        }
    }
}

/// What came of an attempt to record a use.
struct Renewal {
    /// Whether the store now keeps the map for as long as the use asks.
    is_recorded: bool,
    /// How long a use that is still not recorded may wait.
    wait: Duration,
    /// The new record, if one was written, with the lookup that found the old one.
    written: Option<(Lookup, Record)>,
}

/// Makes the map last for its `ttl_seconds` from when it was `used`. The caller holds the map's lock. If the renewal
/// `may_wait`, it is put off while the store gives the map time enough, as it does after another replica's renewal.
async fn renew(loader: &Loader, id: &str, used: Instant, may_wait: bool) -> Result<(), Error> {
    let mut transaction = loader.store.write(Some(id)).await?;
    let renewed = async {
        let lookup = transaction.session.find(id).await?;
        let Some(stored) = lookup.record.as_ref().filter(|record| record.ttl_seconds > 0 && record.intact) else {
            return Ok(Renewal { is_recorded: true, wait: Duration::ZERO, written: None });
        };
        let ttl = Duration::from_secs(stored.ttl_seconds);
        let left = Duration::from_millis(stored.expires_at.saturating_sub(lookup.now));
        let owed = ttl.saturating_sub(lookup.asked.saturating_duration_since(used));
        if owed <= left || may_wait && !delay(ttl, left).is_zero() {
            return Ok(Renewal { is_recorded: owed <= left, wait: delay(ttl, left), written: None });
        }
        let left = owed + slack(ttl);
        let record = Record { expires_at: lookup.now + left.as_millis() as u64, ..stored.clone() };
        transaction.save(&lookup, &record, None).await?;
        Ok::<_, Error>(Renewal { is_recorded: true, wait: delay(ttl, left), written: Some((lookup, record)) })
    }
    .await;
    let Renewal { is_recorded, wait, written } = transaction.finish(renewed).await?;
    if let Some((lookup, record)) = written
        && let Some(cached) = loader.cache.peek(id).filter(|cached| cached.version.version == record.version)
    {
        loader.publish(Entry::new(&lookup, &record, cached.lineage.clone(), cached.edited), Some(cached.last_used()));
    }
    loader.uses.settle(id, is_recorded.then_some(used), Instant::now() + wait);
    Ok(())
}

/// Deletes the maps that have expired, for ever. Requests treat them as gone at once, so this only frees their space.
pub async fn delete_expired(store: Arc<Store>, writer: Arc<Writer>) {
    loop {
        let expired = if store.takes_writes() { store.read().await.expired(MOST_EXPIRED).await.ok() } else { None };
        sleep(GRACE).await;
        for group in expired.unwrap_or_default().chunks(AT_ONCE) {
            // A map may have been renewed or created again since.
            let deletions = group.iter().map(|id| writer.delete_if(id, |_, lookup| Ok(lookup.live().is_none())));
            if !join_all(deletions).await.iter().all(Result::is_ok) {
                break;
            }
        }
    }
}
