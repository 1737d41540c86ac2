//! Time within a crowd's ticks. It is counted in whole numbers, so that one call for many ticks equals many calls.

use crate::engine::geometry::Pos;
use crate::engine::topology::Dir;
use crate::engine::view::View;
use crate::engine::view::edge_costs::EdgeCost;

/// Counts from the start of the current tick.
pub(crate) type Time = u64;

/// Every number up to 16 divides it, so that the usual speeds give exact times.
pub(crate) const TICK: Time = 720_720_000;
/// No step lasts longer.
pub(super) const LONGEST_STEP: Time = 1_000_000_000 * TICK;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed {
    /// The cost that a unit covers in a tick.
    pub per_tick: f64,
    /// Whether a step counts with the costs of its terrain and its edge, or with its length alone.
    pub terrain_slows: bool,
}

impl Speed {
    /// How long it takes to cover `cost`. No step is shorter than a tick.
    #[inline]
    pub(super) fn time_for(self, cost: f64) -> Time {
        ((cost / self.per_tick * TICK as f64 + 0.5) as Time).clamp(TICK, LONGEST_STEP)
    }

    /// How long a step in direction `dir` onto the position `to` takes.
    #[inline]
    pub(super) fn time_for_step(self, view: &View, dir: Dir, to: Pos, edge: EdgeCost) -> Time {
        let (straight, diagonal) = (view.rules.straight_cost, view.rules.diagonal_cost);
        let length = if dir.is_diagonal() { view.topology.diagonal_length(straight, diagonal) } else { straight };
        if !self.terrain_slows {
            return self.time_for(length);
        }
        let terrain = edge.transition.unwrap_or_else(|| view.terrain_costs[usize::from(view.terrain.get(to))]);
        self.time_for(length * if terrain.is_finite() { terrain } else { 1.0 } + edge.toll)
    }
}

/// A step that begins in this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stride {
    pub to: Pos,
    pub start: Time,
    pub end: Time,
}
