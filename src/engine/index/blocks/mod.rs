//! The index for any ground, and for ground that changes: block A* (Yap, Burch, Holte and Schaeffer, "Block A*:
//! Database-Driven Search with Applications in Any-Angle Path-Planning", 2011).
//!
//! The map is cut into blocks, and each has a table of the costs between the cells of its rim. A table depends on
//! its own block alone, so versions of a map share all those that an edit has not touched. No table is ever needed:
//! a search sweeps the cells of a block that has none, and builds the table once that has happened often enough.
//!
//! The entry points are `route` for a path, `survey` for the costs from many starts, and `goal_costs` for a heuristic.
//! Each runs a `search`, which crosses a block in `expand`, by its `table` or by a `sweep` of its `block_cells`.
//! `trace` then finds the path. `tiling` cuts the map up, and `patch` makes the blocks of each version.

mod block_cells;
mod cost_vec;
mod edge_steps;
mod estimate;
mod expand;
mod goal_costs;
mod layers;
mod patch;
mod rim_costs;
mod route;
mod scale;
mod scratch;
mod search;
mod survey;
mod sweep;
mod table;
mod table_budget;
mod tiling;
mod trace;
mod vector;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use block_cells::BlockCells;
pub(crate) use goal_costs::{GoalCosts, SweptWays};
use rim_costs::RimCosts;
pub(crate) use route::{Routed, Verdict};
use scale::LaneScale;
pub(crate) use scratch::BlockScratch;
pub(crate) use search::{BlockQuery, Interruption};
pub(crate) use survey::Surroundings;
use table::Table;
use table_budget::{Stored, TableBudget};
use tiling::Tiling;
use vector::Lane;
pub(crate) use vector::Width;

use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::map::DirectedLink;
use crate::engine::memory::MemoryCharge;
use crate::engine::view::View;
use crate::engine::view::scene::Scene;

/// A block search records no trace of its expansions, and ends at any one of the cheapest positions of the goal.
pub(crate) const ABILITIES: Features = Features::WEIGHTS
    .and(Features::LINKS)
    .and(Features::FENCES)
    .and(Features::EDGE_COSTS)
    .and(Features::PENALTIES)
    .and(Features::OBSTACLES)
    .and(Features::SIGHT)
    .and(Features::STOPS)
    .and(Features::LEVEL_ENDS)
    .and(Features::HEXAGONS)
    .and(Features::WRAP);

/// The sweeps of a block that cost about as much as building its table.
const SWEEPS_A_TABLE: u32 = 32;

/// Evaluates an expression with `$lane` as the kind of lane that some blocks have, and `$side` as their size.
macro_rules! with_layout {
    ($blocks:expr, $lane:ident, $side:ident => $work:expr) => {{
        use $crate::engine::index::blocks::tiling::{LARGE, SMALL};
        use $crate::engine::index::blocks::vector::Width;
        macro_rules! with {
            ($kind:ty, $size:expr) => {{
                type $lane = $kind;
                const $side: usize = $size;
                $work
            }};
        }
        match ($blocks.scale.width, $blocks.tiling.side) {
            (Width::Narrow, SMALL) => with!(u32, SMALL),
            (Width::Narrow, _) => with!(u32, LARGE),
            (Width::Wide, SMALL) => with!(u64, SMALL),
            (Width::Wide, _) => with!(u64, LARGE),
        }
    }};
}
use with_layout;

/// The place of one block's table, shared by all the versions in which that block is the same.
#[derive(Debug)]
struct Slot {
    table: OnceLock<Arc<Stored>>,
    /// How often searches have missed the table.
    sweeps: AtomicU32,
    _charge: MemoryCharge,
}

impl Slot {
    fn empty() -> Arc<Self> {
        Arc::new(Self { table: OnceLock::new(), sweeps: 0.into(), _charge: MemoryCharge::shared(size_of::<Self>()) })
    }
}

/// One row of blocks.
#[derive(Debug)]
struct SlotRow {
    slots: Box<[Arc<Slot>]>,
    _charge: MemoryCharge,
}

impl SlotRow {
    fn of(slots: Box<[Arc<Slot>]>) -> Arc<Self> {
        Arc::new(Self { _charge: MemoryCharge::shared(size_of::<Self>() + size_of_val(&*slots)), slots })
    }
}

