//! Finds out from the goal's side that it is walled in, as a surrounded player is.

use super::Rects;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::view::scene::Scene;

/// A pocket counts only if it stays within this many cells of the goal's middle.
const RADIUS: i32 = 31;
const SIDE: usize = 2 * RADIUS as usize + 1;
const MAX_GOALS: usize = 8;

/// Positions that cannot be reached from a start.
pub(crate) struct Pocket {
    corner: Pos,
    rows: [u64; SIDE],
}

impl Pocket {
    /// Returns its positions among the 64 from `column * 64` of row `y`, a bit for each.
    pub fn word(&self, y: i32, column: i32) -> u64 {
        let row = self.rows.get((y - self.corner.y) as usize).copied().unwrap_or(0);
        let shift = self.corner.x - column * 64;
        if shift >= 0 { row.unbounded_shl(shift as u32) } else { row.unbounded_shr(shift.unsigned_abs()) }
    }
}

/// Whether a short walk backward from the goal proves that no path from `start` leads there.
pub(crate) fn is_walled_in(scene: &Scene, goal: &Rects, start: Pos, budget: &mut Budget) -> Result<bool, Stop> {
    if goal.all().len() > MAX_GOALS {
        return Ok(false);
    }
    for rect in goal.all() {
        if pocket(scene, *rect, start, budget)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Walks backward from `goal`. Returns all the positions that lead there, unless they include `start` or lie far off.
pub(crate) fn pocket(scene: &Scene, goal: Rect, start: Pos, budget: &mut Budget) -> Result<Option<Pocket>, Stop> {
    let middle = Pos::new((goal.min.x + goal.max.x) / 2, (goal.min.y + goal.max.y) / 2);
    let window = Rect::from(middle).grown(RADIUS, RADIUS);
    if goal.clip(window) != goal {
        return Ok(None);
    }
    let (rules, topology) = (scene.move_rules(), scene.topology());
    let mut seen = [0_u64; SIDE];
    budget.spend(goal.cells() / 16)?;
    // Depth first, so that an open goal is left behind in a few steps.
    let mut stack: Vec<Pos> = goal.positions().filter(|pos| rules.free.get(*pos)).collect();
    while let Some(pos) = stack.pop() {
        if pos == start || !window.contains(pos) {
            return Ok(None);
        }
        let (row, bit) = (&mut seen[(pos.y - window.min.y) as usize], 1 << (pos.x - window.min.x));
        if *row & bit != 0 {
            continue;
        }
        *row |= bit;
        let links = scene.view.links_to(pos);
        budget.spend(1 + links.len() as u64 / 8)?;
        let from_start = if topology.steps_between(pos, start) == 1 { topology.direction(pos, start).bit() } else { 0 };
        stack.extend(rules.steps_into(pos, rules.around(pos) | from_start).map(|dir| topology.step(pos, dir)));
        stack.extend(links.iter().map(|link| link.there).filter(|from| *from == start || rules.free.get(*from)));
    }
    Ok(Some(Pocket { corner: window.min, rows: seen }))
}
