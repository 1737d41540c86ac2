//! A map as one kind of unit sees it: where it can stand, which steps it can take, and what they cost.
//!
//! A [`View`] is made for a set of movement rules, and kept. A [`Scene`] lays one request's obstacles and
//! penalties over it, and has the rules of sight. Neither knows of searches or indexes.

pub(super) mod bit_grid;
pub(super) mod bitmap;
mod cell_costs;
pub(super) mod components;
pub(super) mod cost_scale;
pub(super) mod edge_costs;
pub(super) mod edits;
mod fencing;
pub(super) mod field_of_view;
mod footprint;
mod line;
pub(super) mod move_rules;
mod obstructed;
pub(super) mod passability;
pub(super) mod scene;
pub(super) mod seen;
pub(super) mod sight;
pub(super) mod teleports;
pub(super) mod transitions;

use std::sync::{Arc, OnceLock};

use components::Components;
use cost_scale::{Added, CostScale, Extremes};
use fencing::Fencing;
use footprint::{Dearest, blended};
use move_rules::MoveRules;
use passability::Passability;
pub use scene::{Overlay, Penalty};
use teleports::Teleports;
use transitions::TransitionTable;

use super::budget::{Budget, Stop};
use super::features::Features;
use super::geometry::{Frame, Pos, Rect};
use super::map::cells::{CHUNK_SHIFT, Cells};
use super::map::{Changes, DirectedLink, DirectedLinks, MapData, Rules};
use super::memory::MemoryCharge;
use super::topology::Topology;

/// Edits leave their chunks for the first query that needs component labels. Past this many, that would take
/// too much of a query's time, and the labels are brought up to date with the view.
const MAX_UNLABELLED_CHUNKS: usize = 128;

#[derive(Debug)]
pub(crate) struct View {
    pub map: Arc<MapData>,
    pub rules: Arc<Rules>,
    pub topology: Topology,
    /// Which of weights, links, fences, edge costs, hexagons and wrap it has.
    pub features: Features,
    pub passability: Passability,
    /// By terrain id; infinite where blocked.
    pub terrain_costs: Arc<[f64]>,
    pub scale: CostScale,
    /// With weights: for each position, the id of the dearest terrain that the unit covers there.
    pub terrain: Cells,
    pub fencing: Fencing,
    /// `None` unless a transition matches some step.
    pub transitions: Option<Arc<TransitionTable>>,
    /// Whether such a transition forbids its steps.
    has_forbidding_transitions: bool,
    /// The links that the unit may take, at what they cost it.
    pub links: Arc<DirectedLinks>,
    /// What the terrains of the map's links cost.
    link_prices: Vec<f64>,
    components: OnceLock<Arc<Components>>,
    /// Labels to patch, with the chunks that have been edited since they were made.
    earlier_components: Option<(Arc<Components>, Vec<Pos>)>,
    teleports: OnceLock<Teleports>,
    _charge: MemoryCharge,
}

/// A view of this or an earlier version of a map, with how the map has changed since.
pub(crate) type Relative<'a> = (&'a View, &'a Changes);