/// The links, in the order of the blocks in which they end.
#[derive(Debug)]
struct IncomingLinks {
    links: Box<[DirectedLink]>,
    has_free_link: bool,
    /// What the dearest of the links costs.
    dearest: f64,
    _charge: MemoryCharge,
}

/// The blocks of one view, in lanes of one width. *Related* versions are those whose blocks were patched from one
/// another. They share one `table_budget`.
#[derive(Debug)]
pub(crate) struct Blocks {
    view: Arc<View>,
    tiling: Tiling,
    scale: LaneScale,
    slot_rows: Vec<Arc<SlotRow>>,
    incoming_links: Arc<IncomingLinks>,
    table_budget: Arc<TableBudget>,
    _charge: MemoryCharge,
}

impl Blocks {
    /// Whether a build has gone through all blocks, of this version or of a related one.
    pub(super) fn is_filled(&self) -> bool {
        self.table_budget.is_filled()
    }

    /// The bytes of the tables, those of related versions included.
    pub(super) fn bytes(&self) -> usize {
        self.table_budget.used()
    }

    /// Builds the tables that are missing, for as long as all take less than `max_bytes` and the budget lasts.
    /// Searches may build others within the same room later.
    pub(super) fn fill(&self, max_bytes: usize, budget: &mut Budget) -> Result<(), Stop> {
        self.table_budget.grant(max_bytes);
        let (mut block_cells, mut costs) = (Box::<BlockCells>::default(), RimCosts::default());
        let missing = self.tiling.blocks.positions().filter(|block| self.table(*block).is_none());
        let mut missing = missing.take_while(|_| self.table_budget.has_space());
        missing.try_for_each(|block| self.build(block, &mut block_cells, &mut costs, budget))
    }

    /// Notes that no more of the tables will be built in the background.
    pub(super) fn finish(&self) {
        self.table_budget.set_filled();
    }

    #[inline]
    fn slot(&self, block: Pos) -> &Slot {
        &self.slot_rows[block.y as usize].slots[block.x as usize]
    }

    #[inline]
    fn table(&self, block: Pos) -> Option<&Table> {
        self.slot(block).table.get().map(|stored| &stored.table)
    }

    /// Notes that a search has come to `block`. Returns whether its table has been missed often enough to build it.
    #[inline]
    fn is_table_due(&self, block: Pos) -> bool {
        let slot = self.slot(block);
        slot.table.get().is_none()
            && self.table_budget.has_space()
            && slot.sweeps.fetch_add(1, Ordering::Relaxed) >= SWEEPS_A_TABLE
    }

    /// Builds the table of `block`. `block_cells` and `costs` are scratch.
    fn build(
        &self,
        block: Pos,
        block_cells: &mut BlockCells,
        costs: &mut RimCosts,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        with_layout!(self, L, N => self.build_sized::<L, N>(block, block_cells, costs, budget))
    }

    fn build_sized<L: Lane, const N: usize>(
        &self,
        block: Pos,
        block_cells: &mut BlockCells,
        costs: &mut RimCosts,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        budget.spend(N as u64)?;
        // Only a penalty can fail to fit the lanes, and this scene has none.
        block_cells.read::<L, N>(&Scene::new(Arc::clone(&self.view)), &self.scale, self.tiling.window(block));
        let even = block_cells.even::<L, N>();
        let stored = match even.and_then(|even| self.table_budget.even_table(even)) {
            Some(stored) => stored,
            None => {
                budget.spend(
                    (0..N).map(|y| u64::from(block_cells.free(y).count_ones())).sum::<u64>()
                        * (N * size_of::<L>()) as u64
                        / 40,
                )?;
                // Other searches go on sweeping the block, rather than build it too.
                self.slot(block).sweeps.store(0, Ordering::Relaxed);
                self.table_budget.store(Table::build::<L, N>(block_cells, costs), even)
            }
        };
        self.slot(block).table.get_or_init(|| stored);
        Ok(())
    }

    /// The links that end at a position whose home is `block`.
    #[inline]
    fn links_into(&self, block: Pos) -> &[DirectedLink] {
        let (links, home) = (&self.incoming_links.links, |link: &DirectedLink| self.tiling.home(link.there));
        let rest = &links[links.partition_point(|link| home(link) < block)..];
        &rest[..rest.partition_point(|link| home(link) == block)]
    }
}
