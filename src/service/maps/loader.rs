//! Bringing maps from the store into the cache.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::{Cache, Entry, MapVersion};
use super::eviction::Evictor;
use super::id::{self, not_found, quoted};
use super::key_lock::{KeyLock, KeyLocks};
use super::lineage::LiveRevisions;
use super::replay::{Replayer, missing_head};
use super::tasks::Tasks;
use super::uses::Uses;
use crate::service::{Error, JobKind, Pool};
use crate::store::{Lookup, Record, Session, Store};

/// A load starts again, up to this many times, if another replica replaces the map between two of its reads.
const ATTEMPTS: usize = 16;
/// How long a query that is out of time still waits to learn whether its map exists at all.
const LAST_LOOKUP: Duration = Duration::from_millis(250);

pub struct Loader {
    pub store: Arc<Store>,
    pub cache: Arc<Cache>,
    pub evictor: Arc<Evictor>,
    pub revisions: Arc<LiveRevisions>,
    /// By map id. Whoever changes a map's cache entry holds its lock.
    pub locks: KeyLocks<String>,
    pub uses: Uses,
    replayer: Replayer,
    tasks: Tasks,
}

impl Loader {
    pub fn new(store: &Arc<Store>, cache: &Arc<Cache>, evictor: &Arc<Evictor>, pool: &Pool) -> Self {
        let revisions = Arc::default();
        Self {
            store: Arc::clone(store),
            cache: Arc::clone(cache),
            evictor: Arc::clone(evictor),
            replayer: Replayer::new(&revisions, pool, JobKind::Map),
            revisions,
            locks: KeyLocks::default(),
            uses: Uses::default(),
            tasks: Tasks::new(store),
        }
    }

    pub async fn close(&self) {
        self.tasks.close().await;
    }

    /// Waits until nothing else in this process is writing or loading that map.
    pub async fn lock(&self, id: &str) -> Result<KeyLock<String>, Error> {
        Ok(self.store.queue(self.locks.lock(id.to_owned())).await?)
    }

    /// Serves a request that missed the cache. Requests that miss together wait for one load.
    pub async fn load(self: &Arc<Self>, id: &str, min_version: u64) -> Result<Arc<MapVersion>, Error> {
        id::check_may_exist(id)?;
        // While the store is down, an outdated version is better than none.
        let outdated = || {
            let entry = self.cache.peek(id)?;
            let is_in_use = || self.uses.time_left(id, entry.version.ttl_seconds).is_some();
            let serves = entry.serves(min_version) || entry.version.version >= min_version && is_in_use();
            serves.then(|| Arc::clone(&entry.version))
        };
        if let Some(version) = outdated().filter(|_| !self.store.is_reachable()) {
            return Ok(version);
        }
        let loaded = async {
            let lock = self.lock(id).await?;
            if let Some(version) = self.cache.hit(id, min_version) {
                return Ok(version);
            }
            self.cache.count_miss();
            self.reload(lock, id, None).await
        };
        match loaded.await {
            Ok(loaded) => loaded.check_reached(min_version).map(|()| loaded),
            Err(error @ Error::StoreUnavailable(_)) => outdated().ok_or(error),
            error => error,
        }
    }

    /// As [`Loader::load`], but stops waiting `timeout` after the request `arrived`. The load goes on.
    pub async fn load_within(
        self: &Arc<Self>,
        id: &str,
        min_version: u64,
        arrived: Instant,
        timeout: Duration,
    ) -> Result<Arc<MapVersion>, Error> {
        if let Ok(loaded) = tokio::time::timeout_at((arrived + timeout).into(), self.load(id, min_version)).await {
            return loaded;
        }
        // Ask for a retry only if one can succeed.
        if let Ok(Err(lasting @ (Error::MapNotFound(_) | Error::VersionNotReached(_)))) =
            tokio::time::timeout(LAST_LOOKUP, self.check_stored(id, min_version)).await
        {
            return Err(lasting);
        }
        Err(Error::Overloaded(format!(
            "the map {} was still being loaded from the store at the timeout of {} ms; retry, or raise timeout_ms or \
             --timeout-ms",
            quoted(id),
            timeout.as_millis()
        )))
    }

