//! What is wrong with a value, and where in the document it is.

use crate::engine::{Fault, FaultKind, pointer_segment};
use crate::http::problem::excerpt;

/// Up to this many slips of the finger, an unknown name is taken for a misspelt one.
const TYPO_DISTANCE: usize = 2;
/// Longer than any known name.
const COMPARED_CHARS: usize = 24;
/// How much text is shown on each side of a syntax error.
const CONTEXT_CHARS: usize = 16;

#[derive(Debug)]
pub(super) enum Step {
    Field(String),
    Index(usize),
}

/// A sentence without its subject, such as "must be a number". The way to the value is added step by step as
/// the failure unwinds, so that reading a good document pays nothing for it.
#[derive(Debug)]
pub struct Complaint {
    pub(super) kind: FaultKind,
    predicate: String,
    /// Innermost first.
    pub(super) way: Vec<Step>,
}

impl Complaint {
    pub fn new(predicate: impl Into<String>) -> Self {
        Self::of_kind(FaultKind::InvalidField, predicate)
    }

    pub fn of_kind(kind: FaultKind, predicate: impl Into<String>) -> Self {
        Self { kind, predicate: predicate.into(), way: Vec::new() }
    }

    pub fn expected(expected: &str, found: impl std::fmt::Display) -> Self {
        Self::new(format!("must be {expected}, not {found}"))
    }

    pub fn expected_not_text(expected: &str, text: &str) -> Self {
        Self::expected(expected, format_args!("the string {:?}", excerpt(text)))
    }

    pub fn expected_not_number(expected: &str, number: f64) -> Self {
        if number.abs() < 1e21 && (number == 0.0 || number.abs() > 1e-9) {
            Self::expected(expected, number)
        } else {
            Self::expected(expected, format_args!("{number:e}"))
        }
    }

    /// `whole` is what the document is called, should it be at fault itself.
    pub fn into_fault(self, whole: &str) -> Fault {
        let (mut subject, mut pointer) = (String::new(), String::new());
        for step in self.way.iter().rev() {
            match step {
                Step::Field(name) => {
                    let dot = if subject.is_empty() { "" } else { "." };
                    subject += &format!("{dot}{}", excerpt(name));
                    pointer += &pointer_segment(&excerpt(name));
                }
                Step::Index(index) => {
                    subject += &format!("[{index}]");
                    pointer += &format!("/{index}");
                }
            }
        }
        if pointer.is_empty() {
            return Fault::new(self.kind, format!("{whole} {}", self.predicate));
        }
        Fault::new(self.kind, format!("`{subject}` {}", self.predicate)).at(pointer)
    }
}

/// The parser's message without the place that it appends.
pub(super) fn cause(error: &impl std::fmt::Display) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

/// The cause, the place and the text around it. The parser counts columns in bytes, and editors in characters.
pub(super) fn syntax_error(text: &str, error: &serde_json::Error) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let column = line[..line.ceil_char_boundary(error.column())].chars().count().max(1);
    let around: String = line.chars().skip(column.saturating_sub(CONTEXT_CHARS)).take(2 * CONTEXT_CHARS).collect();
    format!("{} at line {} column {column}, near {:?}", cause(error), error.line(), around.trim())
}

/// The predicate for a `name` that is not among the `known` ones of its `sort`, such as "field".
pub fn unknown_name<'a>(name: &str, sort: &str, known: &[&'a str]) -> String {
    let name = name.chars().take(COMPARED_CHARS).collect::<String>().to_ascii_lowercase();
    // Every query of a batch may have the same slip, so the dearer measure is taken only where it can matter.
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
