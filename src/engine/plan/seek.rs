//! The planner: which search finds a target soonest.

use super::pocket::is_walled_in;
use super::watcher::Watcher;
use super::{Outcome, Target, Trip};
use crate::engine::budget::Stop;
use crate::engine::geometry::Pos;
use crate::engine::map::cells::CHUNK_SHIFT;
use crate::engine::path::Path;
use crate::engine::query::{Algorithm, Method, Reason};
use crate::engine::search::Scratch;
use crate::engine::search::best_first::{BestFirst, Bounds, Estimate, Expand, Halt};
use crate::engine::search::estimate::{Octile, Weighted};
use crate::engine::search::expand::grid::Neighbours;
use crate::engine::search::expand::jump::Jumps;
use crate::engine::search::nodes::Nodes;
use crate::engine::search::open::Open;

/// A goal within this many steps is searched for without the index, at first.
const NEAR: i32 = 32;
/// The expansions after which such a search has turned out long: by jumps, and by steps.
const LONG_JUMPING: u64 = 24;
const LONG_STEPPING: u64 = 512;
/// The index looks up each position of a goal, so a larger goal is worth more jumps, up to so many times.
const MOST_LOOKUPS: u64 = 6;
/// The expansions after which a search looks whether obstacles, or an edit, wall its goal in.
const LOOK_FOR_POCKET: u64 = 12;
/// The expansions that cost about as much as labelling the chunks that obstacles touch.
const LABEL_OBSTACLES: u64 = 2048;

/// A search stopped because it turned out long, and the index will do better.
pub(super) struct Long;

impl Trip<'_, '_> {
    /// Finds a cheapest path to a target that the start is not at.
    pub(super) fn seek(&mut self, target: Target, scratch: &mut Scratch) -> Result<Outcome, Stop> {
        let (scene, query) = (self.scene, self.query);
        let jumps = self.stats.algorithm == Method::Jps;
        let (distance, end) = self.nearest_end(target);
        // Where a diagonal costs no more than a straight step, the nearest end has equals beside it.
        let cheapest = scene.tariff().cheapest;
        let tied = target.first_of_equals && cheapest.diagonal == cheapest.straight;
        let may_skip_search = target.sight.is_none() && !tied && !query.trace && self.expansions_left() > 0;
        if jumps
            && may_skip_search
            && distance <= self.limit
            && let Some(path) = scene.direct_path(self.start, end)
        {
            self.stats.expanded += 1;
            self.stats.generated += 2;
            if self.start.steps_to(end) > NEAR && query.algorithm == Algorithm::Auto {
                scene.index.want();
            }
            return Ok(Ok(path));
        }
        if query.algorithm == Algorithm::Auto && !query.trace {
            let ends = target.goal.rects.all().iter().map(|rect| rect.cells()).sum::<u64>().min(MOST_LOOKUPS);
            let patience = if jumps { LONG_JUMPING * ends } else { LONG_STEPPING };
            if self.start.steps_to(end) <= NEAR
                && let Ok(outcome) = self.search(target, Some(patience), scratch)?
            {
                return Ok(outcome);
            }
            scene.index.want();
            if let Some((index, fresh)) = scene.index.usable(&scene.view, self.budget)?
                && let Some(outcome) = self.consult(&index, fresh, target, scratch)?
            {
                return Ok(outcome);
            }
        }
        Ok(self.search(target, None, scratch)?.unwrap_or(Err(Reason::MaxExpanded)))
    }

    /// The position of the goal that would be cheapest to reach on open ground, with that cost.
    fn nearest_end(&self, target: Target) -> (u64, Pos) {
        let steps = self.scene.tariff().cheapest;
        let ends = target.goal.rects.all().iter().map(|rect| rect.nearest(self.start));
        ends.map(|end| (steps.between(self.start, end), end)).min().unwrap_or((0, self.start))
    }

    pub(super) fn expansions_left(&self) -> u64 {
        self.query.max_expanded.map_or(u64::MAX, |most| most.saturating_sub(self.stats.expanded))
    }

    /// Searches without the index, for at most `patience` expansions.
    fn search(
        &mut self,
        target: Target,
        patience: Option<u64>,
        scratch: &mut Scratch,
    ) -> Result<Result<Outcome, Long>, Stop> {
        let (scene, map) = (self.scene, self.map());
        let (rule, cheapest) = (scene.view.rules.diagonal, scene.tariff().cheapest);
        self.budget.spend(target.goal.rects.all().len() as u64 / 2)?;
        match self.query.algorithm {
            Algorithm::Dijkstra => self.drive(
                scratch.space.ordered(map, self.limit),
                Neighbours::<false>::all(scene),
                (),
                Some(target),
                patience,
            ),
            _ if scene.irregularity().is_none() && self.query.algorithm != Algorithm::Astar => {
                let steps = cheapest.untied(rule);
                let jumps = Jumps::new(&scene.ground().free, rule, steps, self.start, target.goal, &mut scratch.jumps);
                let space = scratch.space.sparse(map, self.limit, 2 * steps.straight);
                self.stats.algorithm = Method::Jps;
                self.drive(space, jumps, Octile::new(scene, &target.goal.rects, steps), Some(target), patience)
            }
            _ => {
                self.stats.algorithm = Method::Astar;
                self.step(target, Octile::new(scene, &target.goal.rects, cheapest), patience, scratch)
            }
        }
    }

