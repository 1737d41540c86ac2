//! Why a file is refused.

use std::fmt;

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
pub enum ImportError {
    #[error(transparent)]
    Refused(#[from] Fault),
    /// The file is JSON with a fault of syntax.
    #[error("{0}")]
    BrokenJson(String),
    /// The file can be read in several ways, and the request picks none of them.
    #[error("{detail}")]
    RuleNeeded { detail: String, choices: Vec<Choice> },
}

impl ImportError {
    /// Says in which part of the upload the fault lies.
    pub(super) fn within(self, part: impl fmt::Display) -> Self {
        match self {
            Self::Refused(fault) => Fault { detail: format!("{part}: {}", fault.detail), ..fault }.into(),
            Self::BrokenJson(detail) => invalid(format!("{part}: {detail}")),
            Self::RuleNeeded { .. } => self,
        }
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
