//! Costs as integers, so that equal paths tie exactly.
//!
//! The scale is a power of ten, so decimal costs stay exact: 0.1 + 0.2 is 0.3. The cheapest step is
//! worth 10¹⁰ units or more, or as few as 2 × 10⁶ where the dearest possible path needs the room.

use crate::engine::map::{MapData, Rules};
use crate::engine::search::best_first::MAX_COST;
use crate::engine::topology::StepCosts;

/// Step lengths are kept to nine digits, so a cost this near to `max_cost` is equal to it.
const TOLERANCE: f64 = 6e-9;

#[derive(Clone, Debug)]
pub(crate) struct CostScale {
    /// The units in a cost of 1.
    per_cost: f64,
    /// Units for a step of each kind onto terrain of cost 1.
    lengths: [f64; 2],
    by_terrain: Vec<StepCosts>,
    /// On the cheapest terrain of the map.
    pub cheapest: StepCosts,
    /// The cheapest step or link that is not free.
    pub least: u64,
}

impl CostScale {
    /// `terrain_costs` are by terrain id, and `penalty` is the most that any cell may have added.
    pub fn new(map: &MapData, rules: &Rules, terrain_costs: &[f64], penalty: f64) -> Self {
        let free = terrain_costs.iter().copied().filter(|cost| cost.is_finite());
        let cheapest = free.clone().reduce(f64::min).unwrap_or(1.0);
        let dearest_step = 2.0 * rules.straight_cost * (free.fold(cheapest, f64::max) + penalty);
        let links = if rules.use_links { map.links.costs } else { Default::default() };
        let least = links.least.map_or(rules.straight_cost * cheapest, |link| link.min(rules.straight_cost * cheapest));
        let bounds = map.layout.frame.bounds();
        let dearest_path = dearest_step * bounds.cells() as f64 + links.sum;
        let crossing = rules.straight_cost * cheapest * f64::from(bounds.width() + bounds.height());
        let must_fit = 2.0 * dearest_step.max(links.most).max(crossing);
        let room = (MAX_COST / 2) as f64;
        let mut digits = (10.0 - least.log10()).ceil() as i32;
        while (dearest_path * 10_f64.powi(digits) > room && least * 10_f64.powi(digits) >= 2e7)
            || must_fit * 10_f64.powi(digits) > room
        {
            digits -= 1;
        }
        let scale = 10_f64.powi(digits);
        let straight = nine_digits(rules.straight_cost * scale);
        let diagonal = map.topology(rules).diagonal_length(straight, nine_digits(rules.diagonal_cost * scale));
        let lengths = [straight, diagonal];
        let by_terrain =
            terrain_costs.iter().map(|cost| steps(lengths, if cost.is_finite() { *cost } else { cheapest }));
        let least = (least * scale) as u64;
        Self { per_cost: scale, lengths, by_terrain: by_terrain.collect(), cheapest: steps(lengths, cheapest), least }
    }

    /// What steps cost onto the terrain `id`.
    #[inline]
    pub fn on_terrain(&self, id: u16) -> StepCosts {
        self.by_terrain[usize::from(id)]
    }

    /// What steps cost onto a position that costs `cost` to enter.
    #[inline]
    pub fn on_cost(&self, cost: f64) -> StepCosts {
        steps(self.lengths, cost)
    }

    #[inline]
    pub fn units(&self, cost: f64) -> u64 {
        (cost * self.per_cost + 0.5) as u64
    }

    /// The most units that are within `max_cost`.
    pub fn limit(&self, max_cost: Option<f64>) -> u64 {
        max_cost.map_or(u64::MAX, |cost| self.units(cost * (1.0 + TOLERANCE)))
    }

    #[inline]
    pub fn cost(&self, units: u64) -> f64 {
        units as f64 / self.per_cost
    }
}

#[inline]
fn steps([straight, diagonal]: [f64; 2], cost: f64) -> StepCosts {
    let straight = ((straight * cost + 0.5) as u64).max(2);
    StepCosts { straight, diagonal: ((diagonal * cost + 0.5) as u64).clamp(straight, 2 * straight) }
}

/// Leaves trailing zeros for the decimals of a terrain's cost to multiply into.
fn nine_digits(value: f64) -> f64 {
    let unit = 10_f64.powi((value.log10().floor() as i32 - 8).max(0));
    (value / unit).round() * unit
}
