//! Costs as integers, so that equal paths tie exactly.
//!
//! The units in a cost of 1 are a product of three numbers. A power of ten keeps decimals exact, so 0.1 + 0.2 is 0.3.
//! [`FRACTIONS`] does the same for thirds and sevenths. The denominator of a diagonal step's length keeps the ratio of
//! the two kinds of step the same on every terrain. Any other cost is rounded, by too little to show in an answer.

use super::fencing::Fencing;
use super::transitions::TransitionTable;
use crate::engine::map::{DirectedLinks, LinkCosts, MapData, Rules};
use crate::engine::search::best_first::MAX_COST;
use crate::engine::topology::StepCosts;

/// With a power of ten, this is a multiple of every denominator up to 10.
pub(super) const FRACTIONS: f64 = 63.0;
/// The cheapest step or link is worth at least so many units, unless the dearest possible path needs the room.
const FINE: f64 = 5e9;
/// To make that room, it may fall as low as this.
const COARSE: f64 = 2e6;
/// Answers give nine digits of the cheapest step, so a cost this near to `max_cost` is equal to it.
const TOLERANCE: f64 = 6e-9;

#[derive(Clone, Debug)]
pub(crate) struct CostScale {
    /// The units in a cost of 1.
    per_cost: f64,
    /// The lengths of a straight and a diagonal step, as the smallest whole numbers in their ratio.
    pub ratio: StepCosts,
    /// Units for a step of each kind onto terrain of cost 1.
    lengths: [f64; 2],
    by_terrain: Vec<StepCosts>,
    pub(super) extremes: Extremes,
    /// On the cheapest terrain of the map, or by a transition that is cheaper still.
    pub cheapest: StepCosts,
    /// The cheapest step or link that is not free.
    pub least: u64,
    /// The most by which the rounding of its steps can change a path's cost, as a share of that cost.
    rounding: f64,
    /// A power of ten: answers round a cost to one part in so many.
    precision: f64,
    /// The units in a cost that is a power of ten, of which the cheapest step or link has some 10¹⁰.
    bucket_part: f64,
}

/// The least and the most that the parts of a path cost in a view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extremes {
    /// Of the free terrains and the transitions.
    cheapest: f64,
    dearest: f64,
    toll: f64,
    links: LinkCosts,
}

impl Extremes {
    pub fn of(
        terrain_costs: &[f64],
        transitions: Option<&TransitionTable>,
        fencing: &Fencing,
        links: &DirectedLinks,
    ) -> Self {
        let costs = terrain_costs.iter().chain(transitions.into_iter().flat_map(|table| &table.live_costs));
        let free = costs.copied().filter(|cost| cost.is_finite());
        let cheapest = free.clone().reduce(f64::min).unwrap_or(1.0);
        let toll = fencing.tolls.iter().flat_map(|tolls| &tolls.by_kind).copied().fold(0.0, f64::max);
        Self { cheapest, dearest: free.fold(cheapest, f64::max), toll, links: links.costs }
    }
}

/// What penalties may add to the costs of positions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Added {
    pub to_one: f64,
    pub to_all: f64,
}

