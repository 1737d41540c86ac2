//! Large batches on one worker and on two.

use fastrand::Rng;
use serde_json::{Value, json};

use super::level::Level;
use crate::measure::timed;
use crate::report::Report;
use crate::support::Server;

const SIDE: i32 = 512;
const ROUNDS: usize = 5;

pub fn run(report: &mut Report) {
    let mut rng = Rng::with_seed(1);
    let level = Level::new(SIDE, &mut rng);
    let servers = ["1", "2"].map(|workers| Server::start(&["--workers", workers, "--timeout-ms", "60000"]));
    servers.iter().for_each(|server| level.put(server, "/maps/level"));
    for (algorithm, count) in [("auto", 10_000), ("jps", 10_000), ("astar", 300)] {
        let queries: Vec<Value> = (0..count).map(|_| level.query(SIDE, &mut rng)).collect();
        let batch =
            json!({"defaults": {"algorithm": algorithm, "format": "waypoints"}, "queries": queries}).to_string();
        let mut best = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            for (server, best) in servers.iter().zip(&mut best) {
                let (reply, ms) = timed(|| server.send("POST", "/maps/level/paths", &batch));
                assert!(reply.status == 200 && !reply.text().contains("gave_up"), "{reply:?}");
                *best = best.min(ms);
            }
        }
        let [one, two] = best;
        report.at_least(
            &format!("{count} × {algorithm}: {one:.0} ms on one worker, {two:.0} on two"),
            one / two,
            "×",
            1.6,
        );
    }
}
