//! CSV whose cells are names.

use serde_json::json;

use super::{grid_of, upload, utf16, walls_of};
use crate::support::Server;

const ALL: &str = r#"costs={"wall":"blocked","grass":1,"deep water":4}"#;
const OTHER: &str = r#"costs={"wall":"blocked","other":1}"#;
const CLEAN: &str = "grass,grass,deep water\nwall,grass,wall\n";

#[test]
fn untidy_tables_of_names_give_the_clean_map() {
    let server = Server::start(&[]);
    let files = [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";").replace('\n', ";\r\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "  , "),
        "\"grass\",\"grass\",\"deep water\"\n\"wall\",\"grass\",\"wall\"".to_owned(),
        "grass grass \"deep water\"\nwall  grass wall".to_owned(),
        format!("sep=|\n{}", CLEAN.replace(',', "|")),
        format!("\u{feff},,\n{CLEAN},,\n"),
    ];
    for file in files.map(String::into_bytes).into_iter().chain([utf16(CLEAN, u16::to_le_bytes)]) {
        for query in [ALL, OTHER, &format!("format=csv&{OTHER}")] {
            let expected = json!([["grass", "grass", "deep water"], ["wall", "grass", "wall"]]);
            assert_eq!(grid_of(&server, query, &file), expected, "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn letters_marks_booleans_and_numbers_may_be_cells() {
    let server = Server::start(&[]);
    assert_eq!(walls_of(&server, r#"costs={"W":null,"other":1}"#, "W,G\nG,W"), "#. .#");
    assert_eq!(walls_of(&server, r#"costs={"W":null,"G":1,"F":2}"#, "W G F\nG W W"), "#.. .##");
    assert_eq!(walls_of(&server, "", "#,.,#\n.,.,#\n"), "#.# ..#");
    assert_eq!(walls_of(&server, r#"costs={"true":null,"false":1}"#, "TRUE;FALSE\nFALSE;FALSE"), "#. ..");
    assert_eq!(grid_of(&server, OTHER, "wall,road,wall\n0,2.5,0"), json!([["wall", "road", "wall"], [0, 2.5, 0]]));
    assert_eq!(grid_of(&server, OTHER, "road\nwall"), json!([["road"], ["wall"]]));
    let far_down = format!("{}wall,road", "road,road\n".repeat(200));
    assert_eq!(upload(&server, OTHER, far_down).json()["blocked_cells"], 1);
    // Some games mark a start in its cell, after a space.
    assert_eq!(grid_of(&server, OTHER, "1 keep, wall\nwall  , road"), json!([["1 keep", "wall"], ["wall", "road"]]));
}

#[test]
fn a_doubtful_table_of_names_is_refused_by_line_and_cause() {
    let server = Server::start(&[]);
    let cases = [
        (format!("a,b,c\n{CLEAN}"), "line 1, \"a,b,c\", could be a title or labels"),
        (format!("Level 1,,\n,,\n{CLEAN}"), "first_line and last_line"),
        ("road,mud\n0,0\nwall,0".into(), "line 1 could be a title or a row of names"),
        ("wall,road,Remarks\nroad,wall,checked\nwall,road,checked".into(), "the last column"),
        ("wall,road,Remarks\nroad,wall,checked".into(), "the last column"),
        (format!("0,1,2,3\n{}", CLEAN.replace('\n', ",wall\n")), "could be the numbers of the columns"),
        (format!("{CLEAN}by,some,body"), "line 3, \"by,some,body\", could be"),
        (format!("{CLEAN}\nwall,blocked"), "line 3 is empty"),
        (format!("grass,grass\n{CLEAN}"), "line 2 has 3 cells, but line 1 has 2"),
        ("wall,,road\nroad,,wall".into(), "line 1, column 2 is empty"),
        (format!("{CLEAN}wall,,wall"), "line 3, column 2 is empty"),
        (format!("{CLEAN}wall,#REF!,wall"), "line 3, column 2: \"#REF!\" is no name"),
        (format!("{CLEAN}wall,other,wall"), "line 3, column 2: \"other\" is no name"),
        ("north,wall,wall\nmiddle,wall,road\nsouth,road,wall".into(), "the first column"),
    ];
    for (file, cause) in cases {
        upload(&server, OTHER, file).problem(422, "invalid_map", cause);
    }
    upload(&server, OTHER, b"wall,for\xeat\nwall,wall").problem(422, "invalid_map", "UTF-8 at line 1 column 9");
    for name in ["Wall", "wall.", "ｗａｌｌ"] {
        let file = format!("wall,road\n{name},road");
        upload(&server, OTHER, file).problem(422, "unknown_terrain", "only by letter case or punctuation");
    }
    upload(&server, r#"costs={"wall":null}"#, CLEAN).problem(422, "unknown_terrain", "nor has \"deep water\"");
    for query in ["", r#"costs={"other":1}"#, "format=csv"] {
        for file in [CLEAN, "W,W,W\nG,F,G\n"] {
            upload(&server, query, file).problem(422, "invalid_map", "names if costs has one of them");
        }
    }
}
