//! A path as the positions where it turns, and the formats that it is answered in.

mod flatten;
mod format;
mod natural;
mod smooth;
pub(super) mod straight;
mod straighten;

use std::ops::Range;

pub use format::{Format, Route};
use smallvec::SmallVec;

use super::budget::{Budget, Stop};
use super::features::Features;
use super::geometry::Pos;
use super::search::nodes::Nodes;
use super::search::state::State;
use super::topology::{Dir, StepCosts, Topology};
use super::view::scene::Scene;

/// From each corner to the next runs a line of steps in one direction, or a link.
///
/// A step over a seam is a leg of its own, and no longer leg has ends that meet at a seam. So the corners tell which
/// way round each leg goes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    topology: Topology,
    pub corners: Vec<Pos>,
    /// The indexes of the corners that a link leads to, in rising order.
    links: Vec<usize>,
    /// The stretches of corners at which [`Self::straighten`] has nothing to gain, in rising order.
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
        if self.by_link { 1 } else { self.topology.leg(self.from, self.to).1 }
    }

    #[inline]
    pub fn dir(self) -> Dir {
        self.topology.leg(self.from, self.to).0
    }

    /// Whether it is a link or a step over a seam, of which every format keeps both ends.
    #[inline]
    pub fn is_leap(self) -> bool {
        self.by_link || self.topology.meet_at_seam(self.from, self.to)
    }

    /// The positions that a leg without a link enters.
    pub fn entered(self) -> impl Iterator<Item = Pos> {
        let dir = self.dir();
        (1..=self.steps()).map(move |steps| self.topology.run(self.from, dir, steps))
    }

    /// This leg, made longer or shorter so that it ends at `to`.
    pub fn up_to(self, to: Pos) -> Self {
        Self { to, ..self }
    }

    /// Each of its steps, as a leg of its own.
    pub fn single_steps(self) -> impl Iterator<Item = Self> {
        let (dir, steps) = (self.dir(), self.steps());
        let at = move |taken: i32| if taken == steps { self.to } else { self.topology.run(self.from, dir, taken) };
        (0..steps).map(move |taken| Self { from: at(taken), to: at(taken + 1), ..self })
    }

    #[inline(always)]
    pub fn cost(self, scene: &Scene, budget: &mut Budget) -> Result<u64, Stop> {
        if self.by_link {
            let links = scene.view.links_from(self.from);
            budget.spend(links.len() as u64 / 16)?;
            let taken = links.iter().filter(|link| link.there == self.to);
            return Ok(taken.map(|link| scene.scale().units(link.cost)).min().unwrap_or(0));
        }
        let (topology, (dir, steps)) = (self.topology, self.topology.leg(self.from, self.to));
        budget.spend(steps as u64 / 8 + scene.take_work())?;
        if steps > 2 && scene.is_even_between(self.from, self.to) {
            return Ok(steps as u64 * topology.step_cost(scene.scale().cheapest, dir));
        }
        if scene.has(Features::EDGE_COSTS) {
            return Ok((0..steps).map(|taken| scene.step_cost(topology.run(self.from, dir, taken), dir)).sum());
        }
        let mut cost = 0;
        for taken in 1..=steps {
            cost += topology.step_cost(scene.costs_onto(topology.run(self.from, dir, taken)), dir);
        }
        Ok(cost)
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
    pub fn traced_back<S: State>(topology: Topology, nodes: &Nodes<S>, end: S) -> Self {
        let (mut path, mut state) = (Self::at(topology, end.position()), end);
        while let Some(node) = nodes.get(state).filter(|node| node.parent() != state) {
            let parent = node.parent().position();
            if node.by_link() {
                path.links.push(path.corners.len());
                path.corners.push(parent);
            } else {
                path.go(topology.bend(parent, state.position()));
                path.go(parent);
            }
            state = node.parent();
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

    /// Goes on in a line to `to`, by the shorter way round.
    #[inline]
    pub fn go(&mut self, to: Pos) {
        match self.topology {
            Topology::Square(rule) => self.add_leg(Topology::Square(rule), to),
            topology => self.go_along(topology.direction(self.end(), to), topology.steps_between(self.end(), to)),
        }
    }

    /// Goes on by so many `steps` in one direction.
    #[inline]
    pub fn go_along(&mut self, dir: Dir, steps: i32) {
        self.topology.specialised(
            #[inline(always)]
            |topology| {
                let from = self.end();
                let to = topology.unrolled().run(from, dir, steps);
                if topology.seams().fold(to) == to && !topology.meet_at_seam(from, to) {
                    return self.add_leg(topology, to);
                }
                (1..=steps).for_each(|taken| self.add_leg(topology, topology.run(from, dir, taken)));
            },
        );
    }

    /// Adds a leg to `to`, or makes the last one longer. `topology` is the path's own.
    #[inline(always)]
    fn add_leg(&mut self, topology: Topology, to: Pos) {
        let by_link = self.links.last() == Some(&(self.corners.len() - 1));
        let is_one_leg = |before: Pos, end: Pos| {
            topology.unrolled().direction(before, end) == topology.unrolled().direction(end, to)
                && !(topology.meet_at_seam(before, end)
                    || topology.meet_at_seam(end, to)
                    || topology.meet_at_seam(before, to))
        };
        match &mut self.corners[..] {
            [.., end] if *end == to => {}
            [.., before, end] if is_one_leg(*before, *end) && !by_link => *end = to,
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
        self.topology.leg(self.corners[self.corners.len().saturating_sub(2)], self.end()).0
    }

    /// Goes on through `corners`, each of which but the last is a turn. None may lie beyond a seam.
    #[inline]
    pub fn follow(&mut self, mut corners: impl Iterator<Item = Pos>) {
        if let Some(first) = corners.next() {
            self.go(first);
            self.corners.extend(corners);
        }
    }

    pub fn legs(&self) -> impl Iterator<Item = Leg> {
        self.legs_on(self.topology)
    }

    /// The legs, for a loop that is specialised for `topology`, which is the path's own.
    #[inline(always)]
    fn legs_on(&self, topology: Topology) -> impl Iterator<Item = Leg> {
        let mut links = self.links.iter().peekable();
        self.corners.windows(2).zip(1..).map(move |(ends, index)| Leg {
            topology,
            from: ends[0],
            to: ends[1],
            by_link: links.next_if_eq(&&index).is_some(),
        })
    }

    pub fn steps(&self) -> u64 {
        self.topology.specialised(
            #[inline(always)]
            |topology| self.legs_on(topology).map(|leg| leg.steps() as u64).sum(),
        )
    }

    /// Its changes of direction, for a unit that faces `heading` at its start and no way after a link.
    pub fn turns(&self, mut heading: Dir) -> u64 {
        let is_turn = |leg: &Leg| {
            let before = std::mem::replace(&mut heading, if leg.by_link { Dir::STAY } else { leg.dir() });
            before != heading && before != Dir::STAY && heading != Dir::STAY
        };
        self.legs().filter(is_turn).count() as u64
    }

    /// What it costs where every step costs `costs`, if it has no links and each leg is the shorter way round.
    pub fn length(&self, costs: StepCosts) -> u64 {
        self.topology.specialised(
            #[inline(always)]
            |topology| self.corners.windows(2).map(|ends| topology.distance(costs, ends[0], ends[1].into())).sum(),
        )
    }

    /// What it costs in `scene`, where it must be walkable.
    pub fn cost(&self, scene: &Scene, budget: &mut Budget) -> Result<u64, Stop> {
        budget.spend(self.corners.len() as u64 / 4)?;
        if scene.is_plain() {
            return Ok(self.length(scene.scale().cheapest));
        }
        self.topology.specialised(
            #[inline(always)]
            |topology| {
                let mut cost = 0;
                for leg in self.legs_on(topology) {
                    cost += leg.cost(scene, budget)?;
                }
                Ok(cost)
            },
        )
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
