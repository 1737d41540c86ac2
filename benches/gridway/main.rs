//! Measures gridway, and checks each figure against its target. It runs on Linux only.
//!
//! `cargo bench -- [--maps FOLDER] PART…` runs the parts or groups that `parts.rs` lists. The run fails if a target is
//! missed or a part cannot run. `GRIDWAY_BIN` names another build of the server. docs/benchmarks.md gives the method.

mod crowds;
mod edits;
mod import;
mod load;
mod measure;
mod parts;
mod report;
mod speed;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use clap::builder::PossibleValuesParser;

use parts::Run;
use report::Report;

/// Measures gridway, and checks each figure against its target.
#[derive(Parser)]
#[command(bin_name = "cargo bench --", after_help = parts::listing())]
struct Arguments {
    /// The parts, or groups of parts, to run.
    #[arg(value_name = "PART", value_parser = PossibleValuesParser::new(parts::names()), hide_possible_values = true)]
    parts: Vec<String>,
    /// The folder that holds the Moving AI maps.
    #[arg(long, value_name = "FOLDER", value_parser = existing_folder)]
    maps: Option<PathBuf>,
    /// How long the part `soak` lasts.
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    soak_seconds: u64,
    /// Cargo passes this flag to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn existing_folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if arguments.parts.is_empty() {
        eprintln!("Name what to run: cargo bench -- [--maps FOLDER] PART…\n\n{}", parts::listing());
        return ExitCode::from(2);
    }
    let mut report = Report::default();
    for (name, run) in parts::chosen(&arguments.parts) {
        report.begin(name);
        // A wrong answer ends its part with a panic. The later parts and the summary are still worth having.
        if catch_unwind(AssertUnwindSafe(|| run_part(run, &arguments, &mut report))).is_err() {
            report.fail("the part ended in a panic");
        }
    }
    report.finish()
}

fn run_part(run: Run, arguments: &Arguments, report: &mut Report) {
    match (run, &arguments.maps) {
        (Run::Plain(run), _) => run(report),
        (Run::OnMaps(run), Some(folder)) => run(report, folder),
        (Run::OnMaps(_), None) => report.fail("the part needs the Moving AI maps, so pass --maps FOLDER"),
        (Run::Lasting(run), _) => run(report, Duration::from_secs(arguments.soak_seconds)),
    }
}
