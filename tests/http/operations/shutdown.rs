use serde_json::json;

use super::{BUSY_LONG, await_metric, endless_batch, put_field, short_query};
use crate::support::{Raw, Server, command, eventually};

#[test]
fn readiness_fails_first_and_work_in_flight_finishes() {
    let mut server = Server::start(&["--store", "maps.db"]);
    let upload = Raw::post("/maps", &json!({"grid": ["..", ".#"]}));
    let (first_part, last_part) = upload.split_at(upload.len() - 5);
    let mut uploader = Raw::sent(server.address(), first_part);
    await_metric(&server, "gridway_http_requests_in_flight", 2);
    server.get("/readyz").expect(200);

    server.send_sigterm();
    let refusal = eventually("/readyz to fail", || Some(server.get("/readyz")).filter(|reply| reply.status != 200));
    refusal.problem(503, "shutting_down", "shutting down");
    assert_eq!((refusal.header("retry-after"), refusal.header("connection")), (Some("1"), Some("close")));
    let served = server.put("/maps/field", &json!({"grid": ["...."]}));
    assert_eq!((served.status, served.header("connection")), (201, Some("close")));
    server.post("/maps/field/path", &short_query()).expect(200);
    server.get("/healthz").expect(200);
    let healthcheck = command().args(["healthcheck", "--listen", &server.address().to_string()]).output().unwrap();
    assert_eq!(healthcheck.status.code(), Some(1));

    uploader.send(last_part).unwrap();
    let id = uploader.reply().expect(201)["id"].as_str().unwrap().to_owned();
    assert_eq!(server.wait().code(), Some(0));
    server.restart();
    assert_eq!(server.get(&format!("/maps/{id}")).expect(200)["blocked_cells"], 1);
}

#[test]
fn idle_and_half_sent_connections_do_not_hold_up_the_exit() {
    let mut server = Server::start(&[]);
    let (mut silent, mut half_sent) = (Raw::connect(server.address()), Raw::sent(server.address(), "GET /rea"));
    await_metric(&server, "gridway_connections", 3);
    assert_eq!(server.terminate().code(), Some(0));
    assert!(!server.log().contains("cutting off"), "{}", server.log());
    assert_eq!(silent.rest(), b"");
    half_sent.reply().problem(503, "shutting_down", "shutting down");
}

#[test]
fn work_that_outlasts_the_drain_is_told_so_and_the_exit_is_still_clean() {
    let mut server = Server::start(&["--timeout-ms", "3600000", "--workers", "1"]);
    put_field(&server, 1024);
    let mut endless = Raw::posted(server.address(), "/maps/field/paths", &endless_batch(1024));
    await_metric(&server, BUSY_LONG, 1);
    assert_eq!(server.terminate().code(), Some(0));
    endless.reply().problem(503, "shutting_down", "shutting down");
    assert!(server.log().contains("cutting off"));
}

#[test]
fn an_open_connection_gets_one_more_answer() {
    let mut server = Server::start(&[]);
    put_field(&server, 4);
    let edit = Raw::request("PATCH", "/maps/field", &json!({"set": [{"area": [0, 0], "terrain": 1}]}));
    let mut game = Raw::sent(server.address(), &edit);
    game.reply().expect(200);
    server.send_sigterm();
    eventually("the shutdown to begin", || server.log().contains("shutting down").then_some(()));
    std::thread::sleep(std::time::Duration::from_millis(150));
    game.send(&edit).unwrap();
    let last = game.reply();
    assert_eq!((last.status, last.header("connection"), game.rest()), (200, Some("close"), vec![]));
    assert_eq!(server.wait().code(), Some(0));
}
