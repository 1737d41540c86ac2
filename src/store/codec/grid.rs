//! A layout's bytes: its frame, its terrains, and a deflated stream of the cells' terrain ids.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::values::Stored;
use crate::engine::{Layout, LayoutBuilder, Point, Terrain, check_size};

/// Returns the bytes that each cell's terrain id takes.
fn id_bytes(terrains: &[Terrain]) -> usize {
    if terrains.len() > 256 { 2 } else { 1 }
}

impl Stored for Layout {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.width().put(bytes);
        self.height().put(bytes);
        self.origin().put(bytes);
        self.from_text.put(bytes);
        self.terrains().to_vec().put(bytes);
        deflate_cells(self, bytes).expect("writing to memory cannot fail");
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (width, height, origin) = (u32::take(bytes)?, u32::take(bytes)?, Point::take(bytes)?);
        let (from_text, terrains) = (bool::take(bytes)?, Vec::<Terrain>::take(bytes)?);
        // A stored map loads even if --max-cells has been lowered since.
        check_size(width.into(), height.into(), u64::MAX).ok()?;
        let mut layout = inflate_cells(bytes, width, height, &terrains)?.at_origin(origin).ok()?;
        layout.from_text = from_text;
        Some(layout)
    }
}

fn deflate_cells(layout: &Layout, bytes: &mut Vec<u8>) -> std::io::Result<()> {
    let mut stream = DeflateEncoder::new(bytes, Compression::fast());
    let (mut ids, mut row) = (Vec::new(), Vec::new());
    for y in 0..layout.height() {
        layout.read_row(y, &mut ids);
        row.clear();
        match id_bytes(layout.terrains()) {
            1 => row.extend(ids.iter().map(|id| *id as u8)),
            _ => row.extend(ids.iter().flat_map(|id| id.to_le_bytes())),
        }
        stream.write_all(&row)?;
    }
    stream.try_finish()
}

fn inflate_cells(bytes: &mut &[u8], width: u32, height: u32, terrains: &[Terrain]) -> Option<Layout> {
    let mut stream = DeflateDecoder::new(bytes);
    let mut cells = LayoutBuilder::new(u64::MAX);
    let mut push = |id: u16| cells.push(*terrains.get(usize::from(id))?).ok();
    let mut row = vec![0; width as usize * id_bytes(terrains)];
    for _ in 0..height {
        stream.read_exact(&mut row).ok()?;
        match id_bytes(terrains) {
            1 => row.iter().try_for_each(|id| push((*id).into()))?,
            _ => row.as_chunks().0.iter().try_for_each(|id| push(u16::from_le_bytes(*id)))?,
        }
    }
    let at_end = stream.read(&mut row).ok()? == 0;
    cells.finish(width.into()).ok().filter(|_| at_end)
}
