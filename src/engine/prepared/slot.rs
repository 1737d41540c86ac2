//! What one version of a map has for one set of movement rules: a view, and an index.

use std::sync::{Arc, OnceLock};

use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::FieldCache;
use crate::engine::fault::Fault;
use crate::engine::handover::Handover;
use crate::engine::index::{IndexSlot, IndexState, Urgency};
use crate::engine::map::{Changes, MapData, Rules};
use crate::engine::memory::MemoryCharge;
use crate::engine::view::View;

/// About what the handovers of a slot, the counts of its `Arc`s and its entry in the map take together.
const SMALL_ALLOCATIONS: usize = 320;

#[derive(Debug)]
pub(super) struct ViewSlot {
    pub rules: Arc<Rules>,
    /// The view once it is built, or the reason that these rules cannot be used on this version.
    view: OnceLock<Result<Arc<View>, Fault>>,
    /// A view of another version under the same rules, to be patched.
    seed: Handover<View>,
    pub index: Arc<IndexSlot>,
    /// The distances that crowds have needed.
    pub fields: Arc<FieldCache>,
    _charge: MemoryCharge,
}

impl ViewSlot {
    pub fn new(rules: Rules, gets_index: bool) -> Self {
        Self::of(Arc::new(rules), Handover::default(), IndexSlot::new(gets_index), Arc::default())
    }

    fn of(rules: Arc<Rules>, seed: Handover<View>, index: IndexSlot, fields: Arc<FieldCache>) -> Self {
        let parts = size_of::<Rules>() + rules.costs.bytes() + size_of::<IndexSlot>() + size_of::<FieldCache>();
        let charge = MemoryCharge::new(size_of::<Self>() + parts + SMALL_ALLOCATIONS);
        Self { rules, view: OnceLock::new(), seed, index: Arc::new(index), fields, _charge: charge }
    }

    /// The slot of the version that `changes` lead to. Its view is patched when it is first needed.
    pub fn after(&self, changes: &Changes, gets_index: bool) -> Self {
        let index =
            if gets_index == self.index.eligible { self.index.after(changes) } else { IndexSlot::new(gets_index) };
        Self::of(Arc::clone(&self.rules), self.seed.after(), index, self.fields.after())
    }

    pub fn built(&self) -> Option<&Arc<View>> {
        self.view.get()?.as_ref().ok()
    }

    pub fn index_state(&self) -> IndexState {
        self.index.status(self.built().map(Arc::as_ref)).state()
    }

    pub fn index_urgency(&self) -> Option<Urgency> {
        self.index.status(self.built().map(Arc::as_ref)).urgency()
    }

    /// Returns the view of `map`. The first time, it builds that from its seed, or else from one of `siblings`: views
    /// of the same version under other rules.
    pub fn view(
        &self,
        map: &Arc<MapData>,
        siblings: impl FnOnce() -> Vec<Arc<View>>,
        budget: &mut Budget,
    ) -> Result<Arc<View>, Stop> {
        if let Some(known) = self.view.get() {
            return Ok(known.clone()?);
        }
        let (seed, siblings, unchanged) = (self.seed.get(), siblings(), Changes::default());
        let earlier = seed.as_ref().map(|view| (view, Changes::between(&view.map, map)));
        let relatives = earlier.iter().map(|(view, changes)| (&***view, changes));
        let relatives = relatives.chain(siblings.iter().map(|view| (&**view, &unchanged)));
        let built = match View::new(map, &self.rules, relatives, budget) {
            Ok(view) => Ok(Arc::new(view)),
            Err(Stop::Refused(fault)) => Err(fault),
            Err(stop) => return Err(stop),
        };
        let view = self.view.get_or_init(|| built).clone()?;
        self.seed.put(&view);
        Ok(view)
    }
}
