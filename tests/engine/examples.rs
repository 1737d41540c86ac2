//! Particular maps: how much work an answer takes, the index's life, and the ends of the ranges.

use gridway::engine::*;

use crate::indexes::build_index;
use crate::verify;

pub fn open_map(side: u64, blocked: &[Area]) -> MapSpec {
    MapSpec::new(Layout::open(side, side, Point::default(), blocked, u64::MAX / 8).unwrap())
}

/// The four walls of a square room.
fn room(x: i32, y: i32, side: i32) -> Vec<Area> {
    vec![
        Area::new(x, y, side, 1),
        Area::new(x, y, 1, side),
        Area::new(x, y + side - 1, side, 1),
        Area::new(x + side - 1, y, 1, side),
    ]
}

pub fn query(start: (i32, i32), goal: (i32, i32)) -> PathQuery {
    PathQuery::new(Point::new(start.0, start.1), Goals::One(Point::new(goal.0, goal.1).into()))
}

fn ask(map: &PreparedMap, obstacles: Vec<Area>, query: &PathQuery) -> PathAnswer {
    let pathfinder = verify::pathfinder(map, Movement::default(), &Overlay { obstacles, penalties: Vec::new() });
    query.answer(&pathfinder, &mut Scratch::default(), &mut Budget::unlimited()).unwrap()
}

fn set(map: &PreparedMap, x: i32, y: i32, terrain: char) -> PreparedMap {
    let set = vec![Paint::Fill { area: Point::new(x, y).into(), terrain: Terrain::character(terrain) }];
    map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap()
}

#[test]
fn a_sealed_room_is_unreachable_without_a_search() {
    let map = PreparedMap::new(open_map(1000, &room(500, 500, 101))).unwrap();
    let answer = ask(&map, Vec::new(), &PathQuery { algorithm: Algorithm::Dijkstra, ..query((0, 0), (550, 550)) });
    assert_eq!((answer.reason, answer.stats.expanded), (Some(Reason::Unreachable), 0));
    let answer = ask(&map, Vec::new(), &PathQuery { closest: true, ..query((0, 0), (590, 550)) });
    assert_eq!(answer.status, Status::Closest);
    assert!(answer.stats.expanded < 100, "{:?}", answer.stats);
}

#[test]
fn a_room_that_was_just_shut_is_found_out_in_a_few_steps() {
    let open = set(&PreparedMap::new(open_map(2000, &room(500, 500, 20))).unwrap(), 500, 510, '0');
    open.prepare();
    let answer = ask(
        &set(&open, 500, 510, '1'),
        Vec::new(),
        &PathQuery { algorithm: Algorithm::Astar, ..query((497, 510), (503, 510)) },
    );
    assert_eq!(answer.reason, Some(Reason::Unreachable));
    assert!(answer.stats.expanded < 20, "{:?}", answer.stats);
}

#[test]
fn a_fenced_pen_is_unreachable_without_a_search() {
    let pen = Point::new(64, 63);
    let fence = |(dx, dy)| Fence { from: pen, to: Point::new(pen.x + dx, pen.y + dy), one_way: false, terrain: None };
    let map = PreparedMap::new(MapSpec {
        fences: [(1, 0), (-1, 0), (0, 1), (0, -1)].map(fence).into(),
        ..open_map(300, &[])
    })
    .unwrap();
    let answer = ask(&map, Vec::new(), &query((0, 0), (pen.x, pen.y)));
    assert_eq!((answer.reason, answer.stats.expanded), (Some(Reason::Unreachable), 0));
}

#[test]
fn a_surrounded_goal_is_found_out_in_a_few_steps() {
    let map = PreparedMap::new(open_map(2000, &[])).unwrap();
    for algorithm in [Algorithm::Auto, Algorithm::Astar, Algorithm::Dijkstra] {
        let answer = ask(
            &map,
            room(999, 999, 3),
            &PathQuery { algorithm, range: Some(1).into(), ..query((5, 5), (1000, 1000)) },
        );
        assert_eq!(answer.reason, Some(Reason::Unreachable));
        assert!(answer.stats.expanded < 20, "{:?}", answer.stats);
    }
}

