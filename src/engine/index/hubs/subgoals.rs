//! The subgoal graph: the positions where an obstacle can force a turn, and the lines between them.

use super::MemoryLimit;
use crate::engine::budget::Budget;
use crate::engine::geometry::Pos;
use crate::engine::index::BuildAborted;
use crate::engine::moves::scanner::{ScanLimits, Scanner};
use crate::engine::topology::StepCosts;
use crate::engine::topology::canonical::{arrival, bend, forces_a_turn};
use crate::engine::topology::square::{SquareGrid, openings};
use crate::engine::topology::{Diagonal, Dir, Dirs};
use crate::engine::view::bit_grid::BitGrid;
use crate::engine::view::bitmap::set_bits;

/// What a subgoal takes at the least by the time it is contracted.
const NODE_BYTES: usize = 256;

/// An edge, seen from one end.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub to: u32,
    pub length: u32,
}

pub(super) struct Graph {
    pub positions: Vec<Pos>,
    /// The canonical way along each line is clear from both ends.
    pub lines: Vec<Vec<Line>>,
    pub slack: Vec<Slack>,
    rule: Diagonal,
}

/// For each step off a position, the others that make a slack turn with it: their far ends are
/// nearer to each other than by way of the position.
pub(super) struct Slack([u16; 9]);

impl Slack {
    fn new(rule: Diagonal, steps: StepCosts, around: u16) -> Self {
        let is_free = |pos: Pos| around & Dir::new(pos.x, pos.y).bit() != 0;
        let is_slack = |a: Dir, b: Dir| {
            let (from, to) = (Pos::default().step(a), Pos::default().step(b));
            let corners = usize::from(is_free(Pos::new(from.x, to.y))) + usize::from(is_free(Pos::new(to.x, from.y)));
            let open = match (from.x.abs_diff(to.x), from.y.abs_diff(to.y)) {
                (0, 0) | (0, 1) | (1, 0) => true,
                (1, 1) => rule != Diagonal::Never && (corners == 2 || rule != Diagonal::OnlyWhenNoObstacles),
                (0, 2) | (2, 0) => is_free(Pos::new((from.x + to.x) / 2, (from.y + to.y) / 2)),
                _ => false,
            };
            open && steps.octile(from, to) < steps.octile(from, Pos::default()) + steps.octile(Pos::default(), to)
        };
        Self(std::array::from_fn(|a| {
            Dirs::ALL.filter(|b| is_slack(Dir(a as u8), *b)).fold(0, |slack, b| slack | b.bit())
        }))
    }

    /// The steps that make a slack turn with any of `exits`.
    pub fn with(&self, exits: Dirs) -> Dirs {
        Dirs(exits.fold(0, |slack, exit| slack | self.0[usize::from(exit.0)]))
    }
}

/// From a subgoal's position to its number: a hash table whose lookups mostly read one cache line.
#[derive(Debug)]
pub(super) struct SubgoalIds {
    slots: Vec<(u32, u32)>,
}

/// No position has this key, as a map's side is at most 65,535.
const VACANT: u32 = u32::MAX;

impl SubgoalIds {
    pub fn new(positions: &[Pos]) -> Self {
        let mut ids = Self { slots: vec![(VACANT, 0); (2 * positions.len() + 1).next_power_of_two()] };
        for (pos, node) in positions.iter().zip(0..) {
            let slot = ids.slot(*pos);
            ids.slots[slot] = (pos.key(), node);
        }
        ids
    }

    #[inline]
    fn slot(&self, pos: Pos) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = (u64::from(pos.key()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & mask;
        while ![pos.key(), VACANT].contains(&self.slots[slot].0) {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> Option<u32> {
        let (key, node) = self.slots[self.slot(pos)];
        (key != VACANT).then_some(node)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.slots)
    }
}

/// Whether a free position with these cells `around` is a jump point from any direction.
#[inline]
pub(super) fn is_subgoal(rule: Diagonal, around: u16) -> bool {
    Dirs(openings(rule, around) & around).any(|back| forces_a_turn(rule, back.opposite(), around))
}

/// Stops scans at every subgoal, not only at those that force a turn from their direction.
struct AtSubgoals<'a> {
    /// The free positions that are no subgoals.
    passable: &'a BitGrid,
}

impl ScanLimits for AtSubgoals<'_> {
    fn longest_run(&self) -> i32 {
        i32::MAX
    }

    fn longest_sweep(&self, _: Pos, _: Dir) -> i32 {
        i32::MAX
    }

