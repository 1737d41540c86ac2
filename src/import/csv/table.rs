//! Finds where a table starts, what separates its cells, and whether a text is a table at all.

use std::collections::HashSet;

use super::fields::{Separator, is_digits};
use crate::engine::Costs;
use crate::import::lines::{Line, lines};
use crate::import::text::has_cost;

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
pub(super) fn first_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    lines(text).filter(|line| !is_empty_row(line.text)).take(HEAD_LINES)
}

pub(super) fn is_empty_row(line: &str) -> bool {
    line.chars().all(|character| character.is_whitespace() || matches!(character, ',' | ';' | '"'))
}

/// The start of `line`, cut between two fields.
fn sample(line: &str) -> &str {
    let start = &line[..line.floor_char_boundary(SAMPLE_BYTES)];
    let cut = || Separator::USUAL.iter().find_map(|separator| start.rfind(char::from(separator.0)));
    if start.len() == line.len() { line } else { &start[..cut().unwrap_or(start.len())] }
}

impl<'a> Table<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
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
    pub fn is_title(&self, line: Line<'_>, width: usize, set_apart: bool) -> bool {
        let text = sample(line.text).trim();
        let (numbers, filled) = self.separator.count_numbers(text);
        let has_word = text.split(|character: char| !character.is_alphabetic()).any(|run| run.chars().count() > 1);
        let worded = has_word && numbers * 2 <= filled;
        let fields = || self.separator.fields(text);
        if Separator::declared_by(text).is_some() || (worded && set_apart) {
            true
        } else if self.bare_digits {
            text.chars().count() != width && has_word
        } else if fields().count() == width && filled > 1 {
            // The names of columns. If the first is empty, that column holds the names of rows.
            let mut seen = HashSet::new();
            fields().all(|name| name.contains(char::is_alphabetic) && seen.insert(name))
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

/// Whether `text` is meant as a table of numbers and not as a drawing in characters.
pub(in crate::import) fn is_table(text: &str, costs: Option<&Costs>) -> bool {
    let lines: Vec<&str> = first_lines(text).map(|line| sample(line.text)).collect();
    let is_terrain = |separator: Separator| costs.is_some_and(|costs| has_cost(costs, separator.0.into()));
    let separates_cells = |separator: Separator| {
        let is_row = |line: &&&str| match separator.count_numbers(line) {
            (numbers, filled) if separator == Separator::SPACE => numbers > 1 && numbers * 3 >= filled * 2,
            (numbers, filled) => (filled > 1 && numbers * 2 >= filled) || alternates(separator, line),
        };
        let rows = lines.iter().filter(is_row).count();
        let solid = lines.iter().filter(|line| line.len() > 1 && is_digits(line)).count();
        let mostly = rows * 2 >= lines.len() || lines.last().is_some_and(|last| is_row(&last));
        rows > 0 && mostly && solid < 2 && !is_terrain(separator)
    };
    lines.first().is_some_and(|first| Separator::declared_by(first).is_some())
        || Separator::USUAL.into_iter().any(separates_cells)
        || (!is_terrain(Separator::SPACE) && Table::of(text).is_some_and(|table| is_one_column(text, table)))
}

/// Whether every second character is the separator, as in `#,.,#`, which must not be read as five cells unasked.
fn alternates(separator: Separator, line: &str) -> bool {
    let mut characters = line.chars().enumerate();
    line.len() > 4 && characters.all(|(index, character)| (character == char::from(separator.0)) == (index % 2 == 1))
}

/// Whether each row is a run of digits, or each is one number, under nothing but a title.
fn is_one_column(text: &str, table: Table<'_>) -> bool {
    let Table { separator, top, bare_digits } = table;
    let mut above = first_lines(text).take_while(|line| line.number < top.number);
    let mut rows = lines(text).skip(top.number - 1).filter(|line| !is_empty_row(line.text));
    let is_row = |line: Line<'_>| match digit_run(separator, line.text) {
        Some(digits) => bare_digits || digits.len() == 1 || !top.text.contains('.'),
        None => !bare_digits && separator.count_numbers(sample(line.text)) == (1, 1),
    };
    above.all(|line| line.width() != top.width() && line.text.contains(char::is_alphabetic)) && rows.all(is_row)
}
