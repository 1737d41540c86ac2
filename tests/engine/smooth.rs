//! What a smooth path must be, written out as plainly as it can be, and how taut it is.

use std::collections::HashSet;

use gridway::engine::*;

use crate::crowds::game::field;
use crate::oracle::{Oracle, World};
use crate::paths::for_each_seed;
use crate::tactics::random_zone;
use crate::verify::{fits, same};
use crate::{random, verify};

/// A smooth path, beside the rules that it is under.
struct Lines<'a> {
    oracle: &'a Oracle<'a>,
    stops: &'a HashSet<Point>,
}

impl Lines<'_> {
    /// The costs of the free positions that a line enters.
    fn prices(&self, from: Point, to: Point) -> Vec<f64> {
        let world = self.oracle.world;
        world.line(from, to)[1..].iter().filter_map(|at| self.oracle.cost(world.fold(*at))).collect()
    }

    /// Its length times the mean of those.
    fn cost(&self, from: Point, to: Point) -> f64 {
        let prices = self.prices(from, to);
        self.oracle.world.length(from, to) * prices.iter().sum::<f64>() / prices.len() as f64
    }

    fn is_walkable(&self, from: Point, to: Point, dearest: f64) -> bool {
        let is_cheap = |at: Point| self.oracle.cost(at).is_some_and(|cost| fits(cost, Some(dearest)));
        !self.oracle.world.meet_at_seam(from, to)
            && is_cheap(to)
            && self.oracle.is_plainly_walkable(from, to, |at| is_cheap(at) && !self.stops.contains(&at))
    }

    /// Whether a line runs along an edge of hexagons, whose cost then depends on the side that is taken.
    fn is_on_an_edge(&self, from: Point, to: Point) -> bool {
        let world = self.oracle.world;
        world.line(from, to).windows(2).any(|pair| world.range_between(world.fold(pair[0]), world.fold(pair[1])) > 1)
    }

    /// Checks the `points` that stand for a stretch of the grid path without links and seams.
    fn verify(&self, points: &[Point], walked: &[Point]) {
        // Between two points that lie on the grid path, the lines cross nothing dearer than it does.
        let (mut first, mut at) = (0, 0);
        // With movement points the grid path may go on from a stop, and a line along it may too.
        let stops = &self.stops.iter().copied().filter(|stop| !walked.contains(stop)).collect();
        let along = Lines { oracle: self.oracle, stops };
        for (index, point) in points.iter().enumerate().skip(1) {
            let is_last = index == points.len() - 1;
            let place = walked.iter().position(|cell| cell == point).filter(|place| *place > at);
            let Some(place) = is_last.then_some(walked.len() - 1).or(place) else { continue };
            let stretch = &walked[(at + 1).min(place)..=place];
            let dearest = stretch.iter().filter_map(|cell| self.oracle.cost(*cell)).fold(0.0, f64::max);
            for ends in points[first..=index].windows(2) {
                assert!(along.is_walkable(ends[0], ends[1], dearest), "no way from {} to {}", ends[0], ends[1]);
            }
            (first, at) = (index, place);
        }
        let has_even_costs = walked[1..].iter().all(|cell| self.oracle.cost(*cell) == self.oracle.cost(walked[1]));
        for (first, last) in
            (0..points.len()).flat_map(|first| (first + 2..points.len()).map(move |last| (first, last)))
        {
            let (from, to, old) = (points[first], points[last], || points[first..=last].windows(2));
            let dearest = old().flat_map(|ends| self.prices(ends[0], ends[1])).fold(0.0, f64::max);
            let is_tried = last - first <= 8 || last == points.len() - 1;
            let is_priced = !self.is_on_an_edge(from, to) && !old().any(|ends| self.is_on_an_edge(ends[0], ends[1]));
            if is_tried && self.is_walkable(from, to, dearest) {
                let is_cheaper =
                    self.cost(from, to) < 0.99999 * old().map(|ends| self.cost(ends[0], ends[1])).sum::<f64>();
                let is_even =
                    has_even_costs && self.prices(from, to).iter().all(|price| *price == dearest) && is_priced;
                assert!(!(is_even || (is_priced && is_cheaper)), "a line can go from {from} to {to}");
            }
        }
    }
}

/// Panics unless `points` are a taut path of this `length` in place of the `walked` one, whose positions come with
/// whether a link led there.
pub fn verify(oracle: &Oracle, stops: &HashSet<Point>, walked: &[(Point, bool)], (points, length): (&[Point], f64)) {
    let (world, lines) = (oracle.world, Lines { oracle, stops });
    verify::case(
        || format!("{points:?} for {walked:?}"),
        || {
            let (mut rest, mut total) = (points, 0.0);
            // Steps with edge costs stay as they are, and so part the path as links do.
            let is_kept = |index: usize| {
                let ((from, _), (to, by_link)) = (walked[index - 1], walked[index]);
                !by_link && !world.meet_at_seam(from, to) && oracle.has_edge_cost(from, to)
            };
            let indexes: Vec<usize> = (0..walked.len()).collect();
            for indexes in indexes.chunk_by(|_, next| !walked[*next].1 && !is_kept(*next)) {
                let stretch: Vec<Point> = indexes.iter().map(|index| walked[*index].0).collect();
                if indexes[0] > 0 && is_kept(indexes[0]) {
                    let (before, first, next) = (walked[indexes[0] - 1].0, stretch[0], indexes[0] + 1);
                    total += world.length(before, first);
                    let goes_on = next < walked.len()
                        && is_kept(next)
                        && world.digit(before, first) == world.digit(first, walked[next].0);
                    if goes_on && rest[0] != first {
                        continue;
                    }
                }
                let count = 1 + rest.iter().position(|point| Some(point) == stretch.last()).unwrap();
                let own = rest.split_off(..count).unwrap();
                assert_eq!(own[0], stretch[0]);
                assert!(own[..count - 1].iter().all(|point| !stops.contains(point) || stretch.contains(point)));
                total += own.windows(2).map(|ends| world.length(ends[0], ends[1])).sum::<f64>();
                verify_seams(&lines, own, &stretch);
            }
            assert!(rest.is_empty() && same(total, length), "its length is {total}, not {length}");
        },
    );
}

