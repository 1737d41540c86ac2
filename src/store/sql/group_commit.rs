//! Group commit: writes that arrive together share one transaction, and so one wait for the disk.
//!
//! A write adds its rows, leaves the transaction open and goes to the back of the queue. The writes that were waiting
//! add theirs, and the first write to reach the front again sends all rows and commits. The first also looks up the maps
//! of those behind it, so most writes make no call to the database of their own.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::sync::{Mutex, MutexGuard, oneshot};

use super::connection::Connection;
use super::database::{Database, SHORT_TIMEOUT, timeout_for};
use super::row::{Row, Value};
use super::unsent::UnsentRows;
use super::{postgres, room, schema};
use crate::lock::locked;
use crate::store::{FORMAT, Lookup, StoreError};

/// Bounds the time for which other replicas are kept from writing.
const MAX_WRITES: usize = 128;

#[derive(Default)]
pub struct WriteQueue {
    /// The lock for which writes queue. It holds the open transaction while writes wait for its commit.
    pub turn: Mutex<Option<OpenTransaction>>,
    /// The maps of the writes that wait for their first turn.
    queued_ids: std::sync::Mutex<Vec<String>>,
}

/// Dropping it rolls it back, and fails the writes in it.
pub struct OpenTransaction {
    connection: Connection,
    pub unsent: UnsentRows,
    /// What was looked up for writes that have not had their turn, by id.
    pub lookups: HashMap<String, Lookup>,
    /// Whether it deletes a map.
    pub deletes: bool,
    /// The timeout that the database gives the next statement.
    timeout: Duration,
    /// The bytes of all revisions that it writes, by which the commit gets its timeout.
    written: usize,
    /// Once it is committed, the store has this format or a later one.
    format: u8,
    waiting: Vec<oneshot::Sender<Result<(), StoreError>>>,
}

/// One write's exclusive use of the open transaction.
pub struct WriteLock<'a> {
    database: &'a Database,
    queue: &'a WriteQueue,
    /// Taken out of `guard` and dropped before it, so a write that stops half way is never committed.
    open: Option<OpenTransaction>,
    guard: MutexGuard<'a, Option<OpenTransaction>>,
}

fn rolled_back() -> StoreError {
    StoreError::Unavailable("the store failed during another write, and this one was undone with it".into())
}

impl<'a> WriteLock<'a> {
    /// `id` is the map that the write will look up, if any.
    pub async fn take(database: &'a Database, queue: &'a WriteQueue, id: Option<&str>) -> Result<Self, StoreError> {
        locked(&queue.queued_ids).extend(id.map(str::to_owned));
        let guard = database.queue(queue.turn.lock()).await;
        locked(&queue.queued_ids).retain(|queued| Some(queued.as_str()) != id);
        let mut guard = guard?;
        let open = match guard.take() {
            Some(open) => open,
            None => OpenTransaction::new(database.begin().await?, database.format.load(Ordering::Relaxed)),
        };
        Ok(Self { database, queue, open: Some(open), guard })
    }

    pub fn open(&mut self) -> Result<&mut OpenTransaction, StoreError> {
        self.open.as_mut().ok_or_else(rolled_back)
    }

    /// Returns the maps of the writes that may yet join this transaction.
    pub fn ids_behind(&self) -> Vec<String> {
        locked(&self.queue.queued_ids).iter().take(MAX_WRITES - 1).cloned().collect()
    }

