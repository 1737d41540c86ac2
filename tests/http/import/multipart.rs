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
