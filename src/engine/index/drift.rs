//! How a map has changed since an index was built.

use std::sync::Arc;

use super::Index;
use crate::engine::budget::{Budget, Stop};
use crate::engine::view::View;

/// The work of comparing one chunk.
const CHUNK_WORK: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Drift {
    /// Every step costs what it did.
    None,
    /// No step got cheaper: the index's distances are lower bounds.
    Raised,
    /// Some step may have got cheaper: the index proves nothing.
    Lowered,
}

impl Drift {
    fn of(then: f64, now: f64) -> Self {
        match now.total_cmp(&then) {
            std::cmp::Ordering::Equal => Self::None,
            std::cmp::Ordering::Greater => Self::Raised,
            std::cmp::Ordering::Less => Self::Lowered,
        }
    }
}

impl Index {
    /// Reads only the chunks that `view` does not share with the indexed version.
    pub(super) fn drift(&self, view: &View, budget: &mut Budget) -> Result<Drift, Stop> {
        let (then, now) = (&*self.board, &*view.board);
        let same_links =
            !view.rules.use_links || Arc::ptr_eq(&then.links, &now.links) || then.links.list == now.links.list;
        let in_both = then.layout.present().map(|(id, _)| usize::from(id)).filter(|id| now.layout.counts[*id] > 0);
        let mut drift = in_both.map(|id| Drift::of(self.prices[id], view.prices[id])).max().unwrap_or(Drift::None);
        drift = drift.max(if same_links { Drift::None } else { Drift::Lowered });
        for at in now.layout.cells.changed_chunks(&then.layout.cells) {
            budget.spend(CHUNK_WORK)?;
            for (old, new) in then.layout.cells.differences(&now.layout.cells, at) {
                drift = drift.max(Drift::of(self.prices[usize::from(old)], view.prices[usize::from(new)]));
            }
            if drift == Drift::Lowered {
                return Ok(drift);
            }
        }
        for at in now.fences.marks.changed_chunks(&then.fences.marks) {
            budget.spend(CHUNK_WORK)?;
            for (old, new) in then.fences.marks.differences(&now.fences.marks, at) {
                drift = drift.max(if old & !new == 0 { Drift::Raised } else { Drift::Lowered });
            }
        }
        Ok(drift)
    }
}
