//! Estimates from the true costs to and from a few landmarks, by the triangle inequality (Goldberg
//! and Harrelson, "Computing the Shortest Path: A* Search Meets Graph Theory", 2005).
//!
//! Each landmark gives every position a height: its cost to the landmark, or the most there is less
//! its cost from the landmark. No step descends more than it costs, so the greatest descent to the
//! goal is a lower bound. Heights take 16 bits: they are measured on steps whose costs were rounded
//! down to a quantum, which keeps the bound consistent.

use super::BuildAborted;
use crate::engine::budget::{Budget, Stop};
use crate::engine::cpu::prefetch;
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::goal::heuristic::OpenGround;
use crate::engine::memory::MemoryCharge;
use crate::engine::moves::steps::Neighbours;
use crate::engine::search::SearchMemory;
use crate::engine::search::best_first::{BestFirst, Frontier, Heuristic, Successors};
use crate::engine::search::nodes::{Nodes, Spread};
use crate::engine::view::scene::Scene;

/// They only estimate, for a search by steps. A trace would show estimates that its reader cannot check.
pub(crate) const ABILITIES: Features = Features::ALL.but(Features::TRACE);

/// The heights that one vector instruction compares.
const LANES: usize = 8;
/// With four groups, a position's heights fill one cache line.
const MAX_GROUPS: usize = 4;
/// Positions are kept in square tiles, a page of memory each, as a search moves along both axes.
const TILE_SIDE: usize = 8;
const PAGE: usize = 4096;
/// Beyond these, looking up a goal's heights costs more than they save.
const MAX_GOALS: usize = 8;
const MAX_GOAL_POSITIONS: u64 = 4096;
/// What a flood of the whole map takes for each cell.
const SCRATCH_BYTES: usize = 17;

type Group = [u16; LANES];

#[derive(Debug)]
pub(crate) struct Landmarks {
    /// `groups` for each position, from `skip` on; 0 where it is blocked.
    heights: Vec<Group>,
    /// Aligns the tiles with pages.
    skip: usize,
    groups: usize,
    tiles_across: usize,
    /// What one unit of height costs.
    quantum: f64,
    charge: MemoryCharge,
}

/// Wraps successors, or the frontier that they are handed to, so that their costs come in whole quanta.
struct Quantised<T> {
    inner: T,
    per_unit: f64,
}

impl<X: Successors<Pos>> Successors<Pos> for Quantised<X> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        self.inner.expand(pos, parent, &mut Quantised { inner: frontier, per_unit: self.per_unit })
    }
}

impl<F: Frontier<Pos>> Frontier<Pos> for Quantised<&mut F> {
    #[inline(always)]
    fn cost_so_far(&self) -> u64 {
        self.inner.cost_so_far()
    }

    #[inline(always)]
    fn reach(&mut self, successor: Pos, cost: u64, by_link: bool) {
        self.inner.reach(successor, ((cost as i64 as f64 * self.per_unit) as u32).into(), by_link);
    }
}

/// Floods from or `BACKWARD` to `seed`, as far as 16 bits of quanta go.
fn flood<'a, const BACKWARD: bool>(
    scene: &Scene,
    seed: Pos,
    quantum: u64,
    memory: &'a mut SearchMemory<Pos>,
    budget: &mut Budget,
) -> Result<&'a Nodes<Pos>, BuildAborted> {
    let space = memory.bucketed(scene.bounds(), u16::MAX.into(), scene.scale().least / quantum, Spread::Dense);
    let steps = Quantised { inner: Neighbours::<BACKWARD>::all(scene), per_unit: 1.0 / quantum as f64 };
    let mut search = BestFirst::new(space, steps, (), ());
    search.seed(seed);
    search.run(u64::MAX, budget)?;
    Ok(&memory.nodes)
}

