//! Terrains that are names.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, serving};
use crate::support::Server;

const GRID: &str = "/maps/m/grid";

fn valley() -> Value {
    json!({
        "grid": [["road", "forest", "road"], ["deep water", "deep water", "#"]],
        "costs": {"road": 0.5, "forest": 3, "deep water": "blocked", "#": "blocked"},
        "profiles": {"elf": {"costs": {"forest": 1}}}
    })
}

/// The cost of walking along the first row, with more `fields` in the query.
fn crossing(server: &Server, mut fields: Value) -> Value {
    (fields["start"], fields["goal"]) = (json!([0, 0]), json!([2, 0]));
    server.post(PATH, &fields).expect(200)["cost"].take()
}

#[test]
fn names_take_costs_from_the_map_a_profile_and_a_query() {
    let server = serving(&[], &valley());
    assert_eq!(crossing(&server, json!({})), 3.5);
    assert_eq!(crossing(&server, json!({"profile": "elf"})), 1.5);
    assert_eq!(crossing(&server, json!({"profile": "elf", "costs": {"road": 2}})), 3);
    assert_eq!(crossing(&server, json!({"costs": {"forest": "blocked"}})), Value::Null);
    assert_eq!(crossing(&server, json!({"costs": {"Forest": "blocked"}})), 3.5);
}

#[test]
fn the_info_and_the_grid_give_names_back() {
    let server = serving(&[], &valley());
    let expected = json!({"blocked_cells": 3, "costs": valley()["costs"], "profiles": valley()["profiles"]});
    assert_contains(&server.get(MAP).expect(200), &expected);
    let grid = server.get(GRID).expect(200);
    assert_contains(&grid, &valley());
    server.put("/maps/again", &grid).expect(201);
    assert_eq!(server.get("/maps/again/grid").expect(200), grid);
}

#[test]
fn edits_set_names_even_on_a_map_of_characters() {
    let server = serving(&[], &json!({"grid": ["...", "..#"]}));
    let set = json!([{"area": [1, 0], "terrain": "swamp"}, {"at": [0, 1], "grid": [["lava", "swamp"]]}]);
    let problem = server.patch(MAP, &json!({"set": set, "costs": {"swamp": 4}}));
    assert_eq!(problem.problem(422, "unknown_terrain", "\"lava\"")["pointer"], "/set/1/grid/0/0");
    server.patch(MAP, &json!({"set": set, "costs": {"swamp": 4, "lava": null}})).expect(200);
    assert_eq!(server.get(GRID).expect(200)["grid"], json!([[".", "swamp", "."], ["lava", "swamp", "#"]]));
    assert_eq!(crossing(&server, json!({})), 5);
}

#[test]
fn text_that_spells_another_terrain_is_that_terrain() {
    let grid = json!([["3", "3.0", "-1e1", "true", "FALSE", "é", "nan", "blocked", "a\"b"]]);
    let server = serving(&[], &json!({"grid": grid, "costs": {"other": 1}}));
    assert_eq!(server.get(GRID).expect(200)["grid"], json!([[3, 3, -10, true, false, "é", "nan", "blocked", "a\"b"]]));
}

#[test]
fn a_name_has_up_to_64_characters_and_is_no_keyword() {
    let with = |name: &str| json!({"grid": [[name]], "costs": {"other": 1}});
    let server = serving(&[], &with(&"森".repeat(64)));
    assert_eq!(server.get(GRID).expect(200)["grid"][0][0], "森".repeat(64));
    let long = "x".repeat(65);
    for (name, cause) in [(&*long, "1 to 64"), ("", "1 to 64"), ("other", "keyword"), ("values", "keyword")] {
        assert_eq!(server.put(MAP, &with(name)).problem(422, "invalid_map", cause)["pointer"], "/grid/0/0");
        server.patch(MAP, &json!({"set": [{"area": [0, 0], "terrain": name}]})).problem(422, "invalid_field", cause);
    }
    server.patch(MAP, &json!({"costs": {long: 1}})).problem(422, "invalid_field", "1 to 64");
    server.put(MAP, &json!({"grid": [["road"]]})).problem(422, "unknown_terrain", "\"road\" (first at [0, 0])");
}

#[test]
fn a_cost_may_be_written_as_text() {
    let server = serving(&[], &json!({"grid": [[0, "mud", 0]], "costs": {"0": "0.5", "mud": "3", "other": " 2 "}}));
    assert_eq!(server.get(MAP).expect(200)["costs"], json!({"0": 0.5, "mud": 3, "other": 2}));
    for cost in ["3,5", "NaN", "inf", ""] {
        server.patch(MAP, &json!({"costs": {"mud": cost}})).problem(422, "invalid_field", "a number or \"blocked\"");
    }
    server.patch(MAP, &json!({"costs": {"mud": "0"}})).problem(422, "invalid_field", "from 0.01 to 10000");
}
