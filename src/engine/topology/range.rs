//! The cells within some distance of a rectangle, by each way of measuring that distance.

use super::Topology;
use crate::engine::fault::Fault;
use crate::engine::geometry::{Parts, Pos, Rect, add_strip};
use crate::engine::shape::Shape;

/// No two cells of a map are farther apart than this, however that is measured.
const FARTHEST: u32 = 1 << 17;

/// How far apart two squares are. On hexagons a distance is always a number of steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RangeShape {
    /// The larger of dx and dy.
    #[default]
    Square,
    /// dx + dy.
    Diamond,
    /// √(dx² + dy²).
    Circle,
}

impl RangeShape {
    /// Refuses a `range_shape` that is stated for a map of hexagons.
    pub(crate) fn check_on(stated: Option<Self>, map: Shape) -> Result<(), Fault> {
        if stated.is_some() && map.is_hexagonal() {
            return Err(Fault::field("/range_shape", "range_shape is for squares; on hexagons a range counts steps"));
        }
        Ok(())
    }
}

/// All the distances up to some limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Radius {
    shape: RangeShape,
    /// The greatest of them; for a circle, its square.
    limit: i64,
}

impl Radius {
    /// The distances of at most `range`.
    pub fn up_to(range: u32, shape: RangeShape) -> Self {
        let range = i64::from(range.min(FARTHEST));
        Self { shape, limit: if shape == RangeShape::Circle { range * range } else { range } }
    }

    /// The distances below `range`, if there are any.
    pub fn below(range: u32, shape: RangeShape) -> Option<Self> {
        (range > 0).then(|| Self { shape, limit: Self::up_to(range, shape).limit - 1 })
    }

    /// The most columns that a cell within it may lie away, if it lies `dy` rows away. That is negative for a row
    /// beyond it.
    #[inline]
    pub fn reach_in_row(self, dy: i32) -> i32 {
        let dy = i64::from(dy).abs();
        (match self.shape {
            RangeShape::Square if dy <= self.limit => self.limit,
            RangeShape::Square => -1,
            RangeShape::Diamond => self.limit - dy,
            RangeShape::Circle => (self.limit - dy * dy).checked_isqrt().unwrap_or(-1),
        }) as i32
    }
}

impl Topology {
    /// Whether two cells lie within `radius` of each other.
    pub fn are_within(self, radius: Radius, a: Pos, b: Pos) -> bool {
        if let Self::Hex(_) = self {
            return self.steps_between(a, b) <= radius.reach_in_row(0);
        }
        let (dx, dy) = self.offset(a, b);
        dx.abs() <= radius.reach_in_row(dy)
    }

    /// The cells of `bounds` that lie within `radius` of a cell of `rect`, in rectangles that do not overlap.
    #[inline]
    pub fn within_radius(self, rect: Rect, radius: Radius, bounds: Rect) -> Parts {
        let (reach, seams) = (radius.reach_in_row(0), self.seams());
        if radius.shape == RangeShape::Square {
            return self.within(rect, reach, bounds);
        }
        let (rows, mut strips) = (seams.y().split((rect.min.y - reach, rect.max.y + reach)), Parts::new());
        for y in rows.flat_map(|(first, last)| first.max(bounds.min.y)..=last.min(bounds.max.y)) {
            let reach = radius.reach_in_row(seams.y().way_into(y, (rect.min.y, rect.max.y)));
            let row = Rect::new(Pos::new(rect.min.x - reach, y), Pos::new(rect.max.x + reach, y));
            for strip in seams.split(row, bounds) {
                add_strip(&mut strips, strip);
            }
        }
        strips
    }

    /// The work of [`Self::within_radius`].
    #[inline]
    pub fn radius_work(self, rect: Rect, radius: Radius, bounds: Rect) -> u64 {
        match radius.shape {
            RangeShape::Square => self.within_work(rect, radius.reach_in_row(0), bounds),
            _ => 1 + (rect.height() + 2 * radius.reach_in_row(0)).min(bounds.height()) as u64 / 2,
        }
    }
}
