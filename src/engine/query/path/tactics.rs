//! The rules that one path query adds to those of its unit: `pass_only`, `stop_at`, `turn_cost`, `heading` and
//! `movement_points`.

use std::borrow::Cow;
use std::sync::Arc;

use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::features::Features;
use crate::engine::geometry::{Area, Point, Pos, Rect};
use crate::engine::goal::shared::Located;
use crate::engine::goal::{GoalRange, PositionSet, Rects, ways_out};
use crate::engine::moves::points::{MovementPoints, PaidStep, ScaledPoints};
use crate::engine::moves::stops::StopZones;
use crate::engine::path::{Leg, Path};
use crate::engine::topology::Dir;
use crate::engine::view::scene::Scene;

const MAX_TURN_COST: f64 = 10_000.0;

/// As a query states them. The queries of a batch may share the lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tactics {
    /// Areas that may be crossed, but where no path ends.
    pub pass_only: Option<Arc<[Area]>>,
    /// Areas that may be entered, but not left. With movement points, they may be left in the next turn.
    pub stop_at: Option<Arc<[Area]>>,
    pub turn_cost: f64,
    /// The digit of the direction in which the unit faces at its start.
    pub heading: Option<u64>,
    pub movement_points: Option<MovementPoints>,
}

/// The same for one start in one scene.
pub(super) struct PlacedTactics {
    /// The positions in `pass_only`, apart from the start.
    pass_only: Option<Rects>,
    stops: Option<Box<StopZones>>,
    /// In the scene's units.
    pub turn_cost: u64,
    pub heading: Dir,
    pub points: Option<ScaledPoints>,
}

impl Tactics {
    /// Refuses what does not go together, or with a trace or jump point search.
    pub(super) fn validate(&self, is_traced: bool, jumps: bool) -> Result<(), Fault> {
        Fault::unless_within("turn_cost", self.turn_cost, 0.0, MAX_TURN_COST)?;
        let (name, cause) = match (self.movement_points.is_some(), self.turn_cost > 0.0) {
            (true, true) => ("movement_points", "it does not go with turn_cost; leave out one of them"),
            (true, false) if is_traced => ("movement_points", "a trace shows costs, and no turns"),
            (true, false) if jumps => ("movement_points", "jps skips the cells on which turns end; use auto"),
            (false, true) if is_traced => ("turn_cost", "a trace shows positions, and no headings"),
            (false, true) if jumps => ("turn_cost", "jps knows no headings; use auto"),
            _ => return Ok(()),
        };
        Err(Fault::field(format!("/{name}"), format!("{name} cannot be used here: {cause}")))
    }

    #[inline]
    pub(super) fn place(&self, scene: &Scene, start: Pos, budget: &mut Budget) -> Result<PlacedTactics, Stop> {
        let mut placed = PlacedTactics {
            pass_only: None,
            stops: None,
            turn_cost: scene.scale().units(self.turn_cost),
            heading: self.heading.map_or(Ok(Dir::STAY), |digit| direction(digit, scene))?,
            points: self.movement_points.map(|points| ScaledPoints::new(points, scene.scale())).transpose()?,
        };
        if let Some(areas) = &self.pass_only
            && let Some(cells) = Rects::clipped("pass_only", areas, scene.frame(), budget)?
        {
            placed.pass_only = Some(cells.covering(scene).without(&[start.into()], budget)?);
        }
        if let Some(areas) = &self.stop_at {
            placed.stops = StopZones::new(areas, scene, start, budget)?.map(Box::new);
        }
        Ok(placed)
    }
}

fn direction(digit: u64, scene: &Scene) -> Result<Dir, Fault> {
    let dirs = scene.topology().directions();
    dirs.into_iter().find(|dir| u64::from(dir.digit() - b'0') == digit).ok_or_else(|| {
        let mut digits: Vec<String> = dirs.map(|dir| char::from(dir.digit()).into()).collect();
        digits.sort();
        let detail = format!("heading must be a direction of this map ({}; 1 is up), not {digit}", digits.join(", "));
        Fault::field("/heading", detail)
    })
}

impl PlacedTactics {
    pub fn features(&self) -> Features {
        Features::STOPS.when(self.stops.is_some())
            | Features::TURN_COST.when(self.turn_cost > 0)
            | Features::MOVEMENT_POINTS.when(self.points.is_some())
    }

