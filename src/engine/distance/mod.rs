//! How far positions are from a goal: all that crowds and matrices ask of a map.
//!
//! [`GoalDistances`] is aimed at one goal after another. The planner chooses where its answers come from: lookups in
//! the hub labels, or a `field` that one search from the goal leaves, among blocks or by steps. All count in the
//! scene's units, so no answer depends on the choice. A crowd's fields are kept in a `cache`.

mod cache;
mod field;
mod search;

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use cache::FieldCache;
use cache::SceneFields;
use field::KeptField;
use search::FieldSearch;
pub(crate) use search::{LOOK_BEYOND, Purpose};

use super::budget::{Budget, Stop};
use super::geometry::{Pos, Rect};
use super::goal::{Bound, Rects};
use super::index::blocks::BlockScratch;
use super::index::hubs::{CurrentDistances, HubScratch};
use super::index::{IndexKind, IndexSlot, Staleness, VersionHubs};
use super::plan::distances::{DistanceFacts, Source};
use super::search::SearchMemory;
use super::switches::Speedup;
use super::topology::Dir;
use super::view::scene::Scene;

/// A scene, with the hub labels, blocks and kept fields that may know its distances.
pub(crate) struct DistanceOracle<'a> {
    pub scene: Scene,
    purpose: Purpose,
    hubs: Option<(IndexKind, Rc<RefCell<CurrentDistances<'a>>>)>,
    index: &'a IndexSlot,
    has_tables: bool,
    /// Only a crowd keeps its fields.
    fields: Option<SceneFields<'a>>,
}

impl<'a> DistanceOracle<'a> {
    /// The `hubs`, the `index` and the `cache` must be those of the scene's view.
    pub fn new(
        scene: &'a Scene,
        purpose: Purpose,
        hubs: Option<&'a VersionHubs>,
        index: &'a IndexSlot,
        cache: &'a FieldCache,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        budget.spend(4)?;
        let mut current = None;
        if let Some(hubs) = hubs {
            let is_fresh = hubs.staleness(&scene.view, budget)? == Staleness::Fresh;
            let distances = CurrentDistances::new(hubs.hubs(), scene, is_fresh, budget)?;
            current = distances.map(|distances| (hubs.kind(), Rc::new(RefCell::new(distances))));
        }
        let fields = (purpose == Purpose::Steps).then(|| cache.for_scene(scene));
        Ok(Self { scene: scene.clone(), purpose, hubs: current, index, has_tables: index.has_tables(), fields })
    }

    /// This oracle with more of its cells blocked.
    pub fn obstructed(&self, cells: Vec<Rect>, budget: &mut Budget) -> Result<Self, Stop> {
        let (hubs, scene) = (self.hubs.clone().filter(|_| cells.is_empty()), self.scene.obstructed(cells, budget)?);
        Ok(Self { fields: self.fields.as_ref().map(|fields| fields.cache.for_scene(&scene)), scene, hubs, ..*self })
    }

    /// What the planner needs to know of some `starts`, and of goals that lie within the rectangle `goals`.
    pub fn facts(&self, goals: Rect, starts: &[Pos]) -> DistanceFacts {
        DistanceFacts {
            index: self.hubs.as_ref().map(|(kind, _)| *kind),
            has_tables: self.has_tables,
            starts: starts.len() as u64,
            span: starts.iter().fold(goals, |span, start| span.hull((*start).into())).cells(),
        }
    }
}

/// A goal, and the starts whose distances to it are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Destination<'a, 'b> {
    /// Tells it from the others that one [`GoalDistances`] is asked about.
    pub id: usize,
    pub oracle: &'a DistanceOracle<'b>,
    pub goal: &'a Rects,
    /// If a search is needed, it serves them all.
    pub starts: &'a [Pos],
}

/// What knows the distances to the destination that is aimed at.
enum Aim {
    /// The goal is marked in the scratch memory of the hub labels.
    HubLabels,
    Field(KeptField),
    Nothing,
}

