//! Terrain and costs that a Tiled map gives its cells.

use serde_json::json;

use super::{grid_of, layer, tmx, upload, walls_of};
use crate::support::Server;

const ANY: &str = r#"costs={"other":1}"#;

fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

/// Tiles 1 to 3 have the property `kind` and a class, 4 has neither, and 5 an empty `kind`.
fn map(kinds: [&str; 3], width: usize, layers: &str) -> String {
    let classes = ["Grass", "Water", "Tree"].into_iter().zip(kinds).enumerate();
    let tiles: String = classes
        .map(|(id, (class, kind))| format!(r#"<tile id="{id}" type="{class}">{}</tile>"#, property("kind", kind)))
        .collect();
    let empty = property("kind", "");
    tmx(width, 1, &format!(r#"<tileset firstgid="1">{tiles}<tile id="4">{empty}</tile></tileset>{layers}"#))
}

fn valley(kinds: [&str; 3]) -> String {
    map(kinds, 6, &(layer("Ground", "1,2,1,2,2,0") + &layer("Above", "0,0,3,4,5,4")))
}

#[test]
fn a_cell_takes_the_terrain_of_the_topmost_tile_that_has_one() {
    let (server, file) = (Server::start(&[]), valley(["grass", "deep water", "7"]));
    let by_property = json!([["grass", "deep water", 7, "deep water", "deep water", "none"]]);
    assert_eq!(grid_of(&server, &format!("terrain_property=KIND&{ANY}"), &file), by_property);
    let by_class = json!([["Grass", "Water", "Tree", "Water", "Water", "none"]]);
    assert_eq!(grid_of(&server, &format!("terrain_class=true&{ANY}"), &file), by_class);
    assert_eq!(grid_of(&server, &format!("terrain_class=true&ignore_class=tree&{ANY}"), &file)[0][2], "Grass");
}

#[test]
fn layers_and_shapes_give_terrain_in_the_order_that_they_are_drawn() {
    let (server, query) = (Server::start(&[]), format!("terrain_property=kind&{ANY}"));
    let shape = |x: u32, y: i32, kind: &str| {
        format!(r#"<object x="{x}" y="{y}" width="20" height="20">{}</object>"#, property("kind", kind))
    };
    let file = |order: &str| {
        let roads = format!("<group>{}{}</group>", property("kind", "road"), layer("Roads", "4,3,0,0,0,0"));
        let shapes = format!("<objectgroup {order}>{}{}</objectgroup>", shape(20, 0, "mud"), shape(30, -5, "ice"));
        map(["grass", "water", "tree"], 6, &(layer("Ground", "1,1,1,1,1,1") + &roads + &shapes))
    };
    assert_eq!(grid_of(&server, &query, file("")), json!([["road", "tree", "mud", "mud", "ice", "grass"]]));
    assert_eq!(grid_of(&server, &query, file(r#"draworder="index""#))[0][3], "ice");
}

#[test]
fn every_terrain_needs_a_cost_and_the_error_lists_all_that_lack_one() {
    let (server, file) = (Server::start(&[]), valley(["grass", "1", "tree"]));
    let missing = r#"the terrain "grass" (first at [0, 0]) has no cost, nor has "1", "tree", "none";"#;
    upload(&server, "terrain_property=kind", &file).problem(422, "unknown_terrain", missing);
    let miscased = r#"terrain_class=true&costs={"water":null,"other":1}"#;
    upload(&server, miscased, &file).problem(422, "unknown_terrain", "\"Water\" (first at [1, 0]) differs");
    for kind in ["other", &"x".repeat(65), &"x".repeat(500)] {
        upload(&server, "terrain_property=kind", valley([kind; 3])).problem(422, "invalid_map", "cannot be a terrain");
    }
    upload(&server, "terrain_class=true&cost_property=kind", &file).problem(422, "invalid_field", "give one");
    let elsewhere = tmx(1, 1, &format!(r#"<tileset firstgid="1" source="a.tsx"/>{}"#, layer("A", "1")));
    for query in ["terrain_class=true", "cost_property=cost", "blocked_layer=A&ignore_class=void"] {
        upload(&server, query, &elsewhere).problem(422, "invalid_map", "\"a.tsx\" is not in the upload");
    }
}

#[test]
fn numbers_of_a_cost_property_are_their_own_costs() {
    let server = Server::start(&[]);
    let cost = |query: &str, kinds: [&str; 3]| {
        let file = map(kinds, 5, &layer("Ground", "4,1,2,3,4"));
        assert!(upload(&server, &format!("cost_property=kind&{query}"), file).status < 300);
        server.post("/maps/m/path", &json!({"start": [0, 0], "goal": [4, 0]})).expect(200)["cost"].as_f64()
    };
    assert_eq!(cost("", ["2", " 0.5 ", "10"]), Some(13.5));
    assert_eq!(cost(r#"costs={"10":3,"none":2,"other":50}"#, ["2", "0.5", "10"]), Some(7.5));
    assert_eq!(cost(r#"costs={"slow":4}"#, ["2", "slow", "1"]), Some(8.0));
    for blocking in ["0", "-1", "blocked"] {
        assert_eq!(cost(ANY, ["2", blocking, "1"]), None);
    }
    upload(&server, "cost_property=kind", valley(["1", "1,5", "1"])).problem(422, "unknown_terrain", "\"1,5\"");
    upload(&server, "cost_property=kind", valley(["1", "99999", "1"])).problem(422, "invalid_map", "99999");
}

#[test]
fn what_a_rule_blocks_has_the_terrain_blocked() {
    let (server, file) = (Server::start(&[]), valley(["grass", "water", "tree"]));
    let query = "terrain_property=kind&blocked_class=Water&free_layer=Above";
    let expected = json!([["grass", "blocked", "tree", "water", "water", "none"]]);
    assert_eq!(grid_of(&server, &format!("{query}&{ANY}"), &file), expected);
    assert_eq!(walls_of(&server, &format!("{query}&{ANY}"), &file), ".#....");
    assert_eq!(walls_of(&server, &format!(r#"{query}&costs={{"blocked":9,"other":1}}"#), &file), "......");
}

/// Games place their units as objects, and give both them and the ground a property such as `name`.
#[test]
fn units_on_the_map_can_be_kept_out_of_its_terrain() {
    let unit = format!(r#"<object type="Unit" width="10" height="10">{}</object>"#, property("kind", "archer"));
    let layers = format!("{}<objectgroup>{unit}</objectgroup>", layer("Ground", "1,2"));
    let (server, file) = (Server::start(&[]), map(["grass", "water", "tree"], 2, &layers));
    let query = r#"terrain_property=kind&costs={"grass":1,"water":5}"#;
    upload(&server, query, &file).problem(422, "unknown_terrain", "\"archer\" (first at [0, 0])");
    assert_eq!(grid_of(&server, &format!("{query}&ignore_class=Unit"), &file), json!([["grass", "water"]]));
}
