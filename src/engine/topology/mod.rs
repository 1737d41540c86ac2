//! Kinds of grid: which cells are neighbours, how far apart two cells are, and how a straight line runs.
//!
//! The rest of the engine asks a [`Topology`]. An algorithm that works on one kind of grid alone takes the
//! topology apart instead, so the compiler points at each of them when a kind is added.

pub(super) mod canonical;
mod direction;
pub(super) mod square;

pub(super) use direction::{Dir, Dirs, StepCosts};
pub use square::Diagonal;
use square::SquareGrid;

use super::geometry::{Pos, Rect};

/// A kind of grid, with its rule for stepping past corners.
///
/// Where a method takes the cells `around` a position, that is a bit for each [`Dir`], set if the cell is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    Square(Diagonal),
}

/// Neighbours.
impl Topology {
    #[inline(always)]
    pub fn step(self, pos: Pos, dir: Dir) -> Pos {
        self.run(pos, dir, 1)
    }

    /// The position that is so many `steps` from `pos` in one direction.
    #[inline(always)]
    pub fn run(self, pos: Pos, dir: Dir, steps: i32) -> Pos {
        pos.run(dir, steps)
    }

    /// The direction of the first step from one position toward another.
    #[inline(always)]
    pub fn direction(self, from: Pos, to: Pos) -> Dir {
        from.toward(to)
    }

    /// The steps that corners allow from a position, whether or not the cell that each enters is free.
    #[inline(always)]
    pub fn openings(self, around: u16) -> Dirs {
        let Self::Square(rule) = self;
        Dirs(square::openings(rule, around))
    }

    /// Whether fences allow a step. `is_open` says whether they allow one between side-by-side cells.
    pub fn passes_fences(
        self,
        step: (Pos, Dir),
        is_free: impl Fn(Pos) -> bool,
        is_open: impl Fn(Pos, Dir) -> bool,
    ) -> bool {
        let Self::Square(rule) = self;
        square::passes_fences(rule, step, is_free, is_open)
    }

    pub fn has_diagonals(self) -> bool {
        self != Self::Square(Diagonal::Never)
    }

    /// Whether a step can join two cells that touch only at a corner, with both cells beside it blocked.
    pub fn joins_at_corners(self) -> bool {
        self == Self::Square(Diagonal::Always)
    }

    /// On even ground, the only steps that a search need take after a step in direction `arrival`.
    #[inline(always)]
    pub fn canonical_steps(self, arrival: Dir, around: u16) -> Dirs {
        let Self::Square(rule) = self;
        canonical::onward(rule, arrival, around)
    }

    /// Whether those steps are enough beside walls too, and not only in the open.
    pub fn is_canonical_by_walls(self, costs: StepCosts) -> bool {
        let Self::Square(rule) = self;
        costs.break_ties(rule) == costs
    }

    /// On any ground without fences, the steps that a search need not take after one in direction `arrival`.
    #[inline(always)]
    pub fn backward_steps(self, arrival: Dir) -> Dirs {
        canonical::backward(arrival)
    }
}

/// Distances.
impl Topology {
    #[inline(always)]
    pub fn step_cost(self, costs: StepCosts, dir: Dir) -> u64 {
        if dir.is_diagonal() { costs.diagonal } else { costs.straight }
    }

    /// The steps between two positions on open ground, if a step may go to any cell that touches.
    #[inline(always)]
    pub fn steps_between(self, from: Pos, to: Pos) -> i32 {
        from.steps_to(to)
    }

    /// What the cheapest way over open ground from `pos` into `rect` costs.
    #[inline(always)]
    pub fn distance(self, costs: StepCosts, pos: Pos, rect: Rect) -> u64 {
        costs.across(rect.gap(pos))
    }

    /// The square of the length of the straight line from `pos` to the nearest cell of `rect`.
    #[inline]
    pub fn squared_distance(self, pos: Pos, rect: Rect) -> u64 {
        let (dx, dy) = rect.gap(pos);
        u64::from(dx).pow(2) + u64::from(dy).pow(2)
    }

    /// The cells within `range` steps of a cell of `rect`, on the map or off it.
    pub fn within(self, rect: Rect, range: i32) -> Rect {
        rect.grown(range, range)
    }
}

/// Straight lines.
impl Topology {
    /// Where the canonical way over open ground from `from` to `to` makes its one turn. That may be either end.
    #[inline]
    pub fn bend(self, from: Pos, to: Pos) -> Pos {
        let Self::Square(rule) = self;
        canonical::bend(rule, from, to)
    }

    /// Each step of the line between the centres of two cells, with the cell that it leaves.
    pub fn line(self, from: Pos, to: Pos) -> impl Iterator<Item = (Pos, Dir)> {
        square::line(from, to)
    }

    /// The topology whose steps such a line must obey. A line can pass a corner even where a unit cannot.
    pub fn for_lines(self) -> Self {
        if self.has_diagonals() { self } else { Self::Square(Diagonal::OnlyWhenNoObstacles) }
    }
}
