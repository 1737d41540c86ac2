//! Every kind of index in every state that it can be in: fresh, stale, patched, half built and evicted.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use gridway::engine::*;

use crate::oracle::{Oracle, World, cells};
use crate::paths::{ask_anything, ask_plainly, for_each_seed, share};
use crate::{random, verify};

pub fn build_index(map: &PreparedMap, bytes: usize) {
    map.request_index();
    build_what_is_wanted(map, bytes);
}

fn build_what_is_wanted(map: &PreparedMap, bytes: usize) {
    map.build_index(Urgency::OncePaused, &IndexCaps { bytes, time: Duration::from_secs(600) }, &AtomicBool::new(false));
    assert_eq!(map.index_urgency(), None);
}

/// What answered the plain queries: on the version that was indexed, and on later ones.
#[derive(Default)]
struct Ran([Vec<Method>; 2]);

impl Ran {
    /// Queries a fresh index, then one that is stale by edits that only raise costs, then by any.
    fn check(&mut self, rng: &mut Rng, mut world: World, mut map: PreparedMap, scratch: &mut Scratch) {
        for round in 0..4 {
            self.0[round.min(1)].extend(ask_plainly(rng, &map, &world, &[Algorithm::Auto], 12, scratch));
            ask_anything(rng, &map, &world, Movement::default(), 8, scratch);
            map = map.edited(&random::edit(rng, &mut world, round < 2), u64::MAX).unwrap();
        }
    }

    #[track_caller]
    fn assert_indexed(&self, least: f64) {
        let shares = self.0.each_ref().map(|methods| share(methods, Method::Index));
        assert!(shares.iter().all(|share| *share > least), "the index was hardly used: {shares:?}");
    }
}

fn indexed(world: &World, bytes: usize) -> PreparedMap {
    let map = random::map(world);
    build_index(&map, bytes);
    map
}

/// Whether `map` has hub labels. Unlike blocks, those are not ready after an edit.
fn is_built_whole(map: &PreparedMap, world: &World) -> bool {
    let area = Area { height: world.area.height.min(2), ..world.area };
    let set = vec![Paint::Fill { area, terrain: random::terrain(random::WALL) }];
    let edited = map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap();
    map.index_state() == IndexState::Ready && edited.index_state() != IndexState::Ready
}

fn long_size(rng: &mut Rng) -> (i32, i32) {
    let (long, short) = (rng.i32(70..=140), rng.i32(6..=30));
    random::pick(rng, &[(long, short), (short, long), (short + 30, short + 30)])
}

/// Any world of several blocks, on which cells differ in cost. A side above 1,024 makes the blocks large.
fn weighted_world(rng: &mut Rng) -> World {
    let size = size_of_several_blocks(rng);
    let world = random::any_world(rng, size);
    with_weights(rng, world)
}

/// Hexagons or seams, on any ground. A seam may cut the last block to any width, or join a block to itself.
fn shaped_world(rng: &mut Rng) -> World {
    let (width, height) = size_of_several_blocks(rng);
    let side = random::pick(rng, &[3, 4, 30, 31, 32, 33, 62, 63, 64]);
    let size = random::pick(
        rng,
        &[(width, height), (width, height), (width.max(height).min(160), side), (side, width.max(height).min(160))],
    );
    let shape = random::other_shape(rng, size);
    let world = random::any_world_of(rng, size, shape);
    if rng.bool() { with_weights(rng, world) } else { world }
}

fn world_of_any_index(rng: &mut Rng) -> World {
    match (rng.u32(..3), long_size(rng)) {
        (0, _) => weighted_world(rng),
        (1, _) => shaped_world(rng),
        (_, size) => random::plain_world(rng, size),
    }
}

fn size_of_several_blocks(rng: &mut Rng) -> (i32, i32) {
    let (long, short) = (rng.i32(94..=160), rng.i32(62..=100));
    match rng.u32(..12) {
        0 => random::pick(rng, &[(960 + long, short / 8), (short / 8, 960 + long), (960 + long, 66)]),
        1 | 2 => long_size(rng),
        _ => random::pick(rng, &[(long, short), (short, long)]),
    }
}

