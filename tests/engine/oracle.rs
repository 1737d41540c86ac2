//! The movement rules, written out as plainly as they can be. Nothing here calls the engine.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use gridway::engine::{Area, Diagonal, Link, Overlay, Point};

/// A map under one set of rules.
#[derive(Clone, Debug)]
pub struct World {
    pub area: Area,
    /// In reading order: an index into `costs`.
    pub terrain: Vec<usize>,
    pub costs: Vec<Option<f64>>,
    pub diagonal: Diagonal,
    pub straight_cost: f64,
    pub diagonal_cost: f64,
    pub size: i32,
    pub links: Vec<Link>,
    pub use_links: bool,
    /// The steps that fences forbid.
    pub fences: HashSet<(Point, Point)>,
}

pub fn cells(area: Area) -> impl Iterator<Item = Point> {
    (area.y..area.y + area.height).flat_map(move |y| (area.x..area.x + area.width).map(move |x| Point::new(x, y)))
}

pub fn within(area: Area, cell: Point) -> bool {
    (area.x..area.x + area.width).contains(&cell.x) && (area.y..area.y + area.height).contains(&cell.y)
}

impl World {
    pub fn index(&self, cell: Point) -> usize {
        ((cell.y - self.area.y) * self.area.width + cell.x - self.area.x) as usize
    }

    pub fn covered(&self, at: Point) -> Area {
        Area::new(at.x, at.y, self.size, self.size)
    }
}

/// A world with one request's obstacles and penalties.
pub struct Oracle<'a> {
    pub world: &'a World,
    cell_costs: Vec<Option<f64>>,
    position_costs: Vec<Option<f64>>,
}

impl<'a> Oracle<'a> {
    pub fn new(world: &'a World, overlay: &Overlay, start: Option<Point>) -> Self {
        let mut cell_costs: Vec<_> = world.terrain.iter().map(|terrain| world.costs[*terrain]).collect();
        for penalty in &overlay.penalties {
            for cell in cells(penalty.area).filter(|cell| within(world.area, *cell)) {
                cell_costs[world.index(cell)].iter_mut().for_each(|cost| *cost += penalty.cost);
            }
        }
        for cell in overlay.obstacles.iter().flat_map(|area| cells(*area)).filter(|cell| within(world.area, *cell)) {
            if !start.is_some_and(|start| within(world.covered(start), cell)) {
                cell_costs[world.index(cell)] = None;
            }
        }
        let mut oracle = Self { world, cell_costs, position_costs: Vec::new() };
        let dearest =
            |at| cells(world.covered(at)).try_fold(0.0, |most: f64, cell| Some(most.max(oracle.cell_cost(cell)?)));
        oracle.position_costs = cells(world.area).map(dearest).collect();
        oracle
    }

    fn cell_cost(&self, cell: Point) -> Option<f64> {
        if within(self.world.area, cell) { self.cell_costs[self.world.index(cell)] } else { None }
    }

    /// The cost of a position, if it is free.
    pub fn cost(&self, at: Point) -> Option<f64> {
        if within(self.world.area, at) { self.position_costs[self.world.index(at)] } else { None }
    }

    fn crosses_fence(&self, size: i32, from: Point, to: Point) -> bool {
        let moved = |cell: Point| Point::new(cell.x + to.x - from.x, cell.y + to.y - from.y);
        !self.world.fences.is_empty()
            && cells(Area::new(from.x, from.y, size, size)).any(|cell| self.world.fences.contains(&(cell, moved(cell))))
    }

    /// Whether corners and fences let a unit of `size` step to a neighbour.
    fn passes(&self, size: i32, rule: Diagonal, from: Point, to: Point) -> bool {
        if from.x == to.x || from.y == to.y {
            return !self.crosses_fence(size, from, to);
        }
        let corners = [Point::new(to.x, from.y), Point::new(from.x, to.y)];
        let fenced =
            corners.map(|corner| self.crosses_fence(size, from, corner) || self.crosses_fence(size, corner, to));
        let blocked =
            corners.map(|corner| if size == 1 { self.cell_cost(corner) } else { self.cost(corner) }.is_none());
        let obstacles = (0..2).filter(|way| fenced[*way] || blocked[*way]).count();
        match rule {
            Diagonal::OnlyWhenNoObstacles => obstacles == 0,
            Diagonal::IfAtMostOneObstacle => obstacles <= 1,
            Diagonal::Always => !(fenced[0] && fenced[1]),
            Diagonal::Never => false,
        }
    }

