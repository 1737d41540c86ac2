//! Terrain sets (Wang sets), which give the corners and edges of tiles their colours.

use std::cmp::Reverse;

use super::model::{Tile, TileColour};
use super::project::Project;
use super::properties::Property;
use super::quota::Quota;
use crate::import::error::{Result, broken, quoted};

/// The number of a colour, from 1, or 0 for none, at each edge and corner of a tile: clockwise from the top.
pub(super) type WangId = [u32; 8];

#[derive(Default)]
pub(super) struct TerrainSet {
    pub name: String,
    pub colours: Vec<Colour>,
    /// Each with its id.
    pub tiles: Vec<(u32, WangId)>,
}

pub(super) struct Colour {
    pub name: String,
    pub class: String,
    pub properties: Vec<Property>,
    /// Before Tiled 1.5, edges and corners each had colours of their own, numbered from 1.
    pub only_at: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Edge,
    Corner,
}

/// Parses eight numbers with commas between them or, from before Tiled 1.5, eight hexadecimal digits, the last first.
pub(super) fn wang_id(text: &str) -> Result<WangId> {
    let id = match text.trim().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(|id| std::array::from_fn(|at| id >> (4 * at) & 15)),
        None => {
            let numbers: Option<Vec<u32>> = text.split(',').take(9).map(|number| number.trim().parse().ok()).collect();
            numbers.and_then(|numbers| numbers.try_into().ok())
        }
    };
    id.ok_or_else(|| broken(format!("{} is not a valid wangid", quoted(text))))
}

/// Parses a tile's `terrain` from before Tiled 1.5: four corners, counted from 0, and empty or -1 for none.
pub(super) fn old_corners(text: &str) -> WangId {
    let mut id = WangId::default();
    for (corner, place) in text.split(',').zip([7, 1, 5, 3]) {
        id[place] = corner.trim().parse::<u16>().map_or(0, |index| u32::from(index) + 1);
    }
    id
}

impl TerrainSet {
    /// The set that Tiled makes of the terrains of a tileset from before its version 1.5.
    pub fn of_old_terrains() -> Self {
        Self { name: "Terrains".into(), ..Self::default() }
    }

    /// Adds an entry to `tiles` for each tile of the set, with the colour that most of it has and that colour's properties.
    pub fn describe(&self, tiles: &mut Vec<Tile>, project: &Project, quota: &Quota) -> Result<()> {
        let colours_at = |place: Place| -> Vec<usize> {
            (0..self.colours.len()).filter(|at| self.colours[*at].only_at.is_none_or(|only| only == place)).collect()
        };
        let by_place = [colours_at(Place::Edge), colours_at(Place::Corner)];
        for (id, wang_id) in &self.tiles {
            let index_at = |place: usize| by_place[place % 2].get((wang_id[place] as usize).checked_sub(1)?).copied();
            let indexes = || (0..wang_id.len()).filter_map(index_at);
            let share = |index: &usize| (indexes().filter(|other| other == index).count(), Reverse(*index));
            let Some(index) = indexes().max_by_key(share) else { continue };
            let colour = &self.colours[index];
            let properties = colour.properties.iter().chain(project.defaults(&colour.class, &["wangcolor"]));
            let copied: usize = properties.clone().map(|property| size_of::<Property>() + property.bytes()).sum();
            quota.charge_bytes(copied + size_of::<TileColour>() + self.name.len() + colour.name.len())?;
            let name = if colour.name.trim().is_empty() { (index + 1).to_string() } else { colour.name.clone() };
            let colours = vec![TileColour { set: self.name.clone(), name }];
            quota
                .push(tiles, Tile { id: *id, properties: properties.cloned().collect(), colours, ..Tile::default() })?;
        }
        Ok(())
    }
}
