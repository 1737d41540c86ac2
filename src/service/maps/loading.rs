//! Bringing a map from the store into memory, from the nearest revision that is there already.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::cache::Entry;
use super::lineage::{Lineage, edit_work, map_work};
use super::{Inner, MapVersion, is_id, not_found, quoted};
use crate::engine::{Edit, PreparedMap};
use crate::service::Error;
use crate::store::codec::{self, Outline};
use crate::store::{Found, Record, Session, Step, StoreError};

/// A load starts again if another replica replaces the map between two of its reads.
const ATTEMPTS: usize = 16;

impl Inner {
    /// Answers a query that the cache cannot. Queries that miss together wait for one load.
    pub(super) async fn miss(self: &Arc<Self>, id: &str, min_version: u64) -> Result<Arc<MapVersion>, Error> {
        if !is_id(id) {
            return Err(not_found(id));
        }
        // While the store is down, an outdated map is still the best there is.
        let outdated = || self.cache.peek(id).filter(|entry| entry.serves(min_version));
        if let Some(entry) = outdated().filter(|_| !self.store_up.load(Ordering::Relaxed)) {
            return Ok(Arc::clone(&entry.snapshot));
        }
        let snapshot = match self.load(id, min_version).await {
            Err(error @ Error::StoreUnavailable(_)) => Arc::clone(&outdated().ok_or(error)?.snapshot),
            loaded => loaded?,
        };
        if snapshot.version < min_version {
            let (id, version) = (quoted(id), snapshot.version);
            let detail = format!("min_version is {min_version}, but the map {id} is at version {version}");
            return Err(Error::VersionNotReached(detail));
        }
        Ok(snapshot)
    }

    async fn load(self: &Arc<Self>, id: &str, min_version: u64) -> Result<Arc<MapVersion>, Error> {
        let turn = self.turn(id).await?;
        if let Some(snapshot) = self.cache.hit(id, min_version) {
            return Ok(snapshot);
        }
        self.cache.misses.fetch_add(1, Ordering::Relaxed);
        let (inner, id) = (Arc::clone(self), id.to_owned());
        self.detached(turn, async move { Ok(inner.publish(inner.fetch(&id).await?, None)) }).await
    }

    /// The entry for what the store holds now. The caller has the map's turn.
    pub(super) async fn fetch(&self, id: &str) -> Result<Entry, Error> {
        let mut session = self.store.read().await;
        let mut tried = None;
        for _ in 0..ATTEMPTS {
            let found = session.find(id).await?;
            let record = self.live(id, &found)?;
            if tried.replace(record.head) == Some(record.head) {
                return Err(missing_head(record));
            }
            let cached = self.cache.peek(id);
            if let Some(lineage) = self.lineage(&mut session, record, cached.as_deref()).await? {
                let mut entry = Entry::new(&found, record, lineage);
                entry.edited = cached.and_then(|cached| {
                    if cached.lineage.head.number == record.head { cached.edited } else { Some(Instant::now()) }
                });
                return Ok(entry);
            }
        }
        Err(Error::Overloaded(format!("the map {} is replaced faster than it can be loaded", quoted(id))))
    }

