//! What a Rust game server would do without gridway: the `pathfinding` crate, in process.

use std::hint::black_box;
use std::time::Instant;

use pathfinding::prelude::{astar, dijkstra_all};

use crate::level::{Cell, Level, Query};

const STRAIGHT: u64 = 100_000_000;
const DIAGONAL: u64 = 141_421_356;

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

fn successors(level: &Level, (x, y): Cell) -> impl Iterator<Item = (Cell, u64)> + use<> {
    let mut found = [((0, 0), 0); 8];
    let mut count = 0;
    let mut add = |to: Cell, length: u64| {
        let cost = u64::from(level.cost(to));
        found[count] = (to, length * cost);
        count += usize::from(cost > 0);
        cost > 0
    };
    let [left, right, up, down] = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|to| add(to, STRAIGHT));
    for (open, to) in [
        (left && up, (x - 1, y - 1)),
        (right && up, (x + 1, y - 1)),
        (left && down, (x - 1, y + 1)),
        (right && down, (x + 1, y + 1)),
    ] {
        if open {
            add(to, DIAGONAL);
        }
    }
    found.into_iter().take(count)
}

pub fn path(level: &Level, (start, goal): Query) -> Option<f64> {
    let octile = |&(x, y): &Cell| {
        let (dx, dy) = (u64::from(x.abs_diff(goal.0)), u64::from(y.abs_diff(goal.1)));
        STRAIGHT * dx.max(dy) + (DIAGONAL - STRAIGHT) * dx.min(dy)
    };
    let found = black_box(astar(&start, |cell| successors(level, *cell), octile, |cell| *cell == goal));
    found.map(|(_, cost)| cost as f64 / STRAIGHT as f64)
}

pub fn time(level: &Level, rounds: &[Vec<Query>]) -> Timed {
    Timed::in_process(rounds, |query| path(level, query))
}

/// Returns how many cells it reached.
pub fn flood(level: &Level, from: Cell) -> usize {
    black_box(dijkstra_all(&from, |cell| successors(level, *cell))).len() + 1
}
