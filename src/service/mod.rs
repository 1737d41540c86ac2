//! The use cases: what the service does, apart from how it is asked.

mod buffers;
mod error;
pub mod estimate;
mod execute;
mod limits;
mod maps;
mod pool;

pub use buffers::{BufferShare, Buffers};
pub use error::Error;
pub use execute::{Batch, BatchAnswers, Executor, SEARCH_BUCKETS_US, Tally};
pub use limits::{Limits, MEGABYTE, cores};
pub use maps::{MapStats, MapSummary, MapVersion, Maps, Precondition, Versions};
pub use pool::{JobKind, Lane, Pool};
use tokio_util::sync::CancellationToken;

/// All that the routes work with.
pub struct Service {
    pub maps: Maps,
    pub executor: Executor,
    pub pool: Pool,
    pub buffers: Buffers,
    pub limits: Limits,
    /// Is cancelled when a shutdown begins.
    pub shutdown: CancellationToken,
}

impl Service {
    /// `store` is a SQLite file, a `postgres://` address, or `memory`.
    pub async fn open(store: &str, limits: Limits, pool: Pool) -> Result<Self, Error> {
        let buffers = Buffers::new(limits.buffer_bytes);
        Ok(Self {
            maps: Maps::open(store, &limits, pool.clone()).await?,
            executor: Executor::new(pool.clone(), buffers.clone(), limits),
            pool,
            buffers,
            limits,
            shutdown: CancellationToken::new(),
        })
    }
}
