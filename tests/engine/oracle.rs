//! The movement rules, written out as plainly as they can be. Nothing here calls the engine.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use gridway::engine::{Area, Diagonal, GridKind, Link, Overlay, Point, Shape, Terrain, Wrap};

/// Digit `n` of the `directions` format is entry `n - 1`.
const COMPASS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// A map under one set of rules.
#[derive(Clone, Debug)]
pub struct World {
    pub area: Area,
    pub shape: Shape,
    /// In reading order: an index into `costs`.
    pub terrain: Vec<usize>,
    pub costs: Vec<Option<f64>>,
    pub diagonal: Diagonal,
    pub straight_cost: f64,
    pub diagonal_cost: f64,
    pub size: i32,
    pub links: Vec<Link>,
    pub use_links: bool,
    /// The steps that meet a fence.
    pub fences: HashSet<(Point, Point)>,
    pub edges: Edges,
    pub floors: Vec<Area>,
    pub sight: Sight,
}

/// Costs on edges. A terrain is an index into the world's `costs`.
#[derive(Clone, Debug, Default)]
pub struct Edges {
    pub transitions: Vec<TransitionRow>,
    /// Of the world's `fences` that have one.
    pub fence_terrains: HashMap<(Point, Point), usize>,
    pub ignores_fences: bool,
}

#[derive(Clone, Debug)]
pub struct TransitionRow {
    pub from: Option<Vec<usize>>,
    pub to: Option<Vec<usize>>,
    pub cost: Option<f64>,
}

/// Who meets a fence.
#[derive(Clone, Copy)]
enum Passer {
    Unit,
    Sight,
}

