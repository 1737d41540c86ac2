//! What a step costs where that depends on more than the position that it enters: on a transition, or on a toll.

use super::move_rules::has_marks_around;
use super::scene::Scene;
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::Around;
use crate::engine::topology::{Diagonal, Dir, Dirs, StepCosts};

/// What sets one step apart from the other steps onto its position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EdgeCost {
    /// Replaces the cost of the terrain that is entered.
    pub transition: Option<f64>,
    pub toll: f64,
}

impl Scene {
    /// What the step from `from` in direction `dir` costs. The step must be allowed.
    #[inline]
    pub fn step_cost(&self, from: Pos, dir: Dir) -> u64 {
        self.topology().step_cost(self.costs_across(from, dir), dir)
    }

    /// What that step costs if it counts as a straight one, and as a diagonal one.
    #[inline]
    pub fn costs_across(&self, from: Pos, dir: Dir) -> StepCosts {
        let to = self.topology().step(from, dir);
        if self.view.features.include(Features::EDGE_COSTS) {
            self.with_edge(from, dir, to)
        } else {
            self.costs_onto(to)
        }
    }

    fn with_edge(&self, from: Pos, dir: Dir, to: Pos) -> StepCosts {
        let EdgeCost { transition, toll } = self.edge_cost(from, dir);
        let onto = match transition {
            Some(cost) => self.scale().on_cost(cost + self.penalty_at(to)),
            None => self.costs_onto(to),
        };
        let toll = self.scale().units(toll);
        StepCosts { straight: onto.straight + toll, diagonal: onto.diagonal + toll }
    }

    /// The transition and the toll of a step between two positions of the map.
    #[inline]
    pub fn edge_cost(&self, from: Pos, dir: Dir) -> EdgeCost {
        let to = self.topology().step(from, dir);
        let transition = self.view.transitions.as_ref().and_then(|table| table.between(from, to));
        EdgeCost { transition, toll: self.toll(from, dir) }
    }

    /// Whether a transition or a toll applies to such a step.
    #[inline]
    pub fn has_edge_cost(&self, from: Pos, dir: Dir) -> bool {
        self.view.features.include(Features::EDGE_COSTS) && self.edge_cost(from, dir) != EdgeCost::default()
    }

    /// A diagonal step pays for the cheaper of its open ways round the corner.
    #[inline]
    fn toll(&self, from: Pos, dir: Dir) -> f64 {
        let (Some(tolls), topology) = (&self.view.fencing.tolls, self.topology()) else { return 0.0 };
        if topology.sides().has(dir) {
            return tolls.across(from, dir);
        }
        if !has_marks_around(&tolls.marks, topology, from) {
            return 0.0;
        }
        let is_walled = |pos: Pos, side: Dir| Dirs(self.view.fencing.walls.get(pos)).has(side);
        let way = |first: Dir, second: Dir| {
            let corner = topology.step(from, first);
            let is_passable = topology.rule() == Diagonal::Always || self.passability().is_free(corner);
            (is_passable && !is_walled(from, first) && !is_walled(corner, second))
                .then(|| tolls.across(from, first) + tolls.across(corner, second))
        };
        let [across, along] = dir.sides();
        way(across, along).into_iter().chain(way(along, across)).reduce(f64::min).unwrap_or(0.0)
    }

    /// Whether a transition or a toll may apply to a step among `pos` and its neighbours.
    #[inline]
    pub fn may_have_edge_costs_at(&self, pos: Pos) -> bool {
        let (view, topology) = (&*self.view, self.topology());
        view.fencing.tolls.as_ref().is_some_and(|tolls| has_marks_around(&tolls.marks, topology, pos))
            || view.transitions.as_ref().is_some_and(|table| {
                let only = table.terrain.around(pos).and_then(Around::same).map(usize::from);
                topology.seams().cut(Rect::from(pos).grown(1, 1))
                    || only.is_none_or(|id| table.between_terrains(id, id).is_some())
            })
    }
}
