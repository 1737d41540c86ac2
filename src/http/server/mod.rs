//! Accepts connections, and lets them go when the process is asked to stop.
//!
//! A shutdown refuses no request. From the signal on, `/readyz` fails and each answer closes its connection, so callers
//! move to another replica one by one. The listener closes once they have all gone.

mod activity;
mod connection;
mod incoming;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use connection::Server;

use super::metrics::METRICS;
use super::middleware::OverCapacity;
use crate::service::Service;

/// The connections over `--max-connections` that may wait for their one answer. A further one displaces the oldest.
pub const MAX_OVER_CAPACITY: usize = 32;
/// After a failed `accept`, which mostly means that the system is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// For how long after the signal new connections are taken: at least, and at most.
const LEAST_LISTENING: Duration = Duration::from_millis(100);
const MOST_LISTENING: Duration = Duration::from_secs(5);
/// When the requests that are left are cut off, and how long telling them so may take. With the store's second to close,
/// a shutdown stays under the 10 s that Docker allows.
const MOST_DRAIN: Duration = Duration::from_secs(8);
const CLOSING: Duration = Duration::from_millis(200);

/// Serves until `stop` completes and the callers have left. A connection stays open for `idle_seconds` between requests.
pub async fn serve(
    listener: TcpListener,
    app: Router,
    service: Arc<Service>,
    idle_seconds: u32,
    stop: impl Future<Output = ()>,
) {
    let places = Arc::new(Semaphore::new(service.limits.max_connections));
    let server = Arc::new(Server {
        app,
        service,
        idle_seconds,
        answering: TaskTracker::new(),
        cut_off: CancellationToken::new(),
    });
    let mut connections =
        Connections { server: Arc::clone(&server), places, over_capacity: VecDeque::new(), tasks: TaskTracker::new() };
    let callers_have_left = async {
        stop.await;
        tracing::info!(in_flight = METRICS.in_flight.get(), "shutting down");
        let began = Instant::now();
        server.service.shutdown.cancel();
        server.answering.close();
        sleep(LEAST_LISTENING).await;
        let _ = timeout_at(began + MOST_LISTENING, server.answering.wait()).await;
        began
    };
    let began = tokio::select! {
        never = connections.accept(&listener) => match never {},
        began = callers_have_left => began,
    };
    connections.accept_the_rest(listener);
    if timeout_at(began + MOST_DRAIN, server.answering.wait()).await.is_err() {
        tracing::warn!(in_flight = METRICS.in_flight.get(), "cutting off requests that did not finish in time");
    }
    server.cut_off.cancel();
    connections.tasks.close();
    let _ = timeout(CLOSING, connections.tasks.wait()).await;
}

struct Connections {
    server: Arc<Server>,
    /// A permit for each of `--max-connections`.
    places: Arc<Semaphore>,
    /// The connections that found no place, the oldest first.
    over_capacity: VecDeque<AbortHandle>,
    tasks: TaskTracker,
}

impl Connections {
    async fn accept(&mut self, listener: &TcpListener) -> std::convert::Infallible {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => self.start(stream),
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    /// Closes the listener, after taking the connections that the system has made already and would otherwise reset.
    fn accept_the_rest(&mut self, listener: TcpListener) {
        let Ok(listener) = listener.into_std() else { return };
        let most = self.server.service.limits.max_connections;
        for stream in listener.incoming().map_while(Result::ok).take(most) {
            if let Ok(stream) = stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)) {
                self.start(stream);
            }
        }
    }

    fn start(&mut self, stream: TcpStream) {
        let Ok(place) = Arc::clone(&self.places).try_acquire_owned() else {
            METRICS.connections_refused.inc();
            self.over_capacity.retain(|task| !task.is_finished());
            if self.over_capacity.len() == MAX_OVER_CAPACITY {
                self.over_capacity.pop_front().inspect(AbortHandle::abort);
            }
            let mark = OverCapacity(self.server.service.limits.max_connections);
            let served = connection::serve(stream, Arc::clone(&self.server), Some(mark));
            self.over_capacity.push_back(self.tasks.spawn(served).abort_handle());
            return;
        };
        let served = connection::serve(stream, Arc::clone(&self.server), None);
        self.tasks.spawn(async move {
            METRICS.connections.inc();
            served.await;
            METRICS.connections.dec();
            drop(place);
        });
    }
}
