//! The playground at `/` and the API reference at `/docs`. Every file that they load is in the binary.

use std::borrow::Cow;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use crate::http::problem::{Code, Problem, excerpt};

/// Only this server's own files, nothing inline, and no framing. Swagger UI's icons are `data:` images.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const SWAGGER_UI: [&str; 2] = ["swagger-ui-bundle.js", "swagger-ui.css"];

macro_rules! embedded {
    ($name:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name)).as_slice()
    };
}

macro_rules! assets {
    ($($name:literal,)*) => {
        &[$(($name, embedded!($name)),)*]
    };
}

/// What `/assets/` serves. A test fails if a file in `assets/` is missing here.
const ASSETS: &[(&str, &[u8])] = assets![
    "css/controls.css",
    "css/docs.css",
    "css/masthead.css",
    "css/playground.css",
    "icon.svg",
    "js/api.js",
    "js/camera.js",
    "js/copy.js",
    "js/docs.js",
    "js/draw/frame.js",
    "js/draw/marks.js",
    "js/draw/overlays.js",
    "js/draw/pen.js",
    "js/draw/search.js",
    "js/draw/terrain.js",
    "js/geometry.js",
    "js/main.js",
    "js/maps.js",
    "js/paint.js",
    "js/queries.js",
    "js/replay.js",
    "js/samples.js",
    "js/state.js",
    "js/ui/dom.js",
    "js/ui/import-dialog.js",
    "js/ui/import-form.js",
    "js/ui/key-dialog.js",
    "js/ui/keyboard.js",
    "js/ui/maps-dialog.js",
    "js/ui/panel.js",
    "js/ui/pointer.js",
    "js/ui/stage.js",
    "js/ui/steps.js",
    "js/walk.js",
    "js/words.js",
    "js/world.js",
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let page = |html: &'static [u8]| get(move |headers: HeaderMap| async move { file(".html", html.into(), &headers) });
    Router::new()
        .route("/", page(embedded!("index.html")))
        .route("/docs", page(embedded!("docs.html")))
        .route("/assets/{*name}", get(asset))
}

async fn asset(request: Request) -> Result<Response, Problem> {
    let name = request.uri().path().strip_prefix("/assets/").unwrap_or_default();
    let own = ASSETS.iter().find(|(known, _)| *known == name).map(|(_, bytes)| Cow::Borrowed(*bytes));
    let bytes = own.or_else(|| swagger_ui(name));
    let missing = || Problem::new(Code::RouteNotFound, format!("there is no asset {:?}", excerpt(name)));
    Ok(file(name, bytes.ok_or_else(missing)?, request.headers()))
}

fn swagger_ui(name: &str) -> Option<Cow<'static, [u8]>> {
    let name = SWAGGER_UI.into_iter().find(|known| *known == name)?;
    Some(utoipa_swagger_ui::serve(name, Arc::default()).ok()??.bytes)
}

/// A browser checks its copy at each visit, so that a new binary never runs beside an old one's scripts.
fn file(name: &str, bytes: Cow<'static, [u8]>, request: &HeaderMap) -> Response {
    let tag = format!("\"{:08x}\"", crc32fast::hash(&bytes));
    let unchanged =
        request.get(IF_NONE_MATCH).and_then(|held| held.to_str().ok()).is_some_and(|held| held.contains(&tag));
    let headers = [
        (CONTENT_TYPE, media_type(name)),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-cache"),
        (ETAG, &tag),
    ];
    if unchanged { (StatusCode::NOT_MODIFIED, headers).into_response() } else { (headers, bytes).into_response() }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
