//! The two searches that make a field. Each runs backward from the goal until it has met every start.

use foldhash::HashSet;

use super::field::{DistanceField, tile_area, tile_of, tiles_near};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::heuristic::OpenGround;
use crate::engine::goal::{Bound, PositionSet, Rects};
use crate::engine::index::IndexSlot;
use crate::engine::index::blocks::{BlockQuery, BlockScratch, Surroundings};
use crate::engine::moves::steps::Neighbours;
use crate::engine::path::Path;
use crate::engine::search::SearchMemory;
use crate::engine::search::best_first::{BestFirst, Heuristic, Observer};
use crate::engine::search::nodes::{Nodes, Spread};
use crate::engine::view::scene::Scene;

/// Around a unit, distances are exact on all ways that lose less than this many straight steps.
pub(crate) const LOOK_BEYOND: u64 = 5;
/// A unit that is pushed this many steps off its way still finds itself in the field.
const LEEWAY: i32 = 4;
/// A search by steps is kept whole if it has at most this many positions for each unit. Otherwise only the tiles along
/// the units' paths are kept.
const WHOLE_FIELD: u64 = 4096;
/// Of a search among blocks, the positions within this many steps of each unit are kept.
const WINDOW: i32 = 8;

/// What distances are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The cost from each start.
    Costs,
    /// To choose the steps of units at the starts, now and in the next ticks.
    Steps,
}

impl Purpose {
    /// What a link of cost 0 counts for, in units of cost. It is 1 for a crowd, so that each step of a cheapest path
    /// brings a unit nearer.
    pub fn free_link(self) -> u64 {
        (self == Self::Steps).into()
    }
}

pub(super) struct FieldSearch<'a> {
    pub scene: &'a Scene,
    pub purpose: Purpose,
    pub goal: &'a Rects,
    /// There is at least one.
    pub starts: &'a [Pos],
}

