//! One version of a map, with the views and indexes that have been made of it.

mod slot;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use slot::ViewSlot;

use super::budget::{Budget, Stop};
use super::fault::Fault;
use super::geometry::Area;
use super::index::{IndexCaps, IndexState, Urgency};
use super::map::{Cost, Costs, Edit, Fence, Layout, Link, MapData, MapSpec, Movement, Profiles, Rules, StatedRules};
use super::query::Pathfinder;
use super::view::View;
use super::view::scene::Scene;
use crate::lock::locked;

/// The work that an edit may spend on patching the view for the map's own rules.
const PATCH_WORK: u64 = 1 << 14;
/// An edit hands on the view for rules that only a query stated if it was used this recently.
const RECENTLY: Duration = Duration::from_secs(30);
/// How many views under other rules a new one considers sharing its bitmaps with.
const MAX_SIBLINGS: usize = 16;

/// The slots for rules other than the map's own, each with the time of its last use. Sight is no part of a key.
type Slots = HashMap<Arc<Rules>, (Arc<ViewSlot>, Instant)>;

/// An immutable map. Its views belong to it alone, so nothing is ever invalidated: the next version
/// derives its own from them, and shares what has not changed.
///
/// It keeps any number of views. They count as resident bytes, and its owner sheds them when those are too many.
#[derive(Debug)]
pub struct PreparedMap {
    map: Arc<MapData>,
    own: Arc<ViewSlot>,
    others: Mutex<Slots>,
}

impl PreparedMap {
    pub fn new(spec: MapSpec) -> Result<Self, Fault> {
        let map = Arc::new(MapData::new(spec)?);
        Ok(Self {
            own: Arc::new(ViewSlot::new(map.rules.for_walking().into_owned(), true)),
            map,
            others: Mutex::default(),
        })
    }

    /// The next version. The areas that `edit` sets may add up to `max_area` cells.
    pub fn edited(&self, edit: &Edit, max_area: u64) -> Result<Self, Fault> {
        let (map, changes) = self.map.edited(edit, max_area)?;
        let now = Instant::now();
        let (same_profiles, mut others) = (Arc::ptr_eq(&self.map.tables, &map.tables), self.others().clone());
        others.retain(|rules, (slot, used)| {
            // Rules get an index for as long as they are a profile's, whether or not a query stated them first.
            let gets_index = if same_profiles { slot.index.eligible } else { map.has_stored(rules) };
            let is_kept = gets_index || now - *used < RECENTLY;
            if is_kept {
                *slot = Arc::new(slot.after(&changes, gets_index));
            }
            is_kept
        });
        let next =
            Self { map: Arc::new(map), own: Arc::new(self.own.after(&changes, true)), others: Mutex::new(others) };
        if self.is_prepared() {
            // A view that needs more work is left to `prepare`.
            drop(next.own.view(&next.map, Vec::new, &mut Budget::unlimited().with_allowance(PATCH_WORK)));
        }
        Ok(next)
    }

    /// Returns the spec from which [`Self::new`] makes this map again.
    pub fn spec(&self) -> MapSpec {
        let movement = Movement { costs: self.costs().clone(), ..self.rules().to_movement(self.layout().shape()) };
        let (layout, profiles) = (self.layout().clone(), self.profiles().clone());
        MapSpec {
            layout,
            movement,
            profiles,
            links: self.links().to_vec(),
            fences: self.fences(),
            floors: self.floors(),
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.map.layout
    }

    /// The map's own rules. Their `costs` are empty: see [`Self::costs`].
    pub fn rules(&self) -> &Rules {
        &self.map.rules
    }

    pub fn costs(&self) -> &Costs {
        &self.map.tables.costs
    }

    pub fn profiles(&self) -> &Profiles {
        &self.map.tables.profiles
    }

    pub fn links(&self) -> &[Link] {
        &self.map.links.list
    }

    pub fn fences(&self) -> Vec<Fence> {
        self.map.fences.list(&self.layout().frame)
    }

    pub fn floors(&self) -> Vec<Area> {
        let rects = self.map.floors.iter().flat_map(|floors| &floors.rects);
        rects.map(|rect| self.layout().frame.area(*rect)).collect()
    }

    pub fn blocked_cells(&self) -> u64 {
        self.layout()
            .counts
            .iter()
            .zip(self.map.terrain_costs.iter())
            .filter(|(_, cost)| cost.is_infinite())
            .map(|(count, _)| count)
            .sum()
    }

    /// By terrain id. An id that no cell holds counts as blocked.
    pub fn terrain_costs(&self) -> Vec<Cost> {
        self.map
            .terrain_costs
            .iter()
            .map(|cost| if cost.is_finite() { Cost::Enter(*cost) } else { Cost::Blocked })
            .collect()
    }

    /// Roughly what the cells and the map's own view would take if they shared nothing.
    pub fn bytes(&self) -> usize {
        self.layout().cells.bytes() + self.layout().frame.bounds().cells() as usize / 4
    }

    /// The complete rules that the `stated` ones come to on this map.
    pub fn resolve(&self, stated: &StatedRules) -> Result<Rules, Fault> {
        self.map.resolve(stated)
    }

    /// Returns what answers questions under `rules`. If this is the first request for them, it builds their view.
    pub fn pathfinder(&self, rules: &Rules, budget: &mut Budget) -> Result<Pathfinder, Stop> {
        let walking = rules.for_walking();
        let other = (*walking != *self.own.rules).then(|| self.slot(&walking));
        let slot = other.as_ref().unwrap_or(&self.own);
        let scene = Scene::new(slot.view(&self.map, || self.siblings(rules), budget)?).seen_by(&rules.sight);
        Ok(Pathfinder::new(scene, Arc::clone(&slot.index), Arc::clone(&slot.fields)))
    }

    /// Finds or makes the slot for rules other than the map's own, and notes its use.
    fn slot(&self, rules: &Rules) -> Arc<ViewSlot> {
        let (mut others, now) = (self.others(), Instant::now());
        if let Some((slot, used)) = others.get_mut(rules) {
            *used = now;
            return Arc::clone(slot);
        }
        let slot = Arc::new(ViewSlot::new(rules.clone(), self.map.has_stored(rules)));
        others.insert(Arc::clone(&slot.rules), (Arc::clone(&slot), now));
        slot
    }

    /// Some of the views that have been built for units of the same size.
    fn siblings(&self, rules: &Rules) -> Vec<Arc<View>> {
        let others = self.others();
        let slots = others.values().map(|(slot, _)| slot).filter(|slot| slot.rules.size == rules.size);
        [&self.own].into_iter().chain(slots).filter_map(|slot| slot.built().cloned()).take(MAX_SIBLINGS).collect()
    }

    fn others(&self) -> MutexGuard<'_, Slots> {
        locked(&self.others)
    }

