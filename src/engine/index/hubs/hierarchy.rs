//! The contraction hierarchy as queries read it: nodes numbered from the top, each with its edges
//! upward, and the turns along each edge.

use std::ops::Range;

use super::MemoryLimit;
use super::contraction::{Contracted, Edge, WHOLE};
use crate::engine::budget::Budget;
use crate::engine::cpu::prefetch;
use crate::engine::geometry::Pos;
use crate::engine::index::BuildAborted;
use crate::engine::path::Path;
use crate::engine::topology::canonical::bend;
use crate::engine::topology::{Diagonal, Topology};
use crate::engine::view::bit_grid::BitGrid;

/// The share of the memory that may go to turns written out.
const TURNS_SHARE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Up {
    pub to: u32,
    pub length: u32,
}

/// How to walk an edge from its lower end to its upper one.
#[derive(Clone, Copy, Debug)]
enum Course {
    /// Its corners, both ends included, are written out in `turns`.
    Written { first: u32, count: u32 },
    /// Down one edge to the node that it skips, and up another.
    Halves([u32; 2]),
}

#[derive(Debug)]
pub(super) struct Hierarchy {
    pub positions: Vec<Pos>,
    /// The edges of node `n` end at `ends[n]`, and start at `ends[n + 1]`: the top's come last.
    ends: Vec<u32>,
    pub ups: Vec<Up>,
    courses: Vec<Course>,
    turns: Vec<u32>,
}

/// The most corners that an edge may have if all such edges are to fit in `most_turns`.
fn longest_written(counts: &[u32], most_turns: usize) -> u32 {
    let fits = |longest: &u32| {
        counts.iter().filter(|count| *count <= longest).map(|count| *count as usize).sum::<usize>() <= most_turns
    };
    (2..16).rev().map(|power| 1 << power).find(fits).unwrap_or(3)
}

impl Hierarchy {
    pub fn new(
        contracted: Contracted,
        positions: &[Pos],
        free: &BitGrid,
        rule: Diagonal,
        memory: &mut MemoryLimit,
        budget: &mut Budget,
    ) -> Result<Self, BuildAborted> {
        let Contracted { order, edges } = contracted;
        let mut ranks = vec![0; order.len()];
        order.iter().rev().zip(0..).for_each(|((node, _), rank)| ranks[*node as usize] = rank);
        let mut ends = Vec::with_capacity(order.len() + 1);
        ends.push(edges.len() as u32);
        order.iter().rev().for_each(|(_, count)| ends.push(ends[ends.len() - 1] - count));
        let mut counts: Vec<u32> = Vec::with_capacity(edges.len());
        for edge in &edges {
            counts.push(
                Some(edge.halves)
                    .filter(|halves| *halves != WHOLE)
                    .map_or(3, |[down, up]| (counts[down as usize] + counts[up as usize] - 1).min(1 << 20)),
            );
        }
        let longest = longest_written(&counts, memory.most / TURNS_SHARE / size_of::<u32>());
        let mut built = Self {
            positions: order.iter().rev().map(|(node, _)| positions[*node as usize]).collect(),
            ends,
            ups: edges.iter().map(|edge| Up { to: ranks[edge.upper as usize], length: edge.length }).collect(),
            courses: Vec::with_capacity(edges.len()),
            turns: Vec::new(),
        };
        let lower_ends =
            order.iter().flat_map(|(node, count)| std::iter::repeat_n(positions[*node as usize], *count as usize));
        for ((edge, count), from) in edges.iter().zip(counts).zip(lower_ends) {
            budget.spend(1 + u64::from(count.min(longest)) / 16)?;
            let course = match edge.halves {
                halves if count > longest => Course::Halves(halves),
                _ => built.write(edge, from, positions[edge.upper as usize], free, rule),
            };
            built.courses.push(course);
            memory.hold(built.bytes() + size_of_val(&*edges))?;
        }
        built.turns.shrink_to_fit();
        Ok(built)
    }

    /// Writes out the corners of `edge` in `turns`.
    fn write(&mut self, edge: &Edge, from: Pos, to: Pos, free: &BitGrid, rule: Diagonal) -> Course {
        let mut path = Path::at(Topology::Square(rule), from);
        match edge.halves {
            WHOLE => [bend(rule, from, to), to].into_iter().for_each(|corner| path.go(corner)),
            [down, up] => {
                self.walk(down, false, &mut path);
                self.walk(up, true, &mut path);
                path.straighten(|from, to| free.is_walkable(rule, from, to));
            }
        }
        let first = self.turns.len() as u32;
        self.turns.extend(path.corners.iter().map(|pos| pos.key()));
        Course::Written { first, count: path.corners.len() as u32 }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub fn edges_of(&self, node: u32) -> Range<usize> {
        self.ends[node as usize + 1] as usize..self.ends[node as usize] as usize
    }

    /// Starts to load where the turns of `edge` are.
    #[inline]
    pub fn prefetch_course(&self, edge: u32) {
        prefetch(&self.courses[edge as usize]);
    }

    /// Starts to load those turns.
    #[inline]
    pub fn prefetch_turns(&self, edge: u32) {
        if let Course::Written { first, .. } = self.courses[edge as usize] {
            prefetch(&self.turns[first as usize]);
        }
    }

    /// Takes `path`, which ends at one end of `edge`, on to the other.
    pub fn walk(&self, edge: u32, upward: bool, path: &mut Path) {
        match self.courses[edge as usize] {
            Course::Written { first, count } => {
                let corners = self.turns[first as usize..][..count as usize].iter().map(|key| Pos::from_key(*key));
                if upward {
                    path.follow_straightened(corners.skip(1))
                } else {
                    path.follow_straightened(corners.rev().skip(1))
                }
            }
            Course::Halves([to_lower, to_upper]) => {
                let (down, up) = if upward { (to_lower, to_upper) } else { (to_upper, to_lower) };
                self.walk(down, false, path);
                self.walk(up, true, path);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.positions)
            + size_of_val(&*self.ends)
            + size_of_val(&*self.ups)
            + size_of_val(&*self.courses)
            + size_of_val(&*self.turns)
    }
}
