//! Versions as entity tags: `ETag`, `If-Match` and `If-None-Match`.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::http::problem::Problem;
use crate::service::{Precondition, Versions};

pub fn etag(version: u64) -> [(HeaderName, String); 1] {
    [(header::ETAG, format!("\"{version}\""))]
}

/// Answers a GET of a map at `version`: with 304 if the client holds that version, and else with `answer`.
///
/// Caches must not ask that by themselves, as a map's `index` and `expires_at` change within a version.
pub async fn unless_held(
    precondition: &Precondition,
    version: u64,
    answer: impl Future<Output = Result<Response, Problem>>,
) -> Result<Response, Problem> {
    let is_held = precondition.if_none_match.as_ref().is_some_and(|held| held.include(Some(version)));
    let response = if is_held { StatusCode::NOT_MODIFIED.into_response() } else { answer.await? };
    Ok((etag(version), [(header::CACHE_CONTROL, "no-store")], response).into_response())
}

impl<S: Send + Sync> FromRequestParts<S> for Precondition {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let if_match = versions(&parts.headers, header::IF_MATCH);
        Ok(Self { if_match, if_none_match: versions(&parts.headers, header::IF_NONE_MATCH) })
    }
}

/// A tag may lack its quotes, or be weak, as proxies that compress make it. One that is no version matches nothing.
fn versions(headers: &HeaderMap, name: HeaderName) -> Option<Versions> {
    headers.get(&name)?;
    let lines = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    let tags: Vec<&str> = lines.flat_map(|line| line.split(',')).map(str::trim).collect();
    let version = |tag: &&str| tag.trim_start_matches("W/").trim_matches('"').parse().ok();
    Some(if tags.contains(&"*") { Versions::Any } else { Versions::These(tags.iter().filter_map(version).collect()) })
}
