//! Turns each database's errors into the store's.

use crate::store::StoreError;

// SQLite's result codes, from sqlite.org/rescode.html. The low byte of an extended code is its primary one.
const ERROR: i32 = 1;
const CORRUPT: i32 = 11;
const FULL: i32 = 13;
const NOTADB: i32 = 26;
/// A quota or a limit on file size gives these rather than `FULL`.
const IOERR_WRITE: i32 = 778;
const IOERR_SHMSIZE: i32 = 4874;

pub fn from_sqlite(error: sqlx::Error) -> StoreError {
    let Some(database) = error.as_database_error() else {
        return StoreError::Unavailable(format!("SQLite failed: {error}"));
    };
    let (code, message) = (database.code().and_then(|code| code.parse().ok()).unwrap_or(0), database.message());
    match (code & 0xff, code) {
        (FULL, _) | (_, IOERR_WRITE | IOERR_SHMSIZE) => {
            StoreError::Full(format!("the store's disk is full or takes no more ({message}); nothing was changed"))
        }
        (NOTADB, _) => StoreError::Unreadable("it is not a gridway store, nor any SQLite database".into()),
        (CORRUPT | ERROR, _) => StoreError::damaged(message),
        _ => StoreError::Unavailable(format!("SQLite failed: {message}")),
    }
}

pub fn from_postgres(error: sqlx::Error) -> StoreError {
    let Some(database) = error.as_database_error() else {
        return StoreError::Unavailable(format!("PostgreSQL cannot be reached: {error}"));
    };
    let message = database.message();
    match database.code().as_deref() {
        // disk_full
        Some("53100") => StoreError::Full(format!("the store's disk is full ({message}); nothing was changed")),
        // data_corrupted, index_corrupted, undefined_table, undefined_column
        Some("XX001" | "XX002" | "42P01" | "42703") => StoreError::damaged(message),
        _ => StoreError::Unavailable(format!("PostgreSQL says: {message}")),
    }
}
