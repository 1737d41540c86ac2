//! Checks a path from the index against cells that were blocked or made dearer since.

use super::{Path, is_walkable};
use crate::engine::scene::Scene;

impl Scene {
    /// `path` was a cheapest one when all ground cost `price` and no more was blocked than now. It
    /// still is, if it can be walked at that price.
    pub(crate) fn is_still_cheapest(&self, path: &Path, price: f64) -> bool {
        let (floor, steps) = (self.floor(), self.tariff().priced(price));
        if self.irregularity().is_none() {
            steps == self.tariff().cheapest
                && path.legs().all(|leg| is_walkable(&self.ground().free, floor.diagonal, leg.from, leg.to))
        } else {
            path.legs().all(|leg| {
                let dir = leg.dir();
                leg.entered()
                    .all(|pos| floor.steps_from(pos.step(dir.opposite())).has(dir) && self.steps_onto(pos) == steps)
            })
        }
    }
}
