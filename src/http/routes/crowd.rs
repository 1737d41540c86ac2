//! The moves of a crowd.

use axum::response::Response;

use super::map_request::MapRequest;
use super::query::{respond, size};
use crate::http::problem::Problem;
use crate::http::wire::crowd::{MergedCrowd, MovesRequest, MovesResult, locate};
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
    let MergedCrowd { query, min_version, sources, .. } =
        request.read_query(|body| Ok(body.read::<MovesRequest>()?.merge()?)).await?;
    let version = request.version(min_version, query.timeout_ms).await?;
    let map_version = version.version;
    let answer = request.service.executor.run(version, request.arrived, query).await;
    let answer = answer.map_err(|error| locate(error.into(), &sources))?;
    respond(&request, size(&answer), move || QueryResult::new(answer, map_version, false)).await
}
