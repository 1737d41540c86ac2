//! Where to go when no goal can be reached.

use super::answer::Reason;
use super::search::{Outcome, PathSearch};
use super::target::Target;
use crate::engine::budget::Stop;
use crate::engine::features::Features;
use crate::engine::goal::closeness::Closeness;
use crate::engine::goal::pocket::{Pocket, pocket};
use crate::engine::goal::{PositionSet, Rects};
use crate::engine::path::Path;
use crate::engine::query::scratch::Scratch;

/// How many pockets behind one-way steps are ruled out, before a flood is left to do it.
const MAX_POCKETS: usize = 4;

/// Finds the path to the position that ranks best, as the goal was missed for `reason`. Returns it with
/// that reason, or with the limit that ended this search too.
pub(super) fn closest(
    search: &mut PathSearch,
    closeness: &Closeness,
    reason: Reason,
    scratch: &mut Scratch,
) -> Result<(Path, Reason), Stop> {
    let mut last = reason;
    if !last.is_giving_up() && reason != Reason::OverMaxCost && !closeness.flees {
        match nearest_in_component(search, closeness, scratch)? {
            Outcome::Found(path) => return Ok((path, reason)),
            Outcome::Missed(missed) => last = missed,
        }
    }
    // `max_cost`, a stop or a one-way step keeps the unit from part of its component: only a flood tells which.
    if !last.is_giving_up() {
        last = search.flood(scratch)?;
    }
    let seen = search.recorder.as_mut().and_then(|recorder| recorder.closest.take());
    let path = seen.unwrap_or_else(|| Path::at(search.scene.topology(), search.start));
    Ok((path, if last.is_giving_up() { last } else { reason }))
}

/// Reads off the component labels which positions are nearest, and searches for those.
fn nearest_in_component(
    search: &mut PathSearch,
    closeness: &Closeness,
    scratch: &mut Scratch,
) -> Result<Outcome, Stop> {
    let (scene, start) = (search.scene, search.start);
    let mut pockets = Vec::<Pocket>::new();
    let nearest = loop {
        let shut = |y, column| pockets.iter().fold(0, |word, pocket| word | pocket.word(y, column));
        let nearest = closeness.nearest_joined(scene, start, shut, search.budget)?;
        let may_be_shut = scene.view.may_have_one_way_steps() && pockets.len() < MAX_POCKETS;
        match nearest.first().filter(|_| may_be_shut).map(|rect| pocket(scene, *rect, start, search.budget)) {
            Some(Ok(Some(shut))) => pockets.push(shut),
            Some(Err(stop)) => return Err(stop),
            _ => break nearest,
        }
    };
    // A free link may lead to an equal that comes first in reading order.
    let stays = nearest.iter().any(|rect| rect.contains(start)) && !scene.has(Features::LINKS);
    let Some(rects) = Rects::several(nearest).filter(|_| !stays) else {
        return Ok(Outcome::Found(Path::at(scene.topology(), start)));
    };
    let goal = PositionSet::new(rects, search.budget)?;
    search.follow_plan(Target { goal: &goal, sight: None, first_of_equals: true }, scratch)
}