    /// The record that was `found`. If there is none, the cache learns of that too.
    pub(super) fn live<'a>(&self, id: &str, found: &'a Found) -> Result<&'a Record, Error> {
        found.live().ok_or_else(|| {
            self.cache.remove(id);
            not_found(id)
        })
    }

    /// Makes a committed version the one that queries get. It counts as `used` then, or else now.
    pub(super) fn publish(&self, entry: impl Into<Arc<Entry>>, used: Option<u64>) -> Arc<MapVersion> {
        let entry = entry.into();
        let snapshot = Arc::clone(&entry.snapshot);
        if self.store.is_durable() {
            self.revisions.add(&entry.lineage);
        }
        self.cache.insert(entry, used);
        self.evict_to_budget();
        snapshot
    }

    /// The map at the head of `record`. `None` if a revision of it is gone.
    pub(super) async fn lineage(
        &self,
        session: &mut Session<'_>,
        record: &Record,
        cached: Option<&Entry>,
    ) -> Result<Option<Lineage>, Error> {
        let cached = cached.map(|entry| &entry.lineage);
        if let Some(current) = cached.filter(|cached| cached.head.number == record.head && record.intact) {
            return Ok(Some(current.clone()));
        }
        let (outline, explain) = (outline(record)?, |error| unreadable(&record.id, error));
        let steps = session.history(record, cached.map(|cached| cached.head.number)).await.map_err(explain)?;
        let Some(first) = steps.first().map(|step| step.number) else { return Ok(None) };
        let cached = cached.filter(|cached| cached.head.number == first);
        let _turn = if cached.is_none() { Some(self.base_turns.take(first).await) } else { None };
        let start = match cached.cloned().or_else(|| self.nearest_in_memory(&steps)) {
            Some(start) => start,
            None => {
                let Some(body) = session.base(first).await.map_err(explain)? else { return Ok(None) };
                let cells = u64::from(outline.width) * u64::from(outline.height);
                let map = self.run(cells * 4 + body.len() as u64, move || codec::decode_map(&body)).await?;
                Lineage::base(first, Arc::new(map.map_err(explain)?))
            }
        };
        let lineage = self.replay(start, steps, explain).await?;
        self.revisions.add(&lineage);
        Ok(Some(lineage))
    }

    fn nearest_in_memory(&self, steps: &[Step]) -> Option<Lineage> {
        let head = steps.iter().rev().find_map(|step| self.revisions.get(step.number))?;
        let shared = steps.iter().filter(|step| step.shared && step.number < head.number);
        let mut shared = shared.filter_map(|step| self.revisions.get(step.number));
        let root = shared.next();
        Some(Lineage { fork: shared.next_back().or_else(|| root.clone()), root, head })
    }

    /// Applies the `steps` that follow the head of `lineage`, and prepares the result.
    async fn replay(
        &self,
        mut lineage: Lineage,
        mut steps: Vec<Step>,
        explain: impl Fn(StoreError) -> Error,
    ) -> Result<Lineage, Error> {
        steps.retain(|step| step.number >= lineage.head.number);
        let bytes = steps.iter().filter_map(|step| step.edit.as_ref()).map(Vec::len).sum();
        let decode = |step: Step| Ok((step.edit.as_deref().map(codec::decode_edit).transpose()?, step));
        let decoded = self.pool.run_sized(bytes, move || steps.into_iter().map(decode).collect::<Result<Vec<_>, _>>());
        let steps: Vec<(Option<Edit>, Step)> = decoded.await?.map_err(&explain)?;
        let map = &lineage.head.map;
        let edits = steps.iter().filter_map(|(edit, _)| edit.as_ref()).map(|edit| edit_work(edit, map));
        let work = edits.fold(if map.is_prepared() { 0 } else { map_work(map) }, u64::saturating_add);
        let replayed = self.run(work, move || {
            for (edit, step) in steps {
                if let Some(edit) = edit.filter(|_| step.number > lineage.head.number) {
                    let map = &lineage.head.map;
                    let (edited, work) =
                        (map.edited(&edit, u64::MAX).map_err(StoreError::damaged)?, edit_work(&edit, map));
                    lineage.advance(step.number, Arc::new(edited), work);
                }
                if step.shared {
                    // Before the next edit, so that the maps which descend from it share its view too.
                    lineage.head.map.prepare();
                    lineage.branch();
                }
            }
            Ok(lineage)
        });
        let lineage = replayed.await?.map_err(explain)?;
        self.prepare(&lineage.head.map).await?;
        Ok(lineage)
    }

    pub(super) async fn prepare(&self, map: &Arc<PreparedMap>) -> Result<(), Error> {
        if map.is_prepared() {
            return Ok(());
        }
        let map = Arc::clone(map);
        self.run(map_work(&map), move || map.prepare()).await
    }

    /// Runs a small job here and now, and a larger one in the pool's lane for its size.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: u64,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        // A cell takes about as long as a byte of a body.
        self.pool.run_sized(usize::try_from(work).unwrap_or(usize::MAX), job).await
    }
}

pub(super) fn outline(record: &Record) -> Result<Outline, Error> {
    if !record.intact {
        return Err(unreadable(&record.id, StoreError::damaged("its record fails its checksum")));
    }
    codec::decode_outline(&record.outline).map_err(|error| unreadable(&record.id, error))
}

pub(super) fn missing_head(record: &Record) -> Error {
    unreadable(&record.id, StoreError::damaged(format!("revision {} is missing", record.head)))
}

/// Names the map, if it is the map that is at fault.
fn unreadable(id: &str, error: StoreError) -> Error {
    match error {
        StoreError::Unreadable(cause) => {
            Error::Internal(format!("the stored map {} cannot be read: {cause}. PUT replaces it", quoted(id)))
        }
        error => error.into(),
    }
}
