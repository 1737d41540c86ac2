//! The resident memory of many clones, and of many more maps than the cache holds.

use std::path::Path;
use std::time::Instant;

use serde_json::json;

use crate::measure::{await_index, megabytes};
use crate::report::Report;
use crate::support::Server;
use crate::support::movingai::{self, Scenario};

const BERLIN: &str = "Berlin_0_1024.map";
const CLONES: usize = 500;
const MOST_FOR_CLONES: f64 = 200.0;
const CACHE_MB: usize = 64;
/// The process's growth may be this many times `--cache-mb`: bodies and searches are not in that budget.
const MOST_OVER_CACHE: f64 = 1.5;

pub fn berlin(folder: &Path) -> Vec<u8> {
    std::fs::read(folder.join(BERLIN)).expect("the map")
}

/// Returns the scenarios whose paths cost from 5 to `most`.
fn scenarios(folder: &Path, most: f64) -> Vec<Scenario> {
    let all = movingai::scenarios(&folder.join(BERLIN));
    all.into_iter().filter(|scenario| (5.0..=most).contains(&scenario.length)).collect()
}

pub fn clones(report: &mut Report, folder: &Path) {
    let mut server = Server::start(&["--store", "gridway.db"]);
    server.send("PUT", "/maps/berlin", berlin(folder)).expect(201);
    await_index(&server, "/maps/berlin");
    let scenarios = scenarios(folder, 40.0);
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
    report.at_most(&format!("memory for {CLONES} edited clones of Berlin_0_1024"), made, "MB", MOST_FOR_CLONES);
    report.at_most("the clones' memory after a restart", loaded, "MB", MOST_FOR_CLONES);
    report.figure("the size of the store", stored, "MB");
}

pub fn cache(report: &mut Report, folder: &Path) {
    let (berlin, scenarios) = (berlin(folder), scenarios(folder, 300.0));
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
    report.figure("memory of the idle server", megabytes(idle), "MB");
    report.figure(&format!("memory over idle with {maps} maps, 10× --cache-mb {CACHE_MB}"), now, "MB");
    report.at_most("peak memory over idle", peak, "MB", MOST_OVER_CACHE * megabytes((CACHE_MB << 20) as u64));
    report.figure("a query that reloads its map", reload, "ms");
}
