//! Uploads, edits, clones and deletions.
//!
//! Each does its slow work first. Then it takes the store's write lock, checks what the store holds, and writes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, oneshot};

use super::cache::{Entry, MapVersion};
use super::compaction::{RevisionLog, is_stored_whole};
use super::id::quoted;
use super::indexer::Indexer;
use super::lineage::Lineage;
use super::loader::Loader;
use super::precondition::Precondition;
use super::replay::{Replayer, missing_head, prepare};
use super::tasks::Tasks;
use crate::engine::{Edit, Fault, FaultKind, MAX_TERRAINS, PreparedMap};
use crate::service::{Error, JobKind, Pool, estimate};
use crate::store::{Lookup, NEVER, NO_PARENT, Record, Revision, Transaction, codec};

/// About 136 years.
const MAX_TTL_SECONDS: u64 = u32::MAX as u64;
/// An upload is large if it takes more bytes than this in the store.
const LARGE_UPLOAD: usize = 64 << 10;
/// A deletion is how a full disk gets room again. Each failure empties SQLite's log, where the next try may then fit.
const RETRIES_WHEN_FULL: usize = 3;

type Staged = oneshot::Sender<Arc<MapVersion>>;

/// The map that an upload, an edit or a clone writes, and on what terms.
pub struct Write {
    id: String,
    /// `None` keeps the map's own.
    ttl_seconds: Option<u64>,
    precondition: Precondition,
}

impl Write {
    pub fn new(id: &str, ttl_seconds: Option<u64>, precondition: &Precondition) -> Result<Self, Fault> {
        if let Some(ttl_seconds) = ttl_seconds.filter(|seconds| *seconds > MAX_TTL_SECONDS) {
            let detail = format!("ttl_seconds must be at most {MAX_TTL_SECONDS}, or 0 for never, not {ttl_seconds}");
            return Err(Fault::field("/ttl_seconds", detail));
        }
        Ok(Self { id: id.to_owned(), ttl_seconds, precondition: precondition.clone() })
    }

    /// Makes the record of the new version, to replace what `lookup` found.
    fn record(&self, lookup: &Lookup, lineage: &Lineage) -> Record {
        let ttl_seconds = self.ttl_seconds.or(lookup.live().map(|old| old.ttl_seconds)).unwrap_or(0);
        Record {
            id: self.id.clone(),
            version: lookup.next_stamp(),
            head: lineage.head.number,
            ttl_seconds,
            expires_at: if ttl_seconds == 0 { NEVER } else { lookup.now + ttl_seconds * 1000 },
            outline: codec::encode_outline(&lineage.head.map),
            intact: true,
        }
    }
}

/// An edit that has been tried on the cached version of a map, and is not stored yet.
struct Draft {
    edit: Arc<Edit>,
    before: Arc<Entry>,
    /// `None` for an empty edit. A refusal is kept, as it stands only if the store still holds `before`.
    outcome: Result<Option<Edited>, Error>,
}

/// The map that an edit makes, with the edit as it is stored.
struct Edited {
    map: Arc<PreparedMap>,
    body: Vec<u8>,
    /// Whether `body` is the whole map instead.
    is_whole: bool,
    /// How long replaying the edit will take.
    time: Duration,
}

pub struct Writer {
    loader: Arc<Loader>,
    indexer: Arc<Indexer>,
    log: Arc<dyn RevisionLog>,
    tasks: Tasks,
    pool: Pool,
    /// Catches up with other replicas while the store's write lock is held. It shares no queue or lock with loads, so that
    /// no other write waits for more than the work itself.
    under_lock: Replayer,
    /// Large uploads queue here, so that a small write finds at most one of them ahead of it at the write lock.
    large_upload: Arc<Mutex<()>>,
    /// The cells that the areas of one edit may add up to.
    max_area: u64,
}

