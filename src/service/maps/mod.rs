//! The maps: a cache in front of the store, and the parts that keep the two in step.
//!
//! A query on a cached map takes its version and waits for nothing. Whatever changes a cache entry (a write, a
//! load, a replica catching up) first locks that id, and publishes only what the store has committed.

mod cache;
mod compaction;
mod eviction;
mod expiry;
mod id;
mod indexer;
mod key_lock;
mod lineage;
mod loader;
mod precondition;
mod replay;
mod sync;
mod tasks;
mod uses;
mod writer;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use cache::Cache;
pub use cache::MapVersion;
use compaction::{Compactor, NoLog, RevisionLog};
use eviction::{Evictor, WhenFull};
use expiry::Renewer;
use indexer::Indexer;
use loader::Loader;
pub use precondition::{Precondition, Versions};
use tasks::Tasks;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use writer::{Write, Writer};

use super::{Error, Limits, Pool};
use crate::engine::{Edit, PreparedMap};
use crate::lock::locked;
pub use crate::store::MapSummary;
use crate::store::{Record, Store, StoreError, codec};

#[derive(Clone, Copy, Debug)]
pub struct MapStats {
    pub cached_maps: usize,
    /// What counts against `--cache-mb`.
    pub bytes: usize,
    pub hits: u64,
    pub misses: u64,
    pub evictions: u64,
    pub index_builds: u64,
    pub index_seconds: f64,
    pub store_errors: u64,
    /// Whether the store answered, and was not read-only, when it was last asked for changes.
    pub store_up: bool,
}

pub struct Maps {
    store: Arc<Store>,
    cache: Arc<Cache>,
    loader: Arc<Loader>,
    writer: Arc<Writer>,
    renewer: Arc<Renewer>,
    indexer: Arc<Indexer>,
    limits: Limits,
    background: Mutex<JoinSet<()>>,
}

impl Maps {
    /// Opens the store that `--store` names, and starts the background tasks.
    pub async fn open(address: &str, limits: &Limits, pool: Pool) -> Result<Self, Error> {
        let store = Arc::new(Store::open(address).await?);
        // No map has the empty id, but any lookup tells the store's last stamp.
        let stamp = store.read().await.find("").await?.stamp;
        let (cache, writes, mut background) = (Arc::new(Cache::new()), Tasks::new(&store), JoinSet::new());
        // A store that keeps no revisions cannot give a map back, so the cache holds the only copy.
        let (when_full, log): (_, Arc<dyn RevisionLog>) = if store.is_durable() {
            (WhenFull::Evict, Arc::new(Compactor::start(&store, &writes, &pool, &mut background)))
        } else {
            (WhenFull::RefuseWrites, Arc::new(NoLog))
        };
        let evictor = Arc::new(Evictor::new(&cache, limits.cache_bytes, when_full));
        let indexer = Arc::new(Indexer::new(&cache, &evictor));
        let loader = Arc::new(Loader::new(&store, &cache, &evictor, &pool));
        let renewer = Arc::new(Renewer { loader: Arc::clone(&loader), tasks: writes.clone() });
        let writer = Arc::new(Writer::new(&loader, &indexer, log, writes, pool, limits.max_cells));
        background.spawn(evictor.run());
        background.spawn(Arc::clone(&indexer).run(limits.timeout));
        background.spawn(sync::follow_replicas(Arc::clone(&loader), stamp));
        background.spawn(Arc::clone(&renewer).run());
        background.spawn(expiry::delete_expired(Arc::clone(&store), Arc::clone(&writer)));
        let (limits, background) = (*limits, Mutex::new(background));
        Ok(Self { store, cache, loader, writer, renewer, indexer, limits, background })
    }

    /// Stops the background tasks, records the last uses, lets the writes and loads under way end, and closes the store.
    pub async fn close(&self) {
        let mut background = std::mem::take(&mut *locked(&self.background));
        background.shutdown().await;
        self.renewer.record_uses(None).await;
        self.writer.close().await;
        self.loader.close().await;
        self.store.close().await;
    }

    /// Returns the newest version that this process knows of. Asks the store only if there is none, or if it is
    /// older than `min_version`. This is no use of the map, so it does not put off the expiry.
    pub async fn get(&self, id: &str, min_version: Option<u64>) -> Result<Arc<MapVersion>, Error> {
        let min_version = min_version.unwrap_or(0);
        let mut version = match self.cache.hit(id, min_version) {
            Some(version) => version,
            None => Box::pin(self.loader.load(id, min_version)).await?,
        };
        let expires_at = self.loader.uses.expiry(id, version.ttl_seconds, version.expires_at);
        if expires_at != version.expires_at {
            Arc::make_mut(&mut version).expires_at = expires_at;
        }
        Ok(version)
    }

    /// As [`Maps::get`], for a query, which is a use of the map. Fails as overloaded if the query's time runs out during
    /// a load, which goes on.
    pub async fn get_for_query(
        &self,
        id: &str,
        min_version: Option<u64>,
        arrived: Instant,
        timeout_ms: Option<u64>,
    ) -> Result<Arc<MapVersion>, Error> {
        let min_version = min_version.unwrap_or(0);
        let version = match self.cache.hit(id, min_version) {
            Some(version) => version,
            None => {
                Box::pin(self.loader.load_within(id, min_version, arrived, self.limits.timeout_of(timeout_ms))).await?
            }
        };
        self.loader.uses.note(&version);
        Ok(version)
    }

