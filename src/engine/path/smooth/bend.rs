//! Wraps the string around what lies inside a bend.
//!
//! From the bend's first knot, a binary search finds how far along its second line one can see. What stops the next
//! line has a corner there, and the string is laid round it. From that corner the search goes on, until the end is in
//! sight.

use smallvec::SmallVec;

use super::LEAST_GAIN;
use super::ground::{Approach, Knot, Line, OnPath, SmoothingGround};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;

pub(super) type Knots = SmallVec<[Knot; 4]>;

/// Returns a cheaper way than the `old` lines from the first of three knots to the last, if it finds one. The straight
/// line between those two runs into `blocker`.
pub(super) fn round(
    blocker: Pos,
    knots: [Knot; 3],
    old: Line,
    ground: &SmoothingGround,
    budget: &mut Budget,
) -> Result<Option<Knots>, Stop> {
    let [from, middle, to] = knots.map(|knot| knot.pos);
    let bend = Bend { ground, from, middle, to, turn: ground.topology.turn(from, middle, to), dearest: old.dearest };
    if bend.is_caught() {
        return Ok(None);
    }
    let Some(corners) = bend.corners(blocker, budget)? else { return Ok(None) };
    let knots = tied(&corners, knots[0], knots[2], ground, budget)?;
    let cost = |knots: &Knots| knots.iter().filter_map(Knot::line).map(|line| line.cost).sum::<f64>();
    Ok(knots.filter(|knots| cost(knots) < old.cost - LEAST_GAIN))
}

/// Two lines that meet at `middle`.
struct Bend<'a> {
    ground: &'a SmoothingGround<'a>,
    from: Pos,
    middle: Pos,
    to: Pos,
    /// Which way it turns.
    turn: i64,
    /// No line in its place may cross anything dearer.
    dearest: u64,
}

impl Bend<'_> {
    /// Whether something touches the middle from inside the bend, so that the string is taut there.
    fn is_caught(&self) -> bool {
        let topology = self.ground.topology;
        self.around(self.middle).any(|pos| {
            !self.ground.is_usable(pos, self.dearest)
                && topology.turn(self.from, self.middle, pos) == self.turn
                && topology.turn(self.middle, self.to, pos) == self.turn
        })
    }

    /// Returns the points between the ends of a shorter way, if it finds one.
    fn corners(&self, mut blocker: Pos, budget: &mut Budget) -> Result<Option<SmallVec<[Pos; 4]>>, Stop> {
        let length = |a: Pos, b: Pos| self.ground.topology.line_length(a, b);
        let mut max_length = length(self.from, self.middle) + length(self.middle, self.to) - LEAST_GAIN;
        let (mut corners, mut at, mut seen) = (SmallVec::new(), self.from, 0);
        loop {
            let mut hidden = self.parts();
            while hidden - seen > 1 {
                let between = seen.midpoint(hidden);
                match self.blocker(at, self.along(between), budget)? {
                    None => seen = between,
                    Some(found) => (hidden, blocker) = (between, found),
                }
            }
            let Some(next) =
                self.corner(at, max_length, blocker, [seen, hidden].map(|part| self.along(part)), budget)?
            else {
                return Ok(None);
            };
            corners.push(next);
            (at, max_length) = (next, max_length - length(at, next));
            match self.blocker(at, self.to, budget)? {
                None => return Ok(Some(corners)),
                Some(found) => blocker = found,
            }
        }
    }

    /// Chooses where to turn next, on a way from `at` to the end that is shorter than `max_length`. The turn is beside
    /// `blocker`, which keeps `at` from seeing `hidden`, or else at `seen`, the farthest point that `at` does see.
    fn corner(
        &self,
        at: Pos,
        max_length: f64,
        blocker: Pos,
        [seen, hidden]: [Pos; 2],
        budget: &mut Budget,
    ) -> Result<Option<Pos>, Stop> {
        let topology = self.ground.topology;
        let by_way_of = |pos: Pos| topology.line_length(at, pos) + topology.line_length(pos, self.to);
        let may_turn_at = |pos: Pos| {
            pos != at && pos != self.to && self.ground.is_usable(pos, self.dearest) && by_way_of(pos) < max_length
        };
        let is_outside = |pos: Pos| topology.turn(at, hidden, pos) == -self.turn;
        let beside = self.around(blocker).chain([blocker]).filter(|pos| is_outside(*pos) && may_turn_at(*pos));
        let mut beside: SmallVec<[(f64, Pos); 8]> = beside.map(|pos| (by_way_of(pos), pos)).collect();
        beside.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, pos) in beside {
            if self.blocker(at, pos, budget)?.is_none() && self.blocker(pos, hidden, budget)?.is_none() {
                return Ok(Some(pos));
            }
        }
        Ok((may_turn_at(seen) && self.blocker(at, seen, budget)?.is_none()).then_some(seen))
    }

    /// The second line is searched in so many parts, of about a cell each.
    fn parts(&self) -> i32 {
        self.ground.topology.steps_between(self.middle, self.to)
    }

    /// The position that lies so many parts along the second line.
    fn along(&self, part: i32) -> Pos {
        let (part, parts) = (i64::from(part), i64::from(self.parts()));
        let between = |a: i32, b: i32| a + (2 * i64::from(b - a) * part + parts).div_euclid(2 * parts) as i32;
        Pos::new(between(self.middle.x, self.to.x), between(self.middle.y, self.to.y))
    }

    fn around(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        let topology = self.ground.topology;
        topology.directions().map(move |dir| topology.step(pos, dir))
    }

    fn blocker(&self, from: Pos, to: Pos, budget: &mut Budget) -> Result<Option<Pos>, Stop> {
        self.ground.blocker(from, to, self.dearest, budget)
    }
}

/// Returns the knots that follow `at`: one for each of `corners`, and then `end`. Each stands for the nearest position
/// of the grid path. Returns `None` if a line then crosses something dearer than its own stretch of that path.
fn tied(
    corners: &[Pos],
    mut at: Knot,
    end: Knot,
    ground: &SmoothingGround,
    budget: &mut Budget,
) -> Result<Option<Knots>, Stop> {
    let mut knots = Knots::new();
    for index in 0..=corners.len() {
        let mut next = Knot { pos: corners.get(index).copied().unwrap_or(end.pos), ..end };
        if !ground.is_even && index < corners.len() {
            budget.spend((end.steps - at.steps) / 4)?;
            let apart = |walked: &OnPath| ground.topology.squared_distance(next.pos, walked.pos.into());
            let Some(nearest) = ground.stretch(at.steps, end.steps - 1).min_by_key(apart) else { return Ok(None) };
            next.steps = nearest.steps;
        }
        let dearest = ground.dearest_between(at.steps, next.steps);
        let is_too_dear = !ground.is_even
            && (ground.scene.costs_onto(next.pos).straight > dearest
                || ground.blocker(at.pos, next.pos, dearest, budget)?.is_some());
        if is_too_dear {
            return Ok(None);
        }
        at = Knot { arrival: Approach::Along(ground.line(at.pos, next.pos, dearest)), ..next };
        knots.push(at);
    }
    Ok(Some(knots))
}
