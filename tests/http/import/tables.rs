//! CSV, in the forms that spreadsheets, scripts and people give it.

use serde_json::json;

use super::{grid_of, upload, utf16, walls_of};
use crate::support::Server;

/// With a cost for every terrain, a misread cell would not be refused further on.
const ANY: &str = r#"costs={"1":"blocked","other":1}"#;

#[test]
fn untidy_tables_give_the_clean_map() {
    let server = Server::start(&[]);
    let forms = [
        ("clean", "0,1,0\n1,0,0\n"),
        ("CRLF", "0,1,0\r\n1,0,0\r\n"),
        ("CR", "0,1,0\r1,0,0\r"),
        ("CR CR LF", "0,1,0\r\r\n1,0,0\r\r\n"),
        ("byte-order mark", "\u{feff}0,1,0\n1,0,0\n"),
        ("no last line end", "0,1,0\n1,0,0"),
        ("semicolons", "0;1;0\n1;0;0\n"),
        ("tabs", "0\t1\t0\n1\t0\t0\n"),
        ("spaces", "0 1 0\n1 0 0\n"),
        ("aligned with spaces", "  0   1 0 \n  1   0 0\n"),
        ("padding", " 0 , 1,\t0 \n1,\u{a0}0 , 0\n"),
        ("quotes", "\"0\",\"1\",\"0\"\n\"1\", \"0\",'0'\n"),
        ("decimals", "0.0,1.0,-0.0\n1.00,0.0,+0\n"),
        ("exponents", "0.000e+00 1.000e+00 0.000e+00\n1.000E+00 0.000e+00 0.000e+00\n"),
        ("decimal commas", "0,0;1,0;0,0\n1,000;0,0;0,0\n"),
        ("sep line", "sep=;\n0;1;0\n1;0;0\n"),
        ("sep line with a bar", "SEP=|\r\n0|1|0\r\n1|0|0\r\n"),
        ("trailing separator", "0,1,0,\n1,0,0\n"),
        ("quoted empty column", "\"0\",\"1\",\"0\",\"\"\n\"1\",\"0\",\"0\",\"\"\n"),
        ("empty rows", "\n \n,,\n0,1,0\n1,0,0\n,,\n\n"),
        ("title", "Level 1\n0,1,0\n1,0,0\n"),
        ("title in a sheet's first cell", "Level 1;;\n;;\n0;1;0\n1;0;0\n"),
        ("title over spaces", "The cave\n0 1 0\n1 0 0\n"),
        ("title with a comma", "\"Cave, floor 2\"\n0,1,0\n1,0,0\n"),
        ("details of an export", "Made by,Map tool\n# Exported: 2024-01-02\n\n0,1,0\n1,0,0\n"),
        ("column names", "a,b,c\n0,1,0\n1,0,0\n"),
        ("JSON rows", "[[0,1,0],[1,0,0]]"),
    ];
    for (name, file) in forms {
        for query in [String::new(), ANY.to_owned(), format!("format=CSV&{ANY}")] {
            assert_eq!(grid_of(&server, &query, file), json!([[0, 1, 0], [1, 0, 0]]), "{name}, {query}");
        }
    }
    let latin_title = b"H\xf6hle\n0,1,0\n1,0,0\n".to_vec();
    for file in
        [utf16("0\t1\t0\r\n1\t0\t0\r\n", u16::to_le_bytes), utf16("0,1,0\n1,0,0", u16::to_be_bytes), latin_title]
    {
        assert_eq!(grid_of(&server, ANY, file), json!([[0, 1, 0], [1, 0, 0]]));
    }
}

