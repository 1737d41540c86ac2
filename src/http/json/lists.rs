//! How long a request's lists may be.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::service::Limits;

#[derive(Clone, Copy)]
pub struct ListLimits {
    /// The items of any `Vec`.
    pub items: usize,
    /// The units that a [`PerUnit`] may have items for.
    pub units: usize,
}

impl ListLimits {
    pub const NONE: Self = Self { items: usize::MAX, units: usize::MAX };
}

impl From<&Limits> for ListLimits {
    fn from(limits: &Limits) -> Self {
        Self { items: limits.max_batch, units: limits.max_units }
    }
}

/// A list with up to `EACH` items for each unit of a crowd.
pub struct PerUnit<T, const EACH: usize = 1>(pub Vec<T>);

/// The name under which a [`PerUnit`] asks to be read, with its `EACH` for a length.
pub(super) const PER_UNIT: &str = "PerUnit";

impl<'de, T: Deserialize<'de>, const EACH: usize> Deserialize<'de> for PerUnit<T, EACH> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_tuple_struct(PER_UNIT, EACH, Items(PhantomData)).map(Self)
    }
}

struct Items<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect()
    }
}
