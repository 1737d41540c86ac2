//! What a tick's queries cost beside other callers' work, and under many sets of movement rules.

use std::thread;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::level::Level;
use crate::measure::{await_index, megabytes, probing, quantile, timed};
use crate::report::Report;
use crate::support::{Raw, Server};

pub fn run(report: &mut Report) {
    health_beside_clear_lines(report);
    let (server, mut rng) = (Server::start(&["--workers", "2", "--timeout-ms", "60000"]), Rng::with_seed(1));
    let level = Level::new(4096, &mut rng);
    level.put(&server, "/maps/level");
    batch_beside_long_searches(report, &server, &level, &mut rng);
    slow_view(report, &server);
    many_profiles(report, &mut rng);
    views_at_rest(report, &mut rng);
}

fn health_beside_clear_lines(report: &mut Report) {
    let server = Server::start(&["--workers", "2"]);
    server.put("/maps/open", &json!({"width": 8192, "height": 8192})).expect(201);
    let line = json!({"start": [0, 0], "goal": [8191, 8191], "format": "none"});
    let batch = json!({"defaults": line, "queries": vec![json!({}); 10_000]});
    let ask = || drop(server.client().post("/maps/open/paths", &batch).expect(200));
    let both = || thread::scope(|scope| drop([scope.spawn(ask), scope.spawn(ask)]));
    let ((), health_ms) = probing(|| drop(server.get("/healthz").expect(200)), both);
    report.at_most("slowest /healthz beside 20,000 clear lines of 8192 cells", quantile(&health_ms, 1.0), "ms", 50.0);
}

fn batch_beside_long_searches(report: &mut Report, server: &Server, level: &Level, rng: &mut Rng) {
    let queries: Vec<Value> = (0..1000).map(|_| level.query(40, rng)).collect();
    let batch = json!({"defaults": {"algorithm": "astar", "timeout_ms": 500}, "queries": queries});
    let ask = || timed(|| server.post("/maps/level/paths", &batch).expect(200));
    report.figure("a batch of 1,000 short searches on 4096², alone", ask().1, "ms");
    let slow = json!({"start": [0, 0], "goal": [4095, 4095], "algorithm": "dijkstra"});
    let _searching = [(); 2].map(|()| Raw::posted(server.address(), "/maps/level/path", &slow));
    thread::sleep(Duration::from_millis(200));
    let (answer, ms) = ask();
    report.figure("the same beside two Dijkstra searches of the whole map", ms, "ms");
    let gave_up = answer["results"].as_array().expect("results").iter().filter(|result| result["status"] == "gave_up");
    report.at_most("its queries that gave up", gave_up.count() as f64, "", 0.0);
}

fn slow_view(report: &mut Report, server: &Server) {
    let query = json!({"start": [0, 0], "goal": [3, 0], "size": 2, "timeout_ms": 40});
    let gives_up = |_: &u32| server.post("/maps/level/path", &query).expect(200)["status"] == "gave_up";
    let tries = (0..50).take_while(gives_up).count();
    report.at_most("first queries with size 2 that give up at 40 ms, of 50", tries as f64, "", 10.0);
}

fn many_profiles(report: &mut Report, rng: &mut Rng) {
    let (server, level) = (Server::start(&[]), Level::new(1024, rng));
    let profile = |number: u32| (number.to_string(), json!({"straight_cost": 2 + number, "size": 1 + number % 3}));
    let mut body = level.upload_body();
    body["profiles"] = (0..32).map(profile).collect::<Map<_, _>>().into();
    server.put("/maps/level", &body).expect(201);
    await_index(&server, "/maps/level");
    let cpu_with = |profiles: u32| {
        let ask = |turn: u32| {
            let query = json!({"start": [0, 0], "goal": [3, 0], "profile": (turn % profiles).to_string()});
            server.post("/maps/level/path", &query).expect(200);
        };
        (0..profiles).for_each(ask);
        let before = server.cpu_time();
        (0..2000).for_each(ask);
        (server.cpu_time() - before).as_secs_f64()
    };
    report.at_most("CPU of a query with 32 profiles in use, against 16", cpu_with(32) / cpu_with(16), "×", 1.5);
}

fn views_at_rest(report: &mut Report, rng: &mut Rng) {
    const SIDE: usize = 2048;
    let server = Server::start(&["--workers", "2", "--cache-mb", "256", "--buffer-mb", "64", "--search-mb", "80"]);
    for map in (0..9).map(|number| format!("/maps/{number}")) {
        let mut row = || (0..SIDE).map(|_| ['.', '~'][usize::from(rng.u8(..8) == 0)]).collect::<String>();
        let grid: Vec<String> = (0..SIDE).map(|_| row()).collect();
        server.put(&map, &json!({"grid": grid, "costs": {".": 1, "~": 3}})).expect(201);
        for size in 2..=6 {
            let query = json!({"start": [0, 0], "goal": [SIDE - 9, SIDE - 9], "size": size, "format": "none"});
            server.post(&format!("{map}/path"), &query).expect(200);
        }
    }
    thread::sleep(Duration::from_secs(1));
    report.figure(
        "cache_bytes with nine weighted 2048² maps in five sizes",
        server.metric("gridway_cache_bytes") / 1e6,
        "MB",
    );
    report.at_most("resident then, with --cache-mb 256", megabytes(server.rss()), "MB", 600.0);
}
