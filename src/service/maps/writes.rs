//! Uploads, edits, clones and deletions.
//!
//! Each does its slow work first, and then checks and writes in one transaction of the store.

use std::sync::Arc;
use std::time::Instant;

use super::cache::Entry;
use super::lineage::{Lineage, edit_work, map_work};
use super::loading::missing_head;
use super::{Inner, MAX_ID_BYTES, MapVersion, Maps, Precondition, is_id, not_found, quoted};
use crate::engine::{Edit, Fault, FaultKind, PreparedMap};
use crate::service::Error;
use crate::store::{Found, NEVER, NO_PARENT, Record, Revision, Transaction, codec};

/// About 136 years.
const MAX_TTL_SECONDS: u64 = u32::MAX as u64;

impl Maps {
    /// Stores a map under a new random id.
    pub async fn create(&self, map: PreparedMap, ttl_seconds: u64) -> Result<Arc<MapVersion>, Error> {
        Ok(self.put(&random_id()?, map, ttl_seconds, &Precondition::default()).await?.0)
    }

    /// Stores or replaces a map. Says too whether it is new.
    pub async fn put(
        &self,
        id: &str,
        map: PreparedMap,
        ttl_seconds: u64,
        precondition: &Precondition,
    ) -> Result<(Arc<MapVersion>, bool), Error> {
        check_id(id)?;
        check_ttl(ttl_seconds)?;
        let (inner, durable) = (Arc::clone(&self.inner), self.inner.store.is_durable());
        let encoded = inner.run(map_work(&map) * 4, move || {
            map.prepare();
            (if durable { codec::encode_map(&map) } else { Vec::new() }, Arc::new(map))
        });
        let (body, map) = encoded.await?;
        let upload = Upload { id: id.to_owned(), map, body, ttl_seconds, precondition: precondition.clone() };
        self.inner.detached(inner.turn(id).await?, async move { inner.upload(upload).await }).await
    }

    /// Applies all of `edit` or none. If it is empty and there is no new `ttl_seconds`, it only renews the expiry.
    pub async fn edit(
        &self,
        id: &str,
        edit: Edit,
        ttl_seconds: Option<u64>,
        precondition: &Precondition,
    ) -> Result<Arc<MapVersion>, Error> {
        check_may_exist(id)?;
        check_ttl(ttl_seconds.unwrap_or(0))?;
        let inner = Arc::clone(&self.inner);
        let patch = Patch { id: id.to_owned(), edit: Arc::new(edit), ttl_seconds, precondition: precondition.clone() };
        self.inner.detached(inner.turn(id).await?, async move { inner.patch(patch).await }).await
    }

    /// Copies `source` to `id`, or to a new random id. `If-Match` is about the source, `If-None-Match` about the copy.
    pub async fn clone_map(
        &self,
        source: &str,
        id: Option<&str>,
        ttl_seconds: u64,
        precondition: &Precondition,
    ) -> Result<Arc<MapVersion>, Error> {
        check_may_exist(source)?;
        let id = id.map_or_else(random_id, |id| Ok(id.to_owned()))?;
        check_id(&id).map_err(|fault| fault.at("/id"))?;
        check_ttl(ttl_seconds)?;
        let inner = Arc::clone(&self.inner);
        // Always in the same order, or two opposite copies would wait for each other.
        let (first, second) = (source.min(&id), source.max(&id));
        let turns = (inner.turn(first).await?, if first == second { None } else { Some(inner.turn(second).await?) });
        let copy = Copying { source: source.to_owned(), id, ttl_seconds, precondition: precondition.clone() };
        self.inner.detached(turns, async move { inner.copy(copy).await }).await
    }

    pub async fn delete(&self, id: &str, precondition: &Precondition) -> Result<(), Error> {
        check_may_exist(id)?;
        let precondition = precondition.clone();
        let choose = move |id: &str, found: &Found| {
            precondition.check(id, Some(found.live().ok_or_else(|| not_found(id))?.version)).map(|()| true)
        };
        self.inner.delete_if(id, choose).await
    }
}

struct Upload {
    id: String,
    map: Arc<PreparedMap>,
    body: Vec<u8>,
    ttl_seconds: u64,
    precondition: Precondition,
}

struct Patch {
    id: String,
    edit: Arc<Edit>,
    ttl_seconds: Option<u64>,
    precondition: Precondition,
}

/// An edit, applied to the revision `parent` but not stored yet.
struct Draft {
    parent: u64,
    map: Arc<PreparedMap>,
    body: Vec<u8>,
    work: u64,
}

struct Copying {
    source: String,
    id: String,
    ttl_seconds: u64,
    precondition: Precondition,
}

