//! A batch gives the same results wherever its parts run.

use serde_json::{Value, json};

use super::{BUSY_LONG, await_metric, endless_batch, put_field, short_query, slow_query};
use crate::support::{Raw, Server};

fn results(server: &Server, batch: &Value) -> Vec<Value> {
    server.post("/maps/field/paths", batch).expect(200)["results"].as_array().unwrap().clone()
}

#[test]
fn results_keep_their_order_across_lanes_and_threads() {
    let length = |index: usize| if index % 700 == 350 { 511 } else { index % 23 };
    let query = |index: usize| match index % 97 {
        13 => json!({"goal": [-1, 0]}),
        _ => json!({"goal": [length(index), 0], "straight_cost": 1 + index % 3}),
    };
    let defaults = json!({"start": [0, 0], "algorithm": "dijkstra", "format": "none"});
    for workers in ["1", "3"] {
        let server = Server::start(&["--workers", workers, "--timeout-ms", "600000"]);
        put_field(&server, 512);
        for count in [0, 1, 40, 3000] {
            let results =
                results(&server, &json!({"defaults": defaults, "queries": (0..count).map(query).collect::<Vec<_>>()}));
            assert_eq!(results.len(), count);
            for (index, result) in results.iter().enumerate() {
                match index % 97 {
                    13 => assert_eq!(result["error"]["pointer"], format!("/queries/{index}/goal")),
                    _ => assert_eq!(result["cost"], length(index) * (1 + index % 3), "query {index}"),
                }
            }
        }
    }
}

#[test]
fn a_large_batch_uses_every_worker() {
    let server = Server::start(&["--workers", "3", "--timeout-ms", "3600000"]);
    put_field(&server, 512);
    let _batch = Raw::posted(server.address(), "/maps/field/paths", &endless_batch(512));
    await_metric(&server, BUSY_LONG, 3);
}

#[test]
fn a_large_batch_lets_other_long_work_take_turns() {
    let server = Server::start(&["--workers", "1", "--timeout-ms", "3600000"]);
    put_field(&server, 768);
    let _batch = Raw::posted(server.address(), "/maps/field/paths", &endless_batch(768));
    await_metric(&server, BUSY_LONG, 1);
    assert_eq!(server.post("/maps/field/path", &slow_query(768)).expect(200)["steps"], 767);
}

#[test]
fn when_time_runs_out_finished_results_stand_and_the_rest_give_up() {
    let server = Server::start(&["--timeout-ms", "1500"]);
    put_field(&server, 1024);
    let mut batch = endless_batch(1024);
    batch["queries"][0] = short_query();
    batch["queries"][9_998] = json!({"gaol": [0, 0]});
    let results = results(&server, &batch);
    assert_eq!((results.len(), &results[0]["cost"], &results[9_998]["status"]), (10_000, &json!(3), &json!("error")));
    assert_eq!((&results[9_999]["status"], &results[9_999]["reason"]), (&json!("gave_up"), &json!("timeout")));
}

#[test]
fn a_querys_own_timeout_spoils_no_other() {
    let server = Server::start(&["--timeout-ms", "600000"]);
    put_field(&server, 2048);
    let mut hurried = slow_query(2048);
    hurried["timeout_ms"] = json!(5);
    let results = results(&server, &json!({"queries": [hurried, short_query()]}));
    assert_eq!((&results[0]["reason"], &results[1]["cost"]), (&json!("timeout"), &json!(3)));
}

#[test]
fn the_answer_limit_covers_the_whole_batch() {
    let server = Server::start(&["--max-answer-cells", "12"]);
    put_field(&server, 16);
    let batch = |count| json!({"queries": vec![short_query(); count]});
    assert_eq!(results(&server, &batch(3))[2]["path"].as_array().unwrap().len(), 4);
    server.post("/maps/field/paths", &batch(4)).problem(413, "too_large", "--max-answer-cells");
}

#[test]
fn sixteen_sets_of_rules_are_allowed_however_they_are_spelled() {
    let server = Server::start(&[]);
    put_field(&server, 32);
    let mut queries: Vec<Value> = (1..=16).map(|size| json!({"size": size})).collect();
    queries.extend([json!({}), json!({"size": 2, "use_links": true}), json!({"profile": "nobody"})]);
    let results = results(&server, &json!({"defaults": short_query(), "queries": queries}));
    assert!(results[..18].iter().all(|result| result["cost"] == 3), "{results:?}");
    assert_eq!(results[18]["error"]["pointer"], "/queries/18/profile");

    queries.push(json!({"diagonal": "never"}));
    let batch = json!({"defaults": short_query(), "queries": queries});
    server.post("/maps/field/paths", &batch).problem(413, "too_large", "16 different sets");
}
