//! What is particular to PostgreSQL.

use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;

use super::connection::Connection;
use super::errors;
use super::schema::Dialect;
use crate::store::StoreError;

pub const DIALECT: Dialect = Dialect {
    // The lock's key is "gridway" in ASCII.
    begin: "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(29117719583875449)",
    has_format: "SELECT count(*) FROM pg_class WHERE relname = 'gridway_format' AND pg_table_is_visible(oid)",
    foreign: "SELECT count(*) FROM pg_class
              WHERE relname IN ('gridway_maps', 'gridway_revisions', 'gridway_changes') AND pg_table_is_visible(oid)",
    format: "SELECT max(version) FROM gridway_format",
    migrations: [
        include_str!("../../../migrations/postgres/1.sql"),
        include_str!("../../../migrations/postgres/2.sql"),
    ],
};

/// A replica that freezes in a transaction must not hold the others' writes for long, and a commit
/// must be durable. Every statement goes by a key; without the planner's settings, a plan that was
/// made while the tables were small would read all revisions for each step through a log.
const SETTINGS: &str = "
    SET idle_in_transaction_session_timeout = '10s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off";

pub fn options(address: &str) -> Result<PgConnectOptions, StoreError> {
    let options: PgConnectOptions = address
        .parse()
        .map_err(|error| StoreError::Unreadable(format!("the store's postgres:// address is not valid: {error}")))?;
    let name = options.get_application_name().unwrap_or("gridway").to_owned();
    Ok(options.application_name(&name).disable_statement_logging())
}

/// Returns the address without its password.
pub fn name(options: &PgConnectOptions) -> String {
    let (user, host, port) = (options.get_username(), options.get_host(), options.get_port());
    format!("postgres://{user}@{host}:{port}/{}", options.get_database().unwrap_or_default())
}

pub async fn connect(options: &PgConnectOptions) -> Result<Connection, StoreError> {
    let mut connection = options.connect().await.map(Connection::Postgres).map_err(errors::from_postgres)?;
    connection.run(SETTINGS, &[]).await?;
    Ok(connection)
}
