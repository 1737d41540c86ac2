//! One version of a map: as it is given, and once it is checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::costs::{self, Cost, Costs};
use super::fences::{Fence, Fences};
use super::floors::Floors;
use super::layout::Layout;
use super::links::{Link, Links};
use super::movement::{Movement, Rules, StatedRules};
use super::terrain::Terrain;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::{Fault, FaultKind, for_each, pointer_segment};
use crate::engine::geometry::{Area, Pos, Rect};
use crate::engine::memory::MemoryCharge;
use crate::engine::shape::Shape;
use crate::engine::topology::Topology;

pub const MAX_PROFILES: usize = 64;

pub type Profiles = BTreeMap<String, Movement>;

/// All that makes a map, as an upload gives it and a store keeps it.
#[derive(Clone, Debug)]
pub struct MapSpec {
    pub layout: Layout,
    /// The map's own rules. Its `costs` are the map's whole table.
    pub movement: Movement,
    pub profiles: Profiles,
    pub links: Vec<Link>,
    pub fences: Vec<Fence>,
    pub floors: Vec<Area>,
}

impl MapSpec {
    /// With the standard costs and the default rules.
    pub fn new(layout: Layout) -> Self {
        let movement = Movement { costs: Costs::standard(), ..Movement::default() };
        Self { layout, movement, profiles: Profiles::new(), links: Vec::new(), fences: Vec::new(), floors: Vec::new() }
    }
}

/// A map's cost table and profiles, which most edits leave alone.
#[derive(Debug)]
pub(crate) struct Tables {
    pub costs: Costs,
    pub profiles: Profiles,
    _charge: MemoryCharge,
}

impl Tables {
    pub fn new(costs: Costs, profiles: Profiles, rules: &Rules, shape: Shape) -> Result<Arc<Self>, Fault> {
        costs.validate()?;
        if profiles.len() > MAX_PROFILES {
            let detail = format!("a map has at most {MAX_PROFILES} profiles, not {}", profiles.len());
            return Err(Fault::field("/profiles", detail));
        }
        let mut bytes = size_of::<Self>() + costs.bytes();
        for (name, profile) in &profiles {
            let checked = profile.check_on(shape).and_then(|()| profile.over(rules));
            checked.map_err(|fault| fault.at(format!("/profiles{}", pointer_segment(name))))?;
            bytes += name.len() + 2 * size_of::<(String, Movement)>() + profile.costs.bytes();
        }
        Ok(Arc::new(Self { costs, profiles, _charge: MemoryCharge::new(bytes) }))
    }

    /// The cost of a terrain with `overrides` over the map's table. Fails with the cost, if any, that cannot be used.
    fn cost_of(&self, terrain: &Terrain, overrides: &Costs) -> Result<f64, Option<Cost>> {
        let cost =
            overrides.named(terrain).or_else(|| self.costs.named(terrain)).or(overrides.other).or(self.costs.other);
        cost.filter(|cost| cost.is_in_range()).map(Cost::as_number).ok_or(cost)
    }

    /// The same for the terrain of an edge, which is a link or a fence.
    fn cost_of_edge(&self, terrain: &Terrain, overrides: &Costs) -> Result<f64, Fault> {
        self.cost_of(terrain, overrides).map_err(|cost| costs::refusal(terrain, cost, "of a link or a fence"))
    }

    /// Refuses links and fences whose terrain has no cost. Each list comes with the name of its field.
    pub(super) fn check_edges(&self, links: (&str, &[Link]), fences: (&str, &[Fence])) -> Result<(), Fault> {
        let check = |terrain: &Option<Terrain>| {
            let cost = terrain.as_ref().map(|terrain| self.cost_of_edge(terrain, &Costs::default()));
            cost.transpose().map(drop).map_err(|fault| fault.at("/terrain"))
        };
        for_each(links.0, links.1, |link| check(&link.terrain))?;
        for_each(fences.0, fences.1, |fence| check(&fence.terrain))
    }
}

/// The checked, immutable contents of one version of a map.
#[derive(Debug)]
pub(crate) struct MapData {
    pub layout: Layout,
    /// The map's own rules, whose `costs` are empty as they change nothing in the map's table.
    pub rules: Rules,
    pub tables: Arc<Tables>,
    pub links: Arc<Links>,
    pub fences: Fences,
    pub floors: Option<Arc<Floors>>,
    /// By terrain id, under the map's own table. See [`Self::terrain_costs_with`].
    pub terrain_costs: Arc<[f64]>,
    _charge: MemoryCharge,
}

impl MapData {
    pub fn new(spec: MapSpec) -> Result<Self, Fault> {
        let MapSpec { layout, mut movement, profiles, links, fences: fence_list, floors } = spec;
        let costs = std::mem::take(&mut movement.costs);
        let frame = layout.frame;
        frame.shape.check_sides(frame.width, frame.height)?;
        movement.check_on(frame.shape)?;
        let rules = movement.over(&Rules::default())?;
        let tables = Tables::new(costs, profiles, &rules, frame.shape)?;
        for_each("links", &links, |link| link.validate(&frame))?;
        let mut fences = Fences::none(&frame);
        for_each("fences", &fence_list, |fence| fences.add(fence, &frame))?;
        tables.check_edges(("links", &links), ("fences", &fence_list))?;
        let (links, floors) = (Arc::new(Links::new(links, &frame)?), Floors::new(&floors, &frame)?.map(Arc::new));
        Self::assemble(layout, rules, tables, links, fences, floors).map_err(|fault| {
            // A number that is no usable cost of its own is a fault of the grid.
            match fault.kind {
                FaultKind::InvalidField if fault.pointer.is_none() => {
                    Fault { kind: FaultKind::InvalidMap, ..fault }.at("/grid")
                }
                _ => fault,
            }
        })
    }

