//! Tables of numbers, as spreadsheets, scripts and people save them.

mod fields;
mod table;

use fields::{Separator, could_mark_thousands};
pub(super) use table::is_table;
use table::{Table, digit_run, first_lines, is_empty_row};

use super::error::{ImportError, Result, invalid, quoted};
use super::lines::{Line, lines};
use crate::engine::{Costs, Layout, LayoutBuilder, Terrain, check_size};

const AS_TEXT: &str = "format=text reads each character as a cell";

pub(super) fn read(text: &str, costs: &Costs, max_cells: u64) -> Result<Layout> {
    let table = Table::of(text).ok_or_else(|| no_row(text))?;
    let width = table.width();
    check_size(width as u64, 1, max_cells)?;
    check_title(text, &table, width)?;

    let mut builder = LayoutBuilder::new(max_cells);
    let rows = lines(text).skip(table.top.number - 1).filter(|line| !is_empty_row(line.text));
    for (row, expected) in rows.clone().zip(table.top.number..) {
        if row.number != expected {
            return Err(invalid(format!("line {expected} is empty, between two rows; remove it or fill it")));
        }
        let before = builder.cells();
        read_row(row, &table, &mut builder)?;
        let (cells, top) = (builder.cells() - before, table.top.number);
        if cells != width as u64 {
            let hint = if table.bare_digits { format!("; {AS_TEXT}, and pads short rows") } else { String::new() };
            return Err(invalid(format!("line {expected} has {cells} cells, but line {top} has {width}{hint}")));
        }
    }
    check_one_decimal_mark(table.separator, rows.clone())?;
    check_not_numbered(&table, rows.skip(1), costs)?;
    let mut layout = builder.finish(width as u64)?;
    layout.from_text = table.bare_digits;
    Ok(layout)
}

fn read_row(row: Line<'_>, table: &Table<'_>, builder: &mut LayoutBuilder) -> Result<()> {
    if table.bare_digits {
        let refuse = || {
            let (number, top) = (row.number, table.top.number);
            invalid(format!("line {number} is not a run of digits, as line {top} is; remove a title, or {AS_TEXT}"))
        };
        let digits = digit_run(table.separator, row.text).ok_or_else(refuse)?;
        return Ok(digits.chars().try_for_each(|digit| builder.push(Terrain::character(digit)))?);
    }
    for (index, field) in table.separator.fields(row.text).enumerate() {
        let number = table.separator.number(field).map_err(|cause| bad_cell(row, index, field, cause))?;
        // Adding zero turns -0 into 0.
        builder.push(Terrain::Number(number + 0.0))?;
    }
    Ok(())
}

fn bad_cell(row: Line<'_>, index: usize, field: &str, cause: &str) -> ImportError {
    let place = format!("line {}, column {}", row.number, index + 1);
    invalid(if field.is_empty() { format!("{place} is empty") } else { format!("{place}: {} {cause}", quoted(field)) })
}

/// The first cell of `line` that is no number.
fn first_fault(line: Line<'_>, separator: Separator) -> Option<ImportError> {
    let mut fields = separator.fields(line.text).enumerate();
    fields.find_map(|(index, field)| separator.number(field).err().map(|cause| bad_cell(line, index, field, cause)))
}

fn no_row(text: &str) -> ImportError {
    let fault = first_lines(text).find(|line| Separator::declared_by(line.text).is_none()).and_then(|line| {
        let separator = Separator::USUAL.into_iter().find(|separator| separator.is_in(line.text));
        first_fault(line, separator.unwrap_or(Separator::SPACE))
    });
    let cause = fault.map_or_else(String::new, |fault| format!(" ({fault}); {AS_TEXT}"));
    invalid(format!("the table has no row of numbers{cause}"))
}

/// Refuses a line above the first row that may be a row itself.
fn check_title(text: &str, table: &Table<'_>, width: usize) -> Result<()> {
    let title: Vec<_> = first_lines(text).take_while(|line| line.number < table.top.number).collect();
    let set_apart = title.last().is_some_and(|last| last.number + 1 < table.top.number);
    let Some(line) = title.into_iter().find(|line| !table.is_title(*line, width, set_apart)) else { return Ok(()) };
    let cause = first_fault(line, table.separator).map_or_else(|| format!("line {}", line.number), |f| f.to_string());
    Err(invalid(format!("{cause}, and the line could be a row of the map or a title; correct it or remove it")))
}

/// Refuses a number like `1.200` in a table with decimal commas, where its point is likely to mark thousands.
fn check_one_decimal_mark<'a>(separator: Separator, rows: impl Iterator<Item = Line<'a>> + Clone) -> Result<()> {
    let with_comma = |row: Line<'_>| row.text.contains(',') && (separator.0 != b',' || row.text.contains('"'));
    let has_comma = |row: Line<'_>| with_comma(row) && separator.fields(row.text).any(|field| field.contains(','));
    if !rows.clone().any(has_comma) {
        return Ok(());
    }
    for row in rows {
        let mut fields = separator.fields(row.text).enumerate();
        if let Some((index, field)) = fields.find(|(_, field)| could_mark_thousands(field, '.')) {
            return Err(bad_cell(row, index, field, "has a point among decimal commas, so it could mark thousands"));
        }
    }
    Ok(())
}

/// Refuses a first row 0, 1, 2… that looks like a data frame's header, which a cost for `other` would make terrain.
fn check_not_numbered<'a>(table: &Table<'a>, below: impl Iterator<Item = Line<'a>>, costs: &Costs) -> Result<()> {
    let (separator, width) = (table.separator, table.width());
    let numbers = |line| separator.fields(line).map(|field| separator.number(field).unwrap_or_default());
    let last = (width - 1) as f64;
    let counts_up = || numbers(table.top.text).eq((0..width).map(|column| column as f64));
    let unnamed = costs.other.is_some() && !costs.values && !costs.table.contains_key(&Terrain::Number(last));
    let mut cells = below.flat_map(|line| numbers(line.text)).peekable();
    if width > 4 && unnamed && counts_up() && cells.peek().is_some() && cells.all(|cell| cell < last / 2.0) {
        return Err(invalid(format!(
            "line {} counts from 0 to {last}, so it could be the numbers of the columns or a row of the map; \
             remove it, or name {last} in costs",
            table.top.number
        )));
    }
    Ok(())
}