/// Checks the points that stand for a stretch without links. Each step over a seam must remain one.
fn verify_seams(lines: &Lines, points: &[Point], walked: &[Point]) {
    let (oracle, world) = (lines.oracle, lines.oracle.world);
    let stays = |a: &Point, b: &Point| !world.meet_at_seam(*a, *b);
    assert_eq!(points.chunk_by(stays).count(), walked.chunk_by(stays).count());
    assert!(points.windows(2).all(|ends| stays(&ends[0], &ends[1]) || oracle.step(ends[0], ends[1]).is_some()));
    points.chunk_by(stays).zip(walked.chunk_by(stays)).for_each(|(points, walked)| lines.verify(points, walked));
    let cost = |path: &[Point]| -> Option<f64> {
        let line = |ends: &[Point]| match stays(&ends[0], &ends[1]) {
            true => (!lines.is_on_an_edge(ends[0], ends[1])).then(|| lines.cost(ends[0], ends[1])),
            false => Some(world.length(ends[0], ends[1]) * oracle.cost(ends[1])?),
        };
        path.windows(2).map(line).sum()
    };
    assert!(cost(points).is_none_or(|smooth| smooth <= cost(walked).unwrap() * (1.0 + 1e-6)), "it costs more");
}

#[test]
fn long_smooth_paths_are_walkable_and_taut() {
    for_each_seed(250, |rng, scratch| {
        let size = (rng.i32(10..=70), rng.i32(10..=30));
        let world = random::any_world(rng, size);
        let (start, goal) = (random::open_point(rng, &world), random::open_point(rng, &world));
        let overlay = random::overlay(rng, &world, start, goal.into());
        let stop_at = random::one_in(rng, 4).then(|| random_zone(rng, &world, &[start, goal]).into());
        let tactics = Tactics { stop_at, ..Tactics::default() };
        let oracle = Oracle::new(&world, &overlay, Some(start));
        let least = oracle.dijkstra_with(start, &tactics);
        let pathfinder = verify::pathfinder(&random::map(&world), Movement::default(), &overlay);
        for goal in [goal, random::open_point(rng, &world)] {
            let plain = PathQuery::new(start, Goals::One(goal.into()));
            let query = PathQuery { format: Format::Smooth, closest: true, tactics: tactics.clone(), ..plain };
            verify::path(&pathfinder, &oracle, &least, &query, scratch);
        }
    });
}

fn smooth(world: &World, start: (i32, i32), goal: (i32, i32)) -> (Vec<(i32, i32)>, f64) {
    let pathfinder = verify::pathfinder(&random::map(world), Movement::default(), &Overlay::default());
    let plain = PathQuery::new(Point::new(start.0, start.1), Goals::One(Point::new(goal.0, goal.1).into()));
    let query = PathQuery { format: Format::Smooth, ..plain };
    let answer = query.answer(&pathfinder, &mut Scratch::default(), &mut Budget::unlimited()).unwrap();
    let Route::Lines(points, Some(length)) = answer.route else { panic!("{answer:?}") };
    (points.iter().map(|point| (point.x, point.y)).collect(), length)
}

#[test]
fn the_string_is_laid_round_the_end_of_a_wall_on_every_kind_of_grid() {
    use GridKind::*;
    for kind in [Square, HexOddRows, HexEvenRows, HexOddColumns, HexEvenColumns] {
        let mut world = field((80, 40), &[Area::new(30, 0, 1, 20)], Diagonal::default());
        world.shape.kind = kind;
        let (start, corner, goal) = (Point::new(0, 12), Point::new(30, 20), Point::new(79, 3));
        let (points, length) = smooth(&world, (0, 12), (79, 3));
        assert!(length < world.length(start, corner) + world.length(corner, goal) + 0.5, "{kind:?}: {points:?}");
    }
}

#[test]
fn a_step_over_a_seam_lies_on_the_straight_line() {
    let mut world = field((100, 40), &[], Diagonal::default());
    world.shape.wrap = Some(Wrap::X);
    let (points, length) = smooth(&world, (80, 0), (20, 20));
    assert!(points.len() == 4 && length < 40.0_f64.hypot(20.0) + 0.3, "{points:?}");
}

#[test]
fn a_path_that_ends_in_a_swamp_still_goes_round_the_rest_of_it() {
    let mut world = field((30, 10), &[Area::new(1, 0, 29, 8)], Diagonal::default());
    world.costs[1] = Some(9.0);
    assert_eq!(smooth(&world, (0, 0), (29, 7)).0, [(0, 0), (0, 7), (1, 8), (29, 8), (29, 7)]);
}
