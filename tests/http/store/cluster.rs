//! A PostgreSQL server of the test's own, which it may stop, and a relay that it may freeze.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Arc, RwLock};
use std::thread;

use tempfile::TempDir;

use super::place::{Place, run};
use crate::support::eventually;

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
        // Below the ports that the system hands out, so that nothing takes it while the server is down.
        let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
        let port = std::iter::repeat_with(|| fastrand::u16(20_000..30_000)).find(is_free).unwrap();
        let cluster = Self { folder, port, server: None };
        cluster.run("initdb", "--pgdata data --username postgres --auth trust --encoding UTF8 --no-sync");
        cluster
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn address(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.port)
    }

    /// Starts it, and makes a database in it.
    pub fn place(&mut self) -> Place {
        self.start("");
        Place::postgres_at(self.address())
    }

    fn command(&self, name: &str, arguments: &str) -> Command {
        let (owner, mut command) = (self.folder().metadata().unwrap(), Command::new(program(name)));
        command.uid(owner.uid()).gid(owner.gid()).current_dir(self.folder()).args(arguments.split_whitespace());
        command
    }

    /// Runs a program in the cluster's folder, as its owner.
    pub fn run(&self, name: &str, arguments: &str) {
        let output = self.command(name, arguments).output().expect(name);
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn start(&mut self, settings: &str) {
        let log = self.folder().join("log");
        let arguments = format!("-D data -h 127.0.0.1 -p {} -k . -c fsync=off {settings}", self.port);
        let mut server = self.command("postgres", &arguments).stderr(File::create(&log).unwrap()).spawn().unwrap();
        eventually("PostgreSQL to start", || {
            assert!(server.try_wait().unwrap().is_none(), "{}", fs::read_to_string(&log).unwrap());
            run(&self.address(), "SELECT 1").ok()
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

/// Passes bytes to and from a local port, but none while `flow` is locked for writing.
pub struct Relay {
    pub port: u16,
    pub flow: Arc<RwLock<()>>,
}

impl Relay {
    pub fn to(port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { port: listener.local_addr().unwrap().port(), flow: Arc::default() };
        let flow = Arc::clone(&relay.flow);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(("127.0.0.1", port)) else { return };
                pump(client.try_clone().unwrap(), server.try_clone().unwrap(), Arc::clone(&flow));
                pump(server, client, Arc::clone(&flow));
            }
        });
        relay
    }
}

fn pump(mut from: TcpStream, mut to: TcpStream, flow: Arc<RwLock<()>>) {
    thread::spawn(move || {
        let (mut bytes, _) = ([0; 8192], to.set_nodelay(true));
        while let Ok(count @ 1..) = from.read(&mut bytes) {
            drop(flow.read());
            if to.write_all(&bytes[..count]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
