//! Tables of numbers or of names, as spreadsheets, scripts and people save them.

mod detect;
mod fields;
mod labels;
mod names;
mod rows;
mod table;

pub(super) use detect::is_table;
use fields::{NOT_A_NUMBER, Separator, could_mark_thousands};
use rows::{AS_TEXT, bad_cell};
use table::{Table, digit_run, first_lines};

use super::encoding::{decode_table, decode_text};
use super::error::{ImportError, Result, invalid};
use super::lines::{CHOOSE_LINES, Excerpt, Line, LineRange};
use crate::engine::{Costs, Layout, LayoutBuilder, Terrain, check_size};

const AS_NAMES: &str = "cells may be names if costs has one of them";

pub(super) fn read(file: &[u8], range: LineRange, costs: &Costs, max_cells: u64) -> Result<Layout> {
    let decoded = decode_table(file)?;
    let text = Excerpt::of(&decoded, range)?;
    let layout = read_numbers(text, costs, max_cells).or_else(|refusal| match names::separator(text, costs) {
        Some(separator) => names::read(text, separator, costs, max_cells),
        None => Err(refusal),
    })?;
    // Latin-1 will do for a title in any code page, but would turn a name into another.
    if layout.terrains().iter().any(|terrain| !terrain.to_string().is_ascii()) {
        decode_text(file)?;
    }
    labels::check(&layout, text, costs)?;
    Ok(layout)
}

fn read_numbers(text: Excerpt<'_>, costs: &Costs, max_cells: u64) -> Result<Layout> {
    let table = Table::of(text).ok_or_else(|| no_row(text))?;
    let width = table.width();
    check_size(width as u64, 1, max_cells)?;
    check_title(text, &table, width, costs)?;

    let mut layout = rows::read(text, &table, max_cells, |row, builder| read_row(row, &table, builder))?;
    check_one_decimal_mark(table.separator, rows::of(text, &table))?;
    layout.from_text = table.bare_digits;
    Ok(layout)
}

fn read_row(row: Line<'_>, table: &Table<'_>, builder: &mut LayoutBuilder) -> Result<()> {
    if table.bare_digits {
        let refuse = || {
            let (number, top) = (row.number, table.top.number);
            invalid(format!("line {number} is not a run of digits, as line {top} is; {CHOOSE_LINES}, or {AS_TEXT}"))
        };
        let digits = digit_run(table.separator, row.text).ok_or_else(refuse)?;
        return Ok(digits.chars().try_for_each(|digit| builder.push(Terrain::character(digit)))?);
    }
    for (index, field) in table.separator.fields(row.text).enumerate() {
        let number = table.separator.number(field).map_err(|cause| match cause {
            NOT_A_NUMBER => bad_cell(row, index, field, &format!("{cause}; {AS_NAMES}, or {CHOOSE_LINES}")),
            _ => bad_cell(row, index, field, cause),
        })?;
        // Adding zero turns -0 into 0.
        builder.push(Terrain::Number(number + 0.0))?;
    }
    Ok(())
}

/// The first cell of `line` that is no number.
fn first_fault(line: Line<'_>, separator: Separator) -> Option<ImportError> {
    let mut fields = separator.fields(line.text).enumerate();
    fields.find_map(|(index, field)| separator.number(field).err().map(|cause| bad_cell(line, index, field, cause)))
}

fn no_row(text: Excerpt<'_>) -> ImportError {
    let fault = first_lines(text).find(|line| Separator::declared_by(line.text).is_none()).and_then(|line| {
        let separator = Separator::USUAL.into_iter().find(|separator| separator.is_in(line.text));
        first_fault(line, separator.unwrap_or(Separator::SPACE))
    });
    let has_separator = first_lines(text).any(|line| line.text.trim().contains([',', ';', '\t', ' ']));
    let remedy = if has_separator { AS_NAMES } else { AS_TEXT };
    let cause = fault.map_or_else(String::new, |fault| format!(" ({fault}); {remedy}"));
    invalid(format!("the table has no row of numbers{cause}"))
}

/// Refuses a line above the first row that may be a row itself.
fn check_title(text: Excerpt<'_>, table: &Table<'_>, width: usize, costs: &Costs) -> Result<()> {
    let title: Vec<_> = first_lines(text).take_while(|line| line.number < table.top.number).collect();
    let set_apart = title.last().is_some_and(|last| last.number + 1 < table.top.number);
    let Some(line) = title.into_iter().find(|line| !table.is_title(*line, width, set_apart, costs)) else {
        return Ok(());
    };
    let cause = first_fault(line, table.separator).map_or_else(|| format!("line {}", line.number), |f| f.to_string());
    Err(invalid(format!("{cause}, and the line could be a row of the map or a title; correct it, or {CHOOSE_LINES}")))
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
