//! What `/moves` takes and refuses, and its limits. How crowds behave is tested on the engine.

use serde_json::{Value, json};

use super::{MAP, assert_contains, serving, yard};
use crate::support::{Server, movingai, shared};

const MOVES: &str = "/maps/m/moves";

/// Asks for the moves, and applies them to the body's units. Returns them.
#[track_caller]
fn play(server: &Server, body: &mut Value) -> Vec<Value> {
    let moves: Vec<Value> = serde_json::from_value(server.post(MOVES, body).expect(200)["moves"].take()).unwrap();
    for (unit, moved) in body["units"].as_array_mut().unwrap().iter_mut().zip(&moves) {
        (unit["at"], unit["memo"]) = (moved["path"].as_array().unwrap().last().unwrap().clone(), moved["memo"].clone());
    }
    moves
}

#[test]
fn units_take_what_they_leave_out_from_the_defaults() {
    let mut map = json!({"grid": ["....#.", "....#.", "....#.", "....#."], "origin": [10, 20]});
    map["profiles"] = json!({"ghost": {"costs": {"#": 1}}});
    let server = serving(&[], &map);
    let body = json!({
        "steps": 3,
        "defaults": {"goal": [15, 20], "range": 2, "diagonal": "never"},
        "units": [
            {"at": [10, 20]},
            {"at": [10, 21], "hold": true},
            {"at": [10, 22], "goals": [[15, 22]], "range": 0},
            {"at": [10, 23], "goal": [15, 23], "range": 0, "profile": "ghost"},
        ],
    });
    let moves = json!([
        {"status": "arrived", "path": [[10, 20], [11, 20], [12, 20], [13, 20]]},
        {"status": "held", "path": [[10, 21], [10, 21], [10, 21], [10, 21]]},
        {"status": "no_path", "path": [[10, 22], [10, 22], [10, 22], [10, 22]]},
        {"status": "moving", "path": [[10, 23], [11, 23], [12, 23], [13, 23]]},
    ]);
    assert_contains(
        &server.post(MOVES, &body).expect(200),
        &json!({"map_version": super::version(&server), "moves": moves}),
    );
    assert_eq!(server.post(MOVES, &json!({"units": []})).expect(200)["moves"], json!([]));
}

#[test]
fn routes_avoid_obstacles_and_penalties_and_follow_edits() {
    let server = serving(&[], &json!({"width": 3, "height": 3, "diagonal": "never"}));
    let second_point = |mut body: Value| {
        body["units"] = json!([{"at": [0, 1], "goal": [2, 1]}]);
        server.post(MOVES, &body).expect(200)["moves"][0]["path"][1].take()
    };
    assert_eq!(second_point(json!({})), json!([1, 1]));
    assert_eq!(second_point(json!({"obstacles": [[1, 0, 1, 2]]})), json!([0, 2]));
    assert_eq!(second_point(json!({"penalties": [{"area": [1, 1, 1, 2], "cost": 9}]})), json!([0, 0]));
    assert_eq!(second_point(json!({})), json!([1, 1]));
    server.patch(MAP, &json!({"set": [{"area": [1, 0, 1, 2], "terrain": 1}]})).expect(200);
    assert_eq!(second_point(json!({})), json!([0, 2]));
}

#[test]
fn a_memo_that_no_answer_gave_counts_as_none() {
    let server = serving(&[], &yard());
    let ask = |memo: &Value| {
        server.post(MOVES, &json!({"units": [{"at": [0, 0], "goal": [4, 0], "memo": memo}]})).expect(200)
    };
    let fresh = ask(&Value::Null);
    assert!(fresh["moves"][0]["memo"].as_str().unwrap().len() <= 64);
    for memo in [json!(""), json!("…"), json!("f".repeat(32)), json!("0".repeat(5000)), json!(7), json!(false)] {
        assert_eq!(ask(&memo), fresh, "{memo}");
    }
}

#[test]
fn the_slowest_and_the_quickest_speeds_give_steps_of_a_billion_ticks_and_of_one() {
    let server = serving(&[], &json!({"width": 3, "height": 2}));
    let units =
        json!([{"at": [0, 0], "goal": [2, 0], "speed": 5e-324}, {"at": [0, 1], "goal": [2, 1], "speed": 1e308}]);
    let moves = play(&server, &mut json!({"steps": 2, "units": units}));
    assert_eq!((&moves[0]["times"], &moves[1]["times"]), (&json!([[0, 1_000_000_000]]), &json!([[0, 1], [1, 2]])));
}

