//! How something that was built for one version of a map reaches the versions after it.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

/// The newest value that a version knows of, to make its own from.
///
/// Versions share an empty place until one of them fills it. So a build that outlasts some edits still serves the
/// versions that those edits have made.
#[derive(Debug)]
pub(super) struct Handover<T>(RwLock<Arc<OnceLock<Arc<T>>>>);

impl<T> Default for Handover<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T> Handover<T> {
    /// The handover of the next version.
    pub fn after(&self) -> Self {
        Self(Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner)).into())
    }

    /// Returns what `look` makes of the value, if there is one.
    pub fn map<U>(&self, look: impl FnOnce(&Arc<T>) -> U) -> Option<U> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get().map(look)
    }

    pub fn get(&self) -> Option<Arc<T>> {
        self.map(Arc::clone)
    }

    /// Takes this version's own value. The versions that share an empty place with this one get it too.
    pub fn put(&self, value: &Arc<T>) {
        self.replace(Arc::clone(value).into()).get_or_init(|| Arc::clone(value));
    }

    /// Lets go of the value, which other versions keep.
    pub fn clear(&self) {
        self.replace(OnceLock::new());
    }

    /// Returns the old place, so that its value is freed without the lock.
    fn replace(&self, place: OnceLock<Arc<T>>) -> Arc<OnceLock<Arc<T>>> {
        std::mem::replace(&mut *self.0.write().unwrap_or_else(PoisonError::into_inner), Arc::new(place))
    }
}
