//! Rebuilding a stored map: from the nearest revision that is in memory, or else its base, through its log of edits.

use std::sync::Arc;
use std::time::Duration;

use super::id::quoted;
use super::key_lock::KeyLocks;
use super::lineage::{Lineage, LiveRevisions};
use crate::engine::{Edit, PreparedMap};
use crate::service::{Error, JobKind, Pool, estimate};
use crate::store::{LogEntry, Record, Session, StoreError, codec};

pub struct Replayer {
    revisions: Arc<LiveRevisions>,
    /// Locked by the number of a base revision, so that clones which load together decode it once.
    bases: KeyLocks<u64>,
    pool: Pool,
    kind: JobKind,
}

impl Replayer {
    pub fn new(revisions: &Arc<LiveRevisions>, pool: &Pool, kind: JobKind) -> Self {
        Self { revisions: Arc::clone(revisions), bases: KeyLocks::default(), pool: pool.clone(), kind }
    }

    /// Rebuilds the map at the head of `record`, starting from `cached` if that leads there. Returns `None` if one of
    /// its revisions is gone.
    pub async fn rebuild(
        &self,
        session: &mut Session<'_>,
        record: &Record,
        cached: Option<&Lineage>,
    ) -> Result<Option<Lineage>, Error> {
        if let Some(current) = cached.filter(|cached| cached.head.number == record.head && record.intact) {
            return Ok(Some(current.clone()));
        }
        let explain = |error| unreadable(&record.id, error);
        let summary = codec::decode_summary(record).map_err(explain)?;
        let log = session.history(record, cached.map(|cached| cached.head.number)).await.map_err(explain)?;
        let Some(first) = log.first().map(|entry| entry.number) else { return Ok(None) };
        let cached = cached.filter(|cached| cached.head.number == first);
        let _lock = if cached.is_none() { Some(self.bases.lock(first).await) } else { None };
        let start = match cached.cloned().or_else(|| self.revisions.newest_in(&log)) {
            Some(start) => start,
            None => {
                let Some(body) = session.base(first).await.map_err(explain)? else { return Ok(None) };
                let cells = u64::from(summary.width) * u64::from(summary.height);
                let time = 4 * estimate::cells(cells) + estimate::parsing(body.len());
                let map = self.pool.run(self.kind, time, move || codec::decode_map(&body)).await?;
                Lineage::base(first, Arc::new(map.map_err(explain)?))
            }
        };
        let lineage = self.replay(&record.id, start, log).await?;
        prepare(&self.pool, self.kind, &lineage.head.map).await?;
        self.revisions.add(&lineage);
        Ok(Some(lineage))
    }

    /// Decodes and applies the entries of `log` that follow the head of `lineage`.
    async fn replay(&self, id: &str, lineage: Lineage, mut log: Vec<LogEntry>) -> Result<Lineage, Error> {
        log.retain(|entry| entry.number >= lineage.head.number);
        let bytes = log.iter().filter_map(|entry| entry.edit.as_ref()).map(Vec::len).sum();
        let decode = |entry: LogEntry| Ok((entry.edit.as_deref().map(codec::decode_edit).transpose()?, entry));
        let decoded = self.pool.run(self.kind, estimate::parsing(bytes), move || {
            log.into_iter().map(decode).collect::<Result<Vec<_>, _>>()
        });
        let log = decoded.await?.map_err(|error| unreadable(id, error))?;
        let map = &lineage.head.map;
        let edits = log.iter().filter_map(|(edit, _)| edit.as_ref()).map(|edit| estimate::edit(edit, map));
        let preparing = if map.is_prepared() { Duration::ZERO } else { estimate::whole_map(map) };
        let time = edits.fold(preparing, Duration::saturating_add);
        self.pool.run(self.kind, time, move || apply(lineage, log)).await?.map_err(|error| unreadable(id, error))
    }
}

/// Builds the view for the map's own rules if it is missing, so that no query has to.
pub async fn prepare(pool: &Pool, kind: JobKind, map: &Arc<PreparedMap>) -> Result<(), Error> {
    if map.is_prepared() {
        return Ok(());
    }
    let map = Arc::clone(map);
    pool.run(kind, estimate::whole_map(&map), move || map.prepare()).await
}

/// Applies stored edits, without the limits on new ones: what was once accepted must always load.
fn apply(mut lineage: Lineage, log: Vec<(Option<Edit>, LogEntry)>) -> Result<Lineage, StoreError> {
    for (edit, entry) in log {
        if let Some(edit) = edit.filter(|_| entry.number > lineage.head.number) {
            let map = &lineage.head.map;
            let (edited, time) =
                (map.edited(&edit, u64::MAX).map_err(StoreError::damaged)?, estimate::edit(&edit, map));
            lineage.advance(entry.number, Arc::new(edited), time);
        }
        if entry.shared {
            // Before the next edit, so that the maps which descend from it share its view too.
            lineage.head.map.prepare();
            lineage.branch();
        }
    }
    Ok(lineage)
}

pub fn missing_head(record: &Record) -> Error {
    unreadable(&record.id, StoreError::damaged(format!("revision {} is missing", record.head)))
}

/// Converts a store's error, and names the map if its stored data is at fault.
fn unreadable(id: &str, error: StoreError) -> Error {
    match error {
        StoreError::Damaged(_) | StoreError::Unreadable(_) => {
            Error::Internal(format!("the stored map {} cannot be read: {error}. PUT replaces it", quoted(id)))
        }
        error => error.into(),
    }
}
