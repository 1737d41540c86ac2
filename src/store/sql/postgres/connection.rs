//! A connection to PostgreSQL, and what its errors mean.

use std::error::Error;

use futures_util::TryStreamExt;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::task::AbortOnDropHandle;

use crate::store::StoreError;
use crate::store::sql::row::{Field, Row, Value};

/// What to do about a connection that failed, by a piece of its message.
const REMEDIES: [(&str, &str); 6] = [
    ("UnsupportedCertVersion", REISSUE),
    ("CaUsedAsEndEntity", REISSUE),
    ("not valid for name", "the certificate must have the host as a subjectAltName; its common name does not count"),
    ("UnknownIssuer", "name the file of the authority that signed it as sslrootcert"),
    ("does not support TLS", "sslmode asks for it, so turn ssl on in the server"),
    ("channel binding", "channel_binding=require needs TLS and a login by scram-sha-256"),
];
const REISSUE: &str = "the server needs an X.509 version 3 certificate that is not itself an authority's; \
                       docs/storage.md has the commands that make one";

pub struct Connection {
    client: Client,
    /// Reads and writes the socket. Aborting it closes the socket even while a statement hangs.
    driver: AbortOnDropHandle<Result<(), tokio_postgres::Error>>,
}

impl Connection {
    pub async fn open(config: &Config, tls: rustls::ClientConfig) -> Result<Self, StoreError> {
        let (client, driver) = config.connect(MakeRustlsConnect::new(tls)).await.map_err(explain)?;
        Ok(Self { client, driver: AbortOnDropHandle::new(tokio::spawn(driver)) })
    }

    /// Takes one round trip, and leaves no prepared statement behind.
    pub async fn run(&self, sql: &str, values: &[Value<'_>]) -> Result<Vec<Row>, StoreError> {
        if sql.contains(';') {
            return self.client.batch_execute(sql).await.map(|()| Vec::new()).map_err(explain);
        }
        let values: Vec<_> = values.iter().map(typed).collect();
        let rows = self.client.query_typed_raw(sql, values).await.map_err(explain)?;
        rows.and_then(async |row| fields(&row)).try_collect().await.map_err(explain)
    }

    pub async fn close(self) {
        drop(self.client);
        let _ = self.driver.await;
    }
}

fn typed<'a>(value: &Value<'a>) -> (Box<dyn ToSql + Send + Sync + 'a>, Type) {
    match *value {
        Value::Number(number) => (Box::new(number.cast_signed()), Type::INT8),
        Value::Text(text) => (Box::new(text), Type::TEXT),
        Value::Blob(bytes) => (Box::new(bytes), Type::BYTEA),
    }
}

fn fields(row: &tokio_postgres::Row) -> Result<Row, tokio_postgres::Error> {
    let field = |index: usize| {
        let field = match *row.columns()[index].type_() {
            Type::INT8 => row.try_get::<_, Option<i64>>(index)?.map(|number| Field::Number(number.cast_unsigned())),
            Type::BOOL => row.try_get::<_, Option<bool>>(index)?.map(|flag| Field::Number(flag.into())),
            Type::TEXT => row.try_get::<_, Option<_>>(index)?.map(Field::Text),
            Type::BYTEA => row.try_get::<_, Option<_>>(index)?.map(Field::Blob),
            _ => None,
        };
        Ok(field.unwrap_or(Field::Null))
    };
    (0..row.len()).map(field).collect::<Result<_, _>>().map(Row)
}

fn explain(error: tokio_postgres::Error) -> StoreError {
    let Some(refusal) = error.as_db_error() else {
        let chain = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        let cause = chain.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        let remedy = REMEDIES.iter().find(|(sign, _)| cause.contains(sign)).map(|(_, remedy)| format!("; {remedy}"));
        return StoreError::Unavailable(format!("PostgreSQL cannot be reached: {cause}{}", remedy.unwrap_or_default()));
    };
    let message = refusal.message();
    match *refusal.code() {
        SqlState::DISK_FULL => StoreError::disk_full(message),
        SqlState::DATA_CORRUPTED
        | SqlState::INDEX_CORRUPTED
        | SqlState::UNDEFINED_TABLE
        | SqlState::UNDEFINED_COLUMN => StoreError::damaged(message),
        SqlState::READ_ONLY_SQL_TRANSACTION => read_only(),
        _ => StoreError::Unavailable(format!("PostgreSQL says: {message}")),
    }
}

pub fn read_only() -> StoreError {
    StoreError::Unavailable("PostgreSQL is read-only, as a standby is; point --store at the primary".into())
}
