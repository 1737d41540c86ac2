//! All that happens to a request before and after its handler, in order.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::header::{ACCEPT_ENCODING, ETAG, Entry, LOCATION, RETRY_AFTER};
use axum::http::{HeaderValue, Method};
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use tower::{ServiceBuilder, service_fn};
use tower_http::CompressionLevel;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use tower_http::request_id::{PropagateRequestIdLayer, SetRequestIdLayer};

use super::auth::Keys;
use super::middleware::{self, Gate, LARGE_ANSWER_BYTES};
use super::origins::AllowedOrigins;
use super::problem::{Code, Problem};
use super::request_id::{self, NewRequestId, REQUEST_ID};
use super::router;
use crate::service::Service;

/// The routes inside their layers. A request passes the layers from top to bottom, and its answer comes back up.
///
/// `observe` and `admit` go in through `service_fn`, because the boxes of `from_fn` show in the time of a short query.
pub fn app(service: Arc<Service>, keys: Keys, cors_origins: Vec<String>) -> Router {
    let origins = AllowedOrigins { listed: cors_origins, has_keys: !keys.is_empty() };
    let (routes, endpoints) = router::routes();
    // The gate lasts as long as the process, and the layers are cloned for each request.
    let gate: &Gate =
        Box::leak(Box::new(Gate { service: Arc::clone(&service), endpoints, keys, origins, cors: cors() }));
    let cors = from_fn_with_state(gate, middleware::cors_for_listed_origins);

    let worth_compressing = SizeAbove::new(LARGE_ANSWER_BYTES as u64).and(NotForContentType::IMAGES);
    let panicked =
        |_| Problem::new(Code::Internal, "a handler panicked; the server's log has the cause").into_response();

    let layers = ServiceBuilder::new()
        .map_request(request_id::drop_if_unfit)
        .layer(SetRequestIdLayer::new(REQUEST_ID, NewRequestId))
        .layer(PropagateRequestIdLayer::new(REQUEST_ID))
        .layer_fn(move |next| service_fn(move |request| middleware::observe(gate, request, Clone::clone(&next))))
        .map_request(accept_uncompressed)
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(worth_compressing))
        .option_layer((!gate.origins.listed.is_empty()).then_some(cors))
        .layer_fn(move |next| service_fn(move |request| middleware::admit(gate, request, Clone::clone(&next))))
        .layer(CatchPanicLayer::custom(panicked));
    routes.with_state(service).layer(layers)
}

fn cors() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([ETAG, LOCATION, RETRY_AFTER, REQUEST_ID])
        .max_age(Duration::from_secs(600))
}

/// Adds a plain answer as the client's last choice, or `CompressionLayer` could answer a stored write with 406.
fn accept_uncompressed(mut request: Request) -> Request {
    if let Entry::Occupied(mut accepted) = request.headers_mut().entry(ACCEPT_ENCODING) {
        let clients_own = accepted.insert(HeaderValue::from_static("identity;q=0.001"));
        accepted.append(clients_own);
    }
    request
}