    /// Looks a map up in the store, and counts the uses of it that the store has not been told of.
    pub async fn find(&self, session: &mut Session<'_>, id: &str) -> Result<Lookup, Error> {
        let mut lookup = session.find(id).await?;
        self.uses.extend(&mut lookup);
        Ok(lookup)
    }

    /// Fails unless the store has the map at `min_version` or later. It loads nothing.
    pub async fn check_stored(&self, id: &str, min_version: u64) -> Result<(), Error> {
        id::check_may_exist(id)?;
        let lookup = self.find(&mut self.store.read().await, id).await?;
        check_version(id, lookup.live().ok_or_else(|| not_found(id))?.version, min_version)
    }

    /// Fetches and publishes a map in a task of its own. See [`Cache::insert`] for `last_used`.
    pub async fn reload(
        self: &Arc<Self>,
        lock: KeyLock<String>,
        id: &str,
        last_used: Option<u64>,
    ) -> Result<Arc<MapVersion>, Error> {
        let (loader, id) = (Arc::clone(self), id.to_owned());
        self.tasks.run(lock, async move { Ok(loader.publish(loader.fetch(&id).await?, last_used)) }).await
    }

    /// Returns the cached entry, which may be behind the store, or else loads one. The caller holds the map's lock.
    pub async fn cached_or_loaded(&self, id: &str) -> Result<Arc<Entry>, Error> {
        if let Some(entry) = self.cache.peek(id) {
            return Ok(entry);
        }
        let entry = Arc::new(self.fetch(id).await?);
        self.publish(Arc::clone(&entry), None);
        Ok(entry)
    }

    /// Makes an entry of what the store holds now.
    async fn fetch(&self, id: &str) -> Result<Entry, Error> {
        let mut session = self.store.read().await;
        let mut tried = None;
        for _ in 0..ATTEMPTS {
            let lookup = self.find(&mut session, id).await?;
            let record = self.record_or_forget(id, &lookup)?;
            if tried.replace(record.head) == Some(record.head) {
                return Err(missing_head(record));
            }
            let cached = self.cache.peek(id);
            let start = cached.as_ref().map(|cached| &cached.lineage);
            if let Some(lineage) = self.replayer.rebuild(&mut session, record, start).await? {
                let edited = cached.and_then(|cached| {
                    if cached.lineage.head.number == record.head { cached.edited } else { Some(Instant::now()) }
                });
                return Ok(Entry::new(&lookup, record, lineage, edited));
            }
        }
        Err(Error::Overloaded(format!("the map {} is replaced faster than it can be loaded", quoted(id))))
    }

    /// Returns the live record of `lookup`. If there is none, removes the map from the cache and fails as not found.
    pub fn record_or_forget<'a>(&self, id: &str, lookup: &'a Lookup) -> Result<&'a Record, Error> {
        lookup.live().ok_or_else(|| {
            self.cache.remove(id);
            not_found(id)
        })
    }

    /// Makes a committed version the one that queries get. See [`Cache::insert`] for `last_used`.
    pub fn publish(&self, entry: impl Into<Arc<Entry>>, last_used: Option<u64>) -> Arc<MapVersion> {
        let entry = entry.into();
        let version = Arc::clone(&entry.version);
        self.revisions.add(&entry.lineage);
        self.cache.insert(entry, last_used);
        self.evictor.evict_to_budget();
        version
    }
}

impl MapVersion {
    /// Fails if this version is older than `min_version`.
    pub fn check_reached(&self, min_version: u64) -> Result<(), Error> {
        check_version(&self.id, self.version, min_version)
    }
}

fn check_version(id: &str, version: u64, min_version: u64) -> Result<(), Error> {
    if version >= min_version {
        return Ok(());
    }
    let detail = format!("min_version is {min_version}, but the map {} is at version {version}", quoted(id));
    Err(Error::VersionNotReached(detail))
}
