//! The subgoal graph: the positions where an obstacle can force a turn, and the lines between them.

use super::Room;
use crate::engine::budget::Budget;
use crate::engine::geometry::{Dir, Dirs, Pos};
use crate::engine::index::GaveWay;
use crate::engine::map::Diagonal;
use crate::engine::search::expand::canonical::forces_a_turn;
use crate::engine::search::expand::jump::{Scanner, Stops};
use crate::engine::view::bitmap::set_bits;
use crate::engine::view::floor::openings;
use crate::engine::view::ground::Plane;
use crate::engine::view::tariff::Steps;

/// What a subgoal takes at the least by the time it is contracted.
const NODE_BYTES: usize = 256;

pub(super) struct Graph {
    pub positions: Vec<Pos>,
    /// For each subgoal, its neighbours and how far they are. The canonical way is clear both ways.
    pub neighbours: Vec<Vec<(u32, u32)>>,
}

/// From a subgoal's position to its number: a hash table whose lookups mostly read one cache line.
#[derive(Debug)]
pub(super) struct Places {
    slots: Vec<(u32, u32)>,
}

/// No position has this key, as a map's side is at most 65,535.
const VACANT: u32 = u32::MAX;

impl Places {
    pub fn new(positions: &[Pos]) -> Self {
        let mut places = Self { slots: vec![(VACANT, 0); (2 * positions.len() + 1).next_power_of_two()] };
        for (pos, node) in positions.iter().zip(0..) {
            let slot = places.slot(*pos);
            places.slots[slot] = (pos.key(), node);
        }
        places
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
    passable: &'a Plane,
}

impl Stops for AtSubgoals<'_> {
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

fn find_subgoals(free: &Plane, rule: Diagonal, room: &mut Room, budget: &mut Budget) -> Result<Vec<Pos>, GaveWay> {
    let (rows, map) = (&free.rows, free.rows.bounds());
    let mut positions = Vec::new();
    for y in 0..map.height() {
        budget.spend(1 + map.width() as u64 / 16)?;
        room.hold(positions.len() * NODE_BYTES)?;
        for column in 0..=map.max.x >> 6 {
            let all_free = |column: i32| rows.word(y - 1, column) & rows.word(y, column) & rows.word(y + 1, column);
            let (before, here, after) = (all_free(column - 1), all_free(column), all_free(column + 1));
            let in_the_open = here & (here << 1 | before >> 63) & (here >> 1 | after << 63);
            let by_walls = set_bits(rows.word(y, column) & !in_the_open).map(|x| Pos::new(column * 64 + x, y));
            positions.extend(by_walls.filter(|pos| is_subgoal(rule, rows.around(*pos))));
        }
    }
    Ok(positions)
}

impl Graph {
    pub fn find(
        free: &Plane,
        rule: Diagonal,
        steps: Steps,
        room: &mut Room,
        budget: &mut Budget,
    ) -> Result<Self, GaveWay> {
        let positions = find_subgoals(free, rule, room, budget)?;
        let (places, mut passable) = (Places::new(&positions), free.clone());
        positions.iter().for_each(|pos| passable.clear((*pos).into()));
        let mut buffer = Vec::new();
        let mut scanner = Scanner { free, rule, stops: AtSubgoals { passable: &passable }, found: &mut buffer };
        let mut seen: Vec<Vec<u32>> = Vec::with_capacity(positions.len());
        let mut bytes = positions.len() * NODE_BYTES;
        for pos in &positions {
            budget.spend(4 + scanner.scan(*pos, Dir::STAY))?;
            let mut others: Vec<u32> = scanner.found.iter().filter_map(|pos| places.get(*pos)).collect();
            others.sort_unstable();
            bytes += 12 * others.len();
            room.hold(bytes)?;
            seen.push(others);
        }
        // If only one end sees the other, the way back passes a subgoal, and two shorter lines serve.
        let mut neighbours = Vec::with_capacity(seen.len());
        for ((others, pos), node) in seen.iter().zip(&positions).zip(0..) {
            budget.spend(others.len() as u64)?;
            let mutual = others.iter().filter(|other| seen[**other as usize].binary_search(&node).is_ok());
            neighbours
                .push(mutual.map(|other| (*other, steps.between(*pos, positions[*other as usize]) as u32)).collect());
        }
        drop(seen);
        drop_detourable(&mut neighbours, budget)?;
        Ok(Self { positions, neighbours })
    }
}

/// Drops each line that is no shorter than two others in a row.
fn drop_detourable(neighbours: &mut [Vec<(u32, u32)>], budget: &mut Budget) -> Result<(), GaveWay> {
    let mut by_two = vec![0; neighbours.len()];
    let mut needless = Vec::new();
    for (node, lines) in neighbours.iter().enumerate() {
        lines.iter().for_each(|(other, _)| by_two[*other as usize] = u32::MAX);
        for (middle, first) in lines {
            budget.spend(1 + neighbours[*middle as usize].len() as u64 / 32)?;
            for (other, second) in &neighbours[*middle as usize] {
                by_two[*other as usize] = by_two[*other as usize].min(first + second);
            }
        }
        needless.extend(
            lines.iter().filter(|(other, length)| by_two[*other as usize] <= *length).map(|line| (node as u32, line.0)),
        );
    }
    for group in needless.chunk_by(|a, b| a.0 == b.0) {
        neighbours[group[0].0 as usize].retain(|(other, _)| group.binary_search_by_key(other, |line| line.1).is_err());
    }
    Ok(())
}
