//! Properties of the questions other than paths.

use std::iter::successors;

use fastrand::Rng;
use gridway::engine::*;

use crate::indexes::build_index;
use crate::oracle::{Oracle, World, cells};
use crate::paths::for_each_seed;
use crate::points::{Purse, random_points};
use crate::random;
use crate::tactics::{random_range, random_zone};
use crate::verify::{self, fits, in_small_budgets, same, same_or_none};

struct Setting {
    world: World,
    map: PreparedMap,
    overlay: Overlay,
    pathfinder: Pathfinder,
    start: Point,
    goals: Vec<Area>,
}

fn setting(rng: &mut Rng, size: (i32, i32)) -> Setting {
    let world = random::any_world(rng, size);
    let (map, start, goals) = (random::map(&world), random::point(rng, &world), random::goals(rng, &world));
    let overlay = random::overlay(rng, &world, start, goals[0]);
    Setting { pathfinder: verify::pathfinder(&map, Movement::default(), &overlay), world, map, overlay, start, goals }
}

fn any_setting(rng: &mut Rng) -> Setting {
    let size = random::any_size(rng);
    setting(rng, size)
}

fn least_to(oracle: &Oracle, least: &[Option<f64>], goals: &[Area], range: GoalRange) -> Option<f64> {
    let arrives = |at: Point| oracle.arrives(at, goals, range, false);
    cells(oracle.world.area).zip(least).filter_map(|(at, cost)| cost.filter(|_| arrives(at))).reduce(f64::min)
}

#[test]
fn reachable_lists_all_within_the_cost_in_order() {
    for_each_seed(200, |rng, scratch| {
        let Setting { world, overlay, pathfinder, start, .. } = any_setting(rng);
        let (oracle, max_cost) = (Oracle::new(&world, &overlay, Some(start)), random::max_cost(rng, &world));
        let stop_at = if rng.bool() { random_zone(rng, &world, &[start]) } else { Vec::new() };
        let (stops, movement_points) =
            (world.zone(Some(&stop_at), start), rng.bool().then(|| random_points(rng, &world)));
        let tactics = Tactics { stop_at: Some(stop_at[..].into()), movement_points, ..Tactics::default() };
        let query = ReachableQuery { start, max_cost, with_parents: true, stop_at, movement_points };
        let found = in_small_budgets(|budget| query.answer(&pathfinder, scratch, budget)).unwrap().cells;
        let least = oracle.dijkstra_with(start, &tactics);
        assert_eq!(found.len(), least.iter().flatten().filter(|cost| fits(**cost, Some(max_cost))).count());
        for cell in &found {
            assert!(same(cell.cost, least[world.index(cell.at)].unwrap()));
            assert_eq!(cell.parent.is_none(), cell.at == start);
            if let Some(rules) = movement_points {
                let mut way: Vec<Point> =
                    successors(Some(cell), |cell| Some(&found[cell.parent? as usize])).map(|it| it.at).collect();
                way.reverse();
                let walk = |purse: Purse, step: &[Point]| {
                    let costs = oracle.moves(step[0]).into_iter().filter(|(to, _)| *to == step[1]);
                    purse
                        .step(costs.map(|(_, cost)| cost).reduce(f64::min).unwrap(), stops.contains(&step[1]))
                        .unwrap()
                        .0
                };
                assert!(way.len() > 12 || same(way.windows(2).fold(Purse::new(rules), walk).gone, cell.cost));
            } else if let Some(parent) = cell.parent.map(|index| found[index as usize]) {
                let is_last_step = |(to, cost): &(Point, f64)| *to == cell.at && same(parent.cost + cost, cell.cost);
                assert!(!stops.contains(&parent.at) && oracle.moves(parent.at).iter().any(is_last_step));
            }
        }
        for pair in found.windows(2) {
            let [a, b] = [pair[0].at, pair[1].at].map(|at| (least[world.index(at)].unwrap(), world.index(at)));
            let tied = fits(a.0, Some(b.0)) && fits(b.0, Some(a.0)) && pair[0].cost == pair[1].cost;
            assert!(if tied { a.1 < b.1 } else { pair[0].cost <= pair[1].cost }, "{pair:?}");
        }
    });
}