#[test]
fn a_bad_unit_is_named_and_refuses_the_request() {
    let server = serving(&[], &yard());
    for (defaults, unit, code, pointer, cause) in [
        (json!({}), json!({}), "invalid_field", "/units/1/at", "is missing"),
        (json!({}), json!({"at": [9, 0]}), "out_of_bounds", "/units/1/at", "outside the map"),
        (json!({}), json!({"at": [0, 1], "start": [0, 1]}), "invalid_field", "/units/1/start", "not a known field"),
        (json!({}), json!({"at": [0, 1], "goals": [[0, 0], [7, 7]]}), "out_of_bounds", "/units/1/goals/1", "outside"),
        (json!({}), json!({"at": [0, 1], "goals": []}), "invalid_field", "/units/1/goals", "empty"),
        (
            json!({}),
            json!({"at": [0, 1], "goal": [0, 0], "in_sight": true}),
            "invalid_field",
            "/units/1/in_sight",
            "range",
        ),
        (json!({}), json!({"at": [0, 1], "profile": "ogre"}), "invalid_field", "/units/1/profile", "no profile"),
        (json!({"size": 1}), json!({"at": [0, 1], "size": 17}), "invalid_field", "/units/1/size", "1 to 16"),
        (json!({}), json!({"at": [0, 1], "speed": 0}), "invalid_field", "/units/1/speed", "above 0"),
        (json!({"speed": -1}), json!({"at": [0, 1]}), "invalid_field", "/defaults/speed", "above 0"),
        (json!({}), json!({"at": [0, 1], "team": "é".repeat(65)}), "invalid_field", "/units/1/team", "64 characters"),
        (json!({}), json!({"at": [0, 1], "yields": "no"}), "invalid_field", "/units/1/yields", "true or false"),
        (json!({"size": 17}), json!({"at": [0, 1]}), "invalid_field", "/defaults/size", "1 to 16"),
        (json!({"goal": [7, 7]}), json!({"at": [0, 1]}), "out_of_bounds", "/defaults/goal", "outside the map"),
    ] {
        let body = json!({"defaults": defaults, "units": [{"at": [0, 0]}, unit]});
        let problem = server.post(MOVES, &body).problem(422, code, cause);
        assert_eq!(problem["pointer"], pointer);
        let answers =
            server.post("/maps/m/tick", &json!({"requests": [{"moves": body}]})).expect(200)["answers"].take();
        assert_eq!(answers[0]["error"]["pointer"], format!("/requests/0/moves{pointer}"));
    }
    for steps in [0, 65] {
        let problem =
            server.post(MOVES, &json!({"steps": steps, "units": []})).problem(422, "invalid_field", "1 to 64");
        assert_eq!(problem["pointer"], "/steps");
    }
}

#[test]
fn a_crowd_obeys_the_limits_on_lists_answers_and_rules() {
    let server = serving(&["--max-batch", "20", "--max-answer-cells", "100"], &yard());
    let crowd = |units: usize, steps: u32| json!({"steps": steps, "units": vec![json!({"at": [0, 0]}); units]});
    server.post(MOVES, &crowd(20, 4)).expect(200);
    server.post(MOVES, &crowd(21, 1)).problem(413, "too_large", "--max-batch");
    server.post(MOVES, &crowd(20, 5)).problem(413, "too_large", "--max-answer-cells");
    let kinds: Vec<Value> = (1..=17).map(|cost| json!({"at": [0, 0], "straight_cost": cost})).collect();
    let problem = server.post(MOVES, &json!({"units": kinds})).problem(413, "too_large", "16 different sets");
    assert_eq!(problem["pointer"], "/units");
    let tick = json!({"requests": [{"moves": crowd(15, 1)}, {"moves": crowd(15, 1)}]});
    assert_eq!(server.post("/maps/m/tick", &tick).expect(200)["answers"][1]["error"]["status"], 413);
}

#[test]
fn ten_thousand_units_are_pushed_along_one_corridor_or_parted_on_one_cell() {
    let server = serving(&["--timeout-ms", "60000"], &json!({"width": 10_002, "height": 1}));
    server.cap_memory(1 << 30);
    let mut units: Vec<Value> = (0..10_000).map(|x| json!({"at": [x, 0]})).collect();
    units[0]["goal"] = json!([1, 0]);
    // With no junction to back out to, it can only push.
    let moves = play(&server, &mut json!({"units": units}));
    assert!(moves.iter().zip(1..).all(|(moved, x)| moved["path"][1] == json!([x, 0])));

    let moves = play(&server, &mut json!({"steps": 3, "units": vec![json!({"at": [5000, 0]}); 10_000]}));
    assert_eq!(moves.iter().filter(|moved| moved["path"][3] != json!([5000, 0])).count(), 6);
}

#[test]
#[ignore = "needs the public maps in ../shared"]
fn on_the_benchmark_sets_all_arrive_with_less_delay_than_the_peers() {
    let mut ratio = 1.0;
    for (name, peers_delay) in movingai::CROWD_SETS {
        let (map, errands) = movingai::crowd_set(&shared("maps"), name);
        let server = Server::start(&["--timeout-ms", "60000"]);
        server.send("PUT", "/maps/m?diagonal=never", std::fs::read(map).unwrap()).expect(201);
        let queries: Vec<Value> =
            errands.iter().map(|errand| json!({"start": errand.start, "goal": errand.goal})).collect();
        let alone =
            server.post("/maps/m/paths", &json!({"defaults": {"format": "none"}, "queries": queries})).expect(200);
        let alone: u64 =
            alone["results"].as_array().unwrap().iter().map(|result| result["steps"].as_u64().unwrap()).sum();

        let units: Vec<Value> = errands.iter().map(|errand| json!({"at": errand.start, "goal": errand.goal})).collect();
        let (mut body, mut arrivals) = (json!({"steps": 32, "units": units}), vec![0; errands.len()]);
        for tick in (0..).step_by(32) {
            assert!(tick < 1500, "{name}");
            let moves = play(&server, &mut body);
            for ((arrival, moved), errand) in arrivals.iter_mut().zip(&moves).zip(&errands) {
                let away = moved["path"].as_array().unwrap().iter().rposition(|at| *at != json!(errand.goal));
                *arrival = away.map_or(*arrival, |step| tick + step + 1);
            }
            if moves.iter().all(|moved| moved["status"] == "arrived") {
                break;
            }
        }
        ratio *= arrivals.iter().sum::<usize>() as f64 / alone as f64 / peers_delay;
    }
    assert!(ratio < 1.0, "{ratio}");
}