impl Writer {
    pub fn new(
        loader: &Arc<Loader>,
        indexer: &Arc<Indexer>,
        log: Arc<dyn RevisionLog>,
        tasks: Tasks,
        pool: Pool,
        max_cells: u64,
    ) -> Self {
        Self {
            loader: Arc::clone(loader),
            indexer: Arc::clone(indexer),
            log,
            tasks,
            under_lock: Replayer::new(&loader.revisions, &pool, JobKind::MapUnderLock),
            pool,
            large_upload: Arc::default(),
            max_area: max_cells.saturating_mul(4),
        }
    }

    pub async fn close(&self) {
        self.tasks.close().await;
    }

    /// Stores or replaces a map. Returns its version, and whether the id is new.
    pub async fn upload(self: &Arc<Self>, write: Write, map: PreparedMap) -> Result<(Arc<MapVersion>, bool), Error> {
        let log = Arc::clone(&self.log);
        // Preparing a map and compressing it take about four passes over its cells.
        let encoded = self.pool.run(JobKind::Request, 4 * estimate::whole_map(&map), move || {
            map.prepare();
            (log.encode_base(&map), Arc::new(map))
        });
        let (body, map) = encoded.await?;
        let in_line = self.loader.store.queue(Arc::clone(&self.large_upload).lock_owned());
        let large_upload = if body.len() > LARGE_UPLOAD { Some(in_line.await?) } else { None };
        let (lock, writer) = (self.loader.lock(&write.id).await?, Arc::clone(self));
        self.tasks.run((large_upload, lock), async move { writer.commit_upload(&write, map, &body).await }).await
    }

    async fn commit_upload(
        &self,
        write: &Write,
        map: Arc<PreparedMap>,
        body: &[u8],
    ) -> Result<(Arc<MapVersion>, bool), Error> {
        self.admit(self.loader.cache.peek(&write.id).map_or(0, |replaced| replaced.map().bytes())).await?;
        let mut transaction = self.loader.store.write(Some(&write.id)).await?;
        let saved = async {
            let lookup = self.loader.find(&mut transaction.session, &write.id).await?;
            write.precondition.check(&write.id, lookup.live().map(|old| old.version))?;
            let lineage = Lineage::base(lookup.next_stamp(), map);
            let record = write.record(&lookup, &lineage);
            transaction.save(&lookup, &record, Some(Revision { number: record.head, parent: NO_PARENT, body })).await?;
            Ok::<_, Error>((Entry::new(&lookup, &record, lineage, None), lookup.live().is_none()))
        }
        .await;
        let (entry, created) = transaction.finish(saved).await?;
        entry.map().request_index();
        let version = self.loader.publish(entry, None);
        self.indexer.wake();
        Ok((version, created))
    }

    /// Stores an edit. `staged` gets its version as soon as only the commit is left to do, which may still fail.
    pub async fn edit(
        self: &Arc<Self>,
        write: Write,
        edit: Edit,
        staged: Option<Staged>,
    ) -> Result<Arc<MapVersion>, Error> {
        let (lock, writer) = (self.loader.lock(&write.id).await?, Arc::clone(self));
        let work = async move {
            let draft = writer.draft(&write.id, edit).await?;
            writer.commit_edit(&write, draft, staged).await
        };
        self.tasks.run(lock, work).await
    }

    /// Tries an edit on the cached version of a map. The caller holds the map's lock until the draft is committed.
    async fn draft(&self, id: &str, edit: Edit) -> Result<Draft, Error> {
        let (before, edit) = (self.loader.cached_or_loaded(id).await?, Arc::new(edit));
        let outcome = self.apply(&edit, before.map(), JobKind::Map).await;
        Ok(Draft { edit, before, outcome })
    }

