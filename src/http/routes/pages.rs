//! The playground at `/` and the API reference at `/docs`. Every file that they load is in the binary.

use std::borrow::Cow;
use std::sync::Arc;

use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use rust_embed::Embed;

use crate::http::problem::{Code, Problem, excerpt};

/// Only this server's own files, nothing inline, and no framing. Swagger UI's icons are `data:` images,
/// and it shows a map's picture as a `blob:`.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const SWAGGER_UI: [&str; 2] = ["swagger-ui-bundle.js", "swagger-ui.css"];

#[derive(Embed)]
#[folder = "playground/assets"]
struct Assets;

pub async fn playground(headers: HeaderMap) -> Result<Response, Problem> {
    file("index.html", &headers)
}

pub async fn reference(headers: HeaderMap) -> Result<Response, Problem> {
    file("docs.html", &headers)
}

/// The page's links are relative, so that a proxy may serve gridway under a prefix. They need it to be at `/docs`.
pub async fn reference_with_slash() -> Redirect {
    Redirect::permanent("../docs")
}

pub async fn asset(request: Request) -> Result<Response, Problem> {
    file(request.uri().path().strip_prefix("/assets/").unwrap_or_default(), request.headers())
}

fn swagger_ui(name: &str) -> Option<Cow<'static, [u8]>> {
    let name = SWAGGER_UI.into_iter().find(|known| *known == name)?;
    Some(utoipa_swagger_ui::serve(name, Arc::default()).ok()??.bytes)
}

/// Serves an embedded file. A browser checks its copy at each visit, so that old scripts never meet a new binary.
fn file(name: &str, request: &HeaderMap) -> Result<Response, Problem> {
    let bytes = Assets::get(name).map(|file| file.data).or_else(|| swagger_ui(name));
    let missing = || Problem::new(Code::RouteNotFound, format!("there is no asset {:?}", excerpt(name)));
    let (bytes, media_type) = bytes.zip(media_type(name)).ok_or_else(missing)?;
    let tag = format!("\"{:08x}\"", crc32fast::hash(&bytes));
    let unchanged =
        request.get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).is_some_and(|tags| tags.contains(&tag));
    let headers = [
        (CONTENT_TYPE, media_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-cache"),
        (ETAG, &tag),
    ];
    Ok(if unchanged { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, bytes).into_response() })
}

fn media_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
