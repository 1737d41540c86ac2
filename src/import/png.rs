//! Images, in which dark pixels are blocked. They are decoded a row at a time.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, InterlaceInfo, Transformations};

use super::error::{ImportError, Result, invalid};
use super::mask::Mask;
use super::options::Options;
use crate::engine::Layout;

const DEFAULT_THRESHOLD: f64 = 128.0;

pub(super) fn read(file: &[u8], options: &Options, max_cells: u64) -> Result<Layout> {
    let mut decoder = Decoder::new(Cursor::new(file));
    // Palettes and transparent colours become plain samples, and small samples are scaled to 8 bits.
    decoder.set_transformations(Transformations::EXPAND);
    // Both may be compressed, and neither is needed.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(broken)?.size();
    let mut mask = Mask::new(width.into(), height.into(), max_cells)?;

    let mut reader = decoder.read_info().map_err(broken)?;
    if reader.info().frame_control.is_some_and(|frame| (frame.width, frame.height) != (width, height)) {
        return Err(invalid("the PNG image is damaged: its first frame is not the size of the image"));
    }
    let (colour, depth) = reader.output_color_type();
    let to_cells = if depth == BitDepth::Sixteen { threshold_row::<2> } else { threshold_row::<1> };
    let (threshold, invert) = (options.threshold.unwrap_or(DEFAULT_THRESHOLD), options.invert.unwrap_or(false));
    let (mut cells, mut y) = (Vec::new(), 0);
    while let Some(row) = reader.next_interlaced_row().map_err(broken)? {
        to_cells(row.data(), colour.samples(), threshold, invert, &mut cells);
        match row.interlace() {
            InterlaceInfo::Adam7(pass) => png::expand_interlaced_row(&mut mask.cells, mask.width, &cells, pass, 8),
            InterlaceInfo::Null(_) => mask.row(y).copy_from_slice(&cells),
        }
        y += 1;
    }
    mask.into_layout()
}

fn broken(error: DecodingError) -> ImportError {
    match error {
        DecodingError::IoError(_) => invalid("the PNG image is cut short; with curl, send it with --data-binary"),
        error => invalid(format!("the file is not a valid PNG image: {error}")),
    }
}

/// Replaces `cells` with a 1 for each dark pixel of a `row` whose samples take `BYTES` each.
///
/// Brightness stays a whole number, below 2⁵³, so that a grey exactly at the threshold is never darker than it.
fn threshold_row<const BYTES: usize>(row: &[u8], channels: usize, threshold: f64, invert: bool, cells: &mut Vec<u8>) {
    let full = (1_i64 << (8 * BYTES)) - 1;
    let white = 1000 * full;
    let limit = threshold * (white * full) as f64;
    let value = |sample: &[u8; BYTES]| sample.iter().fold(0, |value, byte| value << 8 | i64::from(*byte));
    let colour = |r, g, b| 299 * value(r) + 587 * value(g) + 114 * value(b);
    cells.clear();
    cells.extend(row.as_chunks::<BYTES>().0.chunks_exact(channels).map(|pixel| {
        let (brightness, alpha) = match pixel {
            [r, g, b, alpha] => (colour(r, g, b), value(alpha)),
            [r, g, b] => (colour(r, g, b), full),
            [grey, alpha] => (1000 * value(grey), value(alpha)),
            _ => (1000 * value(&pixel[0]), full),
        };
        let over_white = brightness * alpha + white * (full - alpha);
        u8::from((((over_white * 255) as f64) < limit) != invert)
    }));
}
