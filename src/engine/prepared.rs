//! One version of a map, with the views and indexes that have been made of it.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::budget::{Budget, Stop};
use super::fault::Fault;
use super::index::{IndexCaps, IndexSlot, IndexState};
use super::map::{Cost, Costs, Edit, Fence, Layout, Link, MapData, MapSpec, Movement, Profiles, Rules};
use super::query::Unit;
use super::scene::Scene;
use super::view::View;

/// The views that a map keeps besides its own: as many as one batch may need.
const MOST_VIEWS: usize = 16;
/// The work that an edit may spend on patching each view. A view that needs more is built when needed.
const PATCH_WORK: u64 = 1 << 14;

/// An immutable map. Its views belong to it alone, so nothing is ever invalidated: the next version
/// derives its own from them, and shares what has not changed.
#[derive(Debug)]
pub struct PreparedMap {
    board: Arc<MapData>,
    /// The cost of each terrain id under the map's own rules.
    prices: Vec<f64>,
    own: OnceLock<Scene>,
    own_index: Arc<IndexSlot>,
    /// The most recently used comes last.
    others: Mutex<Vec<Scene>>,
}

impl PreparedMap {
    pub fn new(spec: MapSpec) -> Result<Self, Fault> {
        Self::of(MapData::new(spec)?, IndexSlot::new(true))
    }

    fn of(board: MapData, index: IndexSlot) -> Result<Self, Fault> {
        let prices = board.prices(&Costs::default())?;
        Ok(Self {
            board: Arc::new(board),
            prices,
            own: OnceLock::new(),
            own_index: Arc::new(index),
            others: Mutex::default(),
        })
    }

    /// The next version. The areas that `edit` sets may add up to `max_area` cells.
    pub fn edited(&self, edit: &Edit, max_area: u64) -> Result<Self, Fault> {
        let board = self.board.edited(edit, max_area)?;
        let unchanged = board.walks_like(&self.board);
        let next = Self::of(board, self.own_index.inherited(unchanged))?;
        let patched = |view: &View| {
            let mut budget = Budget::unlimited().with_allowance(PATCH_WORK);
            View::new(&next.board, view.rules.clone(), [view], &mut budget).ok().map(Arc::new)
        };
        if let Some(view) = self.own.get().and_then(|scene| patched(&scene.view)) {
            next.own.get_or_init(|| Scene::new(view, Arc::clone(&next.own_index)));
        }
        let others = self.others().clone();
        *next.others() = others
            .iter()
            .filter_map(|scene| Some(Scene::new(patched(&scene.view)?, Arc::new(scene.index.inherited(unchanged)))))
            .collect();
        Ok(next)
    }

    /// What makes this map again.
    pub fn spec(&self) -> MapSpec {
        let rules = self.rules();
        let movement = Movement {
            diagonal: Some(rules.diagonal),
            straight_cost: Some(rules.straight_cost),
            diagonal_cost: Some(rules.diagonal_cost),
            size: Some(rules.size),
            use_links: Some(rules.use_links),
            costs: self.costs().clone(),
        };
        let (layout, profiles) = (self.layout().clone(), self.profiles().clone());
        MapSpec { layout, movement, profiles, links: self.links().to_vec(), fences: self.fences() }
    }

    pub fn layout(&self) -> &Layout {
        &self.board.layout
    }

    /// The map's own rules. Their `costs` are empty: see [`Self::costs`].
    pub fn rules(&self) -> &Rules {
        &self.board.rules
    }

    pub fn costs(&self) -> &Costs {
        &self.board.tables.costs
    }

    pub fn profiles(&self) -> &Profiles {
        &self.board.tables.profiles
    }

    pub fn links(&self) -> &[Link] {
        &self.board.links.list
    }

    pub fn fences(&self) -> Vec<Fence> {
        self.board.fences.list(&self.layout().frame)
    }

    pub fn blocked_cells(&self) -> u64 {
        self.layout()
            .counts
            .iter()
            .zip(&self.prices)
            .filter(|(_, price)| price.is_infinite())
            .map(|(count, _)| count)
            .sum()
    }

    /// By terrain id. An id that no cell holds counts as blocked.
    pub fn terrain_costs(&self) -> Vec<Cost> {
        self.prices.iter().map(|price| if price.is_finite() { Cost::Enter(*price) } else { Cost::Blocked }).collect()
    }