fn with_weights(rng: &mut Rng, mut world: World) -> World {
    world.costs[2] = Some(random::pick(rng, &[3.0, 1.25, 4.0 / 3.0, 2.0]));
    for _ in 0..random::pick(rng, &[1, 1, 4, 30]) {
        random::add_terrain(rng, &mut world);
    }
    world
}

#[test]
fn hub_labels_are_exact_fresh_and_stale() {
    let mut ran = Ran::default();
    for_each_seed(40, |rng, scratch| {
        let size = long_size(rng);
        let world = World { size: random::pick(rng, &[1, 1, 1, 2]), ..random::plain_world(rng, size) };
        ran.check(rng, world.clone(), indexed(&world, usize::MAX), scratch);
    });
    ran.assert_indexed(0.03);
}

#[test]
fn a_hierarchy_with_few_labels_is_exact_fresh_and_stale() {
    let mut ran = Ran::default();
    for_each_seed(16, |rng, scratch| {
        let size = long_size(rng);
        let world = random::plain_world(rng, size);
        // Too little room gives blocks. The least that gives a hierarchy leaves little for labels.
        let rooms = std::iter::successors(Some(1024), |bytes| Some(bytes * 3 / 2)).take(30);
        let map = rooms.map(|bytes| indexed(&world, bytes)).find(|map| is_built_whole(map, &world)).unwrap();
        ran.check(rng, world, map, scratch);
    });
    ran.assert_indexed(0.03);
}

#[test]
fn hub_labels_are_exact_while_walls_are_dug_away() {
    let mut ran = Vec::new();
    for_each_seed(40, |rng, scratch| {
        let size = long_size(rng);
        let mut world = World { size: random::pick(rng, &[1, 1, 1, 2]), ..random::plain_world(rng, size) };
        let mut map = indexed(&world, usize::MAX);
        for _ in 0..4 {
            let walls = cells(world.area).filter(|cell| world.terrain[world.index(*cell)] == random::WALL);
            let count = rng.usize(1..6);
            let mut set = Vec::new();
            for wall in rng.choose_multiple(walls, count) {
                let width = rng.i32(1..=3).min(world.area.x + world.area.width - wall.x);
                set.push((Area::new(wall.x, wall.y, width, 1), 0));
            }
            set.extend(rng.bool().then(|| (random::area(rng, &world, 1), random::pick(rng, &[random::WALL, 2]))));
            set.iter().for_each(|(area, terrain)| random::paint(&mut world, *area, *terrain));
            let set = set.into_iter().map(|(area, terrain)| Paint::Fill { area, terrain: random::terrain(terrain) });
            map = map.edited(&Edit { set: set.collect(), ..Edit::default() }, u64::MAX).unwrap();
            ran.extend(ask_plainly(rng, &map, &world, &[Algorithm::Auto], 16, scratch));
            ask_anything(rng, &map, &world, Movement::default(), 4, scratch);
        }
    });
    assert!(share(&ran, Method::Index) > 0.1, "the index was hardly used");
}

/// Gives the terrains costs that have no common divisor worth the name, so that blocks need wide lanes.
pub fn with_odd_costs(rng: &mut Rng, mut world: World) -> World {
    world.costs[0] = Some(random::pick(rng, &[10.0, 1.0, 1.0 / 1.1]));
    world.costs[2..].fill_with(|| Some(0.1 + 3.0 * rng.f64()));
    (0..3).for_each(|_| random::add_terrain(rng, &mut world));
    world
}

#[test]
fn blocks_are_exact_with_any_costs() {
    let mut ran = Ran::default();
    let mut check = |rng: &mut Rng, scratch: &mut Scratch| {
        let world = if random::one_in(rng, 3) { shaped_world(rng) } else { weighted_world(rng) };
        let world = with_odd_costs(rng, world);
        let map = indexed(&world, usize::MAX);
        assert!(map.index_state() == IndexState::Ready && !is_built_whole(&map, &world));
        ran.check(rng, world, map, scratch);
    };
    for_each_seed(16, &mut check);
    with_portable_code(|| for_each_seed(3, &mut check));
    ran.assert_indexed(0.15);
}

