//! The resident memory of many clones, and of many more maps than the cache holds.

use std::time::Instant;

use serde_json::json;

use crate::support::movingai::{self, Scenario};
use crate::support::{Server, eventually, shared};

const BERLIN: &str = "maps/movingai/Berlin_0_1024.map";
const CLONES: usize = 500;
const MOST_FOR_CLONES: f64 = 200.0;
const CACHE_MB: usize = 64;
/// The process's growth may be this many times `--cache-mb`: bodies and searches are not in that budget.
const MOST_OVER_CACHE: f64 = 1.5;

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1_048_576.0
}

fn berlin() -> Vec<u8> {
    std::fs::read(shared(BERLIN)).expect("the map")
}

/// Returns the scenarios whose paths cost from 5 to `most`.
fn scenarios(most: f64) -> Vec<Scenario> {
    let all = movingai::scenarios(&shared(BERLIN));
    all.into_iter().filter(|scenario| (5.0..=most).contains(&scenario.length)).collect()
}

pub fn clones() -> bool {
    let mut server = Server::start(&["--store", "gridway.db"]);
    server.send("PUT", "/maps/berlin", berlin()).expect(201);
    eventually("the index", || (server.get("/maps/berlin").json()["index"] != "building").then_some(()));
    let scenarios = scenarios(40.0);
    // Each clone walls the cell that its unit stands on, which changes no cost from there.
    let ask = |server: &Server, clone: usize| {
        let Scenario { start, goal, length } = scenarios[clone % scenarios.len()];
        let path = |from, to| server.post(&format!("/maps/{clone}/path"), &json!({"start": from, "goal": to}));
        assert!((path(start, goal).expect(200)["cost"].as_f64().expect("a path") - length).abs() < 1e-3);
        assert_eq!(path(goal, start).expect(200)["reason"], "goal_blocked");
    };
    let before = server.rss();
    for clone in 0..CLONES {
        server.post("/maps/berlin/clones", &json!({"id": clone.to_string()})).expect(201);
        let edit = json!({"set": [{"area": scenarios[clone % scenarios.len()].start, "terrain": "@"}]});
        server.patch(&format!("/maps/{clone}"), &edit).expect(200);
        ask(&server, clone);
    }
    let made = megabytes(server.rss().saturating_sub(before));
    assert!(server.terminate().success());
    let stored = megabytes(server.folder().join("gridway.db").metadata().expect("the store").len());
    server.restart();
    let before = server.rss();
    (0..CLONES).for_each(|clone| ask(&server, clone));
    let loaded = megabytes(server.rss().saturating_sub(before));
    println!(
        "{CLONES} edited clones of Berlin_0_1024: {made:.1} MB more memory, {loaded:.1} MB after a restart, {stored:.2} MB stored"
    );
    made.max(loaded) <= MOST_FOR_CLONES
}

pub fn cache() -> bool {
    let (berlin, scenarios) = (berlin(), scenarios(300.0));
    let mut server = Server::start(&["--store", "gridway.db", "--cache-mb", &CACHE_MB.to_string()]);
    // Each map has a step cost of its own, so that one map's answer cannot pass for another's.
    let upload = |server: &Server, map: usize| {
        server.send("PUT", &format!("/maps/{map}?straight_cost={map}"), &berlin).expect(201)
    };
    upload(&server, 1);
    server.restart();
    let idle = server.rss();
    server.get("/maps/1").expect(200);
    let maps = (10.0 * (CACHE_MB << 20) as f64 / server.metric("gridway_cache_bytes")).ceil() as usize;
    (2..=maps).for_each(|map| drop(upload(&server, map)));

    let started = Instant::now();
    for map in (1..=maps).cycle().take(2 * maps) {
        let Scenario { start, goal, length } = scenarios[map * 7 % scenarios.len()];
        let answer = server.post(&format!("/maps/{map}/path"), &json!({"start": start, "goal": goal})).expect(200);
        assert!((answer["cost"].as_f64().expect("a path") / map as f64 - length).abs() < 1e-3, "map {map}: {answer}");
    }
    let reload = started.elapsed().as_secs_f64() * 1000.0 / (2 * maps) as f64;
    let (now, peak) = (megabytes(server.rss() - idle), megabytes(server.peak_rss() - idle));
    println!(
        "{maps} maps, 10× --cache-mb {CACHE_MB}: {now:.0} MB over the idle {:.0} MB, {peak:.0} MB at the peak; \
         {reload:.1} ms a query that reloads its map",
        megabytes(idle)
    );
    peak <= MOST_OVER_CACHE * CACHE_MB as f64
}
