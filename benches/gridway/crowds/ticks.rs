//! What a crowd's tick costs the server and the game. The TypeScript client plays the game, in
//! `clients/typescript/bench/crowd.ts`, so this part needs Node.js and an `npm ci` in the client's folder.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use fastrand::Rng;
use serde::Serialize;
use serde_json::{Value, json};

use crate::measure::{mean, median, megabytes, quantile, timed};
use crate::report::Report;
use crate::speed::baseline::Baseline;
use crate::speed::level::{Cell, Level, Query, UNIFORM, WEIGHTED};
use crate::speed::served::Served;
use crate::support::Server;
use crate::support::movingai::crowd_set;

const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/clients/typescript");
const MAP: &str = "map";
const TICKS: usize = 300;
/// With one-tick steps, the units would soon have arrived, and a tick would cost next to nothing.
const ONE_TICK_STEP_TICKS: usize = 100;
const TICK_MS: f64 = 50.0;
/// The baseline searches for so many of the errands, and its time is scaled up to all.
const BASELINE_SAMPLE: usize = 200;

/// One crowd on one map, as the Node.js side reads it.
#[derive(Clone, Serialize)]
struct Scene {
    map: String,
    errands: Vec<Query>,
    speeds: Option<Vec<f64>>,
    door: Option<Value>,
    /// The first unit is a player, and the others chase it.
    is_chase: bool,
}

impl Scene {
    fn new(errands: Vec<Query>) -> Self {
        Self { map: MAP.into(), errands, speeds: None, door: None, is_chase: false }
    }

    /// So many errands with starts and goals of their own.
    fn random(level: &Level, count: usize, seed: u64) -> Self {
        let mut land = level.regions().swap_remove(0);
        Rng::with_seed(seed).shuffle(&mut land);
        Self::new(land[..count].iter().copied().zip(land[count..].iter().copied()).collect())
    }

    /// Gives each unit a speed of its own, from 3 to 9 ticks a cell, to three decimal places.
    fn with_speeds(&self) -> Self {
        let mut rng = Rng::with_seed(2);
        let speeds = self.errands.iter().map(|_| (1000.0 / (3.0 + 6.0 * rng.f64())).round() / 1000.0);
        Self { speeds: Some(speeds.collect()), ..self.clone() }
    }

    /// Puts a door on the cell that the most routes pass, of those that are nobody's start or goal.
    fn with_door(&self, report: &Report, level: &Level) -> Self {
        let served = serve(level, &[]);
        let ends: HashSet<Cell> = self.errands.iter().flat_map(|&(start, goal)| [start, goal]).collect();
        let sample = &self.errands[..self.errands.len().min(1000)];
        let mut routes: HashMap<Cell, usize> = HashMap::new();
        for mut result in served.batch(MAP, sample, json!({"format": "cells"})).1 {
            let path: Vec<Cell> = serde_json::from_value(result["path"].take()).expect("a list of cells");
            path.into_iter().filter(|cell| !ends.contains(cell)).for_each(|cell| *routes.entry(cell).or_default() += 1);
        }
        let (count, cell) = routes.into_iter().map(|(cell, count)| (count, cell)).max().expect("a cell on a route");
        let share = 100.0 * count as f64 / sample.len() as f64;
        report.figure(&format!("routes on {} that pass its door", level.name), share, "%");
        let open = char::from(level.characters[(cell.1 * level.width + cell.0) as usize]);
        Self { door: Some(json!({"area": cell, "open": open, "shut": '@'})), ..self.clone() }
    }

    /// Returns the milliseconds that the baseline takes to search once for each unit.
    fn baseline_ms(&self, level: &Level) -> f64 {
        let (baseline, sample) = (Baseline::new(level), &self.errands[..BASELINE_SAMPLE]);
        let ((), ms) = timed(|| sample.iter().for_each(|errand| assert!(baseline.path(*errand).is_some())));
        ms * self.errands.len() as f64 / sample.len() as f64
    }
}

/// What each tick cost.
#[derive(Default)]
struct Costs {
    /// The CPU time of the whole server.
    server_ms: Vec<f64>,
    wait_ms: Vec<f64>,
    /// The CPU time of the whole Node.js process.
    game_ms: Vec<f64>,
}

fn serve(level: &Level, flags: &[&str]) -> Served {
    let served = Served::on(Server::start(&[&["--store", "memory", "--timeout-ms", "60000"], flags].concat()));
    served.upload_and_index(MAP, level);
    served
}

fn play(served: &Served, scenes: &[Scene], ticks: usize) -> Costs {
    let (server, file) = (&served.server, served.server.folder().join("play.json"));
    let play = json!({"url": format!("http://{}", server.address()), "scenes": scenes});
    fs::write(&file, play.to_string()).expect("a file in the server's folder");
    let mut node = Command::new("node");
    node.arg("build/bench/crowd.js").arg(&file).current_dir(CLIENT).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut game = node.spawn().expect("Node.js to be installed");
    let (mut input, output) = (game.stdin.take().expect("a pipe"), game.stdout.take().expect("a pipe"));
    let (mut lines, mut costs) = (BufReader::new(output).lines(), Costs::default());
    for _ in 0..ticks {
        let (seconds, line) = served.cpu_seconds(|| writeln!(input).ok().and_then(|()| lines.next()?.ok()));
        let (wait_ms, game_ms) = serde_json::from_str(&line.expect("the game to play on")).expect("two times");
        costs.server_ms.push(seconds * 1e3);
        costs.wait_ms.push(wait_ms);
        costs.game_ms.push(game_ms);
    }
    drop(input);
    assert!(game.wait().expect("the game to end").success());
    costs
}

