//! Goals that count only from where they can be seen.

use super::Rects;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::Radius;
use crate::engine::view::scene::Scene;

/// Whether a unit at `pos` has a cell of `goal` within `range` and in sight.
pub(crate) fn has_in_sight(
    scene: &Scene,
    pos: Pos,
    (goal, range): (Rect, Radius),
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let topology = scene.topology();
    for eye in scene.passability().footprint(pos).positions() {
        budget.spend(1 + topology.radius_work(eye.into(), range, goal))?;
        for cell in topology.within_radius(eye.into(), range, goal).into_iter().flat_map(Rect::positions) {
            if scene.sees(eye, cell, budget)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// All the positions from which a unit has one of `cells` within `range` and in sight.
pub(crate) fn in_sight_of(cells: &Rects, range: Radius, scene: &Scene, budget: &mut Budget) -> Result<Rects, Stop> {
    // A unit sees the cells that it covers.
    let mut runs = cells.covering(scene).all().to_vec();
    for goal in cells.all() {
        let arrivals = Rects::one(*goal).within(range, scene, budget)?;
        for pos in arrivals.all().iter().flat_map(|rect| rect.positions()) {
            if !has_in_sight(scene, pos, (*goal, range), budget)? {
                continue;
            }
            match runs.last_mut() {
                Some(run) if run.height() == 1 && run.max == Pos::new(pos.x - 1, pos.y) => run.max = pos,
                _ => runs.push(pos.into()),
            }
        }
    }
    Ok(Rects::several(runs).expect("a goal has a cell"))
}
