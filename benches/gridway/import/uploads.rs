//! Imports take time and memory in proportion to the map, and bombs are refused at once.
//!
//! Each upload goes to a new server whose memory is capped.

use super::files;
use crate::measure::{megabytes, timed};
use crate::report::Report;
use crate::support::Server;

const MEMORY_CAP: u64 = 512 << 20;
const MOST_BOMB_MS: f64 = 1000.0;
/// A map with ten times the cells may take this many times as much, which leaves room for noise.
const MOST_GROWTH: f64 = 15.0;
const RUNS: usize = 3;
const RULE: &str = "blocked_property=solid";
/// `{"other":1}` and `{"wall":null,"other":1}`.
const ANY_COST: &str = "costs=%7B%22other%22:1%7D";
const NAMED_COSTS: &str = "costs=%7B%22wall%22:null,%22other%22:1%7D";

struct Measure {
    status: u16,
    ms: f64,
    /// The peak of resident memory, over that of the idle server.
    megabytes: f64,
}

fn upload(query: &str, file: &[u8]) -> Measure {
    let server = Server::start(&["--workers", "2"]);
    server.cap_memory(MEMORY_CAP);
    server.send("PUT", "/maps/warm", "0").expect(201);
    let idle = server.peak_rss();
    let (status, ms) = timed(|| server.send("PUT", &format!("/maps/m?{query}"), file).status);
    let megabytes = megabytes(server.peak_rss() - idle);
    assert_eq!(server.get("/healthz").status, 200);
    Measure { status, ms, megabytes }
}

/// Compares a map of `side` with one that has a tenth of its cells.
fn in_proportion(report: &mut Report, name: &str, side: usize, query: &str, file: fn(usize) -> Vec<u8>) {
    let [small, large] = [(side as f64 / 10_f64.sqrt()).round() as usize, side].map(|side| {
        let file = file(side);
        let best = (0..RUNS).map(|_| upload(query, &file)).min_by(|a, b| a.ms.total_cmp(&b.ms)).expect("a run");
        assert_eq!(best.status, 201);
        report.figure(&describe(&format!("{name} {side}²"), &file, &best), best.ms, "ms");
        best
    });
    report.at_most(&format!("{name}: time for 10× the cells"), large.ms / small.ms, "×", MOST_GROWTH);
    report.at_most(&format!("{name}: memory for 10× the cells"), large.megabytes / small.megabytes, "×", MOST_GROWTH);
}

fn refused_at_once(report: &mut Report, name: &str, query: &str, file: &[u8]) {
    let measure = upload(query, file);
    report.at_most(&describe(name, file, &measure), measure.ms, "ms", MOST_BOMB_MS);
    if !matches!(measure.status, 413 | 422) {
        report.fail(&format!("{name}: the status is {}, and not 413 or 422", measure.status));
    }
}

fn describe(name: &str, file: &[u8], Measure { status, megabytes, .. }: &Measure) -> String {
    format!("{name} ({} KB, status {status}, peak {megabytes:.1} MB)", file.len().div_ceil(1000))
}

pub fn formats(report: &mut Report) {
    in_proportion(report, "TMX, CSV", 2048, RULE, files::csv_tmx);
    in_proportion(report, "TMX, zlib", 2048, RULE, files::zlib_tmx);
    in_proportion(report, "PNG, RGBA", 4096, "", files::image);
    in_proportion(report, "text", 2048, "", |side| files::lines(side, [".", "#"], ""));
    in_proportion(report, "CSV, numbers", 2048, "", |side| files::lines(side, ["0", "1"], ","));
    in_proportion(report, "CSV, names", 2048, NAMED_COSTS, |side| files::lines(side, ["grass", "wall"], ","));
    in_proportion(report, "TMX, zlib, terrain", 2048, "cost_property=cost", files::costly_tmx);
    in_proportion(report, "PNG, colours", 4096, &format!("colors=true&{ANY_COST}"), files::image);
}

pub fn bombs(report: &mut Report) {
    refused_at_once(report, "PNG of 4 million colours", &format!("colors=true&{ANY_COST}"), &files::rainbow());
    refused_at_once(report, "CSV of a million names", NAMED_COSTS, &files::many_names());
    refused_at_once(report, "1 GB of zlib in 64² tiles", RULE, &files::zlib_bomb(64));
    refused_at_once(report, "1 GB of zlib in 8192² tiles", RULE, &files::zlib_bomb(8192));
    refused_at_once(report, "8 GB of zstd in 64² tiles", RULE, &files::zstd_bomb());
    refused_at_once(report, "PNG that declares 65,535²", "", &files::huge_image());
    refused_at_once(report, "entities, 10⁹-fold", RULE, &files::entity_bomb());
    refused_at_once(report, "100,000 map-sized shapes", "blocked_layer=*", &files::shape_bomb());
    refused_at_once(report, "the same on hexagons", "cost_property=cost", &files::hexagon_bomb());
    refused_at_once(report, "200,000 lines across the map", "blocked_layer=*", &files::line_bomb());
}
