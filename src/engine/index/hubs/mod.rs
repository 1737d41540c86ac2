//! The index for plain ground, in three layers:
//!
//! 1. a graph of the corners at which cheapest paths turn (Uras, Koenig and Hernández, "Subgoal
//!    Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013);
//! 2. a contraction hierarchy over it (Geisberger and others, 2008);
//! 3. hub labels read off the hierarchy (Abraham and others, "Hierarchical Hub Labelings for
//!    Shortest Paths", 2012), for as many of its top nodes as there is room for.
//!
//! A build goes through `subgoals`, `contraction`, `hierarchy` and `labels`. A path `query` *joins* each `side` to the
//! graph, *marks* the hubs of one side, finds the `meeting` with the other, and has `unpack` write out the path. Crowds
//! and matrices look up `distances`.
//!
//! Three things keep stale labels in use: `repair` for paths where cells were blocked, a `bypass` for paths where cells
//! were freed, and `doorways` for distances.

mod bypass;
mod chain;
mod contraction;
mod diagonal_skips;
mod distances;
mod doorways;
mod hierarchy;
mod labels;
mod meeting;
mod query;
mod remembered;
mod repair;
mod runs;
mod shortcuts;
mod side;
mod subgoals;
mod unpack;
mod witness;

use std::sync::Mutex;

pub(crate) use bypass::Bypass;
use diagonal_skips::DiagonalSkips;
pub(crate) use doorways::CurrentDistances;
use hierarchy::Hierarchy;
use labels::HubLabels;
pub(crate) use query::HubScratch;
use remembered::Remembered;
use subgoals::{Graph, SubgoalIds};

use super::BuildAborted;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::{Diagonal, StepCosts, Topology};
use crate::engine::view::View;
use crate::engine::view::bit_grid::BitGrid;
use crate::engine::view::bitmap::{Bitmap, set_bits};

/// Hub labels are built on plain ground. They have these abilities because each path is checked afterwards against
/// stops, and against whatever has been blocked or made dearer.
pub(crate) const ABILITIES: Features = Features::WEIGHTS
    .and(Features::FENCES)
    .and(Features::PENALTIES)
    .and(Features::OBSTACLES)
    .and(Features::LEVEL_ENDS)
    .and(Features::STOPS);

/// Distances take 32 bits, and four of them must add up within those.
const MAX_DISTANCE: u32 = (1 << 30) - 1;
/// A lookup that reaches this many nodes from each end takes as long as a block search across a map of 512².
const SLOW_VISITS: usize = 100;
/// The distances to a goal whose ends reach this many nodes in all take as long as a block search on a map of 512².
const SLOW_GOAL_VISITS: usize = 600;
/// The nodes that a lookup reaches are counted from this many positions.
const SAMPLE: usize = 64;

#[derive(Debug)]
pub(crate) struct Hubs {
    /// The free positions when it was built.
    free: BitGrid,
    rule: Diagonal,
    /// What every free cell cost.
    terrain_cost: f64,
    /// The step costs that its distances are in: the view's own, divided by their greatest common divisor.
    steps: StepCosts,
    skips: DiagonalSkips,
    ids: SubgoalIds,
    hierarchy: Hierarchy,
    labels: HubLabels,
    /// Whether blocks find a path sooner, as they do among scattered walls.
    pub is_slow: bool,
    /// Blocks find the distances to a goal sooner if it has more positions on its border than this.
    most_shared_ends: usize,
    /// What earlier lookups have left, with an entry for each `HubDistances` that was in use at the same time.
    remembered: Mutex<Vec<Remembered>>,
    charge: MemoryCharge,
}

/// The memory of a build, counted as resident while it lasts.
struct MemoryLimit {
    most: usize,
    taken: MemoryCharge,
}

impl MemoryLimit {
    /// Notes that the build now holds `bytes` in all, and fails if that is too much.
    fn hold(&mut self, bytes: usize) -> Result<(), BuildAborted> {
        if bytes > self.most {
            return Err(BuildAborted);
        }
        self.taken = MemoryCharge::new(bytes);
        Ok(())
    }
}

