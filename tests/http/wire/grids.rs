//! Every JSON form of a map, going in and coming back out.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, serving};
use crate::support::Server;

const GRID: &str = "/maps/m/grid";

#[test]
fn every_form_of_a_grid_gives_the_same_map() {
    let server = serving(&[], &json!({"grid": ["."]}));
    let values = json!([[0, 1, 0], [0, 0, 0]]);
    for (upload, grid) in [
        (json!({"grid": values}), &values),
        (values.clone(), &values),
        (json!({"grid": [[0.0, "1", -0.0], ["0", "0.0", 0]], "width": 3.0, "height": 2, "blocked": null}), &values),
        (json!({"grid": [0, 1, 0, 0, 0, 0], "width": 3}), &values),
        (json!({"grid": ["0", 1, "0.0", 0, 0, 0], "width": 3, "height": 2}), &values),
        (json!({"width": 3, "height": 2, "blocked": [[1, 0]]}), &values),
        (json!({"grid": ["010", "000"]}), &json!(["010", "000"])),
        (json!({"grid": [".#.", "..."], "width": 3}), &json!([".#.", "..."])),
        (json!({"grid": [".", "#", ".", ".", ".", "."], "width": 3}), &json!([".#.", "..."])),
        (json!({"grid": [[".", "#", "."], [".", ".", 0]]}), &json!([[".", "#", "."], [".", ".", 0]])),
        (json!({"grid": ["\"\\\"", "\n é"], "costs": {"\\": "BLOCKED", "other": 1}}), &json!(["\"\\\"", "\n é"])),
        (json!({"grid": [[1, -2.5, 1], [1, 1, 1]], "costs": "Values"}), &json!([[1, -2.5, 1], [1, 1, 1]])),
        (
            json!({"grid": [[true, false, true], [true, true, true]], "costs": {"true": 1, "false": null}}),
            &json!([[true, false, true], [true, true, true]]),
        ),
    ] {
        assert_contains(&server.put(MAP, &upload).expect(200), &json!({"width": 3, "height": 2, "blocked_cells": 1}));
        assert_eq!(server.post(PATH, &json!({"start": [0, 0], "goal": [2, 0]})).expect(200)["cost"], 4, "{upload}");
        assert_eq!(&server.get(GRID).expect(200)["grid"], grid);
    }
    assert_contains(&server.put(MAP, &json!({"grid": [".", "#"]})).expect(200), &json!({"width": 1, "height": 2}));
}

#[test]
fn a_bad_grid_is_an_invalid_map() {
    let server = Server::start(&[]);
    for (upload, pointer, cause) in [
        (json!({}), "/grid", "`grid`, or both `width` and `height`"),
        (json!({"width": 3}), "/height", "missing"),
        (json!({"width": 0, "height": 1}), "/width", "1 or more"),
        (json!({"width": 2, "height": 1.5}), "/height", "not 1.5"),
        (json!({"width": "2", "height": 1}), "/width", "the string"),
        (json!({"grid": "..#"}), "/width", "a list of rows"),
        (json!({"grid": []}), "/grid", "empty"),
        (json!({"grid": [[]]}), "/grid/0", "no cells"),
        (json!({"grid": ["..", "..", "."]}), "/grid/2", "row 2 is 1 wide, but row 0 is 2"),
        (json!({"grid": [[0], [0, 0]]}), "/grid/1", "row 1 is 2 wide"),
        (json!({"grid": [[0, 0], ".."]}), "/grid/1", "one form"),
        (json!({"grid": [[0, 0], 0, 0]}), "/grid/1", "one form"),
        (json!({"grid": [[0, null]]}), "/grid/0/1", "not null"),
        (json!({"grid": [[0, [0]]]}), "/grid/0/1", "not a list"),
        (json!({"grid": [[""]]}), "/grid/0/0", "must be a terrain"),
        (json!({"grid": [{}]}), "/grid/0", "not an object"),
        (json!({"grid": [0, 0]}), "/width", "needs `width`"),
        (json!({"grid": [0, 0, 0], "width": 2}), "/grid", "whole rows"),
        (json!({"grid": ["..."], "width": 2}), "/width", "are 3 wide"),
        (json!({"grid": ["..."], "height": 2}), "/height", "is 1 high"),
        (json!([[0, 0], [0]]), "/1", "row 1"),
    ] {
        assert_eq!(server.post("/maps", &upload).problem(422, "invalid_map", cause)["pointer"], pointer, "{upload}");
    }
    assert_eq!(server.get("/maps").expect(200)["maps"], json!([]));
}

#[test]
fn the_other_fields_of_a_map_have_their_own_codes() {
    let server = Server::start(&[]);
    let outside = json!([{"from": [0, 0], "to": [9, 0], "cost": 1}]);
    let profiles: Value = (0..65).map(|number| (format!("p{number}"), json!({}))).collect();
    for (field, value, code, cause) in [
        ("costs", json!({"0": 1}), "unknown_terrain", "\"1\" (first at [1, 0])"),
        ("costs", json!({"0": 0, "1": 1}), "invalid_field", "0.01"),
        ("costs", json!([1, 2]), "invalid_field", "not a list"),
        ("cost", json!({}), "invalid_field", "`costs`"),
        ("blocked", json!([[0, 0]]), "invalid_field", "without `grid`"),
        ("links", outside, "out_of_bounds", "[9, 0]"),
        ("links", json!([{"from": [0, 0], "to": [1, 0]}]), "invalid_field", "`links[0].cost` is missing"),
        ("profiles", json!({"boat": {"sise": 2}}), "invalid_field", "`size`"),
        ("profiles", profiles, "invalid_field", "64"),
        ("ttl_seconds", json!(-1), "invalid_field", "0 or more"),
    ] {
        server.post("/maps", &json!({"grid": [[0, 1]], field: value})).problem(422, code, cause);
    }
    server.post("/maps", &json!({"grid": [[true]]})).problem(422, "unknown_terrain", "true");
}

