//! Keeps fields from one call to the next. They count as resident bytes, and no answer depends on them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::field::DistanceField;
use crate::engine::geometry::Rect;
use crate::engine::memory::MemoryCharge;
use crate::engine::view::scene::{OverlayKey, Scene};

/// A chase leaves a field behind at each tick, so one that has not been used for this long is dropped.
const UNUSED: Duration = Duration::from_secs(3);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The fields of one view.
#[derive(Debug, Default)]
pub(crate) struct FieldCache {
    scenes: Mutex<HashMap<OverlayKey, (Arc<SceneFields>, MemoryCharge)>>,
    tidied: Mutex<Option<Instant>>,
}

impl FieldCache {
    pub(super) fn for_scene(&self, scene: &Scene) -> Arc<SceneFields> {
        if lock(&self.tidied).take_if(|tidied| tidied.elapsed() > UNUSED / 2).is_some() {
            self.shed(UNUSED);
        }
        lock(&self.tidied).get_or_insert_with(Instant::now);
        let key = scene.overlay_key();
        let bytes = size_of_val(&*key) + 4 * size_of::<SceneFields>();
        Arc::clone(&lock(&self.scenes).entry(key).or_insert_with(|| (Arc::default(), MemoryCharge::new(bytes))).0)
    }

    /// Frees the fields that have not been used for so long.
    pub fn shed(&self, unused_for: Duration) {
        let now = Instant::now();
        lock(&self.scenes).retain(|_, (scene, _)| {
            let mut fields = lock(&scene.0);
            fields.retain(|_, entry| now.saturating_duration_since(entry.used) < unused_for);
            !fields.is_empty() || Arc::strong_count(scene) > 1
        });
    }
}

/// The fields of one view under one overlay, by their goals.
#[derive(Debug, Default)]
pub(super) struct SceneFields(Mutex<HashMap<Box<[Rect]>, Entry>>);

#[derive(Debug)]
struct Entry {
    field: Arc<DistanceField>,
    used: Instant,
    _charge: MemoryCharge,
}

impl SceneFields {
    pub fn get(&self, goal: &[Rect]) -> Option<Arc<DistanceField>> {
        let mut fields = lock(&self.0);
        let entry = fields.get_mut(goal)?;
        entry.used = Instant::now();
        Some(Arc::clone(&entry.field))
    }

    pub fn insert(&self, goal: &[Rect], field: &Arc<DistanceField>) {
        let charge = MemoryCharge::new(size_of_val(goal) + 2 * size_of::<Entry>());
        lock(&self.0).insert(goal.into(), Entry { field: Arc::clone(field), used: Instant::now(), _charge: charge });
    }
}