impl Hubs {
    pub(super) fn build(view: &View, max_bytes: usize, budget: &mut Budget) -> Result<Self, BuildAborted> {
        let rule = view.topology.rule();
        let terrain_cost = view.terrain_costs.iter().copied().fold(f64::INFINITY, f64::min);
        let (free, steps) = (view.passability.free.clone(), view.scale.ratio);
        let map = view.bounds();
        if steps.octile(map.min, map.max) > MAX_DISTANCE.into() {
            return Err(BuildAborted);
        }
        let mut memory = MemoryLimit { most: max_bytes, taken: MemoryCharge::default() };
        let mut graph = Graph::find(&free, rule, steps, &mut memory, budget)?;
        let contracted = contraction::contract(&mut graph, steps, &mut memory, budget)?;
        let hierarchy = Hierarchy::new(contracted, &graph.positions, &free, rule, &mut memory, budget)?;
        let ids = SubgoalIds::new(&hierarchy.positions);
        let held = hierarchy.bytes() + ids.bytes();
        memory.hold(held)?;
        // Bitmaps count themselves, so they lower the limit instead of being held.
        memory.most =
            memory.most.checked_sub(DiagonalSkips::bytes(map)).filter(|most| *most >= held).ok_or(BuildAborted)?;
        let skips = DiagonalSkips::find(&free, &graph.positions, rule, budget)?;
        let labels = HubLabels::read_off(&hierarchy, held, &mut memory, budget)?;
        let charge = MemoryCharge::new(size_of::<Self>() + held + labels.bytes());
        let hubs = Self {
            remembered: Mutex::default(),
            free,
            rule,
            terrain_cost,
            steps,
            skips,
            ids,
            hierarchy,
            labels,
            is_slow: false,
            most_shared_ends: 0,
            charge,
        };
        let (visits, sides) = (hubs.mean_visits().max(1), (map.width() + map.height()).max(1024) as usize);
        let most_shared_ends = (SLOW_GOAL_VISITS * sides / 1024 / visits).max(8);
        Ok(Self { is_slow: visits > SLOW_VISITS * sides / 1024, most_shared_ends, ..hubs })
    }

    /// Joins a sample of the free positions to the graph. Returns how many nodes that reaches on average.
    fn mean_visits(&self) -> usize {
        let (map, mut scratch) = (self.free.rows.bounds(), HubScratch::default());
        // Steps of the plastic number's inverse powers spread points evenly over a square.
        let along = |point: i32, step: f64, side: i32| ((f64::from(point) * step).fract() * f64::from(side)) as i32;
        let points = (1..4096)
            .map(|point| Pos::new(along(point, 0.754_877, map.width()), along(point, 0.569_840, map.height())));
        let visits = |pos: Pos| self.mark_start(pos, &mut scratch).map_or(0, |()| scratch.from.side.visits.len());
        points.filter(|pos| self.free.rows.get(*pos)).take(SAMPLE).map(visits).sum::<usize>() / SAMPLE
    }

    /// Lists the positions that `pick` takes from the bits of those that were free at the build and those that are free
    /// `now`. Returns `None` if they are more than `most`.
    fn differences(
        &self,
        now: &Bitmap,
        pick: impl Fn(u64, u64) -> u64,
        most: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Pos>>, Stop> {
        let (map, mut found) = (now.bounds(), Vec::new());
        for y in (0..=map.max.y).filter(|y| !now.shares_band(&self.free.rows, y / 64)) {
            budget.spend(1 + map.width() as u64 / 2048)?;
            for column in 0..=map.max.x / 64 {
                let bits = pick(self.free.rows.word(y, column), now.word(y, column));
                found.extend(set_bits(bits).map(|x| Pos::new(64 * column + x, y)));
            }
            if found.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(found))
    }

    fn topology(&self) -> Topology {
        Topology::Square(self.rule)
    }

    fn is_fully_labelled(&self) -> bool {
        self.labels.count() as usize == self.hierarchy.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.charge.bytes() + DiagonalSkips::bytes(self.free.rows.bounds())
    }
}
