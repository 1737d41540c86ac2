//! Lower bounds on the cost from the start, in quanta.

use super::scale::LaneScale;
use super::tiling::{BlockWindow, Side};
use super::vector::{LANES, Lane, Vector};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::{Ruler, StepCosts, Topology};
use crate::engine::view::scene::Scene;

/// The cost over open ground of the cheapest terrain; or, if that is less, the cost by way of the nearest link that
/// saves anything.
pub(super) struct Estimate {
    topology: Topology,
    /// The cheapest steps.
    costs: StepCosts,
    start: Pos,
    ruler: Ruler,
    /// Boxes around the ends of such links, each with the least that it costs to get there.
    exits: Vec<(Rect, u64)>,
}

impl Estimate {
    pub fn new(scene: &Scene, scale: &LaneScale, start: Pos, budget: &mut Budget) -> Result<Self, Stop> {
        let (topology, [straight, diagonal]) = (scene.topology(), scale.cheapest);
        let (costs, mut exits) = (StepCosts { straight, diagonal }, Vec::new());
        if let Some(teleports) = scene.view.teleports(budget)? {
            let walks = teleports.entrances.iter().map(|rect| topology.distance_between(costs, start.into(), *rect));
            let walk = walks.min().unwrap_or(0);
            let link = |cost: f64| scene.scale().units(cost) / scale.quantum;
            exits.extend(teleports.exits.iter().map(|(rect, cost)| (*rect, walk + link(*cost))));
        }
        Ok(Self { topology, costs, start, ruler: Ruler::new(topology, start), exits })
    }

    /// The estimate for the nearest of `positions`.
    #[inline]
    pub fn to(&self, positions: Rect) -> u64 {
        self.topology.distance(self.costs, self.start, positions).min(self.by_link(positions))
    }

    /// The same for one position.
    #[inline(always)]
    pub fn at(&self, pos: Pos) -> u64 {
        let on_foot = self.costs.across(self.ruler.to(pos));
        if self.exits.is_empty() { on_foot } else { on_foot.min(self.by_link(pos.into())) }
    }

    #[inline]
    fn by_link(&self, positions: Rect) -> u64 {
        let through =
            |(exits, cost): &(Rect, u64)| cost + self.topology.distance_between(self.costs, *exits, positions);
        self.exits.iter().map(through).fold(u64::MAX, u64::min)
    }

    /// Returns the least sum of cost and estimate among some `lanes` of one side of a block.
    #[inline(always)]
    pub fn least_total<V: Vector<Lane = L>, L: Lane, const N: usize>(
        &self,
        window: BlockWindow,
        side: Side,
        costs: &[L; N],
        lanes: u64,
    ) -> u64 {
        let (first, dx) = (window.position(window.rim_cell(side, 0)), i32::from(side.is_row()));
        let position = |lane: usize| Pos::new(first.x + lane as i32 * dx, first.y + lane as i32 * (1 - dx));
        let (straight, extra) = (L::of(self.costs.straight), L::of(self.costs.diagonal - self.costs.straight));
        let mut estimates = [L::ZERO; N];
        for (lane, estimate) in estimates.iter_mut().enumerate() {
            let (across, down) = self.ruler.to(position(lane));
            // Only a lane beyond the map, which does not count, can overflow.
            *estimate = straight
                .wrapping_mul(across.max(down).into())
                .wrapping_add(extra.wrapping_mul(across.min(down).into()));
        }
        let by_link = match self.exits.is_empty() {
            true => L::INFINITE,
            false => {
                L::of(self.by_link(Rect::new(first, position(N - 1)).clip(window.positions())).min(L::INFINITE.get()))
            }
        };
        let mut least = V::splat(L::ABOVE_ALL);
        for index in 0..N / LANES {
            let estimate = V::load(&estimates, index).min(V::splat(by_link));
            least = least.min(V::load(costs, index).add(estimate).only(lanes, index));
        }
        least.least().get()
    }
}
