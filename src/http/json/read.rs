//! Reads values straight from `serde_json`'s parser.
//!
//! `Deserialize` has no way to hand a limit down or a structured error up, so types implement [`FromJson`].

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::complaint::{Complaint, Step, cause, syntax_error, unknown_name};
use crate::engine::FaultKind;
use crate::http::problem::{Code, Problem};

/// A type that can be read from some kinds of JSON value. It overrides the methods for those kinds.
pub trait FromJson: Sized {
    /// Completes "… must be".
    const EXPECTED: &'static str;
    /// What an invalid value of this type, or of one inside it, counts as.
    const FAULT: FaultKind = FaultKind::InvalidField;

    /// The value of a field that is left out, unless it is required.
    fn absent() -> Option<Self> {
        None
    }

    fn null() -> Result<Self, Complaint> {
        Err(Complaint::expected(Self::EXPECTED, "null"))
    }

    fn flag(value: bool) -> Result<Self, Complaint> {
        Err(Complaint::expected(Self::EXPECTED, value))
    }

    fn number(value: f64) -> Result<Self, Complaint> {
        Err(Complaint::expected_not_number(Self::EXPECTED, value))
    }

    fn text(value: &str) -> Result<Self, Complaint> {
        Err(Complaint::expected_not_text(Self::EXPECTED, value))
    }

    fn list<'de, A: SeqAccess<'de>>(list: List<'_, A>) -> Result<Self, A::Error> {
        Err(list.reader.fail(Complaint::expected(Self::EXPECTED, "a list")))
    }

    fn object<'de, A: MapAccess<'de>>(object: Object<'_, A>) -> Result<Self, A::Error> {
        Err(object.reader.fail(Complaint::expected(Self::EXPECTED, "an object")))
    }

    #[inline]
    fn read<'de, D: Deserializer<'de>>(reader: &Reader<'_>, input: D) -> Result<Self, D::Error> {
        input.deserialize_any(reader.seed())
    }
}

/// One document, the limits on it, and the complaint that stopped the reading of it.
pub struct Reader<'a> {
    text: &'a str,
    max_items: usize,
    pub max_cells: u64,
    complaint: RefCell<Option<Complaint>>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, max_items: usize::MAX, max_cells: u64::MAX, complaint: RefCell::default() }
    }

    /// Refuses any longer list, as soon as it has one item too many.
    pub fn with_max_items(self, max_items: usize) -> Self {
        Self { max_items, ..self }
    }

    pub fn with_max_cells(self, max_cells: u64) -> Self {
        Self { max_cells, ..self }
    }

    /// Reads a value that was put off. A complaint about it leaves the reader fit for the next.
    #[inline]
    pub fn read<T: FromJson>(&self, value: &Unread) -> Result<T, Complaint> {
        let mut input = serde_json::Deserializer::from_str(&self.text[value.0.clone()]);
        T::read(self, &mut input).and_then(|value| input.end().map(|()| value)).map_err(|error| self.take(&error))
    }

    /// Stops the parser with an empty error, and keeps the real one.
    #[cold]
    pub fn fail<E: Error>(&self, complaint: Complaint) -> E {
        self.complaint.replace(Some(complaint));
        E::custom("")
    }

    /// The complaint behind `error`. The parser's own errors have none yet: `1e999` is well-formed, but too large.
    #[cold]
    fn take(&self, error: &impl fmt::Display) -> Complaint {
        self.complaint.take().unwrap_or_else(|| Complaint::new(format!("cannot be read: {}", cause(error))))
    }

    /// Notes that `error` arose within the field or item `step`, whose faults count as `kind`.
    #[cold]
    fn within<E: Error>(&self, step: Step, kind: FaultKind, error: E) -> E {
        let mut complaint = self.take(&error);
        complaint.way.push(step);
        if complaint.kind == FaultKind::InvalidField {
            complaint.kind = kind;
        }
        self.fail(complaint)
    }

    fn seed<T>(&self) -> Seed<'_, T> {
        Seed(self, PhantomData)
    }
}

/// Reads a whole document, which errors call `whole`. Bad syntax anywhere in it outranks a bad field.
pub fn parse<T: FromJson>(reader: &Reader<'_>, whole: &str) -> Result<T, Problem> {
    reader.read(&Unread(0..reader.text.len())).map_err(|complaint| {
        let detail = match serde_json::from_str::<IgnoredAny>(reader.text) {
            Ok(_) => return complaint.into_fault(whole).into(),
            Err(_) if reader.text.is_empty() => format!("{whole} is empty: JSON must start at line 1 column 1"),
            Err(error) => format!("{whole} is not valid JSON: {}", syntax_error(reader.text, &error)),
        };
        Problem::new(Code::MalformedBody, detail)
    })
}

/// Where a well-formed value lies in the document, for [`Reader::read`].
pub struct Unread(Range<usize>);

impl FromJson for Unread {
    const EXPECTED: &str = "a value";