    /// Applies an edit within the limits. Returns `None` if it is empty.
    async fn apply(&self, edit: &Arc<Edit>, old: &Arc<PreparedMap>, kind: JobKind) -> Result<Option<Edited>, Error> {
        if edit.is_empty() {
            return Ok(None);
        }
        let (edit, old, max_area, time) = (Arc::clone(edit), Arc::clone(old), self.max_area, estimate::edit(edit, old));
        let log = Arc::clone(&self.log);
        let job = move || {
            let map = Arc::new(old.edited(&edit, max_area)?);
            check_cost_count(&old, &map)?;
            edit.check_walls(map.costs())?;
            // A map that was stored with its walls left to `other` may stay so.
            if edit.costs.other.is_some() && old.costs().check_walls(old.layout()).is_ok() {
                map.costs().check_walls(map.layout()).map_err(|fault| fault.at("/costs/other"))?;
            }
            let is_whole = is_stored_whole(&edit, time, &map);
            let body =
                if is_whole { log.encode_base(&map) } else { codec::encode_edit(&edit.cut_at_seams(map.layout())) };
            Ok::<_, Fault>(Edited { map, body, is_whole, time })
        };
        let edited = self.pool.run(kind, time, job).await??;
        prepare(&self.pool, kind, &edited.map).await?;
        self.admit(0).await?;
        Ok(Some(edited))
    }

    /// Stores a draft, and publishes the version that it makes.
    async fn commit_edit(&self, write: &Write, draft: Draft, staged: Option<Staged>) -> Result<Arc<MapVersion>, Error> {
        let mut transaction = self.loader.store.write(Some(&write.id)).await?;
        let saved = self.save_edit(&mut transaction, write, draft).await;
        if let (Ok(entry), Some(staged)) = (&saved, staged) {
            // Nobody listens if the client has left.
            drop(staged.send(Arc::clone(&entry.version)));
        }
        let mut entry = transaction.finish(saved).await?;
        self.log.after_edit(&mut entry.lineage);
        Ok(self.loader.publish(entry, None))
    }

    async fn save_edit(&self, transaction: &mut Transaction<'_>, write: &Write, draft: Draft) -> Result<Entry, Error> {
        let Draft { edit, before, mut outcome } = draft;
        let lookup = self.loader.find(&mut transaction.session, &write.id).await?;
        let old = self.loader.record_or_forget(&write.id, &lookup)?;
        write.precondition.check(&write.id, Some(old.version))?;
        let mut lineage = self.catch_up(transaction, old, &before).await?;
        if old.head != before.lineage.head.number {
            // Another replica wrote first. If the lock were let go for a new draft, it could do so every time.
            outcome = self.apply(&edit, &lineage.head.map, JobKind::MapUnderLock).await;
        }
        let edited = outcome?;
        let mut parent = old.head;
        match &edited {
            Some(Edited { map, is_whole: true, .. }) => {
                (lineage, parent) = (Lineage::base(lookup.next_stamp(), Arc::clone(map)), NO_PARENT);
            }
            Some(Edited { map, time, .. }) => lineage.advance(lookup.next_stamp(), Arc::clone(map), *time),
            None => {}
        }
        let mut record = write.record(&lookup, &lineage);
        if edited.is_none() && write.ttl_seconds.is_none() {
            record.version = old.version;
        }
        let head = edited.as_ref().map(|edited| Revision { number: record.head, parent, body: &edited.body });
        transaction.save(&lookup, &record, head).await?;
        Ok(Entry::new(&lookup, &record, lineage, edited.map(|_| Instant::now()).or(before.edited)))
    }

    /// Makes `write`'s map a clone of `source`.
    pub async fn copy(self: &Arc<Self>, write: Write, source: String) -> Result<Arc<MapVersion>, Error> {
        // Always in the same order, or two opposite copies would wait for each other.
        let (first, second) = ((&source).min(&write.id), (&source).max(&write.id));
        let first_lock = self.loader.lock(first).await?;
        let second_lock = if first == second { None } else { Some(self.loader.lock(second).await?) };
        let writer = Arc::clone(self);
        self.tasks.run((first_lock, second_lock), async move { writer.commit_copy(&write, &source).await }).await
    }

