//! Recognising a store, and bringing it to the current format.

use super::connection::Connection;
use crate::store::{FORMAT, StoreError};

/// What differs between the two databases.
pub struct Dialect {
    /// Counts the tables named `gridway_format`.
    pub has_format: &'static str,
    /// In a database without that table, counts the signs that it belongs to another program.
    pub foreign: &'static str,
    pub format: &'static str,
    /// The one at index `n` turns format `n` into the next. An empty database has format 0.
    pub migrations: [&'static str; FORMAT as usize],
}

/// Fails if a table or column is missing. It reads no row.
const PROBE: &str = "
    SELECT m.id, m.version, m.head, m.ttl_seconds, m.expires_at, m.checksum, m.outline,
           r.number, r.parent, r.checksum, r.body, c.stamp, c.id, now_ms
    FROM gridway_maps m, gridway_revisions r, gridway_changes c, gridway_clock LIMIT 0";

impl Dialect {
    /// Checks, without writing, that this release can use the store. Returns its format, or 0 if it is empty.
    pub async fn recognise(&self, connection: &mut Connection) -> Result<usize, StoreError> {
        if connection.number(self.has_format).await? == 0 {
            return match connection.number(self.foreign).await? {
                0 => Ok(0),
                _ => Err(StoreError::Unreadable(
                    "it is not a gridway store: it has other tables, and no gridway_format".into(),
                )),
            };
        }
        match connection.number(self.format).await? {
            0 => Err(StoreError::damaged("its format is 0")),
            format if format > FORMAT.into() => Err(StoreError::newer(format)),
            format => Ok(format as usize),
        }
    }

    /// Brings the store to the current format. The connection holds the write lock, so several processes may start at
    /// once. This commits.
    pub async fn migrate(&self, connection: &mut Connection) -> Result<(), StoreError> {
        for migration in &self.migrations[self.recognise(connection).await?..] {
            connection.run(migration, &[]).await?;
        }
        connection.run(PROBE, &[]).await?;
        connection.number("SELECT max(stamp) FROM gridway_changes").await?;
        connection.run("COMMIT", &[]).await.map(drop)
    }
}
