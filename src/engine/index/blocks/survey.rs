//! The costs to one goal from many starts, and from the positions around each. One search serves them all.

use super::Blocks;
use super::scratch::BlockScratch;
use super::search::{BlockQuery, Interruption, Search, with_search};
use super::vector::Lane;
use crate::engine::budget::Budget;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Bound;

/// What is asked about one start.
pub(crate) struct Surroundings {
    pub start: Pos,
    /// The positions whose costs are wanted. Without any, that of the start alone is, which may be blocked.
    pub areas: Vec<Rect>,
    /// Costs must be exact on all ways from the start that lose less than this, in the scene's units.
    pub margin: u64,
}

/// Takes an area, and what is known of the cost from each of its positions in reading order.
pub(crate) type Findings<'a> = &'a mut dyn FnMut(Rect, &[Bound]);

impl Blocks {
    /// Searches for each of `all` in turn. The first must be that of the query's start.
    pub fn survey(
        &self,
        query: BlockQuery,
        all: &mut dyn Iterator<Item = Surroundings>,
        findings: Findings,
        memory: &mut BlockScratch,
        budget: &mut Budget,
    ) -> Result<(), Interruption> {
        with_search!((self, query, memory, budget), search => search.survey(all, findings))
    }
}

impl<L: Lane, const N: usize> Search<'_, '_, L, N> {
    fn survey(mut self, all: &mut dyn Iterator<Item = Surroundings>, findings: Findings) -> Result<(), Interruption> {
        // A survey traces no path, so it would not notice a wrong table. It sweeps every block that the overlay
        // touches.
        (self.memory.scene, self.memory.to_sweep.overlaid) = (None, 1);
        self.memory.to_sweep.blocks.clear();
        self.begin()?;
        let (mut costs, quantum) = (Vec::new(), self.scale.quantum);
        for (number, Surroundings { start, areas, margin }) in all.enumerate() {
            if number > 0 {
                self.resume_for(start)?;
            }
            areas.iter().try_for_each(|area| self.want_cells(*area))?;
            let cost = self.run(self.scale.most())?.map(|(cost, _)| cost);
            let bound = match cost {
                Some(_) if areas.is_empty() => None,
                Some(cost) => Some(self.run_on(cost + self.scale.above(margin))?),
                None if self.has_seen_all()? => None,
                None => return Err(Interruption::TooNarrow),
            };
            if areas.is_empty() {
                findings(start.into(), &[Bound::found(cost.map(|cost| cost * quantum), None)]);
            }
            for area in areas {
                self.read_costs(area, bound, &mut costs);
                findings(area, &costs);
            }
        }
        Ok(())
    }

    /// Has the blocks of `area` swept, so that the search learns the costs of their cells.
    fn want_cells(&mut self, area: Rect) -> Result<(), Interruption> {
        self.budget.spend(area.cells() / 16)?;
        let tiling = self.index.tiling;
        for block in tiling.homes(area).positions() {
            let number = self.visit(block);
            let visit = &mut self.memory.visits[number];
            visit.wants_cells = true;
            if visit.used_table && visit.grid.is_none() {
                self.enqueue(number, 0);
            }
        }
        Ok(())
    }

    /// Replaces `costs` with what is known of each position of `area`, in reading order. The search has found every way
    /// whose cost and estimate add up to less than `bound`, or without one every way there is.
    fn read_costs(&self, area: Rect, bound: Option<u64>, costs: &mut Vec<Bound>) {
        let (tiling, quantum, width) = (self.index.tiling, self.scale.quantum, area.width() as usize);
        costs.clear();
        costs.resize(area.cells() as usize, Bound::UNKNOWN);
        for block in tiling.homes(area).positions() {
            let grid = self.visited(block).and_then(|number| self.memory.visits[number].grid);
            let (grid, window) =
                (grid.map(|grid| self.memory.grids.rows::<L, N, N>(grid as usize)), tiling.window(block));
            // A shared row or column is written again by the later block, which is its home.
            let Rect { min, max } = area.clip(window.positions());
            for y in min.y..=max.y {
                for x in min.x..=max.x {
                    let (pos, place) = (Pos { x, y }, (y - area.min.y) as usize * width + (x - area.min.x) as usize);
                    let found = grid.map(|grid| grid[window.cell(pos).1 % N][window.cell(pos).0 % N]);
                    let found = found.filter(|cost| *cost < L::INFINITE).map(|cost| cost.get().saturating_mul(quantum));
                    costs[place] =
                        Bound::found(found, bound.map(|it| it.saturating_sub(self.estimate.at(pos)) * quantum));
                }
            }
        }
    }

    /// Searches on beyond the start, up to `bound`, which it returns.
    fn run_on(&mut self, bound: u64) -> Result<u64, Interruption> {
        if bound >= self.scale.most() {
            return Err(Interruption::TooNarrow);
        }
        self.memory.departures.clear();
        self.run(bound).map(|_| bound)
    }
}
