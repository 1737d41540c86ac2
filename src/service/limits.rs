//! How much one request, or all of them together, may take.

use std::num::NonZeroUsize;
use std::time::Duration;

pub const MEGABYTE: usize = 1 << 20;

/// The limits that the flags set. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The threads in each lane of the pool.
    pub workers: usize,
    pub max_connections: usize,
    pub max_cells: u64,
    /// The body of an upload, after decompression.
    pub max_map_body: usize,
    /// Any other body, after decompression.
    pub max_body: usize,
    /// Items in any list of a query or batch.
    pub max_batch: usize,
    /// Units in a crowd, or in all the crowds of a tick.
    pub max_units: usize,
    /// Points, cells and trace nodes in one answer.
    pub max_answer_cells: usize,
    /// All of a query request's work, from its arrival.
    pub timeout: Duration,
    /// Maps, views and indexes.
    pub cache_bytes: usize,
    /// All bodies being read and answers being written.
    pub buffer_bytes: usize,
    /// The scratch memory of one search.
    pub search_bytes: usize,
}

impl Limits {
    /// A request's own timeout, or the server's if that is shorter.
    pub fn timeout_of(&self, timeout_ms: Option<u64>) -> Duration {
        timeout_ms.map_or(self.timeout, |ms| Duration::from_millis(ms).min(self.timeout))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            workers: cores(),
            max_connections: 4096,
            max_cells: 8192 * 8192,
            max_map_body: 256 * MEGABYTE,
            max_body: 16 * MEGABYTE,
            max_batch: 10_000,
            max_units: 65_536,
            max_answer_cells: 1 << 22,
            timeout: Duration::from_secs(5),
            cache_bytes: 1024 * MEGABYTE,
            buffer_bytes: 768 * MEGABYTE,
            search_bytes: 1280 * MEGABYTE,
        }
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}
