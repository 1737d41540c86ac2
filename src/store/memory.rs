//! The store that keeps nothing over a restart.
//!
//! It holds only the records. The maps themselves stay in the service's cache, which evicts nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::time::{Instant, SystemTime};

use super::record::{Lookup, NEVER, Record};

#[derive(Debug, Default)]
pub struct Records {
    by_id: BTreeMap<String, Record>,
    by_expiry: BTreeSet<(u64, String)>,
    stamp: u64,
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

impl Records {
    pub fn find(&self, id: &str) -> Lookup {
        Lookup { stamp: self.stamp, asked: Instant::now(), now: now(), record: self.by_id.get(id).cloned() }
    }

    pub fn list(&self, after: &str, limit: usize) -> Vec<Record> {
        let now = now();
        let following = self.by_id.range::<str, _>((Bound::Excluded(after), Bound::Unbounded));
        following.map(|(_, record)| record).filter(|record| !record.has_expired(now)).take(limit).cloned().collect()
    }

    pub fn expired(&self, limit: usize) -> Vec<String> {
        let now = now();
        self.by_expiry.iter().take_while(|(at, _)| *at <= now).take(limit).map(|(_, id)| id.clone()).collect()
    }

    /// Stores `record` under `id`, or deletes the map if it is `None`, as the write `stamp`.
    pub fn set(&mut self, stamp: u64, id: &str, record: Option<&Record>) {
        self.stamp = stamp;
        if let Some(old) = self.by_id.remove(id) {
            self.by_expiry.remove(&(old.expires_at, old.id));
        }
        if let Some(record) = record {
            self.by_id.insert(id.to_owned(), record.clone());
            if record.expires_at != NEVER {
                self.by_expiry.insert((record.expires_at, id.to_owned()));
            }
        }
    }
}
