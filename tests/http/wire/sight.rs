//! The movement fields that say what stops sight, `/visible`, and the lines of smooth paths.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, serving};
use crate::support::Server;

const VISIBLE: &str = "/maps/m/visible";

/// From the west of each row, the east lies beyond water, tall grass, a wall and open ground.
fn marsh() -> Value {
    json!({
        "grid": [".~.", ".g.", ".#.", "..."],
        "costs": {".": 1, "g": 1, "~": "blocked", "#": "blocked"},
        "transparent": ["~"],
        "opaque": ["g"],
        "profiles": {"giant": {"opaque": [], "obstacles_stop_sight": false}}
    })
}

/// For each row, whether its west sees its east, with more `fields` in the request.
fn rows_seen(server: &Server, mut fields: Value) -> [bool; 4] {
    [0, 1, 2, 3].map(|y| {
        (fields["from"], fields["to"]) = (json!([0, y]), json!([[2, y]]));
        server.post("/maps/m/line-of-sight", &fields).expect(200)["clear"][0] == true
    })
}

#[test]
fn a_list_replaces_that_of_the_profile_or_the_map() {
    let server = serving(&[], &marsh());
    for (fields, expected) in [
        (json!({}), [true, false, false, true]),
        (json!({"transparent": ["#", "not on the map"]}), [false, false, true, true]),
        (json!({"transparent": [], "opaque": ["~"], "costs": {"~": 1}}), [false, true, false, true]),
        (json!({"profile": "giant"}), [true, true, false, true]),
        (json!({"profile": "giant", "opaque": ["."]}), [true, true, false, false]),
        (json!({"obstacles": [[1, 0, 1, 4]]}), [false; 4]),
        (json!({"obstacles": [[1, 0, 1, 4]], "profile": "giant"}), [true, true, false, true]),
    ] {
        assert_eq!(rows_seen(&server, fields.clone()), expected, "{fields}");
    }
    let edit = json!({"set": [{"area": [1, 2], "terrain": "~"}], "profiles": {"giant": {"transparent": []}}});
    server.patch(MAP, &edit).expect(200);
    assert_eq!(rows_seen(&server, json!({})), [true, false, true, true]);
    assert_eq!(rows_seen(&server, json!({"profile": "giant"})), [false, false, false, true]);
}

#[test]
fn the_info_and_the_grid_show_them_and_the_query_string_sets_them() {
    let server = serving(&[], &marsh());
    let expected = json!({"transparent": ["~"], "opaque": ["g"], "profiles": marsh()["profiles"]});
    assert_contains(&server.get(MAP).expect(200), &expected);
    let grid = server.get("/maps/m/grid").expect(200);
    assert_contains(&grid, &expected);
    let info = server.put("/maps/m?opaque=%5B%5D&obstacles_stop_sight=false", &grid).expect(200);
    assert_contains(&info, &json!({"transparent": ["~"], "obstacles_stop_sight": false}));
    assert_eq!(info.get("opaque"), None);
}

#[test]
fn each_archer_of_a_batch_or_a_crowd_looks_by_its_own_rules() {
    let server = serving(&[], &json!({"grid": ["..~.."], "costs": {".": 1, "~": "blocked"}}));
    let defaults = json!({"goal": [4, 0], "range": 4, "in_sight": true, "transparent": ["~"]});
    let queries = json!([{"start": [0, 0]}, {"start": [1, 0], "transparent": []}]);
    let batch = server.post("/maps/m/paths", &json!({"defaults": defaults, "queries": queries})).expect(200);
    assert_contains(&batch["results"], &json!([{"status": "found", "steps": 0}, {"status": "no_path"}]));
    let units = json!([{"at": [0, 0]}, {"at": [1, 0], "transparent": []}]);
    let crowd = server.post("/maps/m/moves", &json!({"defaults": defaults, "units": units})).expect(200);
    assert_contains(&crowd["moves"], &json!([{"status": "arrived"}, {"status": "no_path"}]));
}

#[test]
fn a_smooth_path_crosses_tall_grass_and_no_water() {
    let server = serving(&[], &marsh());
    let smooth = |start: Value, goal: Value| {
        server.post(PATH, &json!({"start": start, "goal": goal, "format": "smooth"})).expect(200)["path"].take()
    };
    assert_eq!(smooth(json!([0, 0]), json!([2, 0])), json!([[0, 0], [0, 1], [2, 1], [2, 0]]));
    server.patch(MAP, &json!({"set": [{"area": [1, 0, 1, 3], "terrain": "g"}]})).expect(200);
    assert_eq!(smooth(json!([0, 0]), json!([2, 1])), json!([[0, 0], [2, 1]]));
}

