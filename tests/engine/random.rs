//! Random maps, edits and queries, and the same as the engine takes them.

use std::collections::HashSet;

use fastrand::Rng;
use gridway::engine::*;

use crate::oracle::{Edges, Sight, TransitionRow, World, within};
use crate::tactics::random_range;

pub const WALL: usize = 1;
pub const DIAGONALS: [Diagonal; 4] =
    [Diagonal::OnlyWhenNoObstacles, Diagonal::IfAtMostOneObstacle, Diagonal::Always, Diagonal::Never];

pub const KINDS: [GridKind; 5] =
    [GridKind::Square, GridKind::HexOddRows, GridKind::HexEvenRows, GridKind::HexOddColumns, GridKind::HexEvenColumns];

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

pub fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}

pub fn point(rng: &mut Rng, world: &World) -> Point {
    Point::new(world.area.x + rng.i32(0..world.area.width), world.area.y + rng.i32(0..world.area.height))
}

/// Mostly not a wall.
pub fn open_point(rng: &mut Rng, world: &World) -> Point {
    let tries: Vec<Point> = (0..4).map(|_| point(rng, world)).collect();
    *tries.iter().find(|at| world.terrain[world.index(**at)] != WALL).unwrap_or(&tries[0])
}

/// It may run over a seam, from either side, but not round the map and onto itself.
pub fn area(rng: &mut Rng, world: &World, longest: i32) -> Area {
    let (inside, map) = (open_point(rng, world), world.area);
    let mut span = |at: i32, first: i32, side: i32, wraps: bool| {
        let length = rng.i32(1..=longest).min(if wraps { side } else { first + side - at });
        (if wraps { at - rng.i32(0..length) } else { at }, length)
    };
    let (x, width) = span(inside.x, map.x, map.width, world.wraps().0);
    let (y, height) = span(inside.y, map.y, map.height, world.wraps().1);
    Area::new(x, y, width, height)
}

/// Any kind of grid, with any sides meeting that can. Plain squares only if nothing else fits.
pub fn other_shape(rng: &mut Rng, (width, height): (i32, i32)) -> Shape {
    let kind = if one_in(rng, 3) { GridKind::Square } else { pick(rng, &KINDS[1..]) };
    let in_x = width >= 3 && (width % 2 == 0 || !KINDS[3..].contains(&kind));
    let in_y = height >= 3 && (height % 2 == 0 || !KINDS[1..3].contains(&kind));
    let wraps = [(Wrap::X, in_x), (Wrap::Y, in_y), (Wrap::Both, in_x && in_y), (Wrap::Both, in_x && in_y)];
    let wraps: Vec<Wrap> = wraps.into_iter().filter(|(_, fits)| *fits).map(|(wrap, _)| wrap).collect();
    Shape { kind, wrap: rng.choice(wraps).filter(|_| kind == GridKind::Square || !one_in(rng, 3)) }
}

/// From one cell to wider, taller, or both, than two machine words.
pub fn any_size(rng: &mut Rng) -> (i32, i32) {
    match rng.u32(..20) {
        0 | 1 => (rng.i32(1..=2), rng.i32(1..=2)),
        2..=11 => (rng.i32(1..=24), rng.i32(1..=24)),
        12..=14 => (pick(rng, &[55, 56, 63, 64, 65, 128, 129, 200]), rng.i32(1..=16)),
        15..=17 => (rng.i32(1..=16), pick(rng, &[55, 56, 63, 64, 65, 128, 129, 200])),
        18 => (rng.i32(60..=70), rng.i32(60..=70)),
        _ => (rng.i32(129..=140), rng.i32(129..=140)),
    }
}

/// Walls on plain squares that cost the same everywhere, for a unit of one cell.
pub fn plain_world(rng: &mut Rng, size: (i32, i32)) -> World {
    even_world(rng, size, Shape::default())
}

