//! What holds for any crowd on any map.

use std::sync::Arc;

use fastrand::Rng;
use gridway::engine::*;

use super::game::{carried, field, idle, walker};
use super::referee::{Referee, Tick};
use crate::indexes::{build_index, with_odd_costs};
use crate::oracle::{Oracle, World, cells};
use crate::random::{self, one_in, pick};
use crate::{seeds, verify};

/// One map for several kinds of unit, under one overlay.
struct Stage {
    worlds: Vec<World>,
    overlay: Overlay,
}

impl Stage {
    fn random(rng: &mut Rng, kinds: usize) -> Self {
        let size = pick(rng, &[(3, 3), (12, 1), (9, 9), (20, 14), (70, 6), (90, 80)]);
        let world = if one_in(rng, 3) { random::plain_world(rng, size) } else { random::any_world(rng, size) };
        let (start, goal) = (random::point(rng, &world), random::area(rng, &world, 2));
        let overlay = if one_in(rng, 3) { random::overlay(rng, &world, start, goal) } else { Overlay::default() };
        let others: Vec<World> = (1..kinds).map(|_| random::other_rules(rng, &world)).collect();
        Self { worlds: [vec![world], others].concat(), overlay }
    }

    /// A pathfinder for each kind, on a map of its own. The first kind has an index that may take `index_bytes`.
    fn pathfinders(&self, index_bytes: Option<usize>) -> Vec<Pathfinder> {
        let map = random::map(&self.worlds[0]);
        index_bytes.into_iter().for_each(|bytes| build_index(&map, bytes));
        let own = verify::pathfinder(&map, Movement::default(), &self.overlay);
        let others =
            self.worlds[1..].iter().map(|world| verify::pathfinder(&map, random::movement(world), &self.overlay));
        [own].into_iter().chain(others).collect()
    }

    fn oracle(&self, unit: &CrowdUnit) -> Oracle<'_> {
        Oracle::new(&self.worlds[unit.kind], &self.overlay, Some(unit.at))
    }

    fn walker(&self, rng: &mut Rng) -> CrowdUnit {
        let (world, range) = (&self.worlds[0], crate::tactics::random_range(rng, &self.worlds[0]));
        CrowdUnit {
            kind: rng.usize(..self.worlds.len()),
            goals: Some(Goals::Several(random::goals(rng, world).into())),
            range,
            in_sight: range.max.is_some() && one_in(rng, 4),
            ..idle(random::open_point(rng, world))
        }
    }

    /// Units that may share their goal or their cell, hold, or have no goal.
    fn crowd(&self, rng: &mut Rng) -> Vec<CrowdUnit> {
        let mut units = vec![self.walker(rng)];
        let camp = random::area(rng, &self.worlds[0], 9);
        for _ in 0..pick(rng, &[1, 5, 25]) {
            let mut unit = if rng.bool() { units[rng.usize(..units.len())].clone() } else { self.walker(rng) };
            if !one_in(rng, 6) {
                unit.at = rng.choice(self.worlds[0].cells_in(camp)).unwrap();
            }
            units.push(if one_in(rng, 8) { idle(unit.at) } else { unit });
        }
        if !one_in(rng, 4) {
            let teams = pick(rng, &[1, 2, 3]);
            for unit in &mut units {
                (unit.team, unit.speed) = (rng.u32(..teams), self.speed(rng).filter(|_| !one_in(rng, 8)));
                (unit.yields, unit.solid, unit.closest) = (!one_in(rng, 8), !one_in(rng, 12), one_in(rng, 4));
            }
        }
        units
    }

    /// A speed at which a step on the cheapest ground takes up to a few ticks.
    fn speed(&self, rng: &mut Rng) -> Option<Speed> {
        let (world, terrain_slows) = (&self.worlds[0], !one_in(rng, 3));
        let cheapest = world.costs.iter().flatten().copied().reduce(f64::min).filter(|_| terrain_slows);
        let step = world.straight_cost * cheapest.unwrap_or(1.0);
        Some(Speed { per_tick: step / pick(rng, &[0.5, 1.0, 1.3, 2.0, 2.5, 3.7]), terrain_slows })
    }
}

