//! Points and areas as users give them, and positions and rectangles counted from the first cell.

mod frame;
mod seams;

use std::fmt;

pub(super) use frame::Frame;
pub(super) use seams::{Parts, Period, Seams, add_strip};

/// A cell in the user's coordinates, in which the map's first cell is its origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

/// A rectangle of cells in the user's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Point> for Area {
    fn from(point: Point) -> Self {
        Self::new(point.x, point.y, 1, 1)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { x, y, width: 1, height: 1 } => write!(f, "[{x}, {y}]"),
            Self { x, y, width, height } => write!(f, "[{x}, {y}, {width}, {height}]"),
        }
    }
}

/// A cell counted from the map's first one. Positions are ordered as text is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Pos {
    pub y: i32,
    pub x: i32,
}

impl Pos {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// A position on the map in four bytes, in the same order.
    pub const fn key(self) -> u32 {
        (self.y as u32) << 16 | self.x as u32
    }

    pub const fn from_key(key: u32) -> Self {
        Self::new((key & 0xffff) as i32, (key >> 16) as i32)
    }
}

/// The positions from `min` to `max`, both included. It is empty if they are the wrong way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rect {
    pub min: Pos,
    pub max: Pos,
}

impl Rect {
    pub const EMPTY: Self = Self::new(Pos::new(0, 0), Pos::new(-1, -1));

    pub const fn new(min: Pos, max: Pos) -> Self {
        Self { min, max }
    }

    pub const fn square(min: Pos, side: i32) -> Self {
        Self::new(min, Pos::new(min.x + side - 1, min.y + side - 1))
    }

    pub const fn width(self) -> i32 {
        self.max.x - self.min.x + 1
    }

    pub const fn height(self) -> i32 {
        self.max.y - self.min.y + 1
    }

    pub const fn is_empty(self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y
    }

    pub const fn cells(self) -> u64 {
        if self.is_empty() { 0 } else { self.width() as u64 * self.height() as u64 }
    }

    pub const fn contains(self, pos: Pos) -> bool {
        self.min.x <= pos.x && pos.x <= self.max.x && self.min.y <= pos.y && pos.y <= self.max.y
    }

    pub fn clip(self, other: Self) -> Self {
        Self::new(
            Pos::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            Pos::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        )
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.clip(other).is_empty()
    }

    /// Its parts above, below, left and right of `hole`.
    pub fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        let (Self { min, max }, hole) = (self, hole.clip(self));
        let parts = [
            Self::new(min, Pos::new(max.x, hole.min.y - 1)),
            Self::new(Pos::new(min.x, hole.max.y + 1), max),
            Self::new(Pos::new(min.x, hole.min.y), Pos::new(hole.min.x - 1, hole.max.y)),
            Self::new(Pos::new(hole.max.x + 1, hole.min.y), Pos::new(max.x, hole.max.y)),
        ];
        let parts = if hole.is_empty() { [self, Self::EMPTY, Self::EMPTY, Self::EMPTY] } else { parts };
        parts.into_iter().filter(|part| !part.is_empty())
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(
            Pos::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            Pos::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        )
    }

    /// Wider by `before` up and to the left, and by `after` down and to the right.
    pub const fn grown(self, before: i32, after: i32) -> Self {
        Self::new(Pos::new(self.min.x - before, self.min.y - before), Pos::new(self.max.x + after, self.max.y + after))
    }

    pub const fn transposed(self) -> Self {
        Self::new(Pos::new(self.min.y, self.min.x), Pos::new(self.max.y, self.max.x))
    }

    /// The position of the rectangle that is nearest to `pos`.
    pub fn nearest(self, pos: Pos) -> Pos {
        Pos::new(pos.x.max(self.min.x).min(self.max.x), pos.y.max(self.min.y).min(self.max.y))
    }

    /// How far `pos` lies outside, along x and along y.
    #[inline]
    pub fn gap(self, pos: Pos) -> (u32, u32) {
        (
            (self.min.x - pos.x).max(pos.x - self.max.x).max(0) as u32,
            (self.min.y - pos.y).max(pos.y - self.max.y).max(0) as u32,
        )
    }

    /// The blocks of `1 << shift` cells a side that the rectangle touches.
    pub const fn blocks(self, shift: u32) -> Self {
        Self::new(
            Pos::new(self.min.x >> shift, self.min.y >> shift),
            Pos::new(self.max.x >> shift, self.max.y >> shift),
        )
    }

    /// In reading order.
    #[inline]
    pub fn positions(self) -> impl Iterator<Item = Pos> + Clone {
        // Nested ranges take several times as long where a rectangle is one cell, as most footprints are.
        std::iter::successors((!self.is_empty()).then_some(self.min), move |pos| match pos.x < self.max.x {
            true => Some(Pos::new(pos.x + 1, pos.y)),
            false => (pos.y < self.max.y).then_some(Pos::new(self.min.x, pos.y + 1)),
        })
    }
}

impl From<Pos> for Rect {
    fn from(pos: Pos) -> Self {
        Self::new(pos, pos)
    }
}
