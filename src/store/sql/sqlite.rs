//! A connection to SQLite. Its calls block, so each runs on a thread of Tokio's blocking pool.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::types::{self, ValueRef};
use rusqlite::{Batch, ErrorCode, OpenFlags, Statement, ffi};

use super::row::{Field, Row, Value};
use crate::lock::locked;
use crate::store::StoreError;

/// Starts a transaction, once no other process is writing.
pub const BEGIN_WRITE: &str = "BEGIN IMMEDIATE";

/// How long to wait for another process that writes to the file.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

/// A statement for several rows has another text for each number of them.
const CACHED_STATEMENTS: usize = 100;

/// Each commit is flushed to the disk. The service caches the maps, so SQLite's own cache is small.
const WRITER_SETTINGS: &str = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                               PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -1024";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Leaves no trace in the file's folder.
    Inspect,
    Write,
    /// Writes, and creates the file if it is missing.
    Create,
}

pub struct Connection(Arc<Mutex<rusqlite::Connection>>);

impl Connection {
    /// `path` is absolute, so that a name such as `:memory:` means nothing special to SQLite.
    pub async fn open(path: &Path, mode: Mode) -> Result<Self, StoreError> {
        let flags = match mode {
            // A connection that may write would move a log into the file as it closes, and one that may not would leave
            // a new, empty log behind.
            Mode::Inspect if beside(path, "-wal").exists() => OpenFlags::SQLITE_OPEN_READ_ONLY,
            Mode::Inspect | Mode::Write => OpenFlags::SQLITE_OPEN_READ_WRITE,
            Mode::Create => OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
        };
        let path = path.to_owned();
        blocking(move || {
            let connection = rusqlite::Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
            if mode != Mode::Inspect {
                connection.execute_batch(WRITER_SETTINGS)?;
            }
            Ok(Self(Arc::new(Mutex::new(connection))))
        })
        .await
    }

    pub async fn run(&self, sql: &str, values: &[Value<'_>]) -> Result<Vec<Row>, StoreError> {
        let (shared, sql, values) = (Arc::clone(&self.0), sql.to_owned(), values.iter().map(owned).collect::<Vec<_>>());
        blocking(move || {
            let connection = locked(&shared);
            let (mut rows, mut in_order) = (Vec::new(), 0..);
            if values.is_empty() {
                // Only SQLite can tell where the statements of a migration end, as its comments may hold semicolons.
                let mut statements = Batch::new(&connection, &sql);
                while let Some(mut statement) = statements.next()? {
                    rows = fetch(&mut statement)?;
                }
                return Ok(rows);
            }
            for sql in sql.split(';') {
                let mut statement = connection.prepare_cached(sql)?;
                for parameter in 1..=statement.parameter_count() {
                    // To SQLite, `$2` is only a name. A `?` takes the next value.
                    let named = statement.parameter_name(parameter).and_then(|name| name[1..].parse::<usize>().ok());
                    let index = named.map(|number| number - 1).or_else(|| in_order.next()).unwrap_or_default();
                    statement.raw_bind_parameter(parameter, &values[index])?;
                }
                rows = fetch(&mut statement)?;
            }
            Ok(rows)
        })
        .await
    }

    /// With the last connection to a file, SQLite moves the log into the file and deletes the log.
    pub async fn close(self) {
        let _ = tokio::task::spawn_blocking(move || drop(self)).await;
    }
}

/// Returns the path with `suffix` added to its name, as SQLite names the files that it keeps beside a database.
pub fn beside(path: &Path, suffix: &str) -> std::path::PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

async fn blocking<T: Send + 'static>(
    call: impl FnOnce() -> rusqlite::Result<T> + Send + 'static,
) -> Result<T, StoreError> {
    let result = tokio::task::spawn_blocking(call).await;
    result.map_err(|error| StoreError::Unavailable(format!("SQLite failed: {error}")))?.map_err(explain)
}

fn owned(value: &Value<'_>) -> types::Value {
    match *value {
        Value::Number(number) => number.cast_signed().into(),
        Value::Text(text) => text.to_owned().into(),
        Value::Blob(bytes) => bytes.to_vec().into(),
    }
}

fn fetch(statement: &mut Statement<'_>) -> rusqlite::Result<Vec<Row>> {
    let field = |value: ValueRef<'_>| match value {
        ValueRef::Null | ValueRef::Real(_) => Field::Null,
        ValueRef::Integer(number) => Field::Number(number.cast_unsigned()),
        ValueRef::Text(text) => Field::Text(String::from_utf8_lossy(text).into_owned()),
        ValueRef::Blob(bytes) => Field::Blob(bytes.to_vec()),
    };
    let columns = 0..statement.column_count();
    let fields = |row: &rusqlite::Row<'_>| columns.clone().map(|column| row.get_ref(column).map(field)).collect();
    statement.raw_query().map(|row| Result::map(fields(row), Row)).collect()
}

fn explain(error: rusqlite::Error) -> StoreError {
    let (code, message) = match &error {
        rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error), msg.clone()),
        error => (error.sqlite_error(), error.to_string()),
    };
    match code.map(|code| (code.code, code.extended_code.get())) {
        // A quota or a limit on file size gives an I/O error.
        Some((ErrorCode::DiskFull, _) | (_, ffi::SQLITE_IOERR_WRITE | ffi::SQLITE_IOERR_SHMSIZE)) => {
            StoreError::disk_full(message)
        }
        Some((ErrorCode::NotADatabase, _)) => {
            StoreError::Unreadable("it is not a gridway store, nor any SQLite database".into())
        }
        // The general error is what a missing table or column gives.
        Some((ErrorCode::DatabaseCorrupt, _) | (_, ffi::SQLITE_ERROR)) => StoreError::damaged(message),
        _ => StoreError::Unavailable(format!("SQLite failed: {message}")),
    }
}
