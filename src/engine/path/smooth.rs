//! Straight lines at any angle in place of stretches of a path.

use super::{Leg, Path};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::scene::Scene;
use crate::engine::scene::sight::line;

/// The corners that remain when each line goes on for as long as it is clear and crosses nothing
/// dearer than the stretch that it replaces. Both ends of a link remain.
pub(super) fn smoothed(path: &Path, scene: &Scene, budget: &mut Budget) -> Result<Vec<Pos>, Stop> {
    let price = |pos: Pos| scene.steps_onto(pos).straight;
    let dearest_on = |leg: Leg| leg.entered().map(price).max().unwrap_or(0);
    let mut kept = vec![path.corners[0]];
    // Where the line that ends at the last kept corner begins, and the dearest price it replaces.
    let mut open: Option<(Pos, u64)> = None;
    for leg in path.legs() {
        if leg.by_link {
            kept.push(leg.to);
            open = None;
            continue;
        }
        let own = dearest_on(leg);
        if let Some((from, dearest)) = open.map(|(from, dearest)| (from, dearest.max(own))) {
            budget.spend(1 + from.steps_to(leg.to) as u64 / 2)?;
            if scene.floor().line_is_clear(from, leg.to)
                && line(from, leg.to).all(|(pos, dir)| price(pos.step(dir)) <= dearest)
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
