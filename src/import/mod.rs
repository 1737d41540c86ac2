//! Turns a map file's bytes into a grid. Nothing here opens a file or an address.

mod attachments;
mod canvas;
mod cause;
mod costs;
mod detect;
mod encoding;
mod error;
mod foreign;
mod formats;
mod json;
mod labels;
mod ldtk;
mod lines;
mod movingai;
mod names;
mod options;
mod path;
mod png;
mod table;
mod text;
mod tiled;

use encoding_rs::UTF_8;

pub use attachments::Attachments;
pub use cause::{Cause, CauseKind, FoundTerrain};
pub use costs::lack_of_costs;
pub use detect::detect;
use encoding::Decoded;
pub use encoding::{NotText, decode_text};
pub use error::{Choice, ImportError, Refusal};
pub use formats::{FILE_OPTIONS, FileFormat, ValueKind};
use lines::Excerpt;
pub use options::Options;

use crate::engine::{Costs, Fence, Layout};

/// What a file holds.
#[derive(Debug)]
pub struct Imported {
    pub layout: Layout,
    /// The costs that the options give, with those that the format implies.
    pub costs: Costs,
    pub fences: Vec<Fence>,
}

/// Reads a `file` whose `format` is known from [`detect`].
pub fn read(
    format: FileFormat,
    file: &[u8],
    attachments: &Attachments<'_>,
    options: &Options,
    max_cells: u64,
) -> Result<Imported, ImportError> {
    options.check_for(Some(format))?;
    let (mut costs, mut fences) = (costs::of(format, options, options.costs.clone())?, Vec::new());
    let layout = match format {
        FileFormat::MovingAi => movingai::read(&decode_text(file)?, max_cells),
        FileFormat::Csv | FileFormat::Text => {
            let read = if format == FileFormat::Csv { table::read } else { text::read };
            read(Excerpt::of(&Decoded::new(file, UTF_8), options.lines)?, options.width, &costs, max_cells)
        }
        FileFormat::Png => png::read(file, options, max_cells),
        FileFormat::Ldtk => ldtk::read(&decode_text(file)?, attachments, options, &mut costs, max_cells),
        FileFormat::Tiled => {
            let (rules, terrain) = (&options.rules, options.terrain.as_ref());
            let (layout, between_cells) = tiled::read(file, attachments, rules, terrain, &costs, max_cells)?;
            fences = between_cells;
            Ok(layout)
        }
    }?;
    if let Some(width) = options.width.filter(|width| *width != u64::from(layout.width())) {
        let finding = format!("the file has several lines, of {} cells each", layout.width());
        return Err(error::unsuited("width", format!("width is {width}, but {finding}"), finding));
    }
    let legend = costs::Legend { usual: costs::of(format, options, None)?, labels: costs::Labels::new() };
    costs::check(&layout, &costs, &legend)?;
    if format == FileFormat::MovingAi {
        movingai::check_walls(&layout, &costs).map_err(|fault| legend.freed_wall(fault, &layout, &costs))?;
    }
    Ok(Imported { layout, costs, fences })
}
