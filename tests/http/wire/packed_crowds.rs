//! `/packed-moves` is another spelling of `/moves`, with the same answers, errors and limits.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{MAP, serving, yard};

const PACKED: &str = "/maps/m/packed-moves";

/// Spells a plain request the packed way. A field that has a list of its own goes there or into a kind, by chance.
fn packed(plain: &Value, rng: &mut Rng) -> Value {
    let mut lists: [Vec<Value>; 7] = Default::default();
    let [at, goals, goal, speed, hold, kinds, kind] = &mut lists;
    let (mut body, mut memos) = (plain.clone(), Vec::new());
    let units = body.as_object_mut().unwrap().remove("units").unwrap();
    for (number, unit) in units.as_array().unwrap().iter().enumerate() {
        let mut fields = unit.as_object().unwrap().clone();
        at.extend(fields.remove("at").unwrap().as_array().unwrap().clone());
        memos.push(fields.remove("memo").map_or(String::new(), |memo| memo.as_str().unwrap().into()));
        let mut listed = |name: &str| if rng.u8(..4) > 0 { fields.remove(name) } else { None };
        let index_in = |table: &mut Vec<Value>, item: Value| {
            table.extend((!table.contains(&item)).then(|| item.clone()));
            json!(table.iter().position(|known| *known == item))
        };
        goal.push(listed("goal").map_or(json!(-1), |area| index_in(goals, area)));
        speed.push(listed("speed").unwrap_or(json!(0)));
        hold.extend(listed("hold").filter(|holds| *holds == true).map(|_| json!(number)));
        kind.push(if fields.is_empty() { json!(-1) } else { index_in(kinds, fields.into()) });
    }
    for (name, list) in ["at", "goals", "goal", "speed", "hold", "kinds", "kind"].into_iter().zip(lists) {
        body[name] = list.into();
    }
    body["memos"] = memos.join(",").trim_end_matches(',').into();
    body
}

/// Spells a plain answer the packed way.
fn packed_answer(plain: &Value) -> Value {
    let (mut unit, mut to, mut times) = (Vec::new(), Vec::new(), Vec::new());
    let moves = plain["moves"].as_array().unwrap();
    for (number, moved) in moves.iter().enumerate() {
        let steps = moved["path"].as_array().unwrap().windows(2).enumerate().filter(|(_, cells)| cells[0] != cells[1]);
        for (step, (tick, cells)) in steps.enumerate() {
            unit.push(number);
            to.extend(cells[1].as_array().unwrap().clone());
            times.extend(moved["times"][step].as_array().cloned().unwrap_or(vec![json!(tick), json!(tick + 1)]));
        }
    }
    let texts = |name: &'static str| moves.iter().map(move |moved| moved[name].as_str().unwrap());
    let status: String = texts("status").map(|word| if word == "no_path" { "x" } else { &word[..1] }).collect();
    let blocked_by: Vec<&Value> = moves.iter().filter_map(|moved| moved.get("blocked_by")).collect();
    let memos = texts("memo").collect::<Vec<_>>().join(",");
    json!({
        "map_version": plain["map_version"], "unit": unit, "to": to, "times": times, "status": status,
        "blocked_by": blocked_by, "memos": memos,
    })
}

fn random_unit(rng: &mut Rng) -> Value {
    let mut point = || json!([rng.i32(0..9), rng.i32(0..5)]);
    let (mut unit, goal, goals) = (json!({"at": point()}), point(), json!([point(), point()]));
    let goal = if rng.u8(..4) > 0 { ("goal", goal) } else { ("goals", goals) };
    let others = [
        ("speed", json!(0.2 + rng.f64())),
        ("team", json!(["red", "blue"][rng.usize(..2)])),
        ("terrain_slows", json!(rng.bool())),
        ("yields", json!(false)),
        ("solid", json!(rng.bool())),
        ("closest", json!(true)),
        ("hold", json!(rng.bool())),
        ("range", json!(1)),
        ("diagonal", json!("never")),
    ];
    for (name, value) in
        [(goal, 8)].into_iter().chain(others.map(|it| (it, 3))).filter(|it| rng.u8(..10) < it.1).map(|it| it.0)
    {
        unit[name] = value;
    }
    unit
}

