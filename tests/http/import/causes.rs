//! The `cause` of a refusal, from which a program words its own question.

use serde_json::{Value, json};

use super::{layer, tmx, upload, upload_with};
use crate::support::{Reply, Server};

const TILESET: &str = r#"<tileset name="cave"><tile id="0"/></tileset>"#;

#[track_caller]
fn cause(reply: Reply) -> Value {
    assert!(matches!(reply.status, 400 | 422), "{reply:?}");
    serde_json::from_slice::<Value>(&reply.body).unwrap()["cause"].take()
}

fn cave() -> String {
    tmx(2, 1, &format!(r#"<tileset firstgid="1" source="art/cave.tsx"/>{}"#, layer("Floor", "1,1")))
}

#[test]
fn a_file_beside_the_map_is_named_even_while_a_rule_is_asked_for() {
    let server = Server::start(&[]);
    for query in ["", "blocked_property=solid"] {
        let missing = cause(upload(&server, query, cave()));
        let finding = r#"the tileset "art/cave.tsx" is not in the upload"#;
        assert_eq!(missing, json!({"kind": "missing_file", "finding": finding, "file": "art/cave.tsx"}));
        let cut = cause(upload_with(&server, query, &cave(), &[("cave.tsx", &TILESET[..30])]));
        assert_eq!([&cut["kind"], &cut["file"]], ["broken_file", "art/cave.tsx"]);
    }
    assert_eq!(cause(upload_with(&server, "", &cave(), &[("cave.tsx", TILESET)])), Value::Null);
}

#[test]
fn each_kind_of_fault_in_the_map_itself_has_its_cause() {
    let (server, map) = (Server::start(&[]), cave());
    let cases = [
        ("", " \n", "empty_file", Value::Null),
        ("", &map[..map.len() - 20], "broken_file", Value::Null),
        ("", r#"{"jsonVersion": "1.5.3", "levels": [{"#, "broken_file", Value::Null),
        ("", TILESET, "not_a_map", Value::Null),
        ("blocked_layer=Walls", &map, "unmatched_option", json!(["blocked_layer"])),
        ("", "..#..#", "option_needed", json!(["width"])),
        ("", "0,1\n\n0,1\n", "option_needed", json!(["first_line", "last_line"])),
        ("first_line=2&last_line=1", "0,1\n0,1\n", "option_needed", json!(["last_line"])),
    ];
    for (query, file, kind, options) in cases {
        let cause = cause(upload(&server, query, file));
        assert_eq!((cause["kind"].as_str(), &cause["options"]), (Some(kind), &options), "{file}");
        assert!(!cause["finding"].as_str().unwrap().contains(['_', '=']), "{cause}");
    }
}

#[test]
fn a_lack_of_costs_lists_every_terrain_with_its_usual_cost() {
    let server = Server::start(&[]);
    let terrains = |query, file| cause(upload(&server, query, file))["terrains"].take();
    let (floor, wall) = (json!({"terrain": "0", "cost": "1"}), json!({"terrain": "1", "cost": "blocked"}));
    for file in ["7,0\n1,1\n", "[[7, 0], [1, 1]]"] {
        assert_eq!(terrains("", file), json!([floor, wall, {"terrain": "7"}]));
        for query in [r#"costs={"7":2.5}"#, r#"costs={"7":2.5,"other":1}"#] {
            assert_eq!(terrains(query, file), json!([floor, wall, {"terrain": "7", "cost": "2.5"}]));
        }
    }
}

#[test]
fn an_ldtk_value_has_its_name_and_no_usual_cost_if_1_may_be_no_wall() {
    let project = json!({
        "jsonVersion": "1.5.3",
        "defs": {"layers": [{"identifier": "Land", "intGridValues": [{"value": 1, "identifier": "grass"}]}]},
        "levels": [{"identifier": "Top", "layerInstances": [
            {"__identifier": "Land", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "intGridCsv": [0, 1]}
        ]}]
    });
    let terrains = cause(upload(&Server::start(&[]), "", project.to_string()))["terrains"].take();
    assert_eq!(terrains, json!([{"terrain": "0"}, {"terrain": "1", "label": "grass"}]));
}
