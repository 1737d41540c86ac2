//! Another program that serves on a local port, such as a proxy.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

use super::eventually;

/// Returns a port below those that the system hands out, so that nothing takes it while its server is down.
pub fn free_port() -> u16 {
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    std::iter::repeat_with(|| fastrand::u16(20_000..30_000)).find(is_free).expect("a free port")
}

/// Killed on drop.
pub struct Daemon(Child);

impl Daemon {
    /// Starts `command`, and waits until it listens on `port`.
    pub fn start(command: &mut Command, port: u16) -> Self {
        let mut daemon = Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")));
        eventually("a program to listen", || {
            assert!(daemon.0.try_wait().expect("its status").is_none(), "{command:?} exited");
            TcpStream::connect(("127.0.0.1", port)).ok()
        });
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
