//! Properties of `PathQuery::answer`.

use fastrand::Rng;
use gridway::engine::*;

use crate::oracle::{Oracle, World};
use crate::points::random_points;
use crate::tactics::random_tactics;
use crate::{random, seeds, verify};

/// Asks `count` queries with every option at random from one start. Returns the searches that ran.
pub fn ask_anything(
    rng: &mut Rng,
    map: &PreparedMap,
    world: &World,
    movement: Movement,
    count: usize,
    scratch: &mut Scratch,
) -> Vec<Method> {
    let start = if random::one_in(rng, 6) { random::point(rng, world) } else { random::open_point(rng, world) };
    let mut goals = random::goals(rng, world);
    let overlay = random::overlay(rng, world, start, goals[0]);
    let (pathfinder, oracle) = (verify::pathfinder(map, movement, &overlay), Oracle::new(world, &overlay, Some(start)));
    let spots = [start, Point::new(goals[0].x, goals[0].y)];
    let tactics = if random::one_in(rng, 3) { random_tactics(rng, world, &spots) } else { Tactics::default() };
    let least = oracle.dijkstra_with(start, &tactics);
    let mut methods = Vec::new();
    for _ in 0..count {
        let query = PathQuery { tactics: tactics.clone(), ..random::query(rng, world, start, &goals) };
        let what = || format!("{query:?}\n{overlay:?}");
        methods.extend(verify::case(what, || verify::path(&pathfinder, &oracle, &least, &query, scratch)));
        if rng.bool() {
            goals = random::goals(rng, world);
        }
    }
    methods
}

/// Asks for bare paths from one start, which may be blocked.
pub fn ask_plainly(
    rng: &mut Rng,
    map: &PreparedMap,
    world: &World,
    algorithms: &[Algorithm],
    count: usize,
    scratch: &mut Scratch,
) -> Vec<Method> {
    let start = random::point(rng, world);
    let (pathfinder, oracle) = (
        verify::pathfinder(map, Movement::default(), &Overlay::default()),
        Oracle::new(world, &Overlay::default(), None),
    );
    let least = oracle.dijkstra(start);
    let mut methods = Vec::new();
    for goal in (0..count).map(|_| random::open_point(rng, world)) {
        for &algorithm in algorithms {
            let query = PathQuery { algorithm, ..PathQuery::new(start, Goals::One(goal.into())) };
            methods.extend(verify::case(
                || format!("{query:?}"),
                || verify::path(&pathfinder, &oracle, &least, &query, scratch),
            ));
        }
    }
    methods
}

pub fn for_each_seed(count: u64, mut property: impl FnMut(&mut Rng, &mut Scratch)) {
    let mut scratch = Scratch::default();
    for seed in seeds(count) {
        verify::case(|| format!("seed {seed}"), || property(&mut Rng::with_seed(seed), &mut scratch));
    }
}

pub fn share(methods: &[Method], method: Method) -> f64 {
    methods.iter().filter(|ran| **ran == method).count() as f64 / methods.len() as f64
}

#[test]
fn every_algorithm_finds_the_least_cost() {
    let algorithms = [Algorithm::Auto, Algorithm::Astar, Algorithm::Dijkstra, Algorithm::Jps];
    for_each_seed(300, |rng, scratch| {
        let size = random::any_size(rng);
        let shape = if rng.bool() { Shape::default() } else { random::other_shape(rng, size) };
        let (mut world, plain) = (random::even_world(rng, size, shape), !random::one_in(rng, 3));
        if !plain {
            random::add_terrain(rng, &mut world);
        }
        let methods = ask_plainly(rng, &random::map(&world), &world, &algorithms, 4, scratch);
        // On plain squares both `auto` and `jps` jump, on those that wrap only `jps`, and on hexagons neither.
        let jumping = if world.is_hexagonal() { 0.0 } else { shape.wrap.map_or(0.5, |_| 0.25) };
        assert!(!plain || share(&methods, Method::Jps) == jumping, "{methods:?}");
    });
}

