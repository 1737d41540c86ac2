//! One block of a scene, read into the form that vectors work on: what each cell costs, and which steps leave it.
//!
//! A [`Dir`] is a way in columns and rows here, also on hexagons. So what works on a block need not know its topology.

use super::cost_vec::CostVec;
use super::edge_steps::for_each_edge_step;
use super::layers::{Bits, beside, penalised, read_bits, read_cells, stopping};
use super::scale::LaneScale;
use super::tiling::{BlockWindow, Cell, LARGE};
use super::vector::{LANES, Lane, Vector, vectorised};
use crate::engine::features::Features;
use crate::engine::geometry::Rect;
use crate::engine::moves::stops::StopZones;
use crate::engine::topology::{Diagonal, Dir, Dirs};
use crate::engine::view::bitmap::set_bits;
use crate::engine::view::scene::Scene;

/// What tells one block of open ground at one cost from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct EvenGround {
    costs: [u64; 2],
    /// The steps down and to the right from the first row, which on hexagons depend on where the block begins.
    slant: u64,
}

/// A *plane* has a cost for each cell of a block. This gives the plane of each direction in a block without edge costs:
/// 0 for straight steps, and 1 for diagonal ones.
const SHARED_PLANES: [u8; 9] = [1, 0, 1, 0, 0, 0, 1, 0, 1];
/// The plane of each direction in a block with edge costs. Up keeps plane 0, and up and left keeps plane 1.
const OWN_PLANES: [u8; 9] = [1, 0, 2, 3, 0, 4, 5, 6, 7];

#[derive(Debug)]
pub(super) struct BlockCells {
    pub window: BlockWindow,
    /// Planes of what a step onto each cell costs. There are two, for straight steps and for diagonal ones, unless the
    /// block has edge costs. Then each direction has a plane.
    costs: CostVec,
    /// By direction, the number of its plane.
    planes: [u8; 9],
    /// The terrain id or the fence marks of each cell, while the block is read.
    ids: CostVec,
    free: Bits,
    /// Whether a fence or an edge cost bears on any of its steps.
    is_fenced: bool,
    /// By direction and row, the free cells from which that step leads to a free cell of the block.
    steps: [[u64; LARGE]; 9],
    /// The dearest step that a penalty or an edge cost has made, in any block that was read.
    pub dearest_penalised: u64,
}

impl Default for BlockCells {
    fn default() -> Self {
        let (costs, ids) = (CostVec::infinite::<u64>(2 * LARGE * LARGE), CostVec::infinite::<u32>(LARGE * LARGE));
        let (free, steps) = ([0; LARGE + 2], [[0; LARGE]; 9]);
        Self {
            window: BlockWindow::default(),
            costs,
            planes: SHARED_PLANES,
            ids,
            free,
            is_fenced: false,
            steps,
            dearest_penalised: 0,
        }
    }
}

impl BlockCells {
    /// What a step in direction `dir` onto each cell costs.
    #[inline(always)]
    pub fn onto<L: Lane, const N: usize>(&self, dir: Dir) -> &[[L; N]; N] {
        self.costs.rows(self.planes[usize::from(dir.0)].into())
    }

    /// What the dearest step onto a cell costs.
    pub fn dearest_onto<L: Lane, const N: usize>(&self, (x, y): Cell) -> u64 {
        let planes = if self.planes == SHARED_PLANES { 1..2 } else { 0..8 };
        planes.map(|plane| self.costs.rows::<L, N, N>(plane)[y][x].get()).fold(0, u64::max)
    }

    /// Gives the step from a cell in direction `dir` a cost of its own, or with `None` takes the step away.
    fn set_step<L: Lane, const N: usize>(&mut self, (x, y): Cell, dir: Dir, cost: Option<u64>) {
        self.is_fenced = true;
        let Some(cost) = cost else { return self.steps[usize::from(dir.0)][y] &= !(1 << x) };
        if std::mem::replace(&mut self.planes, OWN_PLANES) == SHARED_PLANES {
            self.costs.resize::<u64>(8 * LARGE * LARGE);
            for (shared, own) in SHARED_PLANES.into_iter().zip(OWN_PLANES).filter(|(shared, own)| shared != own) {
                let first = usize::from(shared) * N * N;
                self.costs.lanes_mut::<L>().copy_within(first..first + N * N, usize::from(own) * N * N);
            }
        }
        let plane = self.costs.rows_mut::<L, N, N>(OWN_PLANES[usize::from(dir.0)].into());
        plane[y.wrapping_add_signed(dir.dy() as isize)][x.wrapping_add_signed(dir.dx() as isize)] = L::of(cost);
        self.dearest_penalised = self.dearest_penalised.max(cost);
    }

