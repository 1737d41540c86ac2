//! Checks one answer of the engine against the oracle.

use std::cell::Cell;

use gridway::engine::*;

use crate::oracle::{Oracle, World, cells};
use crate::points::Purse;

pub fn same(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * a.max(b)
}

pub fn same_or_none(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| same(a, b))
}

/// Whether a cost is within a limit. The margin is for the rounding of floats.
pub fn fits(cost: f64, limit: Option<f64>) -> bool {
    limit.is_none_or(|limit| cost <= limit * (1.0 + 1e-10))
}

/// Runs `work` as the server does: with an allowance that it soon spends, and then again with ever larger ones.
/// Whatever a try that was cut short leaves behind must not change the answer.
pub fn in_small_budgets<T>(mut work: impl FnMut(&mut Budget) -> Result<T, Stop>) -> Result<T, Stop> {
    thread_local!(static CALLS: Cell<u64> = const { Cell::new(0) });
    let mut allowance = 1 + CALLS.replace(CALLS.get() + 1) % 7;
    loop {
        match work(&mut Budget::unlimited().with_allowance(allowance)) {
            Err(Stop::OutOfWork) => allowance *= 7,
            result => return result,
        }
    }
}

pub fn pathfinder(map: &PreparedMap, movement: Movement, overlay: &Overlay) -> Pathfinder {
    let rules = map.resolve(&StatedRules { profile: None, movement }).unwrap();
    let pathfinder = in_small_budgets(|budget| map.pathfinder(&rules, budget)).unwrap();
    // In two layers, as a batch's defaults and one of its queries are.
    let (mut first, mut second) = (overlay.clone(), Overlay::default());
    second.obstacles = first.obstacles.split_off(first.obstacles.len() / 2);
    second.penalties = first.penalties.split_off(first.penalties.len() / 2);
    in_small_budgets(|budget| pathfinder.with(&first, budget)?.with(&second, budget)).unwrap()
}

/// Each position of a path in the `directions` format, and whether a link led there.
fn decode(world: &World, start: Point, mut text: &str) -> Vec<(Point, bool)> {
    let mut path = vec![(start, false)];
    while let Some(first) = text.chars().next() {
        if let Some(digit) = first.to_digit(10) {
            path.push((world.next(path[path.len() - 1].0, digit as usize).unwrap(), false));
            text = &text[1..];
        } else {
            let (link, rest) = text[1..].split_once(')').unwrap();
            let (x, y) = link.split_once(',').unwrap();
            path.push((Point::new(x.parse().unwrap(), y.parse().unwrap()), true));
            text = rest;
        }
    }
    path
}

/// The field that does not go with the query's others, if there is one.
fn refused_field(query: &PathQuery) -> Option<&'static str> {
    let (is_plain_search, has_turn_cost) =
        (query.trace || query.algorithm == Algorithm::Jps, query.tactics.turn_cost > 0.0);
    match query.tactics.movement_points {
        Some(_) => (is_plain_search || has_turn_cost).then_some("/movement_points"),
        None => (is_plain_search && has_turn_cost).then_some("/turn_cost"),
    }
}

