//! A fair lock for each key, which takes memory only while it is held or awaited.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use tokio::sync::OwnedMutexGuard;

use crate::lock::locked;

/// Each lock, with the number of tasks that hold or await it.
type Queues<K> = Arc<Mutex<HashMap<K, (Arc<tokio::sync::Mutex<()>>, usize)>>>;

#[derive(Default)]
pub struct KeyLocks<K>(Queues<K>);

/// Unlocks its key when dropped.
pub struct KeyLock<K: Hash + Eq> {
    queues: Queues<K>,
    key: K,
    guard: Option<OwnedMutexGuard<()>>,
}

impl<K: Hash + Eq + Clone> KeyLocks<K> {
    pub async fn lock(&self, key: K) -> KeyLock<K> {
        let lock = {
            let mut queues = locked(&self.0);
            let (lock, users) = queues.entry(key.clone()).or_default();
            *users += 1;
            Arc::clone(lock)
        };
        // Made before the wait, so that a caller who gives up is subtracted again.
        let mut key_lock = KeyLock { queues: Arc::clone(&self.0), key, guard: None };
        key_lock.guard = Some(lock.lock_owned().await);
        key_lock
    }

    pub fn is_locked(&self, key: &K) -> bool {
        locked(&self.0).contains_key(key)
    }

    pub fn locked_keys(&self) -> Vec<K> {
        locked(&self.0).keys().cloned().collect()
    }
}

impl<K: Hash + Eq> Drop for KeyLock<K> {
    fn drop(&mut self) {
        let mut queues = locked(&self.queues);
        match queues.get_mut(&self.key) {
            Some((_, users)) if *users > 1 => *users -= 1,
            _ => drop(queues.remove(&self.key)),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_key_has_one_holder_at_a_time_and_is_forgotten_with_its_last_waiter() {
        let locks = KeyLocks::default();
        let first = locks.lock(1).await;
        let mut second = Box::pin(locks.lock(1));
        assert!((&mut second).now_or_never().is_none());
        assert!(locks.lock(2).now_or_never().is_some());
        drop(first);
        assert_eq!(locks.locked_keys(), [1]);
        drop(second);
        assert!(!locks.is_locked(&1));
    }
}
