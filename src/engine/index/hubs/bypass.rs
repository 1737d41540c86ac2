//! Keeps the labels in use after some cells have been freed.
//!
//! Freed cells add steps, and a few of those make *shortcuts*: ways between two cells that were free before, cheaper
//! than any that the labels know. A cheapest path is then a chain of looked-up paths and shortcuts, which Dijkstra's
//! algorithm finds among the shortcuts' ends, the *portals*. These are not the shortcuts of the hierarchy.

use super::Hubs;
use super::side::Side;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::memory::MemoryCharge;

/// The distance where there is no path.
pub(super) const FAR: u64 = u64::MAX / 4;

#[derive(Debug)]
pub(super) struct Shortcut {
    /// The number of a portal.
    pub(super) to: usize,
    pub(super) cost: u64,
    /// Each position that it enters.
    pub(super) steps: Vec<Pos>,
}

#[derive(Debug)]
pub(super) struct Portal {
    pub(super) pos: Pos,
    pub(super) side: Side,
    pub(super) shortcuts: Vec<Shortcut>,
    /// What the labels say it costs to each portal.
    pub(super) distances: Vec<u64>,
}

/// The shortcuts of one version. `shortcuts.rs` finds them, and `chain.rs` uses them.
#[derive(Debug)]
pub(crate) struct Bypass {
    pub(super) freed: Vec<Pos>,
    pub(super) portals: Vec<Portal>,
    pub(super) _charge: MemoryCharge,
}

/// The best way to a portal that a query knows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub(super) cost: u64,
    /// The portal before, and which of its shortcuts leads here. Without one, the way is looked up.
    pub(super) from: Option<(usize, Option<usize>)>,
    pub(super) is_open: bool,
}

impl Bypass {
    /// Whether the bypass can answer a query. It cannot if a freed cell is in the goal, or is at or beside a start that
    /// was blocked at the build.
    pub(super) fn serves(&self, hubs: &Hubs, start: Pos, goal: &Rects) -> bool {
        let first_steps = Rect::from(start).grown(1, 1);
        let is_end = |pos: Pos| goal.hull.contains(pos) && goal.all().iter().any(|rect| rect.contains(pos));
        let steps_off = !hubs.free.rows.get(start);
        !self.freed.iter().any(|pos| is_end(*pos) || (steps_off && first_steps.contains(*pos)))
    }
}
