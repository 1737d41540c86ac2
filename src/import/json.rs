//! Reads the JSON of editors piece by piece, so that a long list never becomes a tree in memory.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer as _, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::cause::{Cause, CauseKind};
use super::error::{ImportError, Refusal, Result, broken, shortened};

/// A value that has not been parsed yet, and may be absent or null.
pub(super) type Raw<'a> = Option<&'a RawValue>;

/// Parses a whole file.
pub(super) fn document<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // A value of the wrong type may come before the fault of syntax, which matters more.
        match serde_json::from_str::<&RawValue>(text) {
            Err(error) => {
                let cause = Cause::new(CauseKind::BrokenFile, format!("the file is not valid JSON: {error}"));
                ImportError::new(Refusal::BrokenJson(cause.finding.clone()), Some(cause))
            }
            Ok(_) => broken(shortened(&error.to_string())),
        }
    })
}

pub(super) fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Result<T> {
    serde_json::from_str(raw.get()).map_err(|error| mismatch(&error))
}

/// Converts an error in one value, without its line and column, which would count from the start of that value.
fn mismatch(error: &serde_json::Error) -> ImportError {
    let message = error.to_string();
    broken(shortened(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause)))
}

/// Hands each item of a list to `take`.
pub(super) fn each<'a, T: Deserialize<'a>>(list: Raw<'a>, mut take: impl FnMut(T) -> Result<()>) -> Result<()> {
    each_entry(list, |_, item| take(item))
}

/// Hands each item of a list, or each member of an object with its key, to `take`.
pub(super) fn each_entry<'a, T: Deserialize<'a>>(
    list: Raw<'a>,
    mut take: impl FnMut(Option<String>, T) -> Result<()>,
) -> Result<()> {
    let Some(list) = list else { return Ok(()) };
    let mut refusal = None;
    let take = |key, item| take(key, item).map_err(|error| refusal = Some(error)).is_ok();
    let outcome = serde_json::Deserializer::from_str(list.get()).deserialize_any(Entries(take, PhantomData));
    outcome.map_err(|error| refusal.unwrap_or_else(|| mismatch(&error)))
}

/// Calls its function for each entry, until the function returns false.
struct Entries<F, T>(F, PhantomData<T>);

impl<'a, T: Deserialize<'a>, F: FnMut(Option<String>, T) -> bool> Visitor<'a> for Entries<F, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> std::result::Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.0(None, item).then_some(()).ok_or_else(|| A::Error::custom("refused"))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> std::result::Result<(), A::Error> {
        while let Some((key, item)) = members.next_entry()? {
            self.0(Some(key), item).then_some(()).ok_or_else(|| A::Error::custom("refused"))?;
        }
        Ok(())
    }
}

/// Returns a string's contents, or a number or a boolean as it is written, or `None` for any other value.
pub(super) fn scalar(raw: &RawValue) -> Result<Option<Cow<'_, str>>> {
    let text = raw.get();
    Ok(match text.as_bytes() {
        [b'[' | b'{' | b'n', ..] => None,
        [b'"', ..] if text.contains('\\') => Some(Cow::Owned(parse(raw)?)),
        [b'"', ..] => Some(Cow::Borrowed(&text[1..text.len() - 1])),
        _ => Some(Cow::Borrowed(text)),
    })
}
