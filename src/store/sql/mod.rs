//! The store in SQLite or PostgreSQL.

mod backup;
mod connection;
mod database;
mod file;
mod group_commit;
mod postgres;
mod room;
mod row;
mod schema;
mod sqlite;
mod statements;
mod unsent;

pub use backup::{back_up, restore};
pub use database::Database;
pub use group_commit::{WriteLock, WriteQueue};
pub use statements::Statements;
