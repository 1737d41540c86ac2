//! Every kind of index in every state that it can be in: fresh, stale, patched, half built and evicted.

use std::sync::atomic::AtomicBool;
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

/// Whether `map` has hub labels or landmarks. Unlike blocks, those are not ready after an edit.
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

#[test]
fn landmarks_are_exact_fresh_and_stale() {
    let (mut ran, mut kinds) = (Ran::default(), Vec::new());
    for_each_seed(16, |rng, scratch| {
        let size = long_size(rng);
        let mut world = random::any_world(rng, size);
        // No factor makes all these whole numbers and leaves a block search room to cross the map.
        world.costs[0] = Some(10.0);
        world.costs[2..].fill_with(|| Some(0.1 + rng.f64() / 10.0));
        (0..3).for_each(|_| random::add_terrain(rng, &mut world));
        let map = indexed(&world, world.terrain.len() * random::pick(rng, &[60, 100, 200]));
        kinds.push(is_built_whole(&map, &world));
        ran.check(rng, world, map, scratch);
    });
    assert!(kinds.iter().filter(|is_whole| **is_whole).count() > kinds.len() / 2, "most maps got blocks");
    ran.assert_indexed(0.03);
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
