//! Lower bounds on the cost from the start, in lanes.

use super::scale::LaneScale;
use super::tiling::{BlockWindow, Side};
use super::vector::{INFINITE, Vector, WIDTH};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::{Ruler, StepCosts, Topology};
use crate::engine::view::View;

/// The cost over open ground of the cheapest terrain; or, if that is less, the cost by way of the nearest link that
/// saves anything.
pub(super) struct Estimate {
    topology: Topology,
    /// The cheapest steps.
    costs: StepCosts,
    start: Pos,
    ruler: Ruler,
    /// Boxes around the ends of such links, each with the least that it costs to get there.
    exits: Vec<(Rect, u32)>,
}

impl Estimate {
    pub fn new(view: &View, scale: &LaneScale, start: Pos, budget: &mut Budget) -> Result<Self, Stop> {
        let (topology, [straight, diagonal]) = (view.topology, scale.cheapest.map(u64::from));
        let costs = StepCosts { straight, diagonal: diagonal.min(2 * straight) };
        let mut exits = Vec::new();
        if let Some(teleports) = view.teleports(budget)? {
            let walks = teleports.entrances.iter().map(|rect| topology.distance_between(costs, start.into(), *rect));
            let walk = walks.min().unwrap_or(0) as u32;
            exits.extend(teleports.exits.iter().map(|(rect, cost)| (*rect, (walk + scale.link(*cost)).min(INFINITE))));
        }
        Ok(Self { topology, costs, start, ruler: Ruler::new(topology, start), exits })
    }

    /// The estimate for the nearest of `positions`.
    pub fn to(&self, positions: Rect) -> u32 {
        (self.topology.distance(self.costs, self.start, positions) as u32).min(self.by_link(positions))
    }

    fn by_link(&self, positions: Rect) -> u32 {
        let through =
            |(exits, cost): &(Rect, u32)| cost + self.topology.distance_between(self.costs, *exits, positions) as u32;
        self.exits.iter().map(through).fold(INFINITE, u32::min)
    }

    /// Returns the least sum of cost and estimate among some `lanes` of one side of a block.
    #[inline(always)]
    pub fn least_total<V: Vector, const N: usize>(
        &self,
        (window, side): (BlockWindow, Side),
        costs: &[u32; N],
        lanes: u64,
    ) -> u32 {
        let (first, dx) = (window.position(window.rim_cell(side, 0)), i32::from(side.is_row()));
        let position = |lane: usize| Pos::new(first.x + lane as i32 * dx, first.y + lane as i32 * (1 - dx));
        let (straight, extra) = (self.costs.straight as u32, (self.costs.diagonal - self.costs.straight) as u32);
        let mut estimates = [0; N];
        for (lane, estimate) in estimates.iter_mut().enumerate() {
            let (across, down) = self.ruler.to(position(lane));
            *estimate = straight * across.max(down) + extra * across.min(down);
        }
        let by_link = match self.exits.is_empty() {
            true => INFINITE,
            false => self.by_link(Rect::new(first, position(N - 1)).clip(window.positions())),
        };
        let mut least = V::splat(u32::MAX);
        for index in 0..N / WIDTH {
            let estimate = V::load(&estimates, index).min(V::splat(by_link));
            least = least.min(V::load(costs, index).add(estimate).only(lanes, index));
        }
        least.least()
    }
}