impl FieldSearch<'_> {
    /// How far beyond the distance of `start` the search goes on.
    fn margin(&self, start: Pos) -> u64 {
        let leeway = 2 * LEEWAY as u64 * self.scene.scale().cheapest.straight;
        if self.purpose == Purpose::Costs { 1 } else { LOOK_BEYOND * self.scene.straight_step_at(start) + leeway }
    }

    /// Returns `None` if the blocks cannot tell.
    pub fn among_blocks(
        &self,
        index: &IndexSlot,
        memory: &mut BlockScratch,
        max_bytes: usize,
        budget: &mut Budget,
    ) -> Result<Option<DistanceField>, Stop> {
        let query = BlockQuery::new(self.scene, self.starts[0], self.goal.all(), max_bytes);
        let query = BlockQuery { free_link: self.purpose.free_link(), ..query };
        index.search_blocks(&self.scene.view, budget, |blocks, budget| {
            let mut field = DistanceField::empty(self.scene);
            let mut all = self.starts.iter().map(|start| self.surroundings(*start));
            blocks.survey(
                query,
                &mut all,
                &mut |area, known| field.add(area, known.iter().copied()),
                memory,
                budget,
            )?;
            Ok(field.finished())
        })
    }

    fn surroundings(&self, start: Pos) -> Surroundings {
        let mut tiles = Vec::new();
        if self.purpose == Purpose::Steps {
            tiles.extend(tiles_near(self.scene, start, WINDOW));
            tiles.extend(self.scene.links_from(start).map(|link| tile_of(link.there)));
            tiles.sort_unstable();
            tiles.dedup();
        }
        let areas = tiles.into_iter().map(|tile| tile_area(self.scene, tile)).collect();
        Surroundings { start, areas, margin: self.margin(start) }
    }

    pub fn by_steps(&self, memory: &mut SearchMemory<Pos>, budget: &mut Budget) -> Result<DistanceField, Stop> {
        let Self { scene, goal, starts, .. } = *self;
        let rects = Rects::several(starts.iter().map(|start| Rect::from(*start)).collect()).expect("a start");
        let estimate = OpenGround::back_to(scene, rects.hull, budget)?;
        let region = PositionSet::new(rects, budget)?;
        let steps = Neighbours::<true>::running(scene, Some(&region)).with_free_links_at(self.purpose.free_link());
        let observer = MeetAll { search: self, starts: &region, unmet: starts.iter().copied().collect(), bound: 0 };
        let space = memory.bucketed(scene.bounds(), u64::MAX, scene.scale().astar_width(), Spread::Dense);
        let mut search = BestFirst::new(space, steps, estimate.clone(), observer);
        search.seed_all(goal.all(), |pos| scene.view.passability.is_free(pos), budget)?;
        search.run(u64::MAX, budget)?;

        let (nodes, MeetAll { unmet, bound, .. }) = (search.nodes(), search.observer());
        // A way that is too dear to count matters only to a start that has no other.
        if unmet.iter().any(|start| self.may_need_a_dearer_way(*start, nodes)) {
            search.was_cut()?;
        }
        let known = |pos: Pos| {
            let exact_below = unmet.is_empty().then(|| bound.saturating_sub(estimate.estimate(pos)));
            Bound::found(nodes.get(pos).map(|node| node.g()), exact_below)
        };
        let mut field = DistanceField::empty(scene);
        for area in self.kept_areas(nodes, budget)? {
            budget.spend(1 + area.cells() / 8)?;
            field.add(area, area.positions().map(known));
        }
        Ok(field.finished())
    }

    /// Whether a `start` that the search has not met may have a way that is too dear to count. A start on a wall is
    /// never met, and needs no such way if one of its steps leads to a position that the search has reached.
    fn may_need_a_dearer_way(&self, start: Pos, nodes: &Nodes<Pos>) -> bool {
        let mut steps = self.scene.move_rules().steps_from(start).map(|dir| self.scene.topology().step(start, dir));
        self.scene.view.passability.is_free(start) || steps.all(|pos| nodes.get(pos).is_none())
    }

    /// The parts of a search by steps that are worth keeping.
    fn kept_areas(&self, nodes: &Nodes<Pos>, budget: &mut Budget) -> Result<Vec<Rect>, Stop> {
        let Self { scene, starts, .. } = *self;
        if self.purpose == Purpose::Costs {
            return Ok(starts.iter().map(|start| Rect::from(*start)).collect());
        }
        let (mut tiles, is_whole) = (HashSet::default(), nodes.opened() <= WHOLE_FIELD * starts.len() as u64);
        if is_whole {
            let mut last = None;
            tiles.extend(nodes.iter().map(|(pos, _)| tile_of(pos)).filter(|tile| last.replace(*tile) != Some(*tile)));
        }
        for &start in starts {
            tiles.extend(scene.next_to(start, budget)?.map(tile_of));
            if is_whole {
                continue;
            }
            let way = Path::traced_back(scene.topology(), nodes, start);
            budget.spend(way.steps())?;
            let between = way.legs().filter(|leg| !leg.by_link).flat_map(|leg| leg.entered().step_by(LEEWAY as usize));
            for pos in between.chain(way.corners.iter().copied()) {
                tiles.extend(tiles_near(scene, pos, LEEWAY));
            }
        }
        Ok(tiles.into_iter().map(|tile| tile_area(scene, tile)).collect())
    }
}

/// Ends a search by steps a little beyond the last of its starts.
struct MeetAll<'a> {
    search: &'a FieldSearch<'a>,
    starts: &'a PositionSet,
    unmet: HashSet<Pos>,
    bound: u64,
}

impl Observer<Pos> for MeetAll<'_> {
    #[inline]
    fn expanding(&mut self, pos: Pos, g: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        if !self.starts.contains(pos) || !self.unmet.remove(&pos) {
            return Ok(None);
        }
        self.bound = self.bound.max(g.saturating_add(self.search.margin(pos)));
        Ok(self.unmet.is_empty().then_some(self.bound))
    }
}
