//! Straight lines: of steps in one direction, and at any angle between the centres of two cells.

use smallvec::{SmallVec, smallvec};

use super::{Diagonal, Dir, Topology, canonical, square};
use crate::engine::geometry::Pos;

impl Topology {
    /// The direction and the number of the steps from one corner of a path to the next. They cross a seam only if
    /// the corners meet there.
    #[inline(always)]
    pub fn leg(self, from: Pos, to: Pos) -> (Dir, i32) {
        let topology = if self.meet_at_seam(from, to) { self } else { self.unrolled() };
        (topology.direction(from, to), topology.steps_between(from, to))
    }

    /// Where the canonical way over open ground from `from` to `to` makes its one turn. That may be either end.
    #[inline]
    pub fn bend(self, from: Pos, to: Pos) -> Pos {
        self.seams().fold(match self {
            Self::Hex(grid) => grid.bend(from, grid.way(from, to)),
            _ => canonical::bend(self.rule(), from, self.unrolled_from(from, to)),
        })
    }

    /// The copies of `to` that lie nearest to `from`, as unrolled positions. Halfway round a map there are several.
    #[inline]
    pub fn nearest_copies(self, from: Pos, to: Pos) -> SmallVec<[Pos; 4]> {
        match self {
            Self::Square(_) => smallvec![to],
            Self::Wrapped(_, seams) => {
                let (dx, dy) = self.offset(from, to);
                let in_row = |dy: i32| seams.x().equal_ways(dx).map(move |dx| Pos::new(from.x + dx, from.y + dy));
                seams.y().equal_ways(dy).flat_map(in_row).collect()
            }
            Self::Hex(grid) => grid.ways(from, to).map(|way| grid.moved(from, way)).collect(),
        }
    }

    /// Whether each step `passes` that follows the line from the centre of `from` to that of `to`, which is unrolled.
    /// Each is given with the cell that it leaves.
    ///
    /// Where the line runs along the edge of two hexagons, it is enough that the steps by way of one of them pass.
    /// The other may lie off the map.
    #[inline]
    pub fn follows_line(self, from: Pos, to: Pos, mut passes: impl FnMut(Pos, Dir) -> bool) -> bool {
        match self {
            Self::Square(_) => square::line(from, to).all(|(pos, dir)| passes(pos, dir)),
            Self::Wrapped(_, seams) => square::line(from, to).all(|(pos, dir)| passes(seams.fold(pos), dir)),
            Self::Hex(grid) => {
                let (start, end) = (grid.doubled(from), grid.doubled(to));
                grid.follows_line(from, (end.0 - start.0, end.1 - start.1), passes)
            }
        }
    }

    /// The length of the line between two centres, where cells that share a side lie 1 apart.
    #[inline]
    pub fn line_length(self, from: Pos, to: Pos) -> f64 {
        let square = |along: i32| f64::from(along) * f64::from(along);
        if let Self::Hex(grid) = self {
            let (half_cells, rows) = grid.way(from, to);
            return (square(half_cells) + 3.0 * square(rows)).sqrt() / 2.0;
        }
        let (dx, dy) = self.offset(from, to);
        (square(dx) + square(dy)).sqrt()
    }

    /// Which way the line from `a` to `b` must turn to go on to `c`: -1 or 1, or 0 for neither. Seams do not count.
    #[inline]
    pub fn turn(self, a: Pos, b: Pos, c: Pos) -> i64 {
        let centre = |pos: Pos| if let Self::Hex(grid) = self { grid.doubled(pos) } else { (pos.x, pos.y) };
        let (a, b, c) = (centre(a), centre(b), centre(c));
        (i64::from(b.0 - a.0) * i64::from(c.1 - a.1) - i64::from(b.1 - a.1) * i64::from(c.0 - a.0)).signum()
    }

    /// The topology whose steps such a line must obey. A line can pass a corner even where a unit cannot.
    #[inline(always)]
    pub fn for_lines(self) -> Self {
        match self {
            Self::Square(Diagonal::Never) => Self::Square(Diagonal::OnlyWhenNoObstacles),
            Self::Wrapped(Diagonal::Never, seams) => Self::Wrapped(Diagonal::OnlyWhenNoObstacles, seams),
            other => other,
        }
    }
}
