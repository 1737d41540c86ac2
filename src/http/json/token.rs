//! Reads a value that may take several forms, such as a number or a word, with one `match`.

use std::fmt;

/// A JSON value as the parser meets it: `Unit` for null, `Bool`, `Float` for any number, `Str`, or the start of a `Seq`
/// or a `Map`.
pub use serde::de::Unexpected as Token;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::error::FieldError;

const MAX_NAME_BYTES: usize = 1024;

/// Returns the number if it is whole, be it written `3` or `3.0`. One too large for 64 bits is clamped to them.
#[inline]
pub fn whole(token: Token<'_>) -> Option<i64> {
    let Token::Float(number) = token else { return None };
    let whole = number as i64;
    (whole as f64 == number || number.abs() > i64::MAX as f64).then_some(whole)
}

/// Reads a string that names something, and so is short.
pub fn name(token: Token<'_>) -> Result<String, FieldError> {
    match token {
        Token::Str(name) if name.len() <= MAX_NAME_BYTES => Ok(name.into()),
        Token::Str(_) => {
            Err(FieldError::new(format!("is longer than the {MAX_NAME_BYTES} bytes that a name may have")))
        }
        _ => Err(FieldError::expected("a string", token)),
    }
}

/// Returns a seed that passes the next value to `read`. What a list or an object holds is skipped.
#[inline]
pub fn on_token<T, F: FnOnce(Token<'_>) -> Result<T, FieldError>>(read: F) -> OnToken<F> {
    OnToken(read)
}

pub struct OnToken<F>(F);

impl<'de, T, F: FnOnce(Token<'_>) -> Result<T, FieldError>> DeserializeSeed<'de> for OnToken<F> {
    type Value = T;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de, T, F: FnOnce(Token<'_>) -> Result<T, FieldError>> Visitor<'de> for OnToken<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        self.0(Token::Unit).map_err(FieldError::raise)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        self.0(Token::Bool(value)).map_err(FieldError::raise)
    }

    #[inline]
    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.0(Token::Float(number)).map_err(FieldError::raise)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(Token::Str(text)).map_err(FieldError::raise)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        let value = self.0(Token::Seq).map_err(FieldError::raise)?;
        IgnoredAny.visit_seq(items).map(|_| value)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<T, A::Error> {
        let value = self.0(Token::Map).map_err(FieldError::raise)?;
        IgnoredAny.visit_map(members).map(|_| value)
    }
}