/// Asks `query`, and panics unless the answer is right. `least` is the oracle's search from its start.
pub fn path(
    pathfinder: &Pathfinder,
    oracle: &Oracle,
    least: &[Option<f64>],
    query: &PathQuery,
    scratch: &mut Scratch,
) -> Option<Method> {
    let mut ask = |query: &PathQuery| in_small_budgets(|budget| query.answer(pathfinder, scratch, budget));
    let whole = PathQuery { format: Format::Directions, max_steps: None, ..query.clone() };
    let answer = match ask(&whole) {
        refusal if let Some(field) = refused_field(query) => {
            let Err(Stop::Refused(fault)) = refusal else { panic!("{refusal:?}") };
            assert_eq!((fault.kind, fault.pointer.as_deref()), (FaultKind::InvalidField, Some(field)));
            return None;
        }
        Err(Stop::Refused(fault)) if query.algorithm == Algorithm::Jps => {
            let kind =
                if oracle.world.is_hexagonal() { FaultKind::InvalidField } else { FaultKind::UnsupportedAlgorithm };
            assert_eq!((fault.kind, fault.pointer.as_deref()), (kind, Some("/algorithm")));
            return None;
        }
        answer => answer.unwrap(),
    };
    let Route::Directions(text) = &answer.route else { panic!("{answer:?}") };
    let walked = decode(oracle.world, query.start, text);
    let (stops, mut heading) =
        (oracle.world.zone(query.tactics.stop_at.as_deref(), query.start), query.tactics.heading);
    let steps = walked.windows(2).map(|step| {
        let (from, (to, by_link)) = (step[0].0, step[1]);
        assert!(!stops.contains(&from) || query.tactics.movement_points.is_some(), "it leaves {from}");
        let digit = oracle.world.digit(from, to).filter(|_| !by_link).map(|digit| digit as u64);
        let is_turn = std::mem::replace(&mut heading, digit).zip(digit).is_some_and(|(before, now)| before != now);
        f64::from(is_turn) * query.tactics.turn_cost
            + if by_link { oracle.link(from, to) } else { oracle.step(from, to) }
                .unwrap_or_else(|| panic!("no step from {from} to {to}"))
    });
    let steps: Vec<f64> = steps.collect();
    let mut cost = steps.iter().sum();
    let turn_ends = query.tactics.movement_points.map(|rules| {
        let (mut purse, mut ends) = (Purse::new(rules), Vec::new());
        for (step, cost) in walked.windows(2).zip(&steps) {
            let (after, has_waited) = purse.step(*cost, stops.contains(&step[1].0)).expect("a turn pays for the step");
            ends.extend(has_waited.then_some(step[0].0));
            purse = after;
        }
        cost = purse.gone;
        [ends, walked[1..].last().map(|step| step.0).into_iter().collect()].concat()
    });
    assert_eq!(answer.turn_ends, turn_ends);
    if answer.status == Status::NoPath || (answer.status == Status::GaveUp && !query.closest) {
        assert_eq!((text.as_str(), answer.cost, answer.steps), ("", None, None));
    } else {
        assert!(same(cost, answer.cost.unwrap()) && fits(cost, query.max_cost), "walked {cost}: {answer:?}");
        assert_eq!(answer.steps, Some(walked.len() as u64 - 1));
    }
    outcome(oracle, least, query, &answer, walked[walked.len() - 1].0);
    if query.trace {
        assert_eq!(answer.trace.len() as u64, answer.stats.expanded);
    }
    // `closest` adds a second search, and `weight` gives up the order.
    if query.trace && query.algorithm != Algorithm::Auto && !query.closest && query.weight.is_none() {
        let rises = |pair: &[TraceStep]| pair[0].node.f <= pair[1].node.f || same(pair[0].node.f, pair[1].node.f);
        assert!(answer.trace.windows(2).all(rises), "a trace takes nodes by lowest F: {answer:?}");
    }
    let mut again = ask(&whole).unwrap();
    if query.algorithm != Algorithm::Auto && query.max_expanded.is_none() {
        assert_eq!(again.route, answer.route);
    }
    let mut formatted = ask(query).unwrap();
    if query.algorithm == Algorithm::Auto {
        // Which of the cheapest paths it finds depends on the tables that searches have built, and on the search that
        // it takes up. Both soon settle, unless a budget cuts it short.
        let mut ask = |query: &PathQuery| query.answer(pathfinder, scratch, &mut Budget::unlimited()).unwrap();
        again = ask(&whole);
        for _ in 0..10 {
            formatted = ask(query);
            if std::mem::replace(&mut again, ask(&whole)).route == again.route {
                break;
            }
        }
    }
    if let (Route::Directions(text), Some(_)) = (&again.route, again.cost) {
        assert_eq!((formatted.cost, formatted.steps), (again.cost, again.steps));
        let mut walked = decode(oracle.world, query.start, text);
        walked.truncate(query.max_steps.map_or(usize::MAX, |most| most as usize + 1));
        format(oracle, query, &formatted.route, &walked);
    }
    Some(answer.stats.algorithm)
}

