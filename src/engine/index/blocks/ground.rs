//! One block of a scene, read into the form that vectors work on: what each cell costs, and which steps leave it.

use super::scale::LaneScale;
use super::tiling::LARGE;
use super::vector::{Lanes, Vector, WIDTH, vectorised};
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::{Diagonal, Dir, Dirs};
use crate::engine::view::bitmap::{Bitmap, set_bits};
use crate::engine::view::scene::Scene;

/// A bit for each cell of a block. Row `y` is word `y + 1`, between two empty ones.
type Bits = [u64; LARGE + 2];

#[derive(Debug)]
pub(super) struct Ground {
    /// What a straight step onto each cell costs, and then what a diagonal one does.
    costs: Lanes,
    ids: Lanes,
    free: Bits,
    /// By direction and row, the free cells from which that step leads to a free cell of the block.
    steps: [[u64; LARGE]; 9],
    /// The dearest step that a penalty has made, in any block that was read.
    pub dearest_penalised: u32,
}

impl Default for Ground {
    fn default() -> Self {
        let (costs, ids) = (Lanes::infinite(2 * LARGE * LARGE), Lanes::infinite(LARGE * LARGE));
        Self { costs, ids, free: [0; LARGE + 2], steps: [[0; LARGE]; 9], dearest_penalised: 0 }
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

#[inline(always)]
fn read_bits<const N: usize>(bitmap: &Bitmap, corner: Pos) -> Bits {
    let mut rows = [0; LARGE + 2];
    bitmap.read_lines(corner, &mut rows[1..=N]);
    rows.iter_mut().for_each(|row| *row &= u64::MAX >> (64 - N));
    rows
}

/// Returns a bit for each position of the block at `corner` on which a penalty bears.
fn penalised<const N: usize>(scene: &Scene, corner: Pos) -> [u64; N] {
    let (block, mut rows) = (Rect::square(corner, N as i32), [0; N]);
    scene.for_each_penalised(block, |part| {
        let bits = u64::MAX >> (64 - part.width()) << (part.min.x - corner.x);
        rows[(part.min.y - corner.y) as usize..][..part.height() as usize].iter_mut().for_each(|row| *row |= bits);
    });
    rows
}

/// Counts the free positions of the block at `corner` that the scene's obstacles or penalties bear on.
pub(super) fn overlaid_positions<const N: usize>(scene: &Scene, corner: Pos) -> u32 {
    let [before, after] =
        [&scene.view.passability, scene.passability()].map(|it| read_bits::<N>(&it.free.rows, corner));
    let rows = penalised::<N>(scene, corner).into_iter().zip(1..);
    rows.map(|(dearer, y)| (before[y] & (dearer | !after[y])).count_ones()).sum()
}

impl Ground {
    #[inline(always)]
    pub fn straight<const N: usize>(&self) -> &[[u32; N]; N] {
        self.costs.rows(0)
    }

    #[inline(always)]
    pub fn diagonal<const N: usize>(&self) -> &[[u32; N]; N] {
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
    pub fn step<const N: usize>(&self, (x, y): (usize, usize), dir: Dir) -> Option<((usize, usize), u32)> {
        if self.steps(dir, y) >> x & 1 == 0 {
            return None;
        }
        let (x, y) = (x.wrapping_add_signed(dir.dx() as isize) % N, y.wrapping_add_signed(dir.dy() as isize) % N);
        Some(((x, y), if dir.is_diagonal() { self.diagonal::<N>() } else { self.straight() }[y][x]))
    }

    /// If the block is open ground of one cost, returns what its steps cost.
    pub fn even_costs<const N: usize>(&self) -> Option<[u32; 2]> {
        let steps: u32 = Dirs::STRAIGHT.flat_map(|dir| (0..N).map(move |y| self.steps(dir, y).count_ones())).sum();
        let only = |costs: &[[u32; N]; N]| costs.iter().all(|row| *row == [costs[0][0]; N]).then_some(costs[0][0]);
        (steps as usize == 4 * N * (N - 1)).then(|| Some([only(self.straight())?, only(self.diagonal())?]))?
    }

    /// Reads the block whose first position is `corner`. Returns `None` if a penalty there cannot be counted exactly.
    pub fn read<const N: usize>(&mut self, scene: &Scene, scale: &LaneScale, corner: Pos) -> Option<()> {
        vectorised!(V => {
            self.read_steps::<N>(scene, corner);
            self.read_terrain::<V, N>(scene, scale, corner);
        });
        if scene.has(Features::PENALTIES) { self.read_penalties::<N>(scene, scale, corner) } else { Some(()) }
    }

    /// Works out the steps of a whole row at a time, by the rules of `MoveRules::steps_from`.
    #[inline(always)]
    fn read_steps<const N: usize>(&mut self, scene: &Scene, corner: Pos) {
        let rule = scene.topology().rule();
        self.free = read_bits::<N>(&scene.passability().free.rows, corner);
        let [up, left, right, down] = &self.read_fences::<N>(scene, corner);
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

    /// Returns the cells that no fence keeps from going up, left, right and down.
    #[inline(always)]
    fn read_fences<const N: usize>(&mut self, scene: &Scene, corner: Pos) -> [Bits; 4] {
        let (rules, mut open) = (scene.move_rules(), [[u64::MAX; LARGE + 2]; 4]);
        if let Some(fences) = rules.fences.filter(|_| rules.may_be_fenced(Rect::square(corner, N as i32))) {
            fences.read_square(corner, self.ids.rows_mut::<N, N>(0));
            for (y, marks) in self.ids.rows::<N, N>(0).iter().enumerate().filter(|(_, marks)| **marks != [0; N]) {
                for (open, dir) in open.iter_mut().zip(Dirs::STRAIGHT) {
                    open[y + 1] = !(0..N).fold(0, |row, x| row | u64::from(marks[x] >> dir.0 & 1) << x);
                }
            }
        }
        open
    }

    #[inline(always)]
    fn read_terrain<V: Vector, const N: usize>(&mut self, scene: &Scene, scale: &LaneScale, corner: Pos) {
        if scene.has(Features::WEIGHTS) {
            scene.view.terrain.read_square(corner, self.ids.rows_mut::<N, N>(0));
        }
        let (ids, terrains) = (&self.ids[..N * N], &scale.by_terrain[..]);
        for kind in 0..2 {
            let costs = self.costs.rows_mut::<N, N>(kind).as_flattened_mut();
            if !scene.has(Features::WEIGHTS) {
                costs.fill(scale.cheapest[kind]);
            } else if terrains.len() <= WIDTH {
                let mut palette = [0; WIDTH];
                palette.iter_mut().zip(terrains).for_each(|(cost, steps)| *cost = steps[kind]);
                for index in 0..N * N / WIDTH {
                    V::load(&palette, 0).pick(V::load(ids, index)).store(costs, index);
                }
            } else {
                // Beyond the map's edge, an id may be any number.
                let cost = |id: u32| terrains[(id as usize).min(terrains.len() - 1)][kind];
                costs.iter_mut().zip(ids).for_each(|(slot, id)| *slot = cost(*id));
            }
        }
    }

    fn read_penalties<const N: usize>(&mut self, scene: &Scene, scale: &LaneScale, corner: Pos) -> Option<()> {
        let mut last = None;
        for (y, row) in penalised::<N>(scene, corner).into_iter().enumerate() {
            for x in set_bits(row & self.free(y)) {
                let costs = scene.costs_onto(Pos::new(corner.x + x, corner.y + y as i32));
                let lanes = match last {
                    Some((known, lanes)) if known == costs => lanes,
                    _ => last.insert((costs, scale.steps(costs, scene.scale())?)).1,
                };
                (0..2).for_each(|kind| self.costs.rows_mut::<N, N>(kind)[y][x as usize] = lanes[kind]);
                self.dearest_penalised = self.dearest_penalised.max(lanes[1]);
            }
        }
        Some(())
    }
}
