//! The one way from a query's body to its answer, which the routes of paths and of the other questions share.

use axum::response::Response;
use serde::Serialize;

use super::map_request::MapRequest;
use crate::engine::{Answer, Fault, Question};
use crate::http::json;
use crate::http::problem::Problem;
use crate::http::wire::context::QueryBody;
use crate::http::wire::form::ResultForm;
use crate::http::wire::results::QueryResult;
use crate::service::{Error, JobKind, estimate};

/// About what a result takes as JSON besides its cells, and what a point takes.
const RESULT_BYTES: usize = 240;
const CELL_BYTES: usize = 10;
/// What a unit's move takes besides its points.
const MOVE_BYTES: usize = 56;

/// Reads the body as a `B`, asks the map its `question`, and writes the answer.
pub async fn answer<B: QueryBody>(
    request: MapRequest,
    question: fn(B) -> Result<Question, Fault>,
) -> Result<Response, Problem> {
    let mut body: B = request.read_query(|body| body.read()).await?;
    let context = body.take_context();
    let version = request.version(context.min_version, context.timeout_ms).await?;
    let (map_version, query) = (version.version, context.into_query(question(body)?));
    let is_traced = matches!(&query.question, Question::Path(path) if path.trace);
    let form = if is_traced { ResultForm::Traced } else { ResultForm::Plain };
    let answer = request.service.executor.run(version, request.arrived, query).await?;
    respond(&request, size(&answer), move || QueryResult::new(answer, map_version, form)).await
}

/// Estimates the bytes of an answer as JSON.
pub fn size(answer: &Answer) -> usize {
    let moves = if let Answer::Crowd(moves) = answer { moves.len() } else { 0 };
    RESULT_BYTES + answer.cells() * CELL_BYTES + moves * MOVE_BYTES
}

/// Estimates the bytes of a batch's answers as JSON.
pub fn batch_size(answers: &[Result<Answer, Error>]) -> usize {
    answers.iter().map(|answer| answer.as_ref().map_or_else(|error| error.to_string().len(), size)).sum()
}

/// Makes a result and writes it, on the pool if its `size` is large.
pub async fn respond<R: Serialize>(
    request: &MapRequest,
    size: usize,
    result: impl FnOnce() -> R + Send + 'static,
) -> Result<Response, Problem> {
    let write = move || json::to_vec_with_capacity(&result(), size);
    Ok(json::response(request.service.pool.run(JobKind::Request, estimate::writing(size), write).await?))
}