    /// The slots whose rules get an index, the map's own first.
    fn indexed_slots(&self) -> Vec<Arc<ViewSlot>> {
        let others = self.others();
        let eligible = others.values().map(|(slot, _)| slot).filter(|slot| slot.index.eligible);
        [&self.own].into_iter().chain(eligible).cloned().collect()
    }

    /// Builds the view for the map's own rules, so that no query has to.
    pub fn prepare(&self) {
        // The map's own rules were checked when it was made, and the budget has no end.
        drop(self.pathfinder(self.rules(), &mut Budget::unlimited()));
    }

    pub fn is_prepared(&self) -> bool {
        self.own.built().is_some()
    }

    /// Frees the views for rules other than the map's own that have not been used for so long, with their indexes.
    /// One that is being built stays. All the distances that crowds have left behind go too.
    pub fn shed_views(&self, unused_for: Duration) {
        let slots: Vec<_> = self.others().values().map(|(slot, _)| slot).chain([&self.own]).cloned().collect();
        slots.into_iter().for_each(|slot| slot.fields.shed(Duration::ZERO));
        let is_idle =
            |(slot, used): &(Arc<ViewSlot>, Instant)| used.elapsed() >= unused_for && Arc::strong_count(slot) == 1;
        let idle: Vec<_> = self.others().extract_if(|_, entry| is_idle(entry)).collect();
        // Freeing them takes time, for which queries should not be locked out.
        drop(idle);
    }

    /// Frees every index, and forgets that any was wanted.
    pub fn shed_indexes(&self) {
        self.indexed_slots().iter().for_each(|slot| slot.index.shed());
    }

    /// What its indexes take under all rules, but for those that a build would replace.
    pub fn index_bytes(&self) -> usize {
        self.indexed_slots().iter().map(|slot| slot.index.lasting_bytes()).sum()
    }

    /// Wants an index for the map's own rules, as a long query does for those that it uses.
    pub fn request_index(&self) {
        self.own.index.request();
    }

    /// Whether any query has had a use for an index, on this version or an earlier one.
    pub fn is_queried(&self) -> bool {
        self.indexed_slots().iter().any(|slot| slot.index.is_queried())
    }

    /// How soon the most urgent of its indexes is wanted, if any is.
    pub fn index_urgency(&self) -> Option<Urgency> {
        self.own.index_urgency().max(self.others().values().filter_map(|(slot, _)| slot.index_urgency()).max())
    }

    /// Builds each index that is wanted with at least the urgency `least`, within `caps` in all. One that cannot be
    /// had within them is wanted no longer; one that `cancel` interrupts still is.
    pub fn build_index(&self, least: Urgency, caps: &IndexCaps, cancel: &AtomicBool) {
        let mut bytes = caps.bytes;
        for slot in self.indexed_slots().iter().filter(|slot| slot.index_urgency() >= Some(least)) {
            let caps = IndexCaps { bytes, ..*caps };
            match slot.view(&self.map, || self.siblings(&slot.rules), &mut Budget::unlimited()) {
                Ok(view) => bytes = bytes.saturating_sub(slot.index.build(&view, least, &caps, cancel)),
                Err(_) => slot.index.shed(),
            }
        }
    }

    /// The state of the index for the map's own rules.
    pub fn index_state(&self) -> IndexState {
        self.own.index_state()
    }
}
