//! Decodes a chunk's tiles a row at a time, and never past the size that the chunk declares.

use std::io::{ErrorKind, Read};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::{DEFAULT_MAX_WINDOW_SIZE, StreamingDecoder};

use super::model::{GID_BITS, TileChunk, TileEncoding};
use super::xml::Xml;
use crate::engine::MAX_SIDE;
use crate::import::error::{ImportError, Result, broken, quoted, too_large};

/// What zstd's ordinary levels ask for when they do not know the data's size.
const USUAL_ZSTD_WINDOW: u64 = 8 << 20;

impl TileChunk<'_> {
    /// Decodes the chunk, and calls `take` with each row's number and its global ids, without their flip bits.
    pub fn rows(&self, take: &mut dyn FnMut(u32, &[u32]) -> Result<()>) -> Result<()> {
        if u64::from(self.width) > MAX_SIDE {
            return Err(too_large(format!("it is {} tiles wide; the limit is {MAX_SIDE} a side", self.width)));
        }
        let mut rows = Rows { chunk: self, row: Vec::new(), done: 0, take };
        match self.encoding {
            TileEncoding::Elements => rows.read_elements()?,
            TileEncoding::Csv => rows.read_csv()?,
            _ => rows.read_binary()?,
        }
        let found = u64::from(rows.done) * u64::from(self.width) + rows.row.len() as u64;
        if found < self.cells() { Err(self.mismatch("fewer")) } else { Ok(()) }
    }

    fn mismatch(&self, how: &str) -> ImportError {
        broken(format!("its data holds {how} tiles than the {} by {} that it declares", self.width, self.height))
    }
}

struct Rows<'a> {
    chunk: &'a TileChunk<'a>,
    row: Vec<u32>,
    done: u32,
    take: &'a mut dyn FnMut(u32, &[u32]) -> Result<()>,
}

impl Rows<'_> {
    fn push(&mut self, gid: u32) -> Result<()> {
        if self.done == self.chunk.height || self.chunk.width == 0 {
            return Err(self.chunk.mismatch("more"));
        }
        self.row.push(gid & GID_BITS);
        if self.row.len() == self.chunk.width as usize { self.end_row() } else { Ok(()) }
    }

    fn end_row(&mut self) -> Result<()> {
        (self.take)(self.done, &self.row)?;
        self.row.clear();
        self.done += 1;
        Ok(())
    }

    fn read_elements(&mut self) -> Result<()> {
        let mut xml = Xml::new(&self.chunk.data);
        while let Some(tile) = xml.top_level()? {
            if tile.name() == "tile" {
                self.push(tile.attribute("gid")?.map_or(Ok(0), |text| gid(&text))?)?;
            }
        }
        Ok(())
    }

    fn read_csv(&mut self) -> Result<()> {
        let text = self.chunk.data.trim().trim_end_matches(',');
        let mut fields = text.as_bytes().split(|byte| *byte == b',').filter(|_| !text.is_empty());
        fields.try_for_each(|field| match field.trim_ascii() {
            digits if (1..10).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) => {
                self.push(digits.iter().fold(0, |gid, digit| gid * 10 + u32::from(digit - b'0')))
            }
            other => self.push(gid(&String::from_utf8_lossy(other))?),
        })
    }

    fn read_binary(&mut self) -> Result<()> {
        let chunk = self.chunk;
        let packed = base64(&chunk.data)?;
        let mut stream = unpacked(&packed, chunk)?;
        let failed = |error: std::io::Error| match error.kind() {
            ErrorKind::UnexpectedEof => chunk.mismatch("fewer"),
            _ => damaged(error),
        };
        let mut bytes = vec![0; chunk.width as usize * 4];
        while self.done < chunk.height && !bytes.is_empty() {
            stream.read_exact(&mut bytes).map_err(failed)?;
            self.row.extend(bytes.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid) & GID_BITS));
            self.end_row()?;
        }
        // This also makes the decoder check its sum.
        if stream.read(&mut [0]).map_err(damaged)? > 0 { Err(chunk.mismatch("more")) } else { Ok(()) }
    }
}

/// Parses a global id, and drops its flip bits. Some programs write `3.0`, or a negative number for a flipped tile.
pub(super) fn gid(text: &str) -> Result<u32> {
    let number = text.trim().parse::<f64>().ok();
    let whole = number.filter(|gid| gid.fract() == 0.0 && (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(gid));
    // A small negative number is no flipped tile: it is the -1 that some formats use for none.
    let id = whole.filter(|gid| !(-65_536.0..0.0).contains(gid));
    id.map(|gid| gid as i64 as u32 & GID_BITS).ok_or_else(|| broken(format!("{} is not a tile id", quoted(text))))
}

fn base64(text: &str) -> Result<Vec<u8>> {
    let decode = |text: &[u8]| STANDARD_PAD_INDIFFERENT.decode(text);
    let unwrapped = || text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    let decoded = decode(text.trim().as_bytes()).or_else(|_| decode(&unwrapped()));
    decoded.map_err(|error| broken(format!("its data is not valid base64: {error}")))
}

fn unpacked<'a>(packed: &'a [u8], chunk: &TileChunk<'_>) -> Result<Box<dyn Read + 'a>> {
    Ok(match chunk.encoding {
        // Tiled takes either of the two under either name.
        TileEncoding::Gzip | TileEncoding::Zlib if packed.starts_with(b"\x1f\x8b") => Box::new(GzDecoder::new(packed)),
        TileEncoding::Gzip | TileEncoding::Zlib => Box::new(ZlibDecoder::new(packed)),
        TileEncoding::Zstd => {
            // The decoder fills its window before it yields a byte, so the window is what a bomb would cost.
            let window = chunk.cells().saturating_mul(8).clamp(USUAL_ZSTD_WINDOW, DEFAULT_MAX_WINDOW_SIZE);
            Box::new(StreamingDecoder::new_with_max_window_size(packed, window).map_err(damaged)?)
        }
        _ => Box::new(packed),
    })
}

fn damaged(error: impl std::fmt::Display) -> ImportError {
    broken(format!("its data cannot be decompressed: {error}"))
}
