//! The free position nearest to a point.

use super::flood::{FloodStart, flood};
use super::pathfinder::Pathfinder;
use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Point, Pos};
use crate::engine::goal::Rects;
use crate::engine::moves::steps::Neighbours;
use crate::engine::search::best_first::Observer;
use crate::engine::view::scene::Scene;

#[derive(Clone, Debug, PartialEq)]
pub struct NearestQuery {
    pub point: Point,
    pub reachable_from: Option<Point>,
}

/// Ends a flood at one position.
struct Until(Pos);

impl Observer<Pos> for Until {
    #[inline]
    fn expanding(&mut self, pos: Pos, _: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        Ok((pos == self.0).then_some(0))
    }
}

impl NearestQuery {
    /// Returns the nearest on the point's floor in a straight line, and the first in reading order of equals.
    pub fn answer(&self, on: &Pathfinder, scratch: &mut Scratch, budget: &mut Budget) -> Result<Option<Point>, Stop> {
        let (scene, frame) = (&on.scene, on.scene.frame());
        let point = Rects::one(frame.pos(self.point).map_err(|fault| fault.at("/point"))?.into());
        let nearest = match self.reachable_from {
            Some(start) => {
                let start = frame.pos(start).map_err(|fault| fault.at("/reachable_from"))?;
                nearest_reachable(&*scene.cleared_at(start, budget)?, &point, start, scratch, budget)?
            }
            None => first_nearest(scene, &point, budget, |y, column| scene.passability().free.rows.word(y, column))?,
        };
        Ok(nearest.map(|pos| frame.point(pos)))
    }
}

/// The first of the nearest among the positions that have a bit in `word(y, column)`.
fn first_nearest(
    scene: &Scene,
    point: &Rects,
    budget: &mut Budget,
    word: impl Fn(i32, i32) -> u64,
) -> Result<Option<Pos>, Stop> {
    let floor = scene.view.map.floor_of(point.hull.min);
    if floor.is_empty() {
        return Ok(None);
    }
    Ok(point.nearest_marked(scene.topology(), floor, None, budget, word)?.first().map(|run| run.min))
}

fn nearest_reachable(
    scene: &Scene,
    point: &Rects,
    start: Pos,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<Option<Pos>, Stop> {
    let components = scene.components(budget)?;
    let labels = scene.labels_from(start, components, budget)?;
    let nearest = first_nearest(scene, point, budget, |y, column| components.word(y, column, &labels))?;
    // Where steps may be one-way, the labels do not prove that there is a path, so a flood has to.
    let Some(candidate) = nearest.filter(|_| scene.view.may_have_one_way_steps()) else {
        return Ok(nearest);
    };
    let nodes = flood(
        scene,
        Neighbours::<false>::pruned(scene),
        FloodStart::Start(start),
        u64::MAX,
        Until(candidate),
        scratch,
        budget,
    )?;
    if nodes.get(candidate).is_some() {
        return Ok(Some(candidate));
    }
    budget.spend(nodes.opened() / 4)?;
    let floor = scene.view.map.floor_of(candidate);
    let free = nodes.iter().map(|(pos, _)| pos).filter(|pos| scene.passability().is_free(*pos) && floor.contains(*pos));
    Ok(free.min_by_key(|pos| (point.squared_distance(scene.topology(), *pos), *pos)))
}
