//! Keeps fields from one call to the next, and across edits. They count as resident bytes, and no answer depends on
//! them.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::field::{DistanceField, KeptField};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Rect;
use crate::engine::goal::Rects;
use crate::engine::memory::MemoryCharge;
use crate::engine::switches::Speedup;
use crate::engine::view::View;
use crate::engine::view::scene::{OverlayKey, Scene};
use crate::lock::locked;

/// A chase leaves a field behind at each tick, so one that has not been used for this long is dropped.
const UNUSED: Duration = Duration::from_secs(3);
/// A goal keeps the fields of this many versions. With two, a door that opens and shuts costs no search.
const FIELDS_A_GOAL: usize = 2;
/// A field is of no use to a version that differs from the one that was searched in more chunks than this.
const MAX_EDITED_CHUNKS: usize = 8;

#[derive(Debug)]
struct Entry {
    /// Newest first.
    fields: SmallVec<[Arc<DistanceField>; FIELDS_A_GOAL]>,
    used: Instant,
    _charge: MemoryCharge,
}

/// The fields under one overlay, by their goals.
type ByGoal = Mutex<HashMap<Box<[Rect]>, Entry>>;

/// The fields of one set of movement rules, which the versions of a map share.
#[derive(Debug, Default)]
pub(crate) struct FieldCache {
    scenes: Mutex<HashMap<OverlayKey, (Arc<ByGoal>, MemoryCharge)>>,
    /// When it was last tidied, if a crowd has used it.
    tidied: Mutex<Option<Instant>>,
}

impl FieldCache {
    /// Returns the cache of the next version: this cache if a crowd has used it of late, and otherwise an empty one.
    pub fn after(self: &Arc<Self>) -> Arc<Self> {
        let is_in_use = locked(&self.tidied).is_some_and(|tidied| tidied.elapsed() < 2 * UNUSED);
        if is_in_use && Speedup::EarlierFields.is_on() { Arc::clone(self) } else { Arc::default() }
    }

    pub(super) fn for_scene(&self, scene: &Scene) -> SceneFields<'_> {
        let now = Instant::now();
        if locked(&self.tidied).take_if(|tidied| now.saturating_duration_since(*tidied) > UNUSED / 2).is_some() {
            self.shed(UNUSED);
        }
        locked(&self.tidied).get_or_insert(now);
        let key = scene.overlay_key();
        let empty = (Arc::default(), MemoryCharge::new(size_of_val(&*key) + 4 * size_of::<ByGoal>()));
        let by_goal = Arc::clone(&locked(&self.scenes).entry(key).or_insert(empty).0);
        SceneFields { cache: self, view: Arc::clone(&scene.view), now, by_goal, compared: Mutex::default() }
    }

    /// Frees the fields that have not been used for so long.
    pub fn shed(&self, unused_for: Duration) {
        let now = Instant::now();
        locked(&self.scenes).retain(|_, (scene, _)| {
            let mut entries = locked(scene);
            entries.retain(|_, entry| now.saturating_duration_since(entry.used) < unused_for);
            !entries.is_empty() || Arc::strong_count(scene) > 1
        });
    }
}

/// Where two views differ, or `None` if they differ too much.
type Edited = Option<Arc<[Rect]>>;

/// One request's use of the fields of one scene.
pub(super) struct SceneFields<'a> {
    pub cache: &'a FieldCache,
    view: Arc<View>,
    now: Instant,
    by_goal: Arc<ByGoal>,
    /// The other views that have been compared with this one, by their addresses.
    compared: Mutex<HashMap<usize, (Arc<View>, Edited)>>,
}

impl SceneFields<'_> {
    /// Returns the field for `goal` that the fewest edits bear on.
    pub fn get(&self, goal: &Rects, budget: &mut Budget) -> Result<Option<KeptField>, Stop> {
        let mut best: Option<KeptField> = None;
        for field in self.fields_for(goal) {
            if let Some(kept) = self.kept(field, budget)?
                && best.as_ref().is_none_or(|best| kept.edited().len() < best.edited().len())
            {
                best = Some(kept);
            }
        }
        Ok(best)
    }

    /// Keeps a `field` of this scene, in place of any that was searched on the same ground.
    pub fn insert(&self, goal: &Rects, field: &Arc<DistanceField>, budget: &mut Budget) -> Result<(), Stop> {
        let mut fields = SmallVec::from_elem(Arc::clone(field), 1);
        for older in self.fields_for(goal) {
            let of_other_ground = self.kept(older, budget)?.filter(|older| !older.edited().is_empty());
            fields.extend(of_other_ground.filter(|_| fields.len() < FIELDS_A_GOAL).map(|older| older.field));
        }
        let charge = MemoryCharge::new(size_of_val(goal.all()) + 2 * size_of::<Entry>());
        locked(&self.by_goal).insert(goal.all().into(), Entry { fields, used: self.now, _charge: charge });
        Ok(())
    }

    fn fields_for(&self, goal: &Rects) -> SmallVec<[Arc<DistanceField>; FIELDS_A_GOAL]> {
        locked(&self.by_goal).get_mut(goal.all()).map_or_else(SmallVec::new, |entry| {
            entry.used = self.now;
            entry.fields.clone()
        })
    }

    /// Returns `field` as this version has it, unless the two differ too much.
    fn kept(&self, field: Arc<DistanceField>, budget: &mut Budget) -> Result<Option<KeptField>, Stop> {
        if Arc::ptr_eq(&field.view, &self.view) {
            return Ok(Some(KeptField::of(field)));
        }
        let (mut compared, address) = (locked(&self.compared), Arc::as_ptr(&field.view).addr());
        let edited = match compared.get(&address) {
            Some((_, edited)) => edited.clone(),
            None => self.view.steps_unlike(&field.view, MAX_EDITED_CHUNKS, budget)?.map(Arc::from),
        };
        compared.entry(address).or_insert_with(|| (Arc::clone(&field.view), edited.clone()));
        Ok(edited.map(|edited| KeptField { field, edited: Some(edited) }))
    }
}
