//! Where to go when no goal can be reached.

use super::{Target, Trip, gave_up};
use crate::engine::budget::Stop;
use crate::engine::path::Path;
use crate::engine::query::{Reason, Status};
use crate::engine::search::Scratch;
use crate::engine::search::goal::{Goal, Rects};

impl Trip<'_, '_> {
    /// The path to the position nearest to the goal's `cells`, which were missed for `reason`.
    pub(super) fn closest(
        &mut self,
        cells: &Rects,
        reason: Reason,
        scratch: &mut Scratch,
    ) -> Result<(Status, Reason, Path), Stop> {
        let mut last = reason;
        if !gave_up(last) && reason != Reason::OverMaxCost {
            match self.nearest_in_component(cells, scratch)? {
                Ok(path) => return Ok((Status::Closest, reason, path)),
                Err(missed) => last = missed,
            }
        }
        // `max_cost` or a one-way step keeps the unit from part of its component: only a flood tells which.
        if !gave_up(last) {
            last = self.flood(scratch)?.err().unwrap_or(last);
        }
        let path = match self.notes.as_ref().and_then(|notes| notes.nearest) {
            Some((_, _, end)) => Path::found(&scratch.space.nodes, end, self.scene.view.rules.diagonal),
            None => Path::at(self.start),
        };
        Ok(if gave_up(last) { (Status::GaveUp, last, path) } else { (Status::Closest, reason, path) })
    }

    /// The labels say which positions are nearest without a search. One search then goes there.
    fn nearest_in_component(&mut self, cells: &Rects, scratch: &mut Scratch) -> Result<Result<Path, Reason>, Stop> {
        let (scene, start) = (self.scene, self.start);
        let components = scene.components(self.budget)?;
        let labels = scene.labels_from(start, components);
        let covering = cells.arrivals(scene.ground(), Some(0));
        let joined = |y, column| components.word(y, column, labels.as_slice());
        let nearest = covering.nearest_marked(self.map(), Some(start), self.budget, joined)?;
        // A free link may lead to an equal that comes first in reading order.
        let stays = nearest.iter().any(|rect| rect.contains(start)) && scene.view.links().is_empty();
        let Some(rects) = Rects::several(nearest).filter(|_| !stays) else {
            return Ok(Ok(Path::at(start)));
        };
        let goal = Goal::new(rects, self.map(), self.budget)?;
        self.seek(Target { goal: &goal, sight: None, first_of_equals: true }, scratch)
    }
}
