//! Terrain from the ids of Tiled's tiles, and from their terrain sets.

use serde_json::json;

use super::{grid_of, layer, tmx, upload, upload_with, walls, walls_of};
use crate::support::Server;

const BY_ID: &str = r#"terrain_tile=true&costs={"other":1}"#;
const BY_SET: &str = r#"terrain_set=land&costs={"other":1}"#;

#[test]
fn a_cell_takes_the_id_of_its_topmost_tile() {
    let server = Server::start(&[]);
    let coin = r#"<objectgroup><object gid="9" x="0" y="10" width="10" height="10"/></objectgroup>"#;
    let layers = layer("Ground", "1,2,2,0") + &layer("Above", "0,0,2147483656,0") + coin;
    let one = tmx(4, 1, &format!(r#"<tileset firstgid="1" source="a.tsx"/>{layers}"#));
    assert_eq!(grid_of(&server, BY_ID, &one), json!([[0, 1, 7, "none"]]));
    assert_eq!(grid_of(&server, &format!("{BY_ID}&blocked_layer=Above"), &one), json!([[0, 1, "blocked", "none"]]));
    upload(&server, "terrain_tile=true", &one).problem(422, "unknown_terrain", "nor has \"1\", \"7\", \"none\"");
    upload(&server, "", &one).problem(422, "import_rule_needed", "terrain_tile");

    let two = one.replace("<layer name=\"Ground", r#"<tileset firstgid="6" name="props"/><layer name="Ground"#);
    upload(&server, BY_ID, &two).problem(422, "invalid_map", "\"a.tsx\" is not in the upload");
    upload_with(&server, BY_ID, &two, &[("a.tsx", r#"<tileset name="land"/>"#)]).expect(200);
    assert_eq!(server.get("/maps/m/grid").expect(200)["grid"], json!([["land:0", "land:1", "props:2", "none"]]));
    let namesakes = two.replace("2147483656", "6");
    upload_with(&server, BY_ID, &namesakes, &[("a.tsx", r#"<tileset name="props"/>"#)]).problem(
        422,
        "invalid_map",
        "rename",
    );
}

#[test]
fn ids_are_read_from_infinite_isometric_json() {
    let chunks = json!([{"x": -2, "y": 0, "width": 1, "height": 1, "data": [4]}, {"x": 0, "y": 0, "width": 1, "height": 1, "data": [3]}]);
    let map = json!({
        "orientation": "isometric", "infinite": true, "tilewidth": 20, "tileheight": 10,
        "tilesets": [{"firstgid": 3, "name": "a"}], "layers": [{"chunks": chunks}],
    });
    assert_eq!(grid_of(&Server::start(&[]), BY_ID, map.to_string()), json!([[1, "none", 0]]));
}

/// The tiles are mostly sea, half sea and half grass, of the colour without a name at one corner, and in no set.
const CORNERS: [[u32; 8]; 3] = [[0, 2, 0, 1, 0, 2, 0, 2], [0, 2, 0, 2, 0, 1, 0, 1], [0, 0, 0, 3, 0, 0, 0, 0]];
const DEEP: &str = r#"<properties><property name="deep" value="true"/></properties>"#;

fn with_tileset(contents: &str) -> String {
    let layers = layer("Ground", "1,2,3,4,1") + &layer("Above", "0,0,0,0,4");
    tmx(5, 1, &format!(r#"<tileset firstgid="1">{contents}</tileset>{layers}"#))
}

#[test]
fn a_cell_takes_the_colour_that_most_of_its_tile_has() {
    let server = Server::start(&[]);
    let xml = |colour: &str, wang_id: fn(&[u32; 8]) -> String| {
        let tile = |(id, corners)| format!(r#"<wangtile tileid="{id}" wangid="{}"/>"#, wang_id(corners));
        let tiles: String = CORNERS.iter().enumerate().map(tile).collect();
        let colours = format!(r#"<{colour} name="grass"/><{colour} name="sea">{DEEP}</{colour}><{colour} name=""/>"#);
        let roads = r#"<wangset name="Roads"><wangcolor name="road"/><wangtile tileid="3" wangid="1,0,1,0,1,0,1,0"/></wangset>"#;
        with_tileset(&format!(r#"<wangsets>{roads}<wangset name="Land">{colours}{tiles}</wangset></wangsets>"#))
    };
    let colours =
        json!([{"name": "grass"}, {"name": "sea", "properties": [{"name": "deep", "value": true}]}, {"name": ""}]);
    let json = |tileset| {
        let layers = json!([{"data": [1, 2, 3, 4, 1]}, {"data": [0, 0, 0, 0, 4]}]);
        json!({"width": 5, "height": 1, "tilesets": [tileset], "layers": layers}).to_string()
    };
    let tiles: Vec<_> =
        CORNERS.iter().enumerate().map(|(id, corners)| json!({"tileid": id, "wangid": corners})).collect();
    let old_tiles = r#"<tile id="0" terrain="1,1,1,0"/><tile id="1" terrain="0,1,0,1"/><tile id="2" terrain=",,,2"/>"#;
    let old_terrains = format!(r#"<terrain name="grass"/><terrain name="sea">{DEEP}</terrain><terrain/>"#);
    let old_json =
        json!({"0": {"terrain": [1, 1, 1, 0]}, "1": {"terrain": [0, 1, 0, 1]}, "2": {"terrain": [-1, -1, -1, 2]}});
    let maps = [
        ("Land", xml("wangcolor", |id| id.map(|colour| colour.to_string()).join(","))),
        (
            "Land",
            xml("wangcornercolor", |id| id.iter().rev().fold("0x".into(), |text, colour| format!("{text}{colour}"))),
        ),
        ("Land", json(json!({"wangsets": [{"name": "Land", "colors": colours, "wangtiles": tiles}]}))),
        ("Terrains", with_tileset(&format!("<terraintypes>{old_terrains}</terraintypes>{old_tiles}"))),
        ("Terrains", json(json!({"terrains": colours, "tiles": old_json}))),
    ];
    for (set, map) in maps {
        assert_eq!(
            grid_of(&server, &BY_SET.replace("land", set), &map),
            json!([["sea", "grass", 3, "none", "sea"]]),
            "{map}"
        );
        assert_eq!(walls_of(&server, "blocked_property=deep", &map), "#...#");
        upload(&server, "terrain_set=Lava", &map).problem(
            422,
            "import_rule_needed",
            &format!("terrain_set: \"{set}\" (4)"),
        );
    }
}

#[test]
fn a_tile_s_own_property_wins_over_its_colour_s_which_may_come_from_a_class() {
    let server = Server::start(&[]);
    let tiles = r#"<wangtile tileid="0" wangid="1,1,1,1,1,1,1,1"/><wangtile tileid="1" wangid="1,1,1,1,1,1,1,1"/>"#;
    let set =
        format!(r#"<wangsets><wangset name="Land"><wangcolor name="sea" class="Sea"/>{tiles}</wangset></wangsets>"#);
    let map = with_tileset(&format!(r#"{set}<tile id="1">{}</tile>"#, DEEP.replace("true", "false")));
    let sea =
        json!({"name": "Sea", "type": "class", "useAs": ["wangcolor"], "members": [{"name": "deep", "value": true}]});
    let project = json!({"propertyTypes": [sea]}).to_string();
    assert_eq!(
        walls(&server, upload_with(&server, "blocked_property=deep", &map, &[("a.tiled-project", &project)])),
        "#...#"
    );
    upload(&server, BY_SET, map.replace("1,1,1,1,1,1,1,1", "1,1")).problem(422, "invalid_map", "not a valid wangid");
}
