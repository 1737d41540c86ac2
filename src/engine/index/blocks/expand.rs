//! The expansion of a block: by its table if only its rim matters, and by a sweep of its cells if not.

use super::layers::overlaid_positions;
use super::scratch::{BlockScratch, BlocksToSweep, NONE, NOT_QUEUED, Visit};
use super::search::{Interruption, Search};
use super::table::Rim;
use super::tiling::Side;
use super::vector::{LANES, Lane, Vector, vectorised};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::view::bitmap::set_bits;

impl<L: Lane, const N: usize> Search<'_, '_, L, N> {
    pub fn expand(&mut self, number: usize) -> Result<(), Interruption> {
        let needs_cells = self.needs_cells(&self.memory.visits[number], &self.memory.to_sweep);
        let block = self.memory.visits[number].block;
        (self.memory.visits[number].key, self.memory.visits[number].least_inside) = (NOT_QUEUED, u64::MAX);
        if !needs_cells && self.index.is_table_due(block) && !self.has_built_table {
            (self.has_built_table, self.loaded) = (true, None);
            self.index.build(block, self.block_cells, &mut self.memory.rim_costs, self.budget)?;
        }
        if let Some(table) = self.index.table(block).filter(|_| !needs_cells) {
            let BlockScratch { visits, rims, reads, .. } = self.memory;
            visits[number].used_table = true;
            let strips = table.relax::<L, N>(rims.rows_mut(number), std::mem::take(&mut visits[number].lowered), reads);
            self.budget.spend((N + strips) as u64 / 4 + self.query.scene.take_work())?;
        } else {
            self.sweep(number)?;
            self.follow_links(number)?;
        }
        vectorised!(V => self.share_rim::<V<L>>(number));
        self.check_memory()
    }

    /// Whether more than the rim of a block matters, or its table is not to be trusted.
    fn needs_cells(&self, visit: &Visit, to_sweep: &BlocksToSweep) -> bool {
        let (scene, window) = (self.query.scene, self.index.tiling.window(visit.block));
        let must_sweep = || {
            to_sweep.blocks.contains(&visit.block)
                || overlaid_positions::<N>(scene, self.query.stops, window) >= to_sweep.overlaid
        };
        !self.uses_tables
            || visit.grid.is_some()
            || visit.wants_cells
            || visit.last_part != NONE
            || !self.index.links_into(visit.block).is_empty()
            || (!visit.used_table && self.query.is_overlaid() && must_sweep())
    }

    /// Reads `block` into `block_cells`, unless it is there.
    pub fn load(&mut self, block: Pos) -> Result<(), Interruption> {
        if self.loaded.replace(block) != Some(block) {
            let (scene, window) = (self.query.scene, self.index.tiling.window(block));
            self.block_cells.read::<L, N>(scene, &self.scale, window).ok_or(Interruption::TooNarrow)?;
            if let Some(stops) = self.query.stops {
                self.block_cells.stop_at::<N>(stops, scene.bounds());
            }
            self.budget.spend((N * N / 128) as u64 + scene.take_work())?;
        }
        Ok(())
    }

    /// Finds or makes the grid of a visit. A new one holds the goals, and is yet to be given the whole rim.
    fn grid(&mut self, number: usize) -> Result<usize, Interruption> {
        let (memory, tiling) = (&mut *self.memory, self.index.tiling);
        let visit = &mut memory.visits[number];
        if let Some(grid) = visit.grid {
            return Ok(grid as usize);
        }
        let grid = memory.grids.lanes::<L>().len() / (N * N);
        memory.grids.resize::<L>((grid + 1) * N * N);
        (visit.grid, visit.lowered) = (Some(grid as u32), [u64::MAX >> (64 - N); 4]);
        let (costs, mut entry) = (memory.grids.rows_mut::<L, N, N>(grid), visit.last_part);
        while let Some(&(part, before)) = memory.parts.get(entry as usize) {
            self.budget.spend(1 + part.cells() / 16)?;
            for pos in part.positions().filter(|pos| self.query.scene.passability().is_free(*pos)) {
                let (x, y) = tiling.window(visit.block).cell(pos);
                if costs[y][x] != L::ZERO && self.query.is_end.map_or(Ok(true), |is_end| is_end(pos, self.budget))? {
                    costs[y][x] = L::ZERO;
                    visit.lowered_rows |= 1 << y;
                }
            }
            entry = before;
        }
        Ok(grid)
    }

