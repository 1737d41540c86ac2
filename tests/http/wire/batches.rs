//! How a batch's queries combine with its defaults, and how they fail apart.

use std::f64::consts::SQRT_2;

use serde_json::{Value, json};

use super::{MAP, assert_contains, serving, yard};

const PATHS: &str = "/maps/m/paths";

#[test]
fn a_query_replaces_adds_to_or_merges_with_the_defaults() {
    let server = serving(&[], &json!({"grid": ["..~..", "....."], "costs": {".": 1, "~": 9}, "diagonal": "never"}));
    let defaults = json!({
        "start": [0, 0], "goals": [[4, 0]], "format": "directions", "costs": {".": 2},
        "obstacles": [[0, 1]], "penalties": [{"area": [1, 0], "cost": 100}]
    });
    let (queries, results): (Vec<_>, Vec<_>) = [
        (json!({}), json!({"cost": 112, "goal_index": 0})),
        (json!({"format": null, "goal": [1, 1]}), json!({"path": "35"})),
        (json!({"format": "cells", "start": [3, 0]}), json!({"path": [[3, 0], [4, 0]]})),
        (json!({"costs": {"~": 1}}), json!({"cost": 107, "path": "3333"})),
        (json!({"obstacles": [[2, 1]]}), json!({"cost": 115})),
        (json!({"obstacles": [[1, 0]]}), json!({"status": "no_path"})),
        (json!({"penalties": [{"area": [1, 0], "cost": 1}]}), json!({"cost": 113})),
        (json!({"straight_cost": 10}), json!({"cost": 1120})),
        (json!({}), json!({"cost": 112})),
    ]
    .into_iter()
    .unzip();
    let version = &server.get(MAP).expect(200)["version"];
    // The defaults come last here, as they may from any client whose objects have no order.
    let body = format!(r#"{{"queries": {}, "defaults": {defaults}}}"#, json!(queries));
    assert_contains(
        &server.send("POST", PATHS, body).expect(200),
        &json!({"map_version": version, "results": results}),
    );
}

#[test]
fn a_querys_straight_cost_resets_the_default_diagonal_cost() {
    let server = serving(&[], &json!({"width": 2, "height": 2}));
    let defaults = json!({"start": [0, 0], "goal": [1, 1], "straight_cost": 10, "diagonal_cost": 14});
    let (queries, results): (Vec<_>, Vec<_>) = [
        (json!({}), 14.0),
        (json!({"size": 1}), 14.0),
        (json!({"straight_cost": 12}), 12.0 * SQRT_2),
        (json!({"straight_cost": 1}), SQRT_2),
        (json!({"straight_cost": 12, "diagonal_cost": 13}), 13.0),
        (json!({"diagonal_cost": 15}), 15.0),
    ]
    .map(|(query, cost)| (query, json!({"cost": cost})))
    .into_iter()
    .unzip();
    let answer = server.post(PATHS, &json!({"defaults": defaults, "queries": queries})).expect(200);
    assert_contains(&answer["results"], &json!(results));
}

#[test]
fn each_refused_default_is_pointed_at_unless_the_query_states_it() {
    let server = serving(&[], &yard());
    for (field, value) in [
        ("start", json!([9, 9])),
        ("in_sight", json!(true)),
        ("max_cost", json!(-1)),
        ("weight", json!(11)),
        ("profile", json!("nobody")),
        ("straight_cost", json!(0)),
        ("diagonal_cost", json!(1)),
        ("size", json!(17)),
    ] {
        let mut defaults = json!({"start": [0, 0], "goal": [4, 0]});
        defaults[field] = value.clone();
        let answer = server.post(PATHS, &json!({"defaults": defaults, "queries": [{}, {field: value}]})).expect(200);
        let results = ["/defaults", "/queries/1"].map(|at| json!({"error": {"pointer": format!("{at}/{field}")}}));
        assert_contains(&answer["results"], &json!(results));
    }
}

#[test]
fn a_bad_query_spoils_no_other() {
    let server = serving(&["--max-batch", "20"], &yard());
    let too_many = format!(r#"{{"obstacles": {}}}"#, json!(vec![[1, 1]; 21]));
    let bad = [
        (r#"{"start": [0.5, 0]}"#, "invalid_field", "/queries/0/start"),
        (r#"{"strat": [0, 0], "more": {"a": [1]}}"#, "invalid_field", "/queries/2/strat"),
        (r#"{"range": 1, "range": 2}"#, "invalid_field", "/queries/4/range"),
        (r#"{"max_cost": 1e999}"#, "invalid_field", "/queries/6/max_cost"),
        ("7", "invalid_field", "/queries/8"),
        (r#"{"goal": [9, 9]}"#, "out_of_bounds", "/queries/10/goal"),
        (r#"{"size": 99}"#, "invalid_field", "/queries/12/size"),
        (r#"{"obstacles": [[0, 0, 0, 0]]}"#, "invalid_field", "/queries/14/obstacles/0"),
        (&too_many, "too_large", "/queries/16/obstacles"),
    ];
    let queries = bad.map(|(query, ..)| format!("{query}, {{}}")).join(", ");
    let body = format!(r#"{{"defaults": {{"start": [0, 0], "goal": [4, 0]}}, "queries": [{queries}]}}"#);
    let failed = |(_, code, pointer)| json!({"status": "error", "error": {"code": code, "pointer": pointer}});
    let results: Vec<Value> = bad.into_iter().flat_map(|query| [failed(query), json!({"cost": 68})]).collect();
    assert_contains(&server.send("POST", PATHS, body).expect(200)["results"], &json!(results));
}

#[test]
fn a_fault_in_the_defaults_points_at_them() {
    let server = serving(&[], &yard());
    let queries = json!([{"start": [0, 0]}, {"start": [0, 0], "goal": [4, 0]}, {"goal": [4, 0]}]);
    let batch = |defaults: Value| server.post(PATHS, &json!({"defaults": defaults, "queries": queries}));
    let results =
        json!([{"error": {"pointer": "/defaults/goal"}}, {"cost": 68}, {"error": {"pointer": "/queries/2/start"}}]);
    assert_contains(&batch(json!({"goal": [9, 9]})).expect(200)["results"], &results);
    for (defaults, pointer) in [
        (json!({"fromat": "none"}), "/defaults/fromat"),
        (json!({"goal": [0, 0], "goals": [[0, 0]]}), "/defaults/goals"),
        (json!({"penalties": [{"area": [0, 0], "cost": -1}]}), "/defaults/penalties/0/cost"),
    ] {
        assert_eq!(batch(defaults).problem(422, "invalid_field", "")["pointer"], pointer);
    }
    server.post(PATHS, &json!({})).problem(422, "invalid_field", "`queries` is missing");
    assert_eq!(server.post(PATHS, &json!({"queries": []})).expect(200)["results"], json!([]));
}

#[test]
fn any_query_may_ask_for_a_version() {
    let query = json!({"start": [0, 0], "goal": [4, 0], "min_version": super::FUTURE});
    serving(&[], &yard()).post(PATHS, &json!({"queries": [query]})).problem(
        409,
        "version_not_reached",
        &super::FUTURE.to_string(),
    );
}

#[test]
fn sixteen_sets_of_rules_are_the_most() {
    let server = serving(&[], &yard());
    let batch = |sets: usize, costs: &Value| {
        let queries: Vec<Value> = (0..1000).map(|index| json!({"straight_cost": 1 + index % sets})).collect();
        server.post(PATHS, &json!({"defaults": {"start": [0, 0], "goal": [1, 0], "costs": costs}, "queries": queries}))
    };
    let long_table: Value = (2..5000).map(|terrain| (terrain.to_string(), json!(1))).collect();
    for costs in [Value::Null, long_table] {
        assert_eq!(batch(16, &costs).expect(200)["results"][999]["cost"], 1 + 999 % 16);
        batch(17, &costs).problem(413, "too_large", "16");
        batch(1000, &costs).problem(413, "too_large", "16");
    }
}

#[test]
fn the_largest_batch_keeps_its_order() {
    let server = serving(&["--timeout-ms", "100000"], &json!({"width": 100, "height": 100, "diagonal": "never"}));
    let queries: Vec<Value> = (0..10_000).map(|index| json!({"goal": [index % 100, index / 100]})).collect();
    let answer = server.post(PATHS, &json!({"defaults": {"start": [0, 0], "format": "none"}, "queries": queries}));
    let results: Vec<Value> = (0..10_000).map(|index| json!({"steps": index % 100 + index / 100})).collect();
    assert_contains(&answer.expect(200)["results"], &json!(results));
}

#[test]
fn stats_can_be_left_out_and_the_metrics_still_count_the_search() {
    let server = serving(&[], &yard());
    let query = json!({"start": [0, 0], "goal": [4, 0], "stats": false});
    let has_stats = |result: &Value| result.as_object().unwrap().contains_key("stats");
    for route in ["path", "trace"] {
        let result = server.post(&format!("/maps/m/{route}"), &query).expect(200);
        assert!(result["status"] == "found" && !has_stats(&result), "{result}");
    }
    let queries = json!([{}, {"stats": true}, {"goal": [2, 0]}, {"timeout_ms": 0}]);
    let batch = server.post("/maps/m/paths", &json!({"defaults": query, "queries": queries})).expect(200);
    let shown: Vec<bool> = batch["results"].as_array().unwrap().iter().map(has_stats).collect();
    assert_eq!(shown, [false, true, false, false]);
    assert_eq!(server.metric(r#"gridway_paths_total{status="found"}"#), 4.0);
}
