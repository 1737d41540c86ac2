//! Who stands on each cell as a tick begins, and who is still leaving it.

use super::agent::Agent;
use super::cell_map::CellMap;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::square::SquareGrid;

/// A cell has at most one occupant. An agent that overlaps one is *stacked*, and is the occupant of none of its cells.
/// An agent that is not solid is neither.
pub(super) struct Occupancy {
    pub occupants: CellMap,
    /// Whether any agent is in the middle of a step.
    pub has_leavers: bool,
    /// A *leaver* of a cell is an agent whose step is under way and began there. For each such cell, this has the
    /// leaver that is the last to get clear. It leaves out occupants of size 1 that came from the next cell, as those
    /// are quicker to find in `occupants`.
    pub far_leavers: CellMap,
    pub largest_size: i32,
    /// The numbers of the stacked agents, in ascending order.
    pub stacked: Vec<usize>,
    /// How many of those cover a cell.
    stacks: CellMap,
}

impl Occupancy {
    pub fn of(agents: &[Agent], budget: &mut Budget) -> Result<Self, Stop> {
        let mut all = Self {
            occupants: CellMap::with_capacity(agents.len()),
            has_leavers: false,
            far_leavers: CellMap::with_capacity(agents.len() / 16),
            largest_size: 1,
            stacked: Vec::new(),
            stacks: CellMap::with_capacity(agents.len() / 16),
        };
        // Those that hold or do not yield come first, as it is the stacked ones that are asked to leave.
        let solid = || agents.iter().enumerate().filter(|(_, agent)| agent.is_solid);
        let mut firm: Vec<_> = solid().filter(|(_, agent)| agent.holds || !agent.yields).collect();
        firm.sort_by_key(|(_, agent)| !agent.holds);
        for (number, agent) in firm.into_iter().chain(solid().filter(|(_, agent)| !agent.holds && agent.yields)) {
            budget.spend(agent.footprint().cells() / 2)?;
            all.add(agents, number);
        }
        all.stacked.sort_unstable();
        Ok(all)
    }

    #[inline]
    fn add(&mut self, agents: &[Agent], number: usize) {
        let (agent, cells) = (&agents[number], agents[number].footprint());
        let is_occupant = self.within(cells).next().is_none();
        if is_occupant {
            cells.positions().for_each(|cell| self.occupants.insert(cell, number));
        } else {
            self.stacked.push(number);
            cells.positions().for_each(|cell| self.stacks.insert(cell, self.stacked_on(cell) + 1));
        }
        self.largest_size = self.largest_size.max(agent.size);
        self.has_leavers |= agent.memo.time_left > 0;
        let is_near = is_occupant && agent.size == 1 && agent.came_from().steps_to(agent.at) <= 1;
        if agent.memo.time_left > 0 && !is_near {
            for cell in agent.entered(agent.came_from()) {
                if self.far_leavers.get(cell).is_none_or(|other| agents[other].memo.time_left < agent.memo.time_left) {
                    self.far_leavers.insert(cell, number);
                }
            }
        }
    }

    /// Whether no agent that is stacked, or that is a far leaver, is within three cells of `me`.
    #[inline]
    pub fn is_quiet_around(&self, me: &Agent) -> bool {
        let (near, mut is_quiet) = (Rect::from(me.at).grown(3, 3), true);
        for others in [&self.stacks, &self.far_leavers].into_iter().filter(|others| !others.is_empty()) {
            others.scan(near, |_, _| is_quiet = false);
            is_quiet &= !me.topology.seams().cut(near);
        }
        is_quiet
    }

    #[inline]
    pub fn at(&self, cell: Pos) -> Option<usize> {
        self.occupants.get(cell)
    }

    /// The occupant of each of `cells` that has one.
    #[inline]
    pub fn within(&self, cells: Rect) -> impl Iterator<Item = usize> {
        cells.positions().filter_map(|cell| self.at(cell))
    }

    /// How many stacked agents cover `cell`.
    #[inline]
    pub fn stacked_on(&self, cell: Pos) -> usize {
        self.stacks.get(cell).unwrap_or(0)
    }
}
