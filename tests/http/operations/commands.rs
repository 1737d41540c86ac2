//! `gridway upload`, `maps` and `show` against a running server, and what commands print.

use serde_json::{Value, json};

use super::command_line::run_with_env;
use crate::support::{Server, command};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/maps");

/// Returns what the command printed, and asserts its exit code.
#[track_caller]
fn run(server: &Server, arguments: &[&str], code: i32) -> String {
    let (exit, said) = run_with_env(arguments, &[("GRIDWAY_URL", &server.url("/")), ("GRIDWAY_KEY", "key")]);
    assert_eq!(exit, Some(code), "{said}");
    assert!(code != 1 || said.lines().filter(|line| !line.starts_with("  ")).count() <= 2, "{said}");
    said
}

#[test]
fn an_upload_sends_the_files_beside_the_map_and_says_what_is_missing() {
    let server = Server::start(&["--api-keys", "key"]);
    let (map, tileset) = (format!("{EXAMPLES}/village.tmx"), format!("{EXAMPLES}/tiles.tsx"));
    let no_tileset = run(&server, &["upload", &map, "--cost-property", "cost"], 1);
    assert!(no_tileset.contains("tiles.tsx") && !no_tileset.contains("multipart"), "{no_tileset}");
    let empty = run(&server, &["upload", "/dev/null"], 1);
    assert!(empty.contains("empty") && !empty.contains("curl"), "{empty}");
    assert!(run(&server, &["upload", "absent.tmx"], 1).contains("cannot read absent.tmx"));
    assert!(run(&server, &["upload", &map, "--id", "a/b", "--blocked-layer", "Walls"], 1).contains("a/b"));
    assert!(run(&server, &["maps"], 0).contains("no maps"));

    let options = ["--blocked_layer", "Walls", "--terrain-class", "--costs", r#"{"other": 2}"#, "--wrap", "x"];
    assert!(
        run(&server, &[&["upload", &map, &tileset, "--id", "a:1"], &options[..]].concat(), 0).contains("Stored a:1")
    );
    let info = server.with_key("key").get("/maps/a:1").expect(200);
    assert_eq!((&info["wrap"], &info["costs"]["other"]), (&json!("x"), &json!(2)));
    assert!(run(&server, &["maps"], 0).contains("a:1  16 × 9  square, wraps in x"));
}

#[test]
fn the_advice_for_a_tiled_map_is_spelt_as_flags() {
    let (server, file) = (Server::start(&[]), tempfile::NamedTempFile::new().unwrap());
    let layer = json!({"type": "tilelayer", "name": "King's walls", "width": 2, "height": 1, "data": [1, 0]});
    let tileset = json!({"firstgid": 1, "name": "tiles", "tilewidth": 8, "tileheight": 8});
    let map = json!({"type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8,
        "tileheight": 8, "layers": [layer], "tilesets": [tileset]});
    std::fs::write(&file, map.to_string()).unwrap();
    let said = run(&server, &["upload", file.path().to_str().unwrap()], 1);
    assert!(said.contains(r"Try --blocked-layer='King'\''s walls' or"), "{said}");
    assert!(said.contains("\n  --blocked-layer, --walkable-layer or --free-layer: \"King"), "{said}");
    run(&server, &["upload", file.path().to_str().unwrap(), "--blocked-layer=King's walls"], 0);
}

#[test]
fn control_characters_of_a_file_do_not_reach_the_terminal() {
    let (server, file) = (Server::start(&[]), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, json!({"grid": ["."], "\u{1b}[2J\r": 1}).to_string()).unwrap();
    let said = run(&server, &["upload", file.path().to_str().unwrap()], 1);
    assert!(said.starts_with(r"`\u{1b}[2J\r` is not a known field"), "{said:?}");
}

#[test]
fn a_backup_succeeds_though_nobody_reads_its_output() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("maps.db");
    let _server = Server::start(&["--store", store.to_str().unwrap()]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut backup = command();
    backup.arg("backup").arg(folder.path().join("backup.db")).arg("--store").arg(&store);
    assert_eq!(backup.stdout(writer).status().unwrap().code(), Some(0));
}

#[test]
fn each_parameter_of_an_upload_is_a_flag() {
    let server = Server::start(&[]);
    let description: Value = yaml_serde::from_str(&server.get("/openapi.yaml").text()).unwrap();
    let parameters = description["paths"]["/maps"]["post"]["parameters"].as_array().unwrap();
    let (help, names) = (run(&server, &["upload", "--help"], 0), parameters.iter().filter(|it| it["in"] == "query"));
    let flags: Vec<String> = names.map(|it| format!("--{}", it["name"].as_str().unwrap().replace('_', "-"))).collect();
    assert!(flags.len() > 30);
    flags.iter().for_each(|flag| assert!(help.split([' ', '[']).any(|word| word == flag), "{flag}"));
}

#[test]
fn the_listing_has_every_page() {
    let server = Server::start(&["--store", "memory"]);
    (0..1001).for_each(|id| drop(server.put(&format!("/maps/{id}"), &json!(["."])).expect(201)));
    assert_eq!(run(&server, &["maps"], 0).lines().count(), 1002);
}

#[test]
fn a_map_is_drawn_with_its_path_and_cropped_around_it() {
    let server = Server::start(&[]);
    let costs = json!({".": 1, "~": 9, "#": "blocked"});
    let map = json!({"grid": [".#.", ".~.", "..."], "costs": costs, "origin": [-1, 0], "topology": "hex_odd_rows"});
    server.put("/maps/hex", &map).expect(201);
    let drawn = run(&server, &["show", "hex", "--from", "-1,0", "--to", "1,0"], 0);
    assert!(
        drawn.starts_with("  -1\n0 S # G\n1  * : *\n2 . * *\n") && drawn.contains("has 5 steps, and costs 5."),
        "{drawn}"
    );
    assert!(
        run(&server, &["show", "hex", "--from", "-1,0", "--to", "0,0"], 0)
            .contains("no path from S to G: goal_blocked")
    );
    assert!(run(&server, &["show", "hex", "--from", "9,9", "--to", "0,0"], 1).contains("[9, 9]"));
    assert!(run(&server, &["show", "hex", "--from", "9", "--to", "0,0"], 2).contains("3,4"));
    assert!(run(&server, &["show", "absent"], 1).contains("absent"));

    server.put("/maps/wide", &json!({"width": 1000, "height": 1000})).expect(201);
    let cropped = run(&server, &["show", "wide", "--from", "884,999", "--to", "999,999"], 0);
    assert!(cropped.contains(&format!("\n999 S{}G\n", "*".repeat(114))), "{cropped}");
    assert!(cropped.starts_with("    884   890       900       910 "), "{cropped}");
    assert!(cropped.contains("cropped to x from 884 to 999 and y from 946 to 999"), "{cropped}");
}

#[test]
fn a_command_that_cannot_call_the_server_says_why_and_shows_no_secret() {
    let mut server = Server::start(&["--api-keys", "another"]);
    let large = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&large, format!("{}\n", ".".repeat(4000)).repeat(4000)).unwrap();
    assert!(run(&server, &["upload", large.path().to_str().unwrap()], 1).contains("GRIDWAY_KEY"));
    assert!(run(&server, &["maps", "--store", "other.db"], 2).contains("GRIDWAY_URL"));
    server.kill();
    let (code, said) = run_with_env(&["maps"], &[("GRIDWAY_URL", &format!("http://me:secret@{}", server.address()))]);
    assert!(code == Some(1) && said.contains(&server.address().to_string()) && !said.contains("secret"), "{said}");
}

#[test]
fn the_help_and_the_first_line_of_the_log_point_to_the_pages() {
    let server = Server::start(&[]);
    for text in [run(&server, &["--help"], 0), server.log()] {
        assert!(text.contains("playground") && text.contains("/docs"), "{text}");
    }
}
