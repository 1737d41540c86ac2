//! What survives a restart: the maps' records and revisions, in SQLite, PostgreSQL or memory.
//!
//! Writes take turns across the whole store, so their stamps rise in the order of their commits.
//! That makes a stamp both a version that never repeats and a place in the feed that replicas follow.

pub mod codec;
mod difference;
mod error;
mod memory;
mod record;
mod sql;

use std::time::Instant;

pub use difference::difference;
pub use error::StoreError;
pub use record::{Changes, Found, NEVER, NO_PARENT, Record, Revision, Step};
use tokio::sync::{Mutex, MutexGuard};

/// The format that this release writes. It reads every earlier one.
const FORMAT: u8 = 1;

pub struct Store(Backend);

enum Backend {
    Memory(Mutex<memory::Records>),
    Sql(Box<sql::Database>),
}

impl Store {
    /// Opens `memory`, a `postgres://` address or a SQLite file, and brings it to the current format.
    pub async fn open(address: &str) -> Result<Self, StoreError> {
        if address == "memory" {
            return Ok(Self(Backend::Memory(Mutex::default())));
        }
        Ok(Self(Backend::Sql(Box::new(sql::Database::open(address).await?))))
    }

    pub async fn close(&self) {
        if let Backend::Sql(database) = &self.0 {
            database.close().await;
        }
    }

    /// Whether it keeps revisions, so that a map which has left memory can be loaded again.
    pub fn is_durable(&self) -> bool {
        matches!(self.0, Backend::Sql(_))
    }

    /// The number of times that the database has failed.
    pub fn failures(&self) -> u64 {
        match &self.0 {
            Backend::Memory(_) => 0,
            Backend::Sql(database) => database.failures(),
        }
    }

    /// Fails if the database has left a statement unanswered since then. Whoever has been in a queue
    /// behind that statement asks, so that the waits do not add up.
    pub fn answered_since(&self, since: Instant) -> Result<(), StoreError> {
        match &self.0 {
            Backend::Memory(_) => Ok(()),
            Backend::Sql(database) => database.answered_since(since),
        }
    }

    /// Each call on the session sees what has been committed by then.
    pub async fn read(&self) -> Session<'_> {
        Session(match &self.0 {
            Backend::Memory(records) => Access::Memory(records.lock().await),
            Backend::Sql(database) => Access::Sql(database.read()),
        })
    }

    /// Waits until no other write is under way, in any process.
    pub async fn write(&self) -> Result<Transaction<'_>, StoreError> {
        let access = match &self.0 {
            Backend::Memory(records) => Access::Memory(records.lock().await),
            Backend::Sql(database) => Access::Sql(database.write().await?),
        };
        Ok(Transaction { session: Session(access) })
    }
}

pub struct Session<'a>(Access<'a>);

enum Access<'a> {
    Memory(MutexGuard<'a, memory::Records>),
    Sql(sql::Session<'a>),
}

impl Session<'_> {
    pub async fn find(&mut self, id: &str) -> Result<Found, StoreError> {
        match &mut self.0 {
            Access::Memory(records) => Ok(records.find(id)),
            Access::Sql(session) => session.find(id).await,
        }
    }

    /// The live maps whose ids follow `after`, in byte order.
    pub async fn list(&mut self, after: &str, limit: usize) -> Result<Vec<Record>, StoreError> {
        match &mut self.0 {
            Access::Memory(records) => Ok(records.list(after, limit)),
            Access::Sql(session) => session.list(after, limit).await,
        }
    }

    /// The ids of maps that have expired and are still stored.
    pub async fn expired(&mut self, limit: usize) -> Result<Vec<String>, StoreError> {
        match &mut self.0 {
            Access::Memory(records) => Ok(records.expired(limit)),
            Access::Sql(session) => session.expired(limit).await,
        }
    }

    pub async fn changes(&mut self, since: u64) -> Result<Changes, StoreError> {
        match &mut self.0 {
            Access::Memory(records) => Ok(Changes::Lost(records.stamp())),
            Access::Sql(session) => session.changes(since).await,
        }
    }

    /// The revisions that lead to a map's head, oldest first: from `known` if that is among them, else
    /// from their base. There are none if the head is gone.
    pub async fn history(&mut self, record: &Record, known: Option<u64>) -> Result<Vec<Step>, StoreError> {
        match &mut self.0 {
            Access::Memory(_) => Ok(Vec::new()),
            Access::Sql(session) => session.history(record, known).await,
        }
    }

    /// The encoded map of a base revision, unless it is gone.
    pub async fn base(&mut self, number: u64) -> Result<Option<Vec<u8>>, StoreError> {
        match &mut self.0 {
            Access::Memory(_) => Ok(None),
            Access::Sql(session) => session.base(number).await,
        }
    }
}

/// Call [`Transaction::commit`] even after a refusal: other writes may share the database's transaction.
pub struct Transaction<'a> {
    pub session: Session<'a>,
}

impl Transaction<'_> {
    /// Stores `record` in place of what was `found`, with its head if that is a new revision.
    pub async fn save(&mut self, found: &Found, record: &Record, head: Option<Revision<'_>>) -> Result<(), StoreError> {
        match &mut self.session.0 {
            Access::Memory(records) => records.set(&record.id, Some(record)),
            Access::Sql(session) => session.save(found, record, head).await?,
        }
        Ok(())
    }

    /// Deletes the `record` that was `found`, and the revisions that only it needed.
    pub async fn remove(&mut self, found: &Found, record: &Record) -> Result<(), StoreError> {
        match &mut self.session.0 {
            Access::Memory(records) => records.set(&record.id, None),
            Access::Sql(session) => session.remove(found, record).await?,
        }
        Ok(())
    }

    /// Stores a shorter way to the same contents for a revision, and deletes the revisions that this
    /// skips. False, and nothing is changed, if its new parent is gone.
    pub async fn fold(&mut self, revision: Revision<'_>) -> Result<bool, StoreError> {
        match &mut self.session.0 {
            Access::Memory(_) => Ok(true),
            Access::Sql(session) => session.fold(revision).await,
        }
    }

    /// Returns once the write is durable.
    pub async fn commit(self) -> Result<(), StoreError> {
        match self.session.0 {
            Access::Memory(_) => Ok(()),
            Access::Sql(session) => session.commit().await,
        }
    }
}