/// The memory that finding distances works in.
#[derive(Debug, Default)]
pub struct DistanceScratch {
    search: SearchMemory<Pos>,
    hubs: HubScratch,
    blocks: BlockScratch,
}

impl DistanceScratch {
    /// A helper keeps no more than this between two queries.
    const KEPT_BYTES: usize = 16 << 20;

    /// Lends this memory to `find`, whose searches may take `max_bytes`.
    pub(super) fn lend<T>(&mut self, max_bytes: Option<usize>, find: impl FnOnce(&mut GoalDistances) -> T) -> T {
        self.search.max_bytes = max_bytes;
        let found = find(&mut GoalDistances::new(&mut self.search, &mut self.hubs, &mut self.blocks));
        if self.search.bytes() + self.hubs.bytes() + self.blocks.bytes() > Self::KEPT_BYTES {
            *self = Self::default();
        }
        found
    }
}

/// Finds distances. It is quickest if it is asked about one destination after another.
pub(crate) struct GoalDistances<'a> {
    pub memory: &'a mut SearchMemory<Pos>,
    hub_scratch: &'a mut HubScratch,
    block_scratch: &'a mut BlockScratch,
    /// The id of the destination that is aimed at.
    aimed_at: Option<usize>,
    aim: Aim,
    known: Vec<Bound>,
}

impl<'a> GoalDistances<'a> {
    pub fn new(
        memory: &'a mut SearchMemory<Pos>,
        hub_scratch: &'a mut HubScratch,
        block_scratch: &'a mut BlockScratch,
    ) -> Self {
        Self { memory, hub_scratch, block_scratch, aimed_at: None, aim: Aim::Nothing, known: Vec::new() }
    }

    /// Forgets the ids of destinations, so that they can be given to others.
    pub fn forget(&mut self) {
        self.aimed_at = None;
    }

    /// Returns the distance from `start`, which must be among the [`Scene::shared_starts`], if there is a path.
    pub fn distance(&mut self, to: Destination, start: Pos, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        let mut distance = to.goal.contains(start).then_some(0);
        if distance.is_none() {
            let take = |known: &[Bound]| known[0].is_exact().then(|| distance = known[0].least()).is_some();
            self.ask(to, start, &[start], take, budget)?;
        }
        Ok(distance)
    }

    /// Calls `take` with what is known of the distance from each of `positions`, which are `from` or a step from it. If
    /// `take` returns false, a search finds out more, and `take` is called again. That search is not made if `from` is
    /// known to have no path.
    ///
    /// For [`Purpose::Steps`], what the search finds is exact for every step that loses less than [`LOOK_BEYOND`]
    /// steps.
    pub fn ask(
        &mut self,
        to: Destination,
        from: Pos,
        positions: &[Pos],
        mut take: impl FnMut(&[Bound]) -> bool,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        budget.spend(to.goal.all().len() as u64 / 16)?;
        // A large unit that stands on an obstacle has a scene of its own, which neither index nor cache knows.
        let scene = to.oracle.scene.leaving(from, budget)?;
        let is_shared = matches!(scene, Cow::Borrowed(_));
        if is_shared {
            self.aim_at(to, budget)?;
            if self.look_up(to, from, positions, budget)? && take(&self.known) {
                return Ok(());
            }
        }
        if !to.goal.may_be_reached(&scene, from, budget)? {
            return Ok(());
        }
        let field =
            self.search(if is_shared { to } else { Destination { starts: &[], ..to } }, &scene, from, budget)?;
        if let Some(fields) = to.oracle.fields.as_ref().filter(|_| is_shared) {
            fields.insert(to.goal, &field.field, budget)?;
        }
        (self.aimed_at, self.aim) = (is_shared.then_some(to.id), Aim::Field(field));
        let is_taken = self.look_up(to, from, positions, budget)? && take(&self.known);
        debug_assert!(is_taken, "a field knows enough of each of its starts");
        Ok(())
    }

