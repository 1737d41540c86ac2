//! Properties of regions.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use gridway::engine::*;

use crate::examples::open_map;
use crate::oracle::{Oracle, World, cells, within};
use crate::paths::for_each_seed;
use crate::random;
use crate::verify::{self, in_small_budgets};

/// The positions of each region in reading order, found by flooding along steps and links in both directions.
fn flooded(oracle: &Oracle) -> Vec<Vec<Point>> {
    let free = || cells(oracle.world.area).filter(|at| oracle.cost(*at).is_some());
    let mut joined = HashMap::<Point, Vec<Point>>::new();
    for (from, to) in free().flat_map(|from| oracle.moves(from).into_iter().map(move |(to, _)| (from, to))) {
        joined.entry(from).or_default().push(to);
        joined.entry(to).or_default().push(from);
    }
    let (mut regions, mut seen) = (Vec::new(), HashSet::new());
    for first in free() {
        let (mut region, mut open) = (Vec::new(), vec![first]);
        while let Some(at) = open.pop() {
            if seen.insert(at) {
                region.push(at);
                open.extend(joined.get(&at).into_iter().flatten());
            }
        }
        regions.extend((!region.is_empty()).then_some(region));
    }
    regions
}

fn describe(world: &World, region: &[Point]) -> Region {
    let (xs, ys) = (region.iter().map(|at| at.x), region.iter().map(|at| at.y));
    let (left, top) = (xs.clone().min().unwrap(), ys.clone().min().unwrap());
    let is_at_edge = |at: &Point| {
        let beside =
            |cell: Point| [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| Point::new(cell.x + dx, cell.y + dy));
        cells(world.covered(*at)).flat_map(beside).any(|cell| !within(world.floor_of(*at).unwrap(), world.fold(cell)))
    };
    Region {
        cells: region.len() as u64,
        bounds: Area::new(left, top, xs.max().unwrap() - left + 1, ys.max().unwrap() - top + 1),
        touches_edge: region.iter().any(is_at_edge),
        sample: None,
    }
}

fn check(rng: &mut Rng, map: &PreparedMap, world: &World, movement: Movement) {
    let (spot, area) = (random::point(rng, world), random::area(rng, world, 70));
    let overlay = random::overlay(rng, world, spot, area);
    let pathfinder = verify::pathfinder(map, movement, &overlay);
    let mut expected = flooded(&Oracle::new(world, &overlay, None));
    let points = rng.bool().then(|| (0..rng.u32(..6)).map(|_| random::point(rng, world)).collect::<Vec<_>>());
    expected.retain(|region| points.as_ref().is_none_or(|points| points.iter().any(|point| region.contains(point))));
    let indexes: HashMap<Point, u32> =
        expected.iter().zip(0..).flat_map(|(region, index)| region.iter().map(move |at| (*at, index))).collect();
    let index_of = |at: Point| indexes.get(&world.fold(at)).copied();

    let sampling = Sampling { count: random::pick(rng, &[0, 1, 7, u64::MAX]), seed: rng.u64(..) };
    let query = RegionsQuery { points, with_labels: true, area: rng.bool().then_some(area), sampling: Some(sampling) };
    let found = in_small_budgets(|budget| query.answer(&pathfinder, budget)).unwrap();
    assert_eq!(found.region_of, query.points.as_ref().map(|points| points.iter().map(|at| index_of(*at)).collect()));
    assert_eq!(
        found.labels.as_ref().unwrap().concat(),
        cells(query.area.unwrap_or(world.area)).map(index_of).collect::<Vec<_>>()
    );
    assert_eq!(found.regions.len(), expected.len());
    for ((region, positions), index) in found.regions.iter().zip(&expected).zip(0..) {
        assert_eq!(Region { sample: None, ..region.clone() }, describe(world, positions));
        let sample: HashSet<Point> = region.sample.iter().flatten().copied().collect();
        assert_eq!(sample.len() as u64, sampling.count.min(region.cells));
        assert!(sample.iter().all(|at| index_of(*at) == Some(index)));
    }
    // A map that is made anew, as on another replica, gives the same samples.
    let anew = verify::pathfinder(&random::map(world), Movement::default(), &overlay);
    assert_eq!(query.answer(&anew, &mut Budget::unlimited()).unwrap(), found);
}

#[test]
fn regions_are_what_steps_and_links_join_before_and_after_edits() {
    for_each_seed(150, |rng, _| {
        let size = random::any_size(rng);
        let mut world = random::any_world(rng, size);
        let mut map = random::map(&world);
        let other = random::other_rules(rng, &world);
        check(rng, &map, &other, random::movement(&other));
        for _ in 0..3 {
            check(rng, &map, &world, Movement::default());
            map = map.edited(&random::edit(rng, &mut world, false), u64::MAX).unwrap();
        }
    });
}

#[test]
fn a_sample_is_drawn_evenly() {
    // One region of 130 positions lies in three chunks, of which the last has only two.
    let map = PreparedMap::new(open_map(130, &[Area::new(0, 1, 130, 129)])).unwrap();
    let (on, mut firsts) = (verify::pathfinder(&map, Movement::default(), &Overlay::default()), [0; 130]);
    for seed in 0..13_000 {
        let query = RegionsQuery { sampling: Some(Sampling { count: 3, seed }), ..RegionsQuery::default() };
        let found = query.answer(&on, &mut Budget::unlimited()).unwrap();
        firsts[found.regions[0].sample.as_ref().unwrap()[0].x as usize] += 1;
    }
    assert!(firsts.iter().all(|count| (60..140).contains(count)), "{firsts:?}");
}
