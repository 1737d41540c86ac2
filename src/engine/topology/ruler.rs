//! Distances from one position, worked out without a branch, so that a loop over many compiles to vector code.

use super::Topology;
use crate::engine::geometry::Pos;

/// Measures from one position, in half cells. On hexagons, every second row or column is shifted by one of those.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ruler {
    from: (i32, i32),
    /// The way round the map along x and y, or 0 where there is none.
    periods: (i32, i32),
    /// All bits set if rows are shifted, and if columns are.
    shifts: (i32, i32),
    /// 1 if the first row or column is a shifted one.
    first: i32,
}

impl Ruler {
    pub fn new(topology: Topology, from: Pos) -> Self {
        let (shifts, first) = match topology {
            Topology::Hex(grid) => (if grid.in_columns { (0, -1) } else { (-1, 0) }, grid.first_is_shifted.into()),
            _ => ((0, 0), 0),
        };
        let periods = (2 * topology.seams().x().0, 2 * topology.seams().y().0);
        let ruler = Self { from: (0, 0), periods, shifts, first };
        Self { from: ruler.in_halves(from), ..ruler }
    }

    #[inline(always)]
    fn in_halves(self, Pos { x, y }: Pos) -> (i32, i32) {
        (2 * x + ((y ^ self.first) & self.shifts.0 & 1), 2 * y + ((x ^ self.first) & self.shifts.1 & 1))
    }

    /// Returns two lengths whose octile distance is the cost of the way to `pos` over open ground. On squares they
    /// are the columns and the rows between.
    #[inline(always)]
    pub fn to(self, pos: Pos) -> (u32, u32) {
        let apart = |offset: i32, period: i32| offset.abs().min((period - offset.abs()).abs());
        let (u, v) = self.in_halves(pos);
        let (du, dv) = (apart(u - self.from.0, self.periods.0), apart(v - self.from.1, self.periods.1));
        // A step into another row of hexagons also goes half a cell along it.
        (((du + (dv >> 1 & self.shifts.0)) >> 1) as u32, ((dv + (du >> 1 & self.shifts.1)) >> 1) as u32)
    }
}