fn ask(on: &[Pathfinder], units: &[CrowdUnit], steps: u32) -> Vec<Move> {
    let query = CrowdQuery { steps, kinds: vec![Arc::default(); on.len()], units: units.to_vec() };
    let mut scratch = Scratch::default();
    verify::in_small_budgets(|budget| query.answer(on, &mut scratch, budget)).unwrap()
}

fn apply(units: &mut [CrowdUnit], moves: &[Move]) {
    for (unit, moved) in units.iter_mut().zip(moves) {
        (unit.at, unit.memo) = (*moved.path.last().unwrap(), carried(moved.memo));
    }
}

/// Whether the oracle says that a unit at `at` has arrived.
fn is_at_goal(oracle: &Oracle, unit: &CrowdUnit, at: Point) -> bool {
    unit.goals.as_ref().is_none_or(|goals| oracle.arrives(at, goals.areas(), unit.range, unit.in_sight))
}

/// A memo that passes for a real one, whatever its fields. It may begin as `real` does, and so fit the unit's place.
fn forged_memo(rng: &mut Rng, real: Option<Memo>) -> Option<Memo> {
    let mut start = real.unwrap_or_default().text().as_str().to_owned();
    start.truncate(rng.usize(..12));
    let forge = || {
        let rest: String = (0..rng.usize(..60)).map(|_| rng.alphanumeric()).collect();
        Memo::parse(&format!("{start}{rest}"))
    };
    std::iter::repeat_with(forge).flatten().next()
}

#[test]
fn every_step_is_legal_and_no_answer_depends_on_the_index_or_on_earlier_calls() {
    for seed in seeds(180) {
        let rng = &mut Rng::with_seed(seed);
        let kinds = rng.usize(1..=3);
        let stage = Stage::random(rng, kinds);
        let (mut units, warm) = (stage.crowd(rng), stage.pathfinders(None));
        let indexed = stage.pathfinders(Some(pick(rng, &[usize::MAX, usize::MAX, 150_000])));
        let mut referee = Referee::default();
        for round in 0..3 {
            for number in 0..units.len() {
                units[number].hold ^= one_in(rng, 6);
                if units[number].speed.is_some() && one_in(rng, 6) {
                    units[number].speed = stage.speed(rng);
                }
                units[number].memo = match rng.u32(..6 + 12 * round) {
                    0 => None,
                    1 => forged_memo(rng, units[number].memo),
                    2 => units[rng.usize(..units.len())].memo,
                    _ => units[number].memo,
                };
            }
            let steps = rng.u32(1..=9);
            let at_once = ask(&stage.pathfinders(None), &units, steps);
            assert_eq!(ask(&indexed, &units, steps), at_once, "seed {seed}: with the index");
            let (mut moves, mut times) = (Vec::new(), vec![Vec::new(); units.len()]);
            for step in 0..steps as usize {
                moves = ask(&warm, &units, 1);
                assert!(
                    moves.iter().zip(&at_once).all(|(one, all)| one.path[..] == all.path[step..=step + 1]),
                    "seed {seed}"
                );
                let oracles: Vec<Oracle> = units.iter().map(|unit| stage.oracle(unit)).collect();
                let oracles: Vec<&Oracle> = oracles.iter().collect();
                referee.check(Tick { units: &units, oracles: &oracles, moves: &moves }, &format!("seed {seed}"));
                for (times, moved) in times.iter_mut().zip(&moves) {
                    times.extend(moved.times.iter().flatten().flatten().map(|time| step as f64 + time));
                }
                apply(&mut units, &moves);
            }
            for ((one, all), times) in moves.iter().zip(&at_once).zip(times) {
                assert_eq!(
                    (one.status, one.blocked_by, one.memo),
                    (all.status, all.blocked_by, all.memo),
                    "seed {seed}"
                );
                let mut pairs = all.times.iter().flatten().flatten().zip(times);
                assert!(pairs.all(|(at_once, by_tick)| (at_once - by_tick).abs() <= 1e-12 * by_tick), "seed {seed}");
            }
        }
    }
}