    #[inline]
    fn at(&self, pos: Pos) -> bool {
        !self.passable.rows.get(pos)
    }

    #[inline]
    fn along(&self, pos: Pos, dir: Dir, reach: i32) -> Option<i32> {
        Some(self.passable.run(pos, dir, reach) + 1).filter(|steps| *steps <= reach)
    }
}

fn find_subgoals(
    free: &BitGrid,
    rule: Diagonal,
    memory: &mut MemoryLimit,
    budget: &mut Budget,
) -> Result<Vec<Pos>, BuildAborted> {
    let (rows, map) = (&free.rows, free.rows.bounds());
    let mut positions = Vec::new();
    for y in 0..map.height() {
        budget.spend(1 + map.width() as u64 / 16)?;
        memory.hold(positions.len() * NODE_BYTES)?;
        for column in 0..=map.max.x >> 6 {
            let by_walls = set_bits(rows.beside_blocked(y, column)).map(|x| Pos::new(column * 64 + x, y));
            positions.extend(by_walls.filter(|pos| is_subgoal(rule, rows.around(*pos))));
        }
    }
    Ok(positions)
}

impl Graph {
    pub fn find(
        free: &BitGrid,
        rule: Diagonal,
        steps: StepCosts,
        memory: &mut MemoryLimit,
        budget: &mut Budget,
    ) -> Result<Self, BuildAborted> {
        let positions = find_subgoals(free, rule, memory, budget)?;
        let (ids, mut passable) = (SubgoalIds::new(&positions), free.clone());
        positions.iter().for_each(|pos| passable.clear((*pos).into()));
        let mut buffer = Vec::new();
        let mut scanner = Scanner::new(free, rule, AtSubgoals { passable: &passable }, &mut buffer);
        let mut seen: Vec<Vec<u32>> = Vec::with_capacity(positions.len());
        let mut bytes = positions.len() * NODE_BYTES;
        for pos in &positions {
            budget.spend(4 * scanner.scan(*pos, Dir::STAY))?;
            let mut others: Vec<u32> = scanner.found.iter().filter_map(|pos| ids.get(*pos)).collect();
            others.sort_unstable();
            bytes += 12 * others.len();
            memory.hold(bytes)?;
            seen.push(others);
        }
        // If only one end sees the other, the way back passes a subgoal, and two shorter lines serve.
        let mut lines = Vec::with_capacity(seen.len());
        for ((others, pos), node) in seen.iter().zip(&positions).zip(0..) {
            budget.spend(others.len() as u64)?;
            let mutual = others.iter().filter(|other| seen[**other as usize].binary_search(&node).is_ok());
            lines.push(
                mutual.map(|&to| Line { to, length: steps.octile(*pos, positions[to as usize]) as u32 }).collect(),
            );
        }
        drop(seen);
        drop_detourable(&mut lines, budget)?;
        let slack = positions.iter().map(|pos| Slack::new(rule, steps, free.rows.around(*pos))).collect();
        Ok(Self { positions, lines, slack, rule })
    }

    /// The first steps from one end of a line: of its own canonical way, and of the other end's.
    pub fn exits(&self, from: u32, to: u32) -> Dirs {
        let (from, to) = (self.positions[from as usize], self.positions[to as usize]);
        let turn = bend(self.rule, from, to);
        Dirs(from.toward(if turn == from { to } else { turn }).bit() | arrival(self.rule, to, from).opposite().bit())
    }
}

/// Drops each line that is no shorter than two others in a row.
fn drop_detourable(all: &mut [Vec<Line>], budget: &mut Budget) -> Result<(), BuildAborted> {
    let mut by_two = vec![0; all.len()];
    let mut needless = Vec::new();
    for (lines, node) in all.iter().zip(0..) {
        lines.iter().for_each(|line| by_two[line.to as usize] = u32::MAX);
        for first in lines {
            budget.spend(1 + all[first.to as usize].len() as u64 / 32)?;
            for second in &all[first.to as usize] {
                by_two[second.to as usize] = by_two[second.to as usize].min(first.length + second.length);
            }
        }
        needless
            .extend(lines.iter().filter(|line| by_two[line.to as usize] <= line.length).map(|line| (node, line.to)));
    }
    for group in needless.chunk_by(|a: &(usize, u32), b| a.0 == b.0) {
        all[group[0].0].retain(|line| group.binary_search_by_key(&line.to, |needless| needless.1).is_err());
    }
    Ok(())
}
