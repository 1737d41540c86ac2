//! Reading, listing, editing, cloning and deleting stored maps.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};

use super::call::{Call, MapId};
use super::preconditions::etag;
use crate::http::json::{self, ToJson};
use crate::http::params::Params;
use crate::http::problem::{Code, Problem};
use crate::http::wire::edit::{CloneRequest, MapEdit};
use crate::http::wire::export::Export;
use crate::http::wire::info::{MapInfo, MapList, table_bytes};
use crate::http::wire::upload::MapUpload;
use crate::service::{MapVersion, Precondition, Service};

const PAGE: u64 = 100;
const LARGEST_PAGE: u64 = 1000;

/// A 200 answer with the map's info.
pub(super) async fn info(service: &Service, snapshot: Arc<MapVersion>) -> Result<Response, Problem> {
    let (etag, size) = (etag(snapshot.version), table_bytes(&snapshot.map));
    let body = service.pool.run_sized(size, move || MapInfo::from(&*snapshot).to_json()).await?;
    Ok((etag, json::response(body)).into_response())
}

/// A 201 answer with the map's info.
pub(super) async fn created(service: &Service, snapshot: Arc<MapVersion>) -> Result<Response, Problem> {
    let location = [(header::LOCATION, format!("/maps/{}", snapshot.id))];
    Ok((StatusCode::CREATED, location, info(service, snapshot).await?).into_response())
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
    let mut params = Params::new(uri.query().unwrap_or_default());
    let (limit, after) = (params.take("limit")?.unwrap_or(PAGE), params.take_text("after")?);
    params.finish()?;
    if !(1..=LARGEST_PAGE).contains(&limit) {
        let detail = format!("`limit` must be from 1 to {LARGEST_PAGE}, not {limit}");
        return Err(Problem::new(Code::InvalidField, detail).at("/limit"));
    }
    let (summaries, next) = service.maps.list(after.as_deref(), limit as usize).await?;
    Ok(json::response(MapList { maps: summaries.iter().map(MapInfo::from).collect(), next }.to_json()))
}

/// Get a map's info
#[utoipa::path(
    get, path = "/maps/{id}", tag = "maps",
    responses((status = 200, description = "The map's info.", body = MapInfo)),
)]
pub async fn get_map(State(service): State<Arc<Service>>, MapId(id): MapId) -> Result<Response, Problem> {
    info(&service, service.maps.get(&id, None).await?).await
}

/// Download a map
///
/// Uploading the answer makes the same map again. `grid` is rows of strings if the map came that way, and otherwise
/// rows of values.
#[utoipa::path(
    get, path = "/maps/{id}/grid", tag = "maps",
    responses((status = 200, description = "The map as an upload body.", body = MapUpload)),
)]
pub async fn get_grid(State(service): State<Arc<Service>>, MapId(id): MapId) -> Result<Response, Problem> {
    let snapshot = service.maps.get(&id, None).await?;
    let etag = etag(snapshot.version);
    let export = service.pool.run(move || Export::new(snapshot)).await?;
    // A fast client never makes the writing wait, so give other requests their turn between pieces.
    let pieces = stream::iter(export).then(|piece| async {
        tokio::task::yield_now().await;
        Ok::<_, Infallible>(piece)
    });
    Ok((etag, json::response(Body::from_stream(pieces))).into_response())
}

/// Edit a map
///
/// The whole edit is applied, or none of it. `{}` renews the expiry and keeps the version.
#[utoipa::path(
    patch, path = "/maps/{id}", tag = "maps", request_body = MapEdit,
    responses((status = 200, description = "The map as edited.", body = MapInfo)),
)]
pub async fn edit_map(precondition: Precondition, mut call: Call) -> Result<Response, Problem> {
    let edit: MapEdit = call.change().await?;
    let ttl_seconds = edit.ttl_seconds;
    let snapshot = call.service.maps.edit(&call.id, edit.into(), ttl_seconds, &precondition).await?;
    info(&call.service, snapshot).await
}

/// Clone a map
///
/// The copy shares memory with its source until either is edited, and outlives it. `If-Match` is about the source.
#[utoipa::path(
    post, path = "/maps/{id}/clones", tag = "maps", request_body = Option<CloneRequest>,
    responses((status = 201, description = "The copy.", body = MapInfo)),
)]
pub async fn clone_map(precondition: Precondition, mut call: Call) -> Result<Response, Problem> {
    let request: Option<CloneRequest> = if call.body.trim_ascii().is_empty() { None } else { call.change().await? };
    let (id, ttl_seconds) = request.map_or((None, None), |request| (request.id, request.ttl_seconds));
    let id = id.as_ref().map(|name| name.0.as_str());
    let snapshot = call.service.maps.clone_map(&call.id, id, ttl_seconds.unwrap_or(0), &precondition).await?;
    created(&call.service, snapshot).await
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