    /// Brings a block's cells up to date with its rim, and then its rim with them.
    fn sweep(&mut self, number: usize) -> Result<(), Interruption> {
        let grid = self.grid(number)?;
        self.load(self.memory.visits[number].block)?;
        let BlockScratch { visits, rims, grids, .. } = self.memory;
        let (visit, rim, grid) =
            (&mut visits[number], rims.rows_mut::<L, N, 4>(number), grids.rows_mut::<L, N, N>(grid));
        let (window, mut rows) = (self.block_cells.window, std::mem::take(&mut visit.lowered_rows));
        for side in Side::ALL {
            for lane in set_bits(std::mem::take(&mut visit.lowered[side as usize])) {
                let ((x, y), cost) = (window.rim_cell(side, lane as usize), rim[side as usize][lane as usize % N]);
                let (x, y) = (x % N, y % N);
                rows |= u64::from(cost < grid[y][x]) << y;
                grid[y][x] = grid[y][x].min(cost);
            }
        }
        let work = self.block_cells.sweep(grid, rows, None);
        let column = |x: usize| std::array::from_fn(|y| grid[y][x % N]);
        *rim = [grid[0], grid[window.last.1 % N], column(0), column(window.last.0)];
        Ok(self.budget.spend(work * N as u64 / 32)?)
    }

    /// Hands the costs of a swept block back along the links that end in it.
    fn follow_links(&mut self, number: usize) -> Result<(), Interruption> {
        let (index, scene) = (self.index, self.query.scene);
        if !scene.has(Features::LINKS) {
            return Ok(());
        }
        let (block, grid) = (self.memory.visits[number].block, self.grid(number)?);
        for link in index.links_into(block) {
            self.budget.spend(1)?;
            let (x, y) = index.tiling.window(block).cell(link.there);
            let onward = self.memory.grids.rows::<L, N, N>(grid)[y][x].get();
            let cost = onward + self.link_cost(link.cost)?;
            let is_open = [link.here, link.there].into_iter().all(|end| scene.passability().is_free(end))
                && !self.query.stops.is_some_and(|stops| stops.holds(link.here));
            if cost >= L::INFINITE.get() || !is_open {
                continue;
            }
            let home = index.tiling.home(link.here);
            let (visit, (x, y)) = (self.visit(home), index.tiling.window(home).cell(link.here));
            let grid = self.grid(visit)?;
            let known = &mut self.memory.grids.rows_mut::<L, N, N>(grid)[y][x];
            if cost < known.get() {
                *known = L::of(cost);
                let Visit { lowered_rows, least_inside, .. } = &mut self.memory.visits[visit];
                (*lowered_rows, *least_inside) = (*lowered_rows | 1 << y, cost.min(*least_inside));
                self.memory.links.insert(link.here, (link.there, [cost, onward]));
                self.enqueue(visit, cost + self.estimate.to(link.here.into()));
                self.check_memory()?;
            }
        }
        Ok(())
    }

    /// Hands each side of a block's rim to the neighbour that shares it, and queues those that gain.
    #[inline(always)]
    fn share_rim<V: Vector<Lane = L>>(&mut self, number: usize) {
        let (tiling, block) = (self.index.tiling, self.memory.visits[number].block);
        let rim: Rim<L, N> = *self.memory.rims.rows(number);
        for side in Side::ALL {
            let Some(neighbour) = tiling.neighbour(block, side) else { continue };
            let costs = &rim[side as usize];
            if costs.iter().fold(L::INFINITE, |least, cost| least.min(*cost)) == L::INFINITE {
                continue;
            }
            let (visit, mut lowered) = (self.visit(neighbour), 0);
            let theirs = &mut self.memory.rims.rows_mut::<L, N, 4>(visit)[side.opposite() as usize];
            for index in 0..N / LANES {
                let (new, old) = (V::load(costs, index), V::load(theirs, index));
                lowered |= new.less(old) << (index * LANES);
                new.min(old).store(theirs, index);
            }
            if lowered != 0 {
                self.memory.visits[visit].lowered[side.opposite() as usize] |= lowered;
                self.enqueue(visit, self.estimate.least_total::<V, L, N>(tiling.window(block), side, costs, lowered));
            }
        }
    }
}
