//! `cargo bench --bench import`: imports take time and memory in proportion to the map, and bombs are refused at once.
//!
//! Each upload goes to a new server whose memory is capped. The run fails if a target is missed. Linux only.

mod files;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use support::Server;

const MEMORY_CAP: u64 = 512 << 20;
const BOMB_TIME: Duration = Duration::from_secs(1);
/// A map with ten times the cells may take this many times as much, which leaves room for noise.
const MOST_GROWTH: f64 = 15.0;
const RUNS: usize = 3;
const RULE: &str = "blocked_property=solid";
/// `{"other":1}` and `{"wall":null,"other":1}`.
const ANY_COST: &str = "costs=%7B%22other%22:1%7D";
const NAMED_COSTS: &str = "costs=%7B%22wall%22:null,%22other%22:1%7D";

struct Measure {
    status: u16,
    time: Duration,
    /// The peak of resident memory, over that of the idle server.
    megabytes: f64,
}

fn upload(query: &str, file: &[u8]) -> Measure {
    let server = Server::start(&["--workers", "2"]);
    server.cap_memory(MEMORY_CAP);
    server.send("PUT", "/maps/warm", "0").expect(201);
    let (idle, started) = (server.peak_rss(), Instant::now());
    let status = server.send("PUT", &format!("/maps/m?{query}"), file).status;
    let (time, megabytes) = (started.elapsed(), (server.peak_rss() - idle) as f64 / 1e6);
    assert_eq!(server.get("/healthz").status, 200);
    Measure { status, time, megabytes }
}

/// Compares a map of `side` with one that has a tenth of its cells.
fn in_proportion(name: &str, side: usize, query: &str, file: fn(usize) -> Vec<u8>) -> bool {
    let [small, large] = [(side as f64 / 10_f64.sqrt()).round() as usize, side].map(|side| {
        let file = file(side);
        let best = (0..RUNS).map(|_| upload(query, &file)).min_by_key(|run| run.time).expect("a run");
        assert_eq!(best.status, 201);
        report(&format!("{name} {side}²"), &file, &best);
        best
    });
    let (time, memory) = (large.time.div_duration_f64(small.time), large.megabytes / small.megabytes);
    println!("{:<32} {time:>25.1}× {memory:>9.1}×", "  for 10× the cells");
    time <= MOST_GROWTH && memory <= MOST_GROWTH
}

fn refused_at_once(name: &str, query: &str, file: &[u8]) -> bool {
    let measure = upload(query, file);
    report(name, file, &measure);
    matches!(measure.status, 413 | 422) && measure.time < BOMB_TIME
}

fn report(name: &str, file: &[u8], Measure { status, time, megabytes }: &Measure) {
    let (kilobytes, milliseconds) = (file.len().div_ceil(1000), time.as_secs_f64() * 1000.0);
    println!("{name:<32} {kilobytes:>8} {status:>7} {milliseconds:>9.1} {megabytes:>10.1}");
}

fn main() -> ExitCode {
    println!("{:<32} {:>8} {:>7} {:>9} {:>10}", "upload", "KB", "status", "ms", "peak MB");
    let met = [
        in_proportion("TMX, CSV", 2048, RULE, files::csv_tmx),
        in_proportion("TMX, zlib", 2048, RULE, files::zlib_tmx),
        in_proportion("PNG, RGBA", 4096, "", files::image),
        in_proportion("text", 2048, "", |side| files::lines(side, [".", "#"], "")),
        in_proportion("CSV, numbers", 2048, "", |side| files::lines(side, ["0", "1"], ",")),
        in_proportion("CSV, names", 2048, NAMED_COSTS, |side| files::lines(side, ["grass", "wall"], ",")),
        in_proportion("TMX, zlib, terrain", 2048, "cost_property=cost", files::costly_tmx),
        in_proportion("PNG, colours", 4096, &format!("colors=true&{ANY_COST}"), files::image),
        refused_at_once("PNG of 4 million colours", &format!("colors=true&{ANY_COST}"), &files::rainbow()),
        refused_at_once("CSV of a million names", NAMED_COSTS, &files::many_names()),
        refused_at_once("1 GB of zlib in 64² tiles", RULE, &files::zlib_bomb(64)),
        refused_at_once("1 GB of zlib in 8192² tiles", RULE, &files::zlib_bomb(8192)),
        refused_at_once("8 GB of zstd in 64² tiles", RULE, &files::zstd_bomb()),
        refused_at_once("PNG that declares 65,535²", "", &files::huge_image()),
        refused_at_once("entities, 10⁹-fold", RULE, &files::entity_bomb()),
        refused_at_once("100,000 map-sized shapes", "blocked_layer=*", &files::shape_bomb()),
        refused_at_once("the same on hexagons", "cost_property=cost", &files::hexagon_bomb()),
        refused_at_once("200,000 lines across the map", "blocked_layer=*", &files::line_bomb()),
    ];
    if met.contains(&false) {
        eprintln!("missed: at most {MOST_GROWTH}× for 10× the cells, and each bomb refused within {BOMB_TIME:?}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
