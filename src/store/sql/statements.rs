//! The statements, which are the same in both databases.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::database::{Database, LONG_TIMEOUT, SHORT_TIMEOUT, timeout_for};
use super::group_commit::{OpenTransaction, WriteLock};
use super::row::Value::{self, Blob, Number, Text};
use super::row::{Row, only};
use crate::store::{Feed, LogEntry, Lookup, NO_PARENT, Record, Revision, StoreError};

/// The feed keeps at least this many writes. A replica that falls further behind empties its cache.
const KEPT_CHANGES: u64 = 8192;
/// A process shortens the feed with its first write, and again after each so many.
const WRITES_PER_PRUNING: u64 = 1024;

/// Deletes all but the last `$1` changes.
const PRUNE: &str = "
    DELETE FROM gridway_changes WHERE stamp < (SELECT stamp FROM gridway_changes ORDER BY stamp DESC LIMIT 1 OFFSET $1)";

/// Has a row for each of the maps whose parameters replace the `{}`, or one with nulls for a map if there is none.
const FIND: &str = "
    SELECT m.id, m.version, m.head, m.ttl_seconds, m.expires_at, m.checksum, m.outline,
           (SELECT max(stamp) FROM gridway_changes), now_ms
    FROM gridway_clock LEFT JOIN gridway_maps m ON m.id IN ({})";

const LIST: &str = "
    SELECT id, version, head, ttl_seconds, expires_at, checksum, outline FROM gridway_maps
    WHERE id > $1 AND (expires_at <= 0 OR expires_at > (SELECT now_ms FROM gridway_clock))
    ORDER BY id LIMIT $2";

const EXPIRED: &str = "
    SELECT id FROM gridway_maps WHERE expires_at > 0 AND expires_at <= (SELECT now_ms FROM gridway_clock) LIMIT $1";

/// Walks from the head `$1` of the map `$3` back to the revision `$2`, or else to the base. As a parent is
/// older than its child, the walk ends even in a damaged store.
const HISTORY: &str = "
    WITH RECURSIVE chain (number, parent, child) AS (
        SELECT number, parent, CAST(0 AS BIGINT) FROM gridway_revisions WHERE number = $1
        UNION ALL
        SELECT r.number, r.parent, chain.number FROM chain JOIN gridway_revisions r ON r.number = chain.parent
        WHERE chain.number <> $2 AND r.number < chain.number
    )
    SELECT r.number, r.parent, r.checksum,
           CASE WHEN r.parent <> 0 AND r.number <> $2 THEN r.body END,
           (SELECT 1 FROM gridway_maps WHERE head = r.number AND id <> $3 LIMIT 1) IS NOT NULL
               OR (SELECT 1 FROM gridway_revisions WHERE parent = r.number AND number <> chain.child LIMIT 1) IS NOT NULL
    FROM chain JOIN gridway_revisions r ON r.number = chain.number";

/// Deletes the revision `$1` and its ancestors, up to the first that some map still needs.
const RELEASE: &str = "
    WITH RECURSIVE unused (number, parent) AS (
        SELECT r.number, r.parent FROM gridway_revisions r
        WHERE r.number = $1
            AND (SELECT 1 FROM gridway_maps WHERE head = r.number LIMIT 1) IS NULL
            AND (SELECT 1 FROM gridway_revisions WHERE parent = r.number LIMIT 1) IS NULL
        UNION ALL
        SELECT r.number, r.parent FROM unused JOIN gridway_revisions r ON r.number = unused.parent
        WHERE r.number < unused.number
            AND (SELECT 1 FROM gridway_maps WHERE head = r.number LIMIT 1) IS NULL
            AND (SELECT 1 FROM gridway_revisions WHERE parent = r.number AND number <> unused.number LIMIT 1) IS NULL
    )
    DELETE FROM gridway_revisions WHERE number IN (SELECT number FROM unused)";

