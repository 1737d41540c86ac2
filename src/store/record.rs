//! What the store holds, and what it answers with.
//!
//! A map's [`Record`] points at its head revision. A revision is either a whole map (a base) or an
//! edit of its parent, so revisions form trees, and a clone is one more record that points into a tree.

use std::time::{Duration, Instant, SystemTime};

/// The parent of a base. Revisions are numbered from 1.
pub const NO_PARENT: u64 = 0;
/// The `expires_at` of a map that stays.
pub const NEVER: u64 = 0;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub id: String,
    pub version: u64,
    pub head: u64,
    pub ttl_seconds: u64,
    /// Milliseconds since 1970 by the store's clock, or [`NEVER`].
    pub expires_at: u64,
    /// An encoded [`Outline`](super::codec::Outline).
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

/// What the store held under one id, and when.
#[derive(Clone, Debug)]
pub struct Found {
    /// The number of the last write to the whole store.
    pub stamp: u64,
    /// The store's clock, in milliseconds since 1970.
    pub now: u64,
    /// This process's clock, just before it asked.
    pub asked: Instant,
    /// It may have expired.
    pub record: Option<Record>,
}

impl Found {
    pub fn live(&self) -> Option<&Record> {
        self.record.as_ref().filter(|record| !record.has_expired(self.now))
    }

    /// The stamp of a write that follows in the same transaction. It numbers the version and the revision too.
    pub fn next_stamp(&self) -> u64 {
        self.stamp + 1
    }

    /// A time on this process's clock until which `record` surely lives.
    pub fn deadline(&self, record: &Record) -> Option<Instant> {
        let left = Duration::from_millis(record.expires_at.saturating_sub(self.now));
        self.asked.checked_add(left).filter(|_| record.expires_at != NEVER)
    }
}

/// One revision on the way to a map's head.
#[derive(Debug)]
pub struct Step {
    pub number: u64,
    /// The encoded edit that leads here from the step before. The first step has none.
    pub edit: Option<Vec<u8>>,
    /// Whether another map is this revision, or branches off at it.
    pub shared: bool,
}

/// The writes since some stamp.
#[derive(Debug)]
pub enum Changes {
    /// The stamp and the map's id of each, in order.
    Listed(Vec<(u64, String)>),
    /// They are too many, or the store has been restored from a backup. It is at this stamp now.
    Lost(u64),
}
