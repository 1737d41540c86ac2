//! Text maps with lines and spaces around them that are no part of the map.

use serde_json::json;

use super::{grid_of, upload};
use crate::support::Server;

const OTHER: &str = r##"costs={"#":"blocked","other":1}"##;
const NAMED: &str = r##"costs={"#":"blocked",".":1,"S":1,"~":3," ":1}"##;

/// A walled map, one that is open at its edges, a maze whose floor is spaces, and a ragged one.
const MAPS: [&[&str]; 4] = [
    &["#######", "#S..~.#", "#.###.#", "#######"],
    &["..#..", "S.#.~", "..#.."],
    &["#######", "#S  ~ #", "# ### #", "#######"],
    &["  ####", "###  #", "#S ~ ###", "########"],
];

fn padded(rows: &[&str]) -> Vec<String> {
    let width = rows.iter().map(|row| row.len()).max().unwrap();
    rows.iter().map(|row| format!("{row:width$}")).collect()
}

#[test]
fn stray_spaces_are_not_cells() {
    let server = Server::start(&[]);
    for rows in MAPS {
        let (text, last) = (rows.join("\n"), rows[rows.len() - 1]);
        let files = [
            format!("{text} \n"),
            format!("{text}\t\r\n"),
            text.replacen('\n', "   \n", 1),
            format!("{text}\n   \n"),
            format!(" \n{text}\n\n \t\n"),
            format!("{text}\n{}", " ".repeat(last.len())),
            text.replace('\n', " \n") + " ",
        ];
        for (index, file) in files.iter().enumerate() {
            assert_eq!(grid_of(&server, OTHER, file), json!(padded(rows)), "{file:?}");
            // Spaces that have a cost and fill out the rectangle of an open map are cells.
            if index < 5 || rows != MAPS[1] {
                assert_eq!(grid_of(&server, NAMED, file), json!(padded(rows)), "{file:?}");
            }
        }
    }
}

#[test]
fn a_line_that_is_no_row_is_refused_until_the_lines_are_chosen() {
    let server = Server::start(&[]);
    let comments = (1..30).map(|line| format!("# note {line}\n#\n")).collect::<String>();
    let above = [
        "7 4\n",
        "7x4\n",
        "4\n7\n",
        "100 100\n\n",
        "w=7\nh=4\n",
        "Level 1\n",
        "Level 1\n\n",
        "Cave\n----\n",
        "; 12\n",
        &comments,
    ];
    let below = [
        "# = wall\n. = floor",
        "\nS start\n",
        "\nLegend:\n~ water\n",
        "#=0\n.=1\n",
        "~ 3\n",
        "# 壁\n",
        "\n2 1\n",
        "END\n",
    ];
    for rows in MAPS {
        let (text, height) = (rows.join("\n") + "\n", rows.len());
        for header in above {
            let (file, first) = (format!("{header}{text}"), header.lines().count() + 1);
            let problem = upload(&server, OTHER, &file).problem(422, "invalid_map", "first_line and last_line");
            assert!(problem["detail"].as_str().unwrap().starts_with("line "), "{file:?}: {problem}");
            assert_eq!(grid_of(&server, &format!("{OTHER}&first_line={first}"), &file), json!(padded(rows)));
        }
        for legend in below {
            let file = format!("{text}{legend}");
            for costs in [OTHER, NAMED] {
                upload(&server, costs, &file).problem(422, "invalid_map", "first_line and last_line");
                assert_eq!(grid_of(&server, &format!("{costs}&last_line={height}"), &file), json!(padded(rows)));
            }
        }
    }
}