    /// Fails if a terrain that some cell, link or fence has is without a usable cost.
    pub(super) fn assemble(
        layout: Layout,
        rules: Rules,
        tables: Arc<Tables>,
        links: Arc<Links>,
        fences: Fences,
        floors: Option<Arc<Floors>>,
    ) -> Result<Self, Fault> {
        let terrain_costs =
            look_up_costs(&layout, &tables, &Costs::default()).map_err(|unusable| unusable.explain(&layout))?;
        let by_terrain = size_of_val(&*terrain_costs) + layout.terrains.capacity() * 24;
        let charge = MemoryCharge::new(size_of::<Self>() + by_terrain);
        let map = Self { layout, rules, tables, links, fences, floors, terrain_costs, _charge: charge };
        map.link_prices_with(&Costs::default())?;
        map.fence_costs_with(&Costs::default())?;
        Ok(map)
    }

    /// What the terrains of the links cost with `overrides` over the map's table.
    pub fn link_prices_with(&self, overrides: &Costs) -> Result<Vec<f64>, Fault> {
        self.links.prices(|terrain| self.tables.cost_of_edge(terrain, overrides)).map_err(|fault| fault.at("/costs"))
    }

    /// What each kind of fence costs with `overrides` over the map's table. It is infinite without a terrain.
    pub fn fence_costs_with(&self, overrides: &Costs) -> Result<Vec<f64>, Fault> {
        let cost_of = |terrain| self.tables.cost_of_edge(terrain, overrides).map_err(|fault| fault.at("/costs"));
        self.fences.terrains().map(|terrain| terrain.map_or(Ok(f64::INFINITY), cost_of)).collect()
    }

    /// The floor of a cell of the map, which is empty for a cell between floors. A map without floors is one floor.
    #[inline]
    pub fn floor_of(&self, cell: Pos) -> Rect {
        self.floors.as_ref().map_or(self.layout.frame.bounds(), |floors| floors.containing(cell))
    }

    /// Each floor that has some of `cells`, with those cells.
    pub fn by_floor(&self, cells: Rect) -> impl Iterator<Item = (Rect, Rect)> + use<'_> {
        let whole = self.floors.is_none().then_some(self.layout.frame.bounds());
        let floors = self.floors.iter().flat_map(|floors| &floors.rects).copied().chain(whole);
        floors.map(move |floor| (floor, cells.clip(floor))).filter(|(_, part)| !part.is_empty())
    }

    /// The cost of each terrain id with `overrides` over the map's table. It is infinite for
    /// blocked terrain, and for ids that no cell holds.
    pub fn terrain_costs_with(&self, overrides: &Costs, budget: &mut Budget) -> Result<Arc<[f64]>, Stop> {
        if overrides.is_empty() {
            return Ok(Arc::clone(&self.terrain_costs));
        }
        budget.spend(2 * self.layout.terrains.len() as u64)?;
        look_up_costs(&self.layout, &self.tables, overrides).or_else(|unusable| {
            budget.spend(self.layout.frame.bounds().cells() / 64)?;
            Err(unusable.explain(&self.layout).at("/costs").into())
        })
    }

    pub fn topology(&self, rules: &Rules) -> Topology {
        Topology::new(&self.layout.frame, rules.diagonal)
    }

    /// The complete rules that the `stated` ones come to on this map.
    pub fn resolve(&self, stated: &StatedRules) -> Result<Rules, Fault> {
        stated.movement.check_on(self.layout.shape())?;
        let Some(name) = &stated.profile else { return stated.movement.over(&self.rules) };
        let Some(profile) = self.tables.profiles.get(name) else {
            let short = |name: &str| format!("{:?}", name.chars().take(64).collect::<String>());
            let known: Vec<String> = self.tables.profiles.keys().map(|name| short(name)).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(Fault::field("/profile", format!("the map has no profile {}; it has {known}", short(name))));
        };
        stated.movement.over(&profile.over(&self.rules)?)
    }

    /// Whether `rules` are the map's own or a profile's, but for their diagonal rule, size and sight. Any others
    /// were stated by a query, and may differ with each one.
    pub fn has_stored(&self, rules: &Rules) -> bool {
        let like = |stored: Rules| {
            Rules { diagonal: rules.diagonal, size: rules.size, sight: rules.sight.clone(), ..stored } == *rules
        };
        let candidates = self.tables.profiles.values().filter(|profile| profile.costs == rules.costs);
        like(self.rules.clone()) || candidates.filter_map(|profile| profile.over(&self.rules).ok()).any(like)
    }
}

/// A terrain id whose cost is missing or out of range.
struct UnusableCost(u16, Option<Cost>);

impl UnusableCost {
    /// Reads the grid, to say where the terrain is first found.
    fn explain(self, layout: &Layout) -> Fault {
        costs::refusal(&layout.terrains[usize::from(self.0)], self.1, &layout.first_place(self.0))
    }
}

fn look_up_costs(layout: &Layout, tables: &Tables, overrides: &Costs) -> Result<Arc<[f64]>, UnusableCost> {
    let mut by_id = vec![f64::INFINITY; layout.terrains.len()];
    for (id, terrain) in layout.present() {
        by_id[usize::from(id)] = tables.cost_of(terrain, overrides).map_err(|cost| UnusableCost(id, cost))?;
    }
    Ok(by_id.into())
}
