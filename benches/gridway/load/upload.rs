//! The memory of a large upload, and the refusal of a small body that asks for a vast map.

use fastrand::Rng;
use serde_json::{Value, json};

use super::level::Level;
use crate::measure::{await_index, megabytes, probing, quantile, timed};
use crate::report::Report;
use crate::support::Server;

const SIDE: i32 = 4096;

pub fn run(report: &mut Report) {
    let level = Level::new(SIDE, &mut Rng::with_seed(1));
    let row = |y| Value::from_iter((0..SIDE).map(|x| u8::from(!level.is_free([x, y])))).to_string();
    let numbers = format!("{{\"grid\":[{}]}}", (0..SIDE).map(row).collect::<Vec<_>>().join(","));
    upload(report, "rows of numbers", &numbers);
    upload(report, "rows of strings", &level.upload_body().to_string());

    let server = Server::start(&[]);
    let (reply, ms) = timed(|| server.post("/maps", &json!({"width": 60_000, "height": 60_000})));
    reply.problem(413, "too_large", "--max-cells");
    report.at_most("refusing 60,000 × 60,000 cells", ms, "ms", 50.0);
}

fn upload(report: &mut Report, form: &str, body: &str) {
    let server = Server::start(&["--store", "maps.db"]);
    let (health, size) = (server.client(), megabytes(body.len() as u64));
    let ((peak, ms), waits) = probing(
        || drop(health.get("/healthz").expect(200)),
        || {
            timed(|| {
                server.send("PUT", "/maps/large", body).expect(201);
                server.peak_rss()
            })
        },
    );
    report.figure(&format!("4096² as {form}, {size:.0} MB, into SQLite"), ms, "ms");
    report.at_most("  the whole process's peak memory ÷ the body", megabytes(peak) / size, "×", 5.0);
    report.at_most("  slowest /healthz meanwhile", quantile(&waits, 1.0), "ms", 50.0);
    await_index(&server, "/maps/large");
    report.figure("  peak memory once the index has been tried", megabytes(server.peak_rss()), "MB");
}
