//! Once a tick's edit is stored the answer is 200, whatever becomes of its requests.

use serde_json::{Value, json};

use super::overload::{SIDE, busy_server};
use super::{QUEUED_LONG, await_metric, put_field, short_query, slow_query};
use crate::support::{Raw, Server};

/// Sends the tick with an edit, and asserts that the edit is stored. Returns the answers.
#[track_caller]
fn answers_after_edit(server: &Server, mut tick: Value) -> Value {
    tick["edit"] = json!({"set": [{"area": [5, 5], "terrain": 1}]});
    let mut answer = server.post("/maps/field/tick", &tick).expect(200);
    let info = server.get("/maps/field").expect(200);
    assert_eq!((&info["version"], &info["blocked_cells"]), (&answer["map_version"], &json!(1)));
    answer["answers"].take()
}

#[track_caller]
fn assert_overloaded(answer: &Value, cause: &str) {
    let error = &answer["error"];
    assert!(error["code"] == "overloaded" && error["detail"].as_str().unwrap().contains(cause), "{error}");
}

#[test]
fn the_timeout_is_the_whole_ticks() {
    let (server, _running) = busy_server();
    let range = json!({"start": [0, 0], "max_cost": 2000, "timeout_ms": 3_600_000});
    let requests = json!([{"reachable": range}, {"path": slow_query(SIDE)}, {"nearest": {"point": [5, 5]}}]);
    let answers = answers_after_edit(&server, json!({"timeout_ms": 30, "requests": requests}));
    assert_overloaded(&answers[0], "timeout of 30 ms");
    assert_eq!(answers[1]["path"]["reason"], "timeout");

    // A request's own timeout spoils no other.
    let hurried = json!({"start": [0, 0], "max_cost": 2000, "timeout_ms": 5});
    let answers = answers_after_edit(&server, json!({"requests": [{"reachable": hurried}, {"path": short_query()}]}));
    assert_overloaded(&answers[0], "timeout of 5 ms");
    assert_eq!(answers[1]["path"]["cost"], 3);
}

#[test]
fn under_overload_only_the_long_requests_are_shed() {
    let (server, _running) = busy_server();
    let endless = json!({"defaults": slow_query(SIDE), "queries": vec![json!({}); 1000]});
    let mut queued = Vec::new();
    while queued.len() < 63 {
        queued.push(Raw::posted(server.address(), "/maps/field/paths", &endless));
        await_metric(&server, QUEUED_LONG, queued.len() as u32);
    }
    let answers =
        answers_after_edit(&server, json!({"requests": [{"path": slow_query(SIDE)}, {"path": short_query()}]}));
    assert_overloaded(&answers[0], "--workers");
    assert_eq!(server.metric(r#"gridway_shed_requests_total{reason="overloaded"}"#), 1.0);
    assert_eq!(answers[1]["path"]["cost"], 3);
}

#[test]
fn answers_that_the_buffers_have_no_room_for_become_errors() {
    let server = Server::start(&["--buffer-mb", "8", "--timeout-ms", "600000"]);
    put_field(&server, 1024);
    let head = format!("PUT /maps/slow HTTP/1.1\r\nhost: test\r\ncontent-length: {}\r\n\r\n", 7 << 20);
    let _upload = Raw::sent(server.address(), head + &" ".repeat(6 << 20));
    await_metric(&server, "gridway_buffer_bytes", 6 << 20);

    // The cells of this field do not fit.
    let field = json!({"flow_field": {"goal": [0, 0], "max_cost": 1}});
    let answers = answers_after_edit(&server, json!({"requests": [field, {"path": short_query()}]}));
    assert_overloaded(&answers[0], "--buffer-mb");
    assert_eq!(answers[1]["path"]["cost"], 3);

    // The cells of this range fit, but their JSON does not.
    let tick = json!({"requests": [{"reachable": {"start": [0, 0], "max_cost": 350}}]});
    assert_overloaded(&answers_after_edit(&server, tick.clone())[0], "--buffer-mb");
    server.post("/maps/field/tick", &tick).problem(503, "overloaded", "--buffer-mb");
}
