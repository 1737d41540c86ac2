//! Finds a cheapest path with the index.
//!
//! Each end is joined to the graph by one jump point scan, and climbs the hierarchy until it is at
//! nodes with labels (at once, if all have them). The path goes through the best hub that the two
//! sides' labels share.

use std::collections::BinaryHeap;

use super::Hubs;
use super::labels::AT_HUB;
use super::subgoals::is_subgoal;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Dir, Pos, Rect};
use crate::engine::path::{Path, is_walkable};
use crate::engine::search::Scratch;
use crate::engine::search::expand::canonical::bend;
use crate::engine::search::expand::jump::{Scanner, Stops};
use crate::engine::search::goal::Rects;
use crate::engine::view::ground::Ground;
use crate::engine::view::tariff::Steps;

/// A goal with more positions on its outline is searched for instead.
const MOST_ENDS: usize = 48;
/// The visits that a matrix may keep for its goals.
const MOST_KEPT_VISITS: usize = 1 << 20;
/// A mark is an epoch, a distance and the number of a visit, in this order of significance.
const VISIT_BITS: u32 = 20;
const EPOCH_SHIFT: u32 = VISIT_BITS + 33;
const EPOCHS: u64 = 1 << (63 - EPOCH_SHIFT);
const JOINED: u32 = u32::MAX;

/// A node that one side has reached.
#[derive(Clone, Copy, Debug)]
struct Visit {
    node: u32,
    distance: u32,
    /// The visit below and the edge from there; or an end's key and [`JOINED`].
    from: u32,
    edge: u32,
}

#[derive(Clone, Debug, Default)]
struct Side {
    ends: Vec<Pos>,
    /// The joined ones come first.
    visits: Vec<Visit>,
    /// The visits whose labels or, below the labels, whose own nodes may be where the sides meet.
    tops: Vec<u32>,
}

/// The scratch memory of queries on the index.
#[derive(Debug, Default)]
pub(crate) struct Sweeps {
    from: Side,
    to: Side,
    climb: Climb,
    /// For each node, the start's best way to it. Each query takes a lower epoch, so that taking the
    /// least of two marks also overwrites older ones, and nothing needs clearing.
    marks: Vec<u64>,
    epoch: u64,
}

#[derive(Debug, Default)]
struct Climb {
    /// For each node, its visit, if that visit agrees.
    visit_of: Vec<u32>,
    /// Lowest in the hierarchy first.
    waiting: BinaryHeap<u32>,
}

impl Sweeps {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.marks) + size_of_val(&*self.climb.visit_of)
    }
}

pub(crate) struct Found {
    pub path: Path,
    /// The nodes whose labels or edges were read.
    pub expanded: u64,
    pub work: u64,
}

/// Where the cheapest way found so far passes from one side to the other.
#[derive(Clone, Copy)]
enum Meeting {
    /// In one canonical way from the start to this end.
    Direct(Pos),
    /// At a joined visit of the start's, which this end's scan passed without stopping.
    Passed(u32, Pos),
    /// At a hub in the label of a visit of the goal's.
    Hub(u32, u32),
}

/// Scans go as far as the ground lets them, within reason.
struct Within(i32);

impl Stops for Within {
    #[inline(always)]
    fn longest_run(&self) -> i32 {
        i32::MAX
    }

