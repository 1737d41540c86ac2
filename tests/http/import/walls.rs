//! Costs whose `other` would make walls walkable.

use serde_json::json;

use super::{upload, walls, walls_of};
use crate::support::Server;

const SWAMP: &str = r#"costs={"~":3,"2":5,"other":1}"#;

#[test]
fn an_upload_may_not_leave_its_walls_to_other() {
    let server = Server::start(&[]);
    let moving_ai = "type octile\nheight 1\nwidth 2\nmap\n.@\n";
    let files = [
        (".#\n~.\n", "\"#\" (first at [1, 0])"),
        ("~,#\n.,.\n", "\"#\""),
        (r#"{"grid": [".#"]}"#, "\"#\""),
        ("[[0, 1, 2]]", "\"1\" (first at [1, 0])"),
        ("0,1\n2,0\n", "\"1\""),
        (moving_ai, "\"@\""),
    ];
    for (file, wall) in files {
        upload(&server, SWAMP, file).problem(422, "unknown_terrain", &format!("the terrain {wall}"));
    }
    let body = json!({"grid": [".#"], "costs": {"W": "blocked", "other": 1}});
    server.put("/maps/m", &body).problem(422, "unknown_terrain", "usually a wall");
    server.get("/maps/m").problem(404, "map_not_found", "m");
}

#[test]
fn costs_that_say_what_a_wall_is_are_taken() {
    let server = Server::start(&[]);
    assert_eq!(walls_of(&server, r##"costs={"#":2,"other":1}"##, ".#\n"), "..");
    assert_eq!(walls_of(&server, r#"costs={".":1,"other":"blocked"}"#, ".#\n"), ".#");
    assert_eq!(walls_of(&server, r#"costs={"5":"blocked","other":1}"#, "1,5\n"), ".#");
    assert_eq!(walls_of(&server, r#"costs={"other":1}"#, "1,5\n"), "..");
    let areas = json!({"width": 2, "height": 1, "blocked": [[1, 0]], "costs": {"other": 2}});
    assert_eq!(walls(&server, server.put("/maps/m", &areas)), ".#");
}

#[test]
fn a_paint_may_not_leave_a_wall_to_other() {
    let server = Server::start(&[]);
    let version = upload(&server, SWAMP, ".~\n").expect(201)["version"].take();
    let paints = [
        (json!({"area": [0, 0], "terrain": "#"}), "/set/0/terrain"),
        (json!({"at": [0, 0], "grid": [".#"]}), "/set/0/grid/0"),
    ];
    for (paint, pointer) in &paints {
        let problem = server.patch("/maps/m", &json!({"set": [paint]})).problem(422, "unknown_terrain", "\"#\"");
        assert_eq!(problem["pointer"], *pointer);
        server.post("/maps/m/tick", &json!({"edit": {"set": [paint]}})).problem(422, "unknown_terrain", "\"#\"");
    }
    assert_eq!(server.get("/maps/m").expect(200)["version"], version);
    let edit = json!({"costs": {"#": "blocked"}, "set": [paints[0].0]});
    assert_eq!(walls(&server, server.patch("/maps/m", &edit)), "#.");
}

#[test]
fn a_new_cost_for_other_may_not_free_the_walls() {
    let server = Server::start(&[]);
    server.put("/maps/m", &json!({"grid": [".#"], "costs": {".": 1, "other": "blocked"}})).expect(201);
    server.patch("/maps/m", &json!({"costs": {"other": 2}})).problem(422, "unknown_terrain", "usually a wall");
    let named = server.patch("/maps/m", &json!({"costs": {"#": "blocked", "other": 2}}));
    assert_eq!(named.expect(200)["blocked_cells"], 1);
}
