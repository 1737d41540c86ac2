//! Keeps fields from one call to the next, and across edits. They count as resident bytes, and no answer depends on
//! them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::field::KeptField;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Rect;
use crate::engine::goal::Rects;
use crate::engine::memory::MemoryCharge;
use crate::engine::switches::Speedup;
use crate::engine::view::View;
use crate::engine::view::scene::{OverlayKey, Scene};

/// A chase leaves a field behind at each tick, so one that has not been used for this long is dropped.
const UNUSED: Duration = Duration::from_secs(3);
/// A version also looks at the fields of so many versions before it. With two, a door that opens and shuts costs
/// nothing.
const EARLIER_VERSIONS: usize = 2;
/// A field is of no use to a version that differs from the one that was searched in more places than this.
const MAX_EDITED_CHUNKS: usize = 8;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Debug)]
struct Entry {
    kept: KeptField,
    used: Instant,
    _charge: MemoryCharge,
}

/// The fields of one version under one overlay, by their goals.
type ByGoal = Mutex<HashMap<Box<[Rect]>, Entry>>;

/// The fields that one version has used, by their overlays.
#[derive(Debug, Default)]
struct Generation(Mutex<HashMap<OverlayKey, (Arc<ByGoal>, MemoryCharge)>>);

impl Generation {
    /// Frees the fields that have not been used for so long. Returns whether anything is left.
    fn shed(&self, unused_for: Duration) -> bool {
        let (now, mut scenes) = (Instant::now(), lock(&self.0));
        scenes.retain(|_, (scene, _)| {
            let mut fields = lock(scene);
            fields.retain(|_, entry| now.saturating_duration_since(entry.used) < unused_for);
            !fields.is_empty() || Arc::strong_count(scene) > 1
        });
        !scenes.is_empty()
    }
}

/// Where two views differ, or `None` if they differ too much.
type Edited = Option<Arc<[Rect]>>;

/// The fields of one view.
#[derive(Debug, Default)]
pub(crate) struct FieldCache {
    own: Arc<Generation>,
    /// Newest first.
    earlier: Mutex<Vec<Arc<Generation>>>,
    /// When `own` was last tidied, if a crowd has used it.
    tidied: Mutex<Option<Instant>>,
    /// When a crowd last came to an earlier version.
    earlier_use: Option<Instant>,
}

impl FieldCache {
    /// The cache of the next version.
    pub fn after(&self) -> Self {
        let tidied = *lock(&self.tidied);
        let earlier_use = tidied.or(self.earlier_use).filter(|used| used.elapsed() < 2 * UNUSED);
        let earlier = lock(&self.earlier);
        let all = tidied.map(|_| &self.own).into_iter().chain(earlier.iter());
        let kept = all.take(if earlier_use.is_some() && Speedup::EarlierFields.is_on() { EARLIER_VERSIONS } else { 0 });
        Self { earlier: Mutex::new(kept.cloned().collect()), earlier_use, ..Self::default() }
    }

    pub(super) fn for_scene(&self, scene: &Scene) -> SceneFields<'_> {
        if lock(&self.tidied).take_if(|tidied| tidied.elapsed() > UNUSED / 2).is_some() {
            self.shed(UNUSED);
        }
        lock(&self.tidied).get_or_insert_with(Instant::now);
        let key = scene.overlay_key();
        let of_key = |generation: &Arc<Generation>| lock(&generation.0).get(&key).map(|entry| Arc::clone(&entry.0));
        let earlier = lock(&self.earlier).iter().filter_map(of_key).collect();
        let empty = (Arc::default(), MemoryCharge::new(size_of_val(&*key) + 4 * size_of::<ByGoal>()));
        let own = Arc::clone(&lock(&self.own.0).entry(key).or_insert(empty).0);
        SceneFields { cache: self, view: Arc::clone(&scene.view), own, earlier, compared: Mutex::default() }
    }

    /// Frees the fields that have not been used for so long.
    pub fn shed(&self, unused_for: Duration) {
        self.own.shed(unused_for);
        lock(&self.earlier).retain(|generation| generation.shed(unused_for));
    }
}

/// One request's use of the fields of one scene.
pub(super) struct SceneFields<'a> {
    pub cache: &'a FieldCache,
    view: Arc<View>,
    own: Arc<ByGoal>,
    earlier: Vec<Arc<ByGoal>>,
    /// The earlier views that have been compared with this one.
    compared: Mutex<Vec<(Arc<View>, Edited)>>,
}

impl SceneFields<'_> {
    /// Returns this version's field for `goal`, or else the earlier one that the fewest edits bear on.
    pub fn get(&self, goal: &Rects, budget: &mut Budget) -> Result<Option<KeptField>, Stop> {
        if let Some(entry) = lock(&self.own).get_mut(goal.all()) {
            entry.used = Instant::now();
            return Ok(Some(entry.kept.clone()));
        }
        let mut best: Option<KeptField> = None;
        for fields in &self.earlier {
            let Some(field) = lock(fields).get(goal.all()).map(|entry| Arc::clone(&entry.kept.field)) else { continue };
            if let Some(edited) = self.edited_since(&field.view, budget)?
                && best.as_ref().is_none_or(|best| edited.len() < best.edited().len())
            {
                best = Some(KeptField { field, edited: Some(edited) });
            }
        }
        Ok(best.inspect(|best| self.insert(goal, best)))
    }

    fn edited_since(&self, searched: &Arc<View>, budget: &mut Budget) -> Result<Edited, Stop> {
        let mut compared = lock(&self.compared);
        if let Some((_, edited)) = compared.iter().find(|(view, _)| Arc::ptr_eq(view, searched)) {
            return Ok(edited.clone());
        }
        let edited = self.view.steps_unlike(searched, MAX_EDITED_CHUNKS, budget)?.map(Arc::from);
        compared.push((Arc::clone(searched), edited.clone()));
        Ok(edited)
    }

    pub fn insert(&self, goal: &Rects, kept: &KeptField) {
        let charge = MemoryCharge::new(size_of_val(goal.all()) + 2 * size_of::<Entry>());
        lock(&self.own).insert(goal.all().into(), Entry { kept: kept.clone(), used: Instant::now(), _charge: charge });
    }
}
