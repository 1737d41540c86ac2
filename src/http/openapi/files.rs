//! The part of the description that is about uploading a map file.

use serde_json::{Value, json};
use utoipa::PartialSchema;
use utoipa::openapi::RefOr;
use utoipa::openapi::path::Operation;

use super::{parameter, piece};
use crate::http::wire::upload::MapUpload;
use crate::import::{FILE_OPTIONS, FileFormat, ValueKind};

/// The fields of a JSON upload that the query string cannot have.
const BODY_ONLY: [&str; 8] = ["grid", "width", "height", "blocked", "origin", "profiles", "links", "fences"];
/// The schemas of the fields that are JSON text in a query string.
const STRUCTURED: [&str; 3] =
    ["#/components/schemas/Costs", "#/components/schemas/Terrains", "#/components/schemas/Transitions"];

/// An upload may be a map file, whose settings and options go in the query string.
pub fn add(operation: &mut Operation) {
    if let Some(RefOr::T(body)) = &mut operation.request_body {
        let parts = json!({"$ref": "#/components/schemas/MapFiles"});
        // `additionalProperties` says nothing about a string. It is here because OpenAPI Generator imports a schema
        // that only forms refer to, but does not generate it.
        let file = json!({"type": "string", "format": "binary", "additionalProperties": parts});
        body.content.insert("application/octet-stream".into(), piece(json!({"schema": file})));
        body.content.insert("multipart/form-data".into(), piece(json!({"schema": parts})));
    }
    let parameters = operation.parameters.get_or_insert_default();
    let body = json!(MapUpload::schema());
    let fields = body["properties"].as_object().into_iter().flatten();
    for (name, field) in fields.filter(|(name, _)| !BODY_ONLY.contains(&name.as_str())) {
        let (description, schema) = in_query_string(field);
        parameters.push(parameter("query", name, description, schema));
    }
    parameters.extend(
        FILE_OPTIONS.iter().map(|option| parameter("query", option.name, option.about, schema_of(option.value))),
    );
}

/// Returns the description and the schema of the query parameter that stands for an optional field of the body.
fn in_query_string(field: &Value) -> (&'static str, Value) {
    let named = field["oneOf"].as_array().and_then(|cases| cases.iter().find_map(|case| case["$ref"].as_str()));
    match named {
        _ if named.is_some_and(|name| STRUCTURED.contains(&name)) || field["type"][0] == "array" => {
            ("As in a JSON body, and written as JSON.", json!({"type": "string"}))
        }
        Some(name) => ("As in a JSON body.", json!({"$ref": name})),
        None => {
            let schema = json!({"type": field["type"][0], "minimum": field["minimum"], "maximum": field["maximum"]});
            ("As in a JSON body.", schema)
        }
    }
}

fn schema_of(value: ValueKind) -> Value {
    match value {
        ValueKind::Flag => json!({"type": "boolean"}),
        ValueKind::Number => json!({"type": "number"}),
        ValueKind::Count => json!({"type": "integer", "minimum": 1}),
        ValueKind::Text => json!({"type": "string"}),
        ValueKind::Repeated => json!({"type": "array", "items": {"type": "string"}}),
        ValueKind::Format => {
            json!({"type": "string", "enum": ([&["json"], &FileFormat::ALL.map(FileFormat::name)[..]].concat())})
        }
    }
}