#[test]
fn of_equally_close_and_cheap_positions_the_first_wins() {
    let mut spec = open_map(9, &[Area::new(0, 0, 9, 2)]);
    spec.movement.diagonal_cost = Some(1.0);
    let building = PathQuery::new(Point::new(1, 8), Goals::One(Area::new(0, 0, 2, 1)));
    let answer = ask(&PreparedMap::new(spec).unwrap(), Vec::new(), &PathQuery { closest: true, ..building });
    assert!(matches!(answer.route, Route::Points(points) if points.last() == Some(&Point::new(0, 2))));
}

#[test]
fn an_index_outlives_a_door() {
    let map = PreparedMap::new(open_map(200, &[Area::new(100, 0, 1, 190)])).unwrap();
    let across = query((10, 10), (190, 10));
    assert_eq!(map.index_state(), IndexState::None);
    map.request_index();
    assert_eq!(map.index_state(), IndexState::Building);
    build_index(&map, usize::MAX);
    let around = ask(&map, Vec::new(), &across);
    assert_eq!((map.index_state(), around.stats.algorithm), (IndexState::Ready, Method::Index));

    let opened = set(&map, 100, 10, '0');
    assert_eq!(opened.index_state(), IndexState::None);
    let through = ask(&opened, Vec::new(), &query((10, 10), (190, 11)));
    assert_eq!((through.steps, through.stats.algorithm), (Some(180), Method::Jps));
    let turning = ask(&opened, Vec::new(), &query((90, 50), (110, 90)));
    assert_eq!((turning.steps, turning.stats.algorithm), (Some(122), Method::Index));
    assert_eq!(opened.index_urgency(), Some(Urgency::OncePaused));

    let closed = set(&opened, 100, 10, '1');
    let again = ask(&closed, Vec::new(), &across);
    assert_eq!(
        (again.cost, again.stats.algorithm, closed.index_state()),
        (around.cost, Method::Index, IndexState::Ready)
    );
}

#[test]
fn building_gives_way_at_its_cap() {
    let map = PreparedMap::new(open_map(200, &[Area::new(100, 0, 1, 190)])).unwrap();
    build_index(&map, 0);
    assert_eq!(map.index_state(), IndexState::None);
    assert_eq!(ask(&map, Vec::new(), &query((10, 10), (190, 10))).stats.algorithm, Method::Jps);
    assert_eq!(map.index_urgency(), None);
}

#[test]
fn decimal_costs_add_up_exactly() {
    let mut spec = open_map(4, &[]);
    spec.movement.costs.table.insert(Terrain::character('0'), Cost::Enter(0.1));
    let answer =
        ask(&PreparedMap::new(spec).unwrap(), Vec::new(), &PathQuery { max_cost: Some(0.3), ..query((0, 0), (3, 0)) });
    assert_eq!(answer.cost, Some(0.3));
}

#[test]
fn the_dearest_link_and_the_cheapest_step_go_together() {
    let mut spec = open_map(5, &[Area::new(2, 0, 1, 5)]);
    spec.movement.costs.table.insert(Terrain::character('0'), Cost::Enter(0.01));
    spec.movement.straight_cost = Some(0.001);
    spec.links = vec![Link { from: Point::new(1, 0), to: Point::new(3, 0), cost: 1e9, one_way: false, terrain: None }];
    let map = PreparedMap::new(spec).unwrap();
    assert!(verify::same(ask(&map, Vec::new(), &query((0, 0), (4, 4))).cost.unwrap(), 1e9));
    assert!(verify::same(ask(&map, Vec::new(), &query((0, 0), (0, 4))).cost.unwrap(), 4e-5));
}

