//! Properties of `check` on paths that are held in each format.

use fastrand::Rng;
use gridway::engine::*;

use crate::indexes::build_index;
use crate::oracle::Oracle;
use crate::paths::for_each_seed;
use crate::random;
use crate::verify::{self, in_small_budgets};

const FORMATS: [(Format, CheckFormat); 3] = [
    (Format::Cells, CheckFormat::Cells),
    (Format::Waypoints, CheckFormat::Waypoints),
    (Format::Smooth, CheckFormat::Smooth),
];

/// Whether steps in one direction lead from one point to the other, over no seam.
fn is_a_run(oracle: &Oracle, from: Point, to: Point) -> bool {
    (1..=8).any(|digit| {
        let step = |at: &Point| oracle.world.beside(*at, digit).filter(|next| oracle.step(*at, *next).is_some());
        std::iter::successors(Some(from), step).any(|at| at == to)
    })
}

fn broken_at(oracle: &Oracle, format: CheckFormat, path: &[Point]) -> Option<usize> {
    let joins = |from: Point, to: Point| match format {
        _ if from == to || oracle.link(from, to).is_some() => true,
        _ if oracle.world.meet_at_seam(from, to) => oracle.step(from, to).is_some(),
        CheckFormat::Cells => oracle.step(from, to).is_some(),
        CheckFormat::Waypoints => is_a_run(oracle, from, to),
        CheckFormat::Smooth => oracle.cost(to).is_some() && oracle.is_walkable(from, to),
    };
    (1..path.len()).find(|index| !joins(path[index - 1], path[*index]))
}

fn check(on: &Pathfinder, format: CheckFormat, path: &[Point]) -> Option<usize> {
    let query = CheckQuery { paths: vec![path.to_vec()], format };
    in_small_budgets(|budget| query.answer(on, budget)).unwrap()[0]
}

/// The path with one point but the first moved a little, perhaps off the map.
fn nudged(rng: &mut Rng, path: &[Point]) -> Vec<Point> {
    let (mut path, index) = (path.to_vec(), rng.usize(1..path.len()));
    path[index] = Point::new(path[index].x + rng.i32(-2..=2), path[index].y + rng.i32(-2..=2));
    path
}

#[test]
fn a_path_that_was_found_holds_until_the_oracle_finds_it_broken() {
    // For each format: the paths that were whole, and those that were broken.
    let mut seen = [[0; 2]; 3];
    for_each_seed(300, |rng, scratch| {
        let size = random::any_size(rng);
        let world = random::any_world(rng, size);
        let (map, start, goals) = (random::map(&world), random::point(rng, &world), random::goals(rng, &world));
        if random::one_in(rng, 4) {
            build_index(&map, usize::MAX);
        }
        let overlay = random::overlay(rng, &world, start, goals[0]);
        let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);

        let mut later_world = world.clone();
        let later_map = map.edited(&random::edit(rng, &mut later_world, false), u64::MAX).unwrap();
        let later_overlay = random::overlay(rng, &later_world, start, goals[0]);
        let later = verify::pathfinder(&later_map, Movement::default(), &later_overlay);
        let oracle = Oracle::new(&later_world, &later_overlay, Some(start));

        for (format, held_as) in FORMATS.repeat(4) {
            let goals = random::goals(rng, &world);
            let query = PathQuery { format, algorithm: Algorithm::Auto, ..random::query(rng, &world, start, &goals) };
            let answer = query.answer(&pathfinder, scratch, &mut Budget::unlimited()).unwrap();
            let (Route::Points(path) | Route::Lines(path, _)) = answer.route else { panic!("{answer:?}") };
            assert_eq!(check(&pathfinder, held_as, &path), None, "{query:?}: {path:?}");
            if path.len() < 2 {
                continue;
            }
            for path in [nudged(rng, &path), path] {
                for (index, (_, read_as)) in FORMATS.into_iter().enumerate() {
                    let expected = broken_at(&oracle, read_as, &path);
                    assert_eq!(check(&later, read_as, &path), expected, "{read_as:?}: {path:?}");
                    seen[index][usize::from(expected.is_some())] += 1;
                }
            }
        }
    });
    assert!(seen.as_flattened().iter().all(|count| *count >= 100), "too few cases of some kind: {seen:?}");
}
