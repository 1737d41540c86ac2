//! Short single queries under wrk, beside the same server's `/healthz`.

use std::fs;
use std::process::Command;

use fastrand::Rng;

use super::level::Level;
use crate::report::Report;
use crate::support::Server;

const QUERIES: usize = 2000;
const REACH: i32 = 25;
const ROUNDS: usize = 3;
/// Two runs of the same load differ by about this much.
const NOISE: f64 = 1.15;

/// The best of the rounds so far.
#[derive(Clone, Copy)]
struct Best {
    requests_a_second: f64,
    cpu_us: f64,
}

pub fn run(report: &mut Report) {
    let server = Server::start(&[]);
    let scripts = [health_script(), query_script(&server, 1024), query_script(&server, 4096)];
    let mut best = [Best { requests_a_second: 0.0, cpu_us: f64::INFINITY }; 3];
    for _ in 0..ROUNDS {
        scripts.iter().zip(&mut best).for_each(|(script, best)| wrk(&server, script, best));
    }
    for (name, best) in ["/healthz", "short queries on 1024²", "short queries on 4096²"].iter().zip(best) {
        report.figure(name, best.requests_a_second, &format!("a second, {:.1} µs of CPU each", best.cpu_us));
    }
    let [health, small, large] = best;
    report.at_least("rate on 1024² ÷ rate of /healthz", small.requests_a_second / health.requests_a_second, "×", 0.4);
    report.at_most("CPU a query on 4096² ÷ on 1024²", large.cpu_us / small.cpu_us, "×", NOISE);
}

/// Without a `request` function wrk is at its quickest, which is the harder yardstick.
fn health_script() -> String {
    "wrk.path = '/healthz'".into()
}

fn query_script(server: &Server, side: i32) -> String {
    let mut rng = Rng::with_seed(1);
    let (level, map) = (Level::new(side, &mut rng), format!("/maps/{side}"));
    level.put(server, &map);
    let bodies: String = (0..QUERIES).map(|_| format!("'{}',", level.query(REACH, &mut rng))).collect();
    format!(
        "local requests, at = {{{bodies}}}, 0
         function init() for i, body in ipairs(requests) do requests[i] = wrk.format('POST', '{map}/path', nil, body) end end
         function request() at = at % #requests + 1; return requests[at] end"
    )
}

fn wrk(server: &Server, script: &str, best: &mut Best) {
    let file = server.folder().join("load.lua");
    fs::write(&file, script).expect("a script for wrk");
    let before = server.cpu_time();
    let output = Command::new("wrk").args(["-t1", "-c32", "-d2s", "-s"]).arg(file).arg(server.url("")).output();
    let cpu = server.cpu_time() - before;
    let text = String::from_utf8(output.expect("wrk, from the package of that name").stdout).expect("text");
    assert!(!text.contains("Non-2xx") && !text.contains("Socket errors"), "{text}");
    let number = |find: fn(&str) -> Option<&str>| -> f64 {
        text.lines().find_map(|line| find(line)?.trim().parse().ok()).unwrap_or_else(|| panic!("wrk said: {text}"))
    };
    best.requests_a_second = best.requests_a_second.max(number(|line| line.strip_prefix("Requests/sec:")));
    best.cpu_us = best.cpu_us.min(cpu.as_secs_f64() * 1e6 / number(|line| Some(line.split_once("requests in")?.0)));
}
