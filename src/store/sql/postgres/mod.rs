//! What is particular to PostgreSQL.
//!
//! A pooler may give each transaction another backend, and hand that to other programs afterwards. So nothing outlasts
//! a transaction: settings are `LOCAL`, no statement stays prepared, and even a read has a transaction around it.

mod connection;
mod passfile;
mod settings;
mod target;
mod tls;

use std::time::Duration;

pub use connection::{Connection, read_only};
pub use target::Target;

/// Selects 1 on a standby, or in a database that is set to be read-only, and else 0.
pub const IS_READ_ONLY: &str = "SELECT count(*) WHERE current_setting('transaction_read_only') = 'on'";

/// How much sooner PostgreSQL cancels a statement than gridway gives up on it, so that no backend is left at work.
pub const CANCELS_EARLY_BY: Duration = Duration::from_millis(250);
/// How long a replica that freezes in a transaction may hold up the others' writes.
const MOST_IDLE: Duration = Duration::from_secs(10);

/// Starts a transaction whose statements have `timeout`, and each see what has been committed by then.
pub fn begin_read(timeout: Duration) -> String {
    begin("READ COMMITTED", timeout)
}

/// As [`begin_read`], but all statements see the store as the first one does.
pub fn begin_snapshot(timeout: Duration) -> String {
    begin("REPEATABLE READ", timeout)
}

/// Every statement goes by a key. Without the planner's settings, statistics from when the tables were small would have
/// it read all revisions for each step through a log.
///
/// Behind a pooler, another program may have left a `search_path` that hides the tables, as `pg_dump` does. The
/// transaction then goes back to the default one.
fn begin(isolation: &str, timeout: Duration) -> String {
    format!(
        "BEGIN ISOLATION LEVEL {isolation}; {};
         SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
         SET LOCAL jit = off;
         SELECT set_config('search_path', NULL, true) WHERE to_regclass('gridway_format') IS NULL",
        set_timeout(timeout)
    )
}

/// As [`begin_read`], once no other process is writing. The commit will be durable.
pub fn begin_write(timeout: Duration) -> String {
    // The lock's key is "gridway" in ASCII.
    format!(
        "{}; SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
         SELECT pg_advisory_xact_lock(29117719583875449)",
        begin_read(timeout)
    )
}

/// Gives the next statements of a transaction `timeout`. PostgreSQL counts itself as idle until a statement has arrived
/// whole, so that timer must allow as much.
pub fn set_timeout(timeout: Duration) -> String {
    let (busy, idle) = ((timeout - CANCELS_EARLY_BY).as_millis(), timeout.max(MOST_IDLE).as_millis());
    format!("SET LOCAL statement_timeout = {busy}; SET LOCAL idle_in_transaction_session_timeout = {idle}")
}
