//! Whether a straight line at any angle is clear, be it for a unit or for sight.

use super::bit_grid::BitGrid;
use super::bitmap::Bitmap;
use crate::engine::geometry::Pos;
use crate::engine::topology::{Diagonal, Dir, Topology};

/// Follows the line between two centres, of which the second is unrolled. It passes corners and fences as a unit does:
/// `is_free` is false off the map, and `is_open` says whether a side of a cell has no fence. `may_leave` is asked about
/// each cell but the last, with the direction in which the line goes on.
///
/// Returns the cell in which the line is stopped, or `None` if it is clear.
#[inline]
pub(super) fn line_stop(
    topology: Topology,
    (from, to): (Pos, Pos),
    is_free: impl Fn(Pos) -> bool,
    is_open: impl Fn(Pos, Dir) -> bool,
    may_leave: impl Fn(Pos, Dir) -> bool,
) -> Option<Pos> {
    let mut last = from;
    let is_clear = topology.for_lines().specialised(
        #[inline(always)]
        |topology| {
            topology.follows_line(from, to, |pos, dir| {
                last = pos;
                may_leave(pos, dir) && topology.passes_fences((pos, dir), &is_free, &is_open)
            })
        },
    );
    (!is_clear).then_some(last)
}

impl BitGrid {
    /// Does what [`line_stop`] does, on squares without fences, where the set cells are the free ones. It tests
    /// at once all the cells that the line has in a row, or in a column if it is steep. It returns the blocked cell.
    #[inline]
    pub fn line_stop(&self, rule: Diagonal, from: Pos, to: Pos) -> Option<Pos> {
        let swapped = |pos: Pos| Pos::new(pos.y, pos.x);
        let is_steep = from.y.abs_diff(to.y) > from.x.abs_diff(to.x);
        let (bits, from, to) =
            if is_steep { (&self.columns, swapped(from), swapped(to)) } else { (&self.rows, from, to) };
        let stop = if to.x >= from.x {
            shallow_line_stop::<true>(bits, rule, from, to)
        } else {
            shallow_line_stop::<false>(bits, rule, from, to)
        };
        stop.map(|pos| if is_steep { swapped(pos) } else { pos })
    }
}

/// Follows a line that crosses at least as many columns as rows.
fn shallow_line_stop<const FORWARD: bool>(bits: &Bitmap, rule: Diagonal, from: Pos, to: Pos) -> Option<Pos> {
    let (across, down, dy) = ((to.x - from.x).abs(), (to.y - from.y).abs(), (to.y - from.y).signum());
    let cell = |columns: i32, y: i32| Pos::new(if FORWARD { from.x + columns } else { from.x - columns }, y);
    // The first blocked cell in row `y` after so many columns, and up to so many.
    let blocked = |after: i32, up_to: i32, y: i32| {
        let (first, last) = (cell(after + 1, y).x, cell(up_to, y).x);
        (after < up_to).then(|| bits.first_clear::<FORWARD>(y, first, last))?.map(|x| Pos::new(x, y))
    };
    // The line enters its next row in the column `whole + part / parts`, if a column starts at its cell's near side.
    let parts = (2 * down).max(1);
    let (mut whole, mut part) = ((across + down) / parts, (across + down) % parts);
    let (whole_a_row, part_a_row) = (2 * across / parts, 2 * across % parts);
    let (mut after, mut y) = (0, from.y);
    while y != to.y {
        let is_through_corner = part == 0;
        if let stop @ Some(_) = blocked(after, whole - i32::from(is_through_corner), y) {
            return stop;
        }
        if is_through_corner && rule != Diagonal::Always {
            let mut sides = [cell(whole, y), cell(whole - 1, y + dy)].into_iter().filter(|side| !bits.get(*side));
            if let stop @ Some(_) = sides.nth(usize::from(rule == Diagonal::IfAtMostOneObstacle)) {
                return stop;
            }
        }
        (after, y, part) = (whole - 1, y + dy, part + part_a_row);
        let carry = i32::from(part >= parts);
        (whole, part) = (whole + whole_a_row + carry, part - carry * parts);
    }
    blocked(after, across - 1, y)
}
