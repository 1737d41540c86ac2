//! The kinds of request that a tick takes.

use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::answers::TickAnswer;
use super::request::{Request, batch, crowd, question};
use crate::http::json::{Document, schema};
use crate::http::problem::{Code, Problem};
use crate::http::wire::batch::{BatchRequest, BatchResult};
use crate::http::wire::crowd::{MovesRequest, MovesResult, PackedMovesRequest, PackedMovesResult};
use crate::http::wire::path::PathResult;
use crate::http::wire::query::{PathRequest, QueryFields};
use crate::http::wire::questions::{
    CheckRequest, FlowFieldRequest, MatrixRequest, NearestRequest, ReachableRequest, RegionsRequest, SightRequest,
    VisibleRequest,
};
use crate::http::wire::results::{
    CheckResult, FlowFieldResult, MatrixResult, NearestResult, ReachableResult, RegionsResult, SightResult,
    VisibleResult,
};

/// Declares each kind by its key, the schemas of its route's body and answer, and the function that reads the body.
macro_rules! kinds {
    ($($key:ident: $body:ident => $result:ident, $reader:expr;)+) => {
        /// Has one key, whose value is the body of the route of that name.
        #[derive(Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        // OpenAPI Generator's TypeScript client has a `TickRequest` of its own.
        #[schema(as = TickQuestion)]
        pub struct RequestBody<'a> {
            $(#[serde(borrow)] #[schema(value_type = Option<$body>)] $key: Option<&'a RawValue>,)+
        }

        impl RequestBody<'_> {
            /// Reads the request, which is part of `tick`.
            pub(super) fn read(&self, tick: Document<'_>) -> Result<Request, Problem> {
                let key = only_key(&[$((stringify!($key), self.$key.is_some())),+])?;
                let request = match self {
                    $(Self { $key: Some(value), .. } => $reader(key, tick.part(value, "the request's value")),)+
                    _ => unreachable!("it has one key"),
                };
                request.map_err(|problem| problem.at(format!("/{key}")))
            }
        }

        schema!(TickAnswer as "TickAnswer" using $($result,)+ Problem: {
            "description": "Has one key: the request's, with the answer of the route of that name, or else `error`.",
            "type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": false,
            "properties": {
                $((stringify!($key)): {"$ref": format!("#/components/schemas/{}", $result::name())},)+
                "error": {"$ref": "#/components/schemas/Problem"}
            }
        });
    };
}

kinds! {
    path: PathRequest => PathResult, question(QueryFields::into_question);
    paths: BatchRequest => BatchResult, batch;
    moves: MovesRequest => MovesResult, crowd::<MovesRequest>;
    packed_moves: PackedMovesRequest => PackedMovesResult, crowd::<PackedMovesRequest>;
    reachable: ReachableRequest => ReachableResult, question(ReachableRequest::into_question);
    flow_field: FlowFieldRequest => FlowFieldResult, question(FlowFieldRequest::into_question);
    matrix: MatrixRequest => MatrixResult, question(MatrixRequest::into_question);
    line_of_sight: SightRequest => SightResult, question(SightRequest::into_question);
    visible: VisibleRequest => VisibleResult, question(VisibleRequest::into_question);
    nearest: NearestRequest => NearestResult, question(NearestRequest::into_question);
    check: CheckRequest => CheckResult, question(CheckRequest::into_question);
    regions: RegionsRequest => RegionsResult, question(RegionsRequest::into_question);
}

/// Takes each key with whether a request has it. Returns the one that it has.
fn only_key(keys: &[(&'static str, bool)]) -> Result<&'static str, Problem> {
    let mut given = keys.iter().filter(|key| key.1).map(|key| key.0);
    let detail = match (given.next(), given.next()) {
        (Some(key), None) => return Ok(key),
        (Some(one), Some(other)) => {
            format!("the request has both `{one}` and `{other}`; make each a request of its own")
        }
        (None, _) => {
            let names: Vec<&str> = keys.iter().map(|key| key.0).collect();
            format!("the request is empty; it needs one of: {}", names.join(", "))
        }
    };
    Err(Problem::new(Code::InvalidField, detail))
}
