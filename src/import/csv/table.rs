//! Finds where a table starts, and what separates its cells.

use std::collections::HashSet;

use super::fields::{Separator, has_letters, is_digits, is_key};
use crate::engine::Costs;
use crate::import::lines::{Excerpt, Line};

/// How many lines that are not empty are searched for the first row.
const HEAD_LINES: usize = 64;
/// How much of a line is looked at to tell a row from a title.
const SAMPLE_BYTES: usize = 4096;

/// How a table is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table<'a> {
    pub separator: Separator,
    /// The first line that holds only numbers.
    pub top: Line<'a>,
    /// Whether rows are runs of digits, one a cell.
    pub bare_digits: bool,
}

/// The first lines that hold more than separators.
pub(super) fn first_lines(text: Excerpt<'_>) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines().filter(|line| !is_empty_row(line.text)).take(HEAD_LINES)
}

pub(super) fn is_empty_row(line: &str) -> bool {
    line.chars().all(|character| character.is_whitespace() || matches!(character, ',' | ';' | '"'))
}

/// The start of `line`, cut between two fields.
pub(super) fn sample(line: &str) -> &str {
    let start = &line[..line.floor_char_boundary(SAMPLE_BYTES)];
    let cut = || Separator::USUAL.iter().find_map(|separator| start.rfind(char::from(separator.0)));
    if start.len() == line.len() { line } else { &start[..cut().unwrap_or(start.len())] }
}

impl<'a> Table<'a> {
    pub fn of(text: Excerpt<'a>) -> Option<Self> {
        let declared = Separator::declared_by(first_lines(text).next()?.text);
        first_lines(text).find_map(|top| {
            let start = sample(top.text);
            let usual = Separator::USUAL.into_iter().filter(|separator| separator.is_in(start));
            declared.into_iter().chain(usual).chain([Separator(b',')]).find_map(|separator| {
                let bare_digits = digit_run(separator, start).is_some_and(|digits| digits.len() > 1);
                let (numbers, filled) = separator.count_numbers(start);
                (bare_digits || (numbers > 0 && numbers == filled)).then_some(Self { separator, top, bare_digits })
            })
        })
    }

    pub fn width(&self) -> usize {
        match digit_run(self.separator, self.top.text) {
            Some(digits) => digits.len(),
            None => self.separator.fields(self.top.text).count(),
        }
    }

    /// Whether a line above the first row is surely not a row with a mistake in it.
    pub fn is_title(&self, line: Line<'_>, width: usize, set_apart: bool, costs: &Costs) -> bool {
        let text = sample(line.text).trim();
        let (numbers, filled) = self.separator.count_numbers(text);
        let worded = has_letters(text) && numbers * 2 <= filled;
        let fields = || self.separator.fields(text);
        if Separator::declared_by(text).is_some() || (worded && set_apart) {
            true
        } else if self.bare_digits {
            text.chars().count() != width && has_letters(text)
        } else if fields().count() == width && filled > 1 {
            // The names of columns. If the first is empty, that column holds the names of rows.
            let mut seen = HashSet::new();
            fields().all(|name| name.contains(char::is_alphabetic) && !is_key(costs, name) && seen.insert(name))
        } else {
            worded || (filled == 1 && width > 1 && !text.starts_with(|c: char| c.is_ascii_digit()))
        }
    }
}

/// The digits of a line that holds nothing else.
pub(super) fn digit_run(separator: Separator, line: &str) -> Option<&str> {
    let mut fields = separator.fields(line);
    fields.next().filter(|only| is_digits(only) && fields.next().is_none())
}
