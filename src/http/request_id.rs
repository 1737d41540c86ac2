//! The id that ties a request's answer to its lines in the log.

use axum::http::{HeaderMap, HeaderName, HeaderValue};
use tracing::Span;

pub const HEADER: HeaderName = HeaderName::from_static("x-request-id");
const MAX_LENGTH: usize = 128;

/// The caller's own id if it is fit for a log line, else a new one.
pub fn of(headers: &HeaderMap) -> HeaderValue {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:/+=".contains(byte);
    let is_fit = |id: &&HeaderValue| (1..=MAX_LENGTH).contains(&id.len()) && id.as_bytes().iter().all(is_plain);
    headers.get(HEADER).filter(is_fit).cloned().unwrap_or_else(random)
}

pub fn random() -> HeaderValue {
    let number = fastrand::u64(..);
    let digits: [u8; 16] = std::array::from_fn(|place| b"0123456789abcdef"[(number >> (4 * place)) as usize & 15]);
    HeaderValue::from_bytes(&digits).expect("hexadecimal digits fit a header")
}

/// At the level of errors, so that no filter lets a line through without its id.
pub fn span(id: &HeaderValue) -> Span {
    tracing::error_span!("request", request_id = id.to_str().unwrap_or_default())
}
