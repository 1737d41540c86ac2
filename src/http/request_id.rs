//! The id that ties a request's answer to its lines in the log.

use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue};
use tower_http::request_id::{MakeRequestId, RequestId};
use tracing::Span;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_ID_BYTES: usize = 128;

/// Removes the caller's own id if it could forge or flood a log line.
pub fn drop_if_unfit(mut request: Request) -> Request {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:/+=".contains(byte);
    let is_fit = |id: &HeaderValue| (1..=MAX_ID_BYTES).contains(&id.len()) && id.as_bytes().iter().all(is_plain);
    if request.headers().get(REQUEST_ID).is_some_and(|id| !is_fit(id)) {
        request.headers_mut().remove(REQUEST_ID);
    }
    request
}

#[derive(Clone)]
pub struct NewRequestId;

impl MakeRequestId for NewRequestId {
    fn make_request_id<B>(&mut self, _: &Request<B>) -> Option<RequestId> {
        Some(random().into())
    }
}

pub fn random() -> HeaderValue {
    format!("{:016x}", fastrand::u64(..)).try_into().expect("hexadecimal digits fit a header")
}

/// Opens the span of a request. It has the level of errors, so that no filter lets a line through without its id.
pub fn span(id: &HeaderValue) -> Span {
    tracing::error_span!("request", request_id = id.to_str().unwrap_or_default())
}
