//! Units get out of each other's way by the shortest safe step, whatever their size.

use gridway::engine::*;

use super::game::{FOUR_AND_EIGHT, Game, at_pace, field, idle, spots, walker, world};
use super::traffic::is_at_goal;
use super::trials;

fn large(unit: CrowdUnit) -> CrowdUnit {
    CrowdUnit { kind: 1, ..unit }
}

#[test]
fn two_large_units_pass_in_the_open_and_where_there_is_just_room() {
    for diagonal in FOUR_AND_EIGHT {
        for (height, y, apart) in [(9, 3, 12), (9, 3, 13), (4, 0, 12), (4, 1, 12), (4, 1, 13), (4, 2, 13)] {
            let (west, east) = (Point::new(3, y), Point::new(3 + apart, y));
            let units = vec![large(walker(west, east)), large(walker(east, west))];
            let mut game = Game::new(&field((20, height), &[], diagonal), units);
            game.play_to_rest(apart as u32 + 7, y as u64);
        }
    }
}

#[test]
fn a_parked_large_unit_is_moved_only_where_there_is_no_way_round() {
    for (diagonal, kind) in FOUR_AND_EIGHT.into_iter().flat_map(|diagonal| [(diagonal, 0), (diagonal, 1)]) {
        let walker = CrowdUnit { kind, ..walker(Point::new(0, 3), Point::new(28, 3)) };
        let parked = large(idle(Point::new(4, 3)));
        let mut game = Game::new(&field((30, 9), &[], diagonal), vec![walker.clone(), parked.clone()]);
        game.play_to_rest(34, 0);
        assert_eq!(game.units[1].at, parked.at);

        let gate = [Area::new(4, 0, 2, 3), Area::new(4, 5, 2, 4)];
        let mut game = Game::new(&field((30, 9), &gate, diagonal), vec![walker, parked]);
        game.play_to_rest(36, 0);
        assert!(game.units[1].at.x <= 9, "{}", game.picture());
    }
}

#[test]
fn forty_large_units_come_to_rest_round_one_goal() {
    for (seed, mut rng, diagonal) in trials(6) {
        let world = field((60, 60), &[], diagonal);
        let starts = spots(&mut rng, &world, Area::new(0, 0, 29, 10), 40).into_iter();
        let units = starts.map(|at| large(walker(Point::new(2 * at.x, 2 * at.y), Point::new(30, 40))));
        let mut game = Game::new(&world, units.map(|unit| if seed < 4 { unit } else { at_pace(unit, 2.0) }).collect());
        game.play_to_rest(600, seed);
        assert!(
            game.units.iter().all(|unit| world.range_between(unit.at, Point::new(30, 40)) <= 14),
            "{}",
            game.picture()
        );
    }
}

#[test]
fn an_idle_unit_leaves_a_corridor_by_the_nearer_end() {
    let rows = ["...############...", "..................", "...############..."];
    for (diagonal, x) in FOUR_AND_EIGHT.into_iter().flat_map(|diagonal| [3, 4, 13].map(|x| (diagonal, x))) {
        let units = vec![walker(Point::new(0, 1), Point::new(17, 1)), idle(Point::new(x, 1))];
        let mut game = Game::new(&world(&rows, diagonal), units);
        game.play_to_rest(30, 0);
        assert!(is_at_goal(&game.units[0]) && (game.units[1].at.x - x).abs() <= 4, "{}", game.picture());
    }
}

#[test]
fn nobody_is_shoved_off_a_ledge() {
    for (seed, mut rng, diagonal) in trials(20) {
        let mut world = field((8, 4), &[], diagonal);
        world.fences.extend((0..8).map(|x| (Point::new(x, 2), Point::new(x, 1))));
        let [starts, goals] = [(); 2].map(|()| spots(&mut rng, &world, Area::new(0, 0, 8, 2), 6));
        let mut game = Game::new(&world, starts.into_iter().zip(goals).map(|(at, goal)| walker(at, goal)).collect());
        game.play_to_rest(60, seed);
        assert_eq!(game.count(MoveStatus::Arrived), 6);
    }
}

#[test]
fn a_squad_at_the_shore_of_lava_rests_on_dry_ground() {
    for (seed, mut rng, diagonal) in trials(10) {
        let mut world = field((20, 12), &[Area::new(15, 0, 5, 12)], diagonal);
        world.costs[1] = Some(1000.0);
        let squad = spots(&mut rng, &world, Area::new(0, 0, 8, 12), 25).into_iter();
        let mut game = Game::new(&world, squad.map(|at| walker(at, Point::new(14, 6))).collect());
        while game.progress.contains(&MoveStatus::Moving) {
            assert!(game.tick().iter().all(|stride| stride.to.x < 15) && game.ticks < 100, "{}", game.picture());
        }
        game.assert_still(seed);
    }
}
