//! The place of a view's blocks, which are made when a search first needs them.

use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use super::blocks::Blocks;
use crate::engine::budget::{Budget, Stop};
use crate::engine::view::View;

#[derive(Debug, Default)]
struct State {
    /// Once they have been made for this version: `None` if its costs do not fit the lanes.
    own: Option<Option<Arc<Blocks>>>,
    /// The blocks of another version, to be patched. Versions share an empty one until any of them has made its
    /// blocks, so a build that outlasts some edits still serves the versions after them.
    seed: Arc<OnceLock<Arc<Blocks>>>,
}

#[derive(Debug, Default)]
pub(super) struct BlockSlot(RwLock<State>);

impl BlockSlot {
    fn read(&self) -> RwLockReadGuard<'_, State> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The slot of the next version.
    pub fn after(&self) -> Self {
        Self(State { own: None, seed: Arc::clone(&self.read().seed) }.into())
    }

    /// Whether `test` holds for this version's blocks or, until they are made, for those that they will be patched from.
    pub fn is(&self, test: impl FnOnce(&Blocks) -> bool) -> bool {
        self.read().seed.get().is_some_and(|blocks| test(blocks))
    }

    /// Returns the blocks of `view`, whose slot this is. Returns `None` if its costs do not fit the lanes.
    pub fn get(&self, view: &Arc<View>, budget: &mut Budget) -> Result<Option<Arc<Blocks>>, Stop> {
        let seed = match &*self.read() {
            State { own: Some(own), .. } => return Ok(own.clone()),
            State { seed, .. } => Arc::clone(seed),
        };
        let made = Blocks::new(view, seed.get().map(Arc::as_ref), budget)?.map(Arc::new);
        let mut state = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let own = state.own.get_or_insert(made).clone();
        if let Some(own) = &own {
            seed.get_or_init(|| Arc::clone(own));
        }
        state.seed = Arc::new(own.clone().map_or_else(OnceLock::new, OnceLock::from));
        Ok(own)
    }

    /// Lets go of the blocks and their tables.
    pub fn shed(&self) {
        let old = std::mem::take(&mut *self.0.write().unwrap_or_else(PoisonError::into_inner));
        // Freeing them takes time, for which queries should not be locked out.
        drop(old);
    }
}
