//! A file's bytes as text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Bytes that are not text. The line and the column count from 1.
#[derive(Debug, thiserror::Error)]
#[error("the text is not valid {} at line {line} column {column}; save it as UTF-8", .encoding.name())]
pub struct NotText {
    pub(super) encoding: &'static Encoding,
    pub(super) line: usize,
    pub(super) column: usize,
}

/// Text without its byte-order mark. Valid UTF-8 is not copied.
pub(super) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// The encoding, if some bytes were not valid in it. The text then has the replacement character in their place.
    pub damaged_in: Option<&'static Encoding>,
}

impl<'a> Decoded<'a> {
    /// Decodes `bytes` in `encoding`, or in the one that their byte-order mark names.
    pub fn new(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        let (text, encoding, is_damaged) = encoding.decode(bytes);
        Self { text, damaged_in: is_damaged.then_some(encoding) }
    }

    /// Returns the text, unless any of it is damaged.
    pub fn intact(self) -> Result<Cow<'a, str>, NotText> {
        let Some(encoding) = self.damaged_in else { return Ok(self.text) };
        let (line, column) = place_after(self.text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default());
        Err(NotText { encoding, line, column })
    }
}

/// Decodes UTF-8, or UTF-16 with its byte-order mark. A byte that is not valid is an error.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    Decoded::new(bytes, UTF_8).intact()
}

/// Returns the line and the column, counted from 1, of whatever follows `text`.
pub(super) fn place_after(text: &str) -> (usize, usize) {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    (memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1, last_line.chars().count() + 1)
}