    /// Roughly what the cells and the map's own view would take if they shared nothing.
    pub fn bytes(&self) -> usize {
        self.layout().cells.bytes() + self.layout().frame.bounds().cells() as usize / 4
    }

    /// The complete rules for a unit on this map.
    pub fn resolve(&self, unit: &Unit) -> Result<Rules, Fault> {
        let Some(name) = &unit.profile else { return unit.movement.over(self.rules()) };
        let Some(profile) = self.profiles().get(name) else {
            let short = |name: &str| format!("{:?}", name.chars().take(64).collect::<String>());
            let known: Vec<String> = self.profiles().keys().map(|name| short(name)).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(Fault::field("/profile", format!("the map has no profile {}; it has {known}", short(name))));
        };
        unit.movement.over(&profile.over(self.rules())?)
    }

    /// The map under `rules`, which is built if this is the first request for them.
    pub fn scene(&self, rules: &Rules, budget: &mut Budget) -> Result<Scene, Stop> {
        let is_own = rules == self.rules();
        let known = if is_own { self.own.get().cloned() } else { self.recall(rules) };
        if let Some(scene) = known {
            return Ok(scene);
        }
        let others = self.others().clone();
        let relatives = self.own.get().into_iter().chain(&others).map(|scene| &*scene.view);
        let view = Arc::new(View::new(&self.board, rules.clone(), relatives, budget)?);
        view.components(budget)?;
        if is_own {
            return Ok(self.own.get_or_init(|| Scene::new(view, Arc::clone(&self.own_index))).clone());
        }
        let scene = Scene::new(view, Arc::new(IndexSlot::new(self.is_worth_indexing(rules))));
        let mut others = self.others();
        if others.len() >= MOST_VIEWS {
            // One-off rules must not push out a view with an index.
            let oldest = others.iter().position(|scene| !scene.index.holds_index()).unwrap_or(0);
            others.remove(oldest);
        }
        others.retain(|other| other.view.rules != *rules);
        others.push(scene.clone());
        Ok(scene)
    }

    fn recall(&self, rules: &Rules) -> Option<Scene> {
        let mut others = self.others();
        let found = others.iter().rposition(|scene| scene.view.rules == *rules)?;
        others[found..].rotate_left(1);
        others.last().cloned()
    }

    fn others(&self) -> MutexGuard<'_, Vec<Scene>> {
        self.others.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The map's rules or a profile's, under any diagonal rule and size. Costs that only a query
    /// states may differ with each one.
    fn is_worth_indexing(&self, rules: &Rules) -> bool {
        let like = |stored: &Rules| Rules { diagonal: rules.diagonal, size: rules.size, ..stored.clone() } == *rules;
        like(self.rules())
            || self.profiles().values().any(|profile| profile.over(self.rules()).is_ok_and(|stored| like(&stored)))
    }

    /// Builds the view for the map's own rules, so that no query has to.
    pub fn prepare(&self) {
        // The map's own rules were checked when it was made, and the budget has no end.
        drop(self.scene(self.rules(), &mut Budget::unlimited()));
    }

    pub fn is_prepared(&self) -> bool {
        self.own.get().is_some_and(|scene| !scene.view.is_unlabelled())
    }

    /// Frees the views for rules other than the map's own.
    pub fn shed_views(&self) {
        self.others().clear();
    }

    /// Frees every index, and forgets that any was wanted.
    pub fn shed_indexes(&self) {
        self.own_index.shed();
        self.others().iter().for_each(|scene| scene.index.shed());
    }

    /// Wants an index for the map's own rules, as a long query does for those that it uses.
    pub fn request_index(&self) {
        self.own_index.want();
    }

    pub fn wants_index(&self) -> bool {
        self.own_index.is_waiting() || self.others().iter().any(|scene| scene.index.is_waiting())
    }

    /// Builds each index that is wanted, within `caps` in all. One that cannot be had within them is
    /// wanted no longer; one that `cancel` interrupts still is.
    pub fn build_index(&self, caps: &IndexCaps, cancel: &AtomicBool) {
        self.prepare();
        let others = self.others().clone();
        let mut bytes = caps.bytes;
        for scene in self.own.get().into_iter().chain(&others).filter(|scene| scene.index.is_waiting()) {
            bytes = bytes.saturating_sub(scene.index.build(scene, &IndexCaps { bytes, ..*caps }, cancel));
        }
    }

    /// For the map's own rules.
    pub fn index_state(&self) -> IndexState {
        self.own_index.state()
    }
}
