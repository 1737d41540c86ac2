//! From the costs that a search has left, back to the steps of its path.
//!
//! Tables hold no paths. The way across a block is a line with one turn if that costs what the table says, and is
//! found by a sweep if not. Both look at the scene, so they also find out where a table was too hopeful for it.

use super::ground::Ground;
use super::scratch::Departure;
use super::search::{Halt, Search};
use super::sweep::{Grid, Until};
use super::tiling::Side;
use super::vector::INFINITE;
use crate::engine::geometry::Pos;
use crate::engine::path::Path;
use crate::engine::topology::{Dir, Dirs, StepCosts};

/// A position on the path, with its cost to the goal.
type Place = (Pos, u32);

impl<const N: usize> Search<'_, '_, N> {
    /// Follows the path that costs `cost` and begins with `departure`. Returns `None` if it cannot be walked in the
    /// scene, and from then on distrusts the blocks that are to blame.
    pub fn trace(&mut self, (cost, departure): (u32, Departure)) -> Result<Option<Path>, Halt> {
        let (tiling, known_broken) = (self.index.tiling, self.memory.distrust.blocks.len());
        let mut path = Path::at(self.trip.scene.topology(), self.trip.start);
        if departure.by_link {
            path.take_link(departure.pos);
        }
        path.go(departure.pos);
        let (mut here, mut last) = ((departure.pos, cost - departure.cost), None);
        'path: loop {
            self.budget.spend(4)?;
            let link = self.memory.links.get(&here.0).filter(|(_, [cost, _])| *cost == here.1);
            if let Some(&(there, [_, onward])) = link {
                path.take_link(there);
                (here, last) = ((there, onward), None);
                continue;
            }
            if here.1 == 0 {
                return Ok((self.memory.distrust.blocks.len() == known_broken).then_some(path));
            }
            // The path most likely leaves the block that it has just crossed.
            let others = tiling.holding(here.0.into()).positions().filter(|block| Some(*block) != last);
            for block in others.chain(last) {
                if let Some(next) = self.cross(block, here, &mut path)? {
                    (here, last) = (next, Some(block));
                    continue 'path;
                }
            }
            debug_assert!(self.trip.scene.is_overlaid(), "every cost comes from a neighbour");
            return Ok(None);
        }
    }

    /// Takes the path on within `block`. Returns where it has got to, or `None` if it does not go that way.
    fn cross(&mut self, block: Pos, here: Place, path: &mut Path) -> Result<Option<Place>, Halt> {
        let (tiling, Some(number)) = (self.index.tiling, self.visited(block)) else { return Ok(None) };
        if let Some(grid) = self.memory.visits[number].grid {
            self.load(block)?;
            let next = descend(
                self.ground,
                self.memory.grids.rows::<N, N>(grid as usize),
                tiling.positions(block).min,
                here,
                path,
            );
            if next != here {
                return Ok(Some(next));
            }
        }
        let Some(table) = self.index.table(block).filter(|_| self.memory.visits[number].used_table) else {
            return Ok(None);
        };
        let (cell, rim) = (tiling.cell(block, here.0), self.memory.rims.rows::<N, 4>(number));
        let mut sources = Side::ALL.into_iter().filter_map(|side| Some((side, side.lane::<N>(cell)?)));
        let Some((side, exit)) = sources.find_map(|source| table.exit(rim, source, here.1)) else { return Ok(None) };
        let next = (tiling.position(block, side.cell::<N>(exit)), rim[side as usize][exit]);
        let cost = here.1 - next.1;
        if !self.go_straight(next.0, cost, path) && !self.go_by_sweep(block, next.0, cost, path)? {
            // The rest of the path is still followed, to find all its faults at once.
            self.memory.distrust.blocks.push(block);
            *path = Path::at(self.trip.scene.topology(), next.0);
        }
        Ok(Some(next))
    }

    /// Takes `path` to `to` in a line with at most one turn, if there is one over even ground that costs `cost`.
    fn go_straight(&self, to: Pos, cost: u32, path: &mut Path) -> bool {
        let (scene, from) = (self.trip.scene, path.end());
        let topology = scene.topology();
        if !scene.passability().is_free(to) {
            return false;
        }
        let costs = scene.costs_onto(to);
        let Some([straight, diagonal]) = self.index.scale.steps(costs, scene.scale()) else { return false };
        let lanes = StepCosts { straight: straight.into(), diagonal: diagonal.into() };
        let line_cost = |from: Pos, to: Pos| {
            topology.steps_between(from, to) as u64 * topology.step_cost(lanes, topology.direction(from, to))
        };
        let is_clear = |from: Pos, to: Pos| from == to || scene.is_line_at(costs, from, to);
        let mut turns = [topology.bend(from, to), topology.bend(to, from)];
        if line_cost(from, turns[0]) + line_cost(turns[0], to) != u64::from(cost) {
            return false;
        }
        // Going on in the same direction saves a turn.
        if topology.direction(from, turns[1]) == path.heading() {
            turns.reverse();
        }
        let Some(turn) = turns.into_iter().find(|turn| is_clear(from, *turn) && is_clear(*turn, to)) else {
            return false;
        };
        path.go(turn);
        path.go(to);
        true
    }

    /// Takes `path` to `to` within `block`, if there is a way that costs `cost`.
    fn go_by_sweep(&mut self, block: Pos, to: Pos, cost: u32, path: &mut Path) -> Result<bool, Halt> {
        self.load(block)?;
        let (tiling, from, spare) = (self.index.tiling, path.end(), self.memory.grids.len() / (N * N));
        let (until, (x, y)) = (Until { cell: tiling.cell(block, from), cost }, tiling.cell(block, to));
        self.memory.grids.resize((spare + 1) * N * N);
        let grid = self.memory.grids.rows_mut::<N, N>(spare);
        grid[y][x] = 0;
        let work = self.ground.sweep(grid, 1 << y, Some(until));
        let arrived = descend(self.ground, grid, tiling.positions(block).min, (from, cost), path) == (to, 0);
        self.memory.grids.resize(spare * N * N);
        self.budget.spend(work * N as u64 / 32)?;
        Ok(arrived)
    }
}

/// Takes `path` on by steps that lose nothing, for as long as the block at `corner` has any. Returns where it ends.
fn descend<const N: usize>(
    ground: &Ground,
    grid: &Grid<N>,
    corner: Pos,
    (pos, mut cost): Place,
    path: &mut Path,
) -> Place {
    debug_assert!(cost < INFINITE);
    let position = |(x, y): (usize, usize)| Pos::new(corner.x + x as i32, corner.y + y as i32);
    let (mut cell, mut heading) = (((pos.x - corner.x) as usize, (pos.y - corner.y) as usize), path.heading());
    loop {
        let step = |dir: Dir| {
            let ((x, y), step) = ground.step::<N>(cell, dir)?;
            (grid[y][x] + step == cost).then_some((dir, (x, y), grid[y][x]))
        };
        let next = step(heading).or_else(|| {
            path.go(position(cell));
            Dirs::ALL.into_iter().find_map(step)
        });
        let Some(next) = next else { return (position(cell), cost) };
        (heading, cell, cost) = next;
    }
}
