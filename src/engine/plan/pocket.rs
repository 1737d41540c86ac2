//! Finds out from the goal's side that it is walled in, as a surrounded player is.

use crate::engine::geometry::{Dirs, Pos, Rect};
use crate::engine::scene::Scene;
use crate::engine::search::goal::Rects;

/// A pocket counts only if it stays within this many cells of the goal's middle.
const RADIUS: i32 = 31;
const SIDE: usize = 2 * RADIUS as usize + 1;
const MOST_GOALS: usize = 8;

/// Whether a short walk backward from the goal proves that no path from `start` leads there.
pub(super) fn is_walled_in(scene: &Scene, goal: &Rects, start: Pos) -> bool {
    goal.all().len() <= MOST_GOALS && goal.all().iter().all(|rect| is_pocket(scene, *rect, start))
}

fn is_pocket(scene: &Scene, goal: Rect, start: Pos) -> bool {
    let middle = Pos::new((goal.min.x + goal.max.x) / 2, (goal.min.y + goal.max.y) / 2);
    let window = Rect::from(middle).grown(RADIUS, RADIUS);
    if goal.clip(window) != goal {
        return false;
    }
    let (floor, ground) = (scene.floor(), scene.ground());
    let mut seen = [0_u64; SIDE];
    // Depth first, so that an open goal is left behind in a few steps.
    let mut stack: Vec<Pos> = goal.positions().filter(|pos| ground.is_free(*pos)).collect();
    while let Some(pos) = stack.pop() {
        if pos == start || !window.contains(pos) {
            return false;
        }
        let (row, bit) = (&mut seen[(pos.y - window.min.y) as usize], 1 << (pos.x - window.min.x));
        if *row & bit != 0 {
            continue;
        }
        *row |= bit;
        let from_start = if pos.steps_to(start) == 1 { pos.toward(start).bit() } else { 0 };
        let steps: Dirs = floor.steps_into(pos, floor.free.around(pos) | from_start);
        stack.extend(steps.map(|dir| pos.step(dir)));
        let links = scene.view.links_to(pos).iter().map(|hop| hop.there);
        stack.extend(links.filter(|from| *from == start || ground.is_free(*from)));
    }
    true
}
