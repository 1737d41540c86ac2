//! One request of a tick, and the limits that count over them all.

use std::time::Instant;

use super::answers::{AnswerForm, AnswerKind};
use crate::engine::{Fault, FaultKind, Question};
use crate::http::json::Document;
use crate::http::problem::{Code, Problem};
use crate::http::wire::batch::MergedBatch;
use crate::http::wire::context::QueryBody;
use crate::http::wire::crowd::{CrowdBody, MergedCrowd};
use crate::http::wire::rule_defaults::check_copied_costs;
use crate::service::{Batch, Limits};

pub struct Request {
    pub batch: Batch,
    pub min_version: Option<u64>,
    pub form: AnswerForm,
    copied_costs: usize,
}

/// Returns the reader of a route that asks one question.
pub fn question<B: QueryBody>(
    into_question: fn(B) -> Result<Question, Fault>,
) -> impl Fn(&'static str, Document<'_>) -> Result<Request, Problem> {
    move |key, document| {
        let mut body: B = document.read()?;
        let context = body.take_context();
        let (min_version, query) = (context.min_version, context.into_query(into_question(body)?));
        Ok(Request {
            batch: query.into(),
            min_version,
            form: AnswerForm { key, kind: AnswerKind::Question },
            copied_costs: 0,
        })
    }
}

/// Reads a batch of path queries.
pub fn batch(key: &'static str, document: Document<'_>) -> Result<Request, Problem> {
    let MergedBatch { batch, min_version, sources, copied_costs } = MergedBatch::read(document)?;
    Ok(Request { batch, min_version, form: AnswerForm { key, kind: AnswerKind::Batch(sources) }, copied_costs })
}

/// Reads a crowd's units.
pub fn crowd<B: CrowdBody>(key: &'static str, document: Document<'_>) -> Result<Request, Problem> {
    let body: B = document.read()?;
    let MergedCrowd { query, min_version, sources, copied_costs } = body.merge()?;
    Ok(Request {
        batch: query.into(),
        min_version,
        form: AnswerForm { key, kind: AnswerKind::Crowd(sources, B::FORM) },
        copied_costs,
    })
}

impl Request {
    /// Gives no query more time than the tick has.
    pub fn limit_time(&mut self, tick_timeout_ms: Option<u64>) {
        for query in self.batch.queries.iter_mut().flatten() {
            query.timeout_ms = query.timeout_ms.into_iter().chain(tick_timeout_ms).min();
        }
    }

    /// Counts what the request asks about: each query of a batch, or each item of a question's list. A crowd's units
    /// are counted apart.
    fn items(&self) -> usize {
        let items = |question: &Question| match question {
            Question::Path(_)
            | Question::Reachable(_)
            | Question::FlowField(_)
            | Question::Nearest(_)
            | Question::Crowd(_) => 1,
            Question::Matrix(matrix) => matrix.starts.len().max(matrix.goals.len()),
            Question::LineOfSight(sight) => sight.to.len(),
            Question::Visible(visible) => visible.from.len(),
            Question::Check(check) => check.paths.len(),
            Question::Regions(regions) => regions.points.as_ref().map_or(1, Vec::len),
        };
        self.batch.queries.iter().map(|query| query.as_ref().map_or(1, |query| items(&query.question).max(1))).sum()
    }
}

/// How much of one thing the requests of a tick have taken so far.
struct Count {
    what: &'static str,
    most: usize,
    taken: usize,
    refused: usize,
}

impl Count {
    fn new(what: &'static str, most: usize) -> Self {
        Self { what, most, taken: 0, refused: 0 }
    }

    /// Fails if there is no room for so many `more`, and counts them as refused.
    fn check(&mut self, more: usize) -> Result<(), Fault> {
        if self.taken + more <= self.most {
            return Ok(());
        }
        self.refused += more;
        Err(self.too_many(more))
    }

    fn too_many(&self, more: usize) -> Fault {
        let (Self { what, most, .. }, count) = (self, self.taken + more);
        let detail = format!(
            "up to here the tick has at least {count} {what}, more than {most}, a limit that --max-batch raises"
        );
        Fault::new(FaultKind::TooLarge, detail)
    }
}

/// What the requests of a tick have taken so far.
pub struct Totals {
    /// Bounds the reading of requests that turn out to be faulty, which count toward nothing.
    deadline: Instant,
    items: Count,
    units: Count,
    copied_costs: usize,
}

impl Totals {
    pub fn new(limits: &Limits) -> Self {
        Self {
            deadline: Instant::now() + limits.timeout,
            items: Count::new("queries and items", limits.max_batch),
            units: Count::new("units", limits.max_units),
            copied_costs: 0,
        }
    }

    /// Refuses the next request unread if the tick is far past its limits already.
    pub fn check_may_read(&self) -> Result<(), Problem> {
        if let Some(count) = [&self.items, &self.units].into_iter().find(|count| count.refused / 2 > count.most) {
            return Err(count.too_many(count.refused).into());
        }
        if Instant::now() > self.deadline {
            return Err(Problem::new(Code::Overloaded, "the requests before this one took --timeout-ms to read"));
        }
        Ok(())
    }

    /// Counts a request, or refuses it if it would take the tick past a limit.
    pub fn add(&mut self, request: &Request) -> Result<(), Fault> {
        let (items, units) = (request.items(), request.batch.crowd_units());
        self.items.check(items)?;
        self.units.check(units)?;
        check_copied_costs(self.copied_costs + request.copied_costs)?;
        self.items.taken += items;
        self.units.taken += units;
        self.copied_costs += request.copied_costs;
        Ok(())
    }
}
