//! How far units are from their goals. That is read from the hub labels where they still hold. Elsewhere it takes one
//! search for each goal: among blocks for a lone unit, and else by steps. All give the same [`Outlook`].

mod cache;
mod field;
mod metric;
mod outlook;

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use cache::FieldCache;
use cache::SceneFields;
use field::DistanceField;
pub(crate) use metric::{Converted, Metric};
use metric::{PER_INDEX_UNIT, Rate};
use outlook::Bound;
pub(super) use outlook::{Outlook, Step};

use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::index::blocks::{BlockScratch, Blocks};
use crate::engine::index::hubs::{CurrentDistances, HubScratch, NO_PATH};
use crate::engine::search::SearchMemory;
use crate::engine::view::scene::Scene;

/// A search covers about this many positions in the time that the index takes to rate one unit's steps.
const POSITIONS_A_LOOKUP: u64 = 128;

/// A scene, with what knows its distances.
pub(crate) struct DistanceOracle<'a> {
    pub scene: Scene,
    pub metric: Metric,
    hubs: Option<Rc<RefCell<CurrentDistances<'a>>>>,
    /// Only if they count in proportion to the metric.
    blocks: Option<(Rate, Arc<Blocks>)>,
    cache: &'a FieldCache,
    fields: Arc<SceneFields>,
}

impl<'a> DistanceOracle<'a> {
    /// `hubs` must be those of the scene, and `blocks` those of its view.
    pub fn new(
        scene: Scene,
        (hubs, blocks): (Option<CurrentDistances<'a>>, Option<Arc<Blocks>>),
        cache: &'a FieldCache,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        budget.spend(4 + (scene.view.terrain_costs.len() + scene.view.links().len()) as u64 / 2)?;
        let metric = Metric::of(&scene, budget)?;
        let blocks = blocks
            .filter(|_| !scene.has(Features::PENALTIES))
            .and_then(|blocks| Some((metric.rate_of(&blocks)?, blocks)));
        let hubs = hubs.map(|hubs| Rc::new(RefCell::new(hubs)));
        Ok(Self { metric, fields: cache.for_scene(&scene), scene, hubs, blocks, cache })
    }

    /// This oracle with more of its cells blocked.
    pub fn obstructed(&self, cells: Vec<Rect>, budget: &mut Budget) -> Result<Self, Stop> {
        let (hubs, scene) = (self.hubs.clone().filter(|_| cells.is_empty()), self.scene.obstructed(cells, budget)?);
        Ok(Self { fields: self.cache.for_scene(&scene), scene, hubs, blocks: self.blocks.clone(), ..*self })
    }

    /// The steps of a unit at `from` that has no goal.
    pub fn steps_from(&self, from: Pos, budget: &mut Budget) -> Result<Outlook, Stop> {
        Outlook::aimless(&*self.scene.leaving(from, budget)?, self.metric, from, budget)
    }
}

/// Where some units are heading.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a, 'b> {
    /// Tells it from the others that one [`Distances`] is asked about.
    pub id: usize,
    pub oracle: &'a DistanceOracle<'b>,
    pub goal: &'a Rects,
    /// Where those units stand. If a search is needed, it serves them all.
    pub starts: &'a [Pos],
}

/// What knows the distances to one destination.
enum Source {
    /// The goal is marked in the scratch memory of the index.
    Index,
    Field(Arc<DistanceField>),
    Nothing,
}

/// Rates steps. It is quickest if it is asked about one destination after another.
pub(crate) struct Distances<'a> {
    pub memory: &'a mut SearchMemory<Pos>,
    hub_scratch: &'a mut HubScratch,
    block_scratch: &'a mut BlockScratch,
    /// The destination that was asked about last.
    last: Option<usize>,
    source: Source,
    known: Vec<Bound>,
}

impl<'a> Distances<'a> {
    pub fn new(
        memory: &'a mut SearchMemory<Pos>,
        hub_scratch: &'a mut HubScratch,
        block_scratch: &'a mut BlockScratch,
    ) -> Self {
        Self { memory, hub_scratch, block_scratch, last: None, source: Source::Nothing, known: Vec::new() }
    }

    /// Forgets the ids of destinations, so that they can be given to others.
    pub(super) fn forget(&mut self) {
        self.last = None;
    }

