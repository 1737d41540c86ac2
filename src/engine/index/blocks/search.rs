//! A* backward from the goal, whose unit is a whole block.
//!
//! A block is queued by the least G + H of the rim cells that have improved since its last expansion, and may be
//! expanded again. Costs to the goal hold for any start, so a search can be taken up again for another.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::marker::PhantomData;

use super::Blocks;
use super::block_cells::BlockCells;
use super::estimate::Estimate;
use super::scale::LaneScale;
use super::scratch::{BlockScratch, Departure, NOT_QUEUED, Visit};
use super::tiling::Side;
use super::vector::{Lane, vectorised};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::moves::stops::StopZones;
use crate::engine::view::scene::Scene;

/// Says whether a path may end at a position of the goal.
pub(crate) type EndTest<'a> = &'a dyn Fn(Pos, &mut Budget) -> Result<bool, Stop>;

/// What a search is asked.
#[derive(Clone, Copy)]
pub(crate) struct BlockQuery<'a> {
    pub scene: &'a Scene,
    pub start: Pos,
    pub goals: &'a [Rect],
    /// Without one, a path may end at any free position of the goals.
    pub is_end: Option<EndTest<'a>>,
    /// Positions at which the overlay is likely to be in the way. Their blocks are swept from the first.
    pub suspects: &'a [Pos],
    pub stops: Option<&'a StopZones>,
    /// What a free link costs, in the scene's units.
    pub free_link: u64,
    /// In the scene's units.
    pub max_cost: u64,
    pub max_expanded: u64,
    /// The most that the swept blocks may take.
    pub max_bytes: usize,
}

impl<'a> BlockQuery<'a> {
    /// For a path to any free position of `goals`, at any cost.
    pub fn new(scene: &'a Scene, start: Pos, goals: &'a [Rect], max_bytes: usize) -> Self {
        let (max_cost, max_expanded) = (u64::MAX, u64::MAX);
        Self {
            scene,
            start,
            goals,
            is_end: None,
            suspects: &[],
            stops: None,
            free_link: 0,
            max_cost,
            max_expanded,
            max_bytes,
        }
    }

    /// Whether anything makes steps dearer than the tables know, or takes steps away.
    #[inline]
    pub(super) fn is_overlaid(&self) -> bool {
        self.scene.is_overlaid() || self.stops.is_some()
    }
}

/// Why a search ended without an answer.
pub(crate) enum Interruption {
    Stopped(Stop),
    /// A cost does not fit the lanes.
    TooNarrow,
    /// Another kind of search must answer.
    Declined,
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Makes a [`Search`] for the lanes and the size that the blocks have, and evaluates an expression that takes it as
/// `$search`.
macro_rules! with_search {
    (($blocks:ident, $query:ident, $memory:ident, $budget:ident), $search:ident => $work:expr) => {{
        let mut block_cells = $memory.block_cells.take().unwrap_or_default();
        let found = $crate::engine::index::blocks::with_layout!($blocks, L, N => {
            Search::<L, N>::new($blocks, $query, $memory, &mut block_cells, $budget).and_then(|$search| $work)
        });
        $memory.block_cells = Some(block_cells);
        found
    }};
}
pub(super) use with_search;

/// One search among blocks of `N` × `N` positions. Its costs are quanta, in lanes of the kind `L`.
pub(super) struct Search<'a, 'b, L, const N: usize> {
    pub scale: Cow<'a, LaneScale>,
    pub index: &'a Blocks,
    pub query: BlockQuery<'a>,
    pub memory: &'a mut BlockScratch,
    pub block_cells: &'a mut BlockCells,
    /// The block that `block_cells` holds.
    pub loaded: Option<Pos>,
    pub budget: &'a mut Budget<'b>,
    pub estimate: Estimate,
    pub expanded: u64,
    /// If not, it sweeps every block, and so learns the costs of all their cells.
    pub uses_tables: bool,
    /// It builds one at most, so that no query pays for many.
    pub has_built_table: bool,
    /// Whether it has found a path at any cost.
    has_met_start: bool,
    lanes: PhantomData<L>,
}

impl<'a, 'b, L: Lane, const N: usize> Search<'a, 'b, L, N> {
    pub fn new(
        index: &'a Blocks,
        query: BlockQuery<'a>,
        memory: &'a mut BlockScratch,
        block_cells: &'a mut BlockCells,
        budget: &'a mut Budget<'b>,
    ) -> Result<Self, Interruption> {
        let scale = index.scale.in_scene(query.scene).ok_or(Interruption::TooNarrow)?;
        scale.quanta(query.scene.penalty_divisor()).ok_or(Interruption::TooNarrow)?;
        if index.incoming_links.has_free_link {
            scale.quanta(query.free_link).ok_or(Interruption::TooNarrow)?;
        }
        Ok(Self {
            estimate: Estimate::new(query.scene, &scale, query.start, budget)?,
            uses_tables: scale.cheapest == index.scale.cheapest,
            scale,
            index,
            query,
            memory,
            block_cells,
            loaded: None,
            budget,
            expanded: 0,
            has_built_table: false,
            has_met_start: false,
            lanes: PhantomData,
        })
    }

