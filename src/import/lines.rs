//! The lines of a text file, whichever system ended them.

use super::error::{Result, too_large};
use crate::engine::MAX_SIDE;

/// Leaves room for the tallest map with three characters to a line end, and for many empty lines.
const MAX_LINE_ENDS: usize = 16 * MAX_SIDE as usize;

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

/// CR CR LF is one line end too: Python's `csv` module writes it on Windows.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    // A doubled byte-order mark, and the end-of-file mark of DOS.
    let mut rest = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let (text, after) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
        rest = match after.as_bytes() {
            [b'\r', b'\r', b'\n', ..] => &after[3..],
            [b'\r', b'\n', ..] => &after[2..],
            [_, ..] => &after[1..],
            [] => after,
        };
        Some(Line { number, text })
    })
}
