//! Crowds get there and come to rest on hexagons, and across the seams of a map that wraps.

use std::sync::Arc;

use fastrand::Rng;
use gridway::engine::*;

use super::game::{Game, field, holder, spots, walker};
use crate::indexes::build_index;
use crate::oracle::World;
use crate::{random, seeds, verify};

/// A field of each kind of grid that wraps both ways, for each of so many seeds.
fn fields(count: u64, size: (i32, i32), walls: &[Area]) -> impl Iterator<Item = (u64, Rng, World)> {
    let squares = field(size, walls, Diagonal::default());
    let worlds = random::KINDS.map(|kind| World { shape: Shape { kind, wrap: Some(Wrap::Both) }, ..squares.clone() });
    seeds(count).flat_map(move |seed| worlds.clone().map(|world| (seed, Rng::with_seed(seed), world)))
}

#[test]
fn mobs_surround_a_player_who_stands_where_two_seams_meet() {
    for (seed, mut rng, world) in fields(6, (40, 40), &[]) {
        let player = Point::new(0, 39);
        let mobs = spots(&mut rng, &world, Area::new(5, 5, 30, 30), 18);
        let mobs = mobs.into_iter().map(|at| CrowdUnit { range: Some(1).into(), ..walker(at, player) });
        let mut game = Game::new(&world, mobs.chain([holder(player)]).collect());
        game.play_to_rest(80, seed);
        assert_eq!(game.count(MoveStatus::Arrived), 1 + world.neighbours(player).count(), "{}", game.picture());
        assert!(game.units.iter().all(|unit| world.range_between(unit.at, player) <= 2), "{}", game.picture());
    }
}

#[test]
fn two_groups_change_sides_through_a_door_on_the_seam() {
    let walls = [Area::new(0, 0, 1, 7), Area::new(0, 8, 1, 8), Area::new(15, 0, 1, 16)];
    for (seed, mut rng, world) in fields(6, (30, 16), &walls) {
        let [west, east] = [2, 20].map(|x| spots(&mut rng, &world, Area::new(x, 0, 8, 16), 20));
        let pairs = west[..10].iter().zip(&east[..10]).chain(east[10..].iter().zip(&west[10..]));
        let mut game = Game::new(&world, pairs.map(|(at, goal)| walker(*at, *goal)).collect());
        game.play_to_rest(200, seed);
        assert_eq!(game.count(MoveStatus::Arrived), 20, "{}", game.picture());
    }
}

#[test]
fn the_index_spares_a_lone_unit_most_of_its_search() {
    let walls = [Area::new(0, 100, 300, 1), Area::new(0, 200, 290, 1)];
    for (_, _, world) in fields(1, (300, 300), &walls).take(random::KINDS.len()) {
        let units = vec![walker(Point::new(140, 190), Point::new(140, 210))];
        let query = CrowdQuery { steps: 1, kinds: vec![Arc::default()], units };
        let [(plain, moves), (indexed, same_moves)] = [false, true].map(|has_index| {
            let (map, mut budget) = (random::map(&world), Budget::unlimited());
            has_index.then(|| build_index(&map, usize::MAX));
            let on = [verify::pathfinder(&map, Movement::default(), &Overlay::default())];
            let moves = query.answer(&on, &mut Scratch::default(), &mut budget).unwrap();
            (budget.spent(), moves)
        });
        assert_eq!(moves, same_moves);
        assert!(2 * indexed < plain, "{:?}: {indexed} with the index, {plain} without", world.shape);
    }
}