    #[inline(always)]
    fn longest_sweep(&self, _: Pos, _: Dir) -> i32 {
        self.0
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
    /// Takes as its ends the positions on the outlines of `rects` that `is_free`. A path from outside
    /// ends at one of them.
    fn outline(&mut self, rects: &[Rect], is_free: impl Fn(Pos) -> bool) -> Option<()> {
        self.ends.clear();
        for rect in rects {
            if (rect.width() + rect.height()) as usize > 2 * MOST_ENDS || self.ends.len() > MOST_ENDS {
                return None;
            }
            let inside = rect.grown(-1, -1);
            self.ends.extend(rect.positions().filter(|pos| !inside.contains(*pos) && is_free(*pos)));
        }
        (self.ends.len() <= MOST_ENDS).then_some(())
    }
}

impl Hubs {
    /// A cheapest path on the indexed ground from `start` to a position of `goal` that is free on
    /// `ground`. `None` if there is none, or if a search will do better.
    pub fn route(&self, start: Pos, goal: &Rects, ground: &Ground, scratch: &mut Scratch) -> Option<Found> {
        let Scratch { sweeps, jumps, .. } = scratch;
        sweeps.to.outline(goal.all(), |pos| ground.is_free(pos))?;
        // In a vast open space, scans to its far walls would cost more than the search.
        let longest_sweep = 256 + 2 * start.steps_to(goal.hull.min);
        self.join(&mut sweeps.to, longest_sweep, &mut sweeps.climb, jumps)?;
        self.depart(start, longest_sweep, sweeps, jumps)?;
        let expanded = (sweeps.from.visits.len() + sweeps.to.visits.len()) as u64;
        Some(Found { path: self.meet(sweeps, &sweeps.to)?, expanded: expanded.max(1), work: 32 + 2 * expanded })
    }

