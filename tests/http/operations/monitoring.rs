//! Metrics, log lines and request ids.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{operations, put_field, short_query};
use crate::support::Server;

fn series(server: &Server) -> BTreeSet<String> {
    let text = server.get("/metrics").text();
    text.lines().filter(|line| !line.starts_with('#')).map(|line| line.rsplit_once(' ').unwrap().0.into()).collect()
}

#[test]
fn metrics_count_requests_searches_and_maps() {
    let server = Server::start(&["--workers", "3"]);
    server.put("/maps/field", &json!({"grid": ["....#."]})).expect(201);
    let defaults = json!({"start": [0, 0], "algorithm": "astar"});
    let queries = json!([{"goal": [1, 0]}, {"goal": [2, 0]}, {"goal": [5, 0]}]);
    server.post("/maps/field/paths", &json!({"defaults": defaults, "queries": queries})).expect(200);
    server.post("/maps/field/path", &json!({"start": [0, 0], "goal": [3, 0], "algorithm": "dijkstra"})).expect(200);
    server.post("/maps/absent/path", &short_query()).expect(404);
    let expected = [
        (r#"gridway_http_requests_total{route="/maps/{id}/path",method="POST",status="200"}"#, 1.0),
        (r#"gridway_http_requests_total{route="/maps/{id}/path",method="POST",status="404"}"#, 1.0),
        (r#"gridway_http_request_duration_seconds_count{route="/maps/{id}/path"}"#, 2.0),
        (r#"gridway_search_duration_seconds_count{algorithm="astar"}"#, 3.0),
        (r#"gridway_search_duration_seconds_bucket{algorithm="dijkstra",le="+Inf"}"#, 1.0),
        (r#"gridway_paths_total{status="found"}"#, 3.0),
        (r#"gridway_paths_total{status="no_path"}"#, 1.0),
        ("gridway_cache_maps", 1.0),
        ("gridway_workers", 3.0),
        ("gridway_store_up", 1.0),
    ];
    for (series, value) in expected {
        assert_eq!(server.metric(series), value, "{series}");
    }
}

#[test]
fn each_route_has_its_label_and_no_label_grows_with_maps_or_callers() {
    let server = Server::start(&[]);
    let visit = |name: &str| {
        for (method, template) in operations(&server) {
            server.with_header("x-request-id", name).send(&method, &template.replace("{id}", name), []);
        }
        server.send(&name.to_uppercase(), &format!("/{name}"), []);
        server.get(&format!("/maps/{name}/{name}"));
        series(&server)
    };
    let first = visit("cave");
    for (method, template) in operations(&server) {
        assert!(
            first.iter().any(|name| name.contains(&format!(r#"route="{template}",method="{method}""#))),
            "{template}"
        );
    }
    assert_eq!(visit("castle"), first);
}

#[test]
fn the_manual_lists_every_metric() {
    let server = Server::start(&[]);
    server.get("/healthz");
    let text = server.get("/metrics").text();
    let names: Vec<&str> =
        text.lines().filter_map(|line| line.strip_prefix("# TYPE gridway_")?.split(' ').next()).collect();
    assert!(names.len() > 20, "{text}");
    for name in names {
        assert!(include_str!("../../../docs/operations.md").contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn json_log_lines_carry_the_id_that_the_answer_does() {
    let mut server = Server::start_with_env(&["--log-format", "json"], &[("RUST_LOG", "gridway=debug")]);
    let replies =
        [server.get("/maps"), server.get("/maps/absent"), server.with_header("x-request-id", "tick-7").get("/")];
    let ids = replies.each_ref().map(|reply| reply.header("x-request-id").unwrap());
    assert!(ids[0] != ids[1] && ids[2] == "tick-7", "{ids:?}");
    server.terminate();
    let lines: Vec<Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (reply, id) in replies.iter().zip(ids) {
        assert!(lines.iter().any(|line| line["span"]["request_id"] == id && line["status"] == reply.status), "{id}");
    }
}

#[test]
fn by_default_refusals_are_logged_and_successes_are_not() {
    let server = Server::start(&[]);
    put_field(&server, 4);
    let logged = |path| {
        let id = server.post(path, &short_query()).header("x-request-id").unwrap().to_owned();
        server.log().contains(&id)
    };
    assert!(!logged("/maps/field/path") && logged("/maps/absent/path"));
}

#[test]
fn an_id_that_could_forge_a_log_line_is_replaced() {
    let server = Server::start(&[]);
    for unfit in [r#"a" status=200 b="c"#, &"a".repeat(129), ""] {
        let reply = server.with_header("x-request-id", unfit).get("/nowhere");
        let id = reply.header("x-request-id").unwrap();
        assert!(id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit()), "{id}");
    }
}

#[test]
fn a_routes_count_of_500s_is_there_before_its_first() {
    let metrics = Server::start(&[]).get("/metrics").text();
    for route in [r#"route="/maps/{id}/tick",method="POST""#, r#"route="/maps/{id}",method="PATCH""#] {
        assert!(metrics.contains(&format!("gridway_http_requests_total{{{route},status=\"500\"}} 0\n")), "{metrics}");
    }
}
