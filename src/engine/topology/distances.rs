//! How far apart cells are: in steps, in cost, and in a straight line.

use super::square::SquareGrid;
use super::{Dir, StepCosts, Topology, hex};
use crate::engine::geometry::{Parts, Pos, Rect};

impl Topology {
    #[inline(always)]
    pub fn step_cost(self, costs: StepCosts, dir: Dir) -> u64 {
        if dir.is_diagonal() { costs.diagonal } else { costs.straight }
    }

    /// The copy of `to` that lies nearest to `from`, as an unrolled position.
    #[inline(always)]
    pub fn unrolled_from(self, from: Pos, to: Pos) -> Pos {
        match self {
            Self::Square(_) => to,
            Self::Wrapped(_, seams) => {
                Pos::new(from.x + seams.x().shorter(to.x - from.x), from.y + seams.y().shorter(to.y - from.y))
            }
            Self::Hex(grid) => grid.moved(from, grid.way(from, to)),
        }
    }

    /// How many cells one position lies to the right of another, and below it. For a step, that is its [`Dir`].
    #[inline(always)]
    pub fn offset(self, from: Pos, to: Pos) -> (i32, i32) {
        if let Self::Hex(grid) = self {
            return grid.in_cells(grid.way(from, to));
        }
        let to = self.unrolled_from(from, to);
        (to.x - from.x, to.y - from.y)
    }

    /// The steps between two positions on open ground, if a step may go to any cell that touches.
    #[inline(always)]
    pub fn steps_between(self, from: Pos, to: Pos) -> i32 {
        match self {
            Self::Hex(grid) => hex::length(grid.way(from, to)),
            _ => from.steps_to(self.unrolled_from(from, to)),
        }
    }

    /// A position of `rect` that is cheapest to reach from `pos` over open ground.
    #[inline]
    pub fn nearest(self, pos: Pos, rect: Rect) -> Pos {
        let Rect { min, max } = rect;
        match self {
            Self::Square(_) => rect.nearest(pos),
            Self::Wrapped(_, seams) => seams.fold(Pos::new(
                pos.x + seams.x().way_into(pos.x, (min.x, max.x)),
                pos.y + seams.y().way_into(pos.y, (min.y, max.y)),
            )),
            Self::Hex(grid) => grid.seams.fold(grid.moved(pos, grid.way_into(pos, rect))),
        }
    }

    /// What the cheapest way over open ground from `pos` into `rect` costs.
    #[inline(always)]
    pub fn distance(self, costs: StepCosts, pos: Pos, rect: Rect) -> u64 {
        match self {
            Self::Square(_) => costs.across(rect.gap(pos)),
            Self::Wrapped(_, seams) => costs.across(seams.gap(pos.into(), rect)),
            Self::Hex(grid) => costs.straight * hex::length(grid.way_into(pos, rect)) as u64,
        }
    }

    /// A lower bound on what a way from one rectangle into another costs. On squares it is exact for open ground.
    #[inline]
    pub fn distance_between(self, costs: StepCosts, a: Rect, b: Rect) -> u64 {
        match self {
            Self::Hex(grid) => costs.straight * grid.steps_at_least(a, b) as u64,
            _ => costs.across(self.seams().gap(a, b)),
        }
    }

    /// The square of the length of the straight line from `pos` to the nearest cell of `rect`, in a unit of the
    /// grid's own. It is never below the sum of the squares of the columns and of the rows between them.
    #[inline]
    pub fn squared_distance(self, pos: Pos, rect: Rect) -> u64 {
        let (dx, dy) = match self {
            Self::Square(_) => rect.gap(pos),
            Self::Wrapped(_, seams) => seams.gap(pos.into(), rect),
            Self::Hex(grid) => return grid.squared_distance(pos, rect),
        };
        u64::from(dx).pow(2) + u64::from(dy).pow(2)
    }

    /// A mask for each set of columns whose cells lie level with each other in a row, with a bit for each of 64.
    pub fn level_columns(self) -> &'static [u64] {
        match self {
            Self::Hex(grid) if grid.in_columns => &[0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa],
            _ => &[u64::MAX],
        }
    }

    /// The cells of `bounds` that lie within `range` steps of a cell of `rect`, in rectangles that do not overlap.
    #[inline]
    pub fn within(self, rect: Rect, range: i32, bounds: Rect) -> Parts {
        match self {
            Self::Hex(grid) if range > 0 => grid.within(rect, range, bounds),
            _ => self.seams().split(rect.grown(range, range), bounds),
        }
    }

    /// The work of [`Self::within`].
    #[inline]
    pub fn within_work(self, rect: Rect, range: i32, bounds: Rect) -> u64 {
        let lines = (rect.width().max(rect.height()) + 2 * range).min(bounds.width().max(bounds.height()));
        if matches!(self, Self::Hex(_)) { 1 + lines as u64 / 2 } else { 0 }
    }
}
