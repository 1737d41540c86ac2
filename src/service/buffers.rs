//! One bound for the bytes of all bodies being read and all answers being written.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::error::Error;
use super::limits::MEGABYTE;

/// Only shares up to this size may use the last eighth, so that uploads never crowd out a tick.
const SMALL: usize = MEGABYTE;

/// Clones share the bound.
#[derive(Clone, Debug)]
pub struct Buffers {
    capacity: usize,
    /// The sum of all shares.
    total: Arc<AtomicUsize>,
}

impl Buffers {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, total: Arc::default() }
    }

    /// Counts `bytes` against the bound until the result is dropped.
    pub fn hold(&self, bytes: usize) -> Result<BufferShare, Error> {
        let mut share = BufferShare { bytes: 0, buffers: self.clone() };
        share.grow(bytes)?;
        Ok(share)
    }

    pub fn held_bytes(&self) -> usize {
        self.total.load(Ordering::Relaxed)
    }
}

/// A share of the [`Buffers`]. Keep it beside the bytes that it stands for.
#[derive(Debug)]
pub struct BufferShare {
    bytes: usize,
    buffers: Buffers,
}

impl BufferShare {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Holds `more` bytes, or fails as overloaded and holds what it did before.
    pub fn grow(&mut self, more: usize) -> Result<(), Error> {
        let (wanted, capacity) = (self.bytes.saturating_add(more), self.buffers.capacity);
        let room = if wanted <= SMALL { capacity } else { capacity - capacity / 8 };
        // What the other limits allow must get through on a quiet server, or no retry would ever help.
        let fits = |total: usize| total.checked_add(more).filter(|&sum| sum <= room || total - self.bytes <= SMALL);
        self.buffers.total.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits).map_err(|_| {
            let megabytes = capacity / MEGABYTE;
            Error::Overloaded(format!("bodies and answers in flight fill the {megabytes} MB of --buffer-mb"))
        })?;
        self.bytes = wanted;
        Ok(())
    }
}

impl Drop for BufferShare {
    fn drop(&mut self) {
        self.buffers.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_holdings_leave_room_for_small_ones() {
        let buffers = Buffers::new(16 * MEGABYTE);
        let upload = buffers.hold(13 * MEGABYTE).unwrap();
        assert!(matches!(buffers.hold(2 * MEGABYTE), Err(Error::Overloaded(_))));
        let ticks: Vec<BufferShare> = (0..3).map(|_| buffers.hold(MEGABYTE).unwrap()).collect();
        assert!(buffers.hold(1).is_err());
        drop((upload, ticks));
        assert_eq!(buffers.held_bytes(), 0);
    }

    #[test]
    fn one_holding_alone_may_pass_the_bound() {
        let buffers = Buffers::new(4 * MEGABYTE);
        let mut upload = buffers.hold(3 * MEGABYTE).unwrap();
        upload.grow(5 * MEGABYTE).unwrap();
        assert_eq!(buffers.held_bytes(), 8 * MEGABYTE);
        assert!(buffers.hold(2 * MEGABYTE).is_err());
    }
}