/// Where statements run. [`Session`](crate::store::Session) and [`Transaction`](crate::store::Transaction)
/// describe the methods.
pub enum Statements<'a> {
    Reading(&'a Database),
    Writing(Box<WriteLock<'a>>),
}

impl Statements<'_> {
    pub async fn find(&mut self, id: &str) -> Result<Lookup, StoreError> {
        let asked = Instant::now();
        let lock = match self {
            Self::Reading(database) => {
                let row = only(database.query(&find_statement(1), &[Text(id)], SHORT_TIMEOUT).await?)?;
                return lookup(row, asked);
            }
            Self::Writing(lock) => lock,
        };
        let mut found = match lock.open()?.lookups.remove(id) {
            Some(found) => found,
            None => find_with_those_behind(lock, id).await?,
        };
        if let Some((stamp, _)) = lock.open()?.unsent.changes.last() {
            found.stamp = *stamp;
        }
        Ok(found)
    }

    pub async fn list(&mut self, after: &str, limit: usize) -> Result<Vec<Record>, StoreError> {
        // PostgreSQL refuses NUL, and its encoding may be ASCII. Ids are ASCII too, so the page stays the same.
        let after: String = after.chars().take_while(|c| *c != '\0').map(|c| c.min('\x7f')).collect();
        self.run(LIST, &[Text(&after), Number(limit as u64)]).await?.into_iter().map(record).collect()
    }

    pub async fn expired(&mut self, limit: usize) -> Result<Vec<String>, StoreError> {
        self.run(EXPIRED, &[Number(limit as u64)]).await?.iter().map(|row| row.text(0)).collect()
    }

    pub async fn feed(&mut self, since: u64) -> Result<Feed, StoreError> {
        let sql = "SELECT stamp, id FROM gridway_changes WHERE stamp >= $1 ORDER BY stamp";
        match self.run(sql, &[Number(since)]).await?.split_first() {
            Some((seen, new)) if seen.number(0)? == since => {
                let changes = new.iter().map(|row| Ok((row.number(0)?, row.text(1)?)));
                changes.collect::<Result<_, _>>().map(Feed::Listed)
            }
            _ => Ok(Feed::Lost(self.find("").await?.stamp)),
        }
    }

    pub async fn history(&mut self, record: &Record, known: Option<u64>) -> Result<Vec<LogEntry>, StoreError> {
        let values = [Number(record.head), Number(known.unwrap_or(NO_PARENT)), Text(&record.id)];
        let rows = self.run_for(LONG_TIMEOUT, HISTORY, &values).await?;
        let mut log = rows.into_iter().map(log_entry).collect::<Result<Vec<_>, _>>()?;
        log.sort_by_key(|entry| entry.number);
        match log.first() {
            Some(LogEntry { number, edit: Some(_), .. }) => {
                Err(StoreError::damaged(format!("the parent of revision {number} is missing")))
            }
            _ => Ok(log),
        }
    }

    pub async fn base(&mut self, number: u64) -> Result<Option<Vec<u8>>, StoreError> {
        let sql = "SELECT number, parent, checksum, body FROM gridway_revisions WHERE number = $1";
        let rows = self.run_for(LONG_TIMEOUT, sql, &[Number(number)]).await?;
        rows.into_iter().next().map_or(Ok(None), |mut row| checked_body(&mut row))
    }

    pub async fn save(
        &mut self,
        lookup: &Lookup,
        record: &Record,
        head: Option<Revision<'_>>,
    ) -> Result<(), StoreError> {
        let unsent = &mut self.transaction()?.unsent;
        head.into_iter().for_each(|head| unsent.add_revision(head));
        unsent.records.push(record.clone());
        let continued = head.map_or(record.head, |head| head.parent);
        if let Some(old) = lookup.record.as_ref().filter(|old| old.head != continued) {
            self.release(old.head).await?;
        }
        self.announce(lookup.next_stamp(), &record.id).await
    }

    pub async fn remove(&mut self, lookup: &Lookup, record: &Record) -> Result<(), StoreError> {
        self.transaction()?.deletes = true;
        self.run("DELETE FROM gridway_maps WHERE id = $1", &[Text(&record.id)]).await?;
        self.release(record.head).await?;
        self.announce(lookup.next_stamp(), &record.id).await
    }

    pub async fn compact(&mut self, revision: Revision<'_>) -> Result<bool, StoreError> {
        let Some(old_parent) = self.parent_of(revision.number).await?.filter(|parent| *parent != NO_PARENT) else {
            return Ok(true);
        };
        if revision.parent != NO_PARENT && self.parent_of(revision.parent).await?.is_none() {
            return Ok(false);
        }
        let sql = "UPDATE gridway_revisions SET parent = $2, checksum = $3, body = $4 WHERE number = $1";
        let Revision { number, parent, body } = revision;
        let values = [Number(number), Number(parent), Number(revision.checksum()), Blob(body)];
        self.run_for(timeout_for(body.len()), sql, &values).await?;
        self.release(old_parent).await?;
        Ok(true)
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        match self {
            Self::Reading(_) => Ok(()),
            Self::Writing(lock) => lock.commit().await,
        }
    }

    async fn parent_of(&mut self, number: u64) -> Result<Option<u64>, StoreError> {
        let rows = self.run("SELECT parent FROM gridway_revisions WHERE number = $1", &[Number(number)]).await?;
        rows.first().map(|row| row.number(0)).transpose()
    }

    fn transaction(&mut self) -> Result<&mut OpenTransaction, StoreError> {
        match self {
            Self::Writing(lock) => lock.open(),
            Self::Reading(_) => unreachable!("only a transaction has methods that write"),
        }
    }

    async fn release(&mut self, number: u64) -> Result<(), StoreError> {
        self.run(RELEASE, &[Number(number)]).await.map(drop)
    }

    /// Adds a write to the feed that replicas follow.
    async fn announce(&mut self, stamp: u64, id: &str) -> Result<(), StoreError> {
        static WRITES: AtomicU64 = AtomicU64::new(0);
        self.transaction()?.unsent.changes.push((stamp, id.to_owned()));
        if WRITES.fetch_add(1, Ordering::Relaxed).is_multiple_of(WRITES_PER_PRUNING) {
            self.run(PRUNE, &[Number(KEPT_CHANGES)]).await?;
        }
        Ok(())
    }

    async fn run(&mut self, sql: &'static str, values: &[Value<'_>]) -> Result<Vec<Row>, StoreError> {
        self.run_for(SHORT_TIMEOUT, sql, values).await
    }

    async fn run_for(
        &mut self,
        timeout: Duration,
        sql: &'static str,
        values: &[Value<'_>],
    ) -> Result<Vec<Row>, StoreError> {
        match self {
            Self::Reading(database) => database.query(sql, values, timeout).await,
            Self::Writing(lock) => lock.run(sql, values, timeout).await,
        }
    }
}

