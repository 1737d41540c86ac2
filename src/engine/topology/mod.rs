//! Kinds of grid: which cells are neighbours, how far apart two cells are, and how a straight line runs.
//!
//! The rest of the engine asks a [`Topology`]. On a map that wraps, each answer is a cell of the map and takes the
//! shorter way round. An algorithm that works on plain squares alone lacks the other features among its `ABILITIES`.

pub(super) mod canonical;
mod direction;
mod distances;
pub(super) mod hex;
mod lines;
mod range;
mod ruler;
pub(super) mod sector;
pub(super) mod square;

pub(super) use direction::{Dir, Dirs, StepCosts};
use hex::HexGrid;
pub(super) use range::Radius;
pub use range::RangeShape;
pub(super) use ruler::Ruler;
pub use square::Diagonal;
use square::SquareGrid;

use super::features::Features;
use super::geometry::{Frame, Pos, Rect, Seams};
use super::shape::GridKind;

/// A kind of grid, with its seams and its rule for stepping past corners.
///
/// Where a method takes the cells `around` a position, that is a bit for each [`Dir`], set if the cell is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    Square(Diagonal),
    Wrapped(Diagonal, Seams),
    Hex(HexGrid),
}

impl Default for Topology {
    fn default() -> Self {
        Self::Square(Diagonal::default())
    }
}

impl Topology {
    /// The topology of a map. `rule` counts only on squares.
    pub fn new(frame: &Frame, rule: Diagonal) -> Self {
        let (seams, origin) = (frame.seams(), frame.origin);
        let hex = |in_columns, first: i32| Self::Hex(HexGrid { in_columns, first_is_shifted: first & 1 == 1, seams });
        match frame.shape.kind {
            GridKind::Square if seams == Seams::NONE => Self::Square(rule),
            GridKind::Square => Self::Wrapped(rule, seams),
            GridKind::HexOddRows => hex(false, origin.y),
            GridKind::HexEvenRows => hex(false, origin.y + 1),
            GridKind::HexOddColumns => hex(true, origin.x),
            GridKind::HexEvenColumns => hex(true, origin.x + 1),
        }
    }

    /// Hands itself to `work`, of which plain squares get a copy of their own. So a loop that is inlined there never
    /// asks which kind of grid it is on.
    #[inline(always)]
    pub fn specialised<T>(self, work: impl FnOnce(Self) -> T) -> T {
        #[inline(never)]
        fn out_of_line<T>(work: impl FnOnce(Topology) -> T, topology: Topology) -> T {
            work(topology)
        }
        match self {
            Self::Square(rule) => work(Self::Square(rule)),
            other => out_of_line(work, other),
        }
    }

    pub fn features(self) -> Features {
        Features::HEXAGONS.when(matches!(self, Self::Hex(_))) | Features::WRAP.when(self.seams() != Seams::NONE)
    }

    /// The rule for diagonal steps, of which hexagons have none.
    #[inline(always)]
    pub fn rule(self) -> Diagonal {
        match self {
            Self::Square(rule) | Self::Wrapped(rule, _) => rule,
            Self::Hex(_) => Diagonal::Never,
        }
    }

    #[inline(always)]
    pub fn seams(self) -> Seams {
        match self {
            Self::Square(_) => Seams::NONE,
            Self::Wrapped(_, seams) | Self::Hex(HexGrid { seams, .. }) => seams,
        }
    }

    /// The same kind of grid, with sides that do not meet.
    #[inline(always)]
    pub fn unrolled(self) -> Self {
        match self {
            Self::Square(rule) | Self::Wrapped(rule, _) => Self::Square(rule),
            Self::Hex(grid) => Self::Hex(HexGrid { seams: Seams::NONE, ..grid }),
        }
    }
}

/// Neighbours.
impl Topology {
    /// The directions in which a cell has a neighbour.
    pub fn directions(self) -> Dirs {
        if let Self::Hex(grid) = self { grid.dirs() } else { Dirs::ALL }
    }

    /// The directions in which a cell shares a side with another, so that a fence can stand there.
    pub fn sides(self) -> Dirs {
        if let Self::Hex(grid) = self { grid.dirs() } else { Dirs::STRAIGHT }
    }

    #[inline(always)]
    pub fn step(self, pos: Pos, dir: Dir) -> Pos {
        self.run(pos, dir, 1)
    }

    /// The position that is so many `steps` from `pos` in one direction.
    #[inline(always)]
    pub fn run(self, pos: Pos, dir: Dir, steps: i32) -> Pos {
        match self {
            Self::Square(_) => pos.run(dir, steps),
            Self::Wrapped(_, seams) => seams.fold(pos.run(dir, steps)),
            Self::Hex(grid) => grid.seams.fold(grid.run(pos, dir, steps)),
        }
    }

