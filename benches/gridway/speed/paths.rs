//! Single paths: on uniform ground, on weighted terrain, and past cells that the index does not know.

use std::path::Path;

use fastrand::Rng;
use gridway::engine::Algorithm;
use serde_json::json;

use super::baseline::Baseline;
use super::engine::Engine;
use super::level::{Cell, Level, UNIFORM, WEIGHTED, map_files, scenario_rounds};
use super::served::{Served, costs};
use super::table::Table;
use crate::report::Report;

pub fn uniform(report: &mut Report, folder: &Path) {
    let timed = ["`jps` engine", "`jps` served", "`auto` engine", "`auto` served"];
    let mut table = Table::new("Uniform ground", &timed, &["index ready", "index MB"]);
    for file in map_files(folder, true) {
        let (level, rounds) = (Level::read(&file, UNIFORM), scenario_rounds(&file));
        let (baseline, mut engine, served) =
            (Baseline::new(&level).time(&rounds), Engine::new(&level), Served::start());
        let jps = engine.time(&rounds, Algorithm::Jps);
        let megabytes = engine.build_index();
        let auto = engine.time(&rounds, Algorithm::Auto);
        let seconds = served.upload_and_index("map", &level);
        let jps_served = served.time("map", &rounds, &json!({"algorithm": "jps"}));
        let times =
            [jps, jps_served, auto, served.time("map", &rounds, &json!({}))].map(|timed| timed.checked(&baseline));
        table.row(&level.name, baseline.micros, &times, &[format!("{seconds:.2} s"), format!("{megabytes:.0}")]);
    }
    let gains = table.finish();
    report.at_least("mean gain of `jps`, served", gains[1], "×", 60.0);
    report.at_least("mean gain of `auto`, served", gains[3], "×", 350.0);
}

pub fn weighted(report: &mut Report, folder: &Path) {
    let mut table = Table::new("Weighted terrain", &["served, no index", "served"], &["index ready", "index MB"]);
    for file in map_files(folder, false) {
        let level = Level::read(&file, WEIGHTED);
        let rounds = level.random_rounds();
        let (baseline, served) = (Baseline::new(&level).time(&rounds), Served::start());
        let seconds = served.upload_and_index("map", &level);
        // Costs that a query states never get an index, even if they are the map's own.
        let unindexed = served.time("map", &rounds, &json!({"costs": costs(WEIGHTED)}));
        let times = [unindexed, served.time("map", &rounds, &json!({}))].map(|timed| timed.checked(&baseline));
        let megabytes = Engine::new(&level).build_index();
        table.row(&level.name, baseline.micros, &times, &[format!("{seconds:.2} s"), format!("{megabytes:.0}")]);
    }
    report.at_least("mean gain, served", table.finish()[1], "×", 45.0);
}

pub fn noise(report: &mut Report) {
    let mut table = Table::new("Large weighted maps", &["served"], &["index ready", "cache MB"]);
    // The baseline takes up to a second for each query.
    let [gain, _] = [(Level::noise(2048), 20), (Level::noise(4096), 6)].map(|(level, queries)| {
        let mut rounds = level.random_rounds();
        rounds.iter_mut().for_each(|round| round.truncate(queries));
        let rounds = [rounds.concat()];
        let (baseline, served) = (Baseline::new(&level).time(&rounds), Served::start());
        let seconds = served.upload_and_index("map", &level);
        let megabytes = served.server.metric("gridway_cache_bytes") / 1e6;
        let micros = served.time("map", &rounds, &json!({})).checked(&baseline);
        table.row(&level.name, baseline.micros, &[micros], &[format!("{seconds:.2} s"), format!("{megabytes:.0}")]);
        baseline.micros / micros
    });
    println!();
    report.at_least("gain on 2048² of noise, served", gain, "×", 200.0);
}

pub fn stale(folder: &Path) {
    let mut table = Table::new("100 random free cells blocked", &["served, as `obstacles`", "served, by an edit"], &[]);
    for file in map_files(folder, true) {
        let (level, rounds) = (Level::read(&file, UNIFORM), scenario_rounds(&file));
        let ends: Vec<Cell> = rounds.concat().into_iter().flat_map(|(start, goal)| [start, goal]).collect();
        let others = level.with(&ends, b'@');
        let blocked = Rng::with_seed(1).choose_multiple(others.cells().filter(|cell| others.cost(*cell) > 0), 100);
        let (baseline, served) = (Baseline::new(&level.with(&blocked, b'@')).time(&rounds), Served::start());
        served.upload_and_index("map", &level);
        let obstacles = served.time("map", &rounds, &json!({"obstacles": blocked}));
        served.set("map", &blocked, '@');
        let edited = served.time("map", &rounds, &json!({}));
        assert_ne!(served.index_state("map"), "ready", "the index was built again before the rounds ended");
        table.row(&level.name, baseline.micros, &[obstacles, edited].map(|timed| timed.checked(&baseline)), &[]);
    }
    table.finish();
}
