//! What is particular to SQLite.

mod backup;
mod room;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use backup::back_up;
pub use room::{Room, recover_from_full_disk};
use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};

use super::connection::{Connection, only};
use super::errors;
use super::schema::Dialect;
use crate::store::StoreError;

pub const DIALECT: Dialect = Dialect {
    has_format: "SELECT count(*) FROM sqlite_schema WHERE name = 'gridway_format'",
    foreign: "SELECT count(*) + (SELECT application_id <> 0 FROM pragma_application_id) FROM sqlite_schema",
    format: "SELECT max(version, user_version) FROM gridway_format, pragma_user_version",
    migrations: [
        include_str!("../../../../migrations/sqlite/1.sql"),
        include_str!("../../../../migrations/sqlite/2.sql"),
    ],
};

/// Starts a transaction, once no other process is writing.
pub const BEGIN_WRITE: &str = "BEGIN IMMEDIATE";

/// How long to wait for another process that writes to the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

pub async fn connect(options: &SqliteConnectOptions) -> Result<Connection, StoreError> {
    options.connect().await.map(Connection::Sqlite).map_err(errors::from_sqlite)
}

/// Checks and migrates the file, or creates it. Returns the options for connections to it, and a first one.
pub async fn open(path: &str) -> Result<(SqliteConnectOptions, Connection), StoreError> {
    let file = file_at(path)?;
    if file.get_filename().exists() {
        inspect(&file).await?;
    }
    survive_file_size_limit();
    let options = file
        .synchronous(SqliteSynchronous::Full)
        .pragma("fullfsync", "ON")
        .pragma("journal_size_limit", "16777216")
        .pragma("cache_size", "-1024");
    let mut connection = connect(&options.clone().create_if_missing(true)).await?;
    match prepare(&mut connection).await {
        Ok(()) => Ok((options, connection)),
        Err(error) => {
            connection.close().await;
            Err(error)
        }
    }
}

fn file_at(path: &str) -> Result<SqliteConnectOptions, StoreError> {
    // As an absolute path, a name such as `:memory:` means nothing special to SQLite.
    let path = std::path::absolute(path).map_err(|error| StoreError::Unavailable(error.to_string()))?;
    Ok(SqliteConnectOptions::new().filename(path).busy_timeout(BUSY_TIMEOUT).disable_statement_logging())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Says what keeps this process from writing the file, which SQLite's own errors do not.
pub fn obstacle(path: &str) -> Option<String> {
    let path = std::path::absolute(path).ok()?;
    let folder = path.parent()?;
    if !folder.is_dir() {
        return Some(format!("the folder {folder:?} does not exist"));
    }
    let denied = [folder, &path].into_iter().find(|place| place.exists() && !may_write(place))?;
    Some(format!(
        "gridway's user may not write to {denied:?}; mount it writable, and give it to that user (65532 in the image) \
         with chown, or in Kubernetes with fsGroup"
    ))
}

#[cfg(unix)]
fn may_write(path: &Path) -> bool {
    let name = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
    // SAFETY: the call only reads `name`, which ends with a NUL.
    unsafe { libc::access(name.as_ptr(), libc::W_OK) == 0 }
}

#[cfg(not(unix))]
fn may_write(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| !file.permissions().readonly())
}

async fn prepare(connection: &mut Connection) -> Result<(), StoreError> {
    connection.run(BEGIN_WRITE, &[]).await?;
    DIALECT.migrate(connection).await?;
    // SQLite does not wait for the lock that this needs, and another process may be starting too.
    let started = Instant::now();
    loop {
        match connection.run("PRAGMA journal_mode = WAL", &[]).await {
            Err(StoreError::Unavailable(_)) if started.elapsed() < BUSY_TIMEOUT => {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            result => return result.map(drop),
        }
    }
}

/// Refuses a file that is foreign, newer or damaged, and leaves it and its folder as they were.
async fn inspect(file: &SqliteConnectOptions) -> Result<(), StoreError> {
    // SQLite takes a file of one byte for an empty database.
    if file.get_filename().metadata().is_ok_and(|file| file.len() == 1) {
        return Err(StoreError::Unreadable("it is not a gridway store: it has one byte".into()));
    }
    let mut connection = connect_to_read(file).await?;
    let verdict = check(&mut connection).await;
    connection.close().await;
    verdict
}

/// Makes a connection that leaves no trace. One that may write would move a log into the file as it closes, and one
/// that may not would leave a new, empty log behind.
async fn connect_to_read(file: &SqliteConnectOptions) -> Result<Connection, StoreError> {
    connect(&file.clone().read_only(with_suffix(file.get_filename(), "-wal").exists())).await
}

/// Checks the pages that hold the rows. It skips the maps' cells, which have checksums of their own.
async fn check(connection: &mut Connection) -> Result<(), StoreError> {
    connection.run("BEGIN", &[]).await?;
    if DIALECT.recognise(connection).await? == 0 {
        return Ok(());
    }
    for check in ["PRAGMA quick_check(gridway_maps)", "PRAGMA quick_check(gridway_changes)"] {
        let verdict: String = only(connection.run(check, &[]).await?)?.get(0)?;
        if verdict != "ok" {
            return Err(StoreError::damaged(verdict.replace('\n', " ")));
        }
    }
    connection.number("SELECT count(checksum) FROM gridway_revisions").await?;
    connection.number("SELECT count(*) FROM gridway_revisions WHERE parent >= 0").await.map(drop)
}

/// Makes a write past `ulimit -f` fail as on a full disk, where by default it would end the process.
fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
