//! The part of an edit that changes the terrain of cells.

use std::collections::HashMap;
use std::ops::Range;

use super::costs::{self, Cost, Costs};
use super::layout::{Layout, MAX_TERRAINS, take_cells, too_many_terrains};
use super::terrain::Terrain;
use super::terrain_block::TerrainBlock;
use crate::engine::fault::{Fault, for_each};
use crate::engine::geometry::{Area, Pos};

/// One item of an edit's `set`.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    /// Gives every cell of an area one terrain.
    Fill { area: Area, terrain: Terrain },
    /// Gives each cell under the block a terrain of its own.
    Block(Box<TerrainBlock>),
}

impl Paint {
    pub fn area(&self) -> Area {
        match self {
            Self::Fill { area, .. } => *area,
            Self::Block(block) => block.area(),
        }
    }

    /// Refuses to paint a wall that only `other` in `costs` gives a cost, and so makes walkable.
    pub(super) fn check_walls(&self, costs: &Costs) -> Result<(), Fault> {
        match self {
            Self::Fill { area, terrain } if costs.frees_wall(terrain) => {
                Err(costs::freed_wall(terrain, &format!("(set at {area})")).at("/terrain"))
            }
            Self::Fill { .. } => Ok(()),
            Self::Block(block) => {
                block.terrains.iter().find(|terrain| costs.frees_wall(terrain)).map_or(Ok(()), |wall| {
                    let (cell, pointer) = block.locate(wall);
                    Err(costs::freed_wall(wall, &format!("(first set at {cell})")).at(pointer))
                })
            }
        }
    }

    /// The number of fills that would do the same.
    pub fn fill_count(&self) -> usize {
        match self {
            Self::Fill { .. } => 1,
            Self::Block(block) => block.run_count(),
        }
    }
}

/// Applies `set` in order to a copy of `before`. Its areas may add up to `cells_left`.
pub(super) fn painted(before: &Layout, set: &[Paint], costs: &Costs, cells_left: u64) -> Result<Layout, Fault> {
    if set.is_empty() {
        return Ok(before.clone());
    }
    let ids = before.terrains.iter().cloned().zip(0..=u16::MAX).collect();
    let mut painter =
        Painter { before, layout: before.clone(), costs, ids, reusable: 0..before.terrains.len(), cells_left };
    for_each("set", set, |paint| match paint {
        Paint::Fill { area, terrain } => painter.fill(*area, terrain),
        Paint::Block(block) => painter.paste(block),
    })?;
    Ok(painter.layout)
}

struct Painter<'a> {
    before: &'a Layout,
    layout: Layout,
    costs: &'a Costs,
    ids: HashMap<Terrain, u16>,
    /// The ids that have not been considered for a new terrain yet.
    reusable: Range<usize>,
    cells_left: u64,
}

impl Painter<'_> {
    fn fill(&mut self, area: Area, terrain: &Terrain) -> Result<(), Fault> {
        if !self.costs.get(terrain).is_some_and(Cost::is_in_range) {
            return Err(self.costs.refuse_paint(terrain, &format!("(set at {area})")).at("/terrain"));
        }
        let id = self.id_of(terrain)?;
        self.layout.paint(area, id, &mut self.cells_left).map_err(|fault| fault.at("/area"))
    }

    fn paste(&mut self, block: &TerrainBlock) -> Result<(), Fault> {
        let frame = self.layout.frame;
        let rect = frame.unrolled(block.area()).map_err(|fault| fault.at("/at"))?;
        take_cells(rect, &mut self.cells_left).map_err(|fault| fault.at("/at"))?;
        let mut ids = Vec::with_capacity(block.terrains.len());
        for terrain in &block.terrains {
            if !self.costs.get(terrain).is_some_and(Cost::is_in_range) {
                let (cell, pointer) = block.locate(terrain);
                return Err(self.costs.refuse_paint(terrain, &format!("(first set at {cell})")).at(pointer));
            }
            let id = self.id_of(terrain)?;
            // It counts as held until the cells are written, or the block's next terrain could take the same id.
            self.layout.counts[usize::from(id)] += 1;
            ids.push(id);
        }
        let index = |pos: Pos| {
            let cell = frame.seams().fold(Pos::new(pos.x - rect.min.x, pos.y - rect.min.y));
            cell.y as usize * rect.width() as usize + cell.x as usize
        };
        for part in frame.split(rect) {
            self.layout.cells.paste(part, |pos| ids[usize::from(block.ids[index(pos)])], &mut self.layout.counts);
        }
        ids.iter().for_each(|id| self.layout.counts[usize::from(*id)] -= 1);
        Ok(())
    }

    /// Returns the id of `terrain`, which gets one if it is new. An id that no cell holds is given to a new terrain
    /// only once every id is taken.
    fn id_of(&mut self, terrain: &Terrain) -> Result<u16, Fault> {
        if let Some(id) = self.ids.get(terrain) {
            return Ok(*id);
        }
        let Layout { terrains, counts, .. } = &mut self.layout;
        let id = if terrains.len() < MAX_TERRAINS {
            terrains.push(terrain.clone());
            counts.push(0);
            terrains.len() - 1
        } else {
            let is_unused = |id: &usize| self.before.counts[*id] == 0 && counts[*id] == 0;
            let id = self.reusable.find(is_unused).ok_or_else(too_many_terrains)?;
            self.ids.remove(&std::mem::replace(&mut terrains[id], terrain.clone()));
            id
        };
        self.ids.insert(terrain.clone(), id as u16);
        Ok(id as u16)
    }
}
