//! Paths: one, a batch, or one with its trace.

use axum::response::Response;

use super::map_request::MapRequest;
use super::query::{answer, batch_size, respond};
use crate::http::problem::Problem;
use crate::http::wire::batch::{BatchRequest, BatchResult, MergedBatch, locate_refusal};
use crate::http::wire::path::{PathResult, TraceResult};
use crate::http::wire::query::{PathRequest, QueryFields};

/// Find a path
///
/// No cheaper path exists, whichever algorithm runs. That there is no path is an answer, not an error.
#[utoipa::path(
    post, path = "/maps/{id}/path", tag = "paths", request_body = PathRequest,
    responses((status = 200, description = "The path, or why there is none.", body = PathResult)),
)]
pub async fn find_path(request: MapRequest) -> Result<Response, Problem> {
    answer(request, QueryFields::into_question).await
}

/// Watch a search
///
/// A path query whose answer also lists each expansion. Unless the query says otherwise, `algorithm` is `astar` and
/// `max_expanded` is 10,000.
#[utoipa::path(
    post, path = "/maps/{id}/trace", tag = "paths", request_body = PathRequest,
    responses((status = 200, description = "The path and the trace.", body = TraceResult)),
)]
pub async fn trace_path(request: MapRequest) -> Result<Response, Problem> {
    answer(request, QueryFields::into_traced_question).await
}

/// Find many paths
///
/// Far cheaper than a request for each. A bad query gets an error in its place and spoils no other. When time runs
/// out, finished results stand and the rest are `gave_up`.
#[utoipa::path(
    post, path = "/maps/{id}/paths", tag = "paths", request_body = BatchRequest,
    responses((status = 200, description = "A result for each query.", body = BatchResult)),
)]
pub async fn find_paths(request: MapRequest) -> Result<Response, Problem> {
    let MergedBatch { batch, min_version, sources, .. } = request.read_query(MergedBatch::read).await?;
    // The batch waits for its map as long as its most patient query would.
    let timeout_ms = batch.queries.iter().flatten().map(|query| query.timeout_ms.unwrap_or(u64::MAX)).max();
    let version = request.version(min_version, timeout_ms).await?;
    let map_version = version.version;
    let answers = request.service.executor.run_batches(version, request.arrived, [batch]).await.remove(0);
    let answers = answers.map_err(|error| locate_refusal(error.into()))?;
    respond(&request, batch_size(&answers), move || BatchResult::new(answers, map_version, &sources)).await
}
