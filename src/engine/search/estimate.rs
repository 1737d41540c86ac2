//! Lower bounds on the cost to the goal that need no preparation.

use super::best_first::Estimate;
use super::goal::Rects;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::scene::Scene;
use crate::engine::view::shortcuts::gathered;
use crate::engine::view::tariff::{MOST_UNITS, Steps};

/// The cost to the nearest goal over open ground of the cheapest terrain; or, if that is less, the
/// cost to the nearest link that is a shortcut plus the least that any such link leaves to pay.
#[derive(Clone, Debug)]
pub(crate) struct Octile {
    steps: Steps,
    first: Rect,
    /// The other boxes, each with what is left to pay from there.
    more: Vec<(Rect, u64)>,
}

impl Octile {
    pub fn new(scene: &Scene, goals: &Rects, steps: Steps) -> Self {
        let mut octile = Self { steps, first: goals.hull, more: Vec::new() };
        if goals.all().len() > 1 {
            let boxes = gathered(goals.all().iter().map(|rect| (*rect, 0.0)).collect());
            octile.first = boxes[0].0;
            octile.more.extend(boxes[1..].iter().map(|(rect, _)| (*rect, 0)));
        }
        let Some(shortcuts) = scene.view.shortcuts() else { return octile };
        let left = |&(exits, cost): &(Rect, f64)| {
            let goals = octile.more.iter().map(|(rect, _)| *rect).chain([octile.first]);
            scene.tariff().units(cost)
                + goals.map(|goal| steps.across(goal.gap(exits.nearest(goal.min)))).min().unwrap_or(0)
        };
        let least_left = shortcuts.exits.iter().map(left).min().unwrap_or(0);
        octile.more.extend(shortcuts.entrances.iter().map(|rect| (*rect, least_left)));
        octile
    }
}

impl Estimate for Octile {
    #[inline(always)]
    fn estimate(&self, pos: Pos) -> u64 {
        let first = self.steps.across(self.first.gap(pos));
        self.more.iter().fold(first, |least, (rect, left)| least.min(self.steps.across(rect.gap(pos)) + left))
    }
}

/// An estimate that counts `weight` times: the search is greedier, and its path at most that
/// many times the cheapest (Pohl's weighted A*).
pub(crate) struct Weighted<E> {
    pub estimate: E,
    pub weight: f64,
}

impl<E: Estimate> Estimate for Weighted<E> {
    #[inline]
    fn estimate(&self, pos: Pos) -> u64 {
        self.estimate.estimate(pos)
    }

    #[inline]
    fn inflate(&self, h: u64) -> u64 {
        h.saturating_add((h as f64 * (self.weight - 1.0)) as u64).min(4 * MOST_UNITS)
    }
}
