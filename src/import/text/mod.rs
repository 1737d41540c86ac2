//! Maps drawn in characters, one a cell.
//!
//! Any line could be a row, and a cost for `other` makes ground of any character. So `notes` first looks for lines
//! that are not rows, and `margins` for spaces that are not cells. What is in doubt is refused.

mod margins;
mod notes;

use std::iter::repeat;

use unicode_normalization::char::is_combining_mark;

use super::error::{Result, invalid};
use super::lines::{Excerpt, Line};
use crate::engine::{Costs, Layout, LayoutBuilder, Terrain, check_size};

pub(super) fn read(excerpt: Excerpt<'_>, costs: &Costs, max_cells: u64) -> Result<Layout> {
    let lines: Vec<Line<'_>> = excerpt.lines().map(|line| without_unseen_end(line, costs)).collect();
    let rows = margins::trimmed(notes::stripped(&lines, excerpt.range, costs)?, excerpt.range, costs)?;
    let width = rows.iter().map(Line::width).max().unwrap_or(0);
    check_size(width as u64, rows.len() as u64, max_cells)?;
    rows.iter().try_for_each(|row| check_characters(*row, costs))?;
    check_undecorated(&rows, costs)?;

    let mut builder = LayoutBuilder::new(max_cells);
    for row in rows {
        row.text.chars().chain(repeat(' ')).take(width).try_for_each(|cell| builder.push(Terrain::character(cell)))?;
    }
    let mut layout = builder.finish(width as u64)?;
    layout.from_text = true;
    Ok(layout)
}

/// Whether `costs` has an entry for the character, which shows that it is meant as a cell.
pub(super) fn is_named(costs: &Costs, character: char) -> bool {
    costs.table.contains_key(&Terrain::character(character))
}

/// Drops the white space at the end of a line, unless it is plain spaces or has a cost of its own.
fn without_unseen_end<'a>(line: Line<'a>, costs: &Costs) -> Line<'a> {
    let drawn = line.text.trim_end();
    let is_stray = |unseen: char| unseen != ' ' && !is_named(costs, unseen);
    let end = line.text[drawn.len()..].find(is_stray).map_or(line.text.len(), |stray| drawn.len() + stray);
    Line { text: &line.text[..end], ..line }
}

/// Refuses a character that does not take one column in an editor, as it would shift the cells after it.
fn check_characters(row: Line<'_>, costs: &Costs) -> Result<()> {
    let has_no_width = |c: char| is_combining_mark(c) || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    let is_odd = |c: &char| (c.is_control() || (!c.is_ascii() && has_no_width(*c))) && !is_named(costs, *c);
    let Some(odd) = row.text.chars().find(is_odd) else { return Ok(()) };
    let kind = match odd {
        '\t' => "a tab, whose width is unknown",
        _ if odd.is_control() => "a control character",
        _ => "a mark without a width of its own",
    };
    Err(invalid(format!("line {} holds {odd:?}, {kind}; a cell is one character", row.number)))
}

/// Refuses rows that all carry something besides their cells.
fn check_undecorated(rows: &[Line<'_>], costs: &Costs) -> Result<()> {
    let texts = || rows.iter().map(|row| row.text.trim());
    let is_quoted = |quote: char| {
        // A program's source or a saved game may have a key before each: `row1="..#",`.
        let in_quotes = |text: &str| {
            let is_one_string = text.starts_with(quote) || text.matches(quote).count() == 2;
            text.len() > 2 && is_one_string && text.trim_end_matches([',', ';']).ends_with(quote)
        };
        !is_named(costs, quote) && texts().all(in_quotes)
    };
    let is_numbered = |first: usize| {
        let number = |text: &str| text.split_once(|c: char| !c.is_ascii_digit())?.0.parse().ok();
        rows.len() > 2 && !is_named(costs, '2') && texts().zip(first..).all(|(text, row)| number(text) == Some(row))
    };
    let is_spaced_out = || {
        let alternates =
            |text: &str| text.len() > 4 && text.chars().enumerate().all(|(at, c)| (c == ' ') == (at % 2 == 1));
        let first = texts().next().and_then(|text| text.chars().next());
        !is_named(costs, ' ')
            && texts().all(alternates)
            && texts().flat_map(str::chars).any(|c| c != ' ' && Some(c) != first)
    };
    let cause = if is_quoted('"') || is_quoted('\'') {
        "is in quotes; leave only what is between them, or name the quote in costs if it is a cell"
    } else if is_numbered(0) || is_numbered(1) {
        "starts with its number; remove the numbers, or name the digits in costs if they are cells"
    } else if is_spaced_out() {
        "has a space after each character; format=csv reads them as separators, and a cost for \" \" as cells"
    } else {
        return Ok(());
    };
    Err(invalid(format!("each row, from line {}, {cause}", rows[0].number)))
}
