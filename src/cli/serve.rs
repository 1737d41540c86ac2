//! Starts the service, serves until a signal, and closes the store.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rlimit::increase_nofile_limit;
use tokio::net::{TcpListener, TcpSocket, lookup_host};

use super::args::Flags;
use super::{sizing, system};
use crate::http::{self, Keys};
use crate::service::{Limits, MEGABYTE, Pool, Service, cores};

/// Connections that the system holds until they are accepted: a whole fleet may reconnect at once.
const BACKLOG: u32 = 4096;
/// File descriptors kept from clients, for the store and the runtime.
const OWN_FILES: usize = 64 + http::MAX_OVER_CAPACITY;
const STORE_CLOSING: Duration = Duration::from_secs(1);

pub fn serve(flags: &Flags) -> Result<(), String> {
    let (keys, limits) = (flags.keys()?, limits(flags));
    let cannot_start = |error: io::Error| format!("cannot start threads: {error}");
    system::limit_heaps(2 * cores());
    let pool = Pool::new(limits.workers).map_err(cannot_start)?;
    // Short searches run on the runtime's threads, so `--workers` bounds those too.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(limits.workers.min(cores()))
        .thread_name("gridway-http")
        .enable_all()
        .build()
        .map_err(cannot_start)?;
    let result = runtime.block_on(serve_until_stopped(flags, keys, limits, pool));
    runtime.shutdown_background();
    result
}

async fn serve_until_stopped(flags: &Flags, keys: Keys, limits: Limits, pool: Pool) -> Result<(), String> {
    let mut stop = Box::pin(system::stop_signal().map_err(|error| format!("cannot handle signals: {error}"))?);
    let cannot_listen = |error: io::Error| format!("cannot listen on {} (--listen): {error}", flags.listen);
    let listener = listen(&flags.listen).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    if keys.is_empty() && !flags.no_auth && !address.ip().to_canonical().is_loopback() {
        return Err(format!(
            "without keys, anyone who can reach {} could change every map; set --api-keys (GRIDWAY_API_KEYS), or allow \
             that with --no-auth (GRIDWAY_NO_AUTH=true)",
            flags.listen
        ));
    }
    let service = tokio::select! {
        service = Service::open(flags.store()?, limits, pool) => service,
        () = &mut stop => return Ok(()),
    };
    let service = Arc::new(service.map_err(|error| format!("cannot open the store (--store): {error}"))?);

    let app = http::app(Arc::clone(&service), keys, flags.cors_origins.clone());
    tracing::info!(
        version = env!("CARGO_PKG_VERSION"),
        workers = limits.workers,
        "listening on http://{address} with the playground at / and the API reference at /docs"
    );

    http::serve(listener, app, Arc::clone(&service), flags.limits.idle_seconds, stop).await;
    if tokio::time::timeout(STORE_CLOSING, service.maps.close()).await.is_err() {
        tracing::warn!("the store did not close in time");
    }
    tracing::info!("stopped");
    Ok(())
}

/// Returns what the flags state, and for the rest the defaults that the container and the system have room for.
fn limits(flags: &Flags) -> Limits {
    let limits = match system::memory_limit() {
        Some(memory) => limits_in_container(flags, memory),
        None => flags.limits(Limits::default()),
    };
    Limits { max_connections: connection_cap(limits.max_connections), ..limits }
}

fn limits_in_container(flags: &Flags, memory: usize) -> Limits {
    let limits = sizing::within_memory(memory, |defaults| flags.limits(defaults));
    let (memory_mb, bound_mb) = (memory / MEGABYTE, sizing::memory_bound(&limits) / MEGABYTE);
    if limits != flags.limits(Limits::default()) {
        tracing::info!(
            memory_mb,
            cache_mb = limits.cache_bytes / MEGABYTE,
            buffer_mb = limits.buffer_bytes / MEGABYTE,
            search_mb = limits.search_bytes / MEGABYTE,
            max_body_mb = limits.max_map_body / MEGABYTE,
            max_cells = limits.max_cells,
            max_answer_cells = limits.max_answer_cells,
            max_connections = limits.max_connections,
            "the default limits are lowered to fit the container's memory"
        );
    }
    if bound_mb > memory_mb {
        tracing::warn!(memory_mb, bound_mb, "the limits that are set allow more memory than the container has");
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

/// Raises the limit on open files. Returns the `wanted` connections, or fewer if they would leave the store without any.
fn connection_cap(wanted: usize) -> usize {
    // If the limit cannot be raised, asking for none tells what it is.
    let files = increase_nofile_limit((wanted + OWN_FILES) as u64).or_else(|_| increase_nofile_limit(0));
    let allowed = files.map_or(wanted, |files| files.saturating_sub(OWN_FILES as u64).clamp(1, wanted as u64) as usize);
    if allowed < wanted {
        tracing::warn!("the limit on open files allows {allowed} connections, not the {wanted} of --max-connections");
    }
    allowed
}
