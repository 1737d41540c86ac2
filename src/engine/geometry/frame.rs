//! From the user's points and areas to the cells of one map.

use super::{Area, Parts, Period, Point, Pos, Rect, Seams};
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::shape::{Shape, Wrap};

/// Where a map lies in the user's coordinates, and its shape.
///
/// An area that has cells on the map and runs over a seam goes on at the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    pub origin: Point,
    pub width: i32,
    pub height: i32,
    pub shape: Shape,
}

impl Frame {
    /// Squares from [0, 0], whose sides do not meet.
    pub fn new(width: i32, height: i32) -> Self {
        Self { origin: Point::default(), width, height, shape: Shape::default() }
    }

    pub const fn bounds(&self) -> Rect {
        Rect::new(Pos::new(0, 0), Pos::new(self.width - 1, self.height - 1))
    }

    #[inline]
    pub fn seams(&self) -> Seams {
        let (width, height) = (self.width as u16, self.height as u16);
        match self.shape.wrap {
            None => Seams::NONE,
            Some(Wrap::X) => Seams { width, height: 0 },
            Some(Wrap::Y) => Seams { width: 0, height },
            Some(Wrap::Both) => Seams { width, height },
        }
    }

    pub const fn point(&self, pos: Pos) -> Point {
        Point::new(pos.x + self.origin.x, pos.y + self.origin.y)
    }

    pub const fn area(&self, rect: Rect) -> Area {
        Area::new(rect.min.x + self.origin.x, rect.min.y + self.origin.y, rect.width(), rect.height())
    }

    /// The position of `point`, if it is on the map.
    pub fn find(&self, point: Point) -> Option<Pos> {
        let pos = Pos::new(point.x.checked_sub(self.origin.x)?, point.y.checked_sub(self.origin.y)?);
        self.bounds().contains(pos).then_some(pos)
    }

    pub fn pos(&self, point: Point) -> Result<Pos, Fault> {
        self.find(point).ok_or_else(|| self.outside(point.into()))
    }

    /// The cells of `area` that are on the map. There may be none.
    #[inline]
    pub fn clip(&self, area: Area) -> Result<Parts, Fault> {
        Ok(self.split(self.unrolled_part(area)?))
    }

    /// The cells of an `area` that must not reach outside the map.
    #[inline]
    pub fn cells(&self, area: Area) -> Result<Parts, Fault> {
        let rect = self.unrolled_part(area)?;
        if self.is_whole(rect, area) { Ok(self.split(rect)) } else { Err(self.outside(area)) }
    }

    /// The unrolled rectangle of an `area` that must not reach outside the map, nor round it and onto itself.
    pub fn unrolled(&self, area: Area) -> Result<Rect, Fault> {
        let rect = self.unrolled_part(area)?;
        if (rect.width(), rect.height()) == (area.width, area.height) { Ok(rect) } else { Err(self.outside(area)) }
    }

    /// The cells of the map that an unrolled rectangle stands for.
    #[inline]
    pub fn split(&self, rect: Rect) -> Parts {
        self.seams().split(rect, self.bounds())
    }

    /// The part of `area` that is on the map, as an unrolled rectangle that goes round once at most. It may be empty.
    #[inline]
    fn unrolled_part(&self, area: Area) -> Result<Rect, Fault> {
        if area.width < 1 || area.height < 1 {
            let detail = format!("the area {area} needs a width and a height of at least 1");
            return Err(Fault::new(FaultKind::InvalidField, detail));
        }
        let span = |from: i32, length: i32, origin: i32, side: i32, period: Period| {
            let first = i64::from(from) - i64::from(origin);
            let last = first + i64::from(length) - 1;
            if period.0 != 0 && first < side.into() && last >= 0 {
                let first = period.fold(first as i32);
                return (first, first + length.min(side) - 1);
            }
            (first.clamp(0, side.into()) as i32, last.clamp(-1, i64::from(side) - 1) as i32)
        };
        let (left, right) = span(area.x, area.width, self.origin.x, self.width, self.seams().x());
        let (top, bottom) = span(area.y, area.height, self.origin.y, self.height, self.seams().y());
        Ok(Rect::new(Pos::new(left, top), Pos::new(right, bottom)))
    }

    /// Whether `rect`, the unrolled part of `area`, lacks only cells that it has once already.
    #[inline]
    fn is_whole(&self, rect: Rect, area: Area) -> bool {
        let has_all = |kept: i32, given: i32, period: Period| kept == given || (period.0 != 0 && kept == period.0);
        has_all(rect.width(), area.width, self.seams().x()) && has_all(rect.height(), area.height, self.seams().y())
    }

    fn outside(&self, area: Area) -> Fault {
        let swapped = Area::new(area.y, area.x, area.height, area.width);
        let fits =
            self.unrolled_part(swapped).is_ok_and(|rect| (rect.width(), rect.height()) == (area.height, area.width));
        let hint = if fits { "; it would fit with x and y swapped (x is the column, y the row)" } else { "" };
        let (first, last) = (self.origin, self.point(self.bounds().max));
        let place = match self.unrolled_part(area) {
            Ok(rect) if self.is_whole(rect, area) => "goes more than once round",
            Ok(rect) if !rect.is_empty() => "reaches outside",
            _ => "is outside",
        };
        let (width, height) = (self.width, self.height);
        let detail =
            format!("{area} {place} the map, which is {width} wide and {height} high, from {first} to {last}{hint}");
        Fault::new(FaultKind::OutOfBounds, detail)
    }
}
