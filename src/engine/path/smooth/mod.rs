//! Pulls a path taut, into straight lines at any angle.
//!
//! The path is a string with a knot at each corner. A knot that a line can skip is undone. Any other is moved onto the
//! corners of what lies in the way, until none of that gains more (after Han, Uras and Koenig, "Toward a
//! String-Pulling Approach to Path Smoothing on Grid Graphs", 2020). It works by asking whether lines are clear, and
//! so on any kind of grid, with fences and with costs.

mod bend;
mod ground;
mod seams;

use ground::{Knot, Line, SmoothingGround};

use super::Path;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::view::scene::Scene;

/// A knot is moved only if that saves as much as this many of the cheapest cells.
const LEAST_GAIN: f64 = 0.05;
/// A line is tried from each knot to so many of those that follow, and to the last.
const LOOK_AHEAD: usize = 8;

/// Returns the points of the taut path, and the summed length of its lines. Both ends of a link remain, a step over a
/// seam keeps two points, and steps with edge costs stay where they are.
///
/// The lines are walkable in `scene`, and between their ends they enter only positions that are free in `open`.
pub(super) fn smoothed(path: &Path, scene: &Scene, open: &Scene, budget: &mut Budget) -> Result<(Vec<Pos>, f64), Stop> {
    let keeps_off = (open.id != scene.id).then(|| open.passability());
    let scene = scene.cleared_at(path.corners[0], budget)?;
    let (ground, mut knots) = SmoothingGround::with_knots(path, &scene, keeps_off, budget)?;
    loop {
        knots = tightened(knots, &ground, budget)?;
        if !(skip_ahead(&mut knots, &ground, budget)? || seams::slide(&mut knots, &ground, budget)?) {
            break;
        }
    }
    let lengths = knots.windows(2).map(|ends| ground.length(ends[0], ends[1]));
    Ok((knots.iter().map(|knot| knot.pos).collect(), lengths.fold(0.0, |sum, length| sum + length)))
}

/// Skips or moves each knot that lies between two lines, and then looks at its neighbours again.
fn tightened(mut ahead: Vec<Knot>, ground: &SmoothingGround, budget: &mut Budget) -> Result<Vec<Knot>, Stop> {
    let mut taut = Vec::with_capacity(ahead.len());
    ahead.reverse();
    while let Some(next) = ahead.pop() {
        if let [.., before, knot] = taut[..]
            && let Some(shorter) = shortened([before, knot, next], ground, budget)?
        {
            taut.pop();
            ahead.extend(shorter.into_iter().rev());
        } else {
            taut.push(next);
        }
    }
    Ok(taut)
}

/// Returns the knots of a better way from the first of three to the last. They include the last, and not the first.
fn shortened(knots: [Knot; 3], ground: &SmoothingGround, budget: &mut Budget) -> Result<Option<bend::Knots>, Stop> {
    let [from, middle, to] = knots;
    let Some(old) = middle.line().zip(to.line()).map(|(first, second)| first.and(second)) else { return Ok(None) };
    match ground.blocker(from.pos, to.pos, old.dearest, budget)? {
        None => Ok(ground.in_place_of(old, from, to).map(|knot| [knot].into_iter().collect())),
        Some(blocker) => bend::round(blocker, knots, old, ground, budget),
    }
}

/// Joins each knot to the farthest that it can. Returns whether that has left any out.
fn skip_ahead(knots: &mut Vec<Knot>, ground: &SmoothingGround, budget: &mut Budget) -> Result<bool, Stop> {
    // For each knot: the last that lines lead on to, and all those lines together.
    let mut rest = vec![(knots.len() - 1, Line::NONE); knots.len()];
    for index in (1..knots.len()).rev() {
        let (last, lines) = rest[index];
        rest[index - 1] = knots[index].line().map_or((index - 1, Line::NONE), |line| (last, line.and(lines)));
    }
    let (mut kept, mut at) = (vec![knots[0]], 0);
    while at + 1 < knots.len() {
        let (from, (last, lines)) = (knots[at], rest[at]);
        let up_to = |end: usize| knots[at + 1..=end].iter().filter_map(Knot::line).fold(Line::NONE, Line::and);
        let nearer = (at + 3..last.min(at + LOOK_AHEAD + 1)).rev().map(|end| (end, up_to(end)));
        let mut next = (at + 1, knots[at + 1]);
        for (end, old) in (last >= at + 3).then_some((last, lines)).into_iter().chain(nearer) {
            if ground.blocker(from.pos, knots[end].pos, old.dearest, budget)?.is_none()
                && let Some(knot) = ground.in_place_of(old, from, knots[end])
            {
                next = (end, knot);
                break;
            }
        }
        at = next.0;
        kept.push(next.1);
    }
    Ok(std::mem::replace(knots, kept).len() > knots.len())
}
