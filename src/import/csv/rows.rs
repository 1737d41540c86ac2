//! The rows of a table, which must follow one another and be equally long.

use super::table::{Table, is_empty_row};
use crate::engine::{Layout, LayoutBuilder};
use crate::import::error::{ImportError, Result, invalid, quoted};
use crate::import::lines::{CHOOSE_LINES, Excerpt, Line};

pub(super) const AS_TEXT: &str = "format=text reads each character as a cell";

/// Yields the lines that are not empty, from the table's first row on.
pub(super) fn of<'a>(text: Excerpt<'a>, table: &Table<'_>) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
    let top = table.top.number;
    text.lines().skip_while(move |line| line.number < top).filter(|line| !is_empty_row(line.text))
}

/// Makes a layout of the cells that `read_row` pushes for each row.
pub(super) fn read<'a>(
    text: Excerpt<'a>,
    table: &Table<'_>,
    max_cells: u64,
    mut read_row: impl FnMut(Line<'a>, &mut LayoutBuilder) -> Result<()>,
) -> Result<Layout> {
    let (top, width, mut builder) = (table.top.number, table.width() as u64, LayoutBuilder::new(max_cells));
    for (row, expected) in of(text, table).zip(top..) {
        if row.number != expected {
            return Err(invalid(format!("line {expected} is empty, between two rows; remove it, or {CHOOSE_LINES}")));
        }
        let before = builder.cells();
        read_row(row, &mut builder)?;
        let cells = builder.cells() - before;
        if cells != width {
            let hint = if table.bare_digits { format!("; {AS_TEXT}, and pads short rows") } else { String::new() };
            return Err(invalid(format!(
                "line {expected} has {cells} cells, but line {top} has {width}; if one of them is not a row, \
                 {CHOOSE_LINES}{hint}"
            )));
        }
    }
    Ok(builder.finish(width)?)
}

pub(super) fn bad_cell(row: Line<'_>, index: usize, field: &str, cause: &str) -> ImportError {
    let place = format!("line {}, column {}", row.number, index + 1);
    invalid(if field.is_empty() { format!("{place} is empty") } else { format!("{place}: {} {cause}", quoted(field)) })
}