/// Plays a scene on a server of its own.
fn play_alone(level: &Level, scene: &Scene, flags: &[&str]) -> Costs {
    let ticks = if scene.speeds.is_some() { TICKS } else { ONE_TICK_STEP_TICKS };
    play(&serve(level, flags), std::slice::from_ref(scene), ticks)
}

/// Reports the median tick as a gain over the baseline, and the times of that tick, of a slow one and of the first.
fn row(report: &mut Report, what: &str, ticks_ms: &[f64], baseline_ms: f64, least_gain: f64) {
    report.at_least(what, baseline_ms / median(ticks_ms), "×", least_gain);
    report.figure("  the median tick", median(ticks_ms), "ms");
    report.figure("  the 99th percentile of the later ticks", quantile(&ticks_ms[1..], 0.99), "ms");
    report.figure("  the first tick", ticks_ms[0], "ms");
}

pub fn ticks(report: &mut Report, folder: &Path) {
    let built = Command::new("npm").args(["run", "--silent", "build:dev"]).current_dir(CLIENT).status();
    assert!(built.expect("npm to be installed").success(), "has `npm ci` been run in {CLIENT}?");
    let berlin = Level::named(folder, "Berlin_0_1024", UNIFORM);
    ten_thousand(report, &berlin);
    one_thousand(report, folder);
    instances(report);
    fifty_thousand(report, &berlin);
}

fn ten_thousand(report: &mut Report, berlin: &Level) {
    let scene = Scene::random(berlin, 10_000, 1);
    let baseline_ms = scene.baseline_ms(berlin);
    let costs = play_alone(berlin, &scene, &[]);
    row(report, "10,000 units on Berlin_0_1024, one-tick steps", &costs.server_ms, baseline_ms, 3300.0);

    let scene = scene.with_speeds();
    let costs = play_alone(berlin, &scene, &[]);
    row(report, "the same at 3 to 9 ticks a cell", &costs.server_ms, baseline_ms, 8000.0);
    row(report, "the game's own CPU for those", &costs.game_ms, baseline_ms, 30_000.0);

    let costs = play_alone(berlin, &scene.with_door(report, berlin), &["--workers", "2"]);
    row(report, "the same with a door that opens or shuts at each tick", &costs.server_ms, baseline_ms, 4000.0);
    let share = median(&costs.wait_ms) / median(&costs.server_ms);
    report.at_most("  the game's wait over the server's CPU time, on two workers", share, "", 0.7);
}

fn one_thousand(report: &mut Report, folder: &Path) {
    let (map, errands) = crowd_set(&folder.join(".."), "den520d");
    let den = Level::read(&map, UNIFORM);
    let scene = Scene::new(errands.iter().map(|errand| (errand.start, errand.goal)).collect());
    let costs = play(&serve(&den, &[]), std::slice::from_ref(&scene), TICKS);
    row(report, "1,000 units on den520d, one-tick steps", &costs.server_ms, scene.baseline_ms(&den), 300.0);
    report.figure("  the median of the first 100 ticks, while most units walk", median(&costs.server_ms[..100]), "ms");

    let field = Level::named(folder, "battleground", WEIGHTED);
    let scene = Scene::random(&field, 1000, 1).with_speeds().with_door(report, &field);
    let (costs, what) = (play_alone(&field, &scene, &[]), "1,000 units on battleground, weighted, speeds and a door");
    row(report, what, &costs.server_ms, scene.baseline_ms(&field), 1000.0);
}

fn instances(report: &mut Report) {
    let level = Level::noise(96);
    let served = serve(&level, &[]);
    let instance = |number: u64| {
        let map = format!("instance-{number}");
        served.client.post(&format!("/maps/{MAP}/clones"), &json!({"id": map})).expect(201);
        Scene { map, is_chase: true, ..Scene::random(&level, 21, number).with_speeds() }
    };
    let scenes: Vec<Scene> = (0..200).map(instance).collect();
    let cores = mean(&play(&served, &scenes, TICKS).server_ms) / TICK_MS;
    report.at_most(
        "200 instances of 96² weighted ground, 20 mobs after a player in each, at 20 Hz",
        cores,
        "cores",
        2.0,
    );
}

fn fifty_thousand(report: &mut Report, berlin: &Level) {
    let [few, many] = [10_000, 50_000].map(|count| {
        let served = serve(berlin, &[]);
        // Building the index has left a peak of its own, which this write makes the kernel forget.
        fs::write(format!("/proc/{}/clear_refs", served.server.pid()), "5").expect("the server's /proc entry");
        let before = served.server.rss();
        let costs = play(&served, &[Scene::random(berlin, count, 1).with_speeds()], TICKS / 3);
        let (ms, peak) = (median(&costs.server_ms), served.server.peak_rss());
        report.figure(&format!("{count} units with speeds: the median tick"), ms, "ms");
        report.figure("  the server's memory at its peak", megabytes(peak), "MB");
        report.figure("  what the crowd added to that", megabytes(peak - before), "MB");
        (ms, megabytes(peak - before))
    });
    report.at_most("50,000 units over 10,000, in time", many.0 / few.0, "×", 6.0);
    report.at_most("50,000 units over 10,000, in the memory that they add", many.1 / few.1, "×", 6.0);
}
