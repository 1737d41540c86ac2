//! Units that will not make way: enemies, guards and bosses.

use gridway::engine::*;

use super::game::{FOUR_AND_EIGHT, Game, at_pace, field, holder, idle, spots, walker, world};
use super::traffic::is_at_goal;
use super::trials;
use crate::oracle::cells;

fn enemy(unit: CrowdUnit) -> CrowdUnit {
    CrowdUnit { team: 1, ..unit }
}

#[test]
fn nine_defenders_stop_nine_attackers_until_one_of_them_falls() {
    for (seed, mut rng, diagonal) in trials(8) {
        let world = field((24, 9), &[], diagonal);
        let attackers = spots(&mut rng, &world, Area::new(0, 0, 4, 9), 9).into_iter().enumerate().map(|(y, at)| {
            let attacker = enemy(walker(at, Area::new(20, if seed % 2 == 0 { 4 } else { y as i32 }, 4, 1)));
            if seed < 4 { attacker } else { at_pace(attacker, 1.0 + y as f64 / 4.0) }
        });
        let defenders = (0..9).map(|y| walker(Point::new(12, y), Point::new(12, y)));
        let mut game = Game::new(&world, attackers.chain(defenders).collect());
        game.play_to_rest(200, seed);
        assert_eq!((game.count(MoveStatus::Blocked), game.count(MoveStatus::Arrived)), (9, 9), "{}", game.picture());
        assert!(game.units[..9].iter().all(|unit| unit.at.x == 11));

        game.units.pop();
        game.progress = vec![MoveStatus::Moving; 17];
        game.tick();
        assert_eq!(game.count(MoveStatus::Blocked), 0);
        game.play_to_rest(game.ticks + 300, seed);
        assert!(game.units[..9].iter().all(|unit| unit.at.x > 16), "{}", game.picture());
    }
}

#[test]
fn a_throng_before_a_sentry_stands_still() {
    for (seed, mut rng, diagonal) in trials(5) {
        let world = field((20, 11), &[Area::new(10, 0, 1, 5), Area::new(10, 6, 1, 5)], diagonal);
        let throng = spots(&mut rng, &world, Area::new(0, 0, 6, 11), 20).into_iter();
        let throng = throng.map(|at| enemy(walker(at, Point::new(19, 5))));
        let mut game = Game::new(&world, throng.chain([idle(Point::new(10, 5))]).collect());
        (0..100).for_each(|_| drop(game.tick()));
        assert_eq!(game.count(MoveStatus::Blocked), 1, "seed {seed}\n{}", game.picture());
        game.assert_still(seed);
    }
}

#[test]
fn a_walker_goes_round_three_guards_without_a_halt() {
    let guards: [fn(Point) -> CrowdUnit; 3] =
        [holder, |at| enemy(idle(at)), |at| CrowdUnit { yields: false, ..walker(at, at) }];
    for (diagonal, guard) in FOUR_AND_EIGHT.into_iter().flat_map(|diagonal| guards.map(|guard| (diagonal, guard))) {
        let mut units = vec![walker(Point::new(0, 4), Point::new(12, 4))];
        units.extend((3..6).map(|y| guard(Point::new(6, y))));
        let mut game = Game::new(&field((13, 9), &[], diagonal), units);
        game.play_to_rest(16, 0);
        assert_eq!((game.halts, game.count(MoveStatus::Arrived)), (0, 4));
    }
}

#[test]
fn a_diagonal_line_of_holders_is_a_wall() {
    for diagonal in [Diagonal::OnlyWhenNoObstacles, Diagonal::IfAtMostOneObstacle, Diagonal::Always] {
        let mut units = vec![walker(Point::new(0, 5), Point::new(5, 0))];
        units.extend((0..6).map(|along| holder(Point::new(along, along))));
        let mut game = Game::new(&field((6, 6), &[], diagonal), units);
        game.play_to_rest(10, 0);
        assert_eq!(
            game.progress[0],
            if diagonal == Diagonal::Always { MoveStatus::Arrived } else { MoveStatus::Blocked }
        );
    }
}

#[test]
fn a_unit_takes_a_way_of_any_length_round_a_sentry() {
    for diagonal in FOUR_AND_EIGHT {
        let world = field((70, 70), &[Area::new(35, 0, 1, 2), Area::new(35, 3, 1, 66)], diagonal);
        let mut game =
            Game::new(&world, vec![walker(Point::new(30, 2), Point::new(40, 2)), enemy(idle(Point::new(35, 2)))]);
        game.play_to_rest(150, 0);
        assert_eq!(game.count(MoveStatus::Arrived), 2);
    }
}

