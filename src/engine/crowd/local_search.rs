//! A short search from where an agent stands, which takes the others into account. It takes no links.

use super::rated_moves::{Step, is_safe};
use super::situation::Situation;
use super::tuning::{COVERED_STEPS, MOST_EXPANSIONS};
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::search::best_first::{BestFirst, Frontier, Heuristic, MAX_COST, Observer, Successors};
use crate::engine::topology::{StepCosts, Topology};

/// A dearer step than this could make an estimate, or the extra cost of a covered position, overflow.
const DEAREST_STEP: u64 = MAX_COST >> 12;

/// What one search looks for.
#[derive(Clone, Copy)]
pub(super) struct LocalSearch<'a> {
    pub agent: usize,
    /// Whether the search may end at a position.
    pub is_end: &'a dyn Fn(&Situation, Pos) -> bool,
    /// Whether the agent of this number is as good as a wall. Barriers always are. Any other costs [`COVERED_STEPS`].
    pub avoids: &'a dyn Fn(&Situation, usize) -> bool,
    /// The agent's own path from where it stands. Its steps may be taken even if they are not safe.
    pub own_path: &'a [Pos],
}

impl LocalSearch<'_> {
    /// Returns the positions of the best way to an end, without the start, if it finds one.
    pub fn run(&self, situation: &mut Situation, budget: &mut Budget) -> Result<Option<Vec<Pos>>, Stop> {
        let (scene, start) = (situation.traffic.scene_of(self.agent), situation.agents[self.agent].at);
        let grounds = self.own_path.iter().skip(1).map(|pos| scene.costs_onto(*pos));
        let grounds = grounds.filter(|costs| costs.diagonal < DEAREST_STEP);
        let toward = self.own_path.last().copied().zip(grounds.min_by_key(|costs| costs.straight));
        situation.with_memory(|situation, memory| {
            let (walk, estimate) = (Walk { search: self, situation, end: None }, Toward(scene.topology(), toward));
            let mut search = BestFirst::new(memory.ordered(scene.bounds(), u64::MAX), walk, estimate, walk);
            search.seed(start);
            search.run(MOST_EXPANSIONS, budget)?;
            let (end, parent) = (search.observer().end, |pos: &Pos| search.nodes().get(*pos).map(|node| node.parent()));
            let mut way: Vec<Pos> = std::iter::successors(end, parent).take_while(|pos| *pos != start).collect();
            way.reverse();
            Ok(end.map(|_| way))
        })
    }
}

#[derive(Clone, Copy)]
struct Walk<'a, 'b, 'c> {
    search: &'a LocalSearch<'a>,
    situation: &'a Situation<'b, 'c>,
    end: Option<Pos>,
}

impl Successors<Pos> for Walk<'_, '_, '_> {
    fn expand(&mut self, from: Pos, _: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        let (LocalSearch { agent, avoids, own_path, .. }, situation) = (*self.search, self.situation);
        let scene = situation.traffic.scene_of(agent);
        let cells = situation.agents[agent].footprint().cells();
        let is_wall = |other: usize| situation.is_barrier(other, agent) || avoids(situation, other);
        for step in scene.move_rules().steps_from(from).map(|dir| Step::toward(scene, from, dir)) {
            let others = || situation.traffic.others_at(agent, step.to);
            let covered = others().count() as u64;
            let is_open = (is_safe(scene, from, step.to) || own_path.windows(2).any(|pair| pair == [from, step.to]))
                && !(covered > 0 && others().any(is_wall))
                && !situation.is_squeezed(agent, from, step.to, |cell| situation.is_held_against(agent, cell));
            if is_open {
                let extra = scene.straight_step_at(step.to).min(DEAREST_STEP) * COVERED_STEPS * covered / cells;
                frontier.reach(step.to, step.cost + extra, false);
            }
        }
        2 * cells + scene.take_work()
    }
}

impl Observer<Pos> for Walk<'_, '_, '_> {
    fn expanding(&mut self, pos: Pos, _: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        self.end = self.end.or_else(|| (self.search.is_end)(self.situation, pos).then_some(pos));
        Ok(self.end.map(|_| 0))
    }
}

/// The cost of the way to a position over open ground of some cost, if the search has such a position.
struct Toward(Topology, Option<(Pos, StepCosts)>);

impl Heuristic<Pos> for Toward {
    #[inline]
    fn estimate(&self, pos: Pos) -> u64 {
        self.1.map_or(0, |(end, costs)| self.0.distance(costs, pos, end.into()))
    }
}