#[test]
fn cells_that_changed_since_the_index_was_built_change_no_answer() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let size = pick(rng, &[(4, 4), (12, 2), (9, 9), (20, 14), (70, 6), (70, 70)]);
        let mut world = random::plain_world(rng, size);
        world.size = random::unit_size(rng, &world, &[1, 1, 1, 2]);
        let mut map = random::map(&world);
        build_index(&map, pick(rng, &[usize::MAX, usize::MAX, 150_000]));
        let mut stage = Stage { worlds: vec![world], overlay: Overlay::default() };
        for _ in 0..4 {
            let longest = pick(rng, &[1, 1, 3]);
            let doors = (0..rng.u32(1..4)).map(|_| {
                let (area, terrain) = (random::area(rng, &stage.worlds[0], longest), pick(rng, &[0, random::WALL]));
                random::paint(&mut stage.worlds[0], area, terrain);
                Paint::Fill { area, terrain: random::terrain(terrain) }
            });
            map = map.edited(&Edit { set: doors.collect(), ..Edit::default() }, u64::MAX).unwrap();
            let mut units = stage.crowd(rng);
            units.extend((0..8).map(|_| stage.walker(rng)));
            let stale = [verify::pathfinder(&map, Movement::default(), &stage.overlay)];
            assert_eq!(ask(&stale, &units, 6), ask(&stage.pathfinders(None), &units, 6), "seed {seed}");
        }
    }
}

#[test]
fn a_few_obstacles_and_penalties_beside_hub_labels_change_no_answer() {
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let size = pick(rng, &[(9, 9), (20, 14), (70, 6), (70, 70)]);
        let world = World { size: pick(rng, &[1, 1, 1, 2]), ..random::plain_world(rng, size) };
        let (obstacles, penalties, longest) = (rng.u32(..3), rng.u32(..3), pick(rng, &[1, 1, 3, 25]));
        let obstacles = (0..obstacles).map(|_| random::area(rng, &world, longest)).collect();
        let penalty = |_| Penalty { area: random::area(rng, &world, longest), cost: pick(rng, &[0.33, 5.0]) };
        let stage = Stage {
            overlay: Overlay { obstacles, penalties: (0..penalties).map(penalty).collect() },
            worlds: vec![world],
        };
        let mut units: Vec<CrowdUnit> = (0..8).map(|_| stage.walker(rng)).collect();
        let goals = Some(Goals::One(random::open_point(rng, &stage.worlds[0]).into()));
        let archer = CrowdUnit { goals, range: Some(9).into(), in_sight: rng.bool(), ..units[0].clone() };
        units.extend((0..3).map(|_| CrowdUnit { at: random::open_point(rng, &stage.worlds[0]), ..archer.clone() }));
        let indexed = ask(&stage.pathfinders(Some(usize::MAX)), &units, 6);
        assert_eq!(indexed, ask(&stage.pathfinders(None), &units, 6), "seed {seed}");
    }
}

