//! The rules that say what is blocked in a Tiled map, and the error that asks for one.

use serde_json::json;

use super::{example_in, layer, tmx, upload, upload_with, walls, walls_of};
use crate::support::Server;

/// One row, in which each thing that a rule can select has a cell of its own.
fn map() -> String {
    let contents = r#"
        <tileset firstgid="1" tilewidth="10" tileheight="10">
          <tile id="0" type="Water"><properties><property name="depth" type="int" value="3"/></properties></tile>
          <tile id="1" class="Rock"><properties><property name="solid" type="bool" value="true"/></properties></tile>
          <tile id="2"><objectgroup><object width="1" height="1"/></objectgroup></tile>
          <tile id="3"><objectgroup/><properties>
            <property name="solid" value="false"/><property name="note" value=""/><property name="lit" value="false"/>
          </properties></tile>
        </tileset>
        <tileset firstgid="10"><tile id="0" type="Unplaced"/></tileset>
        <layer name="Ground"><data encoding="csv">1,2147483650,3,4,0,0,0,0</data></layer>
        <group name="Höhle"><properties><property name="kind">Rooms</property></properties><group name="Inner">
          <layer name="Wall top" visible="0"><data encoding="csv">0,0,0,0,5,0,0,0</data></layer>
        </group></group>
        <layer name="Wall base"><properties><property name="Solid" value="TRUE"/></properties>
          <data encoding="csv">0,0,0,0,0,5,0,0</data></layer>
        <imagelayer name="Sky"/>
        <objectgroup name="Things"><object type="Crate" x="60" y="0" width="10" height="10"/></objectgroup>"#;
    tmx(8, 1, contents)
}

#[test]
fn each_rule_blocks_what_it_names() {
    let server = Server::start(&[]);
    let cases = [
        ("blocked_layer=ground", "####...."),
        ("blocked_layer=Things", "......#."),
        ("blocked_layer=WALL*", "....##.."),
        ("blocked_layer=*l*t*p", "....#..."),
        ("blocked_layer=HÖHLE", "....#..."),
        ("blocked_layer=Wall top&blocked_layer=Things", "....#.#."),
        ("walkable_layer=Ground", "....####"),
        ("walkable_layer=Ground&walkable_layer=Things&blocked_class=water", "#...##.#"),
        ("walkable_layer=*&blocked_layer=Inner", "....#..#"),
        ("blocked_property=solid", ".#...#.."),
        ("blocked_property=so*", ".#...#.."),
        ("blocked_property=solid=false", "...#...."),
        ("blocked_property=depth=3", "#......."),
        ("blocked_property=note=", "...#...."),
        ("blocked_property=kind=rooms", "....#..."),
        ("blocked_property=lit", "........"),
        ("blocked_class=rock&blocked_class=cr*", ".#....#."),
        ("blocked_class=*", "##....#."),
        ("blocked_class=Unplaced", "........"),
        ("blocked_shapes=true", "..#....."),
        ("walkable_property=solid", "#.###.##"),
        ("walkable_property=depth=3&walkable_property=kind=rooms", ".###.###"),
        ("walkable_property=solid&walkable_layer=Ground", "#.######"),
        ("blocked_layer=*&free_layer=Höhle&free_layer=Things", "####.#.."),
        ("walkable_layer=Ground&free_layer=Things", "....##.#"),
        ("blocked_layer=*&ignore_class=water&ignore_class=Crate", ".#####.."),
        ("walkable_layer=Ground&ignore_class=Rock", ".#..####"),
        ("blocked_property=solid&ignore_class=Rock", ".....#.."),
    ];
    for (rules, expected) in cases {
        assert_eq!(walls_of(&server, rules, map()), expected, "{rules}");
    }
}

