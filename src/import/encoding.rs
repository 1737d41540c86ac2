//! A file's bytes as text. A byte that is not valid in the file's encoding is an error, and is never replaced.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::Event;

/// Bytes that are not text. The line and the column count from 1.
#[derive(Debug, thiserror::Error)]
#[error("the text is not valid {} at line {line} column {column}; save it as UTF-8", .encoding.name())]
pub struct NotText {
    encoding: &'static Encoding,
    line: usize,
    column: usize,
}

/// Decodes UTF-8, or the encoding that a byte-order mark names. Returns the text without the mark; UTF-8 is not copied.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    decode(&bytes[mark_length..], encoding)
}

/// Decodes a table. Its title may be in any code page, but cells are ASCII, so Latin-1 serves for all of those.
pub(super) fn decode_table(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match decode_text(bytes) {
        Err(error) if error.encoding == UTF_8 => Ok(encoding_rs::mem::decode_latin1(bytes)),
        result => result,
    }
}

/// Decodes a Tiled file. Text editors save Unicode under an old XML declaration, so that counts only for other bytes.
pub(super) fn decode_tiled(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    decode_text(bytes).or_else(|error| decode(bytes, declared_latin(bytes).ok_or(error)?))
}

/// Reads the XML declaration. Returns its encoding if that is Latin-1 or one of its close kin.
fn declared_latin(xml: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(xml).read_event() else { return None };
    let label = declaration.encoding()?.ok()?.to_ascii_lowercase();
    Encoding::for_label(label.as_bytes()).filter(|_| label.starts_with("iso-8859-1") || label == "windows-1252")
}

fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>, NotText> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or_else(|| {
        // This decoder stops at the first bad byte, which tells where it is.
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut valid = String::with_capacity(room.unwrap_or_default());
        let _ = decoder.decode_to_string_without_replacement(bytes, &mut valid, true);
        let (line, column) = place_after(&valid);
        NotText { encoding, line, column }
    })
}

/// Returns the line and the column, counted from 1, of whatever follows `text`.
pub(super) fn place_after(text: &str) -> (usize, usize) {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    (memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1, last_line.chars().count() + 1)
}
