//! Floors, regions and the nearest goals: how they are given, and their limits.

use serde_json::{Value, json};

use super::{MAP, PATH, assert_contains, assert_refused, serving};

const REGIONS: &str = "/maps/m/regions";

/// Two floors of two cells by two, with stairs between them.
fn house() -> Value {
    json!({"width": 5, "height": 2, "floors": [[0, 0, 2, 2], [3, 0, 2, 2]],
        "links": [{"from": [0, 0], "to": [4, 0], "cost": 3}]})
}

#[test]
fn floors_are_shown_and_survive_a_download() {
    let server = serving(&[], &house());
    assert_contains(&server.get(MAP).expect(200), &json!({"floors": house()["floors"]}));
    server.put("/maps/copy", &server.get("/maps/m/grid").expect(200)).expect(201);
    assert_eq!(server.get("/maps/copy").expect(200)["floors"], house()["floors"]);
    let file = server.send("PUT", "/maps/file?floors=%5B%5B0,0,1,2%5D%5D", b"...\n...\n").expect(201);
    assert_eq!(file["floors"], json!([[0, 0, 1, 2]]));

    let image = server.get("/maps/m/image.png").body;
    let (mut reader, mut pixels) = (png::Decoder::new(std::io::Cursor::new(image)).read_info().unwrap(), [1; 10]);
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels[..5], [255, 255, 0, 255, 255]);
}

#[test]
fn each_refusal_names_its_cause() {
    let server = serving(&[], &house());
    let with = |name: &str, value: Value| {
        let mut map = json!({"width": 5, "height": 4, "floors": [[0, 0, 2, 2]]});
        map[name] = value;
        server.put(MAP, &map)
    };
    assert_refused(&with("wrap", json!("x")), "/floors", "wraps");
    assert_refused(&with("floors", json!([[0, 0, 2, 2], [2, 2, 2, 2]])), "/floors/1", "one cell between");
    assert_contains(
        &with("floors", json!([[4, 0, 2, 2]])).json(),
        &json!({"code": "out_of_bounds", "pointer": "/floors/0"}),
    );
    assert_contains(&with("floors", json!(vec![[0, 0]; 257])).json(), &json!({"status": 413, "pointer": "/floors"}));
    assert_refused(&server.patch(MAP, &json!({"floors": []})), "/floors", "floors");
    assert_refused(&server.post(REGIONS, &json!({"area": [0, 0, 2, 2]})), "/area", "with_labels");
    assert_refused(&server.post(REGIONS, &json!({"sample": -1})), "/sample", "-1");
    assert_contains(
        &server.post(REGIONS, &json!({"points": [[0, 0], [9, 9]]})).json(),
        &json!({"pointer": "/points/1"}),
    );
    let matrix = json!({"starts": [[0, 0]], "goals": [[1, 1]], "max_cost": -1});
    assert_refused(&server.post("/maps/m/matrix", &matrix), "/max_cost", "-1");
}

#[test]
fn a_tick_answers_each_question_on_the_edited_map() {
    let server = serving(&[], &house());
    let edit = json!({"remove_links": [{"from": [0, 0], "to": [4, 0]}], "set": [{"area": [3, 1], "terrain": 1}]});
    let requests = json!([
        {"regions": {"with_labels": true, "area": [1, 1, 4, 1], "points": [[4, 1], [2, 0], [0, 0]]}},
        {"flow_field": {"goals": [[4, 1], [0, 0]], "with_goal_index": true}},
        {"matrix": {"starts": [[0, 0], [3, 0]], "goals": [[1, 0], [4, 0], [0, 1]], "limit": 5}},
        {"path": {"start": [0, 0], "goals": []}}]);
    let answers = json!([
        {"regions": {"regions": [{"cells": 4}, {"cells": 3, "bounds": [3, 0, 2, 2], "touches_edge": true}],
            "region_of": [1, null, 0], "labels": [[0, null, null, 1]]}},
        {"flow_field": {"goal_indexes": [[1, 1, null, 0, 0], [1, 1, null, null, 0]]}},
        {"matrix": {"nearest": [[{"goal_index": 0, "cost": 1}, {"goal_index": 2, "cost": 1}], [{"goal_index": 1}]]}},
        {"path": {"status": "no_path", "reason": "unreachable"}}]);
    let reply = server.post("/maps/m/tick", &json!({"edit": edit, "requests": requests}));
    assert_contains(&reply.expect(200), &json!({"answers": answers}));
    assert_contains(&server.post(PATH, &json!({"start": [0, 0], "goals": []})).json(), &json!({"status": "no_path"}));
}

#[test]
fn a_seed_repeats_a_sample() {
    let server = serving(&[], &json!({"width": 200, "height": 200}));
    let sample =
        |seed: Option<u64>| server.post(REGIONS, &json!({"sample": 9, "seed": seed})).expect(200)["regions"].take();
    assert_eq!(sample(Some(7)), sample(Some(7)));
    assert_ne!(sample(Some(7)), sample(Some(8)));
    assert_ne!(sample(None), sample(None));
}

#[test]
fn a_huge_limit_or_sample_is_answered_or_refused() {
    let server = serving(&["--max-answer-cells", "1000"], &house());
    let all = server.post(REGIONS, &json!({"sample": u64::MAX})).expect(200);
    assert_eq!(all["regions"][0]["sample"].as_array().unwrap().len(), 8);
    let jobs = |starts: usize| json!({"starts": vec![[0, 0]; starts], "goals": vec![[4, 1]; 100], "limit": u64::MAX});
    assert_eq!(server.post("/maps/m/matrix", &jobs(2)).expect(200)["nearest"][1].as_array().unwrap().len(), 100);
    assert_contains(&server.post("/maps/m/matrix", &jobs(11)).expect(413), &json!({"code": "too_large"}));
    server.put(MAP, &json!({"width": 2048, "height": 2048})).expect(200);
    assert_contains(&server.post(REGIONS, &json!({"sample": u64::MAX})).expect(413), &json!({"code": "too_large"}));
}

#[test]
fn the_regions_of_a_huge_chessboard_are_refused_and_those_of_a_few_points_are_answered() {
    let rows = [".#".repeat(2048), "#.".repeat(2048)];
    let board = json!({"grid": (0..4096).map(|y| &rows[y % 2]).collect::<Vec<_>>(), "diagonal": "never"});
    let server = serving(&["--timeout-ms", "120000"], &board);
    assert_contains(&server.post(REGIONS, &json!({})).expect(413), &json!({"code": "too_large"}));
    let few = server.post(REGIONS, &json!({"points": [[4095, 4095], [1, 0], [2, 2]], "sample": 5})).expect(200);
    let regions = json!([{"cells": 1, "touches_edge": false, "sample": [[2, 2]]}, {"bounds": [4095, 4095, 1, 1]}]);
    assert_contains(&few, &json!({"regions": regions, "region_of": [1, null, 0]}));
}
