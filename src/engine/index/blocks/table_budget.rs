//! The memory that the tables of a map's versions and clones may take together.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use super::block_cells::EvenGround;
use super::table::Table;
use crate::engine::memory::MemoryCharge;
use crate::lock::locked;

/// Blocks that a build has found no room for ask again with the first edit after this long.
const ASK_AGAIN: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub(super) struct TableBudget {
    /// It is 0 until a build in the background has been given some.
    granted: AtomicUsize,
    used: AtomicUsize,
    /// When a build in the background went through all blocks.
    filled: OnceLock<Instant>,
    /// The tables that all blocks of open, even ground share.
    even: Mutex<HashMap<EvenGround, Weak<Stored>>>,
}

/// A table, which takes up room until it is dropped.
#[derive(Debug)]
pub(super) struct Stored {
    pub table: Table,
    table_budget: Arc<TableBudget>,
    charge: MemoryCharge,
}

impl Drop for Stored {
    fn drop(&mut self) {
        self.table_budget.used.fetch_sub(self.charge.bytes(), Ordering::Relaxed);
    }
}

impl TableBudget {
    pub fn grant(&self, bytes: usize) {
        self.granted.store(bytes, Ordering::Relaxed);
    }

    pub fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    /// Whether another table may be built. The last one may overstep the grant.
    pub fn has_space(&self) -> bool {
        self.used() < self.granted.load(Ordering::Relaxed)
    }

    pub fn is_filled(&self) -> bool {
        self.filled.get().is_some()
    }

    pub fn set_filled(&self) {
        self.filled.get_or_init(Instant::now);
    }

    /// Whether it was given no room, and long enough ago that there may be some now.
    pub fn is_worth_asking_again(&self) -> bool {
        self.used() == 0 && self.filled.get().is_some_and(|filled| filled.elapsed() >= ASK_AGAIN)
    }

    pub fn even_table(&self, even: EvenGround) -> Option<Arc<Stored>> {
        locked(&self.even).get(&even)?.upgrade()
    }

    /// Counts `table`. If it is that of `even` ground, it is offered to other such blocks.
    pub fn store(self: &Arc<Self>, table: Table, even: Option<EvenGround>) -> Arc<Stored> {
        let charge = MemoryCharge::shared(size_of::<Stored>() + table.bytes());
        self.used.fetch_add(charge.bytes(), Ordering::Relaxed);
        let stored = Arc::new(Stored { table, table_budget: Arc::clone(self), charge });
        if let Some(ground) = even {
            let mut even = locked(&self.even);
            even.retain(|_, table| table.strong_count() > 0);
            even.insert(ground, Arc::downgrade(&stored));
        }
        stored
    }
}
