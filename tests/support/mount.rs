//! A small file system that only one test's servers see. It needs Linux with user namespaces, and no privilege.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::server::command_under;

/// It lasts until this is dropped.
pub struct Tmpfs {
    /// Keeps the namespace alive.
    holder: Child,
    folder: PathBuf,
}

impl Tmpfs {
    /// Mounts it over `folder`, with the `options` of `mount`.
    pub fn over(folder: &Path, options: &str) -> Self {
        let mut command = Command::new("unshare");
        command.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            r#"mount -t tmpfs -o "$0" none "$1" && echo && exec cat"#,
        ]);
        command.arg(options).arg(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut holder = command.spawn().expect("unshare");
        holder.stdout.as_mut().expect("a pipe").read_exact(&mut [0]).expect("a mount in a namespace");
        Self { holder, folder: folder.to_owned() }
    }

    /// Returns the path by which the test itself reaches a file in it.
    pub fn file(&self, name: &str) -> PathBuf {
        format!("/proc/{}/root{}/{name}", self.holder.id(), self.folder.display()).into()
    }

    /// The binary, where it sees this file system.
    pub fn command(&self) -> Command {
        let holder = self.holder.id().to_string();
        command_under(&["nsenter", "--user", "--mount", "--preserve-credentials", "--target", &holder])
    }
}

impl Drop for Tmpfs {
    fn drop(&mut self) {
        let _ = self.holder.kill();
        let _ = self.holder.wait();
    }
}
