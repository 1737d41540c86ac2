//! The command line and the life of the process.

mod args;
mod commands;
mod logging;
mod serve;
mod sizing;
mod system;

use std::io::{self, Write};
use std::process::ExitCode;

use args::{Command, Flags};
use commands::{backup, healthcheck, maps};

/// Runs gridway as the process's arguments and environment say.
pub fn run() -> ExitCode {
    let flags = Flags::read();
    match &flags.command {
        Some(Command::Upload(upload)) => exit(upload.run().and_then(output), complain),
        Some(Command::Maps) => exit(maps::list().and_then(output), complain),
        Some(Command::Show(show)) => exit(show.run().and_then(output), complain),
        Some(Command::Healthcheck) => exit(healthcheck::check(&flags.listen), complain),
        Some(Command::Backup { file }) => {
            exit(flags.store().and_then(|store| backup::back_up(store, file)).and_then(output), complain)
        }
        Some(Command::Restore { file }) => {
            exit(flags.store().and_then(|store| backup::restore(store, file)).and_then(output), complain)
        }
        None => {
            logging::start(flags.log_format);
            exit(serve::serve(&flags), |cause| tracing::error!("{cause}"))
        }
    }
}

/// Prints a command's result. A reader that has gone, as `head` does, is no error.
fn output(text: String) -> Result<(), String> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}

/// Prints why a command failed. The cause may quote a map file, whose control characters must not reach the terminal.
fn complain(cause: String) {
    let shown =
        |sign: char| if sign.is_control() && sign != '\n' { sign.escape_debug().to_string() } else { sign.into() };
    eprintln!("{}", cause.chars().map(shown).collect::<String>());
}

fn exit(result: Result<(), String>, report: impl FnOnce(String)) -> ExitCode {
    result.map_err(report).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
