//! A map with files beside it.

use std::io::ErrorKind;
use std::net::TcpListener;

use super::{form, layer, tmx, upload, upload_with, walls, walls_of};
use crate::support::Server;

const XML_TILESET: &str = r#"<tileset tilewidth="10" tileheight="10"><tile id="1" type="wall"/></tileset>"#;
const JSON_TILESET: &str = r#"{"tilewidth": 10, "tileheight": 10, "tiles": [{"id": 1, "type": "wall"}]}"#;

fn map_using(source: &str) -> String {
    tmx(2, 1, &format!(r#"<tileset firstgid="1" source="{source}"/>{}"#, layer("Ground", "1,2")))
}

#[test]
fn files_are_matched_by_the_last_segment_and_may_be_xml_or_json() {
    let server = Server::start(&[]);
    let cases = [
        ("../art/tiles.tsx", "tiles.tsx", XML_TILESET),
        ("..\\art\\Tiles.TSX", "my/tiles.tsx", XML_TILESET),
        ("tiles.tsj", "tiles.tsj", JSON_TILESET),
        ("höhle.tsx", "höhle.tsx", JSON_TILESET),
    ];
    for (source, name, tileset) in cases {
        let reply = upload_with(&server, "blocked_class=wall", &map_using(source), &[(name, tileset), ("a.png", "?")]);
        assert_eq!(walls(&server, reply), ".#", "{source}");
    }
}

#[test]
fn a_file_name_is_found_however_the_client_encodes_it() {
    let server = Server::start(&[]);
    let cases = [
        ("my tiles.tsx", r#"filename="my%20tiles.tsx""#),
        ("art/höhle.tsx", r#"filename="art%2Fh%C3%B6hle.tsx""#),
        ("100%20.tsx", r#"filename="100%20.tsx""#),
        ("100%20.tsx", r#"filename="100%2520.tsx""#),
        ("a;b.tsx", r#"filename="C:\art\a;b.tsx""#),
        ("höhle.tsx", "filename*=utf-8''h%C3%B6hle.tsx"),
        ("höhle.tsx", "filename*=ISO-8859-1'de'h%F6hle.tsx"),
        ("höhle.tsx", r#"filename="hohle.tsx"; filename*=UTF-8''h%C3%B6hle.tsx"#),
        ("höhle.tsx", r#"filename="=?utf-8?B?aMO2aGxlLnRzeA==?=""#),
        ("höhle.tsx", r#"filename="=?utf-8?B?aMO2aGxlLnRzeA==?="; filename*=utf-8''h%C3%B6hle.tsx"#),
        ("höhle.tsx", r#"filename="=?UTF-8?Q?h=C3=B6hle.tsx?=""#),
        ("höhle.tsx", "filename=\"ho\u{308}hle.tsx\""),
        ("Ho\u{308}hle.tsx", r#"filename="h%C3%B6hle.tsx""#),
    ];
    for (source, parameters) in cases {
        let (client, body) = form(&server, map_using(source).as_bytes(), &[("?", XML_TILESET.as_bytes())]);
        let body = String::from_utf8(body).unwrap().replace(r#"filename="?""#, parameters);
        assert_eq!(walls_of(&client, "blocked_class=wall", body), ".#", "{parameters}");
    }
}

#[test]
fn files_of_one_name_are_told_apart_by_their_folders() {
    let server = Server::start(&[]);
    let other = r#"<tileset><tile id="0" type="wall"/></tileset>"#;
    let tilesets =
        r#"<tileset firstgid="1" source="../forest/tiles.tsx"/><tileset firstgid="3" source="cave/tiles.tsx"/>"#;
    let map = tmx(4, 1, &format!("{tilesets}{}", layer("Ground", "1,2,3,4")));
    let send = |files: &[(&str, &str)]| upload_with(&server, "blocked_class=wall", &map, files);
    assert_eq!(walls(&server, send(&[("cave/tiles.tsx", other), ("art\\forest\\tiles.tsx", XML_TILESET)])), ".##.");
    assert_eq!(walls(&server, send(&[("cave%2Ftiles.tsx", other), ("tiles.tsx", XML_TILESET)])), ".##.");
    assert_eq!(walls(&server, send(&[("tiles.tsx", other), ("tiles.tsx", other)])), "#.#.");
    send(&[("forest/tiles.tsx", other)]).problem(422, "invalid_map", "\"cave/tiles.tsx\" is not in the upload");
    send(&[("tiles.tsx", other)]).problem(422, "invalid_map", "the map also uses \"cave/tiles.tsx\"");
    send(&[("tiles.tsx", other), ("tiles.tsx", XML_TILESET)]).problem(422, "invalid_map", "with its folder");

    // A template's paths lead from its own folder.
    let object = r#"<objectgroup><object template="things/rock.tx" x="0" y="10"/></objectgroup></map>"#;
    let map = map_using("tiles.tsx").replace("</map>", object);
    let with_template = |source: &str| {
        let template = format!(r#"<template><tileset firstgid="1" source="{source}"/><object gid="2"/></template>"#);
        upload_with(&server, "blocked_class=wall", &map, &[("rock.tx", &template), ("tiles.tsx", XML_TILESET)])
    };
    assert_eq!(walls(&server, with_template("../tiles.tsx")), "##");
    assert_eq!(walls(&server, with_template("../../maps/tiles.tsx")), "##");
    with_template("tiles.tsx").problem(422, "invalid_map", "things/tiles.tsx");
}

#[test]
fn a_missing_or_broken_file_counts_only_if_a_rule_needs_it() {
    let server = Server::start(&[]);
    let (map, by_class) = (map_using("art/tiles.tsx"), "blocked_class=wall");
    assert_eq!(walls_of(&server, "blocked_layer=Ground", &map), "##");
    assert_eq!(walls(&server, upload_with(&server, "blocked_layer=*", &map, &[("tiles.tsx", "<tileset")])), "##");
    upload(&server, by_class, &map).problem(422, "invalid_map", "\"art/tiles.tsx\" is not in the upload");
    upload(&server, "", &map).problem(422, "import_rule_needed", "art/tiles.tsx");
    upload_with(&server, by_class, &map, &[("tiles.tsx", "{")]).problem(422, "invalid_map", "tiles.tsx\": the file is");
    upload_with(&server, by_class, &map, &[("tiles.tsx", &map)]).problem(422, "invalid_map", "is not a tileset");
    let twins = [("a/tiles.tsx", XML_TILESET), ("b/tiles.tsx", JSON_TILESET)];
    upload_with(&server, by_class, &map, &twins).problem(422, "invalid_map", "different files named");

    let unused = map.replace("<layer", r#"<tileset firstgid="9" source=":/automap-tiles.tsx"/><layer"#);
    assert_eq!(walls(&server, upload_with(&server, by_class, &unused, &[("tiles.tsx", XML_TILESET)])), ".#");
}

#[test]
fn a_path_or_an_address_in_a_file_is_never_opened() {
    let server = Server::start(&[]);
    let on_disk = server.folder().join("x.tsx");
    std::fs::write(&on_disk, XML_TILESET).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = format!("http://{}/x.tsx", listener.local_addr().unwrap());
    let mut folders = server.folder().iter().rev().map(|name| name.to_str().unwrap());
    let (inner, outer) = (folders.next().unwrap(), folders.next().unwrap());
    let absolute = on_disk.to_str().unwrap();

    for source in ["x.tsx", &format!("../../{outer}/{inner}/x.tsx"), absolute, &format!("file://{absolute}"), &address]
    {
        upload(&server, "blocked_class=wall", map_using(source)).problem(422, "invalid_map", "is not in the upload");
    }
    let with_doctype = |doctype: String, name| tmx(1, 1, &layer(name, "1")).replace("<map", &(doctype + "<map"));
    assert_eq!(
        walls_of(&server, "blocked_layer=*", with_doctype(format!("<!DOCTYPE map SYSTEM \"{address}\">"), "A")),
        "#"
    );
    let external = with_doctype(format!("<!DOCTYPE map [<!ENTITY x SYSTEM \"{address}\">]>"), "&x;");
    upload(&server, "", external).problem(422, "invalid_map", "entities are not expanded");
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn any_upload_may_be_a_form_even_if_its_boundary_is_not_declared() {
    let server = Server::start(&[]);
    assert_eq!(walls(&server, upload_with(&server, "", r##"{"grid": ["#."]}"##, &[])), "#.");
    let (_, body) = form(&server, b"0,1", &[]);
    assert_eq!(walls_of(&server.with_header("content-type", "multipart/form-data"), "", body), ".#");
}

#[test]
fn a_faulty_form_is_refused() {
    let server = Server::start(&[]);
    let (client, body) = form(&server, b"0,1", &[("a.tsx", b"x")]);
    let body = String::from_utf8(body).unwrap();
    upload(&client, "", &body[..body.len() - 12]).problem(400, "malformed_body", "multipart");
    upload(&client, "", body.replace("\"map\"", "\"level\"")).problem(422, "invalid_map", "no part named \"map\"");
    upload(&client, "", body.replace("\"file\"", "\"map\"")).problem(422, "invalid_field", "repeated");
    let option = body.replace("\"file\"; filename=\"a.tsx\"", "\"costs\"");
    upload(&client, "", option).problem(422, "invalid_field", "options go in the query string");
}
