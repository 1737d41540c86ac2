//! One object of a Tiled JSON file. As in Tiled, `"3"` and `3.0` pass for 3 and null for an absent member, which files
//! from other programs rely on.

use std::borrow::Cow;
use std::fmt;

use glam::DVec2;
use serde::de::{Deserialize, Deserializer, Error as _, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::import::error::{ImportError, Result, broken, quoted};
use crate::import::json::{self, Raw};

/// Tiled writes about 25 at most.
const MAX_MEMBERS: usize = 256;

/// The values are still unparsed.
pub(super) struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> std::result::Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<String, Raw<'a>>()? {
            if self.0.len() == MAX_MEMBERS {
                return Err(A::Error::custom(format!("an object has more than {MAX_MEMBERS} members")));
            }
            self.0.extend(value.map(|value| (key, value)));
        }
        Ok(self)
    }
}

impl<'a> Members<'a> {
    pub fn raw(&self, key: &str) -> Raw<'a> {
        self.0.iter().rfind(|(known, _)| known == key).map(|(_, value)| *value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.raw(key).is_some()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.raw(key).is_some_and(|value| matches!(value.get().trim_matches('"'), "true" | "1"))
    }

    /// Returns the text between the brackets of the member `key`, if it is a list.
    pub fn list(&self, key: &str) -> Option<&'a str> {
        self.raw(key)?.get().strip_prefix('[')?.strip_suffix(']')
    }

    pub fn object(&self, key: &str) -> Result<Option<Self>> {
        self.raw(key).map(json::parse).transpose().map_err(|error| error.within(key))
    }

    pub fn text(&self, key: &str) -> Result<Option<Cow<'a, str>>> {
        self.raw(key).map(|value| json::scalar(value)?.ok_or_else(|| self.mismatch(key))).transpose()
    }

    /// Returns the member `key` as text, or an empty string if it is absent.
    pub fn string(&self, key: &str) -> Result<String> {
        Ok(self.text(key)?.unwrap_or_default().into_owned())
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let finite = |text: Cow<'_, str>| text.parse().ok().filter(|number: &f64| number.is_finite());
        self.text(key)?.map(|text| finite(text).ok_or_else(|| self.mismatch(key))).transpose()
    }

    pub fn whole<T: TryFrom<i64>>(&self, key: &str) -> Result<Option<T>> {
        let whole = |number: f64| T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
        self.number(key)?.map(|number| whole(number).ok_or_else(|| self.mismatch(key))).transpose()
    }

    pub fn vector(&self, x: &str, y: &str) -> Result<DVec2> {
        Ok(DVec2::new(self.number(x)?.unwrap_or(0.0), self.number(y)?.unwrap_or(0.0)))
    }

    fn mismatch(&self, key: &str) -> ImportError {
        broken(format!("{} is not a valid {key}", quoted(self.raw(key).map_or("", RawValue::get).trim_matches('"'))))
    }
}
