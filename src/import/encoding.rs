//! A file's bytes as text, whichever Unicode encoding an editor or a shell saved it in.

use std::borrow::Cow;

/// Bytes that are not text. The line and the column count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the text is not valid {encoding} at line {line} column {column}; save it as UTF-8")]
pub struct NotText {
    encoding: &'static str,
    pub line: usize,
    pub column: usize,
}

impl NotText {
    fn after(good: &str, encoding: &'static str) -> Self {
        let (line, column) = place_after(good);
        Self { encoding, line, column }
    }
}

/// The line and the column, counted from 1, of whatever follows `text`.
pub(super) fn place_after(text: &str) -> (usize, usize) {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    (memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1, last_line.chars().count() + 1)
}

/// Reads UTF-8, or UTF-16 that starts with a byte-order mark, and drops the mark. UTF-8 is not copied.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest)
            .map(Cow::Borrowed)
            .map_err(|error| NotText::after(&String::from_utf8_lossy(&rest[..error.valid_up_to()]), "UTF-8")),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotText> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().map(|pair| unit(*pair))) {
        text.push(character.map_err(|_| NotText::after(&text, "UTF-16"))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(NotText::after(&text, "UTF-16")) }
}

/// Also reads a code page, as Latin-1: for when only the ASCII in a file matters.
pub(super) fn decode_loosely(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    decode_text(bytes).or_else(|error| match error.encoding {
        "UTF-8" => Ok(bytes.iter().copied().map(char::from).collect()),
        _ => Err(error),
    })
}

/// Also reads XML that declares itself to be Latin-1.
pub(super) fn decode_document(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let declaration = String::from_utf8_lossy(&bytes[..bytes.len().min(60)]).to_ascii_lowercase();
    let latin = ["iso-8859-1", "windows-1252"].iter().any(|name| declaration.contains(name));
    if latin && declaration.starts_with("<?xml") { decode_loosely(bytes) } else { decode_text(bytes) }
}