    /// Runs a statement that sees every write so far, and may change anything.
    pub async fn run(&mut self, sql: &str, values: &[Value<'_>], timeout: Duration) -> Result<Vec<Row>, StoreError> {
        let mut open = self.open.take().ok_or_else(rolled_back)?;
        open.lookups.clear();
        let rows = async {
            open.send_rows(self.database).await?;
            open.run(self.database, sql, values, timeout).await
        };
        let rows = rows.await;
        self.keep_unless_failed(open, rows).await
    }

    /// Runs a short query that does not see the unsent rows.
    pub async fn peek(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<Row>, StoreError> {
        let mut open = self.open.take().ok_or_else(rolled_back)?;
        let rows = open.run(self.database, sql, values, SHORT_TIMEOUT).await;
        self.keep_unless_failed(open, rows).await
    }

    async fn keep_unless_failed<T>(
        &mut self,
        open: OpenTransaction,
        result: Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        match &result {
            Ok(_) => self.open = Some(open),
            Err(error @ StoreError::Full(_)) => open.end(self.database, Err(error.clone())).await,
            Err(_) => open.end(self.database, Err(rolled_back())).await,
        }
        result
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        let Self { database, queue, open, mut guard } = self;
        let mut open = open.ok_or_else(rolled_back)?;
        let (sender, mut outcome) = oneshot::channel();
        open.waiting.push(sender);
        if open.waiting.len() < MAX_WRITES {
            *guard = Some(open);
            drop(guard);
            guard = tokio::select! {
                biased;
                outcome = &mut outcome => return outcome.unwrap_or_else(|_| Err(rolled_back())),
                guard = queue.turn.lock() => guard,
            };
            // If another write has just ended this one's transaction, a newer one is committed early: no harm.
            if let Some(open) = guard.take() {
                open.commit(database).await;
            }
        } else {
            open.commit(database).await;
        }
        drop(guard);
        outcome.await.unwrap_or_else(|_| Err(rolled_back()))
    }
}

impl OpenTransaction {
    fn new(connection: Connection, format: u8) -> Self {
        Self {
            connection,
            unsent: UnsentRows::default(),
            lookups: HashMap::new(),
            deletes: false,
            timeout: SHORT_TIMEOUT,
            written: 0,
            format,
            waiting: Vec::new(),
        }
    }

    /// Runs a statement. If it stores a blob of a newer format than the store has, raises the store first.
    async fn run(
        &mut self,
        database: &Database,
        sql: &str,
        values: &[Value<'_>],
        timeout: Duration,
    ) -> Result<Vec<Row>, StoreError> {
        if std::mem::replace(&mut self.timeout, timeout) != timeout && database.is_postgres() {
            database.supervise(SHORT_TIMEOUT, self.connection.run(&postgres::set_timeout(timeout), &[])).await?;
        }
        for value in values {
            let Value::Blob(blob) = value else { continue };
            self.written += blob.len();
            if let Some(&needed) = blob.first().filter(|needed| (self.format + 1..=FORMAT).contains(needed)) {
                database.supervise(timeout, schema::raise(&mut self.connection, needed)).await?;
                self.format = needed;
            }
        }
        database.supervise(timeout, self.connection.run(sql, values)).await
    }

    async fn send_rows(&mut self, database: &Database) -> Result<(), StoreError> {
        let rows = std::mem::take(&mut self.unsent);
        if rows.is_empty() {
            return Ok(());
        }
        let (sql, values) = rows.statement(database.is_postgres());
        self.run(database, &sql, &values, timeout_for(rows.bytes())).await.map(drop)
    }

    async fn commit(mut self, database: &Database) {
        let outcome = async {
            self.send_rows(database).await?;
            database.reserve_room(&mut self.connection).await?;
            match database.supervise(timeout_for(self.written), self.connection.run("COMMIT", &[])).await {
                Err(StoreError::Unavailable(cause)) => Err(StoreError::Unavailable(format!(
                    "{cause}; the write may have been stored, so read the map's version"
                ))),
                outcome => outcome.map(drop),
            }
        };
        let outcome = outcome.await;
        self.end(database, outcome).await;
    }

    /// Tells each write of the `outcome`, and keeps the connection if it is fit for another transaction.
    async fn end(mut self, database: &Database, outcome: Result<(), StoreError>) {
        let reusable = match &outcome {
            Ok(()) => {
                database.format.fetch_max(self.format, Ordering::Relaxed);
                true
            }
            Err(StoreError::Full(_)) if !database.is_postgres() => {
                room::recover_from_full_disk(&mut self.connection, self.deletes).await
            }
            Err(_) => false,
        };
        if reusable {
            database.put_back(self.connection);
        }
        for write in self.waiting {
            let _ = write.send(outcome.clone());
        }
    }
}