    /// A* from neighbour to neighbour: by the textbook if it was asked for by name or is weighted.
    pub(super) fn step(
        &mut self,
        target: Target,
        estimate: impl Estimate,
        patience: Option<u64>,
        scratch: &mut Scratch,
    ) -> Result<Result<Outcome, Long>, Stop> {
        let (scene, map, weight) = (self.scene, self.map(), self.query.weight.unwrap_or(1.0));
        if self.query.algorithm == Algorithm::Astar || weight > 1.0 {
            // The closest position is a matter of exact costs, whatever the weight.
            let estimate = Weighted { estimate, weight: if target.first_of_equals { 1.0 } else { weight } };
            let space = scratch.space.ordered(map, self.limit);
            return self.drive(space, Neighbours::<false>::all(scene), estimate, Some(target), patience);
        }
        let space = scratch.space.bucketed(map, self.limit, scene.tariff().least / 2);
        let neighbours = if self.query.trace {
            Neighbours::<false>::pruned(scene)
        } else {
            Neighbours::running(scene, Some(target.goal))
        };
        self.drive(space, neighbours, estimate, Some(target), patience)
    }

    /// Reaches all that it can within the limits. The outcome is never a path.
    pub(super) fn flood(&mut self, scratch: &mut Scratch) -> Result<Outcome, Stop> {
        let scene = self.scene;
        if self.query.algorithm == Algorithm::Auto {
            self.stats.algorithm = Method::Dijkstra;
        }
        let space = scratch.space.bucketed(self.map(), self.limit, scene.tariff().least);
        Ok(self.drive(space, Neighbours::<false>::pruned(scene), (), None, None)?.unwrap_or(Err(Reason::MaxExpanded)))
    }

    /// Runs one search, and pauses it now and then for a cheaper proof that it is in vain.
    pub(super) fn drive(
        &mut self,
        space: (&mut Nodes, &mut impl Open, Bounds),
        expander: impl Expand,
        estimate: impl Estimate,
        target: Option<Target>,
        patience: Option<u64>,
    ) -> Result<Result<Outcome, Long>, Stop> {
        let (scene, start, left) = (self.scene, self.start, self.expansions_left());
        let most = patience.map_or(left, |patience| patience.min(left));
        let mut notes = self.notes.take();
        notes.iter_mut().for_each(|notes| notes.begin());
        let watcher = Watcher { scene, start, target, notes: notes.as_mut(), ends: Vec::new() };
        let mut search = BestFirst::new(space, expander, estimate, watcher);
        search.seed(start);
        let halt = self.run(&mut search, target, most);
        self.stats.expanded += search.expanded;
        self.stats.generated += search.nodes().opened();
        let ends = std::mem::take(&mut search.watch().ends);
        let outcome = match halt {
            Ok(Some(Halt::Done)) if !ends.is_empty() => Ok(Ok(Ok(self.best_of(&ends, search.nodes())))),
            Ok(Some(Halt::Done)) => {
                let reason = |cut| if cut { Reason::OverMaxCost } else { Reason::Unreachable };
                search.was_cut().map(|cut| Ok(Err(reason(cut)))).map_err(Stop::from)
            }
            Ok(Some(Halt::Paused)) if most < left => Ok(Err(Long)),
            Ok(Some(Halt::Paused)) => Ok(Ok(Err(Reason::MaxExpanded))),
            Ok(None) => Ok(Ok(Err(Reason::Unreachable))),
            Err(Stop::Timeout) => Ok(Ok(Err(Reason::Timeout))),
            Err(stop) => Err(stop),
        };
        drop(search);
        self.notes = notes;
        outcome
    }

    /// `None` if the target is proved unreachable on the way.
    fn run<O: Open, X: Expand, E: Estimate>(
        &mut self,
        search: &mut BestFirst<O, X, E, Watcher>,
        target: Option<Target>,
        most: u64,
    ) -> Result<Option<Halt>, Stop> {
        let scene = self.scene;
        let chunks = self.map().blocks(CHUNK_SHIFT).cells();
        // Each pause comes once the search has cost about as much as the check that follows it.
        let patch_labels = LOOK_FOR_POCKET + 1 + chunks / 8;
        let (pocket_at, labels_at) = match (scene.has_obstacles(), scene.view.known_components()) {
            (true, _) => (LOOK_FOR_POCKET, patch_labels + LABEL_OBSTACLES),
            (false, None) => (LOOK_FOR_POCKET, patch_labels),
            (false, Some(_)) => (u64::MAX, u64::MAX),
        };
        loop {
            let pauses = [pocket_at, labels_at].into_iter().filter(|at| *at > search.expanded);
            let halt = search.run(pauses.fold(most, u64::min), self.budget)?;
            if halt == Halt::Done || search.expanded == most {
                return Ok(Some(halt));
            }
            let Some(Target { goal, .. }) = target else { continue };
            let in_vain = if search.expanded == pocket_at {
                is_walled_in(scene, &goal.rects, self.start)
            } else {
                let components = scene.components(self.budget)?;
                self.is_apart(goal, components)?
            };
            if in_vain {
                return Ok(None);
            }
        }
    }

    /// The cheapest of the paths to `ends`, and of those the one that ends first in reading order.
    fn best_of(&self, ends: &[Pos], nodes: &Nodes) -> Path {
        let path = |end: &Pos| Path::found(nodes, *end, self.scene.view.rules.diagonal);
        let best = match ends {
            [only] => Some(only),
            _ => ends.iter().min_by_key(|end| (self.scene.cost_of(&path(end)), **end)),
        };
        path(best.unwrap_or(&self.start))
    }
}
