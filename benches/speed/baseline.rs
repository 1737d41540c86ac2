//! What a Rust game server would do without gridway: the `pathfinding` crate, in process.

use std::hint::black_box;
use std::time::Instant;

use pathfinding::prelude::{astar, dijkstra_all};

use crate::level::{Cell, Level, Query};

/// Their ratio is √2 to five parts in 10⁸, and any path's cost fits in 32 bits.
const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;

/// The microseconds a query of the quickest round, and the cost of each query of each round.
pub struct Timed {
    pub micros: f64,
    pub costs: Vec<Vec<Option<f64>>>,
}

impl Timed {
    /// `run` answers one round and says how many seconds that took.
    pub fn best(rounds: &[Vec<Query>], mut run: impl FnMut(&[Query]) -> (f64, Vec<Option<f64>>)) -> Self {
        let (times, costs): (Vec<f64>, _) = rounds.iter().map(|round| run(round)).unzip();
        let micros = times.iter().zip(rounds).map(|(seconds, round)| seconds * 1e6 / round.len() as f64);
        Self { micros: micros.fold(f64::INFINITY, f64::min), costs }
    }

    /// By the clock, in this process.
    pub fn in_process(rounds: &[Vec<Query>], mut answer: impl FnMut(Query) -> Option<f64>) -> Self {
        Self::best(rounds, |round| {
            let began = Instant::now();
            let costs = round.iter().map(|query| answer(*query)).collect();
            (began.elapsed().as_secs_f64(), costs)
        })
    }

    /// The time, once every cost is found to be that of `baseline`.
    pub fn checked(self, baseline: &Self) -> f64 {
        assert_same(&self.costs.concat(), &baseline.costs.concat());
        self.micros
    }
}

pub fn assert_same(costs: &[Option<f64>], expected: &[Option<f64>]) {
    assert_eq!(costs.len(), expected.len());
    for (cost, expected) in costs.iter().zip(expected) {
        let same =
            cost.zip(*expected).map_or(cost == expected, |(cost, expected)| (cost - expected).abs() <= 1e-6 * expected);
        assert!(same, "gridway says {cost:?} and the baseline {expected:?}");
    }
}

/// A level as the crate searches it quickest: a node is an index into costs with a blocked border.
pub struct Baseline {
    costs: Vec<u8>,
    stride: u32,
}

impl Baseline {
    pub fn new(level: &Level) -> Self {
        let cells = (-1..=level.height).flat_map(|y| (-1..=level.width).map(move |x| (x, y)));
        Self { costs: cells.map(|cell| level.cost(cell)).collect(), stride: level.width as u32 + 2 }
    }

    fn node(&self, (x, y): Cell) -> u32 {
        (y + 1) as u32 * self.stride + (x + 1) as u32
    }

    #[inline(always)]
    fn successors(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (mut found, mut count) = ([(0, 0); 8], 0);
        let mut add = |to: u32, length: u32| {
            let cost = u32::from(self.costs[to as usize]);
            if cost > 0 {
                found[count] = (to, length * cost);
                count += 1;
            }
            cost > 0
        };
        let (above, below) = (node - self.stride, node + self.stride);
        let (left, right, up, down) =
            (add(node - 1, STRAIGHT), add(node + 1, STRAIGHT), add(above, STRAIGHT), add(below, STRAIGHT));
        for (open, to) in
            [(left && up, above - 1), (right && up, above + 1), (left && down, below - 1), (right && down, below + 1)]
        {
            if open {
                add(to, DIAGONAL);
            }
        }
        found.into_iter().take(count)
    }

    /// The heuristic for a search that ends at `goal`.
    fn octile(&self, goal: u32) -> impl Fn(&u32) -> u32 {
        let (goal_x, goal_y) = (goal % self.stride, goal / self.stride);
        move |node| {
            let (dx, dy) = ((node % self.stride).abs_diff(goal_x), (node / self.stride).abs_diff(goal_y));
            STRAIGHT * dx.max(dy) + (DIAGONAL - STRAIGHT) * dx.min(dy)
        }
    }

    pub fn path(&self, (start, goal): Query) -> Option<f64> {
        let (start, goal) = (self.node(start), self.node(goal));
        let found = black_box(astar(&start, |node| self.successors(*node), self.octile(goal), |node| *node == goal));
        found.map(|(_, cost)| f64::from(cost) / f64::from(STRAIGHT))
    }

    /// The cost and the turns of a cheapest path, if each turn costs `turn_cost`. A state is a node and the step that
    /// led to it, and costs are finer, so that a tiny turn cost counts.
    pub fn turning_path(&self, (start, goal): Query, turn_cost: f64) -> Option<(f64, usize)> {
        let (goal, fine) = (self.node(goal), |cost: u32| u64::from(cost) << 20);
        let (octile, turn) = (self.octile(goal), (turn_cost * fine(STRAIGHT) as f64) as u64);
        let successors = |&(node, last): &(u32, u32)| {
            self.successors(node).map(move |(to, cost)| {
                let step = to.wrapping_sub(node);
                ((to, step), fine(cost) + if last == 0 || last == step { 0 } else { turn })
            })
        };
        let (states, cost) =
            astar(&(self.node(start), 0), successors, |state| fine(octile(&state.0)), |state| state.0 == goal)?;
        let turns = states[1..].windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
        Some((cost as f64 / fine(STRAIGHT) as f64, turns))
    }

    pub fn time(&self, rounds: &[Vec<Query>]) -> Timed {
        Timed::in_process(rounds, |query| self.path(query))
    }

    /// Returns how many cells it reached.
    pub fn flood(&self, from: Cell) -> usize {
        black_box(dijkstra_all(&self.node(from), |node| self.successors(*node))).len() + 1
    }
}
