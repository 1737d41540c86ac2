//! Dijkstra's algorithm from or to some positions, for the questions that want many costs at once.

use super::scratch::Scratch;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::moves::steps::Neighbours;
use crate::engine::search::best_first::{BestFirst, Observer};
use crate::engine::search::nodes::{Nodes, Spread};

/// Floods as far as `max_cost`: from the positions of `seeds`, or `BACKWARD` to those of them that are not blocked
/// on the map. Returns the nodes that it reached.
pub(super) fn flood<'a, const BACKWARD: bool>(
    neighbours: Neighbours<BACKWARD>,
    (seeds, max_cost): (&[Rect], u64),
    observer: impl Observer<Pos>,
    scratch: &'a mut Scratch,
    budget: &mut Budget,
) -> Result<&'a Nodes<Pos>, Stop> {
    let scene = neighbours.scene;
    let space = scratch.search.bucketed(scene.bounds(), max_cost, scene.scale().least, Spread::Dense);
    let mut search = BestFirst::new(space, neighbours, (), observer);
    search.seed_all(seeds, |pos| !BACKWARD || scene.view.passability.is_free(pos), budget)?;
    search.run(u64::MAX, budget)?;
    search.was_cut()?;
    drop(search);
    Ok(&scratch.search.nodes)
}
