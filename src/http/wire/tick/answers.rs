//! The answer to a tick.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use crate::http::metrics::METRICS;
use crate::http::problem::Problem;
use crate::http::wire::batch::{BatchResult, locate_refusal};
use crate::http::wire::form::ResultForm;
use crate::http::wire::results::QueryResult;
use crate::http::wire::sources::FieldSources;
use crate::service::BatchAnswers;

/// About what a refusal takes as JSON besides its `detail`.
const REFUSAL_BYTES: usize = 128;

/// One answer for each request, in the same order.
#[derive(Serialize, ToSchema)]
pub struct TickResult {
    /// The version that the edit made, if there was one. Every answer is of this version.
    map_version: u64,
    answers: Vec<TickAnswer>,
}

impl TickResult {
    /// Gives each of `count` requests the same error.
    pub fn all_failed(map_version: u64, count: usize, problem: &Problem) -> Self {
        Self { map_version, answers: (0..count).map(|index| TickAnswer::failed(index, problem.clone())).collect() }
    }
}

/// The answer to one request. It is written as an object whose one key is that of the request, or `error`.
pub enum TickAnswer {
    One(&'static str, QueryResult),
    Batch(&'static str, BatchResult),
    Failed(Problem),
}

impl TickAnswer {
    fn failed(index: usize, problem: Problem) -> Self {
        METRICS.count_problem(problem.code);
        Self::Failed(problem.at(format!("/requests/{index}")))
    }
}

impl Serialize for TickAnswer {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::One(key, result) => output.collect_map([(key, result)]),
            Self::Batch(key, result) => output.collect_map([(key, result)]),
            Self::Failed(problem) => output.collect_map([("error", problem)]),
        }
    }
}

/// How to write the answer to one request.
pub struct AnswerForm {
    pub key: &'static str,
    pub kind: AnswerKind,
}

pub enum AnswerKind {
    Question,
    Batch(FieldSources),
    Crowd(FieldSources, ResultForm),
}

impl AnswerForm {
    /// Returns the pointer from the request to its value.
    pub fn pointer(&self) -> String {
        format!("/{}", self.key)
    }

    /// Makes the answer to the request. The pointer of a refusal starts within the request's value.
    fn fill(&self, answers: BatchAnswers, map_version: u64) -> Result<TickAnswer, Problem> {
        let one = |answer, form| TickAnswer::One(self.key, QueryResult::new(answer, map_version, form));
        match (&self.kind, answers) {
            (AnswerKind::Question, Ok(mut answers)) => Ok(one(answers.remove(0)?, ResultForm::Plain)),
            (AnswerKind::Crowd(sources, form), Ok(mut answers)) => {
                Ok(one(answers.remove(0).map_err(|error| sources.locate(error.into()))?, *form))
            }
            (AnswerKind::Batch(sources), Ok(answers)) => {
                Ok(TickAnswer::Batch(self.key, BatchResult::new(answers, map_version, sources)))
            }
            (AnswerKind::Batch(_), Err(refusal)) => Err(locate_refusal(refusal.into())),
            // The request is refused for what the whole tick has used, and has no field that is at fault.
            (_, Err(refusal)) => Err(Problem { pointer: None, ..refusal.into() }),
        }
    }
}

/// How to write the answer to each request of a tick, or why it is refused already.
pub struct AnswerForms {
    pub(super) map_version: u64,
    pub(super) forms: Vec<Result<AnswerForm, Problem>>,
}

impl AnswerForms {
    /// Estimates the bytes that the refusals take.
    pub fn size(&self) -> usize {
        self.forms
            .iter()
            .filter_map(|form| form.as_ref().err())
            .map(|problem| REFUSAL_BYTES + problem.detail.len())
            .sum()
    }

    /// `answers` has an entry for each request that was not refused.
    pub fn fill(self, answers: Vec<BatchAnswers>) -> TickResult {
        let (Self { map_version, forms }, mut answers) = (self, answers.into_iter());
        let answer = |(index, form): (usize, Result<AnswerForm, Problem>)| {
            let fill = |form: AnswerForm| {
                let filled = form.fill(answers.next().expect("answers for each batch"), map_version);
                filled.map_err(|problem| problem.at(form.pointer()))
            };
            form.and_then(fill).unwrap_or_else(|problem| TickAnswer::failed(index, problem))
        };
        TickResult { map_version, answers: forms.into_iter().enumerate().map(answer).collect() }
    }
}