#[test]
fn blocks_are_exact_with_costs_on_edges() {
    let mut ran = Ran::default();
    let mut check = |rng: &mut Rng, scratch: &mut Scratch| {
        let mut world = if rng.bool() { shaped_world(rng) } else { weighted_world(rng) };
        random::add_edge_costs(rng, &mut world);
        ran.check(rng, world.clone(), indexed(&world, usize::MAX), scratch);
    };
    for_each_seed(30, &mut check);
    with_portable_code(|| for_each_seed(3, &mut check));
    ran.assert_indexed(0.15);
}

#[test]
fn odd_penalties_and_stops_keep_the_index_in_use() {
    let mut ran = Vec::new();
    for_each_seed(24, |rng, scratch| {
        let world = world_of_any_index(rng);
        let (map, start) = (indexed(&world, usize::MAX), random::open_point(rng, &world));
        let penalty =
            |_| Penalty { area: random::area(rng, &world, 30), cost: random::pick(rng, &[0.33, 1.0 / 1.3, 1e4]) };
        let overlay = Overlay { obstacles: Vec::new(), penalties: (0..world.terrain.len() % 3).map(penalty).collect() };
        let zones: Vec<Area> = (0..random::pick(rng, &[1, 5, 40])).map(|_| random::area(rng, &world, 6)).collect();
        let tactics = Tactics { stop_at: Some(zones.into()), ..Tactics::default() };
        let oracle = Oracle::new(&world, &overlay, Some(start));
        let least = oracle.dijkstra_with(start, &tactics);
        // The second round has the tables that the first has asked for.
        for _ in 0..2 {
            let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);
            for _ in 0..8 {
                let query = PathQuery::new(start, Goals::One(random::open_point(rng, &world).into()));
                ran.extend(verify::path(
                    &pathfinder,
                    &oracle,
                    &least,
                    &PathQuery { tactics: tactics.clone(), ..query },
                    scratch,
                ));
            }
            build_what_is_wanted(&map, usize::MAX);
        }
    });
    assert!(share(&ran, Method::Index) > 0.2, "the index was hardly used");
}

#[test]
fn a_matrix_of_far_pairs_is_exact_with_any_index() {
    for_each_seed(30, |rng, scratch| {
        let mut world = world_of_any_index(rng);
        if random::one_in(rng, 4) {
            world = with_odd_costs(rng, world);
        }
        let (starts, goals) =
            ([(); 4].map(|()| random::point(rng, &world)), [(); 3].map(|()| random::area(rng, &world, 2)));
        let overlay = random::overlay(rng, &world, starts[0], goals[0]);
        let pathfinder = verify::pathfinder(&indexed(&world, usize::MAX), Movement::default(), &overlay);
        let query = MatrixQuery { starts: starts.into(), goals: goals.into(), ..MatrixQuery::default() };
        let matrix = verify::in_small_budgets(|budget| query.answer(&pathfinder, scratch, budget)).unwrap();
        let Matrix::Costs(rows) = matrix else { panic!("it has no limit") };
        for (start, row) in starts.into_iter().zip(rows) {
            let least = Oracle::new(&world, &overlay, Some(start)).dijkstra(start);
            for (goal, cost) in goals.into_iter().zip(row) {
                let expected =
                    world.cells_in(goal).into_iter().filter_map(|at| least[world.index(at)]).reduce(f64::min);
                assert!(verify::same_or_none(cost, expected), "{start} to {goal}: {cost:?}, not {expected:?}");
            }
        }
    });
}

