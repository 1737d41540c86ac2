//! The records of the `csv` crate, each with the line that it stands on.

use csv::{Reader, ReaderBuilder, StringRecord, Terminator};

use super::separator::Separator;
use crate::engine::MAX_SIDE;
use crate::import::error::{ImportError, Result, invalid, too_large, unclear};
use crate::import::lines::{Excerpt, Line};

/// A record takes eight bytes for each field. This leaves room for the widest map, aligned with spaces.
const MAX_FIELDS: usize = 16 * MAX_SIDE as usize;
/// Room for the widest map with the longest names.
const MAX_LINE_BYTES: usize = 16 << 20;

pub(super) struct Rows<'a> {
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    /// The lines that are not empty, as the reader skips those and counts only line feeds.
    lines: Box<dyn Iterator<Item = Line<'a>> + 'a>,
    separator: Separator,
}

pub(super) struct Row<'a, 'r> {
    pub line: Line<'a>,
    record: &'r StringRecord,
    separator: Separator,
}

impl<'a> Rows<'a> {
    /// Refuses a line that is too long, or that leaves a quote open, so that each record is one line.
    pub fn new(excerpt: Excerpt<'a>, separator: Separator) -> Result<Self> {
        for line in excerpt.lines() {
            let count = |byte: u8| memchr::memchr_iter(byte, line.text.as_bytes()).count();
            if line.text.len() > MAX_LINE_BYTES || count(separator.0) > MAX_FIELDS {
                return Err(too_large(format!("line {} is too long; a row has at most {MAX_SIDE} cells", line.number)));
            }
            if count(b'"') % 2 == 1 {
                return Err(open_quote(line));
            }
        }
        let reader = builder().delimiter(separator.0).from_reader(excerpt.text.as_bytes());
        let lines = Box::new(excerpt.lines().filter(|line| !line.text.is_empty()));
        Ok(Self { reader, record: StringRecord::new(), lines, separator })
    }

    pub fn next(&mut self) -> Result<Option<Row<'a, '_>>> {
        let has_record = self.reader.read_record(&mut self.record).map_err(|error| invalid(error.to_string()))?;
        match self.lines.next().filter(|_| has_record) {
            Some(line) if self.record.as_slice().len() > line.text.len() => Err(open_quote(line)),
            line => Ok(line.map(|line| Row { line, record: &self.record, separator: self.separator })),
        }
    }
}

impl Row<'_, '_> {
    /// Yields the fields without their padding, and without the empty ones at the row's end.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let empty_end = self.record.iter().rev().take_while(|field| unpadded(field).is_empty()).count();
        let fields = self.record.iter().take(self.record.len() - empty_end).map(unpadded);
        fields.filter(|field| self.separator != Separator::SPACE || !field.is_empty())
    }
}

/// Calls `take` with the column and the text of each field of a line that holds a whole map, and with whether it is the
/// only one. Each field is read as a record of its own, so that they are never all in memory.
pub(super) fn each_field(
    line: Line<'_>,
    separator: Separator,
    mut take: impl FnMut(usize, &str, bool) -> Result<()>,
) -> Result<()> {
    let mark = char::from(separator.0);
    let text = line.text.trim_start_matches(' ').trim_end_matches([mark, ' ']);
    // The reader would skip an empty record.
    if separator != Separator::SPACE && (text.starts_with(mark) || text.contains(&format!("{mark}{mark}"))) {
        return Err(invalid(format!("line {} has an empty cell", line.number)));
    }
    let mut reader = builder().delimiter(b'\n').terminator(Terminator::Any(separator.0)).from_reader(text.as_bytes());
    let (mut record, mut column, is_alone) = (StringRecord::new(), 0, !text.contains(mark));
    while reader.read_record(&mut record).map_err(|error| invalid(error.to_string()))? {
        column += 1;
        take(column, unpadded(record.as_slice()), is_alone)?;
    }
    Ok(())
}

fn builder() -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true);
    builder
}

/// Trims a field. The reader leaves the quotes of one that starts with padding, and single quotes.
#[inline]
fn unpadded(field: &str) -> &str {
    match field.as_bytes() {
        [b'0'..=b'9'] => field,
        _ => match field.trim() {
            field if matches!(field.as_bytes(), [b'"', .., b'"'] | [b'\'', .., b'\'']) => {
                field[1..field.len() - 1].trim()
            }
            field => field,
        },
    }
}

fn open_quote(line: Line<'_>) -> ImportError {
    let finding = format!("line {} has a quote that is not closed", line.number);
    unclear(finding, "if it is no row, leave it out with first_line", &["first_line"])
}