    /// Says that the next questions are about a unit that goes straight on from the free position `from` in direction
    /// `dir`. That makes them quicker, and changes no answer.
    #[inline]
    pub fn look_along(&mut self, to: Destination, from: Pos, dir: Dir, budget: &mut Budget) -> Result<(), Stop> {
        self.aim_at(to, budget)?;
        match (&self.aim, &to.oracle.hubs) {
            (Aim::HubLabels, Some((_, hubs))) if Speedup::Runs.is_on() => {
                hubs.borrow_mut().indexed().look_along((from, dir), to.starts.len(), to.goal, self.hub_scratch, budget)
            }
            _ => Ok(()),
        }
    }

    /// Aims at a destination, unless that is the one that is aimed at.
    #[inline]
    fn aim_at(&mut self, to: Destination, budget: &mut Budget) -> Result<(), Stop> {
        if self.aimed_at != Some(to.id) {
            (self.aimed_at, self.aim) = (None, self.find_aim(to, budget)?);
            self.aimed_at = Some(to.id);
        }
        Ok(())
    }

    /// Finds what knows the distances to a destination without a search.
    fn find_aim(&mut self, to: Destination, budget: &mut Budget) -> Result<Aim, Stop> {
        budget.spend(to.starts.len() as u64 / 16)?;
        let is_planned = |_: &_| to.oracle.facts(to.goal.hull, to.starts).sources().next() == Some(Source::HubLabels);
        let hubs = to.oracle.hubs.as_ref().map(|(_, hubs)| hubs).filter(is_planned);
        let mut aim_hubs = |budget: &mut Budget| match hubs {
            Some(hubs) => hubs.borrow_mut().aim_at(to.goal, self.hub_scratch, budget),
            None => Ok(false),
        };
        // Fresh labels go before a kept field. Stale ones go after it, as the field shows that they have failed for
        // this goal.
        let is_fresh = hubs.is_some_and(|hubs| hubs.borrow().is_fresh());
        if is_fresh && aim_hubs(budget)? {
            return Ok(Aim::HubLabels);
        }
        if let Some(fields) = &to.oracle.fields
            && let Some(field) = fields.get(to.goal, budget)?
        {
            return Ok(Aim::Field(field));
        }
        Ok(if !is_fresh && aim_hubs(budget)? { Aim::HubLabels } else { Aim::Nothing })
    }

    /// Notes what is known of each of `positions`. Returns false if that is nothing.
    fn look_up(&mut self, to: Destination, from: Pos, positions: &[Pos], budget: &mut Budget) -> Result<bool, Stop> {
        self.known.clear();
        match (&self.aim, &to.oracle.hubs) {
            (Aim::Field(field), _) => {
                self.known.extend(positions.iter().map(|pos| field.distance(&to.oracle.scene, *pos, to.goal)));
                Ok(true)
            }
            (Aim::HubLabels, Some((_, hubs))) => {
                hubs.borrow_mut().look_up(from, positions, to.goal, &mut self.known, self.hub_scratch, budget)
            }
            _ => Ok(false),
        }
    }

    /// Makes a field for `from`, which may have a path, and for the destination's other starts.
    fn search(&mut self, to: Destination, scene: &Scene, from: Pos, budget: &mut Budget) -> Result<KeptField, Stop> {
        let mut starts = vec![from];
        for &start in to.starts.iter().filter(|start| **start != from && scene.shared_starts().is_free(**start)) {
            starts.extend(to.goal.may_be_reached(scene, start, budget)?.then_some(start));
        }
        let search = FieldSearch { scene, purpose: to.oracle.purpose, goal: to.goal, starts: &starts };
        let max_bytes = self.memory.max_bytes.unwrap_or(usize::MAX);
        for source in to.oracle.facts(to.goal.hull, &starts).sources() {
            let field = match source {
                Source::HubLabels => None,
                Source::Blocks => search.among_blocks(to.oracle.index, self.block_scratch, max_bytes, budget)?,
                Source::Steps => Some(search.by_steps(self.memory, budget)?),
            };
            if let Some(field) = field {
                return Ok(KeptField::of(Arc::new(field)));
            }
        }
        unreachable!("a search by steps always decides")
    }
}
