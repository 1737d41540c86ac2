//! A map's first query, which loads it, and a small edit, while large uploads arrive.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::memory::berlin;
use crate::measure::{median, quantile, timed};
use crate::report::Report;
use crate::support::Server;

const UPLOADERS: usize = 16;
const UPLOAD_SIDE: usize = 4096;
const SAMPLES: usize = 9;
/// The median of each kind of request must stay below this.
const MOST_MS: f64 = 250.0;

/// Times `request` for each of `maps`. Returns the milliseconds of each request.
fn time(maps: impl Iterator<Item = usize>, request: impl Fn(usize)) -> Vec<f64> {
    let sample = |map| {
        thread::sleep(Duration::from_millis(100));
        timed(|| request(map)).1
    };
    maps.map(sample).collect()
}

/// Reports the times of loads and edits of the maps numbered from `first`.
fn measure(report: &mut Report, server: &Server, name: &str, first: usize) {
    let (query, edit) =
        (json!({"start": [180, 178], "goal": [180, 176]}), json!({"set": [{"area": [0, 0], "terrain": "@"}]}));
    let load = time(first..first + SAMPLES, |map| drop(server.post(&format!("/maps/{map}/path"), &query).expect(200)));
    let edit = time(first..first + SAMPLES, |map| drop(server.patch(&format!("/maps/{map}"), &edit).expect(200)));
    for (request, times) in [("first query", load), ("edit", edit)] {
        report.at_most(&format!("median {request} on Berlin_0_1024, {name}"), median(&times), "ms", MOST_MS);
        report.figure("  longest", quantile(&times, 1.0), "ms");
    }
}

pub fn run(report: &mut Report, folder: &Path) {
    let mut server = Server::start(&["--store", "gridway.db", "--workers", "2", "--timeout-ms", "60000"]);
    let berlin = berlin(folder);
    (0..2 * SAMPLES).for_each(|map| drop(server.send("PUT", &format!("/maps/{map}"), &berlin).expect(201)));
    server.restart();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut row = || (0..UPLOAD_SIDE).map(|_| if rng.u8(..5) == 0 { '#' } else { '.' }).collect::<String>();
    let upload = json!({"grid": (0..UPLOAD_SIDE).map(|_| row()).collect::<Vec<_>>()}).to_string();

    measure(report, &server, "alone", 0);
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        for uploader in 0..UPLOADERS {
            let (client, upload, done) = (server.client(), &upload, &done);
            scope.spawn(move || {
                while !done.load(Ordering::Relaxed) {
                    assert!(client.send("PUT", &format!("/maps/upload-{uploader}"), upload).status <= 201);
                }
            });
        }
        thread::sleep(Duration::from_secs(1));
        let measuring =
            scope.spawn(|| measure(report, &server, &format!("beside {UPLOADERS} uploads of {UPLOAD_SIDE}²"), SAMPLES));
        let outcome = measuring.join();
        done.store(true, Ordering::Relaxed);
        outcome.expect("the measurement");
    });
}
