//! Tables of numbers or of names, as spreadsheets, scripts and people save them: a line is a row, and a field a cell.
//!
//! `separator` finds what parts the fields, `rows` has the `csv` crate split them, and `cells` makes terrains of them.

mod cells;
mod rows;
mod separator;

use cells::{Cells, is_cell};
use rows::{Row, Rows};
pub(super) use separator::is_table;
use separator::{Separator, declared_by};

use super::cause::CauseKind;
use super::error::{Result, refused, unclear};
use super::labels;
use super::lines::{CHOOSE_LINES, Excerpt, LINE_OPTIONS, Line};
use crate::engine::{Costs, Layout};

const AS_TEXT: &str = "format=text reads each character as a cell";
/// The options that settle a line which is no row of the table.
const ROW_OPTIONS: &[&str] = &["first_line", "last_line", "format"];
/// The most lines of titles above a table.
const MAX_TITLES: usize = 64;

/// With a `width`, a file of one line is cut into rows.
pub(super) fn read(excerpt: Excerpt<'_>, width: Option<u64>, costs: &Costs, max_cells: u64) -> Result<Layout> {
    let separator = Separator::of(excerpt);
    excerpt.check_line_ends(width, excerpt.text.trim().split(char::from(separator.0)))?;
    let mut filled = excerpt.lines().filter(|line| !separator.is_empty_row(line.text));
    let start = filled
        .find(|line| declared_by(line.text).is_none())
        .ok_or_else(|| refused(CauseKind::EmptyFile, "the table is empty"))?;
    let last = filled.last().unwrap_or(start);
    let top = if start.number == last.number { start } else { top_row(excerpt, start, separator, costs)? };
    let table = excerpt.between(top, last);
    table.check_decoded()?;

    let mut cells = Cells::new(separator, costs, max_cells);
    let row_length = match width.filter(|_| top.number == last.number) {
        Some(width) => {
            rows::each_field(top, separator, |column, field, is_alone| match is_alone && is_digits(field) {
                true => cells.push_digits(field),
                false => cells.push(field, top, column),
            })?;
            width
        }
        None => read_rows(Rows::new(table, separator)?, top, width, &mut cells)?,
    };
    if top.number != start.number && cells.has_names() {
        let number = start.number;
        return Err(unclear(format!("line {number} could be a title or a row of names"), CHOOSE_LINES, LINE_OPTIONS));
    }
    let layout = cells.finish(row_length)?;
    labels::check(&layout, [top, last], excerpt.range, costs)?;
    Ok(layout)
}

/// Returns the first row. Above a table of numbers, lines of words are skipped: a title, or the names of columns.
fn top_row<'a>(excerpt: Excerpt<'a>, start: Line<'a>, separator: Separator, costs: &Costs) -> Result<Line<'a>> {
    let is_title = |row: &Row<'_, '_>| {
        let words: Vec<&str> = row.fields().collect();
        let is_word = |word: &&str| word.contains(char::is_alphabetic) && !is_cell(word, separator, costs);
        words.iter().all(is_word) && words.windows(2).all(|pair| pair[0] != pair[1])
    };
    let mut rows = Rows::new(excerpt, separator)?;
    while let Some(row) = rows.next()?.filter(|row| row.line.number <= start.number + MAX_TITLES) {
        if row.line.number >= start.number && !is_title(&row) {
            let mut cells = row.fields().filter(|field| is_cell(field, separator, costs)).peekable();
            let are_numbers = cells.peek().is_some() && cells.all(|cell| separator.number(cell).is_ok());
            let has_title = are_numbers && row.fields().count() > 1 && excerpt.range.first.is_none();
            return Ok(if has_title { row.line } else { start });
        }
    }
    Ok(start)
}

/// Pushes the cells of all rows, which must follow one another and be equally long. Returns their length.
fn read_rows(mut rows: Rows<'_>, top: Line<'_>, width: Option<u64>, cells: &mut Cells<'_>) -> Result<u64> {
    let (mut row_length, mut are_digits, mut number) = (0, false, top.number);
    while let Some(row) = rows.next()? {
        let (before, mut fields) = (cells.count(), row.fields().peekable());
        let Some(first) = fields.next().filter(|_| row.line.number == number) else {
            let finding = format!("line {number} is empty, between two rows");
            return Err(unclear(finding, &format!("remove it, or {CHOOSE_LINES}"), LINE_OPTIONS));
        };
        let is_run_of_digits = fields.peek().is_none() && is_digits(first);
        are_digits |= number == top.number && is_run_of_digits && width != Some(1);
        if are_digits && is_run_of_digits {
            cells.push_digits(first)?;
        } else {
            std::iter::once(first)
                .chain(fields)
                .zip(1..)
                .try_for_each(|(field, at)| cells.push(field, row.line, at))?;
        }
        let length = cells.count() - before;
        if number == top.number {
            row_length = length;
        } else if length != row_length {
            let column = if are_digits { ", and width=1 each line as one" } else { "" };
            let finding = format!("line {number} has {length} cells, but line {} has {row_length}", top.number);
            let remedy = format!("if one of them is not a row, {CHOOSE_LINES}; {AS_TEXT}{column}");
            return Err(unclear(finding, &remedy, ROW_OPTIONS));
        }
        number += 1;
    }
    Ok(row_length)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
