//! The rules that one path query adds to those of its unit: `pass_only`, `stop_at`, `turn_cost` and `heading`.

use std::borrow::Cow;
use std::sync::Arc;

use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::features::Features;
use crate::engine::geometry::{Area, Pos, Rect};
use crate::engine::goal::shared::Located;
use crate::engine::goal::{GoalRange, Rects, Region, ways_out};
use crate::engine::moves::stops::StopZones;
use crate::engine::path::Path;
use crate::engine::topology::Dir;
use crate::engine::view::scene::Scene;

const MAX_TURN_COST: f64 = 10_000.0;

/// As a query states them. The queries of a batch may share the lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tactics {
    /// Areas that may be crossed, but where no path ends.
    pub pass_only: Option<Arc<[Area]>>,
    /// Areas that may be entered, but not left.
    pub stop_at: Option<Arc<[Area]>>,
    pub turn_cost: f64,
    /// The digit of the direction in which the unit faces at its start.
    pub heading: Option<u64>,
}

/// The same for one start in one scene.
pub(super) struct PlacedTactics {
    /// The positions in `pass_only`, apart from the start.
    pass_only: Option<Rects>,
    stops: Option<Box<StopZones>>,
    /// In the scene's units.
    pub turn_cost: u64,
    pub heading: Dir,
}

impl Tactics {
    pub(super) fn validate(&self) -> Result<(), Fault> {
        Fault::unless_within("turn_cost", self.turn_cost, 0.0, MAX_TURN_COST)
    }

    #[inline]
    pub(super) fn place(&self, scene: &Scene, start: Pos, budget: &mut Budget) -> Result<PlacedTactics, Stop> {
        let mut placed = PlacedTactics {
            pass_only: None,
            stops: None,
            turn_cost: scene.scale().units(self.turn_cost),
            heading: self.heading.map_or(Ok(Dir::STAY), |digit| direction(digit, scene))?,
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
        Features::STOPS.when(self.stops.is_some()) | Features::TURNS.when(self.turn_cost > 0)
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
    ) -> Result<Cow<'a, Region>, Stop> {
        let ends = match &self.pass_only {
            _ if range.flees() && !located.too_near.contains(start) => Rects::one(start.into()),
            None => return Ok(Cow::Borrowed(&located.goal)),
            Some(_) if range.flees() => ways_out(&self.barred(&located.too_near), 1, scene, budget)?,
            Some(pass_only) => located.goal.rects.without(pass_only.all(), budget)?,
        };
        Ok(Cow::Owned(Region::new(ends, budget)?))
    }

    /// The positions where no path ends: those in `pass_only`, and those that are `too_near`.
    pub fn barred(&self, too_near: &Rects) -> Rects {
        let all = self.pass_only.iter().chain([too_near]).flat_map(Rects::all);
        Rects::several(all.copied().filter(|rect: &Rect| !rect.is_empty()).collect()).unwrap_or_else(Rects::none)
    }

    /// What `path` costs, with its turns.
    #[inline]
    pub fn cost(&self, path: &Path, scene: &Scene, budget: &mut Budget) -> Result<u64, Stop> {
        let turns = if self.turn_cost > 0 { path.turns(self.heading) } else { 0 };
        Ok(path.cost(scene, budget)? + turns * self.turn_cost)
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