#[test]
fn distances_that_are_kept_across_edits_change_no_answer() {
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let size = pick(rng, &[(20, 14), (140, 8), (100, 70)]);
        let world = random::any_world(rng, size);
        let world = if one_in(rng, 3) { with_odd_costs(rng, world) } else { world };
        let (mut map, mut stage) = (random::map(&world), Stage { worlds: vec![world], overlay: Overlay::default() });
        build_index(&map, usize::MAX);
        let mut units: Vec<CrowdUnit> = (0..4).map(|_| stage.walker(rng)).collect();
        for number in [0, 0, 0, 1] {
            units.push(CrowdUnit { at: random::open_point(rng, &stage.worlds[0]), ..units[number].clone() });
        }
        let door = random::area(rng, &stage.worlds[0], 2);
        for tick in 0..8 {
            let moves = ask(&[verify::pathfinder(&map, Movement::default(), &stage.overlay)], &units, 1);
            assert_eq!(moves, ask(&stage.pathfinders(None), &units, 1), "seed {seed}, tick {tick}");
            apply(&mut units, &moves);
            let mut edit =
                if one_in(rng, 3) { random::edit(rng, &mut stage.worlds[0], false) } else { Edit::default() };
            random::paint(&mut stage.worlds[0], door, tick % 2);
            edit.set.push(Paint::Fill { area: door, terrain: random::terrain(tick % 2) });
            map = map.edited(&edit, u64::MAX).unwrap();
        }
    }
}

/// The work of one step of `units`.
fn work(map: &PreparedMap, units: &[CrowdUnit]) -> u64 {
    let (on, mut budget) = (verify::pathfinder(map, Movement::default(), &Overlay::default()), Budget::unlimited());
    let query = CrowdQuery { steps: 1, kinds: vec![Arc::default()], units: units.to_vec() };
    query.answer(&[on], &mut Scratch::default(), &mut budget).unwrap();
    budget.spent()
}

#[test]
fn a_door_that_is_out_of_the_way_or_shuts_again_causes_no_search_on_weighted_ground() {
    let mut world = field((200, 200), &[Area::new(100, 0, 1, 120)], Diagonal::OnlyWhenNoObstacles);
    world.costs[1] = Some(30.0);
    let units = [10, 40, 70].map(|y| walker(Point::new(10, y), Point::new(190, 30)));
    let with = |map: &PreparedMap, y: i32, terrain: usize| {
        let set = vec![Paint::Fill { area: Area::new(100, y, 1, 1), terrain: random::terrain(terrain) }];
        map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap()
    };
    let shut = random::map(&world);
    let searching = work(&shut, &units);
    assert!(5 * work(&with(&shut, 199, 1), &units) < searching);
    let open = with(&shut, 30, 0);
    assert!(5 * work(&open, &units) > searching);
    assert!(5 * work(&with(&open, 30, 1), &units) < searching);
}

#[test]
fn an_archer_costs_work_in_proportion_to_the_cells_in_its_range() {
    let map = random::map(&field((401, 401), &[], Diagonal::OnlyWhenNoObstacles));
    let archer =
        CrowdUnit { range: Some(200).into(), in_sight: true, ..walker(Point::new(3, 3), Point::new(200, 200)) };
    assert!(work(&map, &[archer]) < 401 * 401);
}

#[test]
fn a_ring_that_does_not_lead_back_to_its_entrance_is_followed_only_once() {
    let mut world = super::game::world(&["###...##", "....#...", "###...##"], Diagonal::OnlyWhenNoObstacles);
    world.fences.extend([(2, 1), (3, 2)].map(|(x, y)| (Point::new(3, 1), Point::new(x, y))));
    let (first, second) = (walker(Point::new(0, 1), Point::new(7, 1)), walker(Point::new(1, 1), Point::new(5, 0)));
    let units = vec![first, second, super::game::holder(Point::new(6, 1))];
    let on = [verify::pathfinder(&random::map(&world), Movement::default(), &Overlay::default())];
    let query = CrowdQuery { steps: 12, kinds: vec![Arc::default()], units };
    let moves = query.answer(&on, &mut Scratch::default(), &mut Budget::unlimited().with_allowance(100_000)).unwrap();
    assert_eq!(moves[1].path[1], Point::new(2, 1));
}