    /// Returns the steps from `from`, rated for the way to a destination.
    pub(super) fn outlook(&mut self, to: Destination, from: Pos, budget: &mut Budget) -> Result<Outlook, Stop> {
        let (oracle, scene) = (to.oracle, to.oracle.scene.leaving(from, budget)?);
        let mut outlook = Outlook::aimless(&scene, oracle.metric, from, budget)?;
        budget.spend(to.goal.all().len() as u64 / 16)?;
        // A large unit that stands on an obstacle has a scene of its own, which neither index nor cache knows.
        let is_shared = matches!(scene, Cow::Borrowed(_));
        if is_shared {
            if self.last != Some(to.id) {
                (self.last, self.source) = (None, self.source_for(to, budget)?);
                self.last = Some(to.id);
            }
            if self.look_up(to, &outlook, budget)? && outlook.rate(to.goal.contains(from), &self.known) {
                return Ok(outlook);
            }
        }
        if !to.goal.may_be_reached(&scene, from, budget)? {
            return Ok(outlook);
        }
        let field = Arc::new(self.search(to, (&scene, is_shared), from, budget)?);
        if is_shared {
            oracle.fields.insert(to.goal.all(), &field);
        }
        (self.last, self.source) = (is_shared.then_some(to.id), Source::Field(field));
        let is_rated = self.look_up(to, &outlook, budget)? && outlook.rate(to.goal.contains(from), &self.known);
        debug_assert!(is_rated, "a field covers the steps from each of its starts");
        Ok(outlook)
    }

    /// Makes a field that covers `from`, which has a path, and the destination's other starts if it `is_shared`.
    fn search(
        &mut self,
        to: Destination,
        (scene, is_shared): (&Scene, bool),
        from: Pos,
        budget: &mut Budget,
    ) -> Result<DistanceField, Stop> {
        let (on, max_bytes) = ((scene, to.oracle.metric), self.memory.max_bytes.unwrap_or(usize::MAX));
        if let Some((rate, blocks)) = to.oracle.blocks.as_ref().filter(|_| is_shared && to.starts.len() == 1)
            && let Some(field) = DistanceField::from_blocks(
                on,
                (blocks, *rate),
                (to.goal, from),
                (self.block_scratch, max_bytes),
                budget,
            )?
        {
            return Ok(field);
        }
        let mut starts = vec![from];
        for &start in to.starts.iter().filter(|start| is_shared && scene.passability().is_free(**start)) {
            starts.extend(to.goal.may_be_reached(scene, start, budget)?.then_some(start));
        }
        DistanceField::search(on, to.goal, &starts, self.memory, budget)
    }

    fn source_for(&mut self, to: Destination, budget: &mut Budget) -> Result<Source, Stop> {
        budget.spend(to.starts.len() as u64 / 16)?;
        let span = to.starts.iter().fold(to.goal.hull, |span, start| span.hull((*start).into()));
        let search_is_quicker = to.starts.len() > 1 && span.cells() < POSITIONS_A_LOOKUP * to.starts.len() as u64;
        let field = || to.oracle.fields.get(to.goal.all()).map(Source::Field);
        if let Some(hubs) = to.oracle.hubs.as_ref().filter(|_| !search_is_quicker) {
            // Beside stale labels, a field is a sign that they have failed for this goal.
            if !hubs.borrow().is_fresh()
                && let Some(field) = field()
            {
                return Ok(field);
            }
            if hubs.borrow_mut().aim_at(to.goal, self.hub_scratch, budget)? {
                return Ok(Source::Index);
            }
        }
        Ok(field().unwrap_or(Source::Nothing))
    }

    /// Notes what the source knows of where each step leads. Returns false if that is nothing.
    fn look_up(&mut self, to: Destination, outlook: &Outlook, budget: &mut Budget) -> Result<bool, Stop> {
        self.known.clear();
        match (&self.source, &to.oracle.hubs) {
            (Source::Field(field), _) => self.known.extend(outlook.steps.iter().map(|step| field.distance(step.to))),
            (Source::Index, Some(hubs)) => {
                // Two steps from a free position are at most two diagonals apart.
                let apart = if to.oracle.scene.passability().is_free(outlook.from) {
                    2 * to.oracle.metric.cheapest.diagonal
                } else {
                    NO_PATH
                };
                let mut at_least = 0;
                for step in &outlook.steps {
                    let found = match to.goal.contains(step.to) {
                        true => Some(0),
                        false => {
                            let from = (step.to, at_least / PER_INDEX_UNIT);
                            hubs.borrow_mut().look_up(from, to.goal, self.hub_scratch, budget)?
                        }
                    };
                    let Some(distance) = found.map(|distance| distance.saturating_mul(PER_INDEX_UNIT)) else {
                        return Ok(false);
                    };
                    self.known.push(Bound::Exactly(distance));
                    at_least = at_least.max(distance.saturating_sub(apart));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
