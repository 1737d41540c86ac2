//! What a thread remembers of the distances that crowds have looked up.
//!
//! Units follow each other over the same positions, and each sees mostly the same subgoals from one tick to the next. So
//! it keeps its latest scans, and for each goal the latest distances.

use std::ops::Range;

use foldhash::HashMap;

use super::Hubs;
use super::side::Climb;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;

/// Positions this far apart along both axes share a slot for their scans.
const SCAN_PERIOD: usize = 256;
/// All scans are forgotten once they have found this many subgoals together, and all goals once they are so many.
const MOST_FOUND: usize = 1 << 19;
const MOST_GOALS: usize = 4096;
/// Nodes whose numbers differ by a multiple of this share a pair of slots for their distances to a goal.
pub(super) const NODE_PERIOD: usize = 64;

/// A node, and a distance to or from it.
pub(super) type Reached = (u32, u32);
const UNKNOWN: Reached = (u32::MAX, 0);

#[derive(Clone, Debug, Default)]
struct Scan {
    /// The index's serial number, and the key of the position that was scanned from.
    of: (u32, u32),
    found: Range<u32>,
}

/// The latest distances to one goal. [`u32::MAX`] stands for no path.
#[derive(Debug)]
pub(super) struct ToGoal {
    /// By a position's key. Those of any 4 × 4 square have slots of their own.
    pub from_positions: [(u32, u32); 16],
    /// By node, the newer of a pair first.
    pub from_subgoals: [[Reached; 2]; NODE_PERIOD],
}

/// What one thread remembers of its lookups.
#[derive(Debug, Default)]
pub(super) struct Remembered {
    scans: Vec<Scan>,
    pub found: Vec<Reached>,
    /// By an index's serial number and a goal of one rectangle, its place in `to_goals`.
    goals: HashMap<(u32, Rect), usize>,
    pub to_goals: Vec<ToGoal>,
    /// The place of the goal that is aimed at, and whether its hubs have been marked yet.
    pub aim: (usize, bool),
}

impl Remembered {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.scans) + size_of_val(&*self.found) + size_of_val(&*self.to_goals)
    }

    /// Scans from `pos`, unless it has. Returns the place of the result in `found`.
    #[inline]
    pub fn scan(&mut self, hubs: &Hubs, pos: Pos, climb: &mut Climb) -> Range<usize> {
        let slot = pos.y as usize % SCAN_PERIOD * SCAN_PERIOD + pos.x as usize % SCAN_PERIOD;
        if self.scans[slot].of != (hubs.serial, pos.key()) {
            let first = self.found.len() as u32;
            let found = |subgoal: &Pos| Some((hubs.ids.get(*subgoal)?, hubs.steps.octile(pos, *subgoal) as u32));
            self.found.extend(hubs.subgoals_seen_from(pos, climb).iter().filter_map(found));
            self.scans[slot] = Scan { of: (hubs.serial, pos.key()), found: first..self.found.len() as u32 };
        }
        self.scans[slot].found.start as usize..self.scans[slot].found.end as usize
    }

    /// Makes room for more scans, if there is none.
    #[inline]
    pub fn make_room(&mut self) {
        if self.scans.is_empty() || self.found.len() > MOST_FOUND {
            self.scans = vec![Scan::default(); SCAN_PERIOD * SCAN_PERIOD];
            self.found.clear();
            self.found.reserve(2 * MOST_FOUND);
        }
    }

    /// Finds or makes the place of a goal's distances.
    pub fn aim_at(&mut self, serial: u32, goal: &Rects) {
        if self.to_goals.len() == MOST_GOALS {
            self.goals.clear();
            self.to_goals.clear();
        }
        let new = self.to_goals.len();
        self.aim =
            (if goal.all().len() == 1 { *self.goals.entry((serial, goal.hull)).or_insert(new) } else { new }, false);
        if self.aim.0 == new {
            self.to_goals.push(ToGoal { from_positions: [UNKNOWN; 16], from_subgoals: [[UNKNOWN; 2]; NODE_PERIOD] });
        }
    }
}
