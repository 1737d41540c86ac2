//! Counts the bytes that maps, views and indexes hold in this process.
//!
//! Versions and clones share most of their blocks, so no one map has a size of its own. Each block
//! carries a [`Weight`] instead, and so is counted once for as long as anything refers to it.

use std::sync::atomic::{AtomicUsize, Ordering};

static RESIDENT: AtomicUsize = AtomicUsize::new(0);

/// The bytes held now by all maps, their views and their indexes (those being built too).
pub fn resident_bytes() -> usize {
    RESIDENT.load(Ordering::Relaxed)
}

/// Counts as this many resident bytes until it is dropped.
#[derive(Debug, Default)]
pub(crate) struct Weight(usize);

impl Weight {
    pub fn new(bytes: usize) -> Self {
        RESIDENT.fetch_add(bytes, Ordering::Relaxed);
        Self(bytes)
    }

    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Clone for Weight {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for Weight {
    fn drop(&mut self) {
        RESIDENT.fetch_sub(self.0, Ordering::Relaxed);
    }
}
