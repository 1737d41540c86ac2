//! `topology` and `wrap`: how they are given and shown, and what is refused with them.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, assert_refused, serving};
use crate::support::Server;

fn globe() -> Value {
    json!({"grid": ["...#..", "...#..", "...#..", "...#.."], "topology": "hex_odd_rows", "wrap": "x"})
}

#[test]
fn the_shape_is_shown_and_outlasts_edits_clones_and_downloads() {
    let (server, shape) = (serving(&[], &globe()), json!({"topology": "hex_odd_rows", "wrap": "x"}));
    let fences = json!([{"from": [0, 0], "to": [5, 1], "one_way": false}]);
    assert_contains(&server.patch(MAP, &json!({"add_fences": fences})).json(), &shape);
    assert_contains(&server.post("/maps/m/clones", &json!({"id": "twin"})).json(), &shape);
    let grid = server.get("/maps/twin/grid").json();
    assert_contains(&grid, &shape);
    assert_eq!(grid["fences"], fences);
    assert_contains(&server.put("/maps/again", &grid).json(), &shape);
    assert_eq!(server.get("/maps/again/grid").json(), grid);
    assert_contains(
        &server.post("/maps/again/path", &json!({"start": [0, 0], "goal": [5, 1]})).json(),
        &json!({"cost": 2}),
    );
    assert_refused(&server.patch(MAP, &json!({"wrap": "y"})), "/wrap", "wrap");

    let plain = server.put("/maps/plain", &json!({"grid": [".."]})).json();
    assert_contains(&plain, &json!({"topology": "square", "wrap": null}));
}

#[test]
fn the_query_string_wins_over_the_body() {
    let server = Server::start(&[]);
    let body = json!({"width": 4, "height": 4, "blocked": [[0, 3, 1, 2]], "topology": "hex_odd_rows", "wrap": "x"});
    let info = server.put("/maps/m?topology=HEX_EVEN_COLUMNS&wrap=both", &body).json();
    assert_contains(&info, &json!({"topology": "hex_even_columns", "wrap": "both", "blocked_cells": 2}));
    let info = server.put("/maps/m?wrap=y", &json!([[0], [0], [0]])).json();
    assert_contains(&info, &json!({"topology": "square", "wrap": "y"}));
    assert_refused(&server.put("/maps/m?wrap=z", &body), "/wrap", "both");
}

#[test]
fn each_refusal_names_its_cause() {
    let server = serving(&[], &globe());
    for (fields, pointer, cause) in [
        (json!({"height": 2, "wrap": "y"}), "/wrap", "at least 3 rows"),
        (json!({"width": 1, "wrap": "both"}), "/wrap", "at least 3 columns"),
        (json!({"topology": "hex_even_rows", "wrap": "y"}), "/wrap", "an even number of rows"),
        (json!({"topology": "hex_odd_columns", "wrap": "x"}), "/wrap", "an even number of columns"),
        (json!({"topology": "hex_odd_rows", "diagonal": "never"}), "/diagonal", "hexagons"),
        (json!({"topology": "hex_odd_rows", "diagonal_cost": 1}), "/diagonal_cost", "hexagons"),
        (json!({"topology": "hex_odd_rows", "size": 2}), "/size", "hexagons"),
        (json!({"wrap": "x", "profiles": {"ogre": {"size": 2}}}), "/profiles/ogre/size", "a map that wraps"),
    ] {
        let mut map = json!({"width": 5, "height": 5});
        map.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        assert_refused(&server.post("/maps", &map), pointer, cause);
    }
    for (name, value) in
        [("diagonal", json!("always")), ("diagonal_cost", json!(1.5)), ("size", json!(3)), ("algorithm", json!("jps"))]
    {
        let query = json!({"start": [0, 0], "goal": [0, 0], name: value});
        assert_refused(&server.post(PATH, &query), &format!("/{name}"), "hexagons");
    }
    let edit = json!({"profiles": {"cat": {"diagonal": "always"}}});
    assert_refused(&server.patch(MAP, &edit), "/profiles/cat/diagonal", "hexagons");
    let crowd = json!({"units": [{"at": [0, 0]}, {"at": [1, 1], "size": 2}]});
    assert_refused(&server.post("/maps/m/moves", &crowd), "/units/1/size", "hexagons");
}

#[test]
fn a_tick_edits_over_the_seam_and_its_requests_cross_it() {
    let tick = json!({
        "edit": {"set": [{"at": [5, 1], "grid": ["##", "##", "##"]}]},
        "requests": [
            {"paths": {"defaults": {"goal": [4, 0], "format": "directions"}, "queries": [{"start": [1, 0]}]}},
            {"moves": {"steps": 2, "units": [{"at": [1, 0], "goal": [4, 0]}]}},
            {"nearest": {"point": [5, 1]}}
        ]
    });
    let answers = json!([
        {"paths": {"results": [{"path": "777", "cost": 3}]}},
        {"moves": {"moves": [{"path": [[1, 0], [0, 0], [5, 0]]}]}},
        {"nearest": {"at": [0, 0]}}
    ]);
    assert_contains(&serving(&[], &globe()).post("/maps/m/tick", &tick).json()["answers"], &answers);
}

#[test]
fn a_trace_opens_six_neighbours_and_estimates_the_shorter_way() {
    let answer = serving(&[], &globe()).post("/maps/m/trace", &json!({"start": [0, 2], "goal": [4, 2]})).json();
    let opened = [[5, 1], [0, 1], [5, 2], [1, 2], [5, 3], [0, 3]].map(|at| json!({"at": at}));
    assert_contains(&answer["trace"][0], &json!({"at": [0, 2], "h": 2, "opened": opened}));
}
