//! Dijkstra's algorithm from or to some positions, for the questions that want many costs at once.

use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::search::best_first::{BestFirst, Observer, Successors};
use crate::engine::search::nodes::{Nodes, Spread};
use crate::engine::view::scene::Scene;

/// Where a flood begins.
pub(super) enum FloodStart<'a> {
    /// For one that runs forward. It may be blocked.
    Start(Pos),
    /// For one that runs backward. Only those positions count that are free on the map.
    Rects(&'a [Rect]),
}

/// Floods by `steps` as far as `max_cost`, and returns the nodes that it reached.
pub(super) fn flood<'a>(
    scene: &Scene,
    steps: impl Successors<Pos>,
    source: FloodStart,
    max_cost: u64,
    observer: impl Observer<Pos>,
    scratch: &'a mut Scratch,
    budget: &mut Budget,
) -> Result<&'a Nodes<Pos>, Stop> {
    let space = scratch.search.bucketed(scene.bounds(), max_cost, scene.scale().flood_width(), Spread::Dense);
    let mut search = BestFirst::new(space, steps, (), observer);
    match source {
        FloodStart::Start(start) => search.seed(start),
        FloodStart::Rects(rects) => search.seed_all(rects, |pos| scene.view.passability.is_free(pos), budget)?,
    }
    search.run(u64::MAX, budget)?;
    search.was_cut()?;
    Ok(search.into_nodes())
}
