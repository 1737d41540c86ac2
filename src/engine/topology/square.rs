//! The grid of squares, on which a step goes in one of four or eight directions.
//!
//! Only what works on squares alone, such as jump point search, uses this module by name.

use super::direction::{Dir, Dirs, StepCosts};
use crate::engine::geometry::Pos;

/// What a diagonal step asks of the two cells beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Diagonal {
    #[default]
    OnlyWhenNoObstacles,
    IfAtMostOneObstacle,
    Always,
    Never,
}

/// Steps and lines between the positions of a square grid.
pub(crate) trait SquareGrid: Copy {
    /// The position that is so many `steps` away in one direction.
    fn run(self, dir: Dir, steps: i32) -> Pos;

    /// The steps to `other` on open ground, if a diagonal counts as one.
    fn steps_to(self, other: Pos) -> i32;

    /// The direction of the first step to `other`, diagonals first.
    fn toward(self, other: Pos) -> Dir;

    #[inline(always)]
    fn step(self, dir: Dir) -> Pos {
        self.run(dir, 1)
    }
}

impl SquareGrid for Pos {
    #[inline(always)]
    fn run(self, dir: Dir, steps: i32) -> Pos {
        Self::new(self.x + dir.dx() * steps, self.y + dir.dy() * steps)
    }

    #[inline(always)]
    fn steps_to(self, other: Pos) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }

    #[inline(always)]
    fn toward(self, other: Pos) -> Dir {
        Dir::new((other.x - self.x).signum(), (other.y - self.y).signum())
    }
}

impl StepCosts {
    /// The octile distance: the cost of going this far along the two axes on open ground.
    #[inline]
    pub fn across(self, (dx, dy): (u32, u32)) -> u64 {
        self.straight * u64::from(dx.max(dy)) + (self.diagonal - self.straight) * u64::from(dx.min(dy))
    }

    /// The octile distance between two positions.
    #[inline]
    pub fn octile(self, a: Pos, b: Pos) -> u64 {
        self.across((a.x.abs_diff(b.x), a.y.abs_diff(b.y)))
    }

    /// Jump point search needs a diagonal to be dearer than one straight step and cheaper than
    /// two. One unit's difference settles those ties without changing which paths are cheapest.
    pub fn break_ties(self, rule: Diagonal) -> Self {
        if rule == Diagonal::Never {
            return self;
        }
        Self { diagonal: self.diagonal.clamp(self.straight + 1, 2 * self.straight - 1), ..self }
    }
}

/// The steps that `rule` allows from the middle of the 3 × 3 cells `around`, whether or not the
/// cell that a step enters is free.
#[inline(always)]
pub(crate) const fn openings(rule: Diagonal, around: u16) -> u16 {
    // Each diagonal's bit, set if the cell beside it in its row, or in its column, is free.
    let in_row = (around & 0b101_000) << 3 | (around & 0b101_000) >> 3;
    let in_column = (around & 0b010_000_010) << 1 | (around & 0b010_000_010) >> 1;
    Dirs::STRAIGHT.0
        | match rule {
            Diagonal::OnlyWhenNoObstacles => in_row & in_column,
            Diagonal::IfAtMostOneObstacle => in_row | in_column,
            Diagonal::Always => Dirs::ALL.0,
            Diagonal::Never => 0,
        }
}

/// Whether fences allow a diagonal step. `beside` gives a neighbour of the cell that it leaves, and `is_open` says
/// whether they allow a straight step.
///
/// A diagonal step can be walked as two straight ones in two ways, and a way that crosses a fence counts
/// as having an obstacle.
pub(super) fn passes_fences(
    rule: Diagonal,
    (from, dir): (Pos, Dir),
    beside: impl Fn(Dir) -> Pos,
    is_free: impl Fn(Pos) -> bool,
    is_open: impl Fn(Pos, Dir) -> bool,
) -> bool {
    let way = |first: Dir, second: Dir| {
        let corner = beside(first);
        (rule == Diagonal::Always || is_free(corner)) && is_open(from, first) && is_open(corner, second)
    };
    let [across, along] = dir.sides();
    if rule == Diagonal::OnlyWhenNoObstacles {
        way(across, along) && way(along, across)
    } else {
        way(across, along) || way(along, across)
    }
}

/// Each step of the line between the centres of two cells, with the cell that it leaves. A step is
/// diagonal only where the line goes exactly through a corner.
pub(super) fn line(from: Pos, to: Pos) -> impl Iterator<Item = (Pos, Dir)> {
    let (across, down) = (i64::from(from.x.abs_diff(to.x)), i64::from(from.y.abs_diff(to.y)));
    let heading = from.toward(to);
    // Negative while the line will leave the cell through a side, positive through top or bottom.
    let mut error = down - across;
    let mut pos = from;
    std::iter::from_fn(move || {
        if pos == to {
            return None;
        }
        let (sideways, upright) = (error <= 0, error >= 0);
        error += 2 * (i64::from(sideways) * down - i64::from(upright) * across);
        let dir = Dir::new(i32::from(sideways) * heading.dx(), i32::from(upright) * heading.dy());
        let step = (pos, dir);
        pos = pos.step(dir);
        Some(step)
    })
}
