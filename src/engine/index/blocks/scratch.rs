//! What a block search keeps: its visits, their costs and its queue. The next search for the same goals goes on from
//! there.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::block_cells::BlockCells;
use super::cost_vec::CostVec;
use super::rim_costs::RimCosts;
use super::table::Read;
use super::tiling::Tiling;
use super::vector::{Lane, Width};
use crate::engine::geometry::{Pos, Rect};

pub(super) const NONE: u32 = u32::MAX;
/// The key of a visit that is not in the queue.
pub(super) const NOT_QUEUED: u64 = u64::MAX;

/// What a search knows of a block that it has reached.
#[derive(Debug)]
pub(super) struct Visit {
    pub block: Pos,
    /// The least G + H by which the visit is queued, or [`NOT_QUEUED`].
    pub key: u64,
    /// The lanes of each side that have improved since its last expansion.
    pub lowered: [u64; 4],
    /// The least cost that a goal or a link has given any of its cells since then, if any has.
    pub least_inside: u64,
    /// The number of its grid, once its cells have costs of their own, and the rows of that which have improved.
    pub grid: Option<u32>,
    pub lowered_rows: u64,
    /// The last entry of [`BlockScratch::parts`] that lies here, or [`NONE`].
    pub last_part: u32,
    /// Whether the block holds a departure or an area that a survey asks about, so that it must be swept.
    pub wants_cells: bool,
    /// Whether any expansion has crossed the block by its table.
    pub used_table: bool,
}

impl Visit {
    pub fn new(block: Pos) -> Self {
        Self {
            block,
            key: NOT_QUEUED,
            lowered: [0; 4],
            least_inside: u64::MAX,
            grid: None,
            lowered_rows: 0,
            last_part: NONE,
            wants_cells: false,
            used_table: false,
        }
    }
}

/// A position at which the search can meet the start: the start itself if it is free, else one step or link from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Departure {
    pub pos: Pos,
    pub cost: u64,
    pub by_link: bool,
}

/// The blocks whose tables a search must not use, because obstacles, penalties or stops bear on them.
#[derive(Debug, Default)]
pub(super) struct BlocksToSweep {
    /// A block is swept if the overlay bears on at least this many of its positions.
    pub overlaid: u32,
    /// These blocks are swept in any case.
    pub blocks: Vec<Pos>,
}

/// The scratch memory of block searches.
#[derive(Debug, Default)]
pub(crate) struct BlockScratch {
    /// The scene that all this holds for, if the last search ended in good order, and the goals of that search.
    pub(super) scene: Option<u64>,
    pub(super) goals: Vec<Rect>,
    pub(super) to_sweep: BlocksToSweep,
    pub(super) visits: Vec<Visit>,
    /// By a block's number, that of its visit. It is never cleared, so an entry counts only if that visit is of the
    /// block.
    pub(super) visit_of: Vec<u32>,
    /// A rim for each visit.
    pub(super) rims: CostVec,
    /// The costs of all cells, for each visit that has been swept.
    pub(super) grids: CostVec,
    /// The lanes that rims and grids hold now.
    pub(super) width: Width,
    /// A visit's key, its distance from the start, and its number.
    pub(super) queue: BinaryHeap<Reverse<u128>>,
    /// Each part of a goal that lies in one block, with the entry of the block's part before it.
    pub(super) parts: Vec<(Rect, u32)>,
    pub(super) departures: Vec<Departure>,
    /// By the position that it leaves, the last link that lowered a cost: where it leads, and the costs at both ends.
    pub(super) links: HashMap<Pos, (Pos, [u64; 2])>,
    pub(super) reads: Vec<Read>,
    pub(super) block_cells: Option<Box<BlockCells>>,
    pub(super) rim_costs: RimCosts,
}

impl BlockScratch {
    pub fn bytes(&self) -> usize {
        let lists = self.visits.capacity() * size_of::<Visit>() + self.parts.capacity() * size_of::<(Rect, u32)>();
        let costs = self.rims.bytes() + self.grids.bytes() + self.rim_costs.bytes();
        lists + costs + size_of_val(&*self.visit_of) + self.links.capacity() * size_of::<(Pos, Pos, [u64; 2])>()
    }

    /// What the current search takes.
    #[inline]
    pub(super) fn bytes_in_use(&self) -> usize {
        self.rims.bytes_in_use() + self.grids.bytes_in_use() + size_of_val(&*self.parts)
    }

    /// The number of the visit of `block`, if the search has reached it.
    #[inline]
    pub(super) fn visited(&self, tiling: Tiling, block: Pos) -> Option<usize> {
        let visit = self.visit_of[tiling.number(block)] as usize;
        (self.visits.get(visit)?.block == block).then_some(visit)
    }

    /// The cost from `pos` to the goal as far as it is known, if a sweep has reached it.
    #[inline]
    pub(super) fn swept_cost(&self, tiling: Tiling, pos: Pos) -> Option<u64> {
        let block = tiling.home(pos);
        let (grid, (x, y)) = (self.visits[self.visited(tiling, block)?].grid?, tiling.window(block).cell(pos));
        let place = (grid as usize * tiling.side + y) * tiling.side + x;
        let cost = match self.width {
            Width::Narrow => self.grids.lanes::<u32>()[place].get(),
            Width::Wide => self.grids.lanes::<u64>()[place],
        };
        (cost < self.width.infinite()).then_some(cost)
    }

    /// Empties it for a search among so many blocks.
    pub(super) fn reset(&mut self, blocks: usize, width: Width) {
        self.width = width;
        self.visit_of.resize(self.visit_of.len().max(blocks), 0);
        self.visits.clear();
        self.rims.clear();
        self.grids.clear();
        self.queue.clear();
        self.parts.clear();
        self.links.clear();
    }
}
