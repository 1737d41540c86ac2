//! What survives a restart: the maps' records and revisions, in SQLite, PostgreSQL or memory.
//!
//! Each write takes the one write lock of the whole store, and a number that is higher than any before: its stamp.
//! So stamps rise in the order of commits, and serve both as versions and as places in the feed that replicas follow.

mod address;
pub mod codec;
mod difference;
mod error;
mod memory;
mod record;
mod sql;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use address::Address;
pub use codec::MapSummary;
pub use difference::difference;
pub use error::StoreError;
pub use record::{Feed, LogEntry, Lookup, NEVER, NO_PARENT, Record, Revision};
use sql::{Database, Statements, WriteLock, WriteQueue};
use tokio::sync::{Mutex, MutexGuard};

/// The newest format that this release writes. It reads every earlier one.
const FORMAT: u8 = 3;

pub struct Store {
    backend: Backend,
    /// What the last call to [`Store::feed`] found.
    is_reachable: AtomicBool,
    takes_writes: AtomicBool,
}

enum Backend {
    Memory(Mutex<memory::Records>),
    Sql { database: Box<Database>, writes: Box<WriteQueue> },
}

impl Store {
    /// Opens `memory`, a `postgres://` address or a SQLite file, and creates its tables if it has none.
    pub async fn open(address: &str) -> Result<Self, StoreError> {
        let sql = |database| Backend::Sql { database: Box::new(database), writes: Box::default() };
        let backend = match Address::parse(address)? {
            Address::Memory => Backend::Memory(Mutex::default()),
            Address::Sqlite(path) => sql(Database::open_sqlite(&path).await?),
            Address::Postgres(parameters) => sql(Database::open_postgres(&parameters).await?),
        };
        Ok(Self { backend, is_reachable: AtomicBool::new(true), takes_writes: AtomicBool::new(true) })
    }

    /// Copies the store at `address` to the new file `backup`, while servers go on using it. Returns the number of maps.
    pub async fn back_up(address: &str, backup: &Path) -> Result<u64, StoreError> {
        sql::back_up(&Address::parse(address)?, backup).await
    }

    /// Replaces all maps of the store at `address` by those of `backup`. Returns their number, and the new name of the
    /// store's file if that was damaged and had to make way.
    pub async fn restore(address: &str, backup: &Path) -> Result<(u64, Option<PathBuf>), StoreError> {
        sql::restore(&Address::parse(address)?, backup).await
    }

    pub async fn close(&self) {
        if let Backend::Sql { database, writes } = &self.backend {
            let _writes_done = writes.turn.lock().await;
            database.close().await;
        }
    }

    /// Whether it keeps revisions, so that a map which has left memory can be loaded again.
    pub fn is_durable(&self) -> bool {
        matches!(self.backend, Backend::Sql { .. })
    }

    /// Whether it answered the last call to [`Store::feed`].
    pub fn is_reachable(&self) -> bool {
        self.is_reachable.load(Ordering::Relaxed)
    }

    /// Whether it answered then, and was not read-only.
    pub fn takes_writes(&self) -> bool {
        self.takes_writes.load(Ordering::Relaxed)
    }

    /// Returns the number of statements and connections that have failed.
    pub fn failures(&self) -> u64 {
        match &self.backend {
            Backend::Memory(_) => 0,
            Backend::Sql { database, .. } => database.failures(),
        }
    }

    /// Awaits a place in a queue of store users. Fails as soon as any statement times out.
    pub async fn queue<T>(&self, place: impl Future<Output = T>) -> Result<T, StoreError> {
        match &self.backend {
            Backend::Memory(_) => Ok(place.await),
            Backend::Sql { database, .. } => database.queue(place).await,
        }
    }

    /// Returns the writes that followed the stamp `since`, and notes the store's health.
    pub async fn feed(&self, since: u64) -> Result<Feed, StoreError> {
        let Backend::Sql { database, .. } = &self.backend else { return Ok(Feed::Listed(Vec::new())) };
        let feed = Statements::Reading(database).feed(since).await;
        self.is_reachable.store(feed.is_ok(), Ordering::Relaxed);
        let health = match &feed {
            Ok(_) => database.check_writable().await,
            Err(error) => Err(error.clone()),
        };
        match (self.takes_writes.swap(health.is_ok(), Ordering::Relaxed), health) {
            (true, Err(error)) => tracing::error!(%error, "the store is down; cached maps are still served"),
            (false, Ok(())) => tracing::info!("the store is back"),
            _ => {}
        }
        feed
    }

