//! Crowds that are moved by a call a tick: how soon their units arrive, and what a tick costs.

use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, json};

use super::baseline::Baseline;
use super::level::{Cell, Level, Query, UNIFORM, WEIGHTED};
use super::served::{Served, costs};
use crate::support::movingai::{CROWD_SETS, crowd_set};

const MOST_TICKS: usize = 3000;

struct Run {
    /// The server's CPU microseconds for each tick.
    micros: Vec<f64>,
    /// For each unit, the tick at which it last arrived.
    arrivals: Vec<usize>,
}

/// Plays until every unit has arrived, or for `ticks`. A `door` is shut or opened before each tick.
fn play(served: &Served, errands: &[Query], ticks: usize, door: Option<Cell>) -> Run {
    let mut units: Vec<Value> = errands.iter().map(|(start, goal)| json!({"at": start, "goal": goal})).collect();
    let mut run = Run { micros: Vec::new(), arrivals: vec![0; units.len()] };
    for tick in 1..=ticks {
        let (seconds, moves) = served.timed(|| {
            door.into_iter().for_each(|door| served.set("map", &[door], ['.', '@'][tick % 2]));
            served.client.post("/maps/map/moves", &json!({"units": units}))
        });
        run.micros.push(seconds * 1e6);
        let moves = moves.expect(200)["moves"].take();
        for (number, unit) in units.iter_mut().enumerate() {
            let (path, memo) = (&moves[number]["path"], &moves[number]["memo"]);
            if path[0] != unit["goal"] || path[1] != unit["goal"] {
                run.arrivals[number] = tick;
            }
            (unit["at"], unit["memo"]) = (path[1].clone(), memo.clone());
        }
        if units.iter().all(|unit| unit["at"] == unit["goal"]) {
            break;
        }
    }
    run
}

fn read_set(folder: &Path, name: &str) -> (Level, Vec<Query>) {
    let (map, errands) = crowd_set(&folder.join(".."), name);
    (Level::read(&map, UNIFORM), errands.iter().map(|errand| (errand.start, errand.goal)).collect())
}

pub fn delay(folder: &Path) {
    println!("\n## Delay in four directions\n\n| map | units | delay | the peer's | ticks |\n|---|--:|--:|--:|--:|");
    let mut products = [1.0; 2];
    for (name, peers) in CROWD_SETS {
        let ((level, errands), served) = (read_set(folder, name), Served::start());
        let rows: Vec<_> = level.characters.chunks(level.width as usize).map(String::from_utf8_lossy).collect();
        let map = json!({"grid": rows, "costs": costs(UNIFORM), "diagonal": "never"});
        served.client.put("/maps/map", &map).expect(201);
        let alone: u64 =
            served.batch("map", &errands, json!({})).1.iter().filter_map(|path| path["steps"].as_u64()).sum();
        let run = play(&served, &errands, MOST_TICKS, None);
        assert!(run.micros.len() < MOST_TICKS, "some units on {name} never arrive");
        let delay = run.arrivals.iter().sum::<usize>() as f64 / alone as f64;
        println!("| {name} | {} | {delay:.2} | {peers:.2} | {} |", errands.len(), run.micros.len());
        products = [products[0] * delay, products[1] * peers];
    }
    let [ours, peers] = products.map(|product: f64| product.powf(1.0 / CROWD_SETS.len() as f64));
    println!("| **geometric mean** | | **{ours:.2}** | **{peers:.2}** | |");
}

/// So many errands with starts and goals of their own.
fn random_errands(level: &Level, count: usize) -> Vec<Query> {
    let (mut land, mut rng) = (level.regions().swap_remove(0), Rng::with_seed(1));
    rng.shuffle(&mut land);
    land[..count].iter().copied().zip(land[count..].iter().copied()).collect()
}

pub fn ticks(folder: &Path) {
    println!(
        "\n## A tick of a crowd\n\n| map | units | ticks | baseline µs | median tick | slowest tick |\n|---|--:|--:|--:|--:|--:|"
    );
    let (den, errands) = read_set(folder, "den520d");
    row("den520d", &den, &errands, MOST_TICKS, None);
    row("den520d, the first ticks", &den, &errands, 50, None);
    let is_unused = |cell: &Cell| errands.iter().all(|(start, goal)| start != cell && goal != cell);
    row("den520d, a door each tick", &den, &errands, 50, den.regions()[0].iter().copied().skip(10_000).find(is_unused));
    let weighted = Level::read(&folder.join("battleground.map"), WEIGHTED);
    row("battleground, weighted", &weighted, &random_errands(&weighted, 1000), 50, None);
    let berlin = Level::read(&folder.join("Berlin_0_1024.map"), UNIFORM);
    for count in [1000, 10_000] {
        row("Berlin_0_1024", &berlin, &random_errands(&berlin, count), 50, None);
    }
}

fn row(name: &str, level: &Level, errands: &[Query], ticks: usize, door: Option<Cell>) {
    // The baseline searches for a sample of the errands, and its time is scaled up to all.
    let sample = &errands[..if level.width > 512 { 100 } else { errands.len() }];
    let (plain, began) = (Baseline::new(level), Instant::now());
    sample.iter().for_each(|errand| assert!(plain.path(*errand).is_some()));
    let baseline = began.elapsed().as_secs_f64() * 1e6 * (errands.len() / sample.len()) as f64;
    let served = Served::start();
    served.upload_and_index("map", level);
    let mut micros = play(&served, errands, ticks, door).micros;
    micros.sort_by(f64::total_cmp);
    let [median, slowest] = [micros.len() / 2, micros.len() - 1]
        .map(|tick| format!("{:.0} µs, {:.0}×", micros[tick], baseline / micros[tick]));
    println!("| {name} | {} | {} | {baseline:.0} | {median} | {slowest} |", errands.len(), micros.len());
}
