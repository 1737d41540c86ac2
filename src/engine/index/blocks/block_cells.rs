//! One block of a scene, read into the form that vectors work on: what each cell costs, and which steps leave it.
//!
//! A [`Dir`] is a way in columns and rows here, also on hexagons. So what works on a block need not know its topology.

use super::cost_vec::CostVec;
use super::scale::LaneScale;
use super::tiling::{BlockWindow, Cell, LARGE};
use super::vector::{Lane, Vector, WIDTH, vectorised};
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::Cells;
use crate::engine::moves::stops::StopZones;
use crate::engine::topology::{Diagonal, Dir, Dirs};
use crate::engine::view::bitmap::{Bitmap, set_bits};
use crate::engine::view::scene::Scene;

/// A bit for each cell of a block. Row `y` is word `y + 1`, between two empty ones.
type Bits = [u64; LARGE + 2];

/// What tells one block of open ground at one cost from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct EvenGround {
    costs: [u64; 2],
    /// The steps down and to the right from the first row, which on hexagons depend on where the block begins.
    slant: u64,
}

#[derive(Debug)]
pub(super) struct BlockCells {
    pub window: BlockWindow,
    /// What a straight step onto each cell costs, and then what a diagonal one does.
    costs: CostVec,
    /// The terrain id or the fence marks of each cell, while the block is read.
    ids: CostVec,
    free: Bits,
    has_fences: bool,
    /// By direction and row, the free cells from which that step leads to a free cell of the block.
    steps: [[u64; LARGE]; 9],
    /// The dearest step that a penalty has made, in any block that was read.
    pub dearest_penalised: u64,
}

impl Default for BlockCells {
    fn default() -> Self {
        let (costs, ids) = (CostVec::infinite::<u64>(2 * LARGE * LARGE), CostVec::infinite::<u32>(LARGE * LARGE));
        let (free, steps) = ([0; LARGE + 2], [[0; LARGE]; 9]);
        Self { window: BlockWindow::default(), costs, ids, free, has_fences: false, steps, dearest_penalised: 0 }
    }
}

/// Gives each cell the bit of the cell `dx` to its right.
#[inline(always)]
fn beside(row: u64, dx: i32) -> u64 {
    match dx {
        0 => row,
        1 => row >> 1,
        _ => row << 1,
    }
}

/// Calls `each` with the cells of `window` that lie beyond a seam, and their positions on the `map`.
#[inline]
fn for_each_beyond_seams(window: BlockWindow, map: Rect, mut each: impl FnMut(Cell, Pos)) {
    for (part, (left, top)) in window.beyond_seams() {
        let cell = |pos: Pos| (left + (pos.x - part.min.x) as usize, top + (pos.y - part.min.y) as usize);
        part.clip(map).positions().for_each(|pos| each(cell(pos), pos));
    }
}

#[inline(always)]
fn read_bits<const N: usize>(bitmap: &Bitmap, window: BlockWindow) -> Bits {
    let mut rows = [0; LARGE + 2];
    bitmap.read_lines(window.corner, &mut rows[1..=N]);
    rows.iter_mut().for_each(|row| *row &= u64::MAX >> (64 - N));
    for_each_beyond_seams(window, bitmap.bounds(), |(x, y), pos| rows[y + 1] |= u64::from(bitmap.get(pos)) << x);
    rows
}

#[inline(always)]
fn read_cells<const N: usize>(cells: &Cells, window: BlockWindow, rows: &mut [[u32; N]; N]) {
    cells.read_square(window.corner, rows);
    for_each_beyond_seams(window, cells.bounds, |(x, y), pos| rows[y][x] = cells.get(pos).into());
}

/// Returns a bit for each position of `window` on which a penalty bears.
fn penalised<const N: usize>(scene: &Scene, window: BlockWindow) -> [u64; N] {
    let mut rows = [0; N];
    let mut mark = |(whole, (left, top)): (Rect, Cell)| {
        scene.for_each_penalised(whole, |part| {
            let (x, y) = (left + (part.min.x - whole.min.x) as usize, top + (part.min.y - whole.min.y) as usize);
            rows[y..][..part.height() as usize].iter_mut().for_each(|row| *row |= u64::MAX >> (64 - part.width()) << x);
        });
    };
    mark((window.positions(), (0, 0)));
    window.beyond_seams().for_each(mark);
    rows
}

