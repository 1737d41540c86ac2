//! The forms that a Tiled map is saved in.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use super::{layer, packed_layer, tmx, upload, utf16, walls, walls_of, zlib};
use crate::support::Server;

const RULE: &str = "blocked_layer=Walls";
/// A plain tile, a flipped one, and flip bits without a tile.
const GIDS: [u32; 6] = [1, 0, 0xe000_0002, 0x1000_0000, 7, 0];
const WALLS: &str = "#.# .#.";

fn gid_bytes() -> Vec<u8> {
    GIDS.iter().flat_map(|gid| gid.to_le_bytes()).collect()
}

fn csv_map() -> String {
    tmx(3, 2, &layer("Walls", &GIDS.map(|gid| gid.to_string()).join(",\n")))
}

#[test]
fn every_tile_encoding_is_read_from_xml() {
    let server = Server::start(&[]);
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&gid_bytes()).unwrap();
    let elements = GIDS.map(|gid| if gid == 0 { "<tile/>".to_owned() } else { format!("<tile gid=\"{gid}\"/>") });
    let layers = [
        format!("<layer name=\"Walls\" width=\"3\" height=\"2\"><data>{}</data></layer>", elements.join("\n")),
        layer("Walls", "<![CDATA[1,0,2,]]><!-- next row -->0,7,0"),
        packed_layer("", &gid_bytes()),
        packed_layer("", &gid_bytes()).replace("AAAA", "AA\r\n AA"),
        packed_layer("zlib", &zlib(&gid_bytes())),
        packed_layer("gzip", &gzip.finish().unwrap()),
        packed_layer("zstd", &compress_to_vec(&gid_bytes()[..], CompressionLevel::Fastest)),
    ];
    for layer in layers {
        assert_eq!(walls_of(&server, RULE, tmx(3, 2, &layer)), WALLS, "{layer}");
    }
}

