//! Images, in which dark or opaque pixels are blocked, or each colour is a terrain. They are decoded a row at a time.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, InterlaceInfo, Transformations};

use super::canvas::{BLOCKED, Canvas, FREE_AND_BLOCKED, NONE, Palette, name};
use super::cause::{Cause, CauseKind};
use super::error::{ImportError, Result, advised, broken, unclear};
use super::options::Options;
use crate::engine::Layout;

const DEFAULT_THRESHOLD: f64 = 128.0;
/// How far a pixel's samples may lie apart, of 255, for it to pass as a grey.
const GREY_SPREAD: i64 = 24;

pub(super) fn read(file: &[u8], options: &Options, max_cells: u64) -> Result<Layout> {
    let mut seen = Seen::default();
    let read = if options.colors { read_colours } else { read_walls };
    let layout = read(file, options, max_cells, &mut seen)?;
    seen.check(options)?;
    Ok(layout)
}

fn read_walls(file: &[u8], options: &Options, max_cells: u64, seen: &mut Seen) -> Result<Layout> {
    let (threshold, invert) = (options.threshold.unwrap_or(DEFAULT_THRESHOLD), options.invert == Some(true));
    let by_alpha = options.alpha == Some(true);
    let canvas = decode(file, max_cells, |pixel| {
        seen.add(pixel);
        let is_drawn = if by_alpha { !pixel.is_clearer_than(threshold) } else { pixel.is_darker_than(threshold) };
        Ok([u8::from(is_drawn != invert)])
    })?;
    canvas.into_layout(&FREE_AND_BLOCKED, |[cell]| cell.into())
}

/// What a pixel is, where colours are terrains.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Paint {
    Colour([u8; 3]),
    Blocked,
    Clear,
}

fn read_colours(file: &[u8], options: &Options, max_cells: u64, seen: &mut Seen) -> Result<Layout> {
    let invert = options.invert == Some(true);
    let threshold = options.threshold.or(invert.then_some(DEFAULT_THRESHOLD));
    let paint = |pixel: Pixel| match threshold {
        _ if options.alpha == Some(true) && pixel.is_clearer_than(DEFAULT_THRESHOLD) => Paint::Clear,
        Some(threshold) if pixel.is_darker_than(threshold) != invert => Paint::Blocked,
        _ => Paint::Colour(pixel.colour()),
    };
    let (mut palette, mut latest) = (Palette::new("colours"), None);
    let canvas = decode(file, max_cells, |pixel| match latest {
        Some((same, index)) if same == pixel => Ok(index),
        _ => {
            seen.add(pixel);
            Ok(latest.insert((pixel, palette.index_of(paint(pixel))?.to_le_bytes())).1)
        }
    })?;
    let terrain = |paint: &Paint| match paint {
        Paint::Colour([red, green, blue]) => name(&format!("#{red:02x}{green:02x}{blue:02x}")),
        Paint::Blocked => name(BLOCKED),
        Paint::Clear => name(NONE),
    };
    let terrains: Vec<_> = palette.entries.iter().map(terrain).collect();
    canvas.into_layout(&terrains, |index| u16::from_le_bytes(index).into())
}

/// The kinds of pixel that an image has, of those that brightness over white does not tell apart.
#[derive(Default)]
struct Seen {
    colour: bool,
    clear: bool,
    light: bool,
    white: bool,
}

impl Seen {
    #[inline]
    fn add(&mut self, pixel: Pixel) {
        let Pixel { rgb: [red, green, blue], alpha, full } = pixel;
        let (least, most, is_clear) = (red.min(green).min(blue), red.max(green).max(blue), 2 * alpha < full);
        self.colour |= !is_clear & ((most - least) * 255 > GREY_SPREAD * full);
        self.clear |= is_clear;
        self.light |= !is_clear & (2 * least > full);
        self.white |= !is_clear & (least == full);
    }

    /// Refuses an image that can be meant in several ways, unless an option says which.
    fn check(&self, options: &Options) -> Result<()> {
        if options.threshold.is_some() || options.alpha == Some(true) {
            return Ok(());
        }
        if self.colour && !options.colors && options.invert.is_none() {
            return Err(unclear(
                "the image is in colour, so dark need not mean wall",
                "give colors=true for each colour to be a terrain, threshold=128 for dark pixels to be walls, or \
                 alpha=true for all that is not clear",
                &["colors", "threshold", "alpha"],
            ));
        }
        if self.clear && options.alpha.is_none() && if options.colors { self.white } else { self.light } {
            return Err(unclear(
                "the image has both light and clear pixels, which look alike over white",
                "give alpha=true to tell clear pixels from all others, or alpha=false to lay the image over white",
                &["alpha"],
            ));
        }
        Ok(())
    }
}

