//! The use cases: what the service does, apart from how it is asked.

mod buffers;
mod error;
mod limits;
mod maps;
mod pool;

pub use buffers::{Buffers, Held};
pub use error::Error;
pub use limits::{Limits, MEGABYTE};
pub use maps::{MapStats, Maps, Precondition, Snapshot, Summary, Versions};
pub use pool::{Lane, Pool};
