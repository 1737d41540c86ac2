//! Making the next version of a map.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::changes::Changes;
use super::costs::Costs;
use super::data::{MapData, Profiles, Tables};
use super::fences::Fence;
use super::layout::Layout;
use super::links::{Ends, Link, Links};
use super::paint::{Paint, painted};
use crate::engine::fault::{Fault, for_each};
use crate::engine::geometry::{Area, Point, Pos};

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

    /// Refuses a new edit that paints a wall which the map's `costs`, once it is applied, leave to `other`.
    /// An edit that is stored already is not held to this.
    pub fn check_walls(&self, costs: &Costs) -> Result<(), Fault> {
        for_each("set", &self.set, |paint| paint.check_walls(costs))
    }

    /// Returns the same edit with fills in place of each block that runs over a seam of `layout`, which it must fit.
    /// A run of such a block may lie wholly beyond the seam, and would be refused if it were applied as a fill.
    pub fn cut_at_seams(&self, layout: &Layout) -> Cow<'_, Self> {
        let frame = &layout.frame;
        let is_cut = |paint: &Paint| {
            let (Area { x, y, width, height }, is_block) = (paint.area(), matches!(paint, Paint::Block(_)));
            is_block
                && [(0, 0), (width - 1, height - 1)]
                    .iter()
                    .any(|(dx, dy)| frame.find(Point::new(x + dx, y + dy)).is_none())
        };
        if !self.set.iter().any(is_cut) {
            return Cow::Borrowed(self);
        }
        let folded = |run: Area| {
            let first = frame.point(frame.seams().fold(Pos::new(run.x - frame.origin.x, run.y - frame.origin.y)));
            Area { x: first.x, y: first.y, ..run }
        };
        let mut set = Vec::new();
        for paint in &self.set {
            match paint {
                Paint::Block(block) if is_cut(paint) => {
                    set.extend(
                        block.runs().map(|(run, terrain)| Paint::Fill { area: folded(run), terrain: terrain.clone() }),
                    );
                }
                _ => set.push(paint.clone()),
            }
        }
        Cow::Owned(Self { set, ..self.clone() })
    }
}

impl MapData {
    /// The next version, and how it differs. The areas that `edit` sets may add up to `max_area` cells.
    pub fn edited(&self, edit: &Edit, max_area: u64) -> Result<(Self, Changes), Fault> {
        let tables = if edit.costs.is_empty() && edit.profiles.is_none() {
            Arc::clone(&self.tables)
        } else {
            let profiles = edit.profiles.as_ref().unwrap_or(&self.tables.profiles).clone();
            Tables::new(edit.costs.over(&self.tables.costs), profiles, &self.rules, self.layout.shape())?
        };
        let layout = painted(&self.layout, &edit.set, &tables.costs, max_area)?;
        let frame = &layout.frame;
        let mut fences = self.fences.clone();
        for_each("remove_fences", &edit.remove_fences, |ends| fences.remove(*ends, frame))?;
        for_each("add_fences", &edit.add_fences, |fence| fences.make_room_for(fence, frame))?;
        for_each("add_fences", &edit.add_fences, |fence| fences.add(fence, frame))?;
        tables.check_edges(("add_links", &edit.add_links), ("add_fences", &edit.add_fences))?;
        let (rules, links) = (self.rules.clone(), self.edited_links(edit)?);
        let next = Self::assemble(layout, rules, tables, links, fences, self.floors.clone())?;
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
        Ok(Arc::new(Links::new(kept.chain(&edit.add_links).cloned().collect(), frame)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::map::{Cost, LayoutBuilder, MapSpec, Terrain};

    /// A store opens a map with `MapData::new`, and replays its edits with `edited`.
    #[test]
    fn a_stored_map_and_its_edits_may_leave_walls_to_other() {
        let (mut cells, wall) = (LayoutBuilder::new(2), Terrain::character('#'));
        [wall.clone(), Terrain::character('.')].into_iter().try_for_each(|cell| cells.push(cell)).unwrap();
        let mut spec = MapSpec::new(cells.finish(2).unwrap());
        spec.movement.costs = Costs { other: Some(Cost::Enter(1.0)), ..Costs::default() };
        let edit = Edit { set: vec![Paint::Fill { area: Area::new(1, 0, 1, 1), terrain: wall }], ..Edit::default() };
        assert!(spec.movement.costs.check_walls(&spec.layout).is_err());
        assert!(edit.check_walls(&spec.movement.costs).is_err());

        let (replayed, _) = MapData::new(spec).unwrap().edited(&edit, 2).unwrap();
        assert_eq!((replayed.layout.counts[0], replayed.terrain_costs[0]), (2, 1.0));
    }
}
