//! Starts the real binary and talks to it over real sockets. The tests and the benchmarks share it.

#![allow(dead_code, unused_imports, reason = "each test or benchmark uses a part")]

mod client;
mod daemon;
mod mount;
pub mod movingai;
mod raw;
mod server;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use client::{Client, Reply};
pub use daemon::{Daemon, free_port};
pub use mount::Tmpfs;
pub use raw::Raw;
pub use server::{Server, command, command_under};

/// A file or folder under `../shared`, which must be there.
pub fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// Polls until `probe` has a value. The patience is for a loaded machine, and is no speed target.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