#[test]
fn queries_edits_builds_and_evictions_may_all_happen_at_once() {
    for wall in [None, Some(20.0)] {
        let mut world = crate::crowds::game::field((96, 96), &[Area::new(48, 0, 1, 90)], Diagonal::Never);
        world.costs[1] = wall;
        let (newest, is_over) = (Mutex::new((Arc::new(random::map(&world)), false)), AtomicBool::new(false));
        let current = || newest.lock().unwrap().clone();
        let ask = |scratch: &mut Scratch| {
            let (map, is_open) = current();
            let on = verify::pathfinder(&map, Movement::default(), &Overlay::default());
            let answer =
                crate::examples::query((2, 12), (93, 12)).answer(&on, scratch, &mut Budget::unlimited()).unwrap();
            assert_eq!(answer.cost, Some(if is_open { 95.0 } else { wall.map_or(247.0, |cost| 90.0 + cost) }));
            answer.stats.algorithm
        };
        std::thread::scope(|threads| {
            let until_over = |work: &mut dyn FnMut()| {
                while !is_over.load(Ordering::Relaxed) {
                    work();
                    std::thread::yield_now();
                }
            };
            threads.spawn(move || until_over(&mut || _ = ask(&mut Scratch::default())));
            let caps = IndexCaps::of_bytes(usize::MAX);
            threads.spawn(move || {
                until_over(&mut || current().0.build_index(Urgency::OncePaused, &caps, &AtomicBool::new(false)))
            });
            for tick in 0..200 {
                let (map, is_open) = current();
                let set = vec![Paint::Fill { area: Area::new(48, 10, 1, 1), terrain: random::terrain(is_open.into()) }];
                *newest.lock().unwrap() =
                    (Arc::new(map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap()), !is_open);
                if tick % 7 == 0 {
                    current().0.shed_indexes();
                }
                std::thread::sleep(Duration::from_micros(300));
            }
            is_over.store(true, Ordering::Relaxed);
        });
        ask(&mut Scratch::default());
        build_what_is_wanted(&current().0, usize::MAX);
        assert_eq!((ask(&mut Scratch::default()), current().0.index_state()), (Method::Index, IndexState::Ready));
    }
}

#[test]
fn rules_have_an_index_for_as_long_as_they_are_a_profiles() {
    let world = crate::crowds::game::field((96, 96), &[Area::new(48, 0, 1, 90)], Diagonal::Never);
    let costs = Costs { table: [(random::terrain(1), Cost::Enter(20.0))].into(), ..Costs::default() };
    let digger = Movement { costs, ..Movement::default() };
    let is_indexed = |map: &PreparedMap| {
        let ask = || {
            let on = verify::pathfinder(map, digger.clone(), &Overlay::default());
            let answer = crate::examples::query((2, 12), (93, 12)).answer(
                &on,
                &mut Scratch::default(),
                &mut Budget::unlimited(),
            );
            build_what_is_wanted(map, usize::MAX);
            answer.unwrap().stats.algorithm
        };
        [ask(), ask()][1] == Method::Index
    };
    let with_profile = |map: &PreparedMap, movement: Movement| {
        let profiles = Some([("digger".to_owned(), movement)].into());
        map.edited(&Edit { profiles, ..Edit::default() }, u64::MAX).unwrap()
    };
    let stated = random::map(&world);
    assert!(!is_indexed(&stated));
    let stored = with_profile(&stated, digger.clone());
    assert!(is_indexed(&stored));
    let replaced = with_profile(&stored, Movement::default());
    assert!(!is_indexed(&replaced) && replaced.index_bytes() == 0);
}

fn check_blocks(seeds: u64, bytes: impl Fn(&World) -> usize) {
    for any_world in [weighted_world, shaped_world] {
        let mut ran = Ran::default();
        for_each_seed(seeds, |rng, scratch| {
            let world = any_world(rng);
            ran.check(rng, world.clone(), indexed(&world, bytes(&world)), scratch);
        });
        ran.assert_indexed(0.15);
    }
}

#[test]
fn blocks_are_exact_fresh_and_patched() {
    check_blocks(30, |_| usize::MAX);
}

#[test]
fn blocks_are_exact_without_vector_instructions() {
    with_portable_code(|| check_blocks(8, |_| usize::MAX));
}

#[test]
fn blocks_are_exact_with_room_for_some_of_their_tables() {
    check_blocks(10, |world| world.terrain.len() * 20);
}

