//! Lower bounds on the cost from the start, in lanes.

use super::scale::LaneScale;
use super::tiling::Side;
use super::vector::{INFINITE, Vector, WIDTH};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::view::View;

/// The cost over open ground of the cheapest terrain; or, if that is less, the cost by way of the nearest link that
/// saves anything.
pub(super) struct Estimate<'a> {
    scale: &'a LaneScale,
    start: Pos,
    /// Boxes around the ends of such links, each with the least that it costs to get there.
    exits: Vec<(Rect, u32)>,
}

impl<'a> Estimate<'a> {
    pub fn new(view: &View, scale: &'a LaneScale, start: Pos, budget: &mut Budget) -> Result<Self, Stop> {
        let mut exits = Vec::new();
        if let Some(teleports) = view.teleports(budget)? {
            let walk = teleports.entrances.iter().map(|rect| scale.across(rect.gap(start))).min().unwrap_or(0);
            exits.extend(teleports.exits.iter().map(|(rect, cost)| (*rect, (walk + scale.link(*cost)).min(INFINITE))));
        }
        Ok(Self { scale, start, exits })
    }

    /// The estimate for the nearest of `positions`.
    pub fn to(&self, positions: Rect) -> u32 {
        self.scale.across(positions.gap(self.start)).min(self.by_link(positions))
    }

    fn by_link(&self, positions: Rect) -> u32 {
        let through =
            |(exits, cost): &(Rect, u32)| cost + self.scale.across(positions.gap(exits.nearest(positions.min)));
        self.exits.iter().map(through).fold(INFINITE, u32::min)
    }

    /// Returns the least sum of cost and estimate among some `lanes` of the side that begins at `first`.
    #[inline(always)]
    pub fn least_total<V: Vector, const N: usize>(
        &self,
        (first, side): (Pos, Side),
        costs: &[u32; N],
        lanes: u64,
    ) -> u32 {
        let (dx, dy) = (first.x - self.start.x, first.y - self.start.y);
        let (along, apart) = if side.is_row() { (dx, dy.unsigned_abs()) } else { (dy, dx.unsigned_abs()) };
        let mut estimates = [0; N];
        for (lane, estimate) in estimates.iter_mut().enumerate() {
            *estimate = self.scale.across(((along + lane as i32).unsigned_abs(), apart));
        }
        let by_link = match self.exits.is_empty() {
            true => INFINITE,
            false if side.is_row() => self.by_link(Rect::new(first, Pos::new(first.x + N as i32 - 1, first.y))),
            false => self.by_link(Rect::new(first, Pos::new(first.x, first.y + N as i32 - 1))),
        };
        let mut least = V::splat(u32::MAX);
        for index in 0..N / WIDTH {
            let estimate = V::load(&estimates, index).min(V::splat(by_link));
            least = least.min(V::load(costs, index).add(estimate).only(lanes, index));
        }
        least.least()
    }
}
