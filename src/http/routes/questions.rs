//! The questions other than a path.

use std::sync::Arc;

use axum::response::Response;

use super::call::Call;
use crate::engine::{Budget, MatrixQuery, ReachableQuery, Scene, Scratch, Stop};
use crate::http::json::{self, ToJson};
use crate::http::problem::Problem;
use crate::http::wire::query::Question;
use crate::http::wire::questions::{
    CheckRequest, CheckResult, FlowFieldRequest, FlowFieldResult, MatrixRequest, MatrixResult, NearestRequest,
    NearestResult, ReachableRequest, ReachableResult, ReachedCells, SightRequest, SightResult,
};
use crate::service::{Ask, MapVersion};

/// A question whose common fields are read and whose map is found.
struct Asked {
    call: Call,
    snapshot: Arc<MapVersion>,
    ask: Ask,
}

impl Asked {
    async fn read<Q: Question>(mut call: Call) -> Result<(Self, Q), Problem> {
        let mut question: Q = call.query().await?;
        let snapshot = call.snapshot(question.min_version()).await?;
        Ok((Self { call, snapshot, ask: question.take_ask() }, question))
    }

    /// `answer` also gets the map's version, and writes its JSON on the thread that searched.
    async fn answer(
        self,
        answer: impl Fn(&Scene, &mut Scratch, &mut Budget, u64) -> Result<Vec<u8>, Stop> + Send + Sync + 'static,
    ) -> Result<Response, Problem> {
        let Self { call, snapshot, ask } = self;
        let version = snapshot.version;
        let run =
            move |scene: &Scene, scratch: &mut Scratch, budget: &mut Budget| answer(scene, scratch, budget, version);
        Ok(json::response(call.service.executor.question(snapshot, call.arrived, ask, run).await?))
    }
}

/// Find a move range
#[utoipa::path(
    post, path = "/maps/{id}/reachable", tag = "questions", request_body = ReachableRequest,
    responses((status = 200, description = "Every position within the cost.", body = ReachableResult)),
)]
pub async fn reachable(call: Call) -> Result<Response, Problem> {
    let (asked, ReachableRequest { start, max_cost, with_parents, .. }) = Asked::read(call).await?;
    let query = ReachableQuery { start, max_cost, with_parents: true };
    let with_parents = with_parents.unwrap_or(false);
    let answer = asked.answer(move |scene, scratch, budget, map_version| {
        let cells = ReachedCells { cells: &scene.reachable(&query, scratch, budget)?, with_parents };
        Ok(ReachableResult { map_version, cells }.to_json())
    });
    answer.await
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
    let answer = asked.answer(move |scene, scratch, budget, map_version| {
        Ok(FlowFieldResult::new(scene.flow_field(&query, scratch, budget)?, map_version).to_json())
    });
    answer.await
}

/// Find the costs between starts and goals
#[utoipa::path(
    post, path = "/maps/{id}/matrix", tag = "questions", request_body = MatrixRequest,
    responses((status = 200, description = "The least cost of each pair.", body = MatrixResult)),
)]
pub async fn matrix(call: Call) -> Result<Response, Problem> {
    let (asked, MatrixRequest { starts, goals, range, .. }) = Asked::read(call).await?;
    let query = MatrixQuery { starts, goals, range };
    let answer = asked.answer(move |scene, scratch, budget, map_version| {
        Ok(MatrixResult { map_version, costs: scene.matrix(&query, scratch, budget)? }.to_json())
    });
    answer.await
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
    let answer = asked.answer(move |scene, _, budget, map_version| {
        Ok(SightResult { map_version, clear: scene.line_of_sight(from, &to, budget)? }.to_json())
    });
    answer.await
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
    let answer = asked.answer(move |scene, scratch, budget, map_version| {
        Ok(NearestResult { map_version, at: scene.nearest(point, reachable_from, scratch, budget)? }.to_json())
    });
    answer.await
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
    let answer = asked.answer(move |scene, _, budget, map_version| {
        Ok(CheckResult { map_version, broken_at: scene.check(&paths, budget)? }.to_json())
    });
    answer.await
}