#[test]
fn only_costs_for_that_very_terrain_unblock_it() {
    let server = Server::start(&[]);
    for costs in [r#"{"other":1}"#, r#"{"2":5,"other":1}"#, r#"{"0":2}"#, r#"{"0":1,"values":true}"#] {
        assert_eq!(walls_of(&server, &format!("blocked_class=rock&costs={costs}"), map()), ".#......", "{costs}");
        let query = json!({"start": [0, 0], "goal": [2, 0], "costs": {"other": 1}});
        assert_eq!(server.post("/maps/m/path", &query).expect(200)["status"], "no_path");
    }
    assert_eq!(walls_of(&server, r#"blocked_class=rock&costs={"1":9,"other":1}"#, map()), "........");
}

#[test]
fn a_mark_on_a_tile_is_no_collision_shape() {
    let server = Server::start(&[]);
    let objects = [
        (r#"<object x="4" y="4"><point/></object>"#, json!([{"x": 4, "y": 4, "point": true}])),
        (r#"<object x="4" y="4"/>"#, json!([{"width": 0, "height": 0}])),
        (r#"<object width="9" height="9"><text>a</text></object>"#, json!([{"width": 9, "text": {"text": "a"}}])),
        (r#"<object><point/></object><object width="2" height="2"/>"#, json!([{"point": true}, {"width": 2}])),
        (r#"<object><polyline points="0,0 9,9"/></object>"#, json!([{"polyline": [{"x": 0, "y": 0}]}])),
    ];
    let tiles = objects.iter().enumerate();
    let xml: String = tiles
        .clone()
        .map(|(id, (xml, _))| format!(r#"<tile id="{id}"><objectgroup>{xml}</objectgroup></tile>"#))
        .collect();
    let json: Vec<_> = tiles.map(|(id, (_, json))| json!({"id": id, "objectgroup": {"objects": json}})).collect();
    let map = tmx(5, 1, &format!(r#"<tileset firstgid="1" source="t"/>{}"#, layer("A", "1,2,3,4,5")));
    for tileset in [format!("<tileset>{xml}</tileset>"), json!({"tiles": json}).to_string()] {
        assert_eq!(walls(&server, upload_with(&server, "blocked_shapes=true", &map, &[("t", &tileset)])), "...##");
    }
}

#[test]
fn a_rule_that_names_nothing_is_refused() {
    let server = Server::start(&[]);
    let rules = [
        "blocked_layer=Wall",
        "blocked_layer=Sky",
        "walkable_layer=Floor",
        "blocked_property=collides",
        "blocked_property=depth",
        "blocked_property=depth=4",
        "blocked_class=Ground",
        "walkable_property=passable",
        "free_layer=Bridges",
        "ignore_class=void",
        "terrain_property=biome",
        "cost_property=cost",
    ];
    for rule in rules {
        let reply = upload(&server, &format!("blocked_layer=Ground&{rule}"), map());
        reply.problem(422, "import_rule_needed", &format!("the rule {rule} names nothing"));
    }
    upload(&server, "blocked_shapes=true", tmx(1, 1, &layer("A", "1"))).problem(422, "import_rule_needed", "shapes");
    upload(&server, "blocked_shapes=false", map()).problem(422, "import_rule_needed", "needs a rule");
    upload(&server, "layer=Ground", map()).problem(422, "invalid_field", "use blocked_layer");
}

#[test]
fn without_a_rule_the_file_s_offers_are_listed_and_each_one_works() {
    let server = Server::start(&[]);
    let problem = upload(&server, "", map()).problem(422, "import_rule_needed", "\"Ground\" (4), \"Höhle\" (1)");
    let (detail, choices) = (problem["detail"].as_str().unwrap(), problem["choices"].as_array().unwrap());
    for (option, value, count) in [
        ("blocked_layer", "Things", 1),
        ("blocked_property", "solid", 1),
        ("blocked_property", "depth=3", 1),
        ("blocked_class", "Crate", 1),
        ("blocked_class", "Unplaced", 0),
        ("blocked_shapes", "true", 1),
    ] {
        assert!(choices.contains(&json!({"option": option, "value": value, "count": count})), "{value} in {problem}");
        assert!(detail.contains(&format!("\"{value}\" ({count})")), "{value} in {detail}");
    }
    for choice in choices.iter().filter(|choice| choice["option"].as_str().unwrap().starts_with("blocked_")) {
        let rule = format!("{}={}", choice["option"].as_str().unwrap(), choice["value"].as_str().unwrap());
        assert_eq!(walls_of(&server, &rule, map()).contains('#'), choice["count"] != 0, "{rule}");
    }
    let example = example_in(&problem).unwrap();
    assert_eq!(example, "blocked_layer=Wall%20top");
    assert_eq!(walls(&server, server.send("PUT", &format!("/maps/m?{example}"), map())), "....#...");
}

#[test]
fn a_name_with_markup_comes_back_as_plain_text() {
    let server = Server::start(&[]);
    let name = r#"Walls <img src="x" onerror='alert(1)'>&amp;"#;
    let file = tmx(2, 1, &layer("Walls &lt;img src=&quot;x&quot; onerror='alert(1)'&gt;&amp;amp;", "1,0"));
    let problem = upload(&server, "", &file).problem(422, "import_rule_needed", name);
    assert_eq!(problem["choices"][0], json!({"option": "blocked_layer", "value": name, "count": 1}));
    let example = example_in(&problem).unwrap();
    assert_eq!(server.send("POST", &format!("/maps?{example}"), file).expect(201)["blocked_cells"], 1);
}
