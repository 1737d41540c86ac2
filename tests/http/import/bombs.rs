//! Small files that ask for much memory or time. The benchmark part `bombs` measures how soon they are refused.

use super::{layer, packed_layer, png_file, tmx, upload, upload_with, walls_of, zlib};
use crate::support::Server;

const RULE: &str = "blocked_layer=*";

#[test]
fn a_declared_size_is_refused_before_any_cell_is_read() {
    let server = Server::start(&[]);
    let far_chunks = r#"<layer><data encoding="csv"><chunk x="-2000000000" y="0" width="1" height="1">1</chunk>
        <chunk x="2000000000" y="9" width="1" height="1">1</chunk></data></layer>"#;
    let ldtk = r#"{"pxWid": 1, "layerInstances": [{"__identifier": "A", "__type": "IntGrid", "__cWid": 60000, "__cHei": 60000}]}"#;
    let files = [
        ("", png_file((65_535, 65_535), [8, 6, 0], &[], &[])),
        ("", b"type octile\nheight 60000\nwidth 60000\nmap\n.".to_vec()),
        ("", format!("{}{}", "#".repeat(60_000), "\n#".repeat(60_000)).into_bytes()),
        ("", ldtk.into()),
        (RULE, tmx(60_000, 60_000, &layer("A", "1")).into_bytes()),
        (RULE, tmx(1, 1, far_chunks).replace("<map", "<map infinite=\"1\"").into_bytes()),
        (RULE, tmx(8192, 8192, &layer("A", "1").repeat(5)).into_bytes()),
    ];
    for (query, file) in files {
        upload(&server, query, file).problem(413, "too_large", "--max-cells");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_declared_size_that_memory_cannot_hold_does_not_end_the_server() {
    let server = Server::start(&["--max-cells", "4000000000"]);
    server.cap_memory(1 << 30);
    upload(&server, RULE, tmx(60_000, 60_000, &layer("A", "1"))).problem(413, "too_large", "lacks the memory");
    assert_eq!(walls_of(&server, "", "0,1"), ".#");
}

#[test]
fn the_layers_together_may_hold_four_times_the_cells() {
    let server = Server::start(&["--max-cells", "4"]);
    assert_eq!(walls_of(&server, RULE, tmx(2, 2, &layer("A", "1,0,0,0").repeat(4))), "#. ..");
    upload(&server, RULE, tmx(2, 2, &layer("A", "1,0,0,0").repeat(5))).problem(413, "too_large", "20 tiles together");
    upload(&server, "", "0,0\n0,0\n0,0").problem(413, "too_large", "--max-cells");
}

#[test]
fn decompression_stops_at_the_declared_size() {
    let server = Server::start(&[]);
    // A frame with this window, and then 8 GB in blocks that each repeat one byte 128 KB times.
    let zstd = |window: u8| [&[0x28, 0xb5, 0x2f, 0xfd, 0, window][..], &[2, 0, 16, 0].repeat(1 << 16)].concat();
    let cases = [
        (packed_layer("zlib", &zlib(&vec![0; 4 << 20])), "more tiles"),
        (packed_layer("zstd", &zstd(0x38)), "more tiles"),
        (packed_layer("zstd", &zstd(0xa8)), "cannot be decompressed"),
    ];
    for (layer, cause) in cases {
        upload(&server, RULE, tmx(2, 2, &layer)).problem(422, "invalid_map", cause);
    }
}

#[test]
fn more_terrains_than_a_map_holds_are_refused_by_name() {
    let (server, any) = (Server::start(&[]), r#"costs={"other":1}"#);
    let colours: Vec<u8> = (0..257 * 256_u32).flat_map(|colour| colour.to_le_bytes().into_iter().take(3)).collect();
    let rows: Vec<&[u8]> = colours.chunks(3 * 256).collect();
    let image = |height: usize| png_file((256, height as u32), [8, 2, 0], &[], &rows[..height]);
    upload(&server, &format!("colors=true&{any}"), image(256)).expect(201);
    upload(&server, "colors=true", image(257)).problem(413, "too_large", "more than 65536 different colours");

    let tiles: String = (0..70_000).map(|id| format!(r#"<tile id="{id}" type="t{id}"/>"#)).collect();
    let gids: Vec<String> = (1..=70_000).map(|gid| gid.to_string()).collect();
    let map = tmx(700, 100, &format!(r#"<tileset firstgid="1">{tiles}</tileset>{}"#, layer("A", &gids.join(","))));
    upload(&server, "terrain_class=true", map).problem(413, "too_large", "more than 65536 different terrains");

    let table: Vec<String> = gids.chunks(700).map(|row| format!("t{}", row.join(",t"))).collect();
    let named = upload(&server, r#"costs={"t1":1,"other":1}"#, table.join("\n"));
    named.problem(413, "too_large", "65536 different terrains");
}

#[test]
fn entities_are_never_expanded() {
    let server = Server::start(&[]);
    let tenfold = |level: u32| format!("<!ENTITY e{level} \"{}\">", format!("&e{};", level - 1).repeat(10));
    let doctype = format!("<!DOCTYPE map [<!ENTITY e0 \"ha\">{}]><map", (1..=9).map(tenfold).collect::<String>());
    for contents in [layer("&e9;", "1"), layer("A", "&e9;"), layer("A", "1") + "<unknown a=\"&e9;\"/>"] {
        upload(&server, RULE, tmx(1, 1, &contents).replace("<map", &doctype)).problem(422, "invalid_map", "\"e9\"");
    }
    assert_eq!(walls_of(&server, RULE, tmx(1, 1, &layer("&amp;", "1")).replace("<map", &doctype)), "#");
}

#[test]
fn nesting_is_capped() {
    let server = Server::start(&[]);
    upload(&server, RULE, tmx(1, 1, &"<group>".repeat(50_000))).problem(422, "invalid_map", "nested more than 64");
    upload(&server, RULE, tmx(1, 1, &"<a>".repeat(50_000))).problem(422, "invalid_map", "nested more than 128");
    let groups = format!("{}{}", r#"{"tilewidth": 1, "layers": ["#.repeat(20_000), "]}".repeat(20_000));
    upload(&server, RULE, groups).problem(422, "invalid_map", "nested more than 64");

    let own_tileset = r#"<template><tileset firstgid="1" source="a.tx"/><object gid="1" template="a.tx"/></template>"#;
    let map = tmx(1, 1, r#"<objectgroup><object template="a.tx"/></objectgroup>"#);
    upload_with(&server, RULE, &map, &[("a.tx", own_tileset)]).problem(422, "invalid_map", "is not a tileset");
}

#[test]
fn countless_short_rows_are_refused() {
    let server = Server::start(&[]);
    upload(&server, "", format!("#{}", "\n".repeat(2 << 20))).problem(413, "too_large", "too many lines");
    let thin = layer("A", "1").replace("<layer", r#"<layer width="1" height="200000000""#);
    upload(&server, RULE, tmx(1, 1, &thin)).problem(413, "too_large", "narrow chunks");
}

#[test]
fn shapes_are_paid_for_before_they_are_drawn() {
    let points = "0,0 10,40000 ".repeat(20_000);
    let map = tmx(4000, 4000, &format!(r#"<objectgroup><object><polygon points="{points}"/></object></objectgroup>"#));
    upload(&Server::start(&[]), RULE, map).problem(413, "too_large", "shapes take too much work");
}