    /// What one of the view's links costs.
    #[inline]
    pub fn link_cost(&self, cost: f64) -> Result<u64, Interruption> {
        self.scale.quanta(self.query.scene.scale().units(cost).max(self.query.free_link)).ok_or(Interruption::TooNarrow)
    }

    /// Searches for a path that costs less than `limit`. Returns its cost, and where it meets the start.
    pub fn run(&mut self, limit: u64) -> Result<Option<(u64, Departure)>, Interruption> {
        let (mut bound, mut best) = (limit, None);
        while let Some(&Reverse(entry)) = self.memory.queue.peek() {
            let (key, visit) = ((entry >> 64) as u64, entry as u32 as usize);
            if key >= bound {
                break;
            }
            self.memory.queue.pop();
            if self.memory.visits[visit].key != key {
                continue;
            }
            if self.expanded == self.query.max_expanded {
                return Err(Interruption::Declined);
            }
            self.expanded += 1;
            self.expand(visit)?;
            let found = self.cheapest_departure(visit)?;
            self.has_met_start |= found.is_some_and(|(cost, _)| cost < L::INFINITE.get());
            if let Some((cost, departure)) = found.filter(|(cost, _)| *cost < bound) {
                (bound, best) = (cost, Some((cost, departure)));
            }
        }
        Ok(best)
    }

    /// After a search that found nothing: whether it ran out of blocks short of the start, and no cost was too high
    /// to count.
    pub fn has_seen_all(&mut self) -> Result<bool, Stop> {
        let memory = &*self.memory;
        if self.has_met_start || !memory.queue.is_empty() {
            return Ok(false);
        }
        self.budget.spend(memory.bytes_in_use() as u64 / 256)?;
        let costs = memory.rims.lanes::<L>().iter().chain(memory.grids.lanes());
        let highest = costs.filter(|cost| **cost < L::INFINITE).max().map_or(0, |cost| cost.get());
        let tables = memory.visits.iter().filter(|visit| visit.used_table).filter_map(|it| self.index.table(it.block));
        let dearest_link = self.query.scene.scale().units(self.index.incoming_links.dearest) / self.scale.quantum;
        let dearest_step = self.scale.dearest.max(self.block_cells.dearest_penalised).max(dearest_link);
        let dearest = tables.map(|table| table.longest_way).fold(dearest_step, u64::max);
        Ok(highest.saturating_add(dearest) < L::INFINITE.get())
    }

    /// Empties the memory, and queues the blocks of the goals.
    pub fn begin(&mut self) -> Result<(), Interruption> {
        let tiling = self.index.tiling;
        self.memory.reset(tiling.blocks.cells() as usize, L::WIDTH);
        (self.block_cells.dearest_penalised, self.has_met_start) = (0, false);
        for goal in self.query.goals {
            let blocks = tiling.homes(*goal);
            self.budget.spend(blocks.cells())?;
            for block in blocks.positions() {
                let (number, part) = (self.visit(block), goal.clip(tiling.window(block).positions()));
                let BlockScratch { visits, parts, .. } = self.memory;
                parts.push((part, visits[number].last_part));
                (visits[number].last_part, visits[number].least_inside) = (parts.len() as u32 - 1, 0);
                self.enqueue(number, self.estimate.to(part));
            }
            self.check_memory()?;
        }
        self.note_departures()
    }

    /// Goes on for another start.
    pub fn resume_for(&mut self, start: Pos) -> Result<(), Interruption> {
        (self.query.start, self.has_met_start) = (start, false);
        self.estimate = Estimate::new(self.query.scene, &self.scale, start, self.budget)?;
        self.resume()
    }

