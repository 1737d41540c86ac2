//! What the process needs from the operating system: signals and memory.

use std::path::Path;
use std::{fs, io};

/// Completes on SIGTERM or Ctrl-C. The handlers are in place once this returns.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

/// glibc would give each thread a heap of its own, which reserves 64 MB of addresses and keeps what the
/// thread frees. Most of the threads are idle at any time, so they share a few.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn limit_heaps(most: usize) {
    // SAFETY: it takes no pointers.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, most as libc::c_int) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn limit_heaps(_: usize) {}

/// Returns the bytes that this process's container may use, if Linux's control groups set a limit.
pub fn memory_limit() -> Option<usize> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    groups.lines().filter_map(memory_limit_of).min()
}

/// Returns the lowest limit of the group in a line of `/proc/self/cgroup`, and of those that it is in.
fn memory_limit_of(line: &str) -> Option<usize> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    let (root, file) = match controllers {
        "" => ("/sys/fs/cgroup", "memory.max"),
        "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let limit = |group| fs::read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok();
    Path::new(group).ancestors().filter_map(limit).min()
}
