//! Puts the real binary under load, and checks each figure against its target. Linux only.
//!
//! `cargo bench --bench load -- [rate] [upload] [largest] [burst] [stalls] [scaling] [soak] [SECONDS]`
//!
//! Without a name it runs all but the soak, which lasts `SECONDS`, or ten minutes.

mod burst;
mod largest;
mod level;
mod rate;
mod report;
mod scaling;
mod soak;
mod stalls;
#[path = "../../tests/support/mod.rs"]
mod support;
mod upload;

use std::process::ExitCode;
use std::time::Duration;

use report::Report;

const QUICK_PARTS: [&str; 6] = ["rate", "upload", "largest", "burst", "stalls", "scaling"];

fn main() -> ExitCode {
    let (mut parts, mut seconds) = (Vec::new(), 600);
    for argument in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        match argument.parse() {
            Ok(number) => seconds = number,
            Err(_) => parts.push(argument),
        }
    }
    if parts.is_empty() {
        parts = QUICK_PARTS.map(String::from).into();
    }
    let mut report = Report::default();
    for part in parts {
        println!("\n{part}");
        match part.as_str() {
            "rate" => rate::run(&mut report),
            "upload" => upload::run(&mut report),
            "largest" => largest::run(&mut report),
            "burst" => burst::run(&mut report),
            "stalls" => stalls::run(&mut report),
            "scaling" => scaling::run(&mut report),
            "soak" => soak::run(&mut report, Duration::from_secs(seconds)),
            _ => {
                eprintln!("there is no such part; choose from {QUICK_PARTS:?} and \"soak\"");
                return ExitCode::from(2);
            }
        }
    }
    report.exit_code()
}
