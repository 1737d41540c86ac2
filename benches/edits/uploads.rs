//! A map's first query, which loads it, and a small edit, while large uploads arrive.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Server, shared};

const UPLOADERS: usize = 16;
const UPLOAD_SIDE: usize = 4096;
const SAMPLES: usize = 9;
/// The median of each kind of request must stay below this.
const MOST: Duration = Duration::from_millis(250);

/// Times `request` for each of `maps`. Returns the median and the longest time.
fn time(maps: impl Iterator<Item = usize>, request: impl Fn(usize)) -> [Duration; 2] {
    let sample = |map| {
        thread::sleep(Duration::from_millis(100));
        let started = Instant::now();
        request(map);
        started.elapsed()
    };
    let mut times: Vec<Duration> = maps.map(sample).collect();
    times.sort_unstable();
    [times[times.len() / 2], times[times.len() - 1]]
}

/// Prints the times of loads and edits of the maps numbered from `first`. Returns whether they meet the target.
fn measure(server: &Server, name: &str, first: usize) -> bool {
    let (query, edit) =
        (json!({"start": [180, 178], "goal": [180, 176]}), json!({"set": [{"area": [0, 0], "terrain": "@"}]}));
    let load = time(first..first + SAMPLES, |map| drop(server.post(&format!("/maps/{map}/path"), &query).expect(200)));
    let edit = time(first..first + SAMPLES, |map| drop(server.patch(&format!("/maps/{map}"), &edit).expect(200)));
    let columns =
        [load, edit].concat().iter().map(|time| format!("{:>12.1}", time.as_secs_f64() * 1e3)).collect::<String>();
    println!("{name:<28}{columns}");
    load[0].max(edit[0]) <= MOST
}

pub fn run() -> bool {
    let mut server = Server::start(&["--store", "gridway.db", "--workers", "2", "--timeout-ms", "60000"]);
    let berlin = std::fs::read(shared("maps/movingai/Berlin_0_1024.map")).expect("the map");
    (0..2 * SAMPLES).for_each(|map| drop(server.send("PUT", &format!("/maps/{map}"), &berlin).expect(201)));
    server.restart();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut row = || (0..UPLOAD_SIDE).map(|_| if rng.u8(..5) == 0 { '#' } else { '.' }).collect::<String>();
    let upload = json!({"grid": (0..UPLOAD_SIDE).map(|_| row()).collect::<Vec<_>>()}).to_string();

    println!("{:<28}{:>12}{:>12}{:>12}{:>12}", "Berlin_0_1024, ms", "first query", "longest", "edit", "longest");
    let (met_alone, done) = (measure(&server, "alone", 0), AtomicBool::new(false));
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
            scope.spawn(|| measure(&server, &format!("beside {UPLOADERS} uploads of {UPLOAD_SIDE}²"), SAMPLES));
        let met = measuring.join();
        done.store(true, Ordering::Relaxed);
        met.expect("the measurement") && met_alone
    })
}
