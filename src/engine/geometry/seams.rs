//! Where the sides of a map meet.
//!
//! A map that wraps repeats without end. A position or a rectangle is *unrolled* if it may lie in one of the copies,
//! and is *folded* to get the cells of the map that it stands for.

use smallvec::{SmallVec, smallvec};

use super::{Pos, Rect};

/// The rectangles that make up one area. A seam or two cut a rectangle into four at most, which fit inline.
pub(crate) type Parts = SmallVec<[Rect; 4]>;

/// Adds a `strip` of one row to an area that is built from the top down. A rectangle that ends just above the strip
/// and has the same columns grows instead. Only the last two can, as a seam cuts a row in two at most.
#[inline]
pub(crate) fn add_strip(parts: &mut Parts, strip: Rect) {
    let is_above = |part: &&mut Rect| part.min.x == strip.min.x && part.max == Pos::new(strip.max.x, strip.min.y - 1);
    match parts.iter_mut().rev().take(2).find(is_above) {
        Some(above) => above.max.y = strip.max.y,
        None => parts.push(strip),
    }
}

/// The length after which an axis repeats, or 0 if it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Period(pub i32);

impl Period {
    #[inline(always)]
    pub fn fold(self, along: i32) -> i32 {
        if self.0 == 0 || (along as u32) < self.0 as u32 { along } else { along.rem_euclid(self.0) }
    }

    /// The shorter way round of going `offset` along the axis. Of two equal ways it is the one that is given.
    #[inline(always)]
    pub fn shorter(self, offset: i32) -> i32 {
        if 2 * offset.abs() > self.0 { offset - offset.signum() * self.0 } else { offset }
    }

    /// `offset`, and then the other way round if that is as short.
    #[inline]
    pub fn equal_ways(self, offset: i32) -> impl Iterator<Item = i32> {
        std::iter::once(offset).chain((offset != 0 && 2 * offset.abs() == self.0).then_some(-offset))
    }

    /// The shorter way from `along` into the span from `first` to `last`.
    #[inline(always)]
    pub fn way_into(self, along: i32, (first, last): (i32, i32)) -> i32 {
        let direct = along.max(first).min(last) - along;
        let round = if direct > 0 { last - self.0 - along } else { first + self.0 - along };
        if self.0 != 0 && round.abs() < direct.abs() { round } else { direct }
    }

    /// Folds an unrolled span. Returns its one or two parts, in the order in which it has them.
    pub fn split(self, (first, last): (i32, i32)) -> impl DoubleEndedIterator<Item = (i32, i32)> + Clone {
        let start = self.fold(first);
        let end = if self.0 == 0 { last } else { start + (last - first).min(self.0 - 1) };
        let is_cut = self.0 != 0 && end >= self.0;
        let parts = [(start, if is_cut { self.0 - 1 } else { end }), (0, if is_cut { end - self.0 } else { -1 })];
        parts.into_iter().filter(|(first, last)| first <= last)
    }
}

/// The width and the height of a map, each if the map wraps that way and else 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Seams {
    pub width: u16,
    pub height: u16,
}

impl Seams {
    pub const NONE: Self = Self { width: 0, height: 0 };

    #[inline(always)]
    pub fn x(self) -> Period {
        Period(self.width.into())
    }

    #[inline(always)]
    pub fn y(self) -> Period {
        Period(self.height.into())
    }

    pub fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    #[inline(always)]
    pub fn fold(self, pos: Pos) -> Pos {
        Pos::new(self.x().fold(pos.x), self.y().fold(pos.y))
    }

    /// Whether some of an unrolled rectangle lies beyond a seam.
    #[inline(always)]
    pub fn cut(self, rect: Rect) -> bool {
        self.fold(rect.min) != rect.min || self.fold(rect.max) != rect.max
    }

    /// Folds an unrolled rectangle. Returns those of its cells that lie within `bounds`, each once.
    #[inline]
    pub fn split(self, rect: Rect, bounds: Rect) -> Parts {
        if !self.cut(rect) {
            return Some(rect.clip(bounds))
                .filter(|part| !part.is_empty())
                .map_or(Parts::new(), |part| smallvec![part]);
        }
        let parts = self.y().split((rect.min.y, rect.max.y)).flat_map(|(top, bottom)| {
            let part = move |(left, right)| Rect::new(Pos::new(left, top), Pos::new(right, bottom)).clip(bounds);
            self.x().split((rect.min.x, rect.max.x)).map(part)
        });
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// How far the nearest cells of two rectangles lie apart along x and along y, by the shorter way round.
    #[inline]
    pub fn gap(self, a: Rect, b: Rect) -> (u32, u32) {
        let along = |period: Period, (a_first, a_last): (i32, i32), (b_first, b_last): (i32, i32)| {
            let direct = (b_first - a_last).max(a_first - b_last);
            let round = period.0 - (a_last - b_first).max(b_last - a_first);
            if period.0 == 0 { direct } else { direct.min(round) }.max(0) as u32
        };
        (
            along(self.x(), (a.min.x, a.max.x), (b.min.x, b.max.x)),
            along(self.y(), (a.min.y, a.max.y), (b.min.y, b.max.y)),
        )
    }
}