/// The rules of sight, where they differ from those of walking.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    /// Indexes into the world's `costs`.
    pub transparent: Vec<usize>,
    pub opaque: Vec<usize>,
    pub passes_obstacles: bool,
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

    /// The floor that `cell` is on. A map without floors is one.
    pub fn floor_of(&self, cell: Point) -> Option<Area> {
        if self.floors.is_empty() { Some(self.area) } else { self.floors.iter().copied().find(|it| within(*it, cell)) }
    }

    pub fn share_floor(&self, a: Point, b: Point) -> bool {
        self.floor_of(a).is_some() && self.floor_of(a) == self.floor_of(b)
    }

    fn terrain_stops_sight(&self, terrain: usize) -> bool {
        let Sight { transparent, opaque, .. } = &self.sight;
        opaque.contains(&terrain) || (self.costs[terrain].is_none() && !transparent.contains(&terrain))
    }

    /// What a unit of one cell pays at the fence between two side-by-side cells, unless that is a wall.
    fn toll(&self, from: Point, to: Point) -> Option<f64> {
        if self.edges.ignores_fences || !self.fences.contains(&(from, to)) {
            return Some(0.0);
        }
        self.costs[*self.edges.fence_terrains.get(&(from, to))?]
    }

    /// The cost of the first transition that matches a step, if any does.
    pub fn transition(&self, from: Point, to: Point) -> Option<Option<f64>> {
        let matches = |list: &Option<Vec<usize>>, cell: Point| {
            list.as_ref().is_none_or(|it| within(self.area, cell) && it.contains(&self.terrain[self.index(cell)]))
        };
        self.edges.transitions.iter().find(|row| matches(&row.from, from) && matches(&row.to, to)).map(|row| row.cost)
    }

    /// Whether a fence that is a wall runs between two of the cells that a unit at `at` covers.
    fn straddles_fence(&self, at: Point) -> bool {
        let covered = self.covered(at);
        let is_cut = |cell: Point| self.neighbours(cell).any(|to| within(covered, to) && self.toll(cell, to).is_none());
        self.size > 1 && !self.fences.is_empty() && cells(covered).any(is_cut)
    }

    /// Whether it wraps in x, and in y.
    pub fn wraps(&self) -> (bool, bool) {
        (matches!(self.shape.wrap, Some(Wrap::X | Wrap::Both)), matches!(self.shape.wrap, Some(Wrap::Y | Wrap::Both)))
    }

    /// The cell that a point beyond a seam stands for.
    pub fn fold(&self, at: Point) -> Point {
        let (Area { x, y, width, height }, (in_x, in_y)) = (self.area, self.wraps());
        Point::new(
            if in_x { x + (at.x - x).rem_euclid(width) } else { at.x },
            if in_y { y + (at.y - y).rem_euclid(height) } else { at.y },
        )
    }

    /// A cell, and the same cell in the copies of the map that lie around it.
    fn copies(&self, at: Point) -> impl Iterator<Item = Point> {
        let (in_x, in_y) = (i32::from(self.wraps().0), i32::from(self.wraps().1));
        let copies = cells(Area::new(-in_x, -in_y, 1 + 2 * in_x, 1 + 2 * in_y));
        copies.map(move |copy| Point::new(at.x + copy.x * self.area.width, at.y + copy.y * self.area.height))
    }

    /// The cells of the map in an area, each once. An area that lies wholly off the map has none.
    pub fn cells_in(&self, area: Area) -> Vec<Point> {
        let touches = cells(area).any(|cell| within(self.area, cell));
        let mut found: Vec<Point> = cells(area).map(|cell| self.fold(cell)).collect();
        found.retain(|cell| touches && within(self.area, *cell));
        found.sort();
        found.dedup();
        found
    }

    pub fn is_hexagonal(&self) -> bool {
        self.shape.kind != GridKind::Square
    }

    fn is_in_columns(&self) -> bool {
        matches!(self.shape.kind, GridKind::HexOddColumns | GridKind::HexEvenColumns)
    }

    fn is_shifted(&self, at: Point) -> bool {
        match self.shape.kind {
            GridKind::Square => false,
            GridKind::HexOddRows => at.y % 2 != 0,
            GridKind::HexEvenRows => at.y % 2 == 0,
            GridKind::HexOddColumns => at.x % 2 != 0,
            GridKind::HexEvenColumns => at.x % 2 == 0,
        }
    }

    /// Where the step with a direction's digit leads, if there is such a step. That may be beyond a seam.
    pub fn beside(&self, at: Point, digit: usize) -> Option<Point> {
        let (dx, dy) = COMPASS[digit - 1];
        let slanted = |along: i32| if self.is_shifted(at) { along.max(0) } else { along.min(0) };
        let (dx, dy) = match (self.is_hexagonal(), self.is_in_columns(), digit) {
            (false, ..) | (true, false, 3 | 7) | (true, true, 1 | 5) => (dx, dy),
            (true, false, 2 | 4 | 6 | 8) => (slanted(dx), dy),
            (true, true, 2 | 4 | 6 | 8) => (dx, slanted(dy)),
            _ => return None,
        };
        Some(Point::new(at.x + dx, at.y + dy))
    }

    /// Where the step with a direction's digit leads on the map.
    pub fn next(&self, at: Point, digit: usize) -> Option<Point> {
        self.beside(at, digit).map(|next| self.fold(next))
    }

    pub fn neighbours(&self, at: Point) -> impl Iterator<Item = Point> {
        (1..=8).filter_map(move |digit| self.next(at, digit))
    }

    /// The digit of the step between two neighbours.
    pub fn digit(&self, from: Point, to: Point) -> Option<usize> {
        (1..=8).find(|digit| self.next(from, *digit) == Some(to))
    }

    pub fn meet_at_seam(&self, from: Point, to: Point) -> bool {
        self.digit(from, to).is_some_and(|digit| self.beside(from, digit) != Some(to))
    }

    /// The centre of a hexagon, in units that put its corners at [0, ±2] and [±1, ±1] from there.
    fn centre(&self, at: Point) -> (i32, i32) {
        let (along, line) = if self.is_in_columns() { (at.y, at.x) } else { (at.x, at.y) };
        (2 * along + i32::from(self.is_shifted(at)), 3 * line)
    }

    /// The square of the straight line between two centres, with no regard to seams.
    fn squared_length(&self, a: Point, b: Point) -> i32 {
        if !self.is_hexagonal() {
            return (a.x - b.x).pow(2) + (a.y - b.y).pow(2);
        }
        let (a, b) = (self.centre(a), self.centre(b));
        3 * (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2)
    }

    /// The same by the shorter way round.
    pub fn squared_distance(&self, a: Point, b: Point) -> i32 {
        self.copies(b).map(|b| self.squared_length(a, b)).min().unwrap()
    }

    /// The length of the line between two centres, where cells that share a side lie 1 apart. It crosses a seam only
    /// if it is a step over one.
    pub fn length(&self, a: Point, b: Point) -> f64 {
        let squared = if self.meet_at_seam(a, b) { self.squared_distance(a, b) } else { self.squared_length(a, b) };
        (f64::from(squared) / if self.is_hexagonal() { 12.0 } else { 1.0 }).sqrt()
    }

    /// How far apart two cells are for a `range`. Hexagons are counted in cube coordinates.
    pub fn range_between(&self, a: Point, b: Point) -> i32 {
        let steps = |b: Point| {
            if !self.is_hexagonal() {
                return (a.x - b.x).abs().max((a.y - b.y).abs());
            }
            let (a, b) = (self.centre(a), self.centre(b));
            let r = (b.1 - a.1) / 3;
            let q = (b.0 - a.0 - r) / 2;
            q.abs().max(r.abs()).max((q + r).abs())
        };
        self.copies(b).map(steps).min().unwrap()
    }

    /// The cells that the line between two centres enters, in order. They may lie beyond a seam.
    pub fn line(&self, from: Point, to: Point) -> Vec<Point> {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let bounds = Area::new(from.x.min(to.x) - 1, from.y.min(to.y) - 1, dx.abs() + 3, dy.abs() + 3);
        let centre = |cell: Point| if self.is_hexagonal() { self.centre(cell) } else { (2 * cell.x, 2 * cell.y) };
        let corners: &[(i32, i32)] = match self.is_hexagonal() {
            true => &[(0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)],
            false => &[(1, 1), (1, -1), (-1, -1), (-1, 1)],
        };
        let (start, end) = (centre(from), centre(to));
        let is_entered = |cell: &Point| {
            let (x, y) = (centre(*cell).0 - start.0, centre(*cell).1 - start.1);
            let sides = || corners.iter().map(|(u, v)| (x + u) * (end.1 - start.1) - (y + v) * (end.0 - start.0));
            *cell == from || (sides().any(|side| side < 0) && sides().any(|side| side > 0))
        };
        let progress = |cell: &Point| self.squared_length(from, *cell) - self.squared_length(to, *cell);
        let mut line: Vec<Point> = cells(bounds).filter(is_entered).collect();
        line.retain(|cell| (progress(&from)..=progress(&to)).contains(&progress(cell)));
        line.sort_by_key(progress);
        line
    }
}

