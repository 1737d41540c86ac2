//! One side of a query: its ends, joined to the graph by a jump point scan each, and the climb from
//! there to the nodes that have labels.

use std::collections::BinaryHeap;

use super::diagonal_skips::DiagonalSkips;
use super::hierarchy::Up;
use super::subgoals::is_subgoal;
use super::{Hubs, MAX_DISTANCE};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::{PositionSet, Rects};
use crate::engine::moves::scanner::{ScanLimits, Scanner};
use crate::engine::topology::{Dir, Dirs};
use crate::engine::view::bitmap::set_bits;

/// A goal with more positions on its outline is searched for instead.
const MAX_ENDS: usize = 48;
/// The border of a goal is not looked for if the goal's width and height add up to more than this.
const WIDEST_BORDER: i32 = 256;
/// The number of a visit takes this many bits.
pub(super) const VISIT_BITS: u32 = 20;
/// The `edge` of a visit that was reached straight from an end.
pub(super) const JOINED: u32 = u32::MAX;

/// A node that a side has reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub node: u32,
    pub distance: u32,
    /// The visit below, and in `edge` the edge from there. If `edge` is [`JOINED`], this is the key of an end.
    pub from: u32,
    pub edge: u32,
}

/// The start or the goal of a lookup, with the nodes that it reaches.
#[derive(Clone, Debug, Default)]
pub(super) struct Side {
    /// The start, or the positions of the goal at which a path may end.
    pub ends: Vec<Pos>,
    /// The positions of the first visits, which are those that the ends are joined to.
    pub joined: Vec<Pos>,
    pub visits: Vec<Visit>,
    /// The numbers of the *tops*: the visits through which the sides may meet. The hubs of a top are those in its
    /// label, or else its own node.
    pub tops: Vec<u32>,
}

/// The scratch memory of joining.
#[derive(Debug, Default)]
pub(super) struct Climb {
    jumps: Vec<Pos>,
    /// Work that no budget has paid for yet.
    pub unpaid_work: u64,
    /// By node, the number of its visit. It is never cleared, so an entry counts only if that visit is of the node.
    visit_of: Vec<u32>,
    /// Lowest in the hierarchy first.
    waiting: BinaryHeap<u32>,
}

impl Climb {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.visit_of)
    }

    #[inline]
    fn visit(&self, side: &Side, node: u32) -> Option<usize> {
        let at = self.visit_of[node as usize] as usize;
        (at >= side.joined.len() && side.visits.get(at)?.node == node).then_some(at)
    }

    #[inline]
    fn offer(&mut self, side: &mut Side, visit: Visit) {
        match self.visit(side, visit.node) {
            Some(at) if side.visits[at].distance <= visit.distance => {}
            Some(at) => side.visits[at] = visit,
            None => {
                self.visit_of[visit.node as usize] = side.visits.len() as u32;
                side.visits.push(visit);
                self.waiting.push(visit.node);
            }
        }
    }
}

/// Scans go as far as the ground lets them, and pass quickly where there is nothing to find.
struct Unbounded<'a>(&'a DiagonalSkips);

impl ScanLimits for Unbounded<'_> {
    #[inline(always)]
    fn longest_run(&self) -> i32 {
        i32::MAX
    }

    #[inline(always)]
    fn longest_sweep(&self, _: Pos, _: Dir) -> i32 {
        i32::MAX
    }

    #[inline(always)]
    fn skipped(&self, pos: Pos, dir: Dir) -> i32 {
        self.0.after(pos, dir)
    }

    #[inline(always)]
    fn at(&self, _: Pos) -> bool {
        false
    }

    #[inline(always)]
    fn along(&self, _: Pos, _: Dir, _: i32) -> Option<i32> {
        None
    }
}

impl Side {
    pub fn set_end(&mut self, end: Pos) {
        self.ends.clear();
        self.ends.push(end);
    }

    /// Makes a top of each visit, for when all nodes have labels. Returns `None` if they are too many.
    pub fn make_all_tops(&mut self) -> Option<()> {
        self.tops.clear();
        self.tops.extend(0..self.visits.len() as u32);
        // Neighbouring ends see mostly the same subgoals, and only the nearest end counts for each.
        if self.ends.len() > 1 {
            self.tops.sort_unstable_by_key(|at| (self.visits[*at as usize].node, self.visits[*at as usize].distance));
            self.tops.dedup_by_key(|at| self.visits[*at as usize].node);
        }
        (self.visits.len() < 1 << VISIT_BITS).then_some(())
    }

    /// Takes as its ends the positions on the outlines of `rects` that `is_free`. A path from outside
    /// ends at one of them. Returns `None` if they are too many.
    pub fn outline(&mut self, rects: &[Rect], is_free: impl Fn(Pos) -> bool) -> Option<()> {
        self.ends.clear();
        for rect in rects {
            if (rect.width() + rect.height()) as usize > 2 * MAX_ENDS || self.ends.len() > MAX_ENDS {
                return None;
            }
            let inside = rect.grown(-1, -1);
            self.ends.extend(rect.positions().filter(|pos| !inside.contains(*pos) && is_free(*pos)));
        }
        (self.ends.len() <= MAX_ENDS).then_some(())
    }