#[test]
fn rows_of_bare_digits_are_a_character_a_cell() {
    let server = Server::start(&[]);
    for file in ["010\n100\n", "010 \r\n100\r\n\r\n"] {
        for query in [ANY.to_owned(), format!("format=csv&{ANY}")] {
            assert_eq!(grid_of(&server, &query, file), json!(["010", "100"]), "{file:?}, {query}");
        }
    }
    upload(&server, ANY, "\"010\"\n\"100\"").problem(422, "invalid_map", "format=csv");
    assert_eq!(grid_of(&server, "format=csv", "\"010\"\n\"100\""), json!(["010", "100"]));
    for query in [ANY.to_owned(), format!("format=csv&{ANY}")] {
        for file in ["2\n4\n1111\n1001\n", "10\n1111\n1001\n", "Level 1\n010\n100\n", "Map\n\n010\n100\n"] {
            upload(&server, &query, file).problem(422, "invalid_map", "first_line and last_line");
        }
    }
    assert_eq!(grid_of(&server, &format!("format=csv&width=1&{ANY}"), "5\n12\n7\n"), json!([[5], [12], [7]]));
}

#[test]
fn numbers_keep_their_values() {
    let server = Server::start(&[]);
    assert_eq!(grid_of(&server, ANY, "-1,395\n2.5,1e3"), json!([[-1, 395], [2.5, 1000]]));
    assert_eq!(grid_of(&server, ANY, "1,5;2\n0,25;−3"), json!([[1.5, 2], [0.25, -3]]));
    assert_eq!(grid_of(&server, ANY, "0\n1\n0\n"), json!(["0", "1", "0"]));
    assert_eq!(grid_of(&server, ANY, "-1\n395\n"), json!([[-1], [395]]));
    assert_eq!(grid_of(&server, ANY, "0,1,0\n"), json!([[0, 1, 0]]));
    assert_eq!(walls_of(&server, "costs=values", "2,0\n-1,0.5"), ".# #.");
}