    async fn commit_copy(&self, write: &Write, source: &str) -> Result<Arc<MapVersion>, Error> {
        let cached = self.loader.cached_or_loaded(source).await?;
        let admitted = self.admit(0).await;
        let mut transaction = self.loader.store.write(Some(&write.id)).await?;
        let saved = async {
            let lookup = self.loader.find(&mut transaction.session, source).await?;
            let original = self.loader.record_or_forget(source, &lookup)?;
            write.precondition.check_if_match(source, Some(original.version))?;
            let mut lineage = self.catch_up(&mut transaction, original, &cached).await?;
            self.log.before_clone(&mut lineage);
            let lookup = self.loader.find(&mut transaction.session, &write.id).await?;
            if let Some(taken) = lookup.live() {
                write.precondition.check_if_none_match(&write.id, Some(taken.version))?;
                return Err(Error::MapExists(format!("there is already a map {}", quoted(&write.id))));
            }
            admitted?;
            let record = write.record(&lookup, &lineage);
            transaction.save(&lookup, &record, None).await?;
            Ok(Entry::new(&lookup, &record, lineage, cached.edited))
        }
        .await;
        let entry = transaction.finish(saved).await?;
        self.loader.uses.note(&cached.version);
        Ok(self.loader.publish(entry, None))
    }

    /// Deletes what the store has under `id`, expired or not, if `condition` returns true.
    pub async fn delete_if(
        &self,
        id: &str,
        condition: impl Fn(&str, &Lookup) -> Result<bool, Error> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let (lock, loader, id) = (self.loader.lock(id).await?, Arc::clone(&self.loader), id.to_owned());
        let work = async move {
            let mut deleted = commit_deletion(&loader, &id, &condition).await;
            for _ in 0..RETRIES_WHEN_FULL {
                if matches!(deleted, Err(Error::StoreFull(_))) {
                    deleted = commit_deletion(&loader, &id, &condition).await;
                }
            }
            if matches!(deleted, Ok(true) | Err(Error::MapNotFound(_))) {
                loader.cache.remove(&id);
            }
            deleted.map(drop)
        };
        self.tasks.run(lock, work).await
    }

    /// Returns the map at the head of `record`, which is `cached` unless another replica has written it.
    async fn catch_up(
        &self,
        transaction: &mut Transaction<'_>,
        record: &Record,
        cached: &Entry,
    ) -> Result<Lineage, Error> {
        let lineage = self.under_lock.rebuild(&mut transaction.session, record, Some(&cached.lineage)).await?;
        // Under the write lock no revision can be deleted, so a missing one is damage.
        lineage.ok_or_else(|| missing_head(record))
    }

    async fn admit(&self, freed_bytes: usize) -> Result<(), Error> {
        self.loader.evictor.admit(freed_bytes, self.indexer.interrupt()).await
    }
}

/// Returns whether `condition` held.
async fn commit_deletion(
    loader: &Loader,
    id: &str,
    condition: impl Fn(&str, &Lookup) -> Result<bool, Error>,
) -> Result<bool, Error> {
    let mut transaction = loader.store.write(Some(id)).await?;
    let deleted = async {
        let lookup = loader.find(&mut transaction.session, id).await?;
        let holds = condition(id, &lookup)?;
        if let Some(record) = lookup.record.as_ref().filter(|_| holds) {
            transaction.remove(&lookup, record).await?;
        }
        Ok(holds)
    }
    .await;
    transaction.finish(deleted).await
}

/// Refuses an edit that grows the cost table past what an upload takes, as the map's `/grid` could not be uploaded.
fn check_cost_count(old: &PreparedMap, new: &PreparedMap) -> Result<(), Fault> {
    let count = new.costs().table.len();
    // A stored map that is past the limit already can still be edited.
    if count <= MAX_TERRAINS.max(old.costs().table.len()) {
        return Ok(());
    }
    let detail = format!(
        "with this edit the map's costs would name {count} terrains, more than {MAX_TERRAINS}; no flag raises that limit"
    );
    Err(Fault::new(FaultKind::TooLarge, detail).at("/costs"))
}
