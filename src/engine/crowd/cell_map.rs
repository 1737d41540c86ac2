//! A number for each of a few cells of a map.

use foldhash::{HashMap, HashMapExt};

use crate::engine::geometry::{Pos, Rect};
use crate::engine::view::bitmap::set_bits;

/// A hash map behind a bitmap, which answers for most cells that they have no entry.
pub(super) struct CellMap {
    entries: HashMap<u32, u32>,
    /// A word for each tile of 8 × 8 cells, with a bit for each that may have an entry. The tiles repeat across the
    /// map, so that their number follows that of the entries.
    tiles: Vec<u64>,
    /// There are `1 << shift` tiles a side.
    shift: u32,
}

impl CellMap {
    pub fn with_capacity(cells: usize) -> Self {
        let shift = (cells.max(1).ilog2() / 2 + 1).min(9);
        Self { entries: HashMap::with_capacity(cells), tiles: vec![0; 1 << (2 * shift)], shift }
    }

    #[inline]
    fn place(&self, tile: Pos) -> usize {
        let mask = (1 << self.shift) - 1;
        ((tile.y & mask) << self.shift | tile.x & mask) as usize
    }

    /// The place of a cell's tile, and the cell's bit in it.
    #[inline]
    fn bit(&self, cell: Pos) -> (usize, u64) {
        (self.place(Pos::new(cell.x >> 3, cell.y >> 3)), 1 << ((cell.y & 7) * 8 + (cell.x & 7)))
    }

    #[inline]
    pub fn get(&self, cell: Pos) -> Option<usize> {
        let (place, bit) = self.bit(cell);
        if self.is_empty() || self.tiles[place] & bit == 0 {
            None
        } else {
            self.entries.get(&cell.key()).map(|value| *value as usize)
        }
    }

    #[inline]
    pub fn insert(&mut self, cell: Pos, value: usize) {
        let (place, bit) = self.bit(cell);
        self.tiles[place] |= bit;
        self.entries.insert(cell.key(), value as u32);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn remove(&mut self, cell: Pos) {
        self.entries.remove(&cell.key());
    }

    /// Calls `each` with every one of `cells` that has an entry, and with its value.
    #[inline]
    pub fn scan(&self, cells: Rect, mut each: impl FnMut(Pos, usize)) {
        for tile in cells.blocks(3).positions() {
            let first = Pos::new(tile.x * 8, tile.y * 8);
            let Rect { min, max } = cells.clip(Rect::square(first, 8));
            let columns = (0xff_u64 >> (7 - (max.x - min.x)) << (min.x & 7)) * 0x0101_0101_0101_0101;
            let rows = u64::MAX >> (8 * (7 - (max.y - min.y))) << (8 * (min.y & 7));
            for bit in set_bits(self.tiles[self.place(tile)] & columns & rows) {
                let cell = Pos::new(first.x + bit % 8, first.y + bit / 8);
                if let Some(value) = self.entries.get(&cell.key()) {
                    each(cell, *value as usize);
                }
            }
        }
    }
}
