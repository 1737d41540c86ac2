//! The store in SQLite or PostgreSQL.

mod connection;
mod database;
mod errors;
mod group_commit;
mod postgres;
mod schema;
mod sqlite;
mod statements;
mod unsent;

pub use database::Database;
pub use group_commit::{WriteLock, WriteQueue};
pub use sqlite::back_up;
pub use statements::Statements;