impl View {
    /// Builds the view of `map` under `rules`. It patches the first of `relatives` that blocks the same terrain
    /// for a unit of the same size, and shares with it all that has not changed.
    pub fn new<'a>(
        map: &Arc<MapData>,
        rules: &Arc<Rules>,
        relatives: impl IntoIterator<Item = Relative<'a>>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let terrain_costs = map.terrain_costs_with(&rules.costs, budget)?;
        let passable: Vec<bool> = terrain_costs.iter().map(|cost| cost.is_finite()).collect();
        let mut base = None;
        for (view, changes) in relatives.into_iter().filter(|(view, _)| view.rules.size == rules.size) {
            budget.spend(1 + passable.len() as u64 / 4)?;
            if view.map.layout.shared_ids(&map.layout).all(|id| view.terrain_costs[id].is_finite() == passable[id]) {
                base = Some((view, changes));
                break;
            }
        }
        budget.spend(passable.len() as u64)?;
        let fencing = Fencing::new(map, rules, base, budget)?;
        let transitions = TransitionTable::new(&map.layout, &rules.transitions, &terrain_costs, budget)?.map(Arc::new);
        let (links, link_prices) = links(map, rules, base, budget)?;
        let has_edge_costs = transitions.is_some() || fencing.tolls.is_some();
        let mut free_costs = terrain_costs.iter().filter(|cost| cost.is_finite());
        let has_weights = free_costs.next().is_some_and(|first| free_costs.any(|cost| cost != first));
        let features = Features::WEIGHTS.when(has_weights || has_edge_costs)
            | Features::EDGE_COSTS.when(has_edge_costs)
            | Features::LINKS.when(!links.outgoing.is_empty())
            | Features::FENCES.when(fencing.has_walls)
            | map.topology(rules).features();
        let extremes = Extremes::of(&terrain_costs, transitions.as_deref(), &fencing, &links);
        let view = Self {
            map: Arc::clone(map),
            rules: Arc::clone(rules),
            topology: map.topology(rules),
            features,
            passability: passability(map, rules, &passable, &fencing.cell_walls, base, budget)?,
            scale: CostScale::new(map, rules, &terrain_costs, extremes, Added::default()),
            terrain: match rules.size > 1 && features.include(Features::WEIGHTS) {
                true => dearest_terrain(map, rules, &terrain_costs, base, budget)?,
                false => map.layout.cells.clone(),
            },
            has_forbidding_transitions: transitions.as_ref().is_some_and(|it| it.live_costs.contains(&f64::INFINITY)),
            fencing,
            transitions,
            links,
            components: OnceLock::new(),
            earlier_components: base.filter(|(view, _)| view.topology == map.topology(rules)).and_then(labels_to_patch),
            teleports: OnceLock::new(),
            _charge: MemoryCharge::shared(
                size_of::<Self>()
                    + size_of_val(&*link_prices)
                    + terrain_costs.len() * if rules.costs.is_empty() { 16 } else { 24 },
            ),
            link_prices,
            terrain_costs,
        };
        if view.earlier_components.as_ref().is_none_or(|(_, edited)| edited.len() > MAX_UNLABELLED_CHUNKS) {
            view.components(budget)?;
        }
        Ok(view)
    }

    pub fn frame(&self) -> &Frame {
        &self.map.layout.frame
    }

    pub fn bounds(&self) -> Rect {
        self.frame().bounds()
    }

    /// The steps of this view's unit on `passability`, which may block more than the view's own.
    #[inline]
    pub fn move_rules<'a>(&'a self, passability: &'a Passability) -> MoveRules<'a> {
        MoveRules {
            free: &passability.free.rows,
            fences: self.features.include(Features::FENCES).then_some(&self.fencing.walls),
            transitions: self.transitions.as_ref().filter(|_| self.has_forbidding_transitions),
            topology: self.topology,
        }
    }

    /// Whether some step or link may be impossible to take back. Component labels then cannot prove that a path exists.
    #[inline]
    pub fn may_have_one_way_steps(&self) -> bool {
        self.features.include(Features::LINKS)
            || self.features.include(Features::FENCES)
            || self.has_forbidding_transitions
    }

    /// The cost of each transition that does not forbid its steps.
    pub fn transition_costs(&self) -> impl Iterator<Item = f64> {
        self.transitions.iter().flat_map(|table| &table.live_costs).copied().filter(|cost| cost.is_finite())
    }

    /// Each way that a link can be taken under these rules.
    #[inline]
    pub fn links(&self) -> &[DirectedLink] {
        &self.links.outgoing
    }

    #[inline]
    pub fn links_from(&self, pos: Pos) -> &[DirectedLink] {
        if self.features.include(Features::LINKS) { self.links.from(pos) } else { &[] }
    }

    #[inline]
    pub fn links_to(&self, pos: Pos) -> &[DirectedLink] {
        if self.features.include(Features::LINKS) { self.links.to(pos) } else { &[] }
    }

    /// Sums up the links for estimates, the first time. Returns `None` if there are no links.
    pub fn teleports(&self, budget: &mut Budget) -> Result<Option<&Teleports>, Stop> {
        if !self.features.include(Features::LINKS) {
            return Ok(None);
        }
        if self.teleports.get().is_none() {
            budget.spend(2 * self.links().len() as u64)?;
        }
        Ok(Some(self.teleports.get_or_init(|| Teleports::among(self.links(), self.topology, &self.scale))))
    }

    /// The component labels, if they have been brought up to date.
    pub fn known_components(&self) -> Option<&Components> {
        self.components.get().map(Arc::as_ref)
    }

    /// Brings the component labels up to date, the first time, and returns them.
    pub fn components(&self, budget: &mut Budget) -> Result<&Components, Stop> {
        if let Some(known) = self.known_components() {
            return Ok(known);
        }
        let earlier = self.earlier_components.as_ref().map(|(components, _)| &**components);
        let found =
            Components::find(&self.passability, &self.move_rules(&self.passability), self.links(), earlier, budget)?;
        Ok(self.components.get_or_init(|| Arc::new(found)))
    }
}