#[test]
fn only_a_smooth_path_has_a_length() {
    let server =
        serving(&[], &json!({"grid": ["....#..", "....#..", "....#..", "....#..", "....#.."], "straight_cost": 10}));
    server.patch(MAP, &json!({"add_links": [{"from": [3, 4], "to": [5, 4], "cost": 7}]})).expect(200);
    let ask = |goal: [i32; 2], format: &str| {
        server.post(PATH, &json!({"start": [0, 0], "goal": goal, "format": format})).expect(200)
    };
    assert_contains(&ask([6, 4], "smooth"), &json!({"path": [[0, 0], [3, 4], [5, 4], [6, 4]], "length": 6}));
    assert_contains(&ask([0, 0], "smooth"), &json!({"path": [[0, 0]], "length": 0}));
    assert_contains(&ask([4, 0], "smooth"), &json!({"path": [], "length": null}));
    assert_eq!(ask([6, 4], "waypoints").get("length"), None);
}

#[test]
fn a_terrain_in_both_lists_is_refused_where_it_is_stated() {
    let server = serving(&[], &marsh());
    let pointer = |reply: crate::support::Reply| {
        reply.problem(422, "invalid_field", "\"~\" is both transparent and opaque")["pointer"].take()
    };
    assert_eq!(pointer(server.put(MAP, &json!({"grid": ["."], "transparent": ["~"], "opaque": ["~"]}))), "/opaque");
    assert_eq!(pointer(server.patch(MAP, &json!({"profiles": {"a": {"opaque": ["~"]}}}))), "/profiles/a/opaque");
    assert_eq!(pointer(server.post(PATH, &json!({"start": [0, 0], "goal": [0, 0], "opaque": ["~"]}))), "/opaque");
    let crowd = json!({"defaults": {"opaque": ["~"]}, "units": [{"at": [0, 0]}]});
    assert_eq!(pointer(server.post("/maps/m/moves", &crowd)), "/defaults/opaque");
}

#[test]
fn what_is_no_list_of_terrains_is_refused() {
    let server = serving(&[], &marsh());
    let with = |list: Value| server.put(MAP, &json!({"grid": ["."], "opaque": list}));
    with(json!("~")).problem(422, "invalid_field", "must be a list");
    assert_eq!(with(json!(["~", "other"])).problem(422, "invalid_field", "keyword")["pointer"], "/opaque/1");
    with((0..70_000).collect()).problem(413, "too_large", "terrains");
}

#[test]
fn a_view_has_the_shape_of_its_range_and_runs_over_a_seam() {
    let server = serving(&[], &json!({"width": 9, "height": 4, "wrap": "x", "origin": [-4, 0]}));
    let request = json!({"from": [[-4, 1]], "radius": 2, "range_shape": "diamond"});
    let expected = json!({"views": [{"area": [3, 0, 5, 4], "rows": ["01110", "11111", "01110", "00100"]}]});
    assert_contains(&server.post(VISIBLE, &request).expect(200), &expected);
    let tick = server.post("/maps/m/tick", &json!({"requests": [{"visible": request}]})).expect(200);
    assert_contains(&tick["answers"][0]["visible"], &expected);
}

#[test]
fn a_bad_view_is_refused_by_its_cause() {
    let server = serving(&["--max-batch", "3"], &json!({"width": 4, "height": 4, "topology": "hex_odd_rows"}));
    for (request, code, pointer, cause) in [
        (json!({"from": [[0, 0]]}), "invalid_field", "/radius", "missing"),
        (json!({"from": [[0, 0]], "radius": -1}), "invalid_field", "/radius", "0 or more"),
        (json!({"from": [[0, 0], [4, 0]], "radius": 1}), "out_of_bounds", "/from/1", "outside the map"),
        (json!({"from": [], "radius": 1, "range_shape": "circle"}), "invalid_field", "/range_shape", "hexagons"),
    ] {
        assert_eq!(server.post(VISIBLE, &request).problem(422, code, cause)["pointer"], pointer);
    }
    let pair = json!({"visible": {"from": [[0, 0], [1, 1]], "radius": 1}});
    let tick = server.post("/maps/m/tick", &json!({"requests": [pair, pair]})).expect(200);
    assert_contains(&tick["answers"], &json!([{"visible": {}}, {"error": {"status": 413}}]));
}

#[test]
fn a_huge_radius_is_answered_or_too_large() {
    let map = json!({"width": 600, "height": 600, "wrap": "both"});
    let server = serving(&["--max-answer-cells", "500000", "--timeout-ms", "100000"], &map);
    let answer = server.post(VISIBLE, &json!({"from": [[7, 7]], "radius": 1e30})).expect(200);
    assert_eq!(answer["views"], json!([{"area": [0, 0, 600, 600], "rows": vec!["1".repeat(600); 600]}]));
    let reply = server.post(VISIBLE, &json!({"from": [[7, 7], [8, 8]], "radius": 1e30}));
    reply.problem(413, "too_large", "--max-answer-cells");
}
