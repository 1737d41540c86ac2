//! A set of positions that a search can test quickly.

use super::{FEW, Rects};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::Dir;
use crate::engine::topology::square::SquareGrid;
use crate::engine::view::bit_grid::BitGrid;
use crate::engine::view::bitmap::span_mask;
use crate::engine::view::scene::Scene;

/// Rectangles of positions, quick to test however many they are.
#[derive(Clone, Debug)]
pub(crate) struct PositionSet {
    pub rects: Rects,
    /// With more than a few rectangles: the positions of their hull that are in none. See [`Self::local`].
    outside: Option<Box<BitGrid>>,
    /// [`Rects::positions`].
    pub positions: u64,
    /// Only a set that is [`Self::sorted`] has this.
    by_row: Option<ByRow>,
}

#[derive(Clone, Debug)]
struct ByRow {
    /// In the order of their top rows, each with the number of its goal.
    rects: Vec<(Rect, u32)>,
    /// The height of the tallest rectangle.
    tallest: i32,
}

impl PositionSet {
    pub fn new(rects: Rects, budget: &mut Budget) -> Result<Self, Stop> {
        let mut set = Self { positions: rects.positions(), rects, outside: None, by_row: None };
        if set.rects.all().len() > FEW && set.positions > 0 {
            let bounds = Rect::new(Pos::default(), set.local(set.rects.hull.max));
            budget.spend(BitGrid::copy_work(bounds, set.rects.all().len()))?;
            let mut outside = BitGrid::filled(bounds, true);
            for rect in set.rects.all().iter().filter(|rect| !rect.is_empty()) {
                budget.spend(BitGrid::work(*rect))?;
                outside.clear(Rect::new(set.local(rect.min), set.local(rect.max)));
            }
            set.outside = Some(Box::new(outside));
        }
        Ok(set)
    }

    /// Where a position of the hull is in the bitmap, which starts with the hull's first row and word.
    #[inline(always)]
    fn local(&self, pos: Pos) -> Pos {
        Pos::new(pos.x - (self.rects.hull.min.x & !63), pos.y - self.rects.hull.min.y)
    }

    /// The same set, in which the rectangles near a position are quicker to find.
    pub fn sorted(self) -> Self {
        let owned = |(index, rect): (usize, &Rect)| (*rect, self.rects.owner(index) as u32);
        let mut rects: Vec<(Rect, u32)> = self.rects.all().iter().enumerate().map(owned).collect();
        rects.sort_unstable_by_key(|(rect, _)| rect.min.y);
        let tallest = rects.iter().map(|(rect, _)| rect.height()).fold(0, i32::max);
        Self { by_row: Some(ByRow { rects, tallest }), ..self }
    }

    /// The goal of each rectangle that holds `pos`, in no order. The set must be [`Self::sorted`].
    pub fn goals_at(&self, pos: Pos, budget: &mut Budget) -> Result<impl Iterator<Item = usize> + use<'_>, Stop> {
        let ByRow { rects, tallest } = self.by_row.as_ref().expect("the set is sorted");
        let above = |row: i32| rects.partition_point(|(rect, _)| rect.min.y <= row);
        let level = &rects[above(pos.y - tallest)..above(pos.y)];
        budget.spend(1 + level.len() as u64 / 32)?;
        Ok(level.iter().filter(move |(rect, _)| rect.contains(pos)).map(|(_, goal)| *goal as usize))
    }

    /// The position that would be cheapest to reach from `start` over open ground, with that cost.
    pub fn nearest_end(&self, scene: &Scene, start: Pos) -> (u64, Pos) {
        let (costs, topology) = (scene.scale().cheapest, scene.topology());
        let end = |rect: &Rect| (topology.distance(costs, start, *rect), topology.nearest(start, *rect));
        let Some(ByRow { rects, tallest }) = self.by_row.as_ref().filter(|_| topology.seams().height == 0) else {
            return self.rects.all().iter().map(end).min().unwrap_or((0, start));
        };
        // Outward from the start's row, until the rows alone cost too much.
        let (above, below) = rects.split_at(rects.partition_point(|(rect, _)| rect.min.y < start.y));
        let (mut above, mut below, mut best) = (above.iter().rev(), below.iter(), (u64::MAX, start));
        loop {
            let is_near = |rows: i32| rows.max(0) as u64 * costs.straight <= best.0;
            let up = above.next().map(|(rect, _)| rect).filter(|rect| is_near(start.y - (rect.min.y + tallest - 1)));
            let down = below.next().map(|(rect, _)| rect).filter(|rect| is_near(rect.min.y - start.y));
            let Some(nearer) = up.into_iter().chain(down).map(end).min() else { return best };
            best = best.min(nearer);
        }
    }

    #[inline(always)]
    pub fn contains(&self, pos: Pos) -> bool {
        match &self.outside {
            Some(outside) => self.rects.hull.contains(pos) && !outside.rows.get(self.local(pos)),
            None => self.rects.contains(pos),
        }
    }

    /// Returns its positions among the 64 from `column * 64` of row `y`, a bit for each.
    pub fn word(&self, y: i32, column: i32) -> u64 {
        let first = Pos::new(column * 64, y);
        let of = |rect: &Rect| match rect.overlaps(Rect::new(first, Pos::new(first.x + 63, y))) {
            true => span_mask(column, rect.min.x, rect.max.x),
            false => 0,
        };
        match (&self.outside, of(&self.rects.hull)) {
            (_, 0) => 0,
            (Some(outside), hull) => hull & !outside.rows.word(self.local(first).y, self.local(first).x >> 6),
            (None, _) => self.rects.all().iter().map(of).fold(0, |word, more| word | more),
        }
    }

    /// The steps to its first position among the `reach` squares that follow `pos` in a straight direction.
    #[inline(never)]
    pub fn steps_into(&self, pos: Pos, dir: Dir, reach: i32) -> Option<i32> {
        let run = Rect::from(pos.step(dir)).hull(pos.run(dir, reach).into()).clip(self.rects.hull);
        if reach < 1 || run.is_empty() {
            return None;
        }
        let Some(outside) = &self.outside else {
            let met = self.rects.all().iter().map(|rect| rect.clip(run)).filter(|part| !part.is_empty());
            return met.map(|part| pos.steps_to(part.nearest(pos))).min();
        };
        let (first, length) = (run.nearest(pos), run.cells() as i32);
        let passed = if self.contains(first) { 0 } else { 1 + outside.run(self.local(first), dir, length) };
        (passed < length).then(|| pos.steps_to(first) + passed)
    }
}
