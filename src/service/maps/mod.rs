//! The maps: a cache in front of the store, and the tasks that keep the two in step.
//!
//! A query on a cached map takes its snapshot and waits for nothing. Whatever changes a cache entry (a
//! write, a load, a replica catching up) first takes that id's turn, and publishes only what the store
//! has committed. It runs in a task of its own, so a client that hangs up cannot stop it half way.

mod cache;
mod folding;
mod indexer;
mod lineage;
mod loading;
mod precondition;
mod room;
mod sync;
mod turns;
mod writes;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Instant, SystemTime};

use cache::Cache;
use folding::Fold;
use indexer::Indexer;
use lineage::Revisions;
pub use precondition::{Precondition, Versions};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use turns::{Turn, Turns};

use super::{Error, Limits, Pool};
use crate::engine::{IndexState, Point, PreparedMap, Rules};
use crate::store::{Record, Store, StoreError, codec};

/// The writes and loads that may be under way. More wait, and go away with their clients.
const MAX_TASKS: u32 = 256;
const MAX_ID_BYTES: usize = 128;

/// One version of a map.
#[derive(Debug)]
pub struct MapVersion {
    pub id: String,
    pub version: u64,
    pub expires_at: Option<SystemTime>,
    pub ttl_seconds: u64,
    pub map: Arc<PreparedMap>,
}

/// What a listing says of a map.
#[derive(Debug)]
pub struct Summary {
    pub id: String,
    pub version: u64,
    pub width: u32,
    pub height: u32,
    pub origin: Point,
    pub blocked_cells: u64,
    pub rules: Rules,
    pub expires_at: Option<SystemTime>,
    pub index: IndexState,
}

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
    /// Whether the store answered when it was last asked for changes.
    pub store_up: bool,
}

pub struct Maps {
    inner: Arc<Inner>,
    background: Mutex<JoinSet<()>>,
}

/// What the requests and the background tasks share.
struct Inner {
    store: Store,
    store_up: AtomicBool,
    cache: Cache,
    revisions: Revisions,
    /// By map id.
    turns: Turns<String>,
    /// By the number of a base revision, so that clones which load together decode it once.
    base_turns: Turns<u64>,
    tasks: Arc<Semaphore>,
    folds: mpsc::Sender<Fold>,
    indexer: Indexer,
    pool: Pool,
    limits: Limits,
}

impl Maps {
    /// Opens the store that `--store` names, and starts the background tasks.
    pub async fn open(store: &str, limits: &Limits, pool: Pool) -> Result<Self, Error> {
        let store = Store::open(store).await?;
        let stamp = store.read().await.find("").await?.stamp;
        let (folds, pending_folds) = mpsc::channel(folding::MAX_PENDING);
        let inner = Arc::new(Inner {
            store,
            store_up: AtomicBool::new(true),
            cache: Cache::new(),
            revisions: Revisions::default(),
            turns: Turns::default(),
            base_turns: Turns::default(),
            tasks: Arc::new(Semaphore::new(MAX_TASKS as usize)),
            folds,
            indexer: Indexer::start()?,
            pool,
            limits: *limits,
        });
        let mut background = JoinSet::new();
        background.spawn(Arc::clone(&inner).keep_indexing());
        background.spawn(Arc::clone(&inner).keep_within_budget());
        background.spawn(Arc::clone(&inner).keep_expiring());
        if inner.store.is_durable() {
            background.spawn(Arc::clone(&inner).keep_in_step(stamp));
            background.spawn(Arc::clone(&inner).keep_folding(pending_folds));
        }
        Ok(Self { inner, background: Mutex::new(background) })
    }

    /// Stops the background tasks, lets the writes under way end, and closes the store.
    pub async fn close(&self) {
        let mut background = std::mem::take(&mut *locked(&self.background));
        background.shutdown().await;
        let _all_done = self.inner.tasks.acquire_many(MAX_TASKS).await;
        self.inner.tasks.close();
        self.inner.store.close().await;
    }