    #[inline(always)]
    pub fn free(&self, y: usize) -> u64 {
        self.free[y + 1]
    }

    #[inline(always)]
    pub fn steps(&self, dir: Dir, y: usize) -> u64 {
        self.steps[usize::from(dir.0)][y]
    }

    /// Returns the cell that a step leads to and the step's cost, if it is allowed.
    #[inline(always)]
    pub fn step<L: Lane, const N: usize>(&self, (x, y): Cell, dir: Dir) -> Option<(Cell, L)> {
        if self.steps(dir, y) >> x & 1 == 0 {
            return None;
        }
        let (x, y) = (x.wrapping_add_signed(dir.dx() as isize) % N, y.wrapping_add_signed(dir.dy() as isize) % N);
        Some(((x, y), self.onto::<L, N>(dir)[y][x]))
    }

    /// Describes the block, if it is open ground of one cost.
    pub fn even<L: Lane, const N: usize>(&self) -> Option<EvenGround> {
        let is_open = !self.is_fenced && (0..N).all(|y| self.free(y).count_ones() as usize == N);
        let only = |costs: &[[L; N]; N]| costs.iter().all(|row| *row == [costs[0][0]; N]).then_some(costs[0][0].get());
        let costs = is_open.then(|| Some([only(self.costs.rows(0))?, only(self.costs.rows(1))?]))??;
        Some(EvenGround { costs, slant: self.steps(Dir::new(1, 1), 0) })
    }

    /// Reads the block that shows `window`. Returns `None` if a penalty there is no whole number of quanta.
    pub fn read<L: Lane, const N: usize>(
        &mut self,
        scene: &Scene,
        scale: &LaneScale,
        window: BlockWindow,
    ) -> Option<()> {
        (self.window, self.planes) = (window, SHARED_PLANES);
        vectorised!(V => {
            self.free = read_bits::<N>(&scene.passability().free.rows, window);
            match scene.topology().sides() {
                Dirs::STRAIGHT => self.read_square_steps::<N>(scene),
                _ => self.read_hex_steps::<N>(scene),
            }
            self.read_terrain::<V<L>, L, N>(scene, scale);
        });
        if scene.has(Features::PENALTIES) {
            self.read_penalties::<L, N>(scene, scale)?;
        }
        if scene.has(Features::EDGE_COSTS) {
            let (free, steps) = (self.free, self.steps);
            for_each_edge_step::<N>(scene, scale, window, (&free, &steps), |from, dir, cost| {
                self.set_step::<L, N>(from, dir, cost);
            })?;
        }
        Some(())
    }

    /// Takes away the steps that leave one of the `stops`.
    pub fn stop_at<const N: usize>(&mut self, stops: &StopZones, map: Rect) {
        let stopping = stopping::<N>(stops, map, self.window);
        self.steps.iter_mut().for_each(|steps| steps.iter_mut().zip(stopping).for_each(|(row, stops)| *row &= !stops));
    }

    /// Works out the steps of a whole row at a time, by the rules of `MoveRules::steps_from`.
    #[inline(always)]
    fn read_square_steps<const N: usize>(&mut self, scene: &Scene) {
        let rule = scene.topology().rule();
        let [up, left, right, down] = &self.read_fences::<N, 4>(scene);
        let free = &self.free;
        let through_walls = if rule == Diagonal::Always { u64::MAX } else { 0 };
        let any_diagonal = if rule == Diagonal::Never { 0 } else { u64::MAX };
        let one_way_will_do = if rule == Diagonal::OnlyWhenNoObstacles { 0 } else { u64::MAX };
        for (dx, across) in [(-1, left), (1, right)] {
            let steps = &mut self.steps[usize::from(Dir::new(dx, 0).0)];
            (0..N).for_each(|y| steps[y] = free[y + 1] & across[y + 1] & beside(free[y + 1], dx));
        }
        for (dy, along) in [(-1, up), (1, down)] {
            let (steps, next) = (&mut self.steps[usize::from(Dir::new(0, dy).0)], (1 + dy) as usize);
            (0..N).for_each(|y| steps[y] = free[y + 1] & along[y + 1] & free[y + next]);
            for (dx, across) in [(-1, left), (1, right)] {
                for (y, steps) in self.steps[usize::from(Dir::new(dx, dy).0)][..N].iter_mut().enumerate() {
                    let (here, next) = (y + 1, y + next);
                    let first = across[here] & beside((free[here] | through_walls) & along[here], dx);
                    let second = along[here] & (free[next] | through_walls) & across[next];
                    let passes = (first & second) | ((first | second) & one_way_will_do);
                    *steps = free[here] & beside(free[next], dx) & passes & any_diagonal;
                }
            }
        }
    }

