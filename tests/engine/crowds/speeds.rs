//! Units whose steps take time, and units that a game slows by having them hold.

use gridway::engine::*;

use super::game::{FOUR_AND_EIGHT, Game, at_pace, field, walker, world};
use super::traffic::{is_at_goal, two_rooms};
use super::trials;
use crate::oracle::World;

#[test]
fn a_lone_unit_starts_each_step_as_the_last_one_ends() {
    let unit = at_pace(walker(Point::new(0, 0), Point::new(9, 3)), 1.0 / 0.3);
    let mut game = Game::new(&field((10, 4), &[], Diagonal::OnlyWhenNoObstacles), vec![unit]);
    game.play_to_rest(40, 0);
    let expected = (6.0 + 3.0 * std::f64::consts::SQRT_2) / 0.3;
    assert!((game.arrivals[0] - expected).abs() < 1e-6, "{}", game.arrivals[0]);
}

#[test]
fn a_quick_unit_in_a_corridor_slows_down_behind_a_slow_one_and_never_halts() {
    let units = [(0, 28, 2.0), (1, 29, 7.0)]
        .map(|(x, goal, pace)| at_pace(walker(Point::new(x, 0), Point::new(goal, 0)), pace));
    let mut game = Game::new(&field((30, 1), &[], Diagonal::Never), units.into());
    game.play_to_rest(200, 0);
    assert_eq!((game.arrivals[0], game.arrivals[1], game.halts), (196.0, 196.0, 0));
}

/// A track of three rows in four directions, in eight, and of hexagons.
fn tracks() -> [World; 3] {
    let [four, eight] = FOUR_AND_EIGHT.map(|diagonal| field((60, 3), &[], diagonal));
    [World { shape: Shape { kind: GridKind::HexOddRows, wrap: None }, ..eight.clone() }, four, eight]
}

#[test]
fn a_quick_unit_overtakes_a_slow_one_on_every_kind_of_grid() {
    for (world, by_holding) in tracks().iter().flat_map(|world| [(world, false), (world, true)]) {
        let mut units = vec![walker(Point::new(0, 1), Point::new(59, 1)), walker(Point::new(2, 1), Point::new(50, 1))];
        if !by_holding {
            units = units.into_iter().zip([1.0, 5.0]).map(|(unit, pace)| at_pace(unit, pace)).collect();
        }
        let mut game = Game::new(world, units);
        while !is_at_goal(&game.units[0]) {
            assert!(game.ticks < 72, "{:?}, {:?}, {by_holding}\n{}", world.shape, world.diagonal, game.picture());
            game.units[1].hold = by_holding && !game.ticks.is_multiple_of(5);
            game.tick();
        }
    }
}

#[test]
fn forty_units_of_all_speeds_each_way_pass_a_door_of_one_cell() {
    for (seed, mut rng, diagonal) in trials(2) {
        let mut game = two_rooms(&mut rng, diagonal);
        game.units = game.units.iter().map(|unit| at_pace(unit.clone(), 1.0 + 3.0 * rng.f64())).collect();
        game.play_to_rest(1500, seed);
        assert!(game.units.iter().all(is_at_goal));
    }
}

#[test]
fn units_that_hold_for_seven_ticks_of_eight_pass_in_a_corridor() {
    let errands = [((1, 1), (6, 0)), ((0, 1), (6, 2)), ((5, 1), (0, 1))];
    // They all step at once, each at a tick of its own, or each as soon as it has held for long enough.
    for (diagonal, schedule) in FOUR_AND_EIGHT.into_iter().flat_map(|it| (0..9).map(move |schedule| (it, schedule))) {
        let units = errands.map(|(at, goal)| walker(Point::new(at.0, at.1), Point::new(goal.0, goal.1)));
        let mut game = Game::new(&world(&["..###..", ".......", "..###.."], diagonal), units.into());
        let mut next_step = [0; 3];
        while !game.units.iter().all(is_at_goal) {
            assert!(game.ticks < 300, "{diagonal:?}, schedule {schedule}\n{}", game.picture());
            for (number, unit) in game.units.iter_mut().enumerate() {
                let is_its_tick = (game.ticks + schedule * number as u32).is_multiple_of(8);
                unit.hold = if schedule == 8 { game.ticks < next_step[number] } else { !is_its_tick };
            }
            for (next, stride) in next_step.iter_mut().zip(game.tick()) {
                *next = if stride.from == stride.to { *next } else { game.ticks + 7 };
            }
        }
    }
}

#[test]
fn a_unit_that_the_game_moves_in_mid_step_is_ready_at_once() {
    let mut game = Game::new(
        &field((9, 2), &[], Diagonal::Never),
        vec![at_pace(walker(Point::new(0, 0), Point::new(8, 0)), 10.0)],
    );
    game.tick();
    assert_eq!(game.tick()[0].to, Point::new(1, 0));
    game.units[0].at = Point::new(4, 0);
    assert_eq!(game.tick()[0].to, Point::new(5, 0));
}
