//! The cost from each rim cell of a block to each other. One sweep finds the costs to 32 rim cells, its *ends*, with a
//! lane for each.

use super::block_cells::BlockCells;
use super::cost_vec::CostVec;
use super::tiling::Side;
use super::vector::{LANES, Lane, Vector, vectorised};
use crate::engine::topology::Dir;
use crate::engine::view::bitmap::set_bits;

/// The ends that one sweep serves.
const ENDS: usize = 32;

/// For each cell of a block, its cost to each of [`ENDS`] rim cells.
type Cells<L, const N: usize> = [[[L; ENDS]; N]; N];

#[derive(Debug, Default)]
pub(super) struct RimCosts {
    cells: CostVec,
    /// Indexed by the source lane, then the side of the exit, then the exit lane. Infinite lanes lie between the sides.
    costs: CostVec,
}

impl RimCosts {
    pub fn bytes(&self) -> usize {
        self.cells.bytes() + self.costs.bytes()
    }

    #[inline(always)]
    fn place<const N: usize>(from: usize, to: Side) -> usize {
        (from * 4 + to as usize) * (N + LANES) + LANES
    }

    /// Returns the costs from the rim lane `from` (counted through all four sides) to the lanes of a side, moved by
    /// `shift`, which is at most one lane either way.
    #[inline(always)]
    pub fn row<L: Lane, const N: usize>(&self, from: usize, to: Side, shift: isize) -> &[L; N] {
        &self.costs.lanes()[Self::place::<N>(from, to).wrapping_add_signed(shift)..].as_chunks().0[0]
    }

    /// Works out the costs within `block_cells`.
    pub fn find<L: Lane, const N: usize>(&mut self, block_cells: &BlockCells) {
        self.cells.resize::<L>(N * N * ENDS);
        self.costs.clear();
        self.costs.resize::<L>(Self::place::<N>(4 * N, Side::Top));
        for (to, first) in Side::ALL.into_iter().flat_map(|to| (0..N).step_by(ENDS).map(move |first| (to, first))) {
            let ends = (0..ENDS).map(|end| (end, block_cells.window.rim_cell(to, first + end)));
            let mut ends = ends.filter(|(_, (x, y))| block_cells.free(*y) >> x & 1 != 0).peekable();
            if ends.peek().is_none() {
                continue;
            }
            self.cells.lanes_mut().fill(L::INFINITE);
            let cells: &mut Cells<L, N> =
                &mut self.cells.lanes_mut().as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0[0];
            let mut lowered = [0; N];
            for (end, (x, y)) in ends {
                cells[y][x][end] = L::ZERO;
                lowered[y] |= 1 << x;
            }
            vectorised!(V => spread::<V<L>, L, N>(block_cells, cells, lowered, to != Side::Bottom));
            for from in 0..4 * N {
                let (x, y) = block_cells.window.rim_cell(Side::ALL[from / N], from % N);
                self.costs.lanes_mut()[Self::place::<N>(from, to) + first..][..ENDS].copy_from_slice(&cells[y][x]);
            }
        }
    }
}

/// Spreads the costs of the cells `lowered` over the block. Only the neighbours of a cell that has changed are read.
#[inline(always)]
fn spread<V: Vector<Lane = L>, L: Lane, const N: usize>(
    block_cells: &BlockCells,
    cells: &mut Cells<L, N>,
    mut lowered: [u64; N],
    mut downward: bool,
) {
    for (y, row) in lowered.iter_mut().enumerate() {
        *row = along::<V, L, N>(block_cells, &mut cells[y], y, *row);
    }
    // The cells that have something to hand up, and down.
    let mut unsent = [lowered; 2];
    let mut idle_passes = 0;
    while idle_passes < 2 {
        idle_passes += 1;
        for step in 1..N {
            let (y, from, dy) = if downward { (step, step - 1, -1) } else { (N - 1 - step, N - step, 1) };
            let sent = std::mem::take(&mut unsent[usize::from(downward)][from]);
            let (left, ahead, right) = (
                block_cells.steps(Dir::new(-1, dy), y),
                block_cells.steps(Dir::new(0, dy), y),
                block_cells.steps(Dir::new(1, dy), y),
            );
            let onto = |dx: i32| &block_cells.onto::<L, N>(Dir::new(dx, dy))[from];
            let (onto_left, onto_ahead, onto_right) = (onto(-1), onto(0), onto(1));
            let Ok([row, source]) = cells.get_disjoint_mut([y, from]) else { continue };
            let mut fell = 0;
            for x in set_bits((sent << 1 & left) | (sent & ahead) | (sent >> 1 & right)) {
                let (before, x, after) = ((x as usize + N - 1) % N, x as usize % N, (x as usize + 1) % N);
                let allowed = |steps: u64, cost: L| if steps >> x & 1 != 0 { cost } else { L::INFINITE };
                let ways = [
                    (&source[before], allowed(left, onto_left[before])),
                    (&source[x], allowed(ahead, onto_ahead[x])),
                    (&source[after], allowed(right, onto_right[after])),
                ];
                fell |= u64::from(lower::<V, L, 3>(&mut row[x], ways)) << x;
            }
            if fell != 0 {
                let fell = along::<V, L, N>(block_cells, row, y, fell);
                unsent.iter_mut().for_each(|unsent| unsent[y] |= fell);
                idle_passes = 1;
            }
        }
        downward = !downward;
    }
}

/// Spreads the costs of the cells `lowered` along row `y`. Returns those cells, and all others that fell.
#[inline(always)]
fn along<V: Vector<Lane = L>, L: Lane, const N: usize>(
    block_cells: &BlockCells,
    row: &mut [[L; ENDS]; N],
    y: usize,
    mut lowered: u64,
) -> u64 {
    let (onto_left, onto_right) = (&block_cells.onto::<L, N>(Dir::LEFT)[y], &block_cells.onto::<L, N>(Dir::RIGHT)[y]);
    let (left, right) = (block_cells.steps(Dir::LEFT, y), block_cells.steps(Dir::RIGHT, y));
    let (mut rightward, mut leftward) = (lowered << 1 & left, lowered >> 1 & right);
    while rightward != 0 {
        let x = rightward.trailing_zeros() as usize;
        let Ok([cell, next]) = row.get_disjoint_mut([x, x - 1]) else { break };
        rightward ^= 1 << x;
        if lower::<V, L, 1>(cell, [(next, onto_left[x - 1])]) {
            (lowered, rightward) = (lowered | 1 << x, rightward | (2 << x & left));
        }
    }
    while leftward != 0 {
        let x = leftward.ilog2() as usize;
        let Ok([cell, next]) = row.get_disjoint_mut([x, x + 1]) else { break };
        leftward ^= 1 << x;
        if lower::<V, L, 1>(cell, [(next, onto_right[x + 1])]) {
            (lowered, leftward) = (lowered | 1 << x, leftward | (1 << x >> 1 & right));
        }
    }
    lowered
}

/// Lowers the costs of `cell` by `ways`: a neighbour's costs, and the step there. Returns whether any fell.
#[inline(always)]
fn lower<V: Vector<Lane = L>, L: Lane, const WAYS: usize>(cell: &mut [L; ENDS], ways: [(&[L; ENDS], L); WAYS]) -> bool {
    let mut fell = 0;
    for index in 0..ENDS / LANES {
        let old = V::load(cell, index);
        let mut new = old;
        for (neighbour, step) in ways {
            new = new.min(V::load(neighbour, index).add(V::splat(step)));
        }
        new.store(cell, index);
        fell |= new.less(old);
    }
    fell != 0
}
