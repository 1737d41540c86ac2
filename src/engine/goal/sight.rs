//! Goals that count only from where they can be seen.

use super::Rects;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::Radius;
use crate::engine::view::field_of_view::Shadowcaster;
use crate::engine::view::scene::Scene;
use crate::engine::view::seen::{Seen, square_around};

/// Shadows are cast from each cell of a goal that has at most this many for each cell of range. For a larger goal it is
/// quicker to follow lines, as the first one that is clear will do.
const CASTS_A_CELL_OF_RANGE: u64 = 2;

/// Whether a unit at `pos` has a cell of `goal` within `range` and in sight.
pub(crate) fn has_in_sight(
    scene: &Scene,
    pos: Pos,
    goal: Rect,
    range: Radius,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let goal = goal.clip(scene.view.map.floor_of(pos));
    for eye in scene.passability().footprint(pos).positions().filter(|_| !goal.is_empty()) {
        if cell_has_in_sight(scene, eye, goal, range, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the cell `eye` has a cell of `goal` within `range` and in sight.
fn cell_has_in_sight(scene: &Scene, eye: Pos, goal: Rect, range: Radius, budget: &mut Budget) -> Result<bool, Stop> {
    let topology = scene.topology();
    budget.spend(1 + topology.radius_work(eye.into(), range, goal))?;
    for cell in topology.within_radius(eye.into(), range, goal).into_iter().flat_map(Rect::positions) {
        if scene.sees(eye, cell, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// All the positions from which a unit has one of `cells` within `range` and in sight.
pub(crate) fn in_sight_of(cells: &Rects, range: Radius, scene: &Scene, budget: &mut Budget) -> Result<Rects, Stop> {
    let (mut viewers, mut caster, reach) = (Vec::new(), Shadowcaster::default(), range.reach_in_row(0));
    for (floor, goal) in cells.all().iter().flat_map(|goal| scene.view.map.by_floor(*goal)) {
        let square = square_around(goal, reach, scene.frame());
        budget.spend(1 + square.cells() / 32)?;
        let (mut seen, lines) = (Seen::nothing_of(square, scene.topology().seams()), scene.sightlines(budget)?);
        if goal.cells() <= CASTS_A_CELL_OF_RANGE * reach as u64 {
            for cell in goal.positions() {
                caster.for_each_seen(lines.reversed(), cell, range, budget, |eye| seen.mark(eye))?;
            }
        } else {
            budget.spend(scene.topology().radius_work(goal, range, scene.bounds()))?;
            for eye in scene.topology().within_radius(goal, range, scene.bounds()).into_iter().flat_map(Rect::positions)
            {
                budget.spend(1)?;
                if goal.contains(eye) || cell_has_in_sight(scene, eye, goal, range, budget)? {
                    seen.mark(eye);
                }
            }
        }
        let positions =
            seen.rects(scene.frame()).into_iter().map(|eyes| scene.passability().covering(eyes).clip(floor));
        viewers.extend(positions.filter(|positions| !positions.is_empty()));
    }
    Ok(Rects::several(viewers).unwrap_or_else(Rects::none))
}
