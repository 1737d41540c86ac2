//! The command line and the life of the process.

mod args;
mod healthcheck;
mod logging;
mod serve;
mod system;

use std::path::Path;
use std::process::ExitCode;

use args::{Command, Flags};

use crate::store::Store;

/// Runs gridway as the process's arguments and environment say.
pub fn run() -> ExitCode {
    let flags = Flags::read();
    match &flags.command {
        Some(Command::Healthcheck) => exit(healthcheck::check(&flags.listen), |cause| eprintln!("not ready: {cause}")),
        Some(Command::Backup { file }) => exit(back_up(&flags.store, file), |cause| eprintln!("{cause}")),
        None => {
            logging::start(flags.log_format);
            exit(serve::serve(&flags), |cause| tracing::error!("{cause}"))
        }
    }
}

fn back_up(store: &str, copy: &Path) -> Result<(), String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| format!("cannot start: {error}"))?.block_on(Store::back_up(store, copy))
}

fn exit(result: Result<(), String>, report: impl FnOnce(String)) -> ExitCode {
    result.map_err(report).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
