//! A scene's costs as lanes hold them.
//!
//! A lane counts in *quanta*. A quantum is a number of the scene's units that divides the cost of every step, so
//! nothing is rounded, and a block search finds exactly the costs that a search by steps does.

use std::borrow::Cow;

use super::vector::Width;
use crate::engine::budget::{Budget, Stop};
use crate::engine::switches::Speedup;
use crate::engine::topology::StepCosts;
use crate::engine::view::View;
use crate::engine::view::cost_scale::{CostScale, common_divisor};
use crate::engine::view::scene::Scene;

/// Where there is room, the quantum is divided by these factors, for the costs that edits and penalties bring later.
const REFINEMENTS: [u64; 13] = [2, 5, 2, 5, 3, 2, 5, 2, 5, 2, 5, 3, 7];

#[derive(Clone, Debug)]
pub(super) struct LaneScale {
    pub width: Width,
    /// The scene's units in one quantum.
    pub quantum: u64,
    /// The quanta in a cost of 1.
    pub per_cost: f64,
    /// By terrain id, a straight and a diagonal step.
    pub by_terrain: Vec<[u64; 2]>,
    pub cheapest: [u64; 2],
    /// The dearest step.
    pub dearest: u64,
}

impl LaneScale {
    /// Finds a scale for `view`, as like the `earlier` one as it can be. Returns `None` if narrow lanes would leave no
    /// room for a path across the map.
    pub fn find(view: &View, width: Width, earlier: Option<&Self>, budget: &mut Budget) -> Result<Option<Self>, Stop> {
        let (scale, terrains) = (&view.scale, view.terrain_costs.len());
        budget.spend((terrains + view.links().len()) as u64 / 2)?;
        if width == Width::Wide {
            return Ok(Self::of(scale, terrains, width, 1));
        }
        let steps = (0..terrains).map(|id| scale.on_terrain(id as u16));
        let steps = steps.chain(view.transition_costs().map(|cost| scale.on_cost(cost)));
        let tolls = view.fencing.tolls.iter().flat_map(|tolls| &tolls.by_kind);
        let others = view.links().iter().map(|link| &link.cost).chain(tolls).map(|cost| scale.units(*cost));
        let divisor = steps.flat_map(|it| [it.straight, it.diagonal]).chain(others).fold(0, common_divisor);
        let (mean, map) = (mean_step(view), view.bounds());
        let crosses_map = |step: f64, quantum: u64| {
            step * f64::from(map.width() + map.height() + 128) <= scale.cost(quantum) * width.infinite() as f64
        };
        let refined = |quantum: u64, factor: u64| {
            let is_roomy = quantum.is_multiple_of(factor) && crosses_map(4.0 * mean, quantum / factor);
            if is_roomy { quantum / factor } else { quantum }
        };
        let same = earlier.map(|earlier| scale.units(earlier.per_cost.recip())).filter(|quantum| *quantum > 0);
        let mut candidates = same.into_iter().chain([REFINEMENTS.into_iter().fold(divisor, refined)]);
        let fits = |quantum: &u64| {
            Speedup::NarrowLanes.is_on() && divisor.is_multiple_of(*quantum) && crosses_map(mean, *quantum)
        };
        Ok(candidates.find(fits).and_then(|quantum| Self::of(scale, terrains, width, quantum)))
    }

    /// Returns `None` unless `quantum` divides each step onto so many `terrains`.
    fn of(scale: &CostScale, terrains: usize, width: Width, quantum: u64) -> Option<Self> {
        let per_cost = scale.cost(quantum).recip();
        let empty = Self { width, quantum, per_cost, by_terrain: Vec::new(), cheapest: [0; 2], dearest: 0 };
        let by_terrain: Vec<_> =
            (0..terrains).map(|id| empty.steps(scale.on_terrain(id as u16))).collect::<Option<_>>()?;
        let dearest = by_terrain.iter().map(|steps| steps[1]).max()?;
        Some(Self { cheapest: empty.steps(scale.cheapest)?, by_terrain, dearest, ..empty })
    }

    /// This scale of a view, for one of its scenes, whose units may be coarser. Returns `None` if narrow lanes cannot
    /// count those.
    #[inline]
    pub fn in_scene(&self, scene: &Scene) -> Option<Cow<'_, Self>> {
        let scale = scene.scale();
        if scale.cheapest == scene.view.scale.cheapest {
            return Some(Cow::Borrowed(self));
        }
        let quantum = if self.width == Width::Wide { 1 } else { (scale.cheapest.straight / self.cheapest[0]).max(1) };
        let rescaled = Self::of(scale, self.by_terrain.len(), self.width, quantum)?;
        (self.width == Width::Wide || rescaled.by_terrain == self.by_terrain).then_some(Cow::Owned(rescaled))
    }

    /// Converts a cost in the scene's units. Returns `None` if it is no whole number of quanta.
    #[inline]
    pub fn quanta(&self, units: u64) -> Option<u64> {
        units.is_multiple_of(self.quantum).then(|| (units / self.quantum).min(self.width.infinite()))
    }

    #[inline]
    pub fn steps(&self, costs: StepCosts) -> Option<[u64; 2]> {
        Some([self.quanta(costs.straight)?, self.quanta(costs.diagonal)?])
    }

    /// The fewest quanta that are above so many of the scene's units, or else [`Self::most`].
    pub fn above(&self, units: u64) -> u64 {
        (units / self.quantum).saturating_add(1).min(self.most())
    }

    /// A search finds only paths that cost fewer quanta than this, so that both a lane and the scene's units hold them.
    pub fn most(&self) -> u64 {
        self.width.infinite().min(Width::Wide.infinite() / self.quantum)
    }
}

/// The mean cost of a straight step onto a free cell, where none counts for more than 64 of the cheapest.
/// Few paths pay the cost of terrain that is nearly a wall.
fn mean_step(view: &View) -> f64 {
    let cheapest = view.scale.cost(view.scale.cheapest.straight);
    let free = view.terrain_costs.iter().zip(view.map.layout.counts.iter()).filter(|(cost, _)| cost.is_finite());
    let step = |cost: f64| (view.rules.straight_cost * cost).min(64.0 * cheapest);
    let (sum, cells) =
        free.fold((0.0, 0), |(sum, cells), (cost, count)| (sum + step(*cost) * *count as f64, cells + count));
    (sum / cells.max(1) as f64).max(cheapest)
}
