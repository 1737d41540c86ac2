//! Recognising a store, creating its tables, and raising its format.
//!
//! A release refuses to open a store of a newer format. So a store stays in the oldest format that holds its maps, and
//! going back to an earlier release is possible until a write needs more.

use super::connection::Connection;
use crate::store::{FORMAT, StoreError};

/// What differs between the two databases.
struct Dialect {
    /// Counts the tables named `gridway_format`.
    has_format: &'static str,
    /// In a database without that table, counts the signs that it belongs to another program.
    foreign: &'static str,
    format: &'static str,
    /// The one at index `n` turns format `n` into the next. An empty database has format 0.
    migrations: [&'static str; FORMAT as usize],
}

const SQLITE: Dialect = Dialect {
    has_format: "SELECT count(*) FROM sqlite_schema WHERE name = 'gridway_format'",
    foreign: "SELECT count(*) + (SELECT application_id <> 0 FROM pragma_application_id) FROM sqlite_schema",
    format: "SELECT max(version, user_version) FROM gridway_format, pragma_user_version",
    migrations: [
        include_str!("migrations/sqlite/1.sql"),
        include_str!("migrations/sqlite/2.sql"),
        include_str!("migrations/sqlite/3.sql"),
    ],
};

const POSTGRES: Dialect = Dialect {
    has_format: "SELECT count(*) FROM pg_class WHERE relname = 'gridway_format' AND pg_table_is_visible(oid)",
    foreign: "SELECT count(*) FROM pg_class
              WHERE relname IN ('gridway_maps', 'gridway_revisions', 'gridway_changes') AND pg_table_is_visible(oid)",
    format: "SELECT max(version) FROM gridway_format",
    migrations: [
        include_str!("migrations/postgres/1.sql"),
        include_str!("migrations/postgres/2.sql"),
        include_str!("migrations/postgres/3.sql"),
    ],
};

/// Fails if a table or column is missing. It reads no row.
const PROBE: &str = "
    SELECT m.id, m.version, m.head, m.ttl_seconds, m.expires_at, m.checksum, m.outline,
           r.number, r.parent, r.checksum, r.body, c.stamp, c.id, now_ms
    FROM gridway_maps m, gridway_revisions r, gridway_changes c, gridway_clock LIMIT 0";

fn dialect(connection: &Connection) -> &'static Dialect {
    if connection.is_postgres() { &POSTGRES } else { &SQLITE }
}

/// Checks, without writing, that this release can use the store. Returns its format, or 0 if it is empty.
pub async fn recognise(connection: &mut Connection) -> Result<u8, StoreError> {
    let dialect = dialect(connection);
    if connection.number(dialect.has_format).await? == 0 {
        return match connection.number(dialect.foreign).await? {
            0 => Ok(0),
            _ => Err(StoreError::Unreadable(
                "it is not a gridway store: it has other tables, and no gridway_format".into(),
            )),
        };
    }
    match connection.number(dialect.format).await? {
        0 => Err(StoreError::damaged("its format is 0")),
        format if format > FORMAT.into() => Err(StoreError::newer(format)),
        format => Ok(format as u8),
    }
}

/// Creates the tables of an empty store, and checks those of any other. Returns the store's format. The connection
/// holds the write lock, so several processes may start at once.
pub async fn set_up(connection: &mut Connection) -> Result<u8, StoreError> {
    let format = recognise(connection).await?;
    if format == 0 {
        connection.run(dialect(connection).migrations[0], &[]).await?;
    }
    connection.run(PROBE, &[]).await?;
    connection.number("SELECT max(stamp) FROM gridway_changes").await?;
    Ok(format.max(1))
}

/// Raises the store to the `needed` format, unless it has that or a later one. The connection holds the write lock.
pub async fn raise(connection: &mut Connection, needed: u8) -> Result<(), StoreError> {
    let dialect = dialect(connection);
    let format = connection.number(dialect.format).await?;
    for migration in dialect.migrations.iter().take(needed.into()).skip(format as usize) {
        connection.run(migration, &[]).await?;
    }
    Ok(())
}
