//! Units get where they are going: through doors, past each other, and round those that hold.

use fastrand::Rng;
use gridway::engine::*;

use super::game::{FOUR_AND_EIGHT, Game, field, holder, idle, spots, walker, world};
use super::referee::overlapping;
use super::{public_map, trials};
use crate::oracle::cells;

pub fn is_at_goal(unit: &CrowdUnit) -> bool {
    unit.goals.as_ref().is_none_or(|goals| crate::oracle::within(goals.areas()[0], unit.at))
}

/// 40 units in each of two rooms, each with a goal in the other.
pub fn two_rooms(rng: &mut Rng, diagonal: Diagonal) -> Game {
    let world = field((25, 13), &[Area::new(12, 0, 1, 6), Area::new(12, 7, 1, 6)], diagonal);
    let rooms = [Area::new(0, 0, 12, 13), Area::new(13, 0, 12, 13)];
    let mut side =
        |from: usize| spots(rng, &world, rooms[from], 40).into_iter().zip(spots(rng, &world, rooms[1 - from], 40));
    let mut units: Vec<_> = side(0).chain(side(1)).map(|(start, goal)| walker(start, goal)).collect();
    if rng.bool() {
        rng.shuffle(&mut units);
    }
    Game::new(&world, units)
}

#[test]
fn forty_units_each_way_pass_a_door_of_one_cell() {
    for (seed, mut rng, diagonal) in trials(12) {
        let mut game = two_rooms(&mut rng, diagonal);
        game.play_to_rest(400, seed);
        assert!(game.units.iter().all(is_at_goal));
    }
}

#[test]
fn they_pass_it_too_when_half_of_them_hold_on_alternate_ticks() {
    for (seed, mut rng, diagonal) in trials(12) {
        let mut game = two_rooms(&mut rng, diagonal);
        let in_step = rng.bool();
        while !game.units.iter().all(is_at_goal) {
            assert!(game.ticks < 1000, "seed {seed}, {diagonal:?}\n{}", game.picture());
            for (number, unit) in game.units.iter_mut().enumerate().step_by(2) {
                unit.hold = (game.ticks as usize + if in_step { 0 } else { number / 2 }).is_multiple_of(2);
            }
            game.tick();
        }
    }
}

#[test]
fn all_arrive_among_scattered_walls_with_their_nooks_and_dead_ends() {
    for (seed, mut rng, diagonal) in trials(25) {
        let walls: Vec<Area> = cells(Area::new(0, 0, 24, 24)).filter(|_| rng.u8(..5) == 0).map(Area::from).collect();
        let world = field((24, 24), &walls, diagonal);
        let mut game = Game::new(&world, Vec::new());
        let region = |from: Point| {
            cells(world.area).zip(game.oracle(0).dijkstra(from)).filter_map(|(at, cost)| cost.and(Some(at)))
        };
        let mut land: Vec<Point> = spots(&mut rng, &world, world.area, 5)
            .into_iter()
            .map(|from| region(from).collect())
            .max_by_key(Vec::len)
            .unwrap();
        rng.shuffle(&mut land);
        let starts = land[..80].to_vec();
        rng.shuffle(&mut land);
        game.units = starts.into_iter().zip(land).map(|(start, goal)| walker(start, goal)).collect();
        game.progress = vec![MoveStatus::Moving; 80];
        game.play_to_rest(600, seed);
        assert!(game.units.iter().all(is_at_goal));
    }
}

#[test]
fn two_units_swap_ends_in_a_corridor_that_has_one_bay() {
    for (length, diagonal) in (3..24).flat_map(|length| FOUR_AND_EIGHT.map(|diagonal| (length, diagonal))) {
        for bay in 1..length - 1 {
            let walls = [Area::new(0, 1, bay, 1), Area::new(bay + 1, 1, length - bay - 1, 1)];
            let (left, right) = (Point::new(0, 0), Point::new(length - 1, 0));
            let mut game =
                Game::new(&field((length, 2), &walls, diagonal), vec![walker(left, right), walker(right, left)]);
            game.play_to_rest(3 * length as u32, bay as u64);
            assert!(game.units.iter().all(is_at_goal));
        }
    }
}

#[test]
fn two_units_that_meet_head_on_in_a_room_pass_at_once() {
    for (apart, diagonal) in (1..10).flat_map(|apart| FOUR_AND_EIGHT.map(|diagonal| (apart, diagonal))) {
        let (left, right) = (Point::new(1, 2), Point::new(1 + apart, 2));
        let mut game = Game::new(&field((12, 5), &[], diagonal), vec![walker(left, right), walker(right, left)]);
        game.play_to_rest(apart as u32 + 3, apart as u64);
    }
}

#[test]
fn a_unit_without_a_goal_is_fetched_out_of_a_dead_end() {
    for diagonal in FOUR_AND_EIGHT {
        let rows = ["...#####", "........", "...#####"];
        let mut game = Game::new(
            &world(&rows, diagonal),
            vec![idle(Point::new(5, 1)), walker(Point::new(0, 1), Point::new(7, 1))],
        );
        game.play_to_rest(30, 0);
        assert!(game.units.iter().all(is_at_goal));
    }
}

#[test]
fn a_unit_is_not_fetched_out_over_a_fence_that_it_cannot_cross() {
    let mut world = world(&["...#####", "........", "...#####"], Diagonal::Never);
    world.fences.insert((Point::new(5, 1), Point::new(4, 1)));
    let mut game = Game::new(&world, vec![idle(Point::new(5, 1)), walker(Point::new(0, 1), Point::new(7, 1))]);
    (0..20).for_each(|_| drop(game.tick()));
    assert!(game.units[0].at.x >= 5);
}

