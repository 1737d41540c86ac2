//! Durable edits a second, and the time until another replica shows one.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::report::Report;
use crate::support::Server;

const MOST_LAG: Duration = Duration::from_secs(1);
const SPAN: Duration = Duration::from_secs(2);
const LAG_SAMPLES: u32 = 20;

pub fn door(flip: u32) -> Value {
    json!({"set": [{"area": [5, 5], "terrain": flip % 2}]})
}

/// A new map, which removes itself from the store after the run.
pub fn room(server: &Server) -> String {
    let reply = server.post("/maps", &json!({"width": 256, "height": 256, "ttl_seconds": 60}));
    reply.header("location").expect("a new map").to_owned()
}

/// Returns the rate of all the clients together. Each edits a map of its own.
fn edits_a_second(server: &Server, clients: usize) -> f64 {
    let maps: Vec<String> = (0..clients).map(|_| room(server)).collect();
    let started = Instant::now();
    let edit = |map: &str| {
        let client = server.client();
        (0..)
            .take_while(|_| started.elapsed() < SPAN)
            .inspect(|flip| drop(client.patch(map, &door(*flip)).expect(200)))
            .count()
    };
    let edits: usize = thread::scope(|scope| {
        let writers: Vec<_> = maps.iter().map(|map| scope.spawn(|| edit(map))).collect();
        writers.into_iter().map(|writer| writer.join().expect("a client")).sum()
    });
    edits as f64 / started.elapsed().as_secs_f64()
}

/// Each edit follows the last one's arrival, so it waits for a whole round of the reader's polling.
fn longest_lag(writer: &Server, reader: &Server) -> Duration {
    let map = room(writer);
    reader.get(&map).expect(200);
    let lag = |flip: u32| {
        let (version, written) = (writer.patch(&map, &door(flip)).expect(200)["version"].take(), Instant::now());
        while reader.get(&map).expect(200)["version"] != version && written.elapsed() < 5 * MOST_LAG {
            thread::sleep(Duration::from_millis(2));
        }
        written.elapsed()
    };
    (0..LAG_SAMPLES).map(lag).max().unwrap_or_default()
}

/// Returns the name and the address of each store to measure.
pub fn stores(folder: &Path) -> impl Iterator<Item = (&'static str, String)> {
    let postgres = std::env::var("GRIDWAY_BENCH_POSTGRES").ok().map(|address| ("PostgreSQL", address));
    [("SQLite", folder.join("gridway.db").display().to_string())].into_iter().chain(postgres)
}

pub fn run(report: &mut Report) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (name, store) in stores(folder.path()) {
        let [writer, reader] = [(); 2].map(|()| Server::start(&["--store", &store]));
        let (alone, together) = (edits_a_second(&writer, 1), edits_a_second(&writer, 32));
        let lag = longest_lag(&writer, &reader);
        report.figure(&format!("{name}: edits a second from one client"), alone, "");
        report.figure(&format!("{name}: edits a second from 32 clients"), together, "");
        let [lag, most] = [lag, MOST_LAG].map(|time| time.as_secs_f64() * 1e3);
        report.at_most(&format!("{name}: longest lag of a replica"), lag, "ms", most);
    }
}
