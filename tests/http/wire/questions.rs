//! The questions other than a path, and traces.

use serde_json::{Value, json};

use super::{MAP, assert_contains, serving, yard};

/// Each question, with a request that it answers on the yard.
fn requests() -> [(&'static str, Value); 7] {
    [
        ("reachable", json!({"start": [0, 0], "max_cost": 10})),
        ("flow-field", json!({"goal": [0, 0], "area": [0, 0, 3, 2]})),
        ("matrix", json!({"starts": [[0, 0], [4, 0]], "goals": [[0, 0, 2, 1], [2, 0]]})),
        ("line-of-sight", json!({"from": [0, 0], "to": [[1, 2], [4, 0], [2, 0]]})),
        ("visible", json!({"from": [[1, 0], [4, 2]], "radius": 2})),
        ("nearest", json!({"point": [2, 0]})),
        ("check", json!({"paths": [[[0, 0], [1, 1]], [[0, 0], [1, 0], [2, 0]]]})),
    ]
}

#[test]
fn each_question_has_exactly_its_answer() {
    let server = serving(&[], &yard());
    let answers = [
        json!({"cells": [[0, 0, 0], [1, 0, 10], [0, 1, 10]]}),
        json!({"directions": ["07.", "18."], "links": []}),
        json!({"costs": [[0, null], [64, null]]}),
        json!({"clear": [true, false, true]}),
        json!({"views": [
            {"area": [0, 0, 4, 3], "rows": ["1110", "1110", "1100"]},
            {"area": [2, 0, 3, 3], "rows": ["111", "111", "111"]}
        ]}),
        json!({"at": [1, 0]}),
        json!({"broken_at": [null, 2]}),
    ];
    for ((route, request), mut answer) in requests().into_iter().zip(answers) {
        answer["map_version"] = server.get(MAP).expect(200)["version"].clone();
        assert_eq!(server.post(&format!("{MAP}/{route}"), &request).expect(200), answer);
    }
}

#[test]
fn their_options_take_effect() {
    let server = serving(&[], &yard());
    server.patch(MAP, &json!({"add_links": [{"from": [4, 0], "to": [0, 0], "cost": 1, "one_way": true}]})).expect(200);
    for (route, request, answer) in [
        (
            "reachable",
            json!({"start": [0, 0], "max_cost": 20, "with_parents": true, "obstacles": [[1, 0, 1, 3]]}),
            json!({"cells": [[0, 0, 0, null], [0, 1, 10, 0], [0, 2, 20, 1]]}),
        ),
        (
            "flow-field",
            json!({"goals": [[0, 0]], "area": [0, 0, 5, 1], "with_costs": true, "max_cost": 10}),
            json!({
                "directions": ["07..L"], "links": [{"from": [4, 0], "to": [0, 0]}], "costs": [[0, 10, null, null, 1]]
            }),
        ),
        ("flow-field", json!({"goal": [0, 0], "area": [0, 0, 2, 1], "range": 1}), json!({"directions": ["00"]})),
        ("matrix", json!({"starts": [[0, 0]], "goals": [[2, 0]], "range": 1}), json!({"costs": [[10]]})),
        ("matrix", json!({"starts": [[4, 0]], "goals": [[0, 0]], "use_links": false}), json!({"costs": [[68]]})),
        ("line-of-sight", json!({"from": [0, 0], "to": [[4, 0]], "costs": {"#": 1}}), json!({"clear": [true]})),
        ("nearest", json!({"point": [4, 0], "reachable_from": [0, 0], "obstacles": [[2, 2]]}), json!({"at": [1, 0]})),
        ("nearest", json!({"point": [0, 0], "size": 3}), json!({"at": null})),
        ("check", json!({"paths": [[[0, 0], [1, 1]]], "diagonal": "never"}), json!({"broken_at": [1]})),
    ] {
        assert_contains(&server.post(&format!("{MAP}/{route}"), &request).expect(200), &answer);
    }
}

#[test]
fn all_take_the_common_fields_and_no_others() {
    let server = serving(&[], &yard());
    for (route, request) in requests() {
        let with = |field: &str, value: Value| {
            let mut request = request.clone();
            request[field] = value;
            server.post(&format!("{MAP}/{route}"), &request)
        };
        with("timeout_ms", json!(60_000)).expect(200);
        with("penalties", json!([{"area": [-5, -5, 99, 99], "cost": 1}])).expect(200);
        with("profile", json!("boat")).problem(422, "invalid_field", "boat");
        with("min_version", json!(super::FUTURE)).problem(409, "version_not_reached", &super::FUTURE.to_string());
        with("max_steps", json!(3)).problem(422, "invalid_field", "`max_steps` is not a known field");
        server.post(&format!("{MAP}/{route}"), &json!({})).problem(422, "invalid_field", "is missing");
    }
}

#[test]
fn a_question_out_of_time_is_overloaded_and_a_path_gives_up() {
    let server = serving(&[], &json!({"width": 1000, "height": 1000}));
    let reply = server.post("/maps/m/flow-field", &json!({"goal": [0, 0], "timeout_ms": 1}));
    reply.problem(503, "overloaded", "timeout");
    assert!(reply.header("retry-after").is_some());
    let query = json!({"start": [0, 0], "goal": [999, 999], "algorithm": "dijkstra", "timeout_ms": 1});
    assert_contains(
        &server.post("/maps/m/path", &query).expect(200),
        &json!({"status": "gave_up", "reason": "timeout"}),
    );
}

#[test]
fn an_answer_over_the_limit_is_too_large() {
    let server = serving(&["--max-answer-cells", "3"], &yard());
    for (route, request) in [
        ("path", json!({"start": [0, 0], "goal": [4, 0]})),
        ("trace", json!({"start": [0, 0], "goal": [4, 0], "format": "none"})),
        ("reachable", json!({"start": [0, 0], "max_cost": 99})),
        ("flow-field", json!({"goal": [0, 0]})),
        ("matrix", json!({"starts": [[0, 0], [0, 1]], "goals": [[0, 0], [0, 1]]})),
    ] {
        server.post(&format!("{MAP}/{route}"), &request).problem(413, "too_large", "--max-answer-cells");
    }
}

#[test]
fn a_trace_is_of_astar_and_stops_at_ten_thousand_unless_told() {
    let server = serving(&["--timeout-ms", "100000"], &json!({"width": 150, "height": 150}));
    let trace = |query: Value| server.post("/maps/m/trace", &query).expect(200);
    let short = trace(json!({"start": [0, 0], "goal": [2, 0]}));
    let expected =
        json!({"stats": {"algorithm": "astar"}, "trace": [{"at": [0, 0], "h": 2}, {"g": 1}, {"at": [2, 0], "f": 2}]});
    assert_contains(&short, &expected);
    for (limit, status, length) in [(Value::Null, "gave_up", 10_000), (json!(30_000), "found", 150 * 150)] {
        let long = trace(json!({"start": [0, 0], "goal": [149, 149], "algorithm": "dijkstra", "max_expanded": limit}));
        assert_eq!((long["status"].as_str(), long["trace"].as_array().unwrap().len()), (Some(status), length));
    }
}
