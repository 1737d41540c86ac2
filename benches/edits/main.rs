//! `cargo bench --bench edits [doors|ticks|writes|instances|uploads|clones|cache]`: what it costs to change, copy and
//! keep maps.
//!
//! It needs the Moving AI maps in `../shared`, and Linux. The run fails if a target is missed. `writes` and
//! `instances` measure PostgreSQL too if `GRIDWAY_BENCH_POSTGRES` is the address of a database that it may use.

mod doors;
mod instances;
mod memory;
#[path = "../../tests/support/mod.rs"]
mod support;
mod ticks;
mod uploads;
mod writes;

use std::process::ExitCode;

fn main() -> ExitCode {
    let parts = [
        ("doors", doors::run as fn() -> bool),
        ("ticks", ticks::run),
        ("writes", writes::run),
        ("instances", instances::run),
        ("uploads", uploads::run),
        ("clones", memory::clones),
        ("cache", memory::cache),
    ];
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if let Some(unknown) = named.iter().find(|name| parts.iter().all(|(part, _)| part != name)) {
        eprintln!("there is no part {unknown:?}; there are {:?}", parts.map(|(name, _)| name));
        return ExitCode::FAILURE;
    }
    let chosen = parts.iter().filter(|(part, _)| named.is_empty() || named.iter().any(|name| name == part));
    let missed: Vec<&str> = chosen.filter(|(_, run)| !run()).map(|(name, _)| *name).collect();
    if missed.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("missed the target of: {}", missed.join(", "));
    ExitCode::FAILURE
}
