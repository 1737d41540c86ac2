//! Successors for a unit that has so many movement points in each turn.
//!
//! A node's G counts the points that have gone by, with those lost at the ends of turns. That also says how many are
//! left in the current turn. A unit that gets somewhere sooner is never worse off, as it could wait there. So one node
//! for each position is enough, and the usual search is exact.

use super::stops::StopZones;
use crate::engine::fault::Fault;
use crate::engine::geometry::Pos;
use crate::engine::search::best_first::{Frontier, Heuristic, MAX_COST, Successors};
use crate::engine::view::cost_scale::CostScale;

/// Steps fit a turn exactly if they differ from its points by at most one part in so many. The number is just under a
/// million, so that three steps of 0.333333 take one point.
const PARTS: u64 = 999_000;

/// What becomes of a step that costs more than is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LastStep {
    /// The step waits for the next turn.
    #[default]
    Paid,
    /// Whatever is left pays for it.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MovementPoints {
    pub per_turn: f64,
    /// The points that are left in this turn. By default that is `per_turn`.
    pub left: Option<f64>,
    pub last_step: LastStep,
}

/// [`MovementPoints`] in a scene's units of cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScaledPoints {
    pub per_turn: u64,
    /// The points of the first turn.
    first: u64,
    pub last_step: LastStep,
}

/// The turn that a unit is in after some points have gone by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    /// The points that have gone by when it ends.
    end: u64,
    /// The points that the turn begins with.
    points: u64,
}

/// One step or link, as it bears on movement points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PaidStep {
    pub cost: u64,
    pub leaves_stop: bool,
    pub enters_stop: bool,
}

/// When a step is taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taken {
    /// Whether the unit ends its turn first.
    pub in_next_turn: bool,
    /// The points that have gone by after it.
    pub gone: u64,
}

impl ScaledPoints {
    pub fn new(MovementPoints { per_turn, left, last_step }: MovementPoints, scale: &CostScale) -> Result<Self, Fault> {
        if !(per_turn > 0.0 && per_turn.is_finite()) {
            return Err(Fault::field("/movement_points/per_turn", format!("per_turn must be above 0, not {per_turn}")));
        }
        let left = left.unwrap_or(per_turn);
        Fault::unless_within("left", left, 0.0, per_turn).map_err(|fault| fault.at("/movement_points"))?;
        let units = |points: f64| scale.units(points).clamp((points > 0.0).into(), MAX_COST);
        Ok(Self { per_turn: units(per_turn), first: units(left), last_step })
    }

    /// A unit that has just spent its last point is still in that turn.
    #[inline]
    pub fn turn_after(self, gone: u64) -> Turn {
        match gone.checked_sub(self.first) {
            None | Some(0) => Turn { end: self.first, points: self.first },
            Some(later) => Turn { end: self.first + later.next_multiple_of(self.per_turn), points: self.per_turn },
        }
    }

    /// Takes a step after `gone` points, which is in `turn`. Returns `None` if no turn has enough points for it.
    #[inline(always)]
    pub fn take(self, gone: u64, turn: Turn, step: PaidStep) -> Option<Taken> {
        // Even a free link must wait after a stop, and one unit shows that it has.
        let cost = step.cost.max(step.leaves_stop.into());
        let fits = |from: u64, Turn { end, points }: Turn| {
            let is_paid = from + cost <= end + points / PARTS || self.last_step == LastStep::Any;
            let ends_turn = step.enters_stop || from + cost + points / PARTS >= end;
            (cost == 0 || (from < end && is_paid)).then_some(if ends_turn { end } else { from + cost })
        };
        let next = Turn { end: turn.end + self.per_turn, points: self.per_turn };
        let now = fits(gone, turn).map(|gone| Taken { in_next_turn: false, gone });
        now.or_else(|| fits(turn.end, next).map(|gone| Taken { in_next_turn: true, gone }))
    }

    /// The fewest points that go by on a way that costs at least `cost`, if it begins after `gone` points. The last
    /// step of a turn takes at most `longest_step` off that cost.
    #[inline]
    fn at_least(self, gone: u64, cost: u64, longest_step: u64) -> u64 {
        // This allows for steps that fit only to one part in a million.
        let cost = cost - (cost >> 18);
        if self.last_step == LastStep::Paid {
            return cost;
        }
        let left = self.turn_after(gone).end - gone;
        let later = cost.saturating_sub(left + if left > 0 { longest_step } else { 0 });
        let a_turn = self.per_turn + longest_step;
        cost.min(left) + later / a_turn * self.per_turn + (later % a_turn).min(self.per_turn)
    }
}

/// Wraps successors, whose costs become the points that go by. They must take single steps, in every order.
pub(crate) struct Spending<'a, X> {
    pub steps: X,
    pub points: ScaledPoints,
    /// Entering a stop spends the rest of the turn.
    pub stops: Option<&'a StopZones>,
}

impl<X: Successors<Pos>> Successors<Pos> for Spending<'_, X> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        let (points, stops, gone) = (self.points, self.stops, frontier.cost_so_far());
        let leaves_stop = stops.is_some_and(|stops| stops.holds(pos));
        let mut payer = Payer { frontier, points, stops, gone, turn: points.turn_after(gone), leaves_stop };
        self.steps.expand(pos, parent, &mut payer)
    }
}

/// Passes on each step from one node with the points that go by on it, and drops the steps that no turn can pay for.
struct Payer<'a, F> {
    frontier: &'a mut F,
    points: ScaledPoints,
    stops: Option<&'a StopZones>,
    gone: u64,
    turn: Turn,
    leaves_stop: bool,
}

impl<F: Frontier<Pos>> Frontier<Pos> for Payer<'_, F> {
    #[inline(always)]
    fn reach(&mut self, to: Pos, cost: u64, by_link: bool) {
        let enters_stop = self.stops.is_some_and(|stops| stops.holds(to));
        let step = PaidStep { cost, leaves_stop: self.leaves_stop, enters_stop };
        if let Some(taken) = self.points.take(self.gone, self.turn, step) {
            self.frontier.reach(to, taken.gone - self.gone, by_link);
        }
    }

    #[inline(always)]
    fn cost_so_far(&self) -> u64 {
        self.gone
    }
}

/// Turns a lower bound on the cost of the rest of the way into one on the points that will go by.
pub(crate) struct InPoints<H> {
    pub costs: H,
    pub points: ScaledPoints,
    /// The most that one step or link counts for in that bound.
    pub longest_step: u64,
}

impl<H: Heuristic<Pos>> Heuristic<Pos> for InPoints<H> {
    const HAS_GAPS: bool = H::HAS_GAPS;

    /// Without G, this is for a unit at the start of its first turn.
    fn estimate(&self, pos: Pos) -> u64 {
        self.estimate_after(pos, 0)
    }

    #[inline(always)]
    fn estimate_after(&self, pos: Pos, g: u64) -> u64 {
        self.points.at_least(g, self.costs.estimate(pos), self.longest_step)
    }

    fn work(&self) -> u64 {
        self.costs.work()
    }
}