#[test]
fn old_and_resaved_xml_is_read() {
    let server = Server::start(&[]);
    let latin = csv_map().replace("UTF-8", "ISO-8859-1").replace("</map>", "<!-- ~ --></map>");
    let files = [
        csv_map().replace("<map", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map").into_bytes(),
        csv_map().split_once('\n').unwrap().1.replace('"', "'").replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{}", csv_map()).into_bytes(),
        utf16(&csv_map(), u16::to_le_bytes),
        latin.bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect(),
    ];
    for file in files {
        assert_eq!(walls_of(&server, RULE, &file), WALLS, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn json_is_read_with_lists_or_base64() {
    let server = Server::start(&[]);
    let layers = [
        json!({"data": GIDS}),
        json!({"data": GIDS.map(|gid| gid as i32), "width": "3", "height": 2.0, "properties": null}),
        json!({"encoding": "base64", "compression": "", "data": "AQAAAAAAAAD///8/AAAAAAcAAAAAAAAA"}),
    ];
    for mut layer in layers {
        (layer["type"], layer["name"]) = ("tilelayer".into(), "Walls".into());
        let map = json!({"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [layer]});
        assert_eq!(walls_of(&server, RULE, map.to_string().replace('/', "\\/")), WALLS, "{map}");
    }
}

#[test]
fn json_from_before_1_2_keeps_tiles_and_properties_in_objects() {
    let server = Server::start(&[]);
    let tileset = json!({
        "firstgid": 1,
        "tiles": {"0": {"type": "lava"}, "2": {"objectgroup": {"objects": [{"width": 4, "height": 4}]}}},
        "tileproperties": {"0": {"heat": 9}, "1": {"solid": "true"}},
    });
    let layers = json!([
        {"type": "tilelayer", "name": "A", "data": [1, 2, 3, 0]},
        {"type": "tilelayer", "name": "B", "data": [0, 0, 0, 4], "properties": {"roof": true}},
    ]);
    let map =
        json!({"width": 4, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [tileset], "layers": layers});
    let cases = [
        ("blocked_class=lava", "#..."),
        ("blocked_property=heat=9", "#..."),
        ("blocked_property=solid", ".#.."),
        ("blocked_shapes=true", "..#."),
        ("blocked_property=roof", "...#"),
    ];
    for (rule, expected) in cases {
        assert_eq!(walls_of(&server, rule, map.to_string()), expected, "{rule}");
    }
}

#[test]
fn an_infinite_map_spans_the_chunks_of_all_its_layers() {
    let server = Server::start(&[]);
    let contents = r#"
        <layer name="Walls"><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,0</chunk></data></layer>
        <layer name="Other"><data><chunk x="0" y="0" width="2" height="1"><tile/><tile/></chunk></data></layer>
        <layer name="Empty" width="30" height="20"><data encoding="csv"/></layer>
        <objectgroup name="Walls"><object x="-10" y="0" width="20" height="10"/></objectgroup>"#;
    let xml = tmx(30, 20, contents).replace("<map", "<map infinite=\"1\"");
    let chunk = |x, y, data| json!({"x": x, "y": y, "width": 2, "height": 1, "data": data});
    let layers = json!([
        {"type": "tilelayer", "name": "Walls", "chunks": [chunk(-2, -1, [1, 0]), chunk(0, 0, [0, 0])]},
        {"type": "objectgroup", "name": "Walls", "objects": [{"x": -10, "y": 0, "width": 20, "height": 10}]},
    ]);
    let json =
        json!({"infinite": true, "width": 30, "height": 20, "tilewidth": 10, "tileheight": 10, "layers": layers});
    for file in [xml, json.to_string()] {
        let reply = upload(&server, RULE, file);
        assert_eq!(reply.json()["origin"], json!([-2, -1]));
        assert_eq!(walls(&server, reply), "#... .##.");
    }
}

#[test]
fn names_are_read_in_the_encoding_that_the_file_has() {
    let server = Server::start(&[]);
    let file = |label: &str, name: &[u8]| {
        let text = csv_map().replace("UTF-8", label);
        let (before, after) = text.split_once("Walls").unwrap();
        [before.as_bytes(), name, after.as_bytes()].concat()
    };
    for (label, bytes, name) in [
        ("ISO-8859-1", &b"W\xe4nde"[..], "Wände"),
        ("windows-1252", b"C\x9cur", "Cœur"),
        ("ISO-8859-15", b"C\xbdur", "Cœur"),
        ("Shift_JIS", b"\x95\xc7", "壁"),
        ("utf-16", "Wände".as_bytes(), "Wände"),
    ] {
        assert_eq!(walls_of(&server, &format!("blocked_layer={name}"), file(label, bytes)), WALLS, "{label}");
    }
    upload(&server, RULE, file("UTF-8", b"W\xe4nde")).problem(
        422,
        "invalid_map",
        "not valid UTF-8 at line 3 column 15",
    );
}

#[test]
fn a_layer_of_another_size_is_clipped_to_the_map() {
    let wide = layer("Walls", "0,1,1").replace("<layer", "<layer width=\"3\" height=\"1\" offsetx=\"10\"");
    assert_eq!(walls_of(&Server::start(&[]), RULE, tmx(2, 2, &wide)), ".# ..");
}

#[test]
fn a_faulty_map_is_refused_with_its_cause() {
    let server = Server::start(&[]);
    let with_data = |layer: String| tmx(3, 2, &layer);
    let cases = [
        (csv_map().replace("orthogonal", "staggered"), "staggered"),
        (csv_map().replace("</map>", ""), "ends inside an element"),
        (csv_map().replace("</data>", "</date>"), "broken at line 8"),
        (csv_map() + &csv_map(), "goes on after its end"),
        (csv_map().replace("width=\"3\"", "width=\"-3\""), "\"-3\" is not a valid width"),
        (csv_map().replace("\"csv\"", "\"hex\""), "the encoding \"hex\""),
        (with_data(layer("Walls", "1,0,1")), "the layer \"Walls\": its data holds fewer tiles"),
        (with_data(layer("Walls", "1,0,1,0,1,0,1")), "more tiles"),
        (with_data(layer("Walls", "1,0,1,0,x,0")), "\"x\" is not a tile id"),
        (with_data(layer("Walls", "1,0,1,0,-1,0")), "\"-1\" is not a tile id"),
        (with_data(packed_layer("", &gid_bytes()[1..])), "fewer tiles"),
        (with_data(packed_layer("zlib", &gid_bytes())), "cannot be decompressed"),
        (with_data(packed_layer("lzma", &gid_bytes())), "the compression \"lzma\""),
        (with_data(packed_layer("", &gid_bytes()).replace("AQ", "!!")), "not valid base64"),
        (tmx(3, 2, "").replace("<map", "<map infinite=\"1\""), "no tiles"),
        ("<tileset name=\"a\"/>".to_owned(), "not a map"),
        ("<?xml version=\"1.0\"?><svg/>".to_owned(), "\"svg\""),
    ];
    for (file, cause) in cases {
        upload(&server, RULE, file).problem(422, "invalid_map", cause);
    }
}
