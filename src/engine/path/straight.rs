//! The path that needs no search: a line with at most one turn.

use super::Path;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::topology::{Dir, Topology};
use crate::engine::view::scene::Scene;

/// No way costs less than such a line to the nearest end, as long as every step costs the same.
pub(crate) const ABILITIES: Features = Features::OBSTACLES.and(Features::ORDERED_ENDS);

/// On other grids, the nearest end that a line is tried to need not be the first in reading order. Stops only take
/// steps away, so a line that leaves none is still a cheapest path.
pub(crate) const STEPPED_ABILITIES: Features =
    Features::OBSTACLES.and(Features::HEXAGONS).and(Features::WRAP).and(Features::STOPS);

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

/// [`straight_path`] for any kind of grid, which checks a step at a time.
pub(crate) fn stepped_path(scene: &Scene, from: Pos, to: Pos, budget: &mut Budget) -> Result<Option<Path>, Stop> {
    let (topology, rules) = (scene.topology(), scene.move_rules());
    // Of a zigzag on hexagons, one leg may go more than half way round. So the legs are laid out on an endless map.
    let (endless, to) = (topology.unrolled(), topology.unrolled_from(from, to));
    let leg = |from: Pos, to: Pos| (from, endless.direction(from, to), endless.steps_between(from, to));
    let is_walkable = |&(from, dir, steps): &(Pos, Dir, i32)| {
        (0..steps).all(|taken| rules.steps_from(topology.run(from, dir, taken)).has(dir))
    };
    budget.spend(1 + endless.steps_between(from, to) as u64 / 4)?;
    let ways = [endless.bend(from, to), endless.bend(to, from)].map(|turn| [leg(from, turn), leg(turn, to)]);
    Ok(ways.into_iter().find(|legs| legs.iter().all(is_walkable)).map(|legs| {
        let mut path = Path::at(topology, from);
        legs.into_iter().for_each(|(_, dir, steps)| path.go_along(dir, steps));
        path
    }))
}
