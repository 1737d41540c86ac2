//! The questions other than a path.

use axum::response::Response;

use super::map_request::MapRequest;
use super::query::answer;
use crate::http::problem::Problem;
use crate::http::wire::questions::{
    CheckRequest, FlowFieldRequest, MatrixRequest, NearestRequest, ReachableRequest, RegionsRequest, SightRequest,
    VisibleRequest,
};
use crate::http::wire::results::{
    CheckResult, FlowFieldResult, MatrixResult, NearestResult, ReachableResult, RegionsResult, SightResult,
    VisibleResult,
};

/// Find a move range
#[utoipa::path(
    post, path = "/maps/{id}/reachable", tag = "questions", request_body = ReachableRequest,
    responses((status = 200, description = "Every position within the cost.", body = ReachableResult)),
)]
pub async fn reachable(request: MapRequest) -> Result<Response, Problem> {
    answer(request, ReachableRequest::into_question).await
}

/// Make a flow field
///
/// One search serves any number of units that head for the same goal.
#[utoipa::path(
    post, path = "/maps/{id}/flow-field", tag = "questions", request_body = FlowFieldRequest,
    responses((status = 200, description = "The first step from each position.", body = FlowFieldResult)),
)]
pub async fn flow_field(request: MapRequest) -> Result<Response, Problem> {
    answer(request, FlowFieldRequest::into_question).await
}

/// Find the costs between starts and goals
#[utoipa::path(
    post, path = "/maps/{id}/matrix", tag = "questions", request_body = MatrixRequest,
    responses((status = 200, description = "The least cost of each pair.", body = MatrixResult)),
)]
pub async fn matrix(request: MapRequest) -> Result<Response, Problem> {
    answer(request, MatrixRequest::into_question).await
}

/// Test lines of sight
///
/// A line runs between the centres of two cells, whose own terrain does not matter. To see across water, list it in
/// `transparent`.
#[utoipa::path(
    post, path = "/maps/{id}/line-of-sight", tag = "questions", request_body = SightRequest,
    responses((status = 200, description = "Whether each line is clear.", body = SightResult)),
)]
pub async fn line_of_sight(request: MapRequest) -> Result<Response, Problem> {
    answer(request, SightRequest::into_question).await
}

/// Find what units can see
///
/// A cell is seen if it is within the radius and its line of sight is clear. One call serves a side's fog of war.
#[utoipa::path(
    post, path = "/maps/{id}/visible", tag = "questions", request_body = VisibleRequest,
    responses((status = 200, description = "The cells seen from each point.", body = VisibleResult)),
)]
pub async fn visible(request: MapRequest) -> Result<Response, Problem> {
    answer(request, VisibleRequest::into_question).await
}

/// Find the nearest free position
///
/// Distance is measured in a straight line. Of equals, the first in reading order wins.
#[utoipa::path(
    post, path = "/maps/{id}/nearest", tag = "questions", request_body = NearestRequest,
    responses((status = 200, description = "The position.", body = NearestResult)),
)]
pub async fn nearest(request: MapRequest) -> Result<Response, Problem> {
    answer(request, NearestRequest::into_question).await
}

/// Check held paths
///
/// After an edit, this tells which units need a new path.
#[utoipa::path(
    post, path = "/maps/{id}/check", tag = "questions", request_body = CheckRequest,
    responses((status = 200, description = "Where each path breaks.", body = CheckResult)),
)]
pub async fn check_paths(request: MapRequest) -> Result<Response, Problem> {
    answer(request, CheckRequest::into_question).await
}

/// Find regions
///
/// To get rooms, block the doors in `costs` and turn off `use_links`.
#[utoipa::path(
    post, path = "/maps/{id}/regions", tag = "questions", request_body = RegionsRequest,
    responses((status = 200, description = "The regions.", body = RegionsResult)),
)]
pub async fn regions(request: MapRequest) -> Result<Response, Problem> {
    answer(request, RegionsRequest::into_question).await
}