#[test]
fn both_spellings_give_the_same_moves() {
    let grid = ["....#..#.", ".~~.#..##", ".........", "..~.#....", "....#...."];
    let server = serving(&[], &json!({"grid": grid, "costs": {".": 1, "~": 3, "#": "blocked"}}));
    let mut statuses = std::collections::BTreeSet::new();
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let mut body = json!({"units": (0..rng.usize(..16)).map(|_| random_unit(rng)).collect::<Vec<_>>()});
        if rng.bool() {
            body["defaults"] = json!({"goal": [6, 2], "speed": 0.5, "team": "red", "terrain_slows": false});
        }
        for _ in 0..6 {
            body["steps"] = rng.u32(1..8).into();
            body["obstacles"] = json!([[rng.i32(0..9), rng.i32(0..5)]]);
            body["penalties"] = json!([{"area": [rng.i32(0..9), 0, 1, 4], "cost": rng.f64()}]);
            let (plain, request) = (server.post("/maps/m/moves", &body).expect(200), packed(&body, rng));
            let answer = server.post(PACKED, &request).expect(200);
            assert_eq!(answer, packed_answer(&plain), "seed {seed}");
            let edit = json!({"set": [{"area": [4, 2], "terrain": if rng.bool() { "#" } else { "." }}]});
            let tick = server.post("/maps/m/tick", &json!({"requests": [{"packed_moves": request}]})).expect(200);
            assert_eq!(tick["answers"][0]["packed_moves"], answer, "seed {seed}");
            server.patch(MAP, &edit).expect(200);
            statuses.extend(answer["status"].as_str().unwrap().chars());
            for (unit, moved) in
                body["units"].as_array_mut().unwrap().iter_mut().zip(plain["moves"].as_array().unwrap())
            {
                unit["at"] = moved["path"].as_array().unwrap().last().unwrap().clone();
                unit["memo"] = moved["memo"].clone();
            }
        }
    }
    assert_eq!(String::from_iter(statuses), "abchmnx");
}

#[test]
fn a_bad_list_is_named_and_a_bad_unit_has_the_pointer_of_the_plain_spelling() {
    let server = serving(&["--max-batch", "3"], &yard());
    for (mut body, status, pointer, cause) in [
        (json!({"at": [0, 0, 1]}), 422, "/at", "two numbers for each unit"),
        (json!({"at": [0, 0.5]}), 422, "/at/1", "whole numbers"),
        (json!({"at": [0, 0, 0, 1, 0, 2, 1, 0]}), 413, "/at", "--max-batch"),
        (json!({"goal": [0]}), 422, "/goal", "has 1 items, but `at` has 2 units"),
        (json!({"goal": [-1, 1], "goals": [[0, 0]]}), 422, "/goal/1", "1 is not an index of a list of 1"),
        (json!({"kind": [-2, 0]}), 422, "/kind/0", "not an index"),
        (json!({"hold": [-1]}), 422, "/hold/0", "not an index"),
        (json!({"hold": [2]}), 422, "/hold/0", "not an index"),
        (json!({"memos": ["a"]}), 422, "/memos", "a string"),
        (json!({"at": [0, 0, 9, 0]}), 422, "/units/1/at", "outside the map"),
        (json!({"speed": [0, -1]}), 422, "/units/1/speed", "above 0"),
        (
            json!({"goal": [0, 1], "goals": [[0, 0], [7, 7]], "defaults": {"goal": [0, 0]}}),
            422,
            "/units/1/goal",
            "outside",
        ),
        (json!({"goal": [0, -1], "goals": [[0, 0]], "defaults": {"goal": [7, 7]}}), 422, "/defaults/goal", "outside"),
        (json!({"kind": [-1, 0], "kinds": [{"size": 17}]}), 422, "/units/1/size", "1 to 16"),
    ] {
        body.as_object_mut().unwrap().entry("at").or_insert(json!([0, 0, 0, 1]));
        let problem = server.post(PACKED, &body).expect(status);
        assert!(problem["detail"].as_str().unwrap().contains(cause) && problem["pointer"] == pointer, "{problem}");
    }
}

#[test]
fn fifty_thousand_units_and_ten_thousand_other_items_fit_one_tick() {
    let server = serving(&["--timeout-ms", "60000"], &json!({"width": 1000, "height": 400}));
    server.cap_memory(1 << 30);
    let at = |units: i32| (0..units).flat_map(|unit| [unit % 500 * 2, unit / 500 * 2]).collect::<Vec<_>>();
    let plain: Vec<Value> = at(50_000).chunks(2).map(|at| json!({"at": at})).collect();
    let crowds = [json!({"packed_moves": {"at": at(50_000)}}), json!({"moves": {"units": plain}})];
    for crowd in crowds {
        let sight = json!({"line_of_sight": {"from": [0, 0], "to": vec![[1, 1]; 9_998]}});
        let requests = json!([crowd, sight, {"path": {"start": [0, 0], "goal": [9, 9]}}]);
        let answers = server.post("/maps/m/tick", &json!({"requests": requests})).expect(200)["answers"].take();
        assert!(answers.as_array().unwrap().iter().all(|answer| answer.get("error").is_none()));
    }
    server.post(PACKED, &json!({"at": at(65_537)})).problem(413, "too_large", "--max-batch");
}
