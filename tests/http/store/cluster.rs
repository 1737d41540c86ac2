//! A PostgreSQL server of the test's own, which it may stop.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use tempfile::TempDir;

use super::place::{Place, run};
use crate::support::{eventually, free_port};

pub struct Cluster {
    folder: TempDir,
    pub port: u16,
    server: Option<Child>,
}

/// Debian keeps the server's programs off the `PATH`.
fn program(name: &str) -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let installed = versions.map(|version| version.path().join("bin").join(name)).filter(|path| path.exists());
    installed.max().unwrap_or(name.into())
}

impl Cluster {
    /// It is not started yet.
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        // PostgreSQL refuses to run as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            assert!(Command::new("chown").arg("postgres:").arg(folder.path()).status().unwrap().success());
        }
        let cluster = Self { folder, port: free_port(), server: None };
        cluster.run("initdb", "--pgdata data --username postgres --auth trust --encoding UTF8 --no-sync");
        cluster
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn address(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.port)
    }

    pub fn socket_address(&self) -> String {
        format!("postgres:///?user=postgres&host={}&port={}", self.folder().display(), self.port)
    }

    /// Sets who may log in, by `rules` of `pg_hba.conf`. The superuser always may through the socket.
    pub fn admit(&self, rules: &str) {
        fs::write(self.folder().join("data/pg_hba.conf"), format!("local all all trust\n{rules}\n")).unwrap();
    }

    /// Starts it, and makes a database in it.
    pub fn place(&mut self) -> Place {
        self.start("");
        Place::postgres_at(self.address())
    }

    /// A program to run in the cluster's folder, as its owner.
    pub fn command(&self, name: &str, arguments: &str) -> Command {
        let (owner, mut command) = (self.folder().metadata().unwrap(), Command::new(program(name)));
        command.uid(owner.uid()).gid(owner.gid()).current_dir(self.folder()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, name: &str, arguments: &str) {
        let output = self.command(name, arguments).output().expect(name);
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn start(&mut self, settings: &str) {
        let log = self.folder().join("log");
        // The socket's folder is relative to the data's.
        let arguments = format!("-D data -h 127.0.0.1 -p {} -k .. -c fsync=off {settings}", self.port);
        let mut server = self.command("postgres", &arguments).stderr(File::create(&log).unwrap()).spawn().unwrap();
        eventually("PostgreSQL to start", || {
            assert!(server.try_wait().unwrap().is_none(), "{}", fs::read_to_string(&log).unwrap());
            run(&self.socket_address(), "SELECT 1").ok()
        });
        self.server = Some(server);
    }

    /// Stops it without a checkpoint or a goodbye, so that its next start is a crash recovery.
    pub fn crash(&mut self) {
        if let Some(mut server) = self.server.take() {
            // SAFETY: `kill` takes no pointers, and the child has not been reaped, so the id is still its own.
            assert_eq!(unsafe { libc::kill(server.id() as libc::pid_t, libc::SIGQUIT) }, 0);
            server.wait().unwrap();
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.crash();
    }
}
