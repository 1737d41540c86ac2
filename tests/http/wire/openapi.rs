//! The committed `openapi.yaml` is the one that the server generates, and what it says is true.

use std::fs;

use serde_json::{Value, json};

use super::{PATH, assert_contains, serving, yard};
use crate::support::Server;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml");

#[test]
fn the_committed_file_is_up_to_date() {
    let reply = Server::start(&[]).get("/openapi.yaml");
    assert_eq!(reply.status, 200);
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(FILE, &reply.body).unwrap();
    }
    let is_current = fs::read_to_string(FILE).unwrap().lines().eq(reply.text().lines());
    assert!(is_current, "openapi.yaml is stale; run: UPDATE_OPENAPI=1 cargo test --test http openapi");
}

#[test]
fn every_reference_leads_somewhere() {
    let text = Server::start(&[]).get("/openapi.yaml").text();
    let (_, components) = text.split_once("\ncomponents:\n").unwrap();
    let names: Vec<&str> = text.lines().filter_map(|line| line.split_once("$ref: ")?.1.rsplit('/').next()).collect();
    assert!(names.len() > 100);
    for name in names.iter().map(|name| name.trim_end_matches('\'')) {
        assert!(components.contains(&format!("\n    {name}:\n")), "{name} is not defined");
    }
}

fn description() -> Value {
    yaml_serde::from_str(&Server::start(&[]).get("/openapi.yaml").text()).unwrap()
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// A server that holds the example upload as the example id, and takes the keys `writer` and `reader`.
fn serving_the_example(api: &Value) -> Server {
    let server = Server::start(&["--api-keys", "writer", "--read-keys", "reader"]);
    server.with_key("writer").put("/maps/demo", &api["components"]["schemas"]["MapUpload"]["examples"][0]).expect(201);
    server
}

/// The body that Swagger UI offers for an operation.
fn example_request(api: &Value, operation: &Value) -> String {
    let content = &operation["requestBody"]["content"]["application/json"];
    let of_schema = || api.pointer(&content["schema"]["$ref"].as_str()?[1..]).map(|schema| &schema["examples"][0]);
    content.get("example").or_else(of_schema).map(Value::to_string).unwrap_or_default()
}

/// Blanks what differs from run to run: times, versions, random ids, memos, and all that depends on whether the index is built yet.
fn steady(value: &Value) -> Value {
    let field = |(name, value): (&String, &Value)| match (name.as_str(), value) {
        ("stats" | "index" | "expires_at" | "memo" | "memos", Value::Object(_) | Value::String(_)) => {
            (name.clone(), json!("…"))
        }
        ("version" | "map_version", Value::Number(_)) => (name.clone(), json!("…")),
        ("id", Value::String(id)) if id.len() == 32 => (name.clone(), json!("…")),
        _ => (name.clone(), steady(value)),
    };
    match value {
        Value::Object(object) => object.iter().map(field).collect(),
        Value::Array(items) => items.iter().map(steady).collect(),
        _ => value.clone(),
    }
}

#[test]
fn each_example_request_gets_its_example_answer() {
    let (api, mut compared) = (description(), 0);
    for (path, methods) in fields(&api["paths"]) {
        for (method, operation) in fields(methods) {
            let path = path.replace("{id}", operation["parameters"][0]["example"].as_str().unwrap_or("{id}"));
            let server = serving_the_example(&api);
            let reply = server.with_key("writer").send(&method.to_uppercase(), &path, example_request(&api, operation));
            assert!(reply.status < 300, "{method} {path}: {reply:?}");
            if let Some(content) = operation["responses"][reply.status.to_string()]["content"].get("application/json") {
                let (answer, example) = (steady(&reply.json()), steady(&content["example"]));
                assert_contains(&answer, &example);
                assert_contains(&example, &answer);
                compared += 1;
            }
        }
    }
    assert!(compared >= 21, "{compared}");
}

#[test]
fn each_error_has_an_example_of_its_own_status() {
    let api = description();
    let example =
        |name: &str| api["components"]["responses"][name]["content"]["application/problem+json"]["example"].clone();
    for (name, _) in fields(&api["components"]["responses"]) {
        assert_eq!(&format!("Problem{}", example(name)["status"]), name);
    }
    let server = serving_the_example(&api);
    let writer = server.with_key("writer");
    let replies = [
        writer.send("POST", "/maps/demo/path", "{"),
        server.get("/maps"),
        server.with_key("reader").delete("/maps/demo"),
        writer.get("/maps/cave"),
        writer.post(
            "/maps/demo/path",
            &json!({"start": [0, 0], "goal": [3, 0], "min_version": 9_000_000_000_000_000_u64}),
        ),
        writer.with_header("if-match", "\"7\"").delete("/maps/demo"),
        writer.put("/maps/demo", &json!({"width": 60_000, "height": 60_000})),
        writer.post("/maps/demo/path", &json!({"start": [0, 0], "goal": [9, 9]})),
    ];
    let [shown, real] = [
        &api["paths"]["/maps/{id}"]["get"]["responses"]["200"]["content"]["application/json"]["example"],
        &writer.get("/maps/demo").json(),
    ]
    .map(|info| info["version"].to_string());
    for reply in replies {
        let answer: Value = serde_json::from_str(&reply.text().replace(&real, &shown)).unwrap();
        assert_eq!(answer, example(&format!("Problem{}", reply.status)));
    }
}

/// Client generators make code that does not compile from a union, unless it only adds null.
#[test]
fn each_field_has_one_type() {
    fn check(value: &Value) {
        for cases in ["type", "oneOf", "anyOf"].iter().filter_map(|key| value[key].as_array()) {
            assert_eq!(cases.iter().filter(|case| *case != "null" && case["type"] != "null").count(), 1, "{value}");
        }
        fields(value).map(|(_, inner)| inner).chain(value.as_array().into_iter().flatten()).for_each(check);
    }
    check(&description());
}

#[test]
fn digits_are_directions_in_a_field_of_their_own() {
    let server = serving(&[], &yard());
    for (goal, text) in [([2, 2], "43"), ([2, 0], "")] {
        let ask = |format| server.post(PATH, &json!({"start": [0, 1], "goal": goal, "format": format})).expect(200);
        let (digits, directions) = (ask("digits"), ask("directions"));
        assert_eq!((digits.get("digits"), digits.get("path")), (Some(&json!(text)), None));
        assert_eq!((directions.get("path"), directions.get("digits")), (Some(&json!(text)), None));
    }
}
