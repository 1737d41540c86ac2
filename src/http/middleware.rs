//! The layers that are gridway's own. `layers.rs` puts them in order.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use axum::BoxError;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use tower::{Layer, ServiceExt};
use tower_http::cors::CorsLayer;
use tracing::Instrument;

use super::answer_share::{Written, hold_answer};
use super::auth::{Access, Keys};
use super::metrics::METRICS;
use super::origins::AllowedOrigins;
use super::params;
use super::problem::{Code, Problem, excerpt};
use super::request_id::{self, REQUEST_ID};
use super::router::Endpoints;
use crate::service::Service;

/// Smaller answers are not compressed: most clients ask for gzip by default, and it would outlast a tick's searches.
pub const LARGE_ANSWER_BYTES: usize = 64 << 10;

/// What a monitor asks. A full server answers these too, or it would be restarted for being busy.
const PROBES: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// Marks a request whose connection is over `--max-connections`, and has that limit.
#[derive(Clone, Copy)]
pub struct OverCapacity(pub usize);

impl From<OverCapacity> for Problem {
    fn from(OverCapacity(most): OverCapacity) -> Self {
        Self::new(Code::Overloaded, format!("the server has {most} connections, the limit of --max-connections"))
    }
}

/// What the layers need in order to judge a request.
pub struct Gate {
    pub service: Arc<Service>,
    pub endpoints: Endpoints,
    pub keys: Keys,
    pub origins: AllowedOrigins,
    pub cors: CorsLayer,
}

/// The layers below a layer, which answer with a body of type `B`.
pub trait Inner<B>: tower::Service<Request, Response = Response<B>, Error = Infallible> {}

impl<B, S: tower::Service<Request, Response = Response<B>, Error = Infallible>> Inner<B> for S {}

/// Runs a request in its span, counts it and logs it: a success only at debug level, as a log line is costly.
///
/// `TraceLayer` does not fit: its hook for the answer does not see the request, which the metric and the line name.
pub async fn observe<B>(gate: &Gate, request: Request, next: impl Inner<B>) -> Result<Response<B>, Infallible> {
    let (began, route) = (Instant::now(), gate.endpoints.path_of(&request));
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let span = request_id::span(&request.headers()[REQUEST_ID]);
    let response = next.oneshot(request).instrument(span.clone()).await?;

    let (took, status, code) = (began.elapsed(), response.status().as_u16(), response.extensions().get::<Code>());
    METRICS.count(route, &method, status, code.copied(), took);
    let (method, path, took_us) = (method.as_str(), uri.path(), took.as_micros() as u64);
    match code {
        None => tracing::debug!(parent: &span, method, path, status, took_us, "answered"),
        Some(code) => {
            let (method, path) = (excerpt(method), excerpt(path));
            tracing::info!(parent: &span, method = &*method, path = &*path, status, ?code, took_us, "refused");
        }
    }
    Ok(response)
}

/// `CorsLayer` answers every `OPTIONS` request itself, without a key, so it sees only the pages of `--cors-origins`.
pub async fn cors_for_listed_origins(State(gate): State<&'static Gate>, request: Request, next: Next) -> Response {
    if gate.origins.lists(&request) {
        gate.cors.layer(next).oneshot(request).boxed().await.into_response()
    } else {
        next.run(request).await
    }
}

/// Checks the origin, the key and the query parameters before any of the body is read, and counts a large answer against `--buffer-mb`.
///
/// The handler finds the [`Access`] that the key grants among the request's extensions.
pub async fn admit<B>(gate: &Gate, mut request: Request, next: impl Inner<B>) -> Result<Response, Infallible>
where
    B: HttpBody<Data = Bytes, Error = BoxError> + Send + 'static,
{
    let needed = gate.endpoints.access_for(&request);
    match check(gate, &request, needed) {
        Ok(granted) => request.extensions_mut().insert(granted),
        Err(problem) => return Ok(problem.into_response()),
    };
    let may_compress = request.headers().contains_key(header::ACCEPT_ENCODING);
    let mut response = next.oneshot(request).await?.into_response();
    let length = response.body().size_hint().lower();
    // A write has happened by now, so its answer must not turn into a refusal.
    let has_written = needed == Access::Write || response.extensions().get::<Written>().is_some();
    if !has_written && let Err(error) = hold_answer(&gate.service.buffers, &mut response) {
        return Ok(Problem::from(error).into_response());
    }
    if may_compress && length > LARGE_ANSWER_BYTES as u64 {
        response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
        response = response.map(in_pieces);
    }
    Ok(response)
}

/// Refuses a request that its handler must not see. Returns the access that the caller is granted.
fn check(gate: &Gate, request: &Request, needed: Access) -> Result<Access, Problem> {
    if let Some(&over_capacity) = request.extensions().get::<OverCapacity>()
        && !PROBES.contains(&request.uri().path())
    {
        return Err(over_capacity.into());
    }
    if needed == Access::Public {
        return Ok(needed);
    }
    gate.origins.admit(request)?;
    let granted = gate.keys.grant(request.headers())?;
    granted.require(needed)?;
    if let Some(query) = request.uri().query()
        && let Some(endpoint) = gate.endpoints.of(request)
    {
        params::refuse_unknown(query, &endpoint.parameters)?;
    }
    Ok(granted)
}

/// Hands out `body` a piece at a time and yields in between, so that compressing it leaves other requests their turns.
fn in_pieces(body: Body) -> Body {
    let pieces = |mut rest: Bytes| {
        let piece = move || (!rest.is_empty()).then(|| rest.split_to(LARGE_ANSWER_BYTES.min(rest.len())));
        stream::iter(std::iter::from_fn(piece))
            .then(|piece| tokio::task::yield_now().map(|()| Ok::<_, axum::Error>(piece)))
    };
    Body::from_stream(body.into_data_stream().map_ok(pieces).try_flatten())
}
