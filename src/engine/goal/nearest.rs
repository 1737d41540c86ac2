//! Finds the marked positions that are nearest to some rectangles in a straight line.

use super::Rects;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::topology::Topology;
use crate::engine::view::bitmap::{set_bits, span_mask};

/// The nearest so far, as runs along rows.
struct Nearest {
    squared: u64,
    runs: Vec<Rect>,
}

impl Nearest {
    fn offer(&mut self, run: Rect, squared: u64) {
        if squared < self.squared {
            self.squared = squared;
            self.runs.clear();
        }
        if squared == self.squared {
            self.runs.push(run);
        }
    }

    /// Offers the marked positions of row `y`, which lies `dy` rows from `rect`, that are nearest to it. Returns the
    /// words read.
    #[inline(always)]
    fn scan_row(
        &mut self,
        topology: Topology,
        floor: Rect,
        rect: Rect,
        y: i32,
        dy: u32,
        word: &impl Fn(i32, i32) -> u64,
    ) -> u64 {
        let Some(left) = self.squared.checked_sub(u64::from(dy).pow(2)) else { return 0 };
        let reach = ((left as f64).sqrt() + 1.0).min((floor.width() - rect.width()).into()) as i32;
        let on_floor = |span: (i32, i32)| {
            let clipped =
                topology.seams().x().split(span).map(|(first, last)| (first.max(floor.min.x), last.min(floor.max.x)));
            clipped.filter(|(first, last)| first <= last)
        };
        let mut words = 0;
        // Among level cells, those beside the rectangle are equally near, and the others ever farther.
        for level in if dy == 0 { &[u64::MAX] } else { topology.level_columns() } {
            let mut read = |column: i32, first: i32, last: i32| {
                words += 1;
                word(y, column) & level & span_mask(column, first, last)
            };
            for column in rect.min.x >> 6..=rect.max.x >> 6 {
                let marked = read(column, rect.min.x, rect.max.x);
                let at = |x: i32| Pos::new(column * 64 + x, y);
                for (first, last) in set_bits(marked & !(marked << 1)).zip(set_bits(marked & !(marked >> 1))) {
                    self.offer(Rect::new(at(first), at(last)), topology.squared_distance(at(first), rect));
                }
            }
            let before = on_floor((rect.min.x - reach, rect.min.x - 1)).rev().find_map(|(first, last)| {
                let mut columns = (first >> 6..=last >> 6).rev();
                columns.find_map(|column| read(column, first, last).checked_ilog2().map(|x| column * 64 + x as i32))
            });
            let after = on_floor((rect.max.x + 1, rect.max.x + reach)).find_map(|(first, last)| {
                let mut columns = first >> 6..=last >> 6;
                columns.find_map(|column| set_bits(read(column, first, last)).next().map(|x| column * 64 + x))
            });
            for pos in before.into_iter().chain(after).map(|x| Pos::new(x, y)) {
                self.offer(pos.into(), topology.squared_distance(pos, rect));
            }
        }
        words
    }
}

impl Rects {
    /// The square of the length of the straight line from `pos` to the nearest of them.
    #[inline]
    pub fn squared_distance(&self, topology: Topology, pos: Pos) -> u64 {
        self.all().iter().map(|rect| topology.squared_distance(pos, *rect)).min().unwrap_or(0)
    }

    /// Returns all the positions that are nearest to the rectangles, as runs in reading order. The candidates are
    /// `known` and the positions of `floor` that have a bit in `word(y, column)`. `floor` must hold all the rectangles.
    ///
    /// It reads rows outward from each rectangle, and no farther than it must.
    pub fn nearest_marked(
        &self,
        topology: Topology,
        floor: Rect,
        known: Option<Pos>,
        budget: &mut Budget,
        word: impl Fn(i32, i32) -> u64,
    ) -> Result<Vec<Rect>, Stop> {
        let mut nearest = Nearest { squared: u64::MAX, runs: Vec::new() };
        known.into_iter().for_each(|pos| nearest.offer(pos.into(), self.squared_distance(topology, pos)));
        for rect in self.all() {
            let scan = |nearest: &mut Nearest, y: i32, dy: u32| {
                1 + topology.specialised(|topology| nearest.scan_row(topology, floor, *rect, y, dy, &word))
            };
            for y in rect.min.y..=rect.max.y {
                budget.spend(scan(&mut nearest, y, 0))?;
            }
            let rows = topology.seams().y();
            let farthest = if rows.0 == 0 {
                (rect.min.y - floor.min.y).max(floor.max.y - rect.max.y)
            } else {
                (rows.0 - rect.height() + 1) / 2
            };
            let mut dy = 1;
            while (dy as u64).pow(2) <= nearest.squared && dy <= farthest {
                let both = [rect.min.y - dy, rect.max.y + dy].map(|y| rows.fold(y));
                for y in both.into_iter().filter(|y| (floor.min.y..=floor.max.y).contains(y)) {
                    budget.spend(scan(&mut nearest, y, dy as u32))?;
                }
                dy += 1;
            }
            // Goals that overlap offer the same runs again.
            if nearest.runs.len() > nearest.runs.capacity() / 2 && nearest.runs.len() > 1024 {
                tidy(&mut nearest.runs);
                nearest.runs.reserve(3 * nearest.runs.len());
            }
        }
        tidy(&mut nearest.runs);
        Ok(nearest.runs)
    }
}

fn tidy(runs: &mut Vec<Rect>) {
    runs.sort_unstable_by_key(|run| (run.min, run.max));
    runs.dedup();
}
