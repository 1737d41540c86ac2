//! A path as the positions where it turns.

mod format;
mod repair;
mod smooth;

use super::geometry::{Dir, Pos};
use super::map::Diagonal;
use super::scene::Scene;
use super::search::expand::canonical::bend;
use super::search::nodes::Nodes;
use super::view::floor::openings;
use super::view::ground::Plane;
use super::view::tariff::Steps;

/// From each corner to the next runs a line in one of the eight directions, or a link.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    pub corners: Vec<Pos>,
    /// Rising: the indexes of the corners that a link leads to.
    links: Vec<usize>,
}

/// The way from one corner to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub from: Pos,
    pub to: Pos,
    pub by_link: bool,
}

impl Leg {
    #[inline]
    pub fn steps(self) -> i32 {
        if self.by_link { 1 } else { self.from.steps_to(self.to) }
    }

    #[inline]
    pub fn dir(self) -> Dir {
        self.from.toward(self.to)
    }

    /// The positions that a leg without a link enters.
    pub fn entered(self) -> impl Iterator<Item = Pos> {
        let dir = self.dir();
        (1..=self.steps()).map(move |steps| self.from.run(dir, steps))
    }
}

impl Path {
    pub fn at(start: Pos) -> Self {
        let mut corners = Vec::with_capacity(32);
        corners.push(start);
        Self { corners, links: Vec::new() }
    }

    /// The way that a search found to `end`. Nodes that lie apart are joined canonically.
    pub fn found(nodes: &Nodes, end: Pos, rule: Diagonal) -> Self {
        let (mut path, mut pos) = (Self::at(end), end);
        while let Some(node) = nodes.get(pos).filter(|node| node.parent() != pos) {
            if node.by_link() {
                path.links.push(path.corners.len());
                path.corners.push(node.parent());
            } else {
                path.go(bend(rule, node.parent(), pos));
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
        let count = self.corners.len();
        match &mut self.corners[..] {
            [.., end] if *end == to => {}
            [.., before, end] if before.toward(*end) == end.toward(to) && self.links.last() != Some(&(count - 1)) => {
                *end = to
            }
            _ => self.corners.push(to),
        }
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
            from: ends[0],
            to: ends[1],
            by_link: links.next_if_eq(&&index).is_some(),
        })
    }

    pub fn steps(&self) -> u64 {
        self.legs().map(|leg| leg.steps() as u64).sum()
    }

    /// Its cost on plain ground.
    pub fn length(&self, steps: Steps) -> u64 {
        self.corners.windows(2).map(|ends| steps.between(ends[0], ends[1])).sum()
    }

    /// Keeps only the first `steps` steps.
    fn truncate(&mut self, mut steps: u64) {
        let mut kept = 1;
        let mut cut_at = None;
        for leg in self.legs() {
            if steps < leg.steps() as u64 {
                cut_at = (steps > 0).then(|| leg.from.run(leg.dir(), steps as i32));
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

/// Whether a unit can walk the line from `from` to `to`, one of the eight directions, where
/// there are no fences.
#[inline]
pub(crate) fn is_walkable(free: &Plane, rule: Diagonal, from: Pos, to: Pos) -> bool {
    let (dir, steps) = (from.toward(to), from.steps_to(to));
    if !dir.is_diagonal() {
        return free.run(from, dir, steps) >= steps;
    }
    (0..steps).all(|step| {
        let around = free.rows.around(from.run(dir, step));
        openings(rule, around) & around & dir.bit() != 0
    })
}

impl Scene {
    /// The cost of a walkable path, in units.
    pub(crate) fn cost_of(&self, path: &Path) -> u64 {
        if self.irregularity().is_none() {
            return path.length(self.tariff().cheapest);
        }
        let cost = |leg: Leg| {
            if !leg.by_link {
                return leg.entered().map(|pos| self.steps_onto(pos).toward(leg.dir())).sum();
            }
            let links = self.view.links_from(leg.from).iter().filter(|hop| hop.there == leg.to);
            links.map(|hop| self.tariff().units(hop.cost)).min().unwrap_or(0)
        };
        path.legs().map(cost).sum()
    }

    /// A way from `from` to `to` with one turn at most, and so a cheapest one on plain ground.
    pub(crate) fn direct_path(&self, from: Pos, to: Pos) -> Option<Path> {
        let (free, rule) = (&self.ground().free, self.view.rules.diagonal);
        let (early, late) = (bend(rule, from, to), bend(rule, to, from));
        // Straight legs go first, as they are checked a word at a time.
        let turn = if is_walkable(free, rule, early, to) && is_walkable(free, rule, from, early) {
            early
        } else if is_walkable(free, rule, from, late) && is_walkable(free, rule, late, to) {
            late
        } else {
            return None;
        };
        let mut path = Path::at(from);
        path.go(turn);
        path.go(to);
        Some(path)
    }
}
