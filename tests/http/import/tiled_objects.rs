//! Where a Tiled map's objects lie, and what they inherit. Cell centres are at 5, 15, 25… pixels.

use serde_json::json;

use super::{tmx, upload, upload_with, walls, walls_of};
use crate::support::Server;

const RULE: &str = "blocked_layer=Things";

fn things(objects: &str) -> String {
    format!("<objectgroup name=\"Things\">{objects}</objectgroup>")
}

#[test]
fn shapes_cover_the_centres_in_them_and_on_their_outline() {
    let server = Server::start(&[]);
    let cases = [
        (r#"x="6" y="6" width="18" height="18">"#, "..... .#... ....."),
        (r#"x="5" y="5" width="20" height="10">"#, "###.. ###.. ....."),
        (r#"x="-1e9" y="20" width="2e9" height="900">"#, "..... ..... #####"),
        (r#"x="25" y="5" width="20" height="10" rotation="90">"#, ".##.. .##.. .##.."),
        (r#"x="5" y="5" width="30" height="1" rotation="45">"#, "#.... .#... ..#.."),
        (r#"x="5" y="5" width="40" height="20"><ellipse/>"#, "..#.. ##### ..#.."),
        (r#"x="35" y="-5" width="40" height="20" rotation="90"><ellipse/>"#, "..#.. .###. ..#.."),
        (r#"x="5" y="5" width="40" height="20"><capsule/>"#, ".###. ##### .###."),
        (r#"x="5" y="-5" width="20" height="30"><capsule/>"#, "###.. ###.. .#..."),
        (r#"x="5" y="5"><polygon points="0,0 20,20 0,20"/>"#, "#.... ##... ###.."),
        (r#"x="0" y="0"><polygon points="0,0 10,0 10,20 40,20 40,0 50,0 50,30 0,30"/>"#, "#...# #...# #####"),
        (r#"x="5" y="5"><polygon points="0,0 40,20 40,0 0,20"/>"#, "#...# ##### #...#"),
        (r#"x="5" y="5"><polyline points="0,0 20,20 0,20"/>"#, "..... ..... ....."),
        (r#"x="5" y="5"><point/>"#, "..... ..... ....."),
        (r#"x="5" y="5">"#, "..... ..... ....."),
        (r#"x="0" y="0" width="50" height="30"><text>Hello</text>"#, "..... ..... ....."),
    ];
    for (object, expected) in cases {
        assert_eq!(
            walls_of(&server, RULE, tmx(5, 3, &things(&format!("<object {object}</object>")))),
            expected,
            "{object}"
        );
    }
}

#[test]
fn json_has_the_same_shapes() {
    let server = Server::start(&[]);
    let cases = [
        (json!({"ellipse": true}), "..#.. ##### ..#.."),
        (json!({"capsule": true}), ".###. ##### .###."),
        (json!({"polygon": [{"x": 0, "y": 0}, {"x": 20, "y": 20}, {"x": 0, "y": 20}]}), "#.... ##... ###.."),
        (json!({"ellipse": false, "rotation": 90}), "#.... #.... #...."),
        (json!({"gid": 2_147_483_649_u32}), "##### ..... ....."),
        (json!({"point": true}), "..... ..... ....."),
        (json!({"text": {"text": "Hello"}}), "..... ..... ....."),
        (json!({"polyline": [{"x": 0, "y": 0}, {"x": 20, "y": 0}]}), "..... ..... ....."),
    ];
    for (mut object, expected) in cases {
        (object["x"], object["y"], object["width"], object["height"]) = (0.into(), 0.into(), 40.into(), 20.into());
        let inner = json!({"type": "objectgroup", "name": "Inner", "offsety": 5, "objects": [object]});
        let group = json!({"type": "group", "name": "Things", "offsetx": 5, "layers": [inner]});
        let map = json!({"width": 5, "height": 3, "tilewidth": 10, "tileheight": 10, "layers": [group]});
        assert_eq!(walls_of(&server, RULE, map.to_string()), expected, "{map}");
    }
}

#[test]
fn offsets_of_layers_and_groups_add_up() {
    let inner = things(r#"<object width="10" height="10"/>"#).replace("name", r#"offsetx="-10" offsety="10" name"#);
    let map = tmx(3, 2, &format!(r#"<group offsetx="20"><group offsetx="10">{inner}</group></group>"#));
    assert_eq!(walls_of(&Server::start(&[]), RULE, map), "... ..#");
}

#[test]
fn a_tile_object_is_anchored_by_its_tileset() {
    let server = Server::start(&[]);
    let cases = [
        ("", "", "..## ..## .... ...."),
        ("topleft", "", ".... .... ..## ..##"),
        ("center", "", ".... .##. .##. ...."),
        ("right", "", ".... ##.. ##.. ...."),
        ("bottom", r#"width="40" height="10""#, ".... #### .... ...."),
        ("unspecified", r#"rotation="180""#, ".... .... ##.. ##.."),
    ];
    for (alignment, more, expected) in cases {
        let tileset =
            format!(r#"<tileset firstgid="1" tilewidth="20" tileheight="20" objectalignment="{alignment}"/>"#);
        let map = tmx(4, 4, &(tileset + &things(&format!(r#"<object gid="1" x="20" y="20" {more}/>"#))));
        assert_eq!(walls_of(&server, RULE, map), expected, "{alignment}");
    }
    let collection = r#"<tileset firstgid="1" tilewidth="90" tileheight="90">
        <tile id="0"><image source="tree.png" width="10" height="20"/></tile></tileset>"#;
    let map = tmx(2, 3, &format!("{collection}{}", things(r#"<object gid="1" x="0" y="30"/>"#)));
    assert_eq!(walls_of(&server, RULE, map), ".. #. #.");
}

#[test]
fn an_object_inherits_from_its_template_and_then_its_tile() {
    let server = Server::start(&[]);
    let tileset = r#"<tileset tilewidth="10" tileheight="10"><tile id="0" type="Tree">
        <properties><property name="solid" value="true"/></properties><objectgroup><object width="4" height="4"/></objectgroup></tile></tileset>"#;
    let tree =
        r#"<template><tileset firstgid="7" source="../t.tsx"/><object gid="7" width="10" height="10"/></template>"#;
    let pond = json!({"type": "template", "object": {
        "class": "Pond", "width": 10, "height": 10, "ellipse": true, "properties": [{"name": "solid", "value": true}],
    }});
    let objects = r#"
        <object gid="1" x="0" y="10"/>
        <object gid="1" x="10" y="10" type="Bush"><properties><property name="solid" value="false"/></properties></object>
        <object template="a/tree.tx" x="20" y="10"/>
        <object template="pond.tj" x="30" y="0"/>
        <object template="pond.tj" x="40" y="0" width="20" height="10" class="Lake"/>"#;
    let map = tmx(7, 1, &format!(r#"<tileset firstgid="1" source="t.tsx"/>{}"#, things(objects)));
    let beside = [("t.tsx", tileset), ("tree.tx", tree), ("pond.tj", &*pond.to_string())];
    let cases = [
        ("blocked_class=Tree", "#.#...."),
        ("blocked_class=Pond", "...#..."),
        ("blocked_class=Lake", "....##."),
        ("blocked_property=solid", "#.####."),
        ("blocked_shapes=true", "###...."),
    ];
    for (rule, expected) in cases {
        assert_eq!(walls(&server, upload_with(&server, rule, &map, &beside)), expected, "{rule}");
    }
    upload_with(&server, RULE, &map, &beside[..2]).problem(422, "invalid_map", "the template \"pond.tj\"");
    upload(&server, RULE, &map).problem(422, "invalid_map", "the tileset \"t.tsx\"");
}

#[test]
fn isometric_objects_are_measured_in_tile_heights_and_moved_on_the_screen() {
    let server = Server::start(&[]);
    let isometric = |layer: &str| {
        tmx(3, 3, layer).replace("orthogonal", "isometric").replace("tilewidth=\"10\"", "tilewidth=\"20\"")
    };
    let rectangle = things(r#"<object x="10" y="10" width="20" height="10"/>"#);
    assert_eq!(walls_of(&server, RULE, isometric(&rectangle)), "... .## ...");
    // Half a tile left and half a tile down on the screen is one row down.
    let moved = rectangle.replace("name", r#"offsetx="-10" offsety="5" name"#);
    assert_eq!(walls_of(&server, RULE, isometric(&moved)), "... ... .##");
    // Turned on the screen, a thin wall along the x axis lies level, across the middle of the diamond.
    let turned = things(r#"<object x="4" y="25" width="40" height="2" rotation="-26.57"/>"#);
    assert_eq!(walls_of(&server, RULE, isometric(&turned)), "..# .#. #..");
    // An image stands upright on its bottom centre.
    let tree = things(r#"<object gid="1" x="30" y="30" width="8" height="18"/>"#);
    assert_eq!(walls_of(&server, RULE, isometric(&tree)), "... .#. ..#");
}

#[test]
fn an_oblique_map_s_shapes_are_skewed_with_its_cells() {
    let layer = things(r#"<object x="10" y="0" width="10" height="10"/>"#).replace("name", r#"offsety="10" name"#);
    let map = tmx(2, 2, &layer).replace("\"orthogonal\"", "\"oblique\" skewx=\"10\"");
    assert_eq!(walls_of(&Server::start(&[]), RULE, map), ".. #.");
}
