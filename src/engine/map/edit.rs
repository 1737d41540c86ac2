//! Making the next version of a map.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::changes::Changes;
use super::costs::{self, Cost, Costs};
use super::data::{MapData, Profiles, Tables};
use super::fences::Fence;
use super::layout::{Layout, MAX_TERRAINS, too_many_terrains};
use super::links::{Ends, Link, Links};
use super::terrain::Terrain;
use crate::engine::fault::{Fault, for_each};
use crate::engine::geometry::Area;

/// Gives an area a terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub area: Area,
    pub terrain: Terrain,
}

/// What to change in a map. Removals come before additions, an addition replaces what has the same ends,
/// and removing what is not there does nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub set: Vec<Paint>,
    /// Merged into the map's.
    pub costs: Costs,
    /// Replaces the map's.
    pub profiles: Option<Profiles>,
    pub remove_links: Vec<Ends>,
    pub add_links: Vec<Link>,
    pub remove_fences: Vec<Ends>,
    pub add_fences: Vec<Fence>,
}

impl Edit {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl MapData {
    /// The next version, and how it differs. The areas that `edit` sets may add up to `max_area` cells.
    pub fn edited(&self, edit: &Edit, max_area: u64) -> Result<(Self, Changes), Fault> {
        let tables = if edit.costs.is_empty() && edit.profiles.is_none() {
            Arc::clone(&self.tables)
        } else {
            let profiles = edit.profiles.as_ref().unwrap_or(&self.tables.profiles).clone();
            Tables::new(edit.costs.over(&self.tables.costs), profiles, &self.rules)?
        };
        let layout = painted(&self.layout, &edit.set, &tables.costs, max_area)?;
        let frame = &layout.frame;
        let mut fences = self.fences.clone();
        for_each("remove_fences", &edit.remove_fences, |ends| fences.remove(*ends, frame))?;
        for_each("add_fences", &edit.add_fences, |fence| fences.remove(fence.ends(), frame))?;
        for_each("add_fences", &edit.add_fences, |fence| fences.add(fence, frame))?;
        let next = Self::assemble(layout, self.rules.clone(), tables, self.edited_links(edit)?, fences)?;
        let changes = Changes::between(self, &next);
        Ok((next, changes))
    }

    fn edited_links(&self, edit: &Edit) -> Result<Arc<Links>, Fault> {
        if edit.remove_links.is_empty() && edit.add_links.is_empty() {
            return Ok(Arc::clone(&self.links));
        }
        let frame = &self.layout.frame;
        for_each("remove_links", &edit.remove_links, |ends| ends.locate(frame).map(drop))?;
        for_each("add_links", &edit.add_links, |link| link.validate(frame))?;
        let gone: HashSet<Ends> =
            edit.remove_links.iter().copied().chain(edit.add_links.iter().map(Link::ends)).collect();
        let kept = self.links.list.iter().filter(|link| !link.is_among(&gone));
        Ok(Arc::new(Links::new(kept.chain(&edit.add_links).copied().collect(), frame)?))
    }
}

fn painted(before: &Layout, set: &[Paint], costs: &Costs, mut cells_left: u64) -> Result<Layout, Fault> {
    let mut layout = before.clone();
    if set.is_empty() {
        return Ok(layout);
    }
    let mut ids: HashMap<Terrain, u16> = before.terrains.iter().copied().zip(0..=u16::MAX).collect();
    // An id that no cell holds is given to a new terrain only once every id is taken.
    let mut unused = (0..before.terrains.len()).filter(|id| before.counts[*id] == 0);
    for_each("set", set, |&Paint { area, terrain }| {
        let cost = costs.get(terrain);
        if !cost.is_some_and(Cost::is_in_range) {
            return Err(costs::refusal(terrain, cost, &format!("(set at {area})")).at("/terrain"));
        }
        let id = match ids.get(&terrain) {
            Some(id) => usize::from(*id),
            None if layout.terrains.len() < MAX_TERRAINS => {
                layout.terrains.push(terrain);
                layout.counts.push(0);
                layout.terrains.len() - 1
            }
            None => {
                let id = unused.find(|id| layout.counts[*id] == 0).ok_or_else(too_many_terrains)?;
                ids.remove(&std::mem::replace(&mut layout.terrains[id], terrain));
                id
            }
        };
        ids.insert(terrain, id as u16);
        layout.paint(area, id as u16, &mut cells_left).map_err(|fault| fault.at("/area"))
    })?;
    Ok(layout)
}
