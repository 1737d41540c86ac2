//! One connection to either database, so that each statement is written once.

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{
    AssertSqlSafe, Connection as _, Decode, Executor, PgConnection, Postgres, Row as _, Sqlite, SqliteConnection, Type,
};

use super::errors;
use crate::store::StoreError;

pub enum Connection {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

/// The value of a parameter: `$1`, `$2` and so on.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(u64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

macro_rules! bound {
    ($sql:expr, $values:expr) => {
        $values.iter().fold(sqlx::query(AssertSqlSafe($sql)), |query, value| match *value {
            Value::Number(number) => query.bind(number.cast_signed()),
            Value::Text(text) => query.bind(text),
            Value::Bytes(bytes) => query.bind(bytes),
        })
    };
}

impl Connection {
    /// Runs one statement, or several if they have no parameters. No user's text is ever part of `sql`.
    pub async fn run(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<Row>, StoreError> {
        match self {
            Self::Sqlite(connection) => {
                let rows = connection.fetch_all(bound!(sql, values)).await;
                Ok(rows.map_err(errors::from_sqlite)?.into_iter().map(Row::Sqlite).collect())
            }
            Self::Postgres(connection) => {
                let rows = match values {
                    [] => connection.fetch_all(sqlx::raw_sql(AssertSqlSafe(sql))).await,
                    _ => connection.fetch_all(bound!(sql, values).persistent(false)).await,
                };
                Ok(rows.map_err(errors::from_postgres)?.into_iter().map(Row::Postgres).collect())
            }
        }
    }

    /// Runs a query without parameters. Returns the one number that it selects.
    pub async fn number(&mut self, sql: &str) -> Result<u64, StoreError> {
        only(self.run(sql, &[]).await?)?.number(0)
    }

    pub async fn close(self) {
        let closed = match self {
            Self::Sqlite(connection) => connection.close().await,
            Self::Postgres(connection) => connection.close().await,
        };
        if let Err(error) = closed {
            tracing::debug!(%error, "a connection to the store did not close cleanly");
        }
    }
}

pub enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    pub fn get<T>(&self, column: usize) -> Result<T, StoreError>
    where
        T: for<'r> Decode<'r, Sqlite> + Type<Sqlite> + for<'r> Decode<'r, Postgres> + Type<Postgres>,
    {
        match self {
            Self::Sqlite(row) => row.try_get(column),
            Self::Postgres(row) => row.try_get(column),
        }
        .map_err(StoreError::damaged)
    }

    pub fn number(&self, column: usize) -> Result<u64, StoreError> {
        let number: Option<i64> = self.get(column)?;
        number.map(i64::cast_unsigned).ok_or_else(missing_row)
    }
}

/// Returns the row of a query that always has one.
pub fn only(mut rows: Vec<Row>) -> Result<Row, StoreError> {
    rows.pop().ok_or_else(missing_row)
}

fn missing_row() -> StoreError {
    StoreError::damaged("a row that every store has is missing")
}
