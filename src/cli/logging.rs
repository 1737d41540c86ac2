//! Log lines on standard error, as text or JSON.

use std::io::{IsTerminal, stderr};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::args::LogFormat;

pub fn start(format: LogFormat) {
    let stated = std::env::var("RUST_LOG").ok().filter(|levels| !levels.trim().is_empty());
    let filter =
        stated.and_then(|levels| levels.parse().ok()).unwrap_or(Targets::new().with_default(LevelFilter::INFO));
    let lines = tracing_subscriber::fmt::layer().with_writer(stderr).log_internal_errors(false);
    let lines = match format {
        LogFormat::Text if stderr().is_terminal() => lines.with_target(false).boxed(),
        LogFormat::Text => lines.with_target(false).with_ansi(false).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(filter).with(lines).init();
    // The default hook would write lines that are not JSON and have no request id.
    std::panic::set_hook(Box::new(|panic| {
        let backtrace = std::backtrace::Backtrace::capture();
        tracing::error!(panic = panic.to_string(), %backtrace, "a bug in gridway");
    }));
}
