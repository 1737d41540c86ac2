//! Finds one row of a matrix, by a search from its start that ends once it has met enough goals.

use foldhash::HashMap;

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::heuristic::OpenGround;
use crate::engine::goal::{PositionSet, Rects};
use crate::engine::index::blocks::{BlockQuery, Blocks, GoalCosts, SweptWays};
use crate::engine::moves::jumps::{self, Jumps};
use crate::engine::moves::points::{ScaledPoints, Spending};
use crate::engine::moves::steps::Neighbours;
use crate::engine::plan::distances::RowFacts;
use crate::engine::query::flood::{FloodStart, flood};
use crate::engine::query::pathfinder::Pathfinder;
use crate::engine::query::scratch::Scratch;
use crate::engine::search::best_first::{BestFirst, Heuristic, MAX_COST, Observer, Successors, Workspace};
use crate::engine::search::nodes::Spread;
use crate::engine::search::open::OpenList;
use crate::engine::view::components::Label;
use crate::engine::view::scene::Scene;

/// Sweeping a map takes one unit of work for about so many cells.
const CELLS_A_SWEEP_WORK: u64 = 4;
/// More than any path costs, and little enough to be added to one.
const ANY_SLACK: u64 = MAX_COST / 16;

/// Goals by their indexes, each with its cost in the scene's units, in no order.
pub(super) type Row = Vec<(usize, u64)>;

pub(super) struct RowSearch<'a> {
    on: &'a Pathfinder,
    /// Where a path to each goal may end.
    ends: &'a [Rects],
    all_ends: PositionSet,
    /// A row needs this many goals at most.
    wanted: usize,
    max_cost: u64,
    points: Option<ScaledPoints>,
    /// By component label, how many goals have an end there.
    joined_goals: HashMap<Label, usize>,
    /// By goal, its cost from the current start.
    costs: Vec<Option<u64>>,
    /// The cost from anywhere to its nearest goal, once the searches have proved long enough to pay for finding that.
    guide: Option<SweptWays>,
    /// The work of the searches that had no guide.
    unguided_work: u64,
}

impl<'a> RowSearch<'a> {
    pub fn new(
        on: &'a Pathfinder,
        ends: &'a [Rects],
        wanted: usize,
        max_cost: u64,
        points: Option<ScaledPoints>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let (all_ends, costs) = (PositionSet::new(Rects::joined(ends)?, budget)?.sorted(), vec![None; ends.len()]);
        let joined_goals = HashMap::default();
        Ok(Self { on, ends, all_ends, wanted, max_cost, points, joined_goals, costs, guide: None, unguided_work: 0 })
    }

    pub fn hull(&self) -> Rect {
        self.all_ends.rects.hull
    }

    pub fn facts(&self) -> RowFacts {
        RowFacts {
            goals: self.ends.len() as u64,
            wanted: self.wanted as u64,
            most_steps: self.max_cost / self.on.scene.scale().cheapest.straight,
            can_jump: can_jump(&self.on.scene),
        }
    }

    /// Returns at least the nearest goals that are wanted, and all that cost as much as the last of those.
    pub fn row(&mut self, start: Pos, scratch: &mut Scratch, budget: &mut Budget) -> Result<Row, Stop> {
        let scene = &*self.on.scene.leaving(start, budget)?;
        let (enough, mut met) = (self.wanted.min(self.joined_goals(scene, start, budget)?), Vec::new());
        if enough == 0 {
            return Ok(Row::new());
        }
        // The guide knows nothing of the obstacles that only this start is exempt from.
        let can_be_guided = self.points.is_none() && self.wanted < self.ends.len() && self.is_shared(scene, start);
        if can_be_guided && self.unguided_work > scene.bounds().cells() / CELLS_A_SWEEP_WORK {
            self.unguided_work = 0;
            self.guide = self.sweep(start, scratch, budget)?;
        }
        let (guide, spent) = (self.guide.as_ref().filter(|_| can_be_guided), budget.spent());
        let (goals, max_cost, from) = (&self.all_ends, self.max_cost, FloodStart::Start(start));
        let collect = Collect { ends: goals, costs: &mut self.costs, met: &mut met, enough };
        let (scale, bounds) = (scene.scale(), scene.bounds());
        if let Some(points) = self.points {
            let steps = Spending { steps: Neighbours::<false>::onward(scene), points, stops: None };
            flood(scene, steps, from, max_cost, collect, scratch, budget)?;
        } else if let Some(ways) = guide {
            let space = scratch.search.bucketed(bounds, max_cost, scale.astar_width(), Spread::Dense);
            collect.run(space, start, Neighbours::<false>::pruned(scene), GoalCosts(ways, &scratch.blocks), budget)?;
        } else if can_jump(scene) {
            let width = scale.bucket_width(scale.cheapest.straight);
            let space = scratch.search.bucketed(bounds, max_cost, width, Spread::Sparse);
            collect.run(space, start, Jumps::new(scene, start, goals, &mut scratch.jumps), (), budget)?;
        } else if goals.rects.hull.contains(start) {
            flood(scene, Neighbours::<false>::pruned(scene), from, max_cost, collect, scratch, budget)?;
        } else {
            let toward_goals = OpenGround::new(scene, &Rects::one(goals.rects.hull), scale.cheapest, budget)?;
            let space = scratch.search.bucketed(bounds, max_cost, scale.astar_width(), Spread::Dense);
            collect.run(space, start, Neighbours::<false>::pruned(scene), toward_goals, budget)?;
        }
        self.unguided_work += if self.guide.is_none() { budget.spent() - spent } else { 0 };
        Ok(met.into_iter().filter_map(|goal| Some((goal, self.costs[goal].take()?))).collect())
    }

