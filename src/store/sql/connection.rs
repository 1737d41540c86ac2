//! One connection to either database, so that each statement is written once.

use super::row::{Row, Value, only};
use super::{postgres, sqlite};
use crate::store::StoreError;

/// Dropping a connection rolls back whatever it has begun.
pub enum Connection {
    Sqlite(sqlite::Connection),
    Postgres(postgres::Connection),
}

impl Connection {
    /// Runs one statement and returns its rows, or runs several that are separated by semicolons. In PostgreSQL,
    /// several statements take no parameters and return no rows. No user's text is ever part of `sql`.
    pub async fn run(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<Row>, StoreError> {
        match self {
            Self::Sqlite(connection) => connection.run(sql, values).await,
            Self::Postgres(connection) => connection.run(sql, values).await,
        }
    }

    /// Runs a query without parameters. Returns the one number that it selects.
    pub async fn number(&mut self, sql: &str) -> Result<u64, StoreError> {
        only(self.run(sql, &[]).await?)?.number(0)
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub async fn close(self) {
        match self {
            Self::Sqlite(connection) => connection.close().await,
            Self::Postgres(connection) => connection.close().await,
        }
    }
}