/// A free position in what a sample shows to be the largest component.
fn central_position(scene: &Scene, budget: &mut Budget) -> Result<Pos, BuildAborted> {
    let (components, map) = (scene.components(budget)?, scene.bounds());
    let free = map.positions().filter(|pos| scene.passability().is_free(*pos)).step_by(1 + map.cells() as usize / 4093);
    let mut sample: Vec<_> = free.map(|pos| (components.label(pos), pos)).collect();
    sample.sort_unstable();
    let largest = sample.chunk_by(|a, b| a.0 == b.0).max_by_key(|same| same.len()).ok_or(BuildAborted)?;
    Ok(largest[largest.len() / 2].1)
}

impl Landmarks {
    pub(super) fn build(scene: &Scene, max_bytes: usize, budget: &mut Budget) -> Result<Self, BuildAborted> {
        let (map, scale) = (scene.bounds(), scene.scale());
        let (cells, width) = (map.cells() as usize, map.width() as usize);
        let tiles_across = width.div_ceil(TILE_SIDE);
        let tiled_cells = tiles_across * TILE_SIDE * (map.height() as usize).next_multiple_of(TILE_SIDE);
        // Two more bytes a cell hold the distance to the nearest landmark.
        let room = (max_bytes / tiled_cells).saturating_sub(SCRATCH_BYTES + 2) / size_of::<Group>();
        let groups = 1 << room.min(MAX_GROUPS).checked_ilog2().ok_or(BuildAborted)?;
        let _working = MemoryCharge::new(cells * (SCRATCH_BYTES + 2));
        let (mut memory, seed) = (SearchMemory::default(), central_position(scene, budget)?);
        // Any coarser, and rounding would take too much off each step. Heights just level off instead.
        let coarsest = (scale.cheapest.straight / 8).max(1);
        let nodes = flood::<false>(scene, seed, coarsest, &mut memory, budget)?;
        let mut apart = vec![0_u16; cells];
        nodes.iter().for_each(|(pos, node)| apart[pos.y as usize * width + pos.x as usize] = node.g() as u16);
        let radius = apart.iter().copied().max().unwrap_or(0);
        // A whole number of quanta to the cheapest straight step loses nothing on the commonest one.
        // Of such numbers that let the heights span the map, some lose far less on a diagonal than others.
        let finest = (8 * 32_768 / u64::from(radius.max(1))).clamp(8, 1024);
        let ratio = scale.cheapest.diagonal as f64 / scale.cheapest.straight as f64;
        let lost = |quanta: &u64| (*quanta as f64 * ratio).fract() / *quanta as f64;
        let to_a_step = (finest / 2..=finest).rev().min_by(|a, b| lost(a).total_cmp(&lost(b))).unwrap_or(finest);
        let quantum = (scale.cheapest.straight / to_a_step).max(1);
        let heights = vec![[0; LANES]; tiled_cells * groups + PAGE / size_of::<Group>()];
        let skip = (heights.as_ptr().addr().wrapping_neg() % PAGE) / size_of::<Group>();
        let charge = MemoryCharge::new(size_of_val(&*heights));
        let mut built = Self { heights, skip, groups, tiles_across, quantum: scale.cost(quantum), charge };
        for lane in 0..groups * LANES {
            let farthest = (0..cells).max_by_key(|cell| apart[*cell]).filter(|cell| apart[*cell] > 0);
            let landmark = farthest.map_or(seed, |cell| Pos::new((cell % width) as i32, (cell / width) as i32));
            let backward = lane % 2 == 0;
            let flood = if backward { flood::<true> } else { flood::<false> };
            let nodes = flood(scene, landmark, quantum, &mut memory, budget)?;
            for (cell, pos) in map.positions().enumerate().filter(|(_, pos)| scene.passability().is_free(*pos)) {
                let cost = nodes.get(pos).map_or(u16::MAX, |node| node.g() as u16);
                let first = built.first_group(pos);
                built.heights[first + lane / LANES][lane % LANES] = if backward { cost } else { u16::MAX - cost };
                apart[cell] = if lane == 0 && apart[cell] > 0 { cost } else { apart[cell].min(cost) };
            }
        }
        Ok(built)
    }

    pub(super) fn bytes(&self) -> usize {
        self.charge.bytes()
    }

