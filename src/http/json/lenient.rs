//! The adapter between `serde_json` and the derives, so that no field needs an attribute to follow the API's rules.
//!
//! Every number reaches a visitor as an `f64`, and `3.0` serves as an integer. A struct must be an object, though serde
//! would take a list too. A `Vec` ends at [`ReadLimits::max_items`]. Errors are [`FieldError`]s.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::error::FieldError;
use super::token::{Token, name, on_token, whole};
use crate::engine::FaultKind;
use crate::service::Limits;

/// What one document may hold. Reading stops at the first item or cell too many.
#[derive(Clone, Copy)]
pub struct ReadLimits {
    pub max_items: usize,
    pub max_cells: u64,
}

thread_local! {
    /// The limits of the document that this thread is reading, since `Deserialize` takes no arguments.
    pub(super) static LIMITS: Cell<ReadLimits> = const { Cell::new(ReadLimits::NONE) };
}

impl ReadLimits {
    pub const NONE: Self = Self { max_items: usize::MAX, max_cells: u64::MAX };

    /// Returns the limits of a query, whose lists `--max-batch` bounds.
    pub fn of_query(limits: &Limits) -> Self {
        Self { max_items: limits.max_batch, ..Self::NONE }
    }

    /// Returns the limits that were given to the `parse` in progress.
    pub fn current() -> Self {
        LIMITS.get()
    }
}

/// Wraps a deserializer, and in turn each visitor, seed, list and object that passes through it.
pub(super) struct Lenient<T>(pub T);

impl<'de, D: Deserializer<'de>> Lenient<D> {
    fn scalar<T>(self, expected: &str, read: impl FnOnce(Token<'_>) -> Option<T>) -> Result<T, FieldError> {
        on_token(|token| read(token).ok_or_else(|| FieldError::expected(expected, token))).deserialize(self)
    }

    fn count(self) -> Result<u64, FieldError> {
        self.scalar("a whole number, 0 or more", |token| whole(token)?.try_into().ok())
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lenient<D> {
    type Error = FieldError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        self.0.deserialize_any(Lenient(visitor)).map_err(Error::custom)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        self.0.deserialize_option(Lenient(visitor)).map_err(Error::custom)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, v: V) -> Result<V::Value, FieldError> {
        self.0.deserialize_newtype_struct(name, Lenient(v)).map_err(Error::custom)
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
        self.deserialize_any(ListOnly(visitor))
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, FieldError> {
        self.deserialize_any(ObjectOnly(visitor))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct map enum identifier
        ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Lenient<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_unit().map_err(FieldError::raise)
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_none().map_err(FieldError::raise)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<V::Value, E> {
        self.0.visit_bool(value).map_err(FieldError::raise)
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
        self.0.visit_f64(number).map_err(FieldError::raise)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        self.0.visit_str(text).map_err(FieldError::raise)
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<V::Value, E> {
        self.0.visit_borrowed_str(text).map_err(FieldError::raise)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Lenient(input)).map_err(FieldError::raise)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(Lenient(items)).map_err(FieldError::raise)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(Lenient(members)).map_err(FieldError::raise)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lenient<S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Lenient(input)).map_err(FieldError::raise)
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Lenient<A> {
    type Error = FieldError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, FieldError> {
        self.0.next_element_seed(Lenient(seed)).map_err(Error::custom)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Lenient<A> {
    type Error = FieldError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, FieldError> {
        self.0.next_key_seed(Lenient(seed)).map_err(Error::custom)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, FieldError> {
        self.0.next_value_seed(Lenient(seed)).map_err(Error::custom)
    }
}

struct ObjectOnly<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for ObjectOnly<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(members)
    }
}

struct ListOnly<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for ListOnly<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(Bounded { items, count: 0, most: ReadLimits::current().max_items })
    }
}

struct Bounded<A> {
    items: A,
    count: usize,
    most: usize,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Bounded<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let item = self.items.next_element_seed(seed)?;
        if item.is_some() && self.count == self.most {
            let predicate = format!("has more than {} items, a limit that --max-batch raises", self.most);
            return Err(FieldError::of_kind(FaultKind::TooLarge, predicate).raise());
        }
        self.count += 1;
        Ok(item)
    }
}
