//! The flags, and the variables that stand for them.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use super::commands::show::Show;
use super::commands::upload::Upload;
use crate::http::Keys;
use crate::service::{Limits, MEGABYTE};

/// High enough for any machine, and low enough that no sum of limits overflows.
const MOST_MEGABYTES: u64 = 1 << 24;
const MOST_ITEMS: u64 = 1 << 40;
const DAY_MS: u64 = 86_400_000;

/// The flags that hold secrets. If one of these is blank, its secret is missing, and the default is no safe stand-in.
const SECRETS: [&str; 3] = ["store", "api_keys", "read_keys"];

/// The commands that call the server at `GRIDWAY_URL`.
const REMOTE_COMMANDS: [&str; 3] = ["upload", "maps", "show"];
/// The global flags, which the remote commands hide from their help and refuse.
const OWN_SERVER_FLAGS: [&str; 2] = ["listen", "store"];

const VARIABLES: &str = "The commands upload, maps and show call the server at GRIDWAY_URL, or else at \
    http://127.0.0.1:8080, with the key in GRIDWAY_KEY.\nRUST_LOG sets the log level, which is info unless it says otherwise.";

/// An HTTP pathfinding service for game servers. Without a command, it serves: the playground is then at
/// http://127.0.0.1:8080/ and the API reference at http://127.0.0.1:8080/docs.
// No `Debug`: keys and the store's password must not reach a log.
#[derive(Parser)]
#[command(name = "gridway", version, after_help = VARIABLES)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The address to serve on; port 0 picks a free one
    #[arg(long, env = "GRIDWAY_LISTEN", global = true, default_value = "127.0.0.1:8080", value_name = "HOST:PORT")]
    pub listen: String,

    /// Where maps are kept: a SQLite file, a postgres:// address, or `memory`
    #[arg(long, env = "GRIDWAY_STORE", global = true, hide_env_values = true, default_value = "gridway.db")]
    store: String,

    /// Search threads [default: the cores available]
    #[arg(long, env = "GRIDWAY_WORKERS", value_parser = up_to::<usize>(1024), value_name = "N")]
    workers: Option<usize>,

    /// Comma-separated bearer tokens that may do everything
    #[arg(long, env = "GRIDWAY_API_KEYS", hide_env_values = true, value_delimiter = ',', value_name = "KEYS")]
    api_keys: Vec<String>,

    /// Comma-separated bearer tokens that may do all but write
    #[arg(long, env = "GRIDWAY_READ_KEYS", hide_env_values = true, value_delimiter = ',', value_name = "KEYS")]
    read_keys: Vec<String>,

    /// Serve beyond loopback without keys, so that anyone who can connect may change every map
    #[arg(long, env = "GRIDWAY_NO_AUTH", value_parser = BoolishValueParser::new())]
    pub no_auth: bool,

    /// Comma-separated origins whose pages may call the service, or *
    #[arg(long, env = "GRIDWAY_CORS_ORIGINS", value_delimiter = ',', value_parser = origin, value_name = "ORIGINS")]
    pub cors_origins: Vec<String>,

    /// How log lines are written to standard error
    #[arg(long, env = "GRIDWAY_LOG_FORMAT", ignore_case = true, default_value = "text", value_name = "FORMAT")]
    pub log_format: LogFormat,

    #[command(flatten, next_help_heading = "Limits (in a container, the defaults are lowered to fit its memory)")]
    pub limits: LimitFlags,
}

#[derive(Args)]
pub struct LimitFlags {
    /// Maps and indexes held in memory; the rest reload from the store [default: 1024]
    #[arg(long, env = "GRIDWAY_CACHE_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    cache_mb: Option<usize>,

    /// Cells in one map [default: 67108864]
    #[arg(long, env = "GRIDWAY_MAX_CELLS", value_parser = up_to::<u64>(MOST_ITEMS), value_name = "N")]
    max_cells: Option<u64>,

    /// A request's body after decompression [default: 256 for a map, 16 otherwise]
    #[arg(long, env = "GRIDWAY_MAX_BODY_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    max_body_mb: Option<usize>,

    /// Items in any list of a query or batch [default: 65536 for a crowd's units, 10000 otherwise]
    #[arg(long, env = "GRIDWAY_MAX_BATCH", value_parser = up_to::<usize>(MOST_ITEMS), value_name = "N")]
    max_batch: Option<usize>,

    /// Points, cells and trace nodes in one answer [default: 4194304]
    #[arg(long, env = "GRIDWAY_MAX_ANSWER_CELLS", value_parser = up_to::<usize>(MOST_ITEMS), value_name = "N")]
    max_answer_cells: Option<usize>,

    /// All of a query request's work, its wait in the queue included
    #[arg(long, env = "GRIDWAY_TIMEOUT_MS", value_parser = up_to::<u64>(DAY_MS), value_name = "MS")]
    #[arg(default_value_t = Limits::default().timeout.as_millis() as u64)]
    timeout_ms: u64,

    /// All bodies being read and answers being written [default: 768]
    #[arg(long, env = "GRIDWAY_BUFFER_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    buffer_mb: Option<usize>,

    /// The scratch memory of one search [default: 1280]
    #[arg(long, env = "GRIDWAY_SEARCH_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    search_mb: Option<usize>,

    /// Open connections [default: 4096]
    #[arg(long, env = "GRIDWAY_MAX_CONNECTIONS", value_parser = up_to::<usize>(1 << 24), value_name = "N")]
    max_connections: Option<usize>,

