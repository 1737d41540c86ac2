//! A door opens or closes and some units ask for paths: in one tick, against a `PATCH` and then a batch.

use serde_json::{Value, json};

use super::doors::Town;
use crate::measure::{median, timed};
use crate::report::Report;

const SIDE: usize = 256;
const ROUNDS: usize = 9;
const FLIPS: usize = 40;

/// Each unit crosses a room or two, and takes its next three steps.
fn batch(units: usize) -> Value {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut query = || {
        let (x, y) = (16 * rng.usize(..6) + 3, 16 * rng.usize(..14) + 3);
        json!({"start": [x, y], "goal": [x + 16 + rng.usize(..10), y + 16 + rng.usize(..10)]})
    };
    json!({"defaults": {"max_steps": 3, "stats": false}, "queries": (0..units).map(|_| query()).collect::<Vec<_>>()})
}

fn door(terrain: &str) -> Value {
    json!({"set": [{"area": [32, 40], "terrain": terrain}]})
}

/// Times `flip`, which is told which of the two edits is next, and returns the body of its last answer.
fn time(times: &mut Vec<f64>, flip: impl Fn(usize) -> Vec<u8>) -> Value {
    let mut body = Vec::new();
    for edit in (0..FLIPS).map(|flip| flip % 2) {
        let (answer, ms) = timed(|| flip(edit));
        body = answer;
        times.push(ms);
    }
    serde_json::from_slice(&body).expect("JSON")
}

/// Returns the median times in microseconds: of two calls, and of one.
fn compare(town: &Town, units: usize) -> [f64; 2] {
    let (edits, batch) = (["#", "."].map(door), batch(units));
    let ticks = edits.each_ref().map(|edit| json!({"edit": edit, "requests": [{"paths": batch}]}).to_string());
    let (edits, batch) = (edits.map(|edit| edit.to_string()), batch.to_string());
    let send = |method: &str, route: &str, body: &str| {
        let reply = town.server.send(method, &format!("/maps/town{route}"), body);
        assert_eq!(reply.status, 200, "{reply:?}");
        reply.body
    };
    let (mut apart, mut together) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let separate = time(&mut apart, |edit| {
            send("PATCH", "", &edits[edit]);
            send("POST", "/paths", &batch)
        });
        let tick = time(&mut together, |edit| send("POST", "/tick", &ticks[edit]));
        let costs = |batch: &Value| -> Vec<f64> {
            let results = batch["results"].as_array().expect("results");
            results.iter().map(|result| result["cost"].as_f64().expect("a path")).collect()
        };
        assert_eq!(costs(&tick["answers"][0]["paths"]), costs(&separate));
    }
    [apart, together].map(|times| median(&times) * 1e3)
}

/// The target is that on SQLite a tick is the quicker, unless its searches dwarf the flush that they overlap.
pub fn run(report: &mut Report) {
    for store in ["memory", "gridway.db"] {
        let town = Town::new(store, SIDE);
        for units in [10, 100, 1000] {
            let [apart, together] = compare(&town, units);
            let what = format!("{store}, {units} paths: {apart:.0} µs as PATCH and /paths, {together:.0} as /tick");
            if store == "memory" || units > 100 {
                report.figure(&what, together / apart, "×");
            } else {
                report.at_most(&what, together / apart, "×", 1.0);
            }
        }
    }
}
