//! A path as the positions where it turns, and the formats that it is answered in.

mod format;
mod natural;
mod smooth;
pub(super) mod straight;
mod straighten;

use std::ops::Range;

pub use format::{Format, Route};
use smallvec::SmallVec;

use super::budget::{Budget, Stop};
use super::geometry::Pos;
use super::search::nodes::Nodes;
use super::topology::{Dir, StepCosts, Topology};
use super::view::scene::Scene;

/// From each corner to the next runs a line of steps in one direction, or a link.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    topology: Topology,
    pub corners: Vec<Pos>,
    /// Rising: the indexes of the corners that a link leads to.
    links: Vec<usize>,
    /// Rising: stretches of corners at which [`Self::straighten`] has nothing to gain.
    straightened: SmallVec<[Range<u32>; 6]>,
}

/// The way from one corner to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    topology: Topology,
    pub from: Pos,
    pub to: Pos,
    pub by_link: bool,
}

impl Leg {
    #[inline]
    pub fn steps(self) -> i32 {
        if self.by_link { 1 } else { self.topology.steps_between(self.from, self.to) }
    }

    #[inline]
    pub fn dir(self) -> Dir {
        self.topology.direction(self.from, self.to)
    }

    /// The positions that a leg without a link enters.
    pub fn entered(self) -> impl Iterator<Item = Pos> {
        let dir = self.dir();
        (1..=self.steps()).map(move |steps| self.topology.run(self.from, dir, steps))
    }
}

impl Path {
    /// The path of no steps.
    pub fn at(topology: Topology, start: Pos) -> Self {
        let mut corners = Vec::with_capacity(32);
        corners.push(start);
        Self { topology, corners, links: Vec::new(), straightened: SmallVec::new() }
    }

    /// The way that a search found to `end`. Nodes that lie apart are joined canonically.
    pub fn traced_back(topology: Topology, nodes: &Nodes<Pos>, end: Pos) -> Self {
        let (mut path, mut pos) = (Self::at(topology, end), end);
        while let Some(node) = nodes.get(pos).filter(|node| node.parent() != pos) {
            if node.by_link() {
                path.links.push(path.corners.len());
                path.corners.push(node.parent());
            } else {
                path.go(topology.bend(node.parent(), pos));
                path.go(node.parent());
            }
            pos = node.parent();
        }
        path.corners.reverse();
        path.links.reverse();
        path.links.iter_mut().for_each(|link| *link = path.corners.len() - *link);
        path
    }

    #[inline]
    pub fn end(&self) -> Pos {
        self.corners[self.corners.len() - 1]
    }

    /// Goes on in a line to `to`.
    #[inline]
    pub fn go(&mut self, to: Pos) {
        let by_link = self.links.last() == Some(&(self.corners.len() - 1));
        let direction = |from, to| self.topology.direction(from, to);
        match &mut self.corners[..] {
            [.., end] if *end == to => {}
            [.., before, end] if direction(*before, *end) == direction(*end, to) && !by_link => *end = to,
            _ => self.corners.push(to),
        }
    }

    /// Goes on by a link to `to`.
    pub fn take_link(&mut self, to: Pos) {
        self.links.push(self.corners.len());
        self.corners.push(to);
    }

    /// The direction of the last leg.
    pub fn heading(&self) -> Dir {
        self.topology.direction(self.corners[self.corners.len().saturating_sub(2)], self.end())
    }

    /// Goes on through `corners`, each of which but the last is a turn.
    #[inline]
    pub fn follow(&mut self, mut corners: impl Iterator<Item = Pos>) {
        if let Some(first) = corners.next() {
            self.go(first);
            self.corners.extend(corners);
        }
    }

    pub fn legs(&self) -> impl Iterator<Item = Leg> {
        let mut links = self.links.iter().peekable();
        self.corners.windows(2).zip(1..).map(move |(ends, index)| Leg {
            topology: self.topology,
            from: ends[0],
            to: ends[1],
            by_link: links.next_if_eq(&&index).is_some(),
        })
    }

    pub fn steps(&self) -> u64 {
        self.legs().map(|leg| leg.steps() as u64).sum()
    }

    /// What it costs where every step costs `costs`, if it has no links.
    pub fn length(&self, costs: StepCosts) -> u64 {
        self.corners.windows(2).map(|ends| self.topology.distance(costs, ends[0], ends[1].into())).sum()
    }

    /// What it costs in `scene`, where it must be walkable.
    pub fn cost(&self, scene: &Scene, budget: &mut Budget) -> Result<u64, Stop> {
        budget.spend(self.corners.len() as u64 / 4)?;
        if scene.is_plain() {
            return Ok(self.length(scene.scale().cheapest));
        }
        let cost = |leg: Leg| {
            if leg.by_link {
                let links = scene.view.links_from(leg.from);
                budget.spend(links.len() as u64 / 16)?;
                let taken = links.iter().filter(|link| link.there == leg.to);
                return Ok(taken.map(|link| scene.scale().units(link.cost)).min().unwrap_or(0));
            }
            budget.spend(leg.steps() as u64 / 8 + scene.take_work())?;
            if leg.steps() > 2 && scene.is_even_between(leg.from, leg.to) {
                return Ok(leg.steps() as u64 * self.topology.step_cost(scene.scale().cheapest, leg.dir()));
            }
            Ok(leg.entered().map(|pos| self.topology.step_cost(scene.costs_onto(pos), leg.dir())).sum())
        };
        self.legs().map(cost).sum()
    }

    /// Keeps only the first `steps` steps.
    fn truncate(&mut self, mut steps: u64) {
        let mut kept = 1;
        let mut cut_at = None;
        for leg in self.legs() {
            if steps < leg.steps() as u64 {
                cut_at = (steps > 0).then(|| self.topology.run(leg.from, leg.dir(), steps as i32));
                break;
            }
            steps -= leg.steps() as u64;
            kept += 1;
        }
        self.corners.truncate(kept);
        self.corners.extend(cut_at);
        self.links.retain(|link| *link < kept);
    }
}
