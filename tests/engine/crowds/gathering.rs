//! Units with one goal fill it and the positions around it, and then rest.

use gridway::engine::*;

use super::game::{Game, field, holder, spots, walker};
use super::{public_map, trials};
use crate::oracle::{World, cells};

fn mob(at: Point, player: Point) -> CrowdUnit {
    CrowdUnit { range: Some(1).into(), ..walker(at, player) }
}

#[test]
fn twenty_mobs_surround_a_player_and_then_nothing_moves() {
    for (seed, mut rng, diagonal) in trials(30) {
        let (world, player) = (field((40, 40), &[], diagonal), Point::new(20, 20));
        let from = [Area::new(0, 0, 40, 18), Area::new(0, 18, 7, 5), Area::new(22, 0, 18, 40)][seed as usize % 3];
        let mobs = spots(&mut rng, &world, from, 20).into_iter().map(|at| mob(at, player));
        let mut game = Game::new(&world, mobs.chain([holder(player)]).collect());
        game.play_to_rest(60, seed);
        assert_eq!((game.count(MoveStatus::Arrived), game.count(MoveStatus::Near)), (9, 12), "{}", game.picture());
        assert!(
            game.units.iter().all(|unit| (unit.at.x - 20).abs().max((unit.at.y - 20).abs()) <= 2),
            "{}",
            game.picture()
        );

        // When those in front fall, the others take their places.
        game.units.retain(|unit| unit.hold || (unit.at.x - 20).abs().max((unit.at.y - 20).abs()) == 2);
        game.progress = vec![MoveStatus::Moving; 13];
        game.play_to_rest(120, seed);
        assert_eq!(game.count(MoveStatus::Arrived), 9, "{}", game.picture());
    }
}

#[test]
fn mobs_keep_up_with_a_player_who_walks_through_them_and_close_in_when_it_stops() {
    for (seed, mut rng, diagonal) in trials(10) {
        let (world, mut player) =
            (field((60, 30), &[Area::new(30, 0, 1, 14), Area::new(30, 16, 1, 14)], diagonal), Point::new(5, 15));
        let mobs = spots(&mut rng, &world, Area::new(10, 0, 20, 30), 30).into_iter().map(|at| mob(at, player));
        let mut game = Game::new(&world, mobs.chain([holder(player)]).collect());
        while player.x < 50 {
            // It goes at half their speed.
            player.x += i32::from(game.ticks.is_multiple_of(2));
            game.units[..30].iter_mut().for_each(|mob| mob.goals = Some(Goals::One(player.into())));
            game.units[30].at = player;
            game.tick();
        }
        assert!(game.units.iter().all(|unit| unit.at.x > 40), "seed {seed}\n{}", game.picture());
        game.play_to_rest(game.ticks + 30, seed);
        assert_eq!((game.count(MoveStatus::Arrived), game.count(MoveStatus::Near)), (9, 22), "{}", game.picture());
    }
}

#[test]
fn mobs_of_two_sizes_come_to_rest_around_two_players_who_stand_together() {
    for (seed, mut rng, diagonal) in trials(30) {
        let (world, players) =
            (field((40, 40), &[], diagonal), [Point::new(20, 20), Point::new(21 + rng.i32(0..3), 20)]);
        let starts = spots(&mut rng, &world, Area::new(0, 0, 39, 17), 40).into_iter().enumerate();
        let mobs = starts.map(|(number, at)| CrowdUnit {
            kind: usize::from(number < seed as usize % 7),
            ..mob(at, players[number % 2])
        });
        let mut game = Game::new(&world, mobs.chain(players.map(holder)).collect());
        game.play_to_rest(300, seed);
        assert!(
            game.units.iter().all(|unit| (unit.at.x - 21).abs().max((unit.at.y - 20).abs()) <= 8),
            "{}",
            game.picture()
        );
    }
}

