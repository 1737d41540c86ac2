//! Counts the bytes that maps, views and indexes hold in this process.
//!
//! Versions and clones share most of their blocks, so no one map has a size of its own. Each block
//! carries a [`MemoryCharge`] instead, and so is counted once for as long as anything refers to it.

use std::sync::atomic::{AtomicUsize, Ordering};

static RESIDENT: AtomicUsize = AtomicUsize::new(0);

/// The bytes held now by all maps, their views and their indexes (those being built too).
pub fn resident_bytes() -> usize {
    RESIDENT.load(Ordering::Relaxed)
}

/// Counts as this many resident bytes until it is dropped.
#[derive(Debug, Default)]
pub(crate) struct MemoryCharge(usize);

impl MemoryCharge {
    pub fn new(bytes: usize) -> Self {
        RESIDENT.fetch_add(bytes, Ordering::Relaxed);
        Self(bytes)
    }

    /// For a block of `bytes` behind an `Arc`, whose two counts take room too.
    pub fn shared(bytes: usize) -> Self {
        Self::new(bytes + 2 * size_of::<usize>())
    }

    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Clone for MemoryCharge {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for MemoryCharge {
    fn drop(&mut self) {
        RESIDENT.fetch_sub(self.0, Ordering::Relaxed);
    }
}