#[test]
fn following_a_flow_field_costs_what_a_path_does() {
    for_each_seed(160, |rng, scratch| {
        let Setting { world, overlay, pathfinder, goals, .. } = any_setting(rng);
        let (range, max_cost) =
            (random_range(rng, &world), random::one_in(rng, 4).then(|| random::max_cost(rng, &world)));
        let query = FlowQuery {
            goals: Goals::Several(goals.clone().into()),
            range,
            area: None,
            max_cost,
            with_costs: true,
            with_goal_index: true,
        };
        let field = in_small_budgets(|budget| query.answer(&pathfinder, scratch, budget)).unwrap();
        let (marks, costs) = (field.directions.concat().into_bytes(), field.costs.unwrap().concat());
        let goal_indexes = field.goal_indexes.unwrap().concat();
        let (oracle, bare) = (Oracle::new(&world, &overlay, None), Oracle::new(&world, &Overlay::default(), None));
        for at in cells(world.area) {
            let next = match marks[world.index(at)] {
                b'.' => None,
                b'0' => oracle.arrives(at, &goals, range, false).then_some((at, 0.0)),
                b'L' => field
                    .links
                    .iter()
                    .find(|link| link.from == at)
                    .and_then(|link| Some((link.to, oracle.link(at, link.to)?))),
                digit => {
                    let to = world.next(at, usize::from(digit - b'0')).unwrap();
                    oracle.step(at, to).map(|cost| (to, cost))
                }
            };
            let first_goal =
                || goals.iter().position(|goal| oracle.reaches(at, *goal, range, false)).map(|it| it as u32);
            let leads_to = next.and_then(|(to, _)| if to == at { first_goal() } else { goal_indexes[world.index(to)] });
            assert_eq!(goal_indexes[world.index(at)], leads_to.filter(|_| !range.flees()), "at {at}");
            assert!(
                same_or_none(costs[world.index(at)], next.map(|(to, step)| step + costs[world.index(to)].unwrap())),
                "at {at}"
            );
        }
        for at in (0..3).map(|_| random::point(rng, &world)) {
            let least = least_to(&oracle, &oracle.dijkstra(at), &goals, range);
            assert!(
                same_or_none(
                    costs[world.index(at)],
                    least.filter(|cost| bare.cost(at).is_some() && fits(*cost, max_cost))
                ),
                "at {at}"
            );
        }
        let area = random::area(rng, &world, 9);
        let cropped =
            FlowQuery { area: Some(area), ..query }.answer(&pathfinder, scratch, &mut Budget::unlimited()).unwrap();
        assert_eq!(
            cropped.directions.concat().into_bytes(),
            cells(area).map(|at| marks[world.index(world.fold(at))]).collect::<Vec<_>>()
        );
        let goal_at = |at: Point| goal_indexes[world.index(world.fold(at))];
        assert_eq!(cropped.goal_indexes.unwrap().concat(), cells(area).map(goal_at).collect::<Vec<_>>());
        let link_at = |at: Point| field.links.iter().find(|link| link.from == world.fold(at)).copied();
        assert_eq!(cropped.links, cells(area).filter_map(link_at).collect::<Vec<_>>());
    });
}

#[test]
fn the_nearest_of_many_goals_in_one_place_are_those_of_the_whole_matrix() {
    for_each_seed(60, |rng, scratch| {
        let Setting { world, map, overlay, start, .. } = setting(rng, (70, 40));
        let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);
        let starts: Vec<Point> = (0..12).map(|_| random::open_point(rng, &world)).collect();
        let goals: Vec<Area> =
            cells(world.area).filter(|at| world.range_between(*at, start) < 6).map(Into::into).collect();
        let query = MatrixQuery { starts, goals, limit: Some(3), ..MatrixQuery::default() };
        let answer = query.answer(&pathfinder, scratch, &mut Budget::unlimited()).unwrap();
        let Matrix::Nearest(rows) = answer else { panic!("it has a limit") };
        for (start, row) in query.starts.iter().zip(rows) {
            let oracle = Oracle::new(&world, &overlay, Some(*start));
            let least = oracle.dijkstra(*start);
            let cost_of = |goal: usize| least_to(&oracle, &least, &query.goals[goal..=goal], query.range);
            let mut costs: Vec<f64> = (0..query.goals.len()).filter_map(cost_of).collect();
            costs.sort_by(f64::total_cmp);
            assert_eq!(row.len(), costs.len().min(3));
            for (near, cost) in row.iter().zip(costs) {
                assert!(
                    same_or_none(cost_of(near.goal_index), Some(cost)) && same_or_none(Some(near.cost), Some(cost))
                );
            }
        }
    });
}

