//! Reads a request's JSON, and locates what is wrong with it.

use std::cell::Cell;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, IgnoredAny};
use serde_json::value::RawValue;

use super::error::without_position;
use super::lenient::{LIMITS, Lenient, ReadLimits};
use crate::engine::Fault;
use crate::http::problem::{Code, Problem};

/// How much text is shown on each side of a syntax error.
const CONTEXT_CHARS: usize = 16;

thread_local! {
    /// Whether the document that this thread is reading is known to hold a fault.
    static HAS_FAULT: Cell<bool> = const { Cell::new(false) };
}

/// Reads a whole document, which errors call `document`. Bad syntax anywhere in it outranks a bad field.
///
/// The first pass only reads. If it fails, a slower one finds the faults.
pub fn parse<T: DeserializeOwned>(text: &str, document: &str, limits: ReadLimits) -> Result<T, Problem> {
    LIMITS.set(limits);
    HAS_FAULT.set(false);
    if let Some(value) = read(text) {
        return Ok(value);
    }
    HAS_FAULT.set(true);
    let detail = match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => return Ok(read_with_path(text, document)?),
        Err(_) if text.is_empty() => format!("{document} is empty: JSON must start at line 1 column 1"),
        Err(error) => format!("{document} is not valid JSON: {}", syntax_error(text, &error)),
    };
    Err(Problem::new(Code::MalformedBody, detail))
}

/// A query or a request within a list, whose fault spoils no other. It is boxed, as a query's many fields are slow to move.
pub struct Isolated<T>(pub Result<Box<T>, Fault>);

/// What can be [`Isolated`].
pub trait Isolable: DeserializeOwned {
    /// What errors call it.
    const NAME: &str;
}

impl<'de, T: Isolable> Deserialize<'de> for Isolated<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !HAS_FAULT.get() {
            return Box::deserialize(input).map(|query| Self(Ok(query)));
        }
        // The parser cannot go on after an error, so each query gets a parser of its own.
        let text = <&RawValue>::deserialize(input)?.get();
        Ok(Self(read(text).map_or_else(|| read_with_path(text, T::NAME), Ok)))
    }
}

fn read<T: DeserializeOwned>(text: &str) -> Option<T> {
    let mut input = serde_json::Deserializer::from_str(text);
    T::deserialize(Lenient(&mut input)).ok().filter(|_| input.end().is_ok())
}

/// Reads well-formed text while tracking the path to each value. That copies every key.
#[cold]
fn read_with_path<T: DeserializeOwned>(text: &str, document: &str) -> Result<T, Fault> {
    serde_path_to_error::deserialize(Lenient(&mut serde_json::Deserializer::from_str(text))).map_err(|error| {
        let path = error.path().clone();
        error.into_inner().into_fault(&path, document)
    })
}

/// Returns the cause, the place and the text around it. The parser counts columns in bytes, and editors in characters.
fn syntax_error(text: &str, error: &serde_json::Error) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line[..line.ceil_char_boundary(error.column())].chars().count().max(1);
    let around: String = line.chars().skip(column.saturating_sub(CONTEXT_CHARS)).take(2 * CONTEXT_CHARS).collect();
    format!("{} at line {} column {column}, near {:?}", without_position(error), error.line(), around.trim())
}