/// Decodes an image into the bytes that `to_cell` makes of each pixel.
fn decode<const N: usize>(
    file: &[u8],
    max_cells: u64,
    mut to_cell: impl FnMut(Pixel) -> Result<[u8; N]>,
) -> Result<Canvas<[u8; N]>>
where
    [u8; N]: Default,
{
    let mut decoder = Decoder::new(Cursor::new(file));
    // Palettes and transparent colours become plain samples, and small samples are scaled to 8 bits.
    decoder.set_transformations(Transformations::EXPAND);
    // Both may be compressed, and neither is needed.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(undecodable)?.size();
    let mut canvas = Canvas::new(width.into(), height.into(), max_cells)?;

    let mut reader = decoder.read_info().map_err(undecodable)?;
    if reader.info().frame_control.is_some_and(|frame| (frame.width, frame.height) != (width, height)) {
        return Err(broken("the PNG image is damaged: its first frame is not the size of the image"));
    }
    let (colour, depth) = reader.output_color_type();
    let (mut cells, mut y) = (Vec::new(), 0);
    while let Some(row) = reader.next_interlaced_row().map_err(undecodable)? {
        match depth {
            BitDepth::Sixteen => convert_row::<2, _>(row.data(), colour.samples(), &mut to_cell, &mut cells)?,
            _ => convert_row::<1, _>(row.data(), colour.samples(), &mut to_cell, &mut cells)?,
        }
        match row.interlace() {
            InterlaceInfo::Adam7(pass) => {
                let (image, stride) = (canvas.cells.as_flattened_mut(), N * canvas.width);
                png::expand_interlaced_row(image, stride, cells.as_flattened(), pass, 8 * N as u8);
            }
            InterlaceInfo::Null(_) => canvas.row(y).copy_from_slice(&cells),
        }
        y += 1;
    }
    Ok(canvas)
}

fn undecodable(error: DecodingError) -> ImportError {
    match error {
        DecodingError::IoError(_) => advised(
            Cause::new(CauseKind::BrokenFile, "the PNG image is cut short"),
            "with curl, send it with --data-binary",
        ),
        error => broken(format!("the file is not a valid PNG image: {error}")),
    }
}

/// Replaces `cells` with a cell for each pixel of a `row` whose samples take `BYTES` each.
fn convert_row<const BYTES: usize, T: Copy + Default>(
    row: &[u8],
    channels: usize,
    mut to_cell: impl FnMut(Pixel) -> Result<T>,
    cells: &mut Vec<T>,
) -> Result<()> {
    let full = (1_i64 << (8 * BYTES)) - 1;
    let value = |sample: &[u8; BYTES]| sample.iter().fold(0, |value, byte| value << 8 | i64::from(*byte));
    let pixels = row.as_chunks::<BYTES>().0.chunks_exact(channels);
    cells.resize(pixels.len(), T::default());
    for (cell, samples) in cells.iter_mut().zip(pixels) {
        let (rgb, alpha) = match samples {
            [r, g, b, alpha] => ([value(r), value(g), value(b)], value(alpha)),
            [r, g, b] => ([value(r), value(g), value(b)], full),
            [grey, alpha] => ([value(grey); 3], value(alpha)),
            _ => ([value(&samples[0]); 3], full),
        };
        *cell = to_cell(Pixel { rgb, alpha, full })?;
    }
    Ok(())
}

/// A pixel's samples, each from 0 to `full`.
#[derive(Clone, Copy, PartialEq)]
struct Pixel {
    rgb: [i64; 3],
    alpha: i64,
    full: i64,
}

impl Pixel {
    /// Brightness stays a whole number, below 2⁵³, so that a grey exactly at the threshold is never darker than it.
    #[inline]
    fn is_darker_than(self, threshold: f64) -> bool {
        let Self { rgb: [red, green, blue], alpha, full } = self;
        let (brightness, white) = (299 * red + 587 * green + 114 * blue, 1000 * full);
        let over_white = brightness * alpha + white * (full - alpha);
        ((over_white * 255) as f64) < threshold * (white * full) as f64
    }

    /// Whether its alpha, from 0 to 255, is below `threshold`.
    #[inline]
    fn is_clearer_than(self, threshold: f64) -> bool {
        ((self.alpha * 255) as f64) < threshold * self.full as f64
    }

    /// Lays the pixel over white. Returns the nearest colour of 8 bits a sample.
    #[inline]
    fn colour(self) -> [u8; 3] {
        let Self { rgb, alpha, full } = self;
        let white = full * full;
        rgb.map(|sample| ((255 * (sample * alpha + full * (full - alpha)) + white / 2) / white) as u8)
    }
}
