//! The connections to a database, and the timeouts of their statements.
//!
//! A connection is used again only after a statement that succeeded. One that failed, timed out or
//! was abandoned is dropped, which rolls back whatever it had begun. sqlx's pool is not used, as it
//! retries a refused connection until its timeout, and a write should learn of an outage at once.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use tokio::sync::Semaphore;

use super::connection::{Connection, Row, Value};
use super::{postgres, sqlite};
use crate::store::StoreError;

/// Connections for reads. Writes share one more.
const READERS: usize = 4;
/// How long PostgreSQL may take over a statement on a few small rows.
pub const SHORT_TIMEOUT: Duration = Duration::from_secs(4);
/// How long it may take over a whole map or log.
pub const LONG_TIMEOUT: Duration = Duration::from_secs(60);

enum Address {
    Sqlite(SqliteConnectOptions),
    Postgres(PgConnectOptions),
}

pub struct Database {
    address: Address,
    idle: Mutex<Vec<Connection>>,
    readers: Semaphore,
    /// When a statement last timed out.
    last_stall: Mutex<Option<Instant>>,
    failures: AtomicU64,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Database {
    pub async fn open(address: &str) -> Result<Self, StoreError> {
        let (name, opened) = match address.split_once("://") {
            None => (format!("{address:?}"), Self::open_sqlite(address).await),
            Some(("postgres" | "postgresql", _)) => {
                let options = postgres::options(address)?;
                (postgres::name(&options), Self::open_postgres(options).await)
            }
            Some((scheme, _)) => {
                let cause = "--store takes the path of a SQLite file, a postgres:// address, or memory";
                (format!("{scheme}://"), Err(StoreError::Unreadable(cause.into())))
            }
        };
        opened.map_err(|error| StoreError::Unavailable(format!("cannot open the store {name}: {error}")))
    }

    async fn open_sqlite(path: &str) -> Result<Self, StoreError> {
        let (options, connection) = sqlite::open(path).await?;
        let database = Self::new(Address::Sqlite(options));
        database.put_back(connection);
        Ok(database)
    }

    async fn open_postgres(options: PgConnectOptions) -> Result<Self, StoreError> {
        let database = Self::new(Address::Postgres(options));
        let mut connection = database.connect().await?;
        database.supervise(LONG_TIMEOUT, postgres::DIALECT.migrate(&mut connection)).await?;
        database.put_back(connection);
        Ok(database)
    }

    fn new(address: Address) -> Self {
        Self {
            address,
            idle: Mutex::default(),
            readers: Semaphore::new(READERS),
            last_stall: Mutex::default(),
            failures: AtomicU64::new(0),
        }
    }

    /// Closes every connection. With the last one, SQLite moves its log into the file and deletes the log.
    pub async fn close(&self) {
        let _reads_done = self.readers.acquire_many(READERS as u32).await;
        let idle = std::mem::take(&mut *locked(&self.idle));
        for connection in idle {
            connection.close().await;
        }
    }

    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }

    pub fn fail_if_stalled_since(&self, since: Instant) -> Result<(), StoreError> {
        if locked(&self.last_stall).is_some_and(|stall| stall > since) { Err(self.stalled()) } else { Ok(()) }
    }

    /// Waits for other processes to end their writes. Returns a connection on which a transaction has begun.
    pub async fn begin(&self) -> Result<Connection, StoreError> {
        let begin = match self.address {
            Address::Sqlite(_) => sqlite::DIALECT.begin,
            Address::Postgres(_) => postgres::DIALECT.begin,
        };
        Ok(self.start(begin, &[], SHORT_TIMEOUT).await?.0)
    }

    /// Runs a query outside any transaction.
    pub async fn query(
        &self,
        sql: &'static str,
        values: &[Value<'_>],
        timeout: Duration,
    ) -> Result<Vec<Row>, StoreError> {
        let arrived = Instant::now();
        let _reader = self.readers.acquire().await;
        self.fail_if_stalled_since(arrived)?;
        let (connection, rows) = self.start(sql, values, timeout).await?;
        self.put_back(connection);
        Ok(rows)
    }

    /// Takes a connection and runs a first statement on it, which must be safe to repeat.
    async fn start(
        &self,
        sql: &'static str,
        values: &[Value<'_>],
        timeout: Duration,
    ) -> Result<(Connection, Vec<Row>), StoreError> {
        let started = Instant::now();
        let idle = locked(&self.idle).pop();
        if let Some(mut connection) = idle {
            match self.supervise(timeout, connection.run(sql, values)).await {
                // The server may have restarted since this connection and the other idle ones were made.
                Err(StoreError::Unavailable(_)) if matches!(self.address, Address::Postgres(_)) => {
                    locked(&self.idle).clear();
                    self.fail_if_stalled_since(started)?;
                }
                rows => return Ok((connection, rows?)),
            }
        }
        let mut connection = self.connect().await?;
        let rows = self.supervise(timeout, connection.run(sql, values)).await?;
        Ok((connection, rows))
    }

    async fn connect(&self) -> Result<Connection, StoreError> {
        match &self.address {
            Address::Sqlite(options) => self.supervise(SHORT_TIMEOUT, sqlite::connect(options)).await,
            // Boxed, or the handshake's large state would be part of every request's future.
            Address::Postgres(options) => self.supervise(SHORT_TIMEOUT, Box::pin(postgres::connect(options))).await,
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
        let result = match self.address {
            Address::Sqlite(_) => work.await,
            Address::Postgres(_) => tokio::time::timeout(timeout, work).await.unwrap_or_else(|_| Err(self.stalled())),
        };
        if result.is_err() {
            self.failures.fetch_add(1, Ordering::Relaxed);
        }
        if matches!(result, Err(StoreError::Unavailable(_))) && started.elapsed() >= SHORT_TIMEOUT {
            *locked(&self.last_stall) = Some(Instant::now());
        }
        result
    }

    fn stalled(&self) -> StoreError {
        StoreError::Unavailable(match self.address {
            Address::Sqlite(_) => "another process keeps the SQLite file locked".into(),
            Address::Postgres(_) => "PostgreSQL does not answer".into(),
        })
    }
}
