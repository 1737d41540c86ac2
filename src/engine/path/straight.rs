//! The path that needs no search: a line with at most one turn.

use super::Path;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::topology::Topology;
use crate::engine::view::scene::Scene;

/// No way costs less than such a line to the nearest end, as long as every step costs the same.
pub(crate) const ABILITIES: Features = Features::OBSTACLES.and(Features::ORDERED_ENDS);

/// Tries the two ways from `from` to `to` that have one turn at most, and returns the first that is clear.
pub(crate) fn straight_path(scene: &Scene, from: Pos, to: Pos, budget: &mut Budget) -> Result<Option<Path>, Stop> {
    let topology @ Topology::Square(rule) = scene.topology() else { return Ok(None) };
    let is_walkable = |from, to| scene.passability().free.is_walkable(rule, from, to);
    budget.spend(1 + topology.steps_between(from, to) as u64 / 16)?;
    let (early, late) = (topology.bend(from, to), topology.bend(to, from));
    // Straight legs go first, as they are checked a word at a time.
    let turn = if is_walkable(early, to) && is_walkable(from, early) {
        early
    } else if is_walkable(from, late) && is_walkable(late, to) {
        late
    } else {
        return Ok(None);
    };
    let mut path = Path::at(topology, from);
    path.go(turn);
    path.go(to);
    Ok(Some(path))
}