#[test]
fn a_dear_link_that_nobody_needs_does_not_refuse_a_crowd() {
    let mut world = field((40, 40), &[Area::new(20, 0, 1, 35)], Diagonal::OnlyWhenNoObstacles);
    world.costs[0] = Some(0.01);
    world.links =
        vec![Link { from: Point::new(38, 1), to: Point::new(0, 39), cost: 1e9, one_way: false, terrain: None }];
    for diagonal_cost in [std::f64::consts::SQRT_2, 1.000_000_3] {
        let stage = Stage { worlds: vec![World { diagonal_cost, ..world.clone() }], overlay: Overlay::default() };
        for count in [1, 2, 12] {
            let units: Vec<CrowdUnit> = (0..count).map(|y| walker(Point::new(2, y), Point::new(38, 2))).collect();
            assert!(ask(&stage.pathfinders(None), &units, 1).iter().all(|moved| moved.status == MoveStatus::Moving));
        }
    }
}

#[test]
fn a_door_that_makes_no_way_longer_or_shorter_causes_no_search() {
    let pillar = Area::new(150, 130, 1, 1);
    let world = field((300, 300), &[Area::new(0, 200, 290, 1), pillar], Diagonal::OnlyWhenNoObstacles);
    let units = (100..104).map(|x| walker(Point::new(x, 100), Point::new(140, 210))).collect();
    let (map, query) = (random::map(&world), CrowdQuery { steps: 1, kinds: vec![Arc::default()], units });
    build_index(&map, usize::MAX);
    let work = |map: &PreparedMap| {
        let (on, mut budget) = (verify::pathfinder(map, Movement::default(), &Overlay::default()), Budget::unlimited());
        query.answer(&[on], &mut Scratch::default(), &mut budget).unwrap();
        budget.spent()
    };
    let unindexed = work(&random::map(&world));
    for (area, terrain) in [(pillar, 0), (Area::new(180, 150, 1, 1), random::WALL)] {
        let set = vec![Paint::Fill { area, terrain: random::terrain(terrain) }];
        let stale = work(&map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap());
        assert!(5 * stale < unindexed, "{area:?}: {stale} with the index, {unindexed} without");
    }
}

#[test]
fn alone_a_unit_walks_a_cheapest_path_or_is_told_that_it_has_none() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let stage = Stage::random(rng, 1);
        let (world, on) = (&stage.worlds[0], stage.pathfinders(rng.bool().then_some(usize::MAX)));
        let mut unit = [CrowdUnit { memo: forged_memo(rng, None).filter(|_| rng.bool()), ..stage.walker(rng) }];
        // An obstacle that a unit starts on counts once it has stepped off, so the way could change as it walks.
        let oracle = Oracle::new(world, &stage.overlay, None);
        if oracle.cost(unit[0].at) != stage.oracle(&unit[0]).cost(unit[0].at)
            || (world.size > 1 && oracle.cost(unit[0].at).is_none())
        {
            continue;
        }
        let reached = cells(world.area).zip(oracle.dijkstra(unit[0].at)).filter_map(|(at, cost)| Some((at, cost?)));
        let least = reached.filter(|(at, _)| is_at_goal(&oracle, &unit[0], *at)).map(|(_, cost)| cost).reduce(f64::min);
        let (unshared, is_forged) = (stage.pathfinders(None), unit[0].memo.is_some());
        let (mut cost, mut progress) = (0.0, MoveStatus::Moving);
        while progress == MoveStatus::Moving {
            let moves = ask(&on, &unit, 1);
            let (from, to) = (unit[0].at, moves[0].path[1]);
            // Units that share a goal get a search by steps, where a lone one gets a search among blocks.
            let twin =
                CrowdUnit { at: Point::new(world.area.x, world.area.y), hold: true, memo: None, ..unit[0].clone() };
            if world.range_between(from, twin.at) > 16 && world.links.is_empty() && !is_forged {
                assert_eq!(ask(&unshared, &[unit[0].clone(), twin], 1)[0].path, moves[0].path, "seed {seed}");
            }
            progress = moves[0].status;
            let costs = oracle.moves(from).into_iter().filter(|(next, _)| *next == to).map(|(_, cost)| cost);
            cost += costs.reduce(f64::min).unwrap_or(0.0);
            // A forged memo may say that the unit is in mid-step.
            if from == to && progress == MoveStatus::Moving && is_forged && unit[0].memo.take().is_some() {
                continue;
            }
            assert!(from != to || progress != MoveStatus::Moving, "seed {seed}: it waits at {from}");
            assert!(cost <= least.unwrap_or(0.0) * (1.0 + 1e-6), "seed {seed}: {cost} against {least:?}");
            apply(&mut unit, &moves);
        }
        assert_eq!(progress, if least.is_some() { MoveStatus::Arrived } else { MoveStatus::NoPath }, "seed {seed}");
        assert!(least.is_none() || is_at_goal(&oracle, &unit[0], unit[0].at), "seed {seed}");
    }
}