    /// Whether `start` is free, and its `scene` is the one that all starts share. Only then do the guide and the counts
    /// by label hold for it.
    fn is_shared(&self, scene: &Scene, start: Pos) -> bool {
        scene.id == self.on.scene.id && scene.passability().is_free(start)
    }

    /// Finds the cost from every position to its nearest goal, unless that takes too much memory.
    fn sweep(&self, start: Pos, scratch: &mut Scratch, budget: &mut Budget) -> Result<Option<SweptWays>, Stop> {
        let max_bytes = scratch.search.max_bytes.unwrap_or(usize::MAX) / 2;
        let query = BlockQuery::new(&self.on.scene, start, self.all_ends.rects.all(), max_bytes);
        let sweep = |blocks: &Blocks, budget: &mut Budget| {
            blocks.sweep_ways(query, &|_| ANY_SLACK, &mut scratch.blocks, budget)
        };
        self.on.search_blocks(budget, sweep)
    }

    /// Counts the goals that the component labels leave a path to.
    fn joined_goals(&mut self, scene: &Scene, start: Pos, budget: &mut Budget) -> Result<usize, Stop> {
        let label = if self.is_shared(scene, start) { Some(scene.components(budget)?.label(start)) } else { None };
        if let Some(known) = label.and_then(|label| self.joined_goals.get(&label)) {
            return Ok(*known);
        }
        let mut count = 0;
        for goal in self.ends {
            if count == self.wanted {
                break;
            }
            count += usize::from(goal.may_be_reached(scene, start, budget)?);
        }
        self.joined_goals.extend(label.map(|label| (label, count)));
        Ok(count)
    }
}

/// Jumps break ties by changing a step's cost, which would show in the matrix. So they serve only where there are none.
fn can_jump(scene: &Scene) -> bool {
    jumps::ABILITIES.include(scene.features()) && scene.topology().is_canonical_by_walls(scene.scale().cheapest)
}

/// Notes the least cost to each goal that a search meets, and ends the search once it has met `enough`.
struct Collect<'a> {
    ends: &'a PositionSet,
    costs: &'a mut [Option<u64>],
    met: &'a mut Vec<usize>,
    enough: usize,
}

impl Collect<'_> {
    /// Searches from `start` until it has met enough goals, or as far as `space` allows.
    fn run(
        self,
        space: Workspace<Pos, impl OpenList<Pos>>,
        start: Pos,
        successors: impl Successors<Pos>,
        heuristic: impl Heuristic<Pos>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let mut search = BestFirst::new(space, successors, heuristic, self);
        search.seed(start);
        search.run(u64::MAX, budget)?;
        search.was_cut()?;
        Ok(())
    }
}

impl Observer<Pos> for Collect<'_> {
    #[inline]
    fn expanding(&mut self, pos: Pos, g: u64, _: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        if !self.ends.contains(pos) {
            return Ok(None);
        }
        let was_short = self.met.len() < self.enough;
        for goal in self.ends.goals_at(pos, budget)? {
            self.met.extend(self.costs[goal].is_none().then_some(goal));
            self.costs[goal] = Some(self.costs[goal].map_or(g, |known| known.min(g)));
        }
        let dearest = || self.met.iter().filter_map(|goal| self.costs[*goal]).max();
        // The margin takes in the goals that an answer gives the same cost.
        Ok((was_short && self.met.len() >= self.enough).then(dearest).flatten().map(|cost| cost + (cost >> 24) + 1))
    }
}
