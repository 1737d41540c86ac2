//! What a tick takes and refuses, and the limits that count over all of it.

use serde_json::{Value, json};

use super::{MAP, assert_contains, serving, yard};
use crate::support::Server;

const TICK: &str = "/maps/m/tick";

/// Its answer has four points.
fn short_path() -> Value {
    json!({"path": {"start": [0, 2], "goal": [3, 2]}})
}

fn short_paths(count: usize) -> Value {
    json!({"paths": {"queries": vec![&short_path()["path"]; count]}})
}

fn wall() -> Value {
    json!({"set": [{"area": [0, 0], "terrain": "#"}]})
}

/// Sends the requests with an edit. Returns the key of each answer, or the code and the pointer of its error.
#[track_caller]
fn outcomes(server: &Server, requests: Value) -> Vec<String> {
    let answers = server.post(TICK, &json!({"edit": wall(), "requests": requests})).expect(200)["answers"].take();
    let outcome = |answer: &Value| match Vec::from_iter(answer.as_object().unwrap())[..] {
        [(key, error)] if key == "error" => format!("{} {}", error["code"], error["pointer"]).replace('"', ""),
        [(key, _)] => key.clone(),
        _ => panic!("not one key: {answer}"),
    };
    answers.as_array().unwrap().iter().map(outcome).collect()
}

#[test]
fn a_tick_needs_neither_an_edit_nor_a_request() {
    let server = serving(&[], &yard());
    let uploaded = super::version(&server);
    for (body, is_new) in [
        (json!({}), false),
        (json!({"edit": null, "requests": []}), false),
        (json!({"edit": {}}), false),
        (json!({"edit": wall(), "requests": null}), true),
    ] {
        let (reply, version) = (server.post(TICK, &body), super::version(&server));
        assert_eq!(version > uploaded, is_new);
        assert_eq!(reply.expect(200), json!({"map_version": version, "answers": []}));
        assert_eq!(reply.header("etag"), Some(&*format!("\"{version}\"")));
    }
}

#[test]
fn a_bad_request_is_named_and_spoils_no_other() {
    let server = serving(&[], &yard());
    let good = &short_path()["path"];
    for (request, code, pointer, cause) in [
        (json!({}), "invalid_field", "", "needs one of: path, paths, "),
        (json!({"path": null}), "invalid_field", "", "needs one of"),
        (json!({"path": good, "nearest": {"point": [0, 0]}}), "invalid_field", "", "both `path` and `nearest`"),
        (json!({"flow-field": {}}), "invalid_field", "/flow-field", "did you mean `flow_field`?"),
        (json!({"trace": good}), "invalid_field", "/trace", "not a known field"),
        (json!("path"), "invalid_field", "", "the request must be an object"),
        (json!(null), "invalid_field", "", "the request must be an object"),
        (json!({"path": [0, 0]}), "invalid_field", "/path", "must be an object"),
        (json!({"path": {"start": [0.5, 0]}}), "invalid_field", "/path/start", "whole numbers"),
        (json!({"path": {"start": [0, 0]}}), "invalid_field", "/path/goal", "is missing"),
        (json!({"nearest": {"point": [9, 0]}}), "out_of_bounds", "/nearest/point", "outside the map"),
        (json!({"nearest": {"point": [0, 0], "profile": "x"}}), "invalid_field", "/nearest/profile", "no profile"),
        (
            json!({"nearest": {"point": [0, 0], "min_version": super::FUTURE}}),
            "version_not_reached",
            "/nearest",
            "min_version is",
        ),
        (
            json!({"paths": {"defaults": {"obstacles": [[0, 0, 0, 1]]}, "queries": [good, good]}}),
            "invalid_field",
            "/paths/defaults/obstacles/0",
            "at least 1",
        ),
    ] {
        for edit in [Value::Null, wall()] {
            let tick = json!({"edit": edit, "requests": [short_path(), request, short_paths(1)]});
            let answers = server.post(TICK, &tick).expect(200)["answers"].take();
            let error = json!({"error": {"code": code, "pointer": format!("/requests/1{pointer}")}});
            assert_contains(&answers, &json!([{"path": {"cost": 30}}, error, {"paths": {"results": [{"cost": 30}]}}]));
            assert!(answers[1]["error"]["detail"].as_str().unwrap().contains(cause), "{answers}");
        }
    }
    let text =
        r#"{"requests": [{"check": {"paths": []}, "check": {"paths": []}}, {"nearest": {"point": [1e999, 0]}}]}"#;
    let errors = ["/requests/0/check", "/requests/1/nearest/point/0"].map(|at| json!({"error": {"pointer": at}}));
    assert_contains(&server.send("POST", TICK, text).expect(200)["answers"], &json!(errors));
}

