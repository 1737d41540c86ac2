//! The connections to a database, and the timeouts of their statements.
//!
//! A connection is used again only after a statement that succeeded. One that failed, timed out or
//! was abandoned is dropped, which rolls back whatever it had begun. A refused connection is not
//! tried again, so a write learns of an outage at once.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::sync::{Notify, Semaphore};

use super::connection::Connection;
use super::room::Room;
use super::row::{Row, Value, only};
use super::{file, postgres, schema, sqlite};
use crate::lock::locked;
use crate::store::StoreError;
use crate::store::address::Parameters;

/// Connections for reads. Writes share one more.
const READERS: usize = 4;
/// How long PostgreSQL may take over a statement on small rows.
pub const SHORT_TIMEOUT: Duration = Duration::from_secs(4);
/// How long it may take to send or receive a whole map or log.
pub const LONG_TIMEOUT: Duration = Duration::from_secs(60);

/// Returns how long PostgreSQL may take to receive or commit revisions of this size.
pub fn timeout_for(bytes: usize) -> Duration {
    if bytes > 256 << 10 { LONG_TIMEOUT } else { SHORT_TIMEOUT }
}

enum Kind {
    Sqlite(PathBuf, Room),
    Postgres(Box<postgres::Target>),
}

pub struct Database {
    idle: Mutex<Vec<Connection>>,
    kind: Kind,
    readers: Semaphore,
    /// Wakes all who wait for the store when a statement times out.
    stalls: Notify,
    failures: AtomicU64,
    /// The store is known to have this format, or a later one.
    pub format: AtomicU8,
}

impl Database {
    pub async fn open_sqlite(path: &Path) -> Result<Self, StoreError> {
        let opened = file::open(path).await.and_then(|(connection, format)| {
            Ok(Self::new(Kind::Sqlite(file::absolute(path)?, Room::of(path)?), vec![connection], format))
        });
        opened.map_err(|error| {
            let obstacle = file::obstacle(path).map(|obstacle| format!("; {obstacle}"));
            StoreError::Unavailable(format!("{path:?}: {error}{}", obstacle.unwrap_or_default()))
        })
    }

    pub async fn open_postgres(parameters: &Parameters) -> Result<Self, StoreError> {
        let target = Box::new(postgres::Target::new(parameters)?);
        let (name, database) = (target.name.clone(), Self::new(Kind::Postgres(target), Vec::new(), 0));
        let set_up = async {
            let (mut connection, _) = database.start(&postgres::begin_write(LONG_TIMEOUT), &[], LONG_TIMEOUT).await?;
            let format = database.supervise(LONG_TIMEOUT, schema::set_up(&mut connection)).await?;
            database.supervise(SHORT_TIMEOUT, connection.run("COMMIT", &[])).await?;
            database.format.store(format, Ordering::Relaxed);
            database.put_back(connection);
            Ok(())
        };
        set_up.await.map_err(|error: StoreError| StoreError::Unavailable(format!("{name}: {error}")))?;
        Ok(database)
    }

    fn new(kind: Kind, idle: Vec<Connection>, format: u8) -> Self {
        let (readers, failures) = (Semaphore::new(READERS), AtomicU64::new(0));
        Self { idle: Mutex::new(idle), kind, readers, stalls: Notify::new(), failures, format: format.into() }
    }

