//! From the costs that a search has left, back to the steps of its path.
//!
//! Tables hold no paths. The way across a block is a line with one turn if that costs what the table says, and is
//! found by a sweep if not. Both look at the scene, so they also find out where a table was too hopeful for it.

use super::block_cells::BlockCells;
use super::scratch::Departure;
use super::search::{Interruption, Search};
use super::sweep::{Grid, KnownCost};
use super::tiling::{Cell, Side};
use super::vector::Lane;
use crate::engine::geometry::Pos;
use crate::engine::path::Path;
use crate::engine::topology::{Dir, StepCosts, Topology};

/// A position on the path, with its cost to the goal.
type Place<L> = (Pos, L);

impl<L: Lane, const N: usize> Search<'_, '_, L, N> {
    /// Follows the path that costs `cost` and begins with `departure`. Returns `None` if it cannot be walked in the
    /// scene, and from then on sweeps the blocks that are to blame.
    pub fn trace(&mut self, (cost, departure): (u64, Departure)) -> Result<Option<Path>, Interruption> {
        let (tiling, known_broken) = (self.index.tiling, self.memory.to_sweep.blocks.len());
        let mut path = Path::at(self.query.scene.topology(), self.query.start);
        if departure.by_link {
            path.take_link(departure.pos);
        }
        path.go(departure.pos);
        let (mut here, mut last) = ((departure.pos, L::of(cost - departure.cost)), None);
        'path: loop {
            self.budget.spend(4)?;
            let link = self.memory.links.get(&here.0).filter(|(_, [cost, _])| *cost == here.1.get());
            if let Some(&(there, [_, onward])) = link {
                path.take_link(there);
                (here, last) = ((there, L::of(onward)), None);
                continue;
            }
            if here.1 == L::ZERO {
                return Ok((self.memory.to_sweep.blocks.len() == known_broken).then_some(path));
            }
            // The path most likely leaves the block that it has just crossed.
            let (places, is_last) = (tiling.places(here.0), move |(block, _): &(Pos, Cell)| Some(*block) == last);
            for (block, cell) in places.clone().filter(|place| !is_last(place)).chain(places.filter(is_last)) {
                if let Some(next) = self.cross(block, cell, here.1, &mut path)? {
                    (here, last) = (next, Some(block));
                    continue 'path;
                }
            }
            debug_assert!(self.query.is_overlaid(), "every cost comes from a neighbour");
            return Ok(None);
        }
    }

    /// Takes the path on from a cell of `block`. Returns where it has got to, or `None` if it does not go that way.
    fn cross(&mut self, block: Pos, cell: Cell, cost: L, path: &mut Path) -> Result<Option<Place<L>>, Interruption> {
        let (topology, Some(number)) = (self.query.scene.topology(), self.visited(block)) else { return Ok(None) };
        if let Some(grid) = self.memory.visits[number].grid {
            self.load(block)?;
            let grid = self.memory.grids.rows::<L, N, N>(grid as usize);
            let left = descend(self.block_cells, grid, topology, cell, cost, path);
            if left < cost {
                return Ok(Some((path.end(), left)));
            }
        }
        let Some(table) = self.index.table(block).filter(|_| self.memory.visits[number].used_table) else {
            return Ok(None);
        };
        let (window, rim) = (self.index.tiling.window(block), self.memory.rims.rows::<L, N, 4>(number));
        let mut sources = Side::ALL.into_iter().filter_map(|side| Some((side, window.lane(side, cell)?)));
        let Some((side, lane)) = sources.find_map(|source| table.exit(rim, source, cost)) else { return Ok(None) };
        let (ends, left) = ([cell, window.rim_cell(side, lane)], rim[side as usize][lane]);
        let [from, to] = ends.map(|cell| window.position(cell));
        let is_straight = topology.unrolled().specialised(
            #[inline(always)]
            |topology| self.go_straight(topology, from, to, cost - left, path),
        );
        if !is_straight && !self.go_by_sweep(block, ends, cost - left, path)? {
            // The rest of the path is still followed, to find all its suspects at once.
            self.memory.to_sweep.blocks.push(block);
            *path = Path::at(topology, topology.seams().fold(to));
        }
        Ok(Some((path.end(), left)))
    }

    /// Takes `path` to `to` in a line with at most one turn, if there is one over even ground that costs `cost` and
    /// crosses no seam. The ends and the `topology` are unrolled.
    #[inline(always)]
    fn go_straight(&self, topology: Topology, from: Pos, to: Pos, cost: L, path: &mut Path) -> bool {
        let scene = self.query.scene;
        if from != path.end() || !scene.passability().is_free(to) {
            return false;
        }
        let costs = scene.costs_onto(to);
        let Some([straight, diagonal]) = self.scale.steps(costs) else { return false };
        let quanta = StepCosts { straight, diagonal };
        let line_cost = |from: Pos, to: Pos| {
            topology.steps_between(from, to) as u64 * topology.step_cost(quanta, topology.direction(from, to))
        };
        let is_clear = |from: Pos, to: Pos| {
            let is_stopped = || self.query.stops.is_some_and(|stops| stops.cut_line(topology, from, to));
            from == to || (scene.is_line_at(costs, from, to) && !is_stopped())
        };
        let mut turns = [topology.bend(from, to), topology.bend(to, from)];
        if line_cost(from, turns[0]) + line_cost(turns[0], to) != cost.get() {
            return false;
        }
        // Going on in the same direction saves a turn.
        if topology.direction(from, turns[1]) == path.heading() {
            turns.reverse();
        }
        let Some(turn) = turns.into_iter().find(|turn| is_clear(from, *turn) && is_clear(*turn, to)) else {
            return false;
        };
        for (from, to) in [(from, turn), (turn, to)] {
            path.go_along(topology.direction(from, to), topology.steps_between(from, to));
        }
        true
    }

    /// Takes `path` from one cell of `block` to another, if there is a way within it that costs `cost`.
    fn go_by_sweep(
        &mut self,
        block: Pos,
        [from, (x, y)]: [Cell; 2],
        cost: L,
        path: &mut Path,
    ) -> Result<bool, Interruption> {
        self.load(block)?;
        let spare = self.memory.grids.lanes::<L>().len() / (N * N);
        self.memory.grids.resize::<L>((spare + 1) * N * N);
        let grid = self.memory.grids.rows_mut::<L, N, N>(spare);
        grid[y][x] = L::ZERO;
        let work = self.block_cells.sweep(grid, 1 << y, Some(KnownCost { cell: from, cost }));
        let arrived = descend(self.block_cells, grid, self.query.scene.topology(), from, cost, path) == L::ZERO;
        self.memory.grids.resize::<L>(spare * N * N);
        self.budget.spend(work * N as u64 / 32)?;
        Ok(arrived)
    }
}

/// Takes `path` on from a cell, with its cost to the goal, by steps that lose nothing, for as long as the block has
/// any. Returns the cost that is left.
fn descend<L: Lane, const N: usize>(
    block_cells: &BlockCells,
    grid: &Grid<L, N>,
    topology: Topology,
    mut cell: Cell,
    mut cost: L,
    path: &mut Path,
) -> L {
    debug_assert!(cost < L::INFINITE);
    let (mut heading, mut run) = (path.heading(), 0);
    topology.specialised(
        #[inline(always)]
        |topology| loop {
            let step = |dir: Dir| {
                let ((x, y), step) =
                    block_cells.step::<L, N>(cell, topology.in_block(block_cells.window.position(cell), dir))?;
                (grid[y][x] + step == cost).then_some((dir, (x, y), grid[y][x]))
            };
            let next = step(heading).or_else(|| {
                path.go_along(heading, std::mem::take(&mut run));
                topology.directions().find_map(step)
            });
            let Some(next) = next else { return cost };
            ((heading, cell, cost), run) = (next, run + 1);
        },
    )
}
