//! A trace shows the search that a textbook describes.

use serde_json::{Value, json};

use super::{PATH, assert_contains, serving};

/// Scattered walls, with a sealed room around [4, 4].
fn courtyard() -> Value {
    let is_wall = |x: i32, y: i32| (x - 4).abs().max((y - 4).abs()) == 2 || x > 7 && (x * 7 + y * y * 3) % 11 == 0;
    let row = |y| (0..40).map(|x| if is_wall(x, y) { '#' } else { '.' }).collect::<String>();
    json!({"grid": (0..25).map(row).collect::<Vec<_>>()})
}

fn expanded(answer: &Value) -> Vec<String> {
    answer["trace"].as_array().unwrap().iter().map(|step| step["at"].to_string()).collect()
}

#[test]
fn jump_points_are_taken_by_lowest_f_and_once_each_until_the_goal() {
    let server = serving(&[], &courtyard());
    for y in 0..25 {
        let query = json!({"start": [0, 24 - y], "goal": [38, y], "algorithm": "jps"});
        let answer = server.post("/maps/m/trace", &query).expect(200);
        let estimates = answer["trace"].as_array().unwrap().iter().map(|step| step["f"].as_f64().unwrap());
        assert!(estimates.is_sorted_by(|a, b| *a <= b + 1e-6), "{answer}");
        let mut cells = expanded(&answer);
        assert!(answer["reason"] == "goal_blocked" || cells.last() == Some(&format!("[38,{y}]")), "{answer}");
        cells.sort();
        assert!(cells.is_sorted_by(|a, b| a < b), "{answer}");
    }
}

#[test]
fn an_exhaustive_trace_closes_every_cell_before_it_finds_a_goal_sealed() {
    let server = serving(&[], &courtyard());
    let mut query = json!({"start": [0, 0], "goal": [4, 4]});
    assert_eq!(expanded(&server.post("/maps/m/trace", &query).expect(200)).len(), 0);
    query["exhaustive"] = json!(true);
    let answer = server.post("/maps/m/trace", &query).expect(200);
    assert_contains(&answer, &json!({"status": "no_path", "reason": "unreachable"}));
    let range = server.post("/maps/m/reachable", &json!({"start": [0, 0], "max_cost": 1e6})).expect(200);
    assert_eq!(expanded(&answer).len(), range["cells"].as_array().unwrap().len());
    server.post(PATH, &query).problem(422, "invalid_field", "/trace");
}
