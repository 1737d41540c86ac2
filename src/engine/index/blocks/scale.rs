//! Costs in 31 bits, for the lanes of a vector.
//!
//! Each step and link costs its true cost times one factor, rounded. The factor is chosen so that rounding moves
//! no cost by more than [`TOLERANCE`], and so a path that is cheapest in lanes is cheapest to one part in a million.

use super::vector::INFINITE;
use crate::engine::budget::{Budget, Stop};
use crate::engine::topology::StepCosts;
use crate::engine::view::View;
use crate::engine::view::cost_scale::CostScale;

const TOLERANCE: f64 = 4e-7;
/// A cost of this many lanes or more is within the tolerance, whatever its digits.
const ALWAYS_EXACT: f64 = 0.5 / TOLERANCE + 1.0;
/// The multiples of the smallest steps that are tried for costs that are not decimals, such as thirds.
const MULTIPLES: u32 = 4096;

#[derive(Debug)]
pub(super) struct LaneScale {
    /// The lanes in a cost of 1.
    pub per_cost: f64,
    /// By terrain id, a straight and a diagonal step.
    pub by_terrain: Vec<[u32; 2]>,
    pub cheapest: [u32; 2],
    /// The dearest step or link.
    pub dearest: u32,
}

/// Returns `lanes` rounded, or `None` if that moves it too far.
#[inline]
fn rounded(lanes: f64) -> Option<u32> {
    let whole = (lanes + 0.5) as u64;
    (lanes >= ALWAYS_EXACT || (whole as f64 - lanes).abs() <= TOLERANCE * lanes)
        .then_some(whole.min(INFINITE.into()) as u32)
}

impl LaneScale {
    /// Finds a scale for `view`, and tries the factor `earlier` first. Returns `None` if exact costs leave no room
    /// for a path across the map.
    pub fn find(view: &View, earlier: Option<f64>, budget: &mut Budget) -> Result<Option<Self>, Stop> {
        let (scale, map) = (&view.scale, view.bounds());
        let ids = 0..view.terrain_costs.len();
        budget.spend((ids.len() + view.links().len()) as u64 / 2)?;
        let steps = ids.map(|id| scale.on_terrain(id as u16)).flat_map(|costs| [costs.straight, costs.diagonal]);
        let costs = steps.map(|units| scale.cost(units)).chain(view.links().iter().map(|link| link.cost));
        let costs: Vec<f64> = costs.collect();
        let (cheapest, mean) = (scale.cost(scale.cheapest.straight), mean_step(view));
        let most = |step: f64| f64::from(INFINITE) / (step * f64::from(map.width() + map.height() + 128));
        let mut is_exact = |per_cost: f64| {
            let inexact = costs.iter().position(|cost| rounded(cost * per_cost).is_none());
            budget.spend(1 + inexact.unwrap_or(costs.len()) as u64 / 16).map(|()| inexact.is_none())
        };
        // The same steps as those of the hub labels, so that a crowd may go by either.
        let smallest = || scale.cheapest.smallest().straight as f64 / view.rules.straight_cost;
        // A round factor also suits the decimals of costs that edits and penalties bring later.
        let round = |smallest: f64| {
            let all = (-4..=9).flat_map(move |power| [1.0, 2.0].map(|digit| smallest * digit * 10_f64.powi(power)));
            let roomy = most((16.0 * cheapest).max(4.0 * mean));
            let finest = all.clone().rfind(|per_cost| *per_cost <= roomy);
            let multiples = (1..=MULTIPLES).map(move |times| smallest * f64::from(times));
            finest.into_iter().chain(multiples).chain(all)
        };
        let last = costs.iter().filter(|cost| **cost > 0.0).fold(0.0, |most, cost| f64::max(most, ALWAYS_EXACT / cost));
        let candidates = earlier.into_iter().chain(std::iter::once_with(smallest).flat_map(round)).chain([last]);
        // A cost that few paths pay, as that of a near wall, must not count for much in the room.
        let cramped = most(mean.min(64.0 * cheapest));
        for per_cost in candidates.filter(|per_cost| *per_cost <= cramped) {
            if is_exact(per_cost)? {
                let lanes: Vec<u32> = costs.iter().filter_map(|cost| rounded(cost * per_cost)).collect();
                let by_terrain = lanes.as_chunks().0[..view.terrain_costs.len()].to_vec();
                let cheapest = by_terrain.iter().copied().min().unwrap_or([1, 1]);
                return Ok(Some(Self { per_cost, by_terrain, cheapest, dearest: lanes.into_iter().fold(0, u32::max) }));
            }
        }
        Ok(None)
    }

    /// Converts steps in the units of `scale`. Returns `None` if they cannot be counted exactly.
    pub fn steps(&self, costs: StepCosts, scale: &CostScale) -> Option<[u32; 2]> {
        let lanes = |units: u64| rounded(scale.cost(units) * self.per_cost);
        Some([lanes(costs.straight)?, lanes(costs.diagonal)?])
    }

    /// Converts the cost of one of the view's links.
    pub fn link(&self, cost: f64) -> u32 {
        rounded(cost * self.per_cost).unwrap_or(INFINITE)
    }

    /// Returns a number of lanes that is above every path which costs at most `cost`.
    pub fn above(&self, cost: f64) -> u32 {
        ((cost * self.per_cost * (1.0 + 2.0 * TOLERANCE) + 2.0) as u32).min(INFINITE)
    }
}

/// The mean cost of a straight step onto a free cell.
fn mean_step(view: &View) -> f64 {
    let free = view.terrain_costs.iter().zip(view.map.layout.counts.iter()).filter(|(cost, _)| cost.is_finite());
    let (sum, cells) = free.fold((0.0, 0), |(sum, cells), (cost, count)| (sum + cost * *count as f64, cells + count));
    (view.rules.straight_cost * sum / cells.max(1) as f64).max(view.scale.cost(view.scale.cheapest.straight))
}
