//! Which lines a smooth path may take, and what they cost.

use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::path::{Leg, Path};
use crate::engine::topology::Topology;
use crate::engine::view::passability::Passability;
use crate::engine::view::scene::Scene;

/// Costs that differ by less than this share are the same, but for rounding.
const ROUNDING: f64 = 1e-9;

/// A point of a smooth path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    pub pos: Pos,
    /// Its place on the grid path, in steps from the start. This is kept up to date only where costs differ.
    pub steps: u64,
    pub arrival: Approach,
}

/// How a smooth path gets to a knot.
#[derive(Clone, Copy, Debug)]
pub(super) enum Approach {
    /// It starts there, or a link leads there.
    Appears,
    OverSeam,
    /// By steps in one direction that have edge costs, which no other line would pay.
    ByEdges,
    Along(Line),
}

impl Knot {
    /// The line that leads to it, if one does.
    pub fn line(&self) -> Option<Line> {
        if let Approach::Along(line) = self.arrival { Some(line) } else { None }
    }
}

/// One straight line, or several in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    /// The dearest step onto any position of the stretch of the grid path that it replaces.
    pub dearest: u64,
    /// Its length times the mean cost of the positions that it enters, where the cheapest cost 1.
    pub cost: f64,
}

impl Line {
    pub const NONE: Self = Self { dearest: 0, cost: 0.0 };

    pub fn and(self, next: Self) -> Self {
        Self { dearest: self.dearest.max(next.dearest), cost: self.cost + next.cost }
    }
}

/// A scene, and the grid path through it that is being smoothed.
pub(super) struct SmoothingGround<'a> {
    pub scene: &'a Scene,
    /// Lines cross no seam, so this is unrolled.
    pub topology: Topology,
    /// Whether all free positions cost the same.
    pub is_even: bool,
    /// Lines keep off the positions that are blocked here too, but may touch their corners.
    keeps_off: Option<&'a Passability>,
    corners: Vec<OnPath>,
}

/// A position of the grid path.
#[derive(Clone, Copy)]
pub(super) struct OnPath {
    pub pos: Pos,
    /// How many steps lead to it.
    pub steps: u64,
}

impl<'a> SmoothingGround<'a> {
    /// Returns the ground, with a knot for each corner of `path`.
    pub fn with_knots(
        path: &Path,
        scene: &'a Scene,
        keeps_off: Option<&'a Passability>,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<Knot>), Stop> {
        let (topology, is_even) = (scene.topology().unrolled(), scene.is_even());
        let mut ground = Self { scene, topology, is_even, keeps_off, corners: Vec::with_capacity(path.corners.len()) };
        let mut knots = Vec::with_capacity(path.corners.len());
        ground.corners.push(OnPath { pos: path.corners[0], steps: 0 });
        knots.push(Knot { pos: path.corners[0], steps: 0, arrival: Approach::Appears });
        for leg in path.legs() {
            budget.spend(1 + if is_even { 0 } else { leg.steps() as u64 / 4 + scene.take_work() })?;
            if leg.is_leap() || !scene.has(Features::EDGE_COSTS) {
                ground.add_knot(&mut knots, leg, false);
                continue;
            }
            let steps: Vec<_> =
                leg.single_steps().map(|step| (step, scene.has_edge_cost(step.from, leg.dir()))).collect();
            for run in steps.chunk_by(|a, b| a.1 == b.1) {
                ground.add_knot(&mut knots, run[0].0.up_to(run[run.len() - 1].0.to), run[0].1);
            }
        }
        Ok((ground, knots))
    }

    fn add_knot(&mut self, knots: &mut Vec<Knot>, leg: Leg, has_edge_costs: bool) {
        let before = knots[knots.len() - 1].steps;
        let steps = before + leg.steps() as u64;
        self.corners.push(OnPath { pos: leg.to, steps });
        let arrival = match leg.is_leap() {
            true if leg.by_link => Approach::Appears,
            true => Approach::OverSeam,
            false if has_edge_costs => Approach::ByEdges,
            false => Approach::Along(self.line(leg.from, leg.to, self.dearest_between(before, steps))),
        };
        knots.push(Knot { pos: leg.to, steps, arrival });
    }

