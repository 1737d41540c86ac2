//! Accepts connections, and lets them go when the process is asked to stop.

mod activity;
mod connection;
mod incoming;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use connection::Server;

use super::metrics::METRICS;
use super::problem::{Code, Problem};
use crate::service::Service;

/// Connections over the cap that may be getting their 503 at one time. More are closed without an answer.
pub const MAX_TURNED_AWAY: usize = 32;
/// After a failed `accept`, which mostly means that the system is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// The three steps of a shutdown. With the store's second to close, they stay under the 10 s that Docker allows.
const LEAST_DRAIN: Duration = Duration::from_millis(100);
const MOST_DRAIN: Duration = Duration::from_secs(8);
const CLOSING: Duration = Duration::from_millis(200);

pub struct ConnectionLimits {
    /// How many may be open.
    pub most: usize,
    /// How long one stays open between requests.
    pub idle_seconds: u32,
}

/// Serves until `stop` completes and the requests in flight are answered.
pub async fn serve(
    listener: TcpListener,
    app: Router,
    service: Arc<Service>,
    limits: ConnectionLimits,
    stop: impl Future<Output = ()>,
) {
    let (idle_seconds, closing) = (limits.idle_seconds, watch::Sender::new(false));
    let server = Arc::new(Server { app, service, idle_seconds, in_flight: Arc::default(), closing });
    let in_flight = || server.in_flight.load(Ordering::Relaxed);
    // The listener stays open meanwhile, so that `/readyz` and new requests are told why they fail.
    let drain = async {
        stop.await;
        server.service.begin_shutdown();
        tracing::info!(in_flight = in_flight(), "shutting down");
        if timeout(MOST_DRAIN, drained(in_flight)).await.is_err() {
            tracing::warn!(in_flight = in_flight(), "cutting off requests that did not finish in time");
        }
    };
    tokio::select! {
        () = accept(listener, &server, limits.most) => {}
        () = drain => {}
    }
    server.closing.send_replace(true);
    let _ = timeout(CLOSING, server.closing.closed()).await;
}

async fn drained(in_flight: impl Fn() -> usize) {
    sleep(LEAST_DRAIN).await;
    while in_flight() > 0 {
        sleep(Duration::from_millis(10)).await;
    }
}

async fn accept(listener: TcpListener, server: &Arc<Server>, max_connections: usize) {
    let (permits, turned_away) = (Arc::new(Semaphore::new(max_connections)), Arc::new(Semaphore::new(MAX_TURNED_AWAY)));
    loop {
        let mut stream = next_stream(&listener).await;
        if let Ok(permit) = Arc::clone(&permits).try_acquire_owned() {
            let served = connection::serve(stream, Arc::clone(server));
            tokio::spawn(async move {
                METRICS.connections.inc();
                served.await;
                METRICS.connections.dec();
                drop(permit);
            });
            continue;
        }
        METRICS.connections_refused.inc();
        if let Ok(permit) = Arc::clone(&turned_away).try_acquire_owned() {
            let detail = format!("the server has {max_connections} connections, the limit of --max-connections");
            tokio::spawn(async move {
                connection::close(&mut stream, Some(Problem::new(Code::Overloaded, detail))).await;
                drop(permit);
            });
        }
    }
}

async fn next_stream(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}
