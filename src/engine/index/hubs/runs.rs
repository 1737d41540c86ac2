//! Straight stretches of cheapest paths, along which every distance is known without a lookup.
//!
//! If the distance falls by the whole length of a clear line, each step of that line lies on a cheapest path. So one
//! lookup far ahead of a unit can stand for many.

use crate::engine::budget::Stop;
use crate::engine::geometry::Pos;
use crate::engine::topology::Dir;
use crate::engine::topology::square::SquareGrid;

/// Each stretch that is tried is this many times as long as the last one that held.
const GROWTH: u16 = 4;
const LONGEST: u16 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub start: Pos,
    pub dir: Dir,
    pub steps: u16,
    /// If it is known: after how many more steps the line has left every cheapest path.
    pub strays_after: Option<u16>,
    /// From `start` to the goal, and the cost of a step.
    pub distance: u32,
    pub step_cost: u32,
}

impl Run {
    pub fn end(&self) -> Pos {
        self.start.run(self.dir, self.steps.into())
    }

    /// After how many of its steps it comes to `pos`, if it does.
    #[inline]
    pub fn steps_to(&self, pos: Pos) -> Option<u16> {
        let steps = self.start.steps_to(pos);
        (steps <= self.steps.into() && self.start.run(self.dir, steps) == pos).then_some(steps as u16)
    }

    #[inline]
    pub fn distance_from(&self, pos: Pos) -> Option<u32> {
        self.steps_to(pos).map(|steps| self.distance - u32::from(steps) * self.step_cost)
    }

    /// Whether it has the step from `pos` in direction `dir`.
    #[inline]
    pub fn leads_on(&self, pos: Pos, dir: Dir) -> bool {
        self.dir == dir && self.steps_to(pos).is_some_and(|steps| steps < self.steps)
    }

    /// Gives this run as many steps as a few tries can prove. It may continue the run `before` it. `has_distance` says
    /// whether the line to a position is clear, and the position has a certain distance.
    pub fn extended(
        self,
        before: Option<Self>,
        mut has_distance: impl FnMut(Pos, u64) -> Result<bool, Stop>,
    ) -> Result<Self, Stop> {
        let mut strays_after = before.and_then(|run| run.strays_after);
        let mut steps = strays_after.map_or((GROWTH * before.map_or(1, |run| run.steps)).min(LONGEST), |it| it / 2);
        while steps > 0 {
            let rest = u64::from(self.distance).checked_sub(u64::from(self.step_cost) * u64::from(steps));
            if rest.map_or(Ok(false), |rest| has_distance(Self { steps, ..self }.end(), rest))? {
                break;
            }
            (strays_after, steps) = (Some(steps), steps / 2);
        }
        Ok(Self { steps, strays_after: strays_after.map(|it| it - steps), ..self })
    }
}
