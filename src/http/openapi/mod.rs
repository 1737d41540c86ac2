//! `openapi.yaml`: what the handlers declare, completed with what many of them share.

mod examples;
mod files;

use axum::body::Bytes;
use axum::http::{Method, header};
use axum::routing::{MethodRouter, get};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use utoipa::openapi::path::{Operation, Parameter, ParameterIn, Paths};
use utoipa::openapi::{Components, OpenApi, Ref, RefOr, Schema};

use super::auth::Access;
use super::problem::{Code, PROBLEM_JSON};

const ABOUT: &str = "Upload a grid once, then ask for exact cheapest paths on it.

A point is `[x, y]`: x is the column and y the row. Bodies may have any `Content-Type`, and may be gzipped. An \
optional field may be `null`, and an enum's value may be in any letter case. An unknown or repeated field is refused. \
Every error is `application/problem+json`.

Each field is described with one type, for the sake of generated clients, and its description names any other \
spelling. The examples are all about one map: upload the example of `PUT /maps/demo` first.";

const ID_PATTERN: &str = "^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$";

/// The route that serves the whole description, given the handlers' part of it.
pub fn serve<S: Clone + Send + Sync + 'static>(mut api: OpenApi) -> MethodRouter<S> {
    complete(&mut api);
    let yaml = Bytes::from(api.to_yaml().expect("the description has only text, numbers, lists and maps"));
    get(async move || ([(header::CONTENT_TYPE, "application/yaml; charset=utf-8")], yaml))
}

/// A piece of the description, written as it will appear.
fn piece<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).expect("a valid piece of OpenAPI")
}

fn complete(api: &mut OpenApi) {
    api.info = piece(json!({
        "title": "gridway",
        "version": env!("CARGO_PKG_VERSION"),
        "description": ABOUT,
        "license": {"name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE")}
    }));
    api.tags = piece(json!([
        {"name": "maps", "description": "Store, read and change maps."},
        {"name": "paths", "description": "Find cheapest paths."},
        {"name": "questions", "description": "Move ranges, flow fields and more. One that runs out of time is a 503."},
        {"name": "service", "description": "Health and metrics."}
    ]));
    let components = api.components.get_or_insert_default();
    let key = json!({"type": "http", "scheme": "bearer", "description": "Needed only if the server has keys."});
    components.security_schemes.insert("key".into(), piece(key));
    add_problems(components);
    components.schemas.insert("MapFiles".into(), map_files());
    components.schemas.values_mut().for_each(drop_needless_nulls);
}

/// Describes a request's optional field of a named type as that type, and not as a union of it and null. Requests are
/// the objects that refuse unknown fields.
///
/// Other optional fields stay nullable. If they were not, C# clients would send `false` for each flag that is not set,
/// and Java clients `[]` for each list. A list of a named type is spared that only if its field has a description.
fn drop_needless_nulls(schema: &mut RefOr<Schema>) {
    if let RefOr::T(Schema::Object(object)) = schema
        && object.additional_properties.is_some()
    {
        object.properties.values_mut().for_each(drop_null);
    }
}

fn drop_null(schema: &mut RefOr<Schema>) {
    if let RefOr::T(Schema::OneOf(cases)) = schema {
        *schema = cases.items.iter().find(|case| matches!(case, RefOr::Ref(_))).expect("a named type").clone();
    }
}

fn binary() -> Value {
    json!({"type": "string", "format": "binary"})
}

fn map_files() -> RefOr<Schema> {
    piece(json!({
        "description": "A map file, and in `files` those that it names, such as tilesets. These are matched by their \
            file names, so their parts may have any other name too.",
        "type": "object", "required": ["map"],
        "properties": {"map": binary(), "files": {"type": "array", "items": binary()}}
    }))
}

fn problem_name(status: u16) -> String {
    format!("Problem{status}")
}

/// An answer for each status that an error can have, which names its codes.
fn add_problems(components: &mut Components) {
    for codes in Code::ALL.chunk_by(|a, b| a.status() == b.status()) {
        let line = |code: &Code| format!("`{}`: {}.", json!(code).as_str().unwrap_or_default(), code.title());
        let mut response = json!({
            "description": codes.iter().map(line).collect::<Vec<_>>().join("\n\n"),
            "content": {PROBLEM_JSON: {
                "schema": {"$ref": "#/components/schemas/Problem"},
                "example": examples::problem(codes[0].status())
            }}
        });
        if codes[0].status() == 503 {
            response["headers"] = json!({"Retry-After": {"description": "Seconds.", "schema": {"type": "integer"}}});
        }
        components.responses.insert(problem_name(codes[0].status()), piece(response));
    }
    components.responses.remove(&problem_name(Code::MethodNotAllowed.status()));
}

/// One method of one route.
pub struct Endpoint {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    /// The names of the query parameters that it takes.
    pub parameters: Vec<&'static str>,
}

