//! Many path queries in one request: merging each with the defaults, and writing the results.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::context::{QueryBody, QueryContext};
use super::form::ResultForm;
use super::path::PathResult;
use super::query::QueryFields;
use super::results::QueryResult;
use super::rule_defaults::{RuleDefaults, check_copied_costs};
use super::sources::{FieldSources, LeftOut};
use crate::engine::{Answer, Fault, Query, Question, Status};
use crate::http::json::Document;
use crate::http::problem::Problem;
use crate::service::{Batch, Error};

/// Path queries that are all answered on one version of the map.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({
    "defaults": {"goal": [3, 0], "format": "waypoints"},
    "queries": [{"start": [0, 0]}, {"start": [0, 2]}]
})))]
pub struct BatchRequest {
    /// Fills in what a query leaves out. A query's `obstacles` and `penalties` add to these, and its `costs` lie
    /// over these.
    defaults: Option<QueryFields>,
    // They are boxed, as their many fields are slow to move.
    #[schema(value_type = Vec<QueryFields>)]
    #[expect(clippy::vec_box)]
    queries: Vec<Box<QueryFields>>,
}

/// A [`BatchRequest`] that has a fault. Its queries are left unread, so that each can fail alone.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FaultyBatch<'a> {
    defaults: Option<QueryFields>,
    #[serde(borrow)]
    queries: Vec<&'a RawValue>,
}

/// A batch whose queries have the defaults filled in.
pub struct MergedBatch {
    pub batch: Batch,
    /// The highest that any query or the defaults ask for.
    pub min_version: Option<u64>,
    pub sources: FieldSources,
    /// See [`RuleDefaults::copied_costs`].
    pub copied_costs: usize,
}

impl MergedBatch {
    pub fn read(body: Document<'_>) -> Result<Self, Problem> {
        if let Some(BatchRequest { defaults, queries }) = body.read_if_sound() {
            return Ok(Self::new(defaults, queries.into_iter().map(Ok))?);
        }
        let FaultyBatch { defaults, queries } = body.read()?;
        Ok(Self::new(defaults, queries.into_iter().map(|query| body.part(query, "the query").read_fields()))?)
    }

    fn new(
        defaults: Option<QueryFields>,
        stated: impl ExactSizeIterator<Item = Result<Box<QueryFields>, Fault>>,
    ) -> Result<Self, Fault> {
        let mut defaults = defaults.unwrap_or_default();
        let mut sources = FieldSources::new(defaults.stated());
        let goals = defaults.take_goals().map_err(|fault| fault.at("/defaults"))?;
        let QueryContext { rules, overlay, timeout_ms, mut min_version } = defaults.take_context();
        let (mut rules, mut queries) = (RuleDefaults::new(rules), Vec::with_capacity(stated.len()));
        for fields in stated {
            sources.add(fields.as_deref().map(|fields| LeftOut::of(fields.stated())).unwrap_or_default());
            queries.push(fields.and_then(|mut fields| {
                let question = Question::Path(fields.take_path_query(&defaults, goals.as_ref())?);
                let own = fields.take_context();
                min_version = min_version.max(own.min_version);
                let timeout_ms = own.timeout_ms.or(timeout_ms);
                Ok(Query { rules: rules.merge(own.rules), overlay: own.overlay, timeout_ms, question })
            }));
            check_copied_costs(rules.copied_costs()).map_err(|fault| fault.at("/queries"))?;
        }
        Ok(Self { batch: Batch { overlay, queries }, min_version, sources, copied_costs: rules.copied_costs() })
    }
}

/// Locates what refused a whole batch. Of its fields, only the defaults' obstacles and penalties can do that.
pub fn locate_refusal(problem: Problem) -> Problem {
    if matches!(problem.field(), Some("obstacles" | "penalties")) { problem.at("/defaults") } else { problem }
}

/// One result for each query, in the same order.
#[derive(Serialize, ToSchema)]
pub struct BatchResult {
    map_version: u64,
    results: Vec<BatchEntry>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum BatchEntry {
    Answered(QueryResult),
    Failed { status: &'static str, error: Problem },
}

/// The status of a query that was refused.
const FAILED: &str = "error";

/// One object with the fields of both variants, as generated clients cannot read a union.
impl PartialSchema for BatchEntry {
    fn schema() -> RefOr<Schema> {
        let (RefOr::T(Schema::Object(mut entry)), RefOr::T(Schema::Object(mut status))) =
            (PathResult::schema(), Status::schema())
        else {
            unreachable!("both are plain schemas")
        };
        status.enum_values.get_or_insert_default().push(FAILED.into());
        status.description = Some("As for one path, or `error` if the query was refused.".into());
        entry.description = Some("The answer to one query of a batch, or only `status` and `error`.".into());
        entry.properties.insert("status".into(), status.into());
        entry.properties.insert("error".into(), Ref::from_schema_name(Problem::name()).into());
        entry.required = vec!["status".into()];
        entry.into()
    }
}

impl ToSchema for BatchEntry {}

impl BatchResult {
    pub fn new(answers: Vec<Result<Answer, Error>>, map_version: u64, sources: &FieldSources) -> Self {
        let entry = |(index, answer)| match answer {
            Ok(answer) => BatchEntry::Answered(QueryResult::new(answer, map_version, ResultForm::Plain)),
            Err(error) => {
                let error = sources.locate(Problem::from(error).at(format!("/queries/{index}")));
                BatchEntry::Failed { status: FAILED, error }
            }
        };
        Self { map_version, results: answers.into_iter().enumerate().map(entry).collect() }
    }
}
