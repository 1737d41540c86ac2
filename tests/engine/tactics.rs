//! Ranges, allies, zones of control and turns, written out as plainly as they can be, and drawn at random.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use fastrand::Rng;
use gridway::engine::{Area, GoalRange, Point, RangeShape, Tactics};

use crate::oracle::{Oracle, World, cells, within};
use crate::points::random_points;
use crate::random::{self, one_in, pick};

impl World {
    /// How far apart two cells are for a range of this `shape`.
    pub fn distance(&self, shape: Option<RangeShape>, a: Point, b: Point) -> f64 {
        let along = |a: i32, b: i32, wraps: bool, side: i32| match (a - b).abs() {
            direct if wraps => direct.min(side - direct),
            direct => direct,
        };
        let dx = along(a.x, b.x, self.wraps().0, self.area.width);
        let dy = along(a.y, b.y, self.wraps().1, self.area.height);
        match shape {
            None | Some(RangeShape::Square) => self.range_between(a, b).into(),
            Some(RangeShape::Diamond) => (dx + dy).into(),
            Some(RangeShape::Circle) => f64::from(dx * dx + dy * dy).sqrt(),
        }
    }

    /// Each cell that a unit at `at` covers, with each cell of `goal` on the unit's floor.
    pub fn pairs(&self, at: Point, goal: Area) -> impl Iterator<Item = (Point, Point)> {
        let own = cells(self.covered(at)).filter(|own| within(self.area, *own));
        own.flat_map(move |own| cells(goal).map(move |cell| (own, self.fold(cell))))
            .filter(move |(_, cell)| self.share_floor(at, *cell))
    }

    /// The positions at which a unit has a cell in one of `areas`, apart from its start.
    pub fn zone(&self, areas: Option<&[Area]>, start: Point) -> HashSet<Point> {
        let marked = areas.unwrap_or_default().iter().flat_map(|area| self.cells_in(*area));
        let covering =
            |cell: Point| cells(Area::new(cell.x - self.size + 1, cell.y - self.size + 1, self.size, self.size));
        marked.flat_map(covering).filter(|at| *at != start).collect()
    }

    /// Whether a unit at `at` is at least `min_range` from every goal.
    pub fn keeps_off(&self, at: Point, goals: &[Area], range: GoalRange) -> bool {
        let mut pairs = goals.iter().flat_map(|goal| self.pairs(at, *goal));
        range.min.is_none_or(|min| pairs.all(|(own, cell)| self.distance(range.shape, own, cell) >= min.into()))
    }
}

impl Oracle<'_> {
    /// Whether a unit at `at` is in `goal`, or within `range` of it.
    pub fn reaches(&self, at: Point, goal: Area, range: GoalRange, in_sight: bool) -> bool {
        let world = self.world;
        let Some(max) = range.max else { return range.min.is_some() || cells(goal).any(|cell| world.fold(cell) == at) };
        let mut pairs = world.pairs(at, goal);
        pairs.any(|(own, cell)| {
            world.distance(range.shape, own, cell) <= max.into() && (!in_sight || self.sees(own, cell))
        })
    }

    pub fn arrives(&self, at: Point, goals: &[Area], range: GoalRange, in_sight: bool) -> bool {
        goals.iter().any(|goal| self.reaches(at, *goal, range, in_sight)) && self.world.keeps_off(at, goals, range)
    }

    /// The least cost from `start` to each position, in reading order, with turns, stops and movement points.
    pub fn dijkstra_with(&self, start: Point, tactics: &Tactics) -> Vec<Option<f64>> {
        let (world, mut done) = (self.world, HashSet::new());
        let (stops, mut least) = (world.zone(tactics.stop_at.as_deref(), start), vec![None; world.terrain.len()]);
        if let Some(rules) = tactics.movement_points {
            return self.fewest_points(start, rules, &stops);
        }
        let mut open = BinaryHeap::from([Reverse((0_u64, start, tactics.heading))]);
        while let Some(Reverse((bits, at, heading))) = open.pop() {
            let cost = f64::from_bits(bits);
            least[world.index(at)].get_or_insert(cost);
            if !done.insert((at, heading.filter(|_| tactics.turn_cost > 0.0))) || stops.contains(&at) {
                continue;
            }
            for (to, link) in self.links_from(at) {
                open.push(Reverse(((cost + link).to_bits(), to, None)));
            }
            for digit in 1..=8 {
                let Some((to, step)) = world.next(at, digit).and_then(|to| Some((to, self.step(at, to)?))) else {
                    continue;
                };
                let turn = if heading.is_some_and(|heading| heading != digit as u64) { tactics.turn_cost } else { 0.0 };
                open.push(Reverse(((cost + step + turn).to_bits(), to, Some(digit as u64))));
            }
        }
        least
    }
}

pub fn random_range(rng: &mut Rng, world: &World) -> GoalRange {
    let max = pick(rng, &[None, None, None, None, Some(0), Some(1), Some(1), Some(4), Some(9)]);
    let shape = pick(rng, &[None, Some(RangeShape::Square), Some(RangeShape::Diamond), Some(RangeShape::Circle)]);
    let min = one_in(rng, 5).then(|| rng.u32(..=max.unwrap_or(12)));
    GoalRange { max, min, shape: shape.filter(|_| !world.is_hexagonal()) }
}

/// Areas here and there, some of them off the map or at one of `spots`.
pub fn random_zone(rng: &mut Rng, world: &World, spots: &[Point]) -> Vec<Area> {
    let area = |rng: &mut Rng| {
        let Point { x, y } = if one_in(rng, 3) { pick(rng, spots) } else { random::point(rng, world) };
        Area::new(x - rng.i32(0..3), y - rng.i32(0..3), rng.i32(1..=4), rng.i32(1..=4))
    };
    (0..pick(rng, &[0, 1, 3, 14])).map(|_| area(rng)).collect()
}

pub fn random_tactics(rng: &mut Rng, world: &World, spots: &[Point]) -> Tactics {
    let step = world.straight_cost * world.costs[0].unwrap_or(1.0);
    let digits: Vec<u64> = (1..=8).filter(|digit| world.beside(spots[0], *digit as usize).is_some()).collect();
    // The oracle takes long over the turns of a large map.
    let has_turns = world.terrain.len() < 3000 && rng.bool();
    Tactics {
        pass_only: rng.bool().then(|| random_zone(rng, world, spots).into()),
        stop_at: rng.bool().then(|| random_zone(rng, world, spots).into()),
        turn_cost: if has_turns { (step * pick(rng, &[0.01, 0.5, 1.0, 4.0, 1e12])).min(10_000.0) } else { 0.0 },
        heading: rng.bool().then(|| pick(rng, &digits)),
        movement_points: (!has_turns && rng.bool()).then(|| random_points(rng, world)),
    }
}
