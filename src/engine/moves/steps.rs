//! Successors one step or link away. These serve every movement rule.
//!
//! Where the cells around a position cost the same, only canonical steps are taken, and straight runs skip the open
//! list (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016).

use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::PositionSet;
use crate::engine::map::cells::Around;
use crate::engine::search::best_first::{Frontier, Successors};
use crate::engine::topology::{Dir, Dirs, StepCosts, Topology};
use crate::engine::view::move_rules::MoveRules;
use crate::engine::view::scene::Scene;

/// The most steps of a straight run: a longer one would mostly write over ground that a search for a
/// goal has no need of, or that a flood will reach more cheaply.
const RUN_TO_GOAL: u32 = 8;
const RUN_IN_FLOOD: u32 = 32;

/// Walks the scene forward, or `BACKWARD` from a goal: then each successor is a position from which
/// a step leads here, and pays for entering this one.
pub(crate) struct Neighbours<'a, const BACKWARD: bool> {
    pub scene: &'a Scene,
    rules: MoveRules<'a>,
    /// Whether to leave out steps that some other way makes needless.
    prune: bool,
    /// Whether steps cost the same in any order, so that the canonical order may stand for the others.
    is_order_free: bool,
    has_edge_costs: bool,
    /// Whether canonical steps are enough beside walls too, as in jump point search.
    prune_by_walls: bool,
    /// Whether a position's cost is its terrain's, and terrains differ.
    by_terrain: bool,
    /// Whether an expansion has links or penalties to see to.
    has_extras: bool,
    /// The work of one expansion.
    work: u64,
    longest_run: u32,
    /// Where runs must stop.
    goal: Option<&'a PositionSet>,
    /// What a free link costs.
    free_link: u64,
}

impl<'a, const BACKWARD: bool> Neighbours<'a, BACKWARD> {
    /// Every neighbour, in reading order.
    pub fn all(scene: &'a Scene) -> Self {
        Self {
            scene,
            rules: scene.move_rules(),
            prune: false,
            is_order_free: false,
            has_edge_costs: scene.has(Features::EDGE_COSTS),
            prune_by_walls: scene.features() == Features::NONE
                && scene.topology().is_canonical_by_walls(scene.scale().cheapest),
            by_terrain: scene.has(Features::WEIGHTS) && !scene.has(Features::PENALTIES),
            has_extras: scene.has(Features::LINKS) || scene.has(Features::PENALTIES),
            work: if scene.has(Features::FENCES) || scene.has(Features::EDGE_COSTS) { 3 } else { 1 },
            longest_run: 0,
            goal: None,
            free_link: 0,
        }
    }

    /// Enough neighbours for every position to get its least cost.
    pub fn pruned(scene: &'a Scene) -> Self {
        Self { is_order_free: true, ..Self::onward(scene) }
    }

    /// Every neighbour but those that lead back. It serves a search in which the order of steps matters.
    pub fn onward(scene: &'a Scene) -> Self {
        Self { prune: true, ..Self::all(scene) }
    }

    /// Also passes straight on across even ground, short of `goal`, without the open list. The search's
    /// observer does not see the positions that it passes, and their parent is where the run began.
    pub fn running(scene: &'a Scene, goal: Option<&'a PositionSet>) -> Self {
        let pruned = Self::pruned(scene);
        let longest_run = match goal {
            _ if scene.has(Features::LINKS) => 0,
            Some(_) => RUN_TO_GOAL,
            None => RUN_IN_FLOOD,
        };
        let longest_run = longest_run.min(scene.topology().longest_run() - 1);
        Self { longest_run, goal, work: pruned.work + u64::from(longest_run / 8), ..pruned }
    }

    /// Charges so many `units` for a free link.
    pub fn with_free_links_at(self, units: u64) -> Self {
        Self { free_link: units, ..self }
    }

    /// The terrain around `pos`, if it is quick to read and matters.
    #[inline(always)]
    fn terrain(&self, topology: Topology, pos: Pos) -> Option<Around> {
        let is_block = !matches!(topology, Topology::Hex(_)) && !topology.seams().cut(Rect::from(pos).grown(1, 1));
        if self.by_terrain && is_block { self.scene.view.terrain.around(pos) } else { None }
    }

    #[inline(always)]
    fn may_have_edge_costs_at(&self, pos: Pos) -> bool {
        #[inline(never)]
        fn look(scene: &Scene, pos: Pos) -> bool {
            scene.may_have_edge_costs_at(pos)
        }
        self.has_edge_costs && look(self.scene, pos)
    }

    /// Takes every step from a position near which edges have costs.
    #[inline(never)]
    fn steps_by_edges(&self, pos: Pos, frontier: &mut impl Frontier<Pos>) {
        for dir in self.uneven(&self.rules, pos, None, self.rules.around(pos)) {
            let next = self.rules.topology.step(pos, dir);
            let cost =
                if BACKWARD { self.scene.step_cost(next, dir.opposite()) } else { self.scene.step_cost(pos, dir) };
            frontier.reach(next, cost, false);
        }
    }