#[test]
fn with_closest_a_lone_unit_ends_as_near_as_any_position_that_it_can_reach() {
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let stage = Stage::random(rng, 1);
        let (world, on) = (&stage.worlds[0], stage.pathfinders(rng.bool().then_some(usize::MAX)));
        let mut unit = [CrowdUnit { closest: true, ..stage.walker(rng) }];
        let (oracle, goals) = (Oracle::new(world, &stage.overlay, None), unit[0].goals.clone().unwrap());
        if oracle.cost(unit[0].at).is_none() {
            continue;
        }
        let reached = cells(world.area).zip(oracle.dijkstra(unit[0].at)).filter_map(|(at, cost)| cost.and(Some(at)));
        let reached: Vec<Point> = reached.collect();
        let mut status = MoveStatus::Moving;
        for _ in 0..100 {
            let moves = ask(&on, &unit, 64);
            apply(&mut unit, &moves);
            status = moves[0].status;
            if status != MoveStatus::Moving {
                break;
            }
        }
        if reached.iter().any(|at| is_at_goal(&oracle, &unit[0], *at)) {
            assert_eq!(status, MoveStatus::Arrived, "seed {seed}");
            continue;
        }
        let (range, flees) = (unit[0].range, unit[0].range.flees());
        let rank = |at: Point| {
            let distance = goals.areas().iter().filter_map(|goal| oracle.apart(at, *goal)).min()?;
            if flees { Some(-distance) } else { world.keeps_off(at, goals.areas(), range).then_some(distance) }
        };
        let best = reached.into_iter().filter_map(rank).min();
        assert_eq!((status, rank(unit[0].at)), (MoveStatus::Closest, best), "seed {seed}");
    }
}

#[test]
fn no_answer_depends_on_how_many_threads_help() {
    for seed in seeds(3) {
        let rng = &mut Rng::with_seed(seed);
        let world = if seed == 1 { random::any_world(rng, (90, 80)) } else { random::plain_world(rng, (90, 80)) };
        let stage = Stage { worlds: vec![world], overlay: Overlay::default() };
        let goals: Vec<Point> = (0..30).map(|_| random::open_point(rng, &stage.worlds[0])).collect();
        let units = (0..1700).map(|number| walker(random::open_point(rng, &stage.worlds[0]), goals[number % 30]));
        let query = CrowdQuery { steps: 3, kinds: vec![Arc::default()], units: units.collect() };
        let [alone, with_one, with_three] = [0, 1, 3].map(|count| {
            let (on, mut scratch) = (stage.pathfinders(Some(usize::MAX)), Scratch::default());
            scratch.helpers = Some(Arc::new(QueryHelpers::new(count)));
            verify::in_small_budgets(|budget| query.answer(&on, &mut scratch, budget)).unwrap()
        });
        assert!(alone == with_one && alone == with_three, "seed {seed}");
    }
}
