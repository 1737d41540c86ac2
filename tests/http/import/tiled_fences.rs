//! Walls that a Tiled map draws as lines or thin shapes. Cell centres are at 5, 15, 25… pixels.

use serde_json::json;

use super::{fences, layer, tmx, upload, upload_with, walls_of};
use crate::support::{Client, Server};

const RULE: &str = "blocked_layer=Walls";
/// Between the first two columns, in the first two rows.
const UPRIGHT: [[[i64; 2]; 2]; 2] = [[[0, 0], [1, 0]], [[0, 1], [1, 1]]];
const LINE: &str = r#"x="10" y="0"><polyline points="0,0 0,20"/>"#;

fn wall(object: &str) -> String {
    format!(r#"<objectgroup name="Walls"><object {object}</object></objectgroup>"#)
}

#[track_caller]
fn fences_of(server: &Client, query: &str, file: impl AsRef<[u8]>) -> Vec<[[i64; 2]; 2]> {
    let reply = upload(server, query, file);
    assert!(matches!(reply.status, 200 | 201), "{reply:?}");
    fences(server)
}

#[test]
fn a_line_or_a_thin_shape_fences_the_steps_that_it_cuts() {
    let server = Server::start(&[]);
    let objects = [
        LINE,
        r#"x="10" y="20" rotation="-90"><polyline points="0,0 8,1 20,0"/>"#,
        r#"x="10" y="20"><polyline points="0,0 0,-1e12"/>"#,
        r#"x="9" y="0" width="2" height="20">"#,
        r#"x="10" y="0" height="20">"#,
        r#"x="11" y="0" width="20" height="2" rotation="90">"#,
        r#"x="8" y="0" width="4" height="20"><ellipse/>"#,
        r#"x="8" y="0" width="4" height="20"><capsule/>"#,
        r#"x="9" y="0"><polygon points="0,0 2,0 1,20"/>"#,
    ];
    for object in objects {
        assert_eq!(walls_of(&server, RULE, tmx(3, 3, &wall(object))), "... ... ...", "{object}");
        assert_eq!(fences(&server), UPRIGHT, "{object}");
    }
    for object in [r#"x="10" y="5"><point/>"#, r#"x="10" y="5">"#, r#"x="0" y="0" width="12" height="20">"#] {
        assert!(fences_of(&server, RULE, tmx(3, 3, &wall(object))).is_empty(), "{object}");
    }
}

#[test]
fn json_templates_and_infinite_maps_have_the_same_lines() {
    let server = Server::start(&[]);
    let line = json!({"x": -20, "y": -10, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 20}]});
    let chunk = json!({"x": -2, "y": -1, "width": 2, "height": 2, "data": [1, 1, 1, 1]});
    let layers = json!([{"name": "Ground", "chunks": [chunk]}, {"name": "Walls", "offsetx": 10, "objects": [line]}]);
    let map = json!({"infinite": true, "tilewidth": 10, "tileheight": 10, "layers": layers});
    assert_eq!(fences_of(&server, RULE, map.to_string()), [[[-2, -1], [-1, -1]], [[-2, 0], [-1, 0]]]);

    let template = r#"<template><object><polyline points="0,0 0,20"/></object></template>"#;
    upload_with(&server, RULE, &tmx(3, 3, &wall(r#"x="10" template="a.tx">"#)), &[("a.tx", template)]).expect(200);
    assert_eq!(fences(&server), UPRIGHT);
    let isometric = tmx(3, 3, &wall(LINE)).replace("orthogonal", "isometric").replace("ewidth=\"10", "ewidth=\"20");
    assert_eq!(fences_of(&server, RULE, isometric), UPRIGHT);
}

#[test]
fn only_a_line_that_is_selected_as_a_wall_is_a_fence() {
    let server = Server::start(&[]);
    let cost = r#"<properties><property name="cost" value="0"/></properties>"#;
    let file = tmx(3, 3, &(layer("Gate", "1,1,0,0,1,0,0,0,0") + &wall(&format!(r#"type="Hedge" {LINE}{cost}"#))));
    for query in ["blocked_class=Hedge", "cost_property=cost", r#"terrain_class=true&costs={"Hedge":null,"none":1}"#] {
        assert_eq!(fences_of(&server, query, &file), UPRIGHT, "{query}");
    }
    for query in ["blocked_layer=Gate", "blocked_layer=*&ignore_class=Hedge", r#"terrain_class=true&costs={"other":1}"#]
    {
        assert!(fences_of(&server, query, &file).is_empty(), "{query}");
    }
    assert_eq!(fences_of(&server, "blocked_layer=Walls&free_layer=Gate", &file), UPRIGHT[1..]);
    upload(&server, "", &file).problem(422, "import_rule_needed", "Try ?blocked_layer=Walls");
}

/// A wall that runs from above the map to below it, at any slant, parts its left side from its right.
#[test]
fn no_path_crosses_a_wall_on_any_kind_of_grid() {
    let (server, mut random) = (Server::start(&[]), fastrand::Rng::with_seed(7));
    let hexagons = |axis, index| format!(r#"hexagonal" hexsidelength="4" staggeraxis="{axis}" staggerindex="{index}"#);
    let grids =
        ["orthogonal".into(), hexagons("x", "odd"), hexagons("x", "even"), hexagons("y", "odd"), hexagons("y", "even")];
    for grid in grids {
        for round in 0..24 {
            // Multiples of 5 put corners on centres and on the steps between them.
            let mut x = || if round % 2 == 0 { f64::from(random.u32(6..=14) * 5) } else { 30.0 + 40.0 * random.f64() };
            let object = match round % 3 {
                0 => format!(r#"x="{}" y="-15" width="1" height="200" rotation="{}">"#, x(), (x() - 50.0) / 3.0),
                _ => format!(r#"><polyline points="{},-5 {},25 {},15 {},85"/>"#, x(), x(), x(), x()),
            };
            assert!(upload(&server, RULE, tmx(16, 7, &wall(&object)).replace("orthogonal", &grid)).status < 300);
            let status = |goal| {
                server.post("/maps/m/path", &json!({"start": [0, 0], "goal": goal})).expect(200)["status"].take()
            };
            assert_eq!([status([15, 6]), status([0, 6])], ["no_path", "found"], "{grid}: {object}");
        }
    }
}

#[test]
fn lines_are_paid_for_before_they_are_drawn() {
    let points = "0,0 40000,40000 ".repeat(20_000);
    let map = tmx(4000, 4000, &wall(&format!(r#"><polyline points="{points}"/>"#)));
    upload(&Server::start(&["--max-cells", "16000000"]), RULE, map).problem(
        413,
        "too_large",
        "lines take too much work",
    );
}
