//! Gives agents that cannot reach their goal, and that asked for `closest`, a goal that stands in for it.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::agent::Agent;
use super::goal_group::GoalGroup;
use super::rated_moves::RatedMoves;
use crate::engine::budget::{Budget, Stop};
use crate::engine::distance::{Destination, DistanceOracle, GoalDistances};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::goal::closeness::Closeness;
use crate::engine::moves::steps::Neighbours;
use crate::engine::search::best_first::BestFirst;

/// A group whose agents asked for `closest`.
pub(crate) struct Fallback {
    pub group: usize,
    pub closeness: Closeness,
    /// The group's agents, with those that have left it for a stand-in.
    pub members: SmallVec<[usize; 2]>,
}

impl Fallback {
    /// Puts each member in its own group if it has a path, and else in a stand-in, which is added to `groups`.
    pub(super) fn regroup(
        &self,
        agents: &mut [Agent],
        groups: &mut Vec<GoalGroup>,
        oracle: &DistanceOracle,
        distances: &mut GoalDistances,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let starts: Vec<Pos> = self.members.iter().map(|agent| agents[*agent].at).collect();
        let mut reach = Reach { oracle, starts: &starts, distances };
        // For each member, a stand-in that was found for another. It serves this one too, if this one can get there.
        let (mut offers, mut by_goal) = (vec![None::<usize>; starts.len()], HashMap::<Vec<Rect>, usize>::default());
        groups[self.group].agents.clear();
        for (member, (&agent, &at)) in self.members.iter().zip(&starts).enumerate() {
            let own = &groups[self.group];
            let group = match offers[member] {
                _ if own.is_done_at(at) || reach.has_path(at, &own.goal, budget)? => self.group,
                Some(offer) if reach.has_path(at, &groups[offer].goal, budget)? => offer,
                _ => {
                    let (kind, BestEnds { goal, serves }) = (own.kind, reach.best_ends(at, &self.closeness, budget)?);
                    let stand_in = *by_goal.entry(goal.all().to_vec()).or_insert_with(|| {
                        let agents = SmallVec::new();
                        groups.push(GoalGroup { kind, goal, flees_from: None, agents, is_stand_in: true });
                        groups.len() - 1
                    });
                    offers
                        .iter_mut()
                        .zip(serves)
                        .filter(|(_, serves)| *serves)
                        .for_each(|(it, _)| *it = Some(stand_in));
                    stand_in
                }
            };
            agents[agent].group = Some(group);
            groups[group].agents.push(agent);
        }
        Ok(())
    }
}

/// The positions that rank best of all that can be reached from one start.
struct BestEnds {
    goal: Rects,
    /// For each start, whether it is known to reach nothing better.
    serves: Vec<bool>,
}

/// Finds out what the agents of one kind can reach.
struct Reach<'a, 'b, 'c> {
    oracle: &'a DistanceOracle<'b>,
    starts: &'a [Pos],
    distances: &'a mut GoalDistances<'c>,
}

impl Reach<'_, '_, '_> {
    fn has_path(&mut self, from: Pos, goal: &Rects, budget: &mut Budget) -> Result<bool, Stop> {
        let may_be_reached = goal.may_be_reached(&*self.oracle.scene.leaving(from, budget)?, from, budget)?;
        if !may_be_reached || !self.oracle.scene.view.may_have_one_way_steps() {
            return Ok(may_be_reached);
        }
        self.distances.forget();
        let destination = Destination { id: 0, oracle: self.oracle, goal, starts: self.starts };
        Ok(RatedMoves::toward(destination, from, self.distances, budget)?.distance.is_some())
    }

    fn best_ends(&mut self, from: Pos, closeness: &Closeness, budget: &mut Budget) -> Result<BestEnds, Stop> {
        budget.spend(self.starts.len() as u64 / 2)?;
        let scene = self.oracle.scene.leaving(from, budget)?;
        if !closeness.flees {
            let labelled = Rects::several(closeness.nearest_joined(&scene, from, |_, _| 0, budget)?);
            let labelled = labelled.unwrap_or_else(|| Rects::one(from.into()));
            if self.has_path(from, &labelled, budget)? {
                let components = self.oracle.scene.components(budget)?;
                let label = |pos: Pos| self.oracle.scene.passability().is_free(pos).then(|| components.label(pos));
                let serves = self.starts.iter().map(|start| label(from).is_some() && label(*start) == label(from));
                return Ok(BestEnds { goal: labelled, serves: serves.collect() });
            }
        }
        let space = self.distances.memory.ordered(scene.bounds(), u64::MAX);
        let mut flood = BestFirst::new(space, Neighbours::<false>::pruned(&scene), (), ());
        flood.seed(from);
        flood.run(u64::MAX, budget)?;
        budget.spend(flood.nodes().opened() * (1 + closeness.work()))?;
        let ranked = || flood.nodes().iter().filter_map(|(pos, _)| Some((closeness.rank(scene.topology(), pos)?, pos)));
        let best = ranked().map(|(rank, _)| rank).min();
        let mut ends: Vec<Rect> = ranked().filter(|(rank, _)| Some(*rank) == best).map(|(_, pos)| pos.into()).collect();
        ends.sort_unstable_by_key(|end| end.min);
        let serves = self.starts.iter().map(|start| flood.nodes().get(*start).is_some()).collect();
        Ok(BestEnds { goal: Rects::several(ends).unwrap_or_else(|| Rects::one(from.into())), serves })
    }
}