/// All blocks of such ground share a table, or on hexagons one of two.
#[test]
fn blocks_are_exact_on_open_ground_of_any_shape() {
    let mut ran = Ran::default();
    for_each_seed(16, |rng, scratch| {
        let size = (rng.i32(94..=130), rng.i32(94..=130));
        let shape = random::other_shape(rng, size);
        let mut world = random::any_world_of(rng, size, shape);
        // One dear cell keeps a straight line from being the answer.
        world.terrain.fill(0);
        world.terrain[0] = 2;
        ran.check(rng, world.clone(), indexed(&world, usize::MAX), scratch);
    });
    ran.assert_indexed(0.3);
}

#[test]
fn blocks_are_exact_among_many_obstacles_and_penalties() {
    let mut ran = Vec::new();
    for_each_seed(24, |rng, scratch| {
        let world = if random::one_in(rng, 3) { shaped_world(rng) } else { weighted_world(rng) };
        let start = random::point(rng, &world);
        let (count, map) = (world.terrain.len() / random::pick(rng, &[60, 200, 1000]), indexed(&world, usize::MAX));
        let obstacles = (0..count).map(|_| random::area(rng, &world, 2)).collect();
        let penalty = |_| Penalty { area: random::area(rng, &world, 2), cost: random::pick(rng, &[0.5, 20.0]) };
        let overlay = Overlay { obstacles, penalties: (0..count).map(penalty).collect() };
        let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);
        let oracle = Oracle::new(&world, &overlay, Some(start));
        let least = oracle.dijkstra(start);
        for _ in 0..20 {
            let query = PathQuery::new(start, Goals::One(random::open_point(rng, &world).into()));
            ran.extend(verify::path(&pathfinder, &oracle, &least, &query, scratch));
        }
    });
    assert!(share(&ran, Method::Index) > 0.15, "the index was hardly used");
}

#[test]
fn searches_build_the_tables_that_an_edit_has_cost() {
    let mut spared = 0;
    for_each_seed(6, |rng, scratch| {
        let mut world = weighted_world(rng);
        let (mut map, start) = (indexed(&world, usize::MAX), random::open_point(rng, &world));
        let set = (0..40).map(|_| Paint::Fill { area: random::area(rng, &world, 1), terrain: random::terrain(2) });
        let edit = Edit { set: set.collect(), ..Edit::default() };
        edit.set.iter().for_each(|paint| random::paint(&mut world, paint.area(), 2));
        map = map.edited(&edit, u64::MAX).unwrap();
        let queries = [(); 8].map(|()| PathQuery::new(start, Goals::One(random::open_point(rng, &world).into())));
        let mut work = || {
            let pathfinder = verify::pathfinder(&map, Movement::default(), &Overlay::default());
            let mut budget = Budget::unlimited();
            queries.iter().for_each(|query| drop(query.answer(&pathfinder, scratch, &mut budget).unwrap()));
            budget.spent()
        };
        let works: Vec<u64> = (0..50).map(|_| work()).collect();
        spared += u32::from(works[49] < works[1]);
        ask_plainly(rng, &map, &world, &[Algorithm::Auto], 24, scratch);
    });
    assert!(spared > 0, "no search got quicker");
}

/// As in a batch, one pathfinder answers many starts that have the same goals.
#[test]
fn a_search_is_exact_for_each_start_that_takes_it_up() {
    let mut ran = Vec::new();
    for_each_seed(16, |rng, scratch| {
        let world = weighted_world(rng);
        let (goals, starts) = (random::goals(rng, &world), [(); 8].map(|()| random::point(rng, &world)));
        let overlay = random::overlay(rng, &world, starts[0], goals[0]);
        let pathfinder = verify::pathfinder(&indexed(&world, usize::MAX), Movement::default(), &overlay);
        let shared = PathQuery {
            range: crate::tactics::random_range(rng, &world),
            ..PathQuery::new(starts[0], Goals::Several(goals.into()))
        };
        for start in starts {
            let query = PathQuery {
                start,
                max_cost: rng.bool().then(|| 2.0 * random::max_cost(rng, &world)),
                ..shared.clone()
            };
            // The small budgets of the check would cut the shared search short, and so make it start afresh.
            let first = query.answer(&pathfinder, scratch, &mut Budget::unlimited()).unwrap();
            let oracle = Oracle::new(&world, &overlay, Some(start));
            verify::path(&pathfinder, &oracle, &oracle.dijkstra(start), &query, &mut Scratch::default());
            let afresh = query.answer(&pathfinder, &mut Scratch::default(), &mut Budget::unlimited()).unwrap();
            assert!(verify::same_or_none(first.cost, afresh.cost), "{first:?} against {afresh:?}");
            ran.push(first.stats.expanded < afresh.stats.expanded);
        }
    });
    assert!(ran.iter().filter(|saved| **saved).count() > ran.len() / 10, "searches were hardly shared");
}

