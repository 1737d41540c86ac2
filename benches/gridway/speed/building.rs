//! The index while a map changes, and on maps that are too large for it.

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;

use super::baseline::{Baseline, assert_same};
use super::level::{Level, Query, UNIFORM, scenario_queries, steps_apart};
use super::served::{BATCH, Served, result_costs};
use crate::measure::{median, megabytes, timed};

const TICK: Duration = Duration::from_millis(50);

/// Two copies of a map, one indexed with a door open and one with it shut. Each tick the door of each
/// changes, and each is asked a batch with `auto` and with `jps`.
pub fn door(folder: &Path) {
    let file = folder.join("16room_000.map");
    let open = Level::read(&file, UNIFORM);
    let is_door = |&(x, y): &(i32, i32)| [(x, y), (x - 1, y), (x + 1, y)].map(|cell| open.cost(cell)) == [1, 0, 0];
    let door = open.cells().filter(is_door).min_by_key(|(x, y)| (x - 256).abs() + (y - 256).abs()).expect("a door");
    let levels = [open.with(&[door], b'@'), open.clone()];
    let mut queries = scenario_queries(&file);
    queries.retain(|(start, goal)| *start != door && *goal != door);
    Rng::with_seed(1).shuffle(&mut queries);
    let expected = levels
        .each_ref()
        .map(Baseline::new)
        .map(|plain| queries.iter().map(|query| plain.path(*query)).collect::<Vec<_>>());
    let served = Served::start();
    let ids = ["shut", "open"];
    for (id, level) in ids.iter().zip(&levels) {
        served.upload_and_index(id, level);
    }
    let (began, cpu_before) = (Instant::now(), served.server.cpu_time());
    let (mut seconds, mut ticks) = ([[0.0; 2]; 2], 0);
    while began.elapsed() < Duration::from_secs(60) {
        ticks += 1;
        let first = ticks / 2 * BATCH % (queries.len() - BATCH);
        for (copy, id) in ids.iter().enumerate() {
            let state = (ticks + copy) % 2;
            served.set(id, &[door], ['@', '.'][state]);
            for (column, algorithm) in ["auto", "jps"].iter().enumerate() {
                let (cpu, results) = served.batch(id, &queries[first..][..BATCH], json!({"algorithm": algorithm}));
                assert_same(&result_costs(&results), &expected[state][first..][..BATCH]);
                seconds[copy][column] += cpu;
            }
        }
        std::thread::sleep((began + TICK * ticks as u32).saturating_duration_since(Instant::now()));
    }
    println!("\n## A door of {} opens or shuts {ticks} times in a minute\n", open.name);
    println!("| indexed with the door | `auto` µs | `jps` µs | `auto` against `jps` |\n|---|--:|--:|--:|");
    for (id, [auto, jps]) in ids.iter().zip(seconds) {
        let [auto, jps] = [auto, jps].map(|seconds| seconds * 1e6 / (ticks * BATCH) as f64);
        println!("| {id} | {auto:.1} | {jps:.1} | {:.2}× |", jps / auto);
    }
    let rest = (served.server.cpu_time() - cpu_before).as_secs_f64() - seconds.as_flattened().iter().sum::<f64>();
    println!("\nEvery answer was exact. All else, the edits included, took {rest:.2} s of CPU.");
}

/// The median milliseconds, by the clock, of batches sent for as long as `go_on` says.
fn median_batch(served: &Served, queries: &[Query], mut go_on: impl FnMut(usize) -> bool) -> f64 {
    let mut times = Vec::new();
    while times.is_empty() || go_on(times.len()) {
        times.push(timed(|| drop(served.batch("map", queries, json!({"algorithm": "jps"})))).1);
    }
    median(&times)
}

pub fn large(folder: &Path) {
    let city = Level::named(folder, "Berlin_0_1024", UNIFORM);
    let tiled =
        city.characters.chunks(city.width as usize).flat_map(|row| row.repeat(4)).collect::<Vec<u8>>().repeat(4);
    let mut rng = Rng::with_seed(1);
    let noise = (0..2048 * 2048).map(|_| if rng.u8(..10) == 0 { b'@' } else { b'.' }).collect();
    println!("\n## Building on large maps\n");
    println!(
        "| map | `index` | after | peak memory rose | a batch meanwhile | afterwards | ratio |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for level in [
        Level::new("Berlin, 4 × 4 times (4096²)", 4096, tiled, UNIFORM),
        Level::new("10% random walls (2048²)", 2048, noise, UNIFORM),
    ] {
        let land = level.regions().swap_remove(0);
        let mut pair = || (land[rng.usize(..land.len())], land[rng.usize(..land.len())]);
        let is_moderate = |&(start, goal): &Query| steps_apart(start, goal) < 300;
        let queries: Vec<Query> = std::iter::repeat_with(&mut pair).filter(is_moderate).take(BATCH).collect();
        let served = Served::start();
        let before = served.server.rss();
        served.upload("map", &level);
        let began = Instant::now();
        let meanwhile = median_batch(&served, &queries, |_| served.index_state("map") == "building");
        let (seconds, state) = (began.elapsed().as_secs_f64(), served.index_state("map"));
        let peak = megabytes(served.server.peak_rss() - before);
        let afterwards = median_batch(&served, &queries, |count| count < 50);
        let ratio = meanwhile / afterwards;
        println!(
            "| {} | {state} | {seconds:.1} s | {peak:.0} MB | {meanwhile:.1} ms | {afterwards:.1} ms | {ratio:.2} |",
            level.name
        );
    }
}