/// A world with one request's obstacles and penalties.
pub struct Oracle<'a> {
    pub world: &'a World,
    cell_costs: Vec<Option<f64>>,
    position_costs: Vec<Option<f64>>,
    stops_sight: Vec<bool>,
}

impl<'a> Oracle<'a> {
    pub fn new(world: &'a World, overlay: &Overlay, start: Option<Point>) -> Self {
        let mut cell_costs: Vec<_> = world.terrain.iter().map(|terrain| world.costs[*terrain]).collect();
        let mut stops_sight: Vec<bool> = world.terrain.iter().map(|id| world.terrain_stops_sight(*id)).collect();
        for cell in cells(world.area).filter(|cell| world.floor_of(*cell).is_none()) {
            (cell_costs[world.index(cell)], stops_sight[world.index(cell)]) = (None, true);
        }
        for penalty in &overlay.penalties {
            for cell in world.cells_in(penalty.area) {
                cell_costs[world.index(cell)].iter_mut().for_each(|cost| *cost += penalty.cost);
            }
        }
        for cell in overlay.obstacles.iter().flat_map(|area| world.cells_in(*area)) {
            if !start.is_some_and(|start| within(world.covered(start), cell)) {
                cell_costs[world.index(cell)] = None;
                stops_sight[world.index(cell)] |= !world.sight.passes_obstacles;
            }
        }
        let mut oracle = Self { world, cell_costs, position_costs: Vec::new(), stops_sight };
        let dearest =
            |at| cells(world.covered(at)).try_fold(0.0, |most: f64, cell| Some(most.max(oracle.cell_cost(cell)?)));
        oracle.position_costs =
            cells(world.area).map(|at| dearest(at).filter(|_| !world.straddles_fence(at))).collect();
        oracle
    }

