//! Carries out the plan for a path query: settles what needs no search, then makes one attempt after another.

use super::PathQuery;
use super::answer::{Reason, Stats};
use super::observer::{PathObserver, Recorder};
use super::tactics::PlacedTactics;
use super::target::{SearchTask, Target};
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::Pos;
use crate::engine::goal::PositionSet;
use crate::engine::goal::heuristic::OpenGround;
use crate::engine::goal::pocket::is_walled_in;
use crate::engine::map::cells::CHUNK_SHIFT;
use crate::engine::moves::bounded_jumps::BoundedJumps;
use crate::engine::moves::jumps::Jumps;
use crate::engine::moves::straight_first::surcharged;
use crate::engine::path::Path;
use crate::engine::path::straight::{stepped_path, straight_path};
use crate::engine::plan::{Attempt, Facts, Method, Order, Strategy, plan};
use crate::engine::query::pathfinder::Pathfinder;
use crate::engine::query::scratch::Scratch;
use crate::engine::search::best_first::{BestFirst, Halt, Heuristic, Successors, Workspace};
use crate::engine::search::nodes::{Nodes, Spread};
use crate::engine::search::open::OpenList;
use crate::engine::search::state::State;
use crate::engine::view::components::Components;
use crate::engine::view::scene::Scene;

/// On a map of at most this many chunks, patching the labels costs less than a search that fails.
const FEW_CHUNKS: u64 = 64;
/// The expansions after which a search looks whether obstacles, or an edit, wall its goal in.
const LOOK_FOR_POCKET: u64 = 12;
/// The expansions that cost about as much as labelling the chunks that obstacles touch.
const LABEL_OBSTACLES: u64 = 2048;

pub(super) enum Outcome {
    /// A cheapest path.
    Found(Path),
    Missed(Reason),
}

/// What an attempt comes to: `None` leaves the query to the next one.
pub(super) type Attempted = Result<Option<Outcome>, Stop>;

/// One path query being answered.
pub(super) struct PathSearch<'a, 'b> {
    pub query: &'a PathQuery,
    pub pathfinder: &'a Pathfinder,
    /// The pathfinder's scene, as it is for a unit at the start.
    pub scene: &'a Scene,
    pub start: Pos,
    pub tactics: &'a PlacedTactics,
    /// In the scene's units.
    pub max_cost: u64,
    /// Positions at which an attempt has found the overlay in the way.
    pub suspects: Vec<Pos>,
    pub stats: Stats,
    pub recorder: Option<Recorder<'a>>,
    pub budget: &'a mut Budget<'b>,
}

