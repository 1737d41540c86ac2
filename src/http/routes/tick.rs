//! One call a tick: an edit, and questions about the version that it makes.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use axum::Extension;
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;

use super::map_request::MapRequest;
use super::preconditions::etag;
use super::query::{batch_size, respond};
use crate::http::answer_share::{Written, hold_answer};
use crate::http::auth::Access;
use crate::http::json;
use crate::http::problem::{Code, Problem};
use crate::http::wire::edit::EditRequest;
use crate::http::wire::tick::{Requests, Tick, TickBody, TickResult};
use crate::service::{BatchAnswers, Error, MapVersion};

/// Edit a map and ask about it in one call
///
/// The edit is optional, and needs a key that may write. All requests are answered on the version that it makes. One
/// that fails gets an error in its place and spoils no other. Once the edit is stored the answer is 200, whatever
/// becomes of the requests. Every limit counts over the whole tick.
#[utoipa::path(
    post, path = "/maps/{id}/tick", tag = "questions", request_body = TickBody,
    responses((status = 200, description = "An answer for each request.", body = TickResult)),
)]
pub async fn tick(Extension(granted): Extension<Access>, request: MapRequest) -> Result<Response, Problem> {
    let limits = request.service.limits;
    let Tick { edit, requests, timeout_ms, min_version } =
        request.read(move |body| Tick::read(body, granted, &limits)).await?;
    let Some(EditRequest { edit, ttl_seconds }) = edit else {
        // A request that asks for more than the store has fails alone.
        let version = request.version_wishing_for(requests.min_version(), min_version, timeout_ms).await?;
        return answer(&request, version, requests).await;
    };
    if min_version.is_some() {
        request.version(min_version, None).await?;
    }
    let meanwhile = |version| answer_after_edit(&request, version, requests);
    let answered =
        request.service.maps.edit_and(&request.id, edit, ttl_seconds, &request.precondition, meanwhile).await;
    answered.map_err(|error| match error {
        Error::Refused(fault) => fault.at("/edit").into(),
        error => error.into(),
    })
}

async fn answer(request: &MapRequest, version: Arc<MapVersion>, requests: Requests) -> Result<Response, Problem> {
    let (etag, (batches, forms)) = (etag(version.version), requests.into_batches(&version));
    let answers = request.service.executor.run_batches(version, request.arrived, batches).await;
    let size = |answers: &BatchAnswers| answers.as_deref().map_or_else(|error| error.to_string().len(), batch_size);
    let size = forms.size() + answers.iter().map(size).sum::<usize>();
    Ok((etag, respond(request, size, move || forms.fill(answers)).await?).into_response())
}

/// As [`answer`], but it never refuses the tick, which would tell the client that the edit was not stored. If there is
/// no thread or no room for the answers, each request gets that error.
async fn answer_after_edit(request: &MapRequest, version: Arc<MapVersion>, requests: Requests) -> Response {
    let (map_version, count) = (version.version, requests.count());
    let answered = async {
        let mut response = answer(request, version, requests).await?;
        hold_answer(&request.service.buffers, &mut response)?;
        Ok(response)
    };
    let panicked = |_| Err(Problem::new(Code::Internal, "a query panicked; the server's log has the cause"));
    let response = AssertUnwindSafe(answered).catch_unwind().await.unwrap_or_else(panicked).unwrap_or_else(|problem| {
        let result = TickResult::all_failed(map_version, count, &problem);
        (etag(map_version), json::response(json::to_vec(&result))).into_response()
    });
    (Extension(Written), response).into_response()
}
