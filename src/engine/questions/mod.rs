//! What can be asked of a scene besides a path.

mod check;
mod flow_field;
mod matrix;
mod nearest;
mod reachable;
mod sight;

pub use flow_field::{FlowField, FlowQuery};
pub use matrix::MatrixQuery;
pub use reachable::{MoveRange, ReachableQuery, Reached};

use super::budget::{Budget, Stop};
use super::geometry::{Pos, Rect};
use super::scene::Scene;
use super::search::Scratch;
use super::search::best_first::{BestFirst, Watch};
use super::search::expand::grid::Neighbours;

impl Scene {
    /// Dijkstra's algorithm within the cost `limit`: from the positions of `seeds`, or `BACKWARD` to
    /// those of them that are not blocked on the map. The costs are left in the scratch's nodes.
    fn flood<const BACKWARD: bool>(
        &self,
        neighbours: Neighbours<BACKWARD>,
        seeds: &[Rect],
        limit: u64,
        watch: impl Watch,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let space = scratch.space.bucketed(self.frame().bounds(), limit, self.tariff().least);
        let mut search = BestFirst::new(space, neighbours, (), watch);
        for rect in seeds {
            for y in rect.min.y..=rect.max.y {
                let row = (rect.min.x..=rect.max.x).map(|x| Pos::new(x, y));
                row.filter(|pos| !BACKWARD || self.view.ground.is_free(*pos)).for_each(|pos| search.seed(pos));
                budget.spend(1 + rect.width() as u64 / 4)?;
                search.check_memory()?;
            }
        }
        search.run(u64::MAX, budget)?;
        search.was_cut()?;
        Ok(())
    }
}
