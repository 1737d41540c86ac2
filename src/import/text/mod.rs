//! Maps drawn in characters: a line is a row, and a character is a cell.
//!
//! No line with anything on it is ever dropped. As a cost for `other` would make ground of a title or a legend, what
//! could be one is refused by its line, until the request says that it is a row or leaves it out.

mod margins;

use std::iter::repeat;

use foldhash::HashMap;
use unicode_normalization::char::is_combining_mark;

use super::error::{Result, invalid, quoted, unclear};
use super::labels;
use super::lines::{CHOOSE_LINES, Excerpt, LINE_OPTIONS, Line, LineRange};
use crate::engine::{Cost, Costs, Layout, LayoutBuilder, Terrain, check_size};

/// With a `width`, a file of one line is cut into rows.
pub(super) fn read(excerpt: Excerpt<'_>, width: Option<u64>, costs: &Costs, max_cells: u64) -> Result<Layout> {
    excerpt.check_decoded()?;
    excerpt.check_line_ends(width, excerpt.text.trim().chars())?;
    let lines: Vec<Line<'_>> = excerpt.lines().map(|line| without_unseen_end(line, costs)).collect();
    let (rows, length) = margins::trimmed(&lines, costs)?;
    let row_length = width.filter(|_| rows.len() == 1).unwrap_or(length as u64);
    check_size(row_length, (rows.len() * length).div_ceil(row_length as usize) as u64, max_cells)?;
    rows.iter().try_for_each(|row| check_characters(*row, costs))?;
    check_undecorated(rows, costs)?;
    if excerpt.range.first.is_none() || excerpt.range.last.is_none() {
        check_no_gap(rows, length, costs)?;
        check_outline(rows, length, excerpt.range, costs)?;
    }

    let mut builder = LayoutBuilder::new(max_cells);
    for row in rows {
        row.text.chars().chain(repeat(' ')).take(length).try_for_each(|cell| builder.push(Terrain::character(cell)))?;
    }
    let mut layout = builder.finish(row_length)?;
    layout.from_text = true;
    labels::check(&layout, [rows[0], rows[rows.len() - 1]], excerpt.range, costs)?;
    Ok(layout)
}

/// Whether `costs` has an entry for the character, which shows that it is meant as a cell.
pub(super) fn is_named(costs: &Costs, character: char) -> bool {
    costs.table.contains_key(&Terrain::character(character))
}

fn is_blocked(costs: &Costs, character: char) -> bool {
    costs.get(&Terrain::character(character)) == Some(Cost::Blocked)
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
        !is_named(costs, quote)
            && texts()
                .all(|text| text.matches(quote).count() == 2 && text.trim_end_matches([',', ';']).ends_with(quote))
    };
    let is_numbered = |first: usize| {
        let number = |text: &str| text.split_once(|c: char| !c.is_ascii_digit())?.0.parse().ok();
        rows.len() > 2 && !is_named(costs, '2') && texts().zip(first..).all(|(text, row)| number(text) == Some(row))
    };
    let (predicate, remedy, options): (_, _, &[_]) = if is_quoted('"') || is_quoted('\'') {
        let remedy = "leave only what is between them, give format=csv for digits, or name the quote in costs";
        ("is in quotes", remedy, &["format", "costs"])
    } else if is_numbered(0) || is_numbered(1) {
        ("starts with its number", "remove the numbers, or name the digits in costs if they are cells", &["costs"])
    } else if !is_named(costs, ' ') && texts().all(|text| text.len() > 3 && is_spaced_out(text)) {
        let remedy = "format=csv reads them as separators, and a cost for \" \" as cells";
        ("has a space after each character", remedy, &["format", "costs"])
    } else {
        return Ok(());
    };
    Err(unclear(format!("each row, from line {}, {predicate}", rows[0].number), remedy, options))
}

/// Whether every second character is a space, as in `# . #`.
pub(super) fn is_spaced_out(text: &str) -> bool {
    text.contains(' ') && text.chars().enumerate().all(|(at, character)| (character == ' ') == (at % 2 == 1))
}

/// Refuses an empty line between two rows, as it may set a title or a second map apart. It is a row of spaces if
/// `costs` names the space, unless a solid wall above it ends the map.
fn check_no_gap(rows: &[Line<'_>], length: usize, costs: &Costs) -> Result<()> {
    let is_wall = |row: &Line<'_>| row.width() > 2 && row.text.trim().chars().all(|cell| is_blocked(costs, cell));
    let is_gap = |above: &Line<'_>, row: &Line<'_>| {
        row.is_blank() && row.width() != length && (!is_named(costs, ' ') || (!above.is_blank() && is_wall(above)))
    };
    let Some(pair) = rows.windows(2).find(|pair| is_gap(&pair[0], &pair[1])) else { return Ok(()) };
    Err(unclear(format!("line {} is empty, between two rows", pair[1].number), &choose_lines(rows), LINE_OPTIONS))
}

/// Refuses rows of unequal length unless their outline is known: the first row, the last, and the end of every other
/// hold only spaces and characters that `costs` names. Digits do not count, as a size is written with them.
fn check_outline(rows: &[Line<'_>], length: usize, range: LineRange, costs: &Costs) -> Result<()> {
    if rows.iter().all(|row| row.width() >= length) {
        return Ok(());
    }
    let (first, last) = (rows[0].number, rows[rows.len() - 1].number);
    let is_known = |cell: char| cell == ' ' || (!cell.is_ascii_digit() && is_named(costs, cell));
    let is_in_doubt = |row: &&Line<'_>| match row.number {
        number if number == first => range.first.is_none() && !row.text.chars().all(is_known),
        number if number == last => range.last.is_none() && !row.text.chars().all(is_known),
        _ => row.text.ends_with(|cell| !is_known(cell)),
    };
    // The line to blame is the one with the rarest length.
    let mut lengths: HashMap<usize, usize> = HashMap::default();
    rows.iter().for_each(|row| *lengths.entry(row.width()).or_default() += 1);
    let Some(row) = rows.iter().filter(is_in_doubt).min_by_key(|row| lengths[&row.width()]) else { return Ok(()) };
    let (number, text) = (row.number, quoted(row.text));
    let finding = format!("line {number}, {text}, could be a title or a note, as the lines differ in length");
    Err(unclear(finding, &choose_lines(rows), LINE_OPTIONS))
}

fn choose_lines(rows: &[Line<'_>]) -> String {
    let (first, last) = (rows[0].number, rows[rows.len() - 1].number);
    format!("{CHOOSE_LINES} (first_line={first} and last_line={last} take all as rows, padded with spaces)")
}
