//! A grid that is painted in any order before it becomes a layout, and the terrains that it is painted with.

use foldhash::HashMap;

use super::error::{Result, too_large};
use crate::engine::{Layout, LayoutBuilder, MAX_TERRAINS, Terrain, check_size};

#[derive(Debug)]
pub(super) struct Canvas<T> {
    pub width: usize,
    pub height: usize,
    /// In reading order.
    pub cells: Vec<T>,
}

impl<T: Copy + Default> Canvas<T> {
    pub fn new(width: u64, height: u64, max_cells: u64) -> Result<Self> {
        check_size(width, height, max_cells)?;
        // A file of a few bytes may declare this size, so a failure must not abort the process.
        let (mut cells, count) = (Vec::new(), (width * height) as usize);
        let refuse = |_| too_large(format!("the server lacks the memory for a map of {width} by {height} cells"));
        cells.try_reserve_exact(count).map_err(refuse)?;
        cells.resize(count, T::default());
        Ok(Self { width: width as usize, height: height as usize, cells })
    }

    pub fn row(&mut self, y: usize) -> &mut [T] {
        &mut self.cells[y * self.width..][..self.width]
    }

    /// Makes the layout, in which a cell holds the terrain at its `index` in `terrains`.
    pub fn into_layout(self, terrains: &[Terrain], index: impl Fn(T) -> usize) -> Result<Layout> {
        let (mut builder, mut ids) = (LayoutBuilder::new(self.cells.len() as u64), vec![None; terrains.len()]);
        for index in self.cells.into_iter().map(index) {
            let id = match &mut ids[index] {
                Some(id) => *id,
                unseen => *unseen.insert(builder.id_of(&terrains[index])?),
            };
            builder.push_id(id)?;
        }
        Ok(builder.finish(self.width as u64)?)
    }
}

/// The terrains of a map that is only free or blocked.
pub(super) const FREE_AND_BLOCKED: [Terrain; 2] = [Terrain::Number(0.0), Terrain::Number(1.0)];

/// The terrain of the cells that a rule blocks, where the others take their terrain from the file.
pub(super) const BLOCKED: &str = "blocked";
/// The terrain of the cells to which a Tiled map gives none, and of an image's clear pixels.
pub(super) const NONE: &str = "none";

/// Makes the terrain of a text that is known to be one.
pub(super) fn name(text: &str) -> Terrain {
    Terrain::parse(text).expect("a terrain's name")
}

/// Numbers the different things that a canvas is painted with, in the order in which they are met.
pub(super) struct Palette<T> {
    pub entries: Vec<T>,
    indexes: HashMap<T, u16>,
    /// What they are called in an error, such as "colours".
    what: &'static str,
}

impl<T: Clone + Eq + std::hash::Hash> Palette<T> {
    pub fn new(what: &'static str) -> Self {
        Self { entries: Vec::new(), indexes: HashMap::default(), what }
    }

    /// Returns the index of `entry` in `entries`. Fails if it is one more than a map can hold.
    pub fn index_of(&mut self, entry: T) -> Result<u16> {
        if let Some(index) = self.indexes.get(&entry) {
            return Ok(*index);
        }
        let index = u16::try_from(self.entries.len()).map_err(|_| {
            let what = self.what;
            too_large(format!(
                "the file has more than {MAX_TERRAINS} different {what}, the most terrains that a map holds; no flag \
                 raises that"
            ))
        })?;
        self.entries.push(entry.clone());
        self.indexes.insert(entry, index);
        Ok(index)
    }
}
