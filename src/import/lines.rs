//! The lines of a text file, whichever system ended them.

use super::error::{Result, too_large};
use crate::engine::{Fault, MAX_SIDE};

/// Leaves room for the tallest map with three characters to a line end, and for many empty lines.
const MAX_LINE_ENDS: usize = 16 * MAX_SIDE as usize;

/// The way out of a refusal of a line above or below a map.
pub(super) const CHOOSE_LINES: &str = "give the map's own lines with first_line and last_line";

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
}

impl<'a> Excerpt<'a> {
    pub fn whole(text: &'a str) -> Self {
        // A doubled byte-order mark, and the end-of-file mark of DOS.
        Self { text: text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}'), range: LineRange::default() }
    }

    /// Cuts `range` out of a file. Fails if the file does not reach its first line.
    pub fn of(file: &'a str, range: LineRange) -> Result<Self> {
        let mut text = Self::whole(file).text;
        if range == LineRange::default() {
            return Ok(Self { text, range });
        }
        check_line_count(text)?;
        let first = range.first.unwrap_or(1);
        if let Some(last) = range.last {
            if last < first {
                return Err(
                    Fault::field("/last_line", format!("last_line is {last}, before first_line {first}")).into()
                );
            }
            text = &text[..text.len() - after_lines(text, last).len()];
        }
        text = after_lines(text, first - 1);
        if text.is_empty() {
            let detail = format!("the file ends at line {}, before line {first}", Self::whole(file).lines().count());
            return Err(Fault::field("/first_line", detail).into());
        }
        Ok(Self { text, range })
    }

    /// Yields the lines, with the numbers that they have in the file.
    pub fn lines(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let mut rest = self.text;
        (self.range.first.unwrap_or(1)..).map_while(move |number| {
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
