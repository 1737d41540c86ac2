//! The largest requests that the default limits allow: each must end in time, in an answer or a clear refusal.

use fastrand::Rng;
use serde_json::{Value, json};

use super::level::{Level, Point};
use crate::measure::{await_index, megabytes, probing, quantile, timed};
use crate::report::Report;
use crate::support::{Reply, Server};

const SIDE: i32 = 8192;
const ITEMS: usize = 10_000;
/// The default `--timeout-ms`, and time to write the answer.
const IN_TIME_MS: f64 = 5_500.0;
/// `--cache-mb` and one search's `--search-mb`, in millions of bytes.
const BOUND_MB: f64 = 2_416.0;

pub fn run(report: &mut Report) {
    let server = Server::start(&[]);
    let mut rng = Rng::with_seed(1);
    let level = Level::new(SIDE, &mut rng);
    let mut cells = || -> Vec<Point> { (0..ITEMS).map(|_| level.free_cell(&mut rng)).collect() };
    let (starts, goals, obstacles) = (cells(), cells(), cells());
    level.put(&server, "/maps/level");
    let links = starts.iter().zip(&goals).map(|(from, to)| json!({"from": from, "to": to, "cost": 1}));
    server.post("/maps/level/clones", &json!({"id": "linked"})).expect(201);
    server.patch("/maps/linked", &json!({"add_links": Value::from_iter(links)})).expect(200);
    await_index(&server, "/maps/linked");

    let across = json!({"start": [0, 0], "goal": [SIDE - 1, SIDE - 1]});
    let queries =
        Value::from_iter(starts.iter().zip(&goals).map(|(start, goal)| json!({"start": start, "goal": goal})));
    let vast = json!([0, 0, SIDE, SIDE]);
    let sets = |count| json!({"defaults": across, "queries": Value::from_iter((0..count).map(rule_set))});
    let walkers: Vec<Value> = starts.iter().zip(&goals).map(|(at, goal)| json!({"at": at, "goal": goal})).collect();
    let requests = [
        (
            "10,000 queries, 10,000 obstacles",
            "level/paths",
            json!({"defaults": {"obstacles": obstacles, "format": "none"}, "queries": queries}),
        ),
        ("the same, with every cell", "level/paths", json!({"defaults": {"obstacles": obstacles}, "queries": queries})),
        ("10,000 goals", "level/path", json!({"start": [0, 0], "goals": goals})),
        (
            "10,000 queries, 10,000 goals",
            "level/paths",
            json!({"defaults": {"goals": goals, "start": [0, 0]}, "queries": vec![json!({}); ITEMS]}),
        ),
        ("10,000 links", "linked/path", across.clone()),
        (
            "10,000 obstacles as large as the map",
            "level/path",
            json!({"start": [0, 0], "goal": [9, 0], "obstacles": vec![&vast; ITEMS]}),
        ),
        (
            "10,000 penalties as large",
            "level/path",
            json!({"start": [0, 0], "goal": [9, 0], "penalties": vec![json!({"area": vast, "cost": 1}); ITEMS]}),
        ),
        ("reachable, all of it", "level/reachable", json!({"start": [0, 0], "max_cost": 1e9})),
        ("a flow field, all of it", "level/flow-field", json!({"goal": [0, 0]})),
        ("a matrix of 2,000 × 2,000", "level/matrix", json!({"starts": starts[..2000], "goals": goals[..2000]})),
        (
            "Dijkstra, all of it",
            "level/path",
            json!({"start": across["start"], "goal": across["goal"], "algorithm": "dijkstra"}),
        ),
        ("a crowd of 10,000, for 64 steps", "level/moves", json!({"steps": 64, "units": walkers})),
        (
            "a crowd of 10,000 of size 16 on one cell",
            "level/moves",
            json!({"steps": 64, "defaults": {"at": [0, 0], "size": 16}, "units": vec![json!({}); ITEMS]}),
        ),
        ("16 sets of rules", "level/paths", sets(16)),
        ("17 sets of rules", "level/paths", sets(17)),
    ];
    let health = server.client();
    let ask_all = || {
        for (what, route, body) in requests {
            let body = body.to_string();
            let (reply, ms) = timed(|| server.send("POST", &format!("/maps/{route}"), body));
            report.at_most(&format!("{what}: {}", outcome(&reply)), ms, "ms", IN_TIME_MS);
        }
    };
    let ((), waits) = probing(|| drop(health.get("/healthz").expect(200)), ask_all);
    report.at_most("slowest /healthz meanwhile", quantile(&waits, 1.0), "ms", 50.0);
    report.at_most("peak memory, on a map of 8192²", megabytes(server.peak_rss()), "MB", BOUND_MB);
}

fn rule_set(number: u32) -> Value {
    json!({"size": 1 + number % 16, "straight_cost": 1 + number / 16, "format": "none"})
}

fn outcome(reply: &Reply) -> String {
    assert!([200, 413, 503].contains(&reply.status), "{reply:?}");
    let answer = reply.json();
    if let Some(results) = answer["results"].as_array() {
        return format!("{} in time", results.iter().filter(|result| result["status"] != "gave_up").count());
    }
    answer["code"].as_str().or(answer["status"].as_str()).unwrap_or("answered").to_owned()
}
