//! Of the cheapest paths, `auto` and flow fields pick natural ones.

use std::iter::successors;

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

fn steps(path: &[Point]) -> impl Iterator<Item = (i32, i32)> {
    path.windows(2).map(|step| (step[1].x - step[0].x, step[1].y - step[0].y))
}

/// `auto`'s paths from one start to some goals, each with the `least` cost to its end.
fn paths(rng: &mut Rng, world: &World, least: impl Fn(Point) -> Vec<Option<f64>>) -> Vec<(Vec<Point>, f64)> {
    let (map, start) = (random::map(world), random::open_point(rng, world));
    if rng.bool() {
        build_index(&map, 64 << 20);
    }
    let (pathfinder, least) = (verify::pathfinder(&map, Movement::default(), &Overlay::default()), least(start));
    let path = |goal: Point| {
        let query = PathQuery::new(start, Goals::One(goal.into()));
        let answer = query.answer(&pathfinder, &mut Scratch::default(), &mut Budget::unlimited()).unwrap();
        let Route::Points(path) = answer.route else { panic!("{answer:?}") };
        Some((path, least[world.index(goal)]?))
    };
    (0..8).map(|_| random::open_point(rng, world)).filter_map(path).collect()
}

/// Asserts that the paths on maps of some `shape` turn at most so many `tenths` as often as they must.
fn assert_few_turns(shape: impl Fn(&mut Rng) -> Shape, tenths: usize) {
    let (mut turns, mut fewest) = (0, 0);
    for_each_seed(24, |rng, _| {
        let world = World { shape: shape(rng), ..simple_world(rng, (90, 70), 14.0) };
        let oracle = Oracle::new(&world, &Overlay::default(), None);
        let tactics = Tactics { turn_cost: TIE_BREAKER, ..Tactics::default() };
        for (path, least) in paths(rng, &world, |start| oracle.dijkstra_with(start, &tactics)) {
            turns += path.windows(3).filter(|at| world.digit(at[0], at[1]) != world.digit(at[1], at[2])).count();
            fewest += ties(least);
        }
    });
    assert!(fewest > 200 && turns * 10 <= fewest * tenths, "{turns} turns, where {fewest} would do");
}

#[test]
fn paths_turn_little_more_than_they_must() {
    assert_few_turns(|_| Shape::default(), 14);
}

#[test]
fn paths_turn_little_on_hexagons_and_over_seams_too() {
    assert_few_turns(|rng| random::other_shape(rng, (90, 70)), 15);
}

/// Whether part of the path leaves a row or a column that it could have followed at no more cost.
fn has_detour(world: &World, oracle: &Oracle, path: &[Point]) -> bool {
    let cost = |path: &[Point]| path.windows(2).map(|step| oracle.step(step[0], step[1])).sum::<Option<f64>>();
    let is_detour = |part: &[Point], digit: usize| {
        let line: Vec<Point> = successors(Some(part[0]), |at| world.next(*at, digit)).take(part.len()).collect();
        line.len() == part.len()
            && line.last() == part.last()
            && line != part
            && cost(&line).is_some_and(|line| Some(line) <= cost(part))
    };
    let mut parts = (3..=path.len()).flat_map(|length| path.windows(length));
    parts.any(|part| {
        let (first, last) = (part[0], part[part.len() - 1]);
        (first.x == last.x || first.y == last.y) && [1, 3, 5, 7].into_iter().any(|digit| is_detour(part, digit))
    })
}

#[test]
fn paths_take_no_needless_diagonals_where_those_are_free() {
    let (mut diagonals, mut fewest) = (0, 0);
    for_each_seed(200, |rng, _| {
        let size = random::any_size(rng);
        let world = simple_world(rng, size, 10.0);
        let dearer = World { diagonal_cost: 10.0 + TIE_BREAKER, ..world.clone() };
        let is_even = world.terrain.iter().all(|terrain| *terrain <= random::WALL);
        let [oracle, tie_breaking] = [&world, &dearer].map(|world| Oracle::new(world, &Overlay::default(), None));
        for (path, least) in paths(rng, &world, |start| tie_breaking.dijkstra(start)) {
            assert!(!has_detour(&world, &oracle, &path), "{path:?}");
            if is_even {
                diagonals += steps(&path).filter(|(dx, dy)| dx * dy != 0).count();
                fewest += ties(least);
            }
        }
    });
    // An index may pass an obstacle on the side that needs a few more.
    assert!(fewest > 2000 && diagonals * 100 <= fewest * 102, "{diagonals} diagonals, where {fewest} would do");
}

#[test]
fn flow_fields_take_no_needless_diagonals_where_those_are_free() {
    for_each_seed(60, |rng, scratch| {
        let size = (rng.i32(1..=30), rng.i32(1..=30));
        let mut world = simple_world(rng, size, 10.0);
        world.terrain.iter_mut().for_each(|terrain| *terrain = usize::from(*terrain == random::WALL));
        let (goal, range) = (random::open_point(rng, &world), GoalRange::default());
        let query = FlowQuery {
            goals: Goals::One(goal.into()),
            range,
            area: None,
            max_cost: None,
            with_costs: true,
            with_goal_index: false,
        };
        let pathfinder = verify::pathfinder(&random::map(&world), Movement::default(), &Overlay::default());
        let field = query.answer(&pathfinder, scratch, &mut Budget::unlimited()).unwrap();
        let (marks, costs) = (field.directions.concat().into_bytes(), field.costs.unwrap().concat());
        let dearer = World { diagonal_cost: 10.0 + TIE_BREAKER, ..world.clone() };
        let least = Oracle::new(&dearer, &Overlay::default(), None).dijkstra(goal);
        for start in cells(world.area).filter(|at| costs[world.index(*at)].is_some()) {
            let digit = |at: Point| usize::from(marks[world.index(at)] - b'0');
            let way = successors(Some(start), |at| (*at != goal).then(|| world.next(*at, digit(*at)).unwrap()));
            let least = least[world.index(start)].unwrap();
            assert_eq!(way.filter(|at| *at != goal && digit(*at) % 2 == 0).count(), ties(least), "from {start}");
            assert_eq!(costs[world.index(start)], Some(least.floor()));
        }
    });
}
