//! Finds the costs to the goal within one block without a queue: each row takes what it can from the row above or
//! below, down the block and up again until nothing changes.

use super::block_cells::BlockCells;
use super::tiling::Cell;
use super::vector::{LANES, Lane, Vector, vectorised};
use crate::engine::topology::Dir;

/// For each cell of a block, the least cost to the goal that is known.
pub(super) type Grid<L, const N: usize> = [[L; N]; N];

/// The steps along a row of a block or a side of its rim. *Back* is toward lane 0, and *on* is away from it.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a, L, const N: usize> {
    /// What a step back onto each cell costs, and what a step on does.
    pub onto: [&'a [L; N]; 2],
    /// The cells from which a step leads to the one before, and to the one after.
    pub back: u64,
    pub on: u64,
}

impl<L: Lane, const N: usize> Walk<'_, L, N> {
    /// Lowers the `costs` of the cells from which it is cheaper to walk along the line. Returns a bit for each.
    #[inline(always)]
    pub fn relax<V: Vector<Lane = L>>(self, costs: &mut [L; N]) -> u64 {
        let ([back_onto, on_onto], mut by_back, mut by_on) = (self.onto, 0, 0);
        let (mut before, mut ahead) = (V::splat(L::INFINITE), V::load(costs, 0).add(V::load(on_onto, 0)));
        for index in 0..N / LANES {
            let next = (index + 1).min(N / LANES - 1);
            let (old, after) = (V::load(costs, index), V::load(costs, next).add(V::load(on_onto, next)));
            let behind = old.add(V::load(back_onto, index));
            by_back |= behind.shifted_up(before).min(old).less(old) << (index * LANES);
            by_on |= ahead.shifted_down(after).min(old).less(old) << (index * LANES);
            (before, ahead) = (behind, after);
        }
        let (mut by_back, mut by_on, mut lowered) = (by_back & self.back, by_on & self.on, 0);
        // Each cell that gains starts a run, which goes on while the next one gains too.
        while by_back != 0 {
            let mut x = by_back.trailing_zeros() as usize;
            let mut cost = costs[(x - 1) % N];
            by_back &= by_back - 1;
            while x < N && self.back >> x & 1 != 0 && cost + back_onto[(x - 1) % N] < costs[x] {
                cost = cost + back_onto[(x - 1) % N];
                (costs[x], lowered, x) = (cost, lowered | 1 << x, x + 1);
            }
            by_back &= !lowered;
        }
        while by_on != 0 {
            let mut x = by_on.ilog2() as usize;
            let mut cost = costs[(x + 1) % N];
            by_on ^= 1 << x;
            while x < N && self.on >> x & 1 != 0 && cost + on_onto[(x + 1) % N] < costs[x] {
                cost = cost + on_onto[(x + 1) % N];
                (costs[x], lowered, by_on, x) = (cost, lowered | 1 << x, by_on & !(1 << x), x.wrapping_sub(1));
            }
        }
        lowered
    }
}

/// A cell whose least cost is known beforehand. A sweep may stop once it has found a way that costs that.
#[derive(Clone, Copy)]
pub(super) struct KnownCost<L> {
    pub cell: Cell,
    pub cost: L,
}

impl BlockCells {
    /// Spreads the costs of the rows `lowered` over the block. Returns the number of rows that it worked on.
    pub fn sweep<L: Lane, const N: usize>(
        &self,
        grid: &mut Grid<L, N>,
        lowered: u64,
        until: Option<KnownCost<L>>,
    ) -> u64 {
        vectorised!(V => self.sweep_with::<V<L>, L, N>(grid, lowered, until))
    }

    #[inline(always)]
    fn sweep_with<V: Vector<Lane = L>, L: Lane, const N: usize>(
        &self,
        grid: &mut Grid<L, N>,
        lowered: u64,
        until: Option<KnownCost<L>>,
    ) -> u64 {
        let KnownCost { cell: (end_x, end_y), cost } = until.unwrap_or(KnownCost { cell: (0, 0), cost: L::ABOVE_ALL });
        let mut rows = lowered;
        while rows != 0 {
            let y = rows.trailing_zeros() as usize % N;
            self.along(y).relax::<V>(&mut grid[y]);
            rows &= rows - 1;
        }
        // The rows that have something to hand down, and up.
        let (mut down, mut up, mut work) = (lowered, lowered, u64::from(lowered.count_ones()));
        let mut downward = until.is_none() || end_y >= lowered.trailing_zeros() as usize;
        loop {
            (down, up) = (down & !(1 << (N - 1)), up & !1);
            if down | up == 0 || grid[end_y % N][end_x % N] == cost {
                return work;
            }
            downward = if downward { down != 0 } else { up == 0 };
            let from = if downward { down.trailing_zeros() } else { up.ilog2() } as usize;
            let (y, dy) = if downward { (from + 1, -1) } else { (from - 1, 1) };
            *if downward { &mut down } else { &mut up } ^= 1 << from;
            work += 1;
            if self.pull::<V, L, N>(grid, y % N, dy) {
                self.along(y % N).relax::<V>(&mut grid[y % N]);
                (down, up) = (down | 1 << y, up | 1 << y);
            }
        }
    }

    #[inline(always)]
    fn along<L: Lane, const N: usize>(&self, y: usize) -> Walk<'_, L, N> {
        let onto = [&self.onto(Dir::LEFT)[y], &self.onto(Dir::RIGHT)[y]];
        Walk { onto, back: self.steps(Dir::LEFT, y), on: self.steps(Dir::RIGHT, y) }
    }

    /// Lowers the costs of row `y` by the steps into row `y + dy`. Returns whether any fell.
    #[inline(always)]
    fn pull<V: Vector<Lane = L>, L: Lane, const N: usize>(&self, grid: &mut Grid<L, N>, y: usize, dy: i32) -> bool {
        let from = y.wrapping_add_signed(dy as isize) % N;
        let onto = |dx: i32| &self.onto::<L, N>(Dir::new(dx, dy))[from];
        let (onto_left, onto_ahead, onto_right) = (onto(-1), onto(0), onto(1));
        let (left, ahead, right) =
            (self.steps(Dir::new(-1, dy), y), self.steps(Dir::new(0, dy), y), self.steps(Dir::new(1, dy), y));
        let (mut before, mut by_right) = (V::splat(L::INFINITE), V::load(&grid[from], 0).add(V::load(onto_right, 0)));
        let mut fell = 0;
        for index in 0..N / LANES {
            let (next, source) = ((index + 1).min(N / LANES - 1), V::load(&grid[from], index));
            let (old, after) = (V::load(&grid[y], index), V::load(&grid[from], next).add(V::load(onto_right, next)));
            let by_left = source.add(V::load(onto_left, index));
            let new = old
                .min(source.add(V::load(onto_ahead, index)).only(ahead, index))
                .min(by_left.shifted_up(before).only(left, index).min(by_right.shifted_down(after).only(right, index)));
            new.store(&mut grid[y], index);
            fell |= new.less(old);
            (before, by_right) = (by_left, after);
        }
        fell != 0
    }
}
