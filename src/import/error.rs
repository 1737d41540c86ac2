//! Why a file is refused.

use std::fmt;

use super::cause::{Cause, CauseKind};
use super::encoding::NotText;
use crate::engine::{Fault, FaultKind};

pub(super) type Result<T> = std::result::Result<T, ImportError>;

/// The most characters of a user's text that a message repeats.
pub(super) const MAX_QUOTED: usize = 200;
/// The most choices of one kind that an error lists.
pub(super) const MAX_LISTED: usize = 500;
/// The length at which a list of choices in an error's message is cut off.
const MAX_LIST_BYTES: usize = 1800;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{refusal}")]
pub struct ImportError {
    pub refusal: Refusal,
    pub cause: Option<Box<Cause>>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Fault(Fault),
    /// The file is JSON with a fault of syntax.
    #[error("{0}")]
    BrokenJson(String),
    /// The file can be read in several ways, and the request picks none of them.
    #[error("{detail}")]
    RuleNeeded { detail: String, choices: Vec<Choice> },
}

impl ImportError {
    pub(super) fn new(refusal: Refusal, cause: Option<Cause>) -> Self {
        Self { refusal, cause: cause.map(Box::new) }
    }

    pub(super) fn because(self, cause: Cause) -> Self {
        Self::new(self.refusal, Some(cause))
    }

    /// Says in which part of the upload the fault lies.
    pub(super) fn within(self, part: impl fmt::Display) -> Self {
        let fault = match self.refusal {
            Refusal::Fault(fault) => fault,
            Refusal::BrokenJson(detail) => Fault::new(FaultKind::InvalidMap, detail),
            Refusal::RuleNeeded { .. } => return self,
        };
        let placed = |text: &str| format!("{part}: {text}");
        // Where the map uses a file does not matter to what is wrong with that file.
        let cause = self.cause.map(|cause| match cause.file {
            Some(_) => *cause,
            None => Cause { finding: placed(&cause.finding), ..*cause },
        });
        Self::new(Refusal::Fault(Fault { detail: placed(&fault.detail), ..fault }), cause)
    }

    /// Says that the fault lies in the file beside the map at `path`. `what`, such as "tileset", names it.
    pub(super) fn within_file(self, what: &str, path: &str) -> Self {
        self.within(format!("the {what} {}", quoted(path))).about_file(path)
    }

    /// Adds to the cause which file beside the map is at fault.
    pub(super) fn about_file(self, path: &str) -> Self {
        Self::new(self.refusal, self.cause.map(|cause| Cause { file: Some(shortened(path)), ..*cause }))
    }
}

impl From<Fault> for ImportError {
    fn from(fault: Fault) -> Self {
        Self::new(Refusal::Fault(fault), None)
    }
}

impl From<NotText> for ImportError {
    fn from(error: NotText) -> Self {
        invalid(error.to_string())
    }
}

/// A query parameter that would select something in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub option: &'static str,
    pub value: String,
    /// The tiles and objects that it selects, where that is known.
    pub count: Option<u64>,
}

impl Choice {
    /// Writes the choice as a parameter of a query string.
    pub(super) fn as_query(&self) -> String {
        let value: String = form_urlencoded::byte_serialize(self.value.as_bytes()).collect();
        format!("{}={}", self.option, value.replace('+', "%20"))
    }
}

/// Lists the `choices` in words, such as `"Ground" (400), "Walls" (161)`.
pub(super) fn listed<'a>(choices: impl IntoIterator<Item = &'a Choice>) -> String {
    let words = |choice: &Choice| match choice.count {
        Some(count) => format!("{} ({count})", quoted(&choice.value)),
        None => quoted(&choice.value),
    };
    let mut list = String::new();
    for choice in choices {
        if list.len() > MAX_LIST_BYTES {
            return list + ", and more";
        }
        list += if list.is_empty() { "" } else { ", " };
        list += &words(choice);
    }
    list
}

pub(super) fn invalid(detail: impl Into<String>) -> ImportError {
    Fault::new(FaultKind::InvalidMap, detail).into()
}

/// Refuses a file for a `finding` that needs no advice beside it.
pub(super) fn refused(kind: CauseKind, finding: impl Into<String>) -> ImportError {
    let finding = finding.into();
    invalid(&finding).because(Cause::new(kind, finding))
}

/// Refuses a file that its editor cannot have saved as it is.
pub(super) fn broken(finding: impl Into<String>) -> ImportError {
    refused(CauseKind::BrokenFile, finding)
}

/// Refuses a file with a `remedy` for whoever writes the request.
pub(super) fn advised(cause: Cause, remedy: &str) -> ImportError {
    invalid(format!("{}; {remedy}", cause.finding)).because(cause)
}

/// Refuses a file that one of the `options` would make clear, as the `remedy` explains.
pub(super) fn unclear(finding: impl Into<String>, remedy: &str, options: &[&'static str]) -> ImportError {
    advised(Cause::needing(options, finding), remedy)
}

/// Refuses the value of an `option` that does not suit the file.
pub(super) fn unsuited(option: &'static str, detail: String, finding: impl Into<String>) -> ImportError {
    ImportError::from(Fault::field(format!("/{option}"), detail)).because(Cause::needing(&[option], finding))
}

pub(super) fn too_large(detail: impl Into<String>) -> ImportError {
    Fault::new(FaultKind::TooLarge, detail).into()
}

/// A user's text in quotes, cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}

pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
