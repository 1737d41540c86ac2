//! Many instances of a dungeon, each edited at every tick.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use super::writes::{door, room, stores};
use crate::measure::{median, quantile, timed};
use crate::report::Report;
use crate::support::{Raw, Server};

const INSTANCES: u32 = 200;
const TICK: Duration = Duration::from_millis(50);
/// Long enough for every instance's log to be compacted once.
const TICKS: u32 = 1700;
const FLAT_OUT: Duration = Duration::from_secs(5);
/// A run that keeps up ends within a moment of its last tick.
const LEAST_RATE: f64 = 3990.0;

/// Runs `play` for each instance on a thread of its own. Returns the edits a second, and the milliseconds of each.
fn measure(server: &Server, play: impl Fn(u32, &mut dyn FnMut(u32) -> f64) -> Vec<f64> + Sync) -> (f64, Vec<f64>) {
    let dungeon = room(server);
    let instance = |_| {
        let reply = server.post(&format!("{dungeon}/clones"), &json!({"ttl_seconds": 600}));
        let map = reply.header("location").expect("a clone");
        [0, 1].map(|tick| Raw::request("PATCH", map, &door(tick)))
    };
    let instances: Vec<[String; 2]> = (0..INSTANCES).map(instance).collect();
    let (started, play) = (Instant::now(), &play);
    let times: Vec<f64> = thread::scope(|scope| {
        let spawn = |(index, requests): (u32, [String; 2])| {
            // An HTTP library would take as much of the two cores as the server does.
            let mut connection = Raw::connect(server.address());
            let mut edit = move |tick: u32| {
                let exchange = || {
                    connection.send(&requests[tick as usize % 2]).expect("the server to take the edit");
                    assert_eq!(connection.reply().status, 200);
                };
                timed(exchange).1
            };
            scope.spawn(move || play(index, &mut edit))
        };
        let games: Vec<_> = (0..).zip(instances).map(spawn).collect();
        games.into_iter().flat_map(|game| game.join().expect("a client")).collect()
    });
    let rate = times.len() as f64 / started.elapsed().as_secs_f64();
    (rate, times)
}

/// The instances' ticks are spread evenly. One that has fallen behind sends its next edit at once.
fn at_each_tick(index: u32, edit: &mut dyn FnMut(u32) -> f64) -> Vec<f64> {
    let first = Instant::now() + TICK * index / INSTANCES;
    let when_due = |tick| {
        thread::sleep((first + TICK * tick).saturating_duration_since(Instant::now()));
        edit(tick)
    };
    (0..TICKS).map(when_due).collect()
}

fn flat_out(_: u32, edit: &mut dyn FnMut(u32) -> f64) -> Vec<f64> {
    let started = Instant::now();
    (0..).take_while(|_| started.elapsed() < FLAT_OUT).map(edit).collect()
}

pub fn run(report: &mut Report) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (name, store) in stores(folder.path()) {
        let server = Server::start(&["--store", &store]);
        let ((rate, times), (most, _)) = (measure(&server, at_each_tick), measure(&server, flat_out));
        let what = format!("{name}: edits a second from {INSTANCES} instances");
        report.at_least(&what, rate, "", LEAST_RATE);
        report.figure("  median wait", median(&times), "ms");
        report.figure("  99th percentile", quantile(&times, 0.99), "ms");
        report.figure("  edits a second without pauses", most, "");
    }
}
