//! The moves of a crowd.

use axum::response::Response;

use super::map_request::MapRequest;
use super::query::{respond, size};
use crate::http::problem::Problem;
use crate::http::wire::crowd::{
    CrowdBody, MergedCrowd, MovesRequest, MovesResult, PackedMovesRequest, PackedMovesResult, locate,
};
use crate::http::wire::results::QueryResult;

/// Move a crowd
///
/// Call it at each tick with all the units, apply the answer as it is, and send each unit's `memo` back next time. No
/// two units overlap, swap places or cross. They queue at doors, pass each other, and gather around a goal that is full.
#[utoipa::path(
    post, path = "/maps/{id}/moves", tag = "paths", request_body = MovesRequest,
    responses((status = 200, description = "A move for each unit.", body = MovesResult)),
)]
pub async fn move_crowd(request: MapRequest) -> Result<Response, Problem> {
    answer::<MovesRequest>(request).await
}

/// Move a crowd, in a packed form
///
/// The same as `/moves`, with flat lists in place of an object for each unit. For thousands of units it costs both
/// sides far less. The clients use it by themselves.
#[utoipa::path(
    post, path = "/maps/{id}/packed-moves", tag = "paths", request_body = PackedMovesRequest,
    responses((status = 200, description = "The steps that begin, and each unit's state.", body = PackedMovesResult)),
)]
pub async fn move_packed_crowd(request: MapRequest) -> Result<Response, Problem> {
    answer::<PackedMovesRequest>(request).await
}

async fn answer<B: CrowdBody>(request: MapRequest) -> Result<Response, Problem> {
    let MergedCrowd { query, min_version, sources, .. } =
        request.read_query(|body| Ok(body.read::<B>()?.merge()?)).await?;
    let version = request.version(min_version, query.timeout_ms).await?;
    let map_version = version.version;
    let answer = request.service.executor.run(version, request.arrived, query).await;
    let answer = answer.map_err(|error| locate(error.into(), &sources))?;
    respond(&request, size(&answer), move || QueryResult::new(answer, map_version, B::FORM)).await
}
