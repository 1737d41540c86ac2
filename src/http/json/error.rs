//! What is wrong with a field, in words for the API's users.

use std::cell::Cell;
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

thread_local! {
    /// The error that is on its way through `serde_json`, whose own errors hold only text.
    static RAISED: Cell<Option<FieldError>> = const { Cell::new(None) };
}

/// Why a value is refused. It is boxed, so that the result of reading a good value stays small.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.predicate)]
pub struct FieldError(Box<Cause>);

#[derive(Debug)]
struct Cause {
    kind: FaultKind,
    /// A sentence without its subject, such as "must be a number".
    predicate: String,
    subject: Subject,
}

/// What an error is about, seen from the value that was being read.
#[derive(Debug)]
enum Subject {
    Value,
    Field(&'static str),
    Parent,
}

impl FieldError {
    #[cold]
    pub fn new(predicate: impl Into<String>) -> Self {
        Self::of_kind(FaultKind::InvalidField, predicate)
    }

    #[cold]
    pub fn of_kind(kind: FaultKind, predicate: impl Into<String>) -> Self {
        Self(Box::new(Cause { kind, predicate: predicate.into(), subject: Subject::Value }))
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

    /// Blames the list that holds the value: a point is at fault as a whole.
    pub fn of_parent(self) -> Self {
        self.about(Subject::Parent)
    }

    /// Blames a field of the object that was being read.
    pub fn of_field(self, name: &'static str) -> Self {
        self.about(Subject::Field(name))
    }

    fn about(mut self, subject: Subject) -> Self {
        self.0.subject = subject;
        self
    }

    /// Wraps this as the error of any deserializer. The next `FieldError::custom` unwraps it.
    #[cold]
    pub fn raise<E: de::Error>(self) -> E {
        RAISED.set(Some(self));
        E::custom("")
    }

    /// Names the field at `path`, or `document` if the path is empty. Returns the fault, with its pointer.
    pub(super) fn into_fault(self, path: &Path, document: &str) -> Fault {
        let Cause { kind, predicate, subject } = *self.0;
        let mut segments: Vec<Segment> = path.iter().cloned().collect();
        match subject {
            Subject::Value => {}
            Subject::Field(name) => segments.push(Segment::Map { key: name.into() }),
            Subject::Parent => drop(segments.pop()),
        }
        let (mut field, mut pointer) = (String::new(), String::new());
        for segment in &segments {
            let (spelling, key) = match segment {
                Segment::Seq { index } => (format!("[{index}]"), index.to_string().into()),
                Segment::Map { key } => (format!(".{}", excerpt(key)), excerpt(key)),
                _ => continue,
            };
            field += &spelling;
            pointer += &pointer_segment(&key);
        }
        if pointer.is_empty() {
            return Fault::new(kind, format!("{document} {predicate}"));
        }
        Fault::new(kind, format!("`{}` {predicate}", field.strip_prefix('.').unwrap_or(&field))).at(pointer)
    }
}

impl de::Error for FieldError {
    /// Returns the error that was raised. If none was, the parser itself refused a value, such as `1e999`.
    #[cold]
    fn custom<T: Display>(error: T) -> Self {
        RAISED.take().unwrap_or_else(|| Self::new(format!("cannot be read: {}", without_position(&error))))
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