/// The same in any shape.
pub fn even_world(rng: &mut Rng, (width, height): (i32, i32), shape: Shape) -> World {
    let straight_cost = pick(rng, &[1.0, 1.0, 10.0, 0.001, 0.3, 10_000.0]);
    let ratio = pick(rng, &[std::f64::consts::SQRT_2, std::f64::consts::SQRT_2, 1.0, 1.4, 1.5, 2.0, 1.99]);
    let (x, y) = pick(rng, &[(0, 0), (0, 0), (-70, -3), (-7, -12), (1001, 5)]);
    let walls = pick(rng, &[0.0, 0.0, 0.01, 0.03, 0.1, 0.25, 0.4]);
    let mut world = World {
        area: Area::new(x, y, width, height),
        shape,
        terrain: (0..width * height).map(|_| usize::from(rng.f64() < walls)).collect(),
        costs: vec![
            Some(pick(rng, &[1.0, 1.0, 2.5, 0.01])),
            None,
            Some(3.0),
            Some(0.2),
            Some(pick(rng, &[1.3, 7.0, 10_000.0])),
        ],
        diagonal: pick(rng, &DIAGONALS),
        straight_cost,
        diagonal_cost: straight_cost * ratio,
        size: 1,
        links: Vec::new(),
        use_links: true,
        fences: HashSet::new(),
        edges: Edges::default(),
        floors: Vec::new(),
        sight: sight(rng),
    };
    for _ in 0..rng.i32(0..=(width + height) / 6) {
        let mut wall = area(rng, &world, 2 + (width + height) / 5);
        match rng.u32(..5) {
            0 | 1 => wall.width = 1,
            2 | 3 => wall.height = 1,
            _ => {}
        }
        paint(&mut world, wall, WALL);
    }
    world
}

/// The default rules half of the time.
pub fn sight(rng: &mut Rng) -> Sight {
    if rng.bool() {
        return Sight::default();
    }
    let transparent: Vec<usize> = (0..5).filter(|_| one_in(rng, 3)).collect();
    // Most of a world is terrain 0, so little is seen where that is opaque.
    let opaque = (0..5).filter(|index| !transparent.contains(index) && one_in(rng, if *index == 0 { 8 } else { 2 }));
    Sight { opaque: opaque.collect(), transparent, passes_obstacles: one_in(rng, 3) }
}

pub fn paint(world: &mut World, area: Area, terrain: usize) {
    for cell in world.cells_in(area) {
        let index = world.index(cell);
        world.terrain[index] = terrain;
    }
}

pub fn add_terrain(rng: &mut Rng, world: &mut World) {
    for _ in 0..rng.i32(1..=20) {
        let longest = pick(rng, &[1, 4, 30]);
        let patch = area(rng, world, longest);
        paint(world, patch, rng.usize(2..world.costs.len()));
    }
}

fn link(rng: &mut Rng, world: &World) -> Link {
    let from = open_point(rng, world);
    let beside = world.fold(Point::new(from.x + 1, from.y));
    let chained = world.links.last().map(|link| link.from).filter(|_| one_in(rng, 3));
    let to = chained
        .unwrap_or_else(|| if one_in(rng, 5) && within(world.area, beside) { beside } else { open_point(rng, world) });
    let cost = pick(rng, &[0.0, 0.5, 2.0, 40.0]) * world.straight_cost.max(0.002);
    // The dearest terrain would make some links too dear.
    Link { from, to, cost, one_way: rng.bool(), terrain: one_in(rng, 3).then(|| terrain(rng.usize(..4))) }
}

/// A pen with two-way fences all round, or some fences here and there. None stands where the world has one.
fn fences(rng: &mut Rng, world: &World) -> Vec<Fence> {
    let (pen, closed) = (area(rng, world, 12), rng.bool());
    let (mut fences, terrain) = (Vec::new(), rng.bool().then(|| terrain(rng.usize(..5))));
    let pen = world.cells_in(pen);
    for &from in &pen {
        for to in world.neighbours(from).filter(|to| world.is_hexagonal() || to.x == from.x || to.y == from.y) {
            let one_way = !closed && rng.bool();
            let is_taken = world.fences.contains(&(from, to)) || (!one_way && world.fences.contains(&(to, from)));
            if within(world.area, to) && !is_taken && if closed { !pen.contains(&to) } else { one_in(rng, 6) } {
                fences.push(Fence { from, to, one_way, terrain: terrain.clone() });
            }
        }
    }
    fences
}

