//! What is wrong with a field, in words for the API's users.

use std::fmt::Display;

use serde::de::{self, Expected, Unexpected};
use serde_path_to_error::{Path, Segment};

use crate::engine::{Fault, FaultKind, pointer_segment};
use crate::http::problem::excerpt;

pub const REPEATED: &str = "is repeated; give it once";
/// An unknown name within this many edits of a known one is taken for a typo.
const TYPO_DISTANCE: usize = 2;
/// Longer than any known name.
const COMPARED_CHARS: usize = 24;

/// Why a value is refused. It is boxed, so that the result of reading a good value stays small.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.predicate)]
pub struct FieldError(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: FaultKind,
    /// A sentence without its subject, such as "must be a number".
    predicate: String,
    /// The field of the value that is missing or repeated, if the error is about that field.
    field: Option<&'static str>,
}

impl FieldError {
    #[cold]
    pub fn new(predicate: impl Into<String>) -> Self {
        Self(Box::new(Details { kind: FaultKind::InvalidField, predicate: predicate.into(), field: None }))
    }

    /// Says that the value passes a limit.
    #[cold]
    pub fn too_large(predicate: impl Into<String>) -> Self {
        Self(Box::new(Details { kind: FaultKind::TooLarge, predicate: predicate.into(), field: None }))
    }

    /// Says that the value must be `expected`, and what was `found` instead.
    #[cold]
    pub fn expected(expected: impl Display, found: Unexpected<'_>) -> Self {
        let found = match found {
            Unexpected::Unit => "null".into(),
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) if number == 0.0 || (1e-9..1e21).contains(&number.abs()) => number.to_string(),
            Unexpected::Float(number) => format!("{number:e}"),
            Unexpected::Str(text) => format!("the string {:?}", excerpt(text)),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "an object".into(),
            other => other.to_string(),
        };
        Self::new(format!("must be {expected}, not {found}"))
    }

    fn of_field(mut self, name: &'static str) -> Self {
        self.0.field = Some(name);
        self
    }

    /// Makes this the error of a visitor, which knows its deserializer's errors only by serde's trait.
    #[cold]
    pub fn raise<E: de::Error>(self) -> E {
        match self.0.kind {
            FaultKind::TooLarge => E::invalid_length(usize::MAX, &self.0.predicate.as_str()),
            _ => E::custom(self),
        }
    }

    /// Names the value at `path` in the `document`, which may itself be a field. Returns the fault, with its pointer.
    pub(super) fn into_fault(self, path: &Path, document: &str, is_field: bool) -> Fault {
        let Details { kind, predicate, field } = *self.0;
        let (mut name, mut pointer) = (String::from(if is_field { document } else { "" }), String::new());
        for segment in path.iter().cloned().chain(field.map(|name| Segment::Map { key: name.into() })) {
            let (spelling, key) = match &segment {
                Segment::Seq { index } => (format!("[{index}]"), index.to_string().into()),
                Segment::Map { key } => (format!(".{}", excerpt(key)), excerpt(key)),
                _ => continue,
            };
            name += &spelling;
            pointer += &pointer_segment(&key);
        }
        let subject =
            if name.is_empty() { document.into() } else { format!("`{}`", name.strip_prefix('.').unwrap_or(&name)) };
        let fault = Fault::new(kind, format!("{subject} {predicate}"));
        if pointer.is_empty() { fault } else { fault.at(pointer) }
    }
}

impl de::Error for FieldError {
    #[cold]
    fn custom<T: Display>(predicate: T) -> Self {
        Self::new(predicate.to_string())
    }

    /// Only [`FieldError::raise`] gives this error, as no request has a tuple.
    fn invalid_length(_: usize, predicate: &dyn Expected) -> Self {
        Self::too_large(predicate.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::expected(expected, found)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::new(unknown_name(name, "field", known))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new("is missing").of_field(name)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::new(REPEATED).of_field(name)
    }
}

/// Returns the parser's message without the line and column that it appends.
pub(super) fn without_position(error: &impl Display) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

/// Says that `name` is not among the `known` ones of its `sort`, such as "field", and names the nearest that is.
pub fn unknown_name<'a>(name: &str, sort: &str, known: &[&'a str]) -> String {
    let name = name.chars().take(COMPARED_CHARS).collect::<String>().to_ascii_lowercase();
    // Every query of a batch may have the same typo, so the slower measure is taken only where it can matter.
    let is_typo_of = |other: &&str| {
        name.len().abs_diff(other.len()) <= TYPO_DISTANCE && strsim::osa_distance(&name, other) <= TYPO_DISTANCE
    };
    let likeness = |other: &&'a str| (*other, strsim::jaro_winkler(&name, other));
    let likest = |names: &[&'a str]| names.iter().map(likeness).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0);
    if let Some(meant) = likest(&known.iter().copied().filter(is_typo_of).collect::<Vec<_>>()) {
        return format!("is not a known {sort}; did you mean `{meant}`?");
    }
    match likest(known) {
        Some(nearest) => format!("is not a known {sort}; the nearest is `{nearest}`, of: {}", known.join(", ")),
        None => format!("is not a known {sort}; this route takes none"),
    }
}