    /// Closes every connection, once the reads under way have ended.
    pub async fn close(&self) {
        let _reads_done = self.readers.acquire_many(READERS as u32).await;
        let idle = std::mem::take(&mut *locked(&self.idle));
        for connection in idle {
            connection.close().await;
        }
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self.kind, Kind::Postgres(_))
    }

    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }

    /// Awaits a place in a queue of store users. Fails if a statement times out meanwhile, so that all who wait fail
    /// together, rather than each after a timeout of its own.
    pub async fn queue<T>(&self, place: impl Future<Output = T>) -> Result<T, StoreError> {
        tokio::select! {
            biased;
            () = self.stalls.notified() => Err(self.stalled()),
            place = place => Ok(place),
        }
    }

    /// Waits for other processes to end their writes. Returns a connection on which a transaction has begun.
    pub async fn begin(&self) -> Result<Connection, StoreError> {
        let begin = if self.is_postgres() { &postgres::begin_write(SHORT_TIMEOUT) } else { sqlite::BEGIN_WRITE };
        Ok(self.start(begin, &[], SHORT_TIMEOUT).await?.0)
    }

    /// Makes sure of the disk's room for the transaction on `connection`, where the database does not.
    pub async fn reserve_room(&self, connection: &mut Connection) -> Result<(), StoreError> {
        match &self.kind {
            Kind::Sqlite(_, room) => self.supervise(SHORT_TIMEOUT, room.reserve(connection)).await,
            Kind::Postgres(_) => Ok(()),
        }
    }

    /// Runs a query that sees all that has been committed.
    pub async fn query(&self, sql: &str, values: &[Value<'_>], timeout: Duration) -> Result<Vec<Row>, StoreError> {
        let _reader = self.queue(self.readers.acquire()).await?;
        let (connection, rows) = if self.is_postgres() {
            let (mut connection, _) = self.start(&postgres::begin_read(timeout), &[], SHORT_TIMEOUT).await?;
            let rows = self.supervise(timeout, connection.run(sql, values)).await?;
            self.supervise(SHORT_TIMEOUT, connection.run("COMMIT", &[])).await?;
            (connection, rows)
        } else {
            self.start(sql, values, timeout).await?
        };
        self.put_back(connection);
        Ok(rows)
    }

    /// Fails if the database takes no writes.
    pub async fn check_writable(&self) -> Result<(), StoreError> {
        if !self.is_postgres() || only(self.query(postgres::IS_READ_ONLY, &[], SHORT_TIMEOUT).await?)?.number(0)? == 0 {
            return Ok(());
        }
        // After a failover, new connections may lead to the new primary.
        locked(&self.idle).clear();
        Err(postgres::read_only())
    }

    /// Takes a connection and runs a first statement on it, which must be safe to repeat.
    async fn start(
        &self,
        sql: &str,
        values: &[Value<'_>],
        timeout: Duration,
    ) -> Result<(Connection, Vec<Row>), StoreError> {
        let (stall, idle) = (self.stalls.notified(), locked(&self.idle).pop());
        if let Some(mut connection) = idle {
            match self.supervise(timeout, connection.run(sql, values)).await {
                // The server may have restarted since this connection and the other idle ones were made.
                Err(error @ StoreError::Unavailable(_)) if self.is_postgres() => {
                    locked(&self.idle).clear();
                    if stall.now_or_never().is_some() {
                        return Err(error);
                    }
                }
                rows => return Ok((connection, rows?)),
            }
        }
        let mut connection = self.connect().await?;
        let rows = self.supervise(timeout, connection.run(sql, values)).await?;
        Ok((connection, rows))
    }

    async fn connect(&self) -> Result<Connection, StoreError> {
        match &self.kind {
            Kind::Sqlite(path, _) => self.supervise(SHORT_TIMEOUT, file::connect(path, sqlite::Mode::Write)).await,
            // Boxed, or the handshake's large state would be part of every request's future.
            Kind::Postgres(target) => {
                self.supervise(SHORT_TIMEOUT, Box::pin(target.connect())).await.map(Connection::Postgres)
            }
        }
    }

    pub fn put_back(&self, connection: Connection) {
        locked(&self.idle).push(connection);
    }

    /// Runs `work`, and counts it if it fails. Only PostgreSQL needs the `timeout`: SQLite has its own for locks.
    pub async fn supervise<T>(
        &self,
        timeout: Duration,
        work: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let started = Instant::now();
        let result = match self.kind {
            Kind::Sqlite(..) => work.await,
            Kind::Postgres(_) => tokio::time::timeout(timeout, work).await.unwrap_or_else(|_| Err(self.stalled())),
        };
        if result.is_err() {
            self.failures.fetch_add(1, Ordering::Relaxed);
        }
        let has_timed_out = started.elapsed() >= SHORT_TIMEOUT - postgres::CANCELS_EARLY_BY;
        if has_timed_out && matches!(result, Err(StoreError::Unavailable(_))) {
            self.stalls.notify_waiters();
        }
        result
    }

    fn stalled(&self) -> StoreError {
        StoreError::Unavailable(match self.kind {
            Kind::Sqlite(..) => "another process keeps the SQLite file locked".into(),
            Kind::Postgres(_) => "PostgreSQL does not answer".into(),
        })
    }
}
