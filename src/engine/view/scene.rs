//! A view with one request's obstacles and penalties laid over it.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::View;
use super::bit_grid::BitGrid;
use super::cell_costs::CellCosts;
use super::components::{Components, Label, LabelSet};
use super::cost_scale::CostScale;
use super::move_rules::MoveRules;
use super::obstructed::{Change, Obstructed};
use super::passability::Passability;
use super::sight::{Sight, Sightlines};
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::{Fault, for_each};
use crate::engine::features::Features;
use crate::engine::geometry::{Area, Frame, Pos, Rect};
use crate::engine::map::{DirectedLink, SightRules};
use crate::engine::search::best_first::MAX_COST;
use crate::engine::topology::{Dirs, StepCosts, Topology};

const MAX_PENALTY: f64 = 10_000.0;

/// Adds `cost` to that of each cell in `area`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Penalty {
    pub area: Area,
    pub cost: f64,
}

/// What one request lays over the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub obstacles: Vec<Area>,
    pub penalties: Vec<Penalty>,
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.obstacles.is_empty() && self.penalties.is_empty()
    }
}

/// Each obstacle and penalty of a scene, with the bits of its cost, and then two entries that tell its scale.
pub(crate) type OverlayKey = Box<[(Rect, u64)]>;

/// The ground that a query is answered on. Copies are cheap, and share all that is worked out on the way.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    /// A unique id, which clones share.
    pub id: u64,
    pub view: Arc<View>,
    /// Its rules of sight, unless they are the default ones.
    pub sight: Option<Arc<Sight>>,
    obstructed: Option<Arc<Obstructed>>,
    penalised: Option<Arc<CellCosts>>,
}

