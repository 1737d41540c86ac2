//! No work escapes the budget: whatever takes long stops at a small allowance, and so leaves the HTTP threads.

use gridway::engine::*;

use crate::examples::{open_map, query};
use crate::indexes::build_index;
use crate::verify;

const SIDE: i32 = 8192;
/// A tenth of what a lone query may spend on the thread of its request.
const ALLOWANCE: u64 = 200;

/// Asserts that the question stops at the allowance, and has an answer without one.
#[track_caller]
fn assert_spends(map: &PreparedMap, overlay: &Overlay, question: Question) {
    let ask = |allowance: u64| {
        let pathfinder = verify::pathfinder(map, Movement::default(), overlay);
        question.answer(&[pathfinder], &mut Scratch::default(), &mut Budget::unlimited().with_allowance(allowance))
    };
    assert_eq!(ask(ALLOWANCE).err(), Some(Stop::OutOfWork));
    assert!(ask(u64::MAX).is_ok());
}

fn unformatted(start: (i32, i32), goal: (i32, i32)) -> PathQuery {
    PathQuery { format: Format::None, ..query(start, goal) }
}

#[test]
fn paths_that_need_no_search_are_paid_for() {
    let (map, none) = (PreparedMap::new(open_map(SIDE as u64, &[])).unwrap(), Overlay::default());
    assert_spends(&map, &none, Question::Path(unformatted((0, 0), (SIDE - 1, SIDE - 1))));
    let many: Vec<Area> = (0..10_000).map(|_| Area::new(1, 1, 1, 1)).collect();
    assert_spends(&map, &none, Question::Path(PathQuery::new(Point::new(1, 1), Goals::Several(many.into()))));
    let wait = vec![Point::new(1, 1); 10_000];
    assert_spends(&map, &none, Question::Check(CheckQuery { paths: vec![wait], format: CheckFormat::Cells }));
    let (from, to) = (Point::new(0, 0), vec![Point::new(SIDE - 1, 77)]);
    assert_spends(&map, &none, Question::LineOfSight(SightQuery { from, to }));
}

#[test]
fn long_scans_and_lookups_are_paid_for() {
    let map = PreparedMap::new(open_map(2048, &[Area::new(1000, 0, 1, 2000)])).unwrap();
    let across = unformatted((0, 0), (2047, 0));
    assert_spends(&map, &Overlay::default(), Question::Path(across.clone()));
    build_index(&map, usize::MAX);
    assert_spends(&map, &Overlay::default(), Question::Path(PathQuery { format: Format::Cells, ..across.clone() }));
    let obstacles = vec![Area::new(5, 1500, 1, 1)];
    assert_spends(&map, &Overlay { obstacles, penalties: Vec::new() }, Question::Path(across));
}

#[test]
fn penalties_and_links_are_paid_for_where_a_search_meets_them() {
    let map = PreparedMap::new(open_map(256, &[])).unwrap();
    let penalties = vec![Penalty { area: Area::new(0, 0, 9, 9), cost: 0.001 }; 10_000];
    assert_spends(&map, &Overlay { obstacles: Vec::new(), penalties }, Question::Path(unformatted((0, 0), (1, 0))));
    let link = |x: i32| Link {
        from: Point::new(x % 256, 100),
        to: Point::new(x / 256, 200),
        cost: 1.0,
        one_way: false,
        terrain: None,
    };
    let linked = PreparedMap::new(MapSpec { links: (0..10_000).map(link).collect(), ..open_map(256, &[]) }).unwrap();
    assert_spends(&linked, &Overlay::default(), Question::Path(unformatted((0, 0), (1, 0))));
}
