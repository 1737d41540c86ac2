//! Far more slow searches at once than the server can run.

use std::thread;

use fastrand::Rng;
use serde_json::json;

use super::level::Level;
use crate::measure::{median, megabytes, probing, quantile, timed};
use crate::report::Report;
use crate::support::{Raw, Server};

const SIDE: i32 = 2048;
const SEARCHES: usize = 256;

pub fn run(report: &mut Report) {
    let server = Server::start(&[]);
    let level = Level::new(SIDE, &mut Rng::with_seed(1));
    level.put(&server, "/maps/level");
    let slow = json!({"start": [0, 0], "goal": [SIDE - 1, SIDE - 1], "algorithm": "dijkstra"});
    let alone = || timed(|| server.post("/maps/level/path", &slow).expect(200)).1;
    let slow_ms = alone().min(alone()).min(alone());
    report.figure("one Dijkstra search over 2048², alone", slow_ms, "ms");

    let (health, game) = (server.client(), server.client());
    let short = level.query(25, &mut Rng::with_seed(2));
    let ask_health = || drop(health.get("/healthz").expect(200));
    let ask_short = || assert_eq!(game.post("/maps/level/path", &short).expect(200)["status"], "found");
    let ((outcomes, short_ms), health_ms) =
        probing(ask_health, || probing(ask_short, || burst(&server, &Raw::post("/maps/level/path", &slow))));

    let count = |outcome: &str| outcomes.iter().filter(|(other, _)| other == outcome).count() as f64;
    let (found, gave_up, shed) = (count("found"), count("gave_up"), count("overloaded"));
    let what = format!("answers: {found} found, {gave_up} gave_up, {shed} refused with 503");
    report.at_least(&what, found + gave_up + shed, "", SEARCHES as f64);
    let refusals = outcomes.iter().filter(|(outcome, _)| outcome == "overloaded");
    let refusal_ms: Vec<f64> = refusals.map(|&(_, ms)| ms).collect();
    report.figure("median 503", median(&refusal_ms), "ms");
    report.at_most("slowest 503", quantile(&refusal_ms, 1.0), "ms", 100.0);
    report.at_most("peak memory", megabytes(server.peak_rss()), "MB", 600.0);
    report.at_most(&format!("slowest of {} /healthz", health_ms.len()), quantile(&health_ms, 1.0), "ms", slow_ms);
    report.figure("median short query", median(&short_ms), "ms");
    report.figure("99th percentile", quantile(&short_ms, 0.99), "ms");
    let what = format!("slowest of {} short queries", short_ms.len());
    report.at_most(&what, quantile(&short_ms, 1.0), "ms", slow_ms / 10.0);
}

/// Each request's `status`, or its problem's `code`, and the milliseconds that it took.
fn burst(server: &Server, request: &str) -> Vec<(String, f64)> {
    let start = std::sync::Barrier::new(SEARCHES);
    let ask = || {
        let mut raw = Raw::connect(server.address());
        start.wait();
        timed(|| {
            raw.send(request).expect("the server to take the request");
            let reply = raw.reply();
            assert_eq!(reply.status == 503, reply.header("retry-after").is_some(), "{reply:?}");
            reply.json()[if reply.status == 200 { "status" } else { "code" }].as_str().expect("a word").to_owned()
        })
    };
    thread::scope(|scope| {
        let askers: Vec<_> = (0..SEARCHES).map(|_| scope.spawn(ask)).collect();
        askers.into_iter().map(|asker| asker.join().expect("an answer")).collect()
    })
}
