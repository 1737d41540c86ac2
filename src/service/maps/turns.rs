//! A fair lock for each key, which takes memory only while it is held or awaited.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use tokio::sync::OwnedMutexGuard;

use super::locked;

/// Each lock, with the number of turns that hold or await it.
type Queues<K> = Arc<Mutex<HashMap<K, (Arc<tokio::sync::Mutex<()>>, usize)>>>;

#[derive(Default)]
pub struct Turns<K>(Queues<K>);

pub struct Turn<K: Hash + Eq> {
    queues: Queues<K>,
    key: K,
    held: Option<OwnedMutexGuard<()>>,
}

impl<K: Hash + Eq + Clone> Turns<K> {
    pub async fn take(&self, key: K) -> Turn<K> {
        let lock = {
            let mut queues = locked(&self.0);
            let (lock, turns) = queues.entry(key.clone()).or_default();
            *turns += 1;
            Arc::clone(lock)
        };
        // Made before the wait, so that a caller who gives up is counted out too.
        let mut turn = Turn { queues: Arc::clone(&self.0), key, held: None };
        turn.held = Some(lock.lock_owned().await);
        turn
    }

    pub fn is_taken(&self, key: &K) -> bool {
        locked(&self.0).contains_key(key)
    }

    pub fn taken(&self) -> Vec<K> {
        locked(&self.0).keys().cloned().collect()
    }
}

impl<K: Hash + Eq> Drop for Turn<K> {
    fn drop(&mut self) {
        let mut queues = locked(&self.queues);
        match queues.get_mut(&self.key) {
            Some((_, turns)) if *turns > 1 => *turns -= 1,
            _ => drop(queues.remove(&self.key)),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_key_has_one_turn_at_a_time_and_is_forgotten_with_its_last_waiter() {
        let turns = Turns::default();
        let first = turns.take(1).await;
        let mut second = Box::pin(turns.take(1));
        assert!((&mut second).now_or_never().is_none());
        assert!(turns.take(2).now_or_never().is_some());
        drop(first);
        assert_eq!(turns.taken(), [1]);
        drop(second);
        assert!(!turns.is_taken(&1));
    }
}