fn new_id() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Scene {
    pub fn new(view: Arc<View>) -> Self {
        Self { id: new_id(), view, sight: None, obstructed: None, penalised: None }
    }

    /// This scene under other rules of sight.
    pub fn seen_by(self, rules: &SightRules) -> Self {
        Self { sight: (*rules != SightRules::default()).then(|| Arc::new(Sight::new(rules.clone()))), ..self }
    }

    /// This scene with more obstacles and penalties, which are clipped to the map.
    pub fn with(&self, overlay: &Overlay, budget: &mut Budget) -> Result<Self, Stop> {
        budget.spend((overlay.obstacles.len() + overlay.penalties.len()) as u64 / 4)?;
        let frame = self.frame();
        let (mut obstacles, mut penalties) = (Vec::new(), Vec::new());
        for_each("obstacles", &overlay.obstacles, |area| frame.clip(*area).map(|parts| obstacles.extend(parts)))?;
        for_each("penalties", &overlay.penalties, |penalty| {
            Fault::unless_within("cost", penalty.cost, 0.0, MAX_PENALTY)?;
            let parts = frame.clip(penalty.area).map_err(|fault| fault.at("/area"))?;
            penalties.extend(parts.into_iter().map(|part| (part, penalty.cost)));
            Ok(())
        })?;
        let mut scene = self.obstructed(obstacles, budget)?;
        penalties.retain(|(_, cost)| *cost > 0.0);
        if !penalties.is_empty() {
            penalties.extend(self.penalised.iter().flat_map(|costs| &costs.penalties));
            budget.spend((penalties.len() + self.view.terrain_costs.len()) as u64)?;
            (scene.id, scene.penalised) = (new_id(), Some(Arc::new(CellCosts::new(&self.view, penalties))));
        }
        Ok(scene)
    }

    /// This scene, in units coarse enough for a path that pays `turn_cost` thousands of times. Returns `None` if its
    /// units are that coarse already.
    pub fn with_room_for(&self, turn_cost: f64) -> Option<Self> {
        (self.scale().units(turn_cost) > MAX_COST >> 14).then(|| {
            let mut penalties = vec![(Rect::EMPTY, turn_cost / self.view.rules.straight_cost)];
            penalties.extend(self.penalised.iter().flat_map(|costs| &costs.penalties));
            Self { id: new_id(), penalised: Some(Arc::new(CellCosts::new(&self.view, penalties))), ..self.clone() }
        })
    }

    /// This scene with more cells blocked.
    pub fn obstructed(&self, mut obstacles: Vec<Rect>, budget: &mut Budget) -> Result<Self, Stop> {
        obstacles.iter_mut().for_each(|rect| *rect = rect.clip(self.bounds()));
        obstacles.retain(|rect| !rect.is_empty());
        if obstacles.is_empty() {
            return Ok(self.clone());
        }
        let mut passability = self.passability().clone();
        passability.block(obstacles.clone(), budget)?;
        Ok(self.with_passability(passability, Change::Added(obstacles)))
    }

    fn with_passability(&self, passability: Passability, change: Change) -> Self {
        let obstructed = Obstructed::new(passability, change, self.obstructed.clone());
        Self { id: new_id(), obstructed: Some(Arc::new(obstructed)), ..self.clone() }
    }

    /// Identifies the overlay and the units of this scene, in any version. It ignores what [`Self::cleared_at`] does.
    pub fn overlay_key(&self) -> OverlayKey {
        let obstacles = self.obstructed.iter().flat_map(|layer| layer.obstacles()).map(|rect| (*rect, f64::INFINITY));
        let penalties = self.penalised.iter().flat_map(|costs| &costs.penalties).copied();
        let scale = [self.scale().cost(1).to_bits(), self.scale().cheapest.straight].map(|units| (Rect::EMPTY, units));
        obstacles.chain(penalties).map(|(rect, cost)| (rect, cost.to_bits())).chain(scale).collect()
    }

    /// The scene for a unit at `start`: no obstacle lies on the cells that it covers.
    pub fn cleared_at(&self, start: Pos, budget: &mut Budget) -> Result<Cow<'_, Self>, Stop> {
        let (footprint, base) = (self.passability().footprint(start), &self.view.passability);
        // An obstacle on blocked terrain does not affect movement, but can block sight.
        let may_hide = || self.sight.is_some() && footprint.positions().any(|cell| !base.cells().get(cell));
        if self.obstructed.is_none() || !(self.passability().blocks_more(base, footprint) || may_hide()) {
            return Ok(Cow::Borrowed(self));
        }
        budget.spend(32 + BitGrid::copy_work(self.bounds(), 1))?;
        let mut passability = self.passability().clone();
        passability.restore(base, footprint);
        Ok(Cow::Owned(self.with_passability(passability, Change::Cleared(footprint))))
    }

    /// Whether a unit that starts on an obstacle has the same cheapest paths with that obstacle in place. One of a
    /// single cell may step off it, and gains nothing by passing its start again unless edges have costs.
    #[inline]
    fn ignores_obstacle_at_start(&self) -> bool {
        self.passability().size == 1 && !self.view.features.include(Features::EDGE_COSTS)
    }

    /// A scene with the same cheapest paths from `start` as [`Self::cleared_at`] gives. It is seldom a copy.
    #[inline]
    pub fn leaving(&self, start: Pos, budget: &mut Budget) -> Result<Cow<'_, Self>, Stop> {
        if self.ignores_obstacle_at_start() { Ok(Cow::Borrowed(self)) } else { self.cleared_at(start, budget) }
    }

    /// The starts that one search from a goal can serve. They leave out starts on walls, and starts on obstacles that
    /// need a scene of their own.
    #[inline]
    pub fn shared_starts(&self) -> &Passability {
        if self.ignores_obstacle_at_start() { &self.view.passability } else { self.passability() }
    }

    #[inline]
    pub fn features(&self) -> Features {
        self.view.features
            | Features::OBSTACLES.when(self.obstructed.is_some())
            | Features::PENALTIES.when(self.penalised.is_some())
    }

    #[inline]
    pub fn has(&self, feature: Features) -> bool {
        self.features().include(feature)
    }

    #[inline]
    pub fn is_overlaid(&self) -> bool {
        self.obstructed.is_some() || self.penalised.is_some()
    }

    /// Whether there are diagonal steps that cost what straight ones do.
    #[inline]
    pub fn has_free_diagonals(&self) -> bool {
        self.scale().cheapest.diagonal == self.scale().cheapest.straight && !self.has(Features::HEXAGONS)
    }

    /// Whether all free positions cost the same.
    #[inline]
    pub fn is_even(&self) -> bool {
        !self.has(Features::WEIGHTS) && !self.has(Features::PENALTIES)
    }

    /// Whether a path's cost is a matter of its length alone.
    #[inline]
    pub fn is_plain(&self) -> bool {
        Features::OBSTACLES.include(self.features())
    }

    #[inline]
    pub fn frame(&self) -> &Frame {
        self.view.frame()
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        self.view.bounds()
    }

    #[inline]
    pub fn topology(&self) -> Topology {
        self.view.topology
    }

    #[inline]
    pub fn passability(&self) -> &Passability {
        self.obstructed.as_ref().map_or(&self.view.passability, |obstructed| &obstructed.passability)
    }

    #[inline]
    pub fn move_rules(&self) -> MoveRules<'_> {
        self.view.move_rules(self.passability())
    }

    #[inline]
    pub fn scale(&self) -> &CostScale {
        self.penalised.as_ref().map_or(&self.view.scale, |costs| &costs.scale)
    }

    /// What it costs to enter a free position, but for edge costs. Callers pay [`Self::take_work`] now and then.
    #[inline]
    pub fn costs_onto(&self, pos: Pos) -> StepCosts {
        match self.penalised.as_ref().and_then(|costs| costs.at(&self.view, pos)) {
            Some(cost) => self.scale().on_cost(cost),
            None if self.has(Features::WEIGHTS) => self.scale().on_terrain(self.view.terrain.get(pos)),
            None => self.scale().cheapest,
        }
    }

    /// What penalties add to the cost of a free cell.
    #[inline]
    pub(super) fn penalty_at(&self, cell: Pos) -> f64 {
        let penalised = self.penalised.as_ref().and_then(|costs| costs.at(&self.view, cell));
        penalised.map_or(0.0, |cost| cost - self.view.terrain_costs[usize::from(self.view.terrain.get(cell))])
    }

    /// What it costs to enter `pos` and each of its neighbours, all free, if that is the same.
    #[inline]
    pub fn even_costs_around(&self, pos: Pos) -> Option<StepCosts> {
        if self.is_even() {
            return Some(self.scale().cheapest);
        }
        let costs = self.costs_onto(pos);
        let is_even =
            |topology: Topology| Dirs::ALL.into_iter().all(|dir| self.costs_onto(topology.step(pos, dir)) == costs);
        self.topology().specialised(is_even).then_some(costs)
    }

    /// Whether the line between two positions is known to lie on the cheapest terrain, and under no penalty.
    #[inline]
    pub fn is_even_between(&self, from: Pos, to: Pos) -> bool {
        !self.has(Features::WEIGHTS)
            && !self.penalised.as_ref().is_some_and(|costs| costs.may_bear_on(&self.view, from, to))
    }

    /// Whether a unit can walk from `from` to `to`, which lies in one direction, and cross no seam.
    #[inline]
    pub fn is_line_open(&self, from: Pos, to: Pos) -> bool {
        let (topology, rules) = (self.topology().unrolled(), self.move_rules());
        if let (Topology::Square(rule), true) = (topology, rules.are_plain()) {
            return self.passability().free.is_walkable(rule, from, to);
        }
        let dir = topology.direction(from, to);
        let is_open = |steps: i32| match rules.are_plain() {
            false => rules.steps_from(topology.run(from, dir, steps)).has(dir),
            true => rules.free.get(topology.run(from, dir, steps + 1)),
        };
        self.bounds().contains(to) && (0..topology.steps_between(from, to)).all(is_open)
    }

    /// Whether [`Self::is_line_open`] holds, and every step of the line costs `costs`.
    #[inline]
    pub fn is_line_at(&self, costs: StepCosts, from: Pos, to: Pos) -> bool {
        let is_all_at = |topology: Topology| {
            let dir = topology.direction(from, to);
            let mut steps = 0..topology.steps_between(from, to);
            match self.view.features.include(Features::EDGE_COSTS) {
                true => steps.all(|taken| self.costs_across(topology.run(from, dir, taken), dir) == costs),
                false => steps.all(|taken| self.costs_onto(topology.run(from, dir, taken + 1)) == costs),
            }
        };
        self.is_line_open(from, to)
            && ((costs == self.scale().cheapest && self.is_even_between(from, to))
                || self.topology().unrolled().specialised(is_all_at))
    }

    /// Follows the line between two centres of the map, which crosses no seam. Returns the cell at which a unit is
    /// stopped between its ends, or `None` if it is clear.
    #[inline]
    pub fn line_stop(&self, from: Pos, to: Pos) -> Option<Pos> {
        let rules = self.move_rules();
        match self.topology().unrolled() {
            Topology::Square(rule)
                if rules.transitions.is_none() && !rules.may_be_fenced(Rect::from(from).hull(to.into())) =>
            {
                self.passability().free.line_stop(rule, from, to)
            }
            _ => rules.line_stop((from, to), |_| true, |_, _| true),
        }
    }

    /// Calls `each` with the parts of `positions` on which a penalty bears. They may overlap.
    pub fn for_each_penalised(&self, positions: Rect, each: impl FnMut(Rect)) {
        if let Some(costs) = &self.penalised {
            costs.for_each_penalised(&self.view, positions, each);
        }
    }

    /// The greatest number of units that divides all that a penalty adds to a step, or 0 if there is no penalty.
    #[inline]
    pub fn penalty_divisor(&self) -> u64 {
        self.penalised.as_ref().map_or(0, |costs| costs.divisor)
    }

    /// For each obstacle and penalty, the positions that it bears on.
    pub fn overlaid(&self) -> impl Iterator<Item = Rect> {
        let obstacles = self.obstructed.iter().flat_map(|layer| layer.obstacles());
        let penalties = self.penalised.iter().flat_map(|costs| &costs.penalties).map(|(cells, _)| cells);
        obstacles.chain(penalties).map(|cells| self.passability().covering(*cells))
    }

    /// What a straight step onto `pos` costs, or one onto the cheapest terrain if `pos` is blocked.
    #[inline]
    pub fn straight_step_at(&self, pos: Pos) -> u64 {
        if self.passability().is_free(pos) { self.costs_onto(pos) } else { self.scale().cheapest }.straight
    }

    /// Returns the work that applying penalties has taken since the last call.
    #[inline]
    pub fn take_work(&self) -> u64 {
        self.penalised.as_ref().map_or(0, |costs| costs.take_work())
    }

    /// Returns what stops sight here.
    pub fn sightlines(&self, budget: &mut Budget) -> Result<Sightlines<'_>, Stop> {
        let (view, sight) = (&*self.view, self.sight.as_deref());
        let obstructed =
            self.obstructed.as_ref().filter(|_| sight.is_none_or(|sight| sight.rules.obstacles_stop_sight));
        let clear =
            sight.filter(|sight| sight.rules.names_terrain()).map(|sight| sight.clear(view, budget)).transpose()?;
        let open = match clear {
            Some(_) => obstructed.map(|obstructed| obstructed.uncovered(budget)).transpose()?,
            None => Some(obstructed.map_or(&view.passability, |obstructed| &obstructed.passability)),
        };
        let clear_fences = clear.map_or(&view.fencing.is_open[..], |clear| &clear.fences);
        Ok(Sightlines {
            topology: view.topology,
            bounds: view.bounds(),
            fences: (!view.map.fences.is_empty()).then_some((&view.map.fences, clear_fences)),
            open: open.map(Passability::cells),
            terrain: clear.map(|clear| (&view.map.layout.cells, &*clear.terrains)),
            floors: clear.and(view.map.floors.as_deref()),
            is_reversed: false,
        })
    }

    /// This scene without its obstacles.
    pub fn unobstructed(&self) -> Self {
        Self { id: new_id(), obstructed: None, ..self.clone() }
    }

    /// Whether one cell sees another, whatever the size of the unit.
    pub fn sees(&self, from: Pos, to: Pos, budget: &mut Budget) -> Result<bool, Stop> {
        self.sightlines(budget)?.sees(from, to, budget)
    }

    /// The links from `pos` that end where the unit fits.
    #[inline]
    pub fn links_from(&self, pos: Pos) -> impl Iterator<Item = &DirectedLink> {
        self.view.links_from(pos).iter().filter(|link| self.passability().is_free(link.there))
    }

    /// Pays for reading the links from `pos`, and returns the positions that one step or link leads to.
    pub fn next_to(&self, pos: Pos, budget: &mut Budget) -> Result<impl Iterator<Item = Pos> + use<'_>, Stop> {
        budget.spend(1 + self.view.links_from(pos).len() as u64 / 2)?;
        let steps = self.move_rules().steps_from(pos).map(move |dir| self.topology().step(pos, dir));
        Ok(steps.chain(self.links_from(pos).map(|link| link.there)))
    }

    /// The labels with the obstacles counted, if they are at hand; else those without, if they are.
    pub fn known_components(&self) -> Option<&Components> {
        self.obstructed.as_ref().and_then(|obstructed| obstructed.known_components()).or(self.view.known_components())
    }

    /// The labels with the obstacles counted.
    pub fn components(&self, budget: &mut Budget) -> Result<&Components, Stop> {
        match &self.obstructed {
            Some(obstructed) => obstructed.components(&self.view, budget),
            None => self.view.components(budget),
        }
    }

    /// The labels of all that a unit at `start` may reach.
    pub fn labels_from(&self, start: Pos, components: &Components, budget: &mut Budget) -> Result<LabelSet, Stop> {
        if self.passability().is_free(start) {
            return Ok(LabelSet::One(components.label(start)));
        }
        let mut labels: Vec<Label> = self.next_to(start, budget)?.map(|pos| components.label(pos)).collect();
        labels.sort_unstable();
        labels.dedup();
        Ok(LabelSet::Several(labels))
    }
}