    /// Takes up the last search, which had the same goals and another start.
    pub fn resume(&mut self) -> Result<(), Interruption> {
        self.budget.spend(self.memory.visits.len() as u64 / 4)?;
        self.memory.queue.clear();
        for number in 0..self.memory.visits.len() {
            let visit = &mut self.memory.visits[number];
            visit.wants_cells = false;
            if std::mem::replace(&mut visit.key, NOT_QUEUED) != NOT_QUEUED {
                let (window, rim) = (self.index.tiling.window(visit.block), self.memory.rims.rows::<L, N, 4>(number));
                let mut key = visit.least_inside.saturating_add(self.estimate.to(window.positions()));
                for side in Side::ALL.into_iter().filter(|side| visit.lowered[*side as usize] != 0) {
                    let (costs, lanes) = (&rim[side as usize], visit.lowered[side as usize]);
                    key =
                        key.min(vectorised!(V => self.estimate.least_total::<V<L>, L, N>(window, side, costs, lanes)));
                }
                self.enqueue(number, key);
            }
        }
        self.note_departures()
    }

    /// Lists the departures, and queues those of their blocks that have been reached already.
    fn note_departures(&mut self) -> Result<(), Interruption> {
        let (BlockQuery { scene, start, .. }, tiling) = (self.query, self.index.tiling);
        let mut departures = std::mem::take(&mut self.memory.departures);
        departures.clear();
        if scene.passability().is_free(start) {
            departures.push(Departure { pos: start, cost: 0, by_link: false });
        } else {
            for dir in scene.move_rules().steps_from(start) {
                let pos = scene.topology().step(start, dir);
                let costs = self.scale.steps(scene.costs_across(start, dir)).ok_or(Interruption::TooNarrow)?;
                self.block_cells.dearest_penalised = self.block_cells.dearest_penalised.max(costs[1]);
                departures.push(Departure { pos, cost: costs[usize::from(dir.is_diagonal())], by_link: false });
            }
            for link in scene.links_from(start) {
                departures.push(Departure { pos: link.there, cost: self.link_cost(link.cost)?, by_link: true });
            }
        }
        self.memory.departures = departures;
        self.budget.spend(self.memory.departures.len() as u64)?;
        for index in 0..self.memory.departures.len() {
            let number = self.visit(tiling.home(self.memory.departures[index].pos));
            let visit = &mut self.memory.visits[number];
            visit.wants_cells = true;
            if visit.used_table || visit.grid.is_some() {
                self.enqueue(number, 0);
            }
        }
        Ok(())
    }

    pub fn check_memory(&self) -> Result<(), Interruption> {
        if self.memory.bytes_in_use() <= self.query.max_bytes { Ok(()) } else { Err(Interruption::Declined) }
    }

    #[inline]
    pub fn visited(&self, block: Pos) -> Option<usize> {
        self.memory.visited(self.index.tiling, block)
    }

    /// Finds or makes the visit of `block`.
    #[inline]
    pub fn visit(&mut self, block: Pos) -> usize {
        self.visited(block).unwrap_or_else(|| {
            let (memory, number) = (&mut *self.memory, self.index.tiling.number(block));
            memory.visit_of[number] = memory.visits.len() as u32;
            memory.visits.push(Visit::new(block));
            memory.rims.resize::<L>(memory.visits.len() * 4 * N);
            memory.visits.len() - 1
        })
    }

    #[inline]
    pub fn enqueue(&mut self, number: usize, key: u64) {
        let visit = &mut self.memory.visits[number];
        if key < visit.key {
            visit.key = key;
            // Of equal keys, the block nearest to the start goes first.
            let (seams, window) = (self.index.view.topology.seams(), self.index.tiling.window(visit.block));
            let (dx, dy) = seams.gap(self.query.start.into(), window.positions());
            self.memory.queue.push(Reverse(u128::from(key) << 64 | u128::from(dx + dy) << 32 | number as u128));
        }
    }

    /// Returns the cheapest whole path by way of a departure in a block that has just been expanded.
    fn cheapest_departure(&mut self, number: usize) -> Result<Option<(u64, Departure)>, Stop> {
        let (tiling, visit) = (self.index.tiling, &self.memory.visits[number]);
        let Some(grid) = visit.grid.filter(|_| visit.wants_cells) else { return Ok(None) };
        self.budget.spend(self.memory.departures.len() as u64 / 8)?;
        let total = |departure: &Departure| {
            let (x, y) = tiling.window(visit.block).cell(departure.pos);
            (departure.cost + self.memory.grids.rows::<L, N, N>(grid as usize)[y][x].get(), *departure)
        };
        let here = self.memory.departures.iter().filter(|departure| tiling.home(departure.pos) == visit.block);
        Ok(here.map(total).min_by_key(|(cost, _)| *cost))
    }
}
