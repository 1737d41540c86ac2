//! Paths: one, a batch, or one with its trace.

use axum::response::Response;

use super::call::Call;
use crate::engine::{Answer, Fault, PathAnswer, PathQuery};
use crate::http::json;
use crate::http::problem::Problem;
use crate::http::wire::batch::{Batch, BatchRequest, BatchResult, batch_json};
use crate::http::wire::path::{PathResult, TraceResult, path_json, trace_json};
use crate::http::wire::query::{PathRequest, Question};

/// Find a path
///
/// No cheaper path exists, whichever algorithm runs. That there is no path is an answer, not an error.
#[utoipa::path(
    post, path = "/maps/{id}/path", tag = "paths", request_body = PathRequest,
    responses((status = 200, description = "The path, or why there is none.", body = PathResult)),
)]
pub async fn find_path(call: Call) -> Result<Response, Problem> {
    answer_one(call, PathRequest::into_query, path_json).await
}

/// Watch a search
///
/// A path query whose answer also lists each expansion. Unless the query says otherwise, `algorithm` is `astar` and
/// `max_expanded` is 10,000.
#[utoipa::path(
    post, path = "/maps/{id}/trace", tag = "paths", request_body = PathRequest,
    responses((status = 200, description = "The path and the trace.", body = TraceResult)),
)]
pub async fn trace_path(call: Call) -> Result<Response, Problem> {
    answer_one(call, PathRequest::into_trace_query, trace_json).await
}

async fn answer_one(
    mut call: Call,
    into_query: fn(PathRequest) -> Result<PathQuery, Fault>,
    to_json: fn(&PathAnswer, u64) -> Vec<u8>,
) -> Result<Response, Problem> {
    let mut request: PathRequest = call.query().await?;
    let snapshot = call.snapshot(request.min_version()).await?;
    let (ask, version) = (request.take_ask(), snapshot.version);
    let query = into_query(request)?;
    let query = ask.asking(crate::engine::Question::Path(query));
    let Answer::Path(answer) = call.service.executor.run(snapshot, call.arrived, query).await? else { unreachable!() };
    Ok(json::response(call.service.pool.run_sized(answer.cells(), move || to_json(&answer, version)).await?))
}

/// Find many paths
///
/// Far cheaper than a request for each. A bad query gets an error in its place and spoils no other. When time runs
/// out, finished results stand and the rest are `gave_up`.
#[utoipa::path(
    post, path = "/maps/{id}/paths", tag = "paths", request_body = BatchRequest,
    responses((status = 200, description = "A result for each query.", body = BatchResult)),
)]
pub async fn find_paths(mut call: Call) -> Result<Response, Problem> {
    let limits = call.service.limits;
    let Batch { min_version, shared, items, origins } = call.read(limits.max_batch, Batch::read).await?;
    let snapshot = call.snapshot(min_version).await?;
    let version = snapshot.version;
    let batch = crate::service::Batch { overlay: shared, queries: items };
    let answers = call.service.executor.run_batch(snapshot, call.arrived, batch).await;
    let answers = answers.map_err(|error| in_defaults(error.into()))?;
    let size = answers.iter().flatten().map(Answer::cells).sum();
    let write = move || {
        let mut out = Vec::new();
        for (index, answer) in answers.into_iter().enumerate() {
            let answer = answer.map(|answer| if let Answer::Path(path) = answer { path } else { unreachable!() });
            origins.write_result(&mut out, index, answer, version);
        }
        batch_json(vec![out], version)
    };
    Ok(json::response(call.service.pool.run_sized(size, write).await?))
}

/// Of a batch's fields, only the defaults' obstacles and penalties can make the engine refuse all of it.
fn in_defaults(problem: Problem) -> Problem {
    match problem.pointer.as_deref().and_then(|pointer| pointer.split('/').nth(1)) {
        Some("obstacles" | "penalties") => problem.at("/defaults"),
        _ => problem,
    }
}
