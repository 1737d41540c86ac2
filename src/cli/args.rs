//! The flags, and the variables that stand for them.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use crate::service::{Limits, MEGABYTE};

/// High enough for any machine, and low enough that no sum of limits overflows.
const MOST_MEGABYTES: u64 = 1 << 24;
const MOST_ITEMS: u64 = 1 << 40;
const DAY_MS: u64 = 86_400_000;

/// An HTTP pathfinding service for game servers. Without a command, it serves.
// No `Debug`: keys and the store's password must not reach a log.
#[derive(Parser)]
#[command(
    name = "gridway",
    version,
    after_help = "RUST_LOG sets the log level, which is info unless it says otherwise."
)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The address to serve on; port 0 picks a free one
    #[arg(long, env = "GRIDWAY_LISTEN", global = true, default_value = "127.0.0.1:8080", value_name = "HOST:PORT")]
    pub listen: String,

    /// Where maps are kept: a SQLite file, a postgres:// address, or `memory`
    #[arg(long, env = "GRIDWAY_STORE", global = true, hide_env_values = true, default_value = "gridway.db")]
    pub store: String,

    /// Search threads [default: the cores available]
    #[arg(long, env = "GRIDWAY_WORKERS", value_parser = up_to::<usize>(1024), value_name = "N")]
    workers: Option<usize>,

    /// Comma-separated bearer tokens that may do everything
    #[arg(long, env = "GRIDWAY_API_KEYS", hide_env_values = true, value_delimiter = ',', value_name = "KEYS")]
    pub api_keys: Vec<String>,

    /// Comma-separated bearer tokens that may do all but write
    #[arg(long, env = "GRIDWAY_READ_KEYS", hide_env_values = true, value_delimiter = ',', value_name = "KEYS")]
    pub read_keys: Vec<String>,

    /// Comma-separated origins whose pages may call the service, or *
    #[arg(long, env = "GRIDWAY_CORS_ORIGINS", value_delimiter = ',', value_parser = origin, value_name = "ORIGINS")]
    pub cors_origins: Vec<String>,

    /// How log lines are written to standard error
    #[arg(long, env = "GRIDWAY_LOG_FORMAT", ignore_case = true, default_value = "text", value_name = "FORMAT")]
    pub log_format: LogFormat,

    #[command(flatten, next_help_heading = "Limits")]
    pub limits: LimitFlags,
}

#[derive(Args)]
pub struct LimitFlags {
    /// Maps and indexes held in memory; the rest reload from the store [default: 1024, or less in a small container]
    #[arg(long, env = "GRIDWAY_CACHE_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    cache_mb: Option<usize>,

    /// Cells in one map
    #[arg(long, env = "GRIDWAY_MAX_CELLS", value_parser = up_to::<u64>(MOST_ITEMS), value_name = "N")]
    #[arg(default_value_t = Limits::default().max_cells)]
    max_cells: u64,

    /// A request's body after decompression [default: 256 for a map, 16 otherwise]
    #[arg(long, env = "GRIDWAY_MAX_BODY_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    max_body_mb: Option<usize>,

    /// Items in any list of a query or batch
    #[arg(long, env = "GRIDWAY_MAX_BATCH", value_parser = up_to::<usize>(MOST_ITEMS), value_name = "N")]
    #[arg(default_value_t = Limits::default().max_batch)]
    max_batch: usize,

    /// Points, cells and trace nodes in one answer
    #[arg(long, env = "GRIDWAY_MAX_ANSWER_CELLS", value_parser = up_to::<usize>(MOST_ITEMS), value_name = "N")]
    #[arg(default_value_t = Limits::default().max_answer_cells)]
    max_answer_cells: usize,

    /// All of a query request's work, its wait in the queue included
    #[arg(long, env = "GRIDWAY_TIMEOUT_MS", value_parser = up_to::<u64>(DAY_MS), value_name = "MS")]
    #[arg(default_value_t = Limits::default().timeout.as_millis() as u64)]
    timeout_ms: u64,

    /// All bodies being read and answers being written [default: 768, or less in a small container]
    #[arg(long, env = "GRIDWAY_BUFFER_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    buffer_mb: Option<usize>,

    /// The scratch memory of one search [default: 1280, or less in a small container]
    #[arg(long, env = "GRIDWAY_SEARCH_MB", value_parser = up_to::<usize>(MOST_MEGABYTES), value_name = "MB")]
    search_mb: Option<usize>,

    /// Open connections
    #[arg(long, env = "GRIDWAY_MAX_CONNECTIONS", value_parser = up_to::<usize>(1 << 24), value_name = "N")]
    #[arg(default_value_t = 4096)]
    pub max_connections: usize,

    /// How long an unused connection stays open; keep it above the load balancer's own timeout
    #[arg(long, env = "GRIDWAY_IDLE_SECONDS", value_parser = up_to::<u32>(DAY_MS / 1000), value_name = "SECONDS")]
    #[arg(default_value_t = 75)]
    pub idle_seconds: u32,
}

#[derive(Subcommand)]
pub enum Command {
    /// Exits with 0 if the server at --listen is ready, else with 1
    Healthcheck,
    /// Copies the SQLite file at --store to a new file, even while it is in use
    Backup {
        /// The copy, which must not exist yet
        file: PathBuf,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Flags {
    /// Reads the process's arguments and variables, or exits. A blank variable counts as not set: that is what
    /// templates make of a value that nobody gave.
    pub fn read() -> Self {
        let command =
            Self::command().mut_args(|flag| if flag.get_env().is_some_and(is_blank) { flag.env(None) } else { flag });
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub fn workers(&self) -> usize {
        self.workers.unwrap_or_else(cores)
    }
}

impl LimitFlags {
    /// Returns `defaults` with what the flags change.
    pub fn limits(&self, defaults: Limits) -> Limits {
        let bytes = |megabytes: usize| megabytes.saturating_mul(MEGABYTE);
        Limits {
            max_cells: self.max_cells,
            max_map_body: self.max_body_mb.map_or(defaults.max_map_body, bytes),
            max_body: self.max_body_mb.map_or(defaults.max_body, bytes),
            max_batch: self.max_batch,
            max_answer_cells: self.max_answer_cells,
            timeout: Duration::from_millis(self.timeout_ms),
            cache_bytes: self.cache_mb.map_or(defaults.cache_bytes, bytes),
            buffer_bytes: self.buffer_mb.map_or(defaults.buffer_bytes, bytes),
            search_bytes: self.search_mb.map_or(defaults.search_bytes, bytes),
        }
    }
}

/// Whether a variable is set, but to nothing.
pub fn is_blank(variable: &OsStr) -> bool {
    std::env::var(variable).is_ok_and(|value| value.trim().is_empty())
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

fn up_to<T: TryFrom<u64> + Clone + Send + Sync>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}

/// An origin as browsers write it. An empty one matches nothing.
fn origin(text: &str) -> Result<String, String> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    match origin.split_once("://") {
        Some(("http", host)) if host.ends_with(":80") => Ok(origin.trim_end_matches(":80").into()),
        Some(("https", host)) if host.ends_with(":443") => Ok(origin.trim_end_matches(":443").into()),
        Some((_, host)) if !host.contains(['/', '*', ' ']) => Ok(origin),
        None if matches!(origin.as_str(), "" | "*" | "null") => Ok(origin),
        _ => Err("an origin is a scheme and a host, as in https://game.example or http://localhost:5173, or *".into()),
    }
}