    /// As [`Self::outline`], for a goal that many lookups share. It may be larger, and its ends are only the positions
    /// that have a neighbour outside all of its rectangles. Returns false if they are more than `most`.
    pub fn border_of(
        &mut self,
        goal: &Rects,
        most: usize,
        is_free: impl Fn(Pos) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        if goal.all().len() == 1 && self.outline(goal.all(), &is_free).is_some() {
            return Ok(self.ends.len() <= most);
        }
        let hull = goal.hull;
        if hull.width() + hull.height() > WIDEST_BORDER {
            return Ok(self.outline(goal.all(), &is_free).is_some() && self.ends.len() <= most);
        }
        budget.spend(hull.cells() / 16)?;
        let positions = PositionSet::new(goal.clone(), budget)?;
        self.ends.clear();
        for y in hull.min.y..=hull.max.y {
            let all_three = |column: i32| (y - 1..=y + 1).fold(u64::MAX, |all, y| all & positions.word(y, column));
            for column in hull.min.x >> 6..=hull.max.x >> 6 {
                let (before, here, after) = (all_three(column - 1), all_three(column), all_three(column + 1));
                let inside = here & (here << 1 | before >> 63) & (here >> 1 | after << 63);
                let border = set_bits(positions.word(y, column) & !inside).map(|x| Pos::new(column * 64 + x, y));
                self.ends.extend(border.filter(|pos| is_free(*pos)));
            }
        }
        Ok(self.ends.len() <= most)
    }
}

impl Hubs {
    /// Scans from `pos` in every direction, and returns the jump points that it finds.
    pub(super) fn subgoals_seen_from<'a>(&self, pos: Pos, climb: &'a mut Climb) -> &'a [Pos] {
        climb.unpaid_work +=
            Scanner::new(&self.free, self.rule, Unbounded(&self.skips), &mut climb.jumps).scan(pos, Dir::STAY);
        &climb.jumps
    }

    /// Joins a side's ends to the graph, and climbs to the labels. Returns `None` if the numbers outgrow their bits.
    pub(super) fn join(&self, side: &mut Side, climb: &mut Climb) -> Option<()> {
        let mut scanner = Scanner::new(&self.free, self.rule, Unbounded(&self.skips), &mut climb.jumps);
        side.joined.clear();
        side.visits.clear();
        side.tops.clear();
        for end in &side.ends {
            let around = self.free.rows.around(*end);
            let joined = if around & Dir::STAY.bit() != 0 && around != Dirs::BLOCK.0 && is_subgoal(self.rule, around) {
                std::slice::from_ref(end)
            } else {
                climb.unpaid_work += scanner.scan(*end, Dir::STAY);
                &scanner.found[..]
            };
            side.joined.extend(joined);
            for &pos in joined {
                let distance = self.steps.octile(*end, pos) as u32;
                side.visits.push(Visit { node: self.ids.get(pos)?, distance, from: end.key(), edge: JOINED });
            }
        }
        if self.is_fully_labelled() {
            side.visits.iter().for_each(|visit| self.labels.prefetch(visit.node));
            side.make_all_tops()?;
        } else {
            self.climb(side, climb)?;
        }
        climb.unpaid_work += 2 * side.visits.len() as u64;
        (side.visits.len() < 1 << VISIT_BITS).then_some(())
    }

    /// Follows the edges upward from each node without a label, lowest node first.
    fn climb(&self, side: &mut Side, climb: &mut Climb) -> Option<()> {
        if climb.visit_of.len() < self.hierarchy.len() {
            climb.visit_of.resize(self.hierarchy.len(), 0);
        }
        climb.waiting.clear();
        for index in 0..side.joined.len() {
            climb.offer(side, side.visits[index]);
        }
        while let Some(node) = climb.waiting.pop() {
            let (at, edges) = (climb.visit_of[node as usize], self.hierarchy.edges_of(node));
            let distance = Some(side.visits[at as usize].distance).filter(|distance| *distance <= MAX_DISTANCE)?;
            // A node that is nearer by way of one above it is on no shortest way up.
            let ups = &self.hierarchy.ups[edges.clone()];
            let nearer = |up: &Up| {
                climb.visit(side, up.to).is_some_and(|above| side.visits[above].distance + up.length < distance)
            };
            if ups.iter().any(nearer) {
                continue;
            }
            side.tops.push(at);
            if node < self.labels.count() {
                self.labels.prefetch(node);
            } else {
                for (up, edge) in ups.iter().zip(edges.start as u32..) {
                    climb.offer(side, Visit { node: up.to, distance: distance + up.length, from: at, edge });
                }
            }
        }
        Some(())
    }
}
