//! How a map is cut into square blocks. Neighbours share a row or a column, so every step lies within a block.
//!
//! A seam is one more shared row or column: the last block before it ends with a copy of the map's first.

use crate::engine::geometry::{Frame, Period, Pos, Rect, Seams};

/// The positions along a side of a block: on most maps, and on those with a side above [`LARGE_MAP`].
pub(super) const SMALL: usize = 32;
pub(super) const LARGE: usize = 64;
const LARGE_MAP: i32 = 1024;

/// A column and a row of one block.
pub(super) type Cell = (usize, usize);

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
}

/// The part of the map that one block shows. Its positions are unrolled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BlockWindow {
    pub corner: Pos,
    /// The opposite corner, which is nearer than the block's side allows if a seam cuts it short.
    pub last: Cell,
    seams: Seams,
}

impl BlockWindow {
    #[inline]
    pub fn positions(self) -> Rect {
        Rect::new(self.corner, self.position(self.last))
    }

    #[inline]
    pub fn position(self, (x, y): Cell) -> Pos {
        Pos::new(self.corner.x + x as i32, self.corner.y + y as i32)
    }

    #[inline]
    pub fn cell(self, pos: Pos) -> Cell {
        ((pos.x - self.corner.x) as usize, (pos.y - self.corner.y) as usize)
    }

    /// The cell of one lane of the rim.
    #[inline(always)]
    pub fn rim_cell(self, side: Side, lane: usize) -> Cell {
        match side {
            Side::Top => (lane, 0),
            Side::Bottom => (lane, self.last.1),
            Side::Left => (0, lane),
            Side::Right => (self.last.0, lane),
        }
    }

    /// Returns the lane of a cell, if it is on that side.
    #[inline]
    pub fn lane(self, side: Side, (x, y): Cell) -> Option<usize> {
        let lane = if side.is_row() { x } else { y };
        (self.rim_cell(side, lane) == (x, y)).then_some(lane)
    }

    /// The parts of it that lie beyond a seam: where each is on the map, and the cell at which it begins.
    pub fn beyond_seams(self) -> impl Iterator<Item = (Rect, Cell)> {
        let Rect { min, max } = self.positions();
        let Pos { x, y } = self.seams.fold(max);
        let before = Pos::new(max.x - i32::from(x != max.x), max.y - i32::from(y != max.y));
        let parts = [
            Rect::new(Pos::new(before.x + 1, min.y), Pos::new(max.x, before.y)),
            Rect::new(Pos::new(min.x, before.y + 1), Pos::new(before.x, max.y)),
            Rect::new(Pos::new(before.x + 1, before.y + 1), max),
        ];
        let folded = move |part: Rect| Rect::new(self.seams.fold(part.min), self.seams.fold(part.max));
        parts.into_iter().filter(|part| !part.is_empty()).map(move |part| (folded(part), self.cell(part.min)))
    }
}

/// Blocks are named by their column and row. Those of the last column and row may reach beyond the map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    /// [`SMALL`] or [`LARGE`].
    pub side: usize,
    pub blocks: Rect,
    seams: Seams,
    /// The same seams, counted in blocks.
    block_seams: Seams,
}

impl Tiling {
    pub fn new(map: &Frame) -> Self {
        let (side, seams) = (if map.width.max(map.height) > LARGE_MAP { LARGE } else { SMALL }, map.seams());
        let last = |cells: i32, period: Period| ((cells - 1).max(period.0) - 1).max(0) / (side as i32 - 1);
        let blocks = Rect::new(Pos::new(0, 0), Pos::new(last(map.width, seams.x()), last(map.height, seams.y())));
        let round = |period: Period, blocks: i32| if period.0 == 0 { 0 } else { blocks as u16 };
        let block_seams = Seams { width: round(seams.x(), blocks.width()), height: round(seams.y(), blocks.height()) };
        Self { side, blocks, seams, block_seams }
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
    pub fn window(self, block: Pos) -> BlockWindow {
        let (stride, seams) = (self.stride(), self.seams);
        let corner = Pos::new(block.x * stride, block.y * stride);
        let last = |first: i32, period: Period| if period.0 == 0 { stride } else { stride.min(period.0 - first) };
        BlockWindow { corner, last: (last(corner.x, seams.x()) as usize, last(corner.y, seams.y()) as usize), seams }
    }

    /// The *home* of a position: the last of the blocks that hold `pos` on this side of the seams.
    #[inline]
    pub fn home(self, pos: Pos) -> Pos {
        self.blocks.nearest(Pos::new(pos.x / self.stride(), pos.y / self.stride()))
    }

    /// The blocks that are the home of any of `positions`.
    #[inline(always)]
    pub fn homes(self, positions: Rect) -> Rect {
        Rect::new(self.home(positions.min), self.home(positions.max))
    }

    /// All the blocks that hold any of `positions`. One that shares a seam with itself may come twice.
    #[inline]
    pub fn holding(self, positions: Rect) -> impl Iterator<Item = Pos> + Clone {
        self.unrolled_holders(positions).positions().map(move |block| self.block_seams.fold(block))
    }

    /// Each block that holds `pos`, with the cell at which it does.
    #[inline]
    pub fn places(self, pos: Pos) -> impl Iterator<Item = (Pos, Cell)> + Clone {
        self.unrolled_holders(pos.into()).positions().map(move |unrolled| {
            let block = self.block_seams.fold(unrolled);
            let window = self.window(block);
            let ((x, y), last) = (window.cell(pos), window.last);
            (block, (if unrolled.x < 0 { last.0 } else { x }, if unrolled.y < 0 { last.1 } else { y }))
        })
    }

    /// The blocks that hold any of `positions`, where -1 stands for the last column or row before a seam.
    #[inline]
    fn unrolled_holders(self, positions: Rect) -> Rect {
        let (Pos { x, y }, first) = (positions.min, self.home(positions.grown(1, 0).min));
        let before = |along: i32, period: Period| i32::from(along == 0 && period.0 != 0);
        let first = Pos::new(first.x - before(x, self.seams.x()), first.y - before(y, self.seams.y()));
        Rect::new(first, self.home(positions.max))
    }

    /// The block that shares a side with `block`, if there is one.
    #[inline]
    pub fn neighbour(self, block: Pos, side: Side) -> Option<Pos> {
        let (dx, dy) = [(0, -1), (0, 1), (-1, 0), (1, 0)][side as usize];
        Some(self.block_seams.fold(Pos::new(block.x + dx, block.y + dy))).filter(|next| self.blocks.contains(*next))
    }
}
