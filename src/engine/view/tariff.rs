//! Costs as integers, so that equal paths tie exactly.
//!
//! The scale is a power of ten, so decimal costs stay exact: 0.1 + 0.2 is 0.3. The cheapest step is
//! worth 10¹⁰ units or more, or as few as 2 × 10⁶ where the dearest possible path needs the room.

use crate::engine::geometry::{Dir, Pos, Rect};
use crate::engine::map::{Diagonal, MapData, Rules};

/// No path may cost more units than this, which leaves room for sums and for flags beside them.
pub(crate) const MOST_UNITS: u64 = 1 << 61;
/// Step lengths are kept to nine digits, so a cost this near to `max_cost` is equal to it.
const TOLERANCE: f64 = 6e-9;

/// What a straight and a diagonal step cost on one terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Steps {
    pub straight: u64,
    /// From one to two times `straight`; twice where there are no diagonal steps.
    pub diagonal: u64,
}

impl Steps {
    #[inline]
    pub fn toward(self, dir: Dir) -> u64 {
        if dir.is_diagonal() { self.diagonal } else { self.straight }
    }

    /// The octile distance: the cost of going this far along the two axes on open ground.
    #[inline]
    pub fn across(self, (dx, dy): (u32, u32)) -> u64 {
        self.straight * u64::from(dx.max(dy)) + (self.diagonal - self.straight) * u64::from(dx.min(dy))
    }

    #[inline]
    pub fn between(self, a: Pos, b: Pos) -> u64 {
        self.across((a.x.abs_diff(b.x), a.y.abs_diff(b.y)))
    }

    /// Jump point search needs a diagonal to be dearer than one straight step and cheaper than
    /// two. One unit's difference settles those ties without changing which paths are cheapest.
    pub fn untied(self, rule: Diagonal) -> Self {
        if rule == Diagonal::Never {
            return self;
        }
        Self { diagonal: self.diagonal.clamp(self.straight + 1, 2 * self.straight - 1), ..self }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tariff {
    /// Units to a cost of 1.
    scale: f64,
    /// Units for a step of each kind onto terrain of cost 1.
    lengths: [f64; 2],
    by_terrain: Vec<Steps>,
    /// On the cheapest terrain of the map.
    pub cheapest: Steps,
    /// The cheapest step or link that is not free.
    pub least: u64,
}

impl Tariff {
    /// `prices` are by terrain id, and `penalty` is the most that any cell may have added.
    pub fn new(board: &MapData, rules: &Rules, prices: &[f64], penalty: f64) -> Self {
        let free = prices.iter().copied().filter(|price| price.is_finite());
        let cheapest = free.clone().reduce(f64::min).unwrap_or(1.0);
        let dearest_step = 2.0 * rules.straight_cost * (free.fold(cheapest, f64::max) + penalty);
        let links = if rules.use_links { board.links.costs } else { Default::default() };
        let least = links.least.map_or(rules.straight_cost * cheapest, |link| link.min(rules.straight_cost * cheapest));
        let bounds: Rect = board.layout.frame.bounds();
        let dearest_path = dearest_step * bounds.cells() as f64 + links.sum;
        let crossing = rules.straight_cost * cheapest * f64::from(bounds.width() + bounds.height());
        let must_fit = 2.0 * dearest_step.max(links.most).max(crossing);
        let room = (MOST_UNITS / 2) as f64;
        let mut digits = (10.0 - least.log10()).ceil() as i32;
        while (dearest_path * 10_f64.powi(digits) > room && least * 10_f64.powi(digits) >= 2e7)
            || must_fit * 10_f64.powi(digits) > room
        {
            digits -= 1;
        }
        let scale = 10_f64.powi(digits);
        let straight = nine_digits(rules.straight_cost * scale);
        let diagonal =
            if rules.diagonal == Diagonal::Never { f64::INFINITY } else { nine_digits(rules.diagonal_cost * scale) };
        let lengths = [straight, diagonal];
        let by_terrain = prices.iter().map(|price| steps(lengths, if price.is_finite() { *price } else { cheapest }));
        let least = (least * scale) as u64;
        Self { scale, lengths, by_terrain: by_terrain.collect(), cheapest: steps(lengths, cheapest), least }
    }

    #[inline]
    pub fn terrain(&self, id: u16) -> Steps {
        self.by_terrain[usize::from(id)]
    }

    #[inline]
    pub fn priced(&self, price: f64) -> Steps {
        steps(self.lengths, price)
    }

    #[inline]
    pub fn units(&self, cost: f64) -> u64 {
        (cost * self.scale + 0.5) as u64
    }

    /// The most units that are within `max_cost`.
    pub fn limit(&self, max_cost: Option<f64>) -> u64 {
        max_cost.map_or(u64::MAX, |cost| self.units(cost * (1.0 + TOLERANCE)))
    }

    #[inline]
    pub fn cost(&self, units: u64) -> f64 {
        units as f64 / self.scale
    }
}

#[inline]
fn steps([straight, diagonal]: [f64; 2], price: f64) -> Steps {
    let straight = ((straight * price + 0.5) as u64).max(2);
    Steps { straight, diagonal: ((diagonal * price + 0.5) as u64).clamp(straight, 2 * straight) }
}

/// Leaves trailing zeros for the decimals of a terrain's cost to multiply into.
fn nine_digits(value: f64) -> f64 {
    let unit = 10_f64.powi((value.log10().floor() as i32 - 8).max(0));
    (value / unit).round() * unit
}
