//! A block's costs from rim to rim, packed so that a search reads few of them.
//!
//! A path enters the block at a *source* lane and leaves it at an *exit* lane, whose cost to the goal is known. The
//! costs to one exit are kept in strips of 16 sources, which in narrow lanes is a cache line. Two things spare most
//! strips:
//!
//! - A way that could as well begin or end with a step along the rim is left to [`Walk::relax`]. A strip of nothing
//!   but such ways is not kept.
//! - An exit can be the best for a source only if it beats the exits on either side of it. That depends on how their
//!   costs to the goal differ, and each strip has the two greatest differences at which it can happen.

mod build;

use super::cost_vec::CostVec;
use super::sweep::Walk;
use super::tiling::Side;
use super::vector::{LANES, Lane, Vector, vectorised};
use crate::engine::cpu::prefetch;
use crate::engine::view::bitmap::set_bits;

/// The sources of one strip.
const STRIP: usize = 16;

/// For each lane of each side, the least cost to the goal that is known.
pub(super) type Rim<L, const N: usize> = [[L; N]; 4];

/// The strips from the same 16 sources to the exits of one side.
#[derive(Clone, Copy, Debug)]
struct Group {
    /// The exits whose strips are kept.
    kept: u64,
    /// The number of the first of those strips.
    first_strip: u32,
    /// Which 16 lanes of the rim the sources are.
    sources: u32,
}

impl Group {
    #[inline(always)]
    fn strip(self, exit: usize) -> u32 {
        self.first_strip + (self.kept & !(u64::MAX << exit)).count_ones()
    }
}

/// One strip that an expansion has to read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Read {
    strip: u16,
    sources: u16,
    /// The exit's cost to the goal.
    onward: u64,
}

#[derive(Debug)]
pub(super) struct Table {
    /// In rows of a side's length: for each side, [`Walk::onto`]; then for each group, its bounds against the exit
    /// before and the exit after. The strips follow.
    lanes: CostVec,
    groups: Box<[Group]>,
    /// Where the groups of each side of exits begin, and where the last ones end.
    starts: [u8; 5],
    /// By side, [`Walk::back`] and [`Walk::on`].
    steps: [[u64; 2]; 4],
    /// No way within the block costs more, be it too dear for a lane or not.
    pub longest_way: u64,
}

impl Table {
    pub fn bytes(&self) -> usize {
        self.lanes.bytes() + size_of_val(&*self.groups)
    }

    #[inline(always)]
    fn row<L: Lane, const N: usize>(&self, index: usize) -> &[L; N] {
        &self.lanes.lanes().as_chunks().0[index]
    }