    /// Which of the 3 × 3 columns and rows around `pos` a step leads to.
    #[inline(always)]
    pub fn in_block(self, pos: Pos, dir: Dir) -> Dir {
        if let Self::Hex(grid) = self { pos.toward(grid.run(pos, dir, 1)) } else { dir }
    }

    /// The most steps in one direction that are always the shorter way round, so that their ends tell that direction.
    pub fn longest_run(self) -> u32 {
        let Seams { width, height } = self.seams();
        [width, height].into_iter().filter(|side| *side > 0).min().map_or(u32::MAX, |side| u32::from(side - 1) / 2)
    }

    /// The direction of the first step from one position toward another.
    #[inline(always)]
    pub fn direction(self, from: Pos, to: Pos) -> Dir {
        match self {
            Self::Hex(grid) => grid.dir_of(grid.way(from, to)),
            _ => from.toward(self.unrolled_from(from, to)),
        }
    }

    /// Whether two positions are neighbours by way of a seam.
    #[inline(always)]
    pub fn meet_at_seam(self, a: Pos, b: Pos) -> bool {
        self.seams() != Seams::NONE && self.steps_between(a, b) == 1 && self.unrolled().steps_between(a, b) != 1
    }

    /// Returns the cells around `pos`. `block` has a bit for each free one of the 3 × 3 columns and rows there, and
    /// `is_free` is asked about those beyond a seam.
    #[inline(always)]
    pub fn around(self, pos: Pos, block: u16, is_free: impl Fn(Pos) -> bool) -> u16 {
        let block = match self.seams() {
            Seams::NONE => block,
            seams if seams.cut(Rect::from(pos).grown(1, 1)) => {
                Dirs::BLOCK.retain(|dir| is_free(seams.fold(pos.step(dir)))).0
            }
            _ => block,
        };
        if let Self::Hex(grid) = self { grid.by_compass(pos, block) } else { block }
    }

    /// The steps that corners allow from a position, whether or not the cell that each enters is free.
    #[inline(always)]
    pub fn openings(self, around: u16) -> Dirs {
        if let Self::Hex(grid) = self { grid.dirs() } else { Dirs(square::openings(self.rule(), around)) }
    }

    /// Whether fences allow a step. `is_open` says whether they allow one between side-by-side cells.
    pub fn passes_fences(
        self,
        (from, dir): (Pos, Dir),
        is_free: impl Fn(Pos) -> bool,
        is_open: impl Fn(Pos, Dir) -> bool,
    ) -> bool {
        if self.sides().has(dir) {
            return is_open(from, dir);
        }
        square::passes_fences(self.rule(), (from, dir), |side| self.step(from, side), is_free, is_open)
    }

    /// The length of a step whose direction is diagonal, given those that the rules state. It is infinite if there
    /// is no such step.
    pub fn diagonal_length(self, straight: f64, diagonal: f64) -> f64 {
        match self {
            Self::Hex(_) => straight,
            _ if self.rule() == Diagonal::Never => f64::INFINITY,
            _ => diagonal,
        }
    }

    /// Whether a step can change both column and row, with both cells blocked that differ in only one of them.
    pub fn joins_at_corners(self) -> bool {
        matches!(self, Self::Hex(_)) || self.rule() == Diagonal::Always
    }

    /// The corner that a diagonal step goes through, named by the cell up and left of it. Two steps through one
    /// corner cross each other.
    #[inline(always)]
    pub fn corner_between(self, from: Pos, to: Pos) -> Option<Pos> {
        let (dx, dy) = self.offset(from, to);
        let is_diagonal = dx.abs() == 1 && dy.abs() == 1 && !matches!(self, Self::Hex(_));
        is_diagonal.then(|| self.seams().fold(Pos::new(from.x + dx.min(0), from.y + dy.min(0))))
    }

    /// On even ground, the only steps that a search need take after a step in direction `arrival`.
    #[inline(always)]
    pub fn canonical_steps(self, arrival: Dir, around: u16) -> Dirs {
        match self {
            Self::Hex(grid) => Dirs(grid.dirs().0 & around & !grid.backward(arrival).0),
            _ => canonical::onward(self.rule(), arrival, around),
        }
    }

    /// Whether those steps are enough beside walls too, and not only in the open.
    pub fn is_canonical_by_walls(self, costs: StepCosts) -> bool {
        costs.break_ties(self.rule()) == costs
    }

    /// On any ground without fences, the steps that a search need not take after one in direction `arrival`.
    #[inline(always)]
    pub fn backward_steps(self, arrival: Dir) -> Dirs {
        if let Self::Hex(grid) = self { grid.backward(arrival) } else { canonical::backward(arrival) }
    }
}
