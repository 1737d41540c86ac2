//! Bounds the memory and the time that a map's objects may take, as its size in cells says nothing about them.

use std::cell::Cell;

use crate::import::error::{Result, too_large};

const MAX_KEPT_MB: usize = 128;
/// Small limits on cells still leave room for the objects of a small map.
const LEAST_STEPS: u64 = 1 << 26;

#[derive(Debug)]
pub(super) struct Quota {
    bytes: Cell<usize>,
    /// A step is about a nanosecond.
    steps: Cell<u64>,
}

impl Quota {
    pub fn new(max_cells: u64) -> Self {
        Self { bytes: Cell::new(MAX_KEPT_MB << 20), steps: Cell::new(max_cells.saturating_mul(4).max(LEAST_STEPS)) }
    }

    pub fn charge_bytes(&self, bytes: usize) -> Result<()> {
        let refuse = || {
            too_large(format!(
                "the map's layers, objects and properties take more than {MAX_KEPT_MB} MB; no flag raises that limit"
            ))
        };
        self.bytes.set(self.bytes.get().checked_sub(bytes).ok_or_else(refuse)?);
        Ok(())
    }

    /// Pushes `item`, and charges for the memory by which the list grows.
    pub fn push<T>(&self, list: &mut Vec<T>, item: T) -> Result<()> {
        if list.len() == list.capacity() {
            let more = list.len() / 2 + 1;
            self.charge_bytes(more * size_of::<T>())?;
            list.reserve_exact(more);
        }
        list.push(item);
        Ok(())
    }

    /// Charges for work that is about to be done. `what` names it in the error.
    pub fn charge_steps(&self, steps: usize, what: &str) -> Result<()> {
        let refuse = || too_large(format!("the map's {what} take too much work; the limit rises with --max-cells"));
        self.steps.set(self.steps.get().checked_sub(steps as u64).ok_or_else(refuse)?);
        Ok(())
    }
}
