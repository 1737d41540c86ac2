//! Accepts connections, and lets them go when the process is asked to stop.

mod activity;
mod connection;
mod incoming;
mod outgoing;
mod socket;

use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use super::app::App;
use super::metrics::METRICS;
use super::problem::{Code, Problem};

/// Connections over the cap that may be hearing of it at one time. More are closed without a word.
pub const MAX_TURNED_AWAY: usize = 32;
/// After a failed `accept`, which mostly means that the system is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// The three steps of a shutdown. With the store's second to close, they stay under the 10 s that Docker allows.
const LEAST_DRAIN: Duration = Duration::from_millis(100);
const MOST_DRAIN: Duration = Duration::from_secs(8);
const CLOSING: Duration = Duration::from_millis(200);

/// Serves until `stop` completes and the requests in flight are answered.
pub async fn serve(listener: TcpListener, app: App, max_connections: usize, stop: impl Future<Output = ()>) {
    let app = Arc::new(app);
    let closing = watch::Sender::new(false);
    // The listener stays open meanwhile, so that `/readyz` and new requests are told why they fail.
    let drain = async {
        stop.await;
        app.service().begin_shutdown();
        tracing::info!(in_flight = METRICS.in_flight.get(), "shutting down");
        if timeout(MOST_DRAIN, drained()).await.is_err() {
            tracing::warn!(in_flight = METRICS.in_flight.get(), "cutting off requests that did not finish in time");
        }
    };
    tokio::select! {
        () = accept(listener, &app, max_connections, &closing) => {}
        () = drain => {}
    }
    closing.send_replace(true);
    let _ = timeout(CLOSING, closing.closed()).await;
}

async fn drained() {
    sleep(LEAST_DRAIN).await;
    while METRICS.in_flight.get() > 0 {
        sleep(Duration::from_millis(10)).await;
    }
}

async fn accept(listener: TcpListener, app: &Arc<App>, max_connections: usize, closing: &watch::Sender<bool>) {
    let (places, turned_away) = (Arc::new(Semaphore::new(max_connections)), Arc::new(Semaphore::new(MAX_TURNED_AWAY)));
    loop {
        let stream = next_stream(&listener).await;
        if let Ok(place) = Arc::clone(&places).try_acquire_owned() {
            let served = connection::serve(stream, Arc::clone(app), closing.subscribe());
            tokio::spawn(async move {
                METRICS.connections.inc();
                served.await;
                METRICS.connections.dec();
                drop(place);
            });
            continue;
        }
        METRICS.connections_refused.inc();
        if let Ok(place) = Arc::clone(&turned_away).try_acquire_owned() {
            let detail = format!("the server has {max_connections} connections, the limit of --max-connections");
            tokio::spawn(async move {
                connection::close(stream, Some(Problem::new(Code::Overloaded, detail))).await;
                drop(place);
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