    pub fn stops(&self) -> Option<&StopZones> {
        self.stops.as_deref()
    }

    /// Whether a path without links, which was found with no regard to the stops, leaves none of them.
    pub fn lets_pass(&self, path: &Path, scene: &Scene) -> bool {
        self.stops().is_none_or(|stops| path.legs().all(|leg| !stops.cut_line(scene.topology(), leg.from, leg.to)))
    }

    /// Where a path from `start` may end.
    #[inline]
    pub fn ends<'a>(
        &self,
        located: &'a Located,
        range: GoalRange,
        scene: &Scene,
        start: Pos,
        budget: &mut Budget,
    ) -> Result<Cow<'a, PositionSet>, Stop> {
        let ends = match &self.pass_only {
            _ if range.flees() && !located.too_near.contains(start) => Rects::one(start.into()),
            None => return Ok(Cow::Borrowed(&located.goal)),
            Some(_) if range.flees() => ways_out(&self.barred(&located.too_near), 1, scene, budget)?,
            Some(pass_only) => located.goal.rects.without(pass_only.all(), budget)?,
        };
        Ok(Cow::Owned(PositionSet::new(ends, budget)?))
    }

    /// The positions where no path ends: those in `pass_only`, and those that are `too_near`.
    pub fn barred(&self, too_near: &Rects) -> Rects {
        let all = self.pass_only.iter().chain([too_near]).flat_map(Rects::all);
        Rects::several(all.copied().filter(|rect: &Rect| !rect.is_empty()).collect()).unwrap_or_else(Rects::none)
    }

    /// What `path` costs with its changes of direction, or else the movement points that go by on it.
    #[inline]
    pub fn cost(&self, path: &Path, scene: &Scene, budget: &mut Budget) -> Result<u64, Stop> {
        if let Some(points) = self.points {
            return self.walk(points, path, scene, budget, drop);
        }
        let changes = if self.turn_cost > 0 { path.turns(self.heading) } else { 0 };
        Ok(path.cost(scene, budget)? + changes * self.turn_cost)
    }

    /// With movement points: where a unit on `path` stands at the end of each turn.
    pub fn turn_ends(&self, path: &Path, scene: &Scene, budget: &mut Budget) -> Result<Option<Vec<Point>>, Stop> {
        let (Some(points), mut ends) = (self.points, Vec::new()) else { return Ok(None) };
        self.walk(points, path, scene, budget, |end| ends.push(scene.frame().point(end)))?;
        ends.extend((path.corners.len() > 1).then(|| scene.frame().point(path.end())));
        budget.fit_answer(ends.len() as u64)?;
        Ok(Some(ends))
    }

    /// Returns the points that go by on `path`, or `u64::MAX` if no turn has enough for one of its steps. It calls
    /// `ends_turn` with each position at which a turn ends before the last step.
    fn walk(
        &self,
        points: ScaledPoints,
        path: &Path,
        scene: &Scene,
        budget: &mut Budget,
        mut ends_turn: impl FnMut(Pos),
    ) -> Result<u64, Stop> {
        let (is_stop, mut gone) = (|pos: Pos| self.stops().is_some_and(|stops| stops.holds(pos)), 0);
        for leg in path.legs().flat_map(Leg::single_steps) {
            let step = PaidStep {
                cost: leg.cost(scene, budget)?,
                leaves_stop: is_stop(leg.from),
                enters_stop: is_stop(leg.to),
            };
            let Some(taken) = points.take(gone, points.turn_after(gone), step) else { return Ok(u64::MAX) };
            if taken.in_next_turn {
                ends_turn(leg.from);
            }
            gone = taken.gone;
        }
        budget.spend(path.steps() / 2)?;
        Ok(gone)
    }

    /// The scene in which a path may be reshaped. Nothing may be moved onto a stop, so those are obstacles there.
    #[inline]
    pub fn for_reshaping<'a>(&self, scene: &'a Scene, budget: &mut Budget) -> Result<Cow<'a, Scene>, Stop> {
        match &self.stops {
            Some(stops) => scene.obstructed(stops.cells.all().to_vec(), budget).map(Cow::Owned),
            None => Ok(Cow::Borrowed(scene)),
        }
    }
}