#[test]
fn a_matrix_holds_the_least_costs() {
    for_each_seed(250, |rng, scratch| {
        let size = (rng.i32(1..=40), rng.i32(1..=16));
        let Setting { world, map, overlay, start, goals, .. } = setting(rng, size);
        if rng.bool() {
            build_index(&map, usize::MAX);
        }
        let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);
        let mut starts = vec![start];
        starts.extend((0..random::pick(rng, &[0, 2, 10])).map(|_| random::open_point(rng, &world)));
        let query = MatrixQuery {
            starts,
            goals,
            range: random_range(rng, &world),
            max_cost: random::one_in(rng, 3).then(|| random::max_cost(rng, &world)),
            limit: None,
            movement_points: random::one_in(rng, 3).then(|| random_points(rng, &world)),
        };
        let mut ask =
            |query: &MatrixQuery| in_small_budgets(|budget| query.answer(&pathfinder, scratch, budget)).unwrap();
        let Matrix::Costs(rows) = ask(&query) else { panic!("it has no limit") };
        assert_eq!((rows.len(), rows[0].len()), (query.starts.len(), query.goals.len()));
        for (start, row) in query.starts.iter().zip(&rows) {
            let oracle = Oracle::new(&world, &overlay, Some(*start));
            let least =
                oracle.dijkstra_with(*start, &Tactics { movement_points: query.movement_points, ..Tactics::default() });
            for (goal, cost) in query.goals.iter().zip(row) {
                let expected =
                    least_to(&oracle, &least, &[*goal], query.range).filter(|cost| fits(*cost, query.max_cost));
                assert!(same_or_none(*cost, expected), "{start} to {goal}: {cost:?}, not {expected:?}");
            }
        }
        let limit = random::pick(rng, &[0, 1, 1, 3, u64::MAX]);
        let nearest = |row: Vec<Option<f64>>| {
            let goals =
                row.into_iter().enumerate().filter_map(|(goal_index, cost)| Some(NearGoal { goal_index, cost: cost? }));
            let mut goals: Vec<NearGoal> = goals.collect();
            goals.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            goals.into_iter().take(limit as usize).collect()
        };
        assert_eq!(
            ask(&MatrixQuery { limit: Some(limit), ..query }),
            Matrix::Nearest(rows.into_iter().map(nearest).collect())
        );
    });
}

#[test]
fn nearest_is_the_first_of_the_nearest() {
    for_each_seed(200, |rng, scratch| {
        let Setting { world, overlay, pathfinder, start, .. } = any_setting(rng);
        let from = rng.bool().then_some(start);
        let oracle = Oracle::new(&world, &overlay, from);
        let least = from.map(|from| oracle.dijkstra(from));
        let counts = |at: &Point| {
            oracle.cost(*at).is_some() && least.as_ref().is_none_or(|least| least[world.index(*at)].is_some())
        };
        for point in (0..4).map(|_| random::point(rng, &world)) {
            let expected = cells(world.area)
                .filter(|at| counts(at) && world.share_floor(*at, point))
                .min_by_key(|at| world.squared_distance(*at, point));
            assert_eq!(
                in_small_budgets(|budget| NearestQuery { point, reachable_from: from }.answer(
                    &pathfinder,
                    scratch,
                    budget
                ))
                .unwrap(),
                expected,
                "near {point}"
            );
        }
    });
}

#[test]
fn check_finds_the_first_broken_step() {
    for_each_seed(200, |rng, _| {
        let Setting { world, overlay, pathfinder, start, .. } = any_setting(rng);
        let (bare, oracle) =
            (Oracle::new(&world, &Overlay::default(), None), Oracle::new(&world, &overlay, Some(start)));
        let mut path = vec![start];
        for _ in 0..20 {
            let at = path[path.len() - 1];
            let moves = bare.moves(at);
            let stray = Point::new(at.x + rng.i32(-2..=2), at.y + rng.i32(-1..=1));
            path.push(if moves.is_empty() || random::one_in(rng, 30) { stray } else { random::pick(rng, &moves).0 });
        }
        let holds = |index: &usize| {
            path[index - 1] == path[*index] || oracle.moves(path[index - 1]).iter().any(|step| step.0 == path[*index])
        };
        let expected = (1..path.len()).find(|index| !holds(index));
        let query = CheckQuery { paths: vec![path, Vec::new()], format: CheckFormat::Cells };
        assert_eq!(in_small_budgets(|budget| query.answer(&pathfinder, budget)).unwrap(), [expected, None]);
    });
}