fn outcome(oracle: &Oracle, least: &[Option<f64>], query: &PathQuery, answer: &PathAnswer, end: Point) {
    let goals = match &query.goals {
        Goals::One(goal) => std::slice::from_ref(goal),
        Goals::Several(goals) => goals,
    };
    let reachable = || cells(oracle.world.area).zip(least).filter_map(|(at, cost)| Some((at, (*cost)?)));
    let pass_only = oracle.world.zone(query.tactics.pass_only.as_deref(), query.start);
    let arrives = |at: Point| !pass_only.contains(&at) && oracle.arrives(at, goals, query.range, query.in_sight);
    let flees = query.range.max.is_none() && query.range.min.is_some();
    let best = reachable().filter(|(at, _)| arrives(*at)).map(|(_, cost)| cost).reduce(f64::min);
    let weight = query.weight.unwrap_or(1.0);
    if answer.status == Status::GaveUp {
        assert_eq!((answer.reason, Some(answer.stats.expanded)), (Some(Reason::MaxExpanded), query.max_expanded));
        return;
    }
    if answer.status == Status::Found {
        let (cost, best) = (answer.cost.unwrap(), best.unwrap());
        assert!(
            same(cost, best) || (best < cost && fits(cost, Some(best * weight))),
            "the least cost is {best}: {answer:?}"
        );
        assert!(arrives(end), "it ends at {end}");
        let index = goals.iter().position(|goal| oracle.reaches(end, *goal, query.range, query.in_sight));
        assert_eq!(answer.goal_index, index.filter(|_| matches!(query.goals, Goals::Several(_)) && !flees));
        return;
    }
    let reasons: &[Reason] = match best {
        Some(best) => {
            assert!(!fits(best, query.max_cost), "a path costs {best}: {answer:?}");
            &[Reason::OverMaxCost]
        }
        None if (query.range.max, query.range.min) == (None, None)
            && goals
                .iter()
                .flat_map(|goal| oracle.world.cells_in(*goal))
                .all(|at| oracle.cost(at).is_none() || pass_only.contains(&at)) =>
        {
            &[Reason::GoalBlocked]
        }
        None if oracle.cost(query.start).is_none() && oracle.moves(query.start).is_empty() => &[Reason::StartBlocked],
        None if query.max_cost.is_some() => &[Reason::Unreachable, Reason::OverMaxCost],
        None => &[Reason::Unreachable],
    };
    assert!(reasons.contains(&answer.reason.unwrap()), "expected {reasons:?}: {answer:?}");
    assert_eq!(answer.status, if query.closest { Status::Closest } else { Status::NoPath });
    if query.closest {
        let apart = |at: Point| {
            Some(goals.iter().filter_map(|goal| oracle.apart(at, *goal)).min()? * if flees { -1 } else { 1 })
        };
        let may_end = |at: Point| !pass_only.contains(&at) && (flees || oracle.world.keeps_off(at, goals, query.range));
        let candidates: Vec<_> = reachable()
            .filter(|(at, cost)| fits(*cost, query.max_cost) && may_end(*at))
            .filter_map(|(at, cost)| Some((apart(at)?, cost, at)))
            .collect();
        if candidates.is_empty() {
            return assert_eq!(answer.steps, Some(0));
        }
        let (nearest, cheapest, _) =
            *candidates.iter().min_by(|a, b| (a.0, a.1).partial_cmp(&(b.0, b.1)).unwrap()).unwrap();
        let first =
            candidates.iter().find(|(apart, cost, _)| *apart == nearest && fits(*cost, Some(cheapest))).unwrap();
        assert!(
            end == first.2 && same(answer.cost.unwrap(), cheapest),
            "the closest is {first:?}, not {end}: {answer:?}"
        );
    }
}

fn format(oracle: &Oracle, query: &PathQuery, route: &Route, walked: &[(Point, bool)]) {
    let world = oracle.world;
    let heading = |index: usize| world.digit(walked[index - 1].0, walked[index].0);
    let is_leap = |index: usize| walked[index].1 || world.meet_at_seam(walked[index - 1].0, walked[index].0);
    let is_waypoint = |index: &usize| {
        *index == 0
            || *index == walked.len() - 1
            || is_leap(*index)
            || is_leap(index + 1)
            || heading(*index) != heading(index + 1)
    };
    let mut waypoints: Vec<usize> = (0..walked.len()).filter(is_waypoint).collect();
    // A line across the whole map has one more point, or it would read as a step over the seam.
    for ends in waypoints.clone().windows(2) {
        if let Route::Points(points) = route
            && world.meet_at_seam(walked[ends[0]].0, walked[ends[1]].0)
            && ends[1] > ends[0] + 1
        {
            waypoints.push((ends[0] + 1..ends[1]).find(|index| points.contains(&walked[*index].0)).unwrap_or(ends[0]));
        }
    }
    waypoints.sort_unstable();
    match (query.format, route) {
        (Format::None, Route::Omitted) => {}
        (Format::Directions, Route::Directions(text)) => assert_eq!(decode(oracle.world, query.start, text), walked),
        (Format::Cells, Route::Points(points)) => {
            assert_eq!(*points, walked.iter().map(|step| step.0).collect::<Vec<_>>())
        }
        (Format::Waypoints, Route::Points(points)) => {
            assert_eq!(*points, waypoints.iter().map(|index| walked[*index].0).collect::<Vec<_>>())
        }
        (Format::Smooth, Route::Lines(points, Some(length))) => {
            let stops = world.zone(query.tactics.stop_at.as_deref(), query.start);
            crate::smooth::verify(oracle, &stops, walked, (points, *length));
        }
        _ => panic!("{route:?} is not {:?}", query.format),
    }
}

/// Runs `check`, and says which case it was if it panics.
pub fn case<T>(what: impl Fn() -> String, check: impl FnOnce() -> T) -> T {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(check)).unwrap_or_else(|_| panic!("in {}", what()))
}
