//! Ticks and blocks on each kind of store.

use fastrand::Rng;
use serde_json::{Value, json};

use super::waiting::hide_writes_from_the_feed;
use super::{Place, blocked_cells, clone, in_stores, open_map, version, wall};
use crate::support::Client;

in_stores!([memory, sqlite, postgres]: a_tick_answers_as_the_separate_routes_do);
in_stores!([sqlite, postgres]:
    after_a_conflict_the_answers_are_of_the_stored_version,
    a_request_can_ask_for_another_replicas_write,
    blocks_of_any_size_are_stored_in_few_bytes_and_load_again,
);

const MAP: &str = "/maps/m";
const TICK: &str = "/maps/m/tick";
const SIDE: u32 = 24;

fn rows(rng: &mut Rng, width: u32, height: u32) -> Vec<String> {
    (0..height).map(|_| (0..width).map(|_| rng.choice(['.', '.', '.', '.', '~', '#']).unwrap()).collect()).collect()
}

fn noise(rng: &mut Rng, side: u32) -> Value {
    json!({"grid": rows(rng, side, side), "costs": {".": 1, "~": 3, "#": "blocked"}, "profiles": {"ogre": {"size": 2}}})
}

/// A request of each kind. A point is now and then off the map.
fn requests(rng: &mut Rng) -> Vec<(&'static str, Value)> {
    let mut point = || json!([rng.u32(..=SIDE), rng.u32(..SIDE)]);
    let queries = json!([{"start": point()}, {"start": point(), "profile": "ogre"}, {"strat": point()}]);
    let defaults = json!({"goal": point(), "obstacles": [point()], "algorithm": "astar", "stats": false});
    vec![
        ("path", json!({"start": point(), "goal": point(), "algorithm": "astar", "format": "smooth", "stats": false})),
        ("paths", json!({"defaults": defaults, "queries": queries})),
        (
            "moves",
            json!({"steps": 3, "defaults": {"goal": point()}, "units": [{"at": point()}, {"at": point(), "profile": "ogre"}]}),
        ),
        ("reachable", json!({"start": point(), "max_cost": 5, "diagonal": "never"})),
        ("flow_field", json!({"goal": point(), "with_costs": true, "penalties": [{"area": point(), "cost": 2}]})),
        ("matrix", json!({"starts": [point(), point()], "goals": [point()]})),
        ("line_of_sight", json!({"from": point(), "to": [point(), point()], "costs": {"~": "blocked"}})),
        ("nearest", json!({"point": point(), "profile": "ogre"})),
        ("check", json!({"paths": [[point(), point()]], "format": "smooth"})),
    ]
}

fn grid(client: &Client, map: &str) -> Value {
    client.get(&format!("{map}/grid")).expect(200)
}

fn a_tick_answers_as_the_separate_routes_do(place: &Place) {
    let (server, mut rng, mut errors) = (place.start(&[]), Rng::with_seed(1), 0);
    server.put(MAP, &noise(&mut rng, SIDE)).expect(201);
    clone(&server, MAP, "patched");
    for round in 0..30 {
        let block = json!({"at": [rng.u32(..SIDE - 5), rng.u32(..SIDE - 3)], "grid": rows(&mut rng, 5, 3)});
        let edit = (round % 3 > 0).then(|| json!({"set": [block], "costs": {"~": round}}));
        let mut requests = requests(&mut rng);
        rng.shuffle(&mut requests);
        let listed: Vec<Value> = requests.iter().map(|(key, body)| json!({*key: body})).collect();
        let tick = server.post(TICK, &json!({"edit": edit, "requests": listed})).expect(200);

        let separate = |(index, (key, body)): (usize, &(&str, Value))| {
            let reply = server.post(&format!("{MAP}/{}", key.replace('_', "-")), body);
            let mut answer = reply.json();
            if reply.status == 200 {
                return json!({*key: answer});
            }
            errors += 1;
            answer["pointer"] = format!("/requests/{index}/{key}{}", answer["pointer"].as_str().unwrap()).into();
            json!({"error": answer})
        };
        let answers: Vec<Value> = requests.iter().enumerate().map(separate).collect();
        assert_eq!(tick, json!({"map_version": version(&server.get(MAP), 200), "answers": answers}));
        edit.inspect(|edit| drop(server.patch("/maps/patched", edit).expect(200)));
        assert_eq!(grid(&server, MAP), grid(&server, "/maps/patched"));
    }
    assert!((1..60).contains(&errors), "{errors} of 240 requests failed");
}

