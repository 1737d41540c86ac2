//! What views cost to build, counted in work: once for each set of rules, and little for each version.

use fastrand::Rng;
use gridway::engine::*;

use crate::examples::open_map;
use crate::indexes::build_index;

fn rules(map: &PreparedMap, movement: Movement) -> Rules {
    map.resolve(&StatedRules { profile: None, movement }).unwrap()
}

fn work(map: &PreparedMap, rules: &Rules) -> u64 {
    let mut budget = Budget::unlimited();
    map.pathfinder(rules, &mut budget).unwrap();
    budget.spent()
}

fn with_wall(map: &PreparedMap, x: i32) -> PreparedMap {
    let set = vec![Paint::Fill { area: Point::new(x, 5).into(), terrain: Terrain::character('1') }];
    map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap()
}

#[test]
fn any_number_of_views_are_kept_until_they_are_shed() {
    let map = PreparedMap::new(open_map(512, &[])).unwrap();
    let movement =
        |n: u32| Movement { size: Some(1 + n % 16), straight_cost: Some(f64::from(2 + n / 16)), ..Movement::default() };
    let all: Vec<Rules> = (0..100).map(|n| rules(&map, movement(n))).collect();
    assert!(all.iter().all(|rules| work(&map, rules) > 0));
    map.shed_views(std::time::Duration::from_secs(3600));
    assert!(all.iter().all(|rules| work(&map, rules) == 0));
    map.shed_views(std::time::Duration::ZERO);
    assert!(all.iter().all(|rules| work(&map, rules) > 0));
}

#[test]
fn a_view_that_is_built_late_serves_the_versions_made_meanwhile() {
    let first = PreparedMap::new(open_map(2048, &[])).unwrap();
    let large = rules(&first, Movement { size: Some(2), ..Movement::default() });
    assert!(first.pathfinder(&large, &mut Budget::unlimited().with_allowance(1000)).is_err());
    let third = with_wall(&with_wall(&first, 5), 6);
    let whole = work(&first, &large);
    assert!(work(&third, &large) * 100 < whole);
}

#[test]
fn fences_cost_a_large_unit_little_more_than_a_small_one() {
    let mut rng = Rng::with_seed(1);
    let mut fence = || {
        let from = Point::new(rng.i32(0..511), rng.i32(0..512));
        Fence { from, to: Point::new(from.x + 1, from.y), one_way: false, terrain: None }
    };
    let map = PreparedMap::new(MapSpec { fences: (0..3000).map(|_| fence()).collect(), ..open_map(512, &[]) }).unwrap();
    let [small, large] =
        [1, 8].map(|size| work(&map, &rules(&map, Movement { size: Some(size), ..Movement::default() })));
    // Its 64 cells make each fence eight times as long.
    assert!(large < 8 * small, "{large} against {small}");
}

#[test]
fn rules_that_differ_in_sight_alone_share_a_view_and_its_index() {
    let map = PreparedMap::new(open_map(256, &[Area::new(100, 0, 1, 200), Area::new(150, 50, 1, 206)])).unwrap();
    build_index(&map, usize::MAX);
    let transparent = Some([Terrain::character('1')].into_iter().collect());
    let seer = rules(&map, Movement { transparent, obstacles_stop_sight: Some(false), ..Movement::default() });
    assert_eq!(work(&map, &seer), 0);
    let (budget, query) =
        (&mut Budget::unlimited(), PathQuery::new(Point::new(0, 0), Goals::One(Point::new(255, 255).into())));
    let answer = query.answer(&map.pathfinder(&seer, budget).unwrap(), &mut Scratch::default(), budget).unwrap();
    assert_eq!(answer.stats.algorithm, Method::Index);
}
