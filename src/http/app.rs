//! All that happens to a request before and after its route, in order.
//!
//! These are plain calls and not tower layers: each layer would box a future for every request.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{HeaderValue, Method, Uri, Version, header};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use tower::{Layer, ServiceExt, service_fn};
use tracing::{Instrument, Span};

use super::auth::{Access, Keys};
use super::metrics::METRICS;
use super::origins::Origins;
use super::problem::{Code, Problem, excerpt};
use super::{gzip, request_id, router};
use crate::service::{Error, Service};

/// Smaller answers are bounded well enough by the number of connections.
const UNCOUNTED_BYTES: u64 = 16 << 10;

pub struct App {
    service: Arc<Service>,
    router: Router,
    keys: Keys,
    origins: Origins,
}

impl App {
    pub fn new(service: Arc<Service>, keys: Keys, origins: Origins) -> Self {
        Self { router: router::routes().with_state(Arc::clone(&service)), service, keys, origins }
    }

    pub(super) fn service(&self) -> &Service {
        &self.service
    }

    /// A large answer has an `Arc<Held>` among its extensions, to be kept until it is written.
    pub(super) async fn answer(&self, request: Request) -> Response {
        let began = Instant::now();
        let id = request_id::of(request.headers());
        let span = request_id::span(&id);
        let (method, uri, version) = (request.method().clone(), request.uri().clone(), request.version());
        let (access, wants_gzip) = (Access::needed(&method, uri.path()), gzip::is_accepted(request.headers()));

        let response = match self.origins.cors_for(&request) {
            None => self.route(request, access).instrument(span.clone()).await,
            // The layer answers a preflight itself, and so without a key.
            Some(cors) => {
                let route = service_fn(|request| self.route(request, access).map(Ok::<_, Infallible>));
                let Ok(response) = cors.layer(route).oneshot(request).instrument(span.clone()).boxed().await;
                response
            }
        };
        let mut response = gzip::negotiate(response, wants_gzip);

        response.headers_mut().insert(request_id::HEADER, id);
        if self.service.is_shutting_down() && version < Version::HTTP_2 {
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        report(&span, &method, &uri, &response, began);
        response
    }

    async fn route(&self, request: Request, access: Access) -> Response {
        if let Err(problem) = self.admit(&request, access) {
            return problem.into_response();
        }
        let Ok(Ok(mut response)) = AssertUnwindSafe(self.router.clone().oneshot(request)).catch_unwind().await else {
            return Problem::new(Code::Internal, "a handler panicked; the server's log has the cause").into_response();
        };
        let bytes = response.body().size_hint().lower();
        // A write has happened by now, so its answer must not turn into a refusal.
        if bytes > UNCOUNTED_BYTES && access != Access::Write {
            match self.service.buffers.hold(bytes as usize) {
                Ok(held) => drop(response.extensions_mut().insert(Arc::new(held))),
                Err(error) => return Problem::from(error).into_response(),
            }
        }
        response
    }

    /// Decides from the headers alone, before any of the body is read.
    fn admit(&self, request: &Request, access: Access) -> Result<(), Problem> {
        if access == Access::Public {
            return Ok(());
        }
        self.origins.admit(request)?;
        self.keys.admit(access, request.headers())?;
        if self.service.is_shutting_down() && request.uri().path() != "/metrics" {
            return Err(Error::ShuttingDown.into());
        }
        Ok(())
    }
}

/// Counts a request and logs it: a success only at debug level, as a line costs more than most searches.
fn report(span: &Span, method: &Method, uri: &Uri, response: &Response, began: Instant) {
    let (took, status) = (began.elapsed(), response.status().as_u16());
    let code = response.extensions().get::<Code>().copied();
    METRICS.count(method, uri.path(), status, code, took);
    let (method, took_us) = (method.as_str(), took.as_micros() as u64);
    match code {
        None => span.in_scope(|| tracing::debug!(method, path = uri.path(), status, took_us, "answered")),
        Some(code) => {
            let (method, path) = (excerpt(method), excerpt(uri.path()));
            span.in_scope(|| tracing::info!(method = &*method, path = &*path, status, ?code, took_us, "refused"));
        }
    }
}