    /// How long an unused connection stays open; keep it above the load balancer's own timeout
    #[arg(long, env = "GRIDWAY_IDLE_SECONDS", value_parser = up_to::<u32>(DAY_MS / 1000), value_name = "SECONDS")]
    #[arg(default_value_t = 75)]
    pub idle_seconds: u32,
}

#[derive(Subcommand)]
pub enum Command {
    /// Stores a map file on a running server
    Upload(Upload),
    /// Lists the maps of a running server
    Maps,
    /// Draws a map of a running server, and a path on it, cropped to fit the terminal
    Show(Show),
    /// Exits with 0 if the server at --listen is ready, else with 1
    Healthcheck,
    /// Copies all maps of --store to a new file, even while servers use the store
    Backup {
        /// The backup, which must not exist yet
        file: PathBuf,
    },
    /// Replaces all maps of --store by those of a backup
    Restore {
        /// A file that `gridway backup` has made, of either kind of store
        file: PathBuf,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Flags {
    /// Reads the process's arguments and variables, or exits. A blank variable counts as not set, unless it is for a
    /// secret: that is what templates make of a value that nobody gave.
    pub fn read() -> Self {
        let is_unset = |flag: &Arg| flag.get_env().is_some_and(is_blank) && !SECRETS.contains(&flag.get_id().as_str());
        let command = Self::command().mut_args(|flag| if is_unset(&flag) { flag.env(None) } else { flag });
        let hidden = || OWN_SERVER_FLAGS.map(|flag| Arg::new(flag).long(flag).hide(true));
        let mut command =
            REMOTE_COMMANDS.iter().fold(command, |all, name| all.mut_subcommand(name, |it| it.args(hidden())));
        let matches = command.get_matches_mut();
        // Such a command would otherwise ignore the flag, and go to another server than the user means.
        let is_given = |flag: &&str| matches.value_source(flag) == Some(ValueSource::CommandLine);
        if let Some(name) = matches.subcommand_name().filter(|name| REMOTE_COMMANDS.contains(name))
            && let Some(flag) = OWN_SERVER_FLAGS.into_iter().find(is_given)
        {
            let message = format!("{name} calls the server at GRIDWAY_URL, and takes no --{flag}");
            command.error(ErrorKind::ArgumentConflict, message).exit();
        }
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub fn store(&self) -> Result<&str, String> {
        if self.store.trim().is_empty() { Err(blank_secret("--store", "GRIDWAY_STORE")) } else { Ok(&self.store) }
    }

    pub fn keys(&self) -> Result<Keys, String> {
        let read = |stated: &[String], flag, variable| {
            let keys: Vec<_> = stated.iter().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty()).collect();
            if keys.is_empty() && !stated.is_empty() { Err(blank_secret(flag, variable)) } else { Ok(keys) }
        };
        Ok(Keys {
            full: read(&self.api_keys, "--api-keys", "GRIDWAY_API_KEYS")?,
            read: read(&self.read_keys, "--read-keys", "GRIDWAY_READ_KEYS")?,
        })
    }

    /// Returns `defaults` with what the flags change.
    pub fn limits(&self, defaults: Limits) -> Limits {
        let (stated, bytes) = (&self.limits, |megabytes: usize| megabytes.saturating_mul(MEGABYTE));
        Limits {
            workers: self.workers.unwrap_or(defaults.workers),
            max_connections: stated.max_connections.unwrap_or(defaults.max_connections),
            max_cells: stated.max_cells.unwrap_or(defaults.max_cells),
            max_map_body: stated.max_body_mb.map_or(defaults.max_map_body, bytes),
            max_body: stated.max_body_mb.map_or(defaults.max_body, bytes),
            max_batch: stated.max_batch.unwrap_or(defaults.max_batch),
            max_units: stated.max_batch.unwrap_or(defaults.max_units),
            max_answer_cells: stated.max_answer_cells.unwrap_or(defaults.max_answer_cells),
            timeout: Duration::from_millis(stated.timeout_ms),
            cache_bytes: stated.cache_mb.map_or(defaults.cache_bytes, bytes),
            buffer_bytes: stated.buffer_mb.map_or(defaults.buffer_bytes, bytes),
            search_bytes: stated.search_mb.map_or(defaults.search_bytes, bytes),
        }
    }
}

/// Whether a variable is set, but to nothing.
fn is_blank(variable: &OsStr) -> bool {
    std::env::var(variable).is_ok_and(|value| value.trim().is_empty())
}

fn blank_secret(flag: &str, variable: &str) -> String {
    format!("{flag} (or {variable}) is set but blank, as if its secret were missing; give it a value, or leave it out")
}

fn up_to<T: TryFrom<u64> + Clone + Send + Sync>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}

/// An origin as browsers write it. An empty one matches nothing.
fn origin(text: &str) -> Result<String, String> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    match origin.split_once("://") {
        Some((scheme, host)) if !host.contains(['/', '*', ' ']) => {
            let usual_port = match scheme {
                "http" => ":80",
                "https" => ":443",
                _ => "",
            };
            Ok(origin.strip_suffix(usual_port).unwrap_or(&origin).into())
        }
        None if matches!(origin.as_str(), "" | "*" | "null") => Ok(origin),
        _ => Err("an origin is a scheme and a host, as in https://game.example or http://localhost:5173, or *".into()),
    }
}
