//! A tick: an optional edit, and requests of any kind.
//!
//! The edit and each request are cut out of the body as text, and read by what reads their own route's body. So they
//! take the same fields, and are refused in the same words.

mod answers;
mod kinds;
mod request;

pub use answers::{AnswerForms, TickResult};
use kinds::RequestBody;
use request::{Request, Totals};
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::edit::{EditRequest, MapEdit};
use crate::engine::Fault;
use crate::http::auth::Access;
use crate::http::json::Document;
use crate::http::problem::Problem;
use crate::service::{Batch, Limits, MapVersion};

/// An edit, and questions about the version that it makes.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(bound = "", examples(json!({
    "edit": {"set": [{"area": [2, 0], "terrain": "."}]},
    "requests": [
        {"path": {"start": [0, 0], "goal": [3, 0], "stats": false}},
        {"line_of_sight": {"from": [0, 0], "to": [[3, 0]]}}
    ]
})))]
pub struct TickBody<'a, R = RequestBody<'a>> {
    /// Applied as by `PATCH`, and stored before the answer. If it is refused, so is the tick.
    #[schema(value_type = Option<MapEdit>)]
    #[serde(borrow)]
    edit: Option<&'a RawValue>,
    #[schema(value_type = Option<Vec<RequestBody>>)]
    requests: Option<Vec<R>>,
    /// For all the requests, from the tick's arrival. A request's own can only shorten it. It never stops the edit.
    #[schema(example = 40)]
    timeout_ms: Option<u64>,
    /// Refuses the tick unless the map has reached this version before the edit.
    min_version: Option<u64>,
}

pub struct Tick {
    pub edit: Option<EditRequest>,
    pub requests: Requests,
    pub timeout_ms: Option<u64>,
    pub min_version: Option<u64>,
}

impl Tick {
    /// Reads the body of a caller who has been `granted` that access. A fault in a request is kept as its answer.
    pub fn read(body: Document<'_>, granted: Access, limits: &Limits) -> Result<Self, Problem> {
        let document = body.within(limits.into());
        if let Some(body) = document.read_if_sound() {
            return Self::new(body, Ok, document, granted, limits);
        }
        // The requests are left unread at first, so that each can fail alone.
        let read_keys = |request| document.part(request, "the request").read_fields();
        Self::new(document.read()?, read_keys, document, granted, limits)
    }

    fn new<'a, R>(
        TickBody { edit, requests, timeout_ms, min_version }: TickBody<'a, R>,
        read_keys: impl Fn(R) -> Result<RequestBody<'a>, Fault>,
        document: Document<'a>,
        granted: Access,
        limits: &Limits,
    ) -> Result<Self, Problem> {
        let read_edit = |edit: &RawValue| {
            granted.require(Access::Write)?;
            EditRequest::read(Document::new(edit.get(), "the edit"))
        };
        let edit = edit.map(read_edit).transpose().map_err(|problem| problem.at("/edit"))?;

        let mut totals = Totals::new(limits);
        let read_request = |request: R| {
            totals.check_may_read()?;
            let mut request = read_keys(request)?.read(document)?;
            totals.add(&request).map_err(|fault| fault.at(request.form.pointer()))?;
            request.limit_time(timeout_ms);
            Ok(request)
        };
        let requests = Requests(requests.unwrap_or_default().into_iter().map(read_request).collect());
        Ok(Self { edit, requests, timeout_ms, min_version })
    }
}

/// A tick's requests, or why each is refused. The pointer of a refusal starts within its request.
pub struct Requests(Vec<Result<Request, Problem>>);

impl Requests {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The highest that any request asks for.
    pub fn min_version(&self) -> Option<u64> {
        self.0.iter().flatten().filter_map(|request| request.min_version).max()
    }

    /// Returns a batch for each request that `version` can answer, and what writes the answers to all.
    pub fn into_batches(self, version: &MapVersion) -> (Vec<Batch>, AnswerForms) {
        let mut batches = Vec::with_capacity(self.0.len());
        let split = |request: Result<Request, Problem>| {
            let request = request?;
            let reached = version.check_reached(request.min_version.unwrap_or(0));
            reached.map_err(|error| Problem::from(error).at(request.form.pointer()))?;
            batches.push(request.batch);
            Ok(request.form)
        };
        let forms = AnswerForms { map_version: version.version, forms: self.0.into_iter().map(split).collect() };
        (batches, forms)
    }
}