#[test]
fn a_map_over_the_limit_is_too_large() {
    let server = Server::start(&["--max-cells", "6"]);
    server.post("/maps", &json!({"grid": ["...", "..."]})).expect(201);
    for upload in [
        json!({"grid": ["....", "...."]}),
        json!({"grid": [0, 0, 0, 0, 0, 0, 0], "width": 7}),
        json!({"width": 60_000, "height": 60_000}),
        json!({"width": 1e30, "height": 1e30}),
        json!({"grid": [0], "width": 60_000, "height": 60_000}),
    ] {
        server.post("/maps", &upload).problem(413, "too_large", "--max-cells");
    }
}

#[test]
fn the_query_string_wins_over_the_body() {
    let server = Server::start(&[]);
    let upload = json!({"grid": [[5]], "diagonal": "always", "straight_cost": 10, "diagonal_cost": 14});
    let info = server.post("/maps?costs=%7B%225%22:2%7D&diagonal=NEVER&straight_cost=2&size=1.0", &upload).expect(201);
    assert_contains(&info, &json!({"costs": {"5": 2}, "diagonal": "never", "diagonal_cost": 8f64.sqrt()}));
    assert_eq!(server.post("/maps?costs=values", &json!([[5]])).expect(201)["costs"], "values");
    for (query, cause) in [
        ("size=big", "`size` must be a whole number"),
        ("size=1&size=2", "repeated"),
        ("costs=%7B5", "not valid JSON"),
        ("diagonals=never", "`diagonal`"),
    ] {
        server.post(&format!("/maps?{query}"), &upload).problem(422, "invalid_field", cause);
    }
}

/// Downloads the map, checks that the download recreates it, and gives the download.
fn round_trip(server: &Server) -> Value {
    let download = server.get(GRID).expect(200);
    let copy = server.post("/maps", &download);
    let (mut ours, mut theirs) = (server.get(MAP).expect(200), copy.expect(201));
    for field in ["id", "version", "expires_at", "index"] {
        (ours[field], theirs[field]) = (Value::Null, Value::Null);
    }
    assert_eq!(ours, theirs);
    assert_eq!(server.get(&format!("{}/grid", copy.header("location").unwrap())).expect(200), download);
    download
}

#[test]
fn a_download_recreates_all_of_a_map() {
    let upload = json!({
        "grid": ["..~", ".#~"], "origin": [-1, -7], "costs": {".": 1, "~": 2.5, "other": "blocked"},
        "diagonal": "if_at_most_one_obstacle", "straight_cost": 10, "diagonal_cost": 14, "size": 2, "ttl_seconds": 600,
        "profiles": {"bo\"at": {"costs": {"~": 1}, "use_links": false}, "plain": {}},
        "links": [{"from": [-1, -7], "to": [1, -6], "cost": 0, "one_way": true}],
        "fences": [{"from": [-1, -7], "to": [0, -7], "one_way": false}]
    });
    let server = serving(&[], &upload);
    assert_contains(&round_trip(&server), &upload);
    server.patch(MAP, &json!({"set": [{"area": [-1, -7], "terrain": 12}]})).expect(200);
    assert_eq!(round_trip(&server)["grid"], json!([[12, ".", "~"], [".", "#", "~"]]));
}

#[test]
fn costs_laid_over_values_survive_a_download() {
    let server = serving(&[], &json!({"grid": [[1, 2, 3]], "costs": "values"}));
    assert_eq!(round_trip(&server)["costs"], "values");
    server.patch(MAP, &json!({"costs": {"2": 7}})).expect(200);
    assert_eq!(round_trip(&server)["costs"], json!({"2": 7, "values": true}));
    assert_eq!(server.post(PATH, &json!({"start": [0, 0], "goal": [2, 0]})).expect(200)["cost"], 10);
}

#[test]
fn a_download_of_many_pieces_is_whole() {
    let grid: Vec<Vec<u32>> = (0..300).map(|y| (0..300).map(|x| (x * 7 + y * 13) % 1000 + 1).collect()).collect();
    let server = serving(&[], &json!({"grid": grid, "costs": "values"}));
    assert_eq!(server.get(GRID).expect(200)["grid"], json!(grid));
}

#[test]
fn every_write_answers_with_the_whole_of_a_large_cost_table() {
    let costs: Value = (0..20_000).map(|terrain| (terrain.to_string(), json!(1))).collect();
    let server = Server::start(&["--workers", "1"]);
    for info in [
        server.put(MAP, &json!({"grid": [[0]], "costs": costs})).expect(201),
        server.patch(MAP, &json!({"set": [{"area": [0, 0], "terrain": 7}]})).expect(200),
        server.post("/maps/m/clones", &json!({})).expect(201),
    ] {
        assert_eq!(info["costs"], costs);
    }
}
