//! Makes a block's table: picks the strips that are needed, and works out their bounds.

use super::{Group, STRIP, Table};
use crate::engine::cpu::with_avx2;
use crate::engine::index::blocks::block_cells::BlockCells;
use crate::engine::index::blocks::cost_vec::CostVec;
use crate::engine::index::blocks::rim_costs::RimCosts;
use crate::engine::index::blocks::tiling::{LARGE, Side};
use crate::engine::index::blocks::vector::Lane;
use crate::engine::topology::Dir;
use crate::engine::view::bitmap::set_bits;

impl Table {
    /// Makes the table of `block_cells`. `costs` is scratch.
    pub fn build<L: Lane, const N: usize>(block_cells: &BlockCells, costs: &mut RimCosts) -> Self {
        costs.find::<L, N>(block_cells);
        let cell = |side: Side, lane: usize| block_cells.window.rim_cell(side, lane);
        let dirs = |side: Side| if side.is_row() { [Dir::LEFT, Dir::RIGHT] } else { [Dir::UP, Dir::DOWN] };
        let steps = Side::ALL.map(|side| {
            let allows = |dir: Dir, lane: usize| u64::from(block_cells.step::<L, N>(cell(side, lane), dir).is_some());
            dirs(side).map(|dir| (0..N).fold(0, |bits, lane| bits | allows(dir, lane) << lane))
        });
        let onto: [[[L; N]; 2]; 4] = Side::ALL.map(|side| {
            let cells: [_; N] = std::array::from_fn(|lane| cell(side, lane));
            dirs(side).map(|dir| cells.map(|(x, y)| block_cells.onto::<L, N>(dir)[y][x]))
        });
        let rim_steps = Side::ALL.map(|side| RimSteps::of(&onto[side as usize], steps[side as usize]));
        let (mut rows, mut groups, mut starts) = (onto.concat(), Vec::new(), [0; 5]);
        for exits in Side::ALL {
            for sources in 0..4 * N / STRIP {
                let bounds = with_avx2(
                    #[inline(always)]
                    || bounds::<L, N>(costs, &rim_steps, sources, exits),
                );
                let kept = (0..N).fold(0, |kept, exit| kept | u64::from(bounds[0][exit] != L::MOST_NEGATIVE) << exit);
                if kept != 0 {
                    rows.extend(bounds);
                    groups.push(Group { kept, first_strip: 0, sources: sources as u32 });
                }
            }
            starts[exits as usize + 1] = groups.len() as u8;
        }
        let mut strips = (rows.len() * N / STRIP) as u32;
        for group in &mut groups {
            (group.first_strip, strips) = (strips, strips + group.kept.count_ones());
        }
        let free_cells = (0..N).flat_map(|y| set_bits(block_cells.free(y)).map(move |x| (x as usize, y)));
        let longest_way = free_cells.map(|cell| block_cells.dearest_onto::<L, N>(cell)).fold(0, u64::saturating_add);
        let lanes = CostVec::infinite::<L>(strips as usize * STRIP);
        let mut table = Self { lanes, groups: groups.into(), starts, steps, longest_way };
        table.lanes.lanes_mut()[..rows.len() * N].copy_from_slice(rows.as_flattened());
        Side::ALL.into_iter().for_each(|exits| table.write_strips::<L, N>(costs, exits));
        table
    }

    fn write_strips<L: Lane, const N: usize>(&mut self, costs: &RimCosts, exits: Side) {
        for group in &self.groups[self.groups_of(exits)] {
            let rows: [_; STRIP] =
                std::array::from_fn(|at| costs.row::<L, N>(group.sources as usize * STRIP + at, exits, 0));
            let strips = &mut self.lanes.lanes_mut::<L>().as_chunks_mut::<STRIP>().0[group.first_strip as usize..];
            for (strip, exit) in strips.iter_mut().zip(set_bits(group.kept)) {
                strip.iter_mut().zip(rows).for_each(|(cost, row)| *cost = row[exit as usize % N]);
            }
        }
    }
}

/// What the steps back and on from each lane of a side cost; infinite where there is none. Lane `i` is entry `i + 1`.
struct RimSteps<L> {
    back: [L; LARGE + 2],
    on: [L; LARGE + 2],
}

impl<L: Lane> RimSteps<L> {
    fn of<const N: usize>([back_onto, on_onto]: &[[L; N]; 2], [back, on]: [u64; 2]) -> Self {
        let mut steps = Self { back: [L::INFINITE; LARGE + 2], on: [L::INFINITE; LARGE + 2] };
        set_bits(back).for_each(|lane| steps.back[lane as usize + 1] = back_onto[lane as usize - 1]);
        set_bits(on).for_each(|lane| steps.on[lane as usize + 1] = on_onto[lane as usize + 1]);
        steps
    }
}

/// Returns the two bounds of each exit in a group: the greatest amounts by which its cost to the goal may exceed that
/// of the exit before it, and of the exit after it, if it is to be the best for any source. They are signed, and
/// [`Lane::MOST_NEGATIVE`] if the exit's strip is not needed.
///
/// One of two exits that tie must be kept. That is the earlier exit, unless the way to it ends with a step along the rim
/// from the later one: such a way is not in the table, so the later exit's bound is raised by one to win the tie.
#[inline(always)]
fn bounds<L: Lane, const N: usize>(
    costs: &RimCosts,
    steps: &[RimSteps<L>; 4],
    sources: usize,
    exits: Side,
) -> [[L; N]; 2] {
    let (mut bounds, end) = ([[L::MOST_NEGATIVE; N]; 2], &steps[exits as usize]);
    for source in sources * STRIP..(sources + 1) * STRIP {
        let (before, here, after) = (
            costs.row::<L, N>(source, exits, -1),
            costs.row::<L, N>(source, exits, 0),
            costs.row::<L, N>(source, exits, 1),
        );
        let (back, on) = (steps[source / N].back[source % N + 1], steps[source / N].on[source % N + 1]);
        let from_back = costs.row::<L, N>(source.saturating_sub(1), exits, 0);
        let from_on = costs.row::<L, N>((source + 1).min(4 * N - 1), exits, 0);
        let itself = source.wrapping_sub(exits as usize * N) as u32;
        for exit in 0..N {
            let cost = here[exit];
            let by_rim = (before[exit].wrapping_add(end.on[exit]).min(after[exit].wrapping_add(end.back[exit + 2])))
                .min(from_back[exit].wrapping_add(back).min(from_on[exit].wrapping_add(on)));
            let is_needed = (cost < by_rim.min(L::INFINITE)) & (exit as u32 != itself);
            let wins_tie = before[exit] == cost.wrapping_add(end.back[exit + 1]);
            let over_before = before[exit]
                .wrapping_sub(cost)
                .wrapping_add(u32::from(wins_tie & (before[exit] != L::INFINITE)).into());
            let raised = |bound: L, by: L| if is_needed & bound.is_less(by) { by } else { bound };
            bounds[0][exit] = raised(bounds[0][exit], over_before);
            bounds[1][exit] = raised(bounds[1][exit], after[exit].wrapping_sub(cost));
        }
    }
    bounds
}
