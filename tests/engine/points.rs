//! Movement points, written out as plainly as they can be, and drawn at random.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use fastrand::Rng;
use gridway::engine::{LastStep, MovementPoints, Point};

use crate::oracle::{Oracle, World};
use crate::random::{one_in, pick};

/// How a unit stands in its turn.
#[derive(Clone, Copy, Debug)]
pub struct Purse {
    rules: MovementPoints,
    /// Since its start, with the points that were lost.
    pub gone: f64,
    left: f64,
    /// What it had when this turn began.
    whole: f64,
    has_stopped: bool,
}

impl Purse {
    pub fn new(rules: MovementPoints) -> Self {
        let left = rules.left.unwrap_or(rules.per_turn);
        Self { rules, gone: 0.0, left, whole: left, has_stopped: false }
    }

    fn in_next_turn(self) -> Self {
        let whole = self.rules.per_turn;
        Self { gone: self.gone + self.left, left: whole, whole, has_stopped: false, ..self }
    }

    /// The purse after a step in this turn, if the step can be taken in it.
    fn pay(self, cost: f64, enters_stop: bool) -> Option<Self> {
        let is_exact = (cost - self.left).abs() <= 1e-6 * self.whole;
        let may_overspend = self.rules.last_step == LastStep::Any && self.left > 0.0;
        if self.has_stopped || !(cost <= self.left || (is_exact && self.left > 0.0) || may_overspend) {
            return None;
        }
        let paid = if is_exact || enters_stop { self.left } else { cost.min(self.left) };
        Some(Self { gone: self.gone + paid, left: self.left - paid, has_stopped: enters_stop, ..self })
    }

    /// The purse after a step that is taken as soon as it can be, and whether the unit had to end its turn for it.
    pub fn step(self, cost: f64, enters_stop: bool) -> Option<(Self, bool)> {
        let now = self.pay(cost, enters_stop).map(|purse| (purse, false));
        now.or_else(|| Some((self.in_next_turn().pay(cost, enters_stop)?, true)))
    }
}

impl Oracle<'_> {
    /// The fewest points that go by from `start` to each position, in reading order. It goes on from the first three
    /// arrivals at a position, so it does not take for granted that the first is best.
    pub fn fewest_points(&self, start: Point, rules: MovementPoints, stops: &HashSet<Point>) -> Vec<Option<f64>> {
        let (mut least, mut arrivals) = (vec![None; self.world.terrain.len()], vec![0; self.world.terrain.len()]);
        let (mut purses, mut open) = (vec![Purse::new(rules)], BinaryHeap::from([Reverse((0_u64, 0, start))]));
        while let Some(Reverse((_, number, at))) = open.pop() {
            let (purse, index) = (purses[number], self.world.index(at));
            least[index].get_or_insert(purse.gone);
            arrivals[index] += 1;
            for (to, cost) in if arrivals[index] <= 3 { self.moves(at) } else { Vec::new() } {
                if let Some((purse, _)) = purse.step(cost, stops.contains(&to)) {
                    open.push(Reverse((purse.gone.to_bits(), purses.len(), to)));
                    purses.push(purse);
                }
            }
        }
        least
    }
}

pub fn random_points(rng: &mut Rng, world: &World) -> MovementPoints {
    let step = world.straight_cost * world.costs[0].unwrap_or(1.0);
    let per_turn = step * pick(rng, &[0.5, 1.0, 2.0, 3.0, 3.0, 4.5, 7.0, 30.0]);
    let left = (!one_in(rng, 3)).then(|| per_turn * pick(rng, &[0.0, 0.25, 0.5, 1.0]));
    MovementPoints { per_turn, left, last_step: pick(rng, &[LastStep::Paid, LastStep::Any]) }
}