#[test]
fn each_of_several_goals_is_filled() {
    for (seed, mut rng, diagonal) in trials(10) {
        let world = field((30, 30), &[Area::new(15, 0, 1, 25)], diagonal);
        let chairs: Vec<Area> = spots(&mut rng, &world, world.area, 8).into_iter().map(Area::from).collect();
        let guest = |at: Point| CrowdUnit { goals: Some(Goals::Several(chairs.clone().into())), ..walker(at, at) };
        let mut game =
            Game::new(&world, spots(&mut rng, &world, Area::new(0, 0, 5, 5), 8).into_iter().map(guest).collect());
        game.play_to_rest(200, seed);
        assert_eq!(game.count(MoveStatus::Arrived), 8);
    }
}

/// Asserts that a squad comes to rest on the positions that are nearest to `goal` on foot.
#[track_caller]
fn assert_forms_up(world: &World, starts: Vec<Point>, goal: Point, most_ticks: u32, seed: u64) {
    let mut game = Game::new(world, starts.iter().map(|at| walker(*at, goal)).collect());
    game.play_to_rest(most_ticks, seed);
    let on_foot = game.oracle(0).dijkstra(goal);
    let mut nearest: Vec<f64> = on_foot.iter().flatten().copied().collect();
    nearest.sort_by(f64::total_cmp);
    let farthest = game.units.iter().map(|unit| on_foot[world.index(unit.at)].unwrap()).fold(0.0, f64::max);
    assert!(farthest <= nearest[starts.len() - 1] + 1e-6, "seed {seed}: {farthest}\n{}", game.picture());
    assert_eq!((game.count(MoveStatus::Arrived), game.count(MoveStatus::Near)), (1, starts.len() - 1));
}

#[test]
fn a_squad_forms_up_around_a_cell_in_a_dead_end() {
    for (seed, mut rng, diagonal) in trials(10) {
        let (length, width) = (rng.i32(1..30), rng.i32(1..=2));
        let walls = [
            Area::new(30, 0, 30, 15),
            Area::new(30, 15 + width, 30, 15 - width),
            Area::new(30 + length, 15, 30 - length, width),
        ];
        let world = field((60, 30), &walls, diagonal);
        assert_forms_up(
            &world,
            spots(&mut rng, &world, Area::new(0, 0, 15, 30), 100),
            Point::new(29 + length, 15),
            300,
            seed,
        );
    }
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn a_squad_forms_up_around_a_cell_across_the_map() {
    for (seed, mut rng, diagonal) in trials(3) {
        let world = public_map("Aftershock", diagonal);
        let game = Game::new(&world, Vec::new());
        let (goal, on_foot) = std::iter::repeat_with(|| spots(&mut rng, &world, world.area, 1)[0])
            .map(|goal| (goal, game.oracle(0).dijkstra(goal)))
            .find(|(_, on_foot)| on_foot.iter().flatten().count() > 100_000)
            .unwrap();
        let land: Vec<Point> = cells(world.area).filter(|at| on_foot[world.index(*at)].is_some()).collect();
        let camp = *land.iter().max_by_key(|at| on_foot[world.index(**at)].map(|cost| cost as u32)).unwrap();
        let near_camp = land.iter().filter(|at| (at.x - camp.x).abs().max((at.y - camp.y).abs()) < 40);
        assert_forms_up(&world, rng.choose_multiple(near_camp.copied(), 100), goal, 1200, seed);
    }
}

#[test]
fn a_herd_flees_until_all_of_it_is_safe_and_then_rests() {
    for (seed, mut rng, diagonal) in trials(20) {
        // Every second herd has only a corridor to flee along.
        let (size, wolf) = if seed % 2 == 0 { ((60, 60), Point::new(30, 30)) } else { ((90, 1), Point::new(0, 0)) };
        let world = field(size, &[], diagonal);
        let near = if seed % 2 == 0 { Area::new(24, 31, 12, 5) } else { Area::new(1, 0, 25, 1) };
        let range = GoalRange { min: Some(26), shape: Some(RangeShape::Circle), max: None };
        let herd = spots(&mut rng, &world, near, 20).into_iter().map(|at| CrowdUnit { range, ..walker(at, wolf) });
        let mut game = Game::new(&world, herd.chain([holder(wolf)]).collect());
        game.play_to_rest(100, seed);
        assert_eq!(game.count(MoveStatus::Arrived), 21, "{}", game.picture());
        assert!(game.units[..20].iter().all(|unit| world.keeps_off(unit.at, &[wolf.into()], range)));
    }
}
