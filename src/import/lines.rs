//! The lines of a text file, whichever system ended them.

use encoding_rs::Encoding;

use super::encoding::{Decoded, NotText};
use super::error::{Result, too_large, unclear, unsuited};
use crate::engine::MAX_SIDE;

/// Leaves room for the tallest map with three characters to a line end, and for many empty lines.
const MAX_LINE_ENDS: usize = 16 * MAX_SIDE as usize;

/// How many lines, and how much of each, tell a file's format.
const HEAD_LINES: usize = 64;
const HEAD_LINE_BYTES: usize = 4096;

/// The way out of a refusal of a line above or below a map.
pub(super) const CHOOSE_LINES: &str = "give the map's own lines with first_line and last_line";
pub(super) const LINE_OPTIONS: &[&str] = &["first_line", "last_line"];

/// Readers pass over the lines several times, which is slow if a large file holds little else than line ends.
pub(super) fn check_line_count(text: &str) -> Result<()> {
    match memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).nth(MAX_LINE_ENDS) {
        Some(_) => Err(too_large(format!("the file has too many lines; a map has at most {MAX_SIDE} rows"))),
        None => Ok(()),
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// From 1, as an editor shows it.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    pub fn width(&self) -> usize {
        self.text.chars().count()
    }
}

/// The options `first_line` and `last_line`, which count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LineRange {
    pub first: Option<usize>,
    pub last: Option<usize>,
}

/// The lines of a file that a request has chosen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Excerpt<'a> {
    /// From the start of the first line to the end of the last.
    pub text: &'a str,
    pub range: LineRange,
    /// The number of its first line.
    start: usize,
    damaged_in: Option<&'static Encoding>,
}

impl<'a> Excerpt<'a> {
    pub fn whole(text: &'a str) -> Self {
        // A doubled byte-order mark, and the end-of-file mark of DOS.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        Self { text, range: LineRange::default(), start: 1, damaged_in: None }
    }

    /// Cuts `range` out of a file. Fails if the file does not reach its first line.
    pub fn of(file: &'a Decoded<'_>, range: LineRange) -> Result<Self> {
        let whole = Self { damaged_in: file.damaged_in, ..Self::whole(&file.text) };
        let mut text = whole.text;
        if range == LineRange::default() {
            return Ok(whole);
        }
        check_line_count(text)?;
        let first = range.first.unwrap_or(1);
        if let Some(last) = range.last {
            if last < first {
                let detail = format!("last_line is {last}, before first_line {first}");
                return Err(unsuited("last_line", detail, "the last line comes before the first"));
            }
            text = &text[..text.len() - after_lines(text, last).len()];
        }
        text = after_lines(text, first - 1);
        if text.is_empty() {
            let detail = format!("the file ends at line {}, before line {first}", whole.lines().count());
            return Err(unsuited("first_line", detail.clone(), detail));
        }
        Ok(Self { text, range, start: first, ..whole })
    }

    /// Returns the part from the line `first` to the line `last`.
    pub fn between(self, first: Line<'_>, last: Line<'_>) -> Self {
        let text = after_lines(self.text, first.number - self.start);
        let rest = after_lines(text, last.number + 1 - first.number);
        Self { text: &text[..text.len() - rest.len()], start: first.number, ..self }
    }

    /// Returns the starts of the first lines that are not blank, trimmed.
    pub fn head(self) -> Vec<&'a str> {
        let lines = self.lines().map(|line| line.text.trim()).filter(|text| !text.is_empty());
        lines.take(HEAD_LINES).map(|text| &text[..text.floor_char_boundary(HEAD_LINE_BYTES)]).collect()
    }

    /// Refuses bytes that were not text. Those of a title that is left out do no harm.
    pub fn check_decoded(self) -> Result<()> {
        let Some(encoding) = self.damaged_in else { return Ok(()) };
        let fault = self.lines().find_map(|line| {
            let column = line.text.chars().position(|character| character == char::REPLACEMENT_CHARACTER)? + 1;
            Some(NotText { encoding, line: line.number, column })
        });
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// Refuses a file without a line end, unless it has a `width`, or too few `cells` to have been several rows.
    pub fn check_line_ends<T>(self, width: Option<u64>, mut cells: impl Iterator<Item = T>) -> Result<()> {
        if width.is_some() || self.start > 1 || self.text.contains(['\n', '\r']) || cells.nth(2).is_none() {
            return Ok(());
        }
        let remedy = "send it with curl --data-binary, as -d strips them, or give width to cut its one line into rows";
        Err(unclear("the file has no line end", remedy, &["width"]))
    }

    /// Yields the lines, with the numbers that they have in the file.
    pub fn lines(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let mut rest = self.text;
        (self.start..).map_while(move |number| {
            let (text, after) = split_line(rest)?;
            rest = after;
            Some(Line { number, text })
        })
    }
}

/// Returns what follows the first `count` lines.
fn after_lines(text: &str, count: usize) -> &str {
    std::iter::successors(Some(text), |rest| Some(split_line(rest)?.1)).nth(count).unwrap_or_default()
}

/// Returns the first line and what follows its end. CR CR LF is one line end too: Python's `csv` writes it on Windows.
fn split_line(text: &str) -> Option<(&str, &str)> {
    let (line, after) = text.split_at(memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()));
    let rest = match after.as_bytes() {
        [b'\r', b'\r', b'\n', ..] => &after[3..],
        [b'\r', b'\n', ..] => &after[2..],
        [_, ..] => &after[1..],
        [] => after,
    };
    (!text.is_empty()).then_some((line, rest))
}
