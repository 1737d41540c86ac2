//! For load balancers and monitoring.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::prometheus_text::CONTENT_TYPE;
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::json;
use crate::http::metrics::METRICS;
use crate::http::problem::{Code, Problem};
use crate::service::{Error, Service};

#[derive(Serialize, ToSchema)]
struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

fn healthy() -> Response {
    json::response(json::to_vec(&Health { status: "ok" }))
}

/// Is the process alive?
///
/// It answers even during a shutdown, and needs no key.
#[utoipa::path(
    get, path = "/healthz", tag = "service",
    responses((status = 200, description = "The process lives.", body = Health)),
)]
pub async fn healthz() -> Response {
    healthy()
}

/// Can it serve?
///
/// 503 from the moment a shutdown begins. It stays 200 while the store is down, as cached maps are still served. It
/// needs no key.
#[utoipa::path(
    get, path = "/readyz", tag = "service",
    responses(
        (status = 200, description = "It is ready for requests.", body = Health),
        (status = 503, description = "It is shutting down.", body = Problem, content_type = "application/problem+json"),
    ),
)]
pub async fn readyz(State(service): State<Arc<Service>>) -> Result<Response, Problem> {
    if service.shutdown.is_cancelled() { Err(Error::ShuttingDown.into()) } else { Ok(healthy()) }
}

/// Read the metrics
///
/// Requests, searches, queues, the cache and the store, for Prometheus. It takes either kind of key.
#[utoipa::path(
    get, path = "/metrics", tag = "service",
    responses((status = 200, description = "Prometheus's text format.", body = String, content_type = "text/plain")),
)]
pub async fn metrics(State(service): State<Arc<Service>>) -> Result<Response, Problem> {
    let text = METRICS.text(service).map_err(|_| Problem::new(Code::Internal, "the metrics cannot be written"))?;
    Ok(([(header::CONTENT_TYPE, CONTENT_TYPE)], text).into_response())
}
