//! Turns a map file's bytes into a grid. Nothing here opens a file or an address.

mod attachments;
mod canvas;
mod costs;
mod csv;
mod detect;
mod encoding;
mod error;
mod foreign;
mod json;
mod ldtk;
mod lines;
mod movingai;
mod options;
mod path;
mod png;
mod text;
mod tiled;

pub use attachments::Attachments;
pub use detect::detect;
pub use encoding::{NotText, decode_text};
pub use error::{Choice, ImportError};
use lines::Excerpt;
pub use options::{FileFormat, Options};

use crate::engine::{Costs, Layout};

/// What a file holds.
#[derive(Debug)]
pub struct Imported {
    pub layout: Layout,
    /// The costs that the options give, with those that the format implies.
    pub costs: Costs,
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
    let costs = costs::of(format, options)?;
    let layout = match format {
        FileFormat::MovingAi => movingai::read(&decode_text(file)?, max_cells),
        FileFormat::Csv => csv::read(file, options.lines, &costs, max_cells),
        FileFormat::Text => text::read(Excerpt::of(&decode_text(file)?, options.lines)?, &costs, max_cells),
        FileFormat::Png => png::read(file, options, max_cells),
        FileFormat::Ldtk => ldtk::read(&decode_text(file)?, attachments, options, &costs, max_cells),
        FileFormat::Tiled => {
            let (rules, terrain) = (&options.rules, options.terrain.as_ref());
            tiled::read(&encoding::decode_tiled(file)?, attachments, rules, terrain, max_cells)
        }
    }?;
    costs::check(&layout, &costs, &costs::Labels::new())?;
    Ok(Imported { layout, costs })
}