#[test]
fn a_flipped_tile_of_a_tiled_export_keeps_its_id() {
    let server = Server::start(&[]);
    // Across, down, diagonally, all three, by 120 degrees, and across as the map file itself writes it.
    let file = "-2147483643,1073741829,536870917\n-536870907,268435461,2147483653\n-1,-2147483648,-2\n";
    assert_eq!(grid_of(&server, ANY, file), json!([[5, 5, 5], [5, 5, 5], [-1, 0, -2]]));
    assert_eq!(grid_of(&server, ANY, "4278190335,1\n0,-9999\n"), json!([[4_278_190_335_u32, 1], [0, -9999]]));
    assert_eq!(walls_of(&server, r#"costs={"-2147483648":null,"0":1}"#, "0,-2147483648\n"), ".#");
}

#[test]
fn a_border_of_its_own_tiles_is_no_row_of_labels() {
    let file = "7,8,8,9\n4,-1,-1,6\n4,-1,-1,6\n17,18,18,19\n";
    assert_eq!(walls_of(&Server::start(&[]), r#"costs={"-1":1,"other":null}"#, file), "#### #..# #..# ####");
}

#[test]
fn a_doubtful_table_is_refused_by_line_and_cause() {
    let server = Server::start(&[]);
    let cases = [
        ("0,1,0\n1,0\n0,0,0\n", "line 2 has 2 cells, but line 1 has 3"),
        ("0,1,0\n1,,0\n", "line 2, column 2 is empty"),
        ("0,1,0\n1,x,0\n", "line 2, column 2: \"x\" is not a number"),
        ("a,b,c\nn/a,1,0\n1,0,0\n", "line 2, column 1: \"n/a\""),
        ("0,1,0\n1,NaN,0\n", "line 2, column 2: \"NaN\" is not a number"),
        ("0,1,0\n\n1,0,0\n", "line 2 is empty"),
        ("0,1,0\n1,0,0\nTotal,1,0\n", "line 3, column 1"),
        ("0\t1,000\n1\t0\n", "decimals or thousands"),
        ("0;2,5\n1.200;0\n", "line 2, column 1: \"1.200\" has a point among decimal commas"),
        ("010\n10\n000\n", "line 2, \"10\""),
        ("0,1,0\n1,\"0,0\n1,0,0\n", "line 2 has a quote that is not closed"),
        ("0;1;0\n0,1,0\n1,0,0\n", "line 1"),
        ("Width,3\n\n0,1,0\n1,0,0\n", "line 2 is empty"),
        // No row is dropped as a title.
        ("O,1,0\n1,0,0\n", "line 1, column 1: \"O\""),
        ("0,,0\n1,0,0\n", "line 1, column 2 is empty"),
        ("x,x,x\n1,0,0\n0,0,0\n", "line 1"),
        ("0,1,wall\n1,0,0,0\n", "line 1"),
        // No title is read as a row.
        ("2024\n0,1,0\n1,0,0\n", "line 1"),
        ("3 2\n0 1 0\n1 0 0\n", "line 1 has 2"),
        ("Level 1\n0 1\n1 0\n", "line 1"),
        ("Map\n010\n100\n", "line 1"),
        (",a,b\n1,0,1\n2,1,0\n", "line 1"),
        ("0,1,2,3,4\n0,1,0,0,1\n", "line 1, \"0,1,2,3,4\", could be the numbers"),
        ("1,2,3,4\n0,1,0,0\n", "first_line=1 takes it as a row"),
        ("0,1,0\n1,0,0\n2,0,1\n", "the first column, from line 1, could be the numbers"),
        ("2,3\n0,1\n1,0\n0,0\n", "could be the map's size"),
        ("0,1,0\n1,0,0\n\n1,wall\n", "first_line and last_line"),
        ("#,.,#\n.,.,#\n", "cells may be names if costs has one of them"),
    ];
    for (file, cause) in cases {
        upload(&server, ANY, file).problem(422, "invalid_map", cause);
    }
    server.get("/maps/m").problem(404, "map_not_found", "m");
}

#[test]
fn broken_json_is_not_read_as_text() {
    let server = Server::start(&[]);
    let files = [
        "[[0,1],[1,0]",
        "{\"grid\": [\"..\", \".#\"]",
        "{grid: [[0]]}",
        "'{\"grid\": [[0]]}'",
        "\"grid\": [[0, 1]]}",
        "// a map\n{\"grid\": [[0]]}",
        "{\"orientation\": \"orthogonal\", \"tilewidth\": 8,\n\"layers\": [",
        "{\"compressionlevel\": -1, \"height\": 2, \"layers\": [{\"data\": [1, ",
        "{\"jsonVersion\": \"1.5.3\", \"levels\": [{]}",
    ];
    for file in files {
        upload(&server, ANY, file).problem(400, "malformed_body", "line ");
    }
}

#[test]
fn the_query_string_sets_the_rules_of_a_file() {
    let server = Server::start(&[]);
    let query = r#"costs={"0":2,"1":null}&diagonal=NEVER&straight_cost=10&diagonal_cost=14&size=2&ttl_seconds=600"#;
    let info = upload(&server, query, "0,0\n0,1").expect(201);
    assert_eq!(info["costs"], json!({"0": 2, "1": "blocked"}));
    let rules = ["diagonal", "straight_cost", "diagonal_cost", "size"].map(|field| info[field].clone());
    assert_eq!(json!(rules), json!(["never", 10, 14, 2]));
    assert!(info["expires_at"].is_string());

    upload(&server, "", "0,7").problem(422, "unknown_terrain", "\"7\"");
    upload(&server, "format=bmp", "0,1").problem(422, "invalid_field", "movingai, csv");
    upload(&server, "blocked_layers=x", "0,1").problem(422, "invalid_field", "blocked_layer`");
    upload(&server, "threshold=9", "0,1").problem(422, "invalid_field", "option for png files");
    upload(&server, "level=1", "[[0]]").problem(422, "invalid_field", "option for ldtk files");
    upload(&server, "format=json", "0,1").problem(400, "malformed_body", "line 1");
}