    /// Whether a line that may cross nothing dearer than `dearest` may enter a position on or beside the map.
    #[inline]
    pub fn is_usable(&self, pos: Pos, dearest: u64) -> bool {
        self.scene.passability().is_free(pos)
            && self.keeps_off.is_none_or(|open| open.is_free(pos))
            && (self.is_even || self.scene.costs_onto(pos).straight <= dearest)
    }

    /// Follows a line that may cross nothing dearer than `dearest`. Returns the position at which it is blocked, or
    /// `None` if the line is clear.
    #[inline]
    pub fn blocker(&self, from: Pos, to: Pos, dearest: u64, budget: &mut Budget) -> Result<Option<Pos>, Stop> {
        let is_plain = self.keeps_off.is_none() && (self.is_even || self.scene.is_even_between(from, to));
        let blocker = match is_plain {
            // Such a line would be read as a step over the seam.
            _ if self.scene.topology().meet_at_seam(from, to) => Some(from),
            true => self.scene.line_stop(from, to),
            false => self.scene.move_rules().line_stop(
                (from, to),
                |pos| self.is_usable(pos, dearest),
                |pos, dir| !self.scene.has_edge_cost(pos, dir),
            ),
        };
        let followed = self.topology.steps_between(from, blocker.unwrap_or(to)) as u64;
        budget.spend(1 + followed / if is_plain { 16 } else { 4 } + self.scene.take_work())?;
        Ok(blocker)
    }

    /// Measures a clear line to a free position.
    pub fn line(&self, from: Pos, to: Pos, dearest: u64) -> Line {
        let length = self.topology.line_length(from, to);
        if self.is_even {
            return Line { dearest, cost: length };
        }
        let (scene, price) = (self.scene, |pos: Pos| self.scene.costs_onto(pos).straight);
        let (mut sum, mut count) = (price(to) as f64, 1.0);
        // Along an edge of hexagons, this counts a side that may be entered.
        scene.topology().follows_line(from, to, |pos, _| {
            let entered = (pos != from && scene.passability().is_free(pos)).then(|| price(pos));
            let Some(price) = entered.filter(|price| *price <= dearest) else { return pos == from };
            (sum, count) = (sum + price as f64, count + 1.0);
            true
        });
        Line { dearest, cost: length * sum / count / scene.scale().cheapest.straight as f64 }
    }

    /// Returns `to` as it is reached by the clear line from `from`, unless that costs more than the `old` lines.
    pub fn in_place_of(&self, old: Line, from: Knot, to: Knot) -> Option<Knot> {
        let line = self.line(from.pos, to.pos, old.dearest);
        (line.cost <= old.cost * (1.0 + ROUNDING)).then_some(Knot { arrival: Approach::Along(line), ..to })
    }

    /// The length in cells of the way from one knot to the next. A link has none.
    pub fn length(&self, from: Knot, to: Knot) -> f64 {
        match to.arrival {
            Approach::Appears => 0.0,
            Approach::OverSeam => self.scene.topology().line_length(from.pos, to.pos),
            Approach::ByEdges | Approach::Along(_) => self.topology.line_length(from.pos, to.pos),
        }
    }

    /// What the dearest position of a [`Self::stretch`] costs to enter by a straight step.
    pub fn dearest_between(&self, after: u64, up_to: u64) -> u64 {
        if self.is_even {
            return self.scene.scale().cheapest.straight;
        }
        self.stretch(after, up_to).map(|at| self.scene.costs_onto(at.pos).straight).max().unwrap_or(0)
    }

    /// The positions that the grid path enters with its steps from number `after + 1` to number `up_to`. None of those
    /// steps may be a link or cross a seam.
    pub fn stretch(&self, after: u64, up_to: u64) -> impl Iterator<Item = OnPath> {
        let first = self.corners.partition_point(|corner| corner.steps <= after) - 1;
        self.corners[first..].windows(2).take_while(move |leg| leg[0].steps < up_to).flat_map(move |leg| {
            let (from, to) = (leg[0], leg[1]);
            let dir = self.topology.direction(from.pos, to.pos);
            (after.max(from.steps) + 1..=up_to.min(to.steps))
                .map(move |steps| OnPath { pos: self.topology.run(from.pos, dir, (steps - from.steps) as i32), steps })
        })
    }
}