#[test]
fn every_mix_of_options_is_exact() {
    for_each_seed(500, |rng, scratch| {
        let size = random::any_size(rng);
        let world = random::any_world(rng, size);
        let map = random::map(&world);
        ask_anything(rng, &map, &world, Movement::default(), 6, scratch);
        let other = random::other_rules(rng, &world);
        ask_anything(rng, &map, &other, random::movement(&other), 3, scratch);
    });
}

#[test]
fn an_edited_map_answers_as_a_new_one_does() {
    for_each_seed(100, |rng, scratch| {
        // Past 64 chunks, labels are patched only once a search has run for a while.
        let size = if random::one_in(rng, 15) { (4200, 3) } else { random::any_size(rng) };
        let mut world = random::any_world(rng, size);
        let mut map = random::map(&world);
        let (diagonal, size) = (random::pick(rng, &random::DIAGONALS), random::unit_size(rng, &world, &[1, 2, 3]));
        let stated = Some(diagonal).filter(|_| !world.is_hexagonal());
        let movement = Movement { diagonal: stated, size: Some(size as u32), ..Movement::default() };
        for _ in 0..4 {
            ask_anything(rng, &map, &world, Movement::default(), 3, scratch);
            ask_anything(rng, &map, &World { diagonal, size, ..world.clone() }, movement.clone(), 2, scratch);
            map = map.edited(&random::edit(rng, &mut world, false), u64::MAX).unwrap();
            assert_eq!(
                map.blocked_cells(),
                world.terrain.iter().filter(|terrain| world.costs[**terrain].is_none()).count() as u64
            );
        }
    });
}

#[test]
fn long_paths_that_pay_for_turns_are_cheapest_on_maps_of_several_blocks() {
    for_each_seed(40, |rng, scratch| {
        let size = random::pick(rng, &[(100, 28), (40, 70), (1100, 2)]);
        let world = random::any_world(rng, size);
        let (map, start, goals) = (random::map(&world), random::open_point(rng, &world), random::goals(rng, &world));
        let overlay = random::overlay(rng, &world, start, goals[0]);
        let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);
        let oracle = Oracle::new(&world, &overlay, Some(start));
        let turn_cost = (world.straight_cost * random::pick(rng, &[0.01, 0.5, 3.0, 40.0])).min(10_000.0);
        let tactics = Tactics { turn_cost, movement_points: None, ..random_tactics(rng, &world, &[start]) };
        let least = oracle.dijkstra_with(start, &tactics);
        for _ in 0..16 {
            let goals = random::goals(rng, &world);
            let plain = PathQuery::new(start, Goals::One(goals[0]));
            let query = if rng.bool() { plain } else { random::query(rng, &world, start, &goals) };
            let query = PathQuery { tactics: tactics.clone(), algorithm: Algorithm::Auto, ..query };
            verify::case(
                || format!("{query:?}\n{overlay:?}"),
                || verify::path(&pathfinder, &oracle, &least, &query, scratch),
            );
        }
    });
}

#[test]
fn paths_with_movement_points_arrive_soonest() {
    for_each_seed(300, |rng, scratch| {
        let size = (rng.i32(2..=30), rng.i32(2..=20));
        let mut world = random::any_world(rng, size);
        random::add_terrain(rng, &mut world);
        let (start, goals) = (random::open_point(rng, &world), random::goals(rng, &world));
        let overlay = random::overlay(rng, &world, start, goals[0]);
        let pathfinder = verify::pathfinder(&random::map(&world), Movement::default(), &overlay);
        let oracle = Oracle::new(&world, &overlay, Some(start));
        let movement_points = Some(random_points(rng, &world));
        let tactics = Tactics { turn_cost: 0.0, movement_points, ..random_tactics(rng, &world, &[start]) };
        let least = oracle.dijkstra_with(start, &tactics);
        for _ in 0..6 {
            let goals = random::goals(rng, &world);
            let query = PathQuery { tactics: tactics.clone(), ..random::query(rng, &world, start, &goals) };
            verify::case(
                || format!("{query:?}\n{overlay:?}"),
                || verify::path(&pathfinder, &oracle, &least, &query, scratch),
            );
        }
    });
}