/// Returns the links that a unit may take under `rules`, with what the terrains of links cost it.
fn links(
    map: &MapData,
    rules: &Rules,
    base: Option<Relative>,
    budget: &mut Budget,
) -> Result<(Arc<DirectedLinks>, Vec<f64>), Stop> {
    if !rules.use_links {
        return Ok((DirectedLinks::none(), Vec::new()));
    }
    budget.spend(map.links.terrain_count() as u64)?;
    let prices = map.link_prices_with(&rules.costs)?;
    if let Some((view, changes)) = base
        && view.rules.use_links
        && !changes.links
        && view.link_prices == prices
    {
        return Ok((Arc::clone(&view.links), prices));
    }
    budget.spend(if prices.is_empty() { 0 } else { 8 * map.links.list.len() as u64 })?;
    Ok((map.links.priced(&prices, &map.layout.frame)?, prices))
}

fn passability(
    map: &MapData,
    rules: &Rules,
    passable: &[bool],
    walls: &Cells,
    base: Option<Relative>,
    budget: &mut Budget,
) -> Result<Passability, Stop> {
    let bounds = map.layout.frame.bounds();
    let all_chunks = || bounds.blocks(CHUNK_SHIFT).positions().collect();
    let (mut passability, terrain_chunks, fence_chunks): (_, Vec<Pos>, Vec<Pos>) = match base {
        Some((view, changes)) => (
            view.passability.clone(),
            changes.terrain.clone(),
            walls.changed_chunks(&view.fencing.cell_walls).collect(),
        ),
        None => (Passability::new(bounds, rules.size as i32), all_chunks(), all_chunks()),
    };
    let free_cells = |at: Pos| {
        let (free, on_floors) = (map.layout.cells.chunk(at).bits(passable), map.floors.as_ref().map(|it| it.bits(at)));
        on_floors.map_or(free, |on_floors| std::array::from_fn(|y| free[y] & on_floors[y]))
    };
    passability.refresh(&terrain_chunks, free_cells, budget)?;
    passability.refresh_fences(walls, &fence_chunks, budget)?;
    Ok(passability)
}

fn dearest_terrain(
    map: &MapData,
    rules: &Rules,
    terrain_costs: &[f64],
    base: Option<Relative>,
    budget: &mut Budget,
) -> Result<Cells, Stop> {
    budget.spend(4 * terrain_costs.len() as u64)?;
    let dearest = Dearest::new(terrain_costs);
    let ranks_alike = |(view, _): &Relative| {
        let in_both = |id: u16| view.map.layout.holds(id.into()) && map.layout.holds(id.into());
        view.features.include(Features::WEIGHTS) && dearest.ranks_like(&Dearest::new(&view.terrain_costs), in_both)
    };
    let earlier = base.filter(ranks_alike).map(|(view, changes)| (&view.terrain, &changes.terrain[..]));
    blended(&map.layout.cells, rules.size, &dearest, earlier, budget)
}

/// The newest labels that a relative has, with the chunks that have been edited since.
fn labels_to_patch((view, changes): Relative) -> Option<(Arc<Components>, Vec<Pos>)> {
    let known = view.components.get().map(|components| (Arc::clone(components), Vec::new()));
    let (components, mut edited) = known.or_else(|| view.earlier_components.clone())?;
    edited.extend(changes.terrain.iter().chain(&changes.fences));
    edited.sort_unstable();
    edited.dedup();
    Some((components, edited))
}