    /// Starts a session in which each call sees what has been committed by then.
    pub async fn read(&self) -> Session<'_> {
        match &self.backend {
            Backend::Memory(records) => Session::Memory(records.lock().await),
            Backend::Sql { database, .. } => Session::Sql(Statements::Reading(database)),
        }
    }

    /// Takes the write lock, which all processes on the store share, and starts a transaction. `id` is the map
    /// that the caller has locked and will look up, if any.
    pub async fn write(&self, id: Option<&str>) -> Result<Transaction<'_>, StoreError> {
        let session = match &self.backend {
            Backend::Memory(records) => Session::Memory(records.lock().await),
            Backend::Sql { database, writes } => {
                Session::Sql(Statements::Writing(Box::new(WriteLock::take(database, writes, id).await?)))
            }
        };
        Ok(Transaction { session })
    }
}

pub enum Session<'a> {
    Memory(MutexGuard<'a, memory::Records>),
    Sql(Statements<'a>),
}

impl Session<'_> {
    pub async fn find(&mut self, id: &str) -> Result<Lookup, StoreError> {
        match self {
            Session::Memory(records) => Ok(records.find(id)),
            Session::Sql(statements) => statements.find(id).await,
        }
    }

    /// Returns the live maps whose ids follow `after`, in byte order.
    pub async fn list(&mut self, after: &str, limit: usize) -> Result<Vec<Record>, StoreError> {
        match self {
            Session::Memory(records) => Ok(records.list(after, limit)),
            Session::Sql(statements) => statements.list(after, limit).await,
        }
    }

    /// Returns the ids of maps that have expired and are still stored.
    pub async fn expired(&mut self, limit: usize) -> Result<Vec<String>, StoreError> {
        match self {
            Session::Memory(records) => Ok(records.expired(limit)),
            Session::Sql(statements) => statements.expired(limit).await,
        }
    }

    /// Returns the revisions that lead to a map's head, oldest first: from `known` if that is among them, else
    /// from their base. Returns none if the head is gone.
    pub async fn history(&mut self, record: &Record, known: Option<u64>) -> Result<Vec<LogEntry>, StoreError> {
        match self {
            Session::Memory(_) => Ok(Vec::new()),
            Session::Sql(statements) => statements.history(record, known).await,
        }
    }

    /// Returns the encoded map of a base revision, unless it is gone.
    pub async fn base(&mut self, number: u64) -> Result<Option<Vec<u8>>, StoreError> {
        match self {
            Session::Memory(_) => Ok(None),
            Session::Sql(statements) => statements.base(number).await,
        }
    }
}

/// Holds the write lock. Call [`Transaction::finish`] even after a refusal: other writes may share the database's
/// transaction, and dropping this one rolls them back too.
pub struct Transaction<'a> {
    pub session: Session<'a>,
}

impl Transaction<'_> {
    /// Stores `record` in place of what `lookup` found, with its head if that is a new revision.
    pub async fn save(
        &mut self,
        lookup: &Lookup,
        record: &Record,
        head: Option<Revision<'_>>,
    ) -> Result<(), StoreError> {
        match &mut self.session {
            Session::Memory(records) => records.set(lookup.next_stamp(), &record.id, Some(record)),
            Session::Sql(statements) => statements.save(lookup, record, head).await?,
        }
        Ok(())
    }

    /// Deletes the `record` that `lookup` found, and the revisions that only it needed.
    pub async fn remove(&mut self, lookup: &Lookup, record: &Record) -> Result<(), StoreError> {
        match &mut self.session {
            Session::Memory(records) => records.set(lookup.next_stamp(), &record.id, None),
            Session::Sql(statements) => statements.remove(lookup, record).await?,
        }
        Ok(())
    }

    /// Replaces a revision by one with the same contents and an older parent, or none, and deletes the revisions
    /// between them. Returns false, and changes nothing, if that parent is gone.
    pub async fn compact(&mut self, revision: Revision<'_>) -> Result<bool, StoreError> {
        match &mut self.session {
            Session::Memory(_) => Ok(true),
            Session::Sql(statements) => statements.compact(revision).await,
        }
    }

    /// Commits, and returns the `outcome` of the write once it is durable.
    pub async fn finish<T, E: From<StoreError>>(self, outcome: Result<T, E>) -> Result<T, E> {
        let committed = match self.session {
            Session::Memory(_) => Ok(()),
            Session::Sql(statements) => statements.commit().await,
        };
        let value = outcome?;
        Ok(committed.map(|()| value)?)
    }
}
