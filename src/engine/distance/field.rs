//! What one search has found of the distances to its goal, kept in small tiles where they are likely to be asked for.

use std::sync::Arc;

use foldhash::HashMap;

use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::{Bound, Rects};
use crate::engine::memory::MemoryCharge;
use crate::engine::view::View;
use crate::engine::view::scene::Scene;

const TILE_SHIFT: u32 = 3;
const TILE_SIDE: i32 = 1 << TILE_SHIFT;

/// In reading order.
type Tile = [Bound; (TILE_SIDE * TILE_SIDE) as usize];

#[derive(Debug)]
pub(super) struct DistanceField {
    /// What was searched.
    pub view: Arc<View>,
    tiles: HashMap<Pos, Box<Tile>>,
    charge: MemoryCharge,
}

impl DistanceField {
    pub fn empty(scene: &Scene) -> Self {
        Self { view: Arc::clone(&scene.view), tiles: HashMap::default(), charge: MemoryCharge::default() }
    }

    /// Adds what is `known` of each position of `area`, which lies in one tile, in reading order.
    #[inline]
    pub fn add(&mut self, area: Rect, mut known: impl Iterator<Item = Bound>) {
        let tile = self.tiles.entry(tile_of(area.min)).or_insert_with(|| Box::new([Bound::UNKNOWN; _]));
        for y in area.min.y..=area.max.y {
            let row = &mut tile[place_in_tile(Pos { y, ..area.min })..][..area.width() as usize];
            row.iter_mut().zip(&mut known).for_each(|(kept, known)| *kept = known.max(*kept));
        }
    }

    /// Counts the field as resident, once all has been added.
    pub fn finished(mut self) -> Self {
        let tiles = self.tiles.len() * size_of::<Tile>() + self.tiles.capacity() * 20;
        self.charge = MemoryCharge::shared(size_of::<Self>() + tiles);
        self
    }
}

/// A field as one version of the map has it. That may be a later version than the one that was searched.
#[derive(Clone, Debug)]
pub(super) struct KeptField {
    pub field: Arc<DistanceField>,
    /// These areas hold both ends of every step that differs between the two versions.
    pub edited: Option<Arc<[Rect]>>,
}

impl KeptField {
    pub fn of(field: Arc<DistanceField>) -> Self {
        Self { field, edited: None }
    }

    pub fn edited(&self) -> &[Rect] {
        self.edited.as_deref().unwrap_or(&[])
    }

    /// What is known of the distance from `pos` to the field's `goal`. An edit cannot affect a distance that is less
    /// than any way through the edited area could be.
    #[inline]
    pub fn distance(&self, scene: &Scene, pos: Pos, goal: &Rects) -> Bound {
        let found = self.field.tiles.get(&tile_of(pos)).map_or(Bound::UNKNOWN, |tile| tile[place_in_tile(pos)]);
        let (topology, costs) = (scene.topology(), scene.scale().cheapest);
        let through =
            |area: Rect| topology.distance(costs, pos, area) + topology.distance_between(costs, area, goal.hull);
        self.edited().iter().fold(found, |known, area| known.if_below(through(*area)))
    }
}

pub(super) fn tile_of(pos: Pos) -> Pos {
    Pos::new(pos.x >> TILE_SHIFT, pos.y >> TILE_SHIFT)
}

/// The positions of a tile that are on the map.
pub(super) fn tile_area(scene: &Scene, tile: Pos) -> Rect {
    Rect::square(Pos::new(tile.x * TILE_SIDE, tile.y * TILE_SIDE), TILE_SIDE).clip(scene.bounds())
}

/// The tiles of the positions within so many columns and rows of `pos`.
pub(super) fn tiles_near(scene: &Scene, pos: Pos, reach: i32) -> impl Iterator<Item = Pos> {
    let parts = scene.frame().split(Rect::from(pos).grown(reach, reach));
    parts.into_iter().flat_map(|part| part.blocks(TILE_SHIFT).positions())
}

#[inline]
fn place_in_tile(pos: Pos) -> usize {
    (pos.y % TILE_SIDE * TILE_SIDE + pos.x % TILE_SIDE) as usize
}
