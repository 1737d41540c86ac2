//! What the index remembers of the distances that crowds have looked up.
//!
//! Units follow each other over the same positions, and each sees mostly the same subgoals from one tick to the next. So
//! it keeps the latest scans, and for each goal the latest distances.

use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::runs::Run;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::memory::MemoryCharge;

/// Positions this far apart along both axes share a slot for their scans.
const SCAN_PERIOD: i32 = 256;
/// All scans are forgotten once they have found this many subgoals together.
const MOST_FOUND: usize = 1 << 20;
/// All goals are forgotten once they are this many, and twice as many as any one crowd has.
const MOST_GOALS: usize = 1 << 14;
/// Nodes whose numbers differ by a multiple of this share a pair of slots for their distances to a goal.
pub(super) const NODE_PERIOD: usize = 64;

/// A node or a position's key, with a distance. [`u32::MAX`] stands for no path.
pub(super) type Reached = (u32, u32);
const UNKNOWN: Reached = (u32::MAX, 0);

/// The latest distances to one goal.
#[derive(Debug)]
pub(super) struct ToGoal {
    /// The positions of any 4 × 4 square have slots of their own.
    pub from_positions: [Reached; 16],
    /// By node, the newer of a pair first.
    pub from_subgoals: [[Reached; 2]; NODE_PERIOD],
}

#[derive(Debug, Default)]
pub(super) struct Remembered {
    /// The key of the position that was scanned from, and the place of the result in `found`.
    scans: Vec<(u32, Range<u32>)>,
    scans_across: i32,
    pub found: Vec<Reached>,
    /// For each goal of one rectangle, its place in `to_goals`.
    goals: HashMap<Rect, usize>,
    pub to_goals: Vec<ToGoal>,
    /// By the same places. They are apart, as most steps need nothing else.
    pub runs: Vec<SmallVec<[Run; 1]>>,
    /// The runs that do not fit into those lists themselves.
    spilled_runs: usize,
    most_goals: usize,
    charge: MemoryCharge,
}

impl Remembered {
    pub fn new(map: Rect) -> Self {
        let (across, down) = (map.width().min(SCAN_PERIOD), map.height().min(SCAN_PERIOD));
        Self { scans: vec![(UNKNOWN.0, 0..0); (across * down) as usize], scans_across: across, ..Self::default() }
    }

    /// Makes sure that so many goals can be remembered at once.
    pub fn expect_goals(&mut self, count: usize) {
        self.most_goals = self.most_goals.max(MOST_GOALS).max(2 * count);
    }

    /// Counts what it holds now as resident.
    pub fn recount(&mut self) {
        let lists = self.found.capacity() * size_of::<Reached>() + self.to_goals.capacity() * size_of::<ToGoal>();
        let lists =
            lists + self.runs.capacity() * size_of::<SmallVec<[Run; 1]>>() + 2 * self.spilled_runs * size_of::<Run>();
        self.charge =
            MemoryCharge::new(size_of_val(&*self.scans) + lists + self.goals.capacity() * size_of::<(Rect, usize)>());
    }

    /// Returns the place in `found` of the scan from `pos`. If there is none, `scan` is to add it there.
    #[inline]
    pub fn scan(&mut self, pos: Pos, scan: impl FnOnce(&mut Vec<Reached>)) -> Range<usize> {
        let slot = &mut self.scans[(pos.y % SCAN_PERIOD * self.scans_across + pos.x % SCAN_PERIOD) as usize];
        if slot.0 != pos.key() {
            let first = self.found.len() as u32;
            scan(&mut self.found);
            *slot = (pos.key(), first..self.found.len() as u32);
        }
        slot.1.start as usize..slot.1.end as usize
    }

    /// Keeps a `run` toward the goal at this place, in place of the `old` one. A goal keeps one for each of its `units`.
    pub fn keep_run(&mut self, goal: usize, run: Run, old: Option<usize>, units: usize) {
        let runs = &mut self.runs[goal];
        match old.or_else(|| (runs.len() >= units.max(1)).then(|| run.start.key() as usize % runs.len())) {
            Some(place) => runs[place] = run,
            None => {
                runs.push(run);
                self.spilled_runs += usize::from(runs.spilled());
            }
        }
    }

    /// Makes room for more scans, if there is none.
    #[inline]
    pub fn make_room(&mut self) {
        if self.found.len() > MOST_FOUND {
            self.scans.fill((UNKNOWN.0, 0..0));
            self.found.clear();
        }
    }

    /// Finds or makes the place of a goal's distances.
    pub fn place_of(&mut self, goal: &Rects) -> usize {
        if self.to_goals.len() >= self.most_goals {
            self.goals.clear();
            self.to_goals.clear();
            self.runs.clear();
            self.spilled_runs = 0;
        }
        let new = self.to_goals.len();
        let place = if goal.all().len() == 1 { *self.goals.entry(goal.hull).or_insert(new) } else { new };
        if place == new {
            self.runs.push(SmallVec::new());
            self.to_goals.push(ToGoal { from_positions: [UNKNOWN; 16], from_subgoals: [[UNKNOWN; 2]; NODE_PERIOD] });
        }
        place
    }
}