    /// The same on hexagons, where each step crosses a side, and leads the same way from every second row and column.
    #[inline(always)]
    fn read_hex_steps<const N: usize>(&mut self, scene: &Scene) {
        let (topology, open) = (scene.topology(), self.read_fences::<N, 6>(scene));
        self.steps.iter_mut().for_each(|steps| steps[..N].fill(0));
        for (dir, open) in topology.sides().zip(&open) {
            for (columns, first_row) in topology.level_columns().iter().flat_map(|mask| [(*mask, 0), (*mask, 1)]) {
                let way = topology.in_block(self.window.position((columns.trailing_zeros() as usize, first_row)), dir);
                let (steps, next) = (&mut self.steps[usize::from(way.0)], (1 + way.dy()) as usize);
                for y in (first_row..N).step_by(2) {
                    steps[y] |= columns & self.free[y + 1] & open[y + 1] & beside(self.free[y + next], way.dx());
                }
            }
        }
    }

    /// Returns, for each side that a cell has, the cells that no fence keeps from crossing it.
    #[inline(always)]
    fn read_fences<const N: usize, const SIDES: usize>(&mut self, scene: &Scene) -> [Bits; SIDES] {
        let (rules, mut open) = (scene.move_rules(), [[u64::MAX; LARGE + 2]; SIDES]);
        self.is_fenced = false;
        if let Some(fences) = rules.fences.filter(|_| rules.may_be_fenced(self.window.positions())) {
            read_cells(fences, self.window, self.ids.rows_mut::<u32, N, N>(0));
            for (y, marks) in self.ids.rows::<u32, N, N>(0).iter().enumerate().filter(|(_, marks)| **marks != [0; N]) {
                self.is_fenced = true;
                for (open, dir) in open.iter_mut().zip(rules.topology.sides()) {
                    open[y + 1] = !(0..N).fold(0, |row, x| row | u64::from(marks[x] >> dir.0 & 1) << x);
                }
            }
        }
        open
    }

    #[inline(always)]
    fn read_terrain<V: Vector<Lane = L>, L: Lane, const N: usize>(&mut self, scene: &Scene, scale: &LaneScale) {
        if scene.has(Features::WEIGHTS) {
            read_cells(&scene.view.terrain, self.window, self.ids.rows_mut::<u32, N, N>(0));
        }
        let (ids, terrains) = (&self.ids.lanes::<u32>()[..N * N], &scale.by_terrain[..]);
        for kind in 0..2 {
            let costs = self.costs.rows_mut::<L, N, N>(kind).as_flattened_mut();
            if !scene.has(Features::WEIGHTS) {
                costs.fill(L::of(scale.cheapest[kind]));
            } else if terrains.len() <= LANES {
                let mut palette = [L::ZERO; LANES];
                palette.iter_mut().zip(terrains).for_each(|(cost, steps)| *cost = L::of(steps[kind]));
                for index in 0..N * N / LANES {
                    V::pick(&palette, ids, index).store(costs, index);
                }
            } else {
                // Beyond the map's edge, an id may be any number.
                let cost = |id: u32| terrains[(id as usize).min(terrains.len() - 1)][kind];
                costs.iter_mut().zip(ids).for_each(|(slot, id)| *slot = L::of(cost(*id)));
            }
        }
    }

    fn read_penalties<L: Lane, const N: usize>(&mut self, scene: &Scene, scale: &LaneScale) -> Option<()> {
        let mut last = None;
        for (y, row) in penalised::<N>(scene, self.window).into_iter().enumerate() {
            for x in set_bits(row & self.free(y)) {
                let costs = scene.costs_onto(scene.topology().seams().fold(self.window.position((x as usize, y))));
                let quanta = match last {
                    Some((known, quanta)) if known == costs => quanta,
                    _ => last.insert((costs, scale.steps(costs)?)).1,
                };
                (0..2).for_each(|kind| self.costs.rows_mut::<L, N, N>(kind)[y][x as usize] = L::of(quanta[kind]));
                self.dearest_penalised = self.dearest_penalised.max(quanta[1]);
            }
        }
        Some(())
    }
}
