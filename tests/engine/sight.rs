//! Properties of sight.

use std::collections::HashSet;

use fastrand::Rng;
use gridway::engine::*;

use crate::oracle::{Oracle, World, cells, within};
use crate::paths::for_each_seed;
use crate::random;
use crate::verify::{self, in_small_budgets};

/// Asks for lines from one cell, among obstacles, and compares them with the oracle's.
fn check_lines(rng: &mut Rng, map: &PreparedMap, world: &World, movement: Movement) {
    let (from, spot) = (random::point(rng, world), random::area(rng, world, 2));
    let overlay = random::overlay(rng, world, from, spot);
    let near = cells(Area::new(from.x - 3, from.y - 3, 7, 7)).map(|cell| world.fold(cell));
    let near = near.filter(|cell| within(world.area, *cell));
    let to: Vec<Point> = near.chain((0..10).map(|_| random::point(rng, world))).collect();
    let (pathfinder, oracle) = (verify::pathfinder(map, movement, &overlay), Oracle::new(world, &overlay, Some(from)));
    let expected: Vec<bool> = to.iter().map(|to| oracle.sees(from, *to)).collect();
    let query = SightQuery { from, to };
    assert_eq!(in_small_budgets(|budget| query.answer(&pathfinder, budget)).unwrap(), expected);
}

#[test]
fn sight_follows_the_line_between_centres_before_and_after_an_edit() {
    for_each_seed(200, |rng, _| {
        let size = random::any_size(rng);
        let mut world = random::any_world(rng, size);
        let map = random::map(&world);
        check_lines(rng, &map, &world, Movement::default());
        let other = random::other_rules(rng, &world);
        check_lines(rng, &map, &other, random::movement(&other));
        let map = map.edited(&random::edit(rng, &mut world, false), u64::MAX).unwrap();
        check_lines(rng, &map, &world, Movement::default());
    });
}

#[test]
fn sight_is_the_same_both_ways_where_no_fence_is_one_way() {
    for_each_seed(120, |rng, _| {
        let size = (rng.i32(1..=8), rng.i32(1..=8));
        let mut world = random::any_world(rng, size);
        world.fences.extend(world.fences.clone().into_iter().map(|(from, to)| (to, from)));
        world.edges.fence_terrains.clear();
        let pathfinder = verify::pathfinder(&random::map(&world), Movement::default(), &Overlay::default());
        let to: Vec<Point> = cells(world.area).collect();
        let view =
            |from: &Point| SightQuery { from: *from, to: to.clone() }.answer(&pathfinder, &mut Budget::unlimited());
        let views: Vec<Vec<bool>> = to.iter().map(|from| view(from).unwrap()).collect();
        for (a, b) in (0..to.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_eq!(views[a][b], views[b][a], "{} and {}", to[a], to[b]);
        }
    });
}

/// The square around `from`, clipped to the map or running over its seams.
fn square(world: &World, from: Point, radius: i32) -> Area {
    let span = |middle: i32, first: i32, side: i32, wraps: bool| match wraps {
        true if 2 * radius + 1 < side => (first + (middle - radius - first).rem_euclid(side), 2 * radius + 1),
        true => (first, side),
        false => ((middle - radius).max(first), (middle + radius + 1).min(first + side) - (middle - radius).max(first)),
    };
    let (x, width) = span(from.x, world.area.x, world.area.width, world.wraps().0);
    let (y, height) = span(from.y, world.area.y, world.area.height, world.wraps().1);
    Area::new(x, y, width, height)
}