    /// The newest version that this process knows of. The store is asked only if that is older than
    /// `min_version`, or if there is none.
    pub async fn get(&self, id: &str, min_version: Option<u64>) -> Result<Arc<MapVersion>, Error> {
        let least = min_version.unwrap_or(0);
        match self.inner.cache.hit(id, least) {
            Some(snapshot) => Ok(snapshot),
            None => Box::pin(self.inner.miss(id, least)).await,
        }
    }

    /// A page of maps by id, and the `after` of the next page if there is one.
    pub async fn list(&self, after: Option<&str>, limit: usize) -> Result<(Vec<Summary>, Option<String>), Error> {
        let mut records = self.inner.store.read().await.list(after.unwrap_or_default(), limit + 1).await?;
        let more = records.len() > limit;
        records.truncate(limit);
        let next = records.last().filter(|_| more).map(|record| record.id.clone());
        let summaries = records.iter().filter_map(|record| {
            self.summary(record).inspect_err(|error| tracing::error!(%error, "a listing leaves a map out")).ok()
        });
        Ok((summaries.collect(), next))
    }

    fn summary(&self, record: &Record) -> Result<Summary, Error> {
        let codec::Outline { width, height, origin, blocked_cells, rules } = loading::outline(record)?;
        let cached = self.inner.cache.peek(&record.id).filter(|entry| entry.lineage.head.number == record.head);
        let index = cached.map_or(IndexState::None, |entry| entry.snapshot.map.index_state());
        let (id, version, expires_at) = (record.id.clone(), record.version, record.expiry());
        Ok(Summary { id, version, width, height, origin, blocked_cells, rules, expires_at, index })
    }

    pub fn stats(&self) -> MapStats {
        let Inner { cache, store, store_up, indexer, .. } = &*self.inner;
        let (index_builds, index_time) = indexer.totals();
        MapStats {
            cached_maps: cache.len(),
            bytes: cache.bytes(),
            hits: cache.hits(),
            misses: cache.misses.load(Ordering::Relaxed),
            evictions: cache.evictions.load(Ordering::Relaxed),
            index_builds,
            index_seconds: index_time.as_secs_f64(),
            store_errors: store.failures(),
            store_up: store_up.load(Ordering::Relaxed),
        }
    }
}

impl Inner {
    /// Waits until nothing else is writing or loading that map in this process.
    async fn turn(&self, id: &str) -> Result<Turn<String>, Error> {
        let arrived = Instant::now();
        let turn = self.turns.take(id.to_owned()).await;
        self.store.answered_since(arrived)?;
        Ok(turn)
    }

    /// Runs `work` to its end, with its `turns` held, whether or not the caller stays for it.
    async fn detached<T: Send + 'static>(
        &self,
        turns: impl Send + 'static,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        let arrived = Instant::now();
        let permit = Arc::clone(&self.tasks).acquire_owned().await.map_err(|_| Error::ShuttingDown)?;
        self.store.answered_since(arrived)?;
        let task = tokio::spawn(async move {
            let _held = (turns, permit);
            work.await
        });
        task.await.map_err(|_| Error::Internal("a write or a load panicked; the server's log has the cause".into()))?
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unavailable(cause) => Self::StoreUnavailable(cause),
            StoreError::Full(cause) => Self::StoreFull(cause),
            StoreError::Unreadable(cause) => Self::Internal(format!("the store cannot be read: {cause}")),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_id(id: &str) -> bool {
    id.len() <= MAX_ID_BYTES
        && id.starts_with(|first: char| first.is_ascii_alphanumeric())
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._:-".contains(&byte))
}

/// An id for a message. It may be any text that a client sent.
fn quoted(id: &str) -> String {
    format!("{:?}", id.chars().take(MAX_ID_BYTES + 1).collect::<String>())
}

fn not_found(id: &str) -> Error {
    Error::MapNotFound(format!("there is no map {}", quoted(id)))
}