fn put_up(world: &mut World, fences: &[Fence]) {
    for Fence { from, to, one_way, terrain } in fences.iter().cloned() {
        for step in [(from, to), (to, from)].into_iter().take(if one_way { 1 } else { 2 }) {
            world.fences.insert(step);
            if let Some(Terrain::Number(index)) = terrain {
                world.edges.fence_terrains.insert(step, index as usize);
            }
        }
    }
}

fn transitions(rng: &mut Rng) -> Vec<TransitionRow> {
    let list = |rng: &mut Rng| (!one_in(rng, 5)).then(|| (0..rng.u32(1..3)).map(|_| rng.usize(..5)).collect());
    let row = |rng: &mut Rng| TransitionRow {
        from: list(rng),
        to: list(rng),
        cost: pick(rng, &[None, None, Some(1.0 / 3.0), Some(0.5), Some(2.0), Some(9.0)]),
    };
    (0..pick(rng, &[1, 2, 4])).map(|_| row(rng)).collect()
}

/// Adds many fences, half of them with a terrain, and transitions if the unit can have any.
pub fn add_edge_costs(rng: &mut Rng, world: &mut World) {
    for _ in 0..pick(rng, &[0, 10, 60]) {
        let fences = fences(rng, world);
        put_up(world, &fences);
    }
    if world.size == 1 {
        world.edges.transitions = transitions(rng);
    }
}

/// Cuts the map into up to four floors, with a gap of a cell or two between them, and joins them by links.
fn add_floors(rng: &mut Rng, world: &mut World) {
    let mut cut = |first: i32, side: i32| {
        let (length, gap) = (rng.i32(1..=side), rng.i32(1..=2));
        [(first, length), (first + length + gap, side - length - gap)].into_iter().filter(|(_, length)| *length > 0)
    };
    let (columns, rows) = (cut(world.area.x, world.area.width), cut(world.area.y, world.area.height));
    world.floors =
        rows.flat_map(|(y, height)| columns.clone().map(move |(x, width)| Area::new(x, y, width, height))).collect();
    for _ in 0..pick(rng, &[0, 3, 8]) {
        world.links.push(link(rng, world));
    }
}

/// Any mix of shapes, terrain, sizes, links, fences, transitions and floors.
pub fn any_world(rng: &mut Rng, size: (i32, i32)) -> World {
    let shape = if rng.bool() { Shape::default() } else { other_shape(rng, size) };
    any_world_of(rng, size, shape)
}

pub fn any_world_of(rng: &mut Rng, size: (i32, i32), shape: Shape) -> World {
    let mut world = even_world(rng, size, shape);
    if one_in(rng, 3) {
        add_terrain(rng, &mut world);
    }
    world.size = unit_size(rng, &world, &[1, 1, 1, 1, 1, 2, 2, 3, 5]);
    if one_in(rng, 4) {
        for _ in 0..pick(rng, &[1, 3, 25]) {
            world.links.push(link(rng, &world));
        }
        world.use_links = !one_in(rng, 5);
    }
    if one_in(rng, 4) {
        for _ in 0..rng.u32(1..5) {
            let fences = fences(rng, &world);
            put_up(&mut world, &fences);
        }
        world.edges.ignores_fences = one_in(rng, 8);
    }
    if world.size == 1 && one_in(rng, 4) {
        add_terrain(rng, &mut world);
        world.edges.transitions = transitions(rng);
    }
    if shape.wrap.is_none() && one_in(rng, 6) {
        add_floors(rng, &mut world);
    }
    world
}

/// One of `sizes`, if the world allows units of more than one cell.
pub fn unit_size(rng: &mut Rng, world: &World, sizes: &[i32]) -> i32 {
    if world.shape == Shape::default() && world.edges.transitions.is_empty() { pick(rng, sizes) } else { 1 }
}

pub fn terrain(index: usize) -> Terrain {
    Terrain::number(index as f64).unwrap()
}

fn costs(world: &World) -> Costs {
    let table =
        world.costs.iter().enumerate().map(|(index, cost)| (terrain(index), cost.map_or(Cost::Blocked, Cost::Enter)));
    Costs { table: table.collect(), ..Costs::default() }
}

