//! The default limits in a container: as high as they can be, while all of them together fit its memory.

use crate::service::{Limits, MEGABYTE};

/// The process itself, with its connections to the store.
const BASE_BYTES: usize = 32 * MEGABYTE;
/// The scratch memory that a worker's threads keep between short searches.
const WORKER_BYTES: usize = 48 * MEGABYTE;
/// By default there is one worker for this much memory, so that each has room for a large map.
const MEMORY_PER_WORKER: usize = 512 * MEGABYTE;

/// What a body and all that is parsed from it take, for each of its bytes.
const BODY_FACTOR: usize = 4;
const UPLOADED_CELL_BYTES: usize = 8;
const ANSWER_CELL_BYTES: usize = 64;
const CONNECTION_BYTES: usize = MEGABYTE / 5;

/// The memory is dealt out in shares, and all limits together take this many.
const SHARES: usize = 24;

/// Returns the most memory that a server with these limits takes, when every caller asks for the most at once.
pub fn memory_bound(limits: &Limits) -> usize {
    let each_worker = WORKER_BYTES
        + limits.search_bytes
        + limits.max_cells as usize * UPLOADED_CELL_BYTES
        + limits.max_answer_cells * ANSWER_CELL_BYTES;
    BASE_BYTES
        + limits.cache_bytes
        + limits.buffer_bytes * BODY_FACTOR
        + limits.workers * each_worker
        + limits.max_connections * CONNECTION_BYTES
}

/// Returns the limits for a process that may use `memory` bytes. `with_flags` puts the limits that flags state in place
/// of defaults, and the other limits share what those leave.
pub fn within_memory(memory: usize, with_flags: impl Fn(Limits) -> Limits) -> Limits {
    let defaults = Limits::default();
    let workers =
        with_flags(Limits { workers: defaults.workers.min(memory / MEMORY_PER_WORKER).max(1), ..defaults }).workers;
    let limits_for = |share: usize| with_flags(defaults_for(share, workers));
    // Flags that leave nothing must not make the other limits useless, so a share has a least size.
    let (mut fitting, mut too_large) = (memory / SHARES / 4, memory);
    while too_large - fitting > 1 {
        let share = fitting.midpoint(too_large);
        *(if memory_bound(&limits_for(share)) <= memory { &mut fitting } else { &mut too_large }) = share;
    }
    limits_for(fitting)
}

/// Returns the defaults, each lowered to its number of shares.
fn defaults_for(share: usize, workers: usize) -> Limits {
    let defaults = Limits::default();
    let shares = |count: usize| share.saturating_mul(count);
    let whole_megabytes = |bytes: usize| (bytes / MEGABYTE).max(1) * MEGABYTE;
    let buffer_bytes = defaults.buffer_bytes.min(whole_megabytes(shares(3) / BODY_FACTOR));
    Limits {
        workers,
        cache_bytes: defaults.cache_bytes.min(whole_megabytes(shares(7))),
        buffer_bytes,
        // One body alone is let past the buffers' bound.
        max_map_body: defaults.max_map_body.min(buffer_bytes),
        max_body: defaults.max_body.min(buffer_bytes),
        search_bytes: defaults.search_bytes.min(whole_megabytes(shares(3) / workers)),
        max_cells: defaults.max_cells.min((shares(4) / workers / UPLOADED_CELL_BYTES) as u64),
        max_answer_cells: defaults.max_answer_cells.min(shares(4) / workers / ANSWER_CELL_BYTES),
        max_connections: defaults.max_connections.min(shares(3) / CONNECTION_BYTES).max(1),
        ..defaults
    }
}
