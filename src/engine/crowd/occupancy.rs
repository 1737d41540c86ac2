//! Who stands on each cell before a step.

use foldhash::{HashMap, HashMapExt};

use super::agent::Agent;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::view::bitmap::set_bits;

/// A cell has at most one occupant. An agent that overlaps one is *stacked*, and is the occupant of none of its cells.
pub(super) struct Occupancy {
    occupants: HashMap<Pos, u32>,
    /// For each tile of 8 × 8 cells, a bit for each that has an occupant, in reading order.
    tiles: HashMap<Pos, u64>,
    /// In the order of the list.
    pub stacked: Vec<usize>,
    /// How many of those cover a cell.
    stacks: HashMap<Pos, u32>,
}

impl Occupancy {
    pub fn of(agents: &[Agent], budget: &mut Budget) -> Result<Self, Stop> {
        let mut all = Self {
            occupants: HashMap::with_capacity(2 * agents.len()),
            tiles: HashMap::with_capacity(agents.len()),
            stacked: Vec::new(),
            stacks: HashMap::new(),
        };
        // Those that hold come first, as it is the stacked ones that are asked to leave.
        for holds in [true, false] {
            for (number, agent) in agents.iter().enumerate().filter(|(_, agent)| agent.holds == holds) {
                let cells = agent.footprint();
                budget.spend(cells.cells() / 2)?;
                if all.within(cells).next().is_none() {
                    for cell in cells.positions() {
                        all.occupants.insert(cell, number as u32);
                        *all.tiles.entry(Pos::new(cell.x >> 3, cell.y >> 3)).or_default() |=
                            1 << (cell.y % 8 * 8 + cell.x % 8);
                    }
                } else {
                    all.stacked.push(number);
                    cells.positions().for_each(|cell| *all.stacks.entry(cell).or_default() += 1);
                }
            }
        }
        all.stacked.sort_unstable();
        Ok(all)
    }

    #[inline]
    pub fn at(&self, cell: Pos) -> Option<usize> {
        self.occupants.get(&cell).map(|agent| *agent as usize)
    }

    /// The occupant of each of `cells` that has one.
    #[inline]
    pub fn within(&self, cells: Rect) -> impl Iterator<Item = usize> {
        cells.positions().filter_map(|cell| self.at(cell))
    }

    /// Each of `cells` that has an occupant, with that. It is quicker than [`Self::within`] where most have none.
    #[inline]
    pub fn scan(&self, cells: Rect) -> impl Iterator<Item = (Pos, usize)> {
        let in_tile = |at: Pos| {
            let bits = set_bits(self.tiles.get(&at).copied().unwrap_or(0));
            bits.map(move |bit| Pos::new(at.x * 8 + bit % 8, at.y * 8 + bit / 8))
        };
        let occupied = cells.blocks(3).positions().flat_map(in_tile).filter(move |cell| cells.contains(*cell));
        occupied.filter_map(|cell| Some((cell, self.at(cell)?)))
    }

    /// How many stacked agents cover `cell`.
    #[inline]
    pub fn stacked_on(&self, cell: Pos) -> u32 {
        if self.stacks.is_empty() { 0 } else { self.stacks.get(&cell).copied().unwrap_or(0) }
    }
}
