//! All levels of an LDtk world as one map.

use serde_json::{Value, json};

use super::{upload, upload_with, walls, walls_of};
use crate::support::Server;

/// A level at this pixel, whose layer `Walls` has these rows of cells of 8 pixels.
fn level(name: &str, [x, y]: [i32; 2], rows: &[&[i32]]) -> Value {
    let layer = json!({
        "__identifier": "Walls", "__type": "IntGrid", "__gridSize": 8,
        "__cWid": rows[0].len(), "__cHei": rows.len(), "intGridCsv": rows.concat(),
    });
    json!({"identifier": name, "worldX": x, "worldY": y, "layerInstances": [layer]})
}

fn project(layout: &str, levels: &[Value]) -> String {
    json!({"jsonVersion": "1.5.3", "worldLayout": layout, "levels": levels}).to_string()
}

#[test]
fn each_level_lies_at_its_place_and_the_space_between_is_blocked() {
    let server = Server::start(&[]);
    let file = project("Free", &[level("A", [0, 0], &[&[0, 1]]), level("B", [-24, -8], &[&[0, 0], &[1, 0]])]);
    for costs in ["", r#"&costs={"1":null,"other":1}"#] {
        let reply = upload(&server, &format!("level=*{costs}"), &file);
        assert_eq!(reply.json()["origin"], json!([-3, -1]));
        assert_eq!(walls(&server, reply), "..### #.#.#");
    }
    let problem = upload(&server, "", &file).problem(422, "import_rule_needed", "\"A\", \"B\", \"*\"");
    assert_eq!(problem["choices"][2]["value"], "*");
}

#[test]
fn levels_of_a_linear_world_follow_one_another() {
    let server = Server::start(&[]);
    let levels = [level("A", [-1, -1], &[&[0, 0]]), level("B", [-1, -1], &[&[1], &[0]]), level("C", [-1, -1], &[&[0]])];
    assert_eq!(walls_of(&server, "level=*", project("LinearHorizontal", &levels)), "..#. ##.#");
    assert_eq!(walls_of(&server, "level=*", project("LinearVertical", &levels)), ".. ## .# .#");
}

#[test]
fn one_of_several_worlds_is_chosen_by_its_name() {
    let server = Server::start(&[]);
    let world = |name, cell| {
        let levels = [level("A", [-1, -1], &[&[0]]), level("B", [-1, -1], &[&[cell]])];
        json!({"identifier": name, "worldLayout": "LinearHorizontal", "levels": levels})
    };
    let file = json!({"jsonVersion": "1.5.3", "worldLayout": null, "worlds": [world("Day", 0), world("Night", 1)]});
    assert_eq!(walls_of(&server, "level=night/*", file.to_string()), ".#");
    upload(&server, "level=*", file.to_string()).problem(422, "import_rule_needed", "\"Day/*\", \"Night/*\"");
}

#[test]
fn every_level_file_is_needed() {
    let server = Server::start(&[]);
    let apart =
        |name, x| json!({"identifier": name, "worldX": x, "worldY": 0, "externalRelPath": format!("w/{name}.ldtkl")});
    let file = project("GridVania", &[apart("A", 0), apart("B", 8)]);
    let (a, b) = (level("A", [0, 0], &[&[1]]).to_string(), level("B", [8, 0], &[&[0]]).to_string());
    let beside = [("A.ldtkl", &*a), ("B.ldtkl", &*b)];
    assert_eq!(walls(&server, upload_with(&server, "level=*", &file, &beside)), "#.");
    upload_with(&server, "level=*", &file, &beside[..1]).problem(422, "invalid_map", "B.ldtkl");
}

#[test]
fn levels_that_make_no_one_grid_are_refused() {
    let server = Server::start(&[]);
    let beside_first = |at| project("Free", &[level("A", [0, 0], &[&[0, 0]]), level("B", at, &[&[1]])]);
    upload(&server, "level=*", beside_first([8, 0])).problem(422, "invalid_map", "\"B\" lies over another");
    upload(&server, "level=*", beside_first([20, 0])).problem(422, "invalid_map", "whole cells of 8 pixels");
    upload(&server, "level=*", beside_first([2_000_000_000; 2])).problem(413, "too_large", "--max-cells");
}
