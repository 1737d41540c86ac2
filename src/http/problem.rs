//! Errors as clients see them: `application/problem+json` (RFC 9457).

use std::borrow::Cow;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::import_cause::ImportCause;
use crate::engine::{Fault, FaultKind, Limit};
use crate::import::{Cause, Choice, ImportError, Refusal};
use crate::service::Error;

pub const PROBLEM_JSON: &str = "application/problem+json";
/// The most characters of one piece of user text that a problem repeats.
const EXCERPT_CHARS: usize = 60;
/// Leaves room for a list of a file's layers, yet keeps a hostile body from being sent back whole.
const DETAIL_CHARS: usize = 8_000;

macro_rules! codes {
    ($($name:ident $status:literal $title:literal,)*) => {
        /// What went wrong. Unlike `title` and `detail`, it never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
        #[serde(rename_all = "snake_case")]
        #[schema(as = ProblemCode)]
        pub enum Code {
            $($name,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn status(self) -> u16 {
                match self {
                    $(Self::$name => $status,)*
                }
            }

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$name => $title,)*
                }
            }
        }
    };
}

codes! {
    MalformedBody 400 "The body cannot be read",
    Unauthorized 401 "A valid key is needed",
    Forbidden 403 "The request is not allowed",
    MapNotFound 404 "There is no such map",
    RouteNotFound 404 "There is no such route",
    MethodNotAllowed 405 "The route does not take this method",
    RequestTimeout 408 "The request arrived too slowly",
    MapExists 409 "The id is taken",
    VersionNotReached 409 "The map has not reached this version",
    VersionMismatch 412 "A precondition failed",
    TooLarge 413 "A limit is exceeded",
    InvalidMap 422 "The map is not valid",
    InvalidField 422 "A field is not valid",
    UnknownTerrain 422 "A terrain has no cost",
    OutOfBounds 422 "A place is outside the map",
    UnsupportedAlgorithm 422 "The algorithm cannot answer this exactly",
    ImportRuleNeeded 422 "The file needs a rule that says what to read",
    Internal 500 "The server failed",
    Overloaded 503 "The server is too busy",
    StoreUnavailable 503 "The store cannot be reached",
    ShuttingDown 503 "The server is shutting down",
    StoreFull 507 "The store is full",
}

/// Why a request was refused (RFC 9457). A refused request changes nothing.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// The HTTP status.
    pub status: u16,
    pub code: Code,
    /// The code in words.
    pub title: &'static str,
    /// The cause, for a person to read.
    pub detail: String,
    /// A JSON pointer into the request, if one field is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub pointer: Option<String>,
    /// With `import_rule_needed`: the query parameters that would select something in the file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<ImportChoice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = ImportCause, required = false)]
    pub cause: Option<Box<ImportCause>>,
}

/// One way to say what to read from a map file.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ImportChoice {
    /// The query parameter. A `blocked_layer` value also serves for `walkable_layer`.
    #[schema(example = "blocked_layer")]
    pub option: &'static str,
    #[schema(example = "Walls")]
    pub value: String,
    /// The tiles and objects that it selects, or null for a level.
    #[schema(required)]
    pub count: Option<u64>,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        let detail = shortened(&detail.into(), DETAIL_CHARS).into_owned();
        Self {
            status: code.status(),
            code,
            title: code.title(),
            detail,
            pointer: None,
            choices: Vec::new(),
            cause: None,
        }
    }

    /// Adds why a map file was refused, if that is known.
    pub fn because(self, cause: Option<Cause>) -> Self {
        Self { cause: cause.map(|cause| Box::new(cause.into())), ..self }
    }

    /// Returns the top-level field that the pointer leads into.
    pub fn field(&self) -> Option<&str> {
        self.segment(0)
    }

    /// Returns one segment of the pointer, counted from 0.
    pub fn segment(&self, index: usize) -> Option<&str> {
        self.pointer.as_deref()?.split('/').nth(index + 1)
    }

    /// Puts `prefix` before the pointer.
    pub fn at(mut self, prefix: impl AsRef<str>) -> Self {
        self.pointer = Some(format!("{}{}", prefix.as_ref(), self.pointer.unwrap_or_default()));
        self
    }
}

/// Shortens a user's text to what is worth repeating in a problem.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    shortened(text, EXCERPT_CHARS)
}

fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Returns the cause of a fault, with the flag that bears on it.
pub fn explain(fault: &Fault) -> String {
    let remedy = match fault.limit {
        None => "",
        Some(Limit::MapCells) => "; --max-cells raises that limit",
        Some(Limit::MapSide) => ", whatever --max-cells says",
        Some(Limit::AnswerCells) => "; ask for less, or raise --max-answer-cells",
        Some(Limit::SearchMemory) => "; --search-mb raises that limit",
    };
    format!("{fault}{remedy}")
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        let code = match fault.kind {
            FaultKind::InvalidMap => Code::InvalidMap,
            FaultKind::InvalidField => Code::InvalidField,
            FaultKind::UnknownTerrain => Code::UnknownTerrain,
            FaultKind::OutOfBounds => Code::OutOfBounds,
            FaultKind::UnsupportedAlgorithm => Code::UnsupportedAlgorithm,
            FaultKind::TooLarge => Code::TooLarge,
        };
        let detail = explain(&fault);
        Self { pointer: fault.pointer, ..Self::new(code, detail) }
    }
}

impl From<ImportError> for Problem {
    fn from(error: ImportError) -> Self {
        let problem = match error.refusal {
            Refusal::Fault(fault) => fault.into(),
            Refusal::BrokenJson(detail) => Self::new(Code::MalformedBody, detail),
            Refusal::RuleNeeded { detail, choices } => {
                let shown = |Choice { option, value, count }| ImportChoice { option, value, count };
                Self { choices: choices.into_iter().map(shown).collect(), ..Self::new(Code::ImportRuleNeeded, detail) }
            }
        };
        problem.because(error.cause.map(|cause| *cause))
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(fault) => fault.into(),
            Error::MapNotFound(detail) => Self::new(Code::MapNotFound, detail),
            Error::MapExists(detail) => Self::new(Code::MapExists, detail),
            Error::VersionNotReached(detail) => Self::new(Code::VersionNotReached, detail),
            Error::VersionMismatch(detail) => Self::new(Code::VersionMismatch, detail),
            Error::StoreFull(detail) => Self::new(Code::StoreFull, detail),
            Error::Overloaded(detail) => Self::new(Code::Overloaded, detail),
            Error::StoreUnavailable(detail) => Self::new(Code::StoreUnavailable, detail),
            Error::ShuttingDown => Self::new(Code::ShuttingDown, "this server is shutting down; ask again"),
            Error::Internal(detail) => Self::new(Code::Internal, detail),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        if self.code == Code::Internal {
            tracing::error!(detail = ?self.detail, "a request failed");
        }
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let body = serde_json::to_vec(&self).unwrap_or_default();
        let mut response = (status, [(header::CONTENT_TYPE, PROBLEM_JSON)], body).into_response();
        let advice = match status {
            StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::REQUEST_TIMEOUT => Some((header::CONNECTION, "close")),
            _ => None,
        };
        response.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response.extensions_mut().insert(self.code);
        response
    }
}
