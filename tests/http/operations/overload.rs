use serde_json::json;

use super::{BUSY_LONG, QUEUED_LONG, await_metric, endless_batch, put_field, short_query, slow_query};
use crate::support::{Raw, Server, eventually};

pub const SIDE: u32 = 2048;

/// A server whose one long lane's thread is at work for as long as the connection is kept.
pub fn busy_server() -> (Server, Raw) {
    let server = Server::start(&["--workers", "1", "--timeout-ms", "3600000"]);
    put_field(&server, SIDE);
    let endless = Raw::posted(server.address(), "/maps/field/paths", &endless_batch(SIDE));
    await_metric(&server, BUSY_LONG, 1);
    (server, endless)
}

#[test]
fn a_client_that_leaves_takes_its_work_with_it() {
    let (server, running) = busy_server();
    let waiting = Raw::posted(server.address(), "/maps/field/paths", &endless_batch(SIDE));
    await_metric(&server, QUEUED_LONG, 1);
    drop((running, waiting));
    await_metric(&server, BUSY_LONG, 0);
    await_metric(&server, QUEUED_LONG, 0);
    await_metric(&server, "gridway_http_requests_in_flight", 1);
}

#[test]
fn excess_long_work_is_shed_while_short_and_medium_work_is_answered() {
    let (server, _running) = busy_server();
    let mut batch = endless_batch(SIDE);
    let small = json!({"goal": [9, 9]});
    batch["queries"].as_array_mut().unwrap()[..12].fill(small);
    let batch = json!({"defaults": batch["defaults"], "queries": batch["queries"].as_array().unwrap()[..3000]});
    let mut waiting = Vec::new();
    while waiting.len() < 63 {
        waiting.push(Raw::posted(server.address(), "/maps/field/paths", &batch));
        await_metric(&server, QUEUED_LONG, waiting.len() as u32);
    }
    let refusal = server.post("/maps/field/paths", &batch);
    refusal.problem(503, "overloaded", "--workers");
    assert_eq!(refusal.header("retry-after"), Some("1"));
    assert_eq!(server.metric(r#"gridway_shed_requests_total{reason="overloaded"}"#), 1.0);

    assert_eq!(server.post("/maps/field/path", &short_query()).expect(200)["cost"], 3);
    let medium = json!({"start": [0, 0], "goal": [200, 0], "algorithm": "dijkstra"});
    assert_eq!(server.post("/maps/field/path", &medium).expect(200)["cost"], 200);
    server.put("/maps/other", &json!({"width": 300, "height": 300})).expect(201);
}

#[test]
fn time_runs_out_in_the_queue_and_in_the_search_alike() {
    let check = |server: &Server| {
        let mut query = slow_query(SIDE);
        query["timeout_ms"] = json!(30);
        let answer = server.post("/maps/field/path", &query).expect(200);
        assert_eq!((&answer["status"], &answer["reason"]), (&json!("gave_up"), &json!("timeout")));
        let question = json!({"start": [0, 0], "max_cost": 2000, "timeout_ms": 30});
        server.post("/maps/field/reachable", &question).problem(503, "overloaded", "timeout of 30 ms");
    };
    let (server, running) = busy_server();
    check(&server);
    drop(running);
    await_metric(&server, BUSY_LONG, 0);
    check(&server);
}

#[test]
fn a_question_that_takes_no_time_is_answered_however_short_its_timeout() {
    let server = Server::start(&[]);
    put_field(&server, 8);
    let question = json!({"from": [0, 0], "to": [[3, 0]], "timeout_ms": 0});
    assert_eq!(server.post("/maps/field/line-of-sight", &question).expect(200)["clear"], json!([true]));
}

#[test]
fn the_servers_timeout_caps_a_querys() {
    let server = Server::start(&["--timeout-ms", "10"]);
    put_field(&server, SIDE);
    let mut query = slow_query(SIDE);
    query["timeout_ms"] = json!(3_600_000);
    assert_eq!(server.post("/maps/field/path", &query).expect(200)["reason"], "timeout");
}

#[test]
fn uploads_over_the_buffer_bound_are_shed_and_queries_are_not() {
    let server = Server::start(&["--buffer-mb", "8"]);
    put_field(&server, 8);
    let body = format!("{}{{\"grid\": [\".\"]}}", " ".repeat(6 << 20));
    let head = format!("PUT /maps/first HTTP/1.1\r\nhost: test\r\ncontent-length: {}\r\n\r\n", body.len());
    let mut first = Raw::sent(server.address(), head + &body[..6 << 20]);
    await_metric(&server, "gridway_buffer_bytes", 6 << 20);

    server.send("PUT", "/maps/second", &body).problem(503, "overloaded", "--buffer-mb");
    server.post("/maps/field/path", &short_query()).expect(200);
    first.send(&body[6 << 20..]).unwrap();
    first.reply().expect(201);
    eventually("room for the second", || (server.send("PUT", "/maps/second", &body).status == 201).then_some(()));
}

#[test]
fn a_search_that_outgrows_its_memory_is_refused() {
    let server = Server::start(&["--search-mb", "1"]);
    put_field(&server, SIDE);
    server.post("/maps/field/path", &slow_query(SIDE)).problem(413, "too_large", "--search-mb");
    assert_eq!(server.post("/maps/field/path", &short_query()).expect(200)["cost"], 3);
}

#[test]
fn a_large_batch_of_short_queries_never_waits_behind_long_searches() {
    let (server, _running) = busy_server();
    let query = json!({"start": [0, 0], "goal": [30, 0], "algorithm": "dijkstra", "format": "none"});
    let batch = json!({"defaults": query, "queries": vec![json!({}); 2000]});
    // Some get the long lane's thread between two turns of the endless batch, and are answered. On a slow machine many
    // are, so the queue is topped up until it is long.
    let mut queued = Vec::new();
    eventually("a long queue", || {
        let missing = 60 - (server.metric(QUEUED_LONG) as usize).min(60);
        queued
            .extend((0..missing.min(10)).map(|_| Raw::posted(server.address(), "/maps/field/path", &slow_query(SIDE))));
        (missing <= 10).then_some(())
    });
    let results = server.post("/maps/field/paths", &batch).expect(200)["results"].take();
    assert!(results.as_array().unwrap().iter().all(|result| result["cost"] == 30));
    assert!(server.metric(QUEUED_LONG) > 0.0, "the batch was answered only once the long searches were");
}

#[test]
fn a_view_is_built_to_its_end_though_no_query_waits_that_long() {
    let server = Server::start(&[]);
    let walls: Vec<_> = (0..40_000_u64).map(|n| json!([n * 7919 % 4093 + 3, n * 104_729 % 4091 + 5])).collect();
    server.put("/maps/field", &json!({"width": 4096, "height": 4096, "blocked": walls})).expect(201);
    let query = json!({"start": [0, 0], "goal": [3, 0], "size": 2, "timeout_ms": 5});
    let mut door = 0;
    eventually("a query that finds its view", || {
        // Each try sees a new version.
        door ^= 1;
        server.patch("/maps/field", &json!({"set": [{"area": [2000, 2000], "terrain": door}]})).expect(200);
        (server.post("/maps/field/path", &query).expect(200)["cost"] == 3).then_some(())
    });
}
