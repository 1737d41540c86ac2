//! The forms in which a field is accepted, and what is said of those in which it is not.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, serving, yard};

#[test]
fn tolerated_forms_mean_what_the_clean_one_does() {
    let server = serving(&[], &yard());
    let expected = json!({"status": "found", "path": [[0, 0], [1, 0], [1, 1]], "cost": 20, "steps": 2});
    let rest = r#""obstacles": [[0, 1]], "diagonal": "never""#;
    for body in [
        format!(r#"{{"start": [0, 0], "goal": [1, 1], {rest}}}"#),
        format!(r#"{{"start": {{"x": 0, "y": 0}}, "goal": {{"y": 1, "x": 1}}, {rest}}}"#),
        format!(r#"{{"start": [-0.0, 0e5], "goal": [1.0, 10e-1, 1.0, 1], "size": 1.0, "max_steps": 1e30, {rest}}}"#),
        format!(r#"{{"st\u0061rt": [0, 0], "goals": [[1, 1]], "goal": null, "costs": null, "format": null, {rest}}}"#),
        format!(r#"{{"start": [0, 0], "goal": [1, 1], "algorithm": "AStar", "format": "CELLS", {rest}}}"#),
        r#"{"start": [0, 0], "goal": [1, 1], "obstacles": [[-1e15, 1, 1000000000000001, 1e30]], "diagonal": "Never"}"#
            .into(),
    ] {
        assert_contains(&server.send("POST", PATH, body).expect(200), &expected);
    }
}

#[test]
fn a_bad_field_is_named_and_pointed_at() {
    let server = serving(&[], &yard());
    for (fields, pointer, cause) in [
        (json!({"start": [0, 3.5]}), "/start", "whole numbers, not 3.5"),
        (json!({"start": {"x": 0.5, "y": 0}}), "/start/x", "not 0.5"),
        (json!({"start": {"x": 0}}), "/start/y", "missing"),
        (json!({"start": {"x": 0, "y": 0, "z": 0}}), "/start/z", "`start.z` is not a known field"),
        (json!({"start": ["0", "0"]}), "/start", "not the string \"0\""),
        (json!({"start": [0]}), "/start", "not a list of one number"),
        (json!({"start": [0, 0, 1, 1]}), "/start", "more than two numbers"),
        (json!({"start": null}), "/start", "missing"),
        (json!({"goal": null}), "/goal", "missing"),
        (json!({"goal": [1, 1, 1]}), "/goal", "[x, y, width, height]"),
        (json!({"goal": [1, 1, 0, 1]}), "/goal", "at least 1"),
        (json!({"goals": [[1, 1]]}), "/goals", "both"),
        (json!({"obstacles": [1, 1]}), "/obstacles/0", "`obstacles[0]` must be an area"),
        (json!({"penalties": [{"area": [1, 1]}]}), "/penalties/0/cost", "missing"),
        (
            json!({"penalties": [[[1, 1], 5]]}),
            "/penalties/0",
            "an object (with fields such as `area`, `cost`), not a list",
        ),
        (json!({"movement_points": 2}), "/movement_points", "such as `per_turn`, `left`, `last_step`), not 2"),
        (json!({"goal": [[1, 1], [4, 0]]}), "/goal", "[x, y, width, height], not a list that holds a list"),
        (json!({"start": [{"x": 0, "y": 0}]}), "/start", "a point, [x, y], not a list that holds an object"),
        (json!({"penalties": [{"area": [1, 1], "cost": -1}]}), "/penalties/0/cost", "-1"),
        (json!({"algorithm": "bfs"}), "/algorithm", r#""auto", "astar", "dijkstra", "jps", not the string "bfs""#),
        (json!({"diagonal": true}), "/diagonal", "only_when_no_obstacles"),
        (json!({"closest": 1}), "/closest", "true or false"),
        (json!({"range": -1}), "/range", "0 or more"),
        (json!({"size": 17}), "/size", "1 to 16"),
        (json!({"weight": "2"}), "/weight", "a number"),
        (json!({"costs": {"~": "wall"}}), "/costs/~0", "\"blocked\""),
        (json!({"costs": {"": 1}}), "/costs/", "not a terrain"),
        (json!({"costs": {"1": 1, "1.0": 2}}), "/costs/1.0", "repeated"),
        (json!({"profile": "boat"}), "/profile", "boat"),
        (json!({"strat": [0, 0]}), "/strat", "`strat` is not a known field; did you mean `start`?"),
        (json!({"gaol": [0, 0]}), "/gaol", "did you mean `goal`?"),
        (json!({"GOALS": []}), "/GOALS", "did you mean `goals`?"),
        (json!({"maxCost": 5}), "/maxCost", "`max_cost`"),
        (json!({"algo": "jps"}), "/algo", "nearest is `algorithm`"),
        (json!({"timeout": 5}), "/timeout", "nearest is `timeout_ms`"),
    ] {
        let mut query = json!({"start": [0, 0], "goal": [4, 0]});
        query.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        assert_eq!(server.post(PATH, &query).problem(422, "invalid_field", cause)["pointer"], pointer, "{query}");
    }
}

#[test]
fn what_only_text_can_get_wrong_is_refused() {
    let server = serving(&[], &yard());
    for (body, pointer, cause) in [
        (r#"{"start": [0, 0], "start": [1, 0], "goal": [4, 0]}"#, json!("/start"), "`start` is repeated"),
        (r#"{"range": null, "range": 1}"#, json!("/range"), "`range` is repeated"),
        (r#"{"max_cost": 1e999}"#, json!("/max_cost"), "out of range"),
        ("[[0, 0], [4, 0]]", Value::Null, "an object (with fields such as `start`, `goal`, `goals`), not a list"),
        ("null", Value::Null, "not null"),
    ] {
        assert_eq!(server.send("POST", PATH, body).problem(422, "invalid_field", cause)["pointer"], pointer);
    }
    let query = json!({"start": [0, 0], "goal": [4, 0]});
    server.post("/maps/m/path?algorithm=jps", &query).problem(422, "invalid_field", "query parameter `algorithm`");
}

#[test]
fn a_list_never_serves_as_an_object() {
    let server = serving(&[], &yard());
    for (method, route, body, pointer) in [
        ("PATCH", "", json!({"set": [[[0, 0], "."]]}), "/set/0"),
        ("PATCH", "", json!({"add_links": [[[0, 0], [4, 0], 1, false]]}), "/add_links/0"),
        ("PATCH", "", json!({"profiles": {"boat": [null, null, null, null, null, null]}}), "/profiles/boat"),
        ("POST", "/paths", json!({"defaults": [], "queries": []}), "/defaults"),
    ] {
        let reply = server.send(method, &format!("{MAP}{route}"), body.to_string());
        assert_eq!(reply.problem(422, "invalid_field", "must be an object")["pointer"], pointer);
    }
}

#[test]
fn a_place_outside_the_map_gets_its_size_and_a_hint() {
    let server = serving(&[], &yard());
    let swapped = server.post(PATH, &json!({"start": [0, 0], "goal": [2, 4]}));
    assert_eq!(swapped.problem(422, "out_of_bounds", "5 wide and 3 high")["pointer"], "/goal");
    swapped.problem(422, "out_of_bounds", "swapped");
    let far = server.post(PATH, &json!({"start": [4_294_967_296_u64, 0], "goal": [0, 0]}));
    assert_eq!(far.problem(422, "out_of_bounds", "outside the map")["pointer"], "/start");
}

#[test]
fn an_algorithm_that_cannot_be_exact_says_why() {
    let query =
        json!({"start": [0, 0], "goal": [4, 0], "algorithm": "jps", "penalties": [{"area": [1, 1], "cost": 1}]});
    serving(&[], &yard()).post(PATH, &query).problem(422, "unsupported_algorithm", "penalt");
}

#[test]
fn long_text_is_not_sent_back_whole() {
    let server = serving(&[], &yard());
    let long = "é".repeat(100_000);
    for query in [json!({&long: 1}), json!({"format": long}), json!({"costs": {&long: 1}}), json!({"profile": long})] {
        let reply = server.post(PATH, &query);
        reply.problem(422, "invalid_field", "");
        assert!(reply.body.len() < 1000, "{reply:?}");
    }
}

#[test]
fn every_list_of_a_query_is_capped() {
    let server = serving(&["--max-batch", "3"], &yard());
    for (route, mut body, field, item) in [
        ("path", json!({"start": [0, 0]}), "goals", json!([1, 1, 1, 1])),
        ("path", json!({"start": [0, 0], "goal": [1, 0]}), "obstacles", json!([1, 1])),
        ("nearest", json!({"point": [0, 0]}), "penalties", json!({"area": [1, 1], "cost": 1})),
        ("paths", json!({}), "queries", json!({})),
        ("matrix", json!({"goals": [[0, 0]]}), "starts", json!([1, 1])),
        ("line-of-sight", json!({"from": [0, 0]}), "to", json!([1, 1])),
        ("visible", json!({"radius": 1}), "from", json!([1, 1])),
        ("check", json!({}), "paths", json!([[1, 1]])),
    ] {
        let route = format!("/maps/m/{route}");
        body[field] = json!([item, item, item]);
        server.post(&route, &body).expect(200);
        body[field] = json!([item, item, item, item]);
        assert_eq!(server.post(&route, &body).problem(413, "too_large", "--max-batch")["pointer"], format!("/{field}"));
    }
}

#[test]
fn an_answer_has_the_fields_that_apply_and_no_others() {
    let server = serving(&[], &yard());
    let ask = |query: Value| {
        let mut answer = server.post(PATH, &query).expect(200);
        let fields = answer.as_object_mut().unwrap();
        assert!(fields.remove("map_version").unwrap().is_u64());
        let stats = fields.remove("stats").unwrap();
        assert!(stats["algorithm"].is_string() && stats["search_us"].is_number());
        assert!(stats["expanded"].is_u64() && stats["generated"].is_u64());
        answer
    };
    assert_eq!(
        ask(json!({"start": [0, 0], "goals": [[4, 0], [0, 1]], "format": "none"})),
        json!({"status": "found", "cost": 10, "steps": 1, "goal_index": 1})
    );
    assert_eq!(
        ask(json!({"start": [0, 0], "goal": [2, 0]})),
        json!({"status": "no_path", "reason": "goal_blocked", "path": [], "cost": null, "steps": null})
    );
    assert_eq!(
        ask(json!({"start": [0, 0], "goal": [2, 0], "closest": true, "format": "directions"})),
        json!({"status": "closest", "reason": "goal_blocked", "path": "3", "cost": 10, "steps": 1})
    );
    assert_eq!(
        ask(json!({"start": [0, 0], "goal": [4, 0], "algorithm": "astar", "max_expanded": 1})),
        json!({"status": "gave_up", "reason": "max_expanded", "path": [], "cost": null, "steps": null})
    );
}
