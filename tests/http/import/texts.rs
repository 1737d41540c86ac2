//! Maps drawn in characters: plain text, and Moving AI files.

use serde_json::json;

use super::{grid_of, upload, utf16, walls_of};
use crate::support::Server;

const ANY: &str = r##"costs={"#":"blocked","other":1}"##;

#[test]
fn untidy_texts_give_the_clean_map() {
    let server = Server::start(&[]);
    let files =
        ["#..\n.#.\n", "#..\r\n.#.\r\n", "#..\r.#.", "\u{feff}#..\n.#.", "\n\n#..\n.#.\n\n\n", "#..  \n.#. \n  \n"];
    for file in files.map(|file| file.as_bytes().to_vec()).into_iter().chain([utf16(files[1], u16::to_le_bytes)]) {
        for query in ["", ANY, "format=text"] {
            assert_eq!(grid_of(&server, query, &file), json!(["#..", ".#."]), "{file:?}");
        }
    }
}

#[test]
fn a_space_is_a_terrain_and_pads_short_rows() {
    let server = Server::start(&[]);
    assert_eq!(grid_of(&server, ANY, " ###\n█é≈#\n    \n#\n"), json!([" ###", "█é≈#", "    ", "#   "]));
    assert_eq!(grid_of(&server, r##"costs={"#":"blocked"," ":1}"##, "##\n\n#\n"), json!(["##", "  ", "# "]));
    assert_eq!(grid_of(&server, r##"costs={"#":"blocked"," ":1}"##, "##\n  \n"), json!(["##", "  "]));
    upload(&server, "", "###\n#\n").problem(422, "unknown_terrain", "\" \"");
}

#[test]
fn text_that_looks_like_another_format_is_still_text() {
    let server = Server::start(&[]);
    let maps = [
        (ANY, vec!["<..", "..>"]),
        (ANY, vec!["1111", "1S.1", "1111"]),
        (ANY, vec!["S001", "0101"]),
        (ANY, vec!["111", "1.1", "111"]),
        (ANY, vec!["11111", "1   1", "11111"]),
        (ANY, vec!["#######", "# 1 2 #", "#######"]),
        (r##"costs={"#":"blocked",",":2,"other":1}"##, vec![",,#,,", ",#..,"]),
        (ANY, vec!["#####", "#.,.#", "#####"]),
        (ANY, vec!["#####", "#   #", "# # #", "#   #", "#####"]),
        (r#"costs={"1":"blocked"," ":1}"#, vec!["1 1", "1 1"]),
        (r#"format=text&costs={"other":1}"#, vec!["[.]", "0,."]),
        (r#"costs={"G":1,"T":2,"W":3,".":1}"#, vec!["GTW", "..."]),
        (ANY, vec!["S.E", ".#."]),
    ];
    for (query, rows) in maps {
        assert_eq!(grid_of(&server, query, rows.join("\n")), json!(rows));
    }
}

#[test]
fn a_doubtful_text_is_refused_by_line_and_cause() {
    let server = Server::start(&[]);
    upload(&server, ANY, "Level 1\n#..\n.#.\n").problem(422, "invalid_map", "line 1, \"Level 1\", could be a title");
    upload(&server, ANY, "#..,#\n#,..#\n").problem(422, "invalid_map", "format=text");
    upload(&server, ANY, "Cave\n#...\n.#..\n").problem(422, "invalid_map", "line 1, \"Cave\", could be a title");
    upload(&server, ANY, "###\n\t##\n").problem(422, "invalid_map", "line 2 holds '\\t'");
    upload(&server, ANY, b"##\n#\xdb\n").problem(422, "invalid_map", "UTF-8 at line 2 column 2");
    upload(&server, ANY, b"#\0.\0\n\0").problem(422, "invalid_map", "byte-order mark");
    upload(&server, ANY, "#e\u{301}#\n###").problem(422, "invalid_map", "line 1 holds '\\u{301}'");
}

#[test]
fn a_file_of_another_kind_is_refused_by_its_name() {
    let server = Server::start(&[]);
    let files: [(&[u8], &str); 20] = [
        (b"[gd_scene load_steps=2 format=3]\n\n[node name=\"A\"]\n", "Godot scene; export"),
        (b"\xef\xbb\xbf[gd_resource type=\"TileSet\"]\r\n", "Godot"),
        (b"RSRC\0\0\0\0", "Godot"),
        (b"\x04\x08o:\x0dRPG::Map\x1d", "RPG Maker"),
        (b"\x0aLcfMapUnit\x01\x01", "RPG Maker"),
        (b"<level width=\"32\">\n</level>\n", "Ogmo"),
        (b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &1\nGameObject:\n", "Unity"),
        (b"%YAML 1.1\r\n%TAG !u! tag:unity3d.com,2011:\r\n", "Unity"),
        (b"# a hall\nimage: a.pgm\norigin: [0, 0, 0]\noccupied_thresh: 0.6\n", "ROS map; send the image"),
        (b"---\nname: Cave\nrows:\n  - \"#..\"\n  - \"..#\"\n", "is YAML"),
        (b"width: 2\ndepth: 3\n", "is YAML"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG"),
        (b"P5\n2 1\n255\n\xfe\xcd", "PGM image; save it as PNG"),
        (b"P2\r\n# made by a script\r\n2 2\r\n1\r\n0 1\r\n1 0\r\n", "PGM"),
        (b"P1 2 2\n01\n10\n", "PBM"),
        (b"P6\n1 1\n255\nabc", "PPM"),
        (b"II*\0\x08\0\0\0", "TIFF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Excel"),
        (b"{\\rtf1\\ansi #..}", "RTF"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS"),
    ];
    for (file, kind) in files {
        for query in ["", ANY, "format=csv"] {
            upload(&server, query, file).problem(422, "invalid_map", kind);
        }
    }
    assert_eq!(grid_of(&server, ANY, "P1 .\nP. #"), json!(["P1 .", "P. #"]));
    assert_eq!(grid_of(&server, "first_line=4", "P2\n2 2\n1\n0 1\n1 0\n"), json!([[0, 1], [1, 0]]));
}

#[test]
fn the_json_of_another_editor_is_refused_by_its_name() {
    let server = Server::start(&[]);
    let files = [
        (r#"{"autoplayBgm":false,"autoplayBgs":false,"data":[1],"height":1,"width":1}"#, "RPG Maker map; what is"),
        (r#"{"width":1,"height":1,"data":[1],"tilesetId":1,"events":[]}"#, "RPG Maker"),
        (r#"{"ogmoVersion":"3.4.0","width":16,"height":16,"offsetX":0,"layers":[]}"#, "Ogmo Editor level"),
        (r#"{"width":16,"height":16,"offsetX":0,"offsetY":0,"layers":[{"grid":["0"]}]}"#, "grid2D"),
        (r#"{"$GMRoom":"v1","%Name":"Room1","layers":[]}"#, "GameMaker"),
        (r#"{"automappingRulesFile":"","commands":[],"folders":["."]}"#, "Tiled project; send it beside"),
    ];
    for (file, kind) in files {
        for query in ["", ANY, "blocked_layer=Walls", "format=tiled"] {
            upload(&server, query, file).problem(422, "invalid_map", kind);
        }
    }
    upload(&server, "", r#"{"events": [], "grid": ["."]}"#).problem(422, "invalid_field", "events");
}

#[test]
fn an_empty_file_is_called_empty() {
    let server = Server::start(&[]);
    for file in ["", "\r\n", "\u{feff}", "  \n"] {
        for query in ["", "blocked_layer=Walls"] {
            let problem = upload(&server, query, file).problem(400, "malformed_body", "the map is empty");
            assert!(!problem["detail"].as_str().unwrap().contains("line 1"));
        }
        for format in ["csv", "text", "tiled", "ldtk", "movingai"] {
            upload(&server, &format!("format={format}"), file).problem(422, "invalid_map", "the file is empty");
        }
    }
}

#[test]
fn moving_ai_headers_come_in_any_order_and_case() {
    let server = Server::start(&[]);
    let headers = [
        "type octile\nheight 2\nwidth 4\nmap\n",
        "type octile\r\nwidth 4\r\nheight 2\r\nmap\r\n",
        "\u{feff}HEIGHT 2\nType Octile\nWidth\t4 \nMAP\n",
        "\nwidth  4\nheight 2\n\nmap \n",
    ];
    for header in headers {
        assert_eq!(walls_of(&server, "", format!("{header}.GS@\nOTW. \n\n")), "...# ###.", "{header:?}");
    }
    let file = format!("{}.GS@\nOTW.", headers[0]);
    assert_eq!(grid_of(&server, "format=movingai", utf16(&file, u16::to_le_bytes)), json!([".GS@", "OTW."]));
    assert_eq!(walls_of(&server, r#"costs={"@":null,"other":2}"#, file), "...# ....");
}

#[test]
fn a_moving_ai_file_must_agree_with_its_header() {
    let server = Server::start(&[]);
    let cases = [
        ("height 2\nwidth 2\nmap\n..\n", "ends after 1 rows"),
        ("height 1\nwidth 2\nmap\n..\n..\n", "line 6 is a row too many"),
        ("height 2\nwidth 2\nmap\n..\n...\n", "line 6 has 3 cells"),
        ("height 1\nmap\n..\n", "no \"width\" line"),
        ("height 1\nwidth 2\n..\n", "no \"map\" line before line 4"),
        ("height 1\nwidth two\nmap\n..\n", "line 3: the width"),
        ("height 1\nheight 2\nwidth 2\nmap\n..\n", "line 3 repeats"),
    ];
    for (rest, cause) in cases {
        upload(&server, "", format!("type octile\n{rest}")).problem(422, "invalid_map", cause);
    }
    upload(&server, "", "type octile\nheight 1\nwidth 2\nmap\n.?").problem(422, "unknown_terrain", "\"?\"");
}
