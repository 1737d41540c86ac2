//! The gridway binary as a child process.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::ops::Deref;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::{Client, eventually};

const LOG: &str = "server.log";

/// The binary, out of reach of this process's `GRIDWAY_*` variables. `GRIDWAY_BIN` names another build.
pub fn command() -> Command {
    command_under(&[])
}

/// As [`command`], as the last argument of a `wrapper` that becomes the binary, as `nsenter` does.
pub fn command_under(wrapper: &[&str]) -> Command {
    let binary = std::env::var("GRIDWAY_BIN").unwrap_or(env!("CARGO_BIN_EXE_gridway").into());
    let words = [wrapper, &[&binary]].concat();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GRIDWAY_")) {
        command.env_remove(name);
    }
    command.env_remove("RUST_LOG").stdin(Stdio::null());
    command
}

/// A running server, killed on drop. It has the methods of a [`Client`] of it.
pub struct Server {
    command: Command,
    child: Child,
    folder: TempDir,
    address: SocketAddr,
    client: Client,
}

impl Server {
    /// Serves from a new folder, on a port that the system picks, with `--store memory` unless `flags` name another.
    pub fn start(flags: &[&str]) -> Self {
        Self::start_with_env(flags, &[])
    }

    pub fn start_with_env(flags: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::start_as(command(), flags, variables)
    }

    pub fn start_as(mut command: Command, flags: &[&str], variables: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        command.env("GRIDWAY_LISTEN", "127.0.0.1:0").env("GRIDWAY_STORE", "memory");
        command.args(flags).envs(variables.iter().copied()).current_dir(&folder);
        let (child, address) = launch(&mut command, folder.path());
        Self { command, child, folder, address, client: Client::new(address) }
    }

    /// Kills the server if it still runs, and starts it again with the same flags and folder, on a new port.
    pub fn restart(&mut self) {
        self.kill();
        (self.child, self.address) = launch(&mut self.command, self.folder.path());
        self.client = Client::new(self.address);
    }

    /// A client with connections of its own, for another thread.
    pub fn client(&self) -> Client {
        Client::new(self.address)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The working folder, where a relative `--store` lies.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// All that the server has written since it last started.
    pub fn log(&self) -> String {
        read_log(self.folder())
    }

    /// SIGKILL, and waits for the end.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn send_sigterm(&self) {
        // SAFETY: `kill` takes no pointers, and the child has not been reaped, so the id is still its own.
        assert_eq!(unsafe { libc::kill(self.pid() as libc::pid_t, libc::SIGTERM) }, 0);
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually("the server to exit", || self.child.try_wait().expect("the server's status"))
    }

    /// SIGTERM, and waits for the end.
    pub fn terminate(&mut self) -> ExitStatus {
        self.send_sigterm();
        self.wait()
    }

    /// The value of one series of `/metrics`, given with its labels as it is printed there; 0 if it is absent.
    pub fn metric(&self, series: &str) -> f64 {
        let text = self.get("/metrics").text();
        let value = text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.map_or(0.0, |value| value.parse().expect("a number"))
    }

    /// The CPU time of all the server's threads, user and system.
    #[cfg(target_os = "linux")]
    pub fn cpu_time(&self) -> Duration {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both calls write only to the locals that they are given.
        unsafe {
            assert_eq!(libc::clock_getcpuclockid(self.pid() as libc::pid_t, &mut clock), 0);
            assert_eq!(libc::clock_gettime(clock, &mut time), 0);
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// Makes allocations fail past `bytes`. A cap on addresses would not do: glibc reserves 64 MB for each thread.
    #[cfg(target_os = "linux")]
    pub fn cap_memory(&self, bytes: u64) {
        let (pid, cap) = (self.pid() as libc::pid_t, libc::rlimit { rlim_cur: bytes, rlim_max: bytes });
        // SAFETY: the call only reads `cap`, and the child has not been reaped, so the id is still its own.
        assert_eq!(unsafe { libc::prlimit(pid, libc::RLIMIT_DATA, &cap, std::ptr::null_mut()) }, 0);
    }

    /// Only Linux can limit another process, so elsewhere a test runs without the cap.
    #[cfg(not(target_os = "linux"))]
    pub fn cap_memory(&self, _: u64) {}

    /// Resident bytes now. Linux only.
    pub fn rss(&self) -> u64 {
        self.status_bytes("VmRSS:")
    }

    /// The most resident bytes so far. Linux only.
    pub fn peak_rss(&self) -> u64 {
        self.status_bytes("VmHWM:")
    }

    fn status_bytes(&self, field: &str) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid())).expect("the server's /proc entry");
        let kilobytes = status.lines().find_map(|line| line.strip_prefix(field)?.trim().strip_suffix(" kB"));
        kilobytes.and_then(|number| number.parse::<u64>().ok()).expect("a size in /proc") * 1024
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}

fn launch(command: &mut Command, folder: &Path) -> (Child, SocketAddr) {
    let log = File::create(folder.join(LOG)).expect("a log file");
    let mut child = command.stdout(log.try_clone().expect("a log file")).stderr(log).spawn().expect("the binary");
    let address = eventually("the server to listen", || {
        let (exit, log) = (child.try_wait().expect("the server's status"), read_log(folder));
        assert!(exit.is_none(), "the server exited at its start:\n{log}");
        let (_, rest) = log.split_once("listening on http://")?;
        rest.split_once([' ', '"', '\n'])?.0.parse().ok()
    });
    (child, address)
}

fn read_log(folder: &Path) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(LOG)).unwrap_or_default()).into_owned()
}