#[test]
fn other_additions_are_refused_by_line_and_cause() {
    let server = Server::start(&[]);
    let cases = [
        ("5 3\n11111\n1S001\n11111", "line 1, \"5 3\""),
        ("Level 1\nGTWGG\nWWGTT\nGGTWW", "line 1, \"Level 1\""),
        ("01234\n..#..\n..#..", "line 1, \"01234\""),
        ("```\n..#..\n..#..\n```", "line 1, \"```\""),
        ("..#..\n..#..\n--------", "line 3, \"--------\""),
        ("..#..\n\n..#..\n\n..#..", "line 2 is empty"),
        ("####\n#  #\n####\n\n; 2\n\n###\n# #\n###", "line 4 is empty"),
        ("# #\n# #\n   ", "line 3 holds only spaces"),
        ("# # \n# # ", "line 1 and every row below it end in spaces"),
        ("    ..#\n    #..", "line 1 and every row below it start with spaces"),
        ("\"..#\"\n\"#..\"", "is in quotes"),
        ("\"..#\",\n\"#..\"", "is no name of a terrain"),
        ("w=3\nh=2\n..#\n#..", "line 1, \"w=3\", could be a size"),
        ("rows=3\ncols=6\n..#...\n..#...", "line 1, \"rows=3\""),
        ("t0000=\"..#\"\nt0001=\"#..\"", "is in quotes"),
        ("GWG\nWGG\nGGW\n1 1\n2 0", "line 5, \"2 0\", could be a size or a position"),
        (".11#\n..2.\n\n1,1", "line 3 is empty"),
        ("S..key..E\n\n.........\n..###....", "line 2 is empty"),
        ("2\n4\n1111\n1001", "line 1, \"2\""),
        ("3 3\n#.#\n...\n#.#", "could be the map's size"),
        ("012345678901\n..#.........\n..#.........", "the numbers of the columns"),
        ("#\n# a note\n#\n####\n#..#\n####", "line 2, \"# a note\""),
        ("1 ..#\n2 #..\n3 #.#", "starts with its number"),
        ("# . #\n. . #", "format=csv"),
    ];
    for (file, cause) in cases {
        upload(&server, OTHER, file).problem(422, "invalid_map", cause);
    }
}

#[test]
fn rows_that_only_look_odd_stay_rows() {
    let server = Server::start(&[]);
    let maps: [&[&str]; 7] = [
        &["S....", "..#..", "....E"],
        &["+---+", "|...|", "+---+"],
        &["~~~~~", ".....", "..#.."],
        &["########", "# SHOP #", "########"],
        &["#######", "#.....#", "..abc.."],
        &["  ####", "###  #", "#@ $ ###", "########"],
        &["###1###", "#.....#", "###2###"],
    ];
    for rows in maps {
        assert_eq!(grid_of(&server, OTHER, rows.join("\n")), json!(padded(rows)));
    }
}

#[test]
fn a_map_that_is_in_doubt_is_read_with_the_option_that_its_refusal_names() {
    let server = Server::start(&[]);
    let (lines, space) = (format!("{OTHER}&first_line=1&last_line=3"), r##"costs={"#":"blocked"," ":1,"other":1}"##);
    let maps: [(&[&str], &str, &str); 8] = [
        (&["#####", "#S", "#..E"], "first_line=1 and last_line=3", &lines),
        (&["..#..", "..#", "."], "first_line=1 and last_line=3", &lines),
        (&["  ___", " /...\\", "#.....#"], "first_line=1 and last_line=3", &lines),
        (&["abc", "def"], "first_line=1 takes it as a row", &lines),
        (&["  #  ", "  #  "], "name \" \" in costs", space),
        (&["     ", "  #  ", "     "], "name \" \" in costs", space),
        (&["#    ", "  #  "], "name \" \" in costs", space),
        (&["# #", "", "# #"], "first_line=1 and last_line=3", &lines),
    ];
    for (rows, remedy, query) in maps {
        upload(&server, OTHER, rows.join("\n")).problem(422, "invalid_map", remedy);
        assert_eq!(grid_of(&server, query, rows.join("\n")), json!(padded(rows)));
    }
    upload(&server, space, "###\n# #\n###\n\n###\n# #\n###\n").problem(422, "invalid_map", "line 4 is empty");
    assert_eq!(grid_of(&server, "first_line=2", b"H\xf6hle\n#.\n.#\n"), json!(["#.", ".#"]));
}

#[test]
fn chosen_lines_keep_the_numbers_that_they_have_in_the_file() {
    let server = Server::start(&[]);
    let file = "[map]\r\ndata=\r\n0,1,\r\n1,0\r\n1,x\r\n[end]\r\n";
    assert_eq!(grid_of(&server, "first_line=3&last_line=4", file), json!([[0, 1], [1, 0]]));
    upload(&server, "first_line=3&last_line=5", file).problem(422, "invalid_map", "line 5, column 2");
    assert_eq!(grid_of(&server, &format!("{OTHER}&first_line=1&last_line=99"), "Cave\n#..#"), json!(["Cave", "#..#"]));
    upload(&server, "first_line=7", file).problem(422, "invalid_field", "the file ends at line 6");
    upload(&server, "first_line=4&last_line=3", file).problem(422, "invalid_field", "before first_line");
    upload(&server, "first_line=0", file).problem(422, "invalid_field", "counted from 1");
    upload(&server, "last_line=1", "[[0]]").problem(422, "invalid_field", "option for csv and text files");
}
