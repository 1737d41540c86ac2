//! The SQLite file of a store: opening it, and refusing one that is foreign or damaged.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::connection::Connection;
use super::row::only;
use super::schema;
use super::sqlite::{self, BEGIN_WRITE, BUSY_TIMEOUT, Mode, beside};
use crate::store::StoreError;

pub fn absolute(path: &Path) -> Result<PathBuf, StoreError> {
    std::path::absolute(path).map_err(|error| StoreError::Unavailable(error.to_string()))
}

pub async fn connect(path: &Path, mode: Mode) -> Result<Connection, StoreError> {
    sqlite::Connection::open(path, mode).await.map(Connection::Sqlite)
}

/// Checks the file, or creates it. Returns a first connection, and the store's format.
pub async fn open(path: &Path) -> Result<(Connection, u8), StoreError> {
    let path = absolute(path)?;
    if path.exists() {
        inspect(&path).await?;
    }
    survive_file_size_limit();
    let mut connection = connect(&path, Mode::Create).await?;
    let format = prepare(&mut connection).await?;
    Ok((connection, format))
}

/// Renames a damaged file and its log, so that nothing is lost when a new store takes its place. Returns the new name.
pub fn set_aside(path: &Path) -> Result<PathBuf, StoreError> {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let aside = beside(path, &format!(".damaged-{seconds}"));
    for suffix in ["", "-wal", "-shm"].into_iter().filter(|suffix| beside(path, suffix).exists()) {
        fs::rename(beside(path, suffix), beside(&aside, suffix))
            .map_err(|error| StoreError::Unavailable(format!("it is damaged, and cannot be renamed: {error}")))?;
    }
    Ok(aside)
}

/// Says what keeps this process from writing the file, which SQLite's own errors do not.
pub fn obstacle(path: &Path) -> Option<String> {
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

async fn prepare(connection: &mut Connection) -> Result<u8, StoreError> {
    connection.run(BEGIN_WRITE, &[]).await?;
    let format = schema::set_up(connection).await?;
    connection.run("COMMIT", &[]).await?;
    // SQLite does not wait for the lock that this needs, and another process may be starting too.
    let started = Instant::now();
    loop {
        match connection.run("PRAGMA journal_mode = WAL", &[]).await {
            Err(StoreError::Unavailable(_)) if started.elapsed() < BUSY_TIMEOUT => {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            result => return result.map(|_| format),
        }
    }
}

/// Refuses a file that is foreign, newer or damaged, and leaves it and its folder as they were.
async fn inspect(path: &Path) -> Result<(), StoreError> {
    // SQLite takes a file of one byte for an empty database.
    if path.metadata().is_ok_and(|file| file.len() == 1) {
        return Err(StoreError::Unreadable("it is not a gridway store: it has one byte".into()));
    }
    let mut connection = connect(path, Mode::Inspect).await?;
    let verdict = check(&mut connection).await;
    connection.close().await;
    verdict
}

/// Checks the pages that hold the rows. It skips the maps' cells, which have checksums of their own.
async fn check(connection: &mut Connection) -> Result<(), StoreError> {
    connection.run("BEGIN", &[]).await?;
    if schema::recognise(connection).await? == 0 {
        return Ok(());
    }
    for check in ["PRAGMA quick_check(gridway_maps)", "PRAGMA quick_check(gridway_changes)"] {
        let verdict = only(connection.run(check, &[]).await?)?.text(0)?;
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
