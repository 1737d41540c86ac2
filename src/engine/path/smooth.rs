//! Straight lines at any angle in place of stretches of a path.

use super::{Leg, Path};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::view::scene::Scene;

/// The corners that remain when each line goes on for as long as it is clear and crosses nothing
/// dearer than the stretch that it replaces. Both ends of a link remain, and of a step over a seam.
pub(super) fn smoothed(path: &Path, scene: &Scene, budget: &mut Budget) -> Result<Vec<Pos>, Stop> {
    let (topology, cost) = (scene.topology(), |pos: Pos| scene.costs_onto(pos).straight);
    let dearest_on = |leg: Leg| leg.entered().map(cost).max().unwrap_or(0);
    let mut kept = vec![path.corners[0]];
    // Where the line that ends at the last kept corner begins, and the dearest cost it replaces.
    let mut open: Option<(Pos, u64)> = None;
    for leg in path.legs() {
        if leg.is_leap() {
            kept.push(leg.to);
            open = None;
            continue;
        }
        budget.spend(1 + leg.steps() as u64 / 8 + scene.take_work())?;
        let own = dearest_on(leg);
        if let Some((from, dearest)) = open.map(|(from, dearest)| (from, dearest.max(own))) {
            budget.spend(1 + topology.unrolled().steps_between(from, leg.to) as u64 / 2)?;
            if !topology.meet_at_seam(from, leg.to)
                && scene.move_rules().line_stop(from, leg.to, |pos| cost(pos) <= dearest).is_none()
            {
                kept.pop();
                kept.push(leg.to);
                open = Some((from, dearest));
                continue;
            }
        }
        kept.push(leg.to);
        open = Some((leg.from, own));
    }
    Ok(kept)
}
