//! The store in SQLite or PostgreSQL.

mod backup;
mod connection;
mod database;
mod file;
mod group_commit;
mod postgres;
mod room;
mod row;
mod schema;
mod sqlite;
mod statements;
mod unsent;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use backup::{back_up, restore};
pub use database::Database;
pub use group_commit::{WriteLock, WriteQueue};
pub use statements::Statements;

/// Locks `mutex`, even if a thread has panicked while it held the lock.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