/// Ends a transaction, and gives the `outcome` of its write once that is durable.
pub(super) async fn commit<T>(transaction: Transaction<'_>, outcome: Result<T, Error>) -> Result<T, Error> {
    let committed = transaction.commit().await;
    outcome.and_then(|value| committed.map(|()| value).map_err(Error::from))
}

impl Inner {
    async fn upload(&self, upload: Upload) -> Result<(Arc<MapVersion>, bool), Error> {
        self.admit(self.cache.peek(&upload.id).map_or(0, |replaced| replaced.snapshot.map.bytes())).await?;
        let mut transaction = self.store.write().await?;
        let outcome = write_upload(&mut transaction, upload).await;
        let (entry, created) = commit(transaction, outcome).await?;
        entry.snapshot.map.request_index();
        let snapshot = self.publish(entry, None);
        self.indexer.wake();
        Ok((snapshot, created))
    }

    async fn patch(&self, patch: Patch) -> Result<Arc<MapVersion>, Error> {
        let before = self.cached_or_fetched(&patch.id).await?;
        let draft = self.draft(&before.lineage, &patch.edit).await;
        let mut transaction = self.store.write().await?;
        let outcome = self.write_patch(&mut transaction, &patch, &before, draft).await;
        let mut entry = commit(transaction, outcome).await?;
        self.fold_if_due(&mut entry.lineage);
        Ok(self.publish(entry, None))
    }

    /// `None` for an edit that changes nothing.
    async fn draft(&self, lineage: &Lineage, edit: &Arc<Edit>) -> Result<Option<Draft>, Error> {
        if edit.is_empty() {
            return Ok(None);
        }
        let (parent, edit) = (lineage.head.clone(), Arc::clone(edit));
        let (work, max_area) = (edit_work(&edit, &parent.map), self.limits.max_cells.saturating_mul(4));
        let drafted = self.run(work, move || {
            let map = Arc::new(parent.map.edited(&edit, max_area)?);
            Ok::<_, Fault>(Draft { parent: parent.number, map, body: codec::encode_edit(&edit), work })
        });
        let draft = drafted.await??;
        self.prepare(&draft.map).await?;
        self.admit(0).await?;
        Ok(Some(draft))
    }

    async fn write_patch(
        &self,
        transaction: &mut Transaction<'_>,
        patch: &Patch,
        before: &Entry,
        mut draft: Result<Option<Draft>, Error>,
    ) -> Result<Entry, Error> {
        let found = transaction.session.find(&patch.id).await?;
        let old = self.live(&patch.id, &found)?;
        patch.precondition.check(&patch.id, Some(old.version))?;
        let mut lineage = self.locked_lineage(transaction, old, before).await?;
        if old.head != before.lineage.head.number {
            // Another replica got in first. Redoing the edit in the transaction, rather than after it,
            // keeps a busy replica from getting in first every time.
            draft = self.draft(&lineage, &patch.edit).await;
        }
        let (draft, stamp) = (draft?, found.next_stamp());
        let head = draft.as_ref().map(|draft| Revision { number: stamp, parent: draft.parent, body: &draft.body });
        if let Some(draft) = &draft {
            lineage.advance(stamp, Arc::clone(&draft.map), draft.work);
        }
        let mut record = record(&patch.id, &found, &lineage, patch.ttl_seconds.unwrap_or(old.ttl_seconds));
        if draft.is_none() && patch.ttl_seconds.is_none() {
            record.version = old.version;
        }
        transaction.save(&found, &record, head).await?;
        let mut entry = Entry::new(&found, &record, lineage);
        entry.edited = if draft.is_some() { Some(Instant::now()) } else { before.edited };
        Ok(entry)
    }

    async fn copy(&self, copy: Copying) -> Result<Arc<MapVersion>, Error> {
        let source = self.cached_or_fetched(&copy.source).await?;
        let admitted = self.admit(0).await;
        let mut transaction = self.store.write().await?;
        let outcome = self.write_copy(&mut transaction, &copy, &source, admitted).await;
        Ok(self.publish(commit(transaction, outcome).await?, None))
    }

    async fn write_copy(
        &self,
        transaction: &mut Transaction<'_>,
        copy: &Copying,
        source: &Entry,
        admitted: Result<(), Error>,
    ) -> Result<Entry, Error> {
        let found = transaction.session.find(&copy.source).await?;
        let original = self.live(&copy.source, &found)?;
        copy.precondition.check_if_match(&copy.source, Some(original.version))?;
        let mut lineage = self.locked_lineage(transaction, original, source).await?;
        // Only a store that loads maps again has use for the revision that they branch off at.
        if self.store.is_durable() {
            lineage.branch();
        }
        let found = transaction.session.find(&copy.id).await?;
        if let Some(taken) = found.live() {
            copy.precondition.check_if_none_match(&copy.id, Some(taken.version))?;
            return Err(Error::MapExists(format!("there is already a map {}", quoted(&copy.id))));
        }
        admitted?;
        let record = record(&copy.id, &found, &lineage, copy.ttl_seconds);
        transaction.save(&found, &record, None).await?;
        let mut entry = Entry::new(&found, &record, lineage);
        entry.edited = source.edited;
        Ok(entry)
    }

