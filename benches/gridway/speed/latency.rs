//! How long a game waits for one path, beside a search in its own process.

use std::path::Path;

use serde_json::{Value, json};

use super::baseline::{Baseline, assert_same};
use super::level::{Level, Query, UNIFORM, WEIGHTED};
use super::served::{Served, result_costs};
use crate::measure::{quantile, timed};

const TICK_MICROS: f64 = 50_000.0;

fn body((start, goal): Query) -> Value {
    json!({"start": start, "goal": goal})
}

pub fn compare(folder: &Path) {
    let (den, far) = (Level::named(folder, "den520d", UNIFORM), "any two cells");
    let cases = [
        (Level::field(32, 200), far),
        (Level::field(64, 200), far),
        (den.clone(), "up to 10 cells apart"),
        (den, far),
        (Level::named(folder, "battleground", WEIGHTED), far),
        (Level::named(folder, "Berlin_0_1024", UNIFORM), far),
    ];
    println!("\n| map | ends | in process µs | one call µs | 99th percentile | each in a batch µs | paths in a tick |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (level, ends) in cases {
        let (baseline, served, mut queries) = (Baseline::new(&level), Served::start(), level.random_rounds().concat());
        if ends != far {
            let near = |((x, y), _): Query| (0..=10).rev().map(|d| (x + d, y + d / 2)).find(|to| level.cost(*to) > 0);
            queries.iter_mut().for_each(|query| query.1 = near(*query).expect("the start itself"));
        }
        served.upload_and_index("map", &level);
        let (costs, own_ms): (Vec<_>, Vec<_>) = queries.iter().map(|query| timed(|| baseline.path(*query))).unzip();
        let call = |query: &Query| timed(|| served.client.post("/maps/map/path", &body(*query)).expect(200));
        let (results, call_ms): (Vec<_>, Vec<_>) = queries.iter().map(call).unzip();
        assert_same(&result_costs(&results), &costs);
        let all: Vec<Value> = queries.iter().copied().map(body).collect();
        let batch = json!({"defaults": {"format": "waypoints", "stats": false}, "queries": all});
        let batch_ms: Vec<f64> =
            (0..5).map(|_| timed(|| served.client.post("/maps/map/paths", &batch).expect(200)).1).collect();
        let micros = |times: &[f64], share: f64| 1e3 * quantile(times, share);
        let each = micros(&batch_ms, 0.5) / queries.len() as f64;
        let [own, call, slow] = [micros(&own_ms, 0.5), micros(&call_ms, 0.5), micros(&call_ms, 0.99)];
        println!(
            "| {} | {ends} | {own:.0} | {call:.0} | {slow:.0} | {each:.1} | {:.0} |",
            level.name,
            TICK_MICROS / each
        );
    }
}
