//! Group commit: writes that arrive together share one transaction, and so one wait for the disk.
//!
//! A write runs its statements, leaves the transaction open and goes to the back of the queue. The writes that
//! were waiting add their statements, and the first write to reach the front again commits for all.

use std::time::{Duration, Instant};

use tokio::sync::{Mutex, MutexGuard, oneshot};

use super::connection::{Connection, Row, Value};
use super::database::{Database, SHORT_TIMEOUT};
use crate::store::StoreError;

/// Bounds the time for which other replicas are kept from writing.
const MAX_WRITES: usize = 64;

/// The lock for which writes queue. It holds the open transaction while writes wait for its commit.
pub type WriteQueue = Mutex<Option<OpenTransaction>>;

/// Dropping it rolls it back, and fails the writes in it.
pub struct OpenTransaction {
    connection: Connection,
    /// The longest timeout of any of its statements, which the commit gets too.
    timeout: Duration,
    waiting: Vec<oneshot::Sender<Result<(), StoreError>>>,
}

/// One write's exclusive use of the open transaction.
pub struct WriteLock<'a> {
    database: &'a Database,
    /// Taken out of `guard` and dropped before it, so a write that stops half way is never committed.
    open: Option<OpenTransaction>,
    guard: MutexGuard<'a, Option<OpenTransaction>>,
}

fn rolled_back() -> StoreError {
    StoreError::Unavailable("the store failed during another write, and this one was undone with it".into())
}

impl<'a> WriteLock<'a> {
    pub async fn take(database: &'a Database, queue: &'a WriteQueue) -> Result<Self, StoreError> {
        let arrived = Instant::now();
        let mut guard = queue.lock().await;
        let open = match guard.take() {
            Some(open) => open,
            None => {
                database.fail_if_stalled_since(arrived)?;
                OpenTransaction { connection: database.begin().await?, timeout: SHORT_TIMEOUT, waiting: Vec::new() }
            }
        };
        Ok(Self { database, open: Some(open), guard })
    }

    pub async fn run(
        &mut self,
        sql: &'static str,
        values: &[Value<'_>],
        timeout: Duration,
    ) -> Result<Vec<Row>, StoreError> {
        let mut open = self.open.take().ok_or_else(rolled_back)?;
        open.timeout = open.timeout.max(timeout);
        let rows = self.database.supervise(timeout, open.connection.run(sql, values)).await;
        match &rows {
            Ok(_) => self.open = Some(open),
            Err(error @ StoreError::Full(_)) => open.end(self.database, Err(error.clone())).await,
            Err(_) => open.end(self.database, Err(rolled_back())).await,
        }
        rows
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        let Self { database, open, mut guard } = self;
        let mut open = open.ok_or_else(rolled_back)?;
        let (sender, mut outcome) = oneshot::channel();
        open.waiting.push(sender);
        if open.waiting.len() < MAX_WRITES {
            let queue = MutexGuard::mutex(&guard);
            *guard = Some(open);
            drop(guard);
            guard = tokio::select! {
                biased;
                outcome = &mut outcome => return outcome.unwrap_or_else(|_| Err(rolled_back())),
                guard = queue.lock() => guard,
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
    async fn commit(mut self, database: &Database) {
        let outcome = database.supervise(self.timeout, self.connection.run("COMMIT", &[])).await;
        let outcome = outcome.map(drop).map_err(|error| match error {
            StoreError::Unavailable(cause) => {
                StoreError::Unavailable(format!("{cause}; the write may have been stored, so read the map's version"))
            }
            error => error,
        });
        self.end(database, outcome).await;
    }

    /// Tells each write of the `outcome`, and keeps the connection if it is fit for another transaction.
    async fn end(mut self, database: &Database, outcome: Result<(), StoreError>) {
        let reusable = match (&outcome, &self.connection) {
            (Ok(()), _) => true,
            // A new connection may need room that a full disk lacks. SQLite has often rolled back by
            // itself, and then refuses to. Once its log is in the file, the next write reuses the log's room.
            (Err(StoreError::Full(_)), Connection::Sqlite(_)) => {
                let _ = self.connection.run("ROLLBACK", &[]).await;
                let _ = self.connection.run("PRAGMA wal_checkpoint", &[]).await;
                self.connection.run("BEGIN; ROLLBACK", &[]).await.is_ok()
            }
            (Err(_), _) => false,
        };
        if reusable {
            database.put_back(self.connection);
        }
        for write in self.waiting {
            let _ = write.send(outcome.clone());
        }
    }
}
