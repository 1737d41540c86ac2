//! Reading, listing, editing, cloning and deleting stored maps.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};

use super::map_request::{MapId, MapRead, MapRequest, ReadParams};
use super::preconditions::{etag, unless_held};
use crate::http::json;
use crate::http::params::Params;
use crate::http::problem::{Code, Problem};
use crate::http::wire::edit::{CloneRequest, EditRequest, MapEdit};
use crate::http::wire::export::export;
use crate::http::wire::info::{MapInfo, MapList, table_bytes};
use crate::http::wire::upload::MapUpload;
use crate::service::{JobKind, MapVersion, Precondition, Service, estimate};

const PAGE: u64 = 100;
const LARGEST_PAGE: u64 = 1000;

async fn info(service: &Service, kind: JobKind, version: Arc<MapVersion>) -> Result<Response, Problem> {
    let (tag, time) = (etag(version.version), estimate::parsing(table_bytes(&version.map)));
    let body = service.pool.run(kind, time, move || json::to_vec(&MapInfo::from(&*version))).await?;
    Ok((tag, json::response(body)).into_response())
}

/// Answers a stored write with the map's info. That is part of the write, which the pool never refuses: a refusal would
/// tell the client that the write had not happened.
pub(super) async fn written(service: &Service, version: Arc<MapVersion>) -> Result<Response, Problem> {
    info(service, JobKind::Map, version).await
}

/// As [`written`], with a 201 and the new map's `Location`.
pub(super) async fn created(service: &Service, version: Arc<MapVersion>) -> Result<Response, Problem> {
    let location = [(header::LOCATION, format!("/maps/{}", version.id))];
    Ok((StatusCode::CREATED, location, written(service, version).await?).into_response())
}

/// List maps
#[utoipa::path(
    get, path = "/maps", tag = "maps",
    params(
        ("limit" = Option<u64>, Query, minimum = 1, maximum = 1000, description = "Maps a page; 100 by default."),
        ("after" = Option<String>, Query, description = "Lists only ids that sort after this one."),
    ),
    responses((status = 200, description = "A page of maps.", body = MapList)),
)]
pub async fn list_maps(State(service): State<Arc<Service>>, uri: Uri) -> Result<Response, Problem> {
    let mut params = Params::of(&uri);
    let (limit, after) = (params.take("limit")?.unwrap_or(PAGE), params.take_text("after")?);
    if !(1..=LARGEST_PAGE).contains(&limit) {
        let detail = format!("`limit` must be from 1 to {LARGEST_PAGE}, not {limit}");
        return Err(Problem::new(Code::InvalidField, detail).at("/limit"));
    }
    let (summaries, next) = service.maps.list(after.as_deref(), limit as usize).await?;
    Ok(json::response(json::to_vec(&MapList { maps: summaries.iter().map(MapInfo::from).collect(), next })))
}

/// Get a map's info
#[utoipa::path(
    get, path = "/maps/{id}", tag = "maps", params(ReadParams),
    responses((status = 200, description = "The map's info.", body = MapInfo)),
)]
pub async fn get_map(
    State(service): State<Arc<Service>>,
    MapRead { version, precondition }: MapRead,
) -> Result<Response, Problem> {
    unless_held(&precondition, version.version, info(&service, JobKind::Request, version)).await
}

/// Download a map
///
/// Uploading the answer makes the same map again. `grid` is rows of strings if the map came that way, and otherwise
/// rows of values.
#[utoipa::path(
    get, path = "/maps/{id}/grid", tag = "maps", params(ReadParams),
    responses((status = 200, description = "The map as an upload body.", body = MapUpload)),
)]
pub async fn get_grid(
    State(service): State<Arc<Service>>,
    MapRead { version, precondition }: MapRead,
) -> Result<Response, Problem> {
    unless_held(&precondition, version.version, download(&service, version)).await
}

async fn download(service: &Service, version: Arc<MapVersion>) -> Result<Response, Problem> {
    let pieces = service.pool.run(JobKind::Request, estimate::UNKNOWN, move || export(version)).await?;
    // A fast client never makes the writing wait, so give other requests their turn between pieces.
    let pieces = stream::iter(pieces).then(|piece| async {
        tokio::task::yield_now().await;
        Ok::<_, Infallible>(piece)
    });
    Ok(json::response(Body::from_stream(pieces)))
}

/// Edit a map
///
/// The whole edit is applied, or none of it. `{}` renews the expiry and keeps the version.
#[utoipa::path(
    patch, path = "/maps/{id}", tag = "maps", request_body = MapEdit,
    responses((status = 200, description = "The map as edited.", body = MapInfo)),
)]
pub async fn edit_map(request: MapRequest) -> Result<Response, Problem> {
    let EditRequest { edit, ttl_seconds } = request.read(EditRequest::read).await?;
    let version = request.service.maps.edit(&request.id, edit, ttl_seconds, &request.precondition).await?;
    written(&request.service, version).await
}

/// Clone a map
///
/// The copy shares memory with its source until either is edited, and outlives it. `If-Match` is about the source.
#[utoipa::path(
    post, path = "/maps/{id}/clones", tag = "maps", request_body = Option<CloneRequest>,
    responses((status = 201, description = "The copy.", body = MapInfo)),
)]
pub async fn clone_map(request: MapRequest) -> Result<Response, Problem> {
    let body = if request.body.trim_ascii().is_empty() { None } else { request.read(|body| body.read()).await? };
    let CloneRequest { id, ttl_seconds } = body.unwrap_or_default();
    let version = request
        .service
        .maps
        .clone_map(&request.id, id.as_deref(), ttl_seconds.unwrap_or(0), &request.precondition)
        .await?;
    created(&request.service, version).await
}

/// Delete a map
#[utoipa::path(delete, path = "/maps/{id}", tag = "maps", responses((status = 204, description = "It is gone.")))]
pub async fn delete_map(
    State(service): State<Arc<Service>>,
    MapId(id): MapId,
    precondition: Precondition,
) -> Result<StatusCode, Problem> {
    service.maps.delete(&id, &precondition).await?;
    Ok(StatusCode::NO_CONTENT)
}
