//! A layout's bytes: its frame, its terrains, and a deflated stream of the cells' terrain ids.
//!
//! The stream is read ahead, so nothing may follow a layout.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use borsh::{BorshDeserialize, BorshSerialize};
use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::values::read;
use crate::engine::{Layout, LayoutBuilder, Terrain, check_size};

/// Returns the bytes that each cell's terrain id takes.
fn id_bytes(terrains: &[Terrain]) -> usize {
    if terrains.len() > 256 { 2 } else { 1 }
}

impl BorshSerialize for Layout {
    fn serialize<W: Write>(&self, out: &mut W) -> io::Result<()> {
        (self.width(), self.height(), self.origin(), self.from_text, self.terrains()).serialize(out)?;
        deflate_cells(self, out)
    }
}

impl BorshDeserialize for Layout {
    fn deserialize_reader<R: Read>(input: &mut R) -> io::Result<Self> {
        let (width, height, origin, from_text, terrains): (u32, u32, _, _, Vec<_>) = read(input)?;
        // A stored map loads even if --max-cells has been lowered since.
        check_size(width.into(), height.into(), u64::MAX).map_err(io::Error::other)?;
        let mut layout = inflate_cells(input, width, height, &terrains).ok_or(ErrorKind::InvalidData)?;
        layout.from_text = from_text;
        layout.at_origin(origin).map_err(io::Error::other)
    }
}

fn deflate_cells(layout: &Layout, out: impl Write) -> io::Result<()> {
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

fn inflate_cells(input: impl Read, width: u32, height: u32, terrains: &[Terrain]) -> Option<Layout> {
    let mut stream = DeflateDecoder::new(BufReader::new(input));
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
    let at_end = stream.read(&mut row).ok()? == 0 && stream.get_mut().fill_buf().ok()?.is_empty();
    cells.finish(width.into()).ok().filter(|_| at_end)
}
