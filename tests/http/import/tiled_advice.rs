//! What the error that asks for a rule advises.

use serde_json::{Value, json};

use super::{example_in, layer, tmx, upload, walls_of};
use crate::support::Server;

/// Four cells of ground, of which the last is tile 2. Each tile has the properties or shapes that are given.
fn map(tiles: [&str; 2], layers: &str) -> String {
    let [first, second] = tiles;
    let tileset = format!(r#"<tileset firstgid="1"><tile id="0">{first}</tile><tile id="1">{second}</tile></tileset>"#);
    tmx(4, 1, &(tileset + &layer("Ground", "1,1,1,2") + layers))
}

fn has(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

#[test]
fn an_example_is_given_only_if_it_is_plausible() {
    let server = Server::start(&[]);
    let shape = r#"<objectgroup><object width="9" height="9"/></objectgroup>"#;
    let island = map([shape, shape], "").replace("1,1,1,2", "0,1,2,0");
    let cases = [
        (island.replace("<layer", "<group><layer").replace("</layer>", "</layer></group>"), None),
        (island, None),
        (map(["", ""], ""), None),
        (map(["", ""], &layer("Flowers", "1,0,0,0")), None),
        (map(["", ""], &layer("Collision", "1,1,2,1")), None),
        (map(["", ""], &layer("Walls", "0,0,0,0")), None),
        (map(["", ""], &layer("No collision", "1,0,0,0")), None),
        (map([&has("solid", "false"), ""], ""), None),
        (map([shape, shape], ""), None),
        (map(["", shape], ""), Some("blocked_shapes=true")),
        (map([&has("solid", "false"), &has("solid", "true")], ""), Some("blocked_property=solid")),
        (map(["", &has("kind", "wall")], &layer("Obstacles", "1,1,1,1")), Some("blocked_property=kind%3Dwall")),
        (map([&has("passable", "true"), ""], ""), Some("walkable_property=passable")),
        (map(["", &has("walkable", "false")], ""), Some("blocked_property=walkable%3Dfalse")),
        (map([&has("cost", "1"), &has("cost", "0")], ""), Some("cost_property=cost")),
    ];
    for (file, expected) in cases {
        let problem = upload(&server, "", &file).problem(422, "import_rule_needed", "needs a rule");
        let example = example_in(&problem);
        assert_eq!(example, expected, "{file}");
        if let Some(example) = example {
            assert_eq!(server.send("POST", &format!("/maps?{example}"), &file).expect(201)["blocked_cells"], 1);
        }
    }
}

#[test]
fn the_rule_to_try_comes_before_a_line_for_each_option() {
    let file = map([&has("cost", "2"), ""], &layer("Walls", "0,0,0,1"));
    let expected = r#"a Tiled map needs a rule that says what is blocked, or an option that gives its terrain.
Try ?blocked_layer=Walls or choose from this list. Repeat a rule for each kind of wall. The counts are tiles and objects:
  blocked_layer, walkable_layer or free_layer: "Ground" (4), "Walls" (1)
  blocked_property or walkable_property: "cost=2" (4)
  cost_property: "cost" (4)
  terrain_property: "cost" (4)
  terrain_tile: "true" (5)"#;
    assert_eq!(upload(&Server::start(&[]), "", file).expect(422)["detail"], expected);
}

#[test]
fn a_property_that_is_there_is_told_how_to_match() {
    let (server, file) = (Server::start(&[]), map([&has("depth", "3"), &has("wall", "")], ""));
    for option in ["blocked_property", "walkable_property"] {
        let reply = upload(&server, &format!("{option}=WALL"), &file);
        reply.problem(422, "import_rule_needed", &format!("write {option}=wall="));
        assert!(!reply.text().contains("names nothing"));
    }
    assert_eq!(walls_of(&server, "blocked_property=wall=", &file), "...#");
    upload(&server, "blocked_property=depth", &file).problem(422, "import_rule_needed", "blocked_property=depth=3");
    upload(&server, "terrain_property=wall", &file).problem(422, "import_rule_needed", "there, but empty");
    upload(&server, "free_layer=Ground", &file).problem(422, "import_rule_needed", "needs a rule");
}

#[test]
fn the_choices_offer_every_kind_of_option() {
    let file = map([&has("passable", "true"), &has("cost", "3")], "").replace(r#"id="1""#, r#"id="1" type="Mud""#);
    let problem = upload(&Server::start(&[]), "", file).expect(422);
    let choices: &Vec<Value> = problem["choices"].as_array().unwrap();
    for (option, value, count) in [
        ("walkable_property", "passable", 3),
        ("cost_property", "cost", 1),
        ("terrain_property", "cost", 1),
        ("terrain_class", "true", 1),
        ("free_layer", "Ground", 4),
        ("ignore_class", "Mud", 1),
    ] {
        assert!(choices.contains(&json!({"option": option, "value": value, "count": count})), "{option} in {problem}");
        assert!(problem["detail"].as_str().unwrap().contains(option));
    }
}