    /// Deletes what the store has under `id`, expired or not, if `choose` says so.
    pub(super) async fn delete_if(
        self: &Arc<Self>,
        id: &str,
        choose: impl FnOnce(&str, &Found) -> Result<bool, Error> + Send + 'static,
    ) -> Result<(), Error> {
        let (turn, inner, id) = (self.turn(id).await?, Arc::clone(self), id.to_owned());
        self.detached(turn, async move {
            let mut transaction = inner.store.write().await?;
            let outcome = write_deletion(&mut transaction, &id, choose).await;
            let outcome = commit(transaction, outcome).await;
            if matches!(outcome, Ok(true) | Err(Error::MapNotFound(_))) {
                inner.cache.remove(&id);
            }
            outcome.map(drop)
        })
        .await
    }

    /// An entry to start from. It may be behind the store. The caller has the map's turn.
    async fn cached_or_fetched(&self, id: &str) -> Result<Arc<Entry>, Error> {
        match self.cache.peek(id) {
            Some(entry) => Ok(entry),
            None => {
                let entry = Arc::new(self.fetch(id).await?);
                self.publish(Arc::clone(&entry), None);
                Ok(entry)
            }
        }
    }

    /// In a transaction no revision can go away, so one that is missing is damage.
    async fn locked_lineage(
        &self,
        transaction: &mut Transaction<'_>,
        record: &Record,
        cached: &Entry,
    ) -> Result<Lineage, Error> {
        self.lineage(&mut transaction.session, record, Some(cached)).await?.ok_or_else(|| missing_head(record))
    }
}

async fn write_upload(transaction: &mut Transaction<'_>, upload: Upload) -> Result<(Entry, bool), Error> {
    let found = transaction.session.find(&upload.id).await?;
    upload.precondition.check(&upload.id, found.live().map(|old| old.version))?;
    let lineage = Lineage::base(found.next_stamp(), upload.map);
    let record = record(&upload.id, &found, &lineage, upload.ttl_seconds);
    let base = Revision { number: record.head, parent: NO_PARENT, body: &upload.body };
    transaction.save(&found, &record, Some(base)).await?;
    Ok((Entry::new(&found, &record, lineage), found.live().is_none()))
}

async fn write_deletion(
    transaction: &mut Transaction<'_>,
    id: &str,
    choose: impl FnOnce(&str, &Found) -> Result<bool, Error>,
) -> Result<bool, Error> {
    let found = transaction.session.find(id).await?;
    let chosen = choose(id, &found)?;
    if let Some(record) = found.record.as_ref().filter(|_| chosen) {
        transaction.remove(&found, record).await?;
    }
    Ok(chosen)
}

/// The record of a new version, to replace what was `found`.
fn record(id: &str, found: &Found, lineage: &Lineage, ttl_seconds: u64) -> Record {
    Record {
        id: id.to_owned(),
        version: found.next_stamp(),
        head: lineage.head.number,
        ttl_seconds,
        expires_at: if ttl_seconds == 0 { NEVER } else { found.now + ttl_seconds * 1000 },
        outline: codec::encode_outline(&lineage.head.map),
        intact: true,
    }
}

/// 128 random bits, which no other map has.
fn random_id() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Error::Internal(format!("the system gives no random id: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn check_id(id: &str) -> Result<(), Fault> {
    if is_id(id) {
        return Ok(());
    }
    let detail = format!(
        "{} is not a valid id: an id has 1 to {MAX_ID_BYTES} ASCII letters, digits and the signs . _ : - \
         and starts with a letter or a digit",
        quoted(id)
    );
    Err(Fault::new(FaultKind::InvalidField, detail))
}

fn check_may_exist(id: &str) -> Result<(), Error> {
    if is_id(id) { Ok(()) } else { Err(not_found(id)) }
}

fn check_ttl(ttl_seconds: u64) -> Result<(), Fault> {
    if ttl_seconds <= MAX_TTL_SECONDS {
        return Ok(());
    }
    let detail = format!("ttl_seconds must be at most {MAX_TTL_SECONDS}, or 0 for never, not {ttl_seconds}");
    Err(Fault::field("/ttl_seconds", detail))
}
