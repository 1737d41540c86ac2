//! The lines of a text file, whichever system ended them.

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
