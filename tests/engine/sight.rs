//! Properties of sight.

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
