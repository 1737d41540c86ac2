//! A grid whose cells are only blocked or free.

use super::error::{Result, too_large};
use crate::engine::{Layout, LayoutBuilder, Terrain, check_size};

#[derive(Debug)]
pub(super) struct Mask {
    pub width: usize,
    pub height: usize,
    /// 0 or 1, in reading order.
    pub cells: Vec<u8>,
}

impl Mask {
    pub fn new(width: u64, height: u64, max_cells: u64) -> Result<Self> {
        check_size(width, height, max_cells)?;
        // A file of a few bytes may declare this size, so a failure must not abort the process.
        let (mut cells, count) = (Vec::new(), (width * height) as usize);
        let refuse = |_| too_large(format!("the server lacks the memory for a map of {width} by {height} cells"));
        cells.try_reserve_exact(count).map_err(refuse)?;
        cells.resize(count, 0);
        Ok(Self { width: width as usize, height: height as usize, cells })
    }

    pub fn row(&mut self, y: usize) -> &mut [u8] {
        &mut self.cells[y * self.width..][..self.width]
    }

    pub fn into_layout(self) -> Result<Layout> {
        let mut builder = LayoutBuilder::new(self.cells.len() as u64);
        for cell in self.cells {
            builder.push(Terrain::Number(cell.into()))?;
        }
        Ok(builder.finish(self.width as u64)?)
    }
}