pub fn movement(world: &World) -> Movement {
    let list = |list: &Option<Vec<usize>>| list.as_ref().map(|list| list.iter().copied().map(terrain).collect());
    let transition = |row: &TransitionRow| Transition {
        from: list(&row.from),
        to: list(&row.to),
        cost: row.cost.map_or(Cost::Blocked, Cost::Enter),
    };
    Movement {
        diagonal: Some(world.diagonal).filter(|_| !world.is_hexagonal()),
        straight_cost: Some(world.straight_cost),
        diagonal_cost: Some(world.diagonal_cost).filter(|_| !world.is_hexagonal()),
        size: Some(world.size as u32),
        use_links: Some(world.use_links),
        use_fences: Some(!world.edges.ignores_fences),
        costs: costs(world),
        transitions: Some(world.edges.transitions.iter().map(transition).collect()),
        transparent: Some(world.sight.transparent.iter().copied().map(terrain).collect()),
        opaque: Some(world.sight.opaque.iter().copied().map(terrain).collect()),
        obstacles_stop_sight: Some(!world.sight.passes_obstacles),
    }
}

pub fn map(world: &World) -> PreparedMap {
    let mut builder = LayoutBuilder::new(u64::MAX);
    world.terrain.iter().for_each(|index| builder.push(terrain(*index)).unwrap());
    let layout =
        builder.finish(world.area.width as u64).unwrap().at_origin(Point::new(world.area.x, world.area.y)).unwrap();
    let layout = layout.with_shape(world.shape);
    let terrain_of = |step| world.edges.fence_terrains.get(&step).copied().map(terrain);
    let fences =
        world.fences.iter().map(|&(from, to)| Fence { from, to, one_way: true, terrain: terrain_of((from, to)) });
    let (links, floors) = (world.links.clone(), world.floors.clone());
    PreparedMap::new(MapSpec {
        movement: movement(world),
        links,
        fences: fences.collect(),
        floors,
        ..MapSpec::new(layout)
    })
    .unwrap()
}

/// The same cells under other rules, as a query might state them.
pub fn other_rules(rng: &mut Rng, world: &World) -> World {
    let mut other = world.clone();
    match rng.u32(..7) {
        0 => other.diagonal = pick(rng, &DIAGONALS),
        1 => other.size = unit_size(rng, world, &[1, 2, 3]),
        2 => other.costs[rng.usize(..5)] = pick(rng, &[None, Some(0.5), Some(1.0)]),
        3 => other.sight = sight(rng),
        4 => other.edges.ignores_fences ^= true,
        5 if world.size == 1 => other.edges.transitions = transitions(rng),
        _ => other.use_links = !other.use_links,
    }
    other
}

/// Changes `world`, and returns the edit that does the same. With `only_dearer`, no step gets cheaper.
pub fn edit(rng: &mut Rng, world: &mut World, only_dearer: bool) -> Edit {
    let mut edit = Edit::default();
    for _ in 0..rng.u32(0..8) {
        let longest = pick(rng, &[1, 1, 1, 3, if only_dearer { 2 } else { 70 }]);
        let area = area(rng, world, longest);
        let index = if only_dearer { WALL } else { pick(rng, &[0, 0, 0, WALL, WALL, WALL, WALL, 2]) };
        paint(world, area, index);
        edit.set.push(Paint::Fill { area, terrain: terrain(index) });
    }
    match rng.u32(..if world.fences.is_empty() { 16 } else { 6 }) {
        0 => {
            let index = pick(rng, &[0, 2]);
            world.costs[index] =
                if only_dearer { world.costs[index].map(|cost| cost + 1.0) } else { pick(rng, &[None, Some(0.5)]) };
            edit.costs = costs(world);
        }
        1 => {
            edit.add_fences = fences(rng, world);
            edit.add_fences.retain(|fence| fence.one_way);
            put_up(world, &edit.add_fences);
        }
        2 if !only_dearer => {
            let mut gone: Vec<_> = world.fences.iter().copied().collect();
            gone.sort();
            gone.retain(|_| rng.bool());
            gone.iter().for_each(|step| assert!(world.fences.remove(step)));
            world.edges.fence_terrains.retain(|step, _| world.fences.contains(step));
            edit.remove_fences = gone.into_iter().map(|(from, to)| Ends { from, to }).collect();
        }
        3 if !only_dearer => {
            let link = link(rng, world);
            world.links.retain(|old| {
                (old.from, old.to) != (link.from, link.to)
                    && (old.one_way || (old.to, old.from) != (link.from, link.to))
            });
            world.links.push(link.clone());
            edit.add_links.push(link);
        }
        4 if !only_dearer => {
            edit.remove_links = world.links.drain(..).map(|link| Ends { from: link.from, to: link.to }).collect();
        }
        _ => {}
    }
    edit
}

