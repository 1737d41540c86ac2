//! Times gridway beside the `pathfinding` crate, and checks each cost against that crate's.
//!
//! `cargo bench --bench speed -- FOLDER [PART…]`, where FOLDER holds Moving AI maps. Without parts it
//! runs `uniform`; `all` runs every one. docs/performance.md gives the method.

mod baseline;
mod building;
mod changing;
mod cliffs;
mod crowds;
mod engine;
mod game;
mod level;
mod paths;
mod served;
mod shapes;
mod sight;
mod smooth;
mod speedups;
#[path = "../../tests/support/mod.rs"]
mod support;
mod table;
mod tactics;
mod traps;
mod workload;

use std::path::Path;
use std::process::ExitCode;

type Part = (&'static str, fn(&Path));

const PARTS: &[Part] = &[
    ("uniform", paths::uniform),
    ("weighted", paths::weighted),
    ("noise", paths::noise),
    ("hexagons", shapes::hexagons),
    ("wrapping", shapes::wrapping),
    ("globe", shapes::globe),
    ("edited", changing::edited),
    ("dug", changing::dug),
    ("penalties", changing::penalties),
    ("fields", traps::fields),
    ("rooms", traps::rooms),
    ("goals", traps::goals),
    ("cliffs", cliffs::table),
    ("pairs", cliffs::search),
    ("speedups", speedups::table),
    ("stale", paths::stale),
    ("natural", tactics::natural),
    ("turns", tactics::turns),
    ("flee", tactics::flee),
    ("tick", game::tick),
    ("delay", crowds::delay),
    ("crowd", crowds::ticks),
    ("flow", game::flow),
    ("visible", sight::visible),
    ("smooth", smooth::served),
    ("taut", smooth::taut),
    ("door", building::door),
    ("large", building::large),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let known = |name: &String| name == "all" || PARTS.iter().any(|part| part.0 == name);
    let Some((folder, wanted)) = arguments.split_first().filter(|(_, wanted)| wanted.iter().all(known)) else {
        let names: Vec<&str> = PARTS.iter().map(|part| part.0).collect();
        eprintln!("usage: cargo bench --bench speed -- FOLDER [all|{}]…", names.join("|"));
        return ExitCode::FAILURE;
    };
    for &(name, run) in PARTS {
        if wanted.iter().any(|wanted| wanted == name || wanted == "all") || (wanted.is_empty() && name == "uniform") {
            run(Path::new(folder));
        }
    }
    ExitCode::SUCCESS
}