impl CostScale {
    /// `terrain_costs` are by terrain id.
    pub(super) fn new(map: &MapData, rules: &Rules, terrain_costs: &[f64], extremes: Extremes, added: Added) -> Self {
        let Extremes { cheapest, dearest, toll, links } = extremes;
        let (cheapest_step, longest_step) = (rules.straight_cost * cheapest, 2.0 * rules.straight_cost);
        // A diagonal step may cross two fences.
        let dearest_step = longest_step * dearest + 2.0 * toll;
        let least = links.least.map_or(cheapest_step, |link| link.min(cheapest_step));
        let bounds = map.layout.frame.bounds();
        let dearest_path = dearest_step * bounds.cells() as f64 + longest_step * added.to_all + links.sum;
        let crossing = cheapest_step * f64::from(bounds.width() + bounds.height());
        let must_fit = 2.0 * (dearest_step + longest_step * added.to_one).max(links.most).max(crossing);

        let diagonal = map.topology(rules).diagonal_length(rules.straight_cost, rules.diagonal_cost);
        let ratio = StepCosts::in_ratio((diagonal / rules.straight_cost).min(2.0));
        let (factor, room) = (FRACTIONS * ratio.straight as f64, (MAX_COST / 2) as f64);
        let mut per_cost = factor * 10_f64.powi((FINE / (least * factor)).log10().ceil() as i32);
        while (dearest_path * per_cost > room && least * per_cost >= 10.0 * COARSE) || must_fit * per_cost > room {
            per_cost /= 10.0;
        }
        let per_cost = exact_for(cheapest_step, ratio, per_cost);

        let straight = rules.straight_cost * per_cost;
        let lengths = [straight, straight / ratio.straight as f64 * ratio.diagonal as f64];
        let by_terrain =
            terrain_costs.iter().map(|cost| steps(lengths, if cost.is_finite() { *cost } else { cheapest }));
        Self {
            per_cost,
            ratio,
            lengths,
            by_terrain: by_terrain.collect(),
            extremes,
            cheapest: steps(lengths, cheapest),
            least: (least * per_cost + 0.5) as u64,
            rounding: 1.0 / (least * per_cost).clamp(2.0 * COARSE, FINE),
            bucket_part: per_cost / 10_f64.powi((10.0 - least.log10()).ceil() as i32),
            precision: 10_f64.powi(8 - least.log10().floor().min(0.0) as i32),
        }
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

    /// The width of an open list's buckets, from half of `most` up to that. It decides which of several cheapest paths
    /// a search finds. So it is taken from a fixed series of costs, and does not depend on how fine the units are.
    #[inline]
    pub fn bucket_width(&self, most: u64) -> u64 {
        let parts = ((most as f64 / self.bucket_part) as u64).max(1);
        ((1_u64 << parts.ilog2()) as f64 * self.bucket_part) as u64
    }

    /// The [`Self::bucket_width`] of a flood that goes a step at a time.
    #[inline]
    pub fn flood_width(&self) -> u64 {
        self.bucket_width(self.least)
    }

    /// The [`Self::bucket_width`] of an A* search that goes a step at a time.
    #[inline]
    pub fn astar_width(&self) -> u64 {
        self.bucket_width(self.least / 2)
    }

    /// The most units that are within `max_cost`.
    pub fn limit(&self, max_cost: Option<f64>) -> u64 {
        max_cost.map_or(u64::MAX, |cost| self.units(cost * (1.0 + TOLERANCE + self.rounding)))
    }

    /// The cost of so many units, to calculate with. An answer takes [`Self::reported`].
    #[inline]
    pub fn cost(&self, units: u64) -> f64 {
        units as f64 / self.per_cost
    }

    /// The cost of so many units as an answer gives it, with no trace of how steps were rounded. A cost that should be
    /// whole is whole, so a game may round it up.
    #[inline]
    pub fn reported(&self, units: u64) -> f64 {
        let cost = self.cost(units);
        let rounded = |parts: f64| (cost * parts).round() / parts;
        let thousandths = rounded(1e3);
        if (thousandths - cost).abs() <= cost * self.rounding {
            thousandths
        } else if units.is_multiple_of(self.ratio.straight) {
            // The length of a diagonal step, which is right to nine digits only, has no part in it.
            cost
        } else {
            rounded(self.precision)
        }
    }
}

/// The greatest common divisor.
pub(crate) fn common_divisor(mut a: u64, mut b: u64) -> u64 {
    while a != 0 {
        (a, b) = (b % a, a);
    }
    b
}

/// Adjusts the units in a cost of 1, if it must, so that steps of the cost `step` are a whole multiple of `ratio`.
fn exact_for(step: f64, ratio: StepCosts, per_cost: f64) -> f64 {
    let units = step * per_cost;
    let grain = if units >= ratio.straight as f64 { ratio.straight as f64 } else { 1.0 };
    let whole = (units / grain).round().max(1.0) * grain;
    if (whole - units).abs() <= 1e-14 * units { per_cost } else { whole / step }
}

#[inline]
fn steps([straight, diagonal]: [f64; 2], cost: f64) -> StepCosts {
    let straight = ((straight * cost + 0.5) as u64).max(2);
    StepCosts { straight, diagonal: ((diagonal * cost + 0.5) as u64).clamp(straight, 2 * straight) }
}