    fn read<'de, D: Deserializer<'de>>(reader: &Reader<'_>, input: D) -> Result<Self, D::Error> {
        let value = <&RawValue>::deserialize(input)?.get();
        let start = value.as_ptr().addr() - reader.text.as_ptr().addr();
        Ok(Self(start..start + value.len()))
    }
}

pub struct List<'r, A> {
    pub reader: &'r Reader<'r>,
    items: A,
    read: usize,
}

impl<'de, A: SeqAccess<'de>> List<'_, A> {
    #[inline]
    pub fn next_item<T: FromJson>(&mut self) -> Result<Option<T>, A::Error> {
        self.next_with(self.reader.seed())
    }

    /// The next item, read by something that has state of its own.
    #[inline]
    pub fn next_with<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let index = self.read;
        self.read += 1;
        let item = self.items.next_element_seed(seed);
        item.map_err(|error| self.reader.within(Step::Index(index), FaultKind::InvalidField, error))
    }

    /// The next number of a tuple such as a point, which is at fault as a whole.
    #[inline]
    pub fn next_part<T: FromJson>(&mut self) -> Result<Option<T>, A::Error> {
        self.items.next_element_seed(self.reader.seed())
    }

    pub(super) fn collect<T: FromJson>(mut self) -> Result<Vec<T>, A::Error> {
        let (mut items, most) = (Vec::new(), self.reader.max_items);
        while let Some(item) = self.next_item()? {
            if items.len() == most {
                let predicate = format!("has more than {most} items, a limit that --max-batch raises");
                return Err(self.reader.fail(Complaint::of_kind(FaultKind::TooLarge, predicate)));
            }
            items.push(item);
        }
        Ok(items)
    }
}

impl<'r, A> List<'r, A> {
    pub fn new(reader: &'r Reader<'r>, items: A) -> Self {
        Self { reader, items, read: 0 }
    }
}

pub struct Object<'r, A> {
    pub reader: &'r Reader<'r>,
    members: A,
}

impl<'de, A: MapAccess<'de>> Object<'_, A> {
    #[inline]
    pub fn next_name(&mut self) -> Result<Option<Cow<'de, str>>, A::Error> {
        self.members.next_key_seed(NameSeed)
    }

    /// The value of the member whose name was just read.
    #[inline]
    pub fn value<T: FromJson>(&mut self, name: &str) -> Result<T, A::Error> {
        let value = self.members.next_value_seed(self.reader.seed());
        value.map_err(|error| self.reader.within(Step::Field(name.into()), T::FAULT, error))
    }

    #[inline]
    pub fn field<T: FromJson>(&mut self, name: &str, slot: &mut Option<T>) -> Result<(), A::Error> {
        if slot.is_some() {
            return Err(self.repeated(name));
        }
        *slot = Some(self.value(name)?);
        Ok(())
    }

    /// The value of a field, once the whole object has been read.
    #[inline]
    pub fn finish<T: FromJson>(&self, name: &str, slot: Option<T>) -> Result<T, A::Error> {
        slot.or_else(T::absent)
            .ok_or_else(|| self.refuse(name, Complaint::new(format!("is missing; it must be {}", T::EXPECTED))))
    }

    #[cold]
    pub fn repeated(&self, name: &str) -> A::Error {
        self.refuse(name, Complaint::new("is repeated; give it once"))
    }

    #[cold]
    pub fn unknown(&self, name: &str, known: &[&str]) -> A::Error {
        self.refuse(name, Complaint::new(unknown_name(name, "field", known)))
    }

    #[cold]
    pub fn refuse(&self, name: &str, mut complaint: Complaint) -> A::Error {
        complaint.way.push(Step::Field(name.into()));
        self.reader.fail(complaint)
    }
}

/// Hands whatever value comes next to the matching method of `T`.
struct Seed<'r, T>(&'r Reader<'r>, PhantomData<T>);

impl<'de, T: FromJson> DeserializeSeed<'de> for Seed<'_, T> {
    type Value = T;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        T::read(self.0, input)
    }
}

impl<'de, T: FromJson> Visitor<'de> for Seed<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        T::null().map_err(|complaint| self.0.fail(complaint))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        T::flag(value).map_err(|complaint| self.0.fail(complaint))
    }

    #[inline]
    fn visit_u64<E: Error>(self, value: u64) -> Result<T, E> {
        self.visit_f64(value as f64)
    }

    #[inline]
    fn visit_i64<E: Error>(self, value: i64) -> Result<T, E> {
        self.visit_f64(value as f64)
    }

    #[inline]
    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        T::number(value).map_err(|complaint| self.0.fail(complaint))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<T, E> {
        T::text(value).map_err(|complaint| self.0.fail(complaint))
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        T::list(List::new(self.0, items))
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<T, A::Error> {
        T::object(Object { reader: self.0, members })
    }
}

/// A member's name, which is copied only if it has escapes.
struct NameSeed;

impl<'de> DeserializeSeed<'de> for NameSeed {
    type Value = Cow<'de, str>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for NameSeed {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(name.into())
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(name.to_owned().into())
    }
}