/// Adds to the operations in `paths` what follows from their method, path and `access`. Returns their endpoints.
pub fn describe(paths: &mut Paths, access: Access) -> Vec<Endpoint> {
    let mut endpoints = Vec::new();
    for (path, item) in &mut paths.paths {
        let operations = [
            (Method::GET, &mut item.get),
            (Method::POST, &mut item.post),
            (Method::PUT, &mut item.put),
            (Method::PATCH, &mut item.patch),
            (Method::DELETE, &mut item.delete),
        ];
        for (method, operation) in operations {
            let Some(operation) = operation else { continue };
            // Routes last as long as the process, and a metric's label then costs no copy.
            let mut endpoint = Endpoint { method, path: path.clone().leak(), access, parameters: Vec::new() };
            endpoint.complete(operation);
            for parameter in operation.parameters.iter().flatten() {
                if let RefOr::T(Parameter { name, parameter_in: ParameterIn::Query, .. }) = parameter {
                    endpoint.parameters.push(name.clone().leak());
                }
            }
            endpoints.push(endpoint);
        }
    }
    endpoints
}

impl Endpoint {
    fn complete(&self, operation: &mut Operation) {
        let is_write = self.access == Access::Write || self.path.ends_with("/tick");
        let is_query = self.method == Method::POST && self.access != Access::Write;
        let (of_maps, has_id) = (self.path.starts_with("/maps"), self.path.contains("{id}"));
        let (has_key, has_body) = (self.access != Access::Public, operation.request_body.is_some());
        let reads_map = has_id && self.method == Method::GET;
        let statuses = [
            (&[400, 408, 413][..], has_body),
            (&[401], has_key),
            (&[403], true),
            (&[404], has_id),
            (&[409], is_query || reads_map || self.path.ends_with("/clones")),
            (&[412], has_id),
            (&[422], has_key),
            (&[500, 503], of_maps),
            (&[507], is_write),
        ];
        for status in statuses.into_iter().filter(|(_, applies)| *applies).flat_map(|(statuses, _)| statuses) {
            let problem = Ref::from_response_name(problem_name(*status));
            operation.responses.responses.entry(status.to_string()).or_insert(RefOr::Ref(problem));
        }
        operation.security = piece(if has_key { json!([{}, {"key": []}]) } else { json!([{}]) });
        examples::add(operation);
        plain_bodies(operation);
        if has_id {
            add_id(operation, is_write);
        }
        if matches!((self.method.as_str(), self.path), ("POST", "/maps") | ("PUT", _)) {
            files::add(operation);
        }
        if is_write || reads_map {
            add_version_headers(operation);
        }
        if reads_map {
            add_not_modified(operation);
        }
    }
}

/// Gives an optional body one type, and an answer that is a file its type.
fn plain_bodies(operation: &mut Operation) {
    if let Some(RefOr::T(body)) = &mut operation.request_body {
        body.content
            .values_mut()
            .filter_map(examples::inline)
            .flat_map(|content| &mut content.schema)
            .for_each(drop_null);
    }
    if let Some(RefOr::T(answer)) = operation.responses.responses.get_mut("200")
        && let Some(image) = answer.content.get_mut("image/png")
    {
        *image = piece(json!({"schema": binary()}));
    }
}

fn parameter(place: &str, name: &str, description: &str, schema: Value) -> RefOr<Parameter> {
    RefOr::T(piece(json!({"in": place, "name": name, "required": false, "description": description, "schema": schema})))
}

fn add_id(operation: &mut Operation, is_write: bool) {
    let parameters = operation.parameters.get_or_insert_default();
    parameters.retain(|known| !matches!(known, RefOr::T(known) if known.name == "id"));
    let id = json!({
        "in": "path", "name": "id", "required": true, "description": "The map's id.",
        "schema": {"type": "string", "pattern": ID_PATTERN}, "example": examples::MAP_ID
    });
    parameters.insert(0, RefOr::T(piece(id)));
    if is_write {
        let text = || json!({"type": "string"});
        parameters.extend([
            parameter("header", "If-Match", "Gives 412 unless the map has this `ETag`, such as `\"7\"`.", text()),
            parameter("header", "If-None-Match", "`*` writes only if there is no such map.", text()),
        ]);
    }
}

fn add_version_headers(operation: &mut Operation) {
    let header = |description: &str| piece(json!({"description": description, "schema": {"type": "string"}}));
    for (status, response) in &mut operation.responses.responses {
        let (RefOr::T(response), "200" | "201") = (response, status.as_str()) else { continue };
        response.headers.insert("ETag".into(), header("The map's version, in quotes."));
        if status == "201" {
            response.headers.insert("Location".into(), header("The map's path."));
        }
    }
}

fn add_not_modified(operation: &mut Operation) {
    let description = "Gives 304 if the map still has this `ETag`, such as `\"7\"`.";
    operation.parameters.get_or_insert_default().push(parameter(
        "header",
        "If-None-Match",
        description,
        json!({"type": "string"}),
    ));
    operation.responses.responses.insert("304".into(), piece(json!({"description": "The map is at that version."})));
}