#[test]
fn a_unit_goes_round_a_sentry_by_any_of_many_links() {
    for (way_round, pace) in (0..12).flat_map(|number| [None, Some(3.0)].map(|pace| (number, pace))) {
        // The links from the corridor's west end lead into cells that are walled in, but for the last.
        let rows = [".".repeat(24), "#".repeat(24), ".#".repeat(way_round) + &".".repeat(24 - 2 * way_round)];
        let mut world = world(&rows, Diagonal::Never);
        let link = |from: Point, to: Point| Link { from, to, cost: 30.0, one_way: false, terrain: None };
        let (west, east) = (Point::new(0, 0), Point::new(23, 0));
        world.links = (0..=way_round).map(|number| link(west, Point::new(2 * number as i32, 2))).collect();
        world.links.push(link(Point::new(23, 2), east));
        let unit = pace.iter().fold(walker(Point::new(2, 0), east), |unit, pace| at_pace(unit, *pace));
        let mut game = Game::new(&world, vec![unit, enemy(idle(Point::new(5, 0)))]);
        game.play_to_rest(400, way_round as u64);
        assert_eq!(game.units[0].at, east);
    }
}

#[test]
fn enemies_that_meet_pass_each_other_where_there_is_a_way() {
    let ring = ["....................", ".##################.", "...................."];
    for (diagonal, pace) in FOUR_AND_EIGHT.into_iter().flat_map(|diagonal| [None, Some(3.0)].map(|it| (diagonal, it))) {
        for (world, most_steps) in [(field((20, 2), &[], diagonal), 24), (world(&ring, diagonal), 60)] {
            let (west, east) = (Point::new(1, 0), Point::new(18, 0));
            let units = [walker(west, east), enemy(walker(east, west))];
            let mut game =
                Game::new(&world, units.map(|unit| pace.iter().fold(unit, |unit, it| at_pace(unit, *it))).into());
            while !game.units.iter().all(is_at_goal) {
                assert!(f64::from(game.ticks) < f64::from(most_steps) * pace.unwrap_or(1.0), "{}", game.picture());
                game.tick();
            }
        }
    }
}

#[test]
fn enemies_that_meet_in_a_corridor_block_each_other() {
    let (west, east) = (Point::new(0, 0), Point::new(9, 0));
    let mut game =
        Game::new(&field((10, 1), &[], Diagonal::Never), vec![walker(west, east), enemy(walker(east, west))]);
    game.play_to_rest(10, 0);
    assert_eq!(game.count(MoveStatus::Blocked), 2);
}

#[test]
fn a_boss_walks_straight_through_its_own_crowd() {
    for (seed, _, diagonal) in trials(1) {
        let mut units = vec![CrowdUnit { yields: false, ..walker(Point::new(0, 4), Point::new(19, 4)) }];
        units.extend(cells(Area::new(14, 2, 5, 5)).map(|at| walker(at, Point::new(at.x - 12, at.y))));
        let mut game = Game::new(&field((20, 9), &[], diagonal), units);
        while !is_at_goal(&game.units[0]) {
            let Point { x, .. } = game.units[0].at;
            assert!(game.tick()[0].to.x >= x && game.ticks < 40, "{}", game.picture());
        }
        game.play_to_rest(100, seed);
    }
}

#[test]
fn ghosts_share_a_cell_and_pass_through_a_sentry() {
    let ghost = |x: i32| enemy(CrowdUnit { solid: false, ..walker(Point::new(x, 0), Point::new(6, 0)) });
    let mut game = Game::new(&field((7, 1), &[], Diagonal::Never), vec![ghost(0), ghost(1), holder(Point::new(3, 0))]);
    game.play_to_rest(6, 0);
    assert_eq!(game.count(MoveStatus::Arrived), 3);
}

#[test]
fn a_stunned_unit_leaves_a_sentry_in_its_door() {
    let stunned = CrowdUnit { hold: true, ..walker(Point::new(2, 1), Point::new(6, 1)) };
    let units = vec![stunned, walker(Point::new(3, 1), Point::new(3, 1))];
    let mut game = Game::new(&world(&["...#...", ".......", "...#..."], Diagonal::Never), units);
    game.assert_still(0);
    assert_eq!(game.progress, [MoveStatus::Held, MoveStatus::Arrived]);
}

#[test]
fn one_friend_who_passes_a_gate_moves_only_one_of_its_two_guards() {
    for diagonal in FOUR_AND_EIGHT {
        let mut units = vec![walker(Point::new(0, 1), Point::new(6, 1))];
        units.extend([1, 2].map(|y| walker(Point::new(3, y), Point::new(3, y))));
        let mut game = Game::new(&world(&["...#...", ".......", ".......", "...#..."], diagonal), units);
        game.play_to_rest(12, 0);
        assert_eq!(game.arrivals[1..].iter().filter(|time| **time > 0.0).count(), 1);
    }
}
