//! A unit's move range.

use super::flood::{FloodStart, flood};
use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Area, Point, Pos};
use crate::engine::moves::points::{MovementPoints, ScaledPoints, Spending};
use crate::engine::moves::steps::Neighbours;
use crate::engine::moves::stops::{StopZones, Stopping};
use crate::engine::search::best_first::Observer;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReachableQuery {
    pub start: Point,
    pub max_cost: f64,
    pub with_parents: bool,
    /// Areas that may be entered, but not left. With movement points, they may be left in the next turn.
    pub stop_at: Vec<Area>,
    pub movement_points: Option<MovementPoints>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reached {
    pub at: Point,
    pub cost: f64,
    /// The index of the position before this one on a cheapest path, if parents were asked for.
    pub parent: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MoveRange {
    /// Cheapest first, then in reading order.
    pub cells: Vec<Reached>,
    /// Whether the parents were asked for.
    pub with_parents: bool,
}

/// Counts the positions that a flood has opened, and stops it as soon as its answer would be too large.
struct Count(u64);

impl Observer<Pos> for Count {
    #[inline]
    fn expanding(&mut self, _: Pos, _: u64, _: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        budget.fit_answer(self.0)?;
        Ok(None)
    }

    #[inline]
    fn reached(&mut self, _: Pos, _: u64, _: u64, first: bool) {
        self.0 += u64::from(first);
    }
}

impl ReachableQuery {
    /// Returns each position within `max_cost` of the start.
    pub fn answer(&self, on: &Pathfinder, scratch: &mut Scratch, budget: &mut Budget) -> Result<MoveRange, Stop> {
        let (frame, scale) = (on.scene.frame(), on.scene.scale());
        let start = frame.pos(self.start).map_err(|fault| fault.at("/start"))?;
        Fault::unless_cost_limit(Some(self.max_cost))?;
        let (scene, max_cost) = (on.scene.leaving(start, budget)?, scale.limit(Some(self.max_cost)));
        let stops = StopZones::new(&self.stop_at, &scene, start, budget)?;
        let (from, stops) = (FloodStart::Start(start), stops.as_ref());
        let nodes = if let Some(points) = self.movement_points {
            let steps = Spending {
                steps: Neighbours::<false>::onward(&scene),
                points: ScaledPoints::new(points, scale)?,
                stops,
            };
            flood(&scene, steps, from, max_cost, Count(0), scratch, budget)?
        } else {
            let steps = if stops.is_some() { Neighbours::<false>::all(&scene) } else { Neighbours::pruned(&scene) };
            flood(&scene, Stopping(steps, stops), from, max_cost, Count(0), scratch, budget)?
        };
        budget.spend(nodes.opened())?;
        // Costs are ordered as the answer gives them. The bits of floats that are not negative sort as the floats do.
        let rank = |pos: Pos, units: u64| (scale.reported(units).to_bits(), pos.key());
        let mut found: Vec<(u64, u32)> = nodes.iter().map(|(pos, node)| rank(pos, node.g())).collect();
        found.sort_unstable();
        let parent_of = |pos: Pos| {
            let parent = Some(nodes.get(pos)?.parent()).filter(|parent| *parent != pos)?;
            found.binary_search(&rank(parent, nodes.get(parent)?.g())).ok().map(|index| index as u32)
        };
        let reached = |&(cost, key): &(u64, u32)| {
            let pos = Pos::from_key(key);
            budget.spend(1)?;
            Ok(Reached {
                at: frame.point(pos),
                cost: f64::from_bits(cost),
                parent: self.with_parents.then(|| parent_of(pos)).flatten(),
            })
        };
        Ok(MoveRange {
            cells: found.iter().map(reached).collect::<Result<_, Stop>>()?,
            with_parents: self.with_parents,
        })
    }
}
