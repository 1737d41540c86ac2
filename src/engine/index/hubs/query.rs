//! What can be asked of the index: a path, a matrix, or lower bounds for a search.

use super::Hubs;
use super::meeting::Marked;
use super::side::{Climb, Side};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::path::Path;
use crate::engine::search::best_first::Estimate;
use crate::engine::search::estimate::Octile;
use crate::engine::search::goal::Rects;
use crate::engine::view::ground::Ground;
use crate::engine::view::tariff::Steps;

/// The visits that a matrix may keep for its goals.
const MOST_KEPT_VISITS: usize = 1 << 20;

/// The scratch memory of queries on the index.
#[derive(Debug, Default)]
pub(crate) struct Sweeps {
    from: Marked,
    to: Side,
    climb: Climb,
}

impl Sweeps {
    pub fn bytes(&self) -> usize {
        self.from.bytes() + self.climb.bytes()
    }
}

pub(crate) struct Found {
    pub path: Path,
    /// The nodes whose labels or edges were read.
    pub expanded: u64,
}

impl Hubs {
    fn depart(&self, start: Pos, sweeps: &mut Sweeps) -> Option<()> {
        sweeps.from.side.only(start);
        self.join(&mut sweeps.from.side, &mut sweeps.climb)?;
        self.mark(&mut sweeps.from);
        Some(())
    }

    fn path(&self, from: &Marked, to: &Side) -> Option<Path> {
        Some(self.unpack(self.meet(from, to)?.1, &from.side, to))
    }

    /// A cheapest path on the indexed ground from `start` to a position of `goal` that is free on
    /// `ground`. `None` if there is none, or if a search will do better.
    pub fn route(&self, start: Pos, goal: &Rects, ground: &Ground, sweeps: &mut Sweeps) -> Option<Found> {
        sweeps.to.outline(goal.all(), |pos| ground.is_free(pos))?;
        self.join(&mut sweeps.to, &mut sweeps.climb)?;
        self.depart(start, sweeps)?;
        let expanded = (sweeps.from.side.visits.len() + sweeps.to.visits.len()).max(1) as u64;
        Some(Found { path: self.path(&sweeps.from, &sweeps.to)?, expanded })
    }

    /// After [`Self::route`]: the distances to its goal, as estimates for a search whose steps cost
    /// `steps`. `None` if they would take longer to look up than they save.
    pub fn guide<'a>(&'a self, steps: Steps, octile: Octile, sweeps: &'a mut Sweeps) -> Option<Guide<'a>> {
        if !self.is_fully_labelled() {
            return None;
        }
        std::mem::swap(&mut sweeps.from.side, &mut sweeps.to);
        self.mark(&mut sweeps.from);
        let per_unit = (steps.straight / self.steps.straight).min(steps.diagonal / self.steps.diagonal);
        Some(Guide { hubs: self, goal: &sweeps.from, per_unit, octile })
    }

    /// The costs at `steps` from each start to each goal; `None` if searches will do better.
    pub fn matrix(
        &self,
        starts: &[Pos],
        goals: &[Rect],
        steps: Steps,
        sweeps: &mut Sweeps,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Vec<Option<u64>>>>, Stop> {
        let (mut sides, mut kept) = (Vec::new(), 0);
        for goal in goals {
            let mut side = Side::default();
            let outlined = side.outline(&[*goal], |pos| self.free.rows.get(pos));
            if outlined.and_then(|()| self.join(&mut side, &mut sweeps.climb)).is_none() || kept > MOST_KEPT_VISITS {
                return Ok(None);
            }
            budget.spend(32 * side.ends.len() as u64 + side.visits.len() as u64)?;
            kept += side.visits.len();
            sides.push(side);
        }
        let mut rows = Vec::new();
        for start in starts {
            if self.depart(*start, sweeps).is_none() {
                return Ok(None);
            }
            let cost = |(goal, side): (&Rect, &Side)| {
                budget.spend(32 + 2 * side.tops.len() as u64)?;
                Ok(if goal.contains(*start) {
                    Some(0)
                } else {
                    self.path(&sweeps.from, side).map(|path| path.length(steps))
                })
            };
            rows.push(goals.iter().zip(&sides).map(cost).collect::<Result<_, Stop>>()?);
        }
        Ok(Some(rows))
    }
}

/// The distance to a goal on the indexed ground, which is a lower bound once more is blocked.
pub(crate) struct Guide<'a> {
    hubs: &'a Hubs,
    goal: &'a Marked,
    octile: Octile,
    /// The search's units to one of the index's, rounded down.
    per_unit: u64,
}

impl Estimate for Guide<'_> {
    const WORK: u64 = 4;
    const HAS_GAPS: bool = true;

    /// Only subgoals have labels, and joining any other position would cost more than expanding it.
    fn estimate(&self, pos: Pos) -> u64 {
        let distance = self.hubs.places.get(pos).and_then(|node| self.hubs.distance_to_subgoal(self.goal, node, pos));
        self.octile.estimate(pos).max(distance.map_or(0, |distance| distance * self.per_unit))
    }
}
