//! Reads a request's JSON, and locates what is wrong with it.

use std::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, IgnoredAny};
use serde_json::value::RawValue;
use serde_path_to_error::Track;

use super::error::without_position;
use super::lenient::Reading;
use super::lists::ListLimits;
use crate::engine::Fault;
use crate::http::problem::{Code, Problem};

/// How much text is shown on each side of a syntax error.
const CONTEXT_CHARS: usize = 16;

/// A piece of JSON to be read. Reading takes two passes: the first only reads, and if it fails, a slower one finds the fault.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    text: &'a str,
    /// What errors call the document, such as "the body".
    name: &'a str,
    /// Whether `name` is that of a field, such as `set[0].grid`, which errors put before the names of the fields in it.
    is_field: bool,
    limits: ListLimits,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, name: &'a str) -> Self {
        Self { text, name, is_field: false, limits: ListLimits::NONE }
    }

    /// The value of a field that was left unread, such as `set[0].grid`.
    pub fn of_field(value: &'a RawValue, name: &'a str) -> Self {
        Self { is_field: true, ..Self::new(value.get(), name) }
    }

    /// Refuses a list at its first item past its limit.
    pub fn within(self, limits: ListLimits) -> Self {
        Self { limits, ..self }
    }

    /// An item of this document that was left unread, so that a fault in it spoils no other.
    pub fn part(self, value: &'a RawValue, name: &'a str) -> Self {
        Self::new(value.get(), name).within(self.limits)
    }

    /// Reads the whole document. Bad syntax anywhere in it outranks a bad field.
    pub fn read<T: Deserialize<'a>>(self) -> Result<T, Problem> {
        self.read_with(PhantomData)
    }

    /// As [`Document::read`], for a value that needs a `seed`, such as a limit.
    pub fn read_with<S: DeserializeSeed<'a> + Copy>(self, seed: S) -> Result<S::Value, Problem> {
        self.first_pass(seed).map_or_else(|| self.check_syntax().and_then(|()| Ok(self.locate(seed)?)), Ok)
    }

    /// Reads a document that is known to be valid JSON, as a [`Document::part`] is.
    pub fn read_fields<T: Deserialize<'a>>(self) -> Result<T, Fault> {
        self.read_if_sound().map_or_else(|| self.locate(PhantomData), Ok)
    }

    /// Makes only the first pass. Returns `None` if the document has any fault.
    pub fn read_if_sound<T: Deserialize<'a>>(self) -> Option<T> {
        self.first_pass(PhantomData)
    }

    fn first_pass<S: DeserializeSeed<'a>>(self, seed: S) -> Option<S::Value> {
        let (reading, mut input) = (Reading::new(self.limits), serde_json::Deserializer::from_str(self.text));
        seed.deserialize(reading.wrap(&mut input)).ok().filter(|_| input.end().is_ok())
    }

    /// Reads while tracking the path to each value, which copies every key.
    #[cold]
    fn locate<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        let (reading, mut input) = (Reading::new(self.limits), serde_json::Deserializer::from_str(self.text));
        let mut track = Track::new();
        let read = seed.deserialize(serde_path_to_error::Deserializer::new(reading.wrap(&mut input), &mut track));
        read.map_err(|error| error.into_fault(&track.path(), self.name, self.is_field))
    }

    fn check_syntax(self) -> Result<(), Problem> {
        let Self { text, name, .. } = self;
        let detail = match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) => return Ok(()),
            Err(_) if text.is_empty() => format!("{name} is empty: JSON must start at line 1 column 1"),
            Err(error) => format!("{name} is not valid JSON: {}", syntax_error(text, &error)),
        };
        Err(Problem::new(Code::MalformedBody, detail))
    }
}

/// Returns the cause, the place and the text around it. The parser counts columns in bytes, and editors in characters.
fn syntax_error(text: &str, error: &serde_json::Error) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line[..line.ceil_char_boundary(error.column())].chars().count().max(1);
    let around: String = line.chars().skip(column.saturating_sub(CONTEXT_CHARS)).take(2 * CONTEXT_CHARS).collect();
    format!("{} at line {} column {column}, near {:?}", without_position(error), error.line(), around.trim())
}