#[test]
fn a_search_stops_at_its_allowance_and_its_deadline() {
    let map = PreparedMap::new(open_map(1000, &[])).unwrap();
    let pathfinder = verify::pathfinder(&map, Movement::default(), &Overlay::default());
    let slow = PathQuery { algorithm: Algorithm::Dijkstra, ..query((0, 0), (999, 999)) };
    let mut scratch = Scratch::default();
    assert_eq!(
        slow.answer(&pathfinder, &mut scratch, &mut Budget::unlimited().with_allowance(100)),
        Err(Stop::OutOfWork)
    );
    let late = slow.answer(&pathfinder, &mut scratch, &mut Budget::until(std::time::Instant::now())).unwrap();
    assert_eq!((late.status, late.reason), (Status::GaveUp, Some(Reason::Timeout)));
    let closest = PathQuery { closest: true, ..slow.clone() };
    let late = closest.answer(&pathfinder, &mut scratch, &mut Budget::until(std::time::Instant::now())).unwrap();
    assert_eq!((late.status, late.route), (Status::GaveUp, Route::Points(vec![slow.start])));
    scratch.limit(1 << 16);
    let refused = slow.answer(&pathfinder, &mut scratch, &mut Budget::unlimited());
    assert!(matches!(refused, Err(Stop::Refused(Fault { kind: FaultKind::TooLarge, .. }))), "{refused:?}");
}

/// An open map with a shut room of 9 × 9 cells around `(105, 105)`.
fn map_with_a_room() -> MapSpec {
    let walls = [(100, 100, 11, 1), (100, 110, 11, 1), (100, 100, 1, 11), (110, 100, 1, 11)];
    open_map(300, &walls.map(|(x, y, width, height)| Area::new(x, y, width, height)))
}

#[test]
fn a_room_with_only_a_way_out_is_not_searched_for_all_over_the_map() {
    let links =
        vec![Link { from: Point::new(102, 102), to: Point::new(50, 50), cost: 1.0, one_way: true, terrain: None }];
    let map = PreparedMap::new(MapSpec { links, ..map_with_a_room() }).unwrap();
    let answer = ask(&map, Vec::new(), &PathQuery { closest: true, ..query((90, 104), (104, 104)) });
    // The cells outside the top and the left wall are equally near, and the left one is cheaper to reach.
    assert_eq!((answer.reason, answer.cost), (Some(Reason::Unreachable), Some(9.0)));
    assert!(answer.stats.expanded < 1000, "{:?}", answer.stats);
}

#[test]
fn a_target_in_a_shut_room_is_not_looked_for_all_over_the_map() {
    let posts = (0..4000).map(|post| Area::new(post * 37 % 300, 120 + post * 53 % 179, 1, 1)).collect();
    let archer = PathQuery { range: Some(6).into(), in_sight: true, ..query((90, 104), (104, 104)) };
    let answer = ask(&PreparedMap::new(map_with_a_room()).unwrap(), posts, &archer);
    assert_eq!(answer.reason, Some(Reason::Unreachable));
    assert!(answer.stats.expanded < 200, "{:?}", answer.stats);
}

#[test]
fn an_edit_costs_weighted_ground_only_the_tables_that_it_touches() {
    let mut spec = open_map(200, &[Area::new(100, 0, 1, 190), Area::new(20, 20, 30, 3)]);
    spec.movement.costs.table.insert(Terrain::character('1'), Cost::Enter(9.0));
    let (map, across) = (PreparedMap::new(spec).unwrap(), query((10, 10), (190, 10)));
    build_index(&map, usize::MAX);
    assert_eq!(ask(&map, Vec::new(), &across).cost, Some(188.0));
    let opened = set(&map, 100, 10, '0');
    let through = ask(&opened, Vec::new(), &across);
    assert_eq!((through.cost, through.stats.algorithm), (Some(180.0), Method::Index));
    assert_eq!((opened.index_state(), opened.index_urgency()), (IndexState::Ready, None));
    assert_eq!(ask(&map, Vec::new(), &across).cost, Some(188.0));
}
