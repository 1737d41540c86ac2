//! The questions other than a path.

use std::sync::Arc;

use axum::response::Response;

use super::call::Call;
use crate::engine::{self, Answer, MatrixQuery, ReachableQuery};
use crate::http::json::{self, ToJson};
use crate::http::problem::Problem;
use crate::http::wire::query::{Context, Question};
use crate::http::wire::questions::{
    CheckRequest, CheckResult, FlowFieldRequest, FlowFieldResult, MatrixRequest, MatrixResult, NearestRequest,
    NearestResult, ReachableRequest, ReachableResult, ReachedCells, SightRequest, SightResult,
};
use crate::service::MapVersion;

/// A question whose common fields are read and whose map is found.
struct Asked {
    call: Call,
    snapshot: Arc<MapVersion>,
    ask: Context,
}

impl Asked {
    async fn read<Q: Question>(mut call: Call) -> Result<(Self, Q), Problem> {
        let mut question: Q = call.query().await?;
        let snapshot = call.snapshot(question.min_version()).await?;
        Ok((Self { call, snapshot, ask: question.take_ask() }, question))
    }

    async fn answer(self, question: engine::Question) -> Result<Response, Problem> {
        let Self { call, snapshot, ask } = self;
        let map_version = snapshot.version;
        let answer = call.service.executor.run(snapshot, call.arrived, ask.asking(question)).await?;
        let size = answer.cells();
        let write = move || match answer {
            Answer::Path(_) => unreachable!(),
            Answer::Reachable(range) => {
                let cells = ReachedCells { cells: &range.cells, with_parents: range.with_parents };
                ReachableResult { map_version, cells }.to_json()
            }
            Answer::FlowField(field) => FlowFieldResult::new(field, map_version).to_json(),
            Answer::Matrix(costs) => MatrixResult { map_version, costs }.to_json(),
            Answer::LineOfSight(clear) => SightResult { map_version, clear }.to_json(),
            Answer::Nearest(at) => NearestResult { map_version, at }.to_json(),
            Answer::Check(broken_at) => CheckResult { map_version, broken_at }.to_json(),
        };
        Ok(json::response(call.service.pool.run_sized(size, write).await?))
    }
}

/// Find a move range
#[utoipa::path(
    post, path = "/maps/{id}/reachable", tag = "questions", request_body = ReachableRequest,
    responses((status = 200, description = "Every position within the cost.", body = ReachableResult)),
)]
pub async fn reachable(call: Call) -> Result<Response, Problem> {
    let (asked, ReachableRequest { start, max_cost, with_parents, .. }) = Asked::read(call).await?;
    let query = ReachableQuery { start, max_cost, with_parents: with_parents.unwrap_or(false) };
    asked.answer(engine::Question::Reachable(query)).await
}

/// Make a flow field
///
/// One search serves any number of units that head for the same goal.
#[utoipa::path(
    post, path = "/maps/{id}/flow-field", tag = "questions", request_body = FlowFieldRequest,
    responses((status = 200, description = "The first step from each position.", body = FlowFieldResult)),
)]
pub async fn flow_field(call: Call) -> Result<Response, Problem> {
    let (asked, request) = Asked::read::<FlowFieldRequest>(call).await?;
    let query = request.into_query()?;
    asked.answer(engine::Question::FlowField(query)).await
}

/// Find the costs between starts and goals
#[utoipa::path(
    post, path = "/maps/{id}/matrix", tag = "questions", request_body = MatrixRequest,
    responses((status = 200, description = "The least cost of each pair.", body = MatrixResult)),
)]
pub async fn matrix(call: Call) -> Result<Response, Problem> {
    let (asked, MatrixRequest { starts, goals, range, .. }) = Asked::read(call).await?;
    let query = MatrixQuery { starts, goals, range };
    asked.answer(engine::Question::Matrix(query)).await
}

/// Test lines of sight
///
/// A line runs between the centres of two cells, whose own terrain does not matter. To see across water, give it a
/// cost in `costs`.
#[utoipa::path(
    post, path = "/maps/{id}/line-of-sight", tag = "questions", request_body = SightRequest,
    responses((status = 200, description = "Whether each line is clear.", body = SightResult)),
)]
pub async fn line_of_sight(call: Call) -> Result<Response, Problem> {
    let (asked, SightRequest { from, to, .. }) = Asked::read(call).await?;
    asked.answer(engine::Question::LineOfSight(engine::SightQuery { from, to })).await
}

/// Find the nearest free position
///
/// Distance is measured in a straight line. Of equals, the first in reading order wins.
#[utoipa::path(
    post, path = "/maps/{id}/nearest", tag = "questions", request_body = NearestRequest,
    responses((status = 200, description = "The position.", body = NearestResult)),
)]
pub async fn nearest(call: Call) -> Result<Response, Problem> {
    let (asked, NearestRequest { point, reachable_from, .. }) = Asked::read(call).await?;
    asked.answer(engine::Question::Nearest(engine::NearestQuery { point, reachable_from })).await
}

/// Check held paths
///
/// After an edit, this tells which units need a new path.
#[utoipa::path(
    post, path = "/maps/{id}/check", tag = "questions", request_body = CheckRequest,
    responses((status = 200, description = "Where each path breaks.", body = CheckResult)),
)]
pub async fn check_paths(call: Call) -> Result<Response, Problem> {
    let (asked, CheckRequest { paths, .. }) = Asked::read(call).await?;
    asked.answer(engine::Question::Check(engine::CheckQuery { paths })).await
}
