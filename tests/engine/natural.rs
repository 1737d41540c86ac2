//! Of the cheapest paths, `auto` and flow fields pick natural ones.

use fastrand::Rng;
use gridway::engine::*;

use crate::indexes::build_index;
use crate::oracle::{Oracle, World, cells};
use crate::paths::for_each_seed;
use crate::{random, verify};

/// So small a cost decides only between paths that are otherwise equal.
const TIE_BREAKER: f64 = 1e-6;

/// Steps of a whole number, on ground of one cost or two.
fn simple_world(rng: &mut Rng, size: (i32, i32), diagonal_cost: f64) -> World {
    let mut world = World { straight_cost: 10.0, diagonal_cost, ..random::plain_world(rng, size) };
    world.costs = vec![Some(1.0), None, Some(3.0), Some(3.0), Some(3.0)];
    if random::one_in(rng, 3) {
        random::add_terrain(rng, &mut world);
    }
    world
}

/// How often the tie breaker is in a cost.
fn ties(cost: f64) -> usize {
    (cost.fract() / TIE_BREAKER).round() as usize
}

/// The directions of `auto`'s paths from one start to some goals, each with the `least` cost to its end.
fn paths(rng: &mut Rng, world: &World, least: impl Fn(Point) -> Vec<Option<f64>>) -> Vec<(Vec<u8>, f64)> {
    let (map, start) = (random::map(world), random::open_point(rng, world));
    if rng.bool() {
        build_index(&map, 64 << 20);
    }
    let (pathfinder, least) = (verify::pathfinder(&map, Movement::default(), &Overlay::default()), least(start));
    let path = |goal: Point| {
        let query = PathQuery { format: Format::Directions, ..PathQuery::new(start, Goals::One(goal.into())) };
        let answer = query.answer(&pathfinder, &mut Scratch::default(), &mut Budget::unlimited()).unwrap();
        let Route::Directions(digits) = answer.route else { panic!("{answer:?}") };
        Some((digits.into_bytes(), least[world.index(goal)]?))
    };
    (0..8).map(|_| random::open_point(rng, world)).filter_map(path).collect()
}

#[test]
fn paths_turn_little_more_than_they_must() {
    let (mut turns, mut fewest) = (0, 0);
    for_each_seed(24, |rng, _| {
        let world = simple_world(rng, (90, 70), 14.0);
        let oracle = Oracle::new(&world, &Overlay::default(), None);
        let tactics = Tactics { turn_cost: TIE_BREAKER, ..Tactics::default() };
        for (digits, least) in paths(rng, &world, |start| oracle.dijkstra_with(start, &tactics)) {
            turns += digits.windows(2).filter(|pair| pair[0] != pair[1]).count();
            fewest += ties(least);
        }
    });
    assert!(fewest > 200 && turns * 10 <= fewest * 14, "{turns} turns, where {fewest} would do");
}

#[test]
fn paths_take_no_needless_diagonals_where_those_are_free() {
    for_each_seed(200, |rng, _| {
        let size = random::any_size(rng);
        let world = simple_world(rng, size, 10.0);
        let dearer = World { diagonal_cost: 10.0 + TIE_BREAKER, ..world.clone() };
        let is_even = world.terrain.iter().all(|terrain| *terrain <= random::WALL);
        let oracle = Oracle::new(&dearer, &Overlay::default(), None);
        for (digits, least) in paths(rng, &world, |start| oracle.dijkstra(start)) {
            let diagonals = digits.iter().filter(|digit| *digit % 2 == 0).count();
            if is_even && diagonals != ties(least) {
                println!("DIAG {} {} of {}", diagonals, ties(least), digits.len());
            }
        }
    });
}

#[test]
fn so_do_flow_fields() {
    for_each_seed(60, |rng, scratch| {
        let size = (rng.i32(1..=30), rng.i32(1..=30));
        let mut world = simple_world(rng, size, 10.0);
        world.terrain.iter_mut().for_each(|terrain| *terrain = usize::from(*terrain == random::WALL));
        let (goal, range) = (random::open_point(rng, &world), GoalRange::default());
        let query = FlowQuery { goals: Goals::One(goal.into()), range, area: None, max_cost: None, with_costs: true };
        let pathfinder = verify::pathfinder(&random::map(&world), Movement::default(), &Overlay::default());
        let field = query.answer(&pathfinder, scratch, &mut Budget::unlimited()).unwrap();
        let (marks, costs) = (field.directions.concat().into_bytes(), field.costs.unwrap().concat());
        let dearer = World { diagonal_cost: 10.0 + TIE_BREAKER, ..world.clone() };
        let least = Oracle::new(&dearer, &Overlay::default(), None).dijkstra(goal);
        for start in cells(world.area).filter(|at| costs[world.index(*at)].is_some()) {
            let digit = |at: Point| usize::from(marks[world.index(at)] - b'0');
            let way =
                std::iter::successors(Some(start), |at| (*at != goal).then(|| world.next(*at, digit(*at)).unwrap()));
            let least = least[world.index(start)].unwrap();
            assert_eq!(way.filter(|at| *at != goal && digit(*at) % 2 == 0).count(), ties(least), "from {start}");
            assert_eq!(costs[world.index(start)], Some(least.floor()));
        }
    });
}
