//! The place of a view's blocks of one width, which are made when a search first needs them.

use std::sync::{Arc, PoisonError, RwLock};

use super::blocks::{Blocks, Width};
use crate::engine::budget::{Budget, Stop};
use crate::engine::handover::Handover;
use crate::engine::view::View;

/// The state of one version's blocks.
#[derive(Clone, Debug)]
enum Own {
    Unmade,
    Made(Arc<Blocks>),
    /// The costs of this version do not fit the lanes.
    Unfit,
}

#[derive(Debug)]
pub(super) struct BlockSlot {
    width: Width,
    own: RwLock<Own>,
    /// This version's blocks or, until they are made, those that they will be patched from.
    newest: Handover<Blocks>,
}

impl BlockSlot {
    pub fn new(width: Width) -> Self {
        Self { width, own: Own::Unmade.into(), newest: Handover::default() }
    }

    /// The slot of the next version.
    pub fn after(&self) -> Self {
        Self { newest: self.newest.after(), ..Self::new(self.width) }
    }

    /// Returns what `look` makes of this version's blocks or, until they are made, of those that they will be patched
    /// from.
    pub fn look<T>(&self, look: impl FnOnce(&Blocks) -> T) -> Option<T> {
        match &*self.own.read().unwrap_or_else(PoisonError::into_inner) {
            Own::Unmade => self.newest.map(|blocks| look(blocks)),
            Own::Made(blocks) => Some(look(blocks)),
            Own::Unfit => None,
        }
    }

    /// Returns the blocks of `view`, whose slot this is. Returns `None` if its costs do not fit the lanes.
    pub fn get(&self, view: &Arc<View>, budget: &mut Budget) -> Result<Option<Arc<Blocks>>, Stop> {
        let mut known = self.own.read().unwrap_or_else(PoisonError::into_inner).clone();
        if let Own::Unmade = known {
            let made = Blocks::new(view, self.width, self.newest.get().as_deref(), budget)?.map(Arc::new);
            let mut own = self.own.write().unwrap_or_else(PoisonError::into_inner);
            // Another query may have made them meanwhile.
            if let Own::Unmade = *own {
                made.as_ref().map_or_else(|| self.newest.clear(), |blocks| self.newest.put(blocks));
                *own = made.map_or(Own::Unfit, Own::Made);
            }
            known = own.clone();
        }
        Ok(if let Own::Made(blocks) = known { Some(blocks) } else { None })
    }

    /// Lets go of the blocks and their tables.
    pub fn shed(&self) {
        let mut own = self.own.write().unwrap_or_else(PoisonError::into_inner);
        let old = (self.newest.get(), std::mem::replace(&mut *own, Own::Unmade));
        self.newest.clear();
        // Freeing them takes time, for which queries should not be locked out.
        drop(own);
        drop(old);
    }
}