    fn cell_cost(&self, cell: Point) -> Option<f64> {
        if within(self.world.area, cell) { self.cell_costs[self.world.index(cell)] } else { None }
    }

    /// The cost of a position, if it is free.
    pub fn cost(&self, at: Point) -> Option<f64> {
        if within(self.world.area, at) { self.position_costs[self.world.index(at)] } else { None }
    }

    /// What the dearest fence costs that a step to the side crosses, unless one is a wall.
    fn crossing(&self, passer: Passer, from: Point, to: Point) -> Option<f64> {
        let (world, moved) = (self.world, |cell: Point| Point::new(cell.x + to.x - from.x, cell.y + to.y - from.y));
        let stops_sight =
            || world.edges.fence_terrains.get(&(from, to)).is_none_or(|it| world.terrain_stops_sight(*it));
        match passer {
            _ if world.fences.is_empty() => Some(0.0),
            Passer::Sight => (!(world.fences.contains(&(from, to)) && stops_sight())).then_some(0.0),
            Passer::Unit => cells(world.covered(from))
                .try_fold(0.0, |most: f64, cell| Some(most.max(world.toll(cell, moved(cell))?))),
        }
    }

    /// The toll of a step to a neighbour, if corners and fences allow the step.
    fn passes(
        &self,
        passer: Passer,
        rule: Diagonal,
        (from, to): (Point, Point),
        is_free: &dyn Fn(Point) -> bool,
    ) -> Option<f64> {
        if from.x == to.x || from.y == to.y || self.world.is_hexagonal() {
            return self.crossing(passer, from, to);
        }
        let corners = [Point::new(to.x, from.y), Point::new(from.x, to.y)].into_iter();
        let way = |corner: Point| Some(self.crossing(passer, from, corner)? + self.crossing(passer, corner, to)?);
        let open: Vec<f64> =
            corners.filter(|corner| rule == Diagonal::Always || is_free(*corner)).filter_map(way).collect();
        let needed = match rule {
            Diagonal::OnlyWhenNoObstacles => 2,
            Diagonal::IfAtMostOneObstacle | Diagonal::Always => 1,
            Diagonal::Never => 3,
        };
        open.iter().copied().reduce(f64::min).filter(|_| open.len() >= needed)
    }

    /// The toll of a step on the grid, if corners and fences allow the step.
    pub fn toll(&self, from: Point, to: Point) -> Option<f64> {
        self.passes(Passer::Unit, self.world.diagonal, (from, to), &|at| self.cost(at).is_some())
    }

    /// The cost of a step on the grid, if it is allowed.
    pub fn step(&self, from: Point, to: Point) -> Option<f64> {
        let world = self.world;
        let is_diagonal = world.digit(from, to)? % 2 == 0 && !world.is_hexagonal();
        let length = if is_diagonal { world.diagonal_cost } else { world.straight_cost };
        let mut cost = self.cost(to)?;
        if let Some(transition) = world.transition(from, to) {
            cost = transition? + (cost - world.costs[world.terrain[world.index(to)]]?);
        }
        Some(length * cost + self.toll(from, to)?)
    }

    /// Whether a transition or a toll applies to a step that is allowed.
    pub fn has_edge_cost(&self, from: Point, to: Point) -> bool {
        self.world.transition(from, to).is_some() || self.toll(from, to) > Some(0.0)
    }

