//! How a map is cut into square blocks. Neighbours share a row or a column, so every step lies within a block.

use crate::engine::geometry::{Pos, Rect};

/// The positions along a side of a block: on most maps, and on those with a side above [`LARGE_MAP`].
pub(super) const SMALL: usize = 32;
pub(super) const LARGE: usize = 64;
const LARGE_MAP: i32 = 1024;

/// One of the four sides of a block's rim. Its lanes run left to right or top to bottom, so a corner is on two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn is_row(self) -> bool {
        matches!(self, Self::Top | Self::Bottom)
    }

    /// Returns the column and the row of a lane, in a block of `N` × `N` positions.
    #[inline(always)]
    pub fn cell<const N: usize>(self, lane: usize) -> (usize, usize) {
        match self {
            Self::Top => (lane, 0),
            Self::Bottom => (lane, N - 1),
            Self::Left => (0, lane),
            Self::Right => (N - 1, lane),
        }
    }

    /// Returns the lane of a cell, if it is on this side.
    #[inline]
    pub fn lane<const N: usize>(self, (x, y): (usize, usize)) -> Option<usize> {
        let lane = if self.is_row() { x } else { y };
        (self.cell::<N>(lane) == (x, y)).then_some(lane)
    }
}

/// Blocks are named by their column and row. Those of the last column and row may reach beyond the map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    /// [`SMALL`] or [`LARGE`].
    pub side: usize,
    pub blocks: Rect,
}

impl Tiling {
    pub fn new(map: Rect) -> Self {
        let side = if map.width().max(map.height()) > LARGE_MAP { LARGE } else { SMALL };
        let last = |max: i32| (max - 1).max(0) / (side as i32 - 1);
        Self { side, blocks: Rect::new(Pos::new(0, 0), Pos::new(last(map.max.x), last(map.max.y))) }
    }

    #[inline]
    fn stride(self) -> i32 {
        self.side as i32 - 1
    }

    /// The place of a block in reading order.
    #[inline]
    pub fn number(self, block: Pos) -> usize {
        (block.y * self.blocks.width() + block.x) as usize
    }

    #[inline]
    pub fn positions(self, block: Pos) -> Rect {
        Rect::square(Pos::new(block.x * self.stride(), block.y * self.stride()), self.side as i32)
    }

    /// Returns the column and the row of `pos` in a block that holds it.
    #[inline]
    pub fn cell(self, block: Pos, pos: Pos) -> (usize, usize) {
        ((pos.x - block.x * self.stride()) as usize, (pos.y - block.y * self.stride()) as usize)
    }

    #[inline]
    pub fn position(self, block: Pos, (x, y): (usize, usize)) -> Pos {
        Pos::new(block.x * self.stride() + x as i32, block.y * self.stride() + y as i32)
    }

    /// The last of the blocks that hold `pos`.
    #[inline]
    pub fn home(self, pos: Pos) -> Pos {
        self.blocks.nearest(Pos::new(pos.x / self.stride(), pos.y / self.stride()))
    }

    /// All the blocks that hold any of `positions`.
    #[inline]
    pub fn holding(self, positions: Rect) -> Rect {
        Rect::new(self.home(positions.grown(1, 0).min), self.home(positions.max))
    }

    /// The block that shares a side with `block`, if there is one.
    #[inline]
    pub fn neighbour(self, block: Pos, side: Side) -> Option<Pos> {
        let (dx, dy) = [(0, -1), (0, 1), (-1, 0), (1, 0)][side as usize];
        Some(Pos::new(block.x + dx, block.y + dy)).filter(|next| self.blocks.contains(*next))
    }
}
