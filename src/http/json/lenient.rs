//! The adapter between `serde_json` and the derives, so that no field needs an attribute to follow the API's rules.
//!
//! Every number reaches a visitor as an `f64`, and `3.0` serves as an integer. A struct must be an object, though serde
//! would take a list too. A `Vec` has a limit on its items. Errors are [`FieldError`]s.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::error::{FieldError, without_position};
use super::lists::{ListLimits, PER_UNIT};
use super::token::{Token, name, on_token, whole};

/// An error that asks for an object names this many of the object's fields.
const NAMED_FIELDS: usize = 3;

/// One pass over a document.
pub(super) struct Reading {
    limits: ListLimits,
    /// The error that is on its way out through `serde_json`, whose own errors hold only text.
    error: Cell<Option<FieldError>>,
}

impl Reading {
    pub fn new(limits: ListLimits) -> Self {
        Self { limits, error: Cell::new(None) }
    }

    #[inline]
    pub fn wrap<T>(&self, inner: T) -> Lenient<'_, T> {
        Lenient { inner, reading: self }
    }

    /// Keeps an error while the parser unwinds with a blank one.
    #[cold]
    fn keep<E: Error>(&self, error: FieldError) -> E {
        self.error.set(Some(error));
        E::custom("")
    }

    /// Returns the error that was kept. If none was, the parser itself has refused a value, such as `1e999`.
    #[cold]
    fn take(&self, parsers_own: impl fmt::Display) -> FieldError {
        self.error
            .take()
            .unwrap_or_else(|| FieldError::new(format!("cannot be read: {}", without_position(&parsers_own))))
    }
}

/// Wraps a deserializer, and in turn each visitor, seed, list and object that passes through it.
pub(super) struct Lenient<'r, T> {
    inner: T,
    reading: &'r Reading,
}

impl<'de, D: Deserializer<'de>> Lenient<'_, D> {
    fn scalar<T>(self, expected: &str, read: impl FnOnce(Token<'_>) -> Option<T>) -> Result<T, FieldError> {
        on_token(|token| read(token).ok_or_else(|| FieldError::expected(expected, token))).deserialize(self)
    }

    fn count(self) -> Result<u64, FieldError> {
        self.scalar("a whole number, 0 or more", |token| whole(token)?.try_into().ok())
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lenient<'_, D> {
    type Error = FieldError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        self.inner.deserialize_any(self.reading.wrap(visitor)).map_err(|error| self.reading.take(error))
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        self.inner.deserialize_option(self.reading.wrap(visitor)).map_err(|error| self.reading.take(error))
    }

    /// A `RawValue` comes this way.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, v: V) -> Result<V::Value, FieldError> {
        self.inner.deserialize_newtype_struct(name, self.reading.wrap(v)).map_err(|error| self.reading.take(error))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_bool(self.scalar("true or false", |t| if let Token::Bool(flag) = t { Some(flag) } else { None })?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_f64(self.scalar("a number", |t| if let Token::Float(number) = t { Some(number) } else { None })?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_u64(self.count()?)
    }

    /// Clamps the number: a `u32` counts cells, and no map is so large that a higher one could mean anything else.
    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_u32(self.count()?.try_into().unwrap_or(u32::MAX))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_string(on_token(name).deserialize(self)?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        let max_items = self.reading.limits.items;
        self.deserialize_any(ListOnly { visitor, max_items })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        each: usize,
        visitor: V,
    ) -> Result<V::Value, FieldError> {
        debug_assert_eq!(name, PER_UNIT);
        let max_items = self.reading.limits.units.saturating_mul(each);
        self.deserialize_any(ListOnly { visitor, max_items })
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, FieldError> {
        self.deserialize_any(ObjectOnly { visitor, fields })
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str bytes byte_buf unit unit_struct tuple map enum identifier
        ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Lenient<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_unit().map_err(|error| self.reading.keep(error))
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.inner.visit_none().map_err(|error| self.reading.keep(error))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<V::Value, E> {
        self.inner.visit_bool(value).map_err(|error| self.reading.keep(error))
    }

    #[inline]
    fn visit_u64<E: Error>(self, number: u64) -> Result<V::Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<V::Value, E> {
        self.visit_f64(number as f64)
    }

    #[inline]
    fn visit_f64<E: Error>(self, number: f64) -> Result<V::Value, E> {
        self.inner.visit_f64(number).map_err(|error| self.reading.keep(error))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        self.inner.visit_str(text).map_err(|error| self.reading.keep(error))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<V::Value, E> {
        self.inner.visit_borrowed_str(text).map_err(|error| self.reading.keep(error))
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(self.reading.wrap(input)).map_err(|error| self.reading.keep(error))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(self.reading.wrap(items)).map_err(|error| self.reading.keep(error))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(self.reading.wrap(members)).map_err(|error| self.reading.keep(error))
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lenient<'_, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.reading.wrap(input)).map_err(|error| self.reading.keep(error))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Lenient<'_, A> {
    type Error = FieldError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, FieldError> {
        self.inner.next_element_seed(self.reading.wrap(seed)).map_err(|error| self.reading.take(error))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Lenient<'_, A> {
    type Error = FieldError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, FieldError> {
        self.inner.next_key_seed(self.reading.wrap(seed)).map_err(|error| self.reading.take(error))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, FieldError> {
        self.inner.next_value_seed(self.reading.wrap(seed)).map_err(|error| self.reading.take(error))
    }
}

struct ObjectOnly<V> {
    visitor: V,
    fields: &'static [&'static str],
}

impl<'de, V: Visitor<'de>> Visitor<'de> for ObjectOnly<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first_fields = &self.fields[..self.fields.len().min(NAMED_FIELDS)];
        write!(f, "an object (with fields such as `{}`)", first_fields.join("`, `"))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_map(members)
    }
}

struct ListOnly<V> {
    visitor: V,
    max_items: usize,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for ListOnly<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_seq(Bounded { items, count: 0, most: self.max_items })
    }
}

struct Bounded<A> {
    items: A,
    count: usize,
    most: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Bounded<A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let item = self.items.next_element_seed(seed)?;
        if item.is_some() && self.count == self.most {
            let predicate = format!("has more than {} items, a limit that --max-batch raises", self.most);
            return Err(FieldError::too_large(predicate).raise());
        }
        self.count += 1;
        Ok(item)
    }
}