fn top_row() -> Value {
    json!({"flow_field": {"goal": [0, 1], "area": [0, 0, 4, 1], "diagonal": "never"}})
}

fn after_a_conflict_the_answers_are_of_the_stored_version(place: &Place) {
    let (stale, other) = (place.start(&[]), place.start(&[]));
    let first = version(&stale.put(MAP, &open_map(4)), 201);
    hide_writes_from_the_feed(place);
    other.patch(MAP, &wall(3, 0)).expect(200);
    let tick = json!({"edit": wall(1, 0), "requests": [top_row()]});
    stale.with_header("if-match", &first.to_string()).post(TICK, &tick).expect(412);
    let answer = stale.post(TICK, &tick).expect(200);
    let field = &answer["answers"][0]["flow_field"];
    assert_eq!(field["directions"], json!(["5.5."]));
    let stored = json!(place.sql("SELECT version FROM gridway_maps"));
    assert_eq!((&answer["map_version"], &field["map_version"]), (&stored, &stored));
}

fn a_request_can_ask_for_another_replicas_write(place: &Place) {
    let (stale, other) = (place.start(&[]), place.start(&[]));
    stale.put(MAP, &open_map(4)).expect(201);
    hide_writes_from_the_feed(place);
    let written = version(&other.patch(MAP, &wall(3, 0)), 200);
    let nearest = |min_version: u64| json!({"nearest": {"point": [3, 0], "min_version": min_version}});
    let answer = stale.post(TICK, &json!({"requests": [nearest(written), nearest(written + 1)]})).expect(200);
    assert_eq!(answer["answers"][0], json!({"nearest": {"map_version": written, "at": [2, 0]}}));
    assert_eq!(answer["answers"][1]["error"]["code"], "version_not_reached");

    let written = version(&other.patch(MAP, &wall(2, 0)), 200);
    assert_eq!(stale.post(TICK, &json!({"min_version": written})).expect(200)["map_version"], written);
}

fn blocks_of_any_size_are_stored_in_few_bytes_and_load_again(place: &Place) {
    let (mut server, replica, mut rng) = (place.start(&[]), place.start(&[]), Rng::with_seed(2));
    let upload = noise(&mut rng, 400);
    server.put(MAP, &upload).expect(201);
    clone(&server, MAP, "copy");
    let mut expected: Vec<String> = serde_json::from_value(upload["grid"].clone()).unwrap();
    for (x, y, side) in [(60, 61, 9), (3, 7, 390), (0, 100, 70)] {
        let block = rows(&mut rng, side, side);
        for (row, part) in expected[y..].iter_mut().zip(&block) {
            row.replace_range(x..x + part.len(), part);
        }
        let written = version(&server.patch(MAP, &json!({"set": [{"at": [x, y], "grid": block}]})), 200);
        // As runs, the largest block would take 1.6 MB.
        assert!(place.sql("SELECT sum(length(body)) FROM gridway_revisions") < Some(250_000));
        replica.post(TICK, &json!({"min_version": written})).expect(200);
        assert!(grid(&replica, MAP)["grid"] == json!(expected));
    }
    let walls = expected.concat().matches('#').count() as u64;
    assert_eq!(blocked_cells(&server, MAP), walls);
    server.restart();
    assert!(grid(&server, MAP)["grid"] == json!(expected) && grid(&server, "/maps/copy")["grid"] == upload["grid"]);
}