fn find_statement(maps: usize) -> String {
    let parameters: Vec<String> = (1..=maps).map(|number| format!("${number}")).collect();
    FIND.replace("{}", &parameters.join(","))
}

/// Looks up a map, and in the same statement those of the writes that wait, whose lookups the transaction keeps.
async fn find_with_those_behind(lock: &mut WriteLock<'_>, id: &str) -> Result<Lookup, StoreError> {
    let (asked, behind) = (Instant::now(), lock.ids_behind());
    let ids: Vec<Value> = behind.iter().map(|id| Text(id)).chain([Text(id)]).collect();
    let rows = lock.peek(&find_statement(ids.len()), &ids).await?;
    let mut found = rows.into_iter().map(|row| lookup(row, asked)).collect::<Result<Vec<_>, _>>()?;
    let records = found.iter_mut().filter_map(|lookup| lookup.record.take());
    let mut records: HashMap<String, Record> = records.map(|record| (record.id.clone(), record)).collect();
    let state = only(found)?;
    let mut take = |id: &str| Lookup { record: records.remove(id), ..state };
    let found = take(id);
    lock.open()?.lookups = behind.iter().map(|id| (id.clone(), take(id))).collect();
    Ok(found)
}

fn lookup(row: Row, asked: Instant) -> Result<Lookup, StoreError> {
    let (stamp, now) = (row.number(7)?, row.number(8)?);
    Ok(Lookup { stamp, now, asked, record: if row.is_null(0) { None } else { Some(record(row)?) } })
}

fn record(mut row: Row) -> Result<Record, StoreError> {
    let mut record = Record {
        id: row.text(0)?,
        version: row.number(1)?,
        head: row.number(2)?,
        ttl_seconds: row.number(3)?,
        expires_at: row.number(4)?,
        outline: row.take_blob(6)?,
        intact: true,
    };
    record.intact = record.checksum() == row.number(5)?;
    Ok(record)
}

fn log_entry(mut row: Row) -> Result<LogEntry, StoreError> {
    Ok(LogEntry { number: row.number(0)?, edit: checked_body(&mut row)?, shared: row.number(4)? != 0 })
}

/// Verifies a row that starts with a revision's number, parent, checksum and body. Returns the body.
fn checked_body(row: &mut Row) -> Result<Option<Vec<u8>>, StoreError> {
    if row.is_null(3) {
        return Ok(None);
    }
    let body = row.take_blob(3)?;
    let revision = Revision { number: row.number(0)?, parent: row.number(1)?, body: &body };
    if revision.checksum() != row.number(2)? {
        return Err(StoreError::damaged(format!("revision {} fails its checksum", revision.number)));
    }
    Ok(Some(body))
}