    #[inline(always)]
    fn walk<L: Lane, const N: usize>(&self, side: Side) -> Walk<'_, L, N> {
        let [back, on] = self.steps[side as usize];
        Walk { onto: [self.row(2 * side as usize), self.row(2 * side as usize + 1)], back, on }
    }

    #[inline(always)]
    fn groups_of(&self, exits: Side) -> std::ops::Range<usize> {
        self.starts[exits as usize].into()..self.starts[exits as usize + 1].into()
    }

    /// Returns the exits of a group that may beat their neighbours, whose costs differ by `slopes`.
    #[inline(always)]
    fn promising<V: Vector<Lane = L>, L: Lane, const N: usize>(&self, group: usize, slopes: &[[L; N]; 2]) -> u64 {
        let (before, after) = (self.row::<L, N>(8 + 2 * group), self.row::<L, N>(9 + 2 * group));
        let (mut beat_before, mut lose_to_after) = (0, 0);
        for index in 0..N / LANES {
            beat_before |= V::load(&slopes[0], index).less(V::load(before, index)) << (index * LANES);
            lose_to_after |= V::load(after, index).less(V::load(&slopes[1], index)) << (index * LANES);
        }
        beat_before & !lose_to_after
    }

    /// Spreads the costs of the lanes `lowered` over the rim. `reads` is scratch. Returns the number of strips read.
    pub fn relax<L: Lane, const N: usize>(
        &self,
        rim: &mut Rim<L, N>,
        lowered: [u64; 4],
        reads: &mut Vec<Read>,
    ) -> usize {
        vectorised!(V => self.relax_with::<V<L>, L, N>(rim, lowered, reads))
    }

    #[inline(always)]
    fn relax_with<V: Vector<Lane = L>, L: Lane, const N: usize>(
        &self,
        rim: &mut Rim<L, N>,
        lowered: [u64; 4],
        reads: &mut Vec<Read>,
    ) -> usize {
        // All strips are listed before any is read, so that their cache misses overlap.
        reads.clear();
        let strips = self.lanes.lanes::<L>().as_chunks::<STRIP>().0;
        for side in Side::ALL {
            if lowered[side as usize] == 0 {
                continue;
            }
            let exits = &mut rim[side as usize];
            let lowered = lowered[side as usize] | self.walk(side).relax::<V>(exits);
            let slopes = slopes::<V, L, N>(exits);
            for index in self.groups_of(side) {
                let group = self.groups[index];
                for exit in set_bits(self.promising::<V, L, N>(index, &slopes) & lowered) {
                    let (strip, onward) = (group.strip(exit as usize), exits[exit as usize % N].get());
                    let first = strips.as_ptr().wrapping_add(strip as usize);
                    (0..size_of::<[L; STRIP]>() / 64).for_each(|line| prefetch(first.wrapping_byte_add(64 * line)));
                    reads.push(Read { strip: strip as u16, sources: group.sources as u16, onward });
                }
            }
        }
        let sources = rim.as_flattened_mut().as_chunks_mut::<STRIP>().0;
        for read in &*reads {
            let (costs, strip) =
                (&mut sources[usize::from(read.sources) % (4 * N / STRIP)], &strips[usize::from(read.strip)]);
            for index in 0..STRIP / LANES {
                V::load(costs, index).min(V::load(strip, index).add(V::splat(L::of(read.onward)))).store(costs, index);
            }
        }
        for side in Side::ALL {
            self.walk(side).relax::<V>(&mut rim[side as usize]);
        }
        reads.len()
    }

    /// Finds a lane of the rim by way of which the lane `source` of a side has the cost `cost`.
    pub fn exit<L: Lane, const N: usize>(
        &self,
        rim: &Rim<L, N>,
        (side, source): (Side, usize),
        cost: L,
    ) -> Option<(Side, usize)> {
        let (walk, costs) = (self.walk::<L, N>(side), &rim[side as usize]);
        let along = [(walk.back, source.wrapping_sub(1)), (walk.on, source + 1)].into_iter().zip(walk.onto);
        let mut along =
            along.filter(|((steps, _), _)| steps >> source & 1 != 0).map(|((_, next), onto)| (next, onto[next]));
        let lane = side as usize * N + source;
        let among = |exits: Side, every: bool| {
            let index = self.groups_of(exits).find(|index| self.groups[*index].sources as usize == lane / STRIP)?;
            let (group, onward) = (self.groups[index], &rim[exits as usize]);
            let promising = || vectorised!(V => self.promising::<V<L>, L, N>(index, &slopes::<V<L>, L, N>(onward)));
            let way = |exit: usize| self.lanes.lanes::<L>()[group.strip(exit) as usize * STRIP + lane % STRIP];
            let mut tried = set_bits(if every { group.kept } else { promising() }).map(|exit| exit as usize);
            tried.find(|exit| onward[*exit] < cost && onward[*exit] + way(*exit) == cost).map(|exit| (exits, exit))
        };
        let across = |every: bool| Side::ALL.into_iter().find_map(|exits| among(exits, every));
        // Costs that came in after the block's last expansion may hide the exit that it used.
        across(false)
            .or_else(|| along.find(|(next, step)| costs[*next] + *step == cost).map(|(next, _)| (side, next)))
            .or_else(|| across(true))
    }
}

/// Returns by how much each of `costs` is above the one before it, and the one after it.
#[inline(always)]
fn slopes<V: Vector<Lane = L>, L: Lane, const N: usize>(costs: &[L; N]) -> [[L; N]; 2] {
    let (mut slopes, beyond) = ([[L::ZERO; N]; 2], V::splat(L::INFINITE));
    for index in 0..N / LANES {
        let here = V::load(costs, index);
        let before = if index == 0 { beyond } else { V::load(costs, index - 1) };
        let after = if index + 1 == N / LANES { beyond } else { V::load(costs, index + 1) };
        here.sub(here.shifted_up(before)).store(&mut slopes[0], index);
        here.sub(here.shifted_down(after)).store(&mut slopes[1], index);
    }
    slopes
}
