//! Slides the steps over seams to where the string wants to cross them.

use super::LEAST_GAIN;
use super::ground::{Approach, Knot, SmoothingGround};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Seams};

/// Moves each step over a seam along it, while that shortens the lines on either side. Returns whether any has moved.
///
/// Where costs differ, the steps stay where the cheapest path has them.
pub(super) fn slide(knots: &mut Vec<Knot>, ground: &SmoothingGround, budget: &mut Budget) -> Result<bool, Stop> {
    if ground.scene.topology().seams() == Seams::NONE || !ground.is_even {
        return Ok(false);
    }
    let mut has_moved = false;
    for far in 1..knots.len() {
        if !matches!(knots[far].arrival, Approach::OverSeam) {
            continue;
        }
        let (near, next) = (far - 1, knots.get(far + 1).filter(|next| next.line().is_some()).map(|next| next.pos));
        let crossing = Crossing { ground, before: knots[near].line().map(|_| knots[near - 1].pos), after: next };
        let Some(step) = crossing.better_than([knots[near].pos, knots[far].pos], budget)? else { continue };
        [knots[near].pos, knots[far].pos] = step;
        for end in (near..knots.len().min(far + 2)).step_by(2) {
            if let Some(old) = knots[end].line() {
                knots[end].arrival = Approach::Along(ground.line(knots[end - 1].pos, knots[end].pos, old.dearest));
            }
        }
        has_moved = true;
    }
    knots.dedup_by_key(|knot| knot.pos);
    Ok(has_moved)
}

/// A step over a seam, with the knots that lines join it to. An end of the step that has no such line stays in place.
struct Crossing<'a> {
    ground: &'a SmoothingGround<'a>,
    before: Option<Pos>,
    after: Option<Pos>,
}

impl Crossing<'_> {
    /// Tries shifts along the seam, from long ones to short ones. Returns the ends of the best step, if it is new.
    fn better_than(&self, first: [Pos; 2], budget: &mut Budget) -> Result<Option<[Pos; 2]>, Stop> {
        let (scene, mut best) = (self.ground.scene, first);
        let (topology, bounds) = (scene.topology(), scene.bounds());
        let runs_down = (first[0].x - first[1].x).abs() > 1;
        let longest = (if runs_down { bounds.height() } else { bounds.width() }).ilog2();
        for shift in (0..=longest).rev().flat_map(|power| [1 << power, -1 << power]).chain([0]) {
            let Pos { x, y } = best[0];
            let near = if runs_down { Pos::new(x, y + shift) } else { Pos::new(x + shift, y) };
            if !bounds.contains(near) {
                continue;
            }
            budget.spend(2)?;
            for step in scene.move_rules().steps_from(near).map(|dir| [near, topology.step(near, dir)]) {
                if topology.meet_at_seam(step[0], step[1])
                    && self.length(step) < self.length(best) - LEAST_GAIN
                    && self.joins(self.before, first[0], step[0], |knot| (knot, step[0]), budget)?
                    && self.joins(self.after, first[1], step[1], |knot| (step[1], knot), budget)?
                {
                    best = step;
                }
            }
        }
        Ok((best != first).then_some(best))
    }

    fn length(&self, [near, far]: [Pos; 2]) -> f64 {
        let line = |knot: Option<Pos>, end: Pos| knot.map_or(0.0, |knot| self.ground.topology.line_length(knot, end));
        line(self.before, near) + self.ground.scene.topology().line_length(near, far) + line(self.after, far)
    }

    /// Whether an end of the step may move from `old` to `new`, so that it has this `line` with its `knot`.
    fn joins(
        &self,
        knot: Option<Pos>,
        old: Pos,
        new: Pos,
        line: impl Fn(Pos) -> (Pos, Pos),
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        let Some(knot) = knot.filter(|_| new != old) else { return Ok(new == old) };
        let (from, to) = line(knot);
        Ok(self.ground.is_usable(new, u64::MAX) && self.ground.blocker(from, to, u64::MAX, budget)?.is_none())
    }
}
