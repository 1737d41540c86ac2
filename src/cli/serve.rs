//! Starts the service, serves until a signal, and closes the store.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rlimit::increase_nofile_limit;
use tokio::net::{TcpListener, TcpSocket, lookup_host};

use super::args::{Flags, cores, is_blank};
use super::system;
use crate::http::{self, AllowedOrigins, ConnectionLimits, Keys};
use crate::service::{Limits, MEGABYTE, Pool, Service};

/// Connections that the system holds until they are accepted: a whole fleet may reconnect at once.
const BACKLOG: u32 = 4096;
/// File descriptors kept from clients, for the store and the runtime.
const OWN_FILES: usize = 64 + http::MAX_TURNED_AWAY;
const STORE_CLOSING: Duration = Duration::from_secs(1);

pub fn serve(flags: &Flags) -> Result<(), String> {
    let cannot_start = |error: io::Error| format!("cannot start threads: {error}");
    system::limit_heaps(2 * cores());
    let pool = Pool::new(flags.workers()).map_err(cannot_start)?;
    // Short searches run on the runtime's threads, so `--workers` bounds those too.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(flags.workers().min(cores()))
        .thread_name("gridway-http")
        .enable_all()
        .build()
        .map_err(cannot_start)?;
    let result = runtime.block_on(serve_until_stopped(flags, pool));
    runtime.shutdown_background();
    result
}

async fn serve_until_stopped(flags: &Flags, pool: Pool) -> Result<(), String> {
    let mut stop = Box::pin(system::stop_signal().map_err(|error| format!("cannot handle signals: {error}"))?);
    let cannot_listen = |error: io::Error| format!("cannot listen on {} (--listen): {error}", flags.listen);
    let listener = listen(&flags.listen).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    if is_blank("GRIDWAY_STORE".as_ref()) {
        tracing::warn!("GRIDWAY_STORE is empty, so it is ignored");
    }
    let service = tokio::select! {
        service = Service::open(&flags.store, limits(flags), pool) => service,
        () = &mut stop => return Ok(()),
    };
    let service = Arc::new(service.map_err(|error| format!("cannot open the store (--store): {error}"))?);

    let (keys, is_local) = (Keys::new(&flags.api_keys, &flags.read_keys), address.ip().is_loopback());
    if keys.is_empty() && !is_local {
        tracing::warn!("no keys are set, so anyone who can reach {address} may change every map; set --api-keys");
    }
    let origins = AllowedOrigins { listed: flags.cors_origins.clone(), has_keys: !keys.is_empty(), is_local };
    let app = http::app(Arc::clone(&service), keys, origins);
    let connections = ConnectionLimits { most: connection_cap(flags), idle_seconds: flags.limits.idle_seconds };
    tracing::info!(version = env!("CARGO_PKG_VERSION"), workers = flags.workers(), "listening on http://{address}");

    http::serve(listener, app, Arc::clone(&service), connections, stop).await;
    if tokio::time::timeout(STORE_CLOSING, service.maps.close()).await.is_err() {
        tracing::warn!("the store did not close in time");
    }
    tracing::info!("stopped");
    Ok(())
}

fn limits(flags: &Flags) -> Limits {
    let limits = flags.limits.limits(system::memory_limit().map_or_else(Limits::default, Limits::within_memory));
    if limits != flags.limits.limits(Limits::default()) {
        let [cache_mb, buffer_mb, search_mb] =
            [limits.cache_bytes, limits.buffer_bytes, limits.search_bytes].map(|bytes| bytes / MEGABYTE);
        tracing::info!(cache_mb, buffer_mb, search_mb, "the default budgets are lowered to fit the container's memory");
    }
    limits
}

/// Listens on the first address of `name` that allows it.
async fn listen(name: &str) -> io::Result<TcpListener> {
    let mut result = Err(io::Error::other("the name has no address"));
    for address in lookup_host(name).await? {
        result = result.or_else(|_| {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // On Windows it would let another process take over the port.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        });
    }
    result
}

/// Raises the limit on open files. Returns `--max-connections`, or fewer if they would leave the store without any.
fn connection_cap(flags: &Flags) -> usize {
    let wanted = flags.limits.max_connections;
    // If the limit cannot be raised, asking for none tells what it is.
    let files = increase_nofile_limit((wanted + OWN_FILES) as u64).or_else(|_| increase_nofile_limit(0));
    let allowed = files.map_or(wanted, |files| files.saturating_sub(OWN_FILES as u64).clamp(1, wanted as u64) as usize);
    if allowed < wanted {
        tracing::warn!("the limit on open files allows {allowed} connections, not the {wanted} of --max-connections");
    }
    allowed
}