#[test]
fn a_refused_tick_changes_nothing() {
    let server = serving(&["--max-batch", "2"], &yard());
    let paint = |area: Value, terrain: Value| json!({"set": [wall()["set"][0], {"area": area, "terrain": terrain}]});
    for (tick, status, code, pointer) in [
        (json!({"edit": paint(json!([9, 0]), json!("#"))}), 422, "out_of_bounds", "/edit/set/1/area"),
        (json!({"edit": paint(json!([1, 0]), json!("x"))}), 422, "unknown_terrain", "/edit/set/1/terrain"),
        (json!({"edit": {"set": [{"at": [0, 0], "grid": ["#", ""]}]}}), 422, "invalid_map", "/edit/set/0/grid/1"),
        (json!({"edit": {"ttl_seconds": 1e12}}), 422, "invalid_field", "/edit/ttl_seconds"),
        (json!({"edit": [], "requests": [short_path()]}), 422, "invalid_field", "/edit"),
        (json!({"edit": wall(), "requests": short_path()}), 422, "invalid_field", "/requests"),
        (json!({"edit": wall(), "request": []}), 422, "invalid_field", "/request"),
        (json!({"edit": wall(), "timeout_ms": -1}), 422, "invalid_field", "/timeout_ms"),
        (json!({"edit": wall(), "requests": vec![short_path(); 3]}), 413, "too_large", "/requests"),
    ] {
        assert_eq!(server.post(TICK, &tick).problem(status, code, "")["pointer"], pointer, "{tick}");
    }
    let tick = json!({"edit": wall(), "requests": [short_path()]});
    let version = super::version(&server);
    let at_version = format!("at version {version}");
    server.with_header("if-match", "\"7\"").post(TICK, &tick).problem(412, "version_mismatch", &at_version);
    server.post("/maps/other/tick", &tick).problem(404, "map_not_found", "other");
    server.post("/maps/other/tick", &json!({})).problem(404, "map_not_found", "other");
    server.send("POST", TICK, tick.to_string().replace("[3,2]", "[3,2")).problem(400, "malformed_body", "line 1");
    for edit in [Value::Null, wall()] {
        server.post(TICK, &json!({"edit": edit, "min_version": version + 1})).problem(
            409,
            "version_not_reached",
            &at_version,
        );
    }
    assert_contains(&server.get(MAP).expect(200), &json!({"version": version, "blocked_cells": 2}));

    // The lists of an edit are not those of a query.
    let long = json!({"edit": {"set": vec![&wall()["set"][0]; 3]}, "min_version": version});
    let answer = server.with_header("if-match", &format!("\"{version}\"")).post(TICK, &long).expect(200);
    assert!(answer["map_version"].as_u64() > Some(version));
}

#[test]
fn the_batch_limit_counts_over_the_whole_tick() {
    let server = serving(&["--max-batch", "6"], &yard());
    let sight = |count| json!({"line_of_sight": {"from": [0, 2], "to": vec![[1, 1]; count]}});
    assert_eq!(outcomes(&server, json!([short_paths(3), sight(2), short_path()])), ["paths", "line_of_sight", "path"]);
    assert_eq!(
        outcomes(&server, json!([short_paths(4), short_paths(3), sight(3), short_paths(7), sight(2)])),
        [
            "paths",
            "too_large /requests/1/paths",
            "too_large /requests/2/line_of_sight",
            "too_large /requests/3/paths/queries",
            "line_of_sight"
        ]
    );
    // Far past the limit, the rest is not even read.
    let requests = json!([sight(5), sight(6), sight(6), sight(6), short_path()]);
    assert_eq!(outcomes(&server, requests)[3..], ["too_large /requests/3/line_of_sight", "too_large /requests/4"]);
}

#[test]
fn the_answer_limit_counts_over_the_whole_tick() {
    let server = serving(&["--max-answer-cells", "16"], &yard());
    let field = json!({"flow_field": {"goal": [4, 0]}});
    assert_eq!(outcomes(&server, json!([field, {"nearest": {"point": [0, 0]}}])), ["flow_field", "nearest"]);
    assert_eq!(
        outcomes(&server, json!([short_paths(2), field, short_paths(3), short_paths(2), short_path()])),
        [
            "paths",
            "too_large /requests/1/flow_field",
            "too_large /requests/2/paths",
            "paths",
            "too_large /requests/4/path"
        ]
    );
}

#[test]
fn sets_of_rules_count_over_the_whole_tick() {
    let server = serving(&[], &yard());
    let batch = |lengths: std::ops::RangeInclusive<u32>| {
        let queries: Vec<Value> = lengths.map(|length| json!({"straight_cost": length})).collect();
        json!({"paths": {"defaults": short_path()["path"], "queries": queries}})
    };
    let nearest = |length: u32| json!({"nearest": {"point": [0, 0], "straight_cost": length}});
    assert_eq!(
        outcomes(&server, json!([batch(1..=10), batch(21..=27), batch(5..=16), nearest(17), nearest(16)])),
        ["paths", "too_large /requests/1/paths/queries", "paths", "too_large /requests/3/nearest", "nearest"]
    );
}

#[test]
fn the_obstacles_of_one_batch_are_not_those_of_another() {
    let server = serving(&[], &yard());
    let shut = json!({"paths": {"defaults": {"obstacles": [[2, 2]]}, "queries": [short_path()["path"]]}});
    let tick = json!({"requests": [shut, short_paths(0), short_paths(1), short_path(), shut]});
    let batch = |cost: Value| json!({"paths": {"results": [{"cost": cost}]}});
    let (shut, open) = (batch(Value::Null), batch(json!(30)));
    let expected = json!([shut, {"paths": {"results": []}}, open, {"path": {"cost": 30}}, shut]);
    assert_contains(&server.post(TICK, &tick).expect(200)["answers"], &expected);
}
