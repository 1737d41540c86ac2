//! A rectangle of cells that an edit lays over a map.

use super::terrain::Terrain;
use crate::engine::geometry::{Area, Point};

/// Rows of terrain, with the place of their first cell. Unlike a `Layout` it takes little memory if it is small, as
/// an edit may hold very many.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainBlock {
    area: Area,
    /// In the order of their first cells.
    pub(super) terrains: Box<[Terrain]>,
    /// For each cell in reading order, its place in `terrains`.
    pub(super) ids: Box<[u16]>,
    run_count: usize,
    /// Whether the rows came as strings.
    pub from_text: bool,
}

impl TerrainBlock {
    /// `ids` must make whole rows of `width`.
    pub(super) fn new(at: Point, width: usize, terrains: Box<[Terrain]>, ids: Box<[u16]>) -> Self {
        let side = |length: usize| length.try_into().unwrap_or(i32::MAX);
        let area = Area::new(at.x, at.y, side(width), side(ids.len() / width));
        let runs_in = |row: &[u16]| 1 + row.iter().zip(&row[1..]).filter(|(left, right)| left != right).count();
        Self { area, run_count: ids.chunks(width).map(runs_in).sum(), terrains, ids, from_text: false }
    }

    pub fn area(&self) -> Area {
        self.area
    }

    /// Returns each stretch of one terrain along a row, in reading order. The block must lie on a map.
    pub fn runs(&self) -> impl Iterator<Item = (Area, &Terrain)> {
        self.ids.chunks(self.area.width as usize).zip(self.area.y..).flat_map(move |(row, y)| {
            row.chunk_by(u16::eq).scan(self.area.x, move |x, run| {
                let area = Area::new(*x, y, run.len() as i32, 1);
                *x += area.width;
                Some((area, &self.terrains[usize::from(run[0])]))
            })
        })
    }

    /// The number of [`Self::runs`].
    pub fn run_count(&self) -> usize {
        self.run_count
    }

    /// Finds the first cell that holds `terrain`. Returns its place on the map, and a pointer to it. No pointer leads
    /// into a string, so in rows of strings it is the row's.
    pub(super) fn locate(&self, terrain: &Terrain) -> (Point, String) {
        let first = self.runs().find(|run| run.1 == terrain).map_or(self.area, |run| run.0);
        let (column, row) = (first.x - self.area.x, first.y - self.area.y);
        let pointer = if self.from_text { format!("/grid/{row}") } else { format!("/grid/{row}/{column}") };
        (Point::new(first.x, first.y), pointer)
    }
}
