//! A map's cells as a deflated stream of their terrain ids.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::engine::{Layout, LayoutBuilder, Terrain, check_size};

/// Returns the bytes that each cell's terrain id takes.
fn id_bytes(terrains: &[Terrain]) -> usize {
    if terrains.len() > 256 { 2 } else { 1 }
}

pub fn deflate(layout: &Layout, out: impl Write) -> io::Result<()> {
    let mut stream = DeflateEncoder::new(out, Compression::fast());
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

/// Reads the cells, and forgets the `terrains` that none holds. Returns `None` unless `bytes` are exactly their stream.
pub fn inflate(bytes: &[u8], width: u32, height: u32, terrains: &[Terrain]) -> Option<Layout> {
    // A stored map loads even if --max-cells has been lowered since.
    check_size(width.into(), height.into(), u64::MAX).ok()?;
    let (mut stream, mut cells) = (DeflateDecoder::new(bytes), LayoutBuilder::new(u64::MAX));
    let mut new_ids = vec![None; terrains.len()];
    let mut push = |stored_id: usize| {
        let id = match new_ids.get_mut(stored_id)? {
            Some(id) => *id,
            unseen => *unseen.insert(cells.id_of(&terrains[stored_id]).ok()?),
        };
        cells.push_id(id).ok()
    };
    let mut row = vec![0; width as usize * id_bytes(terrains)];
    for _ in 0..height {
        stream.read_exact(&mut row).ok()?;
        match id_bytes(terrains) {
            1 => row.iter().try_for_each(|id| push((*id).into()))?,
            _ => row.as_chunks().0.iter().try_for_each(|id| push(u16::from_le_bytes(*id).into()))?,
        }
    }
    let at_end = stream.read(&mut row).ok()? == 0 && stream.get_ref().is_empty();
    cells.finish(width.into()).ok().filter(|_| at_end)
}
