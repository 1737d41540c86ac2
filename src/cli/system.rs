//! What the process needs from the operating system: signals and memory.

use std::io;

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