#[test]
fn units_go_round_a_line_of_others_that_hold_for_good() {
    for (seed, mut rng, diagonal) in trials(12) {
        let world = field((30, 30), &[], diagonal);
        let (starts, goals) = (
            spots(&mut rng, &world, Area::new(0, 0, 10, 20), 20),
            spots(&mut rng, &world, Area::new(20, 0, 10, 20), 20),
        );
        let mut units: Vec<_> = starts.into_iter().zip(goals).map(|(start, goal)| walker(start, goal)).collect();
        units.extend(cells(Area::new(15, 0, 1, 27)).map(holder));
        let (mut game, keeps_their_memos) = (Game::new(&world, units), rng.bool());
        while !game.units.iter().all(is_at_goal) {
            assert!(game.ticks < 130, "seed {seed}, {diagonal:?}\n{}", game.picture());
            game.tick();
            game.units.iter_mut().filter(|unit| unit.hold && !keeps_their_memos).for_each(|unit| unit.memo = None);
        }
    }
}

#[test]
fn a_queue_waits_for_one_that_holds_briefly_and_goes_round_one_that_goes_on_holding() {
    let rows = ["....................", ".##################.", "...................."];
    for (diagonal, held) in FOUR_AND_EIGHT.into_iter().flat_map(|diagonal| [3, 1000].map(|held| (diagonal, held))) {
        let mut units: Vec<_> = (0..5).map(|unit| walker(Point::new(8 - unit, 0), Point::new(19 - unit, 0))).collect();
        units.push(walker(Point::new(9, 0), Point::new(19, 2)));
        let (mut game, mut turned_back) = (Game::new(&world(&rows, diagonal), units), false);
        while !game.units[..5].iter().all(is_at_goal) {
            assert!(game.ticks < 150, "{diagonal:?}\n{}", game.picture());
            game.units[5].hold = game.ticks < held;
            turned_back |= game.tick()[0].to.x < 8;
        }
        assert_eq!(turned_back, held > 3);
    }
}

#[test]
fn units_that_start_on_one_another_part() {
    for (seed, mut rng, diagonal) in trials(6) {
        let (count, large) = (rng.usize(2..60), rng.usize(..5));
        let unit = |number: usize| CrowdUnit { kind: usize::from(number < large), ..idle(Point::new(15, 15)) };
        let mut game = Game::new(&field((30, 30), &[], diagonal), (0..count).map(unit).collect());
        while !overlapping(game.units.iter().map(|unit| (unit.at, 1 + unit.kind as i32))).is_empty() {
            assert!(game.ticks as usize <= count / 3 + 4 * large + 1, "seed {seed}, {diagonal:?}\n{}", game.picture());
            game.tick();
        }
        game.tick();
        game.play_to_rest(0, seed);
    }
}

#[derive(Debug, Default)]
struct Tally {
    steps: u32,
    /// The steps that went back to where the step before came from.
    turned_back: u32,
    /// In ticks, whether or not it was finished.
    longest_errand: u32,
}

/// Plays 1,000 ticks in which each of 300 units gets a new goal whenever it arrives. So many of them are `large`.
fn run_errands(rng: &mut Rng, diagonal: Diagonal, large: usize) -> Tally {
    let world = public_map("ht_mansion_n", diagonal);
    let mut game = Game::new(&world, Vec::new());
    let middle = cells(world.area).filter(|at| game.oracle(1).cost(*at).is_some()).nth(3000).unwrap();
    let land = [0, 1].map(|kind| {
        let least = game.oracle(kind).dijkstra(middle);
        cells(world.area).filter(|at| least[world.index(*at)].is_some()).collect::<Vec<_>>()
    });
    let mut spot = |kind: usize| land[kind][rng.usize(..land[kind].len())];
    for kind in (0..300).map(|number| usize::from(number < large)) {
        game.units.push(CrowdUnit { kind, ..walker(spot(kind), spot(kind)) });
        game.progress.push(MoveStatus::Moving);
    }
    let (mut came_from, mut sent_at) = (vec![None; 300], vec![0; 300]);
    let mut tally = Tally::default();
    while game.ticks < 1000 {
        for (number, stride) in game.tick().into_iter().enumerate() {
            if stride.from != stride.to {
                tally.steps += 1;
                tally.turned_back += u32::from(came_from[number].replace(stride.from) == Some(stride.to));
            }
            tally.longest_errand = tally.longest_errand.max(game.ticks - sent_at[number]);
            if game.progress[number] == MoveStatus::Arrived {
                game.units[number].goals = Some(Goals::One(spot(game.units[number].kind).into()));
                (came_from[number], sent_at[number]) = (None, game.ticks);
            }
        }
    }
    tally
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn endless_errands_leave_none_stuck_and_few_steps_turn_back() {
    for (seed, mut rng, diagonal) in trials(1) {
        let tally = run_errands(&mut rng, diagonal, 0);
        assert!(
            tally.turned_back < tally.steps / 50 && tally.longest_errand < 400,
            "seed {seed}, {diagonal:?}: {tally:?}"
        );
    }
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn they_keep_moving_when_a_tenth_of_the_units_are_large() {
    for (seed, mut rng, diagonal) in trials(1) {
        let tally = run_errands(&mut rng, diagonal, 30);
        assert!(tally.steps > 240_000 && tally.longest_errand < 900, "seed {seed}, {diagonal:?}: {tally:?}");
    }
}