    /// Returns the canonical steps on from `pos` and what they cost, if the ground is even there.
    #[inline(always)]
    fn canonical(
        &self,
        rules: &MoveRules,
        pos: Pos,
        arrival: Dir,
        around: u16,
        terrain: Option<Around>,
    ) -> Option<(Dirs, StepCosts)> {
        let (scale, topology) = (&self.scene.view.scale, rules.topology);
        if self.prune_by_walls {
            return Some((topology.canonical_steps(arrival, around), scale.cheapest));
        }
        if around != Dirs::BLOCK.0 || rules.may_be_fenced_at(pos) || self.may_have_edge_costs_at(pos) {
            return None;
        }
        let costs = match terrain {
            Some(terrain) => scale.on_terrain(terrain.same()?),
            None => self.scene.even_costs_around(pos)?,
        };
        Some((topology.canonical_steps(arrival, around), costs))
    }

    /// Goes on in `dir` for as long as that is the only canonical step.
    #[inline(always)]
    fn run(&self, rules: &MoveRules, from: Pos, dir: Dir, costs: StepCosts, frontier: &mut impl Frontier<Pos>) {
        let topology = rules.topology;
        let (mut pos, mut cost) = (topology.step(from, dir), topology.step_cost(costs, dir));
        for _ in 0..if dir.is_diagonal() { 0 } else { self.longest_run } {
            let terrain = self.terrain(topology, pos);
            // Most runs on mixed terrain end here, before any look at the walls.
            if self.by_terrain && terrain.and_then(Around::same).is_none() {
                break;
            }
            let onward = self.canonical(rules, pos, dir, rules.around(pos), terrain);
            if onward.is_none_or(|(dirs, _)| dirs.0 != dir.bit()) || self.goal.is_some_and(|goal| goal.contains(pos)) {
                break;
            }
            if !frontier.pass(pos, cost) {
                return;
            }
            (pos, cost) = (topology.step(pos, dir), cost + costs.straight);
        }
        frontier.reach(pos, cost, false);
    }

    /// The directions to take where the ground is not even. With an `arrival`, it may leave out those that lead back.
    #[inline(always)]
    fn uneven(&self, rules: &MoveRules, pos: Pos, arrival: Option<Dir>, around: u16) -> Dirs {
        match BACKWARD {
            // A position under an obstacle is given its step off, but leads nowhere.
            true if !Dirs(around).has(Dir::STAY) => Dirs(0),
            true => {
                rules.steps_into(pos, MoveRules { free: &self.scene.view.passability.free.rows, ..*rules }.around(pos))
            }
            false
                if let Some(arrival) = arrival
                    && !rules.may_be_fenced_at(pos) =>
            {
                Dirs(rules.topology.openings(around).0 & around & !rules.topology.backward_steps(arrival).0)
            }
            false => rules.steps_from(pos),
        }
    }

    /// Takes the steps from `pos`.
    #[inline(always)]
    fn steps(&self, rules: &MoveRules, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) {
        if self.may_have_edge_costs_at(pos) {
            return self.steps_by_edges(pos, frontier);
        }
        let topology = rules.topology;
        let (arrival, around, terrain) =
            (topology.direction(parent, pos), rules.around(pos), self.terrain(topology, pos));
        if self.is_order_free
            && let Some((dirs, costs)) = self.canonical(rules, pos, arrival, around, terrain)
        {
            for dir in dirs {
                self.run(rules, pos, dir, costs, frontier);
            }
        } else {
            for dir in self.uneven(rules, pos, self.prune.then_some(arrival), around) {
                let next = topology.step(pos, dir);
                let costs = match terrain {
                    Some(terrain) => {
                        self.scene.view.scale.on_terrain(terrain.get(if BACKWARD { Dir::STAY } else { dir }))
                    }
                    None => self.scene.costs_onto(if BACKWARD { pos } else { next }),
                };
                frontier.reach(next, topology.step_cost(costs, dir), false);
            }
        }
    }

    /// Follows the links at `pos`, and returns the work that they and the penalties have taken.
    #[inline(never)]
    fn extras(&self, pos: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        let (scene, view) = (self.scene, &self.scene.view);
        let (links, passability) = if BACKWARD {
            (view.links_to(pos), &view.passability)
        } else {
            (view.links_from(pos), scene.passability())
        };
        for link in
            links.iter().filter(|link| passability.is_free(link.there) && (!BACKWARD || self.rules.free.get(pos)))
        {
            frontier.reach(link.there, scene.scale().units(link.cost).max(self.free_link), true);
        }
        links.len() as u64 + scene.take_work()
    }
}

impl<const BACKWARD: bool> Successors<Pos> for Neighbours<'_, BACKWARD> {
    #[inline(always)]
    fn expand(&mut self, pos: Pos, parent: Pos, frontier: &mut impl Frontier<Pos>) -> u64 {
        self.rules.topology.specialised(
            #[inline(always)]
            |topology| self.steps(&MoveRules { topology, ..self.rules }, pos, parent, frontier),
        );
        self.work + if self.has_extras { self.extras(pos, frontier) } else { 0 }
    }
}