#[test]
fn visible_is_line_of_sight_cell_for_cell_with_the_walls_around_it() {
    for_each_seed(600, |rng, _| {
        let size = if rng.bool() { random::any_size(rng) } else { (rng.i32(3..=40), rng.i32(3..=40)) };
        let mut world = random::any_world(rng, size);
        let mut map = random::map(&world);
        if random::one_in(rng, 3) {
            map = map.edited(&random::edit(rng, &mut world, false), u64::MAX).unwrap();
        }
        let from: Vec<Point> = (0..3).map(|_| random::point(rng, &world)).collect();
        let overlay = random::overlay(rng, &world, from[0], from[1].into());
        let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);
        let shape = Some(random::pick(rng, &[RangeShape::Square, RangeShape::Diamond, RangeShape::Circle]));
        let (shape, radius) = (shape.filter(|_| !world.is_hexagonal()), random::pick(rng, &[0, 1, 2, 5, 12, 300]));
        let query = VisibleQuery { from, radius, shape };
        let views = in_small_budgets(|budget| query.answer(&pathfinder, budget)).unwrap();
        assert_eq!(views.len(), 3);
        for (&from, view) in query.from.iter().zip(views) {
            assert_eq!(view.area, square(&world, from, radius as i32));
            let lines = SightQuery { from, to: cells(view.area).map(|cell| world.fold(cell)).collect() };
            let clear = lines.answer(&pathfinder, &mut Budget::unlimited()).unwrap();
            assert_eq!(view.cells.len(), clear.len());
            let is_in_range = |to: Point| world.distance(shape, from, to) <= radius.into();
            let clear: HashSet<Point> = lines
                .to
                .iter()
                .zip(clear)
                .filter(|(to, clear)| *clear && is_in_range(**to))
                .map(|(to, _)| *to)
                .collect();
            let oracle = Oracle::new(&world, &overlay, Some(from));
            for (&to, mark) in lines.to.iter().zip(view.cells.chars()) {
                let is_wall_in_view = || is_in_range(to) && oracle.shows_wall(from, to, |cell| clear.contains(&cell));
                let is_seen = clear.contains(&to) || is_wall_in_view();
                assert_eq!(mark, if is_seen { '1' } else { '0' }, "from {from} to {to} on {:?}", world.shape);
            }
        }
    });
}

#[test]
fn a_view_takes_work_in_proportion_to_its_cells() {
    for (width, height) in [(301, 301), (20_000, 3)] {
        let layout = Layout::open(width, height, Point::new(0, 0), &[], u64::MAX).unwrap();
        let map =
            PreparedMap::new(MapSpec::new(layout.with_shape(Shape { wrap: Some(Wrap::Both), ..Shape::default() })));
        let pathfinder = verify::pathfinder(&map.unwrap(), Movement::default(), &Overlay::default());
        let query = VisibleQuery { from: vec![Point::new(1, 1)], radius: u32::MAX, shape: None };
        let cells = (width * height) as usize;
        let views = query.answer(&pathfinder, &mut Budget::unlimited().with_allowance(4 * cells as u64)).unwrap();
        assert_eq!(views[0].cells, "1".repeat(cells));
    }
}

#[test]
fn every_wall_that_touches_a_room_is_seen_from_inside_and_nothing_behind_it() {
    let (floor, from) = (Area::new(2, 2, 13, 5), Point::new(5, 4));
    for kind in random::KINDS {
        let mut world = crate::crowds::game::field((17, 9), &[Area::new(0, 0, 17, 9)], Diagonal::default());
        world.shape.kind = kind;
        random::paint(&mut world, floor, 0);
        let pathfinder = verify::pathfinder(&random::map(&world), Movement::default(), &Overlay::default());
        let query = VisibleQuery { from: vec![from], radius: 20, shape: None };
        let view = query.answer(&pathfinder, &mut Budget::unlimited()).unwrap().remove(0);
        let oracle = Oracle::new(&world, &Overlay::default(), None);
        for (cell, mark) in cells(world.area).zip(view.cells.chars()).filter(|(cell, _)| !within(floor, *cell)) {
            let floors: Vec<Point> = world.neighbours(cell).filter(|next| within(floor, *next)).collect();
            // The zigzag of a wall of hexagons hides some of the floor beside it.
            if floors.iter().all(|next| oracle.sees(from, *next)) {
                assert_eq!(mark == '1', !floors.is_empty(), "{cell} on {kind:?}");
            }
        }
    }
}