    /// Fails as not found if there is no such map. It loads nothing.
    pub async fn check_exists(&self, id: &str) -> Result<(), Error> {
        if self.cache.hit(id, 0).is_some() { Ok(()) } else { self.loader.check_stored(id, 0).await }
    }

    /// Returns a page of maps by id, and the `after` of the next page if there is one.
    pub async fn list(&self, after: Option<&str>, limit: usize) -> Result<(Vec<MapSummary>, Option<String>), Error> {
        let mut records = self.store.read().await.list(after.unwrap_or_default(), limit + 1).await?;
        let more = records.len() > limit;
        records.truncate(limit);
        let next = records.last().filter(|_| more).map(|record| record.id.clone());
        Ok((records.iter().filter_map(|record| self.summary(record)).collect(), next))
    }

    fn summary(&self, record: &Record) -> Option<MapSummary> {
        let log = |error: &_| tracing::error!(%error, map = record.id, "a listing leaves out an unreadable map");
        let mut summary = codec::decode_summary(record).inspect_err(log).ok()?;
        summary.expires_at = self.loader.uses.expiry(&record.id, record.ttl_seconds, summary.expires_at);
        if let Some(entry) = self.cache.peek(&record.id).filter(|entry| entry.lineage.head.number == record.head) {
            summary.index = entry.map().index_state();
        }
        Some(summary)
    }

    /// Stores a map under a new random id.
    pub async fn create(&self, map: PreparedMap, ttl_seconds: u64) -> Result<Arc<MapVersion>, Error> {
        Ok(self.put(&id::random()?, map, ttl_seconds, &Precondition::default()).await?.0)
    }

    /// Stores or replaces a map. Returns its version, and whether the id is new.
    pub async fn put(
        &self,
        id: &str,
        map: PreparedMap,
        ttl_seconds: u64,
        precondition: &Precondition,
    ) -> Result<(Arc<MapVersion>, bool), Error> {
        id::check_new(id)?;
        self.writer.upload(Write::new(id, Some(ttl_seconds), precondition)?, map).await
    }

    /// Applies all of `edit` or none. If it is empty and there is no new `ttl_seconds`, it only renews the expiry.
    pub async fn edit(
        &self,
        id: &str,
        edit: Edit,
        ttl_seconds: Option<u64>,
        precondition: &Precondition,
    ) -> Result<Arc<MapVersion>, Error> {
        id::check_may_exist(id)?;
        self.writer.edit(Write::new(id, ttl_seconds, precondition)?, edit, None).await
    }

    /// As [`Maps::edit`], and runs `meanwhile` on the new version while the store flushes it. Returns what that made,
    /// once the edit is stored. If the edit fails, `meanwhile` is dropped.
    ///
    /// `meanwhile` starts when the edit has been judged under the store's write lock, so no conflict can change its
    /// version.
    pub async fn edit_and<F: Future>(
        &self,
        id: &str,
        edit: Edit,
        ttl_seconds: Option<u64>,
        precondition: &Precondition,
        meanwhile: impl FnOnce(Arc<MapVersion>) -> F,
    ) -> Result<F::Output, Error> {
        id::check_may_exist(id)?;
        let (sender, staged) = oneshot::channel();
        let stored = self.writer.edit(Write::new(id, ttl_seconds, precondition)?, edit, Some(sender));
        let made = async {
            match staged.await {
                Ok(version) => Ok(meanwhile(version).await),
                // The edit is refused, and `stored` tells why.
                Err(_) => std::future::pending().await,
            }
        };
        Ok(tokio::try_join!(stored, made)?.1)
    }

    /// Copies `source` to `id`, or to a new random id. `If-Match` is about the source, `If-None-Match` about the copy.
    pub async fn clone_map(
        &self,
        source: &str,
        id: Option<&str>,
        ttl_seconds: u64,
        precondition: &Precondition,
    ) -> Result<Arc<MapVersion>, Error> {
        id::check_may_exist(source)?;
        let id = id.map_or_else(id::random, |id| Ok(id.to_owned()))?;
        id::check_new(&id).map_err(|fault| fault.at("/id"))?;
        self.writer.copy(Write::new(&id, Some(ttl_seconds), precondition)?, source.to_owned()).await
    }

    pub async fn delete(&self, id: &str, precondition: &Precondition) -> Result<(), Error> {
        id::check_may_exist(id)?;
        let precondition = precondition.clone();
        let deletion = self.writer.delete_if(id, move |id, lookup| {
            let record = lookup.live().ok_or_else(|| id::not_found(id))?;
            precondition.check(id, Some(record.version)).map(|()| true)
        });
        deletion.await
    }

    pub fn stats(&self) -> MapStats {
        let builds = self.indexer.totals();
        MapStats {
            cached_maps: self.cache.len(),
            bytes: self.cache.bytes(),
            hits: self.cache.hits(),
            misses: self.cache.misses(),
            evictions: self.cache.evictions(),
            index_builds: builds.count,
            index_seconds: builds.time.as_secs_f64(),
            store_errors: self.store.failures(),
            store_up: self.store.takes_writes(),
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unavailable(cause) => Self::StoreUnavailable(cause),
            StoreError::Full(cause) => Self::StoreFull(cause),
            StoreError::Damaged(_) | StoreError::Unreadable(_) => {
                Self::Internal(format!("the store cannot be read: {error}"))
            }
        }
    }
}
