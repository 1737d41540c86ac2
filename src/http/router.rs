//! Which handler answers which route.

use std::sync::Arc;

use axum::Router;
use axum::http::{Method, Uri};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::openapi;
use super::problem::{Code, Problem, excerpt};
use super::routes::{health, image, maps, pages, paths, questions, upload};
use crate::service::Service;

/// The routes that `openapi.yaml` describes.
fn api() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(upload::create_map, maps::list_maps))
        .routes(routes!(upload::put_map, maps::get_map, maps::edit_map, maps::delete_map))
        .routes(routes!(maps::get_grid))
        .routes(routes!(image::get_image))
        .routes(routes!(maps::clone_map))
        .routes(routes!(paths::find_path))
        .routes(routes!(paths::find_paths))
        .routes(routes!(paths::trace_path))
        .routes(routes!(questions::reachable))
        .routes(routes!(questions::flow_field))
        .routes(routes!(questions::matrix))
        .routes(routes!(questions::line_of_sight))
        .routes(routes!(questions::nearest))
        .routes(routes!(questions::check_paths))
        .routes(routes!(health::healthz))
        .routes(routes!(health::readyz))
        .routes(routes!(health::metrics))
}

/// Every route, and a problem for any other.
pub fn routes() -> Router<Arc<Service>> {
    let (router, description) = api().split_for_parts();
    router
        .route("/openapi.yaml", openapi::serve(description))
        .merge(pages::routes())
        .fallback(no_such_route)
        // This reaches only the routes above it.
        .method_not_allowed_fallback(no_such_method)
}

async fn no_such_route(method: Method, uri: Uri) -> Problem {
    let (method, path) = (excerpt(method.as_str()), excerpt(uri.path()));
    Problem::new(Code::RouteNotFound, format!("no route answers {method} {path}; /docs lists them all"))
}

async fn no_such_method(method: Method, uri: Uri) -> Problem {
    let (method, path) = (excerpt(method.as_str()), excerpt(uri.path()));
    Problem::new(Code::MethodNotAllowed, format!("{path} does not take {method}; the Allow header says what it takes"))
}