    #[inline(always)]
    fn first_group(&self, pos: Pos) -> usize {
        self.row_start(pos.y) + self.along_row(pos.x)
    }

    #[inline(always)]
    fn row_start(&self, y: i32) -> usize {
        let y = y as usize;
        self.skip + (y / TILE_SIDE * self.tiles_across * TILE_SIDE + y % TILE_SIDE) * TILE_SIDE * self.groups
    }

    #[inline(always)]
    fn along_row(&self, x: i32) -> usize {
        let x = x as usize;
        (x / TILE_SIDE * TILE_SIDE * TILE_SIDE + x % TILE_SIDE) * self.groups
    }

    /// The heights do not fit the processor's caches, and waiting for them is most of a search.
    #[inline(always)]
    fn prefetch_around(&self, pos: Pos) {
        let columns = [(pos.x - 1).max(0), pos.x, pos.x + 1].map(|x| self.along_row(x));
        for row in [(pos.y - 1).max(0), pos.y, pos.y + 1].map(|y| self.row_start(y)) {
            for column in columns {
                prefetch(self.heights.as_ptr().wrapping_add(row + column));
            }
        }
    }

    #[inline(always)]
    fn at(&self, pos: Pos) -> &[Group] {
        &self.heights[self.first_group(pos)..][..self.groups]
    }

    /// Looks up the heights of `goals`, and returns the heuristic for them; `None` if they are too many or too large.
    pub fn toward<'a>(
        &'a self,
        goals: &Rects,
        scene: &Scene,
        budget: &mut Budget,
    ) -> Result<Option<Descent<'a>>, Stop> {
        if goals.all().len() > MAX_GOALS || goals.positions() > MAX_GOAL_POSITIONS {
            return Ok(None);
        }
        budget.spend(goals.positions() / 2)?;
        let open_ground = OpenGround::new(scene, goals, scene.scale().cheapest, budget)?;
        let highest = |rect: &Rect| {
            let mut highest = [[0; LANES]; MAX_GROUPS];
            for pos in rect.positions().filter(|pos| scene.passability().is_free(*pos)) {
                for (most, height) in highest.as_flattened_mut().iter_mut().zip(self.at(pos).as_flattened()) {
                    *most = (*most).max(*height);
                }
            }
            highest
        };
        // One unit less allows for rounding, should the scene count in other units than the build did.
        let quantum = scene.scale().units(self.quantum).saturating_sub(1);
        Ok(Some(Descent { landmarks: self, goals: goals.all().iter().map(highest).collect(), quantum, open_ground }))
    }
}

/// The better of the landmarks' estimate and that over open ground.
pub(crate) struct Descent<'a> {
    landmarks: &'a Landmarks,
    /// For each goal, the greatest heights of its positions.
    goals: Vec<[Group; MAX_GROUPS]>,
    quantum: u64,
    open_ground: OpenGround,
}

/// The greatest descent from `here` to `goal`. A fixed length lets the compiler use vectors.
#[inline(always)]
fn steepest<const HEIGHTS: usize>(here: &[Group], goal: &[Group]) -> u16 {
    let (here, goal) = (&here.as_flattened()[..HEIGHTS], &goal.as_flattened()[..HEIGHTS]);
    here.iter().zip(goal).fold(0, |steepest, (here, goal)| steepest.max(here.saturating_sub(*goal)))
}

impl Heuristic<Pos> for Descent<'_> {
    #[inline(always)]
    fn estimate(&self, pos: Pos) -> u64 {
        let here = self.landmarks.at(pos);
        self.landmarks.prefetch_around(pos);
        let mut least = u16::MAX;
        for goal in &self.goals {
            least = least.min(match here.len() {
                MAX_GROUPS => steepest::<{ MAX_GROUPS * LANES }>(here, goal),
                2 => steepest::<{ 2 * LANES }>(here, goal),
                _ => steepest::<LANES>(here, goal),
            });
        }
        (u64::from(least) * self.quantum).max(self.open_ground.estimate(pos))
    }

    fn work(&self) -> u64 {
        self.goals.len() as u64 + self.open_ground.work()
    }
}