impl<'a, 'b> PathSearch<'a, 'b> {
    /// `method` is what the statistics name if nothing has to run.
    pub fn new(
        query: &'a PathQuery,
        (pathfinder, scene): (&'a Pathfinder, &'a Scene),
        (start, tactics): (Pos, &'a PlacedTactics),
        method: Method,
        recorder: Option<Recorder<'a>>,
        budget: &'a mut Budget<'b>,
    ) -> Self {
        let stats = Stats { algorithm: method, expanded: 0, generated: 0, search_us: 0.0 };
        let max_cost = scene.scale().limit(query.max_cost);
        Self { query, pathfinder, scene, start, tactics, max_cost, suspects: Vec::new(), stats, recorder, budget }
    }

    pub fn find(&mut self, target: Target, scratch: &mut Scratch) -> Result<Outcome, Stop> {
        if let Some(outcome) = self.settle_without_search(target)? {
            return Ok(outcome);
        }
        let outcome = self.follow_plan(target, scratch)?;
        // Whether the labels were at hand must not decide the answer.
        if matches!(outcome, Outcome::Missed(Reason::OverMaxCost | Reason::MaxExpanded)) {
            let components = self.scene.view.components(self.budget)?;
            if self.is_apart(target.goal, components)? {
                return Ok(Outcome::Missed(Reason::Unreachable));
            }
        }
        Ok(outcome)
    }

    /// Decides the query if the start is at the target, if either is blocked, or if labels put them apart.
    fn settle_without_search(&mut self, target: Target) -> Attempted {
        let (scene, start) = (self.scene, self.start);
        if target.is_reached(scene, start, self.budget)? {
            (self.stats.expanded, self.stats.generated) = (1, 1);
            self.recorder.iter_mut().for_each(|recorder| recorder.trace_expansion(start, 0, 0));
            return Ok(Some(Outcome::Found(Path::at(scene.topology(), start))));
        }
        let free = &scene.passability().free.rows;
        let goal_is_blocked = !target.goal.rects.any(self.budget, |y, column| free.word(y, column))?;
        let is_stuck = !free.get(start) && scene.next_to(start, self.budget)?.next().is_none();
        if goal_is_blocked || is_stuck {
            return Ok(Some(Outcome::Missed(match () {
                () if goal_is_blocked && self.query.range.is_entering() => Reason::GoalBlocked,
                // An obstacle on the start does not count as blocking it.
                () if is_stuck && !scene.view.passability.is_free(start) => Reason::StartBlocked,
                () => Reason::Unreachable,
            })));
        }
        if self.query.exhaustive {
            return Ok(None);
        }
        if scene.bounds().blocks(CHUNK_SHIFT).cells() <= FEW_CHUNKS {
            scene.view.components(self.budget)?;
        }
        let is_apart =
            scene.known_components().map_or(Ok(false), |components| self.is_apart(target.goal, components))?;
        Ok(is_apart.then_some(Outcome::Missed(Reason::Unreachable)))
    }

    /// Whether the labels prove that no free position of the goal can be reached.
    fn is_apart(&mut self, goal: &PositionSet, components: &Components) -> Result<bool, Stop> {
        let (labels, free) =
            (self.scene.labels_from(self.start, components, self.budget)?, &self.scene.passability().free.rows);
        Ok(!goal.rects.any(self.budget, |y, column| components.word(y, column, &labels) & free.word(y, column))?)
    }

    /// Makes the planned attempts on a target that the start is not at, until one decides.
    pub fn follow_plan(&mut self, target: Target, scratch: &mut Scratch) -> Result<Outcome, Stop> {
        let (scene, query) = (self.scene, self.query);
        let nearest_end = target.goal.nearest_end(scene, self.start);
        let facts = Facts {
            algorithm: query.algorithm,
            is_greedy: query.is_greedy(),
            features: scene.features()
                | self.tactics.features()
                | target.features(scene)
                | Features::TRACE.when(query.trace),
            index: self.pathfinder.index_kind(),
            has_tables: self.pathfinder.has_tables(),
            steps_to_goal: scene.topology().steps_between(self.start, nearest_end.1),
            goal_positions: target.goal.positions,
        };
        for attempt in plan(&facts)? {
            let is_line = matches!(attempt.strategy, Strategy::StraightLine | Strategy::SteppedLine);
            let is_short = facts.is_near() && (attempt.patience.is_some() || is_line);
            if facts.may_use_index() && !is_short {
                self.pathfinder.want_index();
            }
            if let Some(outcome) = self.attempt(attempt, target, nearest_end, scratch)? {
                self.stats.algorithm = attempt.strategy.method();
                return Ok(outcome);
            }
        }
        unreachable!("a plan ends with a search that decides")
    }

    fn attempt(
        &mut self,
        attempt: Attempt,
        target: Target,
        (distance, end): (u64, Pos),
        scratch: &mut Scratch,
    ) -> Attempted {
        let (scene, goal, Attempt { strategy, patience }) = (self.scene, target.goal, attempt);
        let Scratch { search: memory, jumps: jump_buffer, hubs: hub_scratch, .. } = scratch;
        let task = SearchTask { target: Some(target), patience };
        match strategy {
            Strategy::StraightLine | Strategy::SteppedLine
                if distance > self.max_cost || self.expansions_left() == 0 =>
            {
                Ok(None)
            }
            Strategy::StraightLine | Strategy::SteppedLine => {
                let line = if strategy == Strategy::StraightLine { straight_path } else { stepped_path };
                let path =
                    line(scene, self.start, end, self.budget)?.filter(|path| self.tactics.lets_pass(path, scene));
                Ok(path.map(|path| self.count(Outcome::Found(path), 1, 2)))
            }
            Strategy::HubLabels => self.by_hub_labels(target, hub_scratch),
            Strategy::BlockTables | Strategy::BlockSweeps => self.by_blocks(target, scratch),
            Strategy::Jumps => {
                let jumps = Jumps::new(scene, self.start, goal, jump_buffer);
                let heuristic = OpenGround::new(scene, &goal.rects, jumps.costs, self.budget)?;
                if self.query.trace {
                    // Buckets are quicker, but do not give the nodes in the order of their F.
                    let space = memory.ordered(scene.bounds(), self.max_cost);
                    return self.search(space, self.start, jumps, heuristic, task);
                }
                let space = memory.bucketed(
                    scene.bounds(),
                    self.max_cost,
                    scene.scale().bucket_width(2 * jumps.costs.straight),
                    Spread::Sparse,
                );
                self.search(space, self.start, jumps, heuristic, task)
            }
            Strategy::BoundedJumps => {
                let jumps = BoundedJumps::new(scene, goal);
                let heuristic = OpenGround::new(scene, &goal.rects, jumps.costs, self.budget)?;
                self.search(memory.ordered(scene.bounds(), self.max_cost), self.start, jumps, heuristic, task)
            }
            Strategy::JumpsWithHubs => {
                let Some((hubs, _)) = self.pathfinder.usable_hubs(self.budget)? else { return Ok(None) };
                let jumps = Jumps::new(scene, self.start, goal, jump_buffer);
                let Some(guide) = hubs.guide(&goal.rects, scene, jumps.costs, hub_scratch, self.budget)? else {
                    return Ok(None);
                };
                let space = memory.bucketed(
                    scene.bounds(),
                    self.max_cost,
                    scene.scale().bucket_width(jumps.costs.straight / 8),
                    Spread::Sparse,
                );
                self.search(space, self.start, jumps, guide, task)
            }
            Strategy::Astar(order) => {
                let costs = surcharged(scene)
                    .filter(|_| order == Order::Buckets && self.query.is_natural() && self.tactics.points.is_none());
                let heuristic =
                    OpenGround::new(scene, &goal.rects, costs.unwrap_or(scene.scale().cheapest), self.budget)?;
                self.astar(order, heuristic, target, patience, scratch)
            }
            Strategy::Dijkstra => self.astar(Order::Textbook, (), target, patience, scratch),
        }
    }

    /// Runs one best-first search from the state `first`, for at most `patience` expansions.
    pub fn search<S: State>(
        &mut self,
        space: Workspace<S, impl OpenList<S>>,
        first: S,
        successors: impl Successors<S>,
        heuristic: impl Heuristic<S>,
        SearchTask { target, patience }: SearchTask,
    ) -> Attempted {
        let (scene, start, left) = (self.scene, self.start, self.expansions_left());
        let most = patience.map_or(left, |patience| patience.min(left));
        let mut recorder = self.recorder.take();
        let observer = PathObserver { scene, start, target, recorder: recorder.as_mut(), ends: Vec::new() };
        let mut search = BestFirst::new(space, successors, heuristic, observer);
        search.seed(first);
        let missed = |reason| Ok(Some(Outcome::Missed(reason)));
        let mut run = || loop {
            // It pauses now and then, for a cheaper proof that it is in vain.
            let halt = search.run(self.next_pause(search.expanded).min(most), self.budget)?;
            let ends = &search.observer().ends;
            match halt {
                Halt::Done if ends.is_empty() => {
                    return missed(if search.was_cut()? { Reason::OverMaxCost } else { Reason::Unreachable });
                }
                Halt::Done => return Ok(Some(Outcome::Found(self.best_path(ends, search.nodes())?))),
                Halt::Paused if search.expanded == left => return missed(Reason::MaxExpanded),
                Halt::Paused if search.expanded == most => return Ok(None),
                Halt::Paused if self.is_in_vain(target, search.expanded)? => return missed(Reason::Unreachable),
                Halt::Paused => {}
            }
        };
        let attempted = run().or_else(|stop| if stop == Stop::Timeout { missed(Reason::Timeout) } else { Err(stop) });
        self.stats.expanded += search.expanded;
        self.stats.generated += search.nodes().opened();
        let nodes = search.into_nodes();
        recorder
            .iter_mut()
            .for_each(|recorder| recorder.finish(nodes, matches!(attempted, Ok(Some(Outcome::Missed(_))))));
        self.recorder = recorder;
        attempted
    }

    /// When a search that has made so many expansions should next pause: once it has cost about as much as the
    /// check that follows. It never pauses if the labels, which were read before it began, know all that blocks.
    fn next_pause(&self, expanded: u64) -> u64 {
        if self.query.exhaustive {
            return u64::MAX;
        }
        let patch_labels = LOOK_FOR_POCKET + 1 + self.scene.bounds().blocks(CHUNK_SHIFT).cells() / 8;
        let label_at = match (self.scene.has(Features::OBSTACLES), self.scene.view.known_components()) {
            (true, _) => patch_labels + LABEL_OBSTACLES,
            (false, None) => patch_labels,
            (false, Some(_)) if expanded == 0 => return u64::MAX,
            // Another query has just patched the labels, after this one would have read them.
            (false, Some(_)) => patch_labels,
        };
        [LOOK_FOR_POCKET, label_at].into_iter().find(|at| *at > expanded).unwrap_or(u64::MAX)
    }

    /// Makes the check for the pause after so many expansions. Returns whether it proves the target unreachable.
    fn is_in_vain(&mut self, target: Option<Target>, expanded: u64) -> Result<bool, Stop> {
        let Some(Target { goal, .. }) = target else { return Ok(false) };
        if expanded == LOOK_FOR_POCKET {
            return is_walled_in(self.scene, &goal.rects, self.start, self.budget);
        }
        let components = self.scene.components(self.budget)?;
        self.is_apart(goal, components)
    }

    /// The cheapest of the paths to `ends`, and of those the one that ends first in reading order.
    fn best_path<S: State>(&mut self, ends: &[S], nodes: &Nodes<S>) -> Result<Path, Stop> {
        let path_to = |end: S| Path::traced_back(self.scene.topology(), nodes, end);
        let mut best = (u64::MAX, ends[0].key());
        for end in ends.iter().filter(|_| ends.len() > 1) {
            best = best.min((self.tactics.cost(&path_to(*end), self.scene, self.budget)?, end.key()));
        }
        Ok(path_to(S::from_key(best.1)))
    }

    pub fn expansions_left(&self) -> u64 {
        self.query.max_expanded.map_or(u64::MAX, |most| most.saturating_sub(self.stats.expanded))
    }

    /// Adds to the statistics what an outcome took that came without a best-first search.
    pub fn count(&mut self, outcome: Outcome, expanded: u64, generated: u64) -> Outcome {
        self.stats.expanded += expanded;
        self.stats.generated += generated;
        outcome
    }
}