/// Returns a bit for each position of `window` that may not be left.
fn stopping<const N: usize>(stops: &StopZones, map: Rect, window: BlockWindow) -> [u64; N] {
    let Pos { x, y } = window.corner;
    let pair = |y: i32| u128::from(stops.word(y, x >> 6)) | u128::from(stops.word(y, (x >> 6) + 1)) << 64;
    let mut rows = std::array::from_fn(|row| (pair(y + row as i32) >> (x & 63)) as u64 & u64::MAX >> (64 - N));
    for_each_beyond_seams(window, map, |(x, y), pos| rows[y] |= u64::from(stops.holds(pos)) << x);
    rows
}

/// Counts the free positions of `window` that `stops`, or the scene's obstacles or penalties, bear on.
pub(super) fn overlaid_positions<const N: usize>(scene: &Scene, stops: Option<&StopZones>, window: BlockWindow) -> u32 {
    let [before, after] =
        [&scene.view.passability, scene.passability()].map(|it| read_bits::<N>(&it.free.rows, window));
    let (dearer, stopping) =
        (penalised::<N>(scene, window), stops.map_or([0; N], |stops| stopping(stops, scene.bounds(), window)));
    (0..N).map(|y| (before[y + 1] & (dearer[y] | stopping[y] | !after[y + 1])).count_ones()).sum()
}

impl BlockCells {
    #[inline(always)]
    pub fn straight<L: Lane, const N: usize>(&self) -> &[[L; N]; N] {
        self.costs.rows(0)
    }

    #[inline(always)]
    pub fn diagonal<L: Lane, const N: usize>(&self) -> &[[L; N]; N] {
        self.costs.rows(1)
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
        Some(((x, y), if dir.is_diagonal() { self.diagonal::<L, N>() } else { self.straight() }[y][x]))
    }

    /// Describes the block, if it is open ground of one cost.
    pub fn even<L: Lane, const N: usize>(&self) -> Option<EvenGround> {
        let is_open = !self.has_fences && (0..N).all(|y| self.free(y).count_ones() as usize == N);
        let only = |costs: &[[L; N]; N]| costs.iter().all(|row| *row == [costs[0][0]; N]).then_some(costs[0][0].get());
        let costs = is_open.then(|| Some([only(self.straight())?, only(self.diagonal())?]))??;
        Some(EvenGround { costs, slant: self.steps(Dir::new(1, 1), 0) })
    }

    /// Reads the block that shows `window`. Returns `None` if a penalty there is no whole number of lanes.
    pub fn read<L: Lane, const N: usize>(
        &mut self,
        scene: &Scene,
        scale: &LaneScale,
        window: BlockWindow,
    ) -> Option<()> {
        self.window = window;
        vectorised!(V => {
            self.free = read_bits::<N>(&scene.passability().free.rows, window);
            match scene.topology().sides() {
                Dirs::STRAIGHT => self.read_square_steps::<N>(scene),
                _ => self.read_hex_steps::<N>(scene),
            }
            self.read_terrain::<V<L>, L, N>(scene, scale);
        });
        if scene.has(Features::PENALTIES) { self.read_penalties::<L, N>(scene, scale) } else { Some(()) }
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
        self.has_fences = false;
        if let Some(fences) = rules.fences.filter(|_| rules.may_be_fenced(self.window.positions())) {
            read_cells(fences, self.window, self.ids.rows_mut::<u32, N, N>(0));
            for (y, marks) in self.ids.rows::<u32, N, N>(0).iter().enumerate().filter(|(_, marks)| **marks != [0; N]) {
                self.has_fences = true;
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
            } else if terrains.len() <= WIDTH {
                let mut palette = [L::ZERO; WIDTH];
                palette.iter_mut().zip(terrains).for_each(|(cost, steps)| *cost = L::of(steps[kind]));
                for index in 0..N * N / WIDTH {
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
                let lanes = match last {
                    Some((known, lanes)) if known == costs => lanes,
                    _ => last.insert((costs, scale.steps(costs)?)).1,
                };
                (0..2).for_each(|kind| self.costs.rows_mut::<L, N, N>(kind)[y][x as usize] = L::of(lanes[kind]));
                self.dearest_penalised = self.dearest_penalised.max(lanes[1]);
            }
        }
        Some(())
    }
}
