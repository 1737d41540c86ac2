//! What a map consists of: terrain, costs, movement rules, links and fences.

pub(super) mod cells;
mod costs;
mod edit;
mod fences;
mod layout;
mod links;
mod movement;
mod terrain;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use costs::{Cost, Costs};
pub use edit::{Edit, Paint};
pub use fences::Fence;
pub(super) use fences::Fences;
pub use layout::{Layout, LayoutBuilder, MAX_SIDE, MAX_TERRAINS, check_size};
pub use links::{Ends, Link, MAX_LINKS};
pub(super) use links::{Hop, Links};
pub use movement::{Diagonal, MAX_SIZE, Movement, Rules};
pub use terrain::Terrain;

use super::fault::{Fault, FaultKind, pointer_segment};
use super::memory::Weight;

pub const MAX_PROFILES: usize = 64;
/// The bytes of an entry in a cost table, with its share of the tree around it.
const COST_ENTRY_BYTES: usize = 64;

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
}

impl MapSpec {
    /// With the standard costs and the default rules.
    pub fn new(layout: Layout) -> Self {
        let movement = Movement { costs: Costs::standard(), ..Movement::default() };
        Self { layout, movement, profiles: Profiles::new(), links: Vec::new(), fences: Vec::new() }
    }
}

/// A map's cost table and profiles, which most edits leave alone.
#[derive(Debug)]
pub(crate) struct Tables {
    pub costs: Costs,
    pub profiles: Profiles,
    _weight: Weight,
}

impl Tables {
    fn new(costs: Costs, profiles: Profiles, rules: &Rules) -> Result<Arc<Self>, Fault> {
        costs.validate()?;
        if profiles.len() > MAX_PROFILES {
            let detail = format!("a map has at most {MAX_PROFILES} profiles, not {}", profiles.len());
            return Err(Fault::field("/profiles", detail));
        }
        let mut bytes = costs.table.len() * COST_ENTRY_BYTES;
        for (name, profile) in &profiles {
            profile.over(rules).map_err(|fault| fault.at(format!("/profiles{}", pointer_segment(name))))?;
            bytes += name.len() + size_of::<Movement>() + profile.costs.table.len() * COST_ENTRY_BYTES;
        }
        Ok(Arc::new(Self { costs, profiles, _weight: Weight::new(bytes) }))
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
    _weight: Weight,
}

impl MapData {
    pub fn new(spec: MapSpec) -> Result<Self, Fault> {
        let MapSpec { layout, mut movement, profiles, links, fences: fence_list } = spec;
        let costs = std::mem::take(&mut movement.costs);
        let rules = movement.over(&Rules::default())?;
        let tables = Tables::new(costs, profiles, &rules)?;
        let frame = layout.frame;
        for_each("links", &links, |link| link.validate(&frame))?;
        let mut fences = Fences::none(&frame);
        for_each("fences", &fence_list, |fence| fences.add(fence, &frame))?;
        let board = Self::assemble(layout, rules, tables, Arc::new(Links::new(links, &frame)?), fences);
        board.prices(&Costs::default()).map_err(|fault| match fault.kind {
            FaultKind::InvalidField => Fault { kind: FaultKind::InvalidMap, ..fault }.at("/grid"),
            _ => fault,
        })?;
        Ok(board)
    }

    fn assemble(layout: Layout, rules: Rules, tables: Arc<Tables>, links: Arc<Links>, fences: Fences) -> Self {
        let bands = layout.height() as usize / 64 + 1;
        let weight = Weight::new(size_of::<Self>() + layout.terrains.len() * 24 + bands * 48);
        Self { layout, rules, tables, links, fences, _weight: weight }
    }

    /// Whether this version is known to have the same paths as `other`, whatever the rules.
    pub fn walks_like(&self, other: &Self) -> bool {
        self.layout.cells.changed_chunks(&other.layout.cells).next().is_none()
            && self.fences.marks.changed_chunks(&other.fences.marks).next().is_none()
            && Arc::ptr_eq(&self.links, &other.links)
            && (Arc::ptr_eq(&self.tables, &other.tables) || self.tables.costs == other.tables.costs)
    }

    /// The cost of each terrain id with `overrides` over the map's table. It is infinite for
    /// blocked terrain, and for ids that no cell holds.
    pub fn prices(&self, overrides: &Costs) -> Result<Vec<f64>, Fault> {
        let own = &self.tables.costs;
        let mut prices = vec![f64::INFINITY; self.layout.terrains.len()];
        for (id, terrain) in self.layout.present() {
            let cost = overrides.named(terrain).or_else(|| own.named(terrain)).or(overrides.other).or(own.other);
            prices[usize::from(id)] = costs::usable(terrain, cost, || self.layout.first_place(id))?.price();
        }
        Ok(prices)
    }
}

/// Runs `check` on each item of the list in the field `name`, and points a fault at its item.
pub(super) fn for_each<T>(
    name: &str,
    items: &[T],
    mut check: impl FnMut(&T) -> Result<(), Fault>,
) -> Result<(), Fault> {
    items
        .iter()
        .enumerate()
        .try_for_each(|(index, item)| check(item).map_err(|fault| fault.at(format!("/{name}/{index}"))))
}
