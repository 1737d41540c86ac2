//! Every route, with its handler and the key that it needs. The checks of keys and parameters, the labels of metrics and `openapi.yaml`
//! all follow from this list.

use std::sync::Arc;

use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::http::{Method, Uri};
use axum::routing::get;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};
use utoipa_axum::routes;

use super::auth::Access::{self, Public, Read, Write};
use super::metrics::METRICS;
use super::openapi::{self, Endpoint};
use super::problem::{Code, Problem, excerpt};
use super::routes::{crowd, health, image, maps, pages, paths, questions, tick, upload};
use crate::service::Service;

/// The routes that `openapi.yaml` describes. Each handler names its own method and path.
fn api() -> Vec<(Access, UtoipaMethodRouter<Arc<Service>>)> {
    vec![
        (Write, routes!(upload::create_map)),
        (Read, routes!(maps::list_maps)),
        (Write, routes!(upload::put_map, maps::edit_map, maps::delete_map)),
        (Read, routes!(maps::get_map)),
        (Read, routes!(maps::get_grid)),
        (Read, routes!(image::get_image)),
        (Write, routes!(maps::clone_map)),
        (Read, routes!(paths::find_path)),
        (Read, routes!(paths::find_paths)),
        (Read, routes!(paths::trace_path)),
        (Read, routes!(crowd::move_crowd)),
        (Read, routes!(crowd::move_packed_crowd)),
        (Read, routes!(questions::reachable)),
        (Read, routes!(questions::flow_field)),
        (Read, routes!(questions::matrix)),
        (Read, routes!(questions::line_of_sight)),
        (Read, routes!(questions::visible)),
        (Read, routes!(questions::nearest)),
        (Read, routes!(questions::check_paths)),
        (Read, routes!(questions::regions)),
        // Its handler requires `Write` of a tick that has an edit.
        (Read, routes!(tick::tick)),
        (Public, routes!(health::healthz)),
        (Public, routes!(health::readyz)),
        (Read, routes!(health::metrics)),
    ]
}

/// Builds the router, which answers any other request with a problem. Returns it with the list of its endpoints.
pub fn routes() -> (Router<Arc<Service>>, Endpoints) {
    let (mut described, mut endpoints) = (OpenApiRouter::new(), Vec::new());
    for (access, (schemas, mut paths, handlers)) in api() {
        endpoints.extend(openapi::describe(&mut paths, access));
        described = described.routes((schemas, paths, handlers));
    }
    let (mut router, description) = described.split_for_parts();
    let pages = [
        (Public, "/", get(pages::playground)),
        (Public, "/docs", get(pages::reference)),
        (Public, "/docs/", get(pages::reference_with_slash)),
        (Public, "/assets/{*name}", get(pages::asset)),
        (Public, "/openapi.yaml", openapi::serve(description)),
    ];
    for (access, path, handler) in pages {
        endpoints.push(Endpoint { method: Method::GET, path, access, parameters: Vec::new() });
        router = router.route(path, handler);
    }
    endpoints.iter().for_each(|endpoint| METRICS.declare(endpoint.path, &endpoint.method));
    (router.fallback(no_such_route).method_not_allowed_fallback(no_such_method), Endpoints(endpoints))
}

pub struct Endpoints(Vec<Endpoint>);

impl Endpoints {
    /// Finds the route that `request` matched. Returns its path as it is declared, such as `/maps/{id}`.
    pub fn path_of(&self, request: &Request) -> Option<&'static str> {
        self.at_path_of(request).next().map(|endpoint| endpoint.path)
    }

    /// Finds the endpoint that will answer `request`.
    pub fn of(&self, request: &Request) -> Option<&Endpoint> {
        let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        self.at_path_of(request).find(|endpoint| endpoint.method == method)
    }

    /// Returns the key that `request` needs. A method that will get a 405 needs the least of its path's keys.
    pub fn access_for(&self, request: &Request) -> Access {
        let least = || self.at_path_of(request).map(|endpoint| endpoint.access).min();
        // Any key may learn of a 404, but a route that is missing from the list is closed to read keys.
        let undeclared = if request.extensions().get::<MatchedPath>().is_some() { Write } else { Read };
        self.of(request).map(|endpoint| endpoint.access).or_else(least).unwrap_or(undeclared)
    }

    fn at_path_of(&self, request: &Request) -> impl Iterator<Item = &Endpoint> {
        let matched = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
        self.0.iter().filter(move |endpoint| Some(endpoint.path) == matched)
    }
}

async fn no_such_route(method: Method, uri: Uri) -> Problem {
    let (method, path) = (excerpt(method.as_str()), excerpt(uri.path()));
    Problem::new(Code::RouteNotFound, format!("no route answers {method} {path}; /docs lists them all"))
}

async fn no_such_method(method: Method, uri: Uri) -> Problem {
    let (method, path) = (excerpt(method.as_str()), excerpt(uri.path()));
    Problem::new(Code::MethodNotAllowed, format!("{path} does not take {method}; the Allow header says what it takes"))
}