/// Obstacles and penalties, some of them off the map, on the start, or all around the goal.
pub fn overlay(rng: &mut Rng, world: &World, start: Point, goal: Area) -> Overlay {
    let mut overlay = Overlay::default();
    let loose = |rng: &mut Rng, longest: i32| {
        let Point { x, y } = point(rng, world);
        Area::new(x - 1, y - 1, rng.i32(1..=longest), rng.i32(1..=longest))
    };
    if rng.bool() {
        overlay.obstacles.extend((0..rng.u32(1..12)).map(|_| loose(rng, 3)));
        if rng.bool() {
            overlay.obstacles.push(Area::new(start.x, start.y, rng.i32(1..=3), rng.i32(1..=3)));
        }
        if one_in(rng, 3) {
            let gap = pick(rng, &[1, 2, 3, 20]);
            let (x, y, width, height) = (goal.x - gap, goal.y - gap, goal.width + 2 * gap, goal.height + 2 * gap);
            overlay.obstacles.extend([Area::new(x, y, width, 1), Area::new(x, y, 1, height)]);
            overlay.obstacles.extend([Area::new(x, y + height - 1, width, 1), Area::new(x + width - 1, y, 1, height)]);
        }
    }
    if one_in(rng, 10) {
        // Enough overlap for the engine to merge them first.
        let large: Vec<Area> = (0..2).map(|_| loose(rng, 100)).collect();
        overlay.obstacles.extend(large.repeat(60));
    }
    if one_in(rng, 5) {
        overlay
            .penalties
            .extend((0..rng.u32(1..6)).map(|_| Penalty { area: loose(rng, 40), cost: pick(rng, &[0.1, 1.0, 25.0]) }));
    }
    overlay
}

pub fn goals(rng: &mut Rng, world: &World) -> Vec<Area> {
    let count = pick(rng, &[1, 1, 1, 1, 2, 3, 10, 20]);
    (0..count).map(|_| if one_in(rng, 4) { area(rng, world, 5) } else { open_point(rng, world).into() }).collect()
}

pub fn max_cost(rng: &mut Rng, world: &World) -> f64 {
    world.straight_cost * world.costs[0].unwrap_or(1.0) * f64::from(rng.i32(0..=world.area.width + world.area.height))
}

/// Every option at random.
pub fn query(rng: &mut Rng, world: &World, start: Point, goals: &[Area]) -> PathQuery {
    let range = random_range(rng, world);
    let query = PathQuery {
        range,
        in_sight: range.max.is_some() && one_in(rng, 3),
        closest: one_in(rng, 3),
        max_cost: one_in(rng, 5).then(|| max_cost(rng, world)),
        max_expanded: one_in(rng, 12).then(|| rng.u64(..40)),
        algorithm: pick(
            rng,
            &[Algorithm::Auto, Algorithm::Auto, Algorithm::Astar, Algorithm::Dijkstra, Algorithm::Jps],
        ),
        weight: one_in(rng, 8).then(|| pick(rng, &[1.0, 1.2, 3.0, 10.0])),
        format: pick(rng, &[Format::Cells, Format::Waypoints, Format::Smooth, Format::Directions, Format::None]),
        max_steps: one_in(rng, 4).then(|| rng.u64(..12)),
        trace: one_in(rng, 20),
        ..PathQuery::new(start, if let [goal] = goals { Goals::One(*goal) } else { Goals::Several(goals.into()) })
    };
    PathQuery { exhaustive: query.trace && (start.x + start.y) % 2 == 0, ..query }
}
