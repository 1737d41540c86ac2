//! Straight lines between the centres of cells.

use super::Scene;
use crate::engine::geometry::{Dir, Pos};
use crate::engine::map::Diagonal;
use crate::engine::view::floor::Floor;

/// Each step of the line from `from` to `to`, with the cell it leaves. A step is diagonal only
/// where the line goes exactly through a corner.
pub(crate) fn line(from: Pos, to: Pos) -> impl Iterator<Item = (Pos, Dir)> {
    let (across, down) = (i64::from(from.x.abs_diff(to.x)), i64::from(from.y.abs_diff(to.y)));
    let heading = from.toward(to);
    // Negative while the line will leave the cell through a side, positive through top or bottom.
    let mut lead = down - across;
    let mut pos = from;
    std::iter::from_fn(move || {
        if pos == to {
            return None;
        }
        let (sideways, upright) = (lead <= 0, lead >= 0);
        lead += 2 * (i64::from(sideways) * down - i64::from(upright) * across);
        let dir = Dir::new(i32::from(sideways) * heading.dx(), i32::from(upright) * heading.dy());
        let step = (pos, dir);
        pos = pos.step(dir);
        Some(step)
    })
}

impl Floor<'_> {
    /// Whether the line enters nothing blocked between its ends, and passes corners and fences.
    pub fn line_is_clear(mut self, from: Pos, to: Pos) -> bool {
        if self.diagonal == Diagonal::Never {
            self.diagonal = Diagonal::OnlyWhenNoObstacles;
        }
        line(from, to).all(|(pos, dir)| (pos == from || self.free.get(pos)) && self.allows(pos, dir))
    }
}

impl Scene {
    /// Sight goes from cell to cell, whatever the size of the unit.
    pub(crate) fn sees(&self, from: Pos, to: Pos) -> bool {
        Floor { free: self.ground().cells(), size: 1, ..self.floor() }.line_is_clear(from, to)
    }
}
