//! Small maps with known answers: the classic A* lesson, and the faults that users of other pathfinders report.
//!
//! A case uploads `map` and makes its `calls` in order. One without calls expects the upload to be refused.

use serde_json::Value;

use super::contains;
use crate::support::{Reply, Server};

fn run(cases: &str) {
    let server = Server::start(&[]);
    let cases: Vec<Value> = serde_json::from_str(cases).unwrap();
    assert!(!cases.is_empty());
    for case in &cases {
        let check = |reply: Reply, call: &Value| {
            let is_right = call["http"] == reply.status && contains(&reply.json(), &call["expect"]);
            assert!(is_right, "{}: {call}\n  got {reply:?}", case["name"]);
        };
        let upload = server.post("/maps", &case["map"]);
        let Some(calls) = case["calls"].as_array() else {
            check(upload, case);
            continue;
        };
        upload.expect(201);
        let map = upload.header("location").unwrap();
        for call in calls {
            match call["route"].as_str().unwrap() {
                "PATCH" => check(server.patch(map, &call["body"]), call),
                route => check(server.post(&format!("{map}/{route}"), &call["body"]), call),
            }
        }
    }
}

#[test]
fn the_walkthrough_holds_figure_for_figure() {
    run(include_str!("cases/walkthrough.json"));
}

#[test]
fn faults_reported_of_other_pathfinders_do_not_occur() {
    run(include_str!("cases/reported.json"));
}

#[test]
fn tactics_sight_and_natural_paths_answer_as_users_expect() {
    run(include_str!("cases/additions.json"));
}

#[test]
fn held_paths_are_checked_in_their_format() {
    run(include_str!("cases/formats.json"));
}

#[test]
fn hexagons_and_seams_answer_as_worked_out() {
    run(include_str!("cases/shapes.json"));
}

#[test]
fn walls_are_seen_fences_stop_large_units_and_a_weight_loses_no_path() {
    run(include_str!("cases/corrected.json"));
}

#[test]
fn crowds_take_their_time_keep_to_their_teams_and_make_way_safely() {
    run(include_str!("cases/crowds.json"));
}

#[test]
fn turns_edges_floors_and_rooms_answer_as_worked_out() {
    run(include_str!("cases/turns.json"));
}
