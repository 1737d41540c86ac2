//! How plain values are read: flags, numbers, names, lists and optional fields.

use serde::de::{MapAccess, SeqAccess};

use super::complaint::Complaint;
use super::read::{FromJson, List, Object};
use crate::engine::FaultKind;

const MAX_NAME_BYTES: usize = 1024;

/// The number if it is whole, be it written `3` or `3.0`. One too large for 64 bits becomes the largest that is not.
#[inline]
pub fn whole(value: f64) -> Option<i64> {
    let whole = value as i64;
    (whole as f64 == value || value.abs() > i64::MAX as f64).then_some(whole)
}

impl FromJson for bool {
    const EXPECTED: &str = "true or false";

    fn flag(value: bool) -> Result<Self, Complaint> {
        Ok(value)
    }
}

impl FromJson for f64 {
    const EXPECTED: &str = "a number";

    fn number(value: f64) -> Result<Self, Complaint> {
        Ok(value)
    }
}

impl FromJson for u64 {
    const EXPECTED: &str = "a whole number, 0 or more";

    fn number(value: f64) -> Result<Self, Complaint> {
        let count = whole(value).and_then(|whole| Self::try_from(whole).ok());
        count.ok_or_else(|| Complaint::expected_not_number(Self::EXPECTED, value))
    }
}

/// These are counts of cells, and no map is so large that a higher one could mean anything else.
impl FromJson for u32 {
    const EXPECTED: &str = u64::EXPECTED;

    fn number(value: f64) -> Result<Self, Complaint> {
        Ok(Self::try_from(u64::number(value)?).unwrap_or(Self::MAX))
    }
}

/// A string that names something, and so is short.
#[derive(Clone, Debug)]
pub struct Name(pub String);

impl FromJson for Name {
    const EXPECTED: &str = "a string";

    fn text(value: &str) -> Result<Self, Complaint> {
        if value.len() > MAX_NAME_BYTES {
            return Err(Complaint::new(format!("is longer than the {MAX_NAME_BYTES} bytes that a name may have")));
        }
        Ok(Self(value.into()))
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    const EXPECTED: &str = "a list";

    fn list<'de, A: SeqAccess<'de>>(list: List<'_, A>) -> Result<Self, A::Error> {
        list.collect()
    }
}

impl<T: FromJson> FromJson for Option<T> {
    const EXPECTED: &str = T::EXPECTED;
    const FAULT: FaultKind = T::FAULT;

    fn absent() -> Option<Self> {
        Some(None)
    }

    fn null() -> Result<Self, Complaint> {
        Ok(None)
    }

    fn flag(value: bool) -> Result<Self, Complaint> {
        T::flag(value).map(Some)
    }

    fn number(value: f64) -> Result<Self, Complaint> {
        T::number(value).map(Some)
    }

    fn text(value: &str) -> Result<Self, Complaint> {
        T::text(value).map(Some)
    }

    #[inline]
    fn list<'de, A: SeqAccess<'de>>(list: List<'_, A>) -> Result<Self, A::Error> {
        T::list(list).map(Some)
    }

    fn object<'de, A: MapAccess<'de>>(object: Object<'_, A>) -> Result<Self, A::Error> {
        T::object(object).map(Some)
    }
}
