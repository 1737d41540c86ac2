//! Successors where some positions may be entered but not left, as zones of control may.

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Area, Pos, Rect};
use crate::engine::goal::{PositionSet, Rects};
use crate::engine::search::best_first::{Frontier, Successors};
use crate::engine::search::state::State;
use crate::engine::topology::Topology;
use crate::engine::view::scene::Scene;

/// The areas of `stop_at`, for a unit at one start.
pub(crate) struct StopZones {
    pub cells: Rects,
    positions: PositionSet,
    /// A unit may leave its start, even if an area covers it.
    start: Pos,
}

impl StopZones {
    /// Returns `None` if no area has a cell on the map.
    pub fn new(areas: &[Area], scene: &Scene, start: Pos, budget: &mut Budget) -> Result<Option<Self>, Stop> {
        let Some(cells) = Rects::clipped("stop_at", areas, scene.frame(), budget)? else { return Ok(None) };
        Ok(Some(Self { positions: PositionSet::new(cells.covering(scene), budget)?, cells, start }))
    }

    /// Whether a unit must stop at `pos`.
    #[inline(always)]
    pub fn holds(&self, pos: Pos) -> bool {
        pos != self.start && self.positions.contains(pos)
    }

    /// Returns a bit for each such position among the 64 from `column * 64` of row `y`.
    pub fn word(&self, y: i32, column: i32) -> u64 {
        let start = u64::from((self.start.y, self.start.x >> 6) == (y, column)) << (self.start.x & 63);
        self.positions.word(y, column) & !start
    }

    /// Whether a unit must stop before the end of a line of steps, which crosses no seam.
    pub fn cut_line(&self, topology: Topology, from: Pos, to: Pos) -> bool {
        let (dir, steps) = topology.leg(from, to);
        Rect::from(from).hull(to.into()).overlaps(self.positions.rects.hull)
            && (0..steps).any(|taken| self.holds(topology.run(from, dir, taken)))
    }
}

/// Wraps successors, so that a stop has none. If there are stops, the wrapped successors must try every step.
pub(crate) struct Stopping<'a, X>(pub X, pub Option<&'a StopZones>);

impl<S: State, X: Successors<S>> Successors<S> for Stopping<'_, X> {
    #[inline(always)]
    fn expand(&mut self, state: S, parent: S, frontier: &mut impl Frontier<S>) -> u64 {
        let is_stop = self.1.is_some_and(|stops| stops.holds(state.position()));
        if is_stop { 1 } else { self.0.expand(state, parent, frontier) }
    }
}
