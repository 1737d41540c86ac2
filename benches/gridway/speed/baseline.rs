//! What a Rust game server would do without gridway: the `pathfinding` crate, in process.

use std::hint::black_box;
use std::time::Instant;

use gridway::engine::{GridKind, Shape};
use pathfinding::prelude::{astar, dijkstra_all};

use super::level::{Cell, Level, Query};

/// The costs of a straight step and a diagonal one. Their ratio is √2 to five parts in 10⁸, and any
/// path's cost fits in 32 bits.
pub const STRAIGHT: u32 = 2378;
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

    /// Times `answer` by the clock, in this process.
    pub fn in_process(rounds: &[Vec<Query>], mut answer: impl FnMut(Query) -> Option<f64>) -> Self {
        Self::best(rounds, |round| {
            let began = Instant::now();
            let costs = round.iter().map(|query| answer(*query)).collect();
            (began.elapsed().as_secs_f64(), costs)
        })
    }

    /// Checks that every cost is that of `baseline`, and returns the microseconds a query.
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

pub trait Price: Fn(u32, u32, u32) -> Option<u32> + Copy {}
impl<F: Fn(u32, u32, u32) -> Option<u32> + Copy> Price for F {}

#[inline(always)]
fn priced(from: u32, steps: impl Iterator<Item = (u32, u32)>, price: impl Price) -> impl Iterator<Item = (u32, u32)> {
    steps.filter_map(move |(to, cost)| Some((to, price(from, to, cost)?)))
}

/// A level as the crate searches it quickest: a node is an index into costs with a blocked border.
pub struct Baseline {
    costs: Vec<u8>,
    stride: u32,
    shape: Shape,
    periods: (i32, i32),
}

impl Baseline {
    pub fn new(level: &Level) -> Self {
        let cells = (-1..=level.height).flat_map(|y| (-1..=level.width).map(move |x| (x, y)));
        let costs = cells.map(|cell| level.cost(cell)).collect();
        Self { costs, stride: level.width as u32 + 2, shape: level.shape, periods: level.periods() }
    }

    pub fn nodes(&self) -> usize {
        self.costs.len()
    }

    pub fn node(&self, (x, y): Cell) -> u32 {
        (y + 1) as u32 * self.stride + (x + 1) as u32
    }

    #[inline(always)]
    pub fn cell(&self, node: u32) -> Cell {
        ((node % self.stride) as i32 - 1, (node / self.stride) as i32 - 1)
    }

    /// What a step left, right, up and down adds to a node. It may cross a seam if the level `WRAPS`.
    #[inline(always)]
    fn offsets<const WRAPS: bool>(&self, node: u32) -> [i32; 4] {
        let ((x, y), (across, down), stride) = (self.cell(node), self.periods, self.stride as i32);
        let back = |along: i32, period: i32| if WRAPS && along == 0 { period - 1 } else { -1 };
        let on = |along: i32, period: i32| if WRAPS && along == period - 1 { 1 - period } else { 1 };
        [back(x, across), on(x, across), back(y, down) * stride, on(y, down) * stride]
    }

    /// The shorter way round of going `offset` along an axis that repeats after `period`, or never if that is 0.
    #[inline(always)]
    fn apart<const WRAPS: bool>(offset: i32, period: i32) -> u32 {
        if WRAPS { offset.unsigned_abs().min(period.abs_diff(offset.abs())) } else { offset.unsigned_abs() }
    }

