//! The free position nearest to a point.

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Point, Pos};
use crate::engine::scene::Scene;
use crate::engine::search::Scratch;
use crate::engine::search::best_first::Watch;
use crate::engine::search::expand::grid::Neighbours;
use crate::engine::search::goal::Rects;

/// Ends a flood at one position.
struct Until(Pos);

impl Watch for Until {
    #[inline]
    fn taken(&mut self, pos: Pos, _: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        Ok((pos == self.0).then_some(0))
    }
}

impl Scene {
    /// The nearest in a straight line, and the first in reading order of equals.
    pub fn nearest(
        &self,
        point: Point,
        reachable_from: Option<Point>,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Option<Point>, Stop> {
        let frame = self.frame();
        let point = Rects::one(frame.pos(point).map_err(|fault| fault.at("/point"))?.into());
        let nearest = match reachable_from {
            Some(start) => {
                let start = frame.pos(start).map_err(|fault| fault.at("/reachable_from"))?;
                self.cleared_at(start).nearest_reachable(&point, start, scratch, budget)?
            }
            None => self.first_nearest(&point, budget, |y, column| self.ground().free.rows.word(y, column))?,
        };
        Ok(nearest.map(|pos| frame.point(pos)))
    }

    fn first_nearest(
        &self,
        point: &Rects,
        budget: &mut Budget,
        word: impl Fn(i32, i32) -> u64,
    ) -> Result<Option<Pos>, Stop> {
        Ok(point.nearest_marked(self.frame().bounds(), None, budget, word)?.first().map(|run| run.min))
    }

    fn nearest_reachable(
        &self,
        point: &Rects,
        start: Pos,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Option<Pos>, Stop> {
        let components = self.components(budget)?;
        let labels = self.labels_from(start, components);
        let nearest = self.first_nearest(point, budget, |y, column| components.word(y, column, labels.as_slice()))?;
        // Without links and fences every step can be taken back, so the labels are exact.
        let Some(hope) = nearest.filter(|_| !self.view.links().is_empty() || !self.view.board.fences.is_empty()) else {
            return Ok(nearest);
        };
        self.flood(Neighbours::<false>::pruned(self), &[start.into()], u64::MAX, Until(hope), scratch, budget)?;
        let nodes = &scratch.space.nodes;
        if nodes.get(hope).is_some() {
            return Ok(Some(hope));
        }
        let free = nodes.iter().map(|(pos, _)| pos).filter(|pos| self.ground().is_free(*pos));
        Ok(free.min_by_key(|pos| (point.squared_distance(*pos), *pos)))
    }
}