    /// The costs at `steps` from each start to each goal; `None` if searches will do better.
    pub fn matrix(
        &self,
        starts: &[Pos],
        goals: &[Rect],
        steps: Steps,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Vec<Option<u64>>>>, Stop> {
        let Scratch { sweeps, jumps, .. } = scratch;
        let (mut sides, mut kept) = (Vec::new(), 0);
        for goal in goals {
            let mut side = Side::default();
            let outlined = side.outline(&[*goal], |pos| self.free.rows.get(pos));
            if outlined.and_then(|()| self.join(&mut side, i32::MAX, &mut sweeps.climb, jumps)).is_none()
                || kept > MOST_KEPT_VISITS
            {
                return Ok(None);
            }
            budget.spend(64 * side.ends.len() as u64 + side.visits.len() as u64)?;
            kept += side.visits.len();
            sides.push(side);
        }
        let mut rows = Vec::new();
        for start in starts {
            if self.depart(*start, i32::MAX, sweeps, jumps).is_none() {
                return Ok(None);
            }
            let cost = |(goal, side): (&Rect, &Side)| {
                budget.spend(32 + 2 * side.tops.len() as u64)?;
                Ok(if goal.contains(*start) { Some(0) } else { self.meet(sweeps, side).map(|path| path.length(steps)) })
            };
            rows.push(goals.iter().zip(&sides).map(cost).collect::<Result<_, Stop>>()?);
        }
        Ok(Some(rows))
    }

    /// Joins a side's ends to the graph, and climbs to the labels.
    fn join(&self, side: &mut Side, longest_sweep: i32, climb: &mut Climb, jumps: &mut Vec<Pos>) -> Option<()> {
        let mut scanner = Scanner { free: &self.free, rule: self.rule, stops: Within(longest_sweep), found: jumps };
        side.visits.clear();
        side.tops.clear();
        for &end in &side.ends {
            let around = self.free.rows.around(end);
            if around & Dir::STAY.bit() != 0 && around != 0x1ff && is_subgoal(self.rule, around) {
                scanner.found.clear();
                scanner.found.push(end);
            } else {
                scanner.scan(end, Dir::STAY);
            }
            for &pos in scanner.found.iter() {
                let distance = self.steps.between(end, pos) as u32;
                side.visits.push(Visit { node: self.places.get(pos)?, distance, from: end.key(), edge: JOINED });
            }
        }
        if self.labels.count() as usize == self.hierarchy.len() {
            side.tops.extend(0..side.visits.len() as u32);
        } else {
            self.climb(side, climb)?;
        }
        (side.visits.len() < 1 << VISIT_BITS).then_some(())
    }

    /// Follows the edges upward from each node without a label, lowest node first.
    fn climb(&self, side: &mut Side, Climb { visit_of, waiting }: &mut Climb) -> Option<()> {
        if visit_of.len() < self.hierarchy.len() {
            visit_of.resize(self.hierarchy.len(), 0);
        }
        waiting.clear();
        let joined = side.visits.len();
        let known = |visit_of: &[u32], visits: &[Visit], node: u32| {
            Some(visit_of[node as usize] as usize)
                .filter(|at| *at >= joined && visits.get(*at).is_some_and(|visit| visit.node == node))
        };
        let offer =
            |visit_of: &mut [u32], visits: &mut Vec<Visit>, waiting: &mut BinaryHeap<u32>, visit: Visit| match known(
                visit_of, visits, visit.node,
            ) {
                Some(at) if visits[at].distance <= visit.distance => {}
                Some(at) => visits[at] = visit,
                None => {
                    visit_of[visit.node as usize] = visits.len() as u32;
                    visits.push(visit);
                    waiting.push(visit.node);
                }
            };
        for index in 0..joined {
            let visit = side.visits[index];
            offer(visit_of, &mut side.visits, waiting, visit);
        }
        while let Some(node) = waiting.pop() {
            let (at, edges) = (visit_of[node as usize], self.hierarchy.edges_of(node));
            let distance = side.visits[at as usize].distance;
            if distance > super::MOST_DISTANCE {
                return None;
            }
            // A node that is nearer by way of one above it is on no shortest way up.
            let ups = &self.hierarchy.ups[edges.clone()];
            let nearer = |up: &super::hierarchy::Up| {
                known(visit_of, &side.visits, up.to)
                    .is_some_and(|above| side.visits[above].distance + up.length < distance)
            };
            if ups.iter().any(nearer) {
                continue;
            }
            side.tops.push(at);
            if node >= self.labels.count() {
                for (up, edge) in ups.iter().zip(edges.start as u32..) {
                    offer(
                        visit_of,
                        &mut side.visits,
                        waiting,
                        Visit { node: up.to, distance: distance + up.length, from: at, edge },
                    );
                }
            }
        }
        Some(())
    }

    /// Calls `each` with the hubs of a node and its distances to them.
    #[inline(always)]
    fn hubs_of(&self, node: u32, mut each: impl FnMut(u32, u32)) {
        if node < self.labels.count() {
            self.labels.entries[self.labels.of(node)].iter().for_each(|entry| each(entry.hub, entry.distance));
        } else {
            each(node, 0);
        }
    }

    /// Joins `start`, and marks each hub with its best way there.
    fn depart(&self, start: Pos, longest_sweep: i32, sweeps: &mut Sweeps, jumps: &mut Vec<Pos>) -> Option<()> {
        sweeps.from.ends.clear();
        sweeps.from.ends.push(start);
        self.join(&mut sweeps.from, longest_sweep, &mut sweeps.climb, jumps)?;
        if sweeps.epoch == 0 || sweeps.marks.len() < self.hierarchy.len() {
            sweeps.marks.clear();
            sweeps.marks.resize(self.hierarchy.len(), EPOCHS << EPOCH_SHIFT);
            sweeps.epoch = EPOCHS;
        }
        sweeps.epoch -= 1;
        let marks = &mut sweeps.marks[..];
        for &top in &sweeps.from.tops {
            let visit = sweeps.from.visits[top as usize];
            let base = sweeps.epoch << EPOCH_SHIFT | u64::from(visit.distance) << VISIT_BITS | u64::from(top);
            self.hubs_of(visit.node, |hub, distance| {
                let mark = &mut marks[hub as usize];
                *mark = (*mark).min(base + (u64::from(distance) << VISIT_BITS));
            });
        }
        Some(())
    }

    /// The cheapest path from the start that departed last to an end of `to`.
    fn meet(&self, sweeps: &Sweeps, to: &Side) -> Option<Path> {
        let (start, epoch) = (sweeps.from.ends[0], sweeps.epoch << EPOCH_SHIFT);
        let (mut least, mut meeting) = (epoch + (1 << EPOCH_SHIFT), None);
        for &top in &to.tops {
            let visit = to.visits[top as usize];
            let base = u64::from(visit.distance) << VISIT_BITS;
            self.hubs_of(visit.node, |hub, distance| {
                let through = sweeps.marks[hub as usize] + base + (u64::from(distance) << VISIT_BITS);
                if through < least {
                    (least, meeting) = (through, Some(Meeting::Hub(hub, top)));
                }
            });
        }
        let mut least = (least - epoch) >> VISIT_BITS;
        let is_clear = |from: Pos, to: Pos| {
            let turn = bend(self.rule, from, to);
            is_walkable(&self.free, self.rule, turn, to) && is_walkable(&self.free, self.rule, from, turn)
        };
        for &end in &to.ends {
            if self.steps.between(start, end) >= least {
                continue;
            }
            if is_clear(start, end) {
                (least, meeting) = (self.steps.between(start, end), Some(Meeting::Direct(end)));
            }
            for (visit, at) in sweeps.from.visits.iter().zip(0..).filter(|(visit, _)| visit.edge == JOINED) {
                let pos = self.hierarchy.positions[visit.node as usize];
                let through = u64::from(visit.distance) + self.steps.between(pos, end);
                if through < least && is_clear(end, pos) {
                    (least, meeting) = (through, Some(Meeting::Passed(at, end)));
                }
            }
        }
        Some(self.unpack(meeting?, sweeps, to))
    }

    fn unpack(&self, meeting: Meeting, sweeps: &Sweeps, to: &Side) -> Path {
        let start = sweeps.from.ends[0];
        let mut path = Path::at(start);
        match meeting {
            Meeting::Direct(end) => [bend(self.rule, start, end), end].into_iter().for_each(|corner| path.go(corner)),
            Meeting::Passed(at, end) => {
                self.walk_up(&sweeps.from, at, &mut path);
                self.walk_to_end(end, &mut path);
            }
            Meeting::Hub(hub, top) => {
                let at = (sweeps.marks[hub as usize] % (1 << VISIT_BITS)) as u32;
                let mut entry = self.entry(sweeps.from.visits[at as usize].node, hub);
                self.walk_up(&sweeps.from, at, &mut path);
                while let Some(lead) = entry.map(|entry| self.labels.leads[entry]).filter(|lead| lead.edge != AT_HUB) {
                    self.hierarchy.walk(lead.edge, true, &mut path);
                    entry = Some(lead.next as usize);
                }
                let mut visit = to.visits[top as usize];
                self.entry(visit.node, hub).into_iter().for_each(|entry| self.walk_from_hub(entry, &mut path));
                while visit.edge != JOINED {
                    self.hierarchy.walk(visit.edge, false, &mut path);
                    visit = to.visits[visit.from as usize];
                }
                self.walk_to_end(Pos::from_key(visit.from), &mut path);
            }
        }
        path
    }

    /// The entry of `node` for a hub of its label; `None` if the node is that hub.
    fn entry(&self, node: u32, hub: u32) -> Option<usize> {
        let label = (node != hub).then(|| self.labels.of(node))?;
        Some(label.start + self.labels.entries[label].partition_point(|entry| entry.hub < hub))
    }

    /// From the start to the node of one of its visits.
    fn walk_up(&self, side: &Side, at: u32, path: &mut Path) {
        let visit = side.visits[at as usize];
        if visit.edge == JOINED {
            let pos = self.hierarchy.positions[visit.node as usize];
            path.go(bend(self.rule, path.end(), pos));
            path.go(pos);
        } else {
            self.walk_up(side, visit.from, path);
            self.hierarchy.walk(visit.edge, true, path);
        }
    }

    /// From an entry's hub down to its node.
    fn walk_from_hub(&self, entry: usize, path: &mut Path) {
        let lead = self.labels.leads[entry];
        if lead.edge != AT_HUB {
            self.walk_from_hub(lead.next as usize, path);
            self.hierarchy.walk(lead.edge, false, path);
        }
    }

    /// Backward along the canonical way from `end`.
    fn walk_to_end(&self, end: Pos, path: &mut Path) {
        path.go(bend(self.rule, end, path.end()));
        path.go(end);
    }
}
