//! Writes that arrive together share one transaction, and so one wait for the disk.
//!
//! A write runs its statements, leaves the transaction open and queues for it again. The writes that
//! were waiting add theirs meanwhile, and the first to come round a second time commits for all.

use std::time::{Duration, Instant};

use tokio::sync::{MutexGuard, oneshot};

use super::connection::{Connection, Row, Value};
use super::{BRIEF, Database, Target};
use crate::store::StoreError;

/// Bounds the time for which other replicas are kept from writing.
const MAX_WRITES: usize = 64;

/// An open transaction. Dropping it rolls it back, and fails the writes in it.
pub struct Batch {
    connection: Connection,
    /// The longest that any of its statements was allowed. The commit is allowed as long.
    patience: Duration,
    waiting: Vec<oneshot::Sender<Result<(), StoreError>>>,
}

/// One write's turn at the open transaction.
pub struct Writing<'a> {
    database: &'a Database,
    /// Held apart from `turn` and dropped before it, so a write that stops half way is never committed.
    batch: Option<Batch>,
    turn: MutexGuard<'a, Option<Batch>>,
}

fn rolled_back() -> StoreError {
    StoreError::Unavailable("the store failed during another write, and this one was undone with it".into())
}

impl<'a> Writing<'a> {
    pub async fn begin(database: &'a Database) -> Result<Self, StoreError> {
        let arrived = Instant::now();
        let mut turn = database.batch.lock().await;
        let batch = match turn.take() {
            Some(batch) => batch,
            None => {
                database.answered_since(arrived)?;
                let (connection, _) = database.start(database.dialect().begin, &[], BRIEF).await?;
                Batch { connection, patience: BRIEF, waiting: Vec::new() }
            }
        };
        Ok(Self { database, batch: Some(batch), turn })
    }

    pub async fn run(
        &mut self,
        sql: &'static str,
        values: &[Value<'_>],
        patience: Duration,
    ) -> Result<Vec<Row>, StoreError> {
        let mut batch = self.batch.take().ok_or_else(rolled_back)?;
        batch.patience = batch.patience.max(patience);
        let rows = self.database.watched(patience, batch.connection.run(sql, values)).await;
        match &rows {
            Ok(_) => self.batch = Some(batch),
            Err(error @ StoreError::Full(_)) => batch.end(self.database, Err(error.clone())).await,
            Err(_) => batch.end(self.database, Err(rolled_back())).await,
        }
        rows
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        let Self { database, batch, mut turn } = self;
        let mut batch = batch.ok_or_else(rolled_back)?;
        let (sender, mut outcome) = oneshot::channel();
        batch.waiting.push(sender);
        if batch.waiting.len() < MAX_WRITES {
            *turn = Some(batch);
            drop(turn);
            turn = tokio::select! {
                biased;
                outcome = &mut outcome => return outcome.unwrap_or_else(|_| Err(rolled_back())),
                turn = database.batch.lock() => turn,
            };
            // If another write has just ended this one's batch, a newer batch is committed early: no harm.
            if let Some(batch) = turn.take() {
                batch.commit(database).await;
            }
        } else {
            batch.commit(database).await;
        }
        drop(turn);
        outcome.await.unwrap_or_else(|_| Err(rolled_back()))
    }
}

impl Batch {
    async fn commit(mut self, database: &Database) {
        let outcome = database.watched(self.patience, self.connection.run("COMMIT", &[])).await;
        let outcome = outcome.map(drop).map_err(|error| match error {
            StoreError::Unavailable(cause) => {
                StoreError::Unavailable(format!("{cause}; the write may have been stored, so read the map's version"))
            }
            error => error,
        });
        self.end(database, outcome).await;
    }

    async fn end(mut self, database: &Database, outcome: Result<(), StoreError>) {
        let reusable = match (&outcome, &database.target) {
            (Ok(()), _) => true,
            // A new connection may need room that a full disk lacks. SQLite has often rolled back by
            // itself, and then refuses to. Once its log is in the file, the next write reuses the log's room.
            (Err(StoreError::Full(_)), Target::Sqlite(_)) => {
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
