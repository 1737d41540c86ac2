//! Makes a block's table: picks the strips that are needed, and works out their bounds.

use super::{Group, Rim, Table};
use crate::engine::cpu::with_avx2;
use crate::engine::index::blocks::ground::BlockGround;
use crate::engine::index::blocks::rim_costs::RimCosts;
use crate::engine::index::blocks::tiling::{LARGE, Side};
use crate::engine::index::blocks::vector::{INFINITE, LINE, Lanes};
use crate::engine::topology::Dir;
use crate::engine::view::bitmap::set_bits;

impl Table {
    /// Makes the table of `ground`. `costs` is scratch.
    pub fn build<const N: usize>(ground: &BlockGround, costs: &mut RimCosts) -> Self {
        costs.find::<N>(ground);
        let cell = |side: Side, lane: usize| ground.window.rim_cell(side, lane);
        let steps = Side::ALL.map(|side| {
            let dirs = if side.is_row() { [Dir::LEFT, Dir::RIGHT] } else { [Dir::UP, Dir::DOWN] };
            let allows = |dir: Dir, lane: usize| u64::from(ground.step::<N>(cell(side, lane), dir).is_some());
            dirs.map(|dir| (0..N).fold(0, |bits, lane| bits | allows(dir, lane) << lane))
        });
        let onto: Rim<N> = Side::ALL
            .map(|side| std::array::from_fn(|lane| cell(side, lane)).map(|(x, y)| ground.straight::<N>()[y][x]));
        let rim_steps = Side::ALL.map(|side| RimSteps::of(&onto[side as usize], steps[side as usize]));
        let (mut rows, mut groups, mut starts) = (onto.to_vec(), Vec::new(), [0; 5]);
        for exits in Side::ALL {
            for sources in 0..4 * N / LINE {
                let bounds = with_avx2(
                    #[inline(always)]
                    || bounds::<N>(costs, &rim_steps, sources, exits),
                );
                let kept = (0..N).fold(0, |kept, exit| kept | u64::from(bounds[0][exit] != i32::MIN) << exit);
                if kept != 0 {
                    rows.extend(bounds.map(|row| row.map(i32::cast_unsigned)));
                    groups.push(Group { kept, first_strip: 0, sources: sources as u32 });
                }
            }
            starts[exits as usize + 1] = groups.len() as u8;
        }
        let mut lines = (rows.len() * N / LINE) as u32;
        for group in &mut groups {
            (group.first_strip, lines) = (lines, lines + group.kept.count_ones());
        }
        let mut table = Self { lanes: Lanes::infinite(lines as usize * LINE), groups: groups.into(), starts, steps };
        table.lanes[..rows.len() * N].copy_from_slice(rows.as_flattened());
        Side::ALL.into_iter().for_each(|exits| table.write_strips::<N>(costs, exits));
        table
    }

    fn write_strips<const N: usize>(&mut self, costs: &RimCosts, exits: Side) {
        for group in &self.groups[self.groups_of(exits)] {
            let rows: [_; LINE] =
                std::array::from_fn(|at| costs.row::<N>(group.sources as usize * LINE + at, exits, 0));
            let strips = &mut self.lanes.as_chunks_mut::<LINE>().0[group.first_strip as usize..];
            for (strip, exit) in strips.iter_mut().zip(set_bits(group.kept)) {
                strip.iter_mut().zip(rows).for_each(|(cost, row)| *cost = row[exit as usize % N]);
            }
        }
    }
}

/// What the steps back and on from each lane of a side cost; infinite where there is none. Lane `i` is entry `i + 1`.
struct RimSteps {
    back: [u32; LARGE + 2],
    on: [u32; LARGE + 2],
}

impl RimSteps {
    fn of<const N: usize>(onto: &[u32; N], [back, on]: [u64; 2]) -> Self {
        let mut steps = Self { back: [INFINITE; LARGE + 2], on: [INFINITE; LARGE + 2] };
        set_bits(back).for_each(|lane| steps.back[lane as usize + 1] = onto[lane as usize - 1]);
        set_bits(on).for_each(|lane| steps.on[lane as usize + 1] = onto[lane as usize + 1]);
        steps
    }
}

/// Returns the two bounds of each exit in a group, which are `i32::MIN` if its strip is not needed.
///
/// Of exits that tie, the first is the one that counts, unless its way ends with a step from the next.
#[inline(always)]
fn bounds<const N: usize>(costs: &RimCosts, steps: &[RimSteps; 4], sources: usize, exits: Side) -> [[i32; N]; 2] {
    let (mut bounds, end) = ([[i32::MIN; N]; 2], &steps[exits as usize]);
    for source in sources * LINE..(sources + 1) * LINE {
        let (before, here, after) =
            (costs.row::<N>(source, exits, -1), costs.row::<N>(source, exits, 0), costs.row::<N>(source, exits, 1));
        let (back, on) = (steps[source / N].back[source % N + 1], steps[source / N].on[source % N + 1]);
        let from_back = costs.row::<N>(source.saturating_sub(1), exits, 0);
        let from_on = costs.row::<N>((source + 1).min(4 * N - 1), exits, 0);
        let itself = source.wrapping_sub(exits as usize * N) as u32;
        for exit in 0..N {
            let cost = here[exit];
            let by_rim = (before[exit].wrapping_add(end.on[exit]).min(after[exit].wrapping_add(end.back[exit + 2])))
                .min(from_back[exit].wrapping_add(back).min(from_on[exit].wrapping_add(on)));
            let is_needed = (cost < by_rim.min(INFINITE)) & (exit as u32 != itself);
            let wins_tie = before[exit] == cost.wrapping_add(end.back[exit + 1]);
            let over_before =
                before[exit].wrapping_sub(cost).wrapping_add((wins_tie & (before[exit] != INFINITE)).into());
            bounds[0][exit] = bounds[0][exit].max(if is_needed { over_before as i32 } else { i32::MIN });
            bounds[1][exit] =
                bounds[1][exit].max(if is_needed { after[exit].wrapping_sub(cost) as i32 } else { i32::MIN });
        }
    }
    bounds
}