/// A build goes on for an old version while edits make new ones, is cut short, and is taken up again.
#[test]
fn an_index_is_exact_when_it_is_evicted_or_built_for_another_version() {
    let mut ran = Ran::default();
    for_each_seed(12, |rng, scratch| {
        let size = long_size(rng);
        let mut world = if rng.bool() { weighted_world(rng) } else { random::plain_world(rng, size) };
        let old = indexed(&world, usize::MAX);
        old.shed_indexes();
        assert_eq!(old.index_state(), IndexState::None);
        let unindexed = ask_plainly(rng, &old, &world, &[Algorithm::Auto], 6, scratch);
        assert!(!unindexed.contains(&Method::Index));
        old.request_index();
        let only_dearer = rng.bool();
        let new = old.edited(&random::edit(rng, &mut world, only_dearer), u64::MAX).unwrap();
        old.build_index(Urgency::Now, &IndexCaps::of_bytes(usize::MAX), &AtomicBool::new(true));
        assert_eq!(old.index_urgency(), Some(Urgency::Now));
        build_what_is_wanted(&old, usize::MAX);
        ran.check(rng, world, new, scratch);
    });
    ran.assert_indexed(0.05);
}

/// Otherwise a map that is edited at each tick would try to build its labels again and again.
#[test]
fn later_versions_know_that_the_labels_were_too_large() {
    let mut rng = Rng::with_seed(1);
    let walls: Vec<Area> = (0..3000).map(|_| Area::new(rng.i32(0..128), rng.i32(0..128), 1, 1)).collect();
    let world = crate::crowds::game::field((128, 128), &walls, Diagonal::OnlyWhenNoObstacles);
    let mut rooms = std::iter::successors(Some(1024), |bytes| Some(bytes * 3 / 2)).take(30);
    let room = rooms.find(|bytes| indexed(&world, *bytes).index_state() == IndexState::Ready).unwrap();
    let edited = |map: &PreparedMap, terrain: usize| {
        let set = vec![Paint::Fill { area: walls[0], terrain: random::terrain(terrain) }];
        map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap()
    };
    let old = random::map(&world);
    old.request_index();
    let meanwhile = edited(&old, 0);
    build_what_is_wanted(&old, room);
    assert!(!is_built_whole(&old, &world));
    let newest = edited(&meanwhile, random::WALL);
    assert_eq!((newest.index_state(), newest.index_urgency()), (IndexState::Ready, None));
}

/// The search gets through both blocks, as the dear ground lies in the last, and so runs out of blocks.
#[test]
fn a_goal_that_the_last_block_puts_over_max_cost_is_not_called_unreachable() {
    let mut world = crate::crowds::game::field((50, 3), &[], Diagonal::Never);
    world.costs = vec![Some(1.0), None, Some(3.0)];
    random::paint(&mut world, Area::new(5, 0, 10, 3), 2);
    let pathfinder = verify::pathfinder(&indexed(&world, usize::MAX), Movement::default(), &Overlay::default());
    let answer = |max_cost: f64| {
        let goal = Goals::One(Point::new(49, 1).into());
        let query = PathQuery { max_cost: Some(max_cost), ..PathQuery::new(Point::new(0, 1), goal) };
        let answer = query.answer(&pathfinder, &mut Scratch::default(), &mut Budget::unlimited()).unwrap();
        (answer.stats.algorithm, answer.reason, answer.cost)
    };
    assert_eq!(answer(68.0), (Method::Index, Some(Reason::OverMaxCost), None));
    assert_eq!(answer(69.0), (Method::Index, None, Some(69.0)));
}
