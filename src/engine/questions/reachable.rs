//! A unit's move range.

use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Point, Pos};
use crate::engine::scene::Scene;
use crate::engine::search::Scratch;
use crate::engine::search::best_first::Watch;
use crate::engine::search::expand::grid::Neighbours;

#[derive(Clone, Debug, PartialEq)]
pub struct ReachableQuery {
    pub start: Point,
    pub max_cost: f64,
    pub with_parents: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reached {
    pub at: Point,
    pub cost: f64,
    /// The index of the position before this one on a cheapest path.
    pub parent: Option<u32>,
}

/// Stops a flood as soon as its answer would be too large.
struct Count {
    opened: u64,
    most: usize,
}

impl Watch for Count {
    #[inline]
    fn taken(&mut self, _: Pos, _: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        Fault::unless_answer_fits(self.opened, self.most)?;
        Ok(None)
    }

    #[inline]
    fn reached(&mut self, _: Pos, _: u64, _: u64, first: bool) {
        self.opened += u64::from(first);
    }
}

impl Scene {
    /// Each position within `max_cost` of the start: cheapest first, then in reading order.
    pub fn reachable(
        &self,
        query: &ReachableQuery,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Vec<Reached>, Stop> {
        let start = self.frame().pos(query.start).map_err(|fault| fault.at("/start"))?;
        Fault::unless_cost_limit(Some(query.max_cost))?;
        let (scene, tariff) = (self.leaving(start), self.tariff());
        let count = Count { opened: 0, most: budget.max_answer_cells };
        scene.flood(
            Neighbours::<false>::pruned(&scene),
            &[start.into()],
            tariff.limit(Some(query.max_cost)),
            count,
            scratch,
            budget,
        )?;
        let nodes = &mut scratch.space.nodes;
        budget.spend(nodes.opened())?;
        let mut found: Vec<(u64, u32, u32)> =
            nodes.iter().map(|(pos, node)| (node.g(), pos.key(), node.parent().key())).collect();
        found.sort_unstable();
        budget.spend(nodes.opened())?;
        for ((_, key, _), index) in found.iter().zip(0..) {
            nodes.slot(Pos::from_key(*key)).repurpose(index);
        }
        let reached = |&(g, key, parent): &(u64, u32, u32)| Reached {
            at: self.frame().point(Pos::from_key(key)),
            cost: tariff.cost(g),
            parent: (parent != key).then(|| nodes.slot(Pos::from_key(parent)).g() as u32),
        };
        Ok(found.iter().map(reached).collect())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MoveRange {
    pub cells: Vec<Reached>,
    /// Whether the parents were asked for.
    pub with_parents: bool,
}
