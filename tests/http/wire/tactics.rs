//! Ranges, allies, zones of control and turns: how they are given, and what is refused with them.

use serde_json::{Value, json};

use super::{PATH, assert_contains, assert_refused, serving};

fn field() -> Value {
    json!({"width": 9, "height": 9})
}

/// A path query across the field, with more `fields`.
fn query(mut fields: Value) -> Value {
    (fields["start"], fields["goal"]) = (json!([0, 0]), json!([8, 8]));
    fields
}

#[test]
fn each_refusal_names_its_cause() {
    let server = serving(&[], &field());
    for (fields, pointer, cause) in [
        (json!({"range": 2, "min_range": 3}), "/min_range", "at most range (2)"),
        (json!({"min_range": -1}), "/min_range", "-1"),
        (json!({"min_range": 3, "in_sight": true}), "/in_sight", "range"),
        (json!({"range": 2, "range_shape": "round"}), "/range_shape", "circle"),
        (json!({"turn_cost": -1}), "/turn_cost", "from 0 to 10000"),
        (json!({"turn_cost": 10_001}), "/turn_cost", "from 0 to 10000"),
        (json!({"turn_cost": 1, "algorithm": "jps"}), "/turn_cost", "jps"),
        (json!({"heading": 9}), "/heading", "1, 2, 3, 4, 5, 6, 7, 8"),
        (json!({"stop_at": [[1, 1], [1, 1, 0, 1]]}), "/stop_at/1", "width"),
        (json!({"pass_only": [[1, 1, 1, -1]]}), "/pass_only/0", "height"),
    ] {
        assert_refused(&server.post(PATH, &query(fields)), pointer, cause);
    }
    assert_refused(&server.post("/maps/m/trace", &query(json!({"turn_cost": 1}))), "/turn_cost", "trace");
    let units = json!({"defaults": {"min_range": 3}, "units": [{"at": [0, 0], "goal": [8, 8], "range": 2}]});
    assert_refused(&server.post("/maps/m/moves", &units), "/defaults/min_range", "at most range (2)");

    server.put("/maps/m?topology=hex_odd_rows", &field()).expect(200);
    assert_refused(
        &server.post(PATH, &query(json!({"range": 1, "range_shape": "square"}))),
        "/range_shape",
        "hexagons",
    );
    assert_refused(&server.post(PATH, &query(json!({"heading": 1}))), "/heading", "2, 3, 4, 6, 7, 8");
    let units = json!({"defaults": {"diagonal": "never"}, "units": [{"at": [0, 0]}]});
    assert_refused(&server.post("/maps/m/moves", &units), "/defaults/diagonal", "hexagons");
}

#[test]
fn a_batch_shares_tactics_and_a_query_replaces_them() {
    let server = serving(&[], &json!({"grid": ["......"]}));
    let defaults = json!({"start": [0, 0], "goal": [5, 0], "range": 2, "pass_only": [[3, 0]], "turn_cost": 10});
    let queries = json!([{}, {"pass_only": []}, {"heading": 7}, {"stop_at": [[3, 0]]}]);
    let results = json!([{"cost": 4}, {"cost": 3}, {"cost": 14}, {"status": "no_path", "reason": "unreachable"}]);
    let reply = server.post("/maps/m/paths", &json!({"defaults": defaults, "queries": queries}));
    assert_contains(&reply.expect(200), &json!({"results": results}));
}

#[test]
fn every_question_with_a_range_takes_its_shape_and_its_least() {
    let server = serving(&[], &json!({"width": 5, "height": 3}));
    let requests = json!([
        {"flow_field": {"goal": [2, 1], "range": 1, "min_range": 1, "range_shape": "diamond", "area": [0, 1, 2, 1]}},
        {"flow_field": {"goal": [0, 1], "min_range": 3, "area": [0, 1, 5, 1]}},
        {"matrix": {"starts": [[0, 0], [2, 1]], "goals": [[2, 1], [4, 2]], "min_range": 2}},
        {"moves": {"units": [{"at": [2, 1], "goal": [1, 1], "min_range": 3, "range_shape": "circle"}], "steps": 3}}]);
    let answers = json!([
        {"flow_field": {"directions": ["30"]}},
        {"flow_field": {"directions": ["33300"]}},
        {"matrix": {"costs": [[0, 0], [2, 0]]}},
        {"moves": {"moves": [{"path": [[2, 1], [3, 1], [4, 1], [4, 1]], "status": "arrived"}]}}]);
    let reply = server.post("/maps/m/tick", &json!({"requests": requests}));
    assert_contains(&reply.expect(200), &json!({"answers": answers}));
}

#[test]
fn a_huge_min_range_is_answered() {
    let server = serving(&[], &json!({"width": 2048, "height": 2048}));
    for shape in ["square", "diamond", "circle"] {
        let far = json!({"start": [9, 9], "goal": [5, 5], "min_range": u32::MAX, "range_shape": shape});
        assert_contains(&server.post(PATH, &far).expect(200), &json!({"status": "no_path", "reason": "unreachable"}));
    }
    let goals: Vec<Value> = (0..9000).map(|goal| json!([goal % 100 * 7, goal / 100 * 7])).collect();
    let reply = server.post(PATH, &json!({"start": [9, 9], "goals": goals, "min_range": 900, "range_shape": "circle"}));
    assert_contains(&reply.expect(413), &json!({"code": "too_large"}));
}

#[test]
fn a_smooth_path_that_has_no_time_stays_at_its_start() {
    let fields = json!({"format": "smooth", "closest": true, "timeout_ms": 0});
    let reply = serving(&[], &field()).post(PATH, &query(fields));
    assert_contains(&reply.expect(200), &json!({"status": "gave_up", "path": [[0, 0]], "length": 0}));
}
