//! Keeping a store usable on a full disk.
//!
//! A commit goes to SQLite's log, and is moved into the file later. If the file could not grow by then, the log could
//! never be emptied, and not even a deletion would fit in it. So the file's room is reserved before each commit.

use std::fs::File;
use std::io;
use std::path::Path;

use super::connection::Connection;
use crate::store::StoreError;

/// The store's file. Closing it would drop SQLite's locks on the file too, so it must outlive the connections.
pub struct Room(File);

impl Room {
    pub fn of(path: &Path) -> Result<Self, StoreError> {
        File::options().write(true).open(path).map(Self).map_err(|error| StoreError::Unavailable(error.to_string()))
    }

    /// Reserves the room that the file will need once the open transaction has been moved into it.
    pub async fn reserve(&self, connection: &mut Connection) -> Result<(), StoreError> {
        let needed =
            connection.number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").await?;
        let length = self.0.metadata().map_or(needed, |file| file.len());
        match if needed > length { allocate(&self.0, length, needed - length) } else { Ok(()) } {
            Err(error) if matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) => {
                Err(StoreError::disk_full(error))
            }
            // Not every file system can reserve room.
            _ => Ok(()),
        }
    }
}

/// Gives the file disk blocks past its end, and keeps its length.
#[cfg(target_os = "linux")]
fn allocate(file: &File, from: u64, bytes: u64) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    // SAFETY: it takes no pointers, and the file is open.
    let result = unsafe { libc::fallocate(file.as_raw_fd(), libc::FALLOC_FL_KEEP_SIZE, from as _, bytes as _) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(target_os = "linux"))]
fn allocate(_: &File, _: u64, _: u64) -> io::Result<()> {
    Ok(())
}

/// Ends a transaction that found the disk full, and empties the log. Returns whether the connection is fit for another,
/// as a new one may need room too.
///
/// The log keeps its room for the next write, unless the transaction `deleted` a map: its next try may need that room
/// for a page of the file.
pub async fn recover_from_full_disk(connection: &mut Connection, deleted: bool) -> bool {
    // SQLite has often rolled back by itself, and then refuses to.
    let _ = connection.run("ROLLBACK", &[]).await;
    let checkpoint = if deleted { "PRAGMA wal_checkpoint(TRUNCATE)" } else { "PRAGMA wal_checkpoint(RESTART)" };
    let _ = connection.run(checkpoint, &[]).await;
    connection.run("BEGIN; ROLLBACK", &[]).await.is_ok()
}
