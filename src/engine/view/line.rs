//! Whether a straight line at any angle is clear, be it for a unit or for sight.

use crate::engine::geometry::Pos;
use crate::engine::map::cells::Cells;
use crate::engine::topology::{Dir, Dirs, Topology};

/// Follows the line between two centres, of which the second is unrolled. Between its ends it may enter only cells
/// that are free and usable, and it passes corners and `fences` as a unit does. `is_free` is false off the map.
///
/// Returns the cell in which the line is stopped, or `None` if it is clear.
#[inline]
pub(super) fn line_stop(
    (topology, fences): (Topology, Option<&Cells>),
    (from, to): (Pos, Pos),
    is_free: impl Fn(Pos) -> bool,
    is_usable: impl Fn(Pos) -> bool,
) -> Option<Pos> {
    let is_open = |pos: Pos, dir: Dir| fences.is_none_or(|marks| !Dirs(marks.get(pos)).has(dir));
    let mut last = from;
    let is_clear = topology.for_lines().specialised(
        #[inline(always)]
        |topology| {
            topology.follows_line(from, to, |pos, dir| {
                last = pos;
                (pos == from || (is_free(pos) && is_usable(pos)))
                    && topology.passes_fences((pos, dir), &is_free, is_open)
            })
        },
    );
    (!is_clear).then_some(last)
}
