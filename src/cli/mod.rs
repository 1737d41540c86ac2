//! The command line and the life of the process.

mod args;
mod backup;
mod healthcheck;
mod logging;
mod serve;
mod sizing;
mod system;

use std::process::ExitCode;

use args::{Command, Flags};

/// Runs gridway as the process's arguments and environment say.
pub fn run() -> ExitCode {
    let flags = Flags::read();
    let print = |cause| eprintln!("{cause}");
    match &flags.command {
        Some(Command::Healthcheck) => exit(healthcheck::check(&flags.listen), |cause| eprintln!("not ready: {cause}")),
        Some(Command::Backup { file }) => exit(backup::back_up(&flags, file), print),
        Some(Command::Restore { file }) => exit(backup::restore(&flags, file), print),
        None => {
            logging::start(flags.log_format);
            exit(serve::serve(&flags), |cause| tracing::error!("{cause}"))
        }
    }
}

fn exit(result: Result<(), String>, report: impl FnOnce(String)) -> ExitCode {
    result.map_err(report).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
