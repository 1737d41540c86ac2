//! Movement points and costs on edges: how they are given, and what is refused with them.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, assert_refused, serving};

fn lane() -> Value {
    json!({"grid": ["..==.", "..==."], "costs": {".": 2, "=": 2, "river": 3, "wall": "blocked"}})
}

/// A path query along the lane, with more `fields`.
fn query(mut fields: Value) -> Value {
    (fields["start"], fields["goal"]) = (json!([0, 0]), json!([4, 0]));
    fields
}

#[test]
fn each_refusal_names_its_cause() {
    let (server, points, roads) = (serving(&[], &lane()), json!({"per_turn": 5}), json!([{"to": ["="], "cost": 1}]));
    for (fields, pointer, cause) in [
        (json!({"movement_points": points, "turn_cost": 1}), "/movement_points", "turn_cost"),
        (json!({"movement_points": points, "algorithm": "jps"}), "/movement_points", "jps"),
        (json!({"movement_points": {"per_turn": 0}}), "/movement_points/per_turn", "above 0"),
        (json!({"movement_points": {"per_turn": 5, "left": 6}}), "/movement_points/left", "from 0 to 5"),
        (json!({"movement_points": {"per_turn": 5, "last_step": "free"}}), "/movement_points/last_step", "paid"),
        (json!({"movement_points": {"left": 1}}), "/movement_points/per_turn", "per_turn"),
        (json!({"transitions": roads, "size": 2}), "/size", "transitions"),
        (json!({"transitions": [{"to": ["="], "cost": 0}]}), "/transitions/0/cost", "0.01"),
        (json!({"transitions": [{"to": ["="]}]}), "/transitions/0/cost", "cost"),
        (json!({"transitions": [{"onto": ["="], "cost": 1}]}), "/transitions/0/onto", "onto"),
    ] {
        assert_refused(&server.post(PATH, &query(fields)), pointer, cause);
    }
    assert_refused(
        &server.post("/maps/m/trace", &query(json!({"movement_points": points}))),
        "/movement_points",
        "trace",
    );
    let units = json!({"units": [{"at": [0, 0], "movement_points": points}]});
    assert_refused(&server.post("/maps/m/moves", &units), "/units/0/movement_points", "movement_points");
    let jumps = server.post(PATH, &query(json!({"transitions": roads, "algorithm": "jps"}))).expect(422);
    assert!(
        jumps["code"] == "unsupported_algorithm" && jumps["detail"].as_str().unwrap().contains("transition"),
        "{jumps}"
    );

    let many = query(json!({"transitions": vec![json!({"cost": 1}); 100_000]}));
    assert_contains(&server.post(PATH, &many).expect(413), &json!({"code": "too_large", "pointer": "/transitions"}));
    for (list, edge) in [("add_links", json!({"cost": 1})), ("add_fences", json!({}))] {
        let mut edge = edge;
        (edge["from"], edge["to"], edge["terrain"]) = (json!([0, 0]), json!([1, 0]), json!("moat"));
        let refusal = server.patch(MAP, &json!({list: [edge]})).expect(422);
        assert_contains(&refusal, &json!({"code": "unknown_terrain", "pointer": format!("/{list}/0/terrain")}));
    }
}

#[test]
fn a_list_of_transitions_replaces_the_one_below_it() {
    let mut map = lane();
    map["profiles"] = json!({"cart": {"transitions": [{"to": ["="], "cost": 4}]}});
    let server = serving(&[], &json!({"width": 1, "height": 1}));
    let roads = "%5B%7B%22from%22:%5B%22%3D%22%5D,%22cost%22:0.5%7D%5D";
    let info = server.put(&format!("{MAP}?transitions={roads}"), &map).expect(200);
    assert_eq!(info["transitions"], json!([{"from": ["="], "cost": 0.5}]));
    let queries = json!([{}, {"profile": "cart"}, {"profile": "cart", "transitions": []}]);
    let reply =
        server.post("/maps/m/paths", &json!({"defaults": query(json!({"diagonal": "never"})), "queries": queries}));
    assert_contains(&reply.expect(200), &json!({"results": [{"cost": 5}, {"cost": 12}, {"cost": 8}]}));
}

#[test]
fn every_route_that_takes_movement_points_counts_the_lost_ones() {
    let (server, points) = (serving(&[], &lane()), json!({"per_turn": 5, "left": 1}));
    let requests = json!([
        {"paths": {"defaults": query(json!({"movement_points": points})), "queries": [{}, {"goal": [0, 0]}]}},
        {"reachable": {"start": [0, 0], "max_cost": 3, "movement_points": points}},
        {"matrix": {"starts": [[0, 0]], "goals": [[3, 0], [4, 0]], "max_cost": 8, "movement_points": points}}]);
    let answers = json!([
        {"paths": {"results": [{"cost": 10, "turn_ends": [[0, 0], [2, 0], [4, 0]]}, {"cost": 0, "turn_ends": []}]}},
        {"reachable": {"cells": [[0, 0, 0], [1, 0, 3], [0, 1, 3]]}},
        {"matrix": {"costs": [[8, null]]}}]);
    let reply = server.post("/maps/m/tick", &json!({"requests": requests}));
    assert_contains(&reply.expect(200), &json!({"answers": answers}));
}

#[test]
fn a_river_slows_a_unit_of_a_crowd_and_a_flyer_crosses_a_wall() {
    let mut map = lane();
    map["fences"] = json!([
        {"from": [0, 0], "to": [1, 0], "terrain": "river"},
        {"from": [0, 1], "to": [1, 1], "terrain": "wall"}]);
    let server = serving(&[], &map);
    let units = json!([{"at": [0, 0], "goal": [1, 0]}, {"at": [0, 1], "goal": [1, 1], "use_fences": false}]);
    let reply = server.post("/maps/m/moves", &json!({"defaults": {"speed": 1}, "units": units}));
    assert_contains(&reply.expect(200), &json!({"moves": [{"times": [[0, 5]]}, {"times": [[0, 2]]}]}));

    let download = server.get("/maps/m/grid").expect(200);
    assert_contains(&download["fences"], &map["fences"]);
    server.put("/maps/copy", &download).expect(201);
    assert_eq!(server.get("/maps/copy/grid").expect(200), download);
}
