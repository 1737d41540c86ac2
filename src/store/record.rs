//! What the store holds, and what it answers with.
//!
//! A map's [`Record`] points at its head revision. A revision is either a whole map (a base) or an
//! edit of its parent, so revisions form trees, and a clone is one more record that points into a tree.

use std::time::{Duration, Instant, SystemTime};

/// The parent of a base. No revision has this number.
pub const NO_PARENT: u64 = 0;
/// The `expires_at` of a map that stays.
pub const NEVER: u64 = 0;

/// Stamps count hundredths of a millisecond since the start of 2025. That is far more than a store takes writes, and
/// keeps them to 14 digits until 2056, which every JSON library reads and writes exactly.
const STAMP_EPOCH_MS: u64 = 1_735_689_600_000;
const STAMPS_PER_MS: u64 = 100;

/// Returns the stamp of the write that follows the stamp `last`, at `now_ms` by the store's clock.
///
/// Stamps keep up with the clock. So a store that has lost its latest writes, by a restore, a failover or a restart in
/// memory, never gives one of their stamps to another write.
pub fn stamp_after(last: u64, now_ms: u64) -> u64 {
    (last + 1).max(now_ms.saturating_sub(STAMP_EPOCH_MS) * STAMPS_PER_MS)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub id: String,
    pub version: u64,
    pub head: u64,
    pub ttl_seconds: u64,
    /// Milliseconds since 1970 by the store's clock, or [`NEVER`].
    pub expires_at: u64,
    /// The map's size and rules, from [`encode_outline`](super::codec::encode_outline).
    pub outline: Vec<u8>,
    /// False if the stored checksum did not match. Such a map can still be replaced or deleted.
    pub intact: bool,
}

impl Record {
    pub fn expiry(&self) -> Option<SystemTime> {
        (self.expires_at != NEVER).then(|| SystemTime::UNIX_EPOCH + Duration::from_millis(self.expires_at))
    }

    pub(super) fn has_expired(&self, now: u64) -> bool {
        self.expires_at != NEVER && self.expires_at <= now
    }

    pub(super) fn checksum(&self) -> u64 {
        checksum(&[self.version, self.head, self.ttl_seconds, self.expires_at], &[self.id.as_bytes(), &self.outline])
    }
}

/// A revision to be stored.
#[derive(Clone, Copy, Debug)]
pub struct Revision<'a> {
    pub number: u64,
    pub parent: u64,
    pub body: &'a [u8],
}

impl Revision<'_> {
    pub(super) fn checksum(&self) -> u64 {
        checksum(&[self.number, self.parent], &[self.body])
    }
}

fn checksum(numbers: &[u64], texts: &[&[u8]]) -> u64 {
    let mut crc = crc32fast::Hasher::new();
    numbers.iter().for_each(|number| crc.update(&number.to_le_bytes()));
    texts.iter().for_each(|text| crc.update(text));
    crc.finalize().into()
}

/// The answer to looking up one id: its record, if any, and the state of the store at that moment.
#[derive(Clone, Debug)]
pub struct Lookup {
    /// The stamp of the last write to the whole store.
    pub stamp: u64,
    /// The store's clock, in milliseconds since 1970.
    pub now: u64,
    /// This process's clock, just before it asked.
    pub asked: Instant,
    /// The stored record, even if it has expired.
    pub record: Option<Record>,
}

impl Lookup {
    /// Returns the record, unless the map is missing or has expired.
    pub fn live(&self) -> Option<&Record> {
        self.record.as_ref().filter(|record| !record.has_expired(self.now))
    }

    /// Returns the stamp of the next write in this transaction, which is also its version and its revision's number.
    pub fn next_stamp(&self) -> u64 {
        stamp_after(self.stamp, self.now)
    }

    /// Returns the earliest time, on this process's clock, at which `record` may expire.
    pub fn earliest_expiry(&self, record: &Record) -> Option<Instant> {
        let left = Duration::from_millis(record.expires_at.saturating_sub(self.now));
        self.asked.checked_add(left).filter(|_| record.expires_at != NEVER)
    }
}

/// One revision in the log that leads to a map's head.
#[derive(Debug)]
pub struct LogEntry {
    pub number: u64,
    /// The encoded edit of the entry before. The first entry has none.
    pub edit: Option<Vec<u8>>,
    /// Whether this revision is another map's head, or a fork in the tree.
    pub shared: bool,
}

/// The writes to the store since some stamp.
#[derive(Debug)]
pub enum Feed {
    /// The stamp and the map's id of each, in order.
    Listed(Vec<(u64, String)>),
    /// The feed no longer reaches back that far, or the store has been restored. This is the current stamp.
    Lost(u64),
}