    pub fn links_from(&self, from: Point) -> Vec<(Point, f64)> {
        let mut found = Vec::new();
        for link in self.world.links.iter().filter(|_| self.world.use_links) {
            let price = match link.terrain {
                Some(Terrain::Number(index)) => self.world.costs[index as usize],
                _ => Some(1.0),
            };
            let Some(cost) = price.map(|price| price * link.cost) else { continue };
            if link.from == from {
                found.push((link.to, cost));
            }
            if link.to == from && !link.one_way {
                found.push((link.from, cost));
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
        moves.extend(self.world.neighbours(from).filter_map(|to| Some((to, self.step(from, to)?))));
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

    /// Whether the unit can walk the line.
    pub fn is_walkable(&self, from: Point, to: Point) -> bool {
        let is_allowed = |a: Point, b: Point, _| self.world.transition(a, b) != Some(None);
        self.is_line_clear(Passer::Unit, (from, to), &|at| self.cost(at).is_some(), &is_allowed)
    }

    /// The same, if all between its ends is `usable` and no step of it has an edge cost.
    pub fn is_plainly_walkable(&self, from: Point, to: Point, usable: impl Fn(Point) -> bool) -> bool {
        let is_plain = |a: Point, b: Point, toll: f64| {
            (b == to || usable(b)) && toll == 0.0 && self.world.transition(a, b).is_none()
        };
        self.is_line_clear(Passer::Unit, (from, to), &|at| self.cost(at).is_some(), &is_plain)
    }

    /// Whether the line is clear, and each of its steps is `wanted` with its toll. It crosses a seam only if `to` lies
    /// beyond one.
    fn is_line_clear(
        &self,
        passer: Passer,
        (from, to): (Point, Point),
        is_free: &dyn Fn(Point) -> bool,
        wanted: &dyn Fn(Point, Point, f64) -> bool,
    ) -> bool {
        let world = self.world;
        let rule = if world.diagonal == Diagonal::Never { Diagonal::OnlyWhenNoObstacles } else { world.diagonal };
        let goes = |a: Point, b: Point| {
            let step = (world.fold(a), world.fold(b));
            (b == to || is_free(step.1))
                && self.passes(passer, rule, step, is_free).is_some_and(|toll| wanted(step.0, step.1, toll))
        };
        let touching = |at: Point| (1..=8).filter_map(move |digit| world.beside(at, digit));
        let touch = |a: Point, b: Point| touching(a).any(|next| next == b);
        // Two hexagons that follow each other on the line and do not touch have an edge between them.
        world.line(from, to).windows(2).all(|pair| match touch(pair[0], pair[1]) {
            true => goes(pair[0], pair[1]),
            false => touching(pair[0]).any(|side| touch(side, pair[1]) && goes(pair[0], side) && goes(side, pair[1])),
        })
    }

    /// Whether any of the shortest lines from one cell to another is clear.
    pub fn sees(&self, from: Point, to: Point) -> bool {
        let is_shortest =
            |copy: &Point| self.world.squared_length(from, *copy) == self.world.squared_distance(from, to);
        let is_clear = |at: Point| within(self.world.area, at) && !self.stops_sight[self.world.index(at)];
        self.world
            .copies(to)
            .filter(is_shortest)
            .any(|copy| self.is_line_clear(Passer::Sight, (from, copy), &is_clear, &|_, _, _| true))
    }

    /// Whether `wall` stops sight, and touches a cell on the side of `eye` that is `seen` and does not stop it.
    pub fn shows_wall(&self, eye: Point, wall: Point, seen: impl Fn(Point) -> bool) -> bool {
        let world = self.world;
        let is_nearer = |cell: Point| world.squared_distance(eye, cell) < world.squared_distance(eye, wall);
        let shows_it = |cell: Point| {
            let is_on_eyes_side = match world.is_hexagonal() || cell.x == wall.x || cell.y == wall.y {
                true => is_nearer(cell),
                false => is_nearer(Point::new(cell.x, wall.y)) && is_nearer(Point::new(wall.x, cell.y)),
            };
            is_on_eyes_side && self.passes(Passer::Sight, Diagonal::Always, (cell, wall), &|_| true).is_some()
        };
        let mut open = world.neighbours(wall).filter(|cell| seen(*cell) && !self.stops_sight[world.index(*cell)]);
        self.stops_sight[world.index(wall)] && open.any(shows_it)
    }

    /// The squared distance from the cells that a unit at `at` covers to the nearest cell of `goal` on its floor.
    pub fn apart(&self, at: Point, goal: Area) -> Option<i32> {
        self.world.pairs(at, goal).map(|(own, cell)| self.world.squared_distance(own, cell)).min()
    }
}
