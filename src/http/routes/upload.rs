//! Storing a new map.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;

use super::files::read_upload;
use super::map_request::MapId;
use super::maps::{created, written};
use crate::engine::{FaultKind, MapSpec, PreparedMap};
use crate::http::body;
use crate::http::problem::Problem;
use crate::http::wire::info::MapInfo;
use crate::http::wire::upload::{MapUpload, NewMap};
use crate::import::lack_of_costs;
use crate::service::{JobKind, Precondition, Service, estimate};

/// Upload a map under a new id
///
/// The body is JSON or a map file, told apart by its bytes.
#[utoipa::path(
    post, path = "/maps", tag = "maps", request_body = MapUpload,
    responses((status = 201, description = "The map, with its random id.", body = MapInfo)),
)]
pub async fn create_map(State(service): State<Arc<Service>>, request: Request) -> Result<Response, Problem> {
    let (map, ttl_seconds) = receive_map(&service, request).await?;
    created(&service, service.maps.create(map, ttl_seconds).await?).await
}

/// Upload a map under an id of your own
///
/// Replaces any map with that id, unless `If-None-Match: *` is sent. The body is JSON or a map file, told apart by its
/// bytes.
#[utoipa::path(
    put, path = "/maps/{id}", tag = "maps", request_body = MapUpload,
    responses(
        (status = 200, description = "The map, which replaced another.", body = MapInfo),
        (status = 201, description = "The new map.", body = MapInfo),
    ),
)]
pub async fn put_map(
    State(service): State<Arc<Service>>,
    MapId(id): MapId,
    precondition: Precondition,
    request: Request,
) -> Result<Response, Problem> {
    let (map, ttl_seconds) = receive_map(&service, request).await?;
    let (version, is_new) = service.maps.put(&id, map, ttl_seconds, &precondition).await?;
    if is_new { created(&service, version).await } else { written(&service, version).await }
}

/// Reads and prepares the uploaded map. Returns it with its `ttl_seconds`.
async fn receive_map(service: &Service, request: Request) -> Result<(PreparedMap, u64), Problem> {
    let (parts, body) = request.into_parts();
    let limits = service.limits;
    let body = body::read(service, &parts.headers, body, limits.max_map_body).await?;
    let job = move || {
        let NewMap { spec, ttl_seconds } = read_upload(&parts, body, limits.max_cells)?;
        Ok((prepare(spec)?, ttl_seconds))
    };
    service.pool.run(JobKind::Request, estimate::UNKNOWN, job).await?
}

/// Prepares a map. If it is refused for a terrain without a cost, the refusal lists the map's terrains.
fn prepare(spec: MapSpec) -> Result<PreparedMap, Problem> {
    // Preparing consumes the layout, so the cause is looked for first. The list is made only if a cost is lacking.
    let cause = lack_of_costs(&spec.layout, &spec.movement.costs);
    spec.movement.costs.check_walls(&spec.layout).and_then(|()| PreparedMap::new(spec)).map_err(|fault| {
        let cause = cause.filter(|_| fault.kind == FaultKind::UnknownTerrain);
        Problem::from(fault).because(cause)
    })
}