    #[inline(always)]
    fn successors<const WRAPS: bool>(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + use<WRAPS> {
        let (mut found, mut count) = ([(0, 0); 8], 0);
        let mut add = |offset: i32, length: u32| {
            let to = node.wrapping_add_signed(offset);
            let cost = u32::from(self.costs[to as usize]);
            if cost > 0 {
                found[count] = (to, length * cost);
                count += 1;
            }
            cost > 0
        };
        let [west, east, north, south] = self.offsets::<WRAPS>(node);
        let (left, right) = (add(west, STRAIGHT), add(east, STRAIGHT));
        let (up, down) = (add(north, STRAIGHT), add(south, STRAIGHT));
        for (open, offset) in [
            (left && up, north + west),
            (right && up, north + east),
            (left && down, south + west),
            (right && down, south + east),
        ] {
            if open {
                add(offset, DIAGONAL);
            }
        }
        found.into_iter().take(count)
    }

    /// The heuristic for a search on squares that ends at `goal`.
    fn octile<const WRAPS: bool>(&self, goal: u32) -> impl Fn(&u32) -> u32 {
        let (goal, (across, down)) = (self.cell(goal), self.periods);
        move |node| {
            let (x, y) = self.cell(*node);
            let (dx, dy) = (Self::apart::<WRAPS>(x - goal.0, across), Self::apart::<WRAPS>(y - goal.1, down));
            STRAIGHT * dx.max(dy) + (DIAGONAL - STRAIGHT) * dx.min(dy)
        }
    }

    pub fn path(&self, query: Query) -> Option<f64> {
        self.priced_path(query, |_, _, cost| Some(cost))
    }

    /// `price` gets the two nodes of a step and its usual cost. It returns a cost that is no lower, or forbids the step.
    pub fn priced_path(&self, query: Query, price: impl Price) -> Option<f64> {
        let cost = match (self.shape.kind, self.shape.wrap) {
            (GridKind::Square, None) => self.on_squares::<false>(query, price),
            (GridKind::Square, Some(_)) => self.on_squares::<true>(query, price),
            (GridKind::HexOddRows, None) => self.on_hexagons::<false, false>(query, price),
            (GridKind::HexOddColumns, Some(_)) => self.on_hexagons::<true, true>(query, price),
            _ => panic!("no part measures {:?}", self.shape),
        };
        cost.map(|cost| f64::from(cost) / f64::from(STRAIGHT))
    }

    fn on_squares<const WRAPS: bool>(&self, (start, goal): Query, price: impl Price) -> Option<u32> {
        let (start, end) = (self.node(start), self.node(goal));
        let successors = |&node: &u32| priced(node, self.successors::<WRAPS>(node), price);
        black_box(astar(&start, successors, self.octile::<WRAPS>(end), |node| *node == end)).map(|found| found.1)
    }

    /// The odd rows are shifted, or the odd `COLUMNS`.
    fn on_hexagons<const WRAPS: bool, const COLUMNS: bool>(
        &self,
        (start, goal): Query,
        price: impl Price,
    ) -> Option<u32> {
        let in_rows = |(x, y): Cell| if COLUMNS { (y, x) } else { (x, y) };
        let doubled = |cell: Cell| (2 * in_rows(cell).0 + (in_rows(cell).1 & 1), in_rows(cell).1);
        let distance = |node: &u32| {
            let ((u, v), (goal_u, goal_v), (along, across)) =
                (doubled(self.cell(*node)), doubled(goal), in_rows(self.periods));
            let (du, dv) = (Self::apart::<WRAPS>(u - goal_u, 2 * along), Self::apart::<WRAPS>(v - goal_v, across));
            STRAIGHT * dv.max((du + dv) / 2)
        };
        let successors = |&node: &u32| {
            let [west, east, north, south] = self.offsets::<WRAPS>(node);
            let [back, on, before, after] =
                if COLUMNS { [north, south, west, east] } else { [west, east, north, south] };
            let aside = if in_rows(self.cell(node)).1 & 1 == 1 { on } else { back };
            let next =
                [back, on, before, after, before + aside, after + aside].map(|offset| node.wrapping_add_signed(offset));
            let steps = next.into_iter().map(|to| (to, STRAIGHT * u32::from(self.costs[to as usize])));
            priced(node, steps.filter(|(_, cost)| *cost > 0), price)
        };
        let (start, end) = (self.node(start), self.node(goal));
        black_box(astar(&start, successors, distance, |node| *node == end)).map(|found| found.1)
    }

    /// The cost and the turns of a cheapest path, if each turn costs `turn_cost`. A state is a node and the step that
    /// led to it, and costs are finer, so that a tiny turn cost counts.
    pub fn turning_path(&self, (start, goal): Query, turn_cost: f64) -> Option<(f64, usize)> {
        let (goal, fine) = (self.node(goal), |cost: u32| u64::from(cost) << 20);
        let (octile, turn) = (self.octile::<false>(goal), (turn_cost * fine(STRAIGHT) as f64) as u64);
        let successors = |&(node, last): &(u32, u32)| {
            self.successors::<false>(node).map(move |(to, cost)| {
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

    /// Returns how many cells can be reached from a cell, with that cell.
    pub fn flood(&self, from: Cell) -> usize {
        black_box(dijkstra_all(&self.node(from), |node| self.successors::<false>(*node))).len() + 1
    }
}
