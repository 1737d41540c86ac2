//! Tiled's custom types: classes with their defaults and members, enums and lists.

use serde_json::{Value, json};

use super::{example_in, grid_of, layer, tmx, upload, upload_with, walls, walls_of};
use crate::support::{Client, Server};

const PROJECT: &str = "game.tiled-project";

fn class(name: &str, members: &Value) -> Value {
    json!({"name": name, "type": "class", "useAs": ["property", "tile", "object", "layer"], "members": members})
}

/// A `Wall` is solid and has a `Land`, whose `Toll` is 7 where a plain `Land`'s is 2.
fn project() -> String {
    let land = json!({"name": "Land", "type": "class", "propertyType": "Land", "value": {"Toll": {"foot": 7}}});
    let types = [
        class("Wall", &json!([{"name": "solid", "type": "bool", "value": true}, land])),
        class("Land", &json!([{"name": "Toll", "type": "class", "propertyType": "Toll", "value": {}}])),
        class(
            "Toll",
            &json!([{"name": "foot", "type": "int", "value": 2}, {"name": "cart", "type": "int", "value": 4}]),
        ),
        json!({"name": "Prop", "type": "class", "useAs": ["object"], "members": [{"name": "solid", "value": true}]}),
        json!({"name": "Blocks", "type": "enum", "storageType": "int", "valuesAsFlags": true, "values": ["Walk", "Sight"]}),
    ];
    json!({"folders": ["."], "propertyTypes": types}).to_string()
}

