//! Lower bounds on the cost to the goal that need no preparation.

use super::best_first::Estimate;
use super::goal::Rects;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::scene::Scene;
use crate::engine::view::tariff::{MOST_UNITS, Steps};

/// More goals or link entrances than this are gathered into this many boxes.
const MOST_BOXES: usize = 16;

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
            let boxes = gathered(goals.all().to_vec());
            octile.first = boxes[0];
            octile.more.extend(boxes[1..].iter().map(|rect| (*rect, 0)));
        }
        let (mut entrances, mut least_left) = (Vec::new(), u64::MAX);
        for hop in scene.view.links() {
            let cost = scene.tariff().units(hop.cost);
            if cost < steps.between(hop.here, hop.there) {
                entrances.push(Rect::from(hop.here));
                least_left = least_left.min(cost + octile.estimate(hop.there));
            }
        }
        octile.more.extend(gathered(entrances).into_iter().map(|rect| (rect, least_left)));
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

/// At most [`MOST_BOXES`] rectangles that cover all of `rects`.
fn gathered(mut rects: Vec<Rect>) -> Vec<Rect> {
    fn split(rects: &mut [Rect], count: usize, boxes: &mut Vec<Rect>) {
        let Some(hull) = rects.iter().copied().reduce(Rect::hull) else { return };
        if count == 1 {
            return boxes.push(hull);
        }
        let middle = rects.len() / 2;
        rects.select_nth_unstable_by_key(
            middle,
            |rect| if hull.width() > hull.height() { rect.min.x } else { rect.min.y },
        );
        let (near, far) = rects.split_at_mut(middle);
        split(near, count / 2, boxes);
        split(far, count / 2, boxes);
    }
    if rects.len() <= MOST_BOXES {
        return rects;
    }
    let mut boxes = Vec::new();
    split(&mut rects, MOST_BOXES, &mut boxes);
    boxes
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