    /// The cost of a step on the grid, if it is allowed.
    pub fn step(&self, from: Point, to: Point) -> Option<f64> {
        let length = match ((from.x - to.x).abs(), (from.y - to.y).abs()) {
            (1, 0) | (0, 1) => self.world.straight_cost,
            (1, 1) => self.world.diagonal_cost,
            _ => return None,
        };
        let cost = self.cost(to)?;
        self.passes(self.world.size, self.world.diagonal, from, to).then_some(length * cost)
    }

    pub fn links_from(&self, from: Point) -> Vec<(Point, f64)> {
        let mut found = Vec::new();
        for link in self.world.links.iter().filter(|_| self.world.use_links) {
            if link.from == from {
                found.push((link.to, link.cost));
            }
            if link.to == from && !link.one_way {
                found.push((link.from, link.cost));
            }
        }
        found.retain(|(to, _)| *to != from && self.cost(*to).is_some());
        found
    }

    pub fn link(&self, from: Point, to: Point) -> Option<f64> {
        self.links_from(from).into_iter().filter(|link| link.0 == to).map(|link| link.1).reduce(f64::min)
    }

    pub fn moves(&self, from: Point) -> Vec<(Point, f64)> {
        let mut moves = self.links_from(from);
        for dy in -1..=1 {
            for dx in -1..=1 {
                let to = Point::new(from.x + dx, from.y + dy);
                moves.extend(self.step(from, to).map(|cost| (to, cost)));
            }
        }
        moves
    }

    /// The least cost from `start` to each position, in reading order.
    pub fn dijkstra(&self, start: Point) -> Vec<Option<f64>> {
        let mut least = vec![None; self.position_costs.len()];
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([Reverse((0_u64, start))]);
        while let Some(Reverse((bits, at))) = open.pop() {
            if least[self.world.index(at)].is_some() {
                continue;
            }
            least[self.world.index(at)] = Some(f64::from_bits(bits));
            for (to, cost) in self.moves(at) {
                if least[self.world.index(to)].is_none() {
                    open.push(Reverse(((f64::from_bits(bits) + cost).to_bits(), to)));
                }
            }
        }
        least
    }

    /// The cells that the line between two centres passes through, in order.
    pub fn line(from: Point, to: Point) -> Vec<Point> {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let bounds = Area::new(from.x.min(to.x), from.y.min(to.y), dx.abs() + 1, dy.abs() + 1);
        let entered = |cell: &Point| {
            2 * ((cell.x - from.x) * dy - (cell.y - from.y) * dx).abs() < dx.abs() + dy.abs() || *cell == from
        };
        let mut line: Vec<Point> = cells(bounds).filter(entered).collect();
        line.sort_by_key(|cell| (cell.x - from.x).abs() + (cell.y - from.y).abs());
        line
    }

    /// Whether the line is clear for something of `size`.
    pub fn clear(&self, size: i32, from: Point, to: Point) -> bool {
        let rule =
            if self.world.diagonal == Diagonal::Never { Diagonal::OnlyWhenNoObstacles } else { self.world.diagonal };
        let free = |at: Point| if size == 1 { self.cell_cost(at) } else { self.cost(at) }.is_some();
        Self::line(from, to)
            .windows(2)
            .all(|step| (step[1] == to || free(step[1])) && self.passes(size, rule, step[0], step[1]))
    }

    /// Whether a unit at `at` has arrived at `goal`.
    pub fn arrives(&self, at: Point, goal: Area, range: Option<u32>, in_sight: bool) -> bool {
        let Some(range) = range.map(|range| range as i32) else { return within(goal, at) };
        let near = Area::new(goal.x - range, goal.y - range, goal.width + 2 * range, goal.height + 2 * range);
        cells(self.world.covered(at)).filter(|eye| within(self.world.area, *eye) && within(near, *eye)).any(|eye| {
            let in_range = |cell: &Point| (cell.x - eye.x).abs().max((cell.y - eye.y).abs()) <= range;
            !in_sight || cells(goal).filter(in_range).any(|cell| self.clear(1, eye, cell))
        })
    }

    /// The squared distance from the cells that a unit at `at` covers to the nearest cell of `goal`.
    pub fn apart(&self, at: Point, goal: Area) -> i32 {
        let gap = |first: i32, goal_first: i32, length: i32| {
            (goal_first - (first + self.world.size - 1)).max(first - (goal_first + length - 1)).max(0)
        };
        gap(at.x, goal.x, goal.width).pow(2) + gap(at.y, goal.y, goal.height).pow(2)
    }
}
