//! Follows a cheapest path with few lookups. Of several such paths it takes the one that turns least.

use super::rated_moves::{RatedMoves, Step};
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, GoalDistances};
use crate::engine::geometry::Pos;
use crate::engine::goal::Bound;
use crate::engine::topology::Dir;

/// The points of the compass, clockwise.
const COMPASS: [Dir; 8] = [Dir(1), Dir(2), Dir(5), Dir(8), Dir(7), Dir(6), Dir(3), Dir(0)];

/// The directions that are at most a right angle from `heading`: straight on first, and right before left.
fn onward_from(heading: Dir) -> impl Iterator<Item = Dir> {
    let point = COMPASS.iter().position(|dir| *dir == heading);
    point.into_iter().flat_map(|point| [0, 1, 7, 2, 6].map(|turn| COMPASS[(point + turn) % 8]))
}

/// A single step of a cheapest path, unlike the leg of a `Path`, which is a straight line.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub step: Step,
    /// The distance to the goal before the step.
    pub distance: u64,
}

/// Returns the first `wanted` step on from `heading` that lies on a cheapest path from `from`.
#[inline]
pub(super) fn cheapest_onward(
    to: Destination,
    from: Pos,
    heading: Dir,
    wanted: impl Fn(&Step) -> bool,
    distances: &mut GoalDistances,
    budget: &mut Budget,
) -> Result<Option<Leg>, Stop> {
    let scene = &to.oracle.scene;
    if !scene.passability().is_free(from) {
        return Ok(None);
    }
    // A unit that sets out tries the way toward its goal first.
    let toward_goal = || scene.topology().direction(from, scene.topology().nearest(from, to.goal.hull));
    let ahead = if heading == Dir::STAY { toward_goal() } else { heading };
    let (open, mut here) = (scene.move_rules().steps_from(from), None);
    let steps = onward_from(ahead).filter(|dir| open.has(*dir)).map(|dir| Step::toward(scene, from, dir));
    for step in steps.filter(wanted) {
        if here.is_none() {
            if step.exit.dir() == Ok(heading) {
                distances.look_along(to, from, heading, budget)?;
            }
            here = distances.distance(to, from, budget)?;
        }
        let Some(distance) = here else { break };
        let mut is_cheapest = false;
        let decides = |known: &[Bound]| {
            let may_be = known[0].least().is_some_and(|rest| rest + step.cost <= distance);
            is_cheapest = may_be;
            !may_be || known[0].is_exact()
        };
        distances.ask(to, from, &[step.to], decides, budget)?;
        if is_cheapest {
            return Ok(Some(Leg { step: Step { advances: true, is_chosen: true, ..step }, distance }));
        }
    }
    Ok(None)
}

/// Returns up to `most` steps of a cheapest path from `from`, and none if there is no path.
pub(super) fn trace(
    to: Destination,
    mut from: Pos,
    mut heading: Dir,
    most: usize,
    distances: &mut GoalDistances,
    budget: &mut Budget,
) -> Result<Vec<Leg>, Stop> {
    let mut legs = Vec::with_capacity(most);
    while legs.len() < most && !to.goal.contains(from) {
        let mut leg = cheapest_onward(to, from, heading, |_| true, distances, budget)?;
        if leg.is_none() {
            let moves = RatedMoves::toward(to, from, distances, budget)?;
            let best = moves.steps.iter().find(|step| step.is_chosen).zip(moves.distance);
            leg = best.map(|(step, distance)| Leg { step: *step, distance });
        }
        let Some(leg) = leg else { break };
        (from, heading) = (leg.step.to, leg.step.exit.dir().unwrap_or(heading));
        legs.push(leg);
    }
    Ok(legs)
}
