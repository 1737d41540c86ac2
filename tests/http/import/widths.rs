//! Maps that are written on one line.

use serde_json::json;

use super::{grid_of, upload, walls_of};
use crate::support::Server;

#[test]
fn width_cuts_one_line_into_rows() {
    let server = Server::start(&[]);
    let files = [
        "#...#.",
        "\n100010\r\n\r\n",
        "1,0,0,0,1,0,\n",
        "sep=;\n\"1\"; 0;0;0;1,0;0",
        "1  0 0 0 1 0 \n",
        "#\t.\t.\t.\t#\t.",
        "#..\n.#.\n",
    ];
    for file in files {
        assert_eq!(walls_of(&server, "width=3", file), "#.. .#.", "{file:?}");
    }
    assert_eq!(walls_of(&server, "width=3&format=csv", "100010"), "#.. .#.");
    assert_eq!(walls_of(&server, "width=3&first_line=2", "Cave\n100010\n"), "#.. .#.");
    assert_eq!(walls_of(&server, r##"width=2&costs={"#":null," ":1}"##, " ## "), ".# #.");
    assert_eq!(upload(&server, "width=1000", "0,".repeat(1_200_000)).expect(200)["height"], 1200);
}

#[test]
fn a_width_that_does_not_fit_is_refused() {
    let server = Server::start(&[]);
    for file in ["#...#", "1,0,0,0,1"] {
        upload(&server, "width=3", file).problem(422, "invalid_map", "5 cells do not make whole rows of width 3");
    }
    upload(&server, "width=2", "1,0,,0,1").problem(422, "invalid_map", "empty cell");
    upload(&server, "width=2", "#...\n.#..\n").problem(422, "invalid_field", "several lines, of 4 cells each");
    upload(&server, "width=0", "#.").problem(422, "invalid_field", "1 or more");
    upload(&server, "width=1e30", "#.").problem(413, "too_large", "cells");
    upload(&server, "width=1", "[[0]]").problem(422, "invalid_field", "give it in the body");
}

#[test]
fn a_file_that_has_lost_its_line_ends_is_refused() {
    let server = Server::start(&[]);
    for file in ["..#...#.....", "010100", "0,1,01,0,0", "0,1,0,1,0,0,", "-1,5-1,-1", "type octileheight 1width 1map."]
    {
        upload(&server, r#"costs={"other":1}"#, file).problem(422, "invalid_map", "--data-binary");
    }
    assert_eq!(walls_of(&server, "", "..#.\n"), "..#.");
    assert_eq!(walls_of(&server, "width=4", "..#."), "..#.");
}

#[test]
fn a_json_grid_may_be_one_string() {
    let server = Server::start(&[]);
    let body = |grid: &str, width: Option<u32>| json!({"grid": grid, "width": width}).to_string();
    assert_eq!(grid_of(&server, "", body("#...#.", Some(3))), json!(["#..", ".#."]));
    upload(&server, "", body("#...#.", None)).problem(422, "invalid_map", "needs `width`");
    upload(&server, "", body("#...#", Some(3))).problem(422, "invalid_map", "whole rows");
    upload(&server, "", body("#.\n.#\n", Some(3))).problem(422, "invalid_map", "line ends");
    upload(&server, "", body("", Some(3))).problem(422, "invalid_map", "is empty");
    server.patch("/maps/m", &json!({"set": [{"at": [0, 0], "grid": "#."}]})).problem(
        422,
        "invalid_map",
        "list of rows",
    );
}
