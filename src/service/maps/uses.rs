//! The uses of maps with a `ttl_seconds` that the store has not been told of yet.
//!
//! A map's time counts from its last use. A query only notes its use here, and `expiry.rs` records that in the store
//! four times in each period. Until then, this process adds what it has noted to whatever the store says.

use std::time::{Duration, Instant, SystemTime};

use dashmap::DashMap;
use tokio::sync::Notify;

use super::cache::MapVersion;
use crate::store::Lookup;

#[derive(Clone, Copy)]
pub struct Use {
    pub at: Instant,
    /// When the use is to be recorded.
    pub due: Instant,
}

#[derive(Default)]
pub struct Uses {
    by_id: DashMap<String, Use>,
    /// Is notified of a use that is due at once, as its map may be about to expire.
    pub urgent: Notify,
}

/// How much longer than its `ttl` a recorded use keeps a map. No use within that time needs recording.
pub fn slack(ttl: Duration) -> Duration {
    ttl / 12
}

/// How long recording a use may wait, when the store gives the map so much time `left`. A process that is killed takes
/// its uses with it, so this also bounds how early that can make a map expire: by a sixth of its `ttl`.
pub fn delay(ttl: Duration, left: Duration) -> Duration {
    left.saturating_sub(ttl - ttl / 6)
}

impl Uses {
    pub fn note(&self, version: &MapVersion) {
        let Some(expiry) = version.earliest_expiry else { return };
        let (now, ttl) = (Instant::now(), Duration::from_secs(version.ttl_seconds));
        let left = expiry.saturating_duration_since(now);
        if left >= ttl {
            return;
        }
        if let Some(mut known) = self.by_id.get_mut(&version.id) {
            known.at = known.at.max(now);
            return;
        }
        let due = now + delay(ttl, left);
        self.by_id.insert(version.id.clone(), Use { at: now, due });
        if due == now {
            self.urgent.notify_one();
        }
    }

    /// Returns for how much longer a use that is noted here keeps the map, if one does.
    pub fn time_left(&self, id: &str, ttl_seconds: u64) -> Option<Duration> {
        Duration::from_secs(ttl_seconds).checked_sub(self.by_id.get(id)?.at.elapsed())
    }

    /// Moves the expiry of the record that `lookup` found to where a use that is noted here puts it.
    pub fn extend(&self, lookup: &mut Lookup) {
        if let Some(record) = &mut lookup.record
            && let Some(left) = self.time_left(&record.id, record.ttl_seconds)
        {
            record.expires_at = record.expires_at.max(lookup.now + left.as_millis() as u64);
        }
    }

    /// Returns the expiry to show for a map, whose expiry in the store is `stored`.
    pub fn expiry(&self, id: &str, ttl_seconds: u64, stored: Option<SystemTime>) -> Option<SystemTime> {
        stored.max(self.time_left(id, ttl_seconds).map(|left| SystemTime::now() + left))
    }

    /// Returns the id and the time of each use that is due `by` that time, or of all uses.
    pub fn due(&self, by: Option<Instant>) -> Vec<(String, Instant)> {
        let due = self.by_id.iter().filter(|noted| by.is_none_or(|by| noted.due <= by));
        due.map(|noted| (noted.key().clone(), noted.at)).collect()
    }

    /// Forgets a map's noted use if it is the one that the store has `recorded`. Otherwise the use is next `due` then.
    pub fn settle(&self, id: &str, recorded: Option<Instant>, due: Instant) {
        self.by_id.remove_if_mut(id, |_, noted| {
            noted.due = due;
            Some(noted.at) == recorded
        });
    }
}