/// One row that shows each of the `tiles` once. Each is its attributes, a `>` and its properties.
fn row_of(tiles: &[&str]) -> String {
    let tile = |(id, tile): (usize, &&str)| {
        let (attributes, properties) = tile.split_once('>').unwrap();
        format!(r#"<tile id="{id}" {attributes}><properties>{properties}</properties></tile>"#)
    };
    let gids: Vec<String> = (1..=tiles.len()).map(|gid| gid.to_string()).collect();
    let described: String = tiles.iter().enumerate().map(tile).collect();
    tmx(tiles.len(), 1, &format!(r#"<tileset firstgid="1">{described}</tileset>{}"#, layer("A", &gids.join(","))))
}

/// The same as JSON, from each tile's class and properties.
fn json_row_of(tiles: &[(&str, Value)]) -> String {
    let tile =
        |(id, (class, properties)): (usize, &(&str, Value))| json!({"id": id, "type": class, "properties": properties});
    let tileset = json!({"firstgid": 1, "tiles": tiles.iter().enumerate().map(tile).collect::<Vec<_>>()});
    let layer = json!({"data": (1..=tiles.len()).collect::<Vec<_>>()});
    json!({"width": tiles.len(), "height": 1, "tilesets": [tileset], "layers": [layer]}).to_string()
}

#[track_caller]
fn with_project(server: &Client, query: &str, map: &str) -> String {
    walls(server, upload_with(server, query, map, &[(PROJECT, &project())]))
}

#[test]
fn tiles_objects_and_layers_have_the_defaults_of_their_class() {
    let server = Server::start(&[]);
    let tiles =
        row_of(&[r#"type="Wall">"#, r#"type="Wall"><property name="solid" value="false"/>"#, r#"type="Prop">"#]);
    assert_eq!(with_project(&server, "blocked_property=solid", &tiles), "#..");
    let problem = upload_with(&server, "", &tiles, &[(PROJECT, &project())]).expect(422);
    assert_eq!(example_in(&problem), Some("blocked_property=solid"), "{problem}");

    let object = r#"<objectgroup><object class="Prop" x="20" width="10" height="10"/></objectgroup>"#;
    let map = tmx(3, 1, &format!(r#"<group class="Wall">{}</group>{object}"#, layer("A", "1,0,0")));
    assert_eq!(with_project(&server, "blocked_property=solid", &map), "#.#");
    upload(&server, "blocked_property=solid", &map).problem(422, "import_rule_needed", ".tiled-project");
}

#[test]
fn members_take_the_defaults_of_classes_within_classes() {
    let server = Server::start(&[]);
    let toll = r#"<property name="Toll" type="class" propertytype="Toll"><properties><property name="cart" value="9"/></properties></property>"#;
    let xml = row_of(&[
        r#"type="Wall">"#,
        r#"><property name="Land" type="class" propertytype="Land"/>"#,
        &format!(
            r#"><property name="Land" type="class" propertytype="Land"><properties>{toll}</properties></property>"#
        ),
    ]);
    let land = |value: Value| json!([{"name": "Land", "type": "class", "propertytype": "Land", "value": value}]);
    let json = json_row_of(&[("Wall", json!([])), ("", land(json!({}))), ("", land(json!({"Toll": {"cart": 9}})))]);
    for map in [xml, json] {
        for (member, expected) in [("foot", [7, 2, 2]), ("cart", [4, 4, 9])] {
            with_project(&server, &format!("cost_property=land.toll.{member}"), &map);
            assert_eq!(server.get("/maps/m/grid").expect(200)["grid"], json!([expected]), "{member}: {map}");
        }
        assert_eq!(with_project(&server, "blocked_property=Land.Toll.cart=9", &map), "..#");
        upload(&server, "cost_property=Land.Toll.cart", &map).problem(422, "invalid_map", "with a \"Land\" state");
    }
}

#[test]
fn without_the_project_a_property_that_only_some_of_a_class_state_is_refused() {
    let (server, rule) = (Server::start(&[]), "blocked_property=solid");
    let map = row_of(&[r#"type="Rock">"#, r#"type="Rock"><property name="solid" value="true"/>"#, r#"type="Grass">"#]);
    for query in [rule, "walkable_property=solid", r#"terrain_property=solid&costs={"other":1}"#] {
        upload(&server, query, &map).problem(422, "invalid_map", "class \"Rock\" state the property \"solid\"");
    }
    assert_eq!(walls(&server, upload_with(&server, rule, &map, &[(PROJECT, "{}")])), ".#.");
    assert_eq!(walls_of(&server, rule, map.replace("1,2,3", "3,2,3")), ".#.");
    assert_eq!(walls_of(&server, "blocked_property=solid&ignore_class=Rock", &map), "...");
    let objects =
        map.replace("1,2,3", "3,2,3").replace("</map>", r#"<objectgroup><object type="Rock"/></objectgroup></map>"#);
    upload(&server, rule, objects).problem(422, "invalid_map", ".tiled-project");
    upload_with(&server, rule, &map, &[(PROJECT, "{")]).problem(422, "invalid_map", "the .tiled-project file");
    upload_with(&server, rule, &map, &[(PROJECT, "{}"), ("b.tiled-project", "{ }")]).problem(
        422,
        "invalid_map",
        "send one",
    );
}

#[test]
fn a_list_or_an_enum_matches_by_any_item() {
    let server = Server::start(&[]);
    let xml = row_of(&[
        r#"><property name="blocks" propertytype="Kinds" value="Sight,Walk"/>"#,
        r#"><property name="blocks" type="list"><item value="Sight"/><item type="list"><item value="walk"/></item></property>"#,
        r#"><property name="blocks" value="Sight,Walk"/>"#,
        r#"><property name="blocks" type="int" propertytype="Blocks" value="3"/>"#,
        r#"><property name="blocks" type="int" propertytype="Blocks" value="2"/>"#,
    ]);
    let blocks = |kind: &str, value: Value| ("", json!([{"name": "blocks", "propertytype": kind, "value": value}]));
    let list =
        json!([{"type": "string", "value": "Sight"}, {"type": "list", "value": [{"type": "string", "value": "walk"}]}]);
    let both = || json!("Sight,Walk");
    let tiles = [
        blocks("Kinds", both()),
        blocks("", list),
        blocks("", both()),
        blocks("Blocks", json!(3)),
        blocks("Blocks", json!(2)),
    ];
    for map in [xml, json_row_of(&tiles)] {
        assert_eq!(with_project(&server, "blocked_property=blocks=Walk", &map), "##.#.", "{map}");
        assert_eq!(with_project(&server, "blocked_property=blocks=2", &map), "...##");
        assert_eq!(walls_of(&server, "walkable_property=blocks=Walk", &map), "..###");
    }
}

#[test]
fn the_class_of_a_layer_or_a_group_counts_for_all_in_it() {
    let server = Server::start(&[]);
    let shape = r#"<objectgroup><object type="Tree" x="20" width="10" height="10"/></objectgroup>"#;
    let xml = tmx(
        3,
        1,
        &format!(
            r#"{}<group class="Cliff"><group>{}{shape}</group></group>"#,
            layer("A", "1,0,0"),
            layer("B", "0,1,0")
        ),
    );
    let tree = json!({"objects": [{"type": "Tree", "x": 20, "width": 10, "height": 10}]});
    let layers =
        json!([{"data": [1, 0, 0]}, {"type": "group", "class": "Cliff", "layers": [{"data": [0, 1, 0]}, tree]}]);
    let json = json!({"width": 3, "height": 1, "tilewidth": 10, "tileheight": 10, "layers": layers}).to_string();
    for map in [xml, json] {
        assert_eq!(walls_of(&server, "blocked_class=cliff", &map), ".##");
        assert_eq!(walls_of(&server, "blocked_layer=*&ignore_class=Cliff", &map), "#..");
        assert_eq!(
            grid_of(&server, r#"terrain_class=true&costs={"other":1}"#, &map),
            json!([["none", "Cliff", "Tree"]])
        );
    }
}

#[test]
fn classes_that_hold_themselves_or_multiply_are_refused() {
    let (server, map) = (Server::start(&[]), row_of(&[">"]));
    let member = |name: usize, class: usize| json!({"name": name, "propertyType": format!("C{class}"), "value": {}});
    let tenfold = |at: usize| class(&format!("C{at}"), &(0..10).map(|name| member(name, at + 1)).collect());
    let send = |types: Vec<Value>| {
        upload_with(&server, "blocked_layer=A", &map, &[(PROJECT, &json!({"propertyTypes": types}).to_string())])
    };
    send(vec![class("C0", &json!([member(0, 0)]))]).problem(422, "invalid_map", "nested more than 32");
    send((0..12).map(tenfold).collect()).problem(413, "too_large", "properties");
}
